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
        self.containers.items().filter(|container| container.is_object())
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

    /// The value of each variable and each argument.
    pub fn texts(&self) -> impl Iterator<Item = (Cursor<'a>, &'a str)> + use<'a> {
        let values = self.variables().map(|variable| variable.get("value"));
        let arguments = self.containers().flat_map(|container| container.get("args").items());
        values.chain(arguments).filter_map(|at| Some((at, at.text()?)))
    }

    pub fn volumes(&self) -> impl Iterator<Item = Cursor<'a>> + use<'a> {
        self.containers().flat_map(|container| container.get("volumes").items())
    }

    /// The default options, present or not, and then each location's. Each stands alone: what a location leaves out
    /// gets the platform's default.
    pub fn options(&self) -> impl Iterator<Item = Cursor<'a>> + use<'a> {
        [self.get("spec.defaultOptions")].into_iter().chain(self.get("spec.localOptions").items())
    }

    /// The same, unless their `autoscaling` has no effect.
    pub fn scaling_options(&self) -> impl Iterator<Item = Cursor<'a>> + use<'a> {
        let scales = !self.is_type(&["cron"]);
        self.options().filter(move |_| scales)
    }

    /// Whether Capacity AI is on in these options, by their word or by default.
    pub fn has_capacity_ai(&self, options: Cursor) -> bool {
        let (written, scaling) = (options.get("capacityAI"), options.get("autoscaling"));
        if written.exists() || !options.exists() {
            return written.is_true();
        }
        self.is_type(&["serverless", "standard", "cron"])
            && !scaling.get("metric").is("cpu")
            && !scaling.get("multi").exists()
    }

    /// Whether it runs on Kata, which can wake any type of workload with a request.
    pub fn is_kata(&self) -> bool {
        let tag = self.tag("cpln/kata");
        tag.is_true() || tag.is("true")
    }
}

/// The deprecated `port` only counts where there is no list, so that having both is one finding.
pub fn ports_of(container: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    let listed = container.get("ports").items().map(|port| port.get("number"));
    let single = Some(container.get("port")).filter(|port| port.exists() && listed.len() == 0);
    listed.chain(single)
}

/// A container's two probes, present or not.
pub fn probes_of(container: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    [container.get("readinessProbe"), container.get("livenessProbe")].into_iter()
}

/// The folders of an absolute path, without `.` and `..`, as the platform stores it.
pub fn path_segments(path: Cursor<'_>) -> Option<Vec<&str>> {
    let mut segments = Vec::new();
    for segment in path.text()?.strip_prefix('/')?.split('/') {
        match segment {
            "" | "." => {}
            ".." => _ = segments.pop(),
            _ => segments.push(segment),
        }
    }
    Some(segments)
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
