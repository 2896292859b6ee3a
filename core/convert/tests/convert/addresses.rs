use serde_json::json;

use crate::harness::*;

/// What a variable of a service beside `db` and `redis` becomes.
fn beside_services(name: &str, value: &str) -> String {
    let input = json!({"services": {
        "app": {"image": "app:1", "environment": {name: value}},
        "db": {"image": "postgres:17"},
        "redis": {"image": "redis:7", "container_name": "my_cache"},
    }});
    convert(&input.to_string()).value("app", name).replace(".g.cpln.local", "!")
}

#[test]
fn a_name_is_rewritten_wherever_it_is_a_host() {
    for (name, before, after) in [
        ("X", "db:5432", "db!:5432"),
        ("X", "postgres://db:db@db/db?application_name=db", "postgres://db:db@db!/db?application_name=db"),
        ("X", "redis://:1234@my_cache:6379/0", "redis://:1234@redis!:6379/0"),
        ("X", "jdbc:postgresql://DB:5432,db:5433/db", "jdbc:postgresql://db!:5432,db!:5433/db"),
        ("X", "A://db:1000,B://redis:2000", "A://db!:1000,B://redis!:2000"),
        ("X", "app:pw@tcp(db:3306)/db", "app:pw@tcp(db!:3306)/db"),
        ("X", "Server=db,1433;Database=db;User Id=db", "Server=db!,1433;Database=db;User Id=db"),
        ("X", "host=db dbname=db", "host=db! dbname=db"),
        ("X", r#"{"host": "db", "user": "db"}"#, r#"{"host": "db!", "user": "db"}"#),
        ("X", "until nc -z db 5432; do sleep 1; done", "until nc -z db! 5432; do sleep 1; done"),
        ("X", "psql -h db -U db", "psql -h db! -U db"),
        ("X", "Server=tcp:db,1433;", "Server=tcp:db!,1433;"),
        ("X", "Data Source=db;Catalog=db", "Data Source=db!;Catalog=db"),
        ("X", "redis,abortConnect=false", "redis!,abortConnect=false"),
        ("X", "dns:///db:8000", "dns:///db!:8000"),
        ("X", "psql -hdb; curl -s redis/health", "psql -hdb!; curl -s redis!/health"),
        (
            "X",
            "reverse_proxy db\ntargets: ['db']\nhosts:\n  - db\n  - redis\nnames:\n  - db",
            "reverse_proxy db!\ntargets: ['db!']\nhosts:\n  - db!\n  - redis!\nnames:\n  - db",
        ),
        ("DB_HOST_NAME", "db", "db!"),
        ("SEED_HOSTS", "db redis app", "db! redis! app!"),
        ("PGHOST", "db", "db!"),
        ("CACHE_SERVERS", "db, redis", "db!, redis!"),
    ] {
        assert_eq!(beside_services(name, before), after);
    }
}

#[test]
fn and_nowhere_else() {
    for (name, value) in [
        ("DB_USER", "db"),
        ("DB_PASSWORD", "db:5432"),
        ("CACHE_DRIVER", "redis"),
        ("X", "redis:7"),
        ("X", "library/redis:7000"),
        ("BASE_IMAGE", "redis:2024"),
        ("X", "s3://db/key"),
        ("X", "https://example.com/db:5432"),
        ("X", "https://db.example.com:5432"),
        ("X", "my-db:5432"),
        ("X", "copy db 1000 times"),
        ("X", "chown -R redis:1000 /data; chown redis:1000 /run"),
        ("cluster.initial_master_nodes", "db,redis"),
        ("X", "curl -o db example.com; npm install @db/core"),
        ("HOSTNAME", "app"),
    ] {
        assert_eq!(beside_services(name, value), value);
    }
}

#[test]
fn a_service_gets_the_ports_that_it_is_called_on() {
    let converted = convert(
        "services:
          app: {image: 'app:1', environment: [A=http://api:8000, API_HOST=api, API_PORT=9000, B=http://other/]}
          api: {image: 'api:1'}
          other: {image: 'api:1'}
          bound: {image: 'api:1', command: serve --bind 0.0.0.0:7000}",
    );
    assert_eq!(
        converted.container("api")["ports"],
        json!([{"number": 8000, "protocol": "http"}, {"number": 9000, "protocol": "tcp"}])
    );
    assert_eq!(converted.container("other")["ports"][0]["number"], 80);
    assert_eq!(converted.container("bound")["ports"][0]["number"], 7000);
    assert_eq!(converted.rule("rewritten-address").len(), 3);
}

#[test]
fn a_call_that_cannot_work_is_an_error() {
    let converted = convert(
        "services:
          app: {image: 'app:1', environment: [API_HOST=api, B=http://host.docker.internal:3000, C=http://metrics:9090]}
          api: {image: 'api:1'}
          metrics: {image: 'api:1'}",
    );
    assert_eq!(
        converted.errors(),
        ["unchecked-address environment.API_HOST", "unchecked-address environment.B", "unsupported environment.C"]
    );
}

#[test]
fn an_address_to_listen_on_stays_one() {
    let converted = convert(&service("environment: [LISTENERS=IN://app:9092, ADVERTISED_LISTENERS=IN://app:9092]"));
    assert_eq!(converted.variable("app", "LISTENERS"), "IN://0.0.0.0:9092");
    assert_eq!(converted.variable("app", "ADVERTISED_LISTENERS"), "IN://app.g.cpln.local:9092");
}

#[test]
fn a_mounted_file_is_rewritten_and_an_upstream_block_keeps_its_name() {
    let converted = convert_with(COMPOSE, &BESIDE_COMPOSE);
    let expected = BESIDE_COMPOSE[0].1.replace("api:3000", "shop-api.g.cpln.local:3000");
    assert_eq!(converted.get("secret", "g-nginx-conf")["data"]["payload"], expected);
}

#[test]
fn a_services_port_is_mapped_in_every_form() {
    let converted = convert(KUBERNETES);
    assert_eq!(converted.value("web", "CART_URL"), "http://cart-api.g.cpln.local:8080/items");
    assert_eq!(
        [converted.value("web", "CART_HOST"), converted.value("web", "CART_PORT")],
        ["cart-api.g.cpln.local", "8080"]
    );
    assert_eq!(converted.value("web", "DATABASE_URL"), "postgres://shop:canary-database@db.g.cpln.local:5432/shop");

    let without_port = convert(&KUBERNETES.replace(", CART_PORT: \"80\"", ""));
    assert!(without_port.errors().contains(&"unchecked-address data.CART_HOST".to_owned()));
}

#[test]
fn each_namespace_has_its_own_names() {
    let variables =
        "env: [{name: OWN, value: 'db:80'}, {name: OTHER, value: 'db.b:80'}, {name: MAIL_HOST, value: mail}]";
    let in_namespace = |namespace| {
        let mail = object("v1", "Service", "mail", "spec: {type: ExternalName, externalName: smtp.example.com}");
        let objects = [deployment("db", variables, ""), service_of("db", "db", "ports: [{port: 80}]"), mail].concat();
        objects.replace("metadata: {name", &format!("metadata: {{namespace: {namespace}, name"))
    };
    let converted = convert(&(in_namespace("a") + &in_namespace("b")));
    let values = ["OWN", "OTHER", "MAIL_HOST"].map(|name| converted.variable("db-a", name));
    assert_eq!(values, ["db-a.g.cpln.local:80", "db-b.g.cpln.local:80", "smtp.example.com"]);
}

#[test]
fn a_replica_keeps_a_name_of_its_own() {
    let set = deployment("etcd", "args: ['--peers=http://etcd-1.peers.default.svc.cluster.local:2380']", "");
    let set = set
        .replace("Deployment", "StatefulSet")
        .replace("spec: {template", "spec: {replicas: 3, serviceName: peers, template");
    let converted = convert(&(set + &service_of("peers", "etcd", "clusterIP: None, ports: [{port: 2380}]")));
    assert_eq!(converted.args("etcd"), ["--peers=http://etcd-1.etcd:2380"]);
}

#[test]
fn a_data_store_gets_its_own_port_beside_that_of_its_console() {
    let converted = convert("services: {mq: {image: 'rabbitmq:4-management', ports: ['15672:15672']}}");
    assert_eq!(converted.container("mq")["ports"][1]["number"], 5672);
}

#[test]
fn a_real_domain_and_a_file_of_data_are_kept() {
    let seed = "INSERT INTO links VALUES ('http://app/x');";
    let input = service(
        "hostname: git.example.com, environment: [URL=https://git.example.com], volumes: ['./seed.sql:/init/seed.sql']",
    );
    let converted = convert_with(&input, &[("seed.sql", seed)]);
    assert_eq!(converted.variable("app", "URL"), "https://git.example.com");
    assert_eq!(converted.get("secret", "g-seed-sql")["data"]["payload"], seed);
    assert_eq!(converted.rule("unchecked-address").len(), 2);
}

/// The StatefulSet `set`, with these variables, beside a Service `api` that leads from port 80 to 3000.
fn in_cluster(variables: &str, rest: &str) -> Converted {
    let own = "{name: NS, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}, {name: POD, value: set-0}";
    let set = deployment("set", &format!("env: [{own}, {variables}], {rest}"), "").replace("Deployment", "StatefulSet");
    let alias =
        object("v1", "Service", "alias", "spec: {type: ExternalName, externalName: api.default.svc.cluster.local}");
    let api = service_of("api", "api", "ports: [{port: 80, targetPort: 3000}, {port: 9100}]");
    convert(
        &[
            set,
            service_of("peers", "set", "clusterIP: None, ports: [{port: 7800}]"),
            deployment("api", "", ""),
            api,
            alias,
        ]
        .concat(),
    )
}

#[test]
fn an_address_that_is_put_together_is_rewritten() {
    for (before, after) in [
        ("$(POD).peers.$(NS).svc.cluster.local:7800", "set-0.set:7800"),
        ("http://api.$(NS)/x", "http://api.g.cpln.local:3000/x"),
        ("-Ddns.query=peers.default.svc.cluster.local", "-Ddns.query=set.g.cpln.local"),
        ("alias:80", "api.g.cpln.local:3000"),
    ] {
        assert_eq!(in_cluster(&format!("{{name: X, value: '{before}'}}"), "").value("set", "X"), after);
    }
    assert_eq!(
        in_cluster("", "args: [--host, api, --port, '80']").args("set"),
        ["--host", "api.g.cpln.local", "--port", "3000"]
    );
}

#[test]
fn a_port_that_cannot_be_rewritten_is_an_error() {
    for variables in [
        "{name: X, value: '$(API_SERVICE_HOST):$(API_SERVICE_PORT)'}",
        "{name: API_HOST, value: api}",
        "{name: SERVER, value: api}, {name: PORT, value: '80'}",
        "{name: API_HOST, value: api}, {name: API_PORT, value: '80'}, {name: X, value: 'http://$(API_HOST)/x'}",
    ] {
        let errors = in_cluster(variables, "").errors();
        assert!(errors.len() == 1 && errors[0].starts_with("unchecked-address"), "{variables}: {errors:?}");
    }
}

#[test]
fn a_mounted_file_is_read_as_what_it_is() {
    let files = [
        ("a.properties", "binder.brokers=db:9092\nlisten=app:8000"),
        ("a.js", "const server = db; connect({host: 'db'})"),
    ];
    let input = service("volumes: ['./a.properties:/etc/a.properties', './a.js:/etc/a.js']") + "  db: {image: 'db:1'}";
    let converted = convert_with(&input, &files);
    let texts = ["g-a-properties", "g-a-js"].map(|name| &converted.get("secret", name)["data"]["payload"]);
    assert_eq!(
        texts,
        [
            "binder.brokers=db.g.cpln.local:9092\nlisten=0.0.0.0:8000",
            "const server = db; connect({host: 'db.g.cpln.local'})"
        ]
    );
}

#[test]
fn a_probe_checks_its_own_replica() {
    let converted = convert(&service("healthcheck: {test: [CMD, check, 'http://app:8000/up', -h, app]}"));
    assert_eq!(
        converted.container("app")["readinessProbe"]["exec"]["command"],
        json!(["check", "http://localhost:8000/up", "-h", "localhost"])
    );
}
