//! A resource that a policy has come to deny is held as it was last allowed, and may only be scaled down from there.

use aileron_manifest::modes::{Drift, Management};
use aileron_manifest::resource::{Resource, object_at};
use aileron_manifest::{tags, tidy};
use aileron_model::Object;
use aileron_protocol::api::Request;
use aileron_protocol::{Host, HostError};
use serde::{Deserialize, Serialize};

use super::Pass;
use super::object::ManagedObject;
use super::record::fingerprint;
use super::snapshot::Snapshot;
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
}

impl Allowed {
    fn of(managed: &ManagedObject, sent: &Resource) -> Allowed {
        let (scale, rest) = Scale::split(sent);
        Allowed { digest: managed.digest_of_sent(&rest), scale }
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
        if self.record.has_snapshot {
            self.snapshot().discard().await?;
            (self.record.has_snapshot, self.record.revision) = (false, None);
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
        } else if corrects_drift {
            let last = match self.last_allowed(resource).await? {
                Ok(last) => last,
                Err(cause) => {
                    let message = format!("{}; its drift is not corrected, since {cause}", refusal.message);
                    return Ok(Report { message, ..refusal });
                }
            };
            // A request to regenerate is part of the edit, and waits with it.
            let regenerated = self.record.regenerated.clone();
            let live = self.converge(&last).await;
            self.record.regenerated = regenerated;
            live?
        } else {
            return Ok(refusal);
        };
        self.publish_rotation(&resource.id, &live);
        // Its health is not followed meanwhile, so it must be read afresh once it is allowed.
        (self.record.seen, self.record.health) = (Some(fingerprint(&live)), None);
        self.record.modes = self.managed.compared_under();
        Ok(Report { is_watched: true, ..refusal })
    }

    /// The resource as it was last allowed, or why that cannot be written.
    async fn last_allowed(&mut self, resource: &Resource) -> Result<Result<Resource, &'static str>, SyncError> {
        let saved = if self.record.has_snapshot { self.snapshot().load().await? } else { None };
        let fields = match saved {
            Some(fields) => fields,
            // Once the object has an edit, only the resource itself still shows it.
            None => {
                let answer = self.api.send(Request::reveal(&resource.id)).await?;
                if answer.status == 403 {
                    return Ok(Err("the token may not read it whole"));
                }
                let is_unchanged = |live: &Object| self.record.is_of(live) && self.record.drift.is_none();
                let Some(live) = answer.resource()?.filter(is_unchanged) else {
                    return Ok(Err("something else had changed it before this edit was seen"));
                };
                let fields = tidy::fields_of(&live, &resource.id, tidy::KeepFields::Nothing);
                self.snapshot().save(&fields).await?;
                self.record.has_snapshot = true;
                // Or the revision, which is about to be the denied one, would pass for what was allowed.
                self.record.allowed.get_or_insert_default();
                fields
            }
        };
        let last = with_fields(resource, fields);
        let is_granted = self.managed.namespace_config.permit(&last).is_ok();
        Ok(if is_granted { Ok(last) } else { Err("what was last allowed is no longer granted") })
    }

    fn snapshot(&self) -> Snapshot<'_> {
        Snapshot::of(self.api.host, self.managed, &self.observed.namespace)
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
