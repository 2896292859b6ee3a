//! Where a workload runs, and with how many replicas.

use crate::prelude::*;

/// More than the platform has. It keeps a GVC's list from being multiplied by the number of its workloads.
const MOST_LOCATIONS: usize = 64;

/// The name in a link to a location.
pub fn location_name(link: Cursor<'_>) -> Option<&str> {
    Some(link.text()?.rsplit_once("/location/")?.1)
}

/// The locations that a workload's GVC lists. It is empty if the GVC is not among the manifests, or only has a query.
pub fn gvc_locations<'a>(workload: &Manifest, set: &Set<'_, 'a>) -> Vec<&'a str> {
    let Some(gvc) = set.gvc_of(workload.id) else { return Vec::new() };
    distinct_names(gvc.get("spec.staticPlacement.locationLinks").items())
}

/// The locations where a workload is known to run. If its GVC lists none, its `localOptions` stand in.
pub fn active_locations<'a>(workload: &Manifest<'a>, set: &Set<'_, 'a>) -> Vec<&'a str> {
    let mut locations = gvc_locations(workload, set);
    if locations.is_empty() {
        locations = distinct_names(workload.get("spec.localOptions").items().map(|entry| entry.get("location")));
    }
    locations.retain(|location| runs(workload, options_in(workload, location)));
    locations
}

fn distinct_names<'a>(links: impl Iterator<Item = Cursor<'a>>) -> Vec<&'a str> {
    let mut names: Vec<_> = links.take(MOST_LOCATIONS).filter_map(location_name).collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// A location's own entry replaces the default options whole.
pub fn options_in<'a>(workload: &Manifest<'a>, location: &str) -> Cursor<'a> {
    let mut entries = workload.get("spec.localOptions").items().take(MOST_LOCATIONS);
    let own = entries.find(|entry| location_name(entry.get("location")) == Some(location));
    own.unwrap_or_else(|| workload.get("spec.defaultOptions"))
}

/// Whether anything runs under these options. The platform drops a job's `autoscaling`.
pub fn runs(workload: &Manifest, options: Cursor) -> bool {
    let is_parked = options.get("autoscaling.maxScale").number() == Some(0.0) && !workload.is_type(&["cron"]);
    !options.get("suspend").is_true() && !is_parked
}

/// The fewest and the most replicas in one location. `None` without `autoscaling`, since the platform's defaults are
/// only known for a block that is there.
pub fn replica_range(options: Cursor) -> Option<(f64, f64)> {
    let scaling = options.get("autoscaling");
    if !scaling.is_object() {
        return None;
    }
    let (least, most) = (scaling.get("minScale").number_or(1.0)?, scaling.get("maxScale").number_or(5.0)?);
    Some((least, if scaling.get("metric").is("disabled") { least } else { most }))
}
