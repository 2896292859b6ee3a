//! Seeded histories of two clusters and a console, all at the same two groups. `AILERON_HISTORIES` sets how many.

mod operators;
mod server;

use aileron_engine::tags::{OWNER, RESOURCE_POLICY};
use fastrand::Rng;
use serde_json::{Value, json};

use operators::{Blindfold, Fault, Key, World, is_foreign, is_terminating};

const STEPS: usize = 300;
const ROUNDS_TO_SETTLE: usize = 8;
const FAULTS: [Fault; 5] =
    [Fault::Status(409), Fault::Status(429), Fault::Status(503), Fault::LostReply, Fault::Resent];

fn time(world: &World) -> String {
    format!("1970-01-01T00:{:02}:{:02}Z", world.clock / 60, world.clock % 60)
}

fn apply(world: &mut World, key: Key, rng: &mut Rng) {
    let metadata = json!({"name": key.2, "namespace": key.1, "uid": format!("u{}", world.clock), "generation": 0, "creationTimestamp": time(world)});
    let object = world
        .objects
        .entry(key)
        .or_insert(json!({"apiVersion": "cpln.io/v1", "kind": "group", "org": "o", "metadata": metadata}));
    object["description"] = format!("git {}", rng.u8(..3)).into();
    object["metadata"]["generation"] = (object["metadata"]["generation"].as_u64().unwrap() + 1).into();
    object["metadata"]["annotations"] = if rng.u8(..4) == 0 { json!({RESOURCE_POLICY: "keep"}) } else { json!({}) };
}

fn delete(world: &mut World, key: Key) {
    let now = time(world);
    match world.objects.get_mut(&key) {
        Some(object) if object["metadata"]["finalizers"].is_array() => {
            object["metadata"]["deletionTimestamp"] = now.into()
        }
        _ => drop(world.objects.remove(&key)),
    }
}

fn use_console(world: &mut World, name: &str, rng: &mut Rng) {
    let mut group = world.server.groups.get(name).cloned().unwrap_or(json!({"kind": "group", "name": name}));
    match rng.u8(..8) {
        0..2 => return drop(world.server.groups.remove(name)),
        2 => group["tags"][RESOURCE_POLICY] = "keep".into(),
        3 => group["tags"][OWNER] = "v1/release/other".into(),
        _ => group["description"] = "console".into(),
    }
    world.server.store(group);
}

fn turmoil(world: &mut World, rng: &mut Rng) -> Result<(), String> {
    for _ in 0..STEPS {
        world.clock += 1;
        let key =
            (["east", "east", "west"][rng.usize(..3)], ["a", "a", "b"][rng.usize(..3)], ["x", "y"][rng.usize(..2)]);
        match (rng.u8(..100), world.reconciles_under_way()) {
            (0..5, _) => apply(world, key, rng),
            (5..10, _) => delete(world, key),
            (10..13, _) => use_console(world, key.2, rng),
            (13..15, _) => world.crash(key.0),
            (15..35, _) | (_, 0) => {
                let stale = rng.choice(&world.server.past).filter(|it| it["name"] == key.2).cloned();
                world.begin(key, stale);
            }
            (_, count) => world.advance(rng.usize(..count), FAULTS.get(rng.usize(..40)).copied())?,
        }
    }
    Ok(())
}

/// Reconciles every object once, with no fault, and gives the number of writes on either side.
fn round(world: &mut World) -> Result<usize, String> {
    let before = world.writes;
    world.clock += 1;
    for key in world.objects.keys().copied().collect::<Vec<_>>() {
        world.begin(key, world.server.groups.get(key.2).cloned());
        while world.reconciles_under_way() > 0 {
            world.advance(0, None)?;
        }
    }
    Ok(world.writes - before)
}

fn check_outcome(world: &World) -> Result<(), String> {
    let is_ready = |object: &Value| object["status"]["conditions"][0]["status"] == "True";
    for (key, object) in &world.objects {
        let group = world.server.groups.get(key.2).unwrap_or(&Value::Null);
        let has_lost = world.objects.iter().any(|(other, it)| (other.0, other.2) == (key.0, key.2) && is_ready(it));
        let is_right = match is_ready(object) {
            true => group["description"] == object["description"] && !is_foreign(group, key.0),
            false => {
                object["status"]["conditions"][0]["reason"] == "Conflict" && (has_lost || is_foreign(group, key.0))
            }
        };
        if !is_right || is_terminating(object) {
            return Err(format!("{key:?} did not converge: {object}\n{group}"));
        }
    }
    Ok(())
}

/// Gives the number of resources that were deleted.
fn history(seed: u64, blindfold: Option<Blindfold>) -> Result<usize, String> {
    let mut world = World::default();
    world.blindfold = blindfold;
    turmoil(&mut world, &mut Rng::with_seed(seed))?;
    let writes = (0..ROUNDS_TO_SETTLE).map(|_| round(&mut world)).collect::<Result<Vec<_>, _>>()?;
    if !writes.ends_with(&[0, 0]) {
        return Err(format!("it does not go quiet: {writes:?}"));
    }
    check_outcome(&world).map(|()| world.deletes)
}

#[test]
fn every_history_converges_goes_quiet_and_deletes_only_its_own() {
    let count = std::env::var("AILERON_HISTORIES").map_or(2000, |count| count.parse().unwrap());
    let deletes: usize =
        (0..count).map(|seed| history(seed, None).unwrap_or_else(|broken| panic!("seed {seed}: {broken}"))).sum();
    println!("{count} histories, with {deletes} deletes");
    assert!(deletes as u64 > count / 10);
}

#[test]
fn a_guard_that_is_taken_away_is_noticed() {
    for (blindfold, expected) in [
        (Blindfold::Keep, "deleted what is kept"),
        (Blindfold::Owners, "not its own"),
        (Blindfold::Rivals, "another object names"),
    ] {
        assert!(
            (0..500).any(|seed| history(seed, Some(blindfold)).is_err_and(|broken| broken.contains(expected))),
            "{blindfold:?}"
        );
    }
}
