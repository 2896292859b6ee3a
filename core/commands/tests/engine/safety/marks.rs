//! Generated values in manifests that are printed, for the operator or a later `apply` to write.

use aileron_commands::start;
use aileron_manifest::render::Form;
use aileron_protocol::command::{Input, RenderTask, Syntax, Target};
use aileron_protocol::{Completion, Effect, JobError, Output, Task};
use aileron_reconcile::generated::printing::Unprintable;
use serde_json::Value;

use super::command::{Chart, apply};
use super::generated::{secret, url, value};
use super::org::Org;
use crate::driver::{self, drive, minimal_input};
use crate::{CRD, resources};

const DRAW: &str = "{{- $password := randAlphaNum 16 }}\n";

/// As a GitOps host prints it.
fn print(chart: &Chart, seed: Option<&[u8]>, form: &Form) -> Result<String, JobError> {
    let input = Input { lasting_seed: seed.map(Vec::from), ..minimal_input(vec![driver::chart()], "g") };
    let target = if *form == Form::Cpln { Target::Cpln } else { Target::Crd };
    let task = RenderTask { input, target, syntax: Syntax::Json, is_folder: false };
    let (end, _) = drive(start(Task::Render(task)), 0, |effect| {
        let Effect::Render(request) = effect else { panic!("it asks for {effect:?}") };
        Completion::Rendered(chart.render(&request).unwrap())
    });
    let Output::Text(text) = end? else { panic!() };
    Ok(text)
}

pub fn printed(chart: &Chart, seed: &str, form: &Form) -> String {
    print(chart, Some(seed.as_bytes()), form).unwrap()
}

fn manifests(template: &str, seed: &str) -> String {
    printed(&Chart::of(&format!("{DRAW}{template}")), seed, &Form::Cpln)
}

fn password_in(manifests: &str) -> Value {
    resources(manifests).iter().find(|resource| resource.id.name == "db").unwrap().fields["data"]["password"].clone()
}

#[test]
fn without_a_seed_a_chart_is_refused_if_a_draw_reaches_its_output() {
    let unseeded = |value| print(&Chart::of(&format!("{DRAW}{}", secret("db", &[("a", value)]))), None, &CRD);
    let cause = Unprintable::NoSeed("`data.a` of secret db".into());
    assert_eq!(unseeded("$password"), Err(JobError::Other(format!("chart: {cause}"))));
    assert!(unseeded("`given` | default $password").is_ok());
}

#[test]
fn a_printed_value_depends_only_on_the_seed_and_on_where_it_goes() {
    let db = secret("db", &[("password", "$password")]);
    let first = password_in(&manifests(&db, "seed"));
    let edited =
        format!("{}{DRAW}{db}{}", secret("a", &[("key", "randAlphaNum 16")]), secret("b", &[("url", &url("db"))]));
    let edited = Chart { templates: vec![("renamed.yaml", edited.replace("{{- ", "{{ "))], set: Vec::new() };
    assert_eq!(password_in(&printed(&edited, "seed", &Form::Cpln)), first);
    assert_ne!(password_in(&manifests(&db, "another")), first);
    assert_ne!(password_in(&manifests(&format!("{db}tags: {{aileron.cpln.io/regenerate: once}}\n"), "seed")), first);
}

#[test]
fn a_mark_says_where_a_value_is_and_nothing_of_what_it_is() {
    let template = secret("db", &[("url", &url("db")), ("user", "1")]) + &secret("fixed", &[("a", "1")]);
    let [marked, fixed] = &resources(&manifests(&template, "seed"))[..] else { panic!() };
    let mark = r#"{"version":1,"fields":{"data.url":{"at":[[15,31]]}}}"#;
    assert_eq!(marked.fields["tags"]["aileron.cpln.io/generated"], mark);
    assert_eq!(fixed.fields.get("tags"), None);
}

#[test]
fn a_marked_value_gives_way_to_the_live_one_unless_it_is_regenerated() {
    let template = |host| secret("db", &[("password", "$password"), ("url", &url(host))]);
    let mut org = Org::new();
    apply(&manifests(&template("old"), "seed")).succeeds(&mut org);
    let (password, reseeded) = (value(&org, "db", "password"), manifests(&template("new"), "another"));
    apply(&reseeded).succeeds(&mut org);
    assert_eq!(value(&org, "db", "password"), password);
    assert_eq!(value(&org, "db", "url"), format!("postgres://app:{password}@new/shop"));
    assert_eq!(org.get("secret/db")["tags"].get("aileron.cpln.io/generated"), None);

    apply(&reseeded).flag("--regenerate").succeeds(&mut org);
    assert_eq!(value(&org, "db", "password"), password_in(&reseeded));
}

#[test]
fn a_value_that_two_resources_share_is_never_kept_by_only_one() {
    let template = secret("db", &[("password", "$password")]) + &secret("client", &[("url", &url("db"))]);
    let mut org = Org::new();
    apply(&manifests(&template, "seed")).succeeds(&mut org);
    org.take_writes();
    apply(&manifests(&template, "seed")).succeeds(&mut org);
    assert!(apply(&manifests(&template, "another")).fails(&mut org).contains("would replace the live one"));
    assert_eq!(org.take_writes(), [""; 0]);
}

#[test]
fn a_mark_of_another_version_stops_the_write() {
    let mut org = Org::with("{kind: secret, name: db, type: dictionary, data: {password: live}}");
    let future = manifests(&secret("db", &[("password", "$password")]), "seed").replace(r#"\":1,"#, r#"\":2,"#);
    assert!(apply(&future).fails(&mut org).contains("aileron.cpln.io/generated"));
    assert_eq!(value(&org, "db", "password"), "live");
}
