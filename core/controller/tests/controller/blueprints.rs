use aileron_controller::reconcile_own_kind;
use aileron_protocol::api::Method;
use aileron_protocol::operator::{OperatorConfig, OwnKindTask};
use aileron_protocol::{Completion, Effect};
use serde_json::{Value, json};

use crate::support::{answered, body_of, config, drive, validation, yaml};

const SPEC: &str = "{group: a.io, kind: Disk, chart: {catalog: c, version: 1.0.0},
    mappings: [{from: tier, to: t, choices: {low: 1, high: 2}}],
    schema: {type: object, properties: {gb: {type: integer}, tier: {type: string}, unused: {type: string},
        hosts: {type: array, items: {type: object, properties: {host: {type: string}}}}}}}";

/// A cluster in which the Blueprint is served. Each instance is on a page of its own.
struct Cluster {
    definition: Value,
    instances: Vec<Value>,
    list_status: u16,
    releases_written: usize,
}

fn blueprint(spec: &str) -> Value {
    let metadata = json!({"name": "b", "finalizers": ["cpln.io/sync-protection"]});
    json!({"apiVersion": "aileron.cpln.io/v1alpha1", "kind": "Blueprint", "metadata": metadata, "spec": yaml(spec)})
}

fn instance(name: &str, spec: &str) -> Value {
    let metadata = json!({"name": name, "namespace": "n", "finalizers": ["cpln.io/sync-protection"]});
    json!({"apiVersion": "a.io/v1", "kind": "Disk", "metadata": metadata, "spec": yaml(spec)})
}

impl Cluster {
    fn new() -> Cluster {
        let instances = vec![instance("bare", "{}"), instance("d", "{gb: 100, tier: high, hosts: [{host: db}]}")];
        let mut cluster = Cluster { definition: Value::Null, instances, list_status: 200, releases_written: 0 };
        assert!(cluster.edit(SPEC).starts_with("Served"));
        cluster
    }

    fn edit(&mut self, spec: &str) -> String {
        self.reconcile(blueprint(spec), None)
    }

    fn renders(&mut self, spec: &str) -> bool {
        self.releases_written = 0;
        self.reconcile(self.instances[1].clone(), Some(blueprint(spec)));
        self.releases_written > 0
    }

    /// The reason and message that the object ends with, if it gets a status.
    fn reconcile(&mut self, object: Value, blueprint: Option<Value>) -> String {
        let task = OwnKindTask {
            object: object.to_string(),
            config: OperatorConfig { blueprint_groups: vec!["a.io".into()], ..config() },
            namespace: validation().namespace,
            plural: if blueprint.is_some() { "disks" } else { "blueprints" }.to_owned(),
            blueprint: blueprint.as_ref().map(|_| "b".into()),
            seed: Vec::new(),
            has_token: false,
            is_in_use: false,
        };
        let mut report = String::new();
        let end = drive(
            async |host| reconcile_own_kind(host, task).await,
            0,
            |effect| {
                let Effect::Kubernetes(request) = effect else { panic!("it asks for {effect:?}") };
                let (path, mut status) = (&request.path, 200);
                let mut body = if request.body.is_some() { body_of(&request) } else { json!({}) };
                if path.contains("/customresourcedefinitions/") {
                    if request.method == Method::Patch {
                        self.definition = body;
                        self.definition["status"] = yaml("{conditions: [{type: Established, status: 'True'}]}");
                    }
                    (body, status) =
                        if self.definition.is_null() { (json!({}), 404) } else { (self.definition.clone(), 200) };
                } else if let Some((_, cursor)) = path.split_once("continue=") {
                    let page: usize = cursor.parse().unwrap_or(0);
                    let next = if page + 1 < self.instances.len() { (page + 1).to_string() } else { String::new() };
                    (body, status) =
                        (json!({"metadata": {"continue": next}, "items": [self.instances[page]]}), self.list_status);
                } else if path.ends_with("/status") {
                    let ready = &body["status"]["conditions"][0];
                    report = format!("{}: {}", ready["reason"].as_str().unwrap(), ready["message"]);
                } else if path.ends_with("/blueprints/b") {
                    body = blueprint.clone().unwrap();
                } else if request.method == Method::Get {
                    status = 404;
                } else if path.contains("/releases/") {
                    self.releases_written += 1;
                }
                Completion::Reply(answered(status, body))
            },
        );
        end.unwrap();
        report
    }
}

#[test]
fn an_edit_that_harms_an_instance_changes_nothing_until_it_is_undone() {
    for (old, new, harm) in [
        ("gb:", "size:", "n/d would lose `spec.gb`"),
        ("host:", "name:", "n/d would lose `spec.hosts[0].host`"),
        ("schema: {", "schema: {required: [unused], ", "n/bare would lack the required `spec.unused`"),
        ("integer", "string", "wrong type in `spec.gb`"),
        ("integer", "integer, maximum: 100, exclusiveMaximum: true", "`maximum` of `spec.gb`"),
        ("integer", "integer, multipleOf: 3", "`multipleOf` of `spec.gb`"),
        ("integer", "integer, anyOf: [{maximum: 1}, {minimum: 200}]", "`anyOf` of `spec.gb`"),
        ("tier: {", "tier: {enum: [low], ", "`enum` of `spec.tier`"),
        ("tier: {", "tier: {pattern: ^l, ", "`pattern` of `spec.tier`"),
        ("hosts: {", "hosts: {minItems: 2, ", "`minItems` of `spec.hosts`"),
        (", high: 2", "", "`spec.tier` that is not among the `choices`"),
    ] {
        let (mut cluster, edited) = (Cluster::new(), SPEC.replace(old, new));
        let definition = cluster.definition.clone();
        assert!(!cluster.renders(&edited), "{new}");
        let report = cluster.edit(&edited);
        assert!(report.starts_with("Incompatible") && report.contains(harm), "{report}");
        assert!(cluster.definition == definition && !cluster.renders(&edited), "{new}");
        assert!(cluster.edit(SPEC).starts_with("Served") && cluster.renders(SPEC));
    }
}

#[test]
fn an_edit_that_harms_no_instance_goes_through() {
    for (old, new) in [
        ("unused:", "renamed:"),
        ("properties: {gb", "required: [new], properties: {new: {type: string, default: a}, gb"),
        ("integer", "number, minimum: 100"),
        ("tier: {", "tier: {enum: [high], pattern: ^h, "),
        ("low: 1, ", ""),
        ("properties: {host: {type: string}}", "x-kubernetes-preserve-unknown-fields: true"),
        ("properties: {host: {type: string}}", "additionalProperties: {type: string}"),
    ] {
        let (mut cluster, edited) = (Cluster::new(), SPEC.replace(old, new));
        cluster.instances.push(instance("invalid-already", "{tier: unheard-of}"));
        cluster.instances.truncate(if new.contains("enum") { 2 } else { 3 });
        let report = cluster.edit(&edited);
        assert!(report.starts_with("Served") && cluster.renders(&edited), "{new}: {report}");
    }
    assert!(Cluster::new().renders(&SPEC.replace("1.0.0", "2.0.0")));
}

#[test]
fn a_list_that_fails_stops_the_edit() {
    for list_status in [403, 404, 410, 500] {
        let (mut cluster, edited) = (Cluster { list_status, ..Cluster::new() }, SPEC.replace("unused:", "other:"));
        assert!(cluster.edit(&edited).starts_with("ClusterError") && !cluster.renders(&edited), "{list_status}");
    }
}

#[test]
fn a_crd_with_no_record_carries_on_and_is_guarded() {
    let (mut cluster, renamed) = (Cluster::new(), SPEC.replace("gb:", "size:"));
    cluster.definition["metadata"]["annotations"].as_object_mut().unwrap().remove("aileron.cpln.io/accepted").unwrap();
    assert!(cluster.renders(SPEC) && !cluster.renders(&renamed));
    assert!(cluster.edit(&renamed).starts_with("Incompatible") && cluster.edit(SPEC).starts_with("Served"));
}
