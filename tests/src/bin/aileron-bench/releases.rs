//! The operator with many Releases of a database: at rest, and while it upgrades them all.

use std::process::Command;
use std::thread::available_parallelism;
use std::time::Duration;

use aileron_tests::{Operator, World, repository, run};
use serde_json::json;

use crate::fleet::{Fleet, until};
use crate::operator::idle;
use crate::{admission, verdict};

const COUNT: usize = 500;
const NAMESPACES: usize = 50;

fn put_all(fleet: &Fleet, memory: &str) {
    for number in 0..COUNT {
        let (name, namespace) = (format!("db{number}"), format!("team-{}", number % NAMESPACES));
        let chart = json!({"configMap": {"name": "chart", "key": "c.tgz", "namespace": "controlplane"}});
        let release = json!({"apiVersion": "aileron.cpln.io/v1alpha1", "kind": "Release", "metadata": {"name": name},
            "spec": {"org": "o", "gvc": "g", "chart": chart, "values": {"memory": memory}}});
        let path = format!("/apis/aileron.cpln.io/v1alpha1/namespaces/{namespace}/releases/{name}?fieldManager=bench");
        assert!(fleet.call("PATCH", &path, &release));
    }
}

fn pin(pids: &[u32], cores: &str) {
    for pid in pids {
        run(Command::new("taskset").args(["--all-tasks", "--cpu-list", "--pid", cores, &pid.to_string()]), "").exits(0);
    }
}

pub fn measure() -> bool {
    println!("operator, {COUNT} Releases");
    let Some(fleet) = Fleet::empty(World::default()) else { return verdict(false, "Kubernetes is needed".to_owned()) };
    run(fleet.cluster.command("tar -czf c.tgz -C").arg(repository("charts")).arg("postgres"), "").exits(0);
    fleet.cluster.kubectl("create configmap chart -n controlplane --from-file=c.tgz", "");
    for number in 0..NAMESPACES {
        assert!(fleet.call("POST", "/api/v1/namespaces", &json!({"metadata": {"name": format!("team-{number}")}})));
    }
    let (reviews, flags) = (admission::reviews(), format!("{} --interval-seconds=30", admission::FLAGS));
    let operator = Operator::start(&fleet.cluster, &fleet.world, &flags);
    admission::add_guardrails(&fleet.cluster, "action: audit");
    let metric = |name, labels| operator.metric(&fleet.world, name, labels);
    let ready = || metric("aileron_objects", "kind=Release ready=true");
    put_all(&fleet, "1Gi");
    let took = until(Duration::from_secs(1), || ready() == COUNT);
    std::thread::sleep(Duration::from_secs(5));

    let (before, reads) = (metric("aileron_renders_total", ""), fleet.cluster.operator_requests().len());
    let (requests, writes) = idle(&fleet);
    let (renders, reads) =
        (metric("aileron_renders_total", "") - before, (fleet.cluster.operator_requests().len() - reads) / 3);
    println!("  all Ready in {took:.0?}, after {before} renders; at most {:.0} MiB", operator.mebibytes("VmHWM"));
    println!(
        "  idle: {renders} renders, {writes} writes, and in an interval {requests} API requests and {reads} to Kubernetes"
    );
    let is_idle = verdict(renders == 0 && writes == 0, "idle, no render and no write".to_owned());
    println!("  while they are checked at rest:");
    let is_quick_at_rest = admission::time_reviews(&fleet.world, &operator, &reviews);

    let is_quick_in_upgrade = |memory, cores| {
        put_all(&fleet, memory);
        println!("  while all of them are upgraded, with {cores}:");
        let is_quick = admission::time_reviews(&fleet.world, &operator, &reviews);
        let mut written = fleet.world.take_writes().len();
        let was_busy =
            verdict(written < COUNT, format!("the upgrade outlasted the reviews, with {written} done by then"));
        until(Duration::from_secs(1), || {
            written += fleet.world.take_writes().len();
            written >= COUNT && ready() == COUNT
        });
        is_quick && was_busy
    };
    let is_quick_sharing = is_quick_in_upgrade("2Gi", "Kubernetes on the same cores");

    // In a cluster, the API server does not take the operator's processor.
    let (this, all_cores) = (std::process::id(), format!("0-{}", available_parallelism().unwrap().get() - 1));
    pin(&fleet.cluster.pids(), "0");
    pin(&[operator.pid(), this], "1");
    let is_quick_apart = is_quick_in_upgrade("3Gi", "Kubernetes on one core and the operator on another");
    pin(&[this], &all_cores);
    is_idle && is_quick_at_rest && is_quick_sharing && is_quick_apart
}
