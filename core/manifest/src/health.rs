//! Whether the current version of a workload is up, or an identity is usable, and if not, why.

use std::collections::HashSet;

use aileron_model::Object;
use aileron_model::link::ResourceId;
use serde_json::Value;

use crate::json::{list, text};

/// The state of a workload.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Health {
    /// The current version serves in every location that should run it.
    Ready,
    /// No location should run it.
    Suspended,
    /// Not yet, for these reasons.
    NotReady(String),
    /// The same, and a container has crashed or a location has failed to sync.
    Failing(String),
}

/// Judges a live workload by its deployments, one per location.
pub fn health(id: &ResourceId, workload: &Object, deployments: &[Value]) -> Health {
    let spec = workload.get("spec").unwrap_or(&Value::Null);
    let version = version(workload);
    let should_run = |deployment: &&Value| !is_suspended_in(id, spec, text(&deployment["name"]));
    let running: Vec<&Value> = deployments.iter().filter(should_run).collect();
    if running.is_empty() {
        let is_suspended = !deployments.is_empty() || is_suspended_in(id, spec, "");
        return if is_suspended { Health::Suspended } else { Health::NotReady(NO_DEPLOYMENT.to_owned()) };
    }
    let (mut reasons, mut has_failure) = (Vec::new(), false);
    for deployment in &running {
        has_failure |= is_failing(&deployment["status"]);
        if let Some(reason) = why_not_ready(&deployment["status"], version, spec["type"] == "cron") {
            reasons.push(format!("{}: {reason}", text(&deployment["name"])));
        }
    }
    if reasons.is_empty() || spec["type"] == "cron" && reasons.len() < running.len() {
        return Health::Ready;
    }
    if has_failure { Health::Failing(reasons.join("; ")) } else { Health::NotReady(reasons.join("; ")) }
}

/// Why a cloud refuses an identity, which it only does after the write.
pub fn binding_failure(identity: &Object) -> Option<String> {
    let mut failed = bindings(identity).filter(|(_, status)| status["usable"] == false);
    let (cloud, status) = failed.find(|(_, status)| !text(&status["lastError"]).is_empty())?;
    Some(format!("its `{cloud}` binding failed: {}", text(&status["lastError"])))
}

/// Each cloud that an identity is bound to, with the status of that binding.
pub fn bindings(identity: &Object) -> impl Iterator<Item = (&'static str, &Value)> {
    let status = identity.get("status").unwrap_or(&Value::Null);
    let clouds = ["aws", "gcp", "azure"].into_iter();
    clouds.filter(|cloud| identity.get(*cloud).is_some_and(Value::is_object)).map(move |cloud| (cloud, &status[cloud]))
}

/// The addresses at which the internet reaches a live workload or domain.
pub fn public_urls(live: &Object) -> Vec<String> {
    let [spec, status] = ["spec", "status"].map(|key| live.get(key).unwrap_or(&Value::Null));
    let mut urls: Vec<&Value> = list(&status["endpoints"]).iter().map(|endpoint| &endpoint["url"]).collect();
    if !list(&spec["firewallConfig"]["external"]["inboundAllowCIDR"]).is_empty() && spec["type"] != "cron" {
        urls.extend([&status["endpoint"], &status["canonicalEndpoint"]]);
        urls.extend(list(&status["loadBalancer"]).iter().map(|balancer| &balancer["url"]));
    }
    let mut seen = HashSet::new();
    urls.into_iter().map(text).filter(|url| !url.is_empty() && seen.insert(*url)).map(str::to_owned).collect()
}

/// How often each container of the current version has restarted.
pub fn restart_counts(workload: &Object, deployments: &[Value]) -> Vec<u64> {
    let containers = current(workload, deployments).flat_map(expected_containers);
    containers.filter_map(|(_, container)| container["restarts"]["count"].as_u64()).collect()
}

/// For the container that has restarted most.
pub fn restarts_in_words(workload: &Object, deployments: &[Value]) -> String {
    let containers = current(workload, deployments).flat_map(expected_containers);
    let worst = containers.max_by_key(|(_, container)| container["restarts"]["count"].as_u64());
    worst.and_then(|(name, container)| Some(format!("container {name} {}", restarts(container)?))).unwrap_or_default()
}

/// A count that rises as the current version reaches more locations and replicas.
pub fn progress(workload: &Object, deployments: &[Value]) -> u64 {
    let mut count = 0u64;
    for status in current(workload, deployments) {
        count =
            count.saturating_add(1 + expected_versions(status).filter(|entry| entry["ready"] == true).count() as u64);
        for (_, container) in expected_containers(status) {
            count = count.saturating_add(container["resources"]["replicasReady"].as_u64().unwrap_or_default());
        }
    }
    count
}

fn version(workload: &Object) -> u64 {
    workload.get("version").and_then(Value::as_u64).unwrap_or_default()
}

/// The status in each location that has picked up the current version.
fn current<'a>(workload: &Object, deployments: &'a [Value]) -> impl Iterator<Item = &'a Value> {
    let (version, statuses) = (version(workload), deployments.iter().map(|deployment| &deployment["status"]));
    statuses.filter(move |status| status["lastProcessedVersion"].as_u64().unwrap_or_default() >= version)
}

const NO_DEPLOYMENT: &str = "it has no deployment yet; its GVC needs at least one location";

/// Suspended, or scaled to none, in this location. Its own options, if it has any, replace the default ones.
pub fn is_suspended_in(id: &ResourceId, spec: &Value, location: &str) -> bool {
    let link = id.expand(&format!("//location/{location}"));
    let local = list(&spec["localOptions"]).iter().find(|options| id.expand(text(&options["location"])) == link);
    let options = local.unwrap_or(&spec["defaultOptions"]);
    options["suspend"] == true || options["autoscaling"]["minScale"] == 0 && options["autoscaling"]["maxScale"] == 0
}

/// The entries of the version that a location is to run.
fn expected_versions(status: &Value) -> impl Iterator<Item = &Value> {
    list(&status["versions"]).iter().filter(|entry| entry["workload"] == status["expectedDeploymentVersion"])
}

fn expected_containers(status: &Value) -> impl Iterator<Item = (&String, &Value)> {
    expected_versions(status).filter_map(|entry| entry["containers"].as_object()).flatten()
}

fn is_failing(status: &Value) -> bool {
    let has_crashed =
        |container: &Value| container["ready"] != true && container["restarts"]["count"].as_u64() > Some(0);
    status["internal"]["syncFailed"] == true || expected_containers(status).any(|(_, container)| has_crashed(container))
}

fn why_not_ready(status: &Value, version: u64, is_cron: bool) -> Option<String> {
    if status["lastProcessedVersion"].as_u64().unwrap_or_default() < version {
        return Some(format!("version {version} has not been picked up yet"));
    }
    let sync_failed = status["internal"]["syncFailed"] == true;
    // Without probes, a location reports ready while its containers crash.
    let is_sound = !sync_failed && (is_cron || !is_failing(status));
    // Until a rollout is over, `ready` may be the outgoing replica's.
    let is_up = status["ready"] == true && status["deploying"] != true;
    if is_up && is_sound && expected_versions(status).any(|entry| entry["ready"] == true) {
        return None;
    }
    let mut reasons: Vec<String> = expected_containers(status).filter_map(container_trouble).collect();
    for message in expected_versions(status).map(|entry| text(&entry["message"])).chain([text(&status["message"])]) {
        if !reasons.iter().any(|reason| reason.contains(message)) && !message.is_empty() {
            reasons.push(message.to_owned());
        }
    }
    if reasons.is_empty() {
        return Some(if sync_failed { "the location failed to sync" } else { "the new version is starting" }.into());
    }
    Some(reasons.join(", "))
}

fn container_trouble((name, container): (&String, &Value)) -> Option<String> {
    let mut parts = vec![text(&container["message"]).to_owned(), restarts(container).unwrap_or_default()];
    parts.retain(|part| !part.is_empty());
    (container["ready"] != true && !parts.is_empty()).then(|| format!("container {name}: {}", parts.join(", ")))
}

fn restarts(container: &Value) -> Option<String> {
    let restarts = &container["restarts"];
    let count = restarts["count"].as_u64().filter(|count| *count > 0)?;
    let exit = format!("{} {}", restarts["exitCode"], text(&restarts["reason"]));
    let times = if count == 1 { "once,".to_owned() } else { format!("{count} times, last") };
    Some(format!("restarted {times} with exit code {}", exit.trim_end()))
}
