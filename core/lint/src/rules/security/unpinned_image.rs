use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "unpinned-image",
    level: Level::Off,
    kinds: &["workload"],
    summary: "An image has no tag, or the tag `latest`.",
    reason: "What runs then depends on when it was pulled, and a rollback does not bring the old version back.",
    example: Example {
        wrong: "
kind: workload
name: web
spec:
  type: standard
  containers: [{name: web, image: 'nginx:latest'}]
",
        change: ("nginx:latest", "nginx:1.27"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    for image in workload.containers().map(|container| container.get("image")) {
        // A colon before the last slash is a registry's port.
        let last = image.text().and_then(|text| text.rsplit('/').next()).unwrap_or_default();
        if !last.is_empty() && !last.contains('@') && last.split_once(':').is_none_or(|(_, tag)| tag == "latest") {
            report.add(image, format!("{image} is not pinned"), "name a version, or a digest");
        }
    }
}
