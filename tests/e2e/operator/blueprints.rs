//! Editing a Blueprint that has instances.

use aileron_tests::{eventually, policy, repository, run};

use super::Stage;
use crate::NO_WRITES;

fn blueprint(field: &str, more_fields: &str) -> String {
    let schema = format!("{{type: object, properties: {{{field}: {{type: integer}}, {more_fields}}}}}");
    let rest = format!("chart: {{configMap: {{name: chart, key: c.tgz}}}}, mappings: [{{from: {field}, to: size}}]");
    policy("Blueprint", "disk", &format!("group: platform.example.com, kind: Disk, schema: {schema}, {rest}"))
}

#[test]
fn renaming_a_field_is_refused_until_no_instance_has_it() {
    let Some(stage) = Stage::new() else { return };
    let mut helm = stage.cluster.command("helm upgrade aileron-operator -n controlplane");
    helm.arg(repository("charts/aileron-operator")).arg("--set=blueprints.groups={platform.example.com}");
    run(&mut helm, "").exits(0);
    let _operator = stage.start("");
    stage.world.write("c/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}");
    stage.world.write(
        "c/templates/i.yaml",
        "{kind: identity, name: '{{ .Release.Name }}', description: '{{ .Values.size }} GB'}",
    );
    run(stage.cluster.command("tar -czf c.tgz -C").arg(stage.world.folder()).arg("c"), "").exits(0);
    stage.kubectl("create configmap chart -n controlplane --from-file=c.tgz");
    stage.kubectl("annotate namespace default aileron.cpln.io/org=o aileron.cpln.io/gvc=g");
    stage.apply(&blueprint("gb", ""));
    stage.expect("blueprint disk", "Served");
    let instance = "{apiVersion: platform.example.com/v1, kind: Disk, metadata: {name: d}, spec: {gb: 100}}";
    eventually("the kind is known", || stage.cluster.run("kubectl apply -f -", &format!("---\n{instance}")).code == 0);
    stage.expect("disk d", "Synced");
    stage.world.take_writes();

    stage.apply(&blueprint("size", ""));
    let status = stage.expect("blueprint disk", "Incompatible")["status"].to_string();
    assert!(status.contains("Disk default/d would lose `spec.gb`"), "{status}");
    assert_eq!(stage.expect("disk d", "WaitingForInput")["spec"]["gb"], 100);
    stage.apply(&blueprint("gb", "note: {type: string}"));
    stage.expect("disk d", "Synced");
    assert_eq!(stage.world.take_writes(), NO_WRITES);

    stage.apply(&blueprint("size", ""));
    stage.expect("blueprint disk", "Incompatible");
    stage.kubectl("delete disk d --timeout=2m");
    stage.expect("blueprint disk", "Served");
}
