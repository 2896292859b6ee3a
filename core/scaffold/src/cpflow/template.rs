//! A template's text with our placeholders, and what it defines.

use std::ops::Range;

use aileron_model::document::{self, Content, Lines, Node, Position};
use aileron_model::kind::Kind;
use aileron_model::schema::{Field, Format, Shape};
use aileron_protocol::{Origin, Problem};

use super::error::{Error, unreadable};
use crate::placeholder::{self, OPEN, splice};

/// Its text is always valid YAML.
pub struct Template {
    /// What its file is called, without folder or ending.
    pub stem: String,
    /// The file that it came from, for messages.
    pub file: String,
    pub text: String,
    pub documents: Vec<Document>,
}

/// One resource.
pub struct Document {
    pub kind: &'static Kind,
    /// With its placeholders.
    pub name: String,
    /// Where the name stood in the user's file.
    pub origin: Origin,
    pub node: Node,
}

impl Template {
    /// In `text`, a placeholder may lack the quotes that it needs between brackets.
    pub fn new(stem: &str, file: &str, text: &str) -> Result<Template, Problem> {
        let text = with_quotes(file, text)?;
        let mut documents = Vec::new();
        for node in parse(file, &text)? {
            let kind = node.get("kind").and_then(Node::text).and_then(Kind::named);
            let name = node.get("name").and_then(|name| Some((name.text()?.to_owned(), name.position)));
            let Some((kind, (name, start))) = kind.zip(name) else {
                return Err(Error::NotAResource.at(file, node.position));
            };
            documents.push(Document { kind, name, origin: Origin::new(file, start), node });
        }
        Ok(Template { stem: stem.to_owned(), file: file.to_owned(), text, documents })
    }

    /// The same documents, edited.
    pub fn with_text(&self, text: &str) -> Result<Template, Problem> {
        self.with_documents(text, self.documents.iter())
    }

    fn with_documents<'a>(&self, text: &str, before: impl Iterator<Item = &'a Document>) -> Result<Template, Problem> {
        let mut edited = Template::new(&self.stem, &self.file, text)?;
        for (document, before) in edited.documents.iter_mut().zip(before) {
            document.origin = before.origin.clone();
        }
        Ok(edited)
    }

    /// Leaves out some documents, with their comments.
    pub fn remove(&mut self, is_unwanted: impl Fn(&Document) -> bool) -> Result<(), Problem> {
        let (unwanted, kept): (Vec<_>, Vec<_>) = self.documents.iter().partition(|document| is_unwanted(document));
        if unwanted.is_empty() {
            return Ok(());
        }
        let lines = Lines::new(&self.text);
        let mut parts = vec![(String::new(), true)];
        for (line, number) in self.text.split_inclusive('\n').zip(1..) {
            if lines.starts_document(number) {
                parts.push((String::new(), true));
            }
            if let Some((part, stays)) = parts.last_mut() {
                part.push_str(line);
                *stays &= unwanted.iter().all(|document| document.node.position.line != number);
            }
        }
        let text: String = parts.into_iter().filter(|(_, stays)| *stays).map(|(part, _)| part).collect();
        *self = self.with_documents(&text, kept.into_iter())?;
        Ok(())
    }

    /// Every key and value, and so no comment.
    pub fn texts(&self) -> Vec<(&str, Position)> {
        let mut texts = Vec::new();
        for document in &self.documents {
            collect_texts(&document.node, &mut texts);
        }
        texts
    }

    /// Each name of a resource of this kind that is not in a link, and where it stands in the text.
    pub fn bare_names(&self, kind: &str) -> Vec<(&str, Range<usize>)> {
        let mut nodes = Vec::new();
        for document in &self.documents {
            nodes.extend(document.node.get("name").filter(|_| document.kind.name == kind));
            collect_names(&document.node, document.kind.schema(), kind, &mut nodes);
        }
        let lines = Lines::new(&self.text);
        nodes
            .into_iter()
            .filter_map(|node| Some((node.text()?, span(&self.text, &lines, node.position, node.end)?)))
            .collect()
    }

    /// Each use of a variable.
    pub fn variables(&self) -> Vec<(&str, Position)> {
        let mut variables = Vec::new();
        for (text, position) in self.texts() {
            let names = placeholder::find(text).filter_map(|(_, name)| name.strip_prefix("vars."));
            variables.extend(names.map(|name| (name, position)));
        }
        variables
    }
}

impl Document {
    pub fn report(&self, error: Error) -> Problem {
        error.at(&self.origin.file, self.origin.position)
    }

    pub fn containers(&self) -> &[Node] {
        self.node.find(&["spec", "containers"]).map(Node::items).unwrap_or_default()
    }
}

fn parse(file: &str, text: &str) -> Result<Vec<Node>, Problem> {
    let mut nodes = Vec::new();
    let errors = document::read_text(text, |node| nodes.push(node));
    errors.into_iter().next().map_or(Ok(nodes), |error| Err(unreadable(file, error)))
}

/// The bytes of a value, less any anchor or tag before it.
fn span(text: &str, lines: &Lines, start: Position, end: Position) -> Option<Range<usize>> {
    let mut rest = text.get(lines.offset(start)?..)?;
    while rest.starts_with(['&', '!']) {
        rest = rest.trim_start_matches(|c: char| !c.is_whitespace()).trim_start();
    }
    Some(text.len() - rest.len()..lines.offset(end)?)
}

fn collect_texts<'a>(node: &'a Node, texts: &mut Vec<(&'a str, Position)>) {
    texts.extend(node.text().map(|text| (text, node.position)));
    for item in node.items() {
        collect_texts(item, texts);
    }
    for entry in node.entries() {
        texts.push((&entry.key, entry.position));
        collect_texts(&entry.value, texts);
    }
}

fn collect_names<'a>(node: &'a Node, field: &Field, kind: &str, names: &mut Vec<&'a Node>) {
    if matches!(field.shape, Shape::Text(Format::Name(of)) if of == kind) {
        names.push(node);
    }
    for item in node.items() {
        collect_names(item, field.item(), kind, names);
    }
    for entry in node.entries() {
        collect_names(&entry.value, field.child_by(&entry.key, |sibling| node.get(sibling)?.text()), kind, names);
    }
}

/// Between `[ ]` or `{ }`, a placeholder's braces would be YAML's own. A copy without them, of the same length, shows
/// which scalars stand there.
fn with_quotes(file: &str, text: &str) -> Result<String, Problem> {
    let blanked = placeholder::find(text).map(|(range, _)| (range.clone(), "x".repeat(range.len())));
    let copy = splice(text, blanked.collect(), str::to_owned);
    let (lines, mut spans) = (Lines::new(text), Vec::new());
    for node in parse(file, &copy)? {
        collect_flow_scalars(&node, false, text, &lines, &mut spans);
    }
    let quoted = spans.into_iter().filter_map(|range| {
        let scalar =
            text.get(range.clone()).filter(|scalar| scalar.contains(OPEN) && !scalar.starts_with(['"', '\'']))?;
        Some((range, format!("'{}'", scalar.replace('\'', "''"))))
    });
    Ok(splice(text, quoted.collect(), str::to_owned))
}

fn collect_flow_scalars(node: &Node, is_in_flow: bool, text: &str, lines: &Lines, spans: &mut Vec<Range<usize>>) {
    if is_in_flow && matches!(node.content, Content::Plain(_)) {
        spans.extend(span(text, lines, node.position, node.end));
    }
    let own = span(text, lines, node.position, node.end);
    let is_in_flow = is_in_flow || own.is_some_and(|own| text[own.start..].starts_with(['[', '{']));
    for item in node.items() {
        collect_flow_scalars(item, is_in_flow, text, lines, spans);
    }
    for entry in node.entries() {
        spans.extend(span(text, lines, entry.position, entry.end).filter(|_| is_in_flow));
        collect_flow_scalars(&entry.value, is_in_flow, text, lines, spans);
    }
}
