//! Edits of a Blueprint's schema, and what an instance's Release gets.

use serde_json::{Value, json};

use crate::blueprint_cluster::{BLUEPRINT, Cluster, DEFINITION, SPEC, says};
use crate::support::yaml;

fn cluster() -> Cluster {
    Cluster::with(&[("bare", "{}"), ("d", "{gb: 100, tier: high, hosts: [{host: db}]}")])
}

fn renamed(more: &str) -> String {
    SPEC.replace("gb", "disk").replace("values:", &format!("renames: [{{from: gb, to: disk}}], {more} values:"))
}

#[test]
fn an_edit_that_harms_an_instance_changes_nothing_until_it_is_undone() {
    for (old, new, harm) in [
        ("gb", "disk", "n/d would lose `spec.gb`"),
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
        let mut cluster = cluster();
        let definition = cluster.objects[DEFINITION].clone();
        cluster.edit(&SPEC.replace(old, new));
        let report = cluster.run(3);
        assert!(report.starts_with("Incompatible") && report.contains(harm), "{report}");
        assert!(cluster.objects[DEFINITION] == definition && cluster.changed.is_empty(), "{new}");
        assert!(says(cluster.instance("d")).starts_with("Synced") && cluster.edit(SPEC).starts_with("Served"));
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
        let mut cluster = cluster();
        if !new.contains("enum") {
            cluster.put("invalid-already", "{tier: unheard-of}");
        }
        cluster.edit(&SPEC.replace(old, new));
        let report = cluster.run(5);
        assert!(report.starts_with("Served") && cluster.changed.is_empty(), "{new}: {report}");
    }
}

#[test]
fn a_list_that_fails_stops_the_edit() {
    for list_status in [403, 404, 410, 500] {
        let mut cluster = Cluster { list_status, ..cluster() };
        cluster.edit(&SPEC.replace("good", "new"));
        assert!(cluster.run(5).starts_with("ClusterError") && cluster.changed.is_empty(), "{list_status}");
    }
}

#[test]
fn a_renamed_field_keeps_its_value_under_either_name_and_on_either_revision() {
    let mut cluster = cluster();
    let first = cluster.instance("d")["status"]["revision"].clone();
    cluster.edit(&renamed("").replace("disk: {", "disk: {default: 10, "));
    assert!(cluster.run(5).starts_with("Served"));
    let size = |cluster: &Cluster, name| cluster.release(name)["spec"]["values"]["size"].clone();
    assert_eq!([size(&cluster, "d"), size(&cluster, "bare")], [100, 10]);
    let fields = &cluster.objects[DEFINITION]["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
        ["properties"];
    assert!(fields["gb"]["type"] == "integer" && fields["disk"].get("default").is_none(), "{fields}");

    cluster.put("d", "{gb: 100, disk: 200}");
    cluster.run(1);
    assert_eq!(size(&cluster, "d"), 200);
    cluster.instance("d")["metadata"]["annotations"] = json!({"aileron.cpln.io/revision": first});
    cluster.put("d", "{disk: 300}");
    cluster.run(1);
    assert_eq!((size(&cluster, "d"), &cluster.instance("d")["status"]["revision"]), (300.into(), &first));
    assert!(cluster.edit(&SPEC.replace("gb", "disk")).contains("keep the entry in `renames`"));
}

#[test]
fn fields_within_a_renamed_field_may_be_renamed_too() {
    let nested = |outer: &str, inner: &str, renames: &str| {
        format!(
            "{{group: a.io, kind: Disk, chart: {{catalog: c, version: 1.0.0}}, rollout: {{minReadySeconds: 0}},
            renames: [{renames}], mappings: [{{from: {outer}.{inner}, to: size}}], schema: {{type: object, properties:
            {{{outer}: {{type: object, required: [{inner}], properties: {{{inner}: {{type: integer}}}}}}}}}}}}"
        )
    };
    let mut cluster = Cluster::with(&[]);
    cluster.edit(&nested("a", "b", ""));
    cluster.put("old", "{a: {b: 1}}");
    cluster.put("pinned", "{a: {b: 2}}");
    cluster.run(2);
    let first = cluster.instance("pinned")["status"]["revision"].clone();
    cluster.instance("pinned")["metadata"]["annotations"] = json!({"aileron.cpln.io/revision": first});
    cluster.edit(&nested("x", "z", "{from: a, to: x}, {from: x.b, to: x.z}"));
    cluster.put("pinned", "{x: {z: 3}}");
    assert!(cluster.run(3).starts_with("Served"));
    assert_eq!(["old", "pinned"].map(|name| cluster.release(name)["spec"]["values"]["size"].clone()), [1, 3]);
}

#[test]
fn a_rename_that_would_hide_or_drop_a_value_is_refused() {
    let mut cluster = cluster();
    cluster.edit(&SPEC.replace("unused: {type: string}", "disk: {type: integer}"));
    cluster.put("d", "{gb: 100, disk: 5}");
    assert!(cluster.edit(&renamed("")).contains("n/d would lose `spec.gb`; undo the edit, or remove one of its two"));
    cluster.put("d", "{gb: 100}");
    cluster.edit(&renamed(""));
    cluster.run(5);
    assert!(cluster.edit(&SPEC.replace("gb", "disk")).contains("n/d would lose `spec.gb`"));
    for (renames, cause) in [
        ("from: a, to: b", "no field `b`"),
        ("from: tier, to: gb", "still has `tier`"),
        ("from: a.b, to: gb", "same object"),
    ] {
        let report = cluster.edit(&SPEC.replace("values:", &format!("renames: [{{{renames}}}], values:")));
        assert!(report.starts_with("Invalid: spec.renames[0]") && report.contains(cause), "{report}");
    }
}

#[test]
fn a_version_that_has_been_served_stays_and_so_does_the_stored_one() {
    let mut cluster = cluster();
    for more in ["version: v2,", "otherVersions: [v3],", ""] {
        assert!(cluster.edit(&SPEC.replace("values:", &format!("{more} values:"))).starts_with("Served"));
    }
    let versions = cluster.objects[DEFINITION]["spec"]["versions"].as_array().unwrap();
    let versions: Value = versions.iter().map(|it| json!([it["name"], it["storage"]])).collect();
    assert_eq!(versions, yaml("[[v1, true], [v2, false], [v3, false]]"));
}

#[test]
fn a_new_default_or_field_reaches_an_instance_only_with_its_revision() {
    let mut cluster = Cluster::with(&[("a", "{}"), ("b", "{}"), ("c", "{}"), ("d", "{}")]);
    cluster.edit(&SPEC.replace("good", "bad").replace("gb: {", "new: {type: integer, default: 1}, gb: {default: 7, "));
    // As the API server does, with no new generation.
    cluster.instance("c")["spec"] = yaml("{gb: 7, new: 1}");
    cluster.put("d", "{new: 2}");
    cluster.put("e", "{new: 2}");
    cluster.put("f", "{new: 1}");
    assert!(cluster.run(5).starts_with("RolloutHalted"));
    assert_eq!(cluster.changed.concat(), "abef");
    assert_eq!((cluster.running("bad"), cluster.running("good")), ("abe".into(), "cdf".into()));
    assert!(says(cluster.instance("d")).starts_with("WaitingForRollout: under revision"));
}

#[test]
fn labels_become_tags_but_not_those_of_tools_or_those_that_give_orders() {
    let mut cluster = cluster();
    cluster.instance("d")["metadata"]["labels"] = yaml(
        "{team: red, example.com/cost: '7', app.kubernetes.io/instance: a, kustomize.toolkit.fluxcd.io/name: a,
          velero.io/backup-name: a, cpln/protected: 'true', aileron.cpln.io/owner: a, cpln.io/resource-policy: keep}",
    );
    cluster.run(1);
    assert_eq!(cluster.release("d")["spec"]["tags"], yaml("{team: red, example.com/cost: '7'}"));
}

#[test]
fn an_edit_that_would_rename_resources_is_refused() {
    let (mut cluster, edited) = (cluster(), SPEC.replace("values:", "releaseName: '${name}-disk', values:"));
    assert!(cluster.edit(&edited).contains("annotate the instance with `aileron.cpln.io/release-name: bare`"));
    for name in ["bare", "d"] {
        cluster.instance(name)["metadata"]["annotations"] = json!({"aileron.cpln.io/release-name": name});
    }
    cluster.edit(&edited);
    cluster.put("new", "{}");
    assert!(cluster.run(9).starts_with("Served") && cluster.changed == ["new-disk"]);
    cluster.instance("d")["metadata"]["annotations"] = json!({});
    assert!(cluster.reconcile_instance("d").starts_with("Moved"));
}

#[test]
fn a_seed_goes_back_to_the_instance_that_it_was_drawn_for() {
    let seed = |owner: &str| json!({"type": "aileron.cpln.io/release-seed-v1", "metadata": {"annotations": {"members.aileron.cpln.io/owner": owner}}});
    for (seeds, release) in
        [(vec![("d", "Cache/d")], "d.disk"), (vec![("d.disk", "Disk/d")], "d.disk"), (vec![("d", "Disk/d")], "d")]
    {
        let mut cluster = Cluster::with(&[]);
        for (name, owner) in seeds {
            cluster.objects.insert(format!("/api/v1/namespaces/aileron/secrets/seed.n.{name}"), seed(owner));
        }
        cluster.put("d", "{}");
        cluster.run(2);
        assert_eq!(cluster.changed, [release]);
    }
}

#[test]
fn a_blueprint_that_is_going_takes_no_new_instance_and_serves_the_old_ones() {
    let mut cluster = cluster();
    cluster.objects.insert(DEFINITION.replace("disks.a.io", "blueprints.aileron.cpln.io"), json!({}));
    cluster.objects.get_mut(BLUEPRINT).unwrap()["metadata"]["deletionTimestamp"] = "1970-01-01T00:00:00Z".into();
    cluster.put("new", "{}");
    cluster.put("d", "{gb: 200}");
    assert!(cluster.run(2).starts_with("InUse") && cluster.changed == ["d"]);
    assert!(says(cluster.instance("new")).starts_with("BlueprintDeleting"));
}

#[test]
fn a_default_in_the_values_of_a_map_arrives_with_its_revision() {
    let with = |field: &str| {
        let map = format!("users: {{additionalProperties: {{properties: {{role: {{{field}}}}}}}}}, unused:");
        SPEC.replace("unused:", &map).replace("mappings: [", "mappings: [{from: users, to: users}, ")
    };
    let mut cluster = Cluster::with(&[]);
    cluster.edit(&with(""));
    cluster.put("d", "{users: {app: {}}}");
    cluster.run(2);
    cluster.edit(&with("default: reader"));
    cluster.instance("d")["spec"] = yaml("{users: {app: {role: reader}}}");
    cluster.run(9);
    assert_eq!(cluster.release("d")["spec"]["values"]["users"], yaml("{app: {role: reader}}"));
    assert_eq!(cluster.instance("d")["spec"], yaml("{users: {app: {role: reader}}}"));
}
