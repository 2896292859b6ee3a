use serde_json::Value;

use super::limits::is_match;
use crate::prelude::*;
use crate::walk::walk;

/// Starts the names of the JWT providers and clusters that the platform's console can edit.
const CONSOLE_PREFIX: &str = "cpln_";
/// The key of each object in such a cluster, and all the fields that it may have.
const CONSOLE_CLUSTER: [(&str, &[&str]); 6] = [
    ("clusters", &["name", "type", "excludedWorkloads", "load_assignment", "transport_socket"]),
    ("load_assignment", &["cluster_name", "endpoints"]),
    ("endpoints", &["lb_endpoints"]),
    ("lb_endpoints", &["endpoint"]),
    ("endpoint", &["address"]),
    ("address", &["socket_address"]),
];
const REFUSED_JWT_FIELDS: [&str; 3] = ["bypass_cors_preflight", "filter_state_rules", "requirement_map"];
/// The fields of a duration that is an object, each with its largest value.
const DURATION_PARTS: [(&str, f64); 2] = [("seconds", 315_576_000_000.0), ("nanos", 999_999_999.0)];
const RENAME: &str = "remove it, or use a name without `cpln_`";

pub static RULE: Rule = Rule {
    name: "invalid-envoy",
    level: Level::Error,
    kinds: &["workload", "gvc"],
    summary: "The proxy's configuration is one that the platform refuses.",
    reason: "The platform takes only a part of what Envoy does, and less in a cluster or JWT provider whose name starts \
             with `cpln_`. Such a name must be that of a cluster, its `load_assignment`, a provider and a rule's \
             requirement. The rule also checks durations and ranges.",
    example: Example {
        wrong: "
kind: gvc
name: prod
spec:
  sidecar:
    envoy:
      clusters: [{name: auth, type: STRICT_DNS, connect_timeout: 5}]
",
        change: ("5}", "5s}"),
    },
    check: Check::Resource(check),
};

fn check(manifest: &Manifest, report: &mut Report) {
    let envoy = manifest.get("spec.sidecar.envoy");
    if !envoy.exists() {
        return;
    }
    check_console_name(envoy, report);
    walk(manifest, |visit| {
        if visit.is_known() && visit.ancestors.iter().any(|frame| frame.key == "envoy") {
            check_value(visit, report);
        }
    });
}

fn check_value(visit: &Visit, report: &mut Report) {
    let (at, has_field) = (visit.at, |name| visit.field.fields().iter().any(|field| field.name == name));
    let cluster = visit.ancestors.iter().find(|frame| frame.key == "clusters");
    if cluster.and_then(|frame| frame.object.get("name")?.as_str()).is_some_and(is_console_name) {
        check_in_console_cluster(visit, report);
    } else if has_field("socket_address") && at.is_object() && !at.entries().any(|(_, value)| value.exists()) {
        let help = "add `socket_address`, `pipe` or `envoy_internal_address`";
        report.add(at, format!("{} has none of its fields", visit.subject()), help);
    } else if visit.field.form.as_ref().is_some_and(|form| form.name == "envoy-duration") {
        // Text is for `invalid-format`.
        if at.text().is_none() && seconds(at).is_none() {
            let help = "write text such as `30s`, or a map with whole `seconds` and `nanos`";
            report.add(at, format!("{} is not a duration", visit.subject()), help);
        }
    } else if has_field("base_interval") {
        check_back_off(at, report);
    } else if has_field("end") {
        if at.key("start").number().zip(at.key("end").number()).is_some_and(|(start, end)| end < start) {
            report.add(at.key("end"), "`end` is below `start`", "swap them");
        }
    } else if has_field("providers") {
        check_jwt(at, report);
    }
}

fn is_console_name(name: &str) -> bool {
    name.starts_with(CONSOLE_PREFIX)
}

fn check_in_console_cluster(visit: &Visit, report: &mut Report) {
    let Some(parent) = visit.ancestors.last().filter(|_| !visit.is_item) else { return };
    let Some((_, allowed)) = CONSOLE_CLUSTER.iter().find(|(key, _)| *key == parent.key) else { return };
    if !allowed.contains(&visit.key) {
        report.add(visit.at, format!("a `cpln_` cluster cannot have `{}`", visit.key), RENAME).on_key();
    } else if ["endpoints", "lb_endpoints"].contains(&visit.key)
        && let Some(second) = visit.at.items().nth(1)
    {
        report.add(second, format!("a `cpln_` cluster has at most one item in `{}`", visit.key), RENAME);
    }
}

fn check_back_off(at: Cursor, report: &mut Report) {
    let (base, max) = (at.key("base_interval"), at.key("max_interval"));
    let Some(first) = seconds(base) else { return };
    if first == 0.0 {
        report.add(base, "`base_interval` is zero", "give it some time, such as `1s`");
    } else if seconds(max).is_some_and(|longest| longest < first) {
        report.add(max, "`max_interval` is shorter than `base_interval`", "make it at least as long");
    }
}

fn check_jwt(config: Cursor, report: &mut Report) {
    for key in REFUSED_JWT_FIELDS.into_iter().filter(|key| config.key(key).exists()) {
        report.add(config.key(key), format!("the platform does not allow `{key}`"), "remove it").on_key();
    }
    for (name, provider) in config.key("providers").entries() {
        let (jwks, uri) = (provider.key("remote_jwks"), provider.get("remote_jwks.http_uri"));
        if is_console_name(name) {
            check_console_jwks(jwks, report);
        } else if uri.is_object() && !uri.key("timeout").exists() {
            report.add(uri, "`timeout` is missing", "add `timeout`: the longest wait for the keys, such as `5s`");
        }
    }
}

fn check_console_jwks(jwks: Cursor, report: &mut Report) {
    for key in ["async_fetch", "retry_policy"].into_iter().filter(|key| jwks.key(key).exists()) {
        report.add(jwks.key(key), format!("a `cpln_` provider cannot have `{key}`"), RENAME).on_key();
    }
    let (cache, timeout) = (jwks.key("cache_duration"), jwks.get("http_uri.timeout"));
    for duration in [cache, timeout].into_iter().filter(|duration| duration.exists()) {
        if seconds(duration).is_none() {
            return;
        }
        if duration.text().is_none_or(|text| text.contains('.')) {
            report.add(duration, "a `cpln_` provider takes only whole seconds, as text", "write it like `30s`");
            return;
        }
    }
    if cache.text() != timeout.text() {
        let message = "in a `cpln_` provider, `cache_duration` must equal `http_uri.timeout`";
        report.add(cache.or(timeout), message, "give both the same value");
    }
}

/// The platform checks only the last such name, and of a filter's providers it looks only at the first with one.
fn check_console_name(envoy: Cursor, report: &mut Report) {
    let clusters = envoy.key("clusters").items();
    let configs = envoy.key("http").items().map(|filter| filter.key("typed_config"));
    let mut names = Vec::new();
    for cluster in clusters.clone() {
        names.extend([cluster.key("name"), cluster.get("load_assignment.cluster_name")].map(|at| (at.text(), at)));
    }
    for config in configs.clone() {
        let provider = config.key("providers").entries().find(|(name, _)| is_console_name(name));
        names.extend(provider.map(|(name, at)| (Some(name), at)));
        names.extend(required_providers(config).map(|at| (at.text(), at)));
    }
    let Some((Some(name), at)) = names.into_iter().rfind(|(name, _)| name.is_some_and(is_console_name)) else { return };

    let is_its_cluster = |at: Cursor| at.key("name").is(name) && at.get("load_assignment.cluster_name").is(name);
    let is_its_filter =
        |config: Cursor| config.key("providers").key(name).exists() && required_providers(config).any(|at| at.is(name));
    if !clusters.into_iter().any(is_its_cluster) {
        let help = "add a cluster that has it as both `name` and `load_assignment.cluster_name`";
        report.add(at, format!("{} has no cluster", Quoted(name)), help);
    } else if !configs.into_iter().any(is_its_filter) {
        let help = "name it in a JWT filter's `providers`, and in a rule's `requires.provider_name` there";
        report.add(at, format!("{} is not a JWT provider that a rule requires", Quoted(name)), help);
    }
}

fn required_providers(config: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    config.key("rules").items().map(|rule| rule.get("requires.provider_name"))
}

/// The length of a valid duration.
fn seconds(duration: Cursor) -> Option<f64> {
    let parts = match duration.value? {
        Value::String(text) if is_match(r"^[0-9]+(\.[0-9]+)?s$", text) => return text.strip_suffix('s')?.parse().ok(),
        Value::Object(parts) => parts,
        _ => return None,
    };
    let mut total = 0.0;
    for (key, value) in parts.iter().filter(|(_, value)| !value.is_null()) {
        let (_, largest) = DURATION_PARTS.iter().find(|(name, _)| name == key)?;
        // The platform converts a number in quotes.
        let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())?;
        if number.fract() != 0.0 || !(0.0..=*largest).contains(&number) {
            return None;
        }
        total += if key == "nanos" { number / 1e9 } else { number };
    }
    Some(total)
}
