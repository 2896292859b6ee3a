//! Names that Kubernetes accepts.

use std::collections::HashMap;

use super::ObjectName;
use crate::resource::Resource;

const LONGEST_NAME: usize = 253;
const LONGEST_LABEL: usize = 63;

/// Where a resource's object goes, and whether it had to give way to another of the same name.
pub(crate) struct Naming {
    pub at: ObjectName,
    pub collided: bool,
}

/// A name for each resource's object. They do not depend on the order of the resources.
///
/// An object that the user named keeps its name. Resources that would share one all get their GVC, or else a digest
/// of their link, added.
pub(crate) fn assign(resources: &[Resource], namespace: Option<&str>) -> Vec<Naming> {
    let first_choice = |resource: &Resource| {
        let meta = resource.kubernetes.as_ref();
        let name = meta.map_or_else(|| legal(&resource.id.name, &resource.id.name), |meta| meta.name.clone());
        let namespace = meta.and_then(|meta| meta.namespace.as_deref()).or(namespace).map(str::to_owned);
        Naming { at: ObjectName { name, namespace }, collided: false }
    };
    let mut namings: Vec<Naming> = resources.iter().map(first_choice).collect();
    let with_gvc = |resource: &Resource| {
        let place = resource.id.gvc.as_ref().unwrap_or(&resource.id.org);
        legal(&format!("{}.{place}", resource.id.name), &resource.id.path())
    };
    let with_digest = |resource: &Resource| digested(&resource.id.name, &resource.id.path());
    for rename in [&with_gvc as &dyn Fn(&Resource) -> String, &with_digest] {
        for index in sharing_a_name(resources, &namings) {
            if resources[index].kubernetes.is_none() {
                namings[index].at.name = rename(&resources[index]);
                namings[index].collided = true;
            }
        }
    }
    namings
}

/// The indices of the resources whose objects would overwrite one another.
pub(crate) fn sharing_a_name(resources: &[Resource], namings: &[Naming]) -> Vec<usize> {
    let keys: Vec<_> = resources.iter().zip(namings).map(|(it, naming)| (it.id.kind, &naming.at)).collect();
    let mut counts: HashMap<_, usize> = HashMap::new();
    keys.iter().for_each(|key| *counts.entry(key).or_default() += 1);
    (0..keys.len()).filter(|&index| counts[&keys[index]] > 1).collect()
}

/// `name` if Kubernetes takes it, or else what can be kept of it with a digest of `identity`.
pub(crate) fn legal(name: &str, identity: &str) -> String {
    if is_object_name(name) { name.to_owned() } else { digested(name, identity) }
}

fn digested(name: &str, identity: &str) -> String {
    let lowered = name.to_ascii_lowercase();
    let words: Vec<&str> = lowered.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let mut stem = words.join("-");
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

pub(crate) fn is_object_name(text: &str) -> bool {
    text.len() <= LONGEST_NAME && text.split('.').all(is_lowercase_word)
}

pub(crate) fn is_namespace(text: &str) -> bool {
    text.len() <= LONGEST_LABEL && is_lowercase_word(text)
}

/// The part of an annotation's key after its prefix.
pub(super) fn is_annotation_name(text: &str) -> bool {
    text.len() <= LONGEST_LABEL && is_word(text, "-_.")
}

pub(crate) fn is_secret_key(text: &str) -> bool {
    (1..=LONGEST_NAME).contains(&text.len())
        && text != "."
        && !text.starts_with("..")
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}
