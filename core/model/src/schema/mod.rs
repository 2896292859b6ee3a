//! The fields of each kind. `docs/schemas.md` describes the files that they are read from.

mod condition;
mod parse;

use std::sync::LazyLock;

use serde_json::Value;

use crate::{Object, is_same_text, lookup};
pub use condition::{Condition, Test};
pub use parse::{SchemaError, parse};

/// One field, or the items of a list or map.
#[derive(Clone, Debug, Default)]
pub struct Field {
    /// Its key in the enclosing object.
    pub name: &'static str,
    /// One line on what it is for.
    pub description: &'static str,
    /// Its type.
    pub shape: Shape,
    /// It must be present.
    pub required: bool,
    /// It must be present when one of these holds.
    pub required_when: Vec<Condition>,
    /// It may be present only when all of these hold.
    pub only_when: Vec<Condition>,
    /// What the server always fills in when the enclosing object is present.
    pub default: Option<Value>,
    /// A default that is conditional or unverified, so comparing never relies on it.
    pub usually: Option<Value>,
    /// The values allowed; empty allows any.
    pub allowed: Vec<&'static str>,
    /// Limits on a number.
    pub range: Bounds,
    /// Limits on a string's length.
    pub length: Bounds,
    /// Limits on the number of items.
    pub count: Bounds,
    /// A regular expression that a string must match.
    pub pattern: Option<&'static str>,
    /// A named form that a string must have.
    pub form: Option<Box<Form>>,
    /// The same, for the keys of a map.
    pub key_form: Option<Box<Form>>,
    /// The string may be empty, whatever its other limits. Most may not.
    pub blank: bool,
    /// Exactly one of this object's fields must be present.
    pub one: bool,
    /// No two items of this list may be equal, or have the same `key`.
    pub unique: bool,
    /// The field that identifies each item of this list.
    pub key: Option<&'static str>,
    /// Order and repeats mean nothing in this list.
    pub set: bool,
    /// It cannot change once the resource exists.
    pub immutable: bool,
    /// The server owns it, so it is never sent or compared.
    pub server: bool,
    /// It holds a credential.
    pub sensitive: bool,
    /// It still works, but has a successor.
    pub deprecated: bool,
    /// The server stores it in lower case.
    pub lowercase: bool,
    /// The server takes white space off both of its ends.
    pub trim: bool,
    /// The server takes slashes off its end.
    pub trim_slash: bool,
    /// The server may not enforce its limits, so breaking one is only a warning.
    pub unverified: bool,
    /// It may hold a `cpln://` URI.
    pub uri: bool,
    /// It is, or has somewhere below it, a link or a field that may hold a URI.
    pub holds_links: bool,
    /// A link that only grants access, so its target need not exist first.
    pub weak: bool,
}

/// A form of text that several fields take, such as a duration. One with no pattern is checked by code in lint.
#[derive(Clone, Copy, Debug, Default)]
pub struct Form {
    /// As `form=` spells it.
    pub name: &'static str,
    /// A regular expression that the text must match.
    pub pattern: Option<&'static str>,
    /// One that it must not match.
    pub not: Option<&'static str>,
    /// What to write, as an instruction.
    pub help: &'static str,
}

/// Inclusive limits, either of which may be open.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// The least allowed.
    pub min: Option<f64>,
    /// The most allowed.
    pub max: Option<f64>,
}

/// `1 to 8`, `at least 1` or `at most 8`.
impl std::fmt::Display for Bounds {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.min, self.max) {
            (Some(min), Some(max)) => write!(f, "{min} to {max}"),
            (Some(min), None) => write!(f, "at least {min}"),
            (None, Some(max)) => write!(f, "at most {max}"),
            (None, None) => f.write_str("any number"),
        }
    }
}

/// The type of a field.
#[derive(Clone, Debug, Default)]
pub enum Shape {
    /// Anything: passed through as written.
    #[default]
    Any,
    /// A string.
    Text(Format),
    /// A whole number.
    Int,
    /// Any number.
    Number,
    /// True or false.
    Bool,
    /// A string, number or boolean.
    Scalar,
    /// Named fields. Others are passed through.
    Object(Vec<Field>),
    /// A list of these.
    List(Box<Field>),
    /// Any keys, each with one of these.
    Map(Box<Field>),
    /// One of several shapes.
    Variants {
        /// The sibling field whose value picks one.
        by: &'static str,
        /// Each shape, named by that value.
        variants: Vec<Field>,
    },
}

/// What a string holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Format {
    /// Text.
    Plain,
    /// A CPU quantity.
    Cpu,
    /// A memory quantity.
    Memory,
    /// A registry reference or a link to an image.
    Image,
    /// A link to one of these kinds, or to any if there are none.
    Link(Vec<&'static str>),
    /// The bare name of a resource of this kind.
    Name(&'static str),
}

impl Field {
    /// Stands in for a field that no schema knows.
    pub fn any() -> &'static Field {
        static ANY: LazyLock<Field> = LazyLock::new(Field::default);
        &ANY
    }

    /// The named fields of an object; none for other shapes.
    pub fn fields(&self) -> &[Field] {
        match &self.shape {
            Shape::Object(fields) => fields,
            _ => &[],
        }
    }

    /// The field under this key of an object or map, if it is known.
    pub fn known(&self, name: &str) -> Option<&Field> {
        match &self.shape {
            Shape::Map(item) => Some(item),
            _ => self.fields().iter().find(|field| is_same_text(field.name, name)),
        }
    }

    /// The field under this key, with its variant picked by looking up a sibling's value.
    pub fn child_by<'a>(&self, name: &str, sibling: impl FnOnce(&str) -> Option<&'a str>) -> &Field {
        let field = self.known(name).unwrap_or(Field::any());
        let Shape::Variants { by, variants } = &field.shape else { return field };
        let picked =
            sibling(by).and_then(|value| variants.iter().find(|variant| variant.name.eq_ignore_ascii_case(value)));
        picked.unwrap_or(field)
    }

    /// The field under this key of `object`.
    pub fn child(&self, name: &str, object: &Object) -> &Field {
        self.child_by(name, |sibling| lookup(object, sibling)?.as_str())
    }

    /// The items of a list.
    pub fn item(&self) -> &Field {
        match &self.shape {
            Shape::List(item) => item,
            _ => Field::any(),
        }
    }

    /// What identifies `item` in this list, as text.
    pub fn key_of(&self, item: &Value) -> Option<String> {
        match item.get(self.key?)? {
            Value::String(text) => Some(text.clone()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }
}
