//! A cluster and a sandbox with many resources: a quarter each of workloads, identities, policies and secrets.

use std::time::{Duration, Instant};

use aileron_tests::{Cluster, World};
use serde_json::{Value, json};

pub struct Fleet {
    pub cluster: Cluster,
    pub world: World,
}

const PLURALS: [&str; 4] = ["workloads", "identities", "policies", "secrets"];

/// The collection in the cluster, the object, and the resource's path below the org. `mark` ends up in the resource.
pub fn member(index: usize, mark: &str) -> (String, Value, String) {
    let (name, plural) = (format!("r{}", index / 4), PLURALS[index % 4]);
    // The upstream operator's webhook would add the finalizer.
    let metadata = json!({"name": name, "finalizers": ["cpln.io/sync-protection"]});
    let mut object = json!({"apiVersion": "cpln.io/v1", "metadata": metadata, "org": "o", "description": mark});
    let (kind, fields) = match plural {
        "workloads" => (
            "workload",
            json!({"gvc": "g", "spec": {"containers": [{"name": "main", "image": "app:1", "ports": [{"number": 80}]}]}}),
        ),
        "identities" => ("identity", json!({"gvc": "g"})),
        "policies" => ("policy", json!({"targetKind": "secret", "target": "all"})),
        _ => {
            object = json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "type": "dictionary", "stringData": {"a": mark}});
            object["metadata"]["labels"] = json!({"app.kubernetes.io/managed-by": "cpln-operator"});
            object["metadata"]["annotations"] = json!({"cpln.io/org": "o"});
            return ("/api/v1/namespaces/default/secrets".to_owned(), object, format!("secret/{name}"));
        }
    };
    object["kind"] = kind.into();
    object.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    let gvc = if fields["gvc"].is_null() { "" } else { "gvc/g/" };
    (format!("/apis/cpln.io/v1/namespaces/default/{plural}"), object, format!("{gvc}{kind}/{name}"))
}

impl Fleet {
    pub fn empty(world: World) -> Option<Fleet> {
        let fleet = Fleet { cluster: Cluster::for_benchmark()?, world };
        fleet.cluster.kubectl("create secret generic o -n controlplane --from-literal=token=t", "");
        fleet.cluster.kubectl("label secret o -n controlplane app.kubernetes.io/managed-by=cpln-operator", "");
        Some(fleet)
    }

    pub fn of(count: usize) -> Option<Fleet> {
        let fleet = Fleet::empty(World::default())?;
        for index in 0..count {
            assert!(fleet.put(index, "first"));
        }
        Some(fleet)
    }

    /// Creates or edits an object, and gives whether the cluster took that.
    pub fn put(&self, index: usize, mark: &str) -> bool {
        let (collection, object, _) = member(index, mark);
        self.call("PATCH", &format!("{collection}/r{}?fieldManager=bench&force=true", index / 4), &object)
    }

    pub fn call(&self, method: &str, path: &str, body: &Value) -> bool {
        self.world.block_on(self.cluster.call(method, path, body))
    }

    pub fn mark_of(&self, index: usize) -> Option<String> {
        let stored = self.world.stored(&member(index, "").2);
        stored["data"]["a"].as_str().or(stored["description"].as_str()).map(str::to_owned)
    }
}

/// How long it took.
pub fn until(pause: Duration, mut check: impl FnMut() -> bool) -> Duration {
    let started = Instant::now();
    while !check() {
        assert!(started.elapsed() < Duration::from_secs(1500), "gave up waiting");
        std::thread::sleep(pause);
    }
    started.elapsed()
}
