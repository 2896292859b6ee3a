//! Resources to text.

use aileron_model::yaml;
use aileron_protocol::command::Syntax;
use aileron_protocol::{Origin, Problem, Severity};
use serde_json::Value;

use crate::resource::{Resource, object_at};
use crate::tags::OBJECT_NAME;
use crate::translate::names::{self, ObjectName};
use crate::translate::to_kubernetes;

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
    let documents = match form {
        Form::Cpln => manifests(resources, &mut problems),
        Form::Crd { namespace } => objects(resources, namespace.as_deref(), &mut problems),
    };
    let text = match syntax {
        _ if problems.iter().any(Problem::is_error) => String::new(),
        Syntax::Yaml => yaml::documents(&documents),
        Syntax::Json => format!("{:#}\n", Value::from(documents)),
    };
    Rendering { text, problems }
}

/// For an export. Its objects' names are written into files that the user keeps, so those that collide are told apart.
pub fn documents(resources: &[Resource], form: &Form, problems: &mut Vec<Problem>) -> Vec<Value> {
    let Form::Crd { namespace } = form else { return manifests(resources, problems) };
    objects_at(resources, &names::distinct(resources, namespace.as_deref()), namespace.as_deref(), problems)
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
    resources.iter().map(manifest).collect()
}

/// With its object's name as a tag, so that converting back gives the same object.
fn manifest(resource: &Resource) -> Value {
    let mut manifest = resource.manifest();
    if let Some(meta) = &resource.kubernetes
        && meta.name != names::derived(resource)
        && names::is_object_name(&meta.name)
        && let Some(tags) = object_at(&mut manifest, "tags")
    {
        tags.insert(OBJECT_NAME.to_owned(), meta.name.as_str().into());
    }
    manifest.into()
}

/// Resources that would share an object are an error.
pub fn objects(resources: &[Resource], namespace: Option<&str>, problems: &mut Vec<Problem>) -> Vec<Value> {
    let distinct = names::distinct(resources, namespace);
    problems.extend(collision(resources, &distinct, namespace));
    objects_at(resources, &distinct, namespace, problems)
}

/// One error has every name: a Release shows only its first, and naming just one of a pair would rename the other.
fn collision(resources: &[Resource], distinct: &[ObjectName], namespace: Option<&str>) -> Option<Problem> {
    let (mut first, mut pins) = (None, Vec::new());
    for (resource, at) in resources.iter().zip(distinct) {
        if *at != names::of(resource, namespace) {
            first.get_or_insert(resource);
            pins.push(format!("`{}` for {}", at.name, resource.id));
        }
    }
    let first = first?;
    let message = format!(
        "{} would share the Kubernetes name `{}` with another resource. Name the objects with the tag \
         `{OBJECT_NAME}`: {}. Those are the names that they have if they were deployed together; one that is deployed \
         under another name must be given that name instead",
        first.id,
        names::derived(first),
        pins.join(", ")
    );
    Some(first.origin.report(Severity::Error, message))
}

fn objects_at(
    resources: &[Resource],
    places: &[ObjectName],
    namespace: Option<&str>,
    problems: &mut Vec<Problem>,
) -> Vec<Value> {
    if let Some(namespace) = namespace.filter(|namespace| !names::is_namespace(namespace)) {
        let message = format!("{namespace:?} is not a namespace: use up to 63 lower-case letters, digits and `-`");
        problems.push(Origin::default().report(Severity::Error, message));
    }
    for index in names::sharing_a_name(resources, places) {
        let (resource, name) = (&resources[index], &places[index].name);
        let message = format!("{} shares the Kubernetes name `{name}` with another resource", resource.id);
        problems.push(resource.origin.report(Severity::Error, message));
    }
    let mut objects = Vec::new();
    for (resource, at) in resources.iter().zip(places) {
        match to_kubernetes(resource, at) {
            Ok(object) => objects.push(object.into()),
            Err(error) => {
                let message = format!("{} cannot be a Kubernetes Secret: {error}", resource.id);
                problems.push(resource.origin.report(Severity::Error, message));
            }
        }
    }
    objects
}
