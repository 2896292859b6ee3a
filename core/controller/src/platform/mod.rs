//! What lets many teams share one operator: namespaces' settings, grants, and Aileron's own kinds.
//!
//! ```text
//! Blueprint ──▶ CRD      instance ──▶ Release ──chart──▶ custom resources ──operate──▶ the API
//!                                                                ▲
//! Namespace, ProviderConfig ──▶ Precinct ────────────────────────┘
//! ```
//!
//! [`steward`] replays as [`aileron_reconcile::reconcile`] does, and its requests are to the Kubernetes API.

mod blueprint;
mod blueprint_edit;
pub mod cluster;
mod crds;
pub mod expand;
mod family;
mod generated;
mod grant;
mod inheritance;
mod instance_schema;
mod members;
mod precinct;
mod provider;
mod release;
mod seed;
mod spec;

use serde_json::{Value, json};

use crate::operate::status::{self, Report, State};
use aileron_manifest::json::{list, text};
use aileron_manifest::modes::{Management, Modes};
use aileron_manifest::redact;
use aileron_protocol::api::{Reply, Request};
use aileron_reconcile::reconcile::Api;
use cluster::{Address, Interrupt};
pub use crds::definitions;
pub use family::MEMBER_OF;
pub use grant::Grant;
pub use grant::{Credentials, Provider};
pub use precinct::{House, Precinct};
pub use spec::{ChartSource, Order};

/// What the host knows of an object besides itself.
#[derive(Debug, Default)]
pub struct Context {
    /// The operator's settings.
    pub house: House,
    /// Of its namespace, if it has one.
    pub precinct: Precinct,
    /// Its kind's plural.
    pub plural: String,
    /// For an instance, the name of its Blueprint.
    pub blueprint: Option<String>,
    /// Seconds since 1970.
    pub now: u64,
    /// Fresh, secret, random bytes.
    pub seed: Vec<u8>,
    /// For a ProviderConfig: its token was found.
    pub has_token: bool,
    /// For a ProviderConfig: an object in this shard uses it.
    pub is_in_use: bool,
    /// What came of each [`Step::Render`].
    pub rendered: Vec<Result<Rendered, String>>,
}

/// A rendered chart.
#[derive(Clone, Debug)]
pub struct Rendered {
    /// Its documents.
    pub text: String,
    /// What each call of a random function gave.
    pub draws: Vec<String>,
}

/// What the host does next.
#[derive(Debug)]
pub enum Step {
    /// Send this to Kubernetes, and call again with its reply added.
    Send(Request),
    /// The same to Control Plane, with the token of this org or ProviderConfig.
    Ask(String, Request),
    /// Render this, and call again with the result in the context.
    Render(Box<Order>),
    /// Nothing until the object changes, or this many milliseconds have passed.
    Done(Option<u32>),
}

/// The kind that a Blueprint defines.
#[derive(Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct ServedKind {
    pub group: String,
    pub version: String,
    pub kind: String,
    pub plural: String,
}

pub use blueprint::served_kind;

/// One run through a Release, a Blueprint, an instance of one, or a ProviderConfig.
struct Visit<'a> {
    /// As our own writes leave it.
    object: Value,
    context: &'a Context,
    api: Api<'a>,
    /// The fields of its status besides the conditions.
    status: Value,
    /// What it has read from Secrets, which no message may show.
    secrets: Vec<String>,
    /// Whose token its requests to Control Plane use.
    account: Option<String>,
}

enum Ending {
    Report(Report),
    /// It is gone, or is not this shard's to report on.
    Silence(Option<u32>),
    Render(Box<Order>),
}

/// The next step for an object of Aileron's own kinds.
pub fn steward(object: Value, context: &Context, replies: &[Reply]) -> Step {
    let status = object["status"].as_object().cloned().unwrap_or_default().into();
    let mut visit = Visit { object, context, api: Api::new(replies), status, secrets: Vec::new(), account: None };
    let is_namespaced = visit.object["metadata"]["namespace"].is_string();
    let ending = match text(&visit.object["kind"]) {
        _ if is_namespaced && context.precinct.is_unknown => return Step::Done(Some(200)),
        _ if is_namespaced && !context.precinct.is_in(&context.house) => {
            return Step::Done(Some(context.house.interval_ms));
        }
        _ if context.blueprint.is_some() => visit.unless_paused(Visit::instance),
        "Release" => visit.unless_paused(Visit::release),
        "Blueprint" => family::check_directives(&visit.object).and_then(|()| visit.blueprint()),
        _ => visit.provider(),
    };
    let report = match ending {
        Ok(Ending::Report(report)) | Err(Interrupt::Report(report)) => report,
        Ok(Ending::Silence(again)) => return Step::Done(again),
        Ok(Ending::Render(order)) => return Step::Render(order),
        Err(Interrupt::Send(request)) if request.is_for_cluster() => return Step::Send(request),
        Err(Interrupt::Send(request)) => return Step::Ask(visit.account.unwrap_or_default(), request),
    };
    match visit.report(&Report { message: redact::without(&report.message, visit.secrets.clone()), ..report }) {
        Ok(again) => Step::Done(Some(again)),
        Err(Interrupt::Send(request)) => Step::Send(request),
        Err(Interrupt::Report(_)) => Step::Done(Some(1000)),
    }
}

impl Visit<'_> {
    fn address(&self) -> Address {
        Address::of(&self.object, &self.context.plural)
    }

    fn name(&self) -> &str {
        text(&self.object["metadata"]["name"])
    }

    fn namespace(&self) -> &str {
        text(&self.object["metadata"]["namespace"])
    }

    fn is_terminating(&self) -> bool {
        self.object["metadata"]["deletionTimestamp"].is_string()
    }

    fn unless_paused(&mut self, work: fn(&mut Self) -> Result<Ending, Interrupt>) -> Result<Ending, Interrupt> {
        let modes = Modes::read(&self.object["metadata"]["annotations"]).map_err(|error| stalled("Invalid", error))?;
        self.pass_on()?;
        family::check_directives(&self.object)?;
        let is_paused = modes.over(&self.context.precinct.modes).management() == Management::Paused;
        if is_paused && !(self.is_terminating() && family::is_kept(&self.object)) {
            Ok(Ending::Report(Report::paused()))
        } else {
            work(self)
        }
    }

    fn set_finalizer(&mut self, finalizer: &str, is_wanted: bool) -> Result<(), Interrupt> {
        let mut finalizers = list(&self.object["metadata"]["finalizers"]).to_vec();
        if finalizers.iter().any(|it| it == finalizer) != is_wanted {
            finalizers.retain(|it| it != finalizer);
            finalizers.extend(is_wanted.then(|| finalizer.into()));
            let address = self.address();
            self.object =
                cluster::patch_metadata(&mut self.api, &address, &self.object, json!({"finalizers": finalizers}))?;
        }
        Ok(())
    }

    /// Writes the status if it has changed, and gives when to look again.
    fn report(&mut self, report: &Report) -> Result<u32, Interrupt> {
        let generation = self.object["metadata"]["generation"].as_u64().unwrap_or(1);
        let (last, now) = (&self.object["status"], self.context.now);
        let is_news = last["observedGeneration"] != generation;
        self.status["conditions"] = status::conditions(last, report, generation, &status::timestamp(now)).into();
        self.status["phase"] = report.phase().into();
        self.status["observedGeneration"] = generation.into();
        if self.status != *last {
            let address = self.address();
            self.object = cluster::set_status(&mut self.api, &address, &self.object, &self.status)?;
        }
        // The longer that it has been waiting, the less often it looks.
        let since = humantime::parse_rfc3339(text(&status::ready_condition(&self.status)["lastTransitionTime"])).ok();
        let since = since.and_then(|it| it.duration_since(std::time::UNIX_EPOCH).ok()).map_or(now, |it| it.as_secs());
        let (waited_ms, interval) = (
            if is_news { 0 } else { now.saturating_sub(since).min(86_400) as u32 * 1000 },
            self.context.house.interval_ms,
        );
        Ok(if report.is_settled() { interval } else { (waited_ms / 5).max(500).min(interval) })
    }
}

fn stalled(reason: &'static str, message: impl std::fmt::Display) -> Interrupt {
    Interrupt::Report(Report::new(State::Blocked { stalled: true }, reason, message.to_string()))
}

fn waiting(reason: &'static str, message: impl Into<String>) -> Interrupt {
    Interrupt::Report(Report::new(State::Waiting { after_ms: None }, reason, message))
}
