//! Helm's hooks. Only a cron workload can be one, since nothing else on the platform runs to an end.

use aileron_manifest::resource::Resource;
use aileron_manifest::tags;

use crate::runner::{Job, is_cron};

const HOOK: &str = "helm.sh/hook";
const WEIGHT: &str = "helm.sh/hook-weight";
const PRE_INSTALL: &str = "pre-install";
const PRE_UPGRADE: &str = "pre-upgrade";

/// The hooks to run, in Helm's order. `is_install` says for each workload whether its chart is being installed.
pub fn jobs(resources: &[Resource], is_install: impl Fn(&Resource) -> bool) -> Vec<Job> {
    let is_due = |resource: &&Resource| {
        let event = || if is_install(resource) { PRE_INSTALL } else { PRE_UPGRADE };
        is_cron(&resource.fields) && events(resource).iter().any(|own| own == event())
    };
    let weight = |resource: &Resource| mark(resource, WEIGHT).and_then(|weight| weight.trim().parse::<i64>().ok());
    let mut due: Vec<&Resource> = resources.iter().filter(is_due).collect();
    due.sort_by_key(|resource| (weight(resource).unwrap_or_default(), &resource.id.name));
    due.into_iter().map(|resource| Job::new(resource.id.clone())).collect()
}

/// The hooks that are only written like any other resource. With `runs_jobs`, those of [`jobs`] are not among them.
pub fn not_run(resources: &[Resource], runs_jobs: bool) -> Vec<String> {
    let is_run = |resource: &Resource, event: &str| {
        runs_jobs && is_cron(&resource.fields) && [PRE_INSTALL, PRE_UPGRADE].contains(&event)
    };
    let workloads = resources.iter().filter(|resource| resource.id.kind.has_deployments);
    let describe = |resource: &Resource| {
        let mut events = events(resource);
        events.retain(|event| !is_run(resource, event));
        (!events.is_empty()).then(|| format!("{} ({})", resource.id, events.join(", ")))
    };
    workloads.filter_map(describe).collect()
}

fn events(resource: &Resource) -> Vec<String> {
    let events = mark(resource, HOOK).unwrap_or_default();
    events.split(',').map(|event| event.trim().to_ascii_lowercase()).filter(|event| !event.is_empty()).collect()
}

/// A tag or, in the `crd` form, an annotation.
fn mark(resource: &Resource, key: &str) -> Option<String> {
    tags::get(&resource.fields, key).or_else(|| resource.kubernetes.as_ref()?.annotations.get(key)).map(tags::as_text)
}
