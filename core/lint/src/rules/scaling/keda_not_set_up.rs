use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "keda-not-set-up",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "A workload scales with KEDA, but its GVC does not provide for that.",
    reason: "The GVC must enable KEDA, and list each secret that a trigger authenticates with.",
    example: Example {
        wrong: "
kind: gvc
name: prod
spec: {keda: {enabled: false}}
---
kind: workload
name: worker
spec:
  type: standard
  containers: [{name: worker, image: 'worker:1'}]
  defaultOptions: {autoscaling: {metric: keda}}
",
        change: ("enabled: false", "enabled: true"),
    },
    check: Check::Set(check),
};

fn check(workload: &Manifest, set: &Set, report: &mut Report) {
    let Some(gvc) = set.gvc_of(workload.id) else { return };
    let blocks = workload.scaling_options().map(|options| options.get("autoscaling"));
    for autoscaling in blocks.filter(|autoscaling| autoscaling.get("metric").is("keda")) {
        if !gvc.get("spec.keda.enabled").is_true() {
            let message = format!("{} does not enable KEDA", gvc.id);
            report.add(autoscaling.get("metric"), message, "set its `spec.keda.enabled` to true");
        }
        for name in autoscaling.get("keda.triggers").items().map(|trigger| trigger.get("authenticationRef.name")) {
            let mut shared = gvc.get("spec.keda.secrets").items().filter_map(|link| gvc.resolve(link));
            if name.text().is_some() && !shared.any(|secret| name.is(&secret.name)) {
                let message = format!("{} does not share the secret {name} with KEDA", gvc.id);
                report.add(name, message, "add a link to it to the GVC's `spec.keda.secrets`");
            }
        }
    }
}
