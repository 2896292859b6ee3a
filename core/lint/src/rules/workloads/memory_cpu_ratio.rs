use crate::prelude::*;
use crate::rules::workload_parts::{CPU, MEMORY};

const RELAX: &str = "cpln/relaxMemoryToCpuRatio";
const USUAL: f64 = 8.0;
const RELAXED: f64 = 32.0;

pub static RULE: Rule = Rule {
    name: "memory-cpu-ratio",
    level: Level::Error,
    kinds: &["workload"],
    summary: "A container has more than 8 MiB of memory for each millicore.",
    reason: "The platform refuses it, so the default CPU of 50m allows 400Mi. The tag `cpln/relaxMemoryToCpuRatio` \
             raises the limit to 32.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'api:1', memory: 1Gi}]
",
        change: ("memory: 1Gi", "memory: 1Gi, cpu: 128m"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    let limit = if workload.has_override_tag(RELAX) { RELAXED } else { USUAL };
    for container in workload.containers() {
        let Some((cpu, memory)) = CPU.max(container).zip(MEMORY.max(container)) else { continue };
        // Too little CPU has its own rule, and mending that may mend this.
        if memory > cpu.max(25.0) * limit {
            let message = format!(
                "{} of memory is too much for {} of CPU: the limit is {limit} MiB for each millicore",
                MEMORY.format(memory),
                CPU.format(cpu)
            );
            let or_relax =
                if memory <= cpu * RELAXED { format!(", or add the tag `{RELAX}: true`") } else { String::new() };
            let help = format!("raise `cpu` to `{}`{or_relax}", CPU.format((memory / limit).ceil()));
            report.add(container.get("memory").or(container.get("cpu")), message, help);
        }
    }
}
