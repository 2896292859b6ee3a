//! The rules, by subject. Where the platform's documentation says that it refuses something, the rule is an error.
//! Where it accepts and then misbehaves, or where nothing confirms what it does, the rule is a warning.

mod access;
mod clusters;
mod domains;
mod firewall;
mod links;
mod reading;
mod runtime;
mod scaling;
mod schema;
mod secrets;
mod security;
mod storage;
mod workload_parts;
mod workloads;

pub use access::permissions_on;
pub use links::offered_locations;
pub use workloads::invalid_uri::REPLICA_FIELDS;
pub use workloads::reserved_name::is_reserved_container;
pub use workloads::reserved_port::RESERVED_PORTS;
pub use workloads::reserved_variable::is_reserved_variable;

use crate::manifest::EVERY_RULE;
use crate::rule::{Group, Rule};
use crate::spelling::nearest;

/// Every rule is in one of these.
pub static GROUPS: [Group; 13] = [
    reading::GROUP,
    schema::GROUP,
    links::GROUP,
    workloads::GROUP,
    scaling::GROUP,
    storage::GROUP,
    firewall::GROUP,
    secrets::GROUP,
    access::GROUP,
    domains::GROUP,
    clusters::GROUP,
    runtime::GROUP,
    security::GROUP,
];

/// What a file that is not YAML or JSON is reported as.
pub static INVALID_SYNTAX: &Rule = &reading::invalid_syntax::RULE;
/// What a document that is no usable resource is reported as.
pub static INVALID_RESOURCE: &Rule = &reading::invalid_resource::RULE;

/// Every rule, group by group.
pub fn all_rules() -> impl Iterator<Item = &'static Rule> {
    GROUPS.iter().flat_map(|group| group.rules.iter().copied())
}

/// The rule with this name.
pub fn rule_named(name: &str) -> Option<&'static Rule> {
    all_rules().find(|rule| rule.name == name)
}

/// Every rule, with its group's name.
pub(crate) fn grouped_rules() -> impl Iterator<Item = (&'static str, &'static Rule)> {
    GROUPS.iter().flat_map(|group| group.rules.iter().map(|rule| (group.name, *rule)))
}

pub(crate) fn is_rule_or_group(name: &str) -> bool {
    name == EVERY_RULE || grouped_rules().any(|(group, rule)| name == group || name == rule.name)
}

pub(crate) fn rule_suggestion(written: &str) -> String {
    match nearest(written, grouped_rules().flat_map(|(group, rule)| [group, rule.name])) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "`aileron explain` lists them".to_owned(),
    }
}
