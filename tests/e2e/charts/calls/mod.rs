//! Generated calls of every function and method, against the real Helm.

mod compare;
mod generate;

use aileron_tests::{World, program};

#[test]
fn generated_calls_give_what_they_give_in_helm() {
    let Some(helm) = program("helm") else { return };
    let count = std::env::var("AILERON_TEMPLATE_CALLS").map_or(4000, |count| count.parse().unwrap());
    let (world, mut generator) = (World::default(), generate::Generator::new(1));
    let templates: Vec<String> = (0..count).map(|number| generator.template(number)).collect();
    let compare::Comparison { equal, refused_by_both, faults, output } =
        compare::compare(&templates, world.folder(), || world.command(&helm));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    println!("{equal} equal, {refused_by_both} refused by both");
    assert!(equal > count / 2 && refused_by_both > count / 20);

    // The engine was called directly so far. In the sandbox, sizes have 32 bits.
    let sandboxed = super::template_without_org(&world, &[compare::ACCEPTED]).exits(0).stdout;
    let differing = sandboxed.lines().zip(output.lines()).filter(|(ours, theirs)| ours != theirs);
    assert_eq!((differing.collect::<Vec<_>>(), sandboxed.len()), (Vec::new(), output.len()));
}
