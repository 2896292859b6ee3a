//! A Release's rendered chart to the objects that it owns.

use std::collections::HashSet;

use aileron_manifest::json::drop_nulls;
use aileron_manifest::read::{self, Defaults};
use aileron_manifest::resource::{Resource, object_at};
use aileron_manifest::{render, tags};
use aileron_model::Object;
use aileron_protocol::chart::{LeftOut, ReleaseChart, RenderedChart};
use aileron_protocol::{Problem, Setting, Severity, Source};
use aileron_reconcile::release;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::spec::{Connection, Spec};
use crate::meta::ObjectMeta;

/// The resources, with what protects their data and redeploys their readers.
pub(crate) fn resources(spec: &Spec, chart: &ReleaseChart, rendered: &RenderedChart) -> Result<Vec<Resource>, String> {
    // It would be pruned with nobody there to see it.
    if let Some(LeftOut { file, line, .. }) = rendered.left_out.first() {
        return Err(format!("{file}:{line}: Helm knows no such `helm.sh/hook`; mend it, or leave the document out"));
    }
    let [org, gvc] = [&chart.org, &chart.gvc].map(|name| name.clone().map(|value| Setting { value, from_flag: false }));
    let defaults = Defaults { org_optional: org.is_none(), org, gvc, gvc_optional: false };
    let reading =
        read::read([Source { name: "the rendered chart".to_owned(), bytes: rendered.text.clone().into() }], &defaults);
    // What is skipped may be a Secret without its label, and what is missing is pruned.
    first_of(&reading.problems, &[Severity::Error, Severity::Skipped])?;
    let mut resources = reading.resources;
    if resources.is_empty() {
        return Err("the chart renders no resource".to_owned());
    }
    for (key, value) in &spec.tags {
        for own in resources.iter_mut().filter_map(|resource| object_at(&mut resource.fields, "tags")) {
            own.entry(key).or_insert(value.as_str().into());
        }
    }
    release::stamp_with_own_secrets(&mut resources);
    let holds_data = |resource: &Resource| resource.id.kind.stores_data && !spec.delete_volume_sets;
    let is_kept = |resource: &&Resource| holds_data(resource) || tags::is_kept(&resource.fields) == Ok(true);
    let holders: HashSet<_> = resources.iter().filter(is_kept).filter_map(|kept| kept.id.parent()).collect();
    for resource in resources.iter_mut().filter(|resource| holds_data(resource) || holders.contains(&resource.id)) {
        if let Some(own) = object_at(&mut resource.fields, "tags") {
            own.insert(tags::RESOURCE_POLICY.to_owned(), "keep".into());
        }
    }
    Ok(resources)
}

/// Each object, with its resource's link. Secrets come first, since a workload may start as soon as it is there.
pub(crate) fn objects(
    spec: &Spec,
    chart: &ReleaseChart,
    resources: &[Resource],
) -> Result<Vec<(Value, Option<String>)>, String> {
    let mut problems = Vec::new();
    let mut objects = render::objects(resources, chart.namespace.as_deref(), &mut problems);
    first_of(&problems, &[Severity::Error])?;
    for object in &mut objects {
        drop_nulls(object);
    }
    if objects.iter().any(|object| object["metadata"]["namespace"].as_str() != chart.namespace.as_deref()) {
        return Err("the chart puts an object in another namespace".to_owned());
    }
    let mut members: Vec<_> =
        objects.into_iter().zip(resources).map(|(object, resource)| (object, Some(resource.id.path()))).collect();
    members.sort_by_key(|(object, _)| object["kind"] != "Secret");
    if let Some(connection) = &spec.connection {
        if members
            .iter()
            .any(|(object, _)| object["kind"] == "Secret" && ObjectMeta::of(object).name == connection.secret)
        {
            return Err(format!("spec.connection.secret: the chart has a secret {} too", connection.secret));
        }
        members.push((connection_secret(connection, chart, resources)?, None));
    }
    Ok(members)
}

fn first_of(problems: &[Problem], severities: &[Severity]) -> Result<(), String> {
    let found = problems.iter().find(|problem| severities.contains(&problem.severity));
    found.map_or(Ok(()), |problem| Err(format!("{}: {}", problem.origin, problem.message)))
}

fn connection_secret(connection: &Connection, chart: &ReleaseChart, resources: &[Resource]) -> Result<Value, String> {
    let words = [("${name}", Some(&chart.name)), ("${org}", chart.org.as_ref()), ("${gvc}", chart.gvc.as_ref())];
    let mut data = Object::new();
    for (key, template) in &connection.keys {
        let mut value = template.clone();
        for (word, filling) in words {
            if let Some(filling) = filling {
                value = value.replace(word, filling);
            }
        }
        if value.contains("${") {
            return Err(format!(
                "spec.connection.keys.{key}: only a name, org and gvc that are known can be filled in"
            ));
        }
        if let Some(reference) = value.strip_prefix("cpln://secret/") {
            let (name, field) = reference.split_once('.').unwrap_or((reference, "payload"));
            let secret = resources.iter().find(|resource| resource.id.kind.has_secret_data && resource.id.name == name);
            let Some(found) = secret.and_then(|secret| secret.fields.get("data")?.get(field)) else {
                return Err(format!("spec.connection.keys.{key}: the chart has no secret {name} with the key {field}"));
            };
            value = tags::as_text(found);
        }
        data.insert(key.clone(), BASE64_STANDARD.encode(value).into());
    }
    let metadata = json!({"name": connection.secret, "namespace": chart.namespace});
    Ok(json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "data": data}))
}
