//! Reading, translating, comparing and ordering, through the public interface.
#![allow(clippy::unwrap_used)]

mod ciphertext;
mod comparing;
mod empty_files;
mod ordering;
mod other_files;
mod reading;
mod translating;
mod workloads;

use aileron_manifest::read::{Defaults, Reading, read};
use aileron_manifest::render::{Form, render};
use aileron_manifest::resource::Resource;
use aileron_model::Object;
use aileron_protocol::command::Syntax;
use aileron_protocol::{Origin, Problem, Setting, Source};
use serde_json::Value;

const CRD: Form = Form::Crd { namespace: None };

fn variable(value: &str) -> Option<Setting> {
    Some(Setting { value: value.to_owned(), from_flag: false })
}

fn read_with(text: &str, defaults: &Defaults) -> Reading {
    read([Source { name: "in.yaml".into(), bytes: text.into() }], defaults)
}

/// In org `o` and GVC `g`, unless it says otherwise.
fn reading(text: &str) -> Reading {
    read_with(text, &Defaults { org: variable("o"), gvc: variable("g"), org_optional: false, gvc_optional: false })
}

fn resources(text: &str) -> Vec<Resource> {
    let reading = reading(text);
    assert_eq!(reading.problems, []);
    reading.resources
}

fn resource(text: &str) -> Resource {
    resources(text).remove(0)
}

/// Each problem as `LINE:COLUMN message`.
fn problems(reading: &Reading) -> Vec<String> {
    let line = |Problem { origin: Origin { position, .. }, message, .. }: &Problem| {
        format!("{}:{} {message}", position.line, position.column)
    };
    reading.problems.iter().map(line).collect()
}

fn rendered(text: &str, form: &Form) -> Value {
    serde_json::from_str(&render(&resources(text), form, Syntax::Json).text).unwrap()
}

fn yaml(text: &str) -> Value {
    serde_yaml::from_str(text).unwrap()
}

fn object(text: &str) -> Object {
    serde_yaml::from_str(text).unwrap()
}
