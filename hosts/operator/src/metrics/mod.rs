//! Prometheus metrics. Labels come from small sets, org names and a limited number of namespaces, never from messages.

mod by_namespace;
mod gauges;

use std::sync::Mutex;
use std::time::Duration;

use aileron_runtime::wit::api::Method;
use prometheus_client::encoding::text::{encode_eof, encode_registry};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use self::by_namespace::{ByNamespace, Labels};
use crate::lock::lock;
use crate::operator::Operator;
use crate::platform::Namespaces;

const PREFIX: &str = "aileron";

pub struct Metrics {
    registry: Registry,
    pub leading: Gauge,
    pub renders: Counter,
    durations: Histogram,
    requests: Family<Labels, Counter>,
    admission_durations: Histogram,
    reconciles: Mutex<ByNamespace>,
    admissions: Mutex<ByNamespace>,
    drift: Mutex<ByNamespace>,
}

impl Default for Metrics {
    fn default() -> Metrics {
        let mut metrics = Metrics {
            registry: Registry::with_prefix(PREFIX),
            leading: Gauge::default(),
            renders: Counter::default(),
            durations: Histogram::new(exponential_buckets(0.005, 3.0, 9)),
            requests: Family::default(),
            admission_durations: Histogram::new(exponential_buckets(0.000_625, 2.0, 13)),
            reconciles: Mutex::default(),
            admissions: Mutex::default(),
            drift: Mutex::default(),
        };
        let registry = &mut metrics.registry;
        registry.register("leading", "1 while this replica reconciles", metrics.leading.clone());
        registry.register("renders", "Renderings of Releases' charts", metrics.renders.clone());
        registry.register("reconcile_duration_seconds", "The time one reconcile takes", metrics.durations.clone());
        registry.register("api_requests", "Requests to Control Plane, without retries", metrics.requests.clone());
        let durations = metrics.admission_durations.clone();
        registry.register("admission_duration_seconds", "The time that judging one write takes", durations);
        metrics
    }
}

impl Metrics {
    pub fn reconciled(&self, kind: &str, namespace: &str, reason: &str, took: Duration) {
        lock(&self.reconciles).add(namespace, [("kind", kind), ("reason", reason)], 1);
        self.durations.observe(took.as_secs_f64());
    }

    pub fn drifted(&self, kind: &str, namespace: &str, reason: &str) {
        lock(&self.drift).add(namespace, [("kind", kind), ("reason", reason)], 1);
    }

    /// Only an org with a token makes requests, and its name is that of a Secret.
    pub fn requested(&self, org: &str, method: Method, status: Option<u16>) {
        let method = aileron_runtime::http_method(method).to_string();
        let status = status.map_or_else(|| "none".to_owned(), |status| status.to_string());
        self.requests.get_or_create(&vec![("org", org.to_owned()), ("method", method), ("status", status)]).inc();
    }

    pub fn judged(&self, namespace: &str, allowed: bool, took: Duration) {
        self.admission_durations.observe(took.as_secs_f64());
        lock(&self.admissions).add(namespace, [("allowed", &allowed.to_string())], 1);
    }

    /// In the OpenMetrics text format. A replica that is not leading has no `operator`.
    pub fn render(&self, namespaces: &Namespaces, operator: Option<&Operator>) -> String {
        let mut now = Registry::with_prefix(PREFIX);
        for (name, help, counts) in [
            ("reconciles", "Reconciles, by the reason they ended with", &self.reconciles),
            ("admissions", "Writes that the webhook judged", &self.admissions),
            ("drift", "Changes that something else made, by what became of them", &self.drift),
        ] {
            let mut counts = lock(counts);
            counts.forget_unless(|namespace| namespaces.exists(namespace));
            now.register(name, help, counts.counters());
        }
        // Before that, it would seem that objects had gone.
        if let Some(operator) = operator.filter(|operator| *operator.started.borrow()) {
            gauges::register(&mut now, operator);
        }
        let mut text = String::new();
        // Writing to a String cannot fail.
        _ = [encode_registry(&mut text, &self.registry), encode_registry(&mut text, &now), encode_eof(&mut text)];
        text
    }
}
