//! Whom a Service, an Ingress or a Gateway lets in, as its class and its annotations say.

use crate::known::{self, has_one_of};
use crate::report::{Rule, Severity};
use crate::source::Field;

/// What a class or a value has in it that is for a private network.
const PRIVATE_WORDS: &str = "internal private intranet tailscale rilb vpn clusterip";
/// The words in the keys whose value may have one of those.
const CLASS_KEYS: &str = "scheme type class entrypoints network pool";
const RANGE_KEYS: &str = "whitelist allowlist allow-list inbound-cidrs source-ranges allowed-ip";
/// The words in the keys that may keep some clients out.
const GUARD_KEYS: &str = "auth authorization jwt oidc middlewares plugins snippet snippets denylist deny-list \
    blacklist security-groups backend-config waf wafv2 client-ca firewall allow-rules";
/// How the keys end that make it private, unless they are `false`.
const PRIVATE_KEYS: [&str; 5] =
    ["-internal", "internal-load-balancer", "internal-lb", "-private", "disable-public-network"];

#[derive(Clone)]
pub enum Access<'a> {
    /// To these address ranges, or with none to all.
    Public(Vec<&'a str>),
    Private,
    /// Something may check a login, and the platform would not.
    Guarded,
}

/// Whether one of the space-separated phrases is in the key, as whole words.
fn has_words(key: &str, phrases: &str) -> bool {
    let key = format!("-{}-", key.to_ascii_lowercase().replace(['.', '_'], "-"));
    phrases.split(' ').any(|phrase| key.contains(&format!("-{phrase}-")))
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
    let annotations = metadata.get("annotations");
    // A controller's keys have a prefix.
    for (key, name) in annotations.keys().filter_map(|key| Some((key, key.split_once('/')?.1))) {
        let field = annotations.entry(key);
        // One that starts with `limit` only exempts clients from a rate limit.
        let has_ranges = has_words(name, RANGE_KEYS) && !name.starts_with("limit");
        if has_ranges && field.text().is_some_and(|text| text.starts_with(|c: char| c.is_ascii_digit())) {
            ranges.extend(field.text().unwrap_or_default().split([',', ' ', '\n']).filter(|range| !range.is_empty()));
        } else if has_ranges || has_words(name, GUARD_KEYS) || key.contains("pomerium") {
            is_guarded |= report_guard(key, field);
        } else if PRIVATE_KEYS.iter().any(|ending| name.ends_with(ending)) {
            is_facing |= field.text() == Some("false");
            private = private.or(Some(field).filter(|field| field.text() != Some("false")));
        } else if name == "loadBalancerIPs" || has_words(name, CLASS_KEYS) {
            let value = field.peek().unwrap_or_default();
            private = private
                .or(Some(field).filter(|_| is_private(value) || value.split(',').any(known::is_private_address)));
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
    at.ignore();
    let help = "list your network's addresses in `firewallConfig.external.inboundAllowCIDR`";
    at.warn(Rule::NotPublic, "it is for a private network, so it opens nothing", help);
}

/// Gives whether it is in force.
pub fn report_guard(key: &str, field: Field) -> bool {
    let is_on = field.text().is_some_and(|value| value != "false" && value != "none");
    if is_on {
        let message = format!("{key} may keep clients out, and is left out, so the workloads behind it stay closed");
        let help = "guard them another way, and then set `firewallConfig.external.inboundAllowCIDR`";
        field.report(Rule::NotPublic, Severity::Error, message, help);
    }
    is_on
}
