//! `aileron doctor`, against sandboxes that behave differently.

use aileron_sandbox::Options;
use aileron_tests::{Ran, World, binary, eventually, run};
use serde_json::json;

use crate::compat::remote_state;
use crate::{DATABASE, NO_WRITES, secret};

/// `CHECK=ANSWER`, or else `CHECK RESULT`, of each that is not as it should be.
fn surprises(ran: &Ran) -> Vec<String> {
    let mut checks = ran.json().as_array().unwrap().clone();
    checks.retain(|check| check["result"] != "ok" && check["result"] != "skipped");
    let [check, result] =
        ["check", "result"].map(|key| move |it: &serde_json::Value| it[key].as_str().unwrap().to_owned());
    let line = |it: &serde_json::Value| match it["answer"].as_str() {
        Some(answer) => format!("{}={answer}", check(it)),
        None => format!("{} {}", check(it), result(it)),
    };
    checks.iter().map(line).collect()
}

/// What the probes find, after which the org must be as it was.
fn probed(options: Options) -> (i32, Vec<String>) {
    let world = World::with(options);
    let before = remote_state(&world);
    let ran = world.aileron("doctor --probe -o json", "");
    eventually("nothing is left", || remote_state(&world) == before);
    (ran.code, surprises(&ran))
}

#[test]
fn without_probes_it_only_reads() {
    let world = World::default();
    assert_eq!(surprises(&world.aileron("doctor -o json", "").exits(0)), [""; 0]);
    assert!(world.sandbox.requests().iter().all(|request| request.method == "GET"));
}

#[test]
fn it_names_what_is_wrong_with_the_setup_and_then_creates_nothing() {
    for (fault, expected) in [
        ("effect=web-page", "endpoint failed"),
        ("path=/org/,status=401", "login failed"),
        ("path=/org/,status=404", "login failed"),
        ("path=/policy,status=418", "permissions failed"),
    ] {
        let world = World::default();
        world.fault(fault);
        assert_eq!(surprises(&world.aileron("doctor --probe -o json", "").exits(1)), [expected], "{fault}");
        assert_eq!(world.take_writes(), NO_WRITES);
    }
    World::default().aileron("doctor --gvc a/b", "").exits(1).says("name is not valid");
    let world = World::default();
    world.fault("path=/secret,status=403");
    world.aileron("doctor --gvc nowhere", "").exits(0).says("may not list secret").says("does not exist yet");
}

#[test]
fn the_probes_tell_each_guess_of_the_sandbox_from_its_alternative() {
    assert_eq!(probed(Options::default()), (0, vec![]));
    // The refusal of an unknown guess lists them all, so a new one cannot go without a probe.
    let listed = "?".parse::<aileron_sandbox::Guess>().unwrap_err().to_string();
    let guesses: Vec<&str> = listed.split_once("one of ").unwrap().1.split(", ").collect();
    assert!(guesses.len() > 10);
    for guess in guesses {
        let (name, other) = (guess.split_once('=').unwrap().0, guess.split_once('|').unwrap().1);
        let guess = format!("{name}={other}");
        let (code, found) = probed(Options { guesses: vec![guess.parse().unwrap()], ..Options::default() });
        assert_eq!(found, [guess]);
        let is_harmful = ["dry-run", "stale-version", "post-existing", "missing-status"].contains(&name);
        assert_eq!(code, i32::from(is_harmful), "{name}");
    }
}

#[test]
fn they_tell_how_a_put_treats_each_kind_and_find_unknown_defaults() {
    for kind in ["gvc", "group", "policy", "secret", "volumeset", "workload"] {
        let found = probed(Options { merge: vec![kind.to_owned()], ..Options::default() }).1;
        assert!(found.contains(&format!("put-{kind}=merges")), "{found:?}");
        assert!(found.iter().all(|it| it.contains(kind) || it.starts_with("put-tags")), "{found:?}");
    }
    assert_eq!(probed(Options { replace: vec!["identity".into()], ..Options::default() }).1, ["put-identity=replaces"]);
    assert_eq!(probed(Options { merge_tags: true, ..Options::default() }).1, ["put-tags=merges"]);
    let extra_defaults = vec!["workload:spec.newField=true".parse().unwrap()];
    assert_eq!(probed(Options { extra_defaults, ..Options::default() }).1, ["unknown-defaults=workload.spec.newField"]);
}

#[test]
fn the_report_has_nothing_of_the_org_and_its_resources_are_left_alone() {
    let world = World::named("canary-org", "canary-gvc", Options::default());
    world.aileron("apply -", &(secret("canary-name", "canary-data") + &DATABASE.replace("own", "canary-own"))).exits(0);
    world.take_writes();
    world.fault("method=PATCH,path=/policy/,status=402,message=canary-org has not paid");
    let ran = world.aileron("doctor --probe", "").exits(1).says("the API answered 402").says("resources are gone");
    assert!(ran.stderr.contains("this creates, changes and then deletes resources named aileron-probe-"));
    assert!(!ran.stdout.contains("canary") && !ran.stdout.contains("a-token") && !ran.stdout.contains("127.0.0.1"));
    for write in world.take_writes() {
        assert!(write.contains("aileron-probe-") || write.starts_with("POST ") && !write.contains('/'), "{write}");
    }
}

#[test]
fn an_interrupt_still_cleans_up() {
    let world = World::default();
    let before = remote_state(&world);
    world.fault("method=POST,path=/secret,delay=2s");
    let mut command = world.command(binary("aileron"));
    let child = command.args(["doctor", "--probe", "-o", "json"]).stdout(std::process::Stdio::piped());
    let child = child.stderr(std::process::Stdio::null()).spawn().unwrap();
    eventually("it has created something", || remote_state(&world) != before);
    run(world.command("sh").arg("-c").arg(format!("kill -INT {}", child.id())), "").exits(0);
    let output = child.wait_with_output().unwrap();
    let checks: Vec<serde_json::Value> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &checks.last().unwrap()["result"]), (Some(1), &json!("ok")));
    eventually("nothing is left", || remote_state(&world) == before);
}

#[test]
fn a_token_that_may_not_delete_proves_nothing_and_is_told_what_is_left() {
    let world = World::default();
    world.fault("method=DELETE,status=403");
    let ran = world.aileron("doctor --probe -o json", "").exits(1).says("delete these by hand: ");
    assert!(surprises(&ran).contains(&"protected-delete unknown".to_owned()));
}
