//! HorizontalPodAutoscalers.

use super::Cluster;
use crate::app::Scale;
use crate::report::{Rule, Severity};
use crate::source::{Field, Unsupported};

/// What one with no metric holds its pods at.
const USUAL_CPU: u32 = 80;

pub fn read(cluster: &mut Cluster) {
    for object in cluster.objects.of_kind("HorizontalPodAutoscaler") {
        let spec = object.at.get("spec");
        spec.no_effect("scaleTargetRef.apiVersion");
        let [kind, name] =
            ["scaleTargetRef.kind", "scaleTargetRef.name"].map(|key| spec.required(key).unwrap_or_default());
        let Some(&index) = cluster.workloads.get(&(kind, (object.namespace, name))) else {
            let message = format!("{kind} {name} is not in the input, so there is nothing to scale");
            object.at.reject(Rule::MissingObject, Severity::Warning, message, "add its manifest");
            continue;
        };
        spec.leave_out(&[Unsupported::warning(
            "behavior",
            "the platform sets the pace of scaling",
            "to set your own, scale with `keda`",
        )]);
        let mut targets: Vec<_> = spec.get("metrics").items().filter_map(target).collect();
        targets.extend(spec.get("targetCPUUtilizationPercentage").number().map(|percent| ("cpu", percent)));
        if targets.is_empty() {
            targets.push(("cpu", USUAL_CPU));
        }
        targets.sort_unstable();
        targets.dedup_by_key(|(metric, _)| *metric);
        spec.required("maxReplicas");
        let [min, max] = ["minReplicas", "maxReplicas"].map(|key| spec.get(key).number().unwrap_or(1).max(1));
        let workload = &mut cluster.app.workloads[index];
        // An autoscaler leaves alone what is scaled to zero.
        workload.is_suspended |= workload.scale.max == 0;
        workload.scale = Scale { min, max, targets };
        let mut resources = workload.containers.iter().map(|container| &container.resources);
        if resources.any(|it| it.min_cpu.zip(it.cpu).is_some_and(|(request, limit)| request < limit)) {
            let message = "the target is now a share of the container's limit, and not of its request";
            spec.warn(Rule::Adjusted, message, "lower the target to scale as early as before");
        }
    }
}

fn target(metric: Field) -> Option<(&'static str, u32)> {
    metric.no_effect("type");
    let resource = metric.get("resource").or(metric.get("containerResource"));
    resource.no_effect("container target.type");
    let name = ["cpu", "memory"].into_iter().find(|name| resource.get("name").text() == Some(name));
    let target =
        name.zip(resource.get("target.averageUtilization").or(resource.get("targetAverageUtilization")).number());
    if target.is_none() {
        let message = "this metric is left out: only the use of CPU and memory, in percent, is carried over";
        metric.reject(Rule::Unsupported, Severity::Warning, message, "scale on `rps`, `latency` or `keda`");
    }
    target
}
