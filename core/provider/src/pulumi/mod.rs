//! A program as a Pulumi project. The walk is here, and each language says only how things are spelt.

mod csharp;
mod go;
mod python;
mod typescript;

use std::collections::HashSet;

use aileron_model::yaml;
use serde_json::{Value, json};

use crate::File;
use crate::program::{Attribute, Declaration, Expression, Part, Program, grants_name};
use crate::table::{Line, Shape};
use crate::text::{UniqueNames, camel_case, escaped, pascal_case, quoted};
pub(crate) use {csharp::CSharp, go::Go, python::Python, typescript::TypeScript};

/// A list or map up to this wide stays on one line.
const SHORT: usize = 70;

/// What holds other values. The text is the SDK's name for the type of a group.
#[derive(Clone, Copy)]
pub(crate) enum Container<'a> {
    Group(&'a str),
    Groups(&'a str),
    GroupMap(&'a str),
    Strings,
    Ints,
    Map,
    Maps,
    /// An item of `Maps`.
    InnerMap,
}

pub(crate) enum Piece<'a> {
    Text(&'a str),
    Code(String),
}

/// One resource, with all its parts spelt.
pub(crate) struct Statement<'a> {
    /// If anything refers to it.
    variable: Option<String>,
    class: &'a str,
    /// Quoted.
    name: String,
    fields: Vec<String>,
    options: Vec<String>,
}

/// One of Pulumi's resource options. An id or a property is quoted.
pub(crate) enum ResourceOption {
    Import(String),
    /// Variables that hold one resource, and those that hold a list.
    DependsOn(Vec<String>, Vec<String>),
    RetainOnDelete,
    IgnoreChanges(String),
}

pub(crate) trait Dialect {
    fn runtime(&self) -> &'static str;
    fn indent(&self) -> &'static str {
        "    "
    }
    fn comment(&self) -> &'static str {
        "//"
    }
    /// From snake case.
    fn variable(&self, name: &str) -> String {
        camel_case(name)
    }
    /// From camel case.
    fn property(&self, name: &str) -> String;
    /// `literal` is as JSON spells it.
    fn scalar(&self, _shape: Shape, literal: String) -> String {
        literal
    }
    fn concatenation(&self, pieces: &[Piece]) -> String;
    /// `key` is quoted, here and below.
    fn secret(&self, key: &str, shape: Shape) -> String;
    fn container(&self, container: Container, items: Vec<String>) -> String;
    fn field(&self, property: &str, value: &str) -> String {
        format!("{property}: {value}")
    }
    fn entry(&self, key: &str, value: &str) -> String {
        format!("{key}: {value}")
    }
    fn option(&self, option: ResourceOption) -> String;
    fn statement(&self, statement: Statement) -> String;
    /// The program's own file comes first.
    fn files(&self, project: &str, body: &str, has_secrets: bool) -> Vec<File>;

    /// Items between brackets, with commas.
    /// The statement that names a list of resources.
    fn resource_list(&self, variable: &str, members: Vec<String>) -> String;

    fn enclose(&self, open: &str, items: Vec<String>, close: &str) -> String {
        match items.join(", ") {
            line if open.len() + line.len() <= SHORT && !line.contains('\n') => format!("{open}{line}{close}"),
            _ if items.is_empty() => format!("{open}{close}"),
            _ => format!("{}\n{}{}", open.trim_end(), self.indented(&(items.join(",\n") + ",")), close.trim_start()),
        }
    }

    fn indented(&self, text: &str) -> String {
        text.lines().flat_map(|line| [if line.is_empty() { "" } else { self.indent() }, line, "\n"]).collect()
    }
}

struct Printer<'a> {
    program: &'a Program,
    dialect: &'a dyn Dialect,
}

pub(crate) fn files(program: &Program, dialect: &dyn Dialect) -> Vec<File> {
    let (printer, declarations) = (Printer { program, dialect }, &program.declarations);
    let project = UniqueNames::default().name("", &format!("cpln {}", program.org)).replace('_', "-");
    let earlier = declarations.iter().flat_map(|user| user.refers_to.iter().chain(&user.follows));
    let used: HashSet<_> = earlier.chain(program.grants.iter().flatten()).collect();
    let (mut statements, mut named) = (Vec::new(), HashSet::new());
    for (index, declaration) in declarations.iter().enumerate() {
        for &list in declaration.follows_grants.iter().filter(|list| named.insert(**list)) {
            let members = printer.variables_of(&program.grants[list]);
            statements.push(dialect.resource_list(&dialect.variable(&grants_name(list)), members));
        }
        statements.push(printer.statement(declaration, used.contains(&index)));
    }
    let mut files = dialect.files(&project, &statements.join("\n\n"), !program.variables.is_empty());

    let mut config = json!({"cpln:org": {"value": program.org}});
    for variable in &program.variables {
        config[&variable.name] = json!({"type": "string", "secret": true});
        let Some(value) = &variable.value else { continue };
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        // `pulumi config set` drops one newline from what it reads.
        files.push(File::private(&format!("secrets/{}", variable.name), text + "\n"));
    }
    let settings: Value = json!({"name": project, "runtime": dialect.runtime(), "config": config});
    files.extend([File::new("Pulumi.yaml", yaml::to_string(&settings)), File::new(".gitignore", "secrets/\n")]);
    files
}

impl Line {
    fn is_list(&self) -> bool {
        matches!(self.shape, Shape::Blocks | Shape::Objects | Shape::Strings | Shape::Ints | Shape::Maps)
            || self.options.has("list")
    }

    /// The bridge puts a list's name in the plural.
    fn property(&self) -> String {
        let ending = if self.is_list() && !self.name.ends_with('s') { "s" } else { "" };
        self.options.get("pulumi").map_or_else(|| camel_case(self.name) + ending, str::to_owned)
    }

    fn type_in(&self, parent: &str) -> String {
        let singular = if self.is_list() { self.name.strip_suffix('s') } else { None };
        parent.to_owned() + &pascal_case(singular.unwrap_or(self.name))
    }
}

impl Printer<'_> {
    fn statement(&self, declaration: &Declaration, is_used: bool) -> String {
        let Declaration {
            table, label, import_id, attributes, follows, follows_grants, is_kept, unread, notes, ..
        } = declaration;
        let notes: String =
            notes.iter().map(|note| format!("{} Note: {}\n", self.dialect.comment(), escaped(note))).collect();
        let mut options = Vec::new();
        if self.program.imports {
            options.push(ResourceOption::Import(quoted(import_id)));
        }
        if !follows.is_empty() || !follows_grants.is_empty() {
            let lists = follows_grants.iter().map(|list| self.dialect.variable(&grants_name(*list)));
            options.push(ResourceOption::DependsOn(self.variables_of(follows), lists.collect()));
        }
        if *is_kept {
            options.push(ResourceOption::RetainOnDelete);
        }
        if let Some(line) = unread {
            options.push(ResourceOption::IgnoreChanges(quoted(&line.property())));
        }
        let statement = Statement {
            variable: is_used.then(|| self.dialect.variable(&declaration.variable())),
            class: table.pulumi_class,
            name: quoted(label),
            fields: self.fields(attributes, table.pulumi_class),
            options: options.into_iter().map(|option| self.dialect.option(option)).collect(),
        };
        notes + &self.dialect.statement(statement)
    }

    fn variable_of(&self, index: usize) -> String {
        self.dialect.variable(&self.program.declarations[index].variable())
    }

    fn variables_of(&self, indices: &[usize]) -> Vec<String> {
        indices.iter().map(|index| self.variable_of(*index)).collect()
    }

    fn fields(&self, attributes: &[Attribute], parent: &str) -> Vec<String> {
        let field = |(line, expression): &Attribute| {
            let name = line.type_in(parent);
            let mut value = self.expression(expression, line.shape, &name);
            if line.options.has("list") {
                value = self.dialect.container(Container::Groups(&name), vec![value]);
            }
            self.dialect.field(&self.dialect.property(&line.property()), &value)
        };
        attributes.iter().map(field).collect()
    }

    fn expression(&self, expression: &Expression, shape: Shape, name: &str) -> String {
        let dialect = self.dialect;
        let inner = |item: &Expression| self.expression(item, shape, name);
        match expression {
            // An SDK's map has no place for a name with no value.
            Expression::Null => dialect.scalar(Shape::String, quoted("")),
            Expression::Bool(truth) => dialect.scalar(Shape::Bool, truth.to_string()),
            Expression::Number(number) => {
                dialect.scalar(if shape == Shape::Float { shape } else { Shape::Int }, number.to_string())
            }
            Expression::Text(text) => dialect.scalar(Shape::String, quoted(text)),
            Expression::Template(parts) => match Vec::from_iter(parts.iter().map(|part| self.piece(part)))[..] {
                [Piece::Code(ref only)] => only.clone(),
                ref pieces => dialect.concatenation(pieces),
            },
            Expression::Variable(index) => {
                let variable = &self.program.variables[*index];
                dialect.secret(&quoted(&variable.name), variable.shape)
            }
            Expression::List(items) => {
                let container = match shape {
                    Shape::Strings => Container::Strings,
                    Shape::Ints => Container::Ints,
                    Shape::Maps => Container::Maps,
                    _ => Container::Groups(name),
                };
                dialect.container(container, items.iter().map(inner).collect())
            }
            Expression::Map(entries) => {
                let container = match shape {
                    Shape::ObjectMap => Container::GroupMap(name),
                    Shape::Maps => Container::InnerMap,
                    _ => Container::Map,
                };
                let entries = entries.iter().map(|(key, value)| dialect.entry(&quoted(key), &inner(value)));
                dialect.container(container, entries.collect())
            }
            Expression::Group(attributes) => dialect.container(Container::Group(name), self.fields(attributes, name)),
        }
    }

    fn piece<'p>(&self, part: &'p Part) -> Piece<'p> {
        match part {
            Part::Text(text) => Piece::Text(text),
            Part::Output(index, attribute) => {
                Piece::Code(format!("{}.{}", self.variable_of(*index), self.dialect.property(&camel_case(attribute))))
            }
        }
    }
}

/// As the arguments of a function.
fn arguments(pieces: &[Piece]) -> String {
    let argument = |piece: &Piece| match piece {
        Piece::Text(text) => quoted(text),
        Piece::Code(code) => code.clone(),
    };
    pieces.iter().map(argument).collect::<Vec<_>>().join(", ")
}
