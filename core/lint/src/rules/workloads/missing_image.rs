use crate::prelude::*;
use crate::spelling::has_typo_of;

pub static RULE: Rule = Rule {
    name: "missing-image",
    level: Level::Error,
    kinds: &["workload"],
    summary: "A workload has no container, or a container has no image.",
    reason: "The platform refuses it. A virtual machine names a boot disk instead of an image, and a new sandbox \
             gets a container from the server.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api}]
",
        change: ("{name: api}", "{name: api, image: 'api:1'}"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    let is_misspelt = |within: Cursor, key| has_typo_of(key, within.entries().map(|(key, _)| key));
    let spec = workload.get("spec");
    if !spec.is_object() {
        return;
    }
    let is_vm = workload.is_type(&["vm"]);
    if !spec.get("containers").exists() && !spec.get("sandbox").exists() && !is_misspelt(spec, "containers") {
        let needs = if is_vm { "one with a `name` and a `cpu`" } else { "each with a `name` and an `image`" };
        report.add(spec, "the workload has no container", format!("add `containers`, {needs}"));
    }
    if is_vm {
        return;
    }
    for container in workload
        .containers()
        .filter(|container| !container.get("image").is_filled() && !is_misspelt(*container, "image"))
    {
        report.add(container.get("image"), "the container has no image", "add one, such as `image: nginx:1.27`");
    }
}
