//! Resources as a Terraform or Pulumi project.

use std::collections::HashSet;

use aileron_manifest::order::{Direction, ReadyQueue, prerequisites};
use aileron_manifest::resource::{Resource, object_at};
use aileron_manifest::{tags, tidy};
use aileron_model::Object;
use aileron_protocol::{Origin, Problem, Severity};
use aileron_provider::{Program, Subject};
use serde_json::{Value, json};

use super::withhold::Withholder;
use super::{File, Language, Output};

/// The directives that a program has no use for, so that nothing is lost with them.
const UNNEEDED: [&str; 2] = [aileron_lint::IGNORE_TAG, tags::SENSITIVE_FIELDS];

pub(super) fn files(resources: Vec<Resource>, language: Language, output: &Output) -> (Vec<File>, Vec<Problem>) {
    if let Some(first) = resources.first()
        && let Some(other) = resources.iter().find(|resource| resource.id.org != first.id.org)
    {
        let message = format!(
            "{} is in org `{}` and {} in `{}`; a project is for one org",
            other.id, other.id.org, first.id, first.id.org
        );
        return (Vec::new(), vec![other.origin.report(Severity::Error, message)]);
    }
    let (before, mut problems) = (prerequisites(&resources, Direction::Write), Vec::new());
    let warning = |Resource { id, origin, .. }: &Resource, note: &str| {
        origin.report(Severity::Warning, format_args!("{id}: {note}"))
    };
    // Each after its prerequisites, and otherwise by kind.
    let order = ReadyQueue::new(&before, |index| resources[index].id.kind.rank()).into_order();
    let withholder = Withholder::new(&resources, output);
    let subject = |&index: &usize| {
        let resource = &resources[index];
        let Resource { id, fields, .. } = resource;
        let mut own = if output.is_live { fields.clone() } else { as_stored(resource) };
        if let Some(Value::Object(marks)) = own.get_mut("tags") {
            for key in marks.keys().filter(|key| key.starts_with(tags::PREFIX) && !UNNEEDED.contains(&key.as_str())) {
                problems.push(warning(resource, &format!("the provider has nothing like `{key}`")));
            }
            marks.retain(|key, _| !key.starts_with(tags::PREFIX));
        }
        let after = before.resources_before(index).map(|earlier| resources[earlier].id.clone()).collect();
        let after_grants = before.joins_before(index).collect();
        let (is_kept, mut secret_texts) = (output.keep || tags::is_kept(fields) == Ok(true), HashSet::new());
        withholder.collect(&own.clone().into(), id.kind.schema(), "", &mut secret_texts);
        Subject { id: id.clone(), fields: own, after, after_grants, is_kept, secret_texts }
    };
    let subjects: Vec<Subject> = order.iter().map(subject).collect();
    let ids = |members: &Vec<usize>| members.iter().map(|member| &resources[*member].id).collect();
    let grants: Vec<Vec<_>> = before.joins().iter().map(ids).collect();
    let (program, notes) = Program::new(&subjects, &grants, output.is_live, output.reveal);
    for (&index, notes) in order.iter().zip(notes) {
        problems.extend(notes.iter().map(|note| warning(&resources[index], note)));
    }
    if program.variable_count() > 0 && !(output.reveal && output.is_folder) {
        let flags = if output.is_live { "--reveal and --out-dir write" } else { "--out-dir writes" };
        let message =
            format!("secret values are variables here, which you must set; {flags} them to files of their own");
        problems.push(Origin::default().report(Severity::Warning, message));
    }
    (program.files(language), problems)
}

/// With the defaults that the platform would choose, where the provider would choose others.
fn as_stored(Resource { id, fields, .. }: &Resource) -> Object {
    let mut fields = tidy::fields_of(fields, id, tidy::KeepFields::Defaults);
    let Some(Value::Object(spec)) = fields.get_mut("spec") else { return fields };
    let workload_type = spec.get("type").and_then(Value::as_str).unwrap_or("serverless").to_owned();
    for (key, value) in spec {
        let one = std::slice::from_mut(value);
        let blocks = if let [Value::Array(items)] = one { &mut items[..] } else { one };
        for block in blocks.iter_mut().filter_map(Value::as_object_mut) {
            match (id.kind.name, key.as_str()) {
                ("workload", "defaultOptions" | "localOptions") => complete_options(block, &workload_type),
                ("domain", "ports") if block.get("number").is_none_or(|number| number == 443) => {
                    _ = block.entry("tls").or_insert(json!({}))
                }
                _ => {}
            }
        }
    }
    fields
}

fn complete_options(options: &mut Object, workload_type: &str) {
    let scaling = options.get("autoscaling").cloned().unwrap_or_default();
    let is_multi = !scaling["multi"].is_null();
    let has_capacity_ai = !(["stateful", "vm"].contains(&workload_type) || is_multi || scaling["metric"] == "cpu");
    let metric = match (workload_type, options.entry("capacityAI").or_insert(has_capacity_ai.into())) {
        ("serverless", _) => "concurrency",
        ("standard", Value::Bool(true)) => "disabled",
        _ => "cpu",
    };
    if let Some(scaling) = object_at(options, "autoscaling").filter(|_| !is_multi) {
        scaling.entry("metric").or_insert(metric.into());
    }
}
