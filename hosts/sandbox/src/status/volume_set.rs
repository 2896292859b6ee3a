//! A volume set's `status`.

use serde_json::{Value, json};

use super::{locations, replicas_in};
use crate::address::Address;
use crate::json::set;
use crate::store::Store;

pub(super) fn add_status(store: &Store, address: &Address, object: &mut Value) {
    let gvc = store.gvc_of(address);
    let users: Vec<_> = store.workloads_mounting(address).collect();
    let workload = users.first().and_then(|user| store.get(user));
    let shared = object["spec"]["fileSystemType"] == "shared";
    let volume = |index| {
        json!({
            "index": index,
            "lifecycle": "bound",
            "currentSize": object["spec"]["initialCapacity"].as_u64().unwrap_or(10),
            "currentBytesUsed": 0,
            "driver": "sandbox",
        })
    };
    let location = |name| {
        let count = match workload {
            None => 0,
            Some(_) if shared => 1,
            Some(workload) => replicas_in(&workload.object, name),
        };
        json!({ "name": name, "desiredVolumeCount": count, "volumes": (0..count).map(volume).collect::<Value>() })
    };
    let mut status = json!({
        "parentId": gvc["id"],
        "workloadLinks": users.iter().map(ToString::to_string).collect::<Value>(),
        "locations": locations(gvc).into_iter().map(location).collect::<Value>(),
    });
    if shared {
        set(&mut status, "usedByWorkload", Value::Null);
    } else if let Some(user) = users.first() {
        set(&mut status, "usedByWorkload", user.to_string());
    }
    set(object, "status", status);
}
