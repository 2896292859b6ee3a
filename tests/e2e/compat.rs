//! What each released format promised, from `tests/compat`. A fixture is never edited: with `AILERON_FREEZE` set, one
//! that is missing is made by today's build.

use std::collections::BTreeSet;
use std::process::Command;

use aileron_tests::{World, binary, repository, run};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::NO_WRITES;

const FOLDER: &str = "tests/compat/1";
/// Their wording may improve.
const PROSE: [&str; 4] = ["message", "help", "summary", "updated"];

pub fn frozen(name: &str, make: impl FnOnce() -> String) -> String {
    let path = repository(FOLDER).join(name);
    if !path.exists() && std::env::var_os("AILERON_FREEZE").is_some() {
        std::fs::write(&path, make()).unwrap();
    }
    std::fs::read_to_string(path).unwrap()
}

/// All that the sandbox holds, by link.
pub fn remote_state(world: &World) -> Value {
    world.sandbox.links().into_iter().map(|link| (link.clone(), world.sandbox.stored(&link).unwrap())).collect()
}

pub fn restore(world: &World, state: &Value) {
    for (link, resource) in state.as_object().unwrap() {
        let mut resource = resource.clone();
        resource.as_object_mut().unwrap().retain(|key, _| !["id", "version", "status"].contains(&key.as_str()));
        world.console("PUT", link.splitn(4, '/').nth(3).unwrap(), resource);
    }
    world.take_writes();
}

/// Each command, with each of its flags, their values and their variables.
fn commands(words: &[&str], found: &mut BTreeSet<String>) {
    let help = run(Command::new(binary(words[0])).env_clear().args(&words[1..]).arg("-h"), "").exits(0).stdout;
    let (command, mut section) = (words.join(" "), "");
    for entry in help.replace("\n          ", " ").lines() {
        let own: Vec<&str> = entry.split_whitespace().map(|word| word.trim_end_matches([',', ']'])).collect();
        let flags: Vec<&str> = own.iter().copied().take_while(|word| word.starts_with('-')).collect();
        let listed = |label: &str| {
            entry.split(label).nth(1).and_then(|rest| rest.split([']', '=']).next()).unwrap_or_default().to_owned()
        };
        match own[..] {
            [first, ..] if !entry.starts_with(' ') => section = if first == "Commands:" { "commands" } else { "" },
            [name, ..] if section == "commands" && name != "help" => commands(&[words, &[name]].concat(), found),
            _ => found.extend(flags.iter().flat_map(|flag| {
                let details = format!("{},{}", listed("[possible values:"), listed("[env:"));
                details
                    .split(',')
                    .map(|detail| format!("{command} {flag} {}", detail.trim()).trim().to_owned())
                    .collect::<Vec<_>>()
            })),
        }
    }
}

fn keys(schema: &Value, at: &str, found: &mut BTreeSet<String>) {
    found.insert(at.to_owned());
    for (key, inner) in schema.get("items").unwrap_or(schema)["properties"].as_object().into_iter().flatten() {
        keys(inner, &format!("{at}.{key}"), found);
    }
}

#[test]
fn every_command_flag_variable_kind_and_chart_value_is_still_there() {
    let mut surface = BTreeSet::new();
    for program in ["aileron", "aileron-operator"] {
        commands(&[program], &mut surface);
    }
    let values = std::fs::read(repository("charts/aileron-operator/values.schema.json")).unwrap();
    keys(&serde_json::from_slice(&values).unwrap(), "values", &mut surface);
    for crd in serde_yaml::Deserializer::from_str(&World::default().aileron("crds", "").stdout)
        .map(|it| Value::deserialize(it).unwrap())
    {
        for version in crd["spec"]["versions"].as_array().unwrap() {
            // The vendor's kinds keep fields that they do not know, so only ours have fields to lose.
            let schema =
                if crd["spec"]["group"] == "cpln.io" { &Value::Null } else { &version["schema"]["openAPIV3Schema"] };
            keys(schema, &format!("{}/{}", crd["metadata"]["name"], version["name"]).replace('"', ""), &mut surface);
        }
    }
    assert!(surface.contains("aileron release install --dry-run") && surface.contains("aileron export --to terraform"));
    let promised = frozen("surface.txt", || surface.iter().flat_map(|line| [line, "\n"]).collect());
    assert_eq!(promised.lines().filter(|line| !surface.contains(*line)).collect::<Vec<_>>(), [""; 0]);
}

/// Later output may have more fields.
fn keeps(promised: &Value, now: &Value) -> bool {
    match (promised, now) {
        (Value::Object(old), Value::Object(new)) => {
            old.iter().all(|(key, it)| new.get(key).is_some_and(|new| PROSE.contains(&key.as_str()) || keeps(it, new)))
        }
        (Value::Array(old), Value::Array(new)) => old.iter().all(|it| new.iter().any(|new| keeps(it, new))),
        _ => promised == now,
    }
}

#[test]
fn a_project_with_a_built_plugin_gives_the_same_json_and_exit_codes() {
    let world = World::named("frozen-org", "frozen-gvc", Default::default());
    run(world.command("cp").arg("-r").arg(repository(FOLDER).join(".")).arg("."), "").exits(0);
    let commands = [
        "render manifests.yaml --to crd",
        "lint manifests.yaml --strict",
        "plan manifests.yaml --exit-code --show-transforms",
        "apply manifests.yaml --release r --ready",
        "delete manifests.yaml --release r",
        "plugin inspect plugin.wasm",
    ];
    let outcome = |arguments: &str| {
        let mut command = world.command(binary("aileron"));
        let ran = run(
            command.env_remove("CPLN_ORG").env_remove("CPLN_GVC").args(arguments.split(' ')).args(["-o", "json"]),
            "",
        );
        (arguments.to_owned(), json!({"code": ran.code, "output": ran.json()}))
    };
    let now = Value::from_iter(commands.map(outcome));
    let promised: Value = serde_json::from_str(&frozen("output.json", || format!("{now:#}\n"))).unwrap();
    assert!(keeps(&promised, &now), "{now:#}");
    assert_eq!(world.stored("gvc/frozen-gvc/volumeset/data")["tags"]["aileron.cpln.io/owner"], "v1/release/r");
}

#[test]
fn every_annotation_is_still_read_and_every_variable_still_documented() {
    let (world, text) = (World::default(), frozen("annotations.yaml", String::new));
    let written: Value = serde_yaml::from_str(&text).unwrap();
    let rendered = world.aileron("render - --to crd -o json", &text).exits(0).json();
    assert!(keeps(&written["metadata"], &rendered[0]["metadata"]), "{rendered:#}");
    assert!(!world.aileron("apply -", &text).exits(0).says("g/site").stderr.contains("unpinned-image"));

    // Those that no flag's help names. `variables.rs` tests what each does.
    for variable in frozen("variables.txt", String::new).lines() {
        run(world.command("grep").args(["-rqw", variable]).arg(repository("docs")), "").exits(0);
    }
}

#[test]
fn a_release_carries_on_with_its_history_and_its_password() {
    let chart = |world: &World| {
        world.write("c/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}");
        world.write(
            "c/templates/s.yaml",
            "{kind: secret, name: s, type: dictionary, data: {drawn: {{ randAlpha 20 }}, set: {{ .Values.set }}}}",
        );
    };
    let state = frozen("release.json", || {
        let world = World::default();
        chart(&world);
        world.aileron("release install r c --set set=one", "").exits(0);
        world.aileron("release upgrade r c --set set=two", "").exits(0);
        format!("{:#}\n", remote_state(&world))
    });
    let (world, state) = (World::default(), serde_json::from_str::<Value>(&state).unwrap());
    chart(&world);
    restore(&world, &state);
    let history = world.aileron("release history r -o json", "").exits(0).json();
    assert!(
        keeps(&serde_json::from_str(&frozen("history.json", || format!("{history:#}\n"))).unwrap(), &history),
        "{history}"
    );
    world.aileron("release upgrade r c --reuse-values", "").exits(0);
    assert_eq!(world.take_writes(), NO_WRITES);
    world.aileron("release rollback r 1", "").exits(0);
    assert_eq!(
        world.stored("secret/s")["data"],
        json!({"drawn": state["/org/o/secret/s"]["data"]["drawn"], "set": "one"})
    );
}

#[test]
fn a_redeploy_that_was_owed_is_still_made_and_no_other() {
    let reader = |name: &str| {
        crate::workload(name, "app:1", "").replace("ports", "env: [{name: A, value: 'cpln://secret/s'}], ports")
    };
    let state = frozen("rotation.json", || {
        let world = World::default();
        world.aileron("apply -", &(crate::secret("s", "one") + &reader("done") + &reader("owed"))).exits(0);
        world.aileron("apply -", &(crate::secret("s", "two") + &reader("done"))).exits(0);
        format!("{:#}\n", remote_state(&world))
    });
    // A restored workload is new, so the change has to be later than today to be owed.
    let (world, state) = (World::default(), state.replace("\"v1/1", "\"v1/9").replace("v1/s=1", "v1/s=9"));
    restore(&world, &serde_json::from_str(&state).unwrap());
    world.aileron("apply -", &(crate::secret("s", "two") + &reader("done") + &reader("owed"))).exits(0);
    assert_eq!(world.take_writes(), ["PATCH gvc/g/workload/owed"]);
}
