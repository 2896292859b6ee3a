//! Resources as the provider has them, in no language yet.

use std::collections::{BTreeSet, HashMap, HashSet};

use aileron_model::Object;
use aileron_model::link::ResourceId;
use serde_json::{Number, Value};

use crate::express::Expresser;
use crate::table::{Line, Shape, Table};
use crate::text::Namer;

/// A resource to write.
#[derive(Debug)]
pub struct Subject {
    /// Which it is.
    pub id: ResourceId,
    /// With no server field or directive.
    pub fields: Object,
    /// The subjects that must exist first. Each comes before it.
    pub after: Vec<ResourceId>,
    /// It must outlive the program.
    pub is_kept: bool,
    /// The values in other fields than the secret ones that hold a secret, and so become variables.
    pub secret_texts: HashSet<String>,
}

/// What Terraform and Pulumi are told.
#[derive(Debug, Default)]
pub struct Program {
    pub(crate) org: String,
    /// Each refers only to earlier ones.
    pub(crate) declarations: Vec<Declaration>,
    pub(crate) variables: Vec<Variable>,
    /// The resources exist already.
    pub(crate) imports: bool,
}

#[derive(Debug)]
pub(crate) struct Declaration {
    pub table: &'static Table,
    /// Unique in its type.
    pub label: String,
    pub import_id: String,
    pub attributes: Vec<Attribute>,
    /// What it refers to, and what else it must follow.
    pub refers_to: BTreeSet<usize>,
    pub follows: Vec<usize>,
    pub is_kept: bool,
    /// It holds secret data that was not read, and that must be left as it is live.
    pub unread: Option<&'static Line>,
    /// What was not expressed, or will be refused.
    pub notes: Vec<String>,
}

pub(crate) type Attribute = (&'static Line, Expression);

#[derive(Debug)]
pub(crate) enum Expression {
    Null,
    Bool(bool),
    Number(Number),
    Text(String),
    /// Text with an attribute of another declaration in it.
    Template(Vec<Part>),
    Variable(usize),
    List(Vec<Expression>),
    Map(Vec<(String, Expression)>),
    /// A block or an object.
    Group(Vec<Attribute>),
}

#[derive(Debug)]
pub(crate) enum Part {
    Text(String),
    Output(usize, &'static str),
}

/// A value that stays out of the program's text.
#[derive(Debug)]
pub(crate) struct Variable {
    pub name: String,
    pub shape: Shape,
    pub is_sensitive: bool,
    pub value: Option<Value>,
}

impl Program {
    /// All subjects are in one org. Without `with_values`, no secret value is in any file.
    pub fn new(subjects: &[Subject], imports: bool, with_values: bool) -> (Program, Vec<Vec<String>>) {
        let org = subjects.first().map(|it| it.id.org.clone()).unwrap_or_default();
        let mut program = Program { org, imports, ..Program::default() };
        let (mut declared, mut namer, mut notes) = (HashMap::new(), Namer::default(), Vec::new());
        for subject in subjects {
            let expresser = Expresser::new(subject, &declared, &mut namer, &mut program.variables);
            let (mut declarations, own_notes) = expresser.declarations();
            let first = program.declarations.len();
            for declaration in &mut declarations {
                let after = subject.after.iter().filter_map(|id| declared.get(id).copied());
                declaration.follows = after.filter(|index| !declaration.refers_to.contains(index)).collect();
            }
            if let Some(declaration) = declarations.first_mut() {
                declaration.notes.clone_from(&own_notes);
                declared.insert(&subject.id, first);
            }
            program.declarations.extend(declarations);
            notes.push(own_notes);
        }
        program.variables.iter_mut().filter(|_| !with_values).for_each(|variable| variable.value = None);
        (program, notes)
    }

    /// How many values are kept out of the program's text.
    pub fn variable_count(&self) -> usize {
        self.variables.len()
    }
}

impl Declaration {
    /// Unique in the program, and with a `_`, so that it is no language's keyword.
    pub fn variable(&self) -> String {
        format!("{}_{}", self.table.prefix(), self.label)
    }
}

impl Table {
    /// A field and a list of more of its kind, which are one list to the provider.
    pub(crate) fn joined_fields(&self) -> Option<(&'static str, &'static str)> {
        self.options.get("first")?.split_once(':')
    }

    pub(crate) fn prefix(&self) -> &'static str {
        self.terraform_type.trim_start_matches("cpln_")
    }
}
