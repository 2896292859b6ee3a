//! Hands an object of Aileron's own kinds to its controller.

use aileron_manifest::json::text;
use aileron_manifest::modes::{Management, Modes};
use aileron_manifest::redact;
use aileron_protocol::operator::{ObjectInfo, OwnKindOutcome, OwnKindTask};
use aileron_protocol::{Host, HostError};
use serde_json::Value;

use crate::context::{Ending, ReconcileContext};
use crate::meta::ObjectMeta;
use crate::status::{Report, invalid};
use crate::tenancy::NamespaceConfig;
use crate::tenancy::grants::Provider;
use crate::{blueprint, parse, requeue};

/// What a ProviderConfig, a Blueprint or its CRD has the host do.
pub fn inspect(object: &str) -> ObjectInfo {
    let object: Value = serde_json::from_str(object).unwrap_or_default();
    let login = Provider::read(&object).ok().map(|provider| provider.login);
    ObjectInfo { login, served_kind: blueprint::served_by(&object), batch: blueprint::batch_of(&object) }
}

/// Reconciles an object of Aileron's own kinds.
pub async fn reconcile_own_kind(host: &Host, task: OwnKindTask) -> Result<OwnKindOutcome, HostError> {
    let object: Value = parse(&task.object, "an object")?;
    let namespace_config: NamespaceConfig = parse(&task.namespace, "a namespace's config")?;
    let again =
        |requeue_after_ms| OwnKindOutcome { requeue_after_ms, reason: None, events: Vec::new(), has_news: false };
    if !ObjectMeta::of(&object).namespace.is_empty() {
        if namespace_config.is_unknown {
            return Ok(again(Some(requeue::UNKNOWN_NAMESPACE_MS)));
        }
        if !namespace_config.is_in(&task.config) {
            return Ok(again(Some(task.config.interval_ms)));
        }
    }
    let before = Value::from(object["status"].as_object().cloned().unwrap_or_default());
    let (task, namespace_config, now, status) = (&task, &namespace_config, host.now() / 1000, before.clone());
    let (secrets, notes, events) = Default::default();
    let mut context = ReconcileContext { host, task, namespace_config, now, object, status, secrets, notes, events };
    let outcome = match Box::pin(context.reconcile()).await {
        Ok(Ending::Report(report)) | Err(report) => {
            let report = Report { message: redact::without(&report.message, context.secrets.clone()), ..report };
            let pause = context.report(&report).await.unwrap_or_else(|_| {
                // The next try comes to the same news, unless that was of a write.
                context.events.retain(|event| event.is_drift);
                requeue::RETRY_MS
            });
            OwnKindOutcome { reason: Some(report.reason.to_owned()), ..again(Some(pause)) }
        }
        Ok(Ending::NoStatus(pause)) => again(pause),
    };
    let has_news = context.status != before || context.meta().is_terminating();
    Ok(OwnKindOutcome { events: context.events, has_news, ..outcome })
}

impl ReconcileContext<'_> {
    async fn reconcile(&mut self) -> Result<Ending, Report> {
        let is_instance = self.task.blueprint.is_some();
        match text(&self.object["kind"]) {
            "Blueprint" if !is_instance => {
                self.check_directives()?;
                return self.blueprint().await;
            }
            kind if !is_instance && kind != "Release" => return self.provider_config().await,
            _ => {}
        }
        let modes = Modes::read(self.meta().annotations).map_err(invalid)?;
        self.propagate_annotations().await?;
        self.check_directives()?;
        let is_paused = modes.over(&self.namespace_config.modes).management() == Management::Paused;
        if is_paused && !(self.meta().is_terminating() && self.is_kept()?) {
            return Ok(Ending::Report(Report::paused()));
        }
        if is_instance { self.instance().await } else { self.release().await }
    }
}
