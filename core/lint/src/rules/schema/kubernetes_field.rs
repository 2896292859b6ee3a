use super::diagnosis::{Diagnosis, diagnose};
use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "kubernetes-field",
    level: Level::Error,
    kinds: &[],
    summary: "A field is Kubernetes' way of saying something, and not Control Plane's.",
    reason: "The platform refuses unknown fields, and has its own for the same purpose.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers:
    - name: api
      image: api:1
      resources: {limits: {cpu: 1}}
",
        change: ("resources: {limits: {cpu: 1}}", "cpu: 1"),
    },
    check: Check::Field(Selector::Unknown, check),
};

fn check(visit: &Visit, report: &mut Report) {
    let Some(Diagnosis::Kubernetes(help)) = diagnose(visit) else { return };
    report.add(visit.at, format!("`{}` is a Kubernetes field, which Control Plane lacks", visit.key), help).on_key();
}
