//! `scripts/generate`, on a copy of what it writes.

use std::fs;

use aileron_tests::{World, binary, repository, run};

const GENERATED: [&str; 5] = [
    "charts/aileron-operator/crds.yaml",
    "charts/aileron-operator/templates/_helpers.tpl",
    "docs/rules.md",
    "integrations/argocd/health.yaml",
    "integrations/argocd/values.yaml",
];

#[test]
fn it_changes_nothing_that_is_committed_and_adds_a_kind_that_is_missing() {
    let world = World::default();
    let committed = |path| fs::read_to_string(repository(path)).unwrap();
    world.write("scripts/generate", committed("scripts/generate"));
    for path in GENERATED {
        // As if `gvc` were new.
        let text = committed(path).replace(" \"gvcs\"", "");
        let older: String = text.split_inclusive('\n').filter(|line| !line.contains("gvc")).collect();
        assert!(older != committed(path), "{path}");
        world.write(path, older);
    }
    run(world.command("bash").arg("scripts/generate").arg(binary("aileron")), "").exits(0);
    for path in GENERATED {
        let generated = fs::read_to_string(world.folder().join(path)).unwrap();
        assert!(generated == committed(path), "{path} is out of date; run `make generate`");
    }
}
