//! A Blueprint's kind over its life.

use aileron_tests::{binary, eventually, policy, repository, run};
use serde_json::json;

use super::Stage;
use crate::NO_WRITES;

const IDENTITY: &str =
    "{kind: identity, name: '{{ .Release.Name }}{{ .Values.suffix }}', description: '{{ .Values.size }} GB'}";

/// Its one required field is the chart's `size`.
pub fn blueprint(kind: &str, field: &str, more: &str) -> String {
    let schema = format!("{{type: object, required: [{field}], properties: {{{field}: {{type: integer}}}}}}");
    let rest =
        format!("chart: {{configMap: {{name: chart, key: c.tgz}}}}, mappings: [{{from: {field}, to: size}}], {more}");
    policy(
        "Blueprint",
        &kind.to_lowercase(),
        &format!("group: platform.example.com, kind: {kind}, schema: {schema}, {rest}"),
    )
}

pub fn instance(kind: &str, metadata: &str, spec: &str) -> String {
    format!(
        "---\n{{apiVersion: platform.example.com/v1, kind: {kind}, metadata: {{name: {metadata}}}, spec: {{{spec}}}}}\n"
    )
}

impl Stage {
    /// With a group for Blueprints, a chart of this one template, and `default` standing for the GVC.
    pub(super) fn for_blueprints(template: &str) -> Option<Stage> {
        let stage = Stage::new()?;
        let mut helm = stage.cluster.command("helm upgrade aileron-operator -n controlplane");
        helm.arg(repository("charts/aileron-operator")).arg("--set=blueprints.groups={platform.example.com}");
        run(&mut helm, "").exits(0);
        stage.publish_template(template);
        stage.kubectl("annotate namespace default aileron.cpln.io/org=o aileron.cpln.io/gvc=g");
        Some(stage)
    }

    pub(super) fn publish_template(&self, template: &str) {
        self.world.write("c/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}");
        self.world.write("c/templates/t.yaml", template);
        self.publish(&self.world.folder().join("c"));
    }

    /// kubectl takes a moment to learn of a new kind or version.
    pub(super) fn apply_when_known(&self, objects: &str) {
        eventually("the kind is known", || self.try_apply(objects).code == 0);
    }
}

#[test]
fn a_kind_gains_a_version_and_renames_a_field_and_no_value_is_lost() {
    let Some(stage) = Stage::for_blueprints(IDENTITY) else { return };
    let _operator = stage.start("");
    stage.apply(&blueprint("Disk", "gb", ""));
    stage.apply_when_known(&instance("Disk", "d", "gb: 100"));
    stage.expect("disk d", "Synced");
    stage.world.take_writes();

    stage.apply(&blueprint("Disk", "size", ""));
    let status = stage.expect("blueprint disk", "Incompatible")["status"].to_string();
    assert!(status.contains("Disk default/d would lose `spec.gb`"), "{status}");
    let more = "renames: [{from: gb, to: size}], version: v2, otherVersions: [v1], rollout: {minReadySeconds: 0}";
    stage.apply(&blueprint("Disk", "size", more));
    let revision = stage.expect("blueprint disk", "Served")["status"]["latestRevision"].clone();
    let disk = stage.expect("disk d", "Synced");
    assert_eq!((&disk["spec"], &disk["status"]["revision"]), (&json!({"gb": 100}), &revision));
    assert_eq!(stage.world.take_writes(), NO_WRITES);

    stage.try_apply(&instance("Disk", "empty", "")).exits(1).says("Required value");
    stage.apply_when_known(&instance("Disk", "d", "size: 200").replace("/v1", "/v2"));
    eventually("the new name counts", || stage.world.stored("gvc/g/identity/d")["description"] == "200 GB");
    assert_eq!(stage.cluster.get("disks.v1.platform.example.com d")["spec"], json!({"size": 200}));
}

#[test]
fn labels_reach_the_resources_hand_edits_are_undone_and_plan_shows_an_edit() {
    let Some(stage) = Stage::for_blueprints(IDENTITY) else { return };
    let operator = stage.start("--interval-seconds=3600");
    stage.apply(&blueprint("Disk", "gb", ""));
    stage.apply_when_known(&instance("Disk", "d, labels: {team: red}", "gb: 100"));
    stage.expect("disk d", "Synced");
    assert_eq!(stage.world.stored("gvc/g/identity/d")["tags"]["team"], "red");

    stage.kubectl(r#"patch identity d --type=merge -p {"tags":{"by":"hand"}}"#);
    stage.kubectl(r#"patch release d --type=merge -p {"spec":{"values":{"more":1}}}"#);
    eventually("both edits are undone", || {
        stage.cluster.get("identity d")["tags"] == json!({"team": "red"})
            && stage.cluster.get("release d")["spec"]["values"] == json!({"size": 100})
    });
    stage.expect("identity d", "Synced");
    stage.expect_metric(&operator, "aileron_drift_total", "kind=Disk namespace=default", 1);

    stage.world.write("in/chart.json", stage.cluster.get("configmap chart -n controlplane").to_string());
    stage.world.write("in/disks.yaml", stage.kubectl("get disks -A -o yaml"));
    stage.world.write("in/blueprint.yaml", blueprint("Disk", "gb", ""));
    stage.world.aileron("plan in --exit-code", "").exits(0);
    stage
        .world
        .write("in/blueprint.yaml", blueprint("Disk", "gb", "").replace("to: size", "to: size, choices: {'100': 5}"));
    stage.world.take_writes();
    stage.world.aileron("plan in", "").exits(0).says(r#""100 GB" -> "5 GB""#);
    stage.world.aileron("apply in", "").exits(1).says("the object default/d");
    assert_eq!(stage.world.take_writes(), NO_WRITES);

    let revision = stage.cluster.get("disk d")["status"]["revision"].as_str().unwrap().to_owned();
    stage.kubectl(&format!("annotate disk d aileron.cpln.io/revision={revision}"));
    stage.world.write("in/disks.yaml", stage.kubectl("get disks -A -o yaml"));
    stage.world.aileron("lint in", "").exits(0).says(&format!("Disk d is left out: it is held on revision {revision}"));
    stage.world.write(
        "in/revisions.yaml",
        stage.kubectl("get configmaps -n controlplane -l aileron.cpln.io/revision -o yaml"),
    );
    stage.world.aileron("plan in --exit-code", "").exits(0);
}

#[test]
fn two_kinds_share_a_name_and_no_instance_is_stranded() {
    let Some(stage) = Stage::for_blueprints(IDENTITY) else { return };
    let operator = stage.start("");
    stage.apply(&(blueprint("Disk", "gb", "") + &blueprint("Cache", "gb", "values: {suffix: -cache}")));
    stage.apply_when_known(
        &(instance("Disk", "d", "gb: 1") + &instance("Cache", "d", "gb: 2") + &instance("Cache", "e", "gb: 3")),
    );
    for what in ["disk d", "cache d", "cache e"] {
        stage.expect(what, "Synced");
    }
    assert_eq!(
        ["d", "d-cache"].map(|name| stage.world.stored(&format!("gvc/g/identity/{name}"))["description"].take()),
        ["1 GB", "2 GB"]
    );

    stage.kubectl("delete blueprint disk --wait=false");
    stage.expect("blueprint disk", "InUse");
    eventually("a new instance is refused", || {
        stage
            .cluster
            .run("kubectl create --dry-run=server -f -", &instance("Disk", "late", "gb: 1"))
            .stderr
            .contains("takes no new instance")
    });
    stage.kubectl("delete disk d --timeout=2m");
    stage.expect_gone("blueprint disk");
    assert_eq!(stage.cluster.list("configmaps -n controlplane -l aileron.cpln.io/revision").len(), 2);

    stage.kubectl("annotate blueprint cache cpln.io/resource-policy=keep");
    stage.kubectl("delete blueprint cache --timeout=2m");
    stage.expect("cache d", "WaitingForInput");
    stage.kubectl("delete cache d --timeout=2m");
    assert!(stage.world.stored("gvc/g/identity/d-cache").is_null());

    drop(operator);
    stage.apply(&policy(
        "ProviderConfig",
        "p, finalizers: [aileron.cpln.io/used-by-eu, example.com/theirs]",
        "org: o, credentials: {secret: o}, namespaces: [], kinds: []",
    ));
    let release = |arguments: &str| {
        stage.cluster.run(&format!("{} release {arguments}", binary("aileron-operator").display()), "")
    };
    assert_eq!(release("--kinds caches --dry-run").exits(0).stdout, "would release Cache default/e\n");
    release("").exits(0).says("released Release default/e");
    assert!(stage.cluster.get("cache e")["metadata"]["finalizers"].is_null());
    assert_eq!(stage.cluster.get("providerconfig p")["metadata"]["finalizers"], json!(["example.com/theirs"]));
}

#[test]
fn what_is_said_while_the_operator_is_down_holds_though_kubernetes_has_deleted_the_members() {
    let template = "{kind: volumeset, name: '{{ .Release.Name }}', spec: {initialCapacity: 10, performanceClass: general-purpose-ssd, fileSystemType: ext4}}";
    let Some(stage) = Stage::for_blueprints(template) else { return };
    let operator = stage.start("");
    let disposable = "deleteVolumeSets: true";
    stage.apply(&(blueprint("Disk", "gb", disposable) + &blueprint("Tape", "gb", disposable)));
    stage.apply(&blueprint("Reel", "gb", ""));
    let all = [("Disk", "kept"), ("Disk", "unwanted"), ("Tape", "spared"), ("Reel", "edited")];
    stage.apply_when_known(&all.map(|(kind, name)| instance(kind, name, "gb: 1")).concat());
    for (kind, name) in all {
        stage.expect(&format!("{kind} {name}"), "Synced");
    }
    stage.world.take_writes();
    drop(operator);

    stage.kubectl("annotate disk kept cpln.io/resource-policy=keep");
    stage.apply(&blueprint("Tape", "gb", ""));
    // The Blueprint has the last word over an edit of the Release.
    stage.kubectl(r#"patch release edited --type=merge -p {"spec":{"deleteVolumeSets":true}}"#);
    stage.kubectl("delete disks,tapes,reels --all --cascade=foreground --wait=false");
    eventually("Kubernetes has deleted the members", || {
        stage.cluster.list("volumesets").iter().all(|member| member["metadata"]["deletionTimestamp"].is_string())
    });
    let _operator = stage.start("");
    for (kind, name) in all {
        stage.expect_gone(&format!("{kind} {name}"));
        stage.expect_gone(&format!("volumeset {name}"));
    }
    let deletes = Vec::from_iter(stage.world.take_writes().into_iter().filter(|write| write.starts_with("DELETE")));
    assert_eq!(deletes, ["DELETE gvc/g/volumeset/unwanted"]);
}
