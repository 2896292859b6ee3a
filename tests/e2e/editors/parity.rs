//! The server's diagnostics beside `aileron lint -o json`.

use std::fs;

use aileron_tests::{LanguageServer, World, binary, policy, repository, run};
use serde_json::{Value, json};

use super::{ACCESS, WEB};
use crate::{corpus, outside};

/// One that counts characters, as `lint` does.
fn server(world: &World) -> LanguageServer {
    LanguageServer::with(
        world,
        &mut world.command(binary("aileron")),
        json!({"general": {"positionEncodings": ["utf-32"]}}),
    )
}

/// Gives how many findings there are.
#[track_caller]
fn assert_same(world: &World, server: &mut LanguageServer, paths: &str) -> usize {
    let ours = server.settled().into_iter().filter(|(_, each)| each["code"].is_string() && each["severity"] != 3).map(
        |(file, each)| {
            let (start, severity) = (&each["range"]["start"], if each["severity"] == 1 { "error" } else { "warning" });
            let [line, column] = ["line", "character"].map(|key| start[key].as_u64().unwrap() + 1);
            json!([
                file,
                line,
                column,
                each["code"],
                severity,
                each["message"],
                each["data"]["resource"],
                each["data"]["path"]
            ])
        },
    );
    let linted = world.aileron(&format!("lint {paths} -o json"), "").json();
    let theirs = linted.as_array().unwrap().iter().map(|each| {
        let text = |key: &str| each[key].as_str().map(|text| text.replace("./", ""));
        let message = Vec::from_iter(["message", "help"].iter().filter_map(|key| each[key].as_str())).join("\nhelp: ");
        json!([
            text("file"),
            each["line"],
            each["column"],
            each["rule"],
            each["severity"],
            message.replace("at ./", "at "),
            each["resource"],
            each["path"]
        ])
    });
    let [mut ours, mut theirs] = [Vec::from_iter(ours), Vec::from_iter(theirs)];
    ours.sort_by_key(Value::to_string);
    theirs.sort_by_key(Value::to_string);
    assert_eq!(ours, theirs);
    ours.len()
}

#[test]
fn each_file_of_the_corpus_and_each_mistake_has_the_findings_of_lint() {
    let mut texts: Vec<String> = corpus::files().into_iter().map(|(_, text)| text).collect();
    texts.extend(
        corpus::files_in(&repository("core/commands/tests/engine/lint/cases")).into_iter().map(|(_, text)| text),
    );
    if let Some(mistakes) = outside::optional("mistakes.yaml") {
        texts.extend(fs::read_to_string(mistakes).unwrap().split("---\n").map(str::to_owned));
    }
    let world = corpus::world(Default::default());
    let (mut server, mut count) = (server(&world), 0);
    server.open("all.yaml", "");
    for text in texts {
        world.write("all.yaml", &text);
        server.change("all.yaml", json!({"text": text}));
        count += assert_same(&world, &mut server, "all.yaml");
    }
    assert!(count > 100, "{count}");
}

#[test]
fn a_project_has_its_settings_guardrails_and_plugins_as_they_are_typed() {
    let world = World::default();
    let guardrail = |expression| {
        policy("Guardrail", "tagged", &format!("validations: [{{expression: \"{expression}\", message: No.}}]"))
    };
    let files = [
        ("aileron.yaml", "policy: [policy]\nlint: {rules: {security: warning}}\n".to_owned()),
        ("policy/tagged.yaml", guardrail("object.kind != 'workload' || has(object.tags.team)")),
        ("policy/tags.yaml", policy("Plugin", "tags", "source: {builtin: default-tags}, params: {tags: {other: x}}")),
        ("apps/web.yaml", WEB.replace("web:1", "web:latest")),
        ("apps/again.yaml", WEB.to_owned()),
        ("access.yaml", ACCESS.to_owned()),
    ];
    let mut server = server(&world);
    for (name, text) in &files {
        world.write(name, text);
    }
    for (name, text) in &files[..4] {
        server.open(name, text);
    }
    let mut counts = vec![assert_same(&world, &mut server, ".")];
    for (name, text) in [
        ("policy/tags.yaml", files[2].1.replace("other", "team")),
        ("policy/tagged.yaml", guardrail("false")),
        ("aileron.yaml", "lint: {rules: {security: warning}}\nexclude: [again.yaml]\n".to_owned()),
    ] {
        // The server has its answer before the file is saved.
        server.change(name, json!({"text": text}));
        let unsaved = server.settled();
        world.write(name, text);
        counts.push(assert_same(&world, &mut server, "."));
        assert_eq!(server.settled(), unsaved);
    }
    assert!(counts.windows(2).all(|pair| pair[0] != pair[1]), "{counts:?}");
}

#[test]
fn every_environment_is_checked_with_its_overlays_and_charts() {
    let world = World::default();
    run(
        world.command("cp").arg("-r").args([repository("examples/rails-app/."), repository("charts/web-app")]).arg("."),
        "",
    )
    .exits(0);
    let edit = |name: &str, from: &str, to: &str| {
        let text = fs::read_to_string(world.folder().join(name)).unwrap();
        assert!(text.contains(from), "{text}");
        world.write(name, text.replacen(from, to, 1));
        text.replacen(from, to, 1)
    };
    world.write("site.yaml", "cpu: 50m\nmemory: 4Gi\n");
    edit(
        "aileron.yaml",
        "  - manifests/\n",
        "  - manifests/\n  - {chart: ./web-app, name: 'site-${{ env.name }}', values: [site.yaml]}\n",
    );
    edit("manifests/web.yaml", "protocol: http", "protocol: HTTP");
    let mut server = server(&world);
    server.open("production/web.yaml", &edit("production/web.yaml", "minScale", "minScal"));
    assert_same(&world, &mut server, "");
    let files: Vec<String> = server.settled().into_iter().map(|(file, _)| file).collect();
    assert_eq!(files, ["manifests/web.yaml", "production/web.yaml", "web-app/templates/workload.yaml.j2"]);
}

#[test]
fn a_chart_is_checked_with_its_unsaved_values_and_templates() {
    let world = World::default();
    run(world.command("cp").arg("-r").arg(repository("hosts/web/examples/chart")).arg("."), "").exits(0);
    let (mut server, template) = (server(&world), "chart/templates/site.yaml");
    let values = "{image: 'a:1', replicas: -1, public: true, env: {A: b}}";
    server.open("chart/values.yaml", values);
    assert!(server.rules().contains(&format!("{template} out-of-range")), "{:?}", server.rules());
    world.write("chart/values.yaml", values);
    assert_same(&world, &mut server, "chart");

    server.open(template, "kind: workload\nname: x\ndescription: {{ nothing }}\n");
    let stopped = "chart/values.yaml nothing is checked until the error at site.yaml:3 is mended";
    assert_eq!(server.rules(), [&format!("{template} unknown function `nothing`"), stopped]);
    assert_eq!(server.diagnostics[template][0]["range"]["start"], json!({"line": 2, "character": 16}));
}
