//! What lets many teams share one operator: namespaces' settings, grants, and Aileron's own kinds.
//!
//! ```text
//! Blueprint ──▶ CRD      instance ──▶ Release ──chart──▶ custom resources ──operate──▶ the API
//!                                                                ▲
//! Namespace, ProviderConfig ──▶ NamespaceConfig ────────────────────────┘
//! ```

mod blueprint;
mod blueprint_edit;
pub(crate) mod cluster;
mod crds;
pub mod expand;
mod generated;
mod grant;
mod inheritance;
mod instance_schema;
mod inventory;
mod members;
mod namespace_config;
mod provider;
mod release;
mod seed;
mod spec;

use serde_json::{Value, json};

use crate::operate::status::{self, Report, State};
use crate::parse;
use aileron_manifest::json::{list, text};
use aileron_manifest::modes::{Management, Modes};
use aileron_manifest::redact;
use aileron_protocol::api::Request;
use aileron_protocol::operator::{ObjectInfo, OperatorConfig, OwnKindTask, ServedKind};
use aileron_protocol::{Effect, Host, HostError};
use aileron_reconcile::reconcile::{Answer, Failure};
use cluster::Address;
pub(crate) use crds::definitions;
pub(crate) use grant::Grant;
use grant::Provider;
pub(crate) use inventory::MEMBER_OF;
pub(crate) use namespace_config::NamespaceConfig;
pub use namespace_config::configure_namespace;

/// One run through a Release, a Blueprint, an instance of one, or a ProviderConfig.
struct ReconcileContext<'a> {
    host: &'a Host,
    task: &'a OwnKindTask,
    namespace_config: &'a NamespaceConfig,
    /// Seconds since 1970, at its start.
    now: u64,
    /// As our own writes leave it.
    object: Value,
    /// The fields of its status besides the conditions.
    status: Value,
    /// What it has read from Secrets, which no message may show.
    secrets: Vec<String>,
}

enum Ending {
    Report(Report),
    /// It is gone, or is not this shard's to report on.
    Silence(Option<u32>),
}

/// What a ProviderConfig or a Blueprint has the host set up.
pub fn inspect(object: &str, config: &OperatorConfig) -> ObjectInfo {
    let object: Value = serde_json::from_str(object).unwrap_or_default();
    let login = Provider::read(&object).ok().map(|provider| provider.login);
    ObjectInfo { login, served_kind: blueprint::served_kind(&object, &config.blueprint_groups) }
}

/// Reconciles an object of Aileron's own kinds, and gives when to look again if it does not change, in milliseconds.
pub async fn reconcile_own_kind(host: &Host, task: OwnKindTask) -> Result<Option<u32>, HostError> {
    let object: Value = parse(&task.object, "an object")?;
    let namespace_config: NamespaceConfig = parse(&task.namespace, "a namespace's config")?;
    if object["metadata"]["namespace"].is_string() {
        if namespace_config.is_unknown {
            return Ok(Some(200));
        }
        if !namespace_config.is_in(&task.config) {
            return Ok(Some(task.config.interval_ms));
        }
    }
    let status = object["status"].as_object().cloned().unwrap_or_default().into();
    let (task, namespace_config, now) = (&task, &namespace_config, host.now() / 1000);
    let mut context = ReconcileContext { host, task, namespace_config, now, object, status, secrets: Vec::new() };
    let report = match Box::pin(context.reconcile()).await {
        Ok(Ending::Report(report)) | Err(report) => report,
        Ok(Ending::Silence(again)) => return Ok(again),
    };
    let message = redact::without(&report.message, std::mem::take(&mut context.secrets));
    Ok(Some(context.report(&Report { message, ..report }).await.unwrap_or(1000)))
}

impl ReconcileContext<'_> {
    async fn reconcile(&mut self) -> Result<Ending, Report> {
        let is_instance = self.task.blueprint.is_some();
        match text(&self.object["kind"]) {
            "Blueprint" if !is_instance => {
                inventory::check_directives(&self.object)?;
                return self.blueprint().await;
            }
            kind if !is_instance && kind != "Release" => return self.provider().await,
            _ => {}
        }
        let modes = Modes::read(&self.object["metadata"]["annotations"]).map_err(|error| stalled("Invalid", error))?;
        self.pass_on().await?;
        inventory::check_directives(&self.object)?;
        let is_paused = modes.over(&self.namespace_config.modes).management() == Management::Paused;
        if is_paused && !(self.is_terminating() && inventory::is_kept(&self.object)) {
            return Ok(Ending::Report(Report::paused()));
        }
        if is_instance { self.instance().await } else { self.release().await }
    }

    /// To Control Plane, with the token of this org or ProviderConfig.
    async fn send_as(&self, account: &str, request: Request) -> Result<Answer, Failure> {
        Answer::of(&self.host.request(Effect::ApiAs((account.to_owned(), request))).await)
    }

    fn address(&self) -> Address {
        Address::of(&self.object, &self.task.plural)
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

    async fn set_finalizer(&mut self, finalizer: &str, is_wanted: bool) -> Result<(), Report> {
        let mut finalizers = list(&self.object["metadata"]["finalizers"]).to_vec();
        if finalizers.iter().any(|it| it == finalizer) != is_wanted {
            finalizers.retain(|it| it != finalizer);
            finalizers.extend(is_wanted.then(|| finalizer.into()));
            let address = self.address();
            self.object =
                cluster::patch_metadata(self.host, &address, &self.object, json!({"finalizers": finalizers})).await?;
        }
        Ok(())
    }

    /// Writes the status if it has changed, and gives when to look again.
    async fn report(&mut self, report: &Report) -> Result<u32, Report> {
        let generation = self.object["metadata"]["generation"].as_u64().unwrap_or(1);
        let (last, now) = (&self.object["status"], self.now);
        let is_news = last["observedGeneration"] != generation;
        self.status["conditions"] = status::conditions(last, report, generation, &status::timestamp(now)).into();
        self.status["phase"] = report.phase().into();
        self.status["observedGeneration"] = generation.into();
        if self.status != *last {
            let address = self.address();
            self.object = cluster::set_status(self.host, &address, &self.object, &self.status).await?;
        }
        // The longer that it has been waiting, the less often it looks.
        let since = humantime::parse_rfc3339(text(&status::ready_condition(&self.status)["lastTransitionTime"])).ok();
        let since = since.and_then(|it| it.duration_since(std::time::UNIX_EPOCH).ok()).map_or(now, |it| it.as_secs());
        let (waited_ms, interval) = (
            if is_news { 0 } else { now.saturating_sub(since).min(86_400) as u32 * 1000 },
            self.task.config.interval_ms,
        );
        Ok(if report.is_settled() { interval } else { (waited_ms / 5).max(500).min(interval) })
    }
}

fn stalled(reason: &'static str, message: impl std::fmt::Display) -> Report {
    Report::new(State::Blocked { stalled: true }, reason, message.to_string())
}

fn waiting(reason: &'static str, message: impl Into<String>) -> Report {
    Report::new(State::Waiting { after_ms: None }, reason, message)
}
