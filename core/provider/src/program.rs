//! Resources as the provider has them, in no language yet.

use std::collections::{BTreeSet, HashSet};

use aileron_model::Object;
use aileron_model::link::ResourceId;
use serde_json::{Number, Value};

use crate::table::{Line, Shape, Table};

/// A resource to write.
#[derive(Debug)]
pub struct Subject {
    /// Which it is.
    pub id: ResourceId,
    /// With no server field or directive.
    pub fields: Object,
    /// The subjects that must exist first. Each comes before it.
    pub after: Vec<ResourceId>,
    /// The same, as indices into the lists of policies that [`Program::new`] is given.
    pub after_grants: Vec<usize>,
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
    /// Policies that many workloads follow. Each list is written once, under a name.
    pub(crate) grants: Vec<Vec<usize>>,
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
    pub follows_grants: Vec<usize>,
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
    /// How many values are kept out of the program's text.
    pub fn variable_count(&self) -> usize {
        self.variables.len()
    }
}

/// The name of one of [`Program::grants`].
pub(crate) fn grants_name(index: usize) -> String {
    format!("grants_{}", index + 1)
}

impl Declaration {
    /// Unique in the program, and with a `_`, so that it is no language's keyword.
    pub fn variable(&self) -> String {
        format!("{}_{}", self.table.prefix(), self.label)
    }
}
