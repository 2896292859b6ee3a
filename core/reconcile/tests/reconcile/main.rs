//! The reconciler and a release's records, against a scripted API or an org in memory.
#![allow(clippy::unwrap_used, clippy::panic)]

mod deleting;
#[allow(dead_code)]
#[path = "../../../commands/tests/driver/mod.rs"]
mod driver;
mod history;
#[allow(dead_code)]
mod org;
mod readiness;
mod retention;
mod script;
mod writing;

use aileron_manifest::read::{Defaults, read};
use aileron_manifest::resource::Resource;
use aileron_model::Object;
use aileron_protocol::{Setting, Source};
use serde_json::Value;

/// In org `o` and GVC `g`, unless it says otherwise.
fn resources(text: &str) -> Vec<Resource> {
    let [org, gvc] = ["o", "g"].map(|value| Some(Setting { value: value.to_owned(), from_flag: false }));
    let defaults = Defaults { org, gvc, org_optional: false, gvc_optional: false };
    let reading = read([Source { name: "in.yaml".into(), bytes: text.into() }], &defaults);
    assert_eq!(reading.problems, []);
    reading.resources
}

fn resource(text: &str) -> Resource {
    resources(text).remove(0)
}

fn yaml(text: &str) -> Value {
    serde_yaml::from_str(text).unwrap()
}

fn object(text: &str) -> Object {
    serde_yaml::from_str(text).unwrap()
}
