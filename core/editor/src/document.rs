//! One document of an outline, as the resource that it is or may become.

use std::sync::OnceLock;

use aileron_manifest::crd_kinds::AILERON_API_VERSION;
use aileron_manifest::read::namespaces;
use aileron_manifest::tags;
use aileron_manifest::translate::{API_VERSION, MANAGED_BY};
use aileron_model::kind::{KINDS, Kind, Scope};
use aileron_model::schema::{Field, Format, Shape};

use crate::outline::{Entry, Node, Token};

#[derive(Clone, Copy)]
pub(crate) struct Document<'n, 'a> {
    pub node: &'n Node<'a>,
    /// If it is one of ours.
    pub kind: Option<&'static Kind>,
    pub is_kubernetes: bool,
}

/// A key or a scalar, and what the schema says of it.
#[derive(Clone, Copy)]
pub(crate) struct Site<'s, 'n, 'a> {
    pub token: Token<'a>,
    /// The entry that it is the key of.
    pub key_of: Option<&'n Entry<'a>>,
    /// What the key names, or what the scalar fills.
    pub field: &'static Field,
    /// The entries that it is in, the outermost first. For a key, the last is its own.
    pub way: &'s [Step<'n, 'a>],
}

/// Into one entry of a map.
#[derive(Clone, Copy)]
pub(crate) struct Step<'n, 'a> {
    pub map: &'n Node<'a>,
    pub map_field: &'static Field,
    pub key: &'a str,
    pub field: &'static Field,
}

/// The documents of a file, with each item of a list of resources as one.
pub(crate) fn documents<'n, 'a>(nodes: &'n [Node<'a>]) -> Vec<Document<'n, 'a>> {
    let mut all = Vec::new();
    for node in nodes {
        let kind = node.text("kind").unwrap_or_default().to_ascii_lowercase();
        let is_list = kind.ends_with("list") || kind == "queryresult";
        match if is_list && node.has("items") { node.at(&["items"]) } else { node } {
            Node::List(items) => all.extend(documents(items)),
            _ => all.push(Document::new(node)),
        }
    }
    all
}

impl<'n, 'a> Document<'n, 'a> {
    fn new(node: &'n Node<'a>) -> Document<'n, 'a> {
        let (version, (label, manager)) = (node.text("apiVersion"), MANAGED_BY);
        let is_ours = |kind: &&Kind| match version {
            None => true,
            Some("v1") if !node.has("name") => {
                kind.has_secret_data && node.at(&["metadata", "labels"]).text(label) == Some(manager)
            }
            Some(version) => version.starts_with("cpln") || node.has("gvc") || node.has("org"),
        };
        let kind = node.text("kind").and_then(Kind::named).filter(is_ours);
        Document { node, kind, is_kubernetes: version.is_some() }
    }

    /// A Guardrail, a Release, or another of Aileron's own kinds.
    pub fn own_kind(&self) -> Option<&'a str> {
        self.node.text("kind").filter(|_| self.node.text("apiVersion") == Some(AILERON_API_VERSION))
    }

    /// Its name in the API.
    pub fn name(&self) -> Option<Token<'a>> {
        let places = [&["metadata", "annotations", tags::NAME_REPLACEMENT][..], &["metadata", "name"], &["name"]];
        places.iter().find_map(|keys| self.node.at(keys).token()).filter(|name| !name.text.is_empty())
    }

    pub fn org(&self) -> Option<&'a str> {
        self.node.text("org").or(self.node.at(&["metadata", "annotations"]).text(tags::ORG))
    }

    /// The annotations of a Namespace that gives its objects an org or a GVC.
    pub fn namespace_settings(&self) -> Option<&'n Node<'a>> {
        let annotations = self.node.at(&["metadata", "annotations"]);
        let has_any = annotations.has(namespaces::ORG) || annotations.has(namespaces::GVC);
        (has_any && self.node.text("kind") == Some("Namespace")).then_some(annotations)
    }

    /// The keys of a secret's data. One that lacks a value, has odd characters or is not of the secret's type may be a
    /// value that has slipped.
    pub fn secret_keys(&self) -> impl Iterator<Item = Token<'a>> {
        let secret = self.kind.filter(|kind| kind.has_secret_data);
        // To Kubernetes, `Opaque` is any keys.
        let written = self.node.text("type").filter(|written| !self.is_kubernetes || *written != "Opaque");
        let data = secret.map(|kind| kind.schema().child_by("data", |_| written));
        let fits = move |key| data.is_some_and(|data| data.fields().is_empty() || data.known(key).is_some());
        let entries = ["data", "stringData"].into_iter().flat_map(|map| self.node.at(&[map]).entries());
        let keys = entries.filter(|entry| entry.value != Node::Empty).map(|entry| entry.key);
        keys.filter(move |key| is_secret_key(key.text) && fits(key.text))
    }

    /// The fields that it may have, in its form.
    pub fn schema(&self) -> &'static Field {
        static SCHEMAS: [[OnceLock<Field>; 2]; KINDS.len() + 1] =
            [const { [const { OnceLock::new() }; 2] }; KINDS.len() + 1];
        let slot = &SCHEMAS[self.kind.map_or(KINDS.len(), Kind::rank)][usize::from(self.is_kubernetes)];
        slot.get_or_init(|| Field {
            shape: Shape::Object(top_level(self.kind, self.is_kubernetes)),
            ..Field::default()
        })
    }

    /// Shows `each` every key and scalar, in order.
    pub fn walk(&self, each: &mut dyn FnMut(Site<'_, 'n, 'a>)) {
        walk(self.node, self.schema(), &mut Vec::new(), each);
    }
}

pub(crate) fn is_secret_key(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}

fn walk<'n, 'a>(
    node: &'n Node<'a>,
    field: &'static Field,
    way: &mut Vec<Step<'n, 'a>>,
    each: &mut dyn FnMut(Site<'_, 'n, 'a>),
) {
    match node {
        Node::Empty => {}
        Node::Scalar(token) => each(Site { token: *token, key_of: None, field, way }),
        Node::List(items) => {
            for item in items {
                walk(item, field.item(), way, each);
            }
        }
        Node::Map(entries) => {
            for entry in entries {
                let key = entry.key.text;
                let child = if key == "<<" { field } else { field.child_by(key, |sibling| node.text(sibling)) };
                way.push(Step { map: node, map_field: field, key, field: child });
                each(Site { token: entry.key, key_of: Some(entry), field: child, way });
                walk(&entry.value, child, way, each);
                way.pop();
            }
        }
    }
}

/// The kind's own fields, and those that say which resource it is.
fn top_level(kind: Option<&'static Kind>, is_kubernetes: bool) -> Vec<Field> {
    let field = |name, shape, description| Field { name, shape, description, ..Field::default() };
    let text = |name, description| field(name, Shape::Text(Format::Plain), description);
    let map = |name, description| field(name, Shape::Map(Box::new(text("", ""))), description);
    let kinds = KINDS.iter().map(|kind| if is_kubernetes { kind.crd_kind } else { kind.name }).collect();
    let mut fields = vec![Field { required: true, allowed: kinds, ..text("kind", "Which sort of resource this is.") }];
    if is_kubernetes || kind.is_none() {
        let version = text("apiVersion", "Makes this a Kubernetes object, for kubectl or Argo CD.");
        fields.push(Field { allowed: vec![API_VERSION], ..version });
    }
    let Some(kind) = kind else { return fields };
    let own = kind.schema().fields().iter().filter(|field| field.name != "kind");
    let (name, own): (Vec<Field>, Vec<Field>) = own.cloned().partition(|field| field.name == "name");
    if is_kubernetes {
        let others = [
            text("namespace", "The Kubernetes namespace that the object is in."),
            map("labels", "Kubernetes' labels."),
            map("annotations", "Those under aileron.cpln.io/ say how the resource is managed."),
        ];
        let inside = Shape::Object(name.into_iter().chain(others).collect());
        fields.push(Field { required: true, ..field("metadata", inside, "Which Kubernetes object this is.") });
    } else {
        fields.extend(name);
    }
    if is_kubernetes && kind.has_secret_data {
        fields.retain(|field| field.name == "metadata");
        fields.push(text("type", "The kind of secret, such as dictionary."));
        let data = [map("data", "Its values, in base64."), map("stringData", "Its values, as they are.")];
        fields.extend(data.map(|map| Field { sensitive: true, ..map }));
        return fields;
    }
    if kind.scope != Scope::Platform {
        fields.push(text("org", "The org that it is in. Without one, it is in the default org."));
    }
    if kind.scope == Scope::Gvc {
        let about = "The GVC that it is in. Without one, it is in the GVC that its file defines, or the default.";
        fields.push(field("gvc", Shape::Text(Format::Name("gvc")), about));
    }
    fields.extend(own);
    fields
}
