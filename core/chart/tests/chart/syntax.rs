//! Go templates: actions, scopes, whitespace, and where errors point.

use crate::{assert_fails, assert_prints, job, print_with};

const VALUES: &str = "{name: web, ports: [80, 443], labels: {tier: front, app: shop}, none: []}";

#[test]
fn a_dash_and_a_space_trim_whitespace_on_their_side() {
    assert_prints(
        "",
        &[
            ("a \n\t{{- 1 }} b", "a1 b"),
            ("a {{ 1 -}} \r\n b", "a 1b"),
            ("a {{-1}} b", "a -1 b"),
            ("a {{/* }} */}} b {{- /* c */ -}} d", "a  bd"),
            ("{{ \"}}\" }}{{ `{{\n` }}", "}}{{\n"),
        ],
    );
}

#[test]
fn literals_are_read_as_go_reads_them() {
    assert_prints(
        "",
        &[
            ("{{ 0X1f }} {{ 017 }} {{ 0o17 }} {{ 0b101 }} {{ 1_000 }} {{ -2 }}", "31 15 15 5 1000 -2"),
            ("{{ 2.0 }} {{ .5 }} {{ 1e6 }} {{ 25e-6 }}", "2 0.5 1e+06 2.5e-05"),
            (r#"{{ 'é' }} {{ '\t' }} {{ "\x68\151\u00e9\"" }} {{ `\n` }}"#, "233 9 hié\" \\n"),
        ],
    );
}

#[test]
fn branches_and_loops() {
    assert_prints(
        VALUES,
        &[
            ("{{ if .Values.none }}a{{ else if 0 }}b{{ else }}c{{ end }}", "c"),
            ("{{ with .Values.absent }}a{{ else with .Values.labels }}{{ .app }}{{ end }}", "shop"),
            ("{{ range $index, $port := .Values.ports }}{{ $index }}={{ $port }} {{ end }}", "0=80 1=443 "),
            ("{{ range $key, $_ := .Values.labels }}{{ $key }}:{{ . }} {{ end }}", "app:shop tier:front "),
            ("{{ range .Values.none }}a{{ else }}{{ .Values.name }}{{ end }}", "web"),
            (
                "{{ range 9 }}{{ if eq . 1 }}{{ continue }}{{ else if eq . 4 }}{{ break }}{{ end }}{{ . }}{{ end }}",
                "023",
            ),
            ("{{ range 2 }}{{ range 5 }}{{ . }}{{ break }}{{ end }}!{{ end }}", "0!0!"),
        ],
    );
}

#[test]
fn a_variable_lives_to_the_end_of_its_block() {
    assert_prints(
        VALUES,
        &[
            ("{{ $x := 1 }}{{ if true }}{{ $x := 2 }}{{ $x }}{{ end }}{{ $x }}", "21"),
            ("{{ $x := 1 }}{{ range 3 }}{{ $x = add $x . }}{{ end }}{{ $x }}", "4"),
            ("{{ if $x := 0 }}a{{ else }}{{ $x }}{{ end }}", "0"),
            ("{{ with .Values.labels }}{{ $.Values.name }}{{ end }}", "web"),
            (r#"{{ define "d" }}{{ $ }}{{ end }}{{ template "d" 7 }}"#, "7"),
        ],
    );
    assert_fails(
        "",
        &[
            ("{{ if true }}{{ $x := 1 }}{{ end }}{{ $x }}", "1:39: undefined variable `$x`"),
            (r#"{{ $x := 1 }}{{ define "d" }}{{ $x }}{{ end }}"#, "1:33: undefined variable `$x`"),
        ],
    );
}

#[test]
fn a_pipe_gives_the_last_argument_and_a_method_takes_its_own() {
    assert_prints(
        VALUES,
        &[
            (r#"{{ "b" | printf "%s-%s" "a" | upper }}"#, "A-B"),
            (r#"{{ (dict "a" (dict "b" 1)).a.b }}"#, "1"),
            (r#"{{ "apps/v1" | .Capabilities.APIVersions.Has }} {{ now.Format "x" }}"#, "true x"),
            (r#"{{ or 0 "a" (fail "no") }} {{ and 1 0 (fail "no") }} {{ 5 | and 1 }}"#, "a 0 5"),
        ],
    );
}

#[test]
fn a_missing_value_prints_nothing_but_an_include_sees_gos_text_for_it() {
    assert_prints(
        "",
        &[
            ("[{{ .Values.absent }}{{ (.Values.absent).deeper }}]", "[]"),
            (r#"{{ define "d" }}{{ .Values.absent }}{{ end }}{{ include "d" . | len }}"#, "10"),
            (r#"{{ tpl "{{ .Values.absent }}" . | len }}"#, "0"),
        ],
    );
}

#[test]
fn definitions() {
    assert_prints(
        "",
        &[
            (r#"{{ block "b" 1 }}<{{ . }}>{{ end }}{{ include "b" 2 }}"#, "<1><2>"),
            (r#"{{ define "d" }}kept{{ end }}{{ define "d" }} {{ end }}{{ template "d" }}"#, "kept"),
            (
                r#"{{ define "d" }}1{{ end }}{{ tpl `{{ define "d" }}2{{ end }}{{ template "d" }}` . }}{{ template "d" }}"#,
                "21",
            ),
        ],
    );
}

#[test]
fn a_syntax_error_has_its_line_and_its_column_in_characters() {
    assert_fails(
        "",
        &[
            ("a\né {{ nonesuch }}", "2:6: unknown function `nonesuch`"),
            ("\n\n  {{ range . }}", "3:6: this `range` has no `end`"),
            ("{{ end }}", "1:4: this `end` closes nothing"),
            ("a {{ 1", "1:3: the action is not closed"),
            ("{{ \"a\n\" }}", "1:4: the quote is not closed"),
            ("{{/* a }}", "1:1: the comment is not closed"),
            ("{{ (1 }}", "1:5: a `(` is not closed"),
            ("{{ 1 | 2 }}", "1:8: only a function can follow `|`"),
            ("{{ break }}", "1:4: `break` is outside a range"),
            ("{{ template 1 }}", "1:13: expected a template's name, in quotes"),
            ("{{ .a-b }}", "1:4: unexpected '-' after `.a`; reach a key with `-` in it by `index`"),
        ],
    );
}

#[test]
fn an_error_at_run_time_names_the_field_or_the_argument() {
    assert_fails(
        VALUES,
        &[
            ("{{ $.Values.a.b.c }}", "1:4: $.Values.a.b: what comes before its last part is not set"),
            ("{{ .Values.name.a }}", "1:4: .Values.name.a: a value of type string has no such field"),
            ("{{ range .Values.name }}{{ end }}", "1:10: cannot range over a value of type string"),
            ("{{ 1 2 }}", "1:4: this is not a function, so it takes no arguments"),
            ("{{ 1 | upper }}", "1:8: argument 1 of upper must be a string, and is of type int"),
            ("{{ upper .Values.a }}", "1:4: argument 1 of upper must be a string, and is not set"),
            ("{{ trim }}", "1:4: trim takes 1 arguments, and was given 0"),
            (r#"{{ required "give a name" .Values.a }}"#, "1:4: give a name"),
        ],
    );
}

#[test]
fn an_error_lists_the_includes_that_led_to_it() {
    let helpers = "{{ define \"a\" }}{{ template \"b\" }}{{ end }}\n{{ define \"b\" }}{{ fail \"no\" }}{{ end }}";
    assert_eq!(
        print_with(job(&[("templates/_h.tpl", helpers)]), "\n {{ include \"a\" . }}").unwrap_err(),
        "c/templates/_h.tpl:2:20: no\n  included from c/templates/_h.tpl:1:20\n  included from c/templates/NOTES.txt:2:5"
    );
}

#[test]
fn endless_recursion_stops_and_shows_only_both_ends() {
    let template = "{{ define \"a\" }}{{ include \"a\" . }}{{ end }}\n{{ include \"a\" . }}";
    // An unoptimised build needs more stack than a test's thread has.
    let thread = std::thread::Builder::new().stack_size(32 << 20).spawn(|| print_with(job(&[]), template));
    let error = thread.unwrap().join().unwrap().unwrap_err();
    assert!(error.starts_with("c/templates/NOTES.txt:1:20: templates include one another more than 250 deep"));
    assert!(error.ends_with("NOTES.txt:2:4"), "{error}");
    assert_eq!(error.lines().count(), 8);
}
