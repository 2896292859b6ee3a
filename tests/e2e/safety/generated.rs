//! A generated value never replaces a live one.

use aileron_tests::{Ran, World, binary, policy, run};
use serde_json::json;

use super::write_chart;
use crate::NO_WRITES;
use crate::charts::releases::cpln_helm;

/// Each creates what is not there, and updates the rest.
const DEPLOYS: [&str; 3] = ["apply c", "apply c --release shop --prune", "release upgrade -i shop c"];

const ONE_DRAW: &str = "kind: secret
name: broker
type: dictionary
data:
  password: '{{ or .Values.password (randAlphaNum 28) }}'
";

/// The same secret, with another draw before the password's and a URL that holds the password.
const TWO_DRAWS: &str = "{{ $cookie := randAlphaNum 28 }}{{ $password := randAlphaNum 28 }}
kind: secret
name: broker
type: dictionary
data:
  cookie: '{{ $cookie }}'
  password: '{{ $password }}'
  url: 'amqp://shop:{{ $password }}@broker/jobs'
";

fn with_chart(template: &str) -> World {
    let world = World::default();
    write_chart(&world, "broker.yaml", template);
    world
}

#[track_caller]
fn live(world: &World, key: &str) -> String {
    world.stored("secret/broker")["data"][key].as_str().unwrap().to_owned()
}

fn seeded(world: &World, seed: &str, arguments: &str) -> Ran {
    run(world.command(binary("aileron")).env("AILERON_SEED", seed).args(arguments.split(' ')), "")
}

#[test]
fn an_unchanged_chart_writes_nothing_and_only_regenerate_draws_again() {
    for deploy in DEPLOYS {
        let world = with_chart(ONE_DRAW);
        world.aileron(deploy, "").exits(0);
        let first = live(&world, "password");
        world.take_writes();
        world.aileron(deploy, "").exits(0);
        assert_eq!(world.take_writes(), NO_WRITES, "{deploy}");

        world.aileron(&format!("{deploy} --regenerate"), "").exits(0);
        let second = live(&world, "password");
        assert_ne!(second, first, "{deploy}");
        world.aileron(deploy, "").exits(0);
        assert_eq!(live(&world, "password"), second, "{deploy}");
    }
}

#[test]
fn a_rollback_keeps_the_live_password_unless_it_is_told_to_restore_the_recorded_one() {
    for deploy in &DEPLOYS[1..] {
        let world = with_chart(TWO_DRAWS);
        world.aileron(deploy, "").exits(0);
        let first = live(&world, "password");
        write_chart(&world, "broker.yaml", &TWO_DRAWS.replace("/jobs", "/mail"));
        world.aileron(&format!("{deploy} --regenerate"), "").exits(0);
        let second = live(&world, "password");

        world.aileron("release rollback shop 1", "").exits(0);
        let url = format!("amqp://shop:{second}@broker/jobs");
        assert_eq!((live(&world, "password"), live(&world, "url")), (second, url), "{deploy}");
        world.aileron("release rollback shop 1 --regenerate", "").exits(0);
        assert_eq!(live(&world, "password"), first, "{deploy}");
    }
}

#[test]
fn a_rollback_to_a_revision_of_cpln_helm_keeps_the_live_password_and_restores_the_rest() {
    let world = with_chart(&TWO_DRAWS.replace("/jobs", "/{{ or .Values.queue \"jobs\" }}"));
    let Some(_) = cpln_helm(&world, "install shop ./c") else { return };
    cpln_helm(&world, "upgrade shop ./c --set queue=mail");
    let password = live(&world, "password");
    world.aileron("release rollback shop", "").exits(0).says("stay as they are live");
    let url = format!("amqp://shop:{password}@broker/jobs");
    assert_eq!((live(&world, "password"), live(&world, "url")), (password, url));
}

#[test]
fn delete_refuses_a_chart_that_draws_its_names() {
    let world = with_chart("{kind: identity, name: 'job-{{ randAlpha 9 | lower }}'}");
    world.aileron("apply c --release shop", "").exits(0);
    world.aileron("delete c --release shop", "").exits(2).says("aileron release uninstall");
    world.aileron("release uninstall shop", "").exits(0).says("1 deleted");
}

#[test]
fn a_renamed_template_and_a_new_draw_keep_the_password_and_all_that_is_made_of_it_follows() {
    for deploy in DEPLOYS {
        let world = with_chart(ONE_DRAW);
        world.aileron(deploy, "").exits(0);
        let password = live(&world, "password");
        write_chart(&world, "renamed.yaml", TWO_DRAWS);
        let ran = world.aileron(deploy, "").exits(0);
        assert_eq!(live(&world, "password"), password, "{deploy}");
        assert_eq!(live(&world, "url"), format!("amqp://shop:{password}@broker/jobs"), "{deploy}");
        assert_ne!(live(&world, "cookie"), password, "{deploy}");
        assert!(!format!("{ran:?}").contains(&password), "{deploy}");
    }
}

#[test]
fn a_password_that_is_only_inside_a_url_outlives_a_change_of_host() {
    let template = "{kind: secret, name: broker, type: opaque, data: {payload: 'amqp://shop:{{ randAlphaNum 28 }}@{{ .Values.host }}/jobs'}}";
    for deploy in DEPLOYS {
        let world = with_chart(template);
        world.aileron(&format!("{deploy} --set host=east"), "").exits(0);
        let before = live(&world, "payload");
        write_chart(&world, "renamed.yaml", template);
        world.aileron(&format!("{deploy} --set host=far-west"), "").exits(0);
        assert_eq!(live(&world, "payload"), before.replace("@east", "@far-west"), "{deploy}");
    }
}

#[test]
fn a_password_that_was_once_given_stays_when_it_is_no_longer_given() {
    for deploy in DEPLOYS {
        let world = with_chart(ONE_DRAW);
        world.aileron(&format!("{deploy} --set password=from-the-vault"), "").exits(0);
        world.aileron(&format!("{deploy} --set unrelated=1"), "").exits(0);
        assert_eq!(live(&world, "password"), "from-the-vault", "{deploy}");
    }
}

#[test]
fn giving_one_drawn_value_does_not_shift_the_next() {
    let world =
        with_chart(&ONE_DRAW.replace("data:", "data:\n  cookie: '{{ .Values.cookie | default (randAlpha 9) }}'"));
    world.aileron("release install shop c", "").exits(0);
    let password = live(&world, "password");
    write_chart(&world, "broker.yaml", &ONE_DRAW.replace("data:", "data:\n  cookie: '{{ .Values.cookie }}'"));
    world.aileron("release upgrade shop c --set cookie=biscuit", "").exits(0);
    assert_eq!(world.stored("secret/broker")["data"], json!({"cookie": "biscuit", "password": password}));
}

#[test]
fn a_live_value_that_cannot_be_recognised_stops_the_run_before_any_write() {
    let template = "{kind: identity, name: reader, description: '{{ .Values.note }}'}
---
{kind: secret, name: broker, type: opaque, data: {payload: 'login shop with {{ randAlphaNum 28 }}'}}";
    for deploy in DEPLOYS {
        let world = with_chart(template);
        world.aileron(&format!("{deploy} --set note=first"), "").exits(0);
        world.console("PATCH", "secret/broker", json!({"data": {"payload": "shop/rewritten-by-hand"}}));
        world.take_writes();
        let ran = world.aileron(&format!("{deploy} --set note=second"), "").exits(1);
        assert!(!format!("{ran:?}").contains("rewritten-by-hand"), "{ran:?}");
        ran.says("`data.payload` of secret broker").says("--regenerate");
        assert_eq!(world.take_writes(), NO_WRITES, "{deploy}");
    }
}

#[test]
fn a_secret_that_cannot_be_revealed_is_not_drawn_again() {
    for deploy in DEPLOYS {
        let world = with_chart(ONE_DRAW);
        world.aileron(deploy, "").exits(0);
        world.take_writes();
        world.fault("path=/secret/broker/-reveal,status=403");
        world.aileron(deploy, "").exits(2).says("cannot keep the generated values");
        assert_eq!(world.take_writes(), NO_WRITES, "{deploy}");
    }
}

#[test]
fn applying_a_folder_with_a_release_keeps_the_password_that_is_live() {
    let world = with_chart(ONE_DRAW);
    run(world.command("tar").args(["-czf", "c.tgz", "c"]), "").exits(0);
    let archive = run(world.command("base64").arg("c.tgz"), "").exits(0).stdout.replace('\n', "");
    let holder =
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "c"}, "binaryData": {"c": archive}});
    world.write("in/chart.json", holder.to_string());
    world.write("in/release.yaml", policy("Release", "broker", "chart: {configMap: {name: c, key: c}}"));
    let secret = json!({"name": "broker", "type": "dictionary", "data": {"password": "drawn-in-a-cluster"}});
    world.console("POST", "secret", secret);
    world.aileron("apply in", "").exits(0);
    assert_eq!(live(&world, "password"), "drawn-in-a-cluster");
}

#[test]
fn a_host_that_prints_for_gitops_refuses_to_draw_without_a_seed() {
    let world = with_chart(ONE_DRAW);
    let function = "{apiVersion: config.kubernetes.io/v1, kind: ResourceList, items: [], functionConfig: {kind: ConfigMap, data: {paths: c}}}";
    for ran in [world.aileron("render c --to crd", ""), world.aileron("krm", function)] {
        assert!(ran.code != 0 && !ran.stdout.contains("password"), "{ran:?}");
        ran.says("AILERON_SEED");
    }
    world.aileron("template shop c", "").exits(0).says("password: '");

    write_chart(&world, "broker.yaml", &ONE_DRAW.replace("or .Values.password (randAlphaNum 28)", ".Values.password"));
    world.aileron("render c --to crd --set password=given", "").exits(0);
}

#[test]
fn with_a_seed_a_printed_password_outlives_a_renamed_template_and_a_new_draw() {
    let world = with_chart(ONE_DRAW);
    let printed = |seed: &str| {
        let objects = seeded(&world, seed, "render c --to crd").exits(0).stdout;
        objects.lines().find(|line| line.trim_start().starts_with("password:")).unwrap().to_owned()
    };
    let first = printed("the first seed");
    assert_ne!(printed("another seed"), first);
    for template in [ONE_DRAW, TWO_DRAWS] {
        write_chart(&world, "renamed.yaml", template);
        assert_eq!(printed("the first seed"), first);
    }
}

#[test]
fn what_was_printed_with_another_seed_is_applied_with_the_live_password() {
    let world = with_chart(ONE_DRAW);
    let passwords = ["the first seed", "another seed"].map(|seed| {
        world.aileron("apply -", &seeded(&world, seed, "render c --to crd").exits(0).stdout).exits(0);
        live(&world, "password")
    });
    assert_eq!(passwords[0], passwords[1]);
}
