//! The operator, run as its chart would run it but outside the cluster.

use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::Value;

use crate::process::Daemon;
use crate::{Cluster, World, binary, eventually, run};

/// Dropping it kills it, with no chance to clean up.
pub struct Operator {
    daemon: Daemon,
    log: PathBuf,
}

impl Operator {
    /// With the chart's service account and arguments, then these, against the world's sandbox. It looks for drift
    /// every second and elects no leader, unless `flags` say otherwise. `NAME=VALUE` among them is a variable.
    pub fn spawn(cluster: &Cluster, world: &World, flags: &str) -> Operator {
        let deployment = cluster.get("deployment.apps aileron-operator -n controlplane");
        let container = &deployment["spec"]["template"]["spec"]["containers"][0];
        let arguments = container["args"].as_array().unwrap();
        let mut command = Command::new(binary("aileron-operator"));
        command.env_clear().env("KUBECONFIG", cluster.operator_kubeconfig()).env("RECONCILE_INTERVAL_SECONDS", "1");
        let id = container["env"].as_array().unwrap().iter().find(|variable| variable["name"] == "AILERON_CLUSTER_ID");
        command.envs(id.map(|id| ("AILERON_CLUSTER_ID", id["value"].as_str().unwrap())));
        command.env("AILERON_CACHE", cluster.path("cache")).env("DOCKER_CONFIG", world.folder().join(".docker"));
        command
            .env("CPLN_API_URL", world.sandbox.url())
            .env("CPLN_WORKLOAD_STATUS_URL", world.sandbox.status_socket_url());
        command
            .args(arguments.iter().map(|argument| argument.as_str().unwrap()))
            .args(["--leader-elect=false", "--log=debug"]);
        command.args(["--metrics-bind-address=127.0.0.1:0", "--health-probe-bind-address=127.0.0.1:0"]);
        command.arg("--webhook-bind-address=0");
        let (flags, variables): (Vec<_>, Vec<_>) = flags.split_whitespace().partition(|word| word.starts_with('-'));
        command.envs(variables.iter().map(|word| word.split_once('=').unwrap()));
        Operator::of(command.args(flags), cluster)
    }

    /// Whichever operator the command starts.
    pub fn of(command: &mut Command, cluster: &Cluster) -> Operator {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let log = cluster.path(&format!("operator-{}.log", COUNT.fetch_add(1, Ordering::Relaxed)));
        Operator { daemon: Daemon::start(command, &log), log }
    }

    pub fn pid(&self) -> u32 {
        self.daemon.0.id()
    }

    /// `VmRSS`, or its peak `VmHWM`, as Linux reports them.
    pub fn mebibytes(&self, field: &str) -> f64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.pid())).unwrap();
        status.split(field).nth(1).unwrap().split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() / 1024.0
    }

    /// The same, once its caches are full.
    pub fn start(cluster: &Cluster, world: &World, flags: &str) -> Operator {
        let mut operator = Operator::spawn(cluster, world, flags);
        eventually("the operator starts", || {
            assert_eq!(operator.daemon.0.try_wait().unwrap(), None);
            operator.line("started").is_some()
        });
        operator
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap_or_default()
    }

    /// The first log line with this message.
    pub fn line(&self, message: &str) -> Option<Value> {
        self.log()
            .lines()
            .filter_map(|line| serde_json::from_str::<Value>(line).ok())
            .find(|line| line["message"] == message)
    }

    /// The URL of `probes` or `metrics`.
    pub fn url(&self, what: &str) -> String {
        format!("http://{}", self.line(&format!("serving {what}")).unwrap()["address"].as_str().unwrap())
    }

    /// The sum of a metric's series that have all of these labels, each as `NAME=VALUE`.
    pub fn metric(&self, world: &World, name: &str, labels: &str) -> usize {
        let wanted: Vec<String> = labels.split_whitespace().map(|label| label.replacen('=', "=\"", 1) + "\"").collect();
        let metrics = world.fetch(&format!("{}/metrics", self.url("metrics"))).1;
        let series = metrics.lines().filter(|line| line.split(['{', ' ']).next() == Some(name));
        let series = series.filter(|line| wanted.iter().all(|label| line.contains(label)));
        series.map(|line| line.rsplit(' ').next().unwrap().parse::<usize>().unwrap()).sum()
    }

    pub fn signal(&self, name: &str) {
        run(Command::new("sh").arg("-c").arg(format!("kill -{name} {}", self.pid())), "").exits(0);
    }

    pub fn exit_code(mut self) -> Option<i32> {
        eventually("the operator exits", || self.daemon.0.try_wait().unwrap().is_some());
        self.daemon.0.wait().unwrap().code()
    }
}

impl Drop for Operator {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let log = self.log();
            let lines: Vec<&str> = log.lines().collect();
            eprintln!("The operator's last lines:\n{}", lines[lines.len().saturating_sub(30)..].join("\n"));
        }
    }
}
