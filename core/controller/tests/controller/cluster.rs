//! A cluster in memory that holds one object of Aileron's own kinds, and whatever that makes.

use std::collections::BTreeMap;

use aileron_controller::reconcile_own_kind;
use aileron_protocol::api::{Method, Request};
use aileron_protocol::chart::{Pin, RenderRequest, RenderedChart};
use aileron_protocol::operator::{OperatorConfig, OwnKindTask};
use aileron_protocol::{Completion, Effect};
use serde_json::{Value, json};

use crate::support::{answered, body_of, config, drive, validation, yaml};

pub const FINALIZER: &str = "cpln.io/sync-protection";
pub const DEFINITION: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/releases.aileron.cpln.io";

pub struct Cluster {
    pub object: Value,
    pub task: OwnKindTask,
    /// The other objects, by path.
    pub objects: BTreeMap<String, Value>,
    /// What the chart renders. `PASSWORD` is drawn.
    pub chart: String,
    /// Control Plane's answer to every request.
    pub api: (u16, Value),
    pub refused_path: &'static str,
    pub now_seconds: u64,
    pub requeue_ms: Option<u32>,
    /// The reason of each.
    pub events: Vec<String>,
    pub renders: usize,
}

impl Cluster {
    pub fn new(plural: &str, object: &str) -> Cluster {
        let task = OwnKindTask {
            object: String::new(),
            config: OperatorConfig { interval_ms: 30_000, ..config() },
            namespace: validation().namespace,
            cluster_id: "c".to_owned(),
            plural: plural.to_owned(),
            blueprint: None,
            seed: vec![1],
            has_token: true,
            is_in_use: false,
        };
        Cluster {
            object: yaml(object),
            task,
            objects: BTreeMap::from([(DEFINITION.to_owned(), json!({}))]),
            chart: String::new(),
            api: (404, yaml("{status: 404, message: not found}")),
            refused_path: "",
            now_seconds: 0,
            requeue_ms: None,
            events: Vec::new(),
            renders: 0,
        }
    }

    /// Gives the reason of its Ready condition, if it has one.
    pub fn reconcile(&mut self) -> String {
        let task = OwnKindTask { object: self.object.to_string(), ..self.task.clone() };
        let end = drive(
            async |host| reconcile_own_kind(host, task).await,
            self.now_seconds * 1000,
            |effect| {
                let (status, body) = match effect {
                    Effect::Render(request) => return Completion::Rendered(self.render(&request)),
                    Effect::ApiAs(_) => self.api.clone(),
                    Effect::Kubernetes(request) => self.serve(&request),
                    other => panic!("it asks for {other:?}"),
                };
                Completion::Reply(answered(status, body))
            },
        );
        let outcome = end.unwrap();
        self.requeue_ms = outcome.requeue_after_ms;
        self.events.extend(outcome.events.into_iter().map(|event| event.reason));
        self.object["status"]["conditions"][0]["reason"].as_str().unwrap_or_default().to_owned()
    }

    pub fn delete(&mut self) {
        self.object["metadata"]["deletionTimestamp"] = "1970-01-01T00:00:00Z".into();
    }

    pub fn finalizers(&self) -> &Value {
        &self.object["metadata"]["finalizers"]
    }

    fn render(&mut self, request: &RenderRequest) -> RenderedChart {
        self.renders += 1;
        let password = match request.pins.first() {
            Some(Some(Pin::Value(value))) => value,
            _ if request.is_decoy => "DecoyDecoyDecoy0",
            _ => "DrawnDrawnDrawn1",
        };
        let draws = if self.chart.contains("PASSWORD") { vec![password.to_owned()] } else { Vec::new() };
        RenderedChart { text: self.chart.replace("PASSWORD", password), draws, ..RenderedChart::default() }
    }

    fn serve(&mut self, request: &Request) -> (u16, Value) {
        let (path, query) = request.path.split_once('?').unwrap_or((&request.path, ""));
        let body = body_of(request);
        let is_own = path.contains(&format!("/{}/", self.task.plural));
        let answer = match request.method {
            Method::Get => self.objects.get(path).cloned(),
            Method::Delete => self.objects.remove(path),
            _ if path == self.refused_path => return (400, json!({"message": "denied"})),
            _ if query.contains("dryRun") => Some(body),
            _ if is_own => {
                merge(&mut self.object, body);
                Some(self.object.clone())
            }
            Method::Post => {
                self.objects.insert(format!("{path}/{}", body["metadata"]["name"].as_str().unwrap()), body.clone());
                Some(body)
            }
            _ => {
                let stored = self.objects.entry(path.to_owned()).or_insert(json!({"metadata": {"generation": 1}}));
                merge(stored, body);
                Some(stored.clone())
            }
        };
        answer.map_or((404, json!({})), |object| (200, object))
    }
}

pub fn merge(target: &mut Value, patch: Value) {
    match patch {
        Value::Object(entries) if target.is_object() => {
            for (key, value) in entries {
                merge(&mut target[key], value);
            }
        }
        other => *target = other,
    }
}
