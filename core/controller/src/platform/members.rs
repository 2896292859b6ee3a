//! A Release's rendered chart to the objects that it owns.

use std::collections::HashSet;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::spec::{Connection, Spec};
use aileron_manifest::json::drop_nulls;
use aileron_manifest::read::{self, Defaults};
use aileron_manifest::resource::{Resource, object_at};
use aileron_manifest::{render, tags};
use aileron_protocol::chart::ReleaseChart;
use aileron_protocol::{Problem, Severity};
use aileron_protocol::{Setting, Source};
use aileron_reconcile::release;

/// The resources, with what protects their data and redeploys their readers.
pub(super) fn resources(spec: &Spec, chart: &ReleaseChart, text: &str) -> Result<Vec<Resource>, String> {
    let [org, gvc] = [&chart.org, &chart.gvc].map(|it| it.clone().map(|value| Setting { value, from_flag: false }));
    let defaults = Defaults { org_optional: org.is_none(), org, gvc, gvc_optional: false };
    let reading = read::read([Source { name: "the rendered chart".to_owned(), bytes: text.into() }], &defaults);
    // What is skipped may be a Secret without its label, and what is missing is pruned.
    first_of(&reading.problems, &[Severity::Error, Severity::Skipped])?;
    let mut resources = reading.resources;
    if resources.is_empty() {
        return Err("the chart renders no resource".to_owned());
    }
    release::stamp_with_own_secrets(&mut resources);
    let holds_data = |it: &Resource| it.id.kind.stores_data && !spec.delete_volume_sets;
    let holders: HashSet<_> = resources
        .iter()
        .filter(|it| holds_data(it) || tags::is_kept(&it.fields) == Ok(true))
        .filter_map(|it| it.id.parent())
        .collect();
    for resource in resources.iter_mut().filter(|it| holds_data(it) || holders.contains(&it.id)) {
        if let Some(own) = object_at(&mut resource.fields, "tags") {
            own.insert(tags::RESOURCE_POLICY.to_owned(), "keep".into());
        }
    }
    Ok(resources)
}

/// Each object, with its resource's link. Secrets come first, since a workload may start as soon as it is there.
pub(super) fn objects(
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
        objects.into_iter().zip(resources).map(|(object, it)| (object, Some(it.id.path()))).collect();
    members.sort_by_key(|(object, _)| object["kind"] != "Secret");
    if let Some(connection) = &spec.connection {
        if members
            .iter()
            .any(|(object, _)| object["kind"] == "Secret" && object["metadata"]["name"] == connection.secret)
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
    let fill = |(key, template): (&String, &String)| {
        let words = [("${name}", Some(&chart.name)), ("${org}", chart.org.as_ref()), ("${gvc}", chart.gvc.as_ref())];
        let text = words
            .iter()
            .fold(template.clone(), |text, (word, value)| value.map_or(text.clone(), |it| text.replace(word, it)));
        let value = match text.strip_prefix("cpln://secret/") {
            _ if text.contains("${") => {
                return Err(format!(
                    "spec.connection.keys.{key}: only a name, org and gvc that are known can be filled in"
                ));
            }
            None => text,
            Some(reference) => {
                let (name, field) = reference.split_once('.').unwrap_or((reference, "payload"));
                let secret = resources.iter().find(|it| it.id.kind.has_secret_data && it.id.name == name);
                let value = secret.and_then(|it| it.fields.get("data")?.get(field)).map(tags::as_text);
                value.ok_or_else(|| {
                    format!("spec.connection.keys.{key}: the chart has no secret {name} with the key {field}")
                })?
            }
        };
        Ok((key.clone(), Value::from(BASE64_STANDARD.encode(value))))
    };
    let data = connection.keys.iter().map(fill).collect::<Result<Value, String>>()?;
    Ok(
        json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": connection.secret, "namespace": chart.namespace}, "data": data}),
    )
}
