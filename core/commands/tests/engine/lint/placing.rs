use super::{check, job, lint, marked, places};
use crate::driver::file;

#[test]
fn a_broken_document_hides_neither_its_neighbours_nor_other_files() {
    let mut job = job("kind: agent\nname: A\n---\nkind: [\n---\nkind: agent\nkind: b\n---\nkind: agent\nname: B\n", "");
    job.input.files.insert(0, file("binary.yaml", [0xff, 0]));
    let expected =
        ["1:1 invalid-syntax", "2:7 invalid-format", "4:7 invalid-syntax", "7:1 invalid-syntax", "10:7 invalid-format"];
    assert_eq!(places(&check(job).unwrap()), expected);
}

#[test]
fn a_resource_that_cannot_be_placed_still_has_its_other_mistakes_found() {
    let text = "apiVersion: cpln.io/v1\nkind: volumeset\nmetadata: {name: v}\norg: o\nspec: {initialCapacity: 1, fileSystemType: shared}";
    assert_eq!(places(&lint(text)), ["1:1 invalid-resource", "5:25 out-of-range"]);
}

#[test]
fn a_kubernetes_object_is_pointed_into_where_it_keeps_each_field() {
    let text = "
apiVersion: cpln.io/v1
kind: agent
org: o
metadata:
  name: fine
  annotations:
    cpln.io/name-replacement: Not_Fine
    aileron.cpln.io/lint-ignore: unheard-of
---
apiVersion: v1
kind: Secret
type: kubernetes.io/tls
metadata:
  name: 1st
  labels: {app.kubernetes.io/managed-by: cpln-operator}
  annotations: {cpln.io/org: o}
stringData:
  tls.key: nonsense
data:
  tls.crt: bm9uc2Vuc2U=
";
    let found: Vec<_> =
        lint(text).findings.iter().map(|finding| format!("{} {}", finding.path, marked(finding).trim())).collect();
    let expected = [
        "name cpln.io/name-replacement: «Not_Fine»",
        "tags[\"aileron.cpln.io/lint-ignore\"] aileron.cpln.io/lint-ignore: «unheard-of»",
        "name name: «1st»",
        "data.key tls.key: «(hidden)»",
        "data.cert tls.crt: «(hidden)»",
    ];
    assert_eq!(found, expected);
}

#[test]
fn findings_across_resources_are_placed_in_lists_in_json_and_after_other_endings() {
    let gvc = r#"{"kind": "gvc", "name": "é", "spec": {"pullSecretLinks": ["//secret/s"]}}"#;
    for (text, place) in [
        (format!("[{{\"kind\": \"agent\", \"name\": \"a\"}},\n{gvc}]"), "2:59"),
        (format!("{{\"kind\": \"agent\", \"name\": \"a\"}}\n{gvc}"), "2:59"),
        (format!("kind: agent\r\nname: a\r\n---\r\nkind: list\r\nitems:\r\n- {gvc}\r\n---\r\nkind: [\r\n"), "6:61"),
        (format!("%YAML 1.2\n---\nkind: agent\nname: a\n...\n%YAML 1.2\n--- {gvc}"), "7:63"),
    ] {
        let checked = lint(&text);
        assert!(places(&checked).contains(&format!("{place} unresolved-link")), "{text}: {:?}", places(&checked));
        let finding = checked.findings.iter().find(|finding| finding.rule == "unresolved-link").unwrap();
        assert!(marked(finding).contains("[«\"//secret/s\"»]"), "{}", marked(finding));
    }
}

#[test]
fn a_mistake_behind_an_alias_is_shown_where_it_is_written() {
    let text = "kind: list\nitems:\n- {kind: volumeset, name: a, spec: &spec {initialCapacity: 1, fileSystemType: shared}}\n- {kind: volumeset, name: b, spec: *spec}";
    let checked = lint(text);
    assert_eq!(places(&checked), ["3:60 out-of-range"; 2]);
    assert_eq!(checked.findings[1].resource.as_deref(), Some("volumeset b"));
}

#[test]
fn a_rule_says_a_hundred_things_about_a_resource_at_most() {
    let fields: String = (0..5000).map(|number| format!("field{number}: 1\n")).collect();
    let checked = lint(&format!("kind: agent\nname: A\n{fields}"));
    assert_eq!(checked.findings.len(), 1 + aileron_lint::MOST_FINDINGS);
}
