//! The example app, from its first file to its last review app.

use aileron_sandbox::Options;
use aileron_tests::{Ran, Registry, World, eventually, repository, run};
use serde_json::json;

use super::{command, edit, image, links_with, live, statuses, take_app_writes};
use crate::NO_WRITES;
use crate::images::push_image;

const STAGING: &str = "acme-dev/gvc/shop-staging/workload/web";
const PRODUCTION: &str = "acme/gvc/shop/workload/web";

/// The registry takes the token as its password.
fn ship(world: &World, arguments: &str) -> Ran {
    run(
        command(world, arguments).envs(["CPLN_TOKEN", "CPLN_PRODUCTION_TOKEN"].map(|name| (name, "canary-password"))),
        "",
    )
}

#[test]
fn the_example_app_goes_through_its_whole_life() {
    let Some(registry) = Registry::start() else { return };
    let [first, second] = ["1", "2"].map(|tag| push_image(&registry, "acme-dev/shop", tag));
    let options =
        Options { registry: Some(format!("http://{}", registry.address).parse().unwrap()), ..Options::default() };
    let world = World::named("acme-dev", "unused", options);

    ship(&world, "init --name shop").exits(0);
    ship(&world, "lint --strict").exits(0);
    std::fs::remove_dir_all(world.folder().join("manifests")).unwrap();
    run(world.command("cp").arg("-r").arg(repository("examples/rails-app/.")).arg("."), "").exits(0);
    ship(&world, "lint --strict").exits(0);
    edit(&world, "aileron.yaml", "expires: 5d", "expires: 1s");

    std::thread::scope(|scope| {
        scope.spawn(|| ship(&world, "deploy review-7").exits(0).says("https://web-"));
        ship(&world, "plan --env staging --out reviewed.plan -o markdown").exits(0).says("bin/rails db:migrate");
        let deployed = ship(&world, "apply --plan reviewed.plan").exits(0).stderr;
        // The database is up before the migration, and the app starts after it.
        let order = ["shop-staging/postgres: it is up", "Running the job", "shop-staging/web"]
            .map(|text| deployed.find(text).unwrap());
        assert!(order.is_sorted(), "{deployed}");
    });
    let database = live(&world, "acme-dev/gvc/shop-staging/workload/postgres")["version"].take();

    world.take_writes();
    ship(&world, "deploy staging --var image=//image/shop:sandbox-job-fail")
        .exits(1)
        .says("no running workload was changed");
    assert_eq!(take_app_writes(&world), NO_WRITES);

    std::thread::scope(|scope| {
        ship(&world, "promote staging production --out promotion.plan").exits(0);
        scope.spawn(|| ship(&world, "apply --plan promotion.plan").exits(0));
        let crashed = ship(&world, "deploy staging --var image=//image/shop:sandbox-crash").exits(1);
        crashed.says("it keeps crashing").says("| Exited with code 1").says("back on revision 1");
    });
    assert_eq!(image(&world, STAGING), "/org/acme-dev/image/shop:1");
    assert_eq!(image(&world, PRODUCTION), format!("/org/acme/image/shop:1@{first}"));
    ship(&world, "status --env staging").exits(0);

    ship(&world, "deploy staging --var image=//image/shop:2").exits(0);
    assert_eq!(statuses(&world, "staging"), json!(["superseded", "failed", "failed", "superseded", "deployed"]));
    assert_eq!(live(&world, "acme-dev/gvc/shop-staging/workload/postgres")["version"], database);
    ship(&world, "promote staging production").exits(0);
    assert_eq!(image(&world, PRODUCTION), format!("/org/acme/image/shop:2@{second}"));
    assert_eq!(live(&world, PRODUCTION)["spec"]["containers"][0]["memory"], "1Gi");
    ship(&world, "rollback production").exits(0);
    assert_eq!(image(&world, "acme/gvc/shop/workload/worker"), format!("/org/acme/image/shop:1@{first}"));

    eventually("the review app has gone", || ship(&world, "env expire").exits(0).stdout.contains("9 deleted"));
    assert_eq!([links_with(&world, "review"), links_with(&world, "aileron-")].concat(), NO_WRITES);
    assert_eq!(links_with(&world, "/volumeset/").len(), 2);
}
