//! A whole command shows no secret, whether it is in the input, the values or the release's history.

use aileron_commands::export::{self, Format, Output};
use aileron_manifest::render::Form;
use aileron_protocol::chart::RenderRequest;

use super::command::{Chart, apply, upgrade};
use super::generated::secret;
use super::org::Org;
use crate::resources;

fn workload(argument: &str) -> String {
    format!("---\nkind: workload\nname: cli\nspec:\n  containers: [{{name: c, image: 'a:1', args: [{argument}]}}]\n")
}

#[test]
fn a_password_that_leaves_the_release_is_not_shown() {
    let (draw, uses) = ("{{- $p := randAlphaNum 20 }}\n", workload("-a, '{{ $p }}'"));
    let given = "{{- $p := \"canary-1\" }}\n";
    let login = secret("login", &[("password", "$p")]);
    let other = secret("login", &[("user", "\"app\"")]);
    for (first, stays) in [([draw, &login], ""), ([given, &login], ""), ([given, &login], &other), ([draw, ""], "")] {
        let mut org = Org::new();
        upgrade(&Chart::of(&(first.concat() + &uses))).succeeds(&mut org);
        let password = org.get("gvc/g/workload/cli")["spec"]["containers"][0]["args"][1].clone();
        let next = workload("-b") + stays;
        let said = format!("{:?}", upgrade(&Chart::of(&next)).flag("--dry-run").run(&mut org));
        assert!(said.contains("(sensitive)") && !said.contains(password.as_str().unwrap()), "{said}");
    }
}

#[test]
fn nor_is_one_that_leaves_a_release_of_manifests() {
    let mut org = Org::new();
    let login = "---\n{kind: secret, name: login, type: dictionary, data: {password: canary-1}}";
    apply(&(workload("-a, canary-1") + login)).release("r").succeeds(&mut org);
    let said = format!("{:?}", apply(&workload("-b")).release("r").flag("--dry-run").succeeds(&mut org));
    assert!(said.contains("(sensitive)") && !said.contains("canary"), "{said}");
}

fn with_values(templates: Vec<(&'static str, String)>) -> Chart {
    let set = ["db.password=canary\"1", "url=pg://u:canary-2@h", "team=payments"];
    Chart { templates, set: set.map(str::to_owned).into() }
}

#[test]
fn notes_show_no_credential_among_the_values() {
    let notes = "{{ .Values.db.password }} {{ .Values.team }} {{ .Values.url }}";
    let chart = with_values(vec![("all.yaml", workload("-b")), ("NOTES.txt", notes.to_owned())]);
    assert_eq!(upgrade(&chart).succeeds(&mut Org::new()).notes, "(sensitive) payments pg://u:(sensitive)@h");
}

#[test]
fn nor_does_a_templates_error() {
    let template =
        r#"{{ fail (printf "%s %q %s %s" .Values.db.password .Values.db.password .Values.team .Values.url) }}"#;
    let chart = with_values(vec![("all.yaml", template.to_owned())]);
    let error = chart.render(&RenderRequest::default()).err().unwrap();
    assert!(error.ends_with(r#"(sensitive) "(sensitive)" payments pg://u:(sensitive)@h"#), "{error}");
}

#[test]
fn applying_an_export_keeps_the_checksum_and_the_random_text_that_it_lacks() {
    let (mut org, live) =
        (Org::new(), workload("-a, XsVbP2hO9qFAgLUbBtkI") + "tags: {checksum/config: e100831094257196}");
    apply(&live).succeeds(&mut org);
    org.take_writes();
    let format = Format::Manifests(Form::Cpln);
    let output = Output { format, is_folder: false, is_live: true, reveal: false, keep: false };
    let exported = export::files(resources(&live), &output).0.remove(0).text;
    assert!(!exported.contains("XsVb") && !exported.contains("e1008"), "{exported}");
    apply(&exported).succeeds(&mut org);
    assert_eq!(org.take_writes(), [""; 0]);
}
