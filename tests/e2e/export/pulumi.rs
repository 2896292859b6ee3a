use aileron_sandbox::Options;
use aileron_tests::{World, built_by_hand, fetched, repository, run};
use serde_json::{Value, json};

use super::{HOSTILE, SENSITIVE_NUMBERS, applied_corpus, read, with_every_kind};

/// Without the marks around secret values.
fn revealed(value: &Value) -> Value {
    match value {
        Value::Object(entries) if entries.len() == 1 && entries.contains_key("secret") => revealed(&value["secret"]),
        Value::Object(entries) => entries.iter().map(|(key, child)| (key.clone(), revealed(child))).collect(),
        Value::Array(items) => items.iter().map(revealed).collect(),
        _ => value.clone(),
    }
}

#[test]
fn python_programs_register_every_resource_with_its_inputs() {
    let Some(python) = fetched("AILERON_PULUMI_PYTHON") else { return };
    let all = with_every_kind(Options::default());
    all.aileron("export --to pulumi-python --reveal --keep --out-dir every-kind", "").exits(0);
    assert!(read(&all, "every-kind/Pulumi.yaml").contains("secret_text_payload:\n    type: string\n    secret: true"));
    let mut expected = Vec::new();
    for (name, _, world) in applied_corpus(Options::default()) {
        world
            .aileron(
                &format!("export --to pulumi-python --reveal --out-dir {}", all.folder().join(&name).display()),
                "",
            )
            .exits(0);
        expected.push((name, world.aileron("render - -o json", &world.aileron("export --reveal", "").stdout).json()));
    }
    let mut command = all.command(python);
    command
        .arg(repository("tests/e2e/export/register.py"))
        .arg("every-kind")
        .args(expected.iter().map(|(name, _)| name));
    let registered = run(&mut command, "").exits(0).json();

    let own = &registered["every-kind"];
    assert_eq!(own.as_object().unwrap().len(), 20);
    assert_eq!(own["Workload app_awkward"]["inputs"]["containers"][0]["args"], json!([HOSTILE]));
    let api = &own["Workload app_api"];
    assert_eq!(
        (&api["import"], &api["inputs"]["identityLink"]),
        (&json!("app:api"), &json!("link to Identity app_api"))
    );
    let container = json!({"name": "main", "image": "/org/o/image/api:1", "cpu": "0.5", "ports": [{"number": 8080}],
        "env": {"A": "cpln://secret/keys.port", "Z": "on"}, "volumes": [{"path": "/data", "uri": "cpln://volumeset/data"}]});
    assert_eq!(api["inputs"]["containers"], json!([container]));
    assert_eq!(own["Secret keys"]["inputs"]["dictionary"], json!({"secret": {"port": "5432", "v": "1.10"}}));
    assert_eq!(own["Policy read_keys"]["inputs"]["targetLinks"], json!(["keys"]));

    for (name, manifests) in expected {
        let (resources, manifests) = (registered[&name].as_object().unwrap(), manifests.as_array().unwrap());
        let expressible = manifests.iter().filter(|it| it["kind"] != "certificategenerator");
        assert_eq!(resources.len(), expressible.count(), "{name}");
        for workload in manifests.iter().filter(|it| it["kind"] == "workload") {
            let id = format!("{}:{}", workload["gvc"].as_str().unwrap(), workload["name"].as_str().unwrap());
            let inputs = &resources
                .iter()
                .find(|(title, it)| title.starts_with("Workload") && it["import"] == id)
                .unwrap()
                .1["inputs"];
            for (index, written) in workload["spec"]["containers"].as_array().unwrap().iter().enumerate() {
                let variables = written["env"].as_array().into_iter().flatten();
                let env: Value = variables
                    .map(|it| (it["name"].as_str().unwrap(), it["value"].as_str().unwrap_or_default()))
                    .collect();
                let got = &revealed(inputs)["containers"][index];
                assert_eq!(
                    [got.get("env").unwrap_or(&json!({})), &got["args"]],
                    [&env, &written["args"]],
                    "{name} {id}"
                );
            }
        }
    }
}

#[test]
fn a_sensitive_number_is_in_no_program_and_reaches_pulumi_as_a_secret_number() {
    let world = World::default();
    for form in ["terraform", "pulumi-python", "pulumi-typescript", "pulumi-go", "pulumi-csharp"] {
        let program = world.aileron(&format!("render - --to {form}"), SENSITIVE_NUMBERS).exits(0).says("5000").stdout;
        assert!(!["4711", "1.375", "54321"].iter().any(|number| program.contains(number)), "{program}");
    }
    let Some(python) = fetched("AILERON_PULUMI_PYTHON") else { return };
    world.aileron("render - --to pulumi-python --out-dir p", SENSITIVE_NUMBERS).exits(0);
    let registered =
        run(world.command(python).arg(repository("tests/e2e/export/register.py")).arg("p"), "").exits(0).json();
    let inputs = |kind: &str| {
        let mut resources = registered["p"].as_object().unwrap().iter();
        &resources.find(|(title, _)| title.starts_with(kind)).unwrap().1["inputs"]
    };
    assert_eq!(inputs("VolumeSet")["initialCapacity"], json!({"secret": 4711}));
    assert_eq!(revealed(inputs("VolumeSet"))["autoscaling"]["scalingFactor"], 1.375);
    assert_eq!(revealed(inputs("Identity"))["networkResources"][0]["ports"], json!([54321]));
}

#[test]
fn a_python_program_runs_with_policies_that_are_listed_once() {
    let Some(python) = fetched("AILERON_PULUMI_PYTHON") else { return };
    let world = World::default();
    world.aileron("render - --to pulumi-python --out-dir p", &super::apps_of_one_identity(9)).exits(0);
    assert!(read(&world, "p/__main__.py").contains("depends_on=[*grants_1]"));
    let registered = run(world.command(python).arg(repository("tests/e2e/export/register.py")).arg("p"), "").exits(0);
    assert_eq!(registered.json()["p"].as_object().unwrap().len(), 19);
}

/// The variable names a folder with `node_modules` that has both SDKs and TypeScript, and a `go.mod` that has both.
#[test]
fn typescript_and_go_programs_compile_against_their_sdks() {
    let Some(sdks) = built_by_hand("AILERON_PULUMI_SDKS") else { return };
    let scratch = tempfile::tempdir_in(&sdks).unwrap();
    let worlds = applied_corpus(Options::default()).map(|(_, _, world)| world);
    let exports = worlds
        .chain([with_every_kind(Options::default())])
        .zip(["export --keep", "export --reveal"].into_iter().cycle())
        .map(|(world, command)| (world, command, ""));
    let (mut programs, sharing) = (Vec::new(), super::apps_of_one_identity(9));
    for (index, (world, command, input)) in
        exports.chain([SENSITIVE_NUMBERS, &sharing].map(|input| (World::default(), "render -", input))).enumerate()
    {
        let folder = scratch.path().join(format!("p{index}"));
        std::fs::create_dir(&folder).unwrap();
        for (language, file) in [("typescript", "index.ts"), ("go", "main.go")] {
            std::fs::write(
                folder.join(file),
                world.aileron(&format!("{command} --to pulumi-{language}"), input).exits(0).stdout,
            )
            .unwrap();
        }
        programs.push(folder.join("index.ts"));
    }
    let mut tsc = std::process::Command::new(sdks.join("node_modules/.bin/tsc"));
    run(tsc.args("--noEmit --strict --skipLibCheck --target es2020 --module commonjs".split(' ')).args(programs), "")
        .exits(0);
    run(std::process::Command::new("go").args(["vet", "./..."]).env("GOPROXY", "off").current_dir(scratch.path()), "")
        .exits(0);
}

#[test]
fn an_ecr_secret_that_is_not_revealed_has_the_repos_that_the_provider_requires() {
    let world = with_every_kind(Options::default());
    world.aileron("export //secret/ecr --to pulumi-typescript", "").exits(0).says("repos: ");
}
