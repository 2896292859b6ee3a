//! Reports of many resources: Markdown that fits a comment, and text that fits a screen.

use aileron_tests::World;

use crate::{applied, secret, workload};

fn many(count: usize, image: &str) -> String {
    let app = |n| workload(&format!("web{n}"), image, "type: standard") + &secret(&format!("s{n}"), "canary");
    (0..count).map(app).collect()
}

#[test]
fn a_markdown_plan_fits_a_comment_and_leads_with_deletions_and_restarts() {
    let world = applied("apply - --release r", &(many(1, "app:1") + &secret("old", "canary")));
    let plan = world.aileron("plan - --release r --prune -o markdown", &many(300, "app:2")).exits(0).stdout;
    let start = "### Aileron plan: 598 to create, 1 to update, 1 to delete, 1 unchanged

In org `o`.

#### Deletions (1)

`secret old` **to delete**

#### Restarts (1)
";
    assert!(plan.starts_with(start) && plan.len() <= 65_000, "{plan}");
    for part in [r#""app:1" -> "app:2""#, "web299` **to create**", "the fields of 598 entries."] {
        assert!(plan.contains(part), "{part}: {plan}");
    }
    let short = world.aileron("plan - -o markdown", &many(2, "app:1")).exits(0).stdout;
    assert!(short.contains("<summary>Fields</summary>") && !short.contains("Left out"), "{short}");
}

#[test]
fn a_large_install_prints_a_summary_and_its_dry_run_everything() {
    let world = World::default();
    world.write("c/Chart.yaml", "{name: c, version: 1.0.0}");
    world.write("c/templates/all.yaml", many(2, "app:1"));
    world.aileron("release install small c", "").exits(0).says("+ spec.containers");
    world.aileron("release uninstall small", "").exits(0);

    world.write("c/templates/all.yaml", many(30, "app:1") + &secret("old", "canary"));
    let lines = |command: &str| world.aileron(command, "").exits(0).stdout.lines().count();
    assert!(lines("release install r c --dry-run") > 200 && lines("plan c") > 200);
    let installed = world.aileron("release install r c --wait", "").exits(0);
    assert!(installed.stdout.lines().count() < 15, "{installed:?}");
    installed
        .says("+ 30 workloads to create: web0, web1, web2 and 27 more")
        .says("+ 31 secrets created")
        .says("+ 30 workloads created, ready")
        .says("--dry-run shows them");

    world.write("c/templates/all.yaml", many(60, "app:2"));
    let upgraded = world.aileron("release upgrade r c", "").exits(0);
    assert_eq!(upgraded.stdout.matches(r#""app:1" -> "app:2""#).count(), 30);
    upgraded.says("- secret old to delete").says("+ 30 workloads to create").says("note:");

    world.write("c/templates/all.yaml", many(130, "app:2"));
    world.aileron("apply -", &workload("web99", "theirs:1", "type: standard")).exits(0);
    let refused = world.aileron("release upgrade r c", "").exits(1);
    refused.says("! workload g/web99 failed").says("+ 69 workloads to create");
    let entries = world.aileron("release upgrade r c --take-over -o json", "").exits(0).json();
    assert_eq!(entries.as_array().unwrap().len(), 260);
}
