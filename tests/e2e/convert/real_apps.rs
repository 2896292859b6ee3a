//! Other people's apps, from the checkouts in `AILERON_APPS`.

use std::path::{Path, PathBuf};

use aileron_tests::{World, built_by_hand, program};

use super::compose::assert_read_as_compose_does;
use super::{aileron_in, assert_deploys};

fn compose_projects(apps: &Path) -> Vec<PathBuf> {
    let folders = std::fs::read_dir(apps.join("awesome-compose")).unwrap().map(|entry| entry.unwrap().path());
    let mut projects: Vec<_> =
        folders.filter(|folder| folder.join("compose.yaml").exists() || folder.join("compose.yml").exists()).collect();
    assert_eq!(projects.len(), 39);
    projects.push(apps.join("example-voting-app"));
    projects
}

#[test]
fn each_converts_applies_and_then_plans_no_change() {
    let Some(apps) = built_by_hand("AILERON_APPS") else { return };
    let others = [
        "microservices-demo/release/kubernetes-manifests.yaml",
        "microservices-demo/helm-chart",
        "example-voting-app/k8s-specifications",
    ];
    for path in compose_projects(&apps).into_iter().chain(others.map(|path| apps.join(path))) {
        let world = World::default();
        let ran = aileron_in(&world, ".", &format!("convert {} --out-dir out", path.display()), "");
        assert!(
            ran.code < 2 && !ran.stderr.contains("convert/unknown-field") && !ran.stderr.contains("convert/invalid"),
            "{ran:?}"
        );
        assert_deploys(&world, "out");
    }
}

#[test]
fn each_is_read_as_the_real_compose_reads_it() {
    let Some((apps, _)) = built_by_hand("AILERON_APPS").zip(program("docker-compose")) else { return };
    for project in compose_projects(&apps) {
        assert_read_as_compose_does(&World::default(), &project, "", ".");
    }
}
