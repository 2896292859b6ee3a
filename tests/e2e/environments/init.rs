//! The projects that `init` writes, deployed.

use aileron_tests::{World, built_by_hand, run};

use super::{links_with, ship};
use crate::{NO_WRITES, workload};

/// As staging and as two review apps.
fn deploy_three(world: &World) {
    ship(world, "lint").exits(0);
    std::thread::scope(|scope| {
        for name in ["staging", "review-1", "review-2"] {
            scope.spawn(move || {
                ship(world, &format!("deploy {name}")).exits(0);
                ship(world, &format!("status --env {name}")).exits(0);
            });
        }
    });
    ship(world, "env delete review-1").exits(0);
    ship(world, "status --env review-2").exits(0);
}

#[test]
fn a_new_project_deploys_and_is_never_overwritten() {
    let world = World::default();
    ship(&world, "init --name shop").exits(0);
    ship(&world, "init").exits(2).says("aileron.yaml: it exists");
    deploy_three(&world);
}

#[test]
fn a_live_gvc_becomes_a_project_whose_first_deploy_restarts_nothing() {
    let world = World::default();
    world.aileron("apply -", &workload("web", "//image/shop:3", "defaultOptions: {suspend: true}")).exits(0);
    ship(&world, "init --from //gvc/none").exits(2).says("does not exist");
    ship(&world, "init --from //gvc/g").exits(0);
    world.take_writes();
    ship(&world, "deploy production").exits(0);
    assert_eq!(
        world.take_writes().into_iter().filter(|write| write.contains("workload")).collect::<Vec<_>>(),
        NO_WRITES
    );
}

#[test]
fn cpflows_folder_becomes_a_project() {
    let world = World::default();
    let common = "cpln_org: o, default_location: aws-us-east-2, one_off_workload: web, release_script: release.sh, setup_app_templates: [app]";
    let apps =
        format!("apps:\n  shop-staging: {{{common}}}\n  shop-pr: {{{common}, match_if_app_name_starts_with: true}}\n");
    world.write(".controlplane/controlplane.yml", apps);
    world.write(".controlplane/release.sh", "#!/bin/bash\nbin/migrate\n");
    let app = "kind: gvc\nname: {{APP_NAME}}\n---\nkind: secret\nname: db\ntype: opaque\ndata: {payload: a-value}\n---\nkind: workload\nname: web\nspec:
  type: standard\n  identityLink: {{APP_IDENTITY_LINK}}\n  containers:\n    - name: web\n      image: {{APP_IMAGE_LINK}}
      env:\n        - name: KEY\n          value: cpln://secret/{{APP_SECRETS}}.KEY\n";
    world.write(".controlplane/templates/app.yml", app);
    ship(&world, "init --from templates").exits(2).says("controlplane.yml");
    ship(&world, "init --from .controlplane").exits(0);
    deploy_three(&world);
    assert_eq!(links_with(&world, "secret/db"), ["/org/o/secret/db", "/org/o/secret/db-review-2"]);
    assert!(world.sandbox.jobs().iter().all(|job| job["container"]["args"].to_string().contains("bin/migrate")));
    assert_eq!(world.sandbox.jobs().len(), 3);
}

/// A checkout of shakacode/react-webpack-rails-tutorial.
#[test]
fn so_does_that_of_the_rails_tutorial() {
    let Some(checkout) = built_by_hand("AILERON_RAILS_TUTORIAL") else { return };
    let world = World::default();
    run(super::command(&world, "init --from").arg(checkout), "").exits(0);
    deploy_three(&world);
    assert_eq!(links_with(&world, "/workload/rails").len(), 2);
}
