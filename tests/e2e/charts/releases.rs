//! `aileron release`, alone and in turns with the real `cpln helm`.

use aileron_tests::{Ran, World, binary, eventually, program, run};
use serde_json::{Value, json};

use super::{chart, with_examples};
use crate::NO_WRITES;

fn installed(flags: &str) -> World {
    let world = with_examples(World::default());
    world.aileron(&format!("release install db charts/postgres {flags}"), "").exits(0);
    world.take_writes();
    world
}

fn statuses(world: &World, name: &str) -> String {
    let history = world.aileron(&format!("release history {name} -o json"), "").exits(0).json();
    let words =
        history.as_array().unwrap().iter().map(|it| format!("{} {}", it["revision"], it["status"].as_str().unwrap()));
    words.collect::<Vec<_>>().join(", ")
}

fn image(world: &World) -> Value {
    world.stored("gvc/g/workload/db")["spec"]["containers"][0]["image"].clone()
}

/// A chart with an identity, a volume set and a kept identity, each behind a switch.
fn with_switches() -> World {
    let world = World::default();
    let parts = "{kind: identity, name: always, description: '{{ .Values.note }}'}
{{ if .Values.extra }}---\n{kind: identity, name: extra}\n{{ end }}
{{ if .Values.kept }}---\n{kind: identity, name: kept, tags: {helm.sh/resource-policy: keep}}\n{{ end }}
{{ if .Values.data }}---\n{kind: volumeset, name: data, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd}}\n{{ end }}";
    chart(&world, "c", "", &[("templates/parts.yaml", parts)]);
    world
}

#[test]
fn an_upgrade_writes_only_what_changed_and_keeps_values_and_drawn_passwords() {
    let world = installed("--set storageGB=20");
    let password = world.stored("secret/g-db-credentials")["data"]["password"].as_str().unwrap().to_owned();
    world.aileron("release upgrade db charts/postgres", "").exits(0).says("is up to date");
    world
        .aileron("release upgrade db charts/postgres --set image=postgres:19 --dry-run", "")
        .exits(0)
        .says("\"postgres:19\"");
    assert_eq!(world.take_writes(), NO_WRITES);

    world
        .aileron("release upgrade db charts/postgres --reuse-values --set image=postgres:19 --wait", "")
        .exits(0)
        .says("updated, ready");
    assert_eq!(world.take_resource_writes(), ["PUT gvc/g/workload/db"]);
    let rotated = world.aileron("release upgrade db charts/postgres --regenerate", "").exits(0);
    assert_eq!(world.take_resource_writes(), ["PUT secret/g-db-credentials", "PUT gvc/g/workload/db"]);
    let digest = world.stored("gvc/g/workload/db")["tags"]["cpln/secret:g-db-credentials"].as_str().unwrap().to_owned();
    assert!(![&password, &digest].iter().any(|it| rotated.stdout.contains(*it) || rotated.stderr.contains(*it)));

    world.aileron("release rollback db 1 --regenerate", "").exits(0);
    assert_eq!(
        (image(&world), world.stored("secret/g-db-credentials")["data"]["password"].clone()),
        (json!("postgres:18"), json!(password))
    );
    assert_eq!(statuses(&world, "db"), "1 superseded, 2 superseded, 3 superseded, 4 deployed");
    world.aileron("release list", "").exits(0).says("db    g    4");
}

#[test]
fn a_secret_outside_the_chart_redeploys_what_reads_it() {
    let world = with_examples(World::default());
    let upgrade = "release upgrade -i web charts/web-app --set env.A=cpln://secret/outer.payload --rule all=off";
    for payload in ["one", "two"] {
        world.aileron("apply -", &crate::secret("outer", payload)).exits(0);
        world.aileron(upgrade, "").exits(0);
    }
    assert_eq!(world.take_resource_writes(), ["POST gvc/g/workload", "PUT secret/outer", "PUT gvc/g/workload/web"]);
}

#[test]
fn pruning_spares_what_is_kept_and_data_until_told() {
    let world = with_switches();
    world.aileron("release install r c --set extra=1,kept=1,data=1", "").exits(0);
    world.take_writes();
    world.aileron("release upgrade r c --reset-values", "").exits(0).says("--prune-volume-sets");
    assert_eq!(world.take_resource_writes(), ["DELETE gvc/g/identity/extra"]);
    for note in 0..3 {
        world.aileron(&format!("release upgrade r c --set note={note} --history-max 2"), "").exits(0);
    }
    assert_eq!(statuses(&world, "r"), "1 superseded, 4 superseded, 5 deployed");

    world.aileron("release uninstall r", "").exits(0);
    assert_eq!(statuses(&world, "r"), "1 superseded, 5 uninstalled");
    world.aileron("release upgrade r c", "").exits(2).says("there is no release r");
    world.aileron("release install r c --set data=1", "").exits(0).says("1 created, 1 unchanged");
    world.take_writes();
    world.aileron("release uninstall r --prune-volume-sets", "").exits(0);
    assert_eq!(world.take_resource_writes().len(), 2);
    assert!(world.stored("gvc/g/volumeset/data").is_null() && world.stored("gvc/g/identity/kept").is_object());
    assert_eq!(world.aileron("release list -o json", "").json(), json!([]));
}

#[test]
fn what_is_someone_elses_stops_the_plan_and_is_never_pruned() {
    let world = with_switches();
    world.aileron("apply -", "{kind: identity, name: extra, description: theirs}").exits(0);
    world.take_writes();
    world.aileron("release install r c --set extra=1", "").exits(1).says("belongs to no release; --take-over");
    assert_eq!(world.take_writes(), NO_WRITES);
    world.aileron("release install r c --set extra=1 --take-over", "").exits(0);
    world.aileron("release install other c", "").exits(1).says("belongs to release r");
    world.aileron("apply - --release mine --take-over", "{kind: identity, name: extra}").exits(0);
    world.aileron("release uninstall r", "").exits(0).says("it belongs to release mine");
    assert!(world.stored("gvc/g/identity/extra").is_object());
}

#[test]
fn mistakes_change_nothing() {
    let world = installed("");
    for (command, code, words) in [
        ("install db charts/postgres", 2, "installed already"),
        ("upgrade db charts/web-app --reset-values", 2, "is of the chart postgres"),
        ("upgrade db charts/postgres --gvc other", 2, "is in GVC `g`"),
        ("upgrade db charts/postgres --set cpu=1m", 1, "charts/postgres/templates/workload.yaml:11"),
        ("upgrade db charts/postgres --set storageGB=1", 2, ".Values.storageGB"),
        ("install ../x charts/postgres", 2, "cannot name a release"),
        ("rollback db", 2, "no earlier revision"),
        ("rollback db 7", 2, "no revision 7"),
        ("uninstall absent", 2, "there is no release absent"),
    ] {
        world.aileron(&format!("release {command}"), "").exits(code).says(words);
    }
    run(
        world.command(binary("aileron")).env("CPLN_GVC", "other").args(["release", "upgrade", "db", "charts/postgres"]),
        "",
    )
    .exits(0);
    assert_eq!(world.take_writes(), NO_WRITES);
}

#[test]
fn a_failed_or_killed_upgrade_prunes_nothing_and_can_be_run_again() {
    let world = with_switches();
    world.aileron("release install r c --set kept=1,extra=1", "").exits(0);
    world.fault("method=POST,path=/gvc/g/volumeset,status=400,times=1");
    world.aileron("release upgrade r c --set data=1", "").exits(1).says("running the command again");
    assert_eq!(statuses(&world, "r"), "1 deployed, 2 failed");

    world.fault("method=POST,path=/gvc/g/volumeset,delay=1h");
    let mut upgrade = world.command(binary("aileron"));
    let mut child = upgrade
        .args("release upgrade r c --set data=1,note=new".split(' '))
        .stdout(std::process::Stdio::null())
        .spawn()
        .unwrap();
    eventually("the identity is written", || world.stored("gvc/g/identity/always")["description"] == "new");
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(statuses(&world, "r"), "1 deployed, 2 failed, 3 pending-upgrade");
    assert!(world.stored("gvc/g/identity/extra").is_object());

    world.sandbox.clear_faults();
    world.age_locks();
    world.aileron("release upgrade r c --set data=1,note=new", "").exits(0);
    assert_eq!(statuses(&world, "r"), "1 superseded, 2 failed, 3 failed, 4 deployed");
    assert!(world.stored("gvc/g/identity/extra").is_null() && world.stored("gvc/g/volumeset/data").is_object());
}

pub fn cpln_helm(world: &World, words: &str) -> Option<Ran> {
    program("helm")?;
    Some(run(world.command(program("cpln")?).arg("helm").args(words.split(' ')), "").exits(0))
}

/// `cpln` copies a chart before it renders it, and cannot follow a link for that.
fn with_copy() -> World {
    let (world, source) =
        (World::default(), aileron_tests::ChartFolder::of(&aileron_tests::repository("charts/postgres")));
    source.copy_with_dependencies(&source.charts[0], &world.folder().join("pg"));
    world.write("a.yaml", "{password: p, snapshots: {retention: 9d}}");
    world.write("b.yaml", "{snapshots: {schedule: '0 4 * * *'}}");
    world
}

#[test]
fn we_carry_on_a_release_of_cpln_helm() {
    let (world, name) = (with_copy(), "db");
    let Some(_) = cpln_helm(
        &world,
        "install db ./pg -f a.yaml -f b.yaml --set memory=2Gi,storageGB=20 --set snapshots.enabled=true --set database=a\\,b --tag owner=a",
    ) else {
        return;
    };
    world.take_writes();
    world.aileron("release upgrade db pg --reuse-values --set image=postgres:19", "").exits(0);
    assert_eq!(world.take_resource_writes(), ["PUT gvc/g/workload/db"]);
    world.aileron("release rollback db", "").exits(0);
    assert_eq!(
        (world.take_resource_writes(), image(&world)),
        (vec!["PUT gvc/g/workload/db".to_owned()], json!("postgres:18"))
    );
    assert_eq!(world.stored("gvc/g/workload/db")["tags"]["owner"], "a");
    assert_eq!(statuses(&world, name), "1 superseded, 2 superseded, 3 deployed");
    cpln_helm(&world, "history db").unwrap().says("Rollback to 1");
    cpln_helm(&world, "uninstall db");
    assert!(world.stored("gvc/g/workload/db").is_null() && world.stored("secret/g-db-credentials").is_null());
}

#[test]
fn taking_on_a_release_of_cpln_helm_keeps_what_it_drew_and_what_it_was_given_as_text() {
    let world = World::default();
    let template = "kind: secret
name: settings
type: dictionary
data:
  key: '{{ randAlphaNum 30 }}'
  strict: '{{ if .Values.strict }}given as text{{ else }}given as a boolean{{ end }}'
";
    chart(&world, "c", "", &[("templates/settings.yaml", template)]);
    let Some(_) = cpln_helm(&world, "install r ./c --set-string strict=false") else { return };
    let before = world.stored("secret/settings")["data"].take();
    assert_eq!(before["strict"], "given as text");
    for _ in 0..2 {
        world.aileron("release upgrade r c", "").exits(0);
        assert_eq!(world.stored("secret/settings")["data"], before);
    }
}

#[test]
fn cpln_helm_carries_on_our_release() {
    let world = with_copy();
    world.aileron("release install db pg -f a.yaml", "").exits(0);
    let digest = || world.stored("gvc/g/workload/db")["tags"]["cpln/secret:g-db-credentials"].clone();
    let ours = digest();
    let Some(upgraded) = cpln_helm(&world, "upgrade db ./pg -f a.yaml --set image=postgres:19") else { return };
    upgraded.says("Unchanged /org/o/secret/g-db-credentials");
    assert_eq!((image(&world), digest()), (json!("postgres:19"), ours));
    cpln_helm(&world, "rollback db 1");
    assert_eq!(image(&world), "postgres:18");
    cpln_helm(&world, "get values db").unwrap().says("9d");
    assert_eq!(statuses(&world, "db"), "1 superseded, 2 superseded, 3 deployed");
    world.aileron("release uninstall db --prune-volume-sets", "").exits(0).says("5 deleted");
}

#[test]
fn the_longest_name_gets_the_same_record_from_both_tools() {
    let (world, name) = (with_switches(), "a-long-name-".repeat(4) + "abcde");
    world.aileron(&format!("release install {name} c"), "").exits(0);
    let Some(_) = cpln_helm(&world, &format!("upgrade {name} ./c --set note=new")) else { return };
    assert_eq!(statuses(&world, &name), "1 superseded, 2 deployed");
}

#[test]
fn a_drawn_password_outlives_a_failed_redraw_and_a_rollback_by_cpln_helm() {
    let world = with_copy();
    world.aileron("release install db pg --set storageGB=20", "").exits(0);
    let credentials = || world.stored("secret/g-db-credentials")["data"].clone();
    let first = credentials();
    world.fault("method=PUT,path=/secret/g-db-credentials,dry-run=false,status=400,times=1");
    world.aileron("release upgrade db pg --regenerate", "").exits(1).says("(pg/templates/credentials.yaml:1)");
    world.aileron("release upgrade db pg --reuse-values --set memory=2Gi", "").exits(0);
    let Some(_) = cpln_helm(&world, "rollback db 1") else { return };
    world.take_writes();
    world.aileron("release upgrade db pg", "").exits(0);
    assert_eq!((credentials(), world.take_resource_writes()), (first, vec![]));
}

#[test]
fn data_that_outlives_a_release_keeps_its_values_and_its_gvc() {
    for policy in ["tags:", "tags:\n  helm.sh/resource-policy: keep"] {
        let world = with_copy();
        let template = world.folder().join("pg/templates/volumeset.yaml");
        std::fs::write(&template, std::fs::read_to_string(&template).unwrap().replace("tags:", policy)).unwrap();
        world.aileron("release install db pg --set username=own", "").exits(0);
        let first = world.stored("secret/g-db-credentials")["data"].clone();
        for again in ["install db pg", "rollback db"] {
            world.aileron("release uninstall db", "").exits(0).says("3 deleted, 2 kept");
            assert_eq!(world.stored("secret/g-db-credentials")["data"], first);
            world.aileron("release install db pg --gvc other", "").exits(2).says("is in GVC `g`");
            world.aileron(&format!("release {again}"), "").exits(0);
            assert_eq!(world.stored("secret/g-db-credentials")["data"], first);
        }
    }
}

#[test]
fn nothing_else_starts_while_an_uninstall_is_under_way() {
    let world = installed("");
    world.fault("method=DELETE,path=/workload/db,delay=1h,times=1");
    let mut uninstall = world.command(binary("aileron"));
    let mut child = uninstall.args(["release", "uninstall", "db"]).stdout(std::process::Stdio::null()).spawn().unwrap();
    eventually("it has begun", || statuses(&world, "db") == "1 uninstalling");
    world.aileron("release upgrade db charts/postgres", "").exits(2).says("is being uninstalled");
    child.kill().and_then(|()| child.wait()).unwrap();
    world.sandbox.clear_faults();
    world.age_locks();
    world.aileron("release uninstall db --prune-volume-sets", "").exits(0).says("5 deleted");
}
