//! `lint` with every rule against `kubeconform` with only our JSON Schemas. That reads no `cpln` form, so both get the
//! custom resources.

use std::collections::BTreeSet;

use aileron_tests::{World, binary, built_by_hand, run};

use crate::cost::{RUNS, costs};
use crate::lint::{every_rule, write_copies};
use crate::verdict;

pub fn measure() -> bool {
    let world = World::default();
    let (Some(kubeconform), Some(resources)) = (built_by_hand("AILERON_KUBECONFORM"), write_copies(&world)) else {
        println!("kubeconform\n  skipped: it needs AILERON_KUBECONFORM, and the corpus in AILERON_TEST_DATA");
        return true;
    };
    println!("kubeconform, {resources} custom resources, the median of {RUNS} runs");
    let mut kinds = BTreeSet::new();
    for entry in std::fs::read_dir(world.folder().join("manifests")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let copy: usize = name.trim_end_matches(".yaml").parse().unwrap();
        let mut render = world.command(binary("aileron"));
        render.env("CPLN_GVC", format!("n{copy}test-gvc")).args([
            "render",
            &format!("manifests/{name}"),
            "--to",
            "crd",
        ]);
        let text = run(&mut render, "").exits(0).stdout;
        kinds.extend(text.lines().filter_map(|line| line.strip_prefix("kind: ")).map(str::to_lowercase));
        world.write(&format!("objects/{name}"), text);
    }
    for kind in kinds {
        let schema = world.aileron(&format!("schema {kind} --form crd"), "").exits(0).stdout;
        world.write(&format!("schemas/{kind}.json"), schema);
    }
    let mut check = world.command(kubeconform);
    // A location of our own replaces its default, which is on the internet.
    check.args(["-schema-location", "schemas/{{ .ResourceKind }}.json", "-output", "json", "-summary", "objects"]);
    let [ours, theirs] = costs(&world, [&mut every_rule(&world, "objects"), &mut check]);

    // Both must have done the work.
    assert_eq!(theirs.output["summary"]["valid"], resources, "{}", theirs.output);
    assert!(ours.code == 0 && !ours.output.as_array().unwrap().is_empty());
    for (name, cost) in [("aileron, all rules       ", &ours), ("kubeconform, schemas only", &theirs)] {
        println!("  {name}  {:5.2} s, {:3.0} MiB", cost.time.as_secs_f64(), cost.mebibytes);
    }
    println!("  {:.1}x", theirs.time.div_duration_f64(ours.time));
    verdict(ours.time < theirs.time, "faster".to_owned())
}
