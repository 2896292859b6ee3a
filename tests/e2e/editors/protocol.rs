//! What a client sends and gets.

use std::fs;

use aileron_tests::{LanguageServer, World, binary, policy, unruly};
use serde_json::{Value, json};

use super::{ACCESS, WEB};

const NOTHING: [&str; 0] = [];

fn project() -> World {
    let world = World::default();
    world.write("web.yaml", WEB);
    world.write("access.yaml", ACCESS);
    world
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": end}})
}

#[test]
fn diagnostics_follow_edits_new_files_the_disk_and_closing() {
    let world = project();
    let mut server = LanguageServer::start(&world);
    server.open("web.yaml", WEB);
    assert_eq!(server.rules(), NOTHING);
    let version = server.change("web.yaml", json!({"range": range(4, 27, 30), "text": "new"}));
    server.await_version("web.yaml", version);
    assert!(server.rules().contains(&"web.yaml unresolved-link".to_owned()));

    server.open("not saved/é.yaml", "{kind: identity, name: new}");
    assert_eq!(server.rules(), ["web.yaml secret-not-revealed"]);
    world.write("access.yaml", ACCESS.replace("identity/web", "identity/new").replace("dictionary", "Dictionary "));
    server.await_diagnostics(|all| all["web.yaml"].is_empty());
    world.write("other.yaml", "{kind: identity, name: Other}");
    server.await_diagnostics(|all| all.contains_key("other.yaml"));

    server.close("web.yaml");
    server.close("not saved/é.yaml");
    assert_eq!(server.rules(), NOTHING);
}

#[test]
fn positions_are_right_in_each_encoding_and_with_each_line_ending() {
    let line = "{description: 'é😀', kind: workload, name: api, spec: {type: Standard, identityLink: //identity/web}}";
    for (encoding, extra) in [("utf-8", 4), ("utf-16", 1), ("utf-32", 0)] {
        for ending in ["\n", "\r\n", "\r"] {
            let world = project();
            // A closed file is read from disk, as PowerShell saves one.
            let identity = format!("\u{feff}# é{ending}{{description: 'é😀', kind: identity, name: web}}");
            world.write("access.yaml", Vec::from_iter(identity.encode_utf16().flat_map(u16::to_le_bytes)));
            let offered = json!({"general": {"positionEncodings": ["utf-7", encoding]}});
            let mut server = LanguageServer::with(&world, &mut world.command(binary("aileron")), offered);
            assert_eq!(server.capabilities["positionEncoding"], encoding);
            server.open("web.yaml", &format!("# 😀{ending}{ending}{line}{ending}"));

            let column = |word| line[..line.find(word).unwrap()].chars().count() as u32 + extra;
            let (choice, link) = (column("Standard"), column("web}"));
            let edits = &server.actions("web.yaml")[0]["edit"]["changes"][server.uri("web.yaml")];
            assert_eq!(*edits, json!([{"range": range(2, choice, choice + 8), "newText": "standard"}]));
            let found = server.at("definition", "web.yaml", (2, link), json!({}));
            assert_eq!(
                found["result"],
                json!([{"uri": server.uri("access.yaml"), "range": range(1, 42 + extra, 45 + extra)}])
            );
            assert_eq!(
                server.at("prepareRename", "web.yaml", (2, link), json!({}))["result"],
                range(2, link, link + 3)
            );

            server.change("web.yaml", json!({"range": range(2, choice, choice + 1), "text": "s"}));
            assert_eq!(server.actions("web.yaml"), [Value::Null; 0]);
        }
    }
}

#[test]
fn it_says_nothing_of_other_yaml_shows_no_secret_and_sends_no_request() {
    let world = project();
    let mut server = LanguageServer::start(&world);
    server.open("compose.yaml", "services:\n  web: [\n");
    server.open(".github/workflows/ci.yaml", "name: ci\non: push\n");
    assert_eq!(server.at("hover", "compose.yaml", (0, 2), json!({}))["result"], Value::Null);
    assert_eq!(server.at("completion", "compose.yaml", (1, 2), json!({}))["result"], json!([]));
    assert!(server.settled().is_empty() && server.diagnostics.is_empty(), "{:?}", server.diagnostics);

    let leaky = format!("{ACCESS}---\n{}", WEB.replace("name: web", "name: api").replace("standard", "canary-hunter2"));
    server.open("access.yaml", &leaky);
    assert_eq!(server.rules(), ["access.yaml invalid-choice"]);
    for (line, text) in (0..).zip(leaky.lines()) {
        for (method, at) in [("hover", text.len()), ("hover", text.len() / 2), ("completion", text.len())] {
            server.at(method, "access.yaml", (line, at as u32), json!({}));
        }
    }
    let symbols = server.request("workspace/symbol", json!({"query": "secret"}));
    assert_eq!(symbols["result"][0]["name"], "db");
    server.at("completion", "access.yaml", (leaky.lines().count() as u32 - 1, 40), json!({}));
    assert!(server.transcript.contains("cpln://secret/db.password"));
    assert!(!server.transcript.contains("canary"));
    assert!(world.sandbox.requests().is_empty());
}

#[test]
fn it_outlives_a_plugin_that_loops_or_traps_and_answers_meanwhile() {
    let world = World::default();
    world.write("policy/unruly.wasm", fs::read(unruly()).unwrap());
    world.write("policy/p.yaml", policy("Plugin", "unruly", "source: {path: unruly.wasm}"));
    world.write("aileron.yaml", "policy: [policy]");
    let mut server = LanguageServer::start(&world);
    server.open("a.yaml", "");
    for (deed, cause) in [("loop", "longer than its limit"), ("abort", "it crashed"), ("swell", "of memory")] {
        server.change("a.yaml", json!({"text": format!("kind: identity\nname: a\ndescription: {deed}\n")}));
        assert!(server.at("hover", "a.yaml", (2, 1), json!({}))["result"].is_object());
        let [(_, only)] = &server.settled()[..] else { panic!("{:?}", server.diagnostics) };
        assert!(only["code"] == "plugin/unruly" && only["message"].as_str().unwrap().contains(cause), "{only}");
    }
    server.change("a.yaml", json!({"text": "kind: identity\nname: a\n"}));
    assert_eq!(server.rules(), NOTHING);
}

#[test]
fn a_policy_that_does_not_load_is_shown_in_its_file_and_in_the_open_ones() {
    let world = project();
    world.write("aileron.yaml", "policy: [p.yaml]");
    world.write("p.yaml", policy("Guardrail", "broken", "validations: [{expression: '1 +', message: No.}]"));
    let mut server = LanguageServer::start(&world);
    server.open("web.yaml", WEB);
    let rules = server.rules();
    assert!(rules[0].starts_with("p.yaml guardrail broken: spec.validations[0].expression"), "{rules:?}");
    assert!(rules[1].starts_with("web.yaml ") && rules[1].contains("p.yaml:2"), "{rules:?}");
}

#[test]
fn a_document_that_is_no_file_is_checked_alone_and_links_on_disk_are_followed() {
    let world = project();
    std::os::unix::fs::symlink(".", world.folder().join("again")).unwrap();
    let mut server = LanguageServer::start(&world);
    server.open("untitled:Untitled-1", "{kind: identity, name: web, descripton: x}");
    server.open("again/web.yaml", &WEB.replace("standard", "odd"));
    assert_eq!(server.rules(), ["again/web.yaml invalid-choice", "untitled:Untitled-1 misspelt-field"]);
}

#[test]
fn bad_messages_get_errors_and_the_exit_code_tells_whether_it_was_shut_down() {
    let world = project();
    let mut server = LanguageServer::start(&world);
    server.notify("textDocument/didOpen", json!({"textDocument": 1}));
    server.change("never-opened.yaml", json!({"text": "x"}));
    assert_eq!(server.request("textDocument/hover", json!({}))["error"]["code"], -32602);
    assert_eq!(server.request("textDocument/colour", json!({}))["error"]["code"], -32601);
    assert_eq!(server.at("hover", "missing.yaml", (u32::MAX, u32::MAX), json!({}))["result"], Value::Null);
    let refusal = server.at("rename", "web.yaml", (1, 7), json!({"newName": "Web"}));
    assert!(refusal["error"]["message"].as_str().unwrap().starts_with("that name will not do"), "{refusal}");
    assert_eq!(server.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    server.notify("exit", Value::Null);
    assert_eq!(server.process.0.wait().unwrap().code(), Some(0));

    let mut server = LanguageServer::start(&world);
    server.notify("exit", Value::Null);
    assert_eq!(server.process.0.wait().unwrap().code(), Some(1));
    world.aileron("lsp", "hello\n").exits(2).says("for an editor to run");
}
