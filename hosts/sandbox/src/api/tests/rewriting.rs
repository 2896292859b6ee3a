use super::*;

fn stored_spec(spec: Value) -> Value {
    Fixture::new().put(WORKLOAD, workload(spec))["spec"].take()
}

#[test]
fn defaults_fill_only_blocks_that_are_present() {
    let container = json!({
        "name": "main", "image": "nginx", "cpu": "50m", "memory": "128Mi", "inheritEnv": false,
        "ports": [{ "number": 8080, "protocol": "http" }],
    });
    let expected = json!({ "type": "serverless", "supportDynamicTags": false, "containers": [container] });
    assert_eq!(stored_spec(json!({})), expected);
    assert_eq!(
        stored_spec(json!({ "firewallConfig": { "internal": {} } }))["firewallConfig"],
        json!({ "internal": { "inboundAllowType": "none", "inboundAllowWorkload": [] } })
    );
}

#[test]
fn a_probe_defaults_to_the_first_port() {
    let container =
        json!({ "name": "c", "image": "app", "ports": [{ "number": 8080 }], "livenessProbe": { "httpGet": {} } });
    let expected = json!({
        "httpGet": { "path": "/", "scheme": "HTTP", "port": 8080 }, "initialDelaySeconds": 60,
        "periodSeconds": 10, "timeoutSeconds": 1, "successThreshold": 1, "failureThreshold": 3,
    });
    assert_eq!(stored_spec(json!({ "containers": [container] }))["containers"][0]["livenessProbe"], expected);
}

#[test]
fn a_grpc_probe_prefers_a_grpc_port() {
    let container = json!({
        "name": "c", "image": "app", "ports": [{ "number": 80 }, { "number": 81, "protocol": "grpc" }],
        "livenessProbe": { "grpc": {} }, "readinessProbe": { "tcpSocket": {} },
    });
    let stored = &stored_spec(json!({ "type": "standard", "containers": [container] }))["containers"][0];
    assert_eq!(stored["livenessProbe"]["grpc"]["port"], 81);
    assert_eq!(stored["readinessProbe"]["tcpSocket"]["port"], 80);
}

#[test]
fn a_domain_without_ports_gets_one_and_a_tcp_port_gets_no_tls() {
    let mut api = Fixture::new();
    let port = &api.put("~/domain/a.example.com", json!({ "spec": {} }))["spec"]["ports"][0];
    assert_eq!(json!([port["number"], port["routes"], port["tls"]["minProtocolVersion"]]), json!([443, [], "TLSV1_2"]));
    let tcp = api.put("~/domain/b.example.com", json!({ "spec": { "ports": [{ "protocol": "tcp" }] } }));
    assert_eq!(tcp["spec"]["ports"], json!([{ "protocol": "tcp", "number": 443 }]));
}

#[test]
fn scaling_defaults_depend_on_type_and_metric() {
    let cases = [
        ("serverless", json!({ "autoscaling": {} }), json!([true, "concurrency", 95])),
        ("standard", json!({ "autoscaling": {} }), json!([true, "disabled", 95])),
        ("standard", json!({ "autoscaling": {}, "capacityAI": false }), json!([false, "cpu", 95])),
        ("standard", json!({ "autoscaling": { "metric": "cpu" } }), json!([false, "cpu", 95])),
        ("standard", json!({ "autoscaling": { "metric": "keda" } }), json!([true, "keda", null])),
        ("standard", json!({ "autoscaling": { "multi": [{ "metric": "rps" }] } }), json!([false, null, null])),
        ("stateful", json!({ "autoscaling": {} }), json!([false, "concurrency", 95])),
        ("standard", json!({}), json!([true, "disabled", null])),
        ("cron", json!({ "autoscaling": { "metric": "rps" } }), json!([true, "rps", 95])),
    ];
    for (workload_type, options, expected) in cases {
        let job = (workload_type == "cron").then(|| json!({ "schedule": "0 0 * * *" }));
        let stored =
            &stored_spec(json!({ "type": workload_type, "job": job, "defaultOptions": options }))["defaultOptions"];
        let actual = json!([stored["capacityAI"], stored["autoscaling"]["metric"], stored["autoscaling"]["target"]]);
        assert_eq!(actual, expected, "{workload_type} {options}");
    }
}

#[test]
fn a_workload_is_reordered_trimmed_and_linked() {
    let env = json!([{ "name": "B", "value": "//not/a/link" }, { "name": "A" }]);
    let spec = stored_spec(json!({
        "type": "stateful",
        "identityLink": "//identity/missing",
        "containers": [{ "name": "c", "image": "//image/app:1", "env": env }],
        "firewallConfig": { "external": { "inboundAllowCIDR": ["9.0.0.0/8", "1.0.0.0/8", "9.0.0.0/8"] } },
        "rolloutOptions": { "maxUnavailableReplicas": "1" },
    }));
    assert_eq!(spec["identityLink"], "/org/demo/gvc/g/identity/missing");
    assert_eq!(spec["containers"][0]["image"], "/org/demo/image/app:1");
    assert_eq!(spec["containers"][0]["env"], json!([env[1], env[0]]));
    assert_eq!(spec["firewallConfig"]["external"]["inboundAllowCIDR"], json!(["1.0.0.0/8", "9.0.0.0/8"]));
    assert_eq!(spec["rolloutOptions"].get("maxUnavailableReplicas"), None);
}

#[test]
fn a_domain_gains_tls_and_sorted_routes() {
    let mut ports = json!([
        { "routes": [{}, { "prefix": "/api" }], "cors": { "allowHeaders": ["X-Id"] } },
        { "number": 80, "routes": [{}, { "regex": "/a.*" }, { "prefix": "/api" }] },
    ]);
    crate::json::fill(&mut ports, "*.routes.*", &json!({ "workloadLink": "//gvc/g/workload/w" }));
    let mut api = Fixture::new();
    let spec = &mut api.put("~/domain/a.example.com", json!({ "spec": { "ports": ports } }))["spec"];
    crate::json::visit(spec, "ports.*.routes.*", &mut |route| drop(crate::json::take(route, "workloadLink")));
    let (secure, plain) = (&spec["ports"][0], &spec["ports"][1]);
    assert_eq!(json!([spec["dnsMode"], secure["number"], secure["protocol"]]), json!(["cname", 443, "http2"]));
    assert_eq!(secure["tls"]["cipherSuites"].as_array().unwrap().len(), 8);
    assert_eq!(secure["routes"], json!([{ "prefix": "/api" }, { "prefix": "/" }]));
    assert_eq!(secure["cors"]["allowHeaders"], json!(["x-id"]));
    assert_eq!(plain["routes"], json!([{ "prefix": "/" }, { "regex": "/a.*" }, { "prefix": "/api" }]));
    assert_eq!(plain.get("tls"), None);
    assert_eq!(api.put("~/domain/b.example.com", json!({ "spec": { "gvcLink": "//gvc/g" } }))["spec"]["dnsMode"], "ns");
}

#[test]
fn other_kinds_are_completed() {
    let mut api = Fixture::new();
    assert_eq!(api.get("~/gvc/g")["spec"], json!({ "endpointNamingFormat": "org" }));
    let shared =
        api.put("~/gvc/g/volumeset/v", json!({ "spec": { "fileSystemType": "shared", "initialCapacity": 10 } }));
    assert_eq!(shared["spec"]["performanceClass"], "shared");
    let binding = json!({ "permissions": ["view", "edit"], "principalLinks": ["//gvc/g/identity/i"] });
    assert_eq!(
        api.put("~/policy/p", json!({ "targetKind": "secret", "bindings": [binding] }))["bindings"],
        json!([{ "permissions": ["edit", "view"], "principalLinks": ["/org/demo/gvc/g/identity/i"] }])
    );
    let aws = json!({ "type": "aws", "data": { "accessKey": "AKIA0", "secretKey": "s" } });
    assert_eq!(api.put("~/secret/s", aws)["tags"], json!({ "cpln/aws": "true" }));
}

#[test]
fn extra_defaults_fill_in_and_are_accepted_back() {
    let extra_defaults = ["workload:spec.containers.*.fresh={\"a\":1}", "*:tier=2"].map(|text| text.parse().unwrap());
    let mut api = Fixture::with(Options { extra_defaults: extra_defaults.into(), ..Options::default() });
    let stored = api.put(WORKLOAD, workload(json!({})));
    assert_eq!(json!([stored["spec"]["containers"][0]["fresh"], stored["tier"]]), json!([{ "a": 1 }, 2]));
    assert_eq!(api.status("PUT", WORKLOAD, stored), 200);
    for text in ["workload:a", "a=1", "pod:a=1", "gvc:a.*=1", "gvc:a..b=1", "gvc:a=text"] {
        assert!(text.parse::<crate::ExtraDefault>().is_err(), "{text}");
    }
}
