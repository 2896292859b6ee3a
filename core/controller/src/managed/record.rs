//! `status.aileron`: what the operator remembers of a remote resource. It is a stored format.

use std::ops::Not;

use aileron_manifest::digest::digest_of;
use aileron_manifest::owner::{self, Owner};
use aileron_manifest::resource::self_link;
use aileron_model::Object;
use aileron_model::link::ResourceId;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::denied::Allowed;
use crate::validation::Violation;

const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Record {
    format_version: u32,
    /// Whose record it is. A copy of the object elsewhere, status and all, proves nothing with it.
    owner: String,
    #[serde(flatten)]
    pub home: Home,
    /// Where the object first synced to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<ResourceId>,
    /// The server's `id`, of the resource that the object manages.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// This `version` of the resource matches this `revision` of the object, so neither need be compared again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision: Option<String>,
    /// The [`fingerprint`] of the resource, while there is nothing to do but watch for it to change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seen: Option<String>,
    /// The [`health_fingerprint`] of a workload when its deployments were last read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub health: Option<String>,
    /// When the take-over annotation was acted on. It is not again, or two owners with it would fight.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub taken_over_at: Option<u64>,
    /// The object said `keep` when it last synced, so a live `keep` is its own to remove.
    #[serde(skip_serializing_if = "Not::not")]
    pub kept: bool,
    /// The upstream operator had synced the object, so its resource is no stranger's.
    #[serde(skip_serializing_if = "Not::not")]
    pub inherited: bool,
    /// What creating the resource returned once did not arrive.
    #[serde(skip_serializing_if = "Not::not")]
    pub output_lost: bool,
    /// It is a Secret in a namespace that was found to be admitted to its org.
    #[serde(skip_serializing_if = "Not::not")]
    pub admitted: bool,
    /// The text of the regenerate annotation when it was last acted on, or first seen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub regenerated: Option<String>,
    /// Nothing was stored.
    #[serde(skip)]
    pub is_new: bool,
    /// The modes under which `version` was compared, unless they were the defaults.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub modes: Option<String>,
    /// The fields in which `version` differs after all, where drift is not corrected.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drift: Option<String>,
    /// For a secret, the time of the last change of its data whose readers have been looked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rotation: Option<u64>,
    /// For a workload, what the host said of the changes to its secrets when it last synced. It is text, since JSON
    /// does not hold every such number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rotations: Option<String>,
    /// What Guardrails and Plugins have found.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub violations: Vec<Violation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allowed: Option<Allowed>,
    /// There is a [`Snapshot`](super::snapshot::Snapshot).
    #[serde(skip_serializing_if = "Not::not")]
    pub has_snapshot: bool,
    /// The descriptions of the service account's keys that were made for its export.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keys: Vec<String>,
}

/// For people to read: the org, GVC and grant that hold for the object, wherever those come from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Home {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub org: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gvc: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provider_config: Option<String>,
}

impl Record {
    /// Anything but this owner's record in this format counts as none, which at worst adopts the resource again.
    pub fn read(stored: &Value, owner: &Owner) -> Record {
        let empty = Record { format_version: FORMAT_VERSION, owner: owner.tag(), is_new: true, ..Record::default() };
        let is_ours = |record: &Record| record.format_version == FORMAT_VERSION && record.owner == empty.owner;
        Record::deserialize(stored).ok().filter(is_ours).unwrap_or(empty)
    }

    pub fn rotations(&self) -> u64 {
        self.rotations.as_ref().and_then(|text| text.parse().ok()).unwrap_or_default()
    }

    /// Whether `live` is the very version that was found to match.
    pub fn is_of(&self, live: &Object) -> bool {
        self.version.is_some() && (self.id.as_deref(), self.version) == identify(live)
    }

    pub fn remember(&mut self, place: &ResourceId, live: &Object, revision: Option<String>) {
        let (id, version) = identify(live);
        (self.place, self.id) = (Some(place.clone()), id.map(str::to_owned));
        (self.version, self.revision) = (version.filter(|_| revision.is_some()), revision);
    }

    /// The resource is another owner's now.
    pub fn disown(&mut self) {
        let Record { format_version, owner, taken_over_at, admitted, regenerated, keys, has_snapshot, .. } =
            std::mem::take(self);
        *self = Record {
            format_version,
            owner,
            taken_over_at,
            admitted,
            regenerated,
            keys,
            has_snapshot,
            ..Record::default()
        };
    }
}

fn identify(live: &Object) -> (Option<&str>, Option<u64>) {
    (live.get("id").and_then(Value::as_str), live.get("version").and_then(Value::as_u64))
}

/// Changes whenever anything that the operator acts on or reports does. A list shows the same as a read.
pub(crate) fn fingerprint(live: &Object) -> String {
    let mut parts = ["id", "version", "status", "health"].map(|key| json!(live.get(key))).to_vec();
    // So that a resource whose record is older than its claim is looked at once more.
    if !owner::is_marked(live) && self_link(live).is_some_and(|id| !id.kind.has_deployments) {
        parts.push("unclaimed".into());
    }
    digest_of(parts.into())
}

pub(crate) fn health_fingerprint(live: &Object) -> String {
    digest_of(json!(["id", "version", "health"].map(|key| live.get(key))))
}
