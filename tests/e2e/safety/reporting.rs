//! What is reported is what is live.

use aileron_tests::World;
use serde_json::json;

use super::{PRUNE, REMOVALS, Removal, both_servers, image};
use crate::{NO_WRITES, applied, workload};

const NOT_THE_API: [&str; 2] = ["web-page", "gateway-404"];

#[test]
fn a_dropped_field_is_removed_whether_a_put_merges_or_replaces() {
    let manifests = |fields: fn(&Removal) -> &'static str, keys: &str| {
        let document = |it: &Removal| format!("---\n{{kind: {}, name: {}, {}}}\n", it.kind, it.name(), fields(it));
        let all: String = REMOVALS.iter().map(document).collect();
        format!("{all}---\n{{kind: secret, name: keys, type: dictionary, data: {{{keys}}}}}\n")
    };
    let (before, after) = (manifests(|it| it.before, "new: k2, old: k1"), manifests(|it| it.after, "new: k2"));
    for command in ["apply - --gvc g", "apply - --gvc g --release shop"] {
        for options in both_servers() {
            let (server, world) = (format!("merging {:?}", options.merge), World::with(options));
            world.aileron(command, &before).exits(0);
            assert!(REMOVALS.iter().all(|it| it.is_field_live(&world)));

            world.aileron(&command.replace("apply", "plan"), &after).exits(0).says("7 to update");
            world.aileron(command, &after).exits(0).says("7 updated");
            for removal in &REMOVALS {
                assert!(!removal.is_field_live(&world), "{}, {server}", removal.path);
            }
            assert_eq!(world.stored("secret/keys")["data"], json!({"new": "k2"}), "{server}");
            world.take_writes();
            world.aileron(command, &after).exits(0);
            assert_eq!(world.take_writes(), NO_WRITES, "{server}");
        }
    }
}

#[test]
fn a_field_that_the_server_will_not_remove_is_a_failure() {
    let removal = &REMOVALS[0];
    let identity = |fields: &str| format!("{{kind: identity, name: {}, {fields}}}", removal.name());
    let world = applied("apply -", &identity(removal.before));
    world.fault("method=PATCH,status=405");
    world.aileron("apply -", &identity(removal.after)).exits(1).says("1 failed");
    assert!(removal.is_field_live(&world));
}

#[test]
fn an_update_keeps_a_service_accounts_keys_and_a_gvcs_host_names() {
    for options in both_servers() {
        let world = World::with(options);
        world.console("POST", "gvc", json!({"name": "early", "spec": {"endpointNamingFormat": "legacy"}}));
        world.console("POST", "serviceaccount", json!({"name": "robot"}));
        world.console("POST", "serviceaccount/robot/-addKey", json!({"description": "pipeline"}));
        let keys = world.stored("serviceaccount/robot")["keys"].take();
        assert_eq!(keys[0]["description"], "pipeline");
        let manifests = |fields: &str| {
            format!("[{{kind: gvc, name: early, {fields}}}, {{kind: serviceaccount, name: robot, {fields}}}]")
        };

        world.aileron("plan - --exit-code", &manifests("")).exits(0);
        world.aileron("apply -", &manifests("description: edited")).exits(0).says("2 updated");
        assert_eq!(world.stored("serviceaccount/robot")["keys"], keys);
        assert_eq!(world.stored("gvc/early")["spec"]["endpointNamingFormat"], "legacy");
    }
}

#[test]
fn an_org_keeps_the_sections_that_its_manifest_does_not_name_and_null_removes_one() {
    let org = |spec: &str| format!("{{kind: org, name: o, spec: {{{spec}}}}}");
    let world = applied("apply -", &org("authConfig: {domainAutoMembers: [example.com]}"));
    let spec = || world.sandbox.stored("/org/o").unwrap()["spec"].take();
    world.aileron("apply -", &org("sessionTimeoutSeconds: 1800")).exits(0);
    assert_eq!(spec()["authConfig"]["domainAutoMembers"], json!(["example.com"]));
    world.aileron("apply -", &org("authConfig: null")).exits(0).says("1 updated");
    assert!(spec()["authConfig"]["domainAutoMembers"].is_null());
    assert_eq!(spec()["sessionTimeoutSeconds"], 1800);
}

#[test]
fn a_plan_only_reads_a_kind_that_may_not_honour_a_dry_run() {
    let manifests = |seconds: u32, description: &str| {
        format!(
            "- {{kind: org, name: o, spec: {{sessionTimeoutSeconds: {seconds}}}}}
- {{kind: mk8s, name: lab, description: {description}, spec: {{version: 1.32.1, provider: {{generic: {{location: aws-eu-central-1}}}}}}}}"
        )
    };
    let world = applied("apply -", &manifests(1200, "first"));
    world.aileron("plan -", &manifests(2400, "second")).exits(0).says("2 to update");
    let (requests, named) = (world.sandbox.requests(), ["/org/o", "/org/o/mk8s/lab"]);
    assert!(requests.iter().all(|it| it.method == "GET" && named.contains(&it.path.as_str())), "{requests:?}");
}

#[test]
fn a_reply_that_is_not_the_apis_is_never_taken_for_done() {
    let (live, edited, new) =
        (workload("site", "site:1", ""), workload("site", "site:2", ""), workload("new", "new:1", ""));
    for effect in NOT_THE_API {
        for (requests, command, input) in [
            ("method=POST,path=/workload", "apply -", &new),
            ("method=PUT,dry-run=false", "apply -", &edited),
            ("method=PUT", "apply -", &edited),
            ("method=GET", "apply -", &new),
            ("method=GET", "plan -", &live),
            ("method=GET", "delete -", &live),
            ("method=DELETE", "delete -", &live),
        ] {
            let world = applied("apply -", &live);
            world.fault(&format!("{requests},effect={effect}"));
            let ran = world.aileron(command, input);
            assert_ne!(ran.code, 0, "{effect} for {requests}: {ran:?}");
            assert_eq!(image(&world, "site"), "site:1");
            assert!(world.stored("gvc/g/workload/new").is_null());
        }
    }
}

#[test]
fn nor_for_an_empty_gvc_or_a_release_with_no_history() {
    let site = workload("site", "site:1", "");
    for effect in NOT_THE_API {
        let world = applied(PRUNE, &site);
        world.fault(&format!("path=/workload,effect={effect}"));
        assert_ne!(world.aileron("export //gvc/g", "").code, 0, "{effect}");
        world.sandbox.clear_faults();
        world.fault(&format!("path=/secret,effect={effect}"));
        world.aileron("release list", "").exits(2);
        world.aileron(PRUNE, &workload("other", "other:1", "")).exits(2);
        assert_eq!(world.take_writes(), NO_WRITES, "{effect}");
    }
}

#[test]
fn a_mistyped_endpoint_does_not_show_that_everything_is_gone() {
    let site = workload("site", "site:1", "");
    let world = applied("apply -", &site);
    for command in ["delete -", "plan -"] {
        let ran = world.aileron(&format!("{command} --endpoint {}/api", world.sandbox.url()), &site);
        assert!(ran.code != 0 && !ran.stdout.contains("already gone"), "{ran:?}");
    }
}

#[test]
fn an_agent_whose_token_was_lost_is_an_error_until_it_is_made_again() {
    let (world, agent) = (World::default(), "{kind: agent, name: tunnel}");
    world.fault("method=POST,path=/agent,effect=lose-reply,times=1");
    assert_ne!(world.aileron("apply -", agent).code, 0);
    assert!(world.stored("agent/tunnel").is_object());
    for command in ["apply -", "plan -"] {
        world.aileron(command, agent).exits(1).says("is returned only once and was not saved");
    }
    world.aileron("delete -", agent).exits(0);
    world.aileron("apply -", agent).exits(0).says("was saved in");
    world.aileron("apply -", agent).exits(0).says("1 unchanged");
}
