//! What each variable in `tests/compat/1/variables.txt` does. Every endpoint, even one to fall back on, is a sandbox.

use aileron_tests::{Ran, World, binary, policy, repository, run};
use serde_json::{Value, json};

use crate::charts::servers::{Server, files};
use crate::compat::frozen;

const IDENTITY: &str = "{kind: identity, name: i}";

/// Runs `aileron` with these variables over the world's. An empty one is unset.
fn aileron(world: &World, variables: &[(&str, &str)], arguments: &str, input: &str) -> Ran {
    let mut command = world.command(binary("aileron"));
    for (name, value) in variables {
        if value.is_empty() {
            command.env_remove(name);
        } else {
            command.env(name, value);
        }
    }
    run(command.args(arguments.split(' ')), input)
}

/// The identity as a custom resource, which names its org and its GVC.
fn rendered(world: &World, variables: &[(&str, &str)]) -> Value {
    aileron(world, variables, "render - --to crd -o json", IDENTITY).exits(0).json()[0].take()
}

fn write_profile(world: &World, home: &str, name: &str, org: &str) {
    let profile = json!({"context": {"org": org}, "request": {"endpoint": world.sandbox.url(), "token": "t"}});
    world.write(&format!("{home}/profiles/{name}.json"), profile.to_string());
}

fn write_chart(world: &World, folder: &str, template: &str) {
    world.write(&format!("{folder}/Chart.yaml"), "{apiVersion: v2, name: c, version: 1.0.0}");
    world.write(&format!("{folder}/templates/a.yaml"), template);
}

#[test]
fn every_released_variable_still_has_its_effect() {
    let released = frozen("variables.txt", String::new);
    assert!(!released.is_empty());
    for name in released.lines() {
        let world = &World::default();
        println!("{name}");
        match name {
            "AILERON_CACHE" => holds_compiled_plugins(world, name),
            "AILERON_CATALOG" => names_the_catalog(world, name),
            "AILERON_POLICY" => imposes_a_policy(world, name),
            "AILERON_REPO_PASSWORD" => logs_in_to_a_repository(world, name),
            "AILERON_RULES" => sets_rule_levels(world, name),
            "AILERON_SEED" => decides_random_values(world, name),
            "CPLN_ENDPOINT" => overrides_the_profiles_endpoint(world, name),
            "CPLN_GVC" => assert_eq!(rendered(world, &[(name, "chosen")])["gvc"], "chosen"),
            "CPLN_HOME" => holds_the_profiles(world, name),
            "CPLN_ORG" => assert_eq!(rendered(world, &[(name, "chosen")])["org"], "chosen"),
            "CPLN_PROFILE" => chooses_a_profile(world, name),
            "CPLN_TOKEN" => is_sent_to_the_api(world, name),
            _ => panic!("nothing tests {name}"),
        }
    }
}

fn holds_compiled_plugins(world: &World, name: &str) {
    world.write("plugin.wasm", std::fs::read(repository("tests/compat/1/plugin.wasm")).unwrap());
    world.write("p.yaml", policy("Plugin", "p", "source: {path: plugin.wasm}, params: {team: payments}"));
    let cache = world.folder().join("elsewhere");
    aileron(world, &[(name, cache.to_str().unwrap())], "render - --policy p.yaml", IDENTITY).exits(0);
    assert_eq!(std::fs::read_dir(cache.join("plugins-v1")).unwrap().count(), 1);
    assert!(!world.folder().join(".cache").exists());
}

fn names_the_catalog(world: &World, name: &str) {
    write_chart(world, "checkout/c/versions/1.0.0", "{kind: gvc, name: from-the-checkout}");
    aileron(world, &[(name, "checkout")], "render catalog/c", "").exits(0).says("from-the-checkout");
}

fn imposes_a_policy(world: &World, name: &str) {
    world.write("repo/app/a.yaml", "{kind: identity, name: i, gvc: g}");
    world.write("repo/app/aileron.yaml", "org: o");
    world.write("p.yaml", policy("Plugin", "p", "source: {builtin: default-tags}, params: {tags: {by: the-admin}}"));
    let generate = |variables| aileron_tests::argocd::sidecar(world, "/generate", "app", variables).exits(0).stdout;
    let file = world.folder().join("p.yaml");
    let imposed = [(name, file.to_str().unwrap())];
    assert!(!generate(&[]).contains("the-admin"));
    assert!(generate(&imposed).contains("the-admin"));
}

fn logs_in_to_a_repository(world: &World, name: &str) {
    let server = Server::start(None, files(world.folder().to_owned()));
    let url = &server.url;
    aileron(world, &[(name, "secret")], &format!("template rel c --repo {url} --username u"), "").exits(2).says("404");
    // `u:secret`.
    assert_eq!(server.shown(), ["/index.yaml Basic dTpzZWNyZXQ="]);
}

fn sets_rule_levels(world: &World, name: &str) {
    let lint = |levels| aileron(world, &[(name, levels)], "lint -", &crate::workload("w", "nginx", ""));
    lint("").exits(0);
    lint("unpinned-image=error").exits(1).says("error[unpinned-image]");
}

fn decides_random_values(world: &World, name: &str) {
    write_chart(world, "c", "{kind: secret, name: s, type: dictionary, data: {password: {{ randAlpha 20 }} }}");
    let render = |seed| aileron(world, &[(name, seed)], "render c --to crd --release-name r", "").exits(0).stdout;
    assert_eq!(render("one"), render("one"));
    assert_ne!(render("one"), render("two"));
}

fn overrides_the_profiles_endpoint(world: &World, name: &str) {
    let other = World::default();
    write_profile(world, ".cpln", "only", "o");
    aileron(world, &[(name, &other.sandbox.url())], "apply -", IDENTITY).exits(0);
    assert_eq!((other.take_writes(), world.take_writes()), (vec!["POST gvc/g/identity".to_owned()], Vec::new()));
}

fn holds_the_profiles(world: &World, name: &str) {
    write_profile(world, ".config/cpln", "only", "usual");
    write_profile(world, "elsewhere", "only", "chosen");
    assert_eq!(rendered(world, &[("CPLN_ORG", ""), (name, "")])["org"], "usual");
    assert_eq!(rendered(world, &[("CPLN_ORG", ""), (name, "elsewhere")])["org"], "chosen");
}

fn chooses_a_profile(world: &World, name: &str) {
    write_profile(world, ".cpln", "first", "usual");
    write_profile(world, ".cpln", "second", "chosen");
    world.write(".cpln/profiles/default", "first");
    assert_eq!(rendered(world, &[("CPLN_ORG", "")])["org"], "usual");
    assert_eq!(rendered(world, &[("CPLN_ORG", ""), (name, "second")])["org"], "chosen");
}

fn is_sent_to_the_api(world: &World, name: &str) {
    world.sandbox.set_token(Some("right".to_owned()));
    assert_ne!(aileron(world, &[(name, "wrong")], "apply -", IDENTITY).code, 0);
    aileron(world, &[(name, "right")], "apply -", IDENTITY).exits(0);
    assert_eq!(world.take_writes(), ["POST gvc/g/identity"]);
}
