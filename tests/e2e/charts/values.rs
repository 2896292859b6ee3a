//! Values and dependencies, against the real Helm; and the limits.

use aileron_tests::{World, helm_template, program};

use super::{chart, template};

const DUMP: (&str, &str) = ("templates/dump.yaml", "chart: {{ .Chart.Name }}\nvalues: {{ toJson .Values }}\n");

#[test]
fn values_reach_subcharts_as_in_helm() {
    let Some(helm) = program("helm") else { return };
    let world = World::default();
    let dependencies = "dependencies:
  - {name: db, version: 1.x, condition: 'db.absent,db.enabled', import-values: [shared, {child: port, parent: imported.port}, {child: limits, parent: imported.limits}]}
  - {name: db, version: 1.x, alias: replica, tags: [spare]}
  - {name: lib, version: 1.0.0}";
    let values = "{global: {a: 1, deep: {x: top}}, db: {enabled: true, limits: {cpu: 2}}, tags: {spare: false}, gone: {a: 1}, list: [1, 2], imported: {limits: {cpu: 9}}}";
    let uses = ("templates/uses.yaml", "lib: {{ include \"lib.name\" . }}\nsub: {{ keys .Subcharts | sortAlpha }}");
    chart(&world, "top", dependencies, &[("values.yaml", values), DUMP, uses]);
    let values = "{global: {b: 2, deep: {x: db, y: db}}, port: 1, limits: {cpu: 1, memory: 1}, exports: {shared: {fromDb: true}}}";
    chart(
        &world,
        "top/charts/db",
        "dependencies: [{name: leaf, version: 1.0.0, condition: leaf.enabled}]",
        &[("values.yaml", values), DUMP],
    );
    chart(&world, "top/charts/db/charts/leaf", "", &[("values.yaml", "enabled: true"), DUMP]);
    chart(
        &world,
        "top/charts/lib",
        "type: library",
        &[("templates/_lib.tpl", "{{ define \"lib.name\" }}{{ .Chart.Name }}{{ end }}"), DUMP],
    );
    world.write("a.yaml", "{gone: null, list: [3], db: {limits: {memory: null}}}");
    world.write("b.yaml", "{db: {port: 2}, global: {deep: {y: user}}}");
    world.write("text.txt", "a,b=c\n");
    for flags in [
        "",
        "-f a.yaml -f b.yaml",
        "-f b.yaml,a.yaml --set db.port=3 --set-string db.port=4",
        "--set db.enabled=false",
        "--set tags.spare=true,replica.port=5,replica.leaf.enabled=false",
        "--set gone.a=null,db.limits=null,list[3]=x,new=null",
        "--set-file note=text.txt --set-literal raw=a,b={c} --set-json list=[1,{\"a\":null}],n=null",
        "-s templates/uses.yaml",
    ] {
        let arguments: Vec<&str> = ["top"].into_iter().chain(flags.split_whitespace()).collect();
        let theirs = helm_template(&world, &helm, &arguments).exits(0).stdout;
        assert_eq!(template(&world, &arguments).exits(0).stdout.trim_end(), theirs.trim_end(), "{flags}");
    }
}

#[test]
fn the_schema_is_enforced_without_showing_a_value() {
    let world = World::default();
    let schema = r#"{"properties": {"password": {"pattern": "^[0-9]+$"}, "size": {"minimum": 10}}}"#;
    chart(&world, "top", "", &[]);
    chart(&world, "top/charts/db", "", &[("values.schema.json", schema), DUMP]);
    let flags = ["top", "--set", "db.password=canary,db.size=1"];
    let refused =
        template(&world, &flags).exits(2).says("top/charts/db/values.schema.json: .Values.db.password: does not match");
    assert!(
        refused.stderr.contains(".Values.db.size: must be >=10") && !refused.stderr.contains("canary"),
        "{refused:?}"
    );
    template(&world, &[&flags[..], &["--skip-schema-validation"]].concat()).exits(0);
}

#[test]
fn an_error_names_its_place_and_the_chain_of_includes() {
    let world = World::default();
    let helpers = "{{ define \"inner\" }}\n  {{ required \"set a size\" .Values.size }}{{ end }}\n{{ define \"outer\" }}{{ include \"inner\" . }}{{ end }}";
    chart(
        &world,
        "go",
        "",
        &[("templates/_h.tpl", helpers), ("templates/a.yaml", "a:\n  b: {{ include \"outer\" . }}")],
    );
    let expected = "error: go/templates/_h.tpl:2:6: set a size
         included from go/templates/_h.tpl:3:24
         included from go/templates/a.yaml:2:9\n";
    assert_eq!(template(&world, &["go"]).exits(2).stderr, expected);

    chart(
        &world,
        "jinja",
        "",
        &[("templates/_part.j2", "\nb: {{ Values.sise }}"), ("templates/a.yaml.j2", "{% include '_part.j2' %}")],
    );
    let refused = template(&world, &["jinja", "--set", "password=canary"]).exits(2).says("jinja/templates/_part.j2:2:");
    assert!(
        !refused
            .says("`Values.sise` is not defined")
            .says("included from jinja/templates/a.yaml.j2:1:")
            .stderr
            .contains("canary")
    );
}

#[test]
fn endless_templates_stop_at_a_limit() {
    for (file, text, limit) in [
        ("a.yaml", r#"{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}"#, "250"),
        ("a.yaml", r#"{{ define "a" }}{{ template "a" . }}{{ end }}{{ template "a" . }}"#, "250"),
        ("a.yaml", r#"{{ $t := "{{ tpl .t . }}" }}{{ tpl $t (dict "t" $t) }}"#, "250"),
        ("a.yaml", r#"{{ range 1000000000 }}{{ repeat 1000 "a" }}{{ end }}"#, "32 MiB"),
        ("a.yaml", r#"{{ $s := "a" }}{{ range 64 }}{{ $s = cat $s $s }}{{ end }}"#, " MiB"),
        ("a.yaml", r#"{{ $m := dict }}{{ set $m "m" $m | toYaml }}"#, "deep"),
        ("a.yaml.j2", "{% macro a() %}{{ a() }}{% endmacro %}{{ a() }}", "recursion"),
        (
            "a.yaml.j2",
            "{% for a in range(99999) %}{% for b in range(99999) %}{{ 'a' * 9999 }}{% endfor %}{% endfor %}",
            " MiB",
        ),
    ] {
        let world = World::default();
        chart(&world, "c", "", &[(&format!("templates/{file}"), text)]);
        assert_eq!(template(&world, &["c"]).exits(2).says(limit).stdout, "");
    }
}
