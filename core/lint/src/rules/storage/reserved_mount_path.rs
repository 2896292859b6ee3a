use crate::prelude::*;

const RESERVED: [&str; 5] = ["/dev", "/dev/log", "/tmp", "/var", "/var/log"];

pub static RULE: Rule = Rule {
    name: "reserved-mount-path",
    level: Level::Error,
    kinds: &["workload"],
    summary: "A volume is mounted where the platform allows none.",
    reason: "It refuses `/dev`, `/dev/log`, `/tmp`, `/var` and `/var/log`. Folders below them are allowed.",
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
        if path.text().is_some_and(|text| RESERVED.contains(&text.trim_end_matches('/'))) {
            let help = "mount it elsewhere, such as in a folder below";
            report.add(path, format!("no volume can be mounted at {path}"), help);
        }
    }
}
