//! One resource to the provider's attributes. What is converted is taken out of it, so what is left is what is lost.

use std::collections::{BTreeSet, HashMap};

use aileron_model::Object;
use aileron_model::link::ResourceId;
use aileron_model::schema::{Field, Shape as FieldShape};
use serde_json::{Number, Value, json};

use crate::paths::{get, is_empty, leaves, put, take};
use crate::program::{Attribute, Declaration, Expression, Part, Program, Subject, Variable};
use crate::table::{Line, Options, Shape, Table, tables};
use crate::text::{UniqueNames, go_json};

impl Program {
    /// All subjects are in one org. Without `with_values`, no secret value is in any file. Each subject gets a list of
    /// notes on what the provider lacks or will refuse.
    pub fn new(
        subjects: &[Subject],
        grants: &[Vec<&ResourceId>],
        imports: bool,
        with_values: bool,
    ) -> (Program, Vec<Vec<String>>) {
        let (mut program, notes) = convert_all(tables(), subjects, grants, imports);
        if !with_values {
            for variable in &mut program.variables {
                variable.value = None;
            }
        }
        (program, notes)
    }
}

fn convert_all(
    tables: &'static [Table],
    subjects: &[Subject],
    grants: &[Vec<&ResourceId>],
    imports: bool,
) -> (Program, Vec<Vec<String>>) {
    let org = subjects.first().map(|subject| subject.id.org.clone()).unwrap_or_default();
    let mut program = Program { org, imports, ..Program::default() };
    let (mut declared, mut names, mut notes) = (HashMap::new(), UniqueNames::default(), Vec::new());
    for subject in subjects {
        let converter = Converter::new(subject, &declared, &mut names, &mut program.variables);
        let (mut declarations, own_notes) = converter.declarations(tables);
        for declaration in &mut declarations {
            let after = subject.after.iter().filter_map(|id| declared.get(id).copied());
            declaration.follows = after.filter(|index| !declaration.refers_to.contains(index)).collect();
            declaration.follows_grants.clone_from(&subject.after_grants);
        }
        if let Some(declaration) = declarations.first_mut() {
            declaration.notes.clone_from(&own_notes);
            declared.insert(&subject.id, program.declarations.len());
        }
        program.declarations.extend(declarations);
        notes.push(own_notes);
    }
    let declarations_of = |ids: &Vec<&ResourceId>| ids.iter().filter_map(|id| declared.get(id).copied()).collect();
    program.grants = grants.iter().map(declarations_of).collect();
    (program, notes)
}

struct Converter<'a> {
    subject: &'a Subject,
    /// Whole, for conditions.
    manifest: Value,
    is_unread: bool,
    declared: &'a HashMap<&'a ResourceId, usize>,
    names: &'a mut UniqueNames,
    variables: &'a mut Vec<Variable>,
    /// Of the declaration under way.
    variable_prefix: String,
    refers_to: BTreeSet<usize>,
    notes: Vec<String>,
}

/// What a value becomes, and what of it is left.
type Converted = (Option<Expression>, Value);

impl<'a> Converter<'a> {
    fn new(
        subject: &'a Subject,
        declared: &'a HashMap<&'a ResourceId, usize>,
        names: &'a mut UniqueNames,
        variables: &'a mut Vec<Variable>,
    ) -> Self {
        let Subject { id, fields, .. } = subject;
        let mut manifest = fields.clone();
        manifest.extend([("name".to_owned(), json!(id.name)), ("gvc".to_owned(), json!(id.gvc))]);
        let is_unread = id.kind.has_secret_data && !fields.contains_key("data");
        if is_unread {
            manifest.insert("data".to_owned(), placeholder_data(id, fields));
        }
        let (manifest, (variable_prefix, refers_to, notes)) = (manifest.into(), Default::default());
        Self { subject, manifest, is_unread, declared, names, variables, variable_prefix, refers_to, notes }
    }

    fn declarations(mut self, tables: &'static [Table]) -> (Vec<Declaration>, Vec<String>) {
        let kind = self.subject.id.kind;
        let mut tables: Vec<_> =
            tables.iter().filter(|table| table.kind == kind && !table.options.has("readonly")).collect();
        if tables.is_empty() {
            return (Vec::new(), vec![format!("the provider cannot express the kind `{}`", kind.name)]);
        }
        let mut joined = None;
        for (one, many) in tables.iter().filter_map(|table| table.joined_fields()) {
            let Some(first) = take(&mut self.manifest, one) else { continue };
            let others = take(&mut self.manifest, many);
            put(&mut self.manifest, many, vec![first].into());
            put_back(&mut self.manifest, many, others.unwrap_or_default());
            joined = Some((one, many));
        }
        tables.retain(|table| self.meets_condition(&table.options));
        let mut rest = self.manifest.clone();
        let declarations = tables.into_iter().filter_map(|table| self.safe_declaration(table, &mut rest)).collect();
        let mut lost = Vec::new();
        leaves(&rest, "", &mut lost);
        for path in lost {
            let path = joined.and_then(|fields| as_written(&path, fields)).unwrap_or(path);
            self.notes.push(format!("the provider cannot express `{path}`"));
        }
        (declarations, self.notes)
    }

    /// The provider replaces an org's log sinks as a whole, and with them a password that it has no attribute for.
    fn safe_declaration(&mut self, table: &'static Table, rest: &mut Value) -> Option<Declaration> {
        let (variables, notes) = (self.variables.len(), self.notes.len());
        let declaration = self.declaration(table, rest);
        let Some((one, many)) = table.joined_fields() else { return Some(declaration) };
        if !holds_secret(rest, table.kind.schema()) {
            return Some(declaration);
        }
        self.variables.truncate(variables);
        self.notes.truncate(notes);
        take(rest, many);
        self.notes
            .push(format!("`{one}` and `{many}` are left out, since the provider would drop their inline password"));
        None
    }

    fn declaration(&mut self, table: &'static Table, rest: &mut Value) -> Declaration {
        let Subject { id, is_kept, .. } = self.subject;
        let gvc = id.gvc.as_deref().unwrap_or_default();
        let label = self.names.name(table.prefix(), &format!("{gvc} {}", id.name));
        self.variable_prefix = format!("{}_{label}", table.prefix());
        let attributes = self.attributes(&table.lines, rest, "");
        let import_id = if id.gvc.is_some() { format!("{gvc}:{}", id.name) } else { id.name.clone() };
        let unread = attributes.iter().map(|(line, _)| *line).find(|line| self.is_unread && line.path == Some("data"));
        let (refers_to, is_kept) = (std::mem::take(&mut self.refers_to), *is_kept);
        let (follows, follows_grants, notes) = Default::default();
        Declaration { table, label, import_id, attributes, refers_to, follows, follows_grants, is_kept, unread, notes }
    }

    fn meets_condition(&self, options: &Options) -> bool {
        let Some(condition) = options.get("when") else { return true };
        let test = condition.trim_start_matches('!');
        let is_met = match test.split_once(':') {
            Some((path, wanted)) => get(&self.manifest, path).is_some_and(|value| value == wanted),
            None => get(&self.manifest, test).is_some_and(|value| *value != json!([])),
        };
        is_met != condition.starts_with('!')
    }

    fn attributes(&mut self, lines: &'static [Line], parent: &mut Value, at: &str) -> Vec<Attribute> {
        let mut found = Vec::new();
        for line in lines {
            let Some(path) = line.path else { continue };
            if !self.meets_condition(&line.options) {
                continue;
            }
            // Choosing the line expresses its condition.
            match line.options.implied() {
                Some((field, Some(_))) => _ = take(parent, field),
                Some((field, None)) if get(parent, field).is_some_and(is_empty) => _ = take(parent, field),
                _ => {}
            }
            let at = format!("{at}{path}");
            let value = take(parent, path).or_else(|| serde_json::from_str(line.options.get("else")?).ok());
            let (expression, left) = value.map(|value| self.convert(line, value, &at)).unwrap_or_default();
            put_back(parent, path, left);
            let least = line.options.get("min").and_then(|length| length.parse().ok()).unwrap_or(0);
            match &expression {
                None if line.options.has("required") => self.notes.push(format!("the provider requires `{at}`")),
                Some(Expression::Text(text)) if text.len() < least => {
                    self.notes.push(format!("the provider requires {least} characters in `{at}`"))
                }
                _ => {}
            }
            if let Some(expression) = expression
                && !line.options.has("readonly")
            {
                found.push((line, expression));
            }
        }
        found
    }

    fn convert(&mut self, line: &'static Line, value: Value, at: &str) -> Converted {
        let options = &line.options;
        let is_data = self.subject.id.kind.has_secret_data && at.starts_with("data") && line.name != "encoding";
        match (line.shape, value) {
            (Shape::Block | Shape::Object, value) => self.group(line, value, at),
            (_, value) if options.has("secret") || is_data => self.variable(line, value),
            (Shape::Blocks | Shape::Objects | Shape::Strings | Shape::Ints | Shape::Maps, Value::Array(items)) => {
                let (mut expressions, mut left) = (Vec::new(), Vec::new());
                for (index, item) in items.into_iter().enumerate() {
                    let (expression, rest) = self.item(line, item, &format!("{at}[{index}]"));
                    expressions.extend(expression);
                    left.push(rest);
                }
                let is_none = expressions.is_empty() && (options.has("nonempty") || !line.lines.is_empty());
                ((!is_none).then_some(Expression::List(expressions)), left.into())
            }
            (Shape::Map, Value::Array(items)) if options.has("pairs") => self.pairs(line, items),
            (Shape::Map | Shape::ObjectMap, Value::Object(entries)) => self.map(line, entries, at),
            (Shape::String, value) if options.has("json") && holds_secret(&value, self.field_at(at)) => {
                whole(self.declare(line.name, Shape::String, true, Some(go_json(&value).into())))
            }
            (Shape::String, value) if options.has("json") => whole(self.json(line.name, &value)),
            (Shape::String, Value::Array(items)) if options.has("commas") => {
                let joined = items.iter().filter_map(scalar_text).collect::<Vec<_>>().join(",");
                whole(self.literal(line.name, joined, &items.into()))
            }
            // Its name is in its label and its import anyway.
            (Shape::String, Value::String(name)) if at == "name" => whole(self.text(options, name)),
            (Shape::String, value) => self.scalar(options, line.name, value),
            (Shape::Bool, value @ Value::Object(_)) if options.has("flag") => {
                (Some(Expression::Bool(true)), or_null(value))
            }
            (Shape::Bool, Value::Bool(truth)) => whole(Expression::Bool(truth)),
            (Shape::Int, Value::Number(number)) if number.is_i64() => whole(self.number(line.name, Shape::Int, number)),
            (Shape::Float, Value::Number(number)) => whole(self.number(line.name, Shape::Float, number)),
            (_, unconverted) => (None, unconverted),
        }
    }

    /// The field at a path that goes through no list.
    fn field_at(&self, at: &str) -> &'static Field {
        at.split('.').fold(self.subject.id.kind.schema(), |field, key| field.known(key).unwrap_or(Field::any()))
    }

    fn group(&mut self, line: &'static Line, mut value: Value, at: &str) -> Converted {
        if !value.is_object() {
            return (None, value);
        }
        let attributes = self.attributes(&line.lines, &mut value, &format!("{at}."));
        (Some(Expression::Group(attributes)), or_null(value))
    }

    fn item(&mut self, line: &'static Line, mut item: Value, at: &str) -> Converted {
        if let Some(key) = line.options.get("pick") {
            let Some(picked) = take(&mut item, key) else { return (None, or_null(item)) };
            let (expression, left) = self.group(line, picked, &format!("{at}.{key}"));
            put_back(&mut item, key, left);
            return (expression, or_null(item));
        }
        let only_kind = line.options.get("name").filter(|kind| !kind.starts_with('@'));
        let kind_of = |link: &Value| Some(self.subject.id.expand(link.as_str()?).split('/').nth(3)?.to_owned());
        match (line.shape, item) {
            (Shape::Strings, link) if only_kind.is_some() && kind_of(&link).as_deref() != only_kind => (None, link),
            (Shape::Strings, item) => self.scalar(&line.options, line.name, item),
            (Shape::Ints, Value::Number(number)) => whole(self.number(line.name, Shape::Int, number)),
            (Shape::Maps, Value::Object(entries)) => self.map(line, entries, at),
            (Shape::Ints | Shape::Maps, unconverted) => (None, unconverted),
            (_, item) => self.group(line, item, at),
        }
    }

    fn map(&mut self, line: &'static Line, entries: Object, at: &str) -> Converted {
        let (options, mut found, mut rest) = (&line.options, Vec::new(), Object::new());
        for (key, mut value) in entries {
            let (expression, left) = match (options.get("each"), options.get("except")) {
                _ if line.shape == Shape::ObjectMap => self.group(line, value, &format!("{at}.{key}")),
                (_, Some(prefixes)) if prefixes.split('|').any(|prefix| key.starts_with(prefix)) => (None, value),
                (Some(path), _) => {
                    let inner = take(&mut value, path).unwrap_or_default();
                    (scalar_text(&inner).map(|text| self.literal(&key, text, &inner)), or_null(value))
                }
                _ if options.has("json") && !value.is_string() => whole(self.json(&key, &value)),
                _ => self.scalar(options, &key, value),
            };
            if let Some(expression) = expression {
                found.push((key.clone(), expression));
            }
            if !left.is_null() {
                rest.insert(key, left);
            }
        }
        ((!found.is_empty() || !options.has("except")).then_some(Expression::Map(found)), or_null(rest.into()))
    }

    /// Of two with one name, the last holds.
    fn pairs(&mut self, line: &'static Line, mut items: Vec<Value>) -> Converted {
        let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
        for item in items.iter_mut().rev() {
            let Some(name) = scalar_text(&item["name"]).filter(|name| seen.insert(name.clone())) else { continue };
            let (expression, left) =
                take(item, "value").map(|value| self.scalar(&line.options, &name, value)).unwrap_or_default();
            found.push((name, expression.unwrap_or(Expression::Null)));
            take(item, "name");
            put_back(item, "value", left);
            *item = or_null(item.take());
        }
        found.reverse();
        (Some(Expression::Map(found)), items.into())
    }

    fn variable(&mut self, line: &'static Line, value: Value) -> Converted {
        let as_text = |value: &Value| Value::from(scalar_text(value).unwrap_or_else(|| go_json(value)));
        let value = match (line.shape, value) {
            (Shape::Map, Value::Object(entries)) if entries.values().all(|value| scalar_text(value).is_some()) => {
                entries.iter().map(|(key, value)| (key.clone(), as_text(value))).collect()
            }
            (Shape::Strings, Value::Array(items)) if items.iter().all(Value::is_string) => items.into(),
            (Shape::String, value) => as_text(&value),
            (_, unconverted) => return (None, unconverted),
        };
        // A mark that the provider's attribute lacks would make an import an update.
        let is_sensitive = line.options.has("secret");
        whole(self.declare(line.name, line.shape, is_sensitive, (!self.is_unread).then_some(value)))
    }

    /// `label` ends the variable's name.
    fn declare(&mut self, label: &str, shape: Shape, is_sensitive: bool, value: Option<Value>) -> Expression {
        let name = self.names.name("variable", &format!("{} {label}", self.variable_prefix));
        self.variables.push(Variable { name, shape, is_sensitive, value });
        Expression::Variable(self.variables.len() - 1)
    }

    fn has_secret_text(&self, value: &Value) -> bool {
        match value {
            Value::Object(entries) => entries.values().any(|child| self.has_secret_text(child)),
            Value::Array(items) => items.iter().any(|item| self.has_secret_text(item)),
            scalar => scalar_text(scalar).is_some_and(|text| self.subject.secret_texts.contains(&text)),
        }
    }

    /// The text that `source` is spelt as, or a variable for it.
    fn literal(&mut self, label: &str, text: String, source: &Value) -> Expression {
        if self.has_secret_text(source) {
            return self.declare(label, Shape::String, true, Some(text.into()));
        }
        Expression::Text(text)
    }

    fn number(&mut self, label: &str, shape: Shape, number: Number) -> Expression {
        if self.subject.secret_texts.contains(&number.to_string()) {
            return self.declare(label, shape, true, Some(number.into()));
        }
        Expression::Number(number)
    }

    fn json(&mut self, label: &str, value: &Value) -> Expression {
        self.literal(label, go_json(value), value)
    }

    fn scalar(&mut self, options: &Options, label: &str, value: Value) -> Converted {
        let Some(text) = scalar_text(&value) else { return (None, value) };
        match self.text(options, text) {
            Expression::Text(text) if !options.has("ref") => whole(self.literal(label, text, &value)),
            reference => whole(reference),
        }
    }

    /// With a reference in place of the name of anything that is declared.
    fn text(&mut self, options: &Options, text: String) -> Expression {
        let id = &self.subject.id;
        let is_link = options.has("link") || options.has("name");
        let text = if is_link { id.expand(&text) } else { text };
        let target = if options.has("ref") {
            id.parent()
        } else if is_link || options.has("uri") && text.starts_with("cpln://") {
            id.resolve(&text)
        } else {
            None
        };
        let declared = target.as_ref().and_then(|target| Some((target, *self.declared.get(target)?)));
        let kind = match options.get("name") {
            Some(kind) if let Some(key) = kind.strip_prefix('@') => self.manifest[key].as_str().or(Some(kind)),
            kind => kind,
        };
        let below_org = text.strip_prefix(&format!("/org/{}/", id.org));
        let bare =
            kind.and_then(|kind| below_org?.strip_prefix(kind)?.strip_prefix('/')).filter(|name| !name.contains('/'));
        let relative = if options.get("link") == Some("relative") { below_org } else { None };
        let Some((target, index)) = declared else {
            return Expression::Text(bare.or(relative).unwrap_or(&text).to_owned());
        };

        let (name, kind) = (Part::Output(index, "name"), target.kind.name);
        let mut parts = match text.strip_prefix(&format!("cpln://{kind}/{}", target.name)) {
            Some(rest) => vec![Part::Text(format!("cpln://{kind}/")), name, Part::Text(rest.to_owned())],
            None if text.starts_with("cpln:") => return Expression::Text(text),
            None if options.has("ref") || bare.is_some() => vec![name],
            None if relative.is_some() && target.gvc.is_some() => {
                vec![Part::Text("gvc/".to_owned()), Part::Output(index, "gvc"), Part::Text(format!("/{kind}/")), name]
            }
            None if relative.is_some() => vec![Part::Text(format!("{kind}/")), name],
            // The provider's locations and orgs do not all have a `self_link`.
            None if ["location", "org"].contains(&kind) => return Expression::Text(text),
            None => vec![Part::Output(index, "self_link")],
        };
        self.refers_to.insert(index);
        parts.retain(|part| !matches!(part, Part::Text(text) if text.is_empty()));
        Expression::Template(parts)
    }
}

/// A path into a list that starts with the field `one`, as it was before that.
fn as_written(path: &str, (one, many): (&str, &str)) -> Option<String> {
    let (index, rest) = path.strip_prefix(many)?.strip_prefix('[')?.split_once(']')?;
    Some(match index.parse::<usize>().ok()? {
        0 => format!("{one}{rest}"),
        index => format!("{many}[{}]{rest}", index - 1),
    })
}

fn holds_secret(value: &Value, field: &Field) -> bool {
    match value {
        Value::Object(entries) if !field.sensitive => {
            entries.iter().any(|(key, child)| holds_secret(child, field.child(key, entries)))
        }
        Value::Array(items) if !field.sensitive => items.iter().any(|item| holds_secret(item, field.item())),
        _ => field.sensitive && !value.is_null(),
    }
}

/// Empty values for the fields that a secret of its type must have.
fn placeholder_data(id: &ResourceId, fields: &Object) -> Value {
    let empty = |shape: &FieldShape| if matches!(shape, FieldShape::List(_)) { json!([]) } else { json!("") };
    match &id.kind.schema().child("data", fields).shape {
        FieldShape::Object(keys) => {
            // The provider requires the one list, an ECR secret's `repos`, though the API does not.
            let required = keys.iter().filter(|field| field.required || matches!(field.shape, FieldShape::List(_)));
            required.map(|field| (field.name, empty(&field.shape))).collect()
        }
        FieldShape::Map(_) => json!({}),
        shape => empty(shape),
    }
}

/// Returns what was not converted, if there is any, to its place.
fn put_back(into: &mut Value, path: &str, left: Value) {
    if !left.is_null() {
        put(into, path, left);
    }
}

/// All of the value was converted.
fn whole(expression: Expression) -> Converted {
    (Some(expression), Value::Null)
}

fn or_null(left: Value) -> Value {
    if is_empty(&left) { Value::Null } else { left }
}

fn scalar_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Language;

    fn subject(link: &str, fields: Value, after: &[&Subject]) -> Subject {
        Subject {
            after_grants: Vec::new(),
            id: ResourceId::from_long_link(link).unwrap(),
            fields: serde_json::from_value(fields).unwrap(),
            after: after.iter().map(|subject| subject.id.clone()).collect(),
            is_kept: false,
            secret_texts: Default::default(),
        }
    }

    /// The Terraform text and the notes for an IP set and a GVC that links to it.
    fn exported(tables: &'static [Table]) -> (String, Vec<Vec<String>>) {
        let ip_set = subject("/org/o/ipset/fixed", json!({"colour": "blue"}), &[]);
        let gvc = subject("/org/o/gvc/prod", json!({"spec": {"loadBalancer": {"ipSet": "//ipset/fixed"}}}), &[&ip_set]);
        let (program, notes) = convert_all(tables, &[ip_set, gvc], &[], false);
        (program.files(Language::Terraform).remove(0).text, notes)
    }

    #[test]
    fn a_field_without_a_line_is_reported() {
        let (text, notes) = exported(tables());
        assert_eq!(notes, [vec!["the provider cannot express `colour`"], vec![]]);
        assert!(text.contains("resource \"cpln_ipset\" \"fixed\"") && text.contains("cpln_ipset.fixed."), "{text}");
    }

    #[test]
    fn a_kind_without_a_table_is_reported_and_links_to_it_stay_text() {
        let first_left_out = tables().iter().position(|table| table.kind.name == "ipset").unwrap();
        let (text, notes) = exported(&tables()[..first_left_out]);
        assert_eq!(notes, [vec!["the provider cannot express the kind `ipset`"], vec![]]);
        assert!(text.contains("resource \"cpln_gvc\" \"prod\"") && text.contains("fixed\""), "{text}");
        assert!(!text.contains("cpln_ipset") && !text.contains("depends_on"), "{text}");
    }
}
