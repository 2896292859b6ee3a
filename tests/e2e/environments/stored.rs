//! An environment's record and a saved plan, as their first version stored them.

use serde_json::json;

use super::{edit, image, quick, read, ship};
use crate::compat::{frozen, remote_state, restore};

#[test]
fn a_stored_environment_keeps_its_variables_and_images_and_a_stored_plan_is_carried_out() {
    let with_unset_variable = || {
        let world = quick("");
        edit(&world, "aileron.yaml", "mode: old", "mode: null");
        world
    };
    let stored = frozen("environment.json", || {
        let world = with_unset_variable();
        world.sandbox.add_image("o/shop:1").unwrap();
        ship(&world, "deploy staging --var mode=given").exits(0);
        ship(&world, "promote staging review-1 --var mode=given").exits(0);
        world.write("manifests/new.yaml", "{kind: identity, name: new}");
        ship(&world, "plan --env review-1 --out saved").exits(0);
        let mut state = remote_state(&world);
        state.as_object_mut().unwrap().retain(|link, _| link.contains("review-1") || link.contains("pr-1"));
        format!("{:#}\n", json!({"remote": state, "plan": read(&world, "saved")}))
    });
    let (stored, world) = (serde_json::from_str::<serde_json::Value>(&stored).unwrap(), with_unset_variable());
    restore(&world, &stored["remote"]);
    world.write("manifests/new.yaml", "{kind: identity, name: new}");
    world.write("saved", stored["plan"].as_str().unwrap());
    aileron_tests::eventually("it has expired", || {
        ship(&world, "env list -o json").exits(0).json()[0]["expired"] == true
    });
    ship(&world, "apply --plan saved").exits(0).says("1 created, 5 unchanged");
    assert!(image(&world, "o/gvc/pr-1/workload/web").starts_with("/org/o/image/shop:1@sha256:"));
}
