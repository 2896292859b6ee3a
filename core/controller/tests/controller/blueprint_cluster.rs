//! A cluster in memory with one Blueprint and its instances. The tests say how the Releases are doing.

use std::collections::BTreeMap;

use aileron_controller::reconcile_own_kind;
use aileron_protocol::api::{Method, Request};
use aileron_protocol::operator::{OperatorConfig, OwnKindTask};
use aileron_protocol::{Completion, Effect};
use serde_json::{Value, json};

use crate::cluster::merge;
use crate::support::{answered, body_of, config, drive, validation, yaml};

pub const SPEC: &str = "{group: a.io, kind: Disk, chart: {catalog: c, version: 1.0.0}, values: {image: good},
    rollout: {batchSize: 2, minReadySeconds: 10},
    mappings: [{from: gb, to: size}, {from: tier, to: t, choices: {low: 1, high: 2}}],
    schema: {type: object, properties: {gb: {type: integer}, tier: {type: string}, unused: {type: string},
        hosts: {type: array, items: {type: object, properties: {host: {type: string}}}}}}}";
pub const BLUEPRINT: &str = "/apis/aileron.cpln.io/v1alpha1/blueprints/b";
pub const DEFINITION: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/disks.a.io";
const INSTANCES: &str = "/apis/a.io/v1/namespaces/n/disks/";
const RELEASES: &str = "/apis/aileron.cpln.io/v1alpha1/namespaces/n/releases/";

pub struct Cluster {
    /// By path.
    pub objects: BTreeMap<String, Value>,
    pub list_status: u16,
    pub now_seconds: u64,
    /// So many more writes are taken, and then all fail.
    pub writes_left: usize,
    /// The Releases that crash whatever their image.
    pub broken: Vec<String>,
    /// The name of the Release, for each change of a `spec`.
    pub changed: Vec<String>,
}

impl Cluster {
    /// With every instance ready.
    pub fn with(instances: &[(&str, &str)]) -> Cluster {
        let objects = BTreeMap::from([(
            BLUEPRINT.to_owned(),
            yaml("{apiVersion: aileron.cpln.io/v1alpha1, kind: Blueprint, metadata: {name: b}}"),
        )]);
        let (broken, changed) = Default::default();
        let mut cluster =
            Cluster { objects, list_status: 200, now_seconds: 0, writes_left: usize::MAX, broken, changed };
        assert!(cluster.edit(SPEC).starts_with("Served"));
        for (name, spec) in instances {
            cluster.put(name, spec);
        }
        assert!(cluster.run(2).starts_with("Served"));
        cluster.changed.clear();
        cluster
    }

    /// Gives what the Blueprint then says.
    pub fn edit(&mut self, spec: &str) -> String {
        self.objects.get_mut(BLUEPRINT).unwrap()["spec"] = yaml(spec);
        self.reconcile(BLUEPRINT)
    }

    pub fn put(&mut self, name: &str, spec: &str) {
        let new =
            json!({"apiVersion": "a.io/v1", "kind": "Disk", "metadata": {"name": name, "namespace": "n", "uid": name}});
        let instance = self.objects.entry(format!("{INSTANCES}{name}")).or_insert(new);
        instance["spec"] = yaml(spec);
        instance["metadata"]["generation"] = (instance["metadata"]["generation"].as_u64().unwrap_or(0) + 1).into();
    }

    pub fn instance(&mut self, name: &str) -> &mut Value {
        self.objects.get_mut(&format!("{INSTANCES}{name}")).unwrap()
    }

    pub fn release(&self, name: &str) -> &Value {
        &self.objects[&format!("{RELEASES}{name}")]
    }

    /// The names of the Releases with this image.
    pub fn running(&self, image: &str) -> String {
        let releases =
            self.objects.values().filter(|it| it["kind"] == "Release" && it["spec"]["values"]["image"] == image);
        releases.map(|release| release["metadata"]["name"].as_str().unwrap()).collect()
    }

    /// Each round takes five seconds. Gives what the Blueprint says at the end.
    pub fn run(&mut self, rounds: usize) -> String {
        for _ in 0..rounds {
            for path in self.paths(INSTANCES) {
                self.reconcile(&path);
            }
            self.now_seconds += 5;
            self.settle_releases();
            self.reconcile(BLUEPRINT);
        }
        says(&self.objects[BLUEPRINT])
    }

    pub fn settle_releases(&mut self) {
        for path in self.paths(RELEASES) {
            let release = self.objects.get_mut(&path).unwrap();
            let crashes = release["spec"]["values"]["image"].to_string().contains("bad")
                || self.broken.iter().any(|name| release["metadata"]["name"] == **name);
            let (phase, ready) = if crashes { ("Unhealthy", "False") } else { ("Ready", "True") };
            let conditions = json!([{"type": "Ready", "status": ready, "message": "it crashes"}]);
            release["status"] = json!({"observedGeneration": release["metadata"]["generation"], "phase": phase, "conditions": conditions});
        }
    }

    pub fn paths(&self, start: &str) -> Vec<String> {
        self.objects.keys().filter(|path| path.starts_with(start)).cloned().collect()
    }

    pub fn reconcile_instance(&mut self, name: &str) -> String {
        self.reconcile(&format!("{INSTANCES}{name}"))
    }

    pub fn reconcile(&mut self, path: &str) -> String {
        let is_instance = path != BLUEPRINT;
        let task = OwnKindTask {
            object: self.objects[path].to_string(),
            config: OperatorConfig { blueprint_groups: vec!["a.io".into()], ..config() },
            namespace: validation().namespace,
            cluster_id: "c".to_owned(),
            plural: if is_instance { "disks" } else { "blueprints" }.to_owned(),
            blueprint: is_instance.then(|| "b".into()),
            seed: Vec::new(),
            has_token: false,
            is_in_use: false,
        };
        let now = self.now_seconds * 1000;
        let perform = |effect| {
            let Effect::Kubernetes(request) = effect else { panic!("it asks for {effect:?}") };
            let (status, body) = self.serve(&request);
            Completion::Reply(answered(status, body))
        };
        drive(async |host| reconcile_own_kind(host, task).await, now, perform).unwrap();
        says(&self.objects[path])
    }

    /// Each instance is on a page of its own.
    fn serve(&mut self, request: &Request) -> (u16, Value) {
        let (path, query) = request.path.split_once('?').unwrap_or((&request.path, ""));
        if let Some((_, cursor)) = query.split_once("continue=") {
            let (all, page) = (self.paths(INSTANCES), cursor.parse().unwrap_or(0));
            let next = if page + 1 < all.len() { (page + 1).to_string() } else { String::new() };
            let items = Vec::from_iter(all.get(page).map(|path| &self.objects[path]));
            return (self.list_status, json!({"metadata": {"continue": next}, "items": items}));
        }
        let mut body = body_of(request);
        if request.method != Method::Get {
            let Some(left) = self.writes_left.checked_sub(1) else { return (500, json!({})) };
            self.writes_left = left;
        }
        let found = match request.method {
            Method::Get => self.objects.get(path).cloned(),
            Method::Delete => self.objects.remove(path),
            _ if query.contains("dryRun") || query.contains("aileron-owner") => Some(body),
            Method::Post => {
                self.objects.insert(format!("{path}/{}", body["metadata"]["name"].as_str().unwrap()), body.clone());
                Some(body)
            }
            Method::Put => self.objects.get_mut(path.trim_end_matches("/status")).map(|object| {
                object["status"] = body["status"].take();
                object.clone()
            }),
            Method::Patch if query.contains("force") => {
                let old = self.objects.remove(path).unwrap_or_default();
                let is_changed = old["spec"] != body["spec"];
                if is_changed && body["kind"] == "Release" {
                    self.changed.push(body["metadata"]["name"].as_str().unwrap().to_owned());
                }
                body["metadata"]["generation"] =
                    (old["metadata"]["generation"].as_u64().unwrap_or(0) + u64::from(is_changed)).into();
                body["status"] = match path {
                    DEFINITION => yaml("{conditions: [{type: Established, status: 'True'}]}"),
                    _ => old["status"].clone(),
                };
                self.objects.insert(path.to_owned(), body.clone());
                Some(body)
            }
            Method::Patch => self.objects.get_mut(path).map(|object| {
                merge(object, body);
                object.clone()
            }),
        };
        found.map_or((404, json!({})), |object| (200, object))
    }
}

/// `REASON: MESSAGE`.
pub fn says(object: &Value) -> String {
    let ready = &object["status"]["conditions"][0];
    format!("{}: {}", ready["reason"].as_str().unwrap_or_default(), ready["message"].as_str().unwrap_or_default())
}
