//! The resources in a file, or in all of them.

use aileron_protocol::editor::Symbol;

use super::index::{Index, Member};
use crate::outline::{Node, Token};
use crate::text::Text;

/// Each with its containers.
pub(super) fn of_file(index: &Index) -> Vec<Symbol> {
    let mut all = Vec::new();
    for member in index.own_members() {
        let Some(resource) = resource(index, member) else { continue };
        let parent = Some(all.len() as u32);
        all.push(resource);
        for container in member.document.node.at(&["spec", "containers"]).items() {
            let name = container.at(&["name"]).token();
            let own = name.and_then(|name| symbol(index.text(member), "container", name, container));
            all.extend(own.map(|own| Symbol { parent, ..own }));
        }
    }
    all
}

pub(super) fn named(index: &Index, part: &str) -> Vec<Symbol> {
    let (all, part) = (index.members.iter().filter_map(|member| resource(index, member)), part.to_lowercase());
    all.filter(|symbol| format!("{} {}", symbol.kind, symbol.name).to_lowercase().contains(&part)).collect()
}

fn resource(index: &Index, member: &Member) -> Option<Symbol> {
    let document = member.document;
    let kind = document.kind.map(|kind| kind.name).or(document.own_kind())?;
    symbol(index.text(member), kind, document.name()?, document.node)
}

fn symbol(text: &Text, kind: &str, name: Token, node: &Node) -> Option<Symbol> {
    let (location, name_span) = (text.location(node.range()?), text.span(name.range()));
    let name = name.text.lines().next().filter(|name| !name.trim().is_empty())?.to_owned();
    Some(Symbol { name, kind: kind.to_owned(), location, name_span, parent: None })
}
