//! What waits for what, from the references between resources.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

use aileron_model::link::ResourceId;
use aileron_model::schema::{Field, Format, Shape};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use serde_json::Value;

use crate::resource::Resource;

/// Whether resources are being written or deleted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// What is referred to goes first.
    Write,
    /// What refers goes first.
    Delete,
}

/// For each resource, the indices of those that must be done before it. There is no cycle among them.
///
/// Within a cycle of references, such as an IP set and its workload, the table of kinds and then the order of the
/// input decide.
pub fn prerequisites(resources: &[Resource], direction: Direction) -> Vec<Vec<usize>> {
    without_cycles(&resources.iter().map(|resource| &resource.id).collect::<Vec<_>>(), needs(resources), direction)
}

/// The same, given pairs of a resource and one that it needs.
pub fn without_cycles(
    resources: &[&ResourceId],
    needs: BTreeSet<(usize, usize)>,
    direction: Direction,
) -> Vec<Vec<usize>> {
    let mut cycle_of = vec![0; resources.len()];
    for (cycle, members) in kosaraju_scc(&DiGraph::<(), (), usize>::from_edges(&needs)).iter().enumerate() {
        for member in members {
            cycle_of[member.index()] = cycle;
        }
    }
    let place = |index: usize| {
        let kind = resources[index].kind;
        let is_deleted_last = direction == Direction::Delete && kind.held_by_target;
        (!is_deleted_last, kind.rank(), index)
    };
    let mut before = vec![Vec::new(); resources.len()];
    for (from, to) in needs {
        match direction {
            _ if cycle_of[from] == cycle_of[to] && place(from) <= place(to) => {}
            Direction::Write => before[from].push(to),
            Direction::Delete => before[to].push(from),
        }
    }
    before
}

/// Pairs of a resource and one that it needs.
pub fn needs(resources: &[Resource]) -> BTreeSet<(usize, usize)> {
    let index_of: HashMap<&ResourceId, usize> = resources.iter().map(|resource| &resource.id).zip(0..).collect();
    let references: Vec<Vec<ResourceId>> = resources.iter().map(references).collect();
    let mut policies_of: HashMap<&ResourceId, Vec<usize>> = HashMap::new();
    for (index, targets) in references.iter().enumerate().filter(|(at, _)| resources[*at].id.kind.name == "policy") {
        for identity in targets.iter().filter(|target| target.kind.name == "identity") {
            policies_of.entry(identity).or_default().push(index);
        }
    }
    let mut needs = BTreeSet::new();
    for (from, targets) in references.iter().enumerate() {
        for target in targets {
            needs.extend(index_of.get(target).map(|&to| (from, to)));
            // A workload reads its secrets as it starts, so what its identity is granted must be there by then.
            if resources[from].id.kind.has_deployments {
                needs.extend(policies_of.get(target).into_iter().flatten().map(|&policy| (from, policy)));
            }
        }
    }
    needs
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
