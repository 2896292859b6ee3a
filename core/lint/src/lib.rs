//! The rules that catch what the platform would reject or break on. They see values; files, lines and snippets are
//! the engine's business.
//!
//! ```text
//! Subject ──▶ Manifest ──walk──▶ rules on each field ─┐
//!                ├──────────────▶ rules on a resource ─┼──▶ Report ──Settings──▶ Finding
//!                └──▶ Set ──────▶ rules across them ───┘
//! ```
//!
//! Each rule is one file under `rules/`, with its reason and its example. The manual and `explain` are made of those.

mod at;
mod credential;
mod external;
mod manifest;
mod report;
mod rule;
mod rules;
mod set;
mod settings;
mod spelling;
mod walk;

use aileron_model::Object;
use aileron_model::document::Node;
use aileron_model::link::ResourceId;
use serde_json::Value;

pub use at::credential_start;
pub use credential::credentials;
use manifest::Manifest;
use report::Report;
pub use report::{Finding, Fix, MOST_FINDINGS, Turn};
use rule::Check;
pub use rule::{Example, Group, Level, Rule};
pub use rules::{GROUPS, INVALID_RESOURCE, INVALID_SYNTAX, all_rules, rule_named};
use set::Set;
pub use set::may_be_same;
pub use settings::{SettingError, Settings};
pub use spelling::{nearest, slips};

/// The annotation or tag that names the rules to leave out for one resource.
pub const IGNORE_TAG: &str = "aileron.cpln.io/lint-ignore";

/// The annotation or tag that says how much is managed. What is only observed is never sent, so no rule holds for it.
pub const MANAGEMENT_TAG: &str = "aileron.cpln.io/management";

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

/// What can be said of a resource without seeing any other. It is all that is said at admission.
pub fn check_alone(subject: Subject) -> Vec<Finding> {
    let name = subject.id.name.as_str().into();
    let (mut manifest, mut report) = (Manifest::new(subject, &name), Report::default());
    let on_fields = |rule: &'static Rule| match rule.check {
        Check::Field(on, check) => Some((rule, on as usize, check)),
        _ => None,
    };
    let field_rules: Vec<_> = manifest.rules().filter_map(on_fields).collect();
    manifest.references = walk::walk(&manifest, |visit| {
        let sorts = visit.sorts();
        field_rules.iter().filter(|(_, on, _)| sorts[*on]).for_each(|(rule, _, check)| check(visit, report.of(rule)));
    });
    for rule in manifest.rules() {
        if let Check::Resource(check) = rule.check {
            check(&manifest, report.of(rule));
        }
    }
    report.finish(&manifest)
}

/// Lets go of the bulk that [`check_across`] has no use for: tags other than the suppression, and secrets' values.
pub fn lighten(id: &ResourceId, fields: &mut Object) {
    if fields.get("tags").is_some_and(|tags| tags.get(IGNORE_TAG).or(tags.get(MANAGEMENT_TAG)).is_none()) {
        fields.shift_remove("tags");
    }
    let data = fields.get_mut("data").filter(|_| id.kind.has_secret_data).and_then(Value::as_object_mut);
    data.into_iter()
        .flat_map(Object::values_mut)
        .filter(|value| value.is_string())
        .for_each(|value| *value = "".into());
}

/// For each subject, what else follows from the others.
pub fn check_across(subjects: &[Subject]) -> Vec<Vec<Finding>> {
    let names: Vec<Value> = subjects.iter().map(|subject| subject.id.name.as_str().into()).collect();
    let mut manifests: Vec<_> = subjects.iter().zip(&names).map(|(it, name)| Manifest::new(*it, name)).collect();
    manifests.iter_mut().for_each(|manifest| manifest.references = walk::references(manifest));
    let set = Set::new(&manifests);
    let check_one = |manifest: &Manifest| {
        let mut report = Report::default();
        for rule in manifest.rules() {
            if let Check::Set(check) = rule.check {
                check(manifest, &set, report.of(rule));
            }
        }
        report.finish(manifest)
    };
    manifests.iter().map(check_one).collect()
}
