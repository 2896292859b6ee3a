//! Reads the `.schema` format.

use std::collections::HashMap;

use serde_json::Value;

use super::{Bounds, Condition, Field, Form, Format, Shape};

/// Deeper than any real schema, so reaching it means that a type contains itself.
const MAX_NESTING: usize = 24;

/// A mistake in a schema file.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause} in `{line}`")]
pub struct SchemaError {
    cause: &'static str,
    line: &'static str,
}

#[derive(Clone, Copy)]
struct Line {
    indent: usize,
    text: &'static str,
}

impl Line {
    fn error(self, cause: &'static str) -> SchemaError {
        SchemaError { cause, line: self.text }
    }
}

/// The type `Root` of these files, with every named type expanded. An earlier file's type hides a later one's.
/// `kinds` is what the attribute of that name adds to a field's choices.
pub fn parse(files: &[&'static str], kinds: &[&'static str]) -> Result<Field, SchemaError> {
    let lines: Vec<Line> = files
        .iter()
        .flat_map(|file| file.lines())
        .map(|line| Line { indent: line.len() - line.trim_start().len(), text: line.trim() })
        .filter(|line| !line.text.is_empty() && !line.text.starts_with('#'))
        .collect();
    let mut types = Types { bodies: HashMap::new(), forms: HashMap::new(), kinds };
    for (line, body) in blocks(&lines) {
        if let Some(text) = line.text.strip_prefix("form ") {
            let form = form(text).ok_or(line.error("a bad form"))?;
            types.forms.entry(form.name).or_insert(form);
            continue;
        }
        let name = line.text.strip_prefix("type ").ok_or(line.error("expected `type NAME`"))?;
        types.bodies.entry(name).or_insert(body);
    }
    let fields = types.named("Root", Line { indent: 0, text: "type Root" }, 0)?;
    Ok(Field { shape: Shape::Object(fields), ..Field::default() })
}

/// Reads `NAME [pattern=REGEX] [not=REGEX] -- HELP`.
fn form(text: &'static str) -> Option<Form> {
    let (head, help) = text.split_once(" -- ")?;
    let mut words = head.split_ascii_whitespace();
    let mut form = Form { name: words.next()?, help, ..Form::default() };
    for word in words {
        match word.split_once('=')? {
            ("pattern", pattern) => form.pattern = Some(pattern),
            ("not", pattern) => form.not = Some(pattern),
            _ => return None,
        }
    }
    Some(form)
}

/// Each outermost line, with the lines indented under it.
fn blocks(mut lines: &[Line]) -> impl Iterator<Item = (Line, &[Line])> {
    std::iter::from_fn(move || {
        let (head, rest) = lines.split_first()?;
        let body;
        (body, lines) = rest.split_at(rest.iter().take_while(|line| line.indent > head.indent).count());
        Some((*head, body))
    })
}

struct Types<'a> {
    bodies: HashMap<&'static str, &'a [Line]>,
    forms: HashMap<&'static str, Form>,
    kinds: &'a [&'static str],
}

impl Types<'_> {
    fn named(&self, name: &str, at: Line, nesting: usize) -> Result<Vec<Field>, SchemaError> {
        if nesting > MAX_NESTING {
            return Err(at.error("a type that contains itself"));
        }
        self.fields(self.bodies.get(name).ok_or(at.error("an unknown type"))?, nesting + 1)
    }

    fn fields(&self, lines: &[Line], nesting: usize) -> Result<Vec<Field>, SchemaError> {
        let mut fields: Vec<Field> = Vec::new();
        for (line, body) in blocks(lines) {
            let added = match line.text.strip_prefix("...") {
                Some(name) => self.named(name, line, nesting)?,
                None => vec![self.field(line, body, nesting)?],
            };
            for field in added {
                match fields.iter_mut().find(|earlier| earlier.name == field.name) {
                    Some(earlier) => *earlier = field,
                    None => fields.push(field),
                }
            }
        }
        Ok(fields)
    }

    fn field(&self, line: Line, body: &[Line], nesting: usize) -> Result<Field, SchemaError> {
        let (head, description) = line.text.split_once(" -- ").ok_or(line.error("no description"))?;
        let mut words = head.split_ascii_whitespace();
        let (Some(name), Some(type_name)) = (words.next(), words.next()) else { return Err(line.error("no type")) };
        let shape = self.shape(type_name, line, body, nesting)?;
        let mut field = Field { name, description, shape, ..Field::default() };
        for attribute in words {
            set_attribute(&mut field, attribute, self).ok_or(line.error("a bad attribute"))?;
        }
        if let Shape::Variants { variants, .. } = &mut field.shape {
            for variant in variants {
                variant.sensitive |= field.sensitive;
            }
        }
        field.holds_links = holds_links(&field);
        Ok(field)
    }

    fn shape(&self, text: &'static str, line: Line, body: &[Line], nesting: usize) -> Result<Shape, SchemaError> {
        let item =
            |inner| self.shape(inner, line, body, nesting).map(|shape| Box::new(Field { shape, ..Field::default() }));
        Ok(match text.strip_suffix('>').and_then(|text| text.split_once('<')).unwrap_or((text, "")) {
            ("list", inner) => Shape::List(item(inner)?),
            ("map", inner) => Shape::Map(item(inner)?),
            ("by", by) => Shape::Variants { by, variants: self.fields(body, nesting)? },
            ("object", "") => Shape::Object(self.fields(body, nesting)?),
            _ if !body.is_empty() => return Err(line.error("fields under what is not an object")),
            ("link", kinds) => Shape::Text(Format::Link(kinds.split_terminator('|').collect())),
            ("name", kind) if self.kinds.contains(&kind) => Shape::Text(Format::Name(kind)),
            ("string", "") => Shape::Text(Format::Plain),
            ("cpu", "") => Shape::Text(Format::Cpu),
            ("memory", "") => Shape::Text(Format::Memory),
            ("image", "") => Shape::Text(Format::Image),
            ("int", "") => Shape::Int,
            ("number", "") => Shape::Number,
            ("bool", "") => Shape::Bool,
            ("scalar", "") => Shape::Scalar,
            ("any", "") => Shape::Any,
            _ => Shape::Object(self.named(text, line, nesting)?),
        })
    }
}

fn holds_links(field: &Field) -> bool {
    match &field.shape {
        Shape::Object(fields) | Shape::Variants { variants: fields, .. } => {
            fields.iter().any(|field| field.holds_links)
        }
        Shape::List(item) | Shape::Map(item) => holds_links(item),
        shape => field.uri || matches!(shape, Shape::Text(Format::Link(_) | Format::Name(_))),
    }
}

fn set_attribute(field: &mut Field, attribute: &'static str, types: &Types) -> Option<()> {
    match attribute.split_once('=').unwrap_or((attribute, "")) {
        ("required", "") => field.required = true,
        ("set", "") => field.set = true,
        ("unique", "") => field.unique = true,
        ("one", "") => innermost(field).one = true,
        ("blank", "") => innermost(field).blank = true,
        ("immutable", "") => field.immutable = true,
        ("server", "") => field.server = true,
        ("sensitive", "") => field.sensitive = true,
        ("deprecated", "") => field.deprecated = true,
        ("unverified", "") => {
            field.unverified = true;
            innermost(field).unverified = true;
        }
        ("lowercase", "") => innermost(field).lowercase = true,
        ("trim", "") => innermost(field).trim = true,
        ("trim-slash", "") => innermost(field).trim_slash = true,
        ("uri", "") => innermost(field).uri = true,
        ("weak", "") => innermost(field).weak = true,
        ("kinds", "") => {
            let allowed = &mut innermost(field).allowed;
            allowed.extend(types.kinds);
            allowed.sort_unstable();
            allowed.dedup();
        }
        (_, "") => return None,
        ("default", text) => field.default = Some(literal(text, &field.shape)),
        ("usually", text) => field.usually = Some(literal(text, &field.shape)),
        ("key", name) => field.key = Some(field.item().known(name)?.name),
        ("required", text) => field.required_when.push(Condition::parse(text)?),
        ("only", text) => field.only_when.push(Condition::parse(text)?),
        ("form", name) => innermost(field).form = Some(Box::new(*types.forms.get(name)?)),
        ("keys", name) => field.key_form = Some(Box::new(*types.forms.get(name)?)),
        ("count", text) => field.count = bounds(text)?,
        ("enum", text) => innermost(field).allowed = text.split('|').collect(),
        ("range", text) => innermost(field).range = bounds(text)?,
        ("len", text) => innermost(field).length = bounds(text)?,
        ("pattern", text) => innermost(field).pattern = Some(text),
        _ => return None,
    }
    Some(())
}

/// What is said of a list's or map's values belongs to its items.
fn innermost(field: &mut Field) -> &mut Field {
    match field.shape {
        Shape::List(ref mut item) | Shape::Map(ref mut item) => innermost(item),
        _ => field,
    }
}

fn literal(text: &str, shape: &Shape) -> Value {
    let is_bare_text = matches!(shape, Shape::Text(_)) && !text.starts_with('"');
    if is_bare_text { text.into() } else { serde_json::from_str(text).unwrap_or_else(|_| text.into()) }
}

fn bounds(text: &str) -> Option<Bounds> {
    let end = |text: &str| if text.is_empty() { Some(None) } else { text.parse().ok().map(Some) };
    let (min, max) = text.split_once("..")?;
    Some(Bounds { min: end(min)?, max: end(max)? })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_line_replaces_a_spread_field() {
        let root =
            parse(&["type Root\n  ...A\n  n int default=2 -- Two.\ntype A\n  n int default=1 -- One."], &[]).unwrap();
        assert_eq!(root.fields().len(), 1);
        assert_eq!(root.known("n").unwrap().default, Some(2.into()));
    }

    #[test]
    fn kinds_join_the_choices_in_order_and_once() {
        let root = parse(&["type Root\n  k string enum=b|d kinds -- K."], &["d", "c", "a"]).unwrap();
        assert_eq!(root.known("k").unwrap().allowed, ["a", "b", "c", "d"]);
    }

    #[test]
    fn mistakes_are_named() {
        for (source, cause) in [
            ("type Root\n  a int", "no description"),
            ("type Root\n  a Missing -- A.", "an unknown type"),
            ("type Root\n  a int range=1 -- A.", "a bad attribute"),
            ("type Root\n  a list<string> key=name -- A.", "a bad attribute"),
            ("type Root\n  a string form=missing -- A.", "a bad attribute"),
            ("form f like=a -- F.\ntype Root\n  a int -- A.", "a bad form"),
            ("type Root\n  a Root -- A.", "a type that contains itself"),
            ("type Root\n  a int -- A.\n    b int -- B.", "fields under what is not an object"),
        ] {
            assert_eq!(parse(&[source], &[]).unwrap_err().cause, cause);
        }
    }
}
