//! What is wrong with a ProviderConfig, for lint, the webhook and its status alike.

use std::collections::HashMap;

use aileron_manifest::crd_kinds::AILERON_API_VERSION;
use aileron_manifest::read::file::documents;
use aileron_manifest::settings_file::{At, Mistake, help_with};
use aileron_model::document::{self, Node};
use aileron_model::kind::{KINDS, Kind};
use aileron_model::typing;
use aileron_protocol::{Origin, Problem, Severity, Source};
use serde_json::Value;

use super::grants::{Grant, Provider};

const KIND: &str = "ProviderConfig";
const LISTS: [&str; 6] = ["namespaces", "kinds", "gvcs", "names", "shared", "images"];

/// For each file, the mistakes in its ProviderConfigs, and a warning for each that overlaps an earlier one.
pub fn check_provider_configs<'a>(files: impl Iterator<Item = &'a Source>) -> Vec<Vec<Problem>> {
    let mut earlier = HashMap::new();
    let check_file = |source: &Source| {
        let nodes = if document::may_hold(&source.bytes, KIND) { documents(source).0 } else { Vec::new() };
        let has = |node: &Node, key, wanted| node.get(key).and_then(Node::text) == Some(wanted);
        let mut problems = Vec::new();
        for node in nodes.iter().filter(|node| has(node, "apiVersion", AILERON_API_VERSION) && has(node, "kind", KIND))
        {
            let (object, origin) = (typing::as_kubectl_reads(node), Origin::new(&source.name, node.position));
            problems.extend(check(node).err().map(|mistake| mistake.in_file(&source.name)));
            let Ok(Provider { grant, .. }) = Provider::read(&object) else { continue };
            let rivals: &mut Vec<Grant> = earlier.entry(grant.org.clone()).or_default();
            let overlap = rivals.iter().find_map(|other| describe_overlap(&grant, other));
            problems.extend(overlap.map(|message| origin.report(Severity::Warning, message)));
            rivals.push(grant);
        }
        problems
    };
    files.map(check_file).collect()
}

pub(crate) fn mistake_in(object: &Value) -> Option<String> {
    let mut mistake = None;
    let read = document::read(object.to_string().as_bytes(), |node| mistake = check(&node).err());
    read.err().map(|error| error.to_string()).or(mistake.map(|mistake| mistake.message))
}

/// In words, the first of `others` that grants the same as this one.
pub(crate) fn overlap(object: &Value, others: &[Value]) -> Option<String> {
    let own = Provider::read(object).ok()?.grant;
    others.iter().find_map(|other| describe_overlap(&own, &Provider::read(other).ok()?.grant))
}

fn describe_overlap(own: &Grant, other: &Grant) -> Option<String> {
    let (kind, ours, theirs) = (own.overlap(other)?.name, &own.provider, &other.provider);
    Some(format!(
        "the ProviderConfigs {ours} and {theirs} can both grant one {kind} to one namespace, and {} is then used, as \
         the first by name; give one a higher `priority`",
        ours.min(theirs)
    ))
}

fn check(node: &Node) -> Result<(), Mistake> {
    let root = At::root(node);
    let spec = root.required("spec")?;
    spec.only(&[&["org", "endpoint", "credentials", "takeOver", "priority"][..], &LISTS].concat())?;
    for key in ["org", "namespaces", "kinds"] {
        spec.required(key)?;
    }
    spec.required("credentials")?.only(&["secret", "file"])?;
    if let Some(endpoint) = spec.get("endpoint")
        && !endpoint
            .text()?
            .split_once("://")
            .is_some_and(|(scheme, rest)| ["http", "https"].contains(&scheme) && !rest.is_empty())
    {
        return Err(endpoint.mistake("expected a URL that starts with https:// or http://"));
    }
    for key in LISTS {
        for item in spec.get(key).map_or(Ok(Vec::new()), |list| list.items())? {
            check_item(key, &item)?;
        }
    }
    Provider::read(&typing::as_kubectl_reads(node)).map(drop).map_err(|cause| root.mistake(cause))
}

fn check_item(list: &str, item: &At) -> Result<(), Mistake> {
    let text = item.text()?;
    match list {
        _ if text.contains(|letter: char| letter.is_whitespace() || letter == ',') => {
            Err(item.mistake("expected one pattern; give each an item of its own"))
        }
        "kinds" if text != "*" && Kind::named(text).is_none() => {
            let known: Vec<&str> = KINDS.iter().map(|kind| kind.name).collect();
            Err(item.mistake(format_args!("{text:?} is not a kind; {}", help_with(text, &known))))
        }
        "shared" if !text.starts_with("//") => Err(item.mistake("expected a link such as //secret/registry")),
        "namespaces" | "gvcs" | "names" if text.contains('/') => Err(item.mistake("expected a name, and not a link")),
        _ => Ok(()),
    }
}
