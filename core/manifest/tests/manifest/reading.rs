use aileron_manifest::read::{Defaults, read};
use aileron_protocol::{Setting, Severity, Source};

use crate::{problems, read_with, reading, resources, variable};

fn links(text: &str, defaults: &Defaults) -> Vec<String> {
    let reading = read_with(text, defaults);
    assert_eq!(problems(&reading), [""; 0]);
    reading.resources.iter().map(|resource| resource.id.path()).collect()
}

fn with_gvc(gvc: Option<Setting>) -> Defaults {
    Defaults { org: variable("o"), gvc, org_optional: false, gvc_optional: false }
}

#[test]
fn lists_are_flattened_and_kinds_take_any_case() {
    let text = "[{kind: GVC, name: a}, {kind: List, items: [{kind: Mk8sCluster, name: b}]}]\n---\n\
                {kind: queryresult, items: [{kind: org, name: c}]}\n---\n{kind: list, items: null}";
    assert_eq!(links(text, &with_gvc(None)), ["/org/o/gvc/a", "/org/o/mk8s/b", "/org/c"]);
}

#[test]
fn the_gvc_that_a_file_defines_beats_the_variable_but_not_the_flag() {
    let text = "{kind: identity, name: i}\n---\n{kind: gvc, name: own}";
    assert_eq!(links(text, &with_gvc(variable("other")))[0], "/org/o/gvc/own/identity/i");
    let flag = Some(Setting { value: "flag".into(), from_flag: true });
    assert_eq!(links(text, &with_gvc(flag))[0], "/org/o/gvc/flag/identity/i");
}

#[test]
fn an_inline_gvc_that_would_stick_in_cpln_is_ambiguous() {
    let text = "{kind: identity, name: i, gvc: a}\n---\n{kind: workload, name: w}";
    assert_eq!(links(text, &with_gvc(variable("a")))[1], "/org/o/gvc/a/workload/w");
    let found = problems(&read_with(text, &with_gvc(variable("b"))));
    assert!(found[0].starts_with("3:1 workload w has no `gvc`, and it is ambiguous"), "{found:?}");
}

#[test]
fn a_manifest_may_differ_from_a_variable_but_not_from_a_flag() {
    let text = "kind: identity\nname: i\norg: p\ngvc: a";
    assert_eq!(links(text, &with_gvc(variable("b"))), ["/org/p/gvc/a/identity/i"]);
    let flag = || Some(Setting { value: "b".into(), from_flag: true });
    assert!(problems(&read_with(text, &with_gvc(flag())))[0].starts_with("4:6 identity i is in gvc `a`, but --gvc"));
    let defaults = Defaults { org: flag(), ..Defaults::default() };
    assert!(problems(&read_with(text, &defaults))[0].starts_with("3:6 identity i is in org `p`, but --org"));
}

#[test]
fn only_rendering_the_cpln_form_needs_no_org() {
    let optional = Defaults { org_optional: true, ..Defaults::default() };
    assert_eq!(read_with("{kind: gvc, name: a}", &optional).resources.len(), 1);
    assert!(
        problems(&read_with("\n{kind: gvc, name: a}", &Defaults::default()))[0].starts_with("2:1 gvc a has no org")
    );
    let object = "{apiVersion: cpln.io/v1, kind: gvc, metadata: {name: a}}";
    assert!(problems(&read_with(object, &optional))[0].contains("has no org"));
    assert!(problems(&read_with("{kind: identity, name: a}", &optional))[0].contains("has no GVC"));
}

#[test]
fn bad_documents_are_refused_where_the_fault_is() {
    let annotated = |annotation| {
        format!("apiVersion: cpln.io/v1\nkind: gvc\nmetadata:\n  name: a\n  annotations:\n    {annotation}")
    };
    let ignoring = |path| format!("kind: workload\nname: w\ntags:\n  aileron.cpln.io/ignore-fields: {path}");
    for (text, expected) in [
        ("just text".to_owned(), "1:1 expected a resource"),
        ("name: a".into(), "1:1 `kind` is missing"),
        ("kind: gvc".into(), "1:1 `name` is missing"),
        ("name: a\nkind: worklaod".into(), "2:7 unknown kind `worklaod`"),
        ("kind: gvc\nname: [a]".into(), "2:7 `name` must be text"),
        ("kind: gvc\nname: ../secret/s".into(), "2:7 the name \"../secret/s\" cannot be used"),
        ("kind: gvc\nname: a\ntags: [x]".into(), "3:7 `tags` must be a map"),
        ("kind: gvc\nmetadata: {name: a}".into(), "2:1 `metadata` belongs to a Kubernetes object"),
        ("apiVersion: cpln.io/v2\nkind: gvc".into(), "1:13 unknown apiVersion"),
        ("apiVersion: clpn.io/v1\nkind: gvc\norg: o".into(), "1:13 unknown apiVersion"),
        ("{apiVersion: cpln.io/v1, kind: gvc, metadata: {name: a},\nname: b}".into(), "2:7 `name` is `b`"),
        ("{apiVersion: cpnl.io/v1, kind: policy, metadata: {name: p}}".into(), "1:14 unknown apiVersion"),
        ("{apiVersion: v1, kind: secret, name: p}".into(), "1:14 unknown apiVersion"),
        ("{apiVersion: v1, kind: List, itmes: []}".into(), "1:1 `items` is missing"),
        (
            "{apiVersion: v1, kind: Secert, type: a, metadata: {annotations: {cpln.io/org: o}}}".into(),
            "1:24 `kind` must be",
        ),
        (
            "{apiVersion: cpln.io/v1, kind: identity,\nmetadata: {name: a, gvc: b}}".into(),
            "2:26 `gvc` belongs at the top",
        ),
        ("kind: secret\nname: s\nstringData: {a: b}".into(), "3:13 `stringData` belongs to a v1 Secret"),
        ("kind: secret\nname: s\ndata: {password:hunter2}".into(), "3:8 this key of a secret has no value"),
        (annotated("cpln.io/resource-polcy: keep"), "6:29 `cpln.io/resource-polcy` means nothing"),
        (
            annotated("cpln.io/resource-policy: keep").replace("annotations", "labels"),
            "6:5 `cpln.io/resource-policy` belongs",
        ),
        (annotated("cpln.io/resource-policy: kep"), "6:30 `cpln.io/resource-policy` is \"kep\""),
        (annotated("aileron.cpln.io/ignore-field: spec"), "6:35 `aileron.cpln.io/ignore-field` means nothing"),
        (ignoring("spec.containers[*].imag"), "4:34 `aileron.cpln.io/ignore-fields` names `spec.containers[*].imag`"),
        (ignoring("spec.containers[nope].image"), "4:34 `aileron.cpln.io/ignore-fields` names"),
        (ignoring("spec["), "4:34 `aileron.cpln.io/ignore-fields` is not a list of field paths"),
    ] {
        let found = problems(&reading(&text));
        assert!(found.len() == 1 && found[0].starts_with(expected), "{text}\n{found:?}");
    }
}

#[test]
fn one_error_withholds_every_resource_and_hides_no_other_error() {
    let file = |name: &str, text: &str| Source { name: name.into(), bytes: text.into() };
    let object = "{apiVersion: cpln.io/v1, kind: gvc, metadata: {name: a}}";
    let files = [file("a", "{kind: gvc, name: a}"), file("b", "a: ["), file("c", &format!("\n{object}"))];
    let reading = read(files, &with_gvc(None));
    assert_eq!(reading.resources, []);
    assert_eq!(reading.problems[0].origin.file, "b");
    assert_eq!(problems(&reading)[1], "2:1 gvc a is defined twice, first at a:1");
}

#[test]
fn the_same_name_in_two_gvcs_is_two_resources() {
    assert_eq!(resources("[{kind: identity, name: i, gvc: a}, {kind: identity, name: i, gvc: b}]").len(), 2);
}

#[test]
fn what_is_not_a_control_plane_resource_is_skipped_and_named() {
    let reading = reading(
        "- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}}
- {apiVersion: v1, kind: Secret, metadata: {name: other}, data: {a: '!'}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}
- {apiVersion: cpln.io/v1, kind: secret, metadata: {name: companion}, org: o}
- {apiVersion: cpln.io/v1, kind: deployment, metadata: {name: child}}
- apiVersion: v1
  kind: Secret
  metadata: {name: o, namespace: controlplane, labels: {app.kubernetes.io/managed-by: cpln-operator}}
  stringData: {token: t}",
    );
    assert_eq!(reading.resources, []);
    assert_eq!(reading.problems.iter().filter(|problem| problem.severity == Severity::Skipped).count(), 6);
    assert_eq!(reading.problems[0].message, "Deployment web: it is not a Control Plane resource");
}
