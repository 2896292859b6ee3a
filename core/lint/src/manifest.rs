//! A resource as rules see it.

use aileron_model::Object;
use aileron_model::document::Node;
use aileron_model::kind::Kind;
use aileron_model::link::ResourceId;
use aileron_model::schema::Field;

use crate::cursor::{Cursor, lookup, split_first};

/// The annotation or tag that names the rules to leave out for one resource.
pub const IGNORE_TAG: &str = "aileron.cpln.io/lint-ignore";

/// The annotation or tag that says how much is managed. What is only observed is never sent, so no rule holds for it.
pub const MANAGEMENT_TAG: &str = "aileron.cpln.io/management";

/// The annotation or tag that names the fields whose values a Terraform plan does not know yet.
pub const UNKNOWN_TAG: &str = "aileron.cpln.io/unknown-fields";

/// What the hosts of workloads end in.
pub const INTERNAL_DOMAIN: &str = ".cpln.local";

/// Stands for all rules, in a suppression or a setting.
pub(crate) const EVERY_RULE: &str = "all";

/// What a rule may ask of the settings, which themselves depend on the list of rules.
pub(crate) trait SettingsView {
    /// Whether it is said to exist, although no manifest at hand defines it.
    fn is_declared(&self, id: &ResourceId) -> bool;
    fn quota(&self, kind: &Kind) -> Option<usize>;
    fn replica_quota(&self) -> Option<usize>;
    /// Whether the rule of this name is on for a manifest, and not suppressed in it.
    fn runs(&self, rule: &str, manifest: &Manifest) -> bool;
}

/// A [`crate::Subject`], with what several rules need worked out once.
pub(crate) struct Manifest<'a> {
    pub id: &'a ResourceId,
    pub fields: &'a Object,
    pub document: Option<&'a Node>,
    pub is_kubernetes: bool,
    pub settings: &'a dyn SettingsView,
    pub name: Cursor<'a>,
    /// Most rules start from one of these.
    pub spec: Cursor<'a>,
    pub containers: Cursor<'a>,
    /// Filled in by [`crate::walk::walk`].
    pub references: Vec<Reference<'a>>,
    /// The variables and arguments that hold [`INTERNAL_DOMAIN`]. Only [`crate::check_across`] fills it in.
    pub internal_texts: Vec<(Cursor<'a>, &'a str)>,
    /// The rules and groups that do not hold for it.
    pub suppressed: Vec<&'a str>,
}

/// A link, or a `cpln://` URI, that names a resource.
pub(crate) struct Reference<'a> {
    pub at: Cursor<'a>,
    pub field: &'static Field,
    pub target: ResourceId,
}

impl<'a> Manifest<'a> {
    /// The rules and groups that it asks to leave out.
    pub fn ignored_names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let names = self.tag(IGNORE_TAG).text().unwrap_or_default();
        names.split(|c: char| c == ',' || c.is_whitespace()).filter(|name| !name.is_empty())
    }

    /// What is under keys that dots separate.
    pub fn get(&self, keys: &str) -> Cursor<'a> {
        if let Some(rest) = keys.strip_prefix("spec.") {
            return self.spec.get(rest);
        }
        let (key, rest) = split_first(keys);
        let first = lookup(self.fields, key).map(Cursor::new).unwrap_or_default();
        rest.map_or(first, |rest| first.get(rest))
    }

    pub fn tag(&self, key: &str) -> Cursor<'a> {
        self.get("tags").key(key)
    }

    /// Whether a tag that lifts one of the platform's limits is there, and does not say no.
    pub fn has_override_tag(&self, key: &str) -> bool {
        self.tag(key).value.is_some_and(|value| value != false && value != "false")
    }

    /// The resource that the link or URI at this place names.
    pub fn resolve(&self, link: Cursor) -> Option<ResourceId> {
        self.id.resolve(link.text()?)
    }
}
