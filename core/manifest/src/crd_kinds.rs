//! The kinds in the Kubernetes group `cpln.io`.

use aileron_model::kind::{KINDS, Kind};
use aileron_protocol::operator::Role;

/// One kind in the group `cpln.io`.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct CrdKind {
    pub kind: &'static str,
    pub plural: &'static str,
    pub role: Role,
    /// For its definition.
    pub description: &'static str,
}

const fn row(kind: &'static str, plural: &'static str, role: Role, description: &'static str) -> CrdKind {
    CrdKind { kind, plural, role, description }
}

const OTHER_KINDS: [CrdKind; 8] = [
    row("deployment", "deployments", Role::Child, "A workload in one location. Read-only."),
    row("deploymentversion", "deploymentversions", Role::Child, "One version of a deployment. Read-only."),
    row("jobexecutionstatus", "jobexecutionstatuses", Role::Child, "One run of a cron workload. Read-only."),
    row("containerstatus", "containerstatuses", Role::Child, "One container of a version or a run. Read-only."),
    row("volumesetstatuslocation", "volumesetstatuslocations", Role::Child, "A volume set in one location. Read-only."),
    row("persistentvolumestatus", "persistentvolumestatuses", Role::Child, "One volume of a volume set. Read-only."),
    row("image", "images", Role::Inert, "An image in the org's registry. The operator does not act on it."),
    row("user", "users", Role::Inert, "A member of the org. The operator does not act on it."),
];

/// All of them.
pub fn kinds() -> impl Iterator<Item = CrdKind> {
    let of_resource = |kind: &Kind| {
        if kind.has_secret_data {
            return row(kind.crd_kind, kind.crd_plural, Role::SecretStatus, "The status of the Secret of this name.");
        }
        row(kind.crd_kind, kind.crd_plural, Role::Managed, "A Control Plane resource, kept as written.")
    };
    KINDS.iter().map(of_resource).chain(OTHER_KINDS)
}

/// The `apiVersion` of Aileron's own kinds.
pub const AILERON_API_VERSION: &str = "aileron.cpln.io/v1alpha1";
