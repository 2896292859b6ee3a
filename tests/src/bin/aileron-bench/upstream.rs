//! Our operator and the vendor's, each on a fresh API server and sandbox with the same objects.

use std::net::TcpListener;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use aileron_tests::{Operator, built_by_hand};

use crate::fleet::{Fleet, until};
use crate::operator::idle;
use crate::verdict;

const COUNT: usize = 1000;

/// It reads its CRDs from the checkout, and always serves a webhook. Both of its default hosts are overridden.
fn theirs(fleet: &Fleet, checkout: &Path) -> Operator {
    let (cluster, sandbox) = (&fleet.cluster, &fleet.world.sandbox);
    cluster
        .run("openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout tls.key -out tls.crt", "")
        .exits(0);
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let mut command = Command::new(checkout.join("bin/operator"));
    command
        .current_dir(checkout)
        .env_clear()
        .env("KUBECONFIG", cluster.path("admin.kubeconfig"))
        .env("TLS_CERT_DIR", cluster.path(""));
    command.envs([
        ("CPLN_API_URL", sandbox.url()),
        ("CPLN_WORKLOAD_STATUS_URL", sandbox.status_socket_url()),
        ("WEBHOOK_PORT", port.to_string()),
    ]);
    Operator::of(command.args(["--metrics-bind-address=0", "--health-probe-bind-address=0"]), cluster)
}

pub fn measure() -> bool {
    println!("beside cpln-operator, {COUNT} resources");
    let Some(checkout) = built_by_hand("AILERON_UPSTREAM_OPERATOR") else {
        println!("  skipped: AILERON_UPSTREAM_OPERATOR names no checkout with bin/operator");
        return true;
    };
    let [ours, theirs] = ["aileron", "upstream"].map(|name| {
        let fleet = Fleet::of(COUNT).unwrap();
        let operator = match name {
            "aileron" => Operator::spawn(&fleet.cluster, &fleet.world, "--log=info --interval-seconds=30"),
            _ => theirs(&fleet, &checkout),
        };
        // The GVC is there too.
        let took = until(Duration::from_millis(200), || fleet.world.sandbox.links().len() == COUNT + 1);
        let (requests, _) = idle(&fleet);
        let (sockets, memory) = (fleet.world.sandbox.open_sockets(), operator.mebibytes("VmHWM"));
        println!("  {name:8} all created in {took:.1?}; then {requests} requests an interval, {sockets} sockets; at most {memory:.0} MiB");
        requests
    });
    verdict(ours * 50 <= theirs.max(2 * COUNT), "at most 2% of its two requests for each resource".to_owned())
}
