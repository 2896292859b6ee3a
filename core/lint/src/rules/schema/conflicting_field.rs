use super::conditions;
use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "conflicting-field",
    level: Level::Error,
    kinds: &[],
    summary: "A field is set that another field rules out.",
    reason: "The platform refuses the resource. `aileron explain FIELD` says when a field is allowed.",
    example: Example {
        wrong: "
kind: workload
name: legacy
spec:
  type: vm
  containers: [{name: vm, cpu: 1000m, memory: 2Gi}]
  vm:
    bootDisk:
      source: {oci: {image: 'ubuntu:24.04'}, http: {url: 'https://example.com/disk.img'}}
      persist: {volumeSet: 'cpln://volumeset/boot'}
",
        change: (", http: {url: 'https://example.com/disk.img'}", ""),
    },
    check: Check::Field(Selector::Container, check),
};

fn check(visit: &Visit, report: &mut Report) {
    conditions::check_allowed(visit, report, |field| !field.unverified);
}
