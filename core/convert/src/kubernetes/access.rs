//! Whom a Service, an Ingress or a Gateway lets in, as its class and its annotations say.

use crate::report::{Rule, Severity};
use crate::source::Field;

/// What a class or a value has in it that is for a private network.
const PRIVATE_WORDS: &str = "internal private intranet tailscale rilb vpn clusterip";
/// What the keys have in them whose value may be one of those.
const CLASS_KEYS: &str = "scheme load-balancer-type ingress.class address-type entrypoints service-type";
const RANGE_KEYS: &str = "whitelist allowlist allow-list inbound-cidrs source-ranges allowed-ip";
/// What a key has in it that may keep some clients out.
const GUARD_KEYS: &str = "auth jwt oidc pomerium middlewares plugins snippet denylist deny-list blacklist \
    security-group backend-config waf client-ca";

#[derive(Clone)]
pub enum Access<'a> {
    /// To these address ranges, or with none to all.
    Public(Vec<&'a str>),
    Private,
    /// Something may check a login, and the platform would not.
    Guarded,
}

fn has_one_of(text: &str, words: &str) -> bool {
    words.split(' ').any(|word| text.to_ascii_lowercase().contains(word))
}

pub fn is_private(class: &str) -> bool {
    has_one_of(class, PRIVATE_WORDS)
}

/// One that is not public is reported.
pub fn read<'a>(metadata: Field<'a>, class: Field<'a>) -> Access<'a> {
    let (mut ranges, mut is_guarded, mut is_facing) = (Vec::new(), false, false);
    let mut private = Some(class).filter(|class| class.text().is_some_and(is_private));
    // AWS's controller makes an internal load balancer unless it is told otherwise.
    let mut of_aws =
        Some(class).filter(|class| class.text().is_some_and(|class| class == "alb" || class == "service.k8s.aws/nlb"));
    for (key, field) in metadata.get("annotations").entries() {
        let name = key.rsplit('/').next().unwrap_or_default();
        if has_one_of(name, RANGE_KEYS)
            && field.text().is_some_and(|text| text.starts_with(|c: char| c.is_ascii_digit()))
        {
            ranges.extend(field.text().unwrap_or_default().split(',').map(str::trim).filter(|range| !range.is_empty()));
        } else if has_one_of(name, GUARD_KEYS) || has_one_of(name, RANGE_KEYS) || key.contains("pomerium") {
            is_guarded |= report_guard(key, field);
        } else if has_one_of(name, "internal private") {
            is_facing |= field.text() == Some("false");
            private = private.or(Some(field).filter(|_| !is_facing));
        } else if has_one_of(name, CLASS_KEYS) {
            let value = field.text().unwrap_or_default();
            private = private.or(Some(field).filter(|_| is_private(value)));
            is_facing |= value == "internet-facing";
            of_aws = of_aws.or(Some(field)
                .filter(|_| value == "alb" || name.starts_with("aws-") && ["external", "nlb-ip"].contains(&value)));
        }
    }
    if let Some(at) = private.or(of_aws.filter(|_| !is_facing)) {
        report_private(at);
        return Access::Private;
    }
    if is_guarded { Access::Guarded } else { Access::Public(ranges) }
}

pub fn report_private(at: Field) {
    let help = "list your network's addresses in `firewallConfig.external.inboundAllowCIDR`";
    at.warn(Rule::NotPublic, "it is for a private network, so it opens nothing", help);
}

/// Gives whether it is in force.
pub fn report_guard(key: &str, field: Field) -> bool {
    let is_on = field.text().is_some_and(|value| value != "false");
    if is_on {
        let message = format!("{key} may keep clients out, and is left out, so the workloads behind it stay closed");
        let help = "guard them another way, and then set `firewallConfig.external.inboundAllowCIDR`";
        field.report(Rule::NotPublic, Severity::Error, message, help);
    }
    is_on
}
