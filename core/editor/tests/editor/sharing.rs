//! Files without their secret values.

use aileron_protocol::editor::{EditorAnswer, Question};
use aileron_protocol::report::File;

use crate::{ACCESS, Folder, WEB};

fn shared(files: &[(&str, &str)]) -> Vec<File> {
    let given =
        files.iter().map(|(path, text)| File { path: path.to_string(), text: text.to_string(), is_private: false });
    let EditorAnswer::Files(files) = Folder::of(files).ask(Question::WithoutSecrets(given.collect())) else { panic!() };
    files
}

#[test]
fn only_the_values_go() {
    let compose = "services:\n  db:\n    secrets: [db-password]\n    environment: {PASSWORD_FILE: /run/secrets/db-password, TOKEN: '${TOKEN}'}\n";
    let template = "kind: secret\nname: {{ .Release.Name }}\ndata:\n  password: {{ .Values.password | quote }}\n  b: ${{ secrets.B }}\n";
    let files = shared(&[("access.yaml", ACCESS), ("web.yaml", WEB), ("compose.yaml", compose), ("t.yaml", template)]);
    assert_eq!(
        files[0].text,
        ACCESS.replace("canary-hunter2", "(sensitive)").replace(": shop\n  p", ": (sensitive)\n  p")
    );
    assert_eq!(Vec::from_iter(files[1..].iter().map(|file| &file.text)), [WEB, compose, template]);
    assert_eq!(Vec::from_iter(files.iter().map(|file| file.is_private)), [true, false, false, false]);
    assert_eq!(shared(&[("access.yaml", &files[0].text)])[0].text, files[0].text);
}

#[test]
fn names_references_and_a_templates_logic_stay() {
    let compose =
        "services:\n  wordpress:\n    image: wordpress:6\n    environment: [WORDPRESS_DB_PASSWORD=wordpress]\n";
    assert_eq!(shared(&[("compose.yaml", compose)])[0].text, compose.replace("=wordpress", "=(sensitive)"));
    for (path, text) in [
        ("values.schema.json", include_str!("../../../../charts/web-app/values.schema.json")),
        ("web.yaml", include_str!("../../../../examples/rails-app/manifests/web.yaml")),
        ("values.yaml", "auth:\n  existingSecret: postgres\n  secret: {name: db, key: password, enabled: true}\n"),
        (
            "t.yaml",
            "kind: secret\ndata:\n  a: {{ required \"set it\" .Values.a | b64enc }}\n  b: {{ printf \"%s.x\" .Release.Name }}\n",
        ),
        (
            "a.yaml",
            "kind: Pod\nspec: {env: [{name: A, valueFrom: {secretKeyRef: {name: db, key: url}}}], volumes: [{secret: {secretName: db}}]}",
        ),
        (
            "compose.yaml",
            "services:\n  token-service:\n    image: a:1\n    command: mysqladmin ping --password=\"$$(cat /run/a)\" --silent\n",
        ),
    ] {
        assert_eq!(shared(&[(path, text)])[0].text, text);
    }
}

#[test]
fn a_secret_goes_however_it_is_written() {
    let env = |variable: &str| WEB.replace("{name: PASSWORD, value: 'cpln://secret/db.password'}", variable);
    for (path, text) in [
        ("a.yaml", "kind: secret\ntype: opaque\ndata: {payload: canary}"),
        ("a.yaml", "kind: secret\ndata:\n  key: |\n    first\n    canary\n"),
        ("a.yaml", "kind: secret\ndata:\n  key: \"first\n    canary"),
        ("a.yaml", "kind: secret\ndata:\n  key:canary\n"),
        ("a.yaml", "kind: secret\ndata: {key: a,canary}\n"),
        ("a.yaml", "kind: secret\ndata:\n  a: b\n     key: canary\n"),
        ("a.yaml", "kind: secret\ndata:\nkey: canary\n"),
        ("a.yaml", "kind: secret\ndata:\n  key: new\n  # key: canary\n"),
        ("a.yaml", "# kind: secret\n# data:\n#   key: canary\n"),
        ("a.yaml", "kind: secrte\ndtaa: {key: canary}"),
        ("a.yaml", "name: x\ndata: {key: canary}"),
        ("a.yaml", "kind: secret\ntags: {a: &v canary}\ndata: {key: *v}"),
        ("a.yaml", "apiVersion: v1\nkind: Secret\nstringData: {key: canary}"),
        (
            "a.json",
            "{\"kind\":\"List\",\"items\":[{\"apiVersion\":\"v1\",\"kind\":\"Secret\",\"data\":{\"key\":\"canary\"}}]}",
        ),
        ("a.yaml", "kind: secret\ndata: {key: {{ .Values.key | default \"canary\" }}}"),
        ("a.yaml", "kind: identity\ntags: {aileron.cpln.io/sensitive-fields: description}\ndescription: canary"),
        ("a.yaml", &env("{name: DB_PASSWORD, value: canary}")),
        ("a.yaml", &env("{value: 'postgres://app:canary@db/app', name: URL}")),
        ("a.yaml", &env("{name: A, value: b}\n      args: [--password, canary]")),
        ("a.yaml", &format!("{}---\n{}", ACCESS, env("{name: A, value: canary-hunter2} # canary-hunter2"))),
        ("a.yaml", "# password: canary\nkind: identity"),
        ("compose.yaml", "services: {db: {environment: {POSTGRES_PASSWORD: canary}}}"),
        ("compose.yaml", "services:\n  db:\n    environment:\n      - POSTGRES_PASSWORD=two canary\n"),
        ("compose.yaml", "services: {db: {environment: {POSTGRES_PASSWORD: '${PASSWORD:-canary}'}}}"),
        ("values.yaml", "db:\n  auth: {password: canary}\n"),
        ("values.yaml", "secrets:\n  STRIPE: canary\n"),
        ("values.yaml", "secrets:\n  db:\n    url: canary\n"),
        ("values.yaml", "secretEnv: {STRIPE: canary}"),
        ("values.yaml", "adminPassword: {value: canary}"),
        ("values.yaml", "tokens: [canary]"),
        ("t.yaml", "{{- $password := \"canary\" }}\nkind: identity"),
        ("t.yaml", "kind: secret\ndata:\n  file: |\n    user {{ .Values.user }}\n    key canary\n"),
        ("kustomization.yaml", "secretGenerator:\n- name: a\n  literals: [stripe=canary]"),
        ("compose.yaml", "secrets: {a: {content: canary}}"),
        ("compose.yaml", "services: {a: {environment: {DSN: 'root:canary@tcp(db:3306)/x'}}}"),
        ("compose.yaml", "services: {a: {environment: [NEO4J_AUTH=neo4j/canary]}}"),
        ("compose.yaml", "services: {a: {healthcheck: {test: [CMD, redis-cli, -a, canary, ping]}}}"),
        ("compose.yaml", "services: {a: {healthcheck: {test: [CMD, mysqladmin, ping, -pcanary]}}}"),
        (".env", "Y_PASSWORD=ab: canary\n"),
        ("aileron.yaml", "vars: {apiToken: canary}"),
        (".env", "A=1\nexport API_TOKEN=\"canary\"\nB=2\n"),
        (".env", "# a comment\nDB_PASSWORD=first#canary\n"),
        ("db/password.txt", "canary\n"),
        ("tls.key", "-----BEGIN PRIVATE KEY-----\nAAAAAAAAAAAAAAAAAAAAAAAAcanary\n-----END PRIVATE KEY-----\n"),
    ] {
        let file = &shared(&[(path, text)])[0];
        assert!(file.is_private && !file.text.contains("canary"), "{}", file.text);
    }
    let files = shared(&[("compose.yaml", "secrets: {a: {file: ./db/a.txt}}"), ("db/a.txt", "two words\n")]);
    assert_eq!(files[1].text, "(sensitive)\n");
}
