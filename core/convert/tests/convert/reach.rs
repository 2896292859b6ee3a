//! Who can reach what.

use serde_json::{Value, json};

use crate::harness::*;

fn callers(converted: &Converted, workload: &str) -> String {
    let internal = &converted.spec(workload)["firewallConfig"]["internal"];
    let links =
        internal["inboundAllowWorkload"].as_array().unwrap_or(&vec![internal["inboundAllowType"].clone()]).clone();
    links.iter().map(|link| link.as_str().unwrap().rsplit('/').next().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_published_port_is_public_only_for_http() {
    for ports in
        ["'8080:80'", "'8086:8080'", "3000", "'0.0.0.0:80:80'", "'[::]:80:80'", "{target: 80}", "'8000-8001:8000-8001'"]
    {
        let converted = convert(&service(&format!("ports: [{ports}]")));
        assert_eq!(
            (converted.inbound("app"), &converted.container("app")["ports"][0]["protocol"]),
            (&json!(["0.0.0.0/0"]), &json!("http"))
        );
    }
    let closed = [
        "'127.0.0.1:80:80'",
        "'[::1]:80:80'",
        "'192.168.1.2:80:80'",
        "{target: 80, host_ip: 127.0.0.2}",
        "'80:5432'",
        "'6379:7000'",
        "9229",
        "443",
    ];
    for ports in closed {
        let converted = convert(&service(&format!("ports: [{ports}]")));
        assert_eq!((converted.inbound("app"), converted.rule("not-public").len()), (&Value::Null, 1), "{ports}");
    }
    for image in [
        "image: 'docker.io/bitnami/redis-cluster:7'",
        "image: 'php:8-fpm'",
        "build: {dockerfile_inline: FROM minio/minio}",
    ] {
        assert_eq!(
            convert(&format!("services: {{app: {{{image}, ports: [9000]}}}}")).inbound("app"),
            &Value::Null,
            "{image}"
        );
    }
}

#[test]
fn the_public_port_comes_first_since_only_that_is_served() {
    let converted = convert(&service("ports: ['127.0.0.1:9000:9000', '5432:5432', '9001:9001', '80:8080']"));
    assert_eq!(converted.container("app")["ports"][0], json!({"number": 8080, "protocol": "http"}));
}

#[test]
fn networks_become_lists_of_callers() {
    let converted = convert_with(COMPOSE, &BESIDE_COMPOSE);
    assert_eq!(
        ["db", "proxy", "shop-api"].map(|name| callers(&converted, name)),
        ["cache db shop-api", "proxy shop-api", "same-gvc"]
    );
    let outbound = |name| converted.spec(name)["firewallConfig"]["external"]["outboundAllowCIDR"].clone();
    assert_eq!([outbound("db"), outbound("shop-api")], [Value::Null, json!(["0.0.0.0/0"])]);
    assert_eq!(callers(&convert(&service("network_mode: none")), "app"), "none");
}

fn web_with(service: &str, metadata: &str, rest: &str) -> Converted {
    let service = service_of("web", "web", &format!("ports: [{{port: 80, targetPort: 8080}}], {service}"));
    convert(
        &[&deployment("web", "", ""), &service.replace("name: web}", &format!("name: web, {metadata}}}")), rest]
            .concat(),
    )
}

fn ingress(metadata: &str, spec: &str, host: &str) -> String {
    let rule =
        format!("{{host: '{host}', http: {{paths: [{{backend: {{service: {{name: web, port: {{number: 80}}}}}}}}]}}}}");
    object(
        "networking.k8s.io/v1",
        "Ingress",
        &format!("web, {metadata}"),
        &format!("spec: {{rules: [{rule}], {spec}}}"),
    )
}

#[test]
fn a_load_balancer_is_as_open_as_it_was() {
    let internal = "annotations: {service.beta.kubernetes.io/aws-load-balancer-scheme: internal}";
    for (service, metadata, inbound) in [
        ("type: LoadBalancer", "", json!(["0.0.0.0/0"])),
        ("type: LoadBalancer, loadBalancerSourceRanges: [203.0.113.0/24]", "", json!(["203.0.113.0/24"])),
        ("type: LoadBalancer", internal, Value::Null),
        (
            "type: LoadBalancer",
            "annotations: {service.beta.kubernetes.io/azure-load-balancer-internal: 'true'}",
            Value::Null,
        ),
        (
            "type: LoadBalancer",
            "annotations: {service.beta.kubernetes.io/aws-load-balancer-type: external}",
            Value::Null,
        ),
        ("type: LoadBalancer, loadBalancerIP: 10.0.0.5", "", Value::Null),
        (
            "type: LoadBalancer",
            "annotations: {service.beta.kubernetes.io/do-loadbalancer-network: INTERNAL}",
            Value::Null,
        ),
        ("type: LoadBalancer", "annotations: {metallb.universe.tf/loadBalancerIPs: 192.168.1.5}", Value::Null),
        (
            "type: LoadBalancer",
            "annotations: {load-balancer.hetzner.cloud/use-private-ip: 'true', author: me}",
            json!(["0.0.0.0/0"]),
        ),
        ("type: NodePort", "", Value::Null),
        ("", "", Value::Null),
    ] {
        assert_eq!(*web_with(service, metadata, "").inbound("web"), inbound, "{service} {metadata}");
    }
}

#[test]
fn an_ingress_is_as_open_as_it_was() {
    let annotation = |text| format!("annotations: {{nginx.ingress.kubernetes.io/{text}}}");
    for (ingress, inbound, domains) in [
        (ingress("", "", "a.example.com"), json!(["0.0.0.0/0"]), 1),
        (ingress("", "", ""), json!(["0.0.0.0/0"]), 0),
        (
            ingress(&annotation("whitelist-source-range: '203.0.113.1/32, 203.0.113.2/32'"), "", "a.example.com"),
            json!(["203.0.113.1/32", "203.0.113.2/32"]),
            1,
        ),
        (ingress(&annotation("auth-url: 'https://login.example.com'"), "", "a.example.com"), Value::Null, 0),
        (ingress("", "ingressClassName: nginx-internal", "a.example.com"), Value::Null, 0),
        (ingress("", "ingressClassName: alb", "a.example.com"), Value::Null, 0),
        (
            ingress(
                "annotations: {alb.ingress.kubernetes.io/scheme: internet-facing}",
                "ingressClassName: alb",
                "a.example.com",
            ),
            json!(["0.0.0.0/0"]),
            1,
        ),
        (ingress(&annotation("enable-global-auth: 'false'"), "", "a.example.com"), json!(["0.0.0.0/0"]), 1),
        (
            ingress("", "", "a.example.com")
                + &ingress(&annotation("auth-type: basic"), "", "a.example.com").replacen(
                    "name: web",
                    "name: admin",
                    1,
                ),
            Value::Null,
            0,
        ),
        (
            ingress("annotations: {cert-manager.io/private-key-algorithm: ECDSA}", "", "a.example.com"),
            json!(["0.0.0.0/0"]),
            1,
        ),
        (
            ingress("", "", "a.example.com").replace("[{backend", "[{path: /api, backend")
                + &ingress("", "", "web.local").replacen("name: web", "name: admin", 1),
            Value::Null,
            0,
        ),
        (ingress("", "", "web.corp.internal"), Value::Null, 0),
    ] {
        let converted = web_with("", "", &ingress);
        assert_eq!((converted.inbound("web"), converted.names("domain").len()), (&inbound, domains), "{ingress}");
    }
}

#[test]
fn routes_go_from_the_most_exact_to_the_least() {
    let rule = |path, backends| format!("{{matches: [{{path: {path}}}], backendRefs: [{backends}]}}");
    let (one, two) = ("{name: web, port: 80}", "{name: next, port: 80, weight: 1}, {name: web, port: 80, weight: 3}");
    let rules =
        [rule("{value: /}", two), rule("{value: /api/}", one), rule("{type: Exact, value: /a.json}", one)].join(", ");
    let route = object(
        "gateway.networking.k8s.io/v1",
        "HTTPRoute",
        "web",
        &format!("spec: {{parentRefs: [{{name: edge}}], hostnames: [a.example.com], rules: [{rules}]}}"),
    );
    let rest = [deployment("next", "", ""), service_of("next", "next", "ports: [{port: 80}]"), route].concat();
    let converted = web_with("", "", &rest);
    let (web, canaries) =
        ("//gvc/g/workload/web", json!([{"workloadLink": "//gvc/g/workload/next", "port": 80, "weight": 25}]));
    let expected = json!([
        {"regex": r"^/a\.json$", "workloadLink": web, "port": 8080},
        {"prefix": "/api/", "workloadLink": web, "port": 8080},
        {"prefix": "/", "workloadLink": web, "port": 8080, "canaries": canaries},
    ]);
    assert_eq!(converted.get("domain", "a.example.com")["spec"]["ports"][0]["routes"], expected);

    let of_mesh = web_with("", "", &rest.replace("{name: edge}", "{kind: Service, name: web}"));
    assert_eq!((of_mesh.inbound("web"), of_mesh.names("domain").len()), (&Value::Null, 0));
}

#[test]
fn a_call_needs_the_leave_of_both_policies() {
    let policy = |name, spec: &str| object("networking.k8s.io/v1", "NetworkPolicy", name, &format!("spec: {{{spec}}}"));
    let rest = [
        deployment("db", "", ""),
        deployment("jailed", "", ""),
        policy("deny", "podSelector: {}"),
        policy(
            "db",
            "podSelector: {matchLabels: {app: db}}, ingress: [{from: [{podSelector: {matchExpressions: [{key: app, operator: NotIn, values: [db]}]}}]}]",
        ),
        policy(
            "jail",
            "podSelector: {matchLabels: {app: jailed}}, policyTypes: [Egress], egress: [{ports: [{port: 53, protocol: UDP}]}]",
        ),
    ];
    let converted = web_with("type: LoadBalancer", "", &rest.concat());
    assert_eq!(["db", "web"].map(|name| callers(&converted, name)), ["web", "none"]);
    assert_eq!(
        (converted.inbound("web"), &converted.spec("jailed")["firewallConfig"]["external"]),
        (&Value::Null, &Value::Null)
    );
}

#[test]
fn a_load_balancers_own_port_and_name_count_too() {
    for ports in ["{port: 5432, targetPort: 15432}", "{port: 22, targetPort: 8080}", "{name: http-metrics, port: 9102}"]
    {
        let input =
            deployment("web", "", "") + &service_of("web", "web", &format!("type: LoadBalancer, ports: [{ports}]"));
        assert_eq!(convert(&input).inbound("web"), &Value::Null, "{ports}");
    }
}

#[test]
fn a_policy_narrows_a_public_port_by_the_rules_for_that_port() {
    let (office, balancer, routed) =
        ("{ipBlock: {cidr: 203.0.113.0/24}}", "type: LoadBalancer", &*ingress("", "", "a.example.com"));
    let namespace = |name| format!("{{from: [{{namespaceSelector: {{matchLabels: {{name: {name}}}}}}}]}}");
    for (service, ingress, rules, inbound) in [
        (
            balancer,
            "",
            format!("{{ports: [{{port: 9100}}]}}, {{from: [{office}], ports: [{{port: 8080}}]}}"),
            json!(["203.0.113.0/24"]),
        ),
        (
            "type: LoadBalancer, loadBalancerSourceRanges: [203.0.0.0/8]",
            "",
            format!("{{from: [{office}]}}"),
            json!(["203.0.113.0/24"]),
        ),
        (balancer, "", "{ports: [{port: 8000, endPort: 9000}]}".to_owned(), json!(["0.0.0.0/0"])),
        (balancer, "", "{ports: [{port: 8080, protocol: UDP}]}".to_owned(), Value::Null),
        ("", routed, namespace("monitoring"), Value::Null),
        ("", routed, namespace("ingress-nginx"), json!(["0.0.0.0/0"])),
        ("", routed, "{from: [{ipBlock: {cidr: 10.0.0.0/8}}]}".to_owned(), json!(["0.0.0.0/0"])),
    ] {
        let policy = object(
            "networking.k8s.io/v1",
            "NetworkPolicy",
            "p",
            &format!("spec: {{podSelector: {{}}, ingress: [{rules}]}}"),
        );
        assert_eq!(*web_with(service, "", &(policy + ingress)).inbound("web"), inbound, "{rules}");
    }
}

#[test]
fn nginxs_annotations_shape_the_route() {
    for (annotation, path, route, protocol) in [
        ("rewrite-target: /$2", "/api(/|$)(.*)", json!({"prefix": "/api/", "replacePrefix": "/"}), "http"),
        ("rewrite-target: /", "/", json!({"prefix": "/"}), "http"),
        ("use-regex: 'true'", "/v[0-9]+", json!({"regex": "(?:/v[0-9]+).*"}), "http"),
        ("backend-protocol: GRPC", "/", json!({"prefix": "/"}), "grpc"),
    ] {
        let ingress =
            ingress(&format!("annotations: {{nginx.ingress.kubernetes.io/{annotation}}}"), "", "a.example.com");
        let converted =
            web_with("", "", &ingress.replace("[{backend", &format!("[{{path: '{path}', pathType: Prefix, backend")));
        let mut written = converted.get("domain", "a.example.com")["spec"]["ports"][0]["routes"][0].clone();
        written.as_object_mut().unwrap().retain(|key, _| key != "workloadLink" && key != "port");
        assert_eq!((written, &converted.container("web")["ports"][0]["protocol"]), (route, &json!(protocol)));
        assert_eq!(converted.errors(), [""; 0]);
    }
}
