use crate::prelude::*;

/// What holds for a minimum and its maximum.
struct Limits {
    keys: [&'static str; 2],
    defaults: [f64; 2],
    widest_gap: f64,
    unit: &'static str,
    read: fn(Cursor) -> Option<f64>,
}

const LIMITS: [Limits; 2] = [
    Limits {
        keys: ["minCpu", "maxCpu"],
        defaults: [500.0, 2000.0],
        widest_gap: 4000.0,
        unit: "m",
        read: |at| at.millicores(),
    },
    Limits {
        keys: ["minMemory", "maxMemory"],
        defaults: [1024.0, 2048.0],
        widest_gap: 4096.0,
        unit: "Mi",
        read: |at| Some(at.mebibytes()?.floor()),
    },
];

pub static RULE: Rule = Rule {
    name: "mount-resources",
    level: Level::Error,
    kinds: &["volumeset"],
    summary: "The least and the most that a shared volume's mount may use do not fit together.",
    reason: "The platform refuses a maximum that is below the minimum, more than 4 times it, or more than 4000m or \
             4096Mi above it. The defaults count: 500m to 2000m, and 1Gi to 2Gi.",
    example: Example {
        wrong: "
kind: volumeset
name: files
spec:
  initialCapacity: 10
  fileSystemType: shared
  mountOptions: {resources: {minCpu: 100m}}
",
        change: ("100m", "100m, maxCpu: 400m"),
    },
    check: Check::Resource(check),
};

fn check(volume_set: &Manifest, report: &mut Report) {
    let resources = volume_set.get("spec.mountOptions.resources");
    for Limits { keys: [min_key, max_key], defaults, widest_gap, unit, read } in LIMITS {
        let amount = |key, default| if resources.get(key).exists() { read(resources.get(key)) } else { Some(default) };
        let (Some(min), Some(max)) = (amount(min_key, defaults[0]), amount(max_key, defaults[1])) else { continue };
        let fault = if max < min {
            "below".to_owned()
        } else if max > 4.0 * min {
            "more than 4 times".to_owned()
        } else if max - min > widest_gap {
            format!("more than {widest_gap}{unit} above")
        } else {
            continue;
        };
        let message = format!("`{max_key}`, {max}{unit}, is {fault} `{min_key}`, {min}{unit}");
        let at = resources.get(max_key).or(resources.get(min_key));
        report.add(at, message, format!("set `{min_key}` and `{max_key}` closer together"));
    }
}
