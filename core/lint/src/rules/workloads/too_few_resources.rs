use crate::prelude::*;

pub static RULE: Rule = Rule {
    name: "too-few-resources",
    level: Level::Error,
    kinds: &["workload"],
    summary: "A container asks for less than 25m of CPU or 32Mi of memory.",
    reason: "The platform refuses it.",
    example: Example {
        wrong: "
kind: workload
name: api
spec:
  type: standard
  containers: [{name: api, image: 'api:1', cpu: 5m, memory: 32Mi}]
",
        change: ("5m", "25m"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    for container in workload.containers() {
        for (key, cpu) in ["cpu", "minCpu"].map(|key| (key, container.get(key))) {
            if cpu.millicores().is_some_and(|amount| amount < 25.0) {
                report.add(cpu, format!("`{key}` is {cpu}, below the least of 25m"), "use at least `25m`");
            }
        }
        for (key, memory) in ["memory", "minMemory"].map(|key| (key, container.get(key))) {
            if memory.mebibytes().is_some_and(|amount| amount < 32.0) {
                report.add(memory, format!("`{key}` is {memory}, below the least of 32Mi"), "use at least `32Mi`");
            }
        }
    }
}
