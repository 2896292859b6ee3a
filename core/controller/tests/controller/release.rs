use aileron_protocol::{Completion, Effect};
use serde_json::{Value, json};

use crate::cluster::{Cluster, DEFINITION, FINALIZER};
use crate::support::{NOT_FOUND, answered, observed, reconcile, reply, watched, yaml};

const A: &str = "/apis/cpln.io/v1/namespaces/n/groups/a";
const B: &str = "/apis/cpln.io/v1/namespaces/n/groups/b";
const SECRET: &str = "/api/v1/namespaces/n/secrets/db";
const SEED: &str = "/api/v1/namespaces/aileron/secrets/seed.n.r";
const TWO_GROUPS: &str = "{kind: group, name: a}\n---\n{kind: group, name: b}";
const DRAWN: &str = "{kind: secret, name: db, type: dictionary, data: {password: PASSWORD}}";

fn release(chart: &str) -> Cluster {
    let object =
        "{apiVersion: aileron.cpln.io/v1alpha1, kind: Release, spec: {org: o, chart: {catalog: c, version: 1.0.0}},
        metadata: {name: r, namespace: n, uid: u, generation: 1}}";
    Cluster { chart: chart.to_owned(), ..Cluster::new("releases", object) }
}

fn set_ready(cluster: &mut Cluster, path: &str) {
    cluster.objects.get_mut(path).unwrap()["status"] =
        yaml("{observedGeneration: 1, conditions: [{type: Ready, status: 'True'}]}");
}

fn installed() -> Cluster {
    let mut cluster = release(TWO_GROUPS);
    assert_eq!(cluster.reconcile(), "Progressing");
    set_ready(&mut cluster, A);
    set_ready(&mut cluster, B);
    assert_eq!(cluster.reconcile(), "Synced");
    cluster
}

fn upgrade(cluster: &mut Cluster, chart: &str) {
    (cluster.chart, cluster.object["spec"]["chart"]["version"]) = (chart.to_owned(), "2.0.0".into());
}

#[test]
fn it_is_rendered_only_when_an_input_or_one_of_its_objects_has_changed() {
    let mut cluster = installed();
    assert_eq!((&*cluster.reconcile(), cluster.renders), ("Synced", 1));
    let changes: [fn(&mut Cluster); 4] = [
        |cluster| cluster.object["spec"]["values"] = json!({"a": 1}),
        |cluster| cluster.object["metadata"]["annotations"] = json!({"aileron.cpln.io/regenerate": "1"}),
        |cluster| cluster.objects.get_mut(A).unwrap()["metadata"]["generation"] = 2.into(),
        |cluster| drop(cluster.objects.remove(B)),
    ];
    for (change, renders) in changes.into_iter().zip(2..) {
        change(&mut cluster);
        cluster.reconcile();
        cluster.reconcile();
        assert_eq!(cluster.renders, renders);
    }
}

#[test]
fn a_field_that_is_added_by_hand_is_removed_and_an_annotation_stays() {
    let mut cluster = installed();
    let edit = "{description: mine, tags: {by: hand}, metadata: {generation: 2, annotations: {note: mine}}}";
    crate::cluster::merge(cluster.objects.get_mut(A).unwrap(), yaml(edit));
    cluster.reconcile();
    let group = &cluster.objects[A];
    assert_eq!(
        json!([group["description"], group["tags"], group["metadata"]["annotations"]["note"]]),
        json!([null, null, "mine"])
    );
    assert_eq!(cluster.events, ["Synced", "DriftCorrected"]);
}

#[test]
fn it_owns_and_lists_what_its_chart_renders() {
    let cluster = installed();
    let metadata = &cluster.objects[A]["metadata"];
    assert_eq!(metadata["ownerReferences"][0]["uid"], "u");
    assert_eq!(metadata["annotations"]["members.aileron.cpln.io/owner"], "Release/r");
    assert_eq!(
        cluster.object["status"]["resources"][1],
        yaml("{kind: group, name: b, link: /org/o/group/b, ready: true}")
    );
    assert_eq!((cluster.finalizers(), cluster.requeue_ms), (&json!([FINALIZER]), Some(30_000)));
}

#[test]
fn nothing_is_written_if_one_object_is_refused_or_is_someone_elses() {
    let mut refused = Cluster { refused_path: B, ..release(TWO_GROUPS) };
    assert_eq!((&*refused.reconcile(), refused.objects.contains_key(A)), ("Rejected", false));
    let mut taken = release(TWO_GROUPS);
    taken.objects.insert(B.to_owned(), yaml("metadata: {name: b}"));
    assert_eq!((&*taken.reconcile(), taken.objects.contains_key(A)), ("Conflict", false));
}

#[test]
fn what_leaves_the_chart_is_pruned_once_the_rest_is_ready() {
    let mut cluster = installed();
    upgrade(&mut cluster, "{kind: group, name: a}");
    cluster.objects.get_mut(A).unwrap()["status"] = Value::Null;
    assert_eq!((&*cluster.reconcile(), cluster.objects.contains_key(B)), ("Progressing", true));
    set_ready(&mut cluster, A);
    assert_eq!((&*cluster.reconcile(), cluster.objects.contains_key(B)), ("Deleting", false));
    assert_eq!(cluster.reconcile(), "Synced");
}

#[test]
fn an_empty_rendering_or_another_org_stalls_it_and_prunes_nothing() {
    let mut cluster = installed();
    upgrade(&mut cluster, "");
    assert_eq!(cluster.reconcile(), "RenderFailed");
    cluster.object["spec"]["org"] = "other".into();
    assert_eq!(cluster.reconcile(), "Moved");
    assert!(cluster.objects.contains_key(A) && cluster.objects.contains_key(B));
}

#[test]
fn its_finalizer_goes_only_after_its_objects() {
    let mut cluster = installed();
    cluster.delete();
    assert_eq!((&*cluster.reconcile(), cluster.finalizers()), ("Deleting", &json!([FINALIZER])));
    cluster.reconcile();
    assert_eq!((cluster.objects.contains_key(A), cluster.finalizers()), (false, &json!([])));
}

#[test]
fn keep_orphaning_or_the_loss_of_its_definition_leaves_its_objects() {
    let edits: [fn(&mut Cluster); 4] = [
        |cluster| cluster.object["metadata"]["annotations"] = json!({"cpln.io/resource-policy": "keep"}),
        |cluster| cluster.object["metadata"]["annotations"] = json!({"helm.sh/resource-policy": "keep"}),
        |cluster| cluster.object["metadata"]["finalizers"] = json!(["orphan", FINALIZER]),
        |cluster| drop(cluster.objects.remove(DEFINITION)),
    ];
    for edit in edits {
        let mut cluster = installed();
        edit(&mut cluster);
        cluster.delete();
        cluster.reconcile();
        assert_eq!(cluster.objects[A]["metadata"]["ownerReferences"], Value::Null);
        assert!(!cluster.finalizers().to_string().contains(FINALIZER));
    }
}

#[test]
fn a_keep_with_a_slip_stops_the_deletion() {
    for annotations in ["cpln.io/resource-policy: kep", "helm.sh/resource-policy: Keep", "cpln.io/resource-polcy: keep"]
    {
        let mut cluster = installed();
        cluster.object["metadata"]["annotations"] = yaml(annotations);
        cluster.delete();
        assert_eq!((&*cluster.reconcile(), cluster.finalizers()), ("Invalid", &json!([FINALIZER])));
        assert_eq!(cluster.objects[A]["metadata"]["ownerReferences"][0]["uid"], "u");
    }
}

#[test]
fn a_live_password_is_kept_and_one_that_cannot_be_stalls_it() {
    let with_live = |chart: &str, password: &str| {
        let live = json!({"name": "db", "type": "dictionary", "data": {"password": password}});
        let mut cluster = Cluster { api: (200, live), ..release(chart) };
        (cluster.reconcile(), cluster)
    };
    let (_, cluster) = with_live(DRAWN, "LiveLiveLiveLive");
    assert_eq!(cluster.objects[SECRET]["data"]["password"], "TGl2ZUxpdmVMaXZlTGl2ZQ==");
    assert_eq!(cluster.objects[SEED]["data"]["seed"], "AQ==");

    let (reason, cluster) = with_live(&DRAWN.replace("PASSWORD", "'postgres://u:PASSWORD@db'"), "LiveLiveLiveLive");
    assert_eq!((&*reason, cluster.objects.contains_key(SECRET)), ("Redrawn", false));
    assert_eq!(cluster.object["status"]["conditions"][1]["type"], "Stalled");
}

#[test]
fn a_member_that_is_deleted_first_waits_for_what_its_release_has_yet_to_pass_on() {
    let mut cluster = installed();
    cluster.objects.get_mut(A).unwrap()["metadata"]["finalizers"] = json!([FINALIZER]);
    cluster.objects.get_mut(A).unwrap()["metadata"]["deletionTimestamp"] = "1970-01-01T00:00:00Z".into();
    cluster.objects.get_mut(A).unwrap()["metadata"]["namespace"] = "n".into();
    // Gives the reason, and whether the API was asked anything.
    let finalize = |cluster: &Cluster, copy: &Value| {
        let mut has_asked = false;
        let plan = reconcile(&watched(copy), &observed(), 0, |effect| {
            Completion::Reply(match effect {
                Effect::Kubernetes(request) => {
                    answered(200, cluster.objects.get(&request.path).unwrap_or(&cluster.object).clone())
                }
                _ => {
                    has_asked = true;
                    reply(404, NOT_FOUND)
                }
            })
        });
        (plan.unwrap().reason, has_asked)
    };
    let (copy, waits) = (cluster.objects[A].clone(), ("Deleting".to_owned(), false));
    assert!(finalize(&cluster, &copy).1);
    cluster.object["metadata"]["annotations"] = json!({"cpln.io/resource-policy": "keep"});
    assert_eq!(finalize(&cluster, &copy), waits);
    cluster.reconcile();
    cluster.objects.get_mut(A).unwrap()["metadata"]["resourceVersion"] = "2".into();
    assert_eq!(finalize(&cluster, &copy), waits);
    assert_eq!(finalize(&cluster, &cluster.objects[A]).0, "Kept");
}

#[test]
fn without_its_seed_it_draws_no_new_name_beside_what_may_be_its_own() {
    let beside = |owner: &str, object: Option<Value>| {
        let live = json!({"name": "old", "links": [{"rel": "self", "href": "/org/o/group/old"}],
            "tags": {"aileron.cpln.io/owner": format!("v1/cluster/{owner}/old")}});
        let mut cluster = Cluster { api: (200, json!({"items": [live]})), ..release("{kind: group, name: PASSWORD}") };
        cluster.objects.extend(object.map(|object| (A.replace("groups/a", "groups/old"), object)));
        (cluster.reconcile() == "SeedLost", cluster.objects.contains_key(SEED))
    };
    let member = json!({"metadata": {"ownerReferences": [{"uid": "u"}]}});
    for (owner, object, stalls) in [
        ("c/n", None, true),
        ("c/n", Some(member), true),
        ("c/n", Some(json!({"metadata": {}})), false),
        ("c/other", None, false),
        ("other/n", None, false),
    ] {
        assert_eq!(beside(owner, object), (stalls, !stalls), "{owner}");
    }
}

#[test]
fn the_longer_it_waits_the_less_often_it_looks_until_it_is_edited() {
    let mut cluster = release(TWO_GROUPS);
    let delays = [(0, 1), (2, 1), (10, 1), (1000, 1), (1001, 2)].map(|(now, generation)| {
        (cluster.now_seconds, cluster.object["metadata"]["generation"]) = (now, generation.into());
        cluster.reconcile();
        cluster.requeue_ms.unwrap()
    });
    assert_eq!(delays, [500, 500, 2000, 30_000, 500]);
}

#[test]
fn it_is_left_alone_in_a_namespace_that_is_unknown_or_another_shards() {
    let mut cluster = release(TWO_GROUPS);
    cluster.task.config.shard = "east".to_owned();
    assert_eq!((&*cluster.reconcile(), cluster.requeue_ms), ("", Some(30_000)));
    cluster.task.namespace =
        aileron_controller::configure_namespace(&crate::support::config(), None, &[]).unwrap().document;
    assert_eq!((&*cluster.reconcile(), cluster.requeue_ms), ("", Some(200)));
}
