//! The kinds in the Kubernetes group `cpln.io`.

use aileron_model::kind::{KINDS, Kind};
use aileron_protocol::operator::Role;

/// One kind in the group `cpln.io`.
#[derive(Clone, Copy, Debug)]
pub struct CrdKind {
    /// Its `kind`.
    pub kind: &'static str,
    /// Its plural.
    pub plural: &'static str,
    /// What it is for.
    pub role: Role,
    /// For its definition.
    pub description: &'static str,
}

const fn other(kind: &'static str, plural: &'static str, role: Role, description: &'static str) -> CrdKind {
    CrdKind { kind, plural, role, description }
}

const OTHER_KINDS: [CrdKind; 8] = [
    other("deployment", "deployments", Role::Child, "A workload in one location. Read-only."),
    other("deploymentversion", "deploymentversions", Role::Child, "One version of a deployment. Read-only."),
    other("jobexecutionstatus", "jobexecutionstatuses", Role::Child, "One run of a cron workload. Read-only."),
    other("containerstatus", "containerstatuses", Role::Child, "One container of a version or a run. Read-only."),
    other(
        "volumesetstatuslocation",
        "volumesetstatuslocations",
        Role::Child,
        "A volume set in one location. Read-only.",
    ),
    other("persistentvolumestatus", "persistentvolumestatuses", Role::Child, "One volume of a volume set. Read-only."),
    other("image", "images", Role::Inert, "An image in the org's registry. The operator does not act on it."),
    other("user", "users", Role::Inert, "A member of the org. The operator does not act on it."),
];

/// Every one.
pub fn kinds() -> impl Iterator<Item = CrdKind> {
    let of_resource = |kind: &Kind| match kind.has_secret_data {
        true => other(kind.crd_kind, kind.crd_plural, Role::SecretStatus, "The status of the Secret of this name."),
        false => other(kind.crd_kind, kind.crd_plural, Role::Managed, "A Control Plane resource, kept as written."),
    };
    KINDS.iter().map(of_resource).chain(OTHER_KINDS)
}

/// Of Aileron's own kinds.
pub const AILERON_API_VERSION: &str = "aileron.cpln.io/v1alpha1";
