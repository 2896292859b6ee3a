//! What waits for what, from the references between resources.

mod graph;
mod queue;

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use aileron_model::link::ResourceId;
use aileron_model::schema::{Field, Format, Shape};
use serde_json::Value;

use crate::resource::Resource;
pub use graph::{Direction, Needs, Order, Search};
pub use queue::ReadyQueue;

/// What must be done before each resource.
pub fn prerequisites(resources: &[Resource], direction: Direction) -> Order {
    needs(resources).order(&resources.iter().map(|resource| &resource.id).collect::<Vec<_>>(), direction)
}

/// What each resource needs among the others.
pub fn needs(resources: &[Resource]) -> Needs {
    let index_of: HashMap<&ResourceId, usize> = resources.iter().map(|resource| &resource.id).zip(0..).collect();
    let (mut needs, mut grants) = (Needs::new(resources.len()), Grants::default());
    for (from, resource) in resources.iter().enumerate() {
        for target in references(resource) {
            if let Some(to) = index_of.get(&target) {
                needs.add(from, *to);
            }
            grants.note(from, &resource.id, &target);
        }
    }
    grants.add_to(&mut needs);
    needs
}

/// A workload reads its secrets as it starts, so what its identity is granted must be there by then.
#[derive(Default)]
pub struct Grants {
    /// The workloads and the policies of each identity, by its path.
    by_identity: BTreeMap<String, [Vec<usize>; 2]>,
}

impl Grants {
    /// Takes note that the resource at this index refers to `target`.
    pub fn note(&mut self, index: usize, id: &ResourceId, target: &ResourceId) {
        if target.kind.name == "identity" && (id.kind.has_deployments || id.kind.name == "policy") {
            let [workloads, policies] = self.by_identity.entry(target.path()).or_default();
            if id.kind.has_deployments { workloads } else { policies }.push(index);
        }
    }

    /// Each workload then needs the policies of its identity.
    pub fn add_to(self, needs: &mut Needs) {
        for [workloads, policies] in self.by_identity.into_values() {
            needs.add_grants(&workloads, &policies);
        }
    }
}

/// Everything that a resource needs to exist, whether or not it is among the input.
pub fn references(resource: &Resource) -> Vec<ResourceId> {
    let id = &resource.id;
    let mut found: Vec<ResourceId> = id.parent().into_iter().collect();
    if id.kind.nests_by_name {
        let parents = id.name.match_indices('.').map(|(dot, _)| id.name[dot + 1..].to_owned());
        found.extend(parents.map(|name| ResourceId { name, ..id.clone() }));
    }
    found.extend(links(resource).into_iter().filter(|link| !link.weak).map(|link| link.target));
    found
}

/// A link, or a `cpln://` URI, in a resource.
#[allow(missing_docs)]
pub struct Link<'a> {
    /// The key that it stands under.
    pub key: &'a str,
    /// It only grants access.
    pub weak: bool,
    pub target: ResourceId,
}

/// The same as it is written, whether or not it names a kind that we know.
#[allow(missing_docs)]
pub struct WrittenLink<'a> {
    pub key: &'a str,
    pub weak: bool,
    pub text: Cow<'a, str>,
    /// Its field holds nothing but links.
    pub is_typed: bool,
}

/// The links that name a resource.
pub fn links(resource: &Resource) -> Vec<Link<'_>> {
    let resolve = |WrittenLink { key, weak, text, .. }| Some(Link { key, weak, target: resource.id.resolve(&text)? });
    written_links(resource).into_iter().filter_map(resolve).collect()
}

/// All the links, outside secret fields and those that the server owns.
pub fn written_links(resource: &Resource) -> Vec<WrittenLink<'_>> {
    let mut found = Vec::new();
    for (key, value) in &resource.fields {
        collect(key, value, resource.id.kind.schema().child(key, &resource.fields), &mut found);
    }
    found
}

fn collect<'a>(key: &'a str, value: &'a Value, field: &Field, found: &mut Vec<WrittenLink<'a>>) {
    let is_typed = matches!(field.shape, Shape::Text(Format::Link(_)));
    match value {
        _ if field.server || field.sensitive => {}
        Value::Object(entries) => {
            for (inner, child) in entries {
                // In `secretRef: {name: x}`, the outer key says what the link is for.
                collect(if inner == "name" { key } else { inner }, child, field.child(inner, entries), found);
            }
        }
        Value::Array(items) => {
            for item in items {
                collect(key, item, field.item(), found);
            }
        }
        // In a field that we don't know, what reads as a link is taken for one.
        Value::String(text)
            if is_typed || matches!(field.shape, Shape::Any) || field.uri && text.starts_with("cpln://") =>
        {
            found.push(WrittenLink { key, weak: field.weak, text: text.into(), is_typed });
        }
        Value::String(name) if let Shape::Text(Format::Name(kind)) = field.shape => {
            found.push(WrittenLink { key, weak: field.weak, text: format!("//{kind}/{name}").into(), is_typed: true });
        }
        _ => {}
    }
}
