//! YAML 1.1 as Helm reads it, and `toYaml` byte for byte.

use crate::{assert_prints, job, render};

#[test]
fn plain_scalars_are_typed_and_quoted_ones_are_not() {
    for (yaml, json) in [
        ("[yes, Off, n, 'yes', ~, !!str 1]", r#"[true,false,false,"yes",null,"1"]"#),
        ("[0755, 0x1F, 1_000, 1e3, -.5, 089]", "[493,31,1000,1000,-0.5,89]"),
        ("[1.2.3, 12:30, 2024-01-02, +inf, -nan, 1e999]", r#"["1.2.3","12:30","2024-01-02","+inf","-nan","1e999"]"#),
        ("{1: a, on: b, 1.5: c}", r#"{"1":"a","1.5":"c","true":"b"}"#),
    ] {
        assert_prints(&format!("v: {yaml}"), &[("{{ toJson .Values.v }}", json)]);
    }
}

#[test]
fn the_first_merged_map_wins_and_a_later_key_wins_over_all() {
    let values = "one: &one {a: 1, b: 1}\ntwo: &two {b: 2, c: 2}\nv: {<<: [*one, *two], a: 3}";
    assert_prints(values, &[("{{ .Values.v }}", "map[a:3 b:1 c:2]")]);
}

#[test]
fn a_values_file_that_cannot_be_read_is_an_error_at_its_place() {
    for (values, expected) in [
        ("a: 1\nb: .inf", ":2:4: invalid YAML: a number is not finite"),
        ("a: {[1]: 2}", ":1:5: invalid YAML: a key must be text"),
        ("a: {<<: 1}", ":1:9: invalid YAML: `<<` merges a map or a list of maps"),
        ("- a", ": expected a map"),
    ] {
        assert_eq!(render(job(&[("values.yaml", values)])).unwrap_err(), format!("c/values.yaml{expected}"));
    }
    // Helm would drop the password.
    let error = render(job(&[("values.yaml", " user: a\npassword: b\n")])).unwrap_err();
    assert!(error.starts_with("c/values.yaml:2:1: invalid YAML"), "{error}");
}

#[test]
fn a_string_is_quoted_only_where_it_must_be() {
    for (text, yaml) in [
        ("plain text", "plain text"),
        ("", r#""""#),
        ("no", r#""no""#),
        ("1.10", r#""1.10""#),
        ("12:30", r#""12:30""#),
        ("2024-02-29", r#""2024-02-29""#),
        ("2023-02-29", "2023-02-29"),
        ("a: it's", "'a: it''s'"),
        ("*", "'*'"),
        ("a\tb", r#""a\tb""#),
        ("a\nb", "|-\n  a\n  b"),
        (" a\n\n", "|2+\n   a\n"),
        ("a \nb", r#""a \nb""#),
    ] {
        assert_prints("", &[(&format!("{{{{ toYaml (dict `k` {text:?}) }}}}"), &format!("k: {yaml}"))]);
    }
}

#[test]
fn keys_are_in_natural_order_and_only_the_pretty_form_indents_lists() {
    assert_prints(
        "{b: [1, {c: [], d: {}}], a10: 2000000, a2: 0.5, B: x, _: x}",
        &[
            ("{{ toYaml .Values }}", "_: x\nB: x\na2: 0.5\na10: 2000000\nb:\n- 1\n- c: []\n  d: {}"),
            ("{{ toYamlPretty (pick .Values `b` `a10`) }}", "a10: 2e+06\nb:\n  - 1\n  - c: []\n    d: {}"),
        ],
    );
}

#[test]
fn a_long_line_is_folded_at_the_first_space_past_column_80() {
    let words = "123456789 ".repeat(8);
    assert_prints(
        &format!("k: {words}the end"),
        &[
            ("{{ toYaml .Values }}", &format!("k: {}\n  the end", words.trim_end())),
            ("{{ toYamlPretty .Values }}", &format!("k: {words}the end")),
        ],
    );
}
