//! What stays keeps what it needs, and data goes only when asked for by name.

use aileron_tests::World;
use serde_json::json;

use super::{PRUNE, live_parts, service, service_with_data};
use crate::{DATABASE, NO_WRITES, applied, secret};

const WHOLE_SERVICE: [&str; 4] = ["secret", "identity", "policy", "workload"];
/// Input for a release that everything else has left.
const REMAINDER: &str = "---\n{kind: identity, name: remainder}\n";

#[test]
fn a_kept_workload_keeps_its_identity_policy_and_secret_however_the_rest_goes() {
    let manifests = service("g", "cpln.io/resource-policy: keep", "") + &secret("unused", "x");
    for (command, input) in
        [("delete - --release shop", manifests.as_str()), (PRUNE, REMAINDER), ("release uninstall shop", "")]
    {
        let world = applied(PRUNE, &manifests);
        world.aileron(command, input).exits(0).says("it is needed by workload g/ledger");
        assert_eq!(live_parts(&world), WHOLE_SERVICE, "{command}");
        assert!(world.stored("secret/unused").is_null(), "{command}");
    }
}

#[test]
fn deleting_a_secret_that_is_in_use_fails_and_names_its_reader() {
    let world = applied("apply -", &service("g", "", ""));
    let ran = world.aileron("delete -", "{kind: secret, name: g-ledger, type: dictionary, data: {password: x}}");
    ran.exits(1).says("it is needed by workload g/ledger");
    assert_eq!(world.take_writes(), NO_WRITES);
    world.aileron("delete -", &service("g", "", "")).exits(0);
    assert!(live_parts(&world).is_empty());
}

#[test]
fn a_strangers_reference_in_any_field_holds_a_secret_for_as_long_as_it_is_there() {
    for (field, value) in [
        ("envFrom", json!([{"secretRef": {"name": "shared"}}])),
        ("args", json!(["--key-file=cpln://secret/shared.payload"])),
        ("fieldOfNextYear", json!({"link": "/org/o/secret/shared"})),
    ] {
        let world = applied(PRUNE, &(secret("shared", "x") + REMAINDER));
        let mut reader = json!({"name": "reader", "spec": {"type": "standard", "containers": [{"name": "main", "image": "reader:1"}]}});
        let without_reference = reader.clone();
        reader["spec"]["containers"][0][field] = value;
        world.console("POST", "gvc", json!({"name": "elsewhere"}));
        world.console("POST", "gvc/elsewhere/workload", reader);
        world.aileron(PRUNE, REMAINDER).exits(0).says("it is needed by workload elsewhere/reader");
        assert!(world.stored("secret/shared").is_object(), "{field}");

        world.console("PUT", "gvc/elsewhere/workload/reader", without_reference);
        world.aileron(PRUNE, REMAINDER).exits(0);
        assert!(world.stored("secret/shared").is_null(), "{field}");
    }
}

#[test]
fn one_release_name_for_two_gvcs_prunes_nothing_that_the_other_runs_on() {
    let world = applied(PRUNE, &service("g", "", ""));
    world.console("POST", "gvc", json!({"name": "trial"}));
    world.aileron(&format!("{PRUNE} --gvc trial"), &service("trial", "", "")).exits(0);
    assert_eq!(live_parts(&world), WHOLE_SERVICE);
    assert!(world.stored("gvc/trial/workload/ledger").is_object());
}

#[test]
fn a_volume_set_and_the_password_of_its_data_stay_until_a_flag_says_otherwise() {
    let manifests = service_with_data();
    for (deploy, command, input, flag) in [
        ("apply -", "delete -", manifests.as_str(), "--delete-volume-sets"),
        (PRUNE, PRUNE, REMAINDER, "--prune-volume-sets"),
        (PRUNE, "release uninstall shop", "", "--prune-volume-sets"),
    ] {
        let world = applied(deploy, &manifests);
        // The second time, no workload shows what the data was made with.
        for _ in 0..2 {
            world.aileron(command, input).exits(0).says(flag);
            assert_eq!(live_parts(&world), ["secret", "volumeset"], "{command}");
        }
        world.aileron(&format!("{command} {flag}"), input).exits(0);
        assert!(live_parts(&world).is_empty(), "{command}");
    }
}

#[test]
fn a_gvc_is_not_deleted_on_the_word_of_one_empty_list() {
    for method in ["GET", "POST"] {
        let world = applied("apply -", DATABASE);
        world.fault(&format!("method={method},effect=empty-list"));
        world.aileron("delete -", "{kind: gvc, name: own}").exits(1).says("deleting it would also delete");
        assert_eq!(world.take_writes(), NO_WRITES);
    }
}

#[test]
fn a_volume_set_that_the_run_has_kept_holds_its_gvc_though_every_list_is_empty() {
    let world = applied("apply -", DATABASE);
    world.fault("effect=empty-list");
    world.aileron("delete -", DATABASE).exits(0).says("gvc own kept");
    assert!(world.stored("gvc/own/volumeset/data").is_object());
}

#[test]
fn nothing_is_deleted_while_it_cannot_be_told_what_needs_it() {
    let world = applied(PRUNE, &(secret("old", "x") + REMAINDER));
    world.fault("method=GET,path=/org/o/workload,status=400");
    for (command, input) in [(PRUNE, REMAINDER.to_owned()), ("delete - --release shop", secret("old", "x"))] {
        world.aileron(command, &input).exits(1).says("cannot find out what else needs it");
        assert!(world.stored("secret/old").is_object(), "{command}");
    }
}

#[test]
fn a_file_with_only_a_byte_order_mark_or_a_separator_blocks_pruning() {
    let world = World::default();
    world.write("in/a.yaml", REMAINDER);
    world.write("in/b.yaml", secret("decrypted", "x"));
    world.aileron("apply in --release shop --prune", "").exits(0);
    for blank in ["\u{feff}", "---\n", "\u{feff}---\n\n"] {
        world.write("in/b.yaml", blank);
        world.aileron("apply in --release shop --prune", "").exits(1).says("b.yaml is empty");
        assert!(world.stored("secret/decrypted").is_object(), "{blank:?}");
    }
}

const OPTIONAL: &str = "{kind: identity, name: always}
{{ if .Values.more }}
---
{kind: identity, name: optional}
{{ end }}";

#[test]
fn an_empty_file_of_values_prunes_nothing() {
    for deploy in ["apply c --release shop --prune", "release upgrade -i shop c"] {
        let (world, deploy) = (World::default(), format!("{deploy} --values prod.yaml"));
        super::write_chart(&world, "all.yaml", OPTIONAL);
        for values in ["", "more: true"] {
            world.write("prod.yaml", values);
            world.aileron(&deploy, "").exits(0);
        }
        world.write("prod.yaml", "");
        world.aileron(&deploy, "").exits(1).says("prod.yaml is empty");
        assert!(world.stored("gvc/g/identity/optional").is_object(), "{deploy}");
        world.write("prod.yaml", "# The chart's own values will do.");
        world.aileron(&deploy, "").exits(0);
        assert!(world.stored("gvc/g/identity/optional").is_null(), "{deploy}");
    }
}

#[test]
fn apply_of_an_installed_chart_keeps_its_values_as_an_upgrade_does() {
    let world = World::default();
    super::write_chart(&world, "all.yaml", OPTIONAL);
    world.aileron("release install shop c --set more=true", "").exits(0);
    world.aileron("plan c --release shop --prune --exit-code", "").exits(0);
    world.aileron("apply c --release shop --prune", "").exits(0).says("2 unchanged");
    world.aileron("apply c --release shop --prune --set more=false", "").exits(0).says("1 deleted");
}
