//! Files that the real `sops` has encrypted, and the process's variables.

use aileron_tests::{Ran, World, program, run};
use serde_json::json;

use super::{PASSWORD, command, edit, quick, read, ship};
use crate::NO_WRITES;

const KEY: &str = ".config/sops/age/keys.txt";

/// Makes a key where `sops` looks for one, and gives its recipient.
fn with_key(world: &World) -> Option<String> {
    program("sops").zip(program("age-keygen"))?;
    world.write(KEY, run(&mut world.command("age-keygen"), "").exits(0).stdout);
    Some(run(world.command("age-keygen").args(["-y", KEY]), "").exits(0).stdout.trim().to_owned())
}

fn encrypt(world: &World, recipient: &str, file: &str, text: &str, flags: &[&str]) {
    world.write(file, text);
    run(world.command("sops").args(["encrypt", "--age", recipient, "--in-place"]).args(flags).arg(file), "").exits(0);
    assert!(!read(world, file).contains("canary"));
}

#[track_caller]
fn hidden(ran: Ran) -> Ran {
    assert!(!format!("{}{}", ran.stdout, ran.stderr).contains("canary"), "{ran:?}");
    ran
}

/// With an encrypted manifest, file of values and file of variables.
fn encrypted() -> Option<World> {
    let world = quick("varFiles: [vars.yaml]");
    let recipient = with_key(&world)?;
    edit(&world, "aileron.yaml", "[manifests]", "[manifests, {chart: chart, values: [values.json]}]");
    world.write("chart/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}");
    world.write(
        "chart/templates/a.yaml",
        "{kind: identity, name: of-chart, description: '{{ .Values.note }} {{ add1 .Values.size }}'}",
    );
    let manifest =
        "kind: secret\nname: mail-${{ env.name }}\ntype: dictionary\ndata: {key: canary-of-manifest, port: '25'}\n";
    encrypt(&world, &recipient, "manifests/mail.yaml", manifest, &[]);
    encrypt(&world, &recipient, "values.json", r#"{"note": "canary-of-values", "size": 41}"#, &[]);
    encrypt(&world, &recipient, "vars.yaml", "mode: canary-of-variables\n", &[]);
    Some(world)
}

#[test]
fn manifests_values_and_variables_are_decrypted_and_masked_from_then_on() {
    let Some(world) = encrypted() else { return };
    for command in [
        "plan --env staging --out saved",
        "plan --env staging -o json",
        "plan --env staging -o markdown",
        "apply --plan saved",
    ] {
        hidden(ship(&world, command)).exits(0);
    }
    assert_eq!(world.stored("secret/mail-staging")["data"], json!({"key": "canary-of-manifest", "port": "25"}));
    assert_eq!(world.stored("gvc/staging/identity/of-chart")["description"], "canary-of-values 42");
    assert_eq!(world.stored("gvc/staging")["spec"]["env"][0]["value"], "canary-of-variables");
    assert_eq!(run(world.command("grep").args(["-rl", "canary", "."]), "").stdout, "");
    ship(&world, "render --env staging --to terraform --out-dir out").exits(2).says("written to no file");

    hidden(ship(&world, "plan --env staging --var mode=canary-of-flag --out saved")).exits(0);
    assert!(!read(&world, "saved").contains("canary"));

    // Only the history now says that these were secret.
    world.sandbox.log("/org/o/gvc/staging/workload/web", "mode is canary-of-variables").unwrap();
    world.write("vars.yaml", "mode: plain");
    world.write("values.json", r#"{"note": "plain", "size": 1}"#);
    hidden(ship(&world, "logs web --env staging")).exits(0).says("mode is (sensitive)");
    hidden(ship(&world, "deploy staging")).exits(0);
    hidden(ship(&world, "rollback staging")).exits(0);
}

#[test]
fn lint_needs_no_key_and_a_deploy_does() {
    let Some(world) = encrypted() else { return };
    std::fs::remove_file(world.folder().join(KEY)).unwrap();
    world.aileron("lint", "").exits(0).says("manifests/mail.yaml:1:1: its kind or name is encrypted");
    edit(&world, "manifests/app.yaml", "inheritEnv: true", "inheritEnv: maybe");
    world.aileron("lint --env staging", "").exits(1).says("manifests/app.yaml");
    ship(&world, "deploy staging").exits(2).says("SOPS_AGE_KEY");
    assert_eq!(world.take_writes(), NO_WRITES);
}

#[test]
fn a_file_that_was_changed_by_hand_is_refused() {
    let world = World::default();
    let Some(recipient) = with_key(&world) else { return };
    let manifest = "kind: secret\nname: mail\ntype: opaque\ndata: {payload: canary-of-manifest}\n";
    encrypt(&world, &recipient, "mail.yaml", manifest, &["--encrypted-regex", "^data$"]);
    edit(&world, "mail.yaml", "name: mail", "name: mine");
    hidden(world.aileron("apply mail.yaml", "")).exits(2).says("mail.yaml:").says("MAC");
    assert_eq!(world.take_writes(), NO_WRITES);
    edit(&world, "mail.yaml", "name: mine", "name: mail");
    world.write("mail.yaml", format!("\u{feff}{}", read(&world, "mail.yaml").replace('\n', "\r\n")));
    hidden(world.aileron("apply mail.yaml", "")).exits(0);
    assert_eq!(world.stored("secret/mail")["data"]["payload"], "canary-of-manifest");
}

#[test]
fn a_releases_values_stay_masked_when_an_upgrade_reuses_them() {
    let Some(world) = encrypted() else { return };
    hidden(world.aileron("release install r chart -f values.json", "")).exits(0);
    hidden(world.aileron("release upgrade r chart --reuse-values --set size=1", "")).exits(0);
    hidden(world.aileron("release upgrade r chart --reuse-values --set size=2", "")).exits(0);
    assert_eq!(world.stored("gvc/g/identity/of-chart")["description"], "canary-of-values 3");
    world.aileron("template chart -f values.json", "").exits(0).says("canary-of-values 42");
}

#[test]
fn sops_is_run_for_a_key_that_is_not_ages() {
    let world = World::default();
    let Some(recipient) = with_key(&world) else { return };
    let manifest = "kind: secret\nname: mail\ntype: opaque\ndata: {payload: canary-of-manifest}\n";
    // Only `sops` puts a key together from several groups.
    let groups = json!({"creation_rules": [{"shamir_threshold": 2, "key_groups": [{"age": [recipient]}, {"age": [recipient]}]}]});
    world.write(".sops.yaml", groups.to_string());
    world.write("mail.yaml", manifest);
    run(world.command("sops").args(["encrypt", "--in-place", "mail.yaml"]), "").exits(0);
    run(command(&world, "apply mail.yaml").env("PATH", ""), "").exits(2).says("sops");
    hidden(world.aileron("apply mail.yaml", "")).exits(0);
    assert_eq!(world.stored("secret/mail")["data"]["payload"], "canary-of-manifest");
}

#[test]
fn a_variables_secret_is_masked_in_any_field_and_in_findings() {
    let world = quick("");
    world
        .write("manifests/more.yaml", "{kind: identity, name: i, description: 'for ${{ secrets.DATABASE_PASSWORD }}'}");
    ship(&world, "plan --env staging").exits(0).says("for (sensitive)");
    run(command(&world, "plan --env staging").env("DATABASE_PASSWORD", ""), "")
        .exits(2)
        .says("DATABASE_PASSWORD has no value");
    edit(&world, "manifests/app.yaml", "type: standard", "type: ${{ secrets.DATABASE_PASSWORD }}");
    for format in ["text", "json", "sarif", "github", "junit"] {
        ship(&world, &format!("lint -o {format}")).exits(1);
    }
    assert!(ship(&world, "render --env staging").exits(0).stdout.contains(PASSWORD));
}
