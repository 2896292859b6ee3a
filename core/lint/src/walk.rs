//! One pass over a resource's values, each beside its schema.

use aileron_model::Object;
use aileron_model::document::Node;
use aileron_model::schema::{Field, Format, Shape};
use serde_json::Value;

use crate::cursor::Cursor;
use crate::manifest::{Manifest, Reference};

/// One value. What the server owns and what is null are not sent, and so are not visited.
#[derive(Clone, Copy)]
pub(crate) struct Visit<'a, 'w> {
    pub manifest: &'w Manifest<'a>,
    pub at: Cursor<'a>,
    /// Its key, or that of the list or map that it is in.
    pub key: &'a str,
    /// [`Field::any`] for one that the schema lacks.
    pub field: &'static Field,
    /// It is an item of a list or map.
    pub is_item: bool,
    /// No message may quote it.
    pub is_secret: bool,
    /// The objects around it, outermost first.
    pub ancestors: &'w [Frame<'a>],
    /// How it is spelt, if it is a known field of a document.
    pub node: Option<&'a Node>,
}

#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    /// Empty for the resource itself.
    pub key: &'a str,
    pub field: &'static Field,
    pub object: &'a Object,
}

/// Which values a rule wants to see. Calling every rule for every value would take longer than all that they do.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Selector {
    Any,
    Unknown,
    /// With choices, a range, a length or a pattern that the API is known to enforce.
    VerifiedLimit,
    Quantity,
    /// An object, with named fields.
    Container,
    /// A link, or text that may be a URI.
    Link,
    /// With limits that the API may not enforce, or an object, whose fields may have such limits.
    Unverified,
    Deprecated,
    Text,
    /// A number or a boolean.
    OtherScalar,
}

pub(crate) const SELECTORS: usize = Selector::OtherScalar as usize + 1;

impl<'a> Visit<'a, '_> {
    pub fn is_known(&self) -> bool {
        is_known(self.field)
    }

    /// For each [`Selector`], whether it selects this value.
    pub fn selectors(&self) -> [bool; SELECTORS] {
        let Field { shape, allowed, range, length, count, pattern, form, key_form, unique, uri, unverified, .. } =
            self.field;
        let has_bounds = [range, length, count].iter().any(|bounds| bounds.min.is_some() || bounds.max.is_some());
        let has_form = form.is_some() || key_form.is_some();
        [
            true,
            !self.is_known(),
            !unverified && (has_bounds || !allowed.is_empty() || pattern.is_some() || has_form || *unique),
            matches!(shape, Shape::Text(Format::Cpu | Format::Memory)),
            matches!(shape, Shape::Object(_)),
            *uri || matches!(shape, Shape::Text(Format::Link(_))),
            *unverified || matches!(shape, Shape::Object(_)),
            self.field.deprecated,
            matches!(self.at.value, Some(Value::String(_))),
            matches!(self.at.value, Some(Value::Number(_) | Value::Bool(_))),
        ]
    }

    /// Its text, unless that is empty and may be.
    pub fn limited_text(&self) -> Option<&'a str> {
        self.at.text().filter(|text| !(text.is_empty() && self.field.blank))
    }

    /// Its entries, if it is the resource or an object in it.
    pub fn object(&self) -> Option<&'a Object> {
        if self.key.is_empty() { Some(self.manifest.fields) } else { self.at.value?.as_object() }
    }

    /// How a message starts that is about it.
    pub fn subject(&self) -> String {
        if self.is_item { format!("an item of `{}`", self.key) } else { format!("`{}`", self.key) }
    }

    /// The value for a message, unless it is secret.
    pub fn quoted(&self) -> String {
        if self.is_secret { "the value".to_owned() } else { self.at.to_string() }
    }

    /// Its text and the kinds that it may name, if it is a link.
    pub fn link(&self) -> Option<(&'a str, &'static [&'static str])> {
        let Shape::Text(Format::Link(kinds)) = &self.field.shape else { return None };
        Some((self.at.text()?, kinds))
    }

    fn reference(&self) -> Option<Reference<'a>> {
        if let Shape::Text(Format::Name(kind)) = self.field.shape {
            let target = self.manifest.id.resolve_name(kind, self.at.text()?)?;
            return Some(Reference { at: self.at, field: self.field, target });
        }
        let is_uri = self.field.uri && self.at.text()?.starts_with("cpln://");
        if !is_uri && self.link().is_none() {
            return None;
        }
        Some(Reference { at: self.at, field: self.field, target: self.manifest.resolve(self.at)? })
    }
}

fn is_known(field: &Field) -> bool {
    !std::ptr::eq(field, Field::any())
}

/// Shows every value to `visitor`, and gives the references among them.
pub(crate) fn walk<'a>(manifest: &Manifest<'a>, visitor: impl FnMut(&Visit<'a, '_>)) -> Vec<Reference<'a>> {
    walk_some(manifest, false, visitor)
}

/// The references alone, which is quicker.
pub(crate) fn references<'a>(manifest: &Manifest<'a>) -> Vec<Reference<'a>> {
    walk_some(manifest, true, |_| {})
}

fn walk_some<'a>(
    manifest: &Manifest<'a>,
    only_links: bool,
    mut visitor: impl FnMut(&Visit<'a, '_>),
) -> Vec<Reference<'a>> {
    let mut references = Vec::new();
    let each = &mut |visit: &Visit<'a, '_>| {
        references.extend(visit.reference());
        visitor(visit);
    };
    let (schema, fields) = (manifest.id.kind.schema(), manifest.fields);
    let root = Place { at: Cursor::default(), key: "", field: schema, is_item: false, is_secret: false, node: None };
    let mut walker = Walker { manifest, each, only_links, ancestors: Vec::new() };
    walker.visit(root);
    walker.visit(Place { at: manifest.name, key: "name", field: schema.child("name", fields), ..root });
    // A Kubernetes Secret is laid out differently from the secret that it stands for.
    let node = manifest.document.filter(|_| !(manifest.is_kubernetes && manifest.id.kind.has_secret_data));
    walker.object(Place { node, ..root }, fields);
    references
}

#[derive(Clone, Copy)]
struct Place<'a> {
    at: Cursor<'a>,
    key: &'a str,
    field: &'static Field,
    is_item: bool,
    is_secret: bool,
    node: Option<&'a Node>,
}

struct Walker<'a, 'w, F> {
    manifest: &'w Manifest<'a>,
    each: &'w mut F,
    only_links: bool,
    ancestors: Vec<Frame<'a>>,
}

impl<'a, F: FnMut(&Visit<'a, '_>)> Walker<'a, '_, F> {
    fn visit(&mut self, Place { at, key, field, is_item, is_secret, node }: Place<'a>) {
        let (manifest, ancestors) = (self.manifest, &self.ancestors[..]);
        (self.each)(&Visit { manifest, at, key, field, is_item, is_secret, ancestors, node });
    }

    fn value(&mut self, place: Place<'a>) {
        self.visit(place);
        match (place.at.value, &place.field.shape) {
            (Some(Value::Object(object)), Shape::Object(_)) => self.object(place, object),
            (Some(Value::Object(entries)), Shape::Map(field)) => {
                for value in entries.values().filter(|value| place.is_secret || !value.is_null()) {
                    self.value(Place { at: Cursor::new(value), field, is_item: true, node: None, ..place });
                }
            }
            (Some(Value::Array(items)), Shape::List(field)) => {
                for (index, item) in items.iter().enumerate() {
                    let node = place.node.and_then(|node| node.items().get(index));
                    self.value(Place { at: Cursor::new(item), field, is_item: true, node, ..place });
                }
            }
            _ => {}
        }
    }

    fn object(&mut self, place: Place<'a>, object: &'a Object) {
        self.ancestors.push(Frame { key: place.key, field: place.field, object });
        let entries = place.node.map_or(&[][..], Node::entries);
        for (index, (key, value)) in object.iter().enumerate().filter(|(_, (_, value))| !value.is_null()) {
            let field = place.field.child(key, object);
            let is_secret = place.is_secret || field.sensitive;
            let child = Place { at: Cursor::new(value), key, field, is_item: false, is_secret, node: None };
            if !is_known(field) {
                self.visit(child);
            } else if !field.server && (field.holds_links || !self.only_links) {
                // Below the top level, the keys are in the document's order.
                let entry = entries.get(index).into_iter().chain(entries).find(|entry| entry.key == *key);
                self.value(Place { node: entry.map(|entry| &entry.value), ..child });
            }
        }
        self.ancestors.pop();
    }
}
