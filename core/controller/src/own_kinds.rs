//! Hands an object of Aileron's own kinds to its controller.

use aileron_manifest::json::text;
use aileron_manifest::modes::{Management, Modes};
use aileron_manifest::redact;
use aileron_protocol::operator::{ObjectInfo, OperatorConfig, OwnKindTask};
use aileron_protocol::{Host, HostError};
use serde_json::Value;

use crate::context::{Ending, ReconcileContext};
use crate::meta::ObjectMeta;
use crate::status::{Report, invalid};
use crate::tenancy::NamespaceConfig;
use crate::tenancy::grants::Provider;
use crate::{blueprint, parse, requeue};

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
    if !ObjectMeta::of(&object).namespace.is_empty() {
        if namespace_config.is_unknown {
            return Ok(Some(requeue::UNKNOWN_NAMESPACE_MS));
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
        Ok(Ending::NoStatus(again)) => return Ok(again),
    };
    let message = redact::without(&report.message, std::mem::take(&mut context.secrets));
    Ok(Some(context.report(&Report { message, ..report }).await.unwrap_or(requeue::RETRY_MS)))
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
