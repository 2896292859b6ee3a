//! The stream of documents: its order, what is shown, and the template's line behind each line.

use aileron_chart::{Job, Source};

use crate::{job, render};

fn kinds(job: Job) -> String {
    let text = render(job).unwrap().text;
    text.lines().filter_map(|line| line.strip_prefix("kind: ")).collect::<Vec<_>>().join(" ")
}

fn mixed() -> Job {
    job(&[
        ("templates/a.yaml", "kind: workload\n---\nkind: Service\n---\nkind: gvc\n"),
        (
            "templates/b.yaml",
            "kind: Secret\nmetadata: {annotations: {helm.sh/hook: pre-install}}\n---\nkind: Namespace",
        ),
        ("templates/tests/c.yaml", "kind: Pod\nmetadata: {annotations: {helm.sh/hook: test}}"),
        ("templates/_partial.yaml", "kind: Never"),
    ])
}

#[test]
fn kubernetes_kinds_come_first_then_others_by_name_then_hooks() {
    assert_eq!(kinds(mixed()), "Namespace Service gvc workload Secret Pod");
}

#[test]
fn flags_choose_what_is_shown() {
    assert_eq!(kinds(Job { skips_tests: true, ..mixed() }), "Namespace Service gvc workload Secret");
    assert_eq!(kinds(Job { skips_hooks: true, ..mixed() }), "Namespace Service gvc workload");
    assert_eq!(kinds(Job { shown: vec!["templates/b.*".into()], ..mixed() }), "Namespace Secret");
    let error = render(Job { shown: vec!["templates/a.yaml".into(), "b.yaml".into()], ..mixed() }).unwrap_err();
    assert_eq!(error, "--show-only: no template b.yaml renders a document");
}

#[test]
fn a_separator_straight_after_another_starts_the_document() {
    let rendered = render(job(&[("templates/a.yaml", "kind: b\n---\n\n---\nkind: a")])).unwrap();
    let header = "---\n# Source: c/templates/a.yaml\n";
    assert_eq!(rendered.text, format!("{header}---\nkind: a\n{header}kind: b\n"));
    assert_eq!(rendered.sources[0].lines, [4, 4, 4, 5]);
}

#[test]
fn each_line_maps_to_the_line_of_its_template() {
    let template =
        "{{/* 1 */}}\nkind: a\nlist:\n{{- range 2 }}\n- x\n{{- end }}\n{{ print `b: 1\nc: 2` }}\n---\nkind: b";
    let source =
        |first_line, lines: &[u32]| Source { file: "c/templates/a.yaml".into(), first_line, lines: lines.into() };
    let sources = render(job(&[("templates/a.yaml", template)])).unwrap().sources;
    assert_eq!(sources, [source(1, &[2, 2, 2, 3, 5, 5, 7, 7]), source(9, &[10, 10, 10])]);
}

#[test]
fn output_that_is_not_a_yaml_map_is_an_error_on_the_templates_line() {
    let error = |template| render(job(&[("templates/a.yaml", template)])).unwrap_err();
    assert_eq!(error("kind: a\n---\n\n- b"), "c/templates/a.yaml:4: in what this renders to: a document must be a map");
    let invalid = error("{{/* 1\n2 */}}\nkind: a\nb: {{ `c: d` }}");
    assert!(invalid.starts_with("c/templates/a.yaml:4: in what this renders to: invalid YAML"), "{invalid}");
}

#[test]
fn a_rendering_tells_whether_it_used_the_clock_or_randomness() {
    for (action, expected) in [("1", (false, false)), ("now.Year", (true, false)), ("uuidv4", (false, true))] {
        let rendered = render(job(&[("templates/a.yaml", &format!("a: {{{{ {action} }}}}"))])).unwrap();
        assert_eq!((rendered.uses_clock, rendered.uses_randomness), expected);
    }
}

#[test]
fn a_release_name_is_held_to_helms_rule() {
    let error = render(Job { name: Some("My_App".into()), ..job(&[]) }).unwrap_err();
    assert_eq!(error, r#""My_App" cannot name a release: use up to 53 lower-case letters, digits and `-`"#);
}
