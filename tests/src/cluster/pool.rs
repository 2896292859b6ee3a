//! Control planes with the chart installed, which one test after another uses.
//!
//! One is reset in etcd itself: each key that is new is deleted, and each that was changed or deleted is written back.
//! That needs no list of kinds, and no finalizer or webhook can hold it up. The API server watches etcd, so it follows.

use std::collections::BTreeMap;
use std::sync::Mutex;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::server::Server;

/// The API server renews its own lease all the time.
const OWN_LEASE: &str = "/registry/leases/kube-system/apiserver-";
const CRDS: &str = "/registry/apiextensions.k8s.io/";
/// After more deletions than this, the garbage collector would be busy well into the next test.
const MOST_CHANGES: usize = 300;

static IDLE: Mutex<Vec<(Server, Snapshot)>> = Mutex::new(Vec::new());

/// A server that is as its snapshot again. Those that cannot be made so are ended.
pub fn take() -> Option<(Server, Snapshot)> {
    loop {
        let (mut server, mut snapshot) = IDLE.lock().unwrap().pop()?;
        if server.is_running() && snapshot.restore(&server) {
            return Some((server, snapshot));
        }
    }
}

pub fn give_back(server: Server, snapshot: Snapshot) {
    IDLE.lock().unwrap().push((server, snapshot));
}

/// Every object of a cluster, as etcd's entry for each key.
pub struct Snapshot(BTreeMap<String, Value>);

impl Snapshot {
    pub fn of(server: &Server) -> Snapshot {
        Snapshot(entries(server, false))
    }

    /// Gives whether it succeeded.
    fn restore(&mut self, server: &Server) -> bool {
        // A controller may be in the middle of a write, so only a pass that finds nothing counts.
        for _ in 0..5 {
            let changed = self.changed_keys(server);
            if changed.is_empty() {
                return true;
            }
            // Discovery and the garbage collector take up to half a minute to follow a change of CRDs.
            if changed.len() > MOST_CHANGES || changed.iter().any(|key| key.starts_with(CRDS)) {
                return false;
            }
            for key in changed {
                if let Some(entry) = self.0.get_mut(&key) {
                    let reply = server.etcd("put", &json!({"key": entry["key"], "value": entry["value"]}));
                    entry["mod_revision"] = reply["header"]["revision"].clone();
                } else {
                    server.etcd("deleterange", &json!({"key": BASE64_STANDARD.encode(key)}));
                }
            }
        }
        false
    }

    fn changed_keys(&self, server: &Server) -> Vec<String> {
        let mut now = entries(server, true);
        let mut changed = Vec::new();
        for (key, before) in &self.0 {
            if now.remove(key).is_none_or(|entry| entry["mod_revision"] != before["mod_revision"]) {
                changed.push(key.clone());
            }
        }
        changed.extend(now.into_keys());
        changed
    }
}

fn entries(server: &Server, keys_only: bool) -> BTreeMap<String, Value> {
    // `0` is the character after `/`.
    let [start, end] = ["/registry/", "/registry0"].map(|key| BASE64_STANDARD.encode(key));
    let mut reply = server.etcd("range", &json!({"key": start, "range_end": end, "keys_only": keys_only}));
    let mut entries = BTreeMap::new();
    for entry in reply["kvs"].as_array_mut().unwrap().drain(..) {
        let key = String::from_utf8(BASE64_STANDARD.decode(entry["key"].as_str().unwrap()).unwrap()).unwrap();
        if !key.starts_with(OWN_LEASE) {
            entries.insert(key, entry);
        }
    }
    entries
}
