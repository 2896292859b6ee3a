use std::process::Command;

use serde_json::json;

use crate::harness::*;

#[track_caller]
fn assert_hidden(converted: &Converted) {
    assert!(!converted.committed.to_lowercase().contains("canary"), "{}", converted.committed);
    assert!(!format!("{:?}", converted.findings).contains("canary"), "{:?}", converted.findings);
}

#[test]
fn no_secret_of_the_samples_is_committed_or_quoted() {
    assert_hidden(&convert(KUBERNETES));
    assert_hidden(&convert_with(COMPOSE, &BESIDE_COMPOSE));
}

#[test]
fn a_credential_moves_and_the_program_still_gets_it() {
    for (name, value) in [
        ("DB_PASSWORD", "canary"),
        ("DATABASE_URL", "postgres://app:canary@p$@example.com/app"),
        ("OPTIONS", "--user app --password=canary --verbose"),
        ("WEBHOOK", "https://example.com/hooks/canary0123456789abcdefghij"),
        ("NEO4J_AUTH", "neo4j/canary1-horse"),
        ("DB_PASSWORD_PROD", "canary22"),
        ("DB_PASSWORD", "$CANARY2"),
        ("ANYTHING", "Tr0ub4canary"),
        ("DSN", "app:canary@tcp(example.com:3306)/app"),
        ("REMOTE", "https://canary123@example.com/app.git"),
        ("HEADERS", "Authorization=Basic canary"),
        ("CONFIG", "rails['smtp_password'] = \"canary\""),
        ("VAULT_SECRET_ID", "canary0f-91bc-77de-0a12"),
        ("BASIC_AUTH", "admin:canary"),
        ("X", "jdbc:oracle:thin:scott/canary@example.com:1521/xe"),
        ("X", "Server=example.com;Password=my canary;"),
        ("LICENSE", "canary0123456789abcdefghij/short+rest=="),
    ] {
        let input = json!({"services": {"app": {"image": "app:1", "environment": {name: value.replace('$', "$$")}}}});
        let converted = convert(&input.to_string());
        assert_hidden(&converted);
        assert_eq!(converted.value("app", name), value);
    }
}

#[test]
fn a_value_that_is_a_credential_elsewhere_is_one_here() {
    let input = "services:
      app: {image: 'app:1', command: 'client -pcanary -U postgres', environment: [INNOCENT=$STRIPE_KEY], labels: [note=$STRIPE_KEY]}
      db: {image: 'postgres:17', environment: [ROOT_PASSWORD=canary, POSTGRES_PASSWORD=postgres]}";
    let converted = convert_with(input, &[(".env", "STRIPE_KEY=canary-2")]);
    assert_hidden(&converted);
    assert_eq!(converted.args("app"), ["client", "-pcanary", "-U", "postgres"]);
    assert_eq!(
        (&converted.container("app")["args"][3], converted.value("app", "INNOCENT")),
        (&json!("postgres"), "canary-2".into())
    );
}

#[test]
fn a_probe_gets_its_credential_from_a_real_shell() {
    let test = ["CMD", "printf", "[%s]", "it's", "--password=can'ary $$HOME", "$$HOME"];
    let input = json!({"services": {"app": {"image": "app:1", "environment": {"PASSWORD": "can'ary"}, "healthcheck": {"test": test}}}});
    let converted = convert(&input.to_string());
    assert!(!converted.committed.contains("ary $"));
    let command: Vec<String> =
        serde_json::from_value(converted.container("app")["readinessProbe"]["exec"]["command"].clone()).unwrap();
    let printed =
        Command::new(&command[0]).args(&command[1..]).envs(converted.environment("app")).output().unwrap().stdout;
    assert_eq!(String::from_utf8(printed).unwrap(), "[it's][--password=can'ary $HOME][$HOME]");
}

#[test]
fn a_reference_in_a_credential_still_expands() {
    let converted =
        convert(&deployment("app", "env: [{name: A, value: a}, {name: PASSWORD, value: 'canary$$$(A)!'}]", ""));
    assert_hidden(&converted);
    assert_eq!(converted.value("app", "PASSWORD"), "canary$a!");
}

#[test]
fn each_workload_may_reveal_only_its_own_secrets() {
    let converted = convert(KUBERNETES);
    let policy = converted.get("policy", "g-migrate-secrets");
    assert_eq!(policy["targetLinks"], json!(["//secret/g-db"]));
    assert_eq!(
        policy["bindings"],
        json!([{"permissions": ["reveal"], "principalLinks": ["//gvc/g/identity/migrate"]}])
    );
    assert_eq!(converted.spec("migrate")["identityLink"], "//gvc/g/identity/migrate");
    assert_eq!(converted.names("identity"), ["db", "migrate", "web"]);
}

#[test]
fn configuration_is_committed_unless_it_may_hold_a_credential() {
    let converted =
        |text: &str| convert(&object("v1", "ConfigMap", "c", &format!("data: {{app.conf: {}}}", json!(text))));
    assert!(converted("level = info").committed.contains("level = info"));
    for text in [
        "requirepass canary",
        "USER a IDENTIFIED BY 'canary'",
        "<password>canary</password>",
        "define('DB_PASSWORD', 'canary')",
        "HTTP_Passwd canary",
    ] {
        assert_hidden(&converted(text));
    }
}

#[test]
fn a_password_in_a_command_moves() {
    for command in [
        json!(["redis-cli", "-a", "canary", "ping"]),
        json!(["sh", "-c", "mysqladmin ping -uroot -p'canary' && mkdir -p /data"]),
        json!(["curl", "-u", "admin:canary", "localhost"]),
        json!(["sh", "-c", "T=$(login --password canary); exec app"]),
        json!(["sh", "-c", "T=$(curl -s -u admin:canary localhost)"]),
        json!(["psql", "-c", "ALTER USER a PASSWORD 'canary'"]),
    ] {
        let converted = convert(&service(&format!("command: {command}").replace('$', "$$")));
        assert_hidden(&converted);
        assert_eq!(json!(converted.args("app")), command);
    }
}

#[test]
fn only_plain_settings_leave_an_env_file() {
    let env = "LOG_LEVEL=debug\nREGION=eu-west-1\nHEAP=512m\nWHATEVER=canary7x,db:5432\nCOOKIE_JAR=SWQOKODSQACANARY";
    let converted =
        convert_with("services: {app: {image: 'app:1', env_file: .env}, db: {image: 'app:1'}}", &[(".env", env)]);
    assert_hidden(&converted);
    assert_eq!(
        ["LOG_LEVEL", "REGION", "HEAP"].map(|name| converted.variable("app", name)),
        ["debug", "eu-west-1", "512m"]
    );
    assert_eq!(converted.value("app", "WHATEVER"), "canary7x,db.g.cpln.local:5432");
}

#[test]
fn a_secrets_value_is_one_under_any_key() {
    assert_hidden(&convert(
        &(deployment("app", "args: [-k, canary77]", "") + &object("v1", "Secret", "s", "stringData: {k: canary77}")),
    ));
    let compose = service("command: run -k canary77, secrets: [k]") + "secrets: {k: {file: k}}";
    assert_hidden(&convert_with(&compose, &[("k", "canary77\n")]));
}

#[test]
fn a_key_that_has_swallowed_its_value_is_not_quoted() {
    assert_hidden(&run(job(), &service("DB_PASSWORD=canary: 1, environment: ['TOKEN canary']"), &[]).unwrap());
}

#[test]
fn a_credential_that_cannot_move_takes_its_workload_out_of_git() {
    let probe = "readinessProbe: {httpGet: {port: 80, httpHeaders: [{name: Authorization, value: Bearer canary}]}}";
    assert_hidden(&convert(&deployment("app", probe, "")));
    assert_hidden(&convert(&deployment("app", "livenessProbe: {httpGet: {port: 80, path: '/up?token=canary'}}", "")));
    assert_hidden(&convert(&service("x-cpln: {containers: [{name: a, image: 'a:1', args: [--password, canary]}]}")));
    assert_hidden(&convert(&service(
        "x-cpln: {containers: [{name: a, image: 'a:1', env: [{name: PASSWORD, value: canary}]}]}",
    )));
}

#[test]
fn a_binary_key_gets_a_secret_of_its_own() {
    let pod = deployment(
        "app",
        "volumeMounts: [{name: v, mountPath: /etc/keys}]",
        "volumes: [{name: v, secret: {secretName: keys}}]",
    );
    let converted = convert(&(pod + &object("v1", "Secret", "keys", "data: {store.jks: /u3+7Q==, note: aGk=}")));
    assert_eq!(
        converted.get("secret", "g-keys-store-jks")["data"],
        json!({"encoding": "base64", "payload": "/u3+7Q=="})
    );
    let expected = json!([
        {"uri": "cpln://secret/g-keys.note", "path": "/etc/keys/note"},
        {"uri": "cpln://secret/g-keys-store-jks.payload", "path": "/etc/keys/store.jks"},
    ]);
    assert_eq!(converted.container("app")["volumes"], expected);
}

#[test]
fn a_secret_outside_the_input_keeps_its_name_and_is_an_error() {
    let converted =
        convert(&deployment("app", "env: [{name: A, valueFrom: {secretKeyRef: {name: vault, key: a}}}]", ""));
    assert_eq!(converted.variable("app", "A"), "cpln://secret/vault.a");
    assert_eq!(converted.errors(), ["missing-object spec.template.spec.containers[0].env[0].valueFrom.secretKeyRef"]);
}

#[test]
fn a_file_of_the_host_is_not_read() {
    let converted = convert_with(&service("volumes: ['/etc/shadow:/etc/shadow:ro']"), &[("/etc/shadow", "canary")]);
    assert_eq!(
        (converted.names("secret").len(), converted.errors()),
        (0, vec!["directory-mount volumes[0]".to_owned()])
    );
}

#[test]
fn ciphertext_is_never_taken_for_a_value() {
    let encrypted = "ENC[AES256_GCM,data:YQ==,iv:YQ==,tag:YQ==,type:str]";
    assert!(
        refusal(&object("v1", "Secret", "db", &format!("stringData: {{a: '{encrypted}'}}")), &[]).contains("sops -d")
    );
    assert!(aileron_convert::is_encrypted(&format!("{{kind: secret, data: {{a: '{encrypted}'}}}}")));
    assert!(!aileron_convert::is_encrypted(&format!("{{kind: secret, data: {{a: '{encrypted}', b: plain}}}}")));
}

#[test]
fn ordinary_settings_stay() {
    let variables =
        "AUTH_PROVIDER=auth0, AUTH_DOMAIN=acme.eu.auth0.com, KEYCLOAK_REALM=oauth2proxy, JAVA_OPTS=-Xmx1024m";
    let input = service(&format!("environment: [{variables}], env_file: .env, command: wait-for -h mysql -p 3306"));
    assert_eq!(convert_with(&input, &[(".env", "SMTP_HOST=smtp.office365.com")]).names("secret"), [""; 0]);
}
