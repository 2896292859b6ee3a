//! Subcharts: their values, which are enabled, and how the missing ones are asked for.

use aileron_chart::{Content, Job, Outcome, Package, Wanted};

use crate::{chart_yaml, file, job, package, print_with, render};

/// The chart `c` with `db` in its `charts/`. `entries` are its `dependencies`.
fn parent(entries: &str, values: &str, more: &[(&str, &str)]) -> Job {
    let (own, db) = (chart_yaml("c", "1.0.0", &format!("dependencies: [{entries}]")), chart_yaml("db", "1.2.0", ""));
    let files = [("Chart.yaml", &*own), ("values.yaml", values), ("charts/db/Chart.yaml", &*db)];
    job(&[&files, more].concat())
}

fn wanted(job: Job) -> Vec<Wanted> {
    let Ok(Outcome::Wants(wanted)) = aileron_chart::render(job) else { panic!("nothing is wanted") };
    wanted
}

#[test]
fn a_subchart_sees_its_own_values_and_its_parents_globals() {
    let defaults = [("charts/db/values.yaml", "{size: 1, port: 1, global: {env: dev, zone: a}}")];
    let job = parent("{name: db, version: 1.x}", "{other: 1, db: {size: 2}, global: {env: prod}}", &defaults);
    let printed = print_with(job, "{{ .Subcharts.db.Values }} {{ .Values.db.port }} {{ .Values.global }}");
    assert_eq!(printed.unwrap(), "map[global:map[env:prod zone:a] port:1 size:2] 1 map[env:prod]");
}

#[test]
fn a_condition_decides_before_tags() {
    let entry = "{name: db, version: 1.x, condition: 'first,db.enabled', tags: [a, b]}";
    for (values, is_enabled) in [
        ("", true),
        ("db: {enabled: false}", false),
        ("{first: true, db: {enabled: false}}", true),
        ("{first: text, db: {enabled: false}}", false),
        ("tags: {a: false}", false),
        ("tags: {a: false, b: true}", true),
        ("{tags: {a: false}, db: {enabled: true}}", true),
    ] {
        let printed = print_with(parent(entry, values, &[]), "{{ hasKey .Subcharts `db` }}");
        assert_eq!(printed.unwrap(), is_enabled.to_string(), "{values}");
    }
}

#[test]
fn each_alias_is_a_chart_of_its_own() {
    let entries = "{name: db, version: 1.x, alias: one}, {name: db, version: 1.x, alias: two}";
    let template = [("charts/db/templates/a.yaml", "{{ .Chart.Name }}: {{ .Values.size }}")];
    assert_eq!(
        render(parent(entries, "{one: {size: 1}, two: {size: 2}}", &template)).unwrap().text,
        "---\n# Source: c/charts/one/templates/a.yaml\none: 1\n---\n# Source: c/charts/two/templates/a.yaml\ntwo: 2\n"
    );
}

#[test]
fn imported_values_give_way_to_the_parents_own() {
    let entry = "{name: db, version: 1.x, import-values: [shared, {child: net, parent: a.b}]}";
    let defaults = [("charts/db/values.yaml", "{exports: {shared: {top: 1}}, net: {host: h, port: 1}}")];
    let printed = print_with(parent(entry, "a: {b: {port: 2}}", &defaults), "{{ omit .Values `db` }}");
    assert_eq!(printed.unwrap(), "map[a:map[b:map[host:h port:2]] top:1]");
}

#[test]
fn a_parents_definition_replaces_its_subcharts() {
    let files = [
        ("charts/db/templates/_h.tpl", "{{ define `a` }}db{{ end }}{{ define `b` }}db{{ end }}"),
        ("templates/_h.tpl", "{{ define `a` }}c{{ end }}"),
    ];
    assert_eq!(print_with(parent("", "", &files), "{{ template `a` }} {{ template `b` }}").unwrap(), "c db");
}

#[test]
fn a_missing_dependency_is_wanted_at_its_locked_version_while_that_is_in_range() {
    let entry = "{name: cache, version: ^2, repository: 'file://../cache'}";
    for (locked, range) in [("2.1.0", "2.1.0"), ("1.0.0", "^2")] {
        let lock = format!("dependencies: [{}]", entry.replace("^2", locked));
        let (name, repository) = ("cache".to_owned(), "file://../cache".to_owned());
        let expected = Wanted { package: 0, folder: String::new(), name, range: range.to_owned(), repository };
        assert_eq!(wanted(parent(entry, "", &[("Chart.lock", &lock)])), [expected]);
    }
}

#[test]
fn a_fetched_dependency_must_be_what_was_asked_for() {
    let with_fetched = |range: &str| {
        let mut job = parent(&format!("{{name: cache, version: {range}}}"), "", &[]);
        let answers = wanted(job.clone()).pop();
        job.packages.push(Package { answers, ..package("cache", &[("values.yaml", "size: 5")]) });
        print_with(job, "{{ .Values.cache.size }}")
    };
    assert_eq!(with_fetched("^1").unwrap(), "5");
    assert_eq!(with_fetched("^2").unwrap_err(), "c/Chart.yaml: it needs cache ^2, but that is cache 1.0.0");
}

#[test]
fn an_archive_in_charts_is_unpacked() {
    let with_archive = |files: &[(&str, &str)]| {
        let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
        for (path, text) in files {
            let mut header = tar::Header::new_gnu();
            header.set_size(text.len() as u64);
            tar.append_data(&mut header, path, text.as_bytes()).unwrap();
        }
        let mut archive = file("charts/db-1.0.0.tgz", "");
        archive.bytes = tar.into_inner().unwrap().finish().unwrap();
        let mut job = job(&[]);
        let Content::Folder(files) = &mut job.packages[0].content else { panic!() };
        files.push(archive);
        print_with(job, "{{ .Values.db.size }}")
    };
    let metadata = chart_yaml("db", "1.0.0", "");
    assert_eq!(with_archive(&[("db/Chart.yaml", &metadata), ("db/values.yaml", "\u{feff}size: 5")]).unwrap(), "5");
    let error = with_archive(&[("Chart.yaml", &metadata)]).unwrap_err();
    assert_eq!(error, r#"c/charts/db-1.0.0.tgz: "Chart.yaml" in it is outside the chart's folder"#);
}

#[test]
fn a_mistake_in_chart_yaml_is_named() {
    for (text, cause) in [
        ("version: 1.0.0", "`name` is missing, or is not a plain name"),
        ("{name: c, version: one}", "`version` is missing, or is not a version such as 1.0.0"),
        ("{name: c, version: 1.0.0, type: plugin}", "`type` must be application or library"),
        ("{name: c, version: 1.0.0, type: library}", "a library chart renders nothing; depend on it from another"),
        (
            "{name: c, version: 1.0.0, kubeVersion: <1.20}",
            "it needs Kubernetes <1.20, and not 1.36.0; pass --kube-version",
        ),
        (
            "{name: c, version: 1.0.0, dependencies: [{name: a}, {name: b, alias: a}]}",
            "two dependencies have the same name; give one an `alias`",
        ),
    ] {
        assert_eq!(render(job(&[("Chart.yaml", text)])).unwrap_err(), format!("c/Chart.yaml: {cause}"));
    }
}
