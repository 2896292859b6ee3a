//! A resource that a policy has come to deny is held as it was last allowed, and may only be scaled down from there.

use aileron_manifest::modes::{Drift, Management};
use aileron_manifest::resource::{Resource, object_at};
use aileron_manifest::{redact, tags, tidy};
use aileron_model::Object;
use aileron_protocol::{Host, HostError};
use serde::{Deserialize, Serialize};

use super::Pass;
use super::object::ManagedObject;
use super::record::fingerprint;
use super::sync::SyncError;
use crate::scale_down::{Scale, adds_no_denial};
use crate::status::Report;
use crate::validation::{Validation, ValidationConfig};

/// The last manifest that was written, as the plugins left it. It is part of the stored record.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Allowed {
    /// Of all but its scale.
    digest: String,
    #[serde(skip_serializing_if = "Scale::is_empty")]
    scale: Scale,
    /// What it made of the resource, while the object has an edit that is denied.
    #[serde(skip_serializing_if = "Option::is_none")]
    fields: Option<Object>,
}

impl Allowed {
    fn of(managed: &ManagedObject, sent: &Resource) -> Allowed {
        let (scale, rest) = Scale::split(sent);
        Allowed { digest: managed.digest_of_sent(&rest), scale, fields: None }
    }
}

/// Whether a denied object asks for what was last allowed, or for less of that with no new denial.
pub(super) async fn is_let_through(
    host: &Host,
    managed: &ManagedObject,
    config: &mut ValidationConfig,
) -> Result<bool, HostError> {
    let (Ok(written), Some(validation)) = (&managed.resource, &managed.validation) else { return Ok(false) };
    let Some(denials) = validation.denials() else { return Ok(false) };
    let record = managed.record();
    // The revision tells where there is no more, though not whether the plugins have changed.
    let Some(last) = record.allowed else { return Ok(managed.is_written_as(record.revision.as_deref())) };
    let fields = validation.transformed.as_ref().unwrap_or(&written.fields).clone();
    let now = Allowed::of(managed, &Resource { fields, ..written.clone() });
    if now.digest != last.digest || now.scale == last.scale {
        return Ok(now.digest == last.digest);
    }
    if !now.scale.is_within(&last.scale, written.id.kind) {
        return Ok(false);
    }
    let before = Validation::of(host, &last.scale.laid_over(written), config, 1).await?;
    Ok(adds_no_denial(&before.denials().unwrap_or_default(), &denials))
}

impl Pass<'_> {
    /// Whether policies' verdicts are all that is wrong, and there is a resource to hold.
    pub(super) fn can_hold(&self) -> bool {
        self.record.id.is_some()
            && self.managed.modes.management() == Management::Full
            && self.managed.validation.as_ref().and_then(Validation::denials).is_some()
    }

    /// The live resource, once it matches this one, which is then the last that was allowed.
    pub(super) async fn converge_allowed(&mut self, resource: &Resource) -> Result<Object, SyncError> {
        // While it was held, the record's version was not that of its revision.
        if self.record.allowed.as_mut().and_then(|allowed| allowed.fields.take()).is_some() {
            self.record.revision = None;
        }
        let live = self.converge(resource).await?;
        let is_written = self.managed.modes.management() == Management::Full;
        self.record.allowed = is_written.then(|| Allowed::of(self.managed, resource));
        Ok(live)
    }

    /// Gives `refusal` back once the resource is as it may be.
    pub(super) async fn hold(&mut self, resource: &Resource, refusal: Report) -> Result<Report, SyncError> {
        self.revoke_unwanted_keys(resource).await?;
        let (scale, corrects_drift) = (Scale::split(resource).0, self.managed.modes.drift() == Drift::Correct);
        let is_scaled_down = self.record.allowed.as_ref().is_some_and(|last| last.scale != scale);
        let live = if self.managed.is_let_through && (corrects_drift || is_scaled_down) {
            self.converge_allowed(resource).await?
        } else if corrects_drift && let Some(last) = self.last_allowed(resource).await? {
            self.converge(&last).await?
        } else {
            return Ok(refusal);
        };
        // Its health is not followed meanwhile, so it must be read afresh once it is allowed.
        (self.record.seen, self.record.health) = (Some(fingerprint(&live)), None);
        self.record.modes = self.managed.compared_under();
        Ok(Report { is_watched: true, ..refusal })
    }

    /// Once the object has an edit, only the resource itself still shows that, and only if it has not drifted.
    async fn last_allowed(&mut self, resource: &Resource) -> Result<Option<Resource>, SyncError> {
        let mut fields = self.record.allowed.as_ref().and_then(|allowed| allowed.fields.clone());
        if fields.is_none() && self.record.drift.is_none() && !resource.id.kind.has_secret_data {
            let live = self.api.get(resource.id.path()).await?.filter(|live| self.record.is_of(live));
            fields = live.map(|live| tidy::fields_of(&live, &resource.id, tidy::KeepFields::Nothing));
        }
        let Some(fields) = fields else { return Ok(None) };
        let last = with_fields(resource, fields.clone());
        // A status must show no secret, and a grant may have been withdrawn since.
        if !redact::find(last.id.kind, &last.fields).is_empty() || self.managed.namespace_config.permit(&last).is_err()
        {
            return Ok(None);
        }
        self.record.allowed.get_or_insert_default().fields = Some(fields);
        Ok(Some(last))
    }
}

/// The object's directives, such as `keep` and `ignore-fields`, hold for those fields too.
fn with_fields(resource: &Resource, mut fields: Object) -> Resource {
    let directives = tags::of(&resource.fields).filter(|(key, _)| tags::looks_like_directive(key));
    if let Some(own) = object_at(&mut fields, "tags") {
        own.extend(directives.map(|(key, value)| (key.clone(), value.clone())));
    }
    Resource { fields, ..resource.clone() }
}
