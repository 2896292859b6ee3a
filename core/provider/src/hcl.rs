//! A program in Terraform's language, laid out as `terraform fmt` does.

use aileron_model::Object;
use serde_json::Value;

use crate::File;
use crate::program::{Attribute, Declaration, Expression, Part, Program, Variable, grants_name};
use crate::table::Shape;
use crate::text::escaped;

const VALUES_FILE: &str = "secrets.auto.tfvars.json";
/// A list up to this wide stays on one line.
const SHORT_LIST: usize = 80;

/// One attribute or block, of one line or more.
enum Item {
    Assignment(String, String),
    Other(String),
}

pub(crate) fn files(program: &Program) -> Vec<File> {
    let provider = object([assign("source", quoted("controlplane-com/cpln")), assign("version", quoted(">= 1.2.31"))]);
    let mut blocks = vec![
        block("terraform", [block("required_providers", [assign("cpln", provider)])]),
        block("provider \"cpln\"", [assign("org", quoted(&program.org))]),
    ];
    for declaration in &program.declarations {
        blocks.push(program.resource(declaration));
        if program.imports {
            blocks.push(block(
                "import",
                [assign("to", address(declaration)), assign("id", quoted(&declaration.import_id))],
            ));
        }
    }
    for (index, members) in program.grants.iter().enumerate() {
        blocks.push(block("locals", [assign(&grants_name(index), list(program.addresses(members).collect()))]));
    }
    blocks.extend(program.variables.iter().map(variable));
    let main: Vec<String> = blocks.into_iter().map(|block| align([block])).collect();

    let ignored = format!("{VALUES_FILE}\n.terraform/\n*.tfstate*\n");
    let mut files = vec![File::new("main.tf", main.join("\n")), File::new(".gitignore", ignored)];
    let values: Object = program
        .variables
        .iter()
        .filter_map(|variable| Some((variable.name.clone(), variable.value.clone()?)))
        .collect();
    if !values.is_empty() {
        files.push(File::private(VALUES_FILE, format!("{:#}\n", Value::Object(values))));
    }
    files
}

impl Program {
    fn resource(&self, declaration: &Declaration) -> Item {
        let Declaration { table, label, attributes, follows, follows_grants, is_kept, unread, notes, .. } = declaration;
        let mut items: Vec<Item> = notes.iter().map(|note| Item::Other(format!("# Note: {}", escaped(note)))).collect();
        items.extend(self.body(attributes));
        let grants = follows_grants.iter().map(|index| format!("local.{}", grants_name(*index)));
        let earlier: Vec<String> = self.addresses(follows).chain(grants).collect();
        if !earlier.is_empty() {
            items.push(assign("depends_on", list(earlier)));
        }
        let mut lifecycle = Vec::new();
        if *is_kept {
            lifecycle.push(assign("prevent_destroy", "true"));
        }
        if let Some(line) = unread {
            lifecycle.push(assign("ignore_changes", format!("[{}]", line.name)));
        }
        if !lifecycle.is_empty() {
            items.push(block("lifecycle", lifecycle));
        }
        block(&format!("resource \"{}\" \"{label}\"", table.terraform_type), items)
    }

    fn addresses(&self, indices: &[usize]) -> impl Iterator<Item = String> {
        indices.iter().map(|index| address(&self.declarations[*index]))
    }

    /// Blocks come last.
    fn body(&self, attributes: &[Attribute]) -> Vec<Item> {
        let (mut assignments, mut blocks) = (Vec::new(), Vec::new());
        for (line, expression) in attributes {
            let groups = match (line.shape, expression) {
                (Shape::Block, group) => std::slice::from_ref(group),
                (Shape::Blocks, Expression::List(groups)) => groups,
                _ => {
                    assignments.push(assign(line.name, self.expression(expression)));
                    continue;
                }
            };
            for group in groups {
                if let Expression::Group(inner) = group {
                    blocks.push(block(line.name, self.body(inner)));
                }
            }
        }
        assignments.into_iter().chain(blocks).collect()
    }

    fn expression(&self, expression: &Expression) -> String {
        let output = |index: usize, attribute: &str| format!("{}.{attribute}", address(&self.declarations[index]));
        match expression {
            Expression::Null => "null".to_owned(),
            Expression::Bool(truth) => truth.to_string(),
            // An import has a float's 64 bits, which differ from Terraform's exact 1.2. `pow` rounds to them.
            Expression::Number(number)
                if self.imports && number.as_f64().is_some_and(|float| (float * 1024.0).fract() != 0.0) =>
            {
                format!("pow({number}, 1)")
            }
            Expression::Number(number) => number.to_string(),
            Expression::Text(text) => quoted(text),
            Expression::Template(parts) => match parts[..] {
                [Part::Output(index, attribute)] => output(index, attribute),
                _ => {
                    let part = |part: &Part| match part {
                        Part::Text(text) => literal(text),
                        Part::Output(index, attribute) => format!("${{{}}}", output(*index, attribute)),
                    };
                    format!("\"{}\"", parts.iter().map(part).collect::<String>())
                }
            },
            Expression::Variable(index) => format!("var.{}", self.variables[*index].name),
            Expression::List(items) => list(items.iter().map(|item| self.expression(item)).collect()),
            Expression::Map(entries) => {
                object(entries.iter().map(|(key, value)| assign(&map_key(key), self.expression(value))))
            }
            Expression::Group(attributes) => object(self.body(attributes)),
        }
    }
}

fn variable(Variable { name, shape, is_sensitive, .. }: &Variable) -> Item {
    let of_type = match shape {
        Shape::Map => "map(string)",
        Shape::Strings => "list(string)",
        Shape::Int | Shape::Float => "number",
        _ => "string",
    };
    let sensitive = is_sensitive.then(|| assign("sensitive", "true"));
    block(&format!("variable \"{name}\""), [assign("type", of_type)].into_iter().chain(sensitive))
}

fn address(declaration: &Declaration) -> String {
    format!("{}.{}", declaration.table.terraform_type, declaration.label)
}

fn literal(text: &str) -> String {
    escaped(text).replace("${", "$${").replace("%{", "%%{")
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", literal(text))
}

/// In ASCII, so that its width is its length.
fn map_key(key: &str) -> String {
    quoted(key).chars().map(|c| if c.is_ascii() { c.to_string() } else { format!("\\U{:08x}", c as u32) }).collect()
}

fn assign(name: &str, value: impl Into<String>) -> Item {
    Item::Assignment(name.to_owned(), value.into())
}

fn block(header: &str, items: impl IntoIterator<Item = Item>) -> Item {
    Item::Other(format!("{header} {}", object(items)))
}

fn object(items: impl IntoIterator<Item = Item>) -> String {
    match align(items) {
        body if body.is_empty() => "{}".to_owned(),
        body => format!("{{\n{}}}", indented(&body)),
    }
}

fn list(items: Vec<String>) -> String {
    match items.join(", ") {
        line if line.len() <= SHORT_LIST && !line.contains('\n') => format!("[{line}]"),
        _ => format!("[\n{}]", indented(&(items.join(",\n") + ",\n"))),
    }
}

fn indented(text: &str) -> String {
    text.lines().flat_map(|line| ["  ", line, "\n"]).collect()
}

/// Neighbouring assignments of one line each have their `=` in one column.
fn align(items: impl IntoIterator<Item = Item>) -> String {
    let width = |item: &Item| match item {
        Item::Assignment(name, value) if !value.contains('\n') => Some(name.len()),
        _ => None,
    };
    let (items, mut out) = (Vec::from_iter(items), String::new());
    for run in items.chunk_by(|a, b| width(a).and(width(b)).is_some()) {
        let width = run.iter().filter_map(width).max().unwrap_or(0);
        for item in run {
            out += &match item {
                Item::Assignment(name, value) => {
                    format!("{name}{} = {value}\n", " ".repeat(width.saturating_sub(name.len())))
                }
                Item::Other(text) => format!("{text}\n"),
            };
        }
    }
    out
}
