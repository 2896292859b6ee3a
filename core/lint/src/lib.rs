//! The rules that catch what the platform would reject or break on. They see values; files, lines and snippets are
//! the engine's business.
//!
//! ```text
//! Subject ──▶ Manifest ──walk──▶ rules on each field ─┐
//!                ├──────────────▶ rules on a resource ─┼──▶ Report ──Collector──▶ Finding
//!                └──▶ Set ──────▶ rules across them ───┘
//! ```
//!
//! Each rule is one file under `rules/`, with its reason and its example. The manual and `explain` are made of those.

mod credential;
mod cursor;
mod external;
mod finding;
mod manifest;
mod prelude;
mod report;
mod rule;
mod rules;
mod set;
mod settings;
mod spelling;
mod strip;
mod walk;

use aileron_model::document::Node;
use aileron_model::link::ResourceId;
use aileron_model::{Object, lookup};
use serde_json::Value;

pub use credential::{credentials, private_keys};
pub use cursor::credential_start;
use cursor::{Cursor, holds};
use finding::Collector;
pub use finding::{Finding, PathSegment};
use manifest::{EVERY_RULE, Manifest};
pub use manifest::{IGNORE_TAG, INTERNAL_DOMAIN, MANAGEMENT_TAG, UNKNOWN_TAG};
pub use report::{Fix, MOST_FINDINGS};
use rule::Check;
pub use rule::{Example, Group, Level, Rule};
pub use rules::{
    GROUPS, INVALID_RESOURCE, INVALID_SYNTAX, REPLICA_FIELDS, RESERVED_PORTS, all_rules, is_reserved_container,
    is_reserved_variable, offered_locations, permissions_on, rule_named,
};
use set::Set;
pub use set::may_be_same;
pub use settings::{SettingError, Settings};
pub use spelling::{edit_distance, nearest};
pub use strip::strip_unused_fields;
use walk::SELECTORS;

/// A resource to check.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    /// Which resource it is.
    pub id: &'a ResourceId,
    /// Its fields other than `kind`, `name` and `gvc`.
    pub fields: &'a Object,
    /// The document that it was read from, for rules on how a value is spelt.
    pub document: Option<&'a Node>,
    /// It is written as a Kubernetes object.
    pub is_kubernetes: bool,
    /// Which rules hold for it.
    pub settings: &'a Settings,
}

impl<'a> Subject<'a> {
    /// `name` is its name as a value, for findings to point at.
    fn manifest(self, name: &'a Value) -> Manifest<'a> {
        let Subject { id, fields, document, is_kubernetes, settings } = self;
        let (name, (references, internal_texts, suppressed)) = (Cursor::new(name), Default::default());
        let spec = lookup(fields, "spec").map(Cursor::new).unwrap_or_default();
        let containers = spec.key("containers");
        let mut manifest = Manifest {
            id,
            fields,
            document,
            is_kubernetes,
            settings,
            name,
            spec,
            containers,
            references,
            internal_texts,
            suppressed,
        };
        manifest.suppressed = manifest.ignored_names().collect();
        if manifest.tag(MANAGEMENT_TAG).is("observe") {
            manifest.suppressed.push(EVERY_RULE);
        }
        manifest
    }
}

/// What can be said of a resource without seeing any other. It is all that is said at admission.
pub fn check_alone(subject: Subject) -> Vec<Finding> {
    let name = subject.id.name.as_str().into();
    let (mut manifest, mut collector) = (subject.manifest(&name), Collector::default());
    let (mut field_rules, mut by_selector) = (Vec::new(), [0; SELECTORS]);
    for rule in subject.settings.rules_for(&manifest) {
        if let Check::Field(on, check) = rule.check {
            by_selector[on as usize] |= 1u64 << field_rules.len();
            field_rules.push((rule, check));
        }
    }
    manifest.references = walk::walk(&manifest, |visit| {
        // A bit for each rule to run. Asking each in turn would take longer than running those few.
        let selected = visit.selectors().into_iter().zip(by_selector);
        let mut left = selected.fold(0, |left, (is_selected, rules)| left | if is_selected { rules } else { 0 });
        while left != 0 {
            let (rule, check) = field_rules[left.trailing_zeros() as usize];
            collector.run(rule, |report| check(visit, report));
            left &= left - 1;
        }
    });
    for rule in subject.settings.rules_for(&manifest) {
        if let Check::Resource(check) = rule.check {
            collector.run(rule, |report| check(&manifest, report));
        }
    }
    collector.finish(&manifest, subject.settings)
}

/// For each subject, what else follows from the others.
pub fn check_across(subjects: &[Subject]) -> Vec<Vec<Finding>> {
    let names: Vec<Value> = subjects.iter().map(|subject| subject.id.name.as_str().into()).collect();
    let mut manifests: Vec<_> = subjects.iter().zip(&names).map(|(subject, name)| subject.manifest(name)).collect();
    for manifest in &mut manifests {
        manifest.references = walk::references(manifest);
        manifest.internal_texts = manifest.texts().filter(|(_, text)| holds(text, INTERNAL_DOMAIN)).collect();
    }
    let set = Set::new(&manifests);
    let check_one = |(subject, manifest): (&Subject, &Manifest)| {
        let mut collector = Collector::default();
        for rule in subject.settings.rules_for(manifest) {
            if let Check::Set(check) = rule.check {
                collector.run(rule, |report| check(manifest, &set, report));
            }
        }
        collector.finish(manifest, subject.settings)
    };
    subjects.iter().zip(&manifests).map(check_one).collect()
}
