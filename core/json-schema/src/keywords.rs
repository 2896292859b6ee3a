//! The drafts, their keywords, and what each keyword may hold.

use serde_json::Value;

use crate::compare::{first_repeat, is_integer};
use crate::{entries, items, uri};

const TYPES: [&str; 7] = ["array", "boolean", "integer", "null", "number", "object", "string"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Draft {
    V4,
    V6,
    V7,
    V2019,
    V2020,
}

impl Draft {
    /// By the address of its metaschema.
    pub fn named(address: &str) -> Option<Draft> {
        let address = address.strip_prefix("http://").or(address.strip_prefix("https://")).unwrap_or(address);
        match address.strip_suffix('#').unwrap_or(address).strip_prefix("json-schema.org/")? {
            "draft-04/schema" => Some(Draft::V4),
            "draft-06/schema" => Some(Draft::V6),
            "draft-07/schema" => Some(Draft::V7),
            "draft/2019-09/schema" => Some(Draft::V2019),
            "draft/2020-12/schema" | "schema" => Some(Draft::V2020),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Any,
    Boolean,
    Text,
    Number,
    Positive,
    Count,
    List,
    /// Not empty, and with nothing twice.
    Set,
    Names,
    NamesByKey,
    Types,
    Uri,
    /// A URI with no fragment.
    Id,
    Anchor,
    Schema,
    SchemaOrBoolean,
    SchemaOrSchemas,
    Schemas,
    SchemasByKey,
    Dependencies,
}

/// `None` if the draft has no such keyword.
pub fn shape(draft: Draft, keyword: &str) -> Option<Shape> {
    use Draft::{V4, V6, V7, V2019, V2020};
    Some(match keyword {
        "type" => Shape::Types,
        "title" | "description" | "format" | "pattern" => Shape::Text,
        "properties" | "patternProperties" | "definitions" => Shape::SchemasByKey,
        "required" => Shape::Names,
        "additionalProperties" => Shape::SchemaOrBoolean,
        "additionalItems" if draft < V2020 => Shape::SchemaOrBoolean,
        "items" if draft < V2020 => Shape::SchemaOrSchemas,
        "items" | "not" => Shape::Schema,
        "allOf" | "anyOf" | "oneOf" => Shape::Schemas,
        "dependencies" => Shape::Dependencies,
        "enum" if draft < V2019 => Shape::Set,
        "enum" => Shape::List,
        "multipleOf" => Shape::Positive,
        "minimum" | "maximum" => Shape::Number,
        "minLength" | "maxLength" | "minItems" | "maxItems" | "minProperties" | "maxProperties" => Shape::Count,
        "uniqueItems" => Shape::Boolean,
        "$ref" | "$schema" => Shape::Uri,
        "id" if draft == V4 => Shape::Uri,
        "exclusiveMinimum" | "exclusiveMaximum" if draft == V4 => Shape::Boolean,
        _ if draft < V6 => return None,
        "exclusiveMinimum" | "exclusiveMaximum" => Shape::Number,
        "$id" if draft < V2019 => Shape::Uri,
        "$id" => Shape::Id,
        "const" => Shape::Any,
        "contains" | "propertyNames" => Shape::Schema,
        _ if draft < V7 => return None,
        "if" | "then" | "else" => Shape::Schema,
        "$comment" | "contentEncoding" | "contentMediaType" => Shape::Text,
        "examples" => Shape::List,
        "readOnly" | "writeOnly" => Shape::Boolean,
        _ if draft < V2019 => return None,
        "$defs" | "dependentSchemas" => Shape::SchemasByKey,
        "dependentRequired" => Shape::NamesByKey,
        "minContains" | "maxContains" => Shape::Count,
        "unevaluatedItems" | "unevaluatedProperties" | "contentSchema" => Shape::Schema,
        "deprecated" => Shape::Boolean,
        "$anchor" => Shape::Anchor,
        "$recursiveRef" => Shape::Uri,
        "$recursiveAnchor" if draft < V2020 => Shape::Boolean,
        _ if draft < V2020 => return None,
        "prefixItems" => Shape::Schemas,
        "$dynamicAnchor" | "$recursiveAnchor" => Shape::Anchor,
        "$dynamicRef" => Shape::Uri,
        _ => return None,
    })
}

impl Shape {
    /// What `value` would have to be, if it is not. Schemas within it are not looked into.
    pub fn unmet(self, value: &Value, draft: Draft) -> Option<&'static str> {
        let is_set = |value: &Value| !items(value).is_empty() && first_repeat(items(value)).is_none();
        let is_names = |value: &Value| match value.as_array() {
            Some(names) if names.is_empty() => draft > Draft::V4,
            _ => is_set(value) && items(value).iter().all(Value::is_string),
        };
        let is_type = |value: &Value| value.as_str().is_some_and(|name| TYPES.contains(&name));
        let uri = || value.as_str().filter(|text| uri::is_reference(text));
        let (is_met, wanted) = match self {
            Shape::Any | Shape::Schema | Shape::SchemaOrBoolean => return None,
            Shape::Boolean => (value.is_boolean(), "true or false"),
            Shape::Text => (value.is_string(), "a string"),
            Shape::Number => (value.is_number(), "a number"),
            Shape::Positive => (value.as_f64() > Some(0.0), "a number above 0"),
            Shape::Count => (is_integer(value) && value.as_f64() >= Some(0.0), "a whole number from 0"),
            Shape::List => (value.is_array(), "a list"),
            Shape::Set => (is_set(value), "a list of different values"),
            Shape::Names => (is_names(value), "a list of different names"),
            Shape::NamesByKey => {
                (value.is_object() && entries(value).all(|(_, names)| is_names(names)), "a map of lists of names")
            }
            Shape::Types => {
                (is_type(value) || is_set(value) && items(value).iter().all(is_type), "a type of JSON, or several")
            }
            Shape::Uri => (uri().is_some(), "a URI"),
            Shape::Id => (uri().is_some_and(|text| uri::split_fragment(text).1.is_empty()), "a URI with no fragment"),
            Shape::Anchor => (value.as_str().is_some_and(|name| is_anchor(name, draft)), "a plain name"),
            Shape::SchemaOrSchemas => (value.as_array().is_none_or(|all| !all.is_empty()), "a schema, or several"),
            Shape::Schemas => (!items(value).is_empty(), "a list of schemas"),
            Shape::SchemasByKey => (value.is_object(), "a map of schemas"),
            Shape::Dependencies => (
                value.is_object() && entries(value).all(|(_, needed)| !needed.is_array() || is_names(needed)),
                "a map of schemas or lists of names",
            ),
        };
        (!is_met).then_some(wanted)
    }

    /// The schemas in `value`, each with its key there, if it is not the whole.
    pub fn schemas(self, value: &Value) -> Vec<(Option<Step<'_>>, &Value)> {
        match (self, value) {
            (Shape::SchemaOrBoolean, Value::Bool(_)) => Vec::new(),
            (Shape::Schemas | Shape::SchemaOrSchemas, Value::Array(all)) => {
                all.iter().enumerate().map(|(index, schema)| (Some(Step::Item(index)), schema)).collect()
            }
            (Shape::Schema | Shape::SchemaOrBoolean | Shape::SchemaOrSchemas, _) => vec![(None, value)],
            (Shape::SchemasByKey | Shape::Dependencies, _) => entries(value)
                .filter(|(_, schema)| self == Shape::SchemasByKey || !schema.is_array())
                .map(|(key, schema)| (Some(Step::Key(key)), schema))
                .collect(),
            _ => Vec::new(),
        }
    }
}

pub enum Step<'a> {
    Key(&'a str),
    Item(usize),
}

fn is_anchor(name: &str, draft: Draft) -> bool {
    let (first, others) = if draft == Draft::V2019 { ("", "-._:") } else { ("_", "-._") };
    name.starts_with(|c: char| c.is_ascii_alphabetic() || first.contains(c))
        && name.chars().all(|c| c.is_ascii_alphanumeric() || others.contains(c))
}
