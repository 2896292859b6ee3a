//! A chart as the PATH of the other commands, and the example charts.

use aileron_tests::World;
use serde_json::json;

use super::{chart, template, with_examples};
use crate::NO_WRITES;

#[test]
fn the_examples_pass_strict_lint_and_apply_once() {
    let world = with_examples(World::default());
    for chart in [
        "charts/postgres --set password=p",
        "charts/web-app",
        "charts/web-app --set secrets.KEY=k,env.N=1,domain=example.com",
    ] {
        world.aileron(&format!("lint --strict {chart}"), "").exits(0);
        world.aileron(&format!("apply {chart}"), "").exits(0);
        assert_ne!(world.take_writes(), NO_WRITES);
        world.aileron(&format!("plan --exit-code {chart}"), "").exits(0);
    }
    let kinds = world
        .aileron("render -o json charts/web-app --set secrets.KEY=k,domain=example.com --to crd", "")
        .exits(0)
        .json();
    assert_eq!(
        kinds.as_array().unwrap().iter().map(|it| &it["kind"]).collect::<Vec<_>>(),
        ["domain", "identity", "policy", "Secret", "workload"].map(|it| json!(it)).each_ref()
    );
}

#[test]
fn text_in_values_stays_text_in_jinja() {
    let world = with_examples(World::default());
    let tricky =
        ["on", "0755", "a: b #c", "x\n---\nkind: gvc\nname: evil", "\"'\\", "é\u{85}\u{2028}😀", "{{ 1 }}", ""];
    let secrets: serde_json::Value =
        tricky.iter().enumerate().map(|(index, text)| (format!("K{index}"), *text)).collect();
    let values = json!({"secrets": secrets}).to_string().replace('\u{85}', "\\u0085").replace('\u{2028}', "\\u2028");
    let rendered = world.aileron("render charts/web-app --values - -o json", &values).exits(0).json();
    assert_eq!(rendered.as_array().unwrap().iter().find(|it| it["kind"] == "secret").unwrap()["data"], secrets);
}

#[test]
fn a_finding_names_its_template_and_line() {
    let world = World::default();
    let go = "{{/* a\nb */}}\nkind: identity\nname: a\n{{- range until 3 }}\n# filler\n{{- end }}\ndescriptoin: x\n";
    let jinja = "{% for n in [1, 2] %}\n---\nkind: identity\nname: b{{ n }}\n{% endfor %}\ndescriptoin: x\n";
    chart(&world, "c", "", &[("templates/a.yaml", go), ("templates/b.yaml.j2", jinja)]);
    let findings = world.aileron("lint c -o json", "").json();
    let places: Vec<_> = findings.as_array().unwrap().iter().map(|it| json!([it["file"], it["line"]])).collect();
    assert_eq!(places, [json!(["c/templates/a.yaml", 8]), json!(["c/templates/b.yaml.j2", 6])]);
    world.aileron("lint c -o junit", "").says("c/templates/b.yaml.j2");
    world.aileron("lint c --fix", "").exits(2);
    world.write("c/templates/a.yaml", "\n\nkind: nonesuch\nname: a");
    world.aileron("render c", "").exits(2).says("c/templates/a.yaml:3:7: unknown kind");
}

#[test]
fn a_gvc_that_the_chart_makes_holds_for_all_its_templates() {
    let world = World::default();
    chart(
        &world,
        "c",
        "",
        &[
            ("templates/a.yaml", "{kind: identity, name: a}\n---\n{kind: identity, name: b, gvc: own}"),
            ("templates/b.yaml", "{kind: gvc, name: own}"),
        ],
    );
    let objects = template(&world, &["c", "--to", "crd", "--gvc", "other"]).exits(0).stdout;
    assert_eq!(objects.matches("\ngvc: own\n").count(), 2, "{objects}");
}

#[test]
fn flags_for_charts_are_never_passed_over() {
    let world = with_examples(World::default());
    world.aileron("render - --set a=b", "{kind: gvc, name: g}").exits(2).says("exactly one chart");
    world.aileron("apply charts", "").exits(2).says("this is a chart");
    world.aileron("render charts/postgres --version 1.0.0", "").exits(2).says("--version is for");
    world.aileron("render charts/postgres --release-name Db", "").exits(2).says("cannot name a release");
    world.aileron("template rel charts/postgres --policy p.yaml", "").exits(2).says("--to");
    world.aileron("template rel charts/postgres -f absent.yaml", "").exits(2).says("absent.yaml");
    world.aileron("template rel charts/postgres -f -", "a: [").exits(2).says("<stdin>:");
    world.aileron("template charts/postgres", "").exits(0).says("release-name-data");
    world.aileron("plan charts/postgres --release db", "").exits(0).says("db-data");
}
