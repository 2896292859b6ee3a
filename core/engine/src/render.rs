//! Resources to text.

use aileron_model::yaml;
use serde_json::Value;

use crate::problem::{Origin, Problem, Severity};
use crate::resource::Resource;
use crate::translate::{self, names};

/// Which of the two forms to write.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Form {
    /// Manifests for `cpln apply` and the API.
    Cpln,
    /// Kubernetes objects.
    Crd {
        /// For the objects that have none.
        namespace: Option<String>,
    },
}

/// How to write it down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// One document per resource.
    Yaml,
    /// One array.
    Json,
}

/// What was written.
#[derive(Debug, Default)]
pub struct Rendering {
    /// The text; empty if any problem is an error.
    pub text: String,
    /// What the user should know.
    pub problems: Vec<Problem>,
}

/// Writes the resources in the order given. No default is added.
pub fn render(resources: &[Resource], form: &Form, syntax: Syntax) -> Rendering {
    let mut problems = Vec::new();
    let documents = documents(resources, form, &mut problems);
    let text = match syntax {
        _ if problems.iter().any(|problem| problem.severity == Severity::Error) => String::new(),
        Syntax::Yaml => yaml::documents(&documents),
        Syntax::Json => format!("{:#}\n", Value::from(documents)),
    };
    Rendering { text, problems }
}

pub(crate) fn documents(resources: &[Resource], form: &Form, problems: &mut Vec<Problem>) -> Vec<Value> {
    match form {
        Form::Cpln => manifests(resources, problems),
        Form::Crd { namespace } => objects(resources, namespace.as_deref(), problems),
    }
}

fn manifests(resources: &[Resource], problems: &mut Vec<Problem>) -> Vec<Value> {
    let mut with_org = resources.iter().filter(|resource| !resource.id.org.is_empty());
    if let Some(first) = with_org.next()
        && let Some(other) = with_org.find(|other| other.id.org != first.id.org)
    {
        let message = format!(
            "{} is in org `{}` and {} in `{}`, but the cpln form names no org; render each org on its own",
            other.id, other.id.org, first.id, first.id.org
        );
        problems.push(other.origin.report(Severity::Warning, message));
    }
    resources.iter().map(|resource| resource.manifest().into()).collect()
}

pub(crate) fn objects(resources: &[Resource], namespace: Option<&str>, problems: &mut Vec<Problem>) -> Vec<Value> {
    if let Some(namespace) = namespace.filter(|namespace| !names::is_namespace(namespace)) {
        let message = format!("{namespace:?} is not a namespace: use up to 63 lower-case letters, digits and `-`");
        problems.push(Origin::default().report(Severity::Error, message));
    }
    let namings = names::assign(resources, namespace);
    for index in names::sharing_a_name(resources, &namings) {
        let (resource, name) = (&resources[index], &namings[index].at.name);
        let message = format!("{} shares the Kubernetes name `{name}` with another resource", resource.id);
        problems.push(resource.origin.report(Severity::Error, message));
    }
    let written = resources.iter().zip(&namings).filter_map(|(resource, naming)| {
        if naming.collided {
            let message = format!(
                "{} is named `{}` in Kubernetes, because another has its name. That name changes when the other goes; \
                 a namespace per GVC keeps names steady",
                resource.id, naming.at.name
            );
            problems.push(resource.origin.report(Severity::Warning, message));
        }
        let refuse = |error| {
            let message = format!("{} cannot be a Kubernetes Secret: {error}", resource.id);
            problems.push(resource.origin.report(Severity::Error, message));
        };
        translate::to_kubernetes(resource, &naming.at).map_err(refuse).ok().map(Value::from)
    });
    written.collect()
}
