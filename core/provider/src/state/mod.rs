//! The way back: what `terraform show -json` prints of a state or a plan, as manifests.

mod marks;
mod unknown;

use std::collections::{BTreeSet, HashMap};

use aileron_model::kind::{Kind, Scope};
use aileron_model::path::{FieldPath, Step};
use serde_json::{Value, json};

use crate::paths::{merge, nested, put, take};
use crate::table::{Line, Options, Shape, Table, table_for, tables};

/// One resource.
#[derive(Debug)]
pub struct Found {
    /// Its address in Terraform.
    pub address: String,
    /// In the `cpln` form.
    pub manifest: Value,
    /// The fields that belong to resources of the provider's which are not there, such as an org's logging.
    pub unmanaged: Vec<&'static str>,
    /// The fields that Terraform marks as sensitive, other than a secret's data.
    pub sensitive: Vec<FieldPath>,
    /// The fields that a plan sets but does not know yet.
    pub unknown: Vec<FieldPath>,
}

/// What was found.
#[derive(Debug, Default)]
pub struct State {
    /// In the order of the table of kinds.
    pub resources: Vec<Found>,
    /// The addresses of the provider's resources that are of no kind of ours.
    pub skipped: Vec<String>,
    /// `ADDRESS.ATTRIBUTE` of what a plan sets but does not know yet.
    pub unknown: Vec<String>,
    /// The texts that Terraform marks as sensitive, before the plan and after it.
    pub sensitive: BTreeSet<String>,
}

/// `org` names a `cpln_org` that a plan has no name for.
pub fn read(shown: &Value, org: Option<&str>) -> State {
    let mut instances = Vec::new();
    collect(&shown.get("planned_values").unwrap_or(&shown["values"])["root_module"], &mut instances);
    let (unknown, with_unknowns) = unknown::resolve(shown, &mut instances);
    let mut found = State { unknown, ..assemble(&instances, org) };

    let mut earlier = Vec::new();
    collect(&shown["prior_state"]["values"]["root_module"], &mut earlier);
    for instance in earlier.iter().chain(&instances) {
        marked(&instance["values"], &instance["sensitive_values"], &mut found.sensitive);
    }
    // Some versions mark a value only in its change.
    let changes = changes(shown);
    for instance in &mut instances {
        let change = changes.get(text(&instance["address"])).map_or(&Value::Null, |change| &change["change"]);
        marked(&change["before"], &change["before_sensitive"], &mut found.sensitive);
        marked(&instance["values"], &change["after_sensitive"], &mut found.sensitive);
        let marks = instance["sensitive_values"].take();
        marks::alter_marked(&mut instance["values"], &marks);
        marks::alter_marked(&mut instance["values"], &change["after_sensitive"]);
    }

    let by_address = |altered: &[Value]| -> HashMap<_, _> {
        assemble(altered, org).resources.into_iter().map(|found| (found.address, found.manifest)).collect()
    };
    let (sensitive_copies, unknown_copies) = (by_address(&instances), by_address(&with_unknowns));
    for Found { address, manifest, sensitive, unknown, .. } in &mut found.resources {
        let differences = |altered: &Value| marks::differences(manifest, altered);
        *unknown = unknown_copies.get(address).map(differences).unwrap_or_default();
        *sensitive = sensitive_copies.get(address).map(differences).unwrap_or_default();
        if Kind::named(text(&manifest["kind"])).is_some_and(|kind| kind.has_secret_data) {
            sensitive.retain(|path| path.0.first().and_then(Step::name) != Some("data"));
        }
    }
    found
}

/// A plan's changes, by address.
fn changes(plan: &Value) -> HashMap<&str, &Value> {
    items(&plan["resource_changes"]).iter().map(|change| (text(&change["address"]), change)).collect()
}

/// The resources that the instances stand for, and the instances that are skipped.
fn assemble(instances: &[Value], org: Option<&str>) -> State {
    let mut found = State::default();
    for instance in instances.iter().filter(|instance| table_for(text(&instance["type"])).is_none()) {
        found.skipped.push(text(&instance["address"]).to_owned());
    }

    // An org's logging and a domain's routes are resources of their own to the provider, and come after their owner.
    let mut owners: HashMap<String, usize> = HashMap::new();
    for table in tables() {
        for instance in instances.iter().filter(|instance| instance["type"] == table.terraform_type) {
            let (manifest, address) =
                (manifest(table, &instance["values"], org), text(&instance["address"]).to_owned());
            let identity = json!([table.kind.name, manifest["gvc"], manifest["name"]]).to_string();
            let is_part = table.options.has("readonly") || table.kind.scope == Scope::Platform;
            match owners.get(&identity) {
                Some(index) if is_part => merge(&mut found.resources[*index].manifest, manifest),
                // Alone it would read as a domain with no other route.
                _ if table.options.has("readonly") => found.skipped.push(address),
                _ => {
                    owners.insert(identity, found.resources.len());
                    let unmanaged = unmanaged(table.kind, instances);
                    let (sensitive, unknown) = Default::default();
                    found.resources.push(Found { address, manifest, unmanaged, sensitive, unknown });
                }
            }
        }
    }
    found
}

/// `marks` has the shape of `value`, down to a `true` that covers all below it.
fn marked(value: &Value, marks: &Value, found: &mut BTreeSet<String>) {
    let is_all = marks == true;
    match value {
        Value::String(text) if is_all && !text.is_empty() => _ = found.insert(text.clone()),
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                marked(item, if is_all { marks } else { &marks[index] }, found);
            }
        }
        Value::Object(entries) => {
            for (key, child) in entries {
                marked(child, if is_all { marks } else { &marks[key] }, found);
            }
        }
        _ => {}
    }
}

fn unmanaged(kind: &Kind, instances: &[Value]) -> Vec<&'static str> {
    let at_most_two_steps = |path: &'static str| path.match_indices('.').nth(1).map_or(path, |(at, _)| &path[..at]);
    let mut fields = BTreeSet::new();
    for table in tables().iter().filter(|table| kind.scope == Scope::Platform && table.kind == kind) {
        if !instances.iter().any(|instance| instance["type"] == table.terraform_type) {
            let written = table.lines.iter().filter(|line| !line.options.has("readonly")).filter_map(|line| line.path);
            fields.extend(written.chain(table.joined_fields().map(|(one, _)| one)).map(at_most_two_steps));
        }
    }
    fields.into_iter().collect()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn collect(module: &Value, found: &mut Vec<Value>) {
    for resource in items(&module["resources"]) {
        let is_ours = resource["mode"] == "managed" && text(&resource["type"]).starts_with("cpln_");
        if is_ours && resource["values"].is_object() && resource["deposed_key"].is_null() {
            found.push(resource.clone());
        }
    }
    for child in items(&module["child_modules"]) {
        collect(child, found);
    }
}

fn manifest(table: &Table, values: &Value, org: Option<&str>) -> Value {
    let mut manifest = json!({"kind": table.kind.name});
    merge(&mut manifest, fields(&table.lines, values, values));
    if let Some(own) = text(&values["self_link"]).strip_prefix("/org/").and_then(|rest| rest.split_once('/')) {
        manifest["org"] = own.0.into();
    }
    if table.kind.scope == Scope::Platform {
        merge(&mut manifest, json!({"name": org}));
    }
    if let Some((one, many)) = table.joined_fields()
        && let Some((first, rest)) = take(&mut manifest, many).as_ref().and_then(|all| items(all).split_first())
    {
        put(&mut manifest, one, first.clone());
        if !rest.is_empty() {
            put(&mut manifest, many, rest.into());
        }
    }
    manifest
}

/// `top` is the whole resource's values.
fn fields(lines: &[Line], values: &Value, top: &Value) -> Value {
    let (mut out, mut implied) = (json!({}), Vec::new());
    for line in lines {
        let Some((path, value)) = line.path.zip(field(line, &values[line.name], top)) else { continue };
        implied.extend(line.options.implied());
        put(&mut out, path, value);
    }
    for (path, value) in implied {
        put(&mut out, path, value.map_or(json!({}), Value::from));
    }
    out
}

fn field(line: &Line, value: &Value, top: &Value) -> Option<Value> {
    let (options, group) = (&line.options, |values: &Value| fields(&line.lines, values, top));

    // What is not JSON stays text, for lint to point at.
    let parsed = |text: &str| serde_json::from_str(text).unwrap_or_else(|_| Value::from(text));
    Some(match (line.shape, value) {
        (_, Value::Null) => return None,
        (Shape::Block, _) => group(items(value).first()?),
        (Shape::Object, _) => group(value),
        (Shape::Blocks | Shape::Objects, _) if items(value).is_empty() => return None,
        (Shape::Blocks | Shape::Objects, _) => match options.get("pick") {
            Some(key) => items(value).iter().map(|item| nested(key, group(item))).collect(),
            None => items(value).iter().map(group).collect(),
        },
        (Shape::ObjectMap, _) => map_values(value, group),
        (Shape::Strings, _) => {
            items(value).iter().filter_map(|item| Some(link(options, item.as_str()?, top))).collect()
        }
        (Shape::Map, _) if options.has("pairs") => entries(value).map(pair).collect(),
        (Shape::Map, _) if let Some(path) = options.get("each") => {
            map_values(value, |inner| nested(path, inner.clone()))
        }
        (Shape::Map, _) => map_values(value, Value::clone),
        (Shape::Maps, _) if options.has("json") => {
            let is_json = |value: &Value| text(value).trim_start().starts_with(['{', '[']);
            let convert = |value: &Value| if is_json(value) { parsed(text(value)) } else { value.clone() };
            items(value).iter().map(|item| map_values(item, convert)).collect()
        }
        (_, Value::String(json)) if options.has("json") => parsed(json),
        (_, Value::String(joined)) if options.has("commas") => {
            joined.split(',').map(str::trim).filter(|part| !part.is_empty()).collect()
        }
        (_, Value::String(text)) => link(options, text, top).into(),
        (_, Value::Bool(is_on)) if options.has("flag") => is_on.then(|| json!({}))?,
        _ => value.clone(),
    })
}

fn map_values(map: &Value, convert: impl Fn(&Value) -> Value) -> Value {
    entries(map).map(|(key, value)| (key.clone(), convert(value))).collect()
}

fn pair((name, value): (&String, &Value)) -> Value {
    if value.is_null() { json!({"name": name}) } else { json!({"name": name, "value": value}) }
}

/// The provider takes some links as bare names, or without their org.
fn link(options: &Options, written: &str, top: &Value) -> String {
    let kind = options.get("name").map(|kind| if kind.starts_with('@') { text(&top["target_kind"]) } else { kind });
    match (kind, top["gvc"].as_str()) {
        _ if options.has("ref") => written.rsplit('/').next().unwrap_or_default().to_owned(),
        _ if written.starts_with('/') => written.to_owned(),
        (Some(kind), Some(gvc)) if Kind::named(kind).is_some_and(|kind| kind.scope == Scope::Gvc) => {
            format!("//gvc/{gvc}/{kind}/{written}")
        }
        (Some(kind), _) => format!("//{kind}/{written}"),
        _ if options.get("link") == Some("relative") => format!("//{written}"),
        _ => written.to_owned(),
    }
}
