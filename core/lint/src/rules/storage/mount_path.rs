use crate::prelude::*;
use crate::rules::workload_parts::path_segments;

pub static RULE: Rule = Rule {
    name: "mount-path",
    level: Level::Error,
    kinds: &["workload"],
    summary: "A volume has no path of its own.",
    reason: "Each volume of a container needs a path that is neither another's nor inside another's.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers:
    - name: api
      image: api:1
      volumes:
        - {uri: 'scratch://data', path: /data}
        - {uri: 'scratch://cache', path: /data/cache}
",
        change: ("/data/cache", "/cache"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    if matches!(workload.workload_type(), None | Some("vm")) {
        return;
    }
    for container in workload.containers() {
        let volumes = container.get("volumes").items();
        for volume in volumes.clone().filter(|volume| volume.get("uri").exists() && !volume.get("path").exists()) {
            report.add(volume, "the volume has no `path`", "add the absolute path to mount it at");
        }
        let mut paths: Vec<(Vec<&str>, Cursor)> =
            volumes.map(|volume| volume.get("path")).filter_map(|path| Some((path_segments(path)?, path))).collect();
        // The root, which holds all others, has a rule of its own.
        paths.retain(|(segments, _)| !segments.is_empty());
        // Sorted, all that is inside a path follows it directly.
        paths.sort_by(|one, other| one.0.cmp(&other.0));
        let mut outer: Option<&(Vec<&str>, Cursor)> = None;
        for mount @ (path, at) in &paths {
            match outer.filter(|(outer, _)| path.starts_with(outer)) {
                Some((outer, _)) if outer == path => {
                    report.add(*at, format!("another volume is mounted at {at} too"), "give each its own path");
                }
                Some((_, outer)) => {
                    _ = report.add(*at, format!("{at} is inside the mount {outer}"), "mount them side by side")
                }
                None => outer = Some(mount),
            }
        }
    }
}
