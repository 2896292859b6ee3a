//! Names that Kubernetes accepts.

use std::collections::HashMap;

use aileron_model::Object;

use crate::resource::{KubernetesMeta, Resource};
use crate::tags::{self, DirectiveError, OBJECT_NAME};

const LONGEST_NAME: usize = 253;
const LONGEST_LABEL: usize = 63;

/// Where a resource's Kubernetes object goes.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct ObjectName {
    pub name: String,
    pub namespace: Option<String>,
}

/// Where a resource's object goes. No other resource has a say: a GitOps tool takes a new name for a deletion.
pub(crate) fn of(resource: &Resource, namespace: Option<&str>) -> ObjectName {
    let name = chosen(resource).map_or_else(|| derived(resource), str::to_owned);
    let own_namespace = resource.kubernetes.as_ref().and_then(|meta| meta.namespace.as_deref());
    ObjectName { name, namespace: own_namespace.or(namespace).map(str::to_owned) }
}

/// The name that the user gave its object, in either form.
fn chosen(resource: &Resource) -> Option<&str> {
    match &resource.kubernetes {
        Some(meta) => Some(&meta.name),
        None => tags::get(&resource.fields, OBJECT_NAME)?.as_str(),
    }
}

/// Its object's name, if the user chooses none.
pub(crate) fn derived(resource: &Resource) -> String {
    legal(&resource.id.name, &resource.id.name)
}

/// Refuses a tag that cannot be the object's name.
pub(crate) fn check_tag(fields: &Object, meta: Option<&KubernetesMeta>) -> Result<(), DirectiveError> {
    let Some(value) = tags::get(fields, OBJECT_NAME) else { return Ok(()) };
    let expected = match meta {
        Some(meta) if *value != meta.name => "the same as `metadata.name`, or left out",
        None if !value.as_str().is_some_and(is_object_name) => "text of lower-case letters, digits, `-` and `.`",
        _ => return Ok(()),
    };
    Err(DirectiveError::BadValue { key: OBJECT_NAME, value: value.to_string(), expected })
}

/// Names that tell the resources apart. Those that would share one, and that the user has not named, all get their
/// GVC, or else a digest of their link, added. Objects are deployed under these, so the rule cannot change.
pub(crate) fn distinct(resources: &[Resource], namespace: Option<&str>) -> Vec<ObjectName> {
    let mut names: Vec<ObjectName> = resources.iter().map(|resource| of(resource, namespace)).collect();
    let with_gvc = |resource: &Resource| {
        let place = resource.id.gvc.as_ref().unwrap_or(&resource.id.org);
        legal(&format!("{}.{place}", resource.id.name), &resource.id.path())
    };
    let with_digest = |resource: &Resource| digested(&resource.id.name, &resource.id.path());
    for rename in [&with_gvc as &dyn Fn(&Resource) -> String, &with_digest] {
        for index in sharing_a_name(resources, &names) {
            if chosen(&resources[index]).is_none() {
                names[index].name = rename(&resources[index]);
            }
        }
    }
    names
}

/// The indices of the resources whose objects would overwrite one another.
pub(crate) fn sharing_a_name(resources: &[Resource], names: &[ObjectName]) -> Vec<usize> {
    let keys: Vec<_> = resources.iter().zip(names).map(|(resource, name)| (resource.id.kind, name)).collect();
    let mut counts: HashMap<_, usize> = HashMap::new();
    for key in &keys {
        *counts.entry(key).or_default() += 1;
    }
    (0..keys.len()).filter(|&index| counts[&keys[index]] > 1).collect()
}

/// `name` if Kubernetes takes it, or else what can be kept of it with a digest of `identity`.
pub fn legal(name: &str, identity: &str) -> String {
    if is_object_name(name) { name.to_owned() } else { digested(name, identity) }
}

fn digested(name: &str, identity: &str) -> String {
    let lowered = name.to_ascii_lowercase();
    let words = lowered.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut stem = words.collect::<Vec<_>>().join("-");
    stem.truncate(LONGEST_LABEL - 9);
    let digest = &crate::digest::digest(identity)[..8];
    format!("{stem}-{digest}").trim_start_matches('-').to_owned()
}

fn is_lowercase_word(text: &str) -> bool {
    is_word(text, "-") && !text.contains(|c: char| c.is_ascii_uppercase())
}

fn is_word(text: &str, inner_punctuation: &str) -> bool {
    let is_alphanumeric = |c: char| c.is_ascii_alphanumeric();
    text.starts_with(is_alphanumeric)
        && text.ends_with(is_alphanumeric)
        && text.chars().all(|c| is_alphanumeric(c) || inner_punctuation.contains(c))
}

/// Whether it can be a `metadata.name`.
pub fn is_object_name(text: &str) -> bool {
    text.len() <= LONGEST_NAME && text.split('.').all(is_lowercase_word)
}

/// Whether it can name a namespace.
pub fn is_namespace(text: &str) -> bool {
    text.len() <= LONGEST_LABEL && is_lowercase_word(text)
}

/// The part of an annotation's key after its prefix.
pub(super) fn is_annotation_name(text: &str) -> bool {
    text.len() <= LONGEST_LABEL && is_word(text, "-_.")
}

/// Whether it can be a key of a Secret's or a ConfigMap's data.
pub fn is_secret_key(text: &str) -> bool {
    (1..=LONGEST_NAME).contains(&text.len())
        && text != "."
        && !text.starts_with("..")
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}
