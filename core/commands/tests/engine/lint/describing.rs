use aileron_commands::{query, start};
use aileron_protocol::command::{GraphLanguage, GraphTask, Topic};
use aileron_protocol::{Output, Task};
use expect_test::expect;

use crate::driver::{drive, file, minimal_input, no_effect};

fn explain(topic: Option<&str>) -> Result<String, String> {
    query::describe(Topic::Explain(topic.map(str::to_owned)))
}

fn draw(manifests: &str, language: GraphLanguage) -> String {
    let task = GraphTask { input: minimal_input(vec![file("in.yaml", manifests)], "g"), language };
    let Ok(Output::Text(text)) = drive(start(Task::Graph(task)), 0, no_effect).0 else { panic!() };
    text
}

#[test]
fn a_field_is_explained_by_its_path_with_or_without_its_kind() {
    let text = explain(Some("workload.spec.containers.ports.number")).unwrap();
    expect![[r#"
        workload.spec.containers.ports.number  whole number

        Must be unique among the workload's containers and not one the platform reserves.

        Required. Range: 80 to 65535.
    "#]]
    .assert_eq(&text);
    assert_eq!(explain(Some("spec.containers[main].ports[80].number")).unwrap(), text);
    assert!(explain(Some("spec.initialCapacity")).unwrap().starts_with("volumeset.spec.initialCapacity "));
    assert!(["data.encoding", "spec.env[\"MY VAR\"].name"].iter().all(|path| explain(Some(path)).is_ok()));
    assert!(explain(Some("secret.data.tls")).unwrap().contains("  cert  text, required\n"));
}

#[test]
fn a_rule_is_explained_with_its_example() {
    expect![[r#"
        capacity-above-maximum  error; on volumeset

        `initialCapacity` is above `autoscaling.maxCapacity`.

        The platform refuses it.

            kind: volumeset
            name: data
          - spec: {initialCapacity: 100, fileSystemType: shared, autoscaling: {maxCapacity: 50}}
          + spec: {initialCapacity: 100, fileSystemType: shared, autoscaling: {maxCapacity: 100}}
    "#]]
    .assert_eq(&explain(Some("capacity-above-maximum")).unwrap());
}

#[test]
fn a_misspelt_topic_gets_a_suggestion() {
    for (topic, meant) in
        [("reserved-prot", "reserved-port"), ("workload.spec.contianers", "containers"), ("worklod.spec", "workload")]
    {
        assert!(explain(Some(topic)).unwrap_err().ends_with(&format!("did you mean `{meant}`?")));
    }
    assert!(["", "[", "a b", "*"].iter().all(|topic| explain(Some(topic)).is_err()));
}

#[test]
fn a_graph_has_every_reference_and_names_stay_text() {
    let manifests = r#"
- {kind: identity, name: 'a"]; <b>\N'}
- {kind: workload, name: w, spec: {identityLink: '//identity/a"]; <b>\N', containers: [{env: [{value: 'cpln://secret/s.k'}]}]}}
"#;
    expect![[r#"
        flowchart LR
          classDef external stroke-dasharray: 4 4
          n2["secret s"]:::external
          subgraph g1["gvc g"]
            n0["identity a#34;#93;#59; #60;b#62;#92;N"]
            n1["workload w"]
          end
          n1 -->|"identityLink"| n0
          n1 -->|"env"| n2
    "#]]
    .assert_eq(&draw(manifests, GraphLanguage::Mermaid));
    expect![[r#"
        digraph resources {
          rankdir=LR
          node [shape=box]
          n2 [label="secret s", style=dashed]
          subgraph cluster_1 {
            label="gvc g"
            n0 [label="identity a&#34;&#93;&#59; &#60;b&#62;\\N"]
            n1 [label="workload w"]
          }
          n1 -> n0 [label="identityLink"]
          n1 -> n2 [label="env"]
        }
    "#]]
    .assert_eq(&draw(manifests, GraphLanguage::Dot));
}
