//! A service's replicas, CPU, memory and GPUs.

use super::units::{mebibytes, millicores};
use crate::app::{Resources, Scale, Workload};
use crate::report::{DO_WITHOUT, Rule, Severity};
use crate::source::{Field, Unsupported};

const UNSUPPORTED: &[Unsupported] = &[
    Unsupported::warning("placement", "the platform chooses the machines", "choose locations in the GVC"),
    Unsupported::warning("update_config rollback_config", "rollouts go at the platform's pace", "set `rolloutOptions`"),
    Unsupported::warning(
        "restart_policy",
        "a container that stops is always started again",
        "for a one-off task, use a cron workload",
    ),
    Unsupported::warning(
        "endpoint_mode=vip",
        "a workload has one address",
        "to reach one replica, set `loadBalancer.replicaDirect`",
    ),
    Unsupported::warning(
        "resources.limits.pids resources.reservations.generic_resources",
        "only CPU, memory and GPUs are allotted",
        DO_WITHOUT,
    ),
];

/// Gives whether it is a job.
pub fn read_scale(service: Field, workload: &mut Workload) -> bool {
    let deploy = service.get("deploy");
    deploy.leave_out(UNSUPPORTED);
    let [replicas, scale] = [deploy.get("replicas"), service.get("scale")].map(Field::number);
    workload.scale = Scale::fixed(replicas.or(scale).unwrap_or(1));
    let mode = deploy.get("mode").choice(&["replicated", "global", "replicated-job", "global-job"]).unwrap_or_default();
    if mode.starts_with("global") {
        let message = "there are no nodes to run on, so it has one replica in each location";
        deploy.get("mode").warn(Rule::Adjusted, message, "set `minScale` and `maxScale` if it needs more");
    }
    mode.ends_with("job")
}

pub fn read_resources(service: Field) -> Resources {
    let (limits, reservations) = (service.get("deploy.resources.limits"), service.get("deploy.resources.reservations"));
    let mut resources = Resources {
        cpu: millicores(limits.get("cpus")).or(millicores(service.get("cpus"))),
        memory: mebibytes(limits.get("memory")).or(mebibytes(service.get("mem_limit"))),
        min_cpu: millicores(reservations.get("cpus")),
        min_memory: mebibytes(reservations.get("memory")).or(mebibytes(service.get("mem_reservation"))),
        gpus: None,
    };
    for device in service.get("gpus").one_or_many() {
        resources.gpus = Some((gpu_count(device), device));
    }
    for device in reservations.get("devices").items() {
        if device.get("capabilities").texts().contains(&"gpu") {
            resources.gpus = Some((gpu_count(device), device));
        } else {
            device.reject(
                Rule::Unsupported,
                Severity::Error,
                "a device other than a GPU is left out",
                "run this service elsewhere",
            );
        }
    }
    resources
}

/// `all` is one.
fn gpu_count(device: Field) -> u64 {
    if !device.is_map() {
        device.choice(&["all"]);
        return 1;
    }
    device.no_effect("driver capabilities");
    device.leave_out(&[Unsupported::warning("options", "the platform sets up the driver", DO_WITHOUT)]);
    let count = device.get("count").text().and_then(|count| count.parse().ok());
    count.unwrap_or(0).max(device.get("device_ids").texts().len() as u64).max(1)
}
