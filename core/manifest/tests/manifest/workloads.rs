use aileron_manifest::canonical::canonical;

use crate::{object, resource};

fn is_same(one: &str, other: &str) -> bool {
    let id = resource("{kind: workload, name: x}").id;
    let [one, other] = [one, other].map(|spec| canonical(&object(&format!("spec: {{{spec}}}")), &id));
    one == other
}

fn is_same_container(one: &str, other: &str) -> bool {
    is_same(&format!("containers: [{{{one}}}]"), &format!("containers: [{{{other}}}]"))
}

#[test]
fn what_the_server_rewrites_in_a_container_is_no_change() {
    for (written, stored) in [
        ("memory: 256mi", "memory: 256Mi"),
        ("memory: 500m", "memory: 500M"),
        ("memory: 1.1gi", "memory: 1.1Gi"),
        ("minMemory: 1GI", "minMemory: 1024Mi"),
        ("image: ' //image/api:1 '", "image: '/org/o/image/api:1'"),
        ("volumes: [{uri: 's3://logs/', path: /logs//}]", "volumes: [{uri: 's3://logs', path: /logs}]"),
        ("volumes: [{path: /a/}, {path: /a-b}]", "volumes: [{path: /a}, {path: /a-b}]"),
        ("gpu: {nvidia: {model: t4}}", "gpu: {nvidia: {model: t4, quantity: 1}}"),
        (
            "livenessProbe: {httpGet: {httpHeaders: [{name: B, value: a}, {name: A, value: b}]}}",
            "livenessProbe: {httpGet: {httpHeaders: [{name: A, value: b}, {name: B, value: a}]}}",
        ),
    ] {
        assert!(is_same_container(written, stored), "{written}");
    }
}

#[test]
fn what_the_server_keeps_in_a_container_is_a_change() {
    for (one, other) in [
        ("memory: 500m", "memory: 500Mi"),
        ("port: 8080", "ports: [{number: 8080}]"),
        ("metrics: {path: /metrics/}", "metrics: {path: /metrics}"),
        ("env: [{name: A, value: 'a '}]", "env: [{name: A, value: a}]"),
    ] {
        assert!(!is_same_container(one, other), "{one}");
    }
}

#[test]
fn a_field_is_no_change_only_on_the_type_that_drops_it() {
    for (dropping, with, without) in [
        ("cron", "containers: [{readinessProbe: {grpc: {}}, livenessProbe: {grpc: {}}}]", "containers: [{}]"),
        ("stateful", "rolloutOptions: {maxUnavailableReplicas: 2}", "rolloutOptions: {}"),
    ] {
        for name in ["serverless", "standard", "stateful", "cron", "vm"] {
            let is_dropped = is_same(&format!("type: {name}, {with}"), &format!("type: {name}, {without}"));
            assert_eq!(is_dropped, name == dropping, "{name}: {with}");
        }
    }
}
