use crate::prelude::*;
use crate::rules::workload_parts::path_segments;

pub static RULE: Rule = Rule {
    name: "reserved-mount-path",
    level: Level::Error,
    kinds: &["workload"],
    summary: "A volume is mounted where the platform allows none.",
    reason: "It refuses `/`, `/dev`, `/dev/log`, `/tmp`, `/var` and `/var/log`. Folders below them are allowed.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers:
    - {name: api, image: 'api:1', volumes: [{uri: 'scratch://work', path: /tmp}]}
",
        change: ("/tmp", "/tmp/work"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    for path in workload.volumes().map(|volume| volume.get("path")) {
        if matches!(path_segments(path).as_deref(), Some([] | ["dev" | "tmp" | "var"] | ["dev" | "var", "log"])) {
            let help = "mount it elsewhere, such as in a folder below";
            report.add(path, format!("no volume can be mounted at {path}"), help);
        }
    }
}
