//! Guardrails and bundled plugins in the CLI.

use aileron_tests::{World, policy, repository};
use serde_json::json;

use crate::{NO_WRITES, workload};

const PINNED: &str = "match: {kinds: [workload]}, validations: [{path: spec.containers, message: Pin it.,
    expression: \"object.spec.containers.all(c, !c.image.endsWith(':latest'))\"}]";

fn with_policy(text: &str) -> World {
    let world = World::default();
    world.write("policy/p.yaml", text);
    world
}

fn tags(name: &str, more: &str) -> String {
    policy("Plugin", name, &format!("source: {{builtin: default-tags}}, params: {{tags: {{by: {name}}}}}, {more}"))
}

#[test]
fn the_bundled_plugins_and_the_starter_guardrails_pass_their_own_cases() {
    let world = World::default();
    let ran = world.aileron(&format!("test {0}/bundled {0}/guardrails", repository("plugins").display()), "").exits(0);
    let listed = world.aileron("plugin inspect -o json", "").exits(0).json();
    assert_eq!(listed.as_array().unwrap().len(), std::fs::read_dir(repository("plugins/bundled")).unwrap().count());
    for plugin in listed.as_array().unwrap() {
        assert!(ran.stdout.contains(&format!("/{}/example.test.yaml", plugin["name"].as_str().unwrap())));
    }
}

#[test]
fn the_example_charts_pass_the_starter_guardrails_in_production_too() {
    let (world, guardrails) = (World::default(), repository("plugins/guardrails"));
    let lint = |chart: &str, flags: &str| {
        let (chart, guardrails) = (repository(&format!("charts/{chart}")), guardrails.display());
        world.aileron(&format!("lint {} --strict --policy {guardrails} {flags}", chart.display()), "")
    };
    for gvc in ["staging", "prod"] {
        for (chart, flags) in
            [("postgres", ""), ("web-app", ""), ("web-app", "--set secrets.TOKEN=t,inboundCidrs={10.0.0.0/8}")]
        {
            assert!(!lint(chart, &format!("--gvc {gvc} {flags}")).exits(0).stderr.contains("guardrail"));
        }
    }
    lint("postgres", "--gvc prod --set keepDataIn=").exits(1).says("guardrail/kept-production-data");
    lint("web-app", "--gvc prod --set domain=example.com").exits(1).says("guardrail/closed-production");
}

#[test]
fn deny_stops_every_command_warn_stops_only_strict_lint_and_audit_stops_none() {
    let latest = workload("web", "web:latest", "");
    for (action, label, [plain, strict]) in
        [("deny", "error", [1, 1]), ("warn", "warning", [0, 1]), ("audit", "audit", [0, 0])]
    {
        let world = with_policy(&policy("Guardrail", "pinned", &format!("action: {action}, {PINNED}")));
        for command in ["render", "lint", "plan", "apply"] {
            let ran = world.aileron(&format!("{command} - --policy policy"), &latest).exits(plain);
            let ran = ran.says(label).says("Pin it.").says("[guardrail/pinned]");
            assert!(plain == 0 || command == "lint" || ran.stdout.is_empty());
        }
        assert_eq!(world.take_writes().is_empty(), action == "deny");
        world.aileron("lint - --policy policy --strict --rule all=off", &latest).exits(strict);
        world.aileron("lint - --policy policy --strict --rule all=off", &workload("web", "web:1", "")).exits(0);
    }
}

#[test]
fn a_manifest_cannot_suppress_a_guardrail() {
    let world = with_policy(&policy("Guardrail", "pinned", PINNED));
    let tagged =
        |image, tag: &str| workload("web", image, "").replace("name: web,", &format!("name: web, tags: {{{tag}}},"));
    for name in ["all", "guardrail/pinned", "pinned"] {
        let manifest = tagged("web:latest", &format!("aileron.cpln.io/lint-ignore: {name}"));
        world.aileron("apply - --policy policy --rule all=off", &manifest).exits(1).says("Pin it.");
    }
    world.aileron("lint - --policy policy --rule guardrail/pinned=off", &workload("a", "a:1", "")).exits(2);
    // The live image would stay, whatever it is.
    for path in ["spec", "spec.containers[*].image", "spec.containers[0]", "spec.containers[other]", "spec.*"] {
        let manifest = tagged("web:1", &format!("aileron.cpln.io/ignore-fields: '{path}'"));
        world.aileron("apply - --policy policy", &manifest).exits(1).says("which `ignore-fields` leaves as it is live");
    }
    assert_eq!(world.take_writes(), NO_WRITES);
    let elsewhere = tagged("web:1", "aileron.cpln.io/ignore-fields: 'spec.containers[main].cpu spec.defaultOptions'");
    world.aileron("apply - --policy policy", &elsewhere).exits(0);
}

#[test]
fn an_endless_expression_is_stopped_and_the_other_guardrails_still_speak() {
    let endless = "lists.range(2000).all(a, lists.range(2000).all(b, lists.range(2000).all(c, true)))";
    let endless = policy("Guardrail", "endless", &format!("validations: [{{expression: '{endless}'}}]"));
    let world = with_policy(&(endless + &policy("Guardrail", "pinned", PINNED)));
    let ran = world.aileron("lint - --policy policy", &workload("web", "web:latest", "")).exits(1).says("Pin it.");
    ran.says("guardrail endless failed on workload g/web: it ").says("than its limit of");
}

#[test]
fn the_deepest_expression_that_loads_is_evaluated() {
    let nested = |inner: &str| format!("{}{inner}{}", "[1].all(x, ".repeat(240), ")".repeat(240));
    let (variable, validation) = (nested("object.name == 'web'"), nested("!variables.deep"));
    let spec = format!(
        "variables: [{{name: deep, expression: \"{variable}\"}}], validations: [{{expression: '{validation}', message: Reached.}}]"
    );
    let world = with_policy(&policy("Guardrail", "deep", &spec));
    world.aileron("lint - --policy policy", &workload("web", "web:1", "")).exits(1).says("]: Reached.");
}

#[test]
fn a_policy_that_cannot_be_loaded_stops_the_command_and_names_its_place() {
    let guardrail =
        "apiVersion: aileron.cpln.io/v1alpha1\nkind: Guardrail\nmetadata: {name: g}\nspec:\n  validations:\n";
    for (text, expected) in [
        (
            format!("{guardrail}    - expression: objct.name == ''\n"),
            "policy/p.yaml:6:19: guardrail g: spec.validations[0].expression: line 1, column 1 of the expression",
        ),
        (
            format!("{guardrail}    - expression: 'true'\n      messageExpression: a +\n"),
            "policy/p.yaml:7:26: guardrail g: spec.validations[0].messageExpression: line 1, column 4",
        ),
        (
            format!("{guardrail}    - expression: '!has(object.spec.firewallConfg)'\n"),
            "policy/p.yaml:6:19: guardrail g: spec.validations[0].expression: line 1, column 18 of the expression, at \
             `firewallConfg)`: `spec` has no field `firewallConfg`; did you mean `firewallConfig`?",
        ),
        (
            format!("{guardrail}    - expression: 'true'\n  variables: [{{name: a, expression: b}}]\n"),
            "policy/p.yaml:7:37: guardrail g: spec.variables[0].expression: line 1, column 1",
        ),
        (
            format!(
                "{guardrail}    - expression: 'true'\n  match: {{kinds: [gvc]}}\n  variables: [{{name: a, expression: '1'}}]\n  \
                 matchConditions: [{{name: a, expression: has(object.spec.containers)}}]\n"
            ),
            "spec.matchConditions[0].expression: line 1, column 17",
        ),
        (policy("Plugin", "p", "source: {builtin: default-tag}"), "there is no bundled plugin `default-tag`"),
        (policy("Plugin", "p", "source: {builtin: default-tags}"), "spec.params: missing properties 'tags'"),
        (policy("Plugin", "p", "source: {builtin: images}, params: {tags: {a: 1}}"), "spec.params.tags.a: want string"),
        (policy("Plugin", "p", "source: {builtin: patch}, params: {json: [{op: add, path: /a}]}"), "json.0: missing"),
        (
            policy("Plugin", "p", "source: {builtin: images}, params: {tags: {'a:1': b}}"),
            "'a:1' is not allowed as a key",
        ),
        (policy("Plugin", "p", "source: {builtin: images}, params: {tags: {a: ''}}"), "spec.params.tags.a"),
        (policy("Plugin", "p", "source: {path: gone.wasm}"), "cannot read policy/gone.wasm"),
        (policy("Plugin", "p", "source: {configMap: {name: a, key: b}}"), "no policy file has a ConfigMap `a`"),
        (workload("web", "web:1", ""), "the policy files hold no Guardrail or Plugin"),
        (String::new(), "policy/p.yaml is empty"),
    ] {
        let world = with_policy(&text);
        world.aileron("apply - --policy policy", &workload("web", "web:1", "")).exits(2).says(expected);
        assert_eq!(world.sandbox.requests().len(), 0);
    }
}

#[test]
fn plan_shows_which_plugin_changed_which_field_and_a_second_apply_writes_nothing() {
    let images = policy("Plugin", "mirror", "source: {builtin: images}, params: {mirrors: {docker.io: m.example.com}}");
    let (world, web) =
        (with_policy(&(tags("a", "order: 2") + &tags("b", "order: 1") + &images)), workload("web", "web:1", ""));
    world.aileron("apply - --policy policy", &web).exits(0);
    assert_eq!(world.stored("gvc/g/workload/web")["tags"]["by"], "b");
    world.take_writes();
    world.aileron("apply - --policy policy", &web).exits(0).says("1 unchanged");
    assert_eq!(world.take_writes(), NO_WRITES);

    let plan = |flags| world.aileron(&format!("plan - --policy policy {flags}"), &web).exits(0);
    plan("--show-transforms").says(
        "    plugin mirror:\n      ~ spec.containers[main].image: \"web:1\" -> \"m.example.com/library/web:1\"\n    \
         plugin b:\n      + tags.by: \"b\"\n",
    );
    plan("--show-transforms -o markdown").says("<details><summary>Plugin b</summary>");
    let by_b = json!({"plugin": "b", "changes": [{"path": "tags.by", "after": "b", "sensitive": false}]});
    assert_eq!(plan("--show-transforms -o json").json()[0]["transforms"][1], by_b);
    assert_eq!(plan("-o json").json()[0].get("transforms"), None);
}

#[test]
fn what_a_plugin_produces_is_linted_and_fixes_still_land_in_the_right_place() {
    let sidecar = "source: {builtin: patch}, params: {json: [{op: add, path: /spec/containers/0,
        value: {name: proxy, image: 'proxy:1', env: [{name: K_SERVICE}]}}]}";
    let world = with_policy(&policy("Plugin", "proxy", sidecar));
    let manifest = "kind: workload\nname: web\nspec:\n  type: standard\n  containers:\n    - name: main\n      image: web:1\n      Command: run\n";
    world.write("web.yaml", manifest);
    let findings = world.aileron("lint web.yaml --policy policy -o json", "").exits(1).json();
    let brief = |it: &serde_json::Value| {
        format!("{} {} {}", it["line"], it["rule"], it["message"].to_string().contains("(from plugin proxy)"))
    };
    let briefs: Vec<_> = findings.as_array().unwrap().iter().map(brief).collect();
    assert_eq!(briefs, ["5 \"reserved-variable\" true", "8 \"misspelt-field\" false"]);
    let once = world.aileron("render web.yaml --policy policy", "").exits(0).stdout;
    assert_eq!(world.aileron("render - --policy policy", &once).exits(0).stdout, once);
    world.aileron("lint web.yaml --policy policy --fix", "").exits(1).says("Fixed 1 finding");
    assert_eq!(
        std::fs::read_to_string(world.folder().join("web.yaml")).unwrap(),
        manifest.replace("Command", "command")
    );
}

#[test]
fn a_projects_policy_holds_without_a_flag_and_never_reaches_another_project() {
    let world = with_policy(&tags("project", ""));
    world.write("prod/aileron.yaml", "policy: [../policy]");
    world.write("prod/a.yaml", "{kind: group, name: a}");
    world.write("staging/b.yaml", "{kind: group, name: b}");
    world.aileron("render prod", "").exits(0).says("by: project");
    assert!(!world.aileron("render staging", "").exits(0).stdout.contains("by:"));
    world.aileron("render prod staging", "").exits(2).says("are under different `policy`, `org` or `gvc` settings");
    world.write("prod/eu/aileron.yaml", "lint: {rules: {open-firewall: off}}");
    world.write("prod/eu/c.yaml", "{kind: gvc, name: c}");
    world.aileron("render prod/eu", "").exits(0).says("by: project");
    world.write("prod/eu/aileron.yaml", "policy:");
    world.aileron("render prod/eu", "").exits(2).says("policy: expected a list");
    std::fs::remove_dir_all(world.folder().join("prod/eu")).unwrap();
    world.aileron("apply prod", "").exits(0);
    std::fs::remove_dir_all(world.folder().join("policy")).unwrap();
    world.aileron("apply prod", "").exits(2).says("policy: No such file");
    world.aileron("delete prod", "").exits(0).says("1 deleted");
}

#[test]
fn a_policy_that_cannot_tell_where_a_resource_goes_says_so() {
    let world = with_policy(&tags("apps", "match: {namespaces: [apps]}"));
    let object = "{apiVersion: cpln.io/v1, kind: group, metadata: {name: a}}";
    let ran = world.aileron("render - --policy policy", object).exits(0).says("plugin apps matches by namespace");
    assert!(!ran.stdout.contains("by:"));
    world.aileron("render - --policy policy --to crd", "{kind: group, name: a}").exits(0).says("matches by namespace");
    assert_eq!(world.aileron("render - --policy policy -n apps", object).exits(0).says("by: apps").stderr, "");
    assert_eq!(world.aileron("render - --policy policy -n other", object).exits(0).stderr, "");
}

#[test]
fn test_fails_on_a_missing_or_unexpected_finding_a_wrong_output_and_no_cases() {
    let world = with_policy(&(policy("Guardrail", "pinned", PINNED) + &tags("a", "match: {kinds: [group]}")));
    world.aileron("test", "").exits(2).says("there is no test case");
    let [good, bad] =
        ["web:1", "web:latest"].map(|image| workload("web", image, "").replace("---\n", "").replace('\n', ""));
    for (cases, code, expected) in [
        (format!("input: {bad}, findings: [{{rule: guardrail/pinned, message: Pin}}]"), 0, "1 passed, 0 failed"),
        (
            format!("input: {good}, findings: [{{rule: guardrail/pinned}}]"),
            1,
            "missing finding: {rule: guardrail/pinned}",
        ),
        (format!("input: {bad}, findings: [{{rule: guardrail/pinned, severity: warning}}]"), 1, "missing finding"),
        (format!("input: {bad}, output: {bad}"), 1, "unexpected finding: {rule: guardrail/pinned, severity: error"),
        ("input: &a {kind: group, name: a}, output: *a".to_owned(), 1, "tags.by: expected nothing, got \"a\""),
        (format!("input: {good}"), 2, "the case expects nothing"),
        (format!("input: {good}, finding: []"), 2, "did you mean `findings`?"),
    ] {
        world.write("a.test.yaml", policy("Test", "a", &format!("policy: [policy], cases: [{{name: one, {cases}}}]")));
        world.aileron("test", "").exits(code).says(expected);
    }
    world.write("a.test.yaml", policy("Test", "a", "policy: [policy], cases: []"));
    world.aileron("test a.test.yaml", "").exits(2).says("spec.cases: the list is empty");
}

#[test]
fn comparing_an_optional_with_a_plain_value_lets_nothing_through() {
    let world = World::default();
    for spec in [
        "matchConditions: [{name: a, expression: \"object.?name == 'a'\"}], validations: [{expression: 'false'}]",
        "validations: [{expression: \"'a' != object.?name\"}]",
        "validations: [{expression: \"!(object.?name in ['a'])\"}]",
    ] {
        let head = "apiVersion: aileron.cpln.io/v1alpha1, kind: Guardrail, metadata: {name: g}";
        world.write("p.yaml", format!("{{{head}, spec: {{{spec}}}}}"));
        world.aileron("lint - --policy p.yaml", "{kind: group, name: a}").exits(1).says("use `orValue`");
    }
}
