use crate::prelude::*;
use crate::rules::workload_parts::{CPU, MEMORY};

pub static RULE: Rule = Rule {
    name: "gpu-requirements",
    level: Level::Error,
    kinds: &["workload"],
    summary: "A container with a GPU lacks what the card needs.",
    reason: "The platform asks for at least 2 cores and 7Gi, at most one a10g, and no Capacity AI.",
    example: Example {
        wrong: "
kind: workload
name: model
spec:
  type: standard
  containers:
    - {name: model, image: 'model:1', cpu: 1, memory: 7Gi, gpu: {nvidia: {model: t4, quantity: 1}}}
",
        change: ("cpu: 1,", "cpu: 2,"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    let has_card = |container: &Cursor| {
        container.get("gpu.nvidia.model").exists() && container.get("gpu.nvidia.quantity").number() != Some(0.0)
    };
    let with_cards = workload.containers().filter(has_card);
    for container in with_cards.clone() {
        let quantity = container.get("gpu.nvidia.quantity");
        if container.get("gpu.nvidia.model").is("a10g") && quantity.number().is_some_and(|count| count > 1.0) {
            report.add(quantity, "a replica can have only one a10g", "use 1, or the model `t4` for up to 4");
        }
        for (amount, least, spelt) in [(CPU, 2000.0, "2"), (MEMORY, 7168.0, "7Gi")] {
            if amount.max(container).is_some_and(|most| most < least) {
                let (key, at) = (amount.max_key, container.get(amount.max_key).or(container.get("gpu")));
                report.add(at, format!("`{key}` is too low for a GPU"), format!("set `{key}` to at least `{spelt}`"));
            }
        }
    }
    if with_cards.count() > 0 {
        for enabled in workload.options().map(|options| options.get("capacityAI")).filter(|enabled| enabled.is_true()) {
            report.add(enabled, "Capacity AI cannot resize a workload with a GPU", "set `capacityAI: false`");
        }
    }
}
