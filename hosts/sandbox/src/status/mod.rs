//! What resources report about themselves. It is derived on each read, so it follows a change to their GVC.

mod rollout;
mod volume_set;
mod workload;

use serde_json::Value;

pub(crate) use self::rollout::{Rollout, crashes};
pub(crate) use self::workload::deployments;
use crate::address::Address;
use crate::json::{at, items};
use crate::kind::Kind;
use crate::store::{Resource, Store};

/// Where the workloads of a GVC that lists no locations run.
const DEFAULT_LOCATION: &str = "aws-us-east-2";

/// A resource as a GET returns it.
pub(crate) fn view(store: &Store, address: &Address, resource: &Resource) -> Value {
    let mut object = resource.object.clone();
    match address.kind {
        Kind::VolumeSet => volume_set::add_status(store, address, &mut object),
        Kind::Workload => workload::add_status(store.gvc_of(address), address, resource, &mut object),
        _ => {}
    }
    object
}

/// The names of the locations in which a GVC runs its workloads.
pub(crate) fn locations(gvc: &Value) -> Vec<&str> {
    let mut names: Vec<_> = items(at(gvc, "spec.staticPlacement.locationLinks")).iter().filter_map(link_name).collect();
    names.dedup();
    if names.is_empty() { vec![DEFAULT_LOCATION] } else { names }
}

fn link_name(link: &Value) -> Option<&str> {
    link.as_str()?.rsplit('/').next()
}

/// The options that govern a workload in a location: its local ones, or else its default ones.
fn options_in<'a>(workload: &'a Value, location: &str) -> &'a Value {
    let spec = &workload["spec"];
    let local = items(&spec["localOptions"]).iter().find(|options| link_name(&options["location"]) == Some(location));
    local.unwrap_or(&spec["defaultOptions"])
}

/// How many replicas a workload runs in a location. None means that it is suspended or scaled to nothing.
pub(crate) fn replicas_in(workload: &Value, location: &str) -> u64 {
    let options = options_in(workload, location);
    if options["suspend"] == true || options["autoscaling"]["maxScale"] == 0 {
        return 0;
    }
    options["autoscaling"]["minScale"].as_u64().unwrap_or(1).clamp(1, MOST_REPLICAS)
}

/// Bounds the size of a status, which lists a volume per replica.
const MOST_REPLICAS: u64 = 1000;
