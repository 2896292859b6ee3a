use std::collections::BTreeSet;
use std::time::Duration;

use aileron_tests::{Registry, World, eventually, policy, repository, unruly};
use serde_json::{Value, json};

use super::admission::WEBHOOK;
use super::{SPEC, Stage, labelled_secret, object, true_conditions};
use crate::NO_WRITES;
use crate::plugins::MISDEEDS;

const FROM_CONFIG_MAP: &str = "source: {configMap: {name: code, key: unruly.wasm}}";

fn guardrail(name: &str, action: &str, expression: &str) -> String {
    let spec =
        format!("match: {{kinds: [workload]}}, action: {action}, validations: [{{expression: \"{expression}\"}}]");
    policy("Guardrail", name, &spec)
}

fn tagger(value: &str) -> String {
    let spec = format!("source: {{builtin: default-tags}}, match: {{names: [a]}}, params: {{tags: {{by: {value}}}}}");
    policy("Plugin", "tagger", &spec)
}

fn message(object: &Value) -> &str {
    object["status"]["conditions"][0]["message"].as_str().unwrap()
}

impl Stage {
    fn config_map_of_unruly(&self) -> String {
        let file = unruly().display();
        self.kubectl(&format!("create configmap code -n controlplane --from-file={file} --dry-run=client -o yaml"))
    }
}

#[test]
fn the_cli_the_webhook_and_the_reconciler_give_the_same_manifests_and_findings() {
    let Some(stage) = Stage::with_webhook("") else { return };
    let laptop = World::default();
    for file in std::fs::read_dir(repository("plugins/guardrails")).unwrap().map(|it| it.unwrap().path()) {
        if !file.ends_with("starter.test.yaml") {
            laptop.write(&format!("policy/{}", file.file_name().unwrap().display()), std::fs::read(&file).unwrap());
        }
    }
    for name in ["inject", "images", "default-resources"] {
        let example = std::fs::read(repository(&format!("plugins/bundled/{name}/example.yaml"))).unwrap();
        laptop.write(&format!("policy/{name}.yaml"), example);
    }
    // The webhook changes nothing, so this is what shows the manifest that it judged.
    let echo = r#"match: {kinds: [workload], namespaces: [default]}, action: warn, validations: [{expression: 'false',
        messageExpression: "object.spec.containers.map(c, c.map(key, key).join('+') + '=' + c.image).join(' ')"}]"#;
    let others = policy("Guardrail", "echo", echo) + &policy("Plugin", "unruly", FROM_CONFIG_MAP);
    laptop.write("policy/others.yaml", others);
    laptop.write("policy/code.yaml", stage.config_map_of_unruly());

    let workload = |name, container: &str, more: &str| {
        let spec = format!("spec: {{type: standard, containers: [{{name: main, {container}}}], {more}}}");
        (format!("workload {name}"), object("workload", name, &spec))
    };
    let open = "firewallConfig: {external: {outboundAllowCIDR: [0.0.0.0/0]}}";
    let objects = [
        workload("plain", "memory: 512Mi, image: 'nginx:1.28', command: null", open),
        workload("unpinned", "image: nginx, env: [{name: DB_PASSWORD, value: x}]", ""),
        workload("starved", "image: 'nginx:1.28', cpu: 25m", ""),
        ("identity observed".to_owned(), object("identity", "observed", "description: observe")),
        ("identity grumbled".to_owned(), object("identity", "grumbled", "description: grumble")),
        ("identity renamed".to_owned(), object("identity", "renamed", "description: rename")),
        ("secret.cpln.io s".to_owned(), labelled_secret("s", "type: opaque, stringData: {payload: canary}")),
    ];

    stage.kubectl(&format!("apply --server-side -f {}", laptop.folder().join("policy").display()));
    stage.apply(&objects.iter().map(|(_, text)| text.as_str()).collect::<String>());
    let operator = stage.start(WEBHOOK);
    stage.kubectl("wait guardrails,plugins --all --for=condition=Ready --timeout=3m");
    stage.route_to(&operator);

    let mut seen = BTreeSet::new();
    for (what, text) in &objects {
        let ran = laptop.aileron("lint - --policy policy -n default -o json", text);
        let line = |it: &Value| {
            let [path, message, help, rule] =
                ["path", "message", "help", "rule"].map(|key| it[key].as_str().unwrap_or(""));
            let (colon, semicolon) = (if path.is_empty() { "" } else { ": " }, if help.is_empty() { "" } else { "; " });
            format!("{} {path}{colon}{message}{semicolon}{help} [{rule}]", it["severity"].as_str().unwrap())
        };
        let of_cli: BTreeSet<String> = ran.json().as_array().unwrap().iter().map(line).collect();
        seen.extend(of_cli.iter().map(|line| line.rsplit(' ').next().unwrap().to_owned()));

        // Admission comes before the API server finds that the name is taken.
        let said = stage.cluster.run("kubectl create --dry-run=server -f -", text).stderr;
        let (warnings, errors) = said.split_once("Error from server").unwrap_or((&said, ""));
        let errors =
            errors.split_once("denied the request: ").map_or("", |it| it.1).lines().map(|it| format!("error {it}"));
        let of_webhook: BTreeSet<_> =
            warnings.lines().map(|it| it.replace("Warning:", "warning")).chain(errors).collect();
        assert_eq!(of_webhook, of_cli, "{what}");

        let is_refused = ran.code == 1;
        let mut found = Value::Null;
        eventually(&format!("{what} is judged"), || {
            found = stage.cluster.get(what);
            true_conditions(&found) == [if is_refused { "Stalled" } else { "Ready" }]
        });
        let recorded = |action: &str| {
            let all = found["status"]["aileron"]["violations"].as_array().into_iter().flatten();
            all.filter(|it| it["action"] == action).map(|it| it["message"].as_str().unwrap()).collect::<Vec<_>>()
        };
        let errors = message(&found).lines().filter(|_| is_refused).map(|it| format!("error {it}"));
        let of_reconciler: BTreeSet<_> =
            recorded("warn").iter().map(|it| format!("warning {it}")).chain(errors).collect();
        assert_eq!(of_reconciler, of_cli, "{what}");
        assert_eq!(recorded("audit").len(), ran.stderr.matches("audit:").count());

        laptop.aileron("apply - --policy policy -n default", text).exits(ran.code);
        let (kind, name) = what.split_once(' ').unwrap();
        let path = if kind.starts_with("secret") { format!("secret/{name}") } else { format!("gvc/g/{kind}/{name}") };
        let sent = |world: &World| {
            let mut stored = world.stored(&path);
            stored.get_mut("tags").and_then(Value::as_object_mut).map(|tags| tags.remove("aileron.cpln.io/owner"));
            ["description", "tags", "spec", "type", "data"].map(|key| stored[key].clone())
        };
        assert_eq!((sent(&stage.world), laptop.stored(&path).is_null()), (sent(&laptop), is_refused), "{what}");
    }
    for rule in ["guardrail/echo", "guardrail/pinned-images", "plugin/unruly", "memory-cpu-ratio"] {
        assert!(seen.contains(&format!("[{rule}]")), "{seen:?}");
    }
    assert_eq!(stage.world.stored("gvc/g/workload/plain")["spec"]["containers"][1]["name"], "collector");
    assert_eq!(stage.cluster.get("workload plain")["spec"]["containers"].as_array().unwrap().len(), 1);

    let typo = guardrail("typo", "deny", "objct.name == ''");
    stage.try_apply(&typo).exits(1).says("spec.validations[0].expression: line 1, column 1 of the expression");
    let typo = guardrail("typo", "deny", "!has(object.spec.jobs)");
    stage.try_apply(&typo).exits(1).says("`spec` has no field `jobs`; did you mean `job`?");
    stage.try_apply(&tagger("a").replace("match", "mtach")).exits(1).says("did you mean `match`?");
}

#[test]
fn objects_are_checked_again_when_a_policy_changes_and_a_denied_one_is_left_as_it_is() {
    let Some(stage) = Stage::new() else { return };
    stage.apply(&(object("workload", "a", SPEC) + &object("workload", "b", SPEC)));
    let operator = stage.start("");
    stage.expect("workload a", "Synced");
    stage.expect("workload b", "Synced");
    let tag = || stage.world.stored("gvc/g/workload/a")["tags"]["by"].clone();
    for value in ["first", "second"] {
        stage.apply(&tagger(value));
        eventually("the transform reaches the resource", || tag() == value);
    }
    assert_eq!(stage.cluster.get("workload a")["metadata"]["generation"], 1);

    stage.apply(&guardrail("not-a", "audit", "object.name != 'a'"));
    eventually("the audit is counted", || {
        stage.cluster.get("guardrail not-a")["status"]["violatingObjects"] == json!(["workload default/a"])
    });
    stage.expect("workload a", "Synced");
    stage.settle(Duration::from_secs(1));

    // A restart finds everything as it left it.
    drop(operator);
    let before = stage.cluster.operator_writes();
    stage.world.take_writes();
    let _operator = stage.start("");
    stage.idle_requests(Duration::from_secs(1));
    assert_eq!((stage.cluster.operator_writes(), stage.world.take_writes().len()), (before, 0));

    stage.apply(&guardrail("not-a", "deny", "object.name != 'a'"));
    let denied = stage.expect("workload a", "Denied");
    assert_eq!(message(&denied), "`object.name != 'a'` does not hold [guardrail/not-a]");
    let edited = SPEC.replace("app:1", "app:2");
    stage.apply(&object("workload", "a, annotations: {aileron.cpln.io/lint-ignore: all}", &edited));
    stage.apply(&object("workload", "b", &edited));
    assert_eq!(true_conditions(&stage.expect("workload a", "Denied")), ["Stalled"]);
    stage.expect("workload b", "Synced");
    assert_eq!(stage.world.take_writes(), ["PUT gvc/g/workload/b"]);

    stage.kubectl("delete guardrail/not-a plugin/tagger");
    assert_eq!(stage.expect("workload a", "Synced")["status"]["aileron"].get("violations"), None);
    eventually("the tag is gone", || tag().is_null());
}

#[test]
fn a_stored_guardrail_that_reads_an_unknown_field_stays_in_force_and_says_so() {
    let Some(stage) = Stage::new() else { return };
    stage.apply(&guardrail("old", "deny", "!has(object.spec.jobs) && object.name != 'a'"));
    stage.apply(&(object("workload", "a", SPEC) + &object("workload", "b", SPEC)));
    let _operator = stage.start("");
    stage.expect("workload a", "Denied");
    stage.expect("workload b", "Synced");
    let guardrail = stage.expect("guardrail old", "UnknownField");
    assert_eq!(true_conditions(&guardrail), ["Stalled"]);
    assert!(message(&guardrail).contains("did you mean `job`?"), "{guardrail}");
}

#[test]
fn a_policy_that_cannot_be_loaded_stops_what_it_matches_from_the_first_moment() {
    let (Some(stage), Some(registry)) = (Stage::new(), Registry::start()) else { return };
    registry.log_in(&stage.world);
    let push = format!("plugin push {} {}/unruly:1", unruly().display(), registry.address);
    let pinned = stage.world.aileron(&push, "").exits(0).stdout;
    std::fs::remove_dir_all(stage.world.folder().join(".docker")).unwrap();
    let sources = [
        ("mapped", FROM_CONFIG_MAP.to_owned(), "has no ConfigMap `code`"),
        ("filed", "source: {path: unruly.wasm}".to_owned(), "cannot read"),
        ("pulled", format!("source: {{oci: '{}'}}", pinned.trim()), "refused access"),
        ("escaped", "source: {path: ../unruly.wasm}".to_owned(), "the file must be inside"),
        ("misspelt", "source: {builtin: patch}, parms: {}".to_owned(), "did you mean `params`?"),
    ];
    for (name, source, _) in &sources {
        let plugin = policy("Plugin", name, &format!("match: {{names: [{name}]}}, {source}"));
        stage.apply(&(plugin + &object("identity", name, "description: observe")));
    }
    stage.apply(
        &(guardrail("typo", "warn", "objct") + &object("workload", "a", SPEC) + &object("identity", "free", "")),
    );

    let _operator = stage.start(&format!("--plugin-dir={}", stage.world.folder().join("plugins").display()));
    stage.expect("identity free", "Synced");
    for (name, _, cause) in &sources {
        assert!(message(&stage.expect(&format!("plugin {name}"), "LoadFailed")).contains(cause));
        let stalled = stage.expect(&format!("identity {name}"), "PolicyUnavailable");
        assert!(
            message(&stalled).starts_with(&format!("plugin {name} cannot be loaded"))
                && message(&stalled).contains(cause)
        );
    }
    assert!(message(&stage.expect("workload a", "PolicyUnavailable")).contains("unknown variable `objct`"));
    assert_eq!(stage.world.take_writes(), ["POST gvc/g/identity"]);

    stage.cluster.kubectl("create -f -", &stage.config_map_of_unruly());
    stage.world.write("plugins/unruly.wasm", std::fs::read(unruly()).unwrap());
    registry.log_in(&stage.world);
    for (name, ..) in &sources[..3] {
        stage.expect(&format!("identity {name}"), "Synced");
        assert_eq!(stage.world.stored(&format!("gvc/g/identity/{name}"))["tags"]["context"], "o g default");
        assert!(stage.expect(&format!("plugin {name}"), "Loaded")["status"]["digest"].is_string());
    }

    // Losing the code must not take its changes off the resource, nor hold up a deletion.
    stage.world.take_writes();
    stage.kubectl("delete configmap code -n controlplane");
    stage.expect("identity mapped", "PolicyUnavailable");
    assert_eq!(stage.world.take_writes(), NO_WRITES);
    stage.kubectl("delete identity mapped --timeout=2m");
    assert_eq!(stage.world.take_writes(), ["DELETE gvc/g/identity/mapped"]);
}

#[test]
fn each_misdeed_of_a_plugin_stalls_its_own_object_while_others_are_served() {
    let Some(stage) = Stage::new() else { return };
    stage.cluster.kubectl("create -f -", &stage.config_map_of_unruly());
    stage.apply(&policy("Plugin", "unruly", &format!("match: {{kinds: [identity]}}, {FROM_CONFIG_MAP}")));
    let keep = "annotations: {cpln.io/resource-policy: keep}";
    stage.apply(
        &MISDEEDS.map(|(it, _)| object("identity", &format!("{it}, {keep}"), &format!("description: {it}"))).concat(),
    );
    let _operator = stage.start("--concurrency=1");
    for (deed, cause) in MISDEEDS {
        let stalled = stage.expect(&format!("identity {deed}"), "PolicyFailed");
        assert!(
            message(&stalled).starts_with(&format!("plugin unruly failed on identity g/{deed}: {cause}")),
            "{stalled}"
        );
    }
    stage.apply(&object("identity", "innocent", ""));
    stage.expect("identity innocent", "Synced");

    // These would hold the org's one place for ten minutes, if a plugin ran in it.
    stage.apply(&(0..300).map(|n| object("identity", &format!("loop-{n}"), "description: loop")).collect::<String>());
    stage.apply(&object("identity", "innocent", "description: queued behind them"));
    stage.apply(&object("group", "unmatched", ""));
    stage.expect("group unmatched", "Synced");
    assert_eq!(stage.world.take_writes(), ["POST gvc/g/identity", "POST group"]);
    // Nor do they hold up a delete, even of an object in their queue, or one another once the plugin has gone.
    stage.kubectl("delete identity innocent --timeout=2m");
    assert_eq!(stage.world.take_writes(), ["DELETE gvc/g/identity/innocent"]);
    stage.kubectl("delete plugin unruly");
    stage.expect("identity loop-299", "Synced");
}

#[test]
fn a_denied_object_takes_nothing_over_and_a_cluster_without_the_policy_crds_works() {
    let Some(stage) = Stage::new() else { return };
    stage.kubectl("delete crd plugins.aileron.cpln.io");
    let _operator = stage.start("");
    stage.apply(
        &(guardrail("first", "deny", "object.spec.containers[0].image == 'app:1'") + &object("workload", "a", SPEC)),
    );
    stage.expect("guardrail first", "Loaded");
    stage.expect("workload a", "Synced");
    stage.world.take_writes();
    let rival = "rival, annotations: {cpln.io/name-replacement: a, aileron.cpln.io/take-over: 'true'}";
    stage.apply(&object("workload", rival, &SPEC.replace("app:1", "app:2")));
    stage.expect("workload rival", "Denied");
    stage.expect("workload a", "Synced");
    assert!(stage.cluster.list("events --field-selector reason=Conflict").is_empty());
    stage.kubectl("delete workload rival --timeout=2m");
    assert_eq!(stage.world.take_writes(), NO_WRITES);
}
