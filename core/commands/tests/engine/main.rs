//! The engine, natively and through its public interface.
#![allow(clippy::unwrap_used, clippy::panic)]

#[path = "../driver/mod.rs"]
mod driver;
mod export;
mod gitops;
#[path = "../../../controller/tests/controller/given.rs"]
mod given;
mod input;
mod lint;
mod operator;
mod policy;
mod project_files;
mod properties;
mod safety;
#[allow(dead_code)]
#[path = "../../../reconcile/tests/reconcile/script.rs"]
mod script;
mod secrecy;
mod terraform_json;
mod waves;

use aileron_manifest::read::{Defaults, Reading, read};
use aileron_manifest::render::{Form, render};
use aileron_manifest::resource::Resource;
use aileron_protocol::command::Syntax;
use aileron_protocol::{Setting, Source};
use serde_json::Value;

const CRD: Form = Form::Crd { namespace: None };

/// How many cases a property test tries. An unoptimised build tries a tenth, unless `AILERON_ALL_CASES` is set.
fn cases(all: u32) -> u32 {
    if cfg!(debug_assertions) && std::env::var_os("AILERON_ALL_CASES").is_none() { all / 10 } else { all }
}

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

fn rendered(text: &str, form: &Form) -> Value {
    serde_json::from_str(&render(&resources(text), form, Syntax::Json).text).unwrap()
}

fn yaml(text: &str) -> Value {
    serde_yaml::from_str(text).unwrap()
}
