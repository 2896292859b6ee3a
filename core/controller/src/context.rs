//! What the controllers of Aileron's own kinds work with.

use aileron_manifest::json::{list, text};
use aileron_manifest::tags;
use aileron_model::Object;
use aileron_protocol::api::Request;
use aileron_protocol::operator::{Event, OwnKindTask};
use aileron_protocol::{Effect, Host};
use aileron_reconcile::reconcile::{Answer, Failure};
use serde_json::Value;

use crate::blueprint::spec::{PIN, RELEASE_NAME};
use crate::client::Address;
use crate::meta::{ObjectMeta, seconds};
use crate::status::{Report, condition, conditions, event, invalid, ready_condition, timestamp};
use crate::tenancy::NamespaceConfig;
use crate::{client, requeue};

/// One run through a Release, a Blueprint, an instance of one, or a ProviderConfig.
pub(crate) struct ReconcileContext<'a> {
    pub host: &'a Host,
    pub task: &'a OwnKindTask,
    pub namespace_config: &'a NamespaceConfig,
    /// Seconds since 1970, at its start.
    pub now: u64,
    /// As our own writes leave it.
    pub object: Value,
    /// The fields of its status besides the conditions.
    pub status: Value,
    /// What it has read from Secrets, which no message may show.
    pub secrets: Vec<String>,
    /// Conditions besides Ready that are true. The reason of each is its type.
    pub notes: Vec<Report>,
    pub events: Vec<Event>,
}

pub(crate) enum Ending {
    Report(Report),
    /// It is gone, or is not this shard's to report on.
    NoStatus(Option<u32>),
}

impl ReconcileContext<'_> {
    /// To Control Plane, with the token of this org or ProviderConfig.
    pub async fn send_as(&self, account: &str, request: Request) -> Result<Answer, Failure> {
        Answer::of(&self.host.request(Effect::ApiAs((account.to_owned(), request))).await)
    }

    pub fn address(&self) -> Address {
        Address::of(&self.object, &self.task.plural)
    }

    pub fn meta(&self) -> ObjectMeta<'_> {
        ObjectMeta::of(&self.object)
    }

    pub fn is_kept(&self) -> Result<bool, Report> {
        self.meta().is_kept().map_err(invalid)
    }

    /// A `keep` with a slip in it must neither pass for one nor be ignored.
    pub fn check_directives(&self) -> Result<(), Report> {
        self.is_kept()?;
        let mut marks = Object::from_iter([("tags".to_owned(), self.meta().annotations.clone())]);
        tags::remove(&mut marks, |key, _| self.task.blueprint.is_some() && [PIN, RELEASE_NAME].contains(&key));
        tags::refuse_unknown_directives(&marks).map_err(invalid)
    }

    /// Writes the status if it has changed, and gives when to look again.
    pub async fn report(&mut self, report: &Report) -> Result<u32, Report> {
        let generation = self.meta().generation.unwrap_or(1);
        let (last, now) = (&self.object["status"], self.now);
        let is_news = last["observedGeneration"] != generation;
        let (mut all, mut events) =
            (conditions(last, report, generation, &timestamp(now)), Vec::from_iter(report.news(last)));
        for note in &self.notes {
            all.push(condition(last, note, generation, &timestamp(now), (note.reason, true)));
            if !list(&last["conditions"]).iter().any(|old| old["type"] == note.reason) {
                events.push(event(true, note.reason, note.message.clone()));
            }
        }
        self.status["conditions"] = all.into();
        self.status["phase"] = report.phase().into();
        self.status["observedGeneration"] = generation.into();
        if self.status != *last {
            let mut object = self.object.clone();
            object["status"] = self.status.clone();
            self.object = client::set_status(self.host, &self.address(), object).await?;
            self.events.append(&mut events);
        }
        let since = seconds(text(&ready_condition(&self.status)["lastTransitionTime"])).unwrap_or(now);
        let waited = if is_news { 0 } else { now.saturating_sub(since) };
        Ok(requeue::by_age(report, waited, self.task.config.interval_ms))
    }
}
