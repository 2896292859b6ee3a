use crate::prelude::*;
use crate::rules::workload_parts::{CPU, MEMORY};

pub static RULE: Rule = Rule {
    name: "gpu-requirements",
    level: Level::Error,
    kinds: &["workload"],
    summary: "A container with a GPU lacks what the card needs.",
    reason: "The platform allows one such container, and no Capacity AI. An a10g comes alone, with 6 to 8 cores and \
             8Gi to 62Gi. Each t4 takes 7Gi to 31Gi and at most 8 cores; it needs 4 cores, or 2 if it is alone with \
             at most 14000Mi. Where `minCpu` and `minMemory` are set, they count instead.",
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
    let mut with_gpu = workload.containers().filter(|container| container.get("gpu").is_object());
    let Some(first) = with_gpu.next() else { return };
    check_card(first, report);
    for other in with_gpu {
        report.add(other.get("gpu"), "another container has a GPU already", "give only one a GPU").on_key();
    }
    for options in workload.options().filter(|options| workload.has_capacity_ai(*options)) {
        let enabled = options.get("capacityAI");
        let default = if enabled.exists() { "" } else { ", which is on by default," };
        report.add(
            enabled,
            format!("Capacity AI{default} cannot resize a workload with a GPU"),
            "set `capacityAI: false`",
        );
    }
}

fn check_card(container: Cursor, report: &mut Report) {
    let card = container.get("gpu.nvidia");
    let (model, quantity) = (card.get("model"), card.get("quantity"));
    let count = quantity.number().filter(|count| *count != 0.0).unwrap_or(1.0);
    if !card.is_object() || !(0.0..=4.0).contains(&count) {
        return;
    }
    if model.is("a10g") && count > 1.0 {
        report.add(quantity, "a replica can have only one a10g", "use 1, or the model `t4` for up to 4");
        return;
    }
    let is_large = count > 1.0 || MEMORY.max(container).is_some_and(|memory| memory > 14000.0);
    let (least_cores, least_gib, most_gib) = match model.text() {
        Some("a10g") => (6.0, 8.0, 62.0),
        Some("t4") if is_large => (4.0 * count, 7.0 * count, 31.0 * count),
        _ => (2.0, 7.0 * count, 31.0 * count),
    };
    for (amount, least, most) in
        [(CPU, least_cores * 1000.0, count * 8000.0), (MEMORY, least_gib * 1024.0, most_gib * 1024.0)]
    {
        let (key, reserved) = match amount.min(container) {
            Some(minimum) => (amount.min_key, Some(minimum)),
            None => (amount.max_key, amount.max(container)),
        };
        let Some(reserved) = reserved.filter(|reserved| *reserved < least || *reserved > most) else { continue };
        let message = format!("`{key}` is too {} for this GPU", if reserved < least { "low" } else { "high" });
        let help = format!("set `{key}` to between `{}` and `{}`", amount.format(least), amount.format(most));
        report.add(container.get(key).or(container.get("gpu")), message, help);
    }
}
