//! From a field of a resource to where it is written, in either form.

use aileron_lint::PathSegment;
use aileron_manifest::resource::Resource;
use aileron_manifest::{tags, translate};
use aileron_model::document::{Entry, Lines, Node, Position};

/// The key or scalar that a finding points at.
pub(super) struct Target<'a> {
    pub start: Position,
    pub end: Position,
    /// What it spells, if it is the very field that was asked for and an edit would change nothing else.
    pub editable: Option<&'a str>,
    /// The value there, if it is a scalar.
    pub value: Option<&'a str>,
}

impl Target<'_> {
    /// Of a value that goes on over several lines, only the first is marked.
    pub fn end_on_line(&self, lines: &Lines) -> Position {
        let length = || lines.get(self.start.line).unwrap_or_default().trim_end().chars().count() as u32;
        if self.end.line == self.start.line {
            self.end
        } else {
            Position { column: self.start.column.max(length() + 1), ..self.start }
        }
    }
}

pub(super) fn locate<'a>(document: &'a Node, resource: &Resource, route: &[PathSegment], on_key: bool) -> Target<'a> {
    let (keys, rest) =
        if resource.kubernetes.is_some() { in_kubernetes(document, resource, route) } else { (Vec::new(), route) };
    let turns: Vec<PathSegment> =
        keys.into_iter().map(|key| PathSegment::Key(key.to_owned())).chain(rest.iter().cloned()).collect();

    let (mut node, mut entry, mut is_exact) = (document, None::<&Entry>, !document.shared);
    for turn in &turns {
        let next = match turn {
            PathSegment::Key(key) => node.entry(key).map(|entry| (&entry.value, Some(entry))),
            PathSegment::Index(index) => node.items().get(*index).map(|item| (item, None)),
        };
        is_exact &= next.is_some_and(|(node, _)| !node.shared);
        let Some(next) = next else { break };
        (node, entry) = next;
    }
    let of_key =
        |entry: &'a Entry| Target { start: entry.position, end: entry.end, editable: Some(&entry.key), value: None };
    let target = match (entry, node.entries().first()) {
        (Some(entry), _) if on_key => of_key(entry),
        // A map, a list or nothing at all is best shown by its key or, failing that, by its first one.
        (Some(entry), _) if node.text().is_none_or(str::is_empty) => Target { editable: None, ..of_key(entry) },
        (None, Some(first)) if !first.value.shared => Target { editable: None, ..of_key(first) },
        _ => Target { start: node.position, end: node.end, editable: node.text(), value: node.text() },
    };
    Target { editable: target.editable.filter(|_| is_exact), ..target }
}

/// The keys under which a Kubernetes object has what the start of `route` names, and the rest of the route.
fn in_kubernetes<'r>(
    document: &Node,
    resource: &Resource,
    route: &'r [PathSegment],
) -> (Vec<&'r str>, &'r [PathSegment]) {
    let key_at = |index| if let Some(PathSegment::Key(key)) = route.get(index) { Some(key.as_str()) } else { None };
    let annotation = |key| Some(vec!["metadata", "annotations", key]).filter(|keys| document.find(keys).is_some());
    let is_secret = resource.id.kind.has_secret_data;
    let moved = match (key_at(0), key_at(1)) {
        (Some("name"), _) => annotation(tags::NAME_REPLACEMENT).or(Some(vec!["metadata", "name"])),
        (Some("tags"), Some(key)) if annotation(key).is_some() => annotation(key),
        (Some("description"), _) if is_secret => annotation(translate::DESCRIPTION),
        (Some("data"), key) if is_secret => {
            let maps = ["stringData", "data"];
            let entries =
                maps.into_iter().flat_map(|map| translate::kubernetes_keys(key).map(move |name| vec![map, name]));
            entries.chain(maps.map(|map| vec![map])).find(|keys| document.find(keys).is_some())
        }
        (Some(key), _) if is_secret && key != "type" => Some(vec!["metadata", "annotations"]),
        _ => None,
    };
    moved.map_or((Vec::new(), route), |keys| (keys, &[]))
}
