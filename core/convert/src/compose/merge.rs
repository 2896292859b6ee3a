//! Laying one compose file over another, or a service over the one that it extends.

use aileron_model::document::{OVERRIDE, RESET};

use crate::source::{Map, Node, Value};

/// Lists that are one value.
const REPLACED: [&str; 3] = ["command", "entrypoint", "test"];

/// Gives each field that has a short and a long form one shape, so that the two can be merged.
pub fn normalize(service: &mut Node) {
    let Some(fields) = untagged(service).map_mut() else { return };
    for (key, node) in fields {
        let node = untagged(node);
        let place = node.place;
        let map = |key: &str, value| Value::Map(Map::from_iter([(key.to_owned(), Node { place, value })]));
        match (key.as_str(), &mut node.value) {
            ("environment" | "labels" | "annotations" | "args", Value::List(_)) => list_to_map(node, |text| {
                text.split_once('=').map_or((text, Value::Null), |(name, value)| (name, Value::Text(value.into())))
            }),
            ("networks", Value::List(_)) => list_to_map(node, |name| (name, Value::Null)),
            ("depends_on", Value::List(_)) => {
                list_to_map(node, |name| (name, map("condition", Value::Text("service_started".into()))));
            }
            ("build" | "deploy", Value::Map(_)) => normalize(node),
            ("build", text @ (Value::Plain(_) | Value::Text(_))) => *text = map("context", std::mem::take(text)),
            ("env_file" | "tmpfs" | "dns", text @ (Value::Plain(_) | Value::Text(_))) => {
                *text = Value::List(vec![Node { place, value: std::mem::take(text) }]);
            }
            _ => {}
        }
    }
}

/// A list with an item that is not text stays, for its reader to refuse.
fn list_to_map(node: &mut Node, entry: impl Fn(&str) -> (&str, Value)) {
    let Value::List(items) = &node.value else { return };
    let entries = items.iter().map(|item| {
        let (key, value) = entry(item.text()?);
        Some((key.to_owned(), Node { place: item.place, value }))
    });
    if let Some(map) = entries.collect() {
        node.value = Value::Map(map);
    }
}

fn tag(node: &Node) -> Option<&'static str> {
    let Value::Map(map) = &node.value else { return None };
    [RESET, OVERRIDE].into_iter().find(|tag| map.len() == 1 && map.contains_key(*tag))
}

pub fn untagged(node: &mut Node) -> &mut Node {
    if tag(node).is_none() {
        return node;
    }
    match node {
        Node { value: Value::Map(map), .. } => &mut map[0],
        _ => node,
    }
}

/// A tagged value replaces the one below and keeps its tag, which must hold against earlier files too.
pub fn merge(base: &mut Node, over: Node) {
    merge_under("", base, over);
}

fn merge_under(key: &str, base: &mut Node, over: Node) {
    let is_tagged = tag(&over).is_some();
    match (&mut base.value, over.value) {
        (_, Value::Null) => {}
        (Value::Map(below), Value::Map(above)) if !is_tagged => {
            for (name, node) in above {
                // Even null replaces these.
                let is_replaced = key == "environment" || REPLACED.contains(&name.as_str()) && key != "services";
                match below.get_mut(&name).filter(|_| !is_replaced) {
                    Some(existing) => merge_under(&name, existing, node),
                    None => _ = below.insert(name, node),
                }
            }
        }
        (Value::List(below), Value::List(above)) if !is_tagged => below.extend(above),
        (_, value) => *base = Node { place: over.place, value },
    }
}

/// Removes what is `!reset`, and unwraps what is `!override`.
pub fn apply_tags(node: &mut Node) {
    if tag(node).is_some() {
        node.value = std::mem::take(&mut untagged(node).value);
    }
    let keeps = |child: &mut Node| {
        let is_kept = tag(child) != Some(RESET);
        apply_tags(child);
        is_kept
    };
    match &mut node.value {
        Value::List(items) => items.retain_mut(keeps),
        Value::Map(map) => map.retain(|_, child| keeps(child)),
        _ => {}
    }
}
