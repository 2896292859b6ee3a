//! A small reader of projects, which shares no code with their writer.

use std::collections::HashSet;

use aileron_lint::{Level, Settings};
use aileron_manifest::read::{Defaults, read};
use aileron_manifest::resource::{Resource, lint_alone};
use aileron_model::{document, typing};
use aileron_protocol::{Setting, Source};
use aileron_scaffold::Scaffold;
use serde_json::Value;

pub fn text<'a>(scaffold: &'a Scaffold, path: &str) -> &'a str {
    &scaffold.files.iter().find(|file| file.path == path).unwrap_or_else(|| panic!("no {path}")).text
}

pub fn documents(text: &str) -> Vec<Value> {
    let mut values = Vec::new();
    document::read(text.as_bytes(), |node| values.push(typing::as_kubectl_reads(&node))).expect(text);
    values
}

pub fn project(scaffold: &Scaffold) -> Value {
    documents(text(scaffold, "aileron.yaml")).remove(0)
}

pub fn has_note(scaffold: &Scaffold, words: &str) -> bool {
    scaffold.notes.iter().any(|note| note.contains(words))
}

fn fill_text(text: &str, value_of: &dyn Fn(&str) -> String) -> String {
    let Some((before, rest)) = text.split_once("${{") else { return text.to_owned() };
    if let Some(before) = before.strip_suffix('$') {
        return [before, "${{", &fill_text(rest, value_of)].concat();
    }
    let (name, rest) = rest.split_once("}}").unwrap();
    [before, &value_of(name.trim()), &fill_text(rest, value_of)].concat()
}

fn fill(value: &Value, value_of: &dyn Fn(&str) -> String) -> Value {
    match value {
        Value::String(text) => fill_text(text, value_of).into(),
        Value::Array(items) => items.iter().map(|item| fill(item, value_of)).collect(),
        Value::Object(map) => map.iter().map(|(key, item)| (fill_text(key, value_of), fill(item, value_of))).collect(),
        other => other.clone(),
    }
}

pub struct Filled {
    pub resources: Vec<Resource>,
    shared: Vec<Value>,
}

impl Filled {
    /// Lint finds no error in it.
    pub fn of(scaffold: &Scaffold, name: &str, secrets: &[(&str, &str)]) -> Filled {
        let project = project(scaffold);
        let suffix_of = |key: &str| if key == name { Some("") } else { name.strip_prefix(key.strip_suffix('*')?) };
        let mut all = project["environments"].as_object().unwrap().iter();
        let (suffix, own) = all.find_map(|(key, own)| Some((suffix_of(key)?, own))).unwrap();
        let of_name = |key: &str| if key == "env.name" { name } else { suffix }.to_owned();
        let [org, gvc] = ["org", "gvc"].map(|key| fill_text(own[key].as_str().unwrap(), &of_name));
        let of_environment = |key: &str| match key {
            "env.org" => org.clone(),
            "env.gvc" => gvc.clone(),
            "env.name" | "env.suffix" => of_name(key),
            _ => secrets.iter().find(|(name, _)| key == format!("secrets.{name}")).expect(key).1.to_owned(),
        };
        let value_of = |key: &str| match key.strip_prefix("vars.") {
            Some(key) => {
                fill_text(own["vars"][key].as_str().or(project["vars"][key].as_str()).expect(key), &of_environment)
            }
            None => of_environment(key),
        };

        let mut sources = Vec::new();
        for folder in [&project, own].into_iter().filter_map(|owner| owner["sources"].as_array()).flatten() {
            for file in scaffold.files.iter().filter(|file| file.path.starts_with(folder.as_str().unwrap())) {
                for document in documents(&file.text) {
                    let bytes = fill(&document, &value_of).to_string().into();
                    sources.push(Source { name: file.path.clone(), bytes });
                }
            }
        }
        let setting = |value: &String| Some(Setting { value: value.clone(), from_flag: true });
        let reading = read(sources, &Defaults { org: setting(&org), gvc: setting(&gvc), ..Defaults::default() });
        assert!(reading.problems.is_empty(), "{:?}", reading.problems);
        for resource in &reading.resources {
            for finding in lint_alone(resource, &Settings::default()) {
                assert!(finding.level != Level::Error, "{}: {}", resource.id, finding.message);
            }
        }
        let shared = fill(&own["shared"], &value_of).as_array().cloned().unwrap_or_default();
        Filled { resources: reading.resources, shared }
    }

    pub fn get(&self, kind: &str, name: &str) -> Value {
        let found = self.resources.iter().find(|resource| resource.id.kind.name == kind && resource.id.name == name);
        found.unwrap_or_else(|| panic!("no {kind} {name}")).fields.clone().into()
    }

    pub fn names(&self, kind: &str) -> Vec<&str> {
        let ids = self.resources.iter().map(|resource| &resource.id);
        let mut names: Vec<&str> = ids.filter(|id| id.kind.name == kind).map(|id| id.name.as_str()).collect();
        names.sort();
        names
    }
}

/// No two of these environments write the same resource.
pub fn assert_apart(scaffold: &Scaffold, names: &[&str]) {
    let mut written = HashSet::new();
    for name in names {
        let Filled { resources, shared } = Filled::of(scaffold, name, &[]);
        for Resource { id, .. } in resources {
            let is_shared = shared.contains(&format!("//{}/{}", id.kind.name, id.name).into());
            assert!(is_shared || written.insert(id.path()), "{name} also writes {id}");
        }
    }
}
