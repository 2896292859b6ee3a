//! The same rules, for the objects in a cluster.

use std::collections::HashMap;

use aileron_commands::{query, start};
use aileron_model::link::ResourceId;
use aileron_protocol::operator::{Action, DependentsTask, ObservedState, Plan, WatchedObject};
use aileron_protocol::{Completion, Effect, Output, Task};
use aileron_reconcile::retention::Leaving;
use serde_json::{Value, json};

use super::command::Chart;
use super::generated::{secret, url, value};
use super::marks::printed;
use super::org::{Org, link};
use crate::driver::drive;
use crate::operator::{observed, reconcile, validation_in};
use crate::script::reply;
use crate::{CRD, rendered, yaml};

const SECRET: &str = "{kind: secret, name: db, type: dictionary, data: {password: hunter2}}";
const WORKLOAD: &str = "{kind: workload, name: w, spec: {type: standard, containers: [{name: c, image: 'i:1'}]}}";

/// An object in the namespace `n`, and all else in its cluster that bears on it.
struct Managed {
    object: Value,
    secret_status: Option<Value>,
    cluster: &'static str,
    namespace: Value,
    /// The Releases in its namespace.
    releases: Value,
    observed: ObservedState,
    /// Seconds since 1970.
    now: u64,
}

impl Managed {
    fn new(manifest: &str) -> Managed {
        let mut managed = Managed {
            object: Value::Null,
            secret_status: None,
            cluster: "c",
            namespace: yaml("metadata: {name: n, annotations: {aileron.cpln.io/org: o}}"),
            releases: json!([]),
            observed: observed(),
            now: 0,
        };
        managed.edit(manifest);
        managed
    }

    fn edit(&mut self, manifest: &str) {
        let mut object = rendered(manifest, &CRD)[0].take();
        let generation = self.object["metadata"]["generation"].as_u64().unwrap_or(0) + 1;
        let stored = json!({"namespace": "n", "uid": "u", "generation": generation,
            "resourceVersion": generation.to_string(), "finalizers": ["cpln.io/sync-protection"]});
        object["metadata"].as_object_mut().unwrap().extend(stored.as_object().unwrap().clone());
        if let Some(status) = self.object.get("status") {
            object["status"] = status.clone();
        }
        self.object = object;
    }

    fn annotate(&mut self, key: &str, value: &str) {
        self.object["metadata"]["annotations"][key] = value.into();
        let version = self.object["metadata"]["resourceVersion"].as_str().unwrap().to_owned();
        self.object["metadata"]["resourceVersion"] = (version + "0").into();
    }

    fn delete(&mut self, seconds_ago: u64) {
        self.object["metadata"]["deletionTimestamp"] = "1970-01-01T00:00:00Z".into();
        self.now = seconds_ago;
    }

    /// One reconcile, with what it does to the object carried out.
    fn sync(&mut self, org: &mut Org) -> Plan {
        let object = WatchedObject {
            object: Some(self.object.to_string()),
            secret_status: self.secret_status.as_ref().map(Value::to_string),
            cluster_id: self.cluster.to_owned(),
            validation: validation_in(&self.namespace),
        };
        let plan = reconcile(&object, &self.observed, self.now, |effect| match effect {
            Effect::Kubernetes(_) => Completion::Reply(reply(200, &json!({"items": self.releases}).to_string())),
            Effect::Api(request) => Completion::Reply(org.answer(&request)),
            Effect::FindDependents => {
                let leaving = serde_json::from_str(&query::summarize(object.clone()).unwrap().leaving.unwrap());
                Completion::Dependents(look(org, &[leaving.unwrap()]).pop().unwrap().1.to_string())
            }
            other => panic!("it asks for {other:?}"),
        });
        let plan = plan.unwrap();
        for action in &plan.actions {
            match (action, &mut self.secret_status) {
                (Action::ApplySecretStatus(new), secret_status) => {
                    let status = secret_status.take().map(|mut old| old["status"].take());
                    secret_status.insert(new.parse().unwrap())["status"] = status.unwrap_or_default();
                }
                (Action::Status(status), Some(secret_status)) => secret_status["status"] = status.parse().unwrap(),
                (Action::Status(status), None) => self.object["status"] = status.parse().unwrap(),
                _ => {}
            }
        }
        plan
    }
}

/// By link, whether each is needed.
fn look(org: &mut Org, leaving: &[Leaving]) -> Vec<(String, Value)> {
    let (link, leaving) = (leaving[0].id.path(), leaving.iter().map(|one| json!(one).to_string()).collect());
    let job = start(Task::FindDependents(DependentsTask { link, leaving, wanted: Vec::new() }));
    let (end, _) = drive(job, 0, |effect| {
        let Effect::Api(request) = effect else { panic!("it asks for {effect:?}") };
        Completion::Reply(org.answer(&request))
    });
    let Ok(Output::Dependents(found)) = end else { panic!("{end:?}") };
    found.into_iter().map(|(link, needed)| (link, needed.parse().unwrap())).collect()
}

fn events(plan: &Plan) -> String {
    let message =
        |action: &Action| if let Action::Event(event) = action { event.message.clone() } else { String::new() };
    plan.actions.iter().map(message).collect()
}

fn unadmitted() -> Managed {
    Managed { namespace: yaml("metadata: {name: n}"), ..Managed::new(SECRET) }
}

#[test]
fn a_labelled_secret_has_no_power_in_a_namespace_that_is_not_admitted() {
    let mut org = Org::with(&SECRET.replace("hunter2", "live"));
    let mut elsewhere = Managed::new(SECRET);
    elsewhere.namespace["metadata"]["annotations"]["aileron.cpln.io/org"] = "another".into();
    for mut secret in [unadmitted(), elsewhere] {
        secret.releases = yaml("[{status: {aileron: {org: another}}}]");
        secret.annotate("aileron.cpln.io/take-over", "true");
        let plan = secret.sync(&mut org);
        assert_eq!([plan.reason.clone(), secret.sync(&mut org).reason], ["NotAdmitted"; 2]);
        assert!(events(&plan).contains("kubectl annotate namespace n aileron.cpln.io/org=o"));
        assert_eq!(org.calls, [""; 0]);
    }
}

#[test]
fn deleting_a_secret_that_was_never_admitted_touches_nothing() {
    let mut org = Org::with(SECRET);
    let mut secret = unadmitted();
    secret.annotate("aileron.cpln.io/take-over", "true");
    secret.delete(60);
    assert!(secret.sync(&mut org).actions.contains(&Action::RemoveFinalizer));
    assert_eq!(org.take_writes(), [""; 0]);
}

#[test]
fn an_annotation_a_neighbour_a_release_or_an_earlier_sync_admits_a_secret() {
    let (mut beside_object, mut beside_release) = (unadmitted(), unadmitted());
    beside_object.observed.has_neighbour = true;
    beside_release.releases = yaml("[{status: {aileron: {org: o}}}]");
    for mut secret in [Managed::new(SECRET), beside_object, beside_release] {
        let mut org = Org::new();
        assert_eq!(secret.sync(&mut org).reason, "Synced");
        let mut alone = Managed { secret_status: secret.secret_status, ..unadmitted() };
        alone.edit(&SECRET.replace("hunter2", "edited"));
        assert_eq!(alone.sync(&mut org).reason, "Synced");
        assert_eq!(value(&org, "db", "password"), "edited");
    }
}

#[test]
fn the_first_sync_of_an_inherited_object_stalls_if_it_would_unset_a_field() {
    let inherited = |manifest| {
        let mut managed = Managed::new(manifest);
        managed.object["status"] = json!({"operator": {"lastSyncedGeneration": 1}});
        managed
    };
    let (live, pruned) = ("{kind: group, name: a, unknown: 1}", "{kind: group, name: a, description: new}");
    let (mut org, mut group) = (Org::with(live), inherited(pruned));
    let plan = group.sync(&mut org);
    assert_eq!([plan.reason.clone(), group.sync(&mut org).reason], ["WouldUnset"; 2]);
    assert!(events(&plan).contains("`unknown`") && org.take_writes().is_empty());

    group.edit("{kind: group, name: a, description: new, unknown: 1}");
    assert_eq!(group.sync(&mut org).reason, "Synced");
    group.edit(pruned);
    assert_eq!(group.sync(&mut org).reason, "Synced");
    assert_eq!(org.get("group/a").get("unknown"), None);

    let mut insisting = inherited(pruned);
    insisting.annotate("aileron.cpln.io/take-over", "true");
    assert_eq!(insisting.sync(&mut Org::with(live)).reason, "Synced");
}

#[test]
fn a_rebuilt_cluster_keeps_a_generated_value_until_the_annotation_changes() {
    let chart = Chart::of(&secret("db", &[("password", "randAlphaNum 16")]));
    let (mut org, mut secret) = (Org::with(SECRET), Managed::new(&printed(&chart, "seed", &CRD)));
    secret.annotate("aileron.cpln.io/regenerate", "first");
    for _ in 0..2 {
        assert_eq!(secret.sync(&mut org).reason, "Synced");
        assert_eq!(value(&org, "db", "password"), "hunter2");
    }
    secret.annotate("aileron.cpln.io/regenerate", "second");
    assert_eq!(secret.sync(&mut org).reason, "Synced");
    let regenerated = value(&org, "db", "password");
    assert_eq!(regenerated.len(), 16);

    secret.edit(&printed(&chart, "another", &CRD));
    secret.annotate("aileron.cpln.io/regenerate", "second");
    assert_eq!(secret.sync(&mut org).reason, "Synced");
    assert_eq!(value(&org, "db", "password"), regenerated);
}

#[test]
fn a_generated_value_that_cannot_be_kept_stalls_its_object() {
    let shared = secret("db", &[("password", "$password")]) + &secret("other", &[("url", &url("db"))]);
    let chart = Chart::of(&format!("{{{{- $password := randAlphaNum 16 }}}}\n{shared}"));
    let (mut org, mut secret) = (Org::with(SECRET), Managed::new(&printed(&chart, "seed", &CRD)));
    let plan = secret.sync(&mut org);
    assert_eq!(plan.reason, "Redrawn");
    assert!(events(&plan).contains("aileron.cpln.io/regenerate") && !format!("{plan:?}").contains("hunter2"));
    assert_eq!(org.take_writes(), [""; 0]);
    secret.annotate("aileron.cpln.io/regenerate", "now");
    assert_eq!(secret.sync(&mut org).reason, "Synced");
}

#[test]
fn a_second_cluster_sees_a_claim_and_a_keep_at_once() {
    let group = "{kind: group, name: a}";
    let (mut org, mut first) = (Org::with(group), Managed::new(group));
    assert_eq!(first.sync(&mut org).reason, "Synced");
    let mut second = Managed { cluster: "d", ..Managed::new(group) };
    assert_eq!(second.sync(&mut org).reason, "Conflict");

    first.annotate("cpln.io/resource-policy", "keep");
    first.sync(&mut org);
    second.annotate("aileron.cpln.io/take-over", "true");
    assert_eq!(second.sync(&mut org).reason, "Synced");
    second.delete(60);
    assert_eq!(second.sync(&mut org).reason, "Kept");
    assert_eq!(org.get("group/a")["tags"]["cpln.io/resource-policy"], "keep");
}

#[test]
fn an_adopted_workload_is_not_written_to_and_outlives_its_object() {
    let (mut org, mut workload) = (Org::with(WORKLOAD), Managed::new(WORKLOAD));
    assert!(events(&workload.sync(&mut org)).contains("adopted /org/o/gvc/g/workload/w"));
    workload.delete(60);
    assert_eq!(workload.sync(&mut org).reason, "Kept");
    assert_eq!(org.take_writes(), [""; 0]);
}

#[test]
fn an_object_whose_resource_is_needed_waits_and_then_goes_with_an_event() {
    let (mut org, mut identity) = (Org::new(), Managed::new("{kind: identity, name: i}"));
    identity.sync(&mut org);
    org.add("{kind: workload, name: w, spec: {identityLink: //identity/i}}");
    identity.delete(1);
    assert_eq!(identity.sync(&mut org).reason, "Deleting");
    identity.delete(10);
    let plan = identity.sync(&mut org);
    assert!(plan.actions.contains(&Action::RemoveFinalizer) && events(&plan).contains("it is needed by workload g/w"));
    assert!(org.has("identity/i"));
}

#[test]
fn a_volume_set_outlives_its_object_unless_that_says_to_delete_its_data() {
    for (deletes_data, reason) in [("false", "Kept"), ("true", "Deleted")] {
        let (mut org, mut volume_set) = (
            Org::new(),
            Managed::new(
                "{kind: volumeset, name: v, spec: {initialCapacity: 10, performanceClass: general-purpose-ssd}}",
            ),
        );
        volume_set.annotate("aileron.cpln.io/delete-data", deletes_data);
        assert_eq!(volume_set.sync(&mut org).reason, "Synced");
        volume_set.delete(0);
        assert_eq!(volume_set.sync(&mut org).reason, reason);
        assert_eq!(org.has("volumeset/v"), reason == "Kept");
    }
}

#[test]
fn objects_that_are_deleted_together_wait_for_what_needs_them() {
    let mut org = Org::with(&format!(
        "[{SECRET}, {{kind: volumeset, name: v}}, {{kind: identity, name: i}}, {{kind: workload, name: w,
           spec: {{identityLink: //identity/i, reads: 'cpln://secret/db', mounts: 'cpln://volumeset/v'}}}}]"
    ));
    let leaving = ["identity/i", "volumeset/v", "workload/w", "secret/db"]
        .map(|short| Leaving { id: ResourceId::from_long_link(&link(short)).unwrap(), stays: short == "volumeset/v" });
    let found: HashMap<String, Value> = look(&mut org, &leaving).into_iter().collect();
    assert_eq!(found[&link("workload/w")], "No");
    assert_eq!(found[&link("identity/i")], json!({"ForNow": "workload g/w"}));
    assert_eq!(found[&link("secret/db")], json!({"Yes": "it is needed by volumeset g/v"}));

    org.fault = Some(Box::new(|_| Some(reply(503, ""))));
    assert!(look(&mut org, &leaving).iter().all(|(_, needed)| needed["Unknown"].is_string()));
}
