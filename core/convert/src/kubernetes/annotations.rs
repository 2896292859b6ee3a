//! Annotations, which are for a cluster's controllers. None is copied, since one may hold a whole Secret.

use crate::report::Rule;
use crate::source::Field;

/// How the keys start that only record something.
const RECORDS: [&str; 17] = [
    "kubectl.kubernetes.io/",
    "deployment.kubernetes.io/",
    "deprecated.daemonset.",
    "batch.kubernetes.io/",
    "pv.kubernetes.io/",
    "volume.kubernetes.io/",
    "volume.beta.kubernetes.io/storage-provisioner",
    "kubernetes.io/change-cause",
    "kubernetes.io/description",
    "cloud.google.com/neg",
    "meta.helm.sh/",
    "helm.sh/hook-",
    "argocd.argoproj.io/tracking-id",
    "config.kubernetes.io/",
    "checksum/",
    "kompose.cmd",
    "kompose.version",
];

/// Reports those that no reader has taken.
pub fn report_rest(metadata: Field) {
    for (key, value) in metadata.get("annotations").entries().filter(|(_, value)| !value.is_settled()) {
        value.ignore();
        if !RECORDS.iter().any(|start| key.starts_with(start)) {
            let message = format!("the annotation {key} is left out: no controller will act on it");
            value.warn(Rule::Unsupported, message, "check what it did, and that the app does without");
        }
    }
}
