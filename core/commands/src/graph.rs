//! The references between resources, as a drawing.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use aileron_manifest::order::links;
use aileron_manifest::read::file::Keep;
use aileron_manifest::resource::Resource;
use aileron_model::link::{ResourceId, UNSTATED_GVC};
use aileron_protocol::Host;
use aileron_protocol::command::{self, GraphLanguage, GraphTask};
use aileron_protocol::editor::{GraphEdge, GraphNode, ResourceGraph};

use crate::error::CommandError;
use crate::input::{Input, Need};

pub(crate) async fn run(host: &Host, GraphTask { input, language }: GraphTask) -> Result<String, CommandError> {
    Ok(draw(&read(host, input).await?, language))
}

/// For a host that draws it itself.
pub(crate) async fn structure(host: &Host, input: command::Input) -> Result<ResourceGraph, CommandError> {
    let graph = read(host, input).await?;
    let mut nodes = BTreeMap::new();
    for (group, members) in graph.groups() {
        for index in members {
            let (ResourceId { kind, name, .. }, is_defined) = (graph.nodes[index].clone(), index < graph.defined);
            nodes.insert(index, GraphNode { kind: kind.name.to_owned(), name, group: group.clone(), is_defined });
        }
    }
    let mermaid = draw(&graph, GraphLanguage::Mermaid);
    let edges =
        graph.edges.into_iter().map(|(from, to, label)| GraphEdge { start: from as u32, end: to as u32, label });
    Ok(ResourceGraph { nodes: nodes.into_values().collect(), edges: edges.collect(), mermaid })
}

async fn read(host: &Host, input: command::Input) -> Result<Graph, CommandError> {
    Ok(Graph::of(&Input::open(host, input, Need::Nothing).await?.read(Keep::Resources, false).await?.resources))
}

struct Graph {
    /// The resources, and after them what is only referred to.
    nodes: Vec<ResourceId>,
    defined: usize,
    /// From, to, and the field that holds the link.
    edges: BTreeSet<(usize, usize, String)>,
}

/// Draws each resource in its GVC, with an arrow to each that it refers to. What no manifest defines is dashed.
fn draw(graph: &Graph, language: GraphLanguage) -> String {
    let mut lines = vec![match language {
        GraphLanguage::Mermaid => "flowchart LR\n  classDef external stroke-dasharray: 4 4".to_owned(),
        GraphLanguage::Dot => "digraph resources {\n  rankdir=LR\n  node [shape=box]".to_owned(),
    }];
    for (group, (label, members)) in graph.groups().into_iter().enumerate() {
        let indent = if label.is_empty() { "  " } else { "    " };
        let nodes = members.into_iter().map(|index| format!("{indent}{}", graph.node(index, language)));
        if label.is_empty() {
            lines.extend(nodes);
            continue;
        }
        let label = quote(&label, language);
        let (open, close) = match language {
            GraphLanguage::Mermaid => (format!("  subgraph g{group}[{label}]"), "  end"),
            GraphLanguage::Dot => (format!("  subgraph cluster_{group} {{\n    label={label}"), "  }"),
        };
        lines.push(open);
        lines.extend(nodes);
        lines.push(close.to_owned());
    }
    lines.extend(graph.edges.iter().map(|(from, to, key)| match language {
        GraphLanguage::Mermaid => format!("  n{from} -->|{}| n{to}", quote(key, language)),
        GraphLanguage::Dot => format!("  n{from} -> n{to} [label={}]", quote(key, language)),
    }));
    lines.join("\n") + if language == GraphLanguage::Dot { "\n}\n" } else { "\n" }
}

impl Graph {
    fn of(resources: &[Resource]) -> Graph {
        let nodes: Vec<ResourceId> = resources.iter().map(|resource| resource.id.clone()).collect();
        let mut index_of: HashMap<ResourceId, usize> = nodes.iter().cloned().zip(0..).collect();
        // A link that leaves out the org or the GVC means the first resource that fits.
        for (index, id) in nodes.iter().enumerate() {
            for vaguer in spellings(id) {
                index_of.entry(vaguer).or_insert(index);
            }
        }
        let mut graph = Graph { defined: nodes.len(), nodes, edges: BTreeSet::new() };
        for (from, resource) in resources.iter().enumerate() {
            for link in links(resource) {
                let fits = |index: &usize| aileron_lint::may_be_same(&graph.nodes[*index], &link.target);
                let known = spellings(&link.target).find_map(|id| index_of.get(&id).copied().filter(fits));
                let to = known.unwrap_or_else(|| {
                    index_of.insert(link.target.clone(), graph.nodes.len());
                    graph.nodes.push(link.target);
                    graph.nodes.len() - 1
                });
                let key = if link.key == "value" { "env" } else { link.key };
                graph.edges.insert((from, to, key.to_owned()));
            }
        }
        graph
    }

    /// The nodes by what holds them. An org is only named if there are several.
    fn groups(&self) -> BTreeMap<String, Vec<usize>> {
        let orgs: BTreeSet<&str> = self.nodes.iter().map(|id| id.org.as_str()).filter(|org| !org.is_empty()).collect();
        let mut groups: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (index, id) in self.nodes.iter().enumerate() {
            let org = (orgs.len() > 1 && !id.org.is_empty()).then(|| format!("org {}", id.org));
            let gvc = if id.kind.cascades { Some(id.name.as_str()) } else { id.stated_gvc() };
            let words: Vec<String> = org.into_iter().chain(gvc.map(|gvc| format!("gvc {gvc}"))).collect();
            groups.entry(words.join(", ")).or_default().push(index);
        }
        groups
    }

    fn node(&self, index: usize, language: GraphLanguage) -> String {
        let label = quote(&format!("{} {}", self.nodes[index].kind.name, self.nodes[index].name), language);
        match (language, index < self.defined) {
            (GraphLanguage::Mermaid, true) => format!("n{index}[{label}]"),
            (GraphLanguage::Mermaid, false) => format!("n{index}[{label}]:::external"),
            (GraphLanguage::Dot, true) => format!("n{index} [label={label}]"),
            (GraphLanguage::Dot, false) => format!("n{index} [label={label}, style=dashed]"),
        }
    }
}

/// The id itself, and as a manifest that leaves out its org or GVC would have it.
fn spellings(id: &ResourceId) -> impl Iterator<Item = ResourceId> {
    let gvcs = [id.gvc.clone(), id.gvc.as_ref().map(|_| UNSTATED_GVC.to_owned())];
    gvcs.into_iter().flat_map(move |gvc| {
        [id.org.clone(), String::new()].map(|org| ResourceId { org, gvc: gvc.clone(), ..id.clone() })
    })
}

/// Both languages read numeric entities, so every character that could mean something becomes one.
fn quote(text: &str, language: GraphLanguage) -> String {
    let start = if language == GraphLanguage::Mermaid { "#" } else { "&#" };
    let escape = |c: char| match c {
        _ if c.is_alphanumeric() || " -.,".contains(c) => c.to_string(),
        // Graphviz reads escapes such as `\N` after it has read entities.
        '\\' if language == GraphLanguage::Dot => "\\\\".to_owned(),
        _ => format!("{start}{};", u32::from(c)),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
