//! Counts with a `namespace` label, of which there are only so many.

use std::collections::BTreeMap;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;

const MOST_NAMESPACES: usize = 1000;
/// Stands for the rest. No namespace can have this name.
const OTHER: &str = "_other";

pub type Labels = Vec<(&'static str, String)>;

#[derive(Default)]
pub struct ByNamespace(BTreeMap<String, BTreeMap<Labels, u64>>);

impl ByNamespace {
    /// `namespace` is empty for what is in none.
    pub fn add<const N: usize>(&mut self, namespace: &str, labels: [(&'static str, &str); N], count: u64) {
        let has_room = self.0.len() < MOST_NAMESPACES || self.0.contains_key(namespace) || namespace.is_empty();
        let series = self.0.entry(if has_room { namespace } else { OTHER }.to_owned()).or_default();
        *series.entry(labels.map(|(name, value)| (name, value.to_owned())).into()).or_default() += count;
    }

    /// Makes room for new namespaces, where review apps come and go.
    pub fn forget_unless(&mut self, exists: impl Fn(&str) -> bool) {
        self.0.retain(|namespace, _| namespace.is_empty() || namespace == OTHER || exists(namespace));
    }

    fn series(&self) -> impl Iterator<Item = (Labels, u64)> {
        self.0.iter().flat_map(|(namespace, series)| {
            series.iter().map(|(labels, count)| ([&labels[..], &[("namespace", namespace.clone())]].concat(), *count))
        })
    }

    pub fn counters(&self) -> Family<Labels, Counter> {
        let family = Family::<Labels, Counter>::default();
        for (labels, count) in self.series() {
            family.get_or_create(&labels).inc_by(count);
        }
        family
    }

    pub fn gauges(&self) -> Family<Labels, Gauge> {
        let family = Family::<Labels, Gauge>::default();
        for (labels, count) in self.series() {
            family.get_or_create(&labels).set(count as i64);
        }
        family
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn namespaces_past_the_limit_share_a_series_until_there_is_room() {
        let mut counts = ByNamespace::default();
        for number in 0..3 * MOST_NAMESPACES {
            counts.add(&format!("n{number}"), [], 1);
        }
        assert_eq!(counts.series().count(), MOST_NAMESPACES + 1);
        assert_eq!(counts.0[OTHER][&Vec::new()], 2 * MOST_NAMESPACES as u64);
        counts.forget_unless(|namespace| namespace == "n1");
        counts.add("new", [], 1);
        assert_eq!(Vec::from_iter(counts.0.keys()), [OTHER, "n1", "new"]);
    }
}
