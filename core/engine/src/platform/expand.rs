//! Releases and Blueprints' instances in files, to the resources that the operator would make of them.

use aileron_model::{typing, yaml};
use serde_json::Value;

use super::blueprint::Blueprint;
use super::members;
use super::spec::{Input, Order, Spec};
use crate::json::text;
use crate::policy;
use crate::problem::{Origin, Problem, Severity};
use crate::read::{Source, file};

/// One Release to render.
#[derive(Debug)]
pub struct Expansion {
    /// Where it, or its instance, is.
    pub origin: Origin,
    /// Such as `Release db`.
    pub title: String,
    /// The Release.
    pub release: Value,
    /// With no seed or time, and with an org and a GVC only if the Release or its Namespace names them.
    pub order: Order,
    /// For an instance, the schema that its `spec` must meet, and that `spec`.
    pub check: Option<(Value, Value)>,
}

/// Their ConfigMaps, Secrets and Blueprints must be among the sources too.
pub fn expansions(sources: &[Source]) -> Result<Vec<Expansion>, Problem> {
    let mut objects: Vec<(Origin, Value)> = Vec::new();
    for source in sources {
        let (documents, syntax_errors) = file::documents(source);
        // Reading will tell of that, and what a Release lacks may well be in the broken part.
        if !syntax_errors.is_empty() {
            return Ok(Vec::new());
        }
        objects
            .extend(documents.iter().map(|it| (Origin::new(&source.name, it.position), typing::as_kubectl_reads(it))));
    }
    let is_own = |object: &Value, kind: &str| object["apiVersion"] == policy::API_VERSION && object["kind"] == kind;
    let blueprints = objects.iter().filter(|(_, object)| is_own(object, "Blueprint"));
    let blueprints =
        blueprints.map(|(origin, it)| Blueprint::read(it).map_err(|cause| origin.report(Severity::Error, cause)));
    let blueprints = blueprints.collect::<Result<Vec<_>, _>>()?;

    let mut found = Vec::new();
    for (origin, object) in &objects {
        let title = format!("{} {}", text(&object["kind"]), text(&object["metadata"]["name"]));
        let refuse = |cause| origin.report(Severity::Error, format_args!("{title}: {cause}"));
        let defines_it = |blueprint: &&Blueprint| {
            let served = blueprint.served();
            object["kind"] == served.kind && object["apiVersion"] == format!("{}/{}", served.group, served.version)
        };
        let (release, check) = match blueprints.iter().find(defines_it) {
            Some(blueprint) => {
                let spec = with_defaults(
                    Value::from(object["spec"].as_object().cloned().unwrap_or_default()),
                    &blueprint.schema,
                );
                (
                    blueprint.release_for(&object["metadata"], &spec, None).map_err(refuse)?,
                    Some((closed(blueprint.schema.clone()), spec)),
                )
            }
            None if is_own(object, "Release") => (object.clone(), None),
            None => continue,
        };
        found.push(Expansion {
            order: order(&release, &objects).map_err(refuse)?,
            origin: origin.clone(),
            title,
            release,
            check,
        });
    }
    Ok(found)
}

fn order(release: &Value, objects: &[(Origin, Value)]) -> Result<Order, String> {
    let (spec, metadata) = (Spec::read(release)?, &release["metadata"]);
    let find = |kind: &str, name: &str, namespace: &str| {
        let named =
            || objects.iter().map(|(_, it)| it).filter(|it| it["kind"] == kind && it["metadata"]["name"] == name);
        // One that names no namespace may be applied to any, and a Blueprint's chart is in the operator's.
        named()
            .find(|it| text(&it["metadata"]["namespace"]) == namespace)
            .or(named().find(|it| kind == "ConfigMap" || it["metadata"]["namespace"].is_null()))
    };
    let content = |input: Input| {
        let holder =
            find(if input.is_secret() { "Secret" } else { "ConfigMap" }, &input.address.name, &input.address.namespace);
        input.take_from(holder).map(|bytes| (input, bytes)).map_err(|cause| format!("{cause} in the input"))
    };
    let namespace = text(&metadata["namespace"]);
    let contents = spec.inputs(namespace)?.into_iter().map(content).collect::<Result<_, _>>()?;
    let of_namespace = |key: &str| {
        Some(
            find("Namespace", namespace, "")?["metadata"]["annotations"][format!("aileron.cpln.io/{key}")]
                .as_str()?
                .to_owned(),
        )
    };
    let (org, gvc) = (spec.org.clone().or(of_namespace("org")), spec.gvc.clone().or(of_namespace("gvc")));
    Ok(Order { org, gvc, ..spec.order(text(&metadata["name"]), namespace, contents)? })
}

/// The Release's resources as YAML, given what its order was rendered to.
pub fn manifests(release: &Value, order: &Order, rendered: &str) -> Result<String, String> {
    let spec = Spec::read(release)?;
    let resources = members::resources(&spec, order, rendered)?;
    Ok(yaml::documents(&match order.org {
        Some(_) => Vec::from_iter(
            members::objects(&spec, order, &resources)?.into_iter().filter_map(|(object, link)| link.map(|_| object)),
        ),
        // Only the `cpln` form can do without an org.
        None => resources.iter().map(|resource| resource.manifest().into()).collect(),
    }))
}

/// As the API server fills them in.
fn with_defaults(mut value: Value, schema: &Value) -> Value {
    match &mut value {
        Value::Object(entries) => {
            for (key, property) in schema["properties"].as_object().into_iter().flatten() {
                let given = entries.shift_remove(key).filter(|it| !it.is_null()).or(property.get("default").cloned());
                entries.extend(given.map(|it| (key.clone(), with_defaults(it, property))));
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| *item = with_defaults(item.take(), &schema["items"])),
        _ => {}
    }
    value
}

/// kubectl refuses a field that the schema does not name.
fn closed(mut schema: Value) -> Value {
    let is_open = schema[crate::crds::KEEP_UNKNOWN] == true;
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.values_mut().for_each(|property| *property = closed(property.take()));
        schema["additionalProperties"] = is_open.into();
    }
    schema
}
