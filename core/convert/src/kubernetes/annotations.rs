//! Annotations, which are for a cluster's controllers. None is copied, since one may hold a whole Secret.

use crate::report::{Rule, Severity};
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
/// What a key has in it that makes a load balancer private, where its value is not `false`.
const PRIVATE_KEYS: [&str; 2] = ["internal", "private"];
const RANGE_KEYS: [&str; 4] =
    ["whitelist-source-range", "allowlist-source-range", "inbound-cidrs", "load-balancer-source-ranges"];
/// What a key has in it that may keep some clients out.
const GUARD_KEYS: [&str; 10] = [
    "auth",
    "middlewares",
    "plugins",
    "snippet",
    "denylist",
    "security-group",
    "backend-config",
    "waf",
    "whitelist",
    "allowlist",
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

pub fn is_private(class: &str) -> bool {
    let class = class.to_ascii_lowercase();
    ["internal", "private", "intranet", "tailscale", "rilb"].iter().any(|word| class.contains(word))
}

/// The address ranges that a Service, an Ingress or a Gateway lets in, where none stands for all. `None` if it is
/// private, or has a guard that would be lost. Either is reported.
pub fn public_ranges<'a>(metadata: Field<'a>, class: Field<'a>) -> Option<Vec<&'a str>> {
    let mut ranges = Some(Vec::new());
    let mut private = Some(class).filter(|class| class.text().is_some_and(is_private));
    for (key, field) in metadata.get("annotations").entries() {
        let has =
            |words: &[&str]| words.iter().any(|word| key.rsplit('/').next().is_some_and(|name| name.contains(word)));
        if has(&RANGE_KEYS) {
            let listed = field.text().unwrap_or_default().split(',').map(str::trim).filter(|range| !range.is_empty());
            ranges = ranges.map(|_| listed.collect());
        } else if has(&GUARD_KEYS) {
            let message = format!("{key} may keep clients out, and is left out, so nothing here is made public");
            let help = "guard the workload another way, and then set `firewallConfig.external.inboundAllowCIDR`";
            field.reject(Rule::NotPublic, Severity::Error, message, help);
            ranges = None;
        } else if has(&PRIVATE_KEYS) {
            private = private.or(Some(field).filter(|field| field.text() != Some("false")));
        } else if has(&["scheme", "load-balancer-type", "ingress.class", "address-type"]) {
            private = private.or(Some(field).filter(|field| field.text().is_some_and(is_private)));
        }
    }
    if let Some(at) = private {
        let help = "list your network's addresses in `firewallConfig.external.inboundAllowCIDR`";
        at.warn(Rule::NotPublic, "it is for a private network, so nothing here is made public", help);
        return None;
    }
    ranges
}
