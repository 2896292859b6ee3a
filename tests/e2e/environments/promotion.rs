//! Which images a promotion takes, with whose token.

use aileron_sandbox::Options;
use aileron_tests::{World, run};

use super::{command, edit, image, quick, quick_with, ship};
use crate::NO_WRITES;

const PRODUCTION: &str = "p/gvc/production/workload/web";

fn staged(world: &World, tag: &str) -> String {
    let digest = world.sandbox.add_image(&format!("o/shop:{tag}")).unwrap();
    ship(world, &format!("deploy staging --var image=//image/shop:{tag}")).exits(0);
    digest
}

#[test]
fn each_org_gets_its_own_token_and_the_image_stays_until_the_files_give_another() {
    let org_tokens =
        ["a-token-for-the-sandbox=o", "a-token-for-production=p"].map(|token| token.parse().unwrap()).into();
    let world = quick_with("", Options { org_tokens, ..Options::default() });
    edit(&world, "aileron.yaml", "gvc: production", "gvc: production, token: '${{ secrets.CPLN_PRODUCTION_TOKEN }}'");
    let pinned = format!("/org/p/image/shop:7@{}", staged(&world, "7"));
    run(command(&world, "promote staging production").env_remove("CPLN_PRODUCTION_TOKEN"), "")
        .exits(2)
        .says("CPLN_PRODUCTION_TOKEN");
    world.take_writes();
    ship(&world, "promote staging production --dry-run").exits(0).says(&pinned);
    assert_eq!(world.take_writes(), NO_WRITES);
    ship(&world, "promote staging production").exits(0);
    assert!(world.sandbox.requests().iter().all(|request| request.status != 403));
    ship(&world, "deploy production --var mode=new").exits(0);
    assert_eq!(image(&world, PRODUCTION), pinned);
    ship(&world, "deploy production --var image=//image/shop:1").exits(0);
    assert_eq!(image(&world, PRODUCTION), "/org/p/image/shop:1");
    ship(&world, "rollback production").exits(0);
    ship(&world, "deploy production").exits(0);
    assert_eq!(image(&world, PRODUCTION), pinned);
    edit(&world, "aileron.yaml", "shop:1", "shop:8");
    ship(&world, "deploy production").exits(0);
    assert_eq!(image(&world, PRODUCTION), "/org/p/image/shop:8");
}

#[test]
fn a_saved_promotion_has_the_reviewed_image_and_moves_no_tag() {
    let world = quick("");
    let (digest, taken) = (staged(&world, "7"), world.sandbox.add_image("p/shop:7").unwrap());
    ship(&world, "promote staging production --out saved").exits(0);
    staged(&world, "8");
    ship(&world, "apply --plan saved").exits(0);
    assert_eq!(image(&world, PRODUCTION), format!("/org/p/image/shop:7-{}@{digest}", &digest[7..19]));
    ship(&world, "deploy production --var image=//image/shop:7").exits(0);
    edit(&world, "aileron.yaml", "  review", "  canary: {org: p, gvc: canary}\n  review");
    ship(&world, "promote production canary").exits(0);
    assert_eq!(image(&world, "p/gvc/canary/workload/web"), format!("/org/p/image/shop:7@{taken}"));
}

#[test]
fn a_databases_version_is_not_promoted_and_a_worker_of_productions_own_is() {
    let world = quick("");
    let workload = |name: &str, more: &str| {
        format!("{{kind: workload, name: {name}, spec: {{defaultOptions: {{suspend: true}}, {more}}}}}")
    };
    let mounted = "type: stateful, containers: [{name: db, image: 'postgres:${{ vars.pg }}', volumes: [{path: /data, uri: 'cpln://volumeset/data'}]}]";
    let data =
        "\n---\n{kind: volumeset, name: data, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd}}";
    world.write("manifests/db.yaml", workload("db", mounted) + data);
    world.write(
        "own/worker.yaml",
        workload("worker", "type: standard, containers: [{name: w, image: '${{ vars.image }}'}]"),
    );
    edit(&world, "aileron.yaml", "mode: old", "mode: old, pg: 18");
    edit(&world, "aileron.yaml", "gvc: production", "gvc: production, vars: {pg: 16}, sources: [own]");
    staged(&world, "7");
    ship(&world, "promote staging production").exits(0).says("stays on postgres:16");
    assert_eq!(image(&world, "p/gvc/production/workload/db"), "postgres:16");
    assert_eq!(image(&world, "p/gvc/production/workload/worker"), image(&world, PRODUCTION));
}

#[test]
fn what_does_not_run_is_not_promoted() {
    let world = quick("");
    ship(&world, "promote staging production").exits(2).says("runs no workload");
    ship(&world, "promote staging staging").exits(2);
    ship(&world, "deploy staging").exits(0);
    ship(&world, "promote staging production").exits(2).says("registry has no");
    world.sandbox.add_image("o/shop:sandbox-fail").unwrap();
    edit(&world, "manifests/app.yaml", "suspend: true", "suspend: false");
    ship(&world, "deploy review-1 --var image=//image/shop:sandbox-fail").exits(1).says("no earlier revision");
    ship(&world, "promote review-1 production").exits(2).says("no deploy of review-1 has succeeded");
    world.sandbox.add_image("o/shop:sandbox-crash").unwrap();
    world
        .aileron(
            "apply - --gvc staging --take-over",
            &crate::workload("web", "//image/shop:sandbox-crash", "type: standard"),
        )
        .exits(0);
    aileron_tests::eventually("it crashes", || ship(&world, "status --env staging").stdout.contains("restarted"));
    ship(&world, "promote staging production").exits(2).says("it is not up there");
    assert_eq!(super::links_with(&world, "/org/p/gvc"), NO_WRITES);
}

#[test]
fn no_variable_is_promoted_and_a_promoted_image_needs_none() {
    let world = quick("");
    edit(&world, "aileron.yaml", "image: '//image/shop:1'", "tag: null");
    edit(&world, "manifests/app.yaml", "${{ vars.image }}", "//image/shop:${{ vars.tag }}");
    let pinned = format!("/org/p/image/shop:1@{}", world.sandbox.add_image("o/shop:1").unwrap());
    ship(&world, "deploy staging --var tag=1 --var mode=1").exits(0);
    ship(&world, "deploy production").exits(2).says("manifests/app.yaml:").says("--var tag=VALUE");
    ship(&world, "promote staging production").exits(0);
    assert_eq!(super::live(&world, "p/gvc/production")["spec"]["env"][0]["value"], "old");
    ship(&world, "deploy production --var mode=1").exits(0);
    assert_eq!(image(&world, PRODUCTION), pinned);
    for _ in 0..2 {
        ship(&world, "deploy production --var tag=0").exits(0);
        assert_eq!(image(&world, PRODUCTION), "/org/p/image/shop:0");
        ship(&world, "promote staging production").exits(0);
    }
}
