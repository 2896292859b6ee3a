//! `*.j2` templates.

use crate::{chart_yaml, job, render};

fn print(template: &str) -> String {
    let db = chart_yaml("db", "1.0.0", "");
    let files = [
        ("values.yaml", "{count: 3, ratio: 0.5, text: 'a: b', list: [1, {k: v}], empty: ''}"),
        ("conf/a.ini", "x"),
        ("conf/b.txt", "y"),
        ("templates/_broken.j2", "\n  {{ fail('no') }}"),
        ("charts/db/Chart.yaml", &db),
        ("charts/db/templates/_lib.j2", "{% macro twice(x) %}{{ x }}{{ x }}{% endmacro %}"),
        ("templates/NOTES.txt.j2", template),
    ];
    render(job(&files)).map_or_else(|error| error, |rendered| rendered.notes)
}

#[test]
fn text_prints_as_it_is_and_other_values_as_one_line_of_yaml() {
    assert_eq!(print("{{ Values.text }}|{{ Values.list }}|{{ true }}|{{ none }}"), r#"a: b|[1,{"k":"v"}]|true|null"#);
    assert_eq!(print("{{ Release.Name }} {{ range(Values.count) | length }} {{ Values.ratio }}"), "rel 3 0.5");
}

#[test]
fn a_line_with_only_a_tag_leaves_nothing() {
    assert_eq!(print("a:\n  {% for n in [1, 2] %}\n  - {{ n }}\n  {% endfor %}\n"), "a:\n  - 1\n  - 2\n");
}

#[test]
fn filters() {
    assert_eq!(print("{{ Values.count | quote }} {{ Values.text | yaml }} {{ '<' | tojson }}"), r#""3" "a: b" "<""#);
    assert_eq!(print("{{ {'l': Values.list} | toyaml }}"), "l:\n  - 1\n  - k: v");
    assert_eq!(print("{{ 'hi' | b64encode }} {{ 'aGk=' | b64decode }} {{ ('' | sha256)[:8] }}"), "aGk= hi e3b0c442");
}

#[test]
fn files_and_a_dependencys_macros() {
    assert_eq!(print("{{ Files.Get('conf/a.ini') }} {{ Files.Glob('conf/*.txt') }}"), r#"x {"conf/b.txt":"y"}"#);
    assert_eq!(print("{% from 'db:_lib.j2' import twice %}{{ twice('a') }}"), "aa");
}

#[test]
fn an_error_has_its_place_and_quotes_no_value() {
    let at = "c/templates/NOTES.txt.j2";
    assert_eq!(
        print("\né {{ Values.absent }}"),
        format!("{at}:2:6: `Values.absent` is not defined, or has a part that is not")
    );
    assert_eq!(print("{{ Values.empty | required('give it') }}"), format!("{at}:1:19: give it"));
    assert_eq!(
        print("{% include '_broken.j2' %}"),
        format!("c/templates/_broken.j2:2:6: no\n  included from {at}:1:4")
    );
}
