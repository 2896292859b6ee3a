//! Whether the current version of a workload is up, and if not, why.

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
    let version = workload.get("version").and_then(Value::as_u64).unwrap_or_default();
    let should_run = |deployment: &&Value| !is_suspended_in(id, spec, text(&deployment["name"]));
    let running: Vec<&Value> = deployments.iter().filter(should_run).collect();
    if running.is_empty() {
        let is_suspended = !deployments.is_empty() || is_suspended_in(id, spec, "");
        return if is_suspended { Health::Suspended } else { Health::NotReady(NO_DEPLOYMENT.to_owned()) };
    }
    let (mut reasons, mut has_failure) = (Vec::new(), false);
    for deployment in &running {
        has_failure |= is_failing(&deployment["status"]);
        if let Some(reason) = why_not_ready(&deployment["status"], version) {
            reasons.push(format!("{}: {reason}", text(&deployment["name"])));
        }
    }
    if reasons.is_empty() || spec["type"] == "cron" && reasons.len() < running.len() {
        return Health::Ready;
    }
    if has_failure { Health::Failing(reasons.join("; ")) } else { Health::NotReady(reasons.join("; ")) }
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

fn why_not_ready(status: &Value, version: u64) -> Option<String> {
    if status["lastProcessedVersion"].as_u64().unwrap_or_default() < version {
        return Some(format!("version {version} has not been picked up yet"));
    }
    let sync_failed = status["internal"]["syncFailed"] == true;
    if status["ready"] == true && !sync_failed && expected_versions(status).any(|entry| entry["ready"] == true) {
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
    let (restarts, mut parts) = (&container["restarts"], vec![text(&container["message"]).to_owned()]);
    if let Some(count @ 1..) = restarts["count"].as_u64() {
        let exit = format!("{} {}", restarts["exitCode"], text(&restarts["reason"]));
        parts.push(format!("restarted {count} times, last with exit code {}", exit.trim_end()));
    }
    parts.retain(|part| !part.is_empty());
    (container["ready"] != true && !parts.is_empty()).then(|| format!("container {name}: {}", parts.join(", ")))
}
