use aileron_manifest::render::{Form, render};
use aileron_protocol::command::Syntax;
use serde_json::{Value, json};

use crate::{CRD, problems, reading, rendered, resources, yaml};

fn secret(rest: &str) -> String {
    format!(
        "apiVersion: v1\nkind: Secret\nmetadata: {{name: s, labels: {{app.kubernetes.io/managed-by: cpln-operator}}}}\n{rest}"
    )
}

fn names(text: &str) -> Vec<Value> {
    rendered(text, &CRD).as_array().unwrap().iter().map(|object| object["metadata"]["name"].clone()).collect()
}

#[test]
fn a_manifest_becomes_upstreams_custom_resource() {
    let manifest = "{kind: mk8s, name: c, tags: {a: 1, cpln.io/resource-policy: keep}, spec: {new: [x]}}";
    let expected = "{apiVersion: cpln.io/v1, kind: mk8scluster, org: o, tags: {a: 1}, spec: {new: [x]},
        metadata: {name: c, namespace: n, annotations: {cpln.io/resource-policy: keep}}}";
    assert_eq!(rendered(manifest, &Form::Crd { namespace: Some("n".into()) })[0], yaml(expected));
    assert_eq!(rendered(expected, &Form::Cpln)[0], yaml(manifest));
}

#[test]
fn helms_resource_policy_is_honoured_as_an_annotation() {
    let object =
        "{apiVersion: cpln.io/v1, kind: gvc, metadata: {name: a, annotations: {helm.sh/resource-policy: keep}}}";
    assert_eq!(aileron_manifest::tags::is_kept(&resources(object)[0].fields), Ok(true));
}

#[test]
fn a_kubectl_dump_loses_only_what_the_cluster_added() {
    let dump = "{apiVersion: v1, kind: List, items: [{apiVersion: cpln.io/v1, kind: identity, org: o, gvc: g,
        id: x, version: 3, links: [], status: {phase: Ready},
        metadata: {name: k, namespace: own, uid: u, resourceVersion: '1', finalizers: [cpln.io/sync-protection],
          labels: {team: a}, managedFields: [{}], annotations: {cpln.io/name-replacement: i, wave: '1',
            kubectl.kubernetes.io/last-applied-configuration: '{}'}}}]}";
    assert_eq!(
        rendered(dump, &Form::Cpln),
        yaml("[{kind: identity, name: i, gvc: g, tags: {aileron.cpln.io/object-name: k}}]")
    );
    assert_eq!(
        rendered(dump, &Form::Crd { namespace: Some("default".into()) })[0]["metadata"],
        yaml("{name: k, namespace: own, labels: {team: a}, annotations: {cpln.io/name-replacement: i, wave: '1'}}")
    );
}

#[test]
fn names_that_kubernetes_cannot_hold_are_replaced_and_come_back() {
    let text = "[{kind: domain, name: '*.Example.com'}, {kind: domain, name: example.com}, {kind: group, name: é}]";
    assert_eq!(names(text), ["example-com-bc089158", "example.com", "4a99557e"]);
    assert_eq!(rendered(&rendered(text, &CRD).to_string(), &Form::Cpln), yaml(text));
}

#[test]
fn names_that_collide_are_refused_with_the_names_to_pin() {
    let text =
        "[{kind: identity, name: i, gvc: a}, {kind: identity, name: i, gvc: b}, {kind: workload, name: i, gvc: a}]";
    let rendering = render(&resources(text), &CRD, Syntax::Yaml);
    assert_eq!((rendering.text.as_str(), rendering.problems.len()), ("", 1));
    let pins = "`aileron.cpln.io/object-name`: `i.a` for identity a/i, `i.b` for identity b/i. ";
    assert!(rendering.problems[0].message.contains(pins), "{:?}", rendering.problems);
}

#[test]
fn a_pinned_name_is_the_objects_name_and_comes_back() {
    let text = "[{kind: identity, name: i, gvc: a}, {kind: identity, name: i, gvc: b, tags: {aileron.cpln.io/object-name: i.b}},
        {kind: secret, name: s, type: dictionary, tags: {a: b, aileron.cpln.io/object-name: t}}]";
    assert_eq!(names(text), ["i", "i.b", "t"]);
    let objects = rendered(text, &CRD).to_string();
    assert!(!objects.contains("object-name"), "{objects}");
    assert_eq!(rendered(&objects, &Form::Cpln), yaml(text));
}

#[test]
fn a_pin_that_cannot_be_the_objects_name_is_refused() {
    for text in [
        "{kind: gvc, name: g, tags: {aileron.cpln.io/object-name: Not_This}}",
        "{apiVersion: cpln.io/v1, kind: gvc, metadata: {name: g, annotations: {aileron.cpln.io/object-name: h}}}",
    ] {
        assert!(problems(&reading(text))[0].contains("but must be"), "{text}");
    }
}

#[test]
fn two_objects_that_the_user_gave_one_name_are_refused() {
    let object = |gvc| format!("{{apiVersion: cpln.io/v1, kind: identity, metadata: {{name: i}}, gvc: {gvc}}}");
    let rendering = render(&resources(&format!("[{}, {}]", object("a"), object("b"))), &CRD, Syntax::Yaml);
    assert_eq!(rendering.text, "");
    assert_eq!(rendering.problems[0].message, "identity a/i shares the Kubernetes name `i` with another resource");
}

#[test]
fn secrets_of_every_kubernetes_type_map() {
    for (written, expected) in [
        ("stringData: {a: 1.10}", "{type: dictionary, data: {a: '1.10'}}"),
        ("type: Opaque\ndata: {a: eA==, b: eA==}\nstringData: {b: z}", "{type: dictionary, data: {a: x, b: z}}"),
        ("type: Opaque\nstringData: {payload: x}", "{type: opaque, data: {payload: x}}"),
        ("type: opaque\ndata: {payload: /w==}", "{type: opaque, data: {payload: /w==, encoding: base64}}"),
        ("type: gcp\nstringData: {value: '{}'}", "{type: gcp, data: '{}'}"),
        ("type: azure-sdk\ndata: {value: \"e3\\n0=\"}", "{type: azure-sdk, data: '{}'}"),
        ("type: ecr\nstringData: {repos: 'a, b'}", "{type: ecr, data: {repos: [a, b]}}"),
        ("type: kubernetes.io/dockerconfigjson\nstringData: {.dockerconfigjson: '{}'}", "{type: docker, data: '{}'}"),
        ("type: kubernetes.io/basic-auth\nstringData: {username: u}", "{type: userpass, data: {username: u}}"),
        (
            "type: kubernetes.io/tls\nstringData: {tls.crt: c, tls.key: k, ca.crt: a}",
            "{type: tls, data: {cert: c, key: k, chain: a}}",
        ),
        ("stringData:\n  a: x\n  empty:", "{type: dictionary, data: {a: x, empty: ''}}"),
        ("type: Opaque", "{}"),
        ("type: dictionary", "{type: dictionary}"),
    ] {
        assert_eq!(Value::from(resources(&secret(written)).remove(0).fields), yaml(expected), "{written}");
    }
}

#[test]
fn a_kubernetes_secret_keeps_its_type_and_keys_as_an_object() {
    let object = &rendered(&secret("type: kubernetes.io/tls\nimmutable: true\nstringData: {tls.crt: x}"), &CRD)[0];
    assert_eq!([&object["type"], &object["immutable"]], [&json!("kubernetes.io/tls"), &json!(true)]);
    assert_eq!(object["data"], json!({"tls.crt": "eA=="}));
}

#[test]
fn a_secrets_description_and_tags_ride_in_annotations() {
    let manifest = "{kind: secret, name: s, description: d, tags: {cpln.io/a: x, b: true}, type: docker, data: '{}'}";
    let expected = r#"{apiVersion: v1, kind: Secret, type: docker, data: {value: e30=}, metadata: {name: s,
        labels: {app.kubernetes.io/managed-by: cpln-operator}, annotations: {cpln.io/org: o, cpln.io/a: x,
        aileron.cpln.io/description: d, aileron.cpln.io/tags: '{"b":true}'}}}"#;
    assert_eq!(rendered(manifest, &CRD)[0], yaml(expected));
    assert_eq!(rendered(expected, &Form::Cpln)[0], yaml(manifest));
}

#[test]
fn bad_secrets_are_refused_without_their_values() {
    for (written, expected) in [
        ("data: {a: hunter2!}", "4:11 the value of key `a` is not base64"),
        ("data: {a: /w==}", "4:11 the value of key `a` is binary"),
        ("stringdata: {a: hunter2}", "4:1 a Secret has no field `stringdata`"),
        ("stringData: {a: 'ENC[hunter2]'}\nsops: {}", "5:1 a Secret has no field `sops`"),
        ("stringData: {a: abc,hunter2}", "4:21 this key of a secret has no value"),
        ("data: hunter2", "4:7 `data` must be a map of strings"),
        ("type: docker\nstringData: {auths: hunter2}", "4:7 a Secret of type `docker` has exactly one key, `value`"),
        ("type: ecr\nstringData: {repos: '[hunter2'}", "5:21 key `repos` must hold JSON"),
        ("type: kubernetes.io/ssh-auth", "4:7 Kubernetes Secrets of type `kubernetes.io/ssh-auth` have no"),
    ] {
        let found = problems(&reading(&secret(written)));
        assert!(found[0].starts_with(expected) && !found[0].contains("hunter2"), "{found:?}");
    }
}

#[test]
fn secrets_are_never_put_among_the_operators_tokens() {
    let form = Form::Crd { namespace: Some("controlplane".into()) };
    let rendering = render(&resources("{kind: secret, name: o, type: opaque}"), &form, Syntax::Yaml);
    assert!(rendering.text.is_empty() && rendering.problems[0].message.contains("is for the operator's tokens"));
}
