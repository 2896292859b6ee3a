//! A secret is shown nowhere: in no change, finding, export or program.

use aileron_commands::export::{self, Format, Output};
use aileron_commands::{from_terraform, query, start};
use aileron_manifest::change::{Change, Side};
use aileron_manifest::diff::diff;
use aileron_manifest::redact::{MASK, Secrets};
use aileron_manifest::render::{Form, render};
use aileron_manifest::resource::Resource;
use aileron_model::path::{FieldPath, Step};
use aileron_protocol::command::{ExportTask, Input, RenderTask, Syntax, Target};
use aileron_protocol::policy::{Answer, Call, Capabilities, LoadedPolicy, PolicySet, State};
use aileron_protocol::report::Notice;
use aileron_protocol::{Completion, Effect, Job, JobError, Source, Task};
use aileron_provider::Language;
use aileron_reconcile::reconcile::Api;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use sha2::Digest;

use crate::driver::{answered, drive, file, minimal_input};
use crate::lint::{check, job};
use crate::operator::admit;
use crate::script::describe;
use crate::{reading, resource, resources};

fn workload(container: &str) -> String {
    format!("---\n{{kind: workload, name: web, spec: {{containers: [{{name: main, image: 'a:1', {container}}}]}}}}\n")
}

fn dictionary(data: &str) -> String {
    format!("---\n{{kind: secret, name: s, type: dictionary, data: {{{data}}}}}\n")
}

fn secrets_of(text: &str) -> Secrets {
    Secrets::of(&resources(text))
}

fn changes(before: &str, after: &str, secrets: &Secrets) -> String {
    let [before, after] = [before, after].map(|container| resource(&workload(container)));
    let mut changes = diff(&before.fields, &after.fields, &after.id);
    for change in &mut changes {
        secrets.mask_change(change);
    }
    changes.iter().map(describe).collect::<Vec<_>>().join("; ").replace("spec.containers[main].", "")
}

#[test]
fn a_word_of_the_orgs_name_is_not_masked_since_that_would_give_it_away() {
    let mut stored = resource(&dictionary("password: orchard, key: windmill"));
    stored.id.org = "orchard-labs".to_owned();
    let mut secrets = Secrets::default();
    secrets.add(&stored.id, &stored.fields);
    assert_eq!(secrets.mask("/org/orchard-labs windmill"), "/org/orchard-labs (sensitive)");
}

#[test]
fn a_diff_masks_credentials_on_either_side_and_shows_the_rest() {
    for (before, after, expected) in [
        ("env: [{name: DB_PASSWORD, value: abc}]", "env: []", "env[DB_PASSWORD].value: *** > -"),
        (
            "env: [{name: TOKEN, value: abc}]",
            "env: [{name: TOKEN, value: 'cpln://secret/s.a'}]",
            r#"env[TOKEN].value: *** > "cpln://secret/s.a""#,
        ),
        (
            "env: [{name: URL, value: 'pg://u:a@old/x'}]",
            "env: [{name: URL, value: 'pg://u:a@new/x'}]",
            r#"env[URL].value: "pg://u:(sensitive)@old/x" > "pg://u:(sensitive)@new/x""#,
        ),
        ("command: 'psql pg://u:a@h'", "command: 'psql pg://u:b@h'", "command: *** > ***"),
        (
            "args: [--password=a]",
            "args: [--password, b, -v]",
            r#"args: ["--password=(sensitive)"] > ["--password","(sensitive)","-v"]"#,
        ),
        (
            "env: [{name: TOKEN_TTL, value: '1'}]",
            "env: [{name: TOKEN_TTL, value: '2'}]",
            r#"env[TOKEN_TTL].value: "1" > "2""#,
        ),
    ] {
        assert_eq!(changes(before, after, &Secrets::default()), expected);
    }
}

#[test]
fn another_resources_secret_is_masked_with_the_value_that_it_replaces() {
    let secrets = secrets_of(&dictionary("a: canary-new, url: 'https://u:pw@canary.example/hook'"));
    assert_eq!(changes("args: [-p, canary-old]", "args: [-p, canary-new]", &secrets), "args: *** > ***");
    assert_eq!(changes("", "command: 'https://u:pw@canary.example/hook'", &secrets), "command: - > ***");
    let path = FieldPath(vec![Step::Field("env".into()), Step::Item("canary-new".into())]);
    let mut change = Change { path, before: Side::Absent, after: Side::Hidden, immutable: false };
    secrets.mask_change(&mut change);
    assert_eq!(change.path.to_string(), r#"env["(sensitive)"]"#);
}

#[test]
fn the_digest_of_a_secret_is_masked_even_if_it_is_cut_short() {
    let secrets = secrets_of(&dictionary("a: canary-1"));
    let hex = |digest: &[u8]| data_encoding::HEXLOWER.encode(digest);
    let (long, short) = (hex(&sha2::Sha256::digest("canary-1")), hex(&sha1::Sha1::digest("canary-1")));
    for digest in [&long, &short, &long[..20], &long.to_uppercase()] {
        assert_eq!(secrets.mask(&format!("é sum={digest}.")), "é sum=(sensitive).");
    }
    let other = hex(&sha2::Sha256::digest("other"));
    assert_eq!(secrets.mask(&other), other);
}

#[test]
fn a_checksum_tag_is_masked_but_no_commit_or_image() {
    let hex = "e1008310942571961dfbb1083efb21b3c75f6025474b413b7ac67c46b74461b1";
    let masked = ["checksum/config", "checksum/git-login", "configHash", "digest"].map(|key| (key, 1));
    for (key, shown) in masked.into_iter().chain(["commit", "git-hash", "image-digest"].map(|key| (key, 2))) {
        let spec = format!("{{containers: [{{name: main, image: 'a@sha256:{hex}'}}]}}");
        let after = resource(&format!("{{kind: workload, name: web, tags: {{{key}: {hex}}}, spec: {spec}}}"));
        let changes = format!("{:?}", diff(&Default::default(), &after.fields, &after.id));
        let exported = written(vec![after], Format::Manifests(Form::Cpln));
        assert_eq!([changes.matches(hex).count(), exported.matches(hex).count()], [shown; 2], "{changes}\n{exported}");
    }
}

#[test]
fn trivial_values_and_the_ordinary_text_of_a_file_garble_nothing() {
    let data = r#"a: 'true', b: '5432', c: plain, username: keycloak, conf: "host db.g.cpln.local\nTOKEN=canary-1\n""#;
    let secrets = secrets_of(&dictionary(data));
    let harmless = "true plain keycloak at db.g.cpln.local:5432";
    assert_eq!([secrets.mask(harmless), secrets.mask("got canary-1")], [harmless, "got (sensitive)"]);
}

#[test]
fn a_value_that_a_message_cuts_short_is_masked() {
    assert_eq!(secrets_of(&dictionary("a: canary-and-more")).mask("got `canary-and…`"), "got `(sensitive)…`");
}

#[test]
fn thousands_of_alike_secrets_are_masked_in_thousands_of_texts() {
    let mut secrets = Secrets::default();
    for index in 0..5000 {
        secrets.add_text(&format!("the-same-long-start-{index}-end"));
        assert_eq!(secrets.mask(&format!("a the-same-long-start-{}-end b", index / 2)), "a (sensitive) b");
    }
}

proptest! {
    #![proptest_config(Config { cases: crate::cases(300), rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_secret_is_masked_in_any_spelling_and_any_place(
        secret in "[A-Z][ -~é\n]{10,200}[0-9]",
        lead in "[ -~é]{0,9}",
        tail in "[ -~é]{0,9}",
    ) {
        let mut secrets = Secrets::default();
        secrets.add_text(&secret);
        let escaped = Value::from(secret.as_str()).to_string();
        let in_url: String = secret.bytes().map(|byte| format!("%{byte:02x}")).collect();
        for spelling in [&secret, &escaped[1..escaped.len() - 1], &in_url, &BASE64_STANDARD.encode(&secret)] {
            let masked = secrets.mask(&format!("{lead}{spelling}{tail}"));
            let (first, last) = (masked.find(MASK).unwrap(), masked.rfind(MASK).unwrap());
            prop_assert!(first <= lead.len() && masked.len() - last <= MASK.len() + tail.len(), "{masked}");
            prop_assert!(masked.replace(MASK, "").len() <= lead.len() + tail.len(), "{masked}");
        }
        let login = secrets.mask(&BASE64_STANDARD.encode(format!("{lead}{secret}")));
        prop_assert!(login.replace(MASK, "").len() <= lead.len() * 4 / 3 + 6, "{login}");
    }

    #[test]
    fn masking_takes_any_text(pieces in prop::collection::vec("://|--token|password|[=:@/%\"'\\\\ \né$(a1]|…", 0..30)) {
        let (text, mut secrets) = (pieces.concat(), Secrets::default());
        secrets.add_text(&pieces[pieces.len() / 2..].concat());
        secrets.mask(&text);
    }
}

#[test]
fn no_finding_or_error_shows_another_files_secret() {
    let web = "{kind: workload, name: web, spec: {firewallConfig: {external: {outboundAllowHostname: ['https://Canary.example.com/a']}}}}";
    let mut job = job(web, "");
    job.input.files.push(file("s.yaml", dictionary("a: 'https://Canary.example.com/a'")));
    let said = format!("{:?}", check(job).unwrap());
    assert!(said.contains("invalid-hostname") && !said.to_lowercase().contains("canary"), "{said}");

    let said = format!("{:?}", reading(&(dictionary("a: canary-1") + "---\nkind: canary-1")).problems);
    assert!(said.contains("unknown kind `(sensitive)`"), "{said}");
}

#[test]
fn nor_does_the_webhook_show_a_password_that_recurs() {
    let container =
        json!({"name": "main", "image": "a:1", "cpu": "canary-1", "env": [{"name": "PASSWORD", "value": "canary-1"}]});
    let object = json!({"apiVersion": "cpln.io/v1", "kind": "workload", "metadata": {"name": "w"}, "org": "o", "gvc": "g",
        "spec": {"containers": [container]}});
    let request = json!({"request": {"uid": "u", "operation": "CREATE", "object": object}}).to_string();
    let said = format!("{:?}", admit(&request));
    assert!(said.contains(MASK) && !said.contains("canary"), "{said}");
}

fn written(resources: Vec<Resource>, format: Format) -> String {
    let output = Output { format, is_folder: false, is_live: true, reveal: false, keep: false };
    export::files(resources, &output).0.remove(0).text
}

#[test]
fn an_export_leaves_credentials_out_and_as_they_are_live() {
    let live =
        workload("args: [--token, canary-1], env: [{name: A, value: b}, {name: URL, value: 'pg://u:canary-2@h'}]");
    let exported = resource(&written(resources(&live), Format::Manifests(Form::Cpln))).fields;
    let ignored = "spec.containers[main].args, spec.containers[main].env[URL].value";
    assert_eq!(exported["tags"], json!({"aileron.cpln.io/ignore-fields": ignored}));
    let env = json!([{"name": "A", "value": "b"}, {"name": "URL"}]);
    assert_eq!(exported["spec"]["containers"], json!([{"name": "main", "image": "a:1", "env": env}]));

    for language in [Language::Terraform, Language::Python, Language::TypeScript, Language::Go, Language::CSharp] {
        let program = written(resources(&live), Format::Program(language));
        assert!(program.contains("workload_g_web_url") && !program.contains("canary"), "{program}");
    }
    assert_eq!(written(resources(&live), Format::Program(Language::Terraform)).matches("sensitive = true").count(), 2);
}

#[test]
fn an_export_leaves_out_the_proxys_credentials() {
    let live = "
kind: gvc
name: g
spec:
  sidecar:
    envoy:
      accessLog:
        - typed_config:
            common_config:
              log_name: edge
              grpc_service:
                google_grpc: {target_uri: logs, stat_prefix: logs, call_credentials: [{access_token: canary-1}]}
";
    for format in [Format::Manifests(Form::Cpln), Format::Program(Language::Terraform)] {
        let text = written(resources(live), format);
        assert!(!text.contains("canary"), "{text}");
    }
}

#[test]
fn an_export_of_the_proxy_passes_lint() {
    let matcher = "{name: x-pass, string_match: {contains: XsVbP2hO9qFAgLUbBtkI}}";
    let envoy = format!("{{excludedRateLimit: [{{match: {{prefix: /, headers: [{matcher}]}}}}]}}");
    let env = "[{name: PASSWORD, value: XsVbP2hO9qFAgLUbBtkI}]";
    let live = format!("{{kind: gvc, name: g, spec: {{env: {env}, sidecar: {{envoy: {envoy}}}}}}}");
    let exported = written(resources(&live), Format::Manifests(Form::Cpln));
    let findings = check(job(&exported, "")).unwrap().findings;
    assert!(!exported.contains("XsVb") && findings.is_empty(), "{exported}{findings:?}");
}

#[test]
fn an_export_that_reads_no_secret_leaves_out_what_may_be_the_value_of_one() {
    let plain = "-XX:MaxRAMPercentage=75 -XX:+ExitOnOutOfMemoryError elasticsearch8 1700000000000";
    for password in ["XsVbP2hO9qFAgLUbBtkI", "5u3GcG9dYIkzDmLrO0hS", "9f86d081884c7d65", "Sup3rS3cretPw"] {
        let env = format!("[{{name: A, value: 'x {password}'}}, {{name: B, value: '{plain}'}}]");
        let live = workload(&format!("args: [-a, {password}], env: {env}"));
        for format in [Format::Manifests(Form::Cpln), Format::Program(Language::Terraform)] {
            let text = written(resources(&live), format.clone());
            assert!(!text.contains(password) && text.contains(plain), "{text}");
            let local = Output { format, is_folder: false, is_live: false, reveal: true, keep: false };
            assert!(export::files(resources(&live), &local).0[0].text.contains(password));
        }
    }
}

/// Runs a job against a server that has these bodies, and its own 404 for any other path.
fn served<T>(bodies: &Value, job: Job<T>) -> T {
    let perform = |effect| {
        let Effect::Api(request) = effect else { panic!("it asks for {effect:?}") };
        Completion::Reply(match bodies.get(&request.path) {
            Some(body) => answered(200, body),
            None => answered(404, r#"{"status": 404, "message": "not found"}"#),
        })
    };
    drive(job, 0, perform).0
}

#[test]
fn an_export_has_no_lock_or_digest_and_fails_on_a_list_that_is_not_found() {
    let items =
        json!({"items": [{"name": "aileron-lock-shop-0a1b2c3d"}, {"name": "app", "tags": {"cpln/secret:s": "0a1b"}}]});
    let bodies = json!({"/org/o": {"name": "o"}, "/org/o/secret": items, "/org/o/gvc/g/identity": items});
    let gather = |link: &str| {
        let task = ExportTask {
            org: Some("o".into()),
            gvc: None,
            links: vec![link.to_owned()],
            target: Target::Cpln,
            namespace: None,
            is_folder: false,
            reveal: false,
            with_defaults: false,
            keep: false,
        };
        served(&bodies, start(Task::Export(task)))
    };
    let Ok(aileron_protocol::Output::Files(files)) = gather("secret") else { panic!() };
    let exported: Vec<Value> = resources(&files[0].text).iter().map(|resource| resource.manifest().into()).collect();
    assert_eq!(exported, [json!({"kind": "secret", "name": "app"})]);
    assert!(matches!(gather("policy"), Err(JobError::Other(cause)) if cause.contains("cannot read /org/o/policy")));

    let members = resources("{kind: gvc, name: g}");
    let unmanaged =
        served(&bodies, Job::new(async |host| export::unmanaged(Api::new(host, 1), &members).await)).unwrap();
    assert_eq!(Vec::from_iter(unmanaged.iter().map(|resource| &resource.id.name)), ["app"]);
}

/// The manifest of a plan's only workload.
fn planned(values: Value, sensitive: Value, unknown: Value) -> String {
    let instance = json!({"address": "cpln_workload.w", "mode": "managed", "type": "cpln_workload", "values": values,
        "sensitive_values": sensitive});
    let plan = json!({"format_version": "1.2", "planned_values": {"root_module": {"resources": [instance]}},
        "resource_changes": [{"address": "cpln_workload.w", "change": {"after_unknown": unknown}}]});
    let source = Source { name: "plan.json".into(), bytes: plan.to_string().into() };
    String::from_utf8(from_terraform(&source, None).unwrap().sources.remove(0).bytes).unwrap()
}

#[test]
fn what_terraform_marks_as_sensitive_is_in_no_finding_or_program() {
    let values = json!({"name": "web", "gvc": "g", "container": [{"name": "main", "image": "a:1", "env": {"A": "Zq7"}}],
        "firewall_spec": [{"external": [{"outbound_allow_hostname": ["https://Canary.example.com/hook"]}]}]});
    let marks = json!({"container": [{"env": {"A": true}}], "firewall_spec": true});
    let manifest = planned(values, marks, json!({}));
    let findings = format!("{:?}", check(job(&manifest, "")).unwrap());
    assert!(findings.contains("invalid-hostname"), "{findings}");
    for said in [findings, written(resources(&manifest), Format::Program(Language::Terraform))] {
        assert!(!said.to_lowercase().contains("canary") && !said.contains("Zq7"), "{said}");
    }
}

#[test]
fn what_a_plan_does_not_know_is_named_as_closely_as_it_can_be() {
    let values = json!({"name": "web", "tags": {"a": "b"}, "container": [{"name": "main", "args": ["a", null]}],
        "firewall_spec": [{"external": [{}]}], "local_options": [{"location": "x"}, null], "options": [{"debug": true}]});
    let unknown = json!({"gvc": true, "tags": {"team": true}, "container": [{"image": true, "args": [false, true]}],
        "firewall_spec": [{"external": [{"inbound_allow_cidr": true}]}], "local_options": [{}, true], "options": true});
    let fields = resource(&planned(values, json!({}), unknown)).fields;
    let mut paths: Vec<&str> = fields["tags"]["aileron.cpln.io/unknown-fields"].as_str().unwrap().split(", ").collect();
    paths.sort_unstable();
    let expected = "gvc spec.containers[0].args spec.containers[0].image spec.defaultOptions \
        spec.firewallConfig.external.inboundAllowCIDR spec.localOptions tags.team";
    assert_eq!(paths.join(" "), expected);
}

/// Renders the manifests under one plugin, which only checks and finds nothing.
fn checked(manifests: &str) -> (Vec<Call>, Vec<Notice>) {
    let text =
        "{apiVersion: aileron.cpln.io/v1alpha1, kind: Plugin, metadata: {name: p}, spec: {source: {builtin: x}}}";
    let outline = query::read_policies(&[file("p.yaml", text).source]).definitions.remove(0).outline;
    let state = State::Ready(Capabilities { code: String::new(), transforms: false, checks: true });
    let policies = PolicySet { policies: vec![LoadedPolicy { outline, state }], ..PolicySet::default() };
    let input = Input { policies, ..minimal_input(vec![file("in.yaml", manifests)], "g") };
    let task = RenderTask { input, target: Target::Cpln, syntax: Syntax::Yaml, is_folder: false };
    let mut all_calls = Vec::new();
    let (_, notices) = drive(start(Task::Render(task)), 0, |effect| {
        let Effect::CallPolicies(calls) = effect else { panic!("it asks for {effect:?}") };
        let answers = vec![vec![Answer::Messages(Vec::new())]; calls.len()];
        all_calls.extend(calls);
        Completion::Answers(answers)
    });
    (all_calls, notices)
}

#[test]
fn a_plugins_check_warns_of_what_a_plan_does_not_know() {
    let manifest = planned(
        json!({"name": "web", "container": [{"name": "main"}]}),
        json!({}),
        json!({"container": [{"image": true}]}),
    );
    let (_, notices) = checked(&manifest);
    assert!(format!("{notices:?}").contains("could not check spec.containers[0].image"));
}

#[test]
fn what_a_plugin_prints_is_dropped_if_it_was_shown_a_secret() {
    for (container, is_dropped) in [("args: [-v]", false), ("args: [--token=a]", true), ("args: [canary-1]", true)] {
        let input = workload(container) + &dictionary("a: canary-1");
        let (calls, _) = checked(&input);
        assert_eq!(Vec::from_iter(calls.iter().map(|call| call.is_secret)), [is_dropped, false], "{container}");
    }
}

#[test]
fn printed_yaml_holds_no_workflow_command_and_keeps_its_values() {
    let manifest = workload(r###"args: ["a\n ::error::b\n", "a##[error]b", "a\n###vso[task.complete]", "a\n## b"]"###);
    let text = render(&resources(&manifest), &Form::Cpln, Syntax::Yaml).text;
    assert!(!text.lines().any(|line| line.trim_start().starts_with("::")), "{text}");
    assert!(!text.contains("##[") && !text.contains("##vso[") && text.contains("## b"), "{text}");
    assert_eq!(resource(&text).fields, resource(&manifest).fields);
}
