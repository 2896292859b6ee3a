use std::collections::HashSet;

use serde_json::Value;

use crate::prelude::*;
use crate::rules::workload_parts::CPU;

pub static RULE: Rule = Rule {
    name: "vm-requirements",
    level: Level::Error,
    kinds: &["workload"],
    summary: "A virtual machine asks for what the platform cannot give it.",
    reason: "It has one container, whole cores, no Secure Boot and no `cpln://reference/` variable. Each disk has its \
             own `bootOrder`, and a secret has none. A halted machine has a `minScale` of 0.",
    example: Example {
        wrong: "
kind: workload
name: legacy
spec:
  type: vm
  containers: [{name: guest, cpu: 1500m, memory: 2Gi}]
  vm:
    bootDisk: {source: {oci: {image: 'guest:1'}}, persist: {volumeSet: 'cpln://volumeset/boot'}}
",
        change: ("1500m", "2"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    let Some(container) = workload.containers().next().filter(|_| workload.is_type(&["vm"])) else { return };
    if let Some(second) = workload.containers().nth(1) {
        report.add(second, "a vm has only one container", "remove the others");
    }
    if CPU.max(container).is_some_and(|millicores| millicores % 1000.0 != 0.0) {
        report.add(container.get("cpu"), "a vm needs whole cores", "set `cpu` to a whole number, such as `2`");
    }
    for value in workload.variables().map(|variable| variable.get("value")) {
        if value.text().is_some_and(|text| text.starts_with("cpln://reference/")) {
            report.add(value, "a vm cannot read a field of its replica", "remove the variable");
        }
    }
    let vm = workload.get("spec.vm");
    let secure_boot = vm.get("firmware.secureBoot");
    if secure_boot.is_true() {
        report.add(secure_boot, "the platform does not support Secure Boot", "remove it");
    }
    let (strategy, scaling) = (vm.get("runStrategy"), workload.get("spec.defaultOptions.autoscaling"));
    let has_replicas = scaling.exists() && scaling.get("minScale").number_or(1.0).is_some_and(|least| least > 0.0);
    if strategy.is("Halted") && has_replicas {
        report.add(strategy, "a halted vm cannot have replicas", "set `minScale` and `maxScale` to 0");
    }
    check_disks(vm, container, report);
}

fn check_disks(vm: Cursor, container: Cursor, report: &mut Report) {
    let mut ranks = HashSet::from([vm.get("bootDisk.bootOrder").value.and_then(Value::as_u64).unwrap_or(1)]);
    let mut seen = HashSet::new();
    for volume in container.get("volumes").items() {
        if !seen.insert(["uri", "name", "bus", "bootOrder", "recoveryPolicy"].map(|key| volume.get(key).spelling())) {
            report.add(volume, "an earlier volume is the same", "keep one");
            continue;
        }
        let order = volume.get("bootOrder");
        let Some(rank) = order.value.and_then(Value::as_u64) else { continue };
        let uri = volume.get("uri").text().unwrap_or_default();
        if uri.starts_with("cpln://secret/") || uri.starts_with("k8s://secret/") {
            report.add(order, "a vm cannot boot from a secret", "remove `bootOrder`");
        } else if !ranks.insert(rank) {
            let help = "give each disk its own; the boot disk has 1 by default";
            report.add(order, format!("another disk has the `bootOrder` {rank} too"), help);
        }
    }
}
