//! `plan --out` and `apply --plan`.

use aileron_sandbox::Options;
use aileron_tests::{World, eventually, run};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{MIGRATION, PASSWORD, command, edit, image, links_with, quick, quick_with, read, ship, take_app_writes};
use crate::{NO_WRITES, secret, workload};

const OLD: &str = "{kind: identity, name: old}";

/// With a saved plan that updates `web` and deletes `old`.
fn planned(world: World) -> World {
    world.write("manifests/old.yaml", OLD);
    ship(&world, "deploy staging --skip-jobs").exits(0);
    std::fs::remove_file(world.folder().join("manifests/old.yaml")).unwrap();
    world.take_writes();
    let plan = ship(&world, "plan --env staging --var image=app:2 --out saved -o markdown").exits(0);
    assert!(
        plan.stdout.contains("`staging`, in org `o`")
            && plan.stdout.find("staging/old") < plan.stdout.find("staging/web")
    );
    assert_eq!(world.take_writes(), NO_WRITES);
    world
}

#[test]
fn it_does_what_was_reviewed_once() {
    let world = planned(quick(MIGRATION));
    // The release's own seed keys the digests, so any token that may deploy will do.
    run(command(&world, "apply --plan saved").env("CPLN_TOKEN", "another-token"), "").exits(0);
    assert_eq!((image(&world, "o/gvc/staging/workload/web").as_str(), world.sandbox.jobs().len()), ("app:2", 1));
    assert_eq!(links_with(&world, "/old"), NO_WRITES);
    ship(&world, "apply --plan saved").exits(1).says("another revision");
}

#[test]
fn any_change_since_is_named_and_nothing_is_written() {
    type Change = fn(&World);
    let changes: [(&str, Change); 7] = [
        ("workload staging/web", |world| {
            world.console("PATCH", "gvc/staging/workload/web", json!({"description": "edited"}))
        }),
        ("identity staging/app", |world| {
            world.console("PATCH", "gvc/staging/identity/app", json!({"description": "edited"}))
        }),
        ("identity staging/old", |world| {
            world.console("PATCH", "gvc/staging/identity/old", json!({"description": "edited"}))
        }),
        ("identity staging/extra", |world| {
            world.console(
                "PUT",
                "gvc/staging/identity/extra",
                json!({"name": "extra", "tags": {"aileron.cpln.io/owner": "v1/release/shop-staging"}}),
            );
        }),
        ("identity staging/old", |world| world.write("manifests/old.yaml", OLD)),
        ("gvc staging", |world| edit(world, "aileron.yaml", "mode: old", "mode: new")),
        ("the environment's settings", |world| {
            edit(world, "aileron.yaml", "environments:", &format!("{MIGRATION}environments:"))
        }),
    ];
    for (named, change) in changes {
        let world = planned(quick(""));
        change(&world);
        world.take_writes();
        ship(&world, "apply --plan saved").exits(1).says(named);
        assert_eq!(world.take_writes(), NO_WRITES, "{named}");
    }
    let world = planned(quick(""));
    run(command(&world, "apply --plan saved").env("DATABASE_PASSWORD", "another"), "")
        .exits(1)
        .says("secret db-staging");
    ship(&world, "apply --plan saved --var image=app:3").exits(1).says("workload staging/web");
    ship(&world, "apply --plan saved --prune-volume-sets").exits(2);
    assert_eq!(world.take_writes(), NO_WRITES);
}

#[test]
fn an_edit_during_the_job_is_not_overwritten() {
    let world = planned(quick_with(
        MIGRATION,
        Options { job_duration: Some(std::time::Duration::from_secs(3)), ..Options::default() },
    ));
    std::thread::scope(|scope| {
        let applying = scope.spawn(|| ship(&world, "apply --plan saved"));
        eventually("the job runs", || !world.sandbox.jobs().is_empty() || applying.is_finished());
        for edited in ["workload/web", "identity/app", "identity/old"] {
            world.console("PATCH", &format!("gvc/staging/{edited}"), json!({"description": "edited"}));
        }
        applying
            .join()
            .unwrap()
            .exits(1)
            .says("identity staging/app, workload staging/web, identity staging/old changed");
    });
    assert_eq!(take_app_writes(&world).len(), 3);
}

#[test]
fn the_file_holds_no_secret_and_no_digest_that_a_guess_could_be_tested_against() {
    let world = quick("");
    edit(&world, "manifests/app.yaml", "secrets.DATABASE_PASSWORD", "vars.mode");
    let plan = |token: &str| {
        run(
            command(&world, &format!("plan --env staging --out saved --var mode={PASSWORD}")).env("CPLN_TOKEN", token),
            "",
        )
        .exits(0);
        serde_json::from_str::<serde_json::Value>(&read(&world, "saved")).unwrap()
    };
    let (one, other) = (plan("one-token"), plan("another-token"));
    assert!(
        !other.to_string().contains(PASSWORD)
            && !other.to_string().contains(&format!("{:x}", Sha256::digest(PASSWORD)))
    );
    // The GVC has the value too, in a field that is not secret.
    for (title, digest) in one["input"].as_object().unwrap() {
        assert_eq!(
            *digest != other["input"][title],
            title.starts_with("secret") || title.starts_with("gvc"),
            "{title}"
        );
    }
    ship(&world, "apply --plan saved").exits(2).says("--var mode");
    let apply = format!("apply --plan saved --var mode={PASSWORD}");
    ship(&world, &apply).exits(1).says("AILERON_SEED");
    run(command(&world, &apply).env("CPLN_TOKEN", "another-token"), "").exits(0);
}

#[test]
fn it_works_for_paths_too() {
    let world = World::default();
    world.write("app/all.yaml", workload("a", "app:1", "") + &workload("b", "app:1", ""));
    world.aileron("apply app --release r", "").exits(0);
    world.write("app/all.yaml", workload("a", "app:2", "") + &secret("s", "first-value"));
    world.aileron("plan app --release r --prune --out saved", "").exits(0);
    edit(&world, "app/all.yaml", "first-value", "other-value");
    world.aileron("apply --plan saved", "").exits(1).says("secret s");
    edit(&world, "app/all.yaml", "other-value", "first-value");
    world.aileron("apply --plan saved", "").exits(0);
    assert_eq!(links_with(&world, "/workload/"), ["/org/o/gvc/g/workload/a"]);

    world.aileron("plan - --out saved", &workload("c", "app:1", "")).exits(0);
    world.aileron("apply -", &workload("c", "app:9", "")).exits(0);
    world.aileron("apply --plan saved", &workload("c", "app:1", "")).exits(1).says("workload g/c");
}

#[test]
fn what_is_no_plan_of_this_version_is_refused() {
    let world = planned(quick(""));
    edit(&world, "saved", "\"version\": 1,\n  \"madeAt\"", "\"version\": 2,\n  \"madeAt\"");
    ship(&world, "apply --plan saved").exits(2).says("later version");
    ship(&world, "apply --plan aileron.yaml").exits(2).says("not a plan");
    ship(&world, "plan --env staging --out aileron.yaml").exits(2).says("would overwrite");
    world.write("manifests/bad.yaml", "{kind: workload, name: w, spec: {containers: [{name: a, image: 'a:1', ports: [{number: 80}], env: [{name: A, value: 'cpln://secret/none'}]}]}}");
    ship(&world, "plan --env staging --out failed").exits(1);
    assert!(!world.folder().join("failed").exists());
}

#[test]
fn a_variable_that_a_chart_reshapes_into_a_secret_is_withheld() {
    let world = quick("");
    edit(&world, "aileron.yaml", "[manifests]", "[manifests, {chart: c, values: [v.yaml]}]");
    edit(&world, "aileron.yaml", "mode: old", "mode: old, license: none");
    world.write("v.yaml", "license: ${{ vars.license }}\nimage: ${{ vars.image }}");
    world.write("c/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}");
    world.write("c/templates/a.yaml", "{kind: secret, name: {{ .Release.Name }}, type: opaque, data: {payload: {{ sha1sum .Values.license | quote }} }}");
    ship(&world, "plan --env staging --out saved --var license=correcthorse --var image=app:2").exits(0);
    assert!(!read(&world, "saved").contains("correcthorse"));
    ship(&world, "apply --plan saved --var license=correcthorse").exits(0);
}
