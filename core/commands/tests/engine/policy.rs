//! Policies as the engine sees them: closures stand in for plugins.

use aileron_manifest::redact::Secrets;
use aileron_manifest::resource::Resource;
use aileron_policy::{self as policy, Edit, PolicyEvaluation, Violation};
use aileron_protocol::policy::{
    Answer, Body, Call, Capabilities, Definition, Hook, LoadedPolicy, PolicyFiles, PolicySet, State,
};
use aileron_protocol::{Completion, Effect, Job, Severity, Source};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::driver::drive;
use crate::reading;

const SOURCE: &str = "source: {builtin: x}";

fn read(text: &str) -> PolicyFiles {
    policy::read(&[Source { name: "p.yaml".into(), bytes: text.into() }])
}

fn document(kind: &str, name: &str, spec: &str) -> String {
    format!("---\napiVersion: aileron.cpln.io/v1alpha1\nkind: {kind}\nmetadata: {{name: {name}}}\nspec: {{{spec}}}\n")
}

/// Plugins by their names and specs.
fn definitions(plugins: &[(&str, &str)]) -> Vec<Definition> {
    let files = read(
        &plugins.iter().map(|(name, spec)| document("Plugin", name, &format!("{SOURCE}, {spec}"))).collect::<String>(),
    );
    files.definitions
}

#[derive(Default)]
struct Transformed {
    resources: Vec<Resource>,
    violations: Vec<Violation>,
    /// For each resource.
    edits: Vec<Vec<Edit>>,
}

/// A plugin that is invalid is broken, as a host would say.
fn run(manifests: &str, definitions: Vec<Definition>, mut plugin: impl FnMut(&str, &mut Value)) -> Transformed {
    let load = |definition: &Definition| {
        let state = match &definition.body {
            Body::Invalid(problem) => State::Broken(problem.message.clone()),
            _ => State::Ready(Capabilities { code: String::new(), transforms: true, checks: false }),
        };
        LoadedPolicy { outline: definition.outline.clone(), state }
    };
    let policies = PolicySet { policies: definitions.iter().map(load).collect(), ..PolicySet::default() };
    let mut answer = |Call { hook, manifest, .. }| {
        let (Hook::Transform(index), mut value) = (hook, manifest.parse().unwrap()) else { panic!() };
        plugin(definitions[index as usize].rule.trim_start_matches("plugin/"), &mut value);
        vec![Answer::Changed(value.to_string())]
    };
    let mut done = Transformed { resources: reading(manifests).resources, ..Transformed::default() };
    let all = Vec::from_iter(&done.resources);
    let job = Job::new(async |host| PolicyEvaluation::new(policies)?.evaluate_all(host, &all, Secrets::default).await);
    let (evaluated, _) = drive(job, 0, |effect| {
        let Effect::CallPolicies(calls) = effect else { panic!("it asks for {effect:?}") };
        Completion::Answers(calls.into_iter().map(&mut answer).collect())
    });
    for (resource, mut evaluated) in done.resources.iter_mut().zip(evaluated.unwrap()) {
        done.edits.push(evaluated.edits(resource));
        evaluated.apply_to(resource);
        done.violations.extend(evaluated.violations);
    }
    done
}

#[test]
fn a_selector_needs_all_of_its_fields_and_any_of_each_list() {
    let manifests = "{kind: gvc, name: prod}\n---\n{kind: group, name: ops, tags: {tier: 1}}\n---
        {kind: identity, name: web, gvc: prod, tags: {tier: gold}}\n---
        {apiVersion: cpln.io/v1, kind: identity, metadata: {name: job, namespace: apps}, org: p, gvc: prod-eu}";
    for (scope, expected) in [
        ("", "prod ops web job"),
        ("match: {}, exclude: {}", "prod ops web job"),
        ("match: {kinds: [Group, gvc]}", "prod ops"),
        ("match: {gvcs: [prod]}", "prod web"),
        ("match: {gvcs: ['*'], orgs: [o]}", "prod web"),
        ("match: {gvcs: [prod*], names: ['*b']}", "web job"),
        ("match: {namespaces: [apps]}", "job"),
        ("match: {tags: {tier: '*'}}", "ops web"),
        ("match: {tags: {tier: [1, silver]}}", "ops"),
        ("exclude: {namespaces: [apps]}", "prod ops web"),
        ("exclude: {kinds: [identity], tags: {tier: '*'}}", "prod ops job"),
    ] {
        let mut names = Vec::new();
        run(manifests, definitions(&[("p", scope)]), |_, resource| {
            names.push(resource["name"].as_str().unwrap().to_owned())
        });
        assert_eq!(names.join(" "), expected, "{scope}");
    }
}

#[test]
fn plugins_run_by_order_and_then_name_and_each_matches_what_the_last_left() {
    let plugins = [
        ("z", "order: -1"),
        ("c", ""),
        ("b", "match: {tags: {a: ran}}"),
        ("a", ""),
        ("d", "exclude: {tags: {c: ran}}"),
    ];
    let done =
        run("{kind: group, name: g}", definitions(&plugins), |name, resource| resource["tags"][name] = "ran".into());
    assert_eq!(done.edits[0].iter().map(|edit| edit.plugin.as_str()).collect::<String>(), "zabc");
}

#[test]
fn a_broken_policy_stops_what_it_matches_or_everything_if_that_is_unclear() {
    for (spec, stopped) in [
        ("match: {kinds: [group]}, order: soon", 1),
        ("match: {kinds: [grop]}", 2),
        ("mtach: {kinds: [group]}", 2),
        ("match: {kinds: [group]}, exclude: {nmes: [g]}", 2),
    ] {
        let done =
            run("{kind: group, name: g}\n---\n{kind: gvc, name: g}", definitions(&[("p", spec)]), |_, _| panic!());
        assert_eq!(
            done.violations.iter().filter(|violation| violation.severity() == Severity::Error).count(),
            stopped,
            "{spec}"
        );
    }
}

#[test]
fn each_mistake_in_a_definition_names_its_field() {
    let checks = "validations: [{expression: 'true'}]";
    for (kind, spec, expected) in [
        ("Guardrail", String::new(), "spec: `validations` is missing"),
        ("Guardrail", "validations: []".to_owned(), "spec.validations: the list is empty"),
        ("Guardrail", format!("{checks}, variables: [{{name: a}}]"), "spec.variables[0]: `expression` is missing"),
        ("Guardrail", format!("{checks}, variables: [{{name: a-b, expression: a}}]"), "variables[0].name: use letters"),
        (
            "Guardrail",
            format!("{checks}, matchConditions: [{{name: a, expression: a}}, {{name: a, expression: b}}]"),
            "spec.matchConditions[1].name: an earlier one has the same name",
        ),
        ("Guardrail", format!("{checks}, action: Deny"), "spec.action: expected one of `deny`, `warn`, `audit`"),
        ("Guardrail", format!("{checks}, match: {{gvcs: prod}}"), "spec.match.gvcs: expected a list"),
        ("Guardrail", format!("{checks}, match: {{gvcs: []}}"), "spec.match.gvcs: the list is empty"),
        ("Guardrail", format!("{checks}, match: {{kinds: [workloads]}}"), "did you mean `workload`?"),
        (
            "Guardrail",
            format!("{checks}, match: {{tags: {{public: yes}}}}"),
            "kubectl does not read `yes` as it is written",
        ),
        (
            "Guardrail",
            "validations: [{expression: a, path: 'a['}]".to_owned(),
            "spec.validations[0].path: expected one",
        ),
        ("Guardrail", format!("{checks}, exclude: {{gvcs: [a], names: ~}}"), "spec.exclude.names: it is empty"),
        ("Guardrail", format!("{checks}, exclude: {{gvcs: [a], tags: {{}}}}"), "spec.exclude.tags: it is empty"),
        ("Guardrail", format!("{checks}, match: {{gvcs: [//gvc/a]}}"), "spec.match.gvcs[0]: expected one name"),
        ("Guardrail", format!("{checks}, match: {{kinds: [secret], gvcs: [a]}}"), "would match nothing"),
        ("Plugin", "source: {builtin: a, path: b}".to_owned(), "spec.source: expected exactly one of"),
        ("Plugin", "source: {oci: 'a.b/c@sha256:00'}".to_owned(), "spec.source.oci: a tag can be moved"),
        ("Plugin", format!("{SOURCE}, params: {{tag: 1.10}}"), "spec.params.tag: kubectl does not read `1.10`"),
        ("Plugin", format!("{SOURCE}, limits: {{time: 1h}}"), "spec.limits.time: expected a time from 100ms to 30s"),
        ("Plugin", format!("{SOURCE}, grants: {{secrets: true}}"), "spec.grants: unknown key \"secrets\""),
    ] {
        let Body::Invalid(problem) = read(&document(kind, "a", &spec)).definitions.remove(0).body else {
            panic!("{spec}")
        };
        assert!(problem.message.contains(expected) && problem.origin.position.line == 5, "{problem:?}");
    }
}

#[test]
fn a_guardrail_is_held_to_the_schemas_of_the_kinds_that_it_can_match() {
    for (scope, expected) in [
        ("match: {kinds: [workload, gvc]}", "gvc workload"),
        ("match: {gvcs: [prod]}", "gvc identity volumeset workload"),
        ("match: {kinds: ['*'], gvcs: [prod]}, exclude: {kinds: [gvc, identity]}", "volumeset workload"),
        ("match: {kinds: [workload]}, exclude: {kinds: [workload], names: [a]}", "workload"),
    ] {
        let text = document("Guardrail", "a", &format!("{scope}, validations: [{{expression: 'true'}}]"));
        let Body::Guardrail(guardrail) = read(&text).definitions.remove(0).body else { panic!("{scope}") };
        assert_eq!(guardrail.kinds.join(" "), expected);
    }
}

#[test]
fn what_may_be_meant_as_a_policy_is_never_skipped() {
    let good = document("Guardrail", "a", "validations: [{expression: 'true'}]");
    let severities = |text: &str| read(text).problems.into_iter().map(|problem| problem.severity).collect::<Vec<_>>();
    for (from, to) in [
        ("Guardrail", "guardrail"),
        ("Guardrail", "Policy"),
        ("v1alpha1", "v1"),
        ("aileron", "alieron"),
        ("apiVersion", "apiversion"),
        ("kind", "knd"),
        ("name: a", "name: A"),
        ("spec: {", "spec: {{"),
    ] {
        assert_eq!(severities(&good.replace(from, to)), [Severity::Error], "{to}");
    }
    assert_eq!(severities(&good.repeat(2)), [Severity::Error]);
    assert_eq!(severities("{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization}"), [Severity::Skipped]);
}

#[test]
fn a_password_in_another_kind_is_hidden_too_and_put_back() {
    let org = "{kind: org, name: o, spec: {logging: {elastic: {generic: {host: h, password: canary}}}}}";
    let mut seen = String::new();
    let done = run(org, definitions(&[("p", "")]), |_, resource| {
        (seen, resource["description"]) = (resource.to_string(), "d".into())
    });
    assert!(seen.contains("(hidden)") && !seen.contains("canary"), "{seen}");
    assert!(json!(done.resources[0].fields).to_string().contains("canary"));
    let dropped = run(org, definitions(&[("p", "")]), |_, resource| resource["spec"] = json!({}));
    assert!(dropped.violations[0].message.contains("it changed secret data"));
}

fn json_value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![Just(Value::Null), any::<i32>().prop_map(Value::from), "[a-c(]{0,3}".prop_map(Value::from)];
    leaf.prop_recursive(3, 24, 4, |inner| {
        let entries = prop::collection::vec(("[a-e]", inner.clone()), 0..4).prop_map(Value::from_iter);
        prop_oneof![prop::collection::vec(inner, 0..3).prop_map(Value::from), entries]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: crate::cases(256), rng_seed: prop::test_runner::RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_transform_leaves_what_it_does_not_touch_as_written(value in json_value(), is_secret: bool) {
        let manifest = if is_secret { json!({"kind": "secret", "name": "a", "type": "dictionary", "data": {"key": value}}) } else { json!({"kind": "group", "name": "a", "unknown": value}) };
        let mut written = reading(&manifest.to_string()).resources.remove(0).fields;
        let done = run(&manifest.to_string(), definitions(&[("p", "")]), |_, resource| resource["description"] = "d".into());
        written.insert("description".into(), "d".into());
        prop_assert_eq!(json!(done.resources[0].fields).to_string(), json!(written).to_string());
    }

    #[test]
    fn whatever_a_transform_returns_the_resource_keeps_its_identity_and_safeguards(
        key in prop::sample::select(vec!["kind", "name", "gvc", "org", "tags", "status", "metadata", "spec"]),
        value in json_value(),
    ) {
        let manifest = "{kind: volumeset, name: a, tags: {cpln.io/resource-policy: keep}}";
        let done = run(manifest, definitions(&[("p", "")]), |_, resource| resource[key] = value.clone());
        let is_harmless = key == "spec" || key == "name" && value == "a";
        prop_assert_eq!(done.violations.is_empty(), is_harmless);
        prop_assert_eq!(&done.resources[0].fields["tags"], &json!({"cpln.io/resource-policy": "keep"}));
    }
}
