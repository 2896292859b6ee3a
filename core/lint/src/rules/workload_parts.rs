//! The parts of a workload that several rules look at.

use crate::cursor::Cursor;
use crate::manifest::Manifest;

const TYPES: [&str; 5] = ["serverless", "standard", "stateful", "cron", "vm"];

impl<'a> Manifest<'a> {
    /// `None` if it is none that we know, so that one misspelling is one finding.
    pub fn workload_type(&self) -> Option<&'a str> {
        let written = self.get("spec.type");
        if written.exists() { written.text().filter(|name| TYPES.contains(name)) } else { Some("serverless") }
    }

    pub fn is_type(&self, types: &[&str]) -> bool {
        self.workload_type().is_some_and(|name| types.contains(&name))
    }

    pub fn containers(&self) -> impl Iterator<Item = Cursor<'a>> + Clone + use<'a> {
        self.get("spec.containers").items().filter(|container| container.is_object())
    }

    /// The number of each port, of all containers.
    pub fn ports(&self) -> impl Iterator<Item = Cursor<'a>> + use<'a> {
        self.containers().flat_map(ports_of)
    }

    /// Each variable of a workload's containers, or of a GVC.
    pub fn variables(&self) -> impl Iterator<Item = Cursor<'a>> + use<'a> {
        let of_gvc = (self.id.kind.name == "gvc").then(|| self.get("spec"));
        self.containers().chain(of_gvc).flat_map(|owner| owner.get("env").items())
    }

    pub fn volumes(&self) -> impl Iterator<Item = Cursor<'a>> + use<'a> {
        self.containers().flat_map(|container| container.get("volumes").items())
    }

    /// The default options, present or not, and then each location's.
    pub fn options(&self) -> impl Iterator<Item = Cursor<'a>> + use<'a> {
        [self.get("spec.defaultOptions")].into_iter().chain(self.get("spec.localOptions").items())
    }

    /// The same, unless the platform drops their `autoscaling`.
    pub fn scaling_options(&self) -> impl Iterator<Item = Cursor<'a>> + use<'a> {
        let scales = !self.is_type(&["cron"]);
        self.options().filter(move |_| scales)
    }

    /// A setting of `options` or, where a location leaves it out, of the default options.
    pub fn option(&self, options: Cursor<'a>, keys: &str) -> Cursor<'a> {
        options.get(keys).or(self.get("spec.defaultOptions").get(keys))
    }
}

/// The deprecated `port` only counts where there is no list, since dumps have both.
pub fn ports_of(container: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    let listed = container.get("ports").items().map(|port| port.get("number"));
    let single = Some(container.get("port")).filter(|port| port.exists() && listed.len() == 0);
    listed.chain(single)
}

/// A container's CPU in millicores, or its memory in MiB.
#[derive(Clone, Copy)]
pub struct Amount {
    pub min_key: &'static str,
    pub max_key: &'static str,
    default: f64,
    unit: &'static str,
    read: fn(Cursor) -> Option<f64>,
}

pub const CPU: Amount =
    Amount { min_key: "minCpu", max_key: "cpu", default: 50.0, unit: "m", read: |at| at.millicores() };
pub const MEMORY: Amount =
    Amount { min_key: "minMemory", max_key: "memory", default: 128.0, unit: "Mi", read: |at| at.mebibytes() };

impl Amount {
    pub fn min(self, container: Cursor) -> Option<f64> {
        (self.read)(container.get(self.min_key))
    }

    /// `None` only if what is written is not an amount.
    pub fn max(self, container: Cursor) -> Option<f64> {
        let written = container.get(self.max_key);
        if written.exists() { (self.read)(written) } else { Some(self.default) }
    }

    pub fn format(self, amount: f64) -> String {
        format!("{amount:.0}{}", self.unit)
    }
}
