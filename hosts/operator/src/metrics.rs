//! Prometheus metrics. Labels come from small, fixed sets and org names, never from messages.

use std::sync::atomic::Ordering;
use std::time::Duration;

use aileron_runtime::wit::api::Method;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::operator::Operator;
use crate::store::Slot;

type Labels<const N: usize> = [(&'static str, String); N];

pub struct Metrics {
    registry: Registry,
    pub leading: Gauge,
    reconciles: Family<Labels<2>, Counter>,
    durations: Histogram,
    requests: Family<Labels<3>, Counter>,
    admissions: Family<Labels<1>, Counter>,
    admission_durations: Histogram,
    objects: Family<Labels<2>, Gauge>,
    sockets: Family<Labels<1>, Gauge>,
}

impl Default for Metrics {
    fn default() -> Metrics {
        let mut metrics = Metrics {
            registry: Registry::with_prefix("aileron"),
            leading: Gauge::default(),
            reconciles: Family::default(),
            durations: Histogram::new(exponential_buckets(0.005, 3.0, 9)),
            requests: Family::default(),
            admissions: Family::default(),
            admission_durations: Histogram::new(exponential_buckets(0.000_625, 2.0, 13)),
            objects: Family::default(),
            sockets: Family::default(),
        };
        let registry = &mut metrics.registry;
        registry.register("leading", "1 while this replica reconciles", metrics.leading.clone());
        registry.register("reconciles", "Reconciles, by the reason they ended with", metrics.reconciles.clone());
        registry.register("reconcile_duration_seconds", "The time one reconcile takes", metrics.durations.clone());
        registry.register("api_requests", "Requests to Control Plane, without retries", metrics.requests.clone());
        registry.register("admissions", "Writes that the webhook judged", metrics.admissions.clone());
        let durations = metrics.admission_durations.clone();
        registry.register("admission_duration_seconds", "The time that judging one takes", durations);
        registry.register("objects", "Objects, by whether they are ready", metrics.objects.clone());
        registry.register("status_socket_up", "1 while an org's status socket is connected", metrics.sockets.clone());
        metrics
    }
}

impl Metrics {
    pub fn reconciled(&self, kind: &str, reason: &str, took: Duration) {
        self.reconciles.get_or_create(&[("kind", kind.to_owned()), ("reason", reason.to_owned())]).inc();
        self.durations.observe(took.as_secs_f64());
    }

    /// Only an org with a token makes requests, and its name is that of a Secret.
    pub fn requested(&self, org: &str, method: Method, status: Option<u16>) {
        let method = aileron_runtime::http_method(method).to_string();
        let status = status.map_or_else(|| "none".to_owned(), |status| status.to_string());
        self.requests.get_or_create(&[("org", org.to_owned()), ("method", method), ("status", status)]).inc();
    }

    pub fn judged(&self, allowed: bool, took: Duration) {
        self.admission_durations.observe(took.as_secs_f64());
        self.admissions.get_or_create(&[("allowed", allowed.to_string())]).inc();
    }

    /// In the OpenMetrics text format. A replica that is not leading has no `operator`.
    pub fn render(&self, operator: Option<&Operator>) -> String {
        self.objects.clear();
        self.sockets.clear();
        if let Some(operator) = operator {
            for (key, entry) in
                operator.store().entries().filter(|(_, entry)| entry.objects.get(Slot::Object).is_some())
            {
                let ready = entry.summary.settled.is_some().to_string();
                self.objects.get_or_create(&[("kind", key.kind.kind.clone()), ("ready", ready)]).inc();
            }
            for org in operator.orgs().iter().filter(|org| org.current_login().is_some()) {
                let is_up = org.socket_up.load(Ordering::Relaxed);
                self.sockets.get_or_create(&[("org", org.name.clone())]).set(is_up.into());
            }
        }
        let mut text = String::new();
        // Writing to a String cannot fail.
        _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }
}
