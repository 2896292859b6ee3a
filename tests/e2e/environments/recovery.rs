//! Going back, by itself and by hand.

use serde_json::json;

use super::{MIGRATION, edit, image, links_with, quick, ship};
use crate::{NO_WRITES, secret, workload};

#[test]
fn going_back_deletes_only_what_the_failed_deploy_created() {
    let world = quick("");
    ship(&world, "deploy production").exits(0);
    let adopted = secret("by-hand", "a-value");
    world.aileron("apply - --org p", &adopted).exits(0);
    world.write("manifests/more.yaml", adopted + &workload("broken", "app:sandbox-fail", ""));
    ship(&world, "deploy production --var image=app:2")
        .exits(1)
        .says("it was there before this deploy")
        .says("deleted it again");
    assert_eq!((links_with(&world, "by-hand").len(), links_with(&world, "broken").len()), (1, 0));
    assert_eq!(image(&world, "p/gvc/production/workload/web"), "/org/p/image/shop:1");
}

#[test]
fn a_write_that_is_refused_is_gone_back_from_too() {
    let world = quick("");
    ship(&world, "deploy staging").exits(0);
    world.fault("method=PUT,path=/workload/web,dry-run=false,status=400,times=1");
    ship(&world, "deploy staging --var image=app:2 --var mode=new").exits(1).says("back on revision 1");
    assert_eq!(world.stored("gvc/staging")["spec"]["env"][0]["value"], "old");
}

#[test]
fn after_a_first_deploy_has_failed_only_a_database_that_is_down_is_written_before_the_job() {
    let world = quick(MIGRATION);
    edit(&world, "aileron.yaml", "mode: old", "mode: old, db: 'db:sandbox-fail'");
    world.write("manifests/db.yaml", workload("db", "${{ vars.db }}", "type: stateful"));
    ship(&world, "deploy staging").exits(1).says("the job was not started");
    ship(&world, "deploy staging --var db=db:15 --var image=app:sandbox-job-fail").exits(1).says("did not succeed");
    ship(&world, "deploy staging --var db=db:17 --var image=app:sandbox-job-fail --var mode=new").exits(1);
    assert_eq!(image(&world, "o/gvc/staging/workload/db"), "db:15");
    assert_eq!(world.stored("gvc/staging")["spec"]["env"][0]["value"], "old");
}

#[test]
fn the_last_good_revision_outlasts_any_number_of_failures() {
    let world = quick("");
    ship(&world, "deploy staging --var mode=good").exits(0);
    edit(&world, "aileron.yaml", "environments:", &format!("{MIGRATION}environments:"));
    world.fault("method=POST,path=-command,status=400");
    for _ in 0..10 {
        ship(&world, "deploy staging").exits(1);
    }
    ship(&world, "deploy staging --skip-jobs").exits(0);
    ship(&world, "deploy staging --var mode=newer").exits(1);
    ship(&world, "rollback staging").exits(0).says("live already");
    ship(&world, "rollback staging").exits(0);
    assert_eq!(world.stored("gvc/staging")["spec"]["env"][0]["value"], "good");
}

#[test]
fn a_rollback_does_not_take_back_what_is_shared_by_now() {
    let world = quick("");
    world.write("manifests/mail.yaml", secret("mail", "first-key"));
    ship(&world, "deploy production --var mode=first").exits(0);
    edit(&world, "aileron.yaml", "gvc: production", "gvc: production, shared: [//secret/mail]");
    ship(&world, "deploy production").exits(0);
    world.aileron("apply - --org p --take-over", &secret("mail", "second-key")).exits(0);
    ship(&world, "rollback production").exits(0);
    ship(&world, "env delete production").exits(0);
    assert_eq!(super::live(&world, "p/secret/mail")["data"]["payload"], json!("second-key"));
    assert_eq!(links_with(&world, "/org/p/gvc"), NO_WRITES);
}
