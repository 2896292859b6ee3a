//! A workload's manifest, with the identity and the policy that let it read its secrets.

use std::collections::BTreeSet;

use aileron_model::kind::Kind;
use aileron_model::typing;
use serde_json::{Value, json};

use super::container::{Writer, set};
use super::detect::Detector;
use super::names::{Allocator, Names};
use super::secrets::Secrets;
use super::{Manifest, clamp, firewall, tags};
use crate::app::{App, Protocol, Scale, Workload};
use crate::report::Rule;
use crate::source::Field;

/// The source has no limit on a request, and the platform's default is 5 seconds.
const LONGEST_REQUEST: u64 = 600;
const LONGEST_GRACE: u64 = 900;
const LONGEST_RUN: u64 = 86_400;
const MOST_TARGET_LINKS: usize = 200;
/// Its traffic would pass by the firewall.
const PROXY_USER: u32 = 1337;

pub struct Context<'c, 'a> {
    pub app: &'c App<'a>,
    pub names: &'c Names,
    pub volume_sets: &'c [Manifest<'a>],
    pub detector: &'c Detector,
}

pub fn write<'a>(
    index: usize,
    context: &Context<'_, 'a>,
    secrets: &mut Secrets,
    policies: &mut Allocator,
) -> Vec<Manifest<'a>> {
    let (workload, name) = (&context.app.workloads[index], &context.names.workloads[index]);
    let (at, mut spec) = (workload.name.at, write_spec(workload, context, secrets));
    if let Some(at) = workload.one_off {
        let help =
            format!("start it with `aileron run {name} --gvc {}`, or name it in `deploy.before`", context.names.gvc);
        at.warn(Rule::ManualJob, format!("{name} is a suspended cron workload, and does not run by itself"), help);
    }
    let mut is_sensitive = has_credential(&http_probes(&spec), context.detector);
    for field in &workload.overrides {
        is_sensitive |= replace(*field, &mut spec, context.detector);
    }
    if is_sensitive {
        let message = "an HTTP probe or `x-cpln` holds a credential, so the workload is kept with the secret values";
        at.warn(Rule::MovedSecret, message, "remove the credential, to commit the workload");
    }

    let mut manifests = Vec::new();
    let read = secrets_in(&spec);
    if !read.is_empty() && spec["identityLink"].is_null() {
        manifests.push(Manifest::new("identity", name, json!({}), at));
        spec["identityLink"] = format!("//gvc/{}/identity/{name}", context.names.gvc).into();
    }
    let identity = spec["identityLink"]
        .as_str()
        .unwrap_or_default()
        .replace("//identity/", &format!("//gvc/{}/identity/", context.names.gvc));
    for some in Vec::from_iter(&read).chunks(MOST_TARGET_LINKS) {
        let links: Vec<String> = some.iter().map(|secret| format!("//secret/{secret}")).collect();
        let binding = json!({"permissions": ["reveal"], "principalLinks": [identity]});
        let fields = json!({"targetKind": "secret", "targetLinks": links, "bindings": [binding]});
        manifests.push(Manifest::new(
            "policy",
            &context.names.in_org(&format!("{name}-secrets"), policies),
            fields,
            at,
        ));
    }
    for secret in &read {
        secrets.add_reader(secret, index);
    }
    let mut fields = json!({});
    set(&mut fields, "tags", tags::write(workload, context.detector).into());
    fields["spec"] = spec;
    manifests.push(Manifest { is_sensitive, ..Manifest::new("workload", name, fields, at) });
    manifests.into_iter().map(|manifest| Manifest { owner: Some(name.clone()), ..manifest }).collect()
}

fn write_spec(workload: &Workload, context: &Context, secrets: &Secrets) -> Value {
    let (at, is_stateful) = (workload.name.at, workload.is_stateful);
    let (names, scratch_names, scratch) = Default::default();
    let mut writer = Writer { secrets, volume_sets: context.volume_sets, is_stateful, names, scratch_names, scratch };
    let containers: Value = workload.containers.iter().map(|container| writer.write(container)).collect();
    let kind = if workload.job.is_some() {
        "cron"
    } else if is_stateful {
        "stateful"
    } else {
        "standard"
    };
    let mut spec = Value::from_iter([("type", kind.into()), ("containers", containers)]);

    let mut options = json!({"capacityAI": false});
    match &workload.job {
        Some(job) => spec["job"] = write_job(job.clone().into(), at),
        None => options["autoscaling"] = write_scale(&workload.scale, at),
    }
    if workload.ports().any(|port| !matches!(port.protocol, Protocol::Tcp | Protocol::Unknown)) {
        options["timeoutSeconds"] = LONGEST_REQUEST.into();
    }
    set(&mut options, "suspend", json!(workload.is_suspended.then_some(true)));
    spec["defaultOptions"] = options;
    spec["firewallConfig"] = firewall::write(workload, context.names);
    set(&mut spec, "rolloutOptions", write_rollout(workload));
    set(&mut spec, "securityOptions", write_security(workload));
    spec
}

fn write_job(mut job: Value, at: Field) -> Value {
    if let Some(limit) = job["historyLimit"].as_u64() {
        job["historyLimit"] = clamp(at, "historyLimit", limit, 1, 10).into();
    }
    // A shorter deadline would stop a run that was meant to go on.
    if job["activeDeadlineSeconds"].as_u64().is_some_and(|seconds| seconds > LONGEST_RUN) {
        job.as_object_mut().map(|job| job.shift_remove("activeDeadlineSeconds"));
        at.warn(
            Rule::Unsupported,
            "`activeDeadlineSeconds` is left out: the platform takes at most a day",
            "have the job end itself",
        );
    }
    job
}

fn write_scale(Scale { min, max, targets }: &Scale, at: Field) -> Value {
    let target = |(metric, percent): &(&str, u32)| {
        let percent = clamp(at, "target", (*percent).into(), 1, 100);
        json!({"metric": metric, "target": percent})
    };
    let mut written = match &targets[..] {
        [] => json!({"metric": "disabled"}),
        [only] => target(only),
        several => json!({"multi": several.iter().map(target).collect::<Value>()}),
    };
    (written["minScale"], written["maxScale"]) = ((*min).into(), (*max).into());
    written
}

fn write_rollout(workload: &Workload) -> Value {
    let (mut rollout, at) = (workload.rollout.clone(), workload.name.at);
    if let Some(grace) = rollout.get_mut("terminationGracePeriodSeconds") {
        *grace =
            clamp(at, "terminationGracePeriodSeconds", grace.as_u64().unwrap_or_default(), 0, LONGEST_GRACE).into();
    }
    if workload.is_stateful && rollout.shift_remove("maxUnavailableReplicas").is_some() {
        rollout.shift_remove("maxSurgeReplicas");
        at.warn(
            Rule::Adjusted,
            "it is stateful, so its replicas are replaced one by one, whatever its strategy",
            "expect a pause at each deploy of one replica",
        );
    }
    rollout.into()
}

fn write_security(workload: &Workload) -> Value {
    let mut options = json!({});
    for (key, setting) in [("runAsUser", workload.user), ("filesystemGroupId", workload.file_group)] {
        match setting {
            Some((PROXY_USER, at)) if key == "runAsUser" => {
                at.error(
                    Rule::Unsupported,
                    format!("the user {PROXY_USER} is left out: it is the platform's proxy's"),
                    "choose another",
                );
            }
            Some((id @ 1..=65_534, _)) => options[key] = id.into(),
            Some((id, at)) => {
                at.warn(
                    Rule::Unsupported,
                    format!("`{key}` cannot be {id}, so the image's own holds"),
                    "check the image's USER",
                );
            }
            None => {}
        }
    }
    options
}

/// As in `cpln stack`, a key of `x-cpln` replaces that of the `spec`. Gives whether it holds a credential.
fn replace(field: Field, spec: &mut Value, detector: &Detector) -> bool {
    let (key, schema) = (field.key(), Kind::named("workload").and_then(|kind| kind.schema().known("spec")));
    let schema = schema.and_then(|spec| spec.known(key)).unwrap_or(aileron_model::schema::Field::any());
    let value = typing::to_value(&field.document(), schema).map_err(|error| field.refuse(error)).unwrap_or_default();
    if !spec[key].is_null() {
        field.warn(
            Rule::Adjusted,
            format!("this replaces all of the `{key}` that was converted"),
            "check that it has all that the service needs",
        );
    }
    let is_sensitive = has_credential(&value, detector);
    if let Some(spec) = spec.as_object_mut() {
        _ = if value.is_null() { spec.shift_remove(key) } else { spec.insert(key.to_owned(), value) };
    }
    is_sensitive
}

fn containers(spec: &Value) -> impl Iterator<Item = &Value> {
    spec["containers"].as_array().into_iter().flatten()
}

fn http_probes(spec: &Value) -> Value {
    let checks = |container: &Value| ["readinessProbe", "livenessProbe"].map(|key| container[key]["httpGet"].clone());
    containers(spec).flat_map(checks).collect()
}

fn has_credential(value: &Value, detector: &Detector) -> bool {
    match value {
        Value::Array(items) => {
            let words: Vec<&str> = items.iter().filter_map(Value::as_str).collect();
            detector.find_in_words(&words).iter().any(|found| !found.is_empty())
                || items.iter().any(|item| has_credential(item, detector))
        }
        Value::Object(map) => map.iter().any(|(key, child)| match (child, value["name"].as_str()) {
            (Value::String(text), Some(name)) if key == "value" => !detector.find(name, text).is_empty(),
            (Value::String(text), _) => !detector.find(key, text).is_empty(),
            _ => has_credential(child, detector),
        }),
        _ => false,
    }
}

/// From the finished `spec`, so that what `x-cpln` reads counts too.
fn secrets_in(spec: &Value) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for container in containers(spec) {
        for (list, key) in [("env", "value"), ("volumes", "uri")] {
            let uris = container[list]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(|item| item[key].as_str()?.strip_prefix("cpln://secret/"));
            names.extend(uris.map(|uri| uri.split('.').next().unwrap_or_default().to_owned()));
        }
    }
    names
}
