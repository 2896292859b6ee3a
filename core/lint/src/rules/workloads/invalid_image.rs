use super::image;
use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "invalid-image",
    level: Level::Error,
    kinds: &["workload"],
    summary: "An image reference is not one that the platform takes.",
    reason: "It is `NAME`, with or without `:TAG` and `@sha256:DIGEST`, or a link such as `//image/NAME:TAG`. The \
             name is in lower case, and a tag has no `/` or `+`.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'example.com/Team/api:1'}]
",
        change: ("Team", "team"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    let boot = workload.get("spec.vm.bootDisk.source.oci.image");
    // A container's empty image counts as missing.
    let of_containers = workload.containers().map(|container| container.get("image")).filter(|at| at.is_filled());
    for at in of_containers.chain([boot]) {
        if let Some(Err(cause)) = at.text().map(image::check) {
            let help = "write one such as `example.com/team/api:1.2` or `//image/api:1.2`";
            report.add(at, format!("{at} is not an image: {cause}"), help);
        }
    }
}
