//! The variables that a project declares.

use super::index::{Index, Member, Mention};
use super::mention::{Meaning, Name};
use crate::outline::Node;
use crate::workspace::path;

/// In `aileron.yaml`, and in the files that it names under `varFiles`.
pub(super) fn declared<'a>(index: &Index<'a>) -> Vec<Mention<'a>> {
    let Some(project) = index.members.iter().find(|member| index.is_project(member)) else { return Vec::new() };
    let environments = project.document.node.at(&["environments"]).entries().iter().map(|entry| &entry.value);
    let layers: Vec<&Node> = [project.document.node].into_iter().chain(environments).collect();
    let named = layers.iter().flat_map(|layer| layer.at(&["varFiles"]).items()).filter_map(Node::token);
    let paths: Vec<String> = named.map(|name| path::resolve(&index.setting.root, name.text)).collect();

    let in_files = index.members.iter().filter(|member| path::is_in(&paths, index.text(member).path));
    let maps = layers.iter().map(|layer| (project, layer.at(&["vars"])));
    let mut all = Vec::new();
    for (&member, map) in maps.chain(in_files.map(|member: &Member| (member, member.document.node))) {
        // SOPS keeps its own data beside the variables.
        for entry in map.entries().iter().filter(|entry| entry.has_colon && !["", "sops"].contains(&entry.key.text)) {
            let name = Name::whole(Meaning::Variable(entry.key.text), entry.key);
            all.push(Mention { name, member, is_definition: true });
        }
    }
    all
}
