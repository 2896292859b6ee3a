//! The rounds of calls for a whole input. Each test plays the host.
#![allow(clippy::unwrap_used, clippy::panic)]

use aileron_manifest::read::{Defaults, read};
use aileron_manifest::redact::Secrets;
use aileron_manifest::resource::Resource;
use aileron_policy::{Evaluated, PolicyEvaluation};
use aileron_protocol::policy::{Answer, Body, Call, Capabilities, Hook, LoadedPolicy, PolicyMessage, PolicySet, State};
use aileron_protocol::{Completion, Effect, Host, HostError, Job, Setting, Source};
use serde_json::{Value, json};

const GUARDRAIL: &str = "validations: [{expression: 'true'}]";
const PLUGIN: &str = "source: {builtin: x}";

fn source(text: &str) -> Source {
    Source { name: "in.yaml".into(), bytes: text.into() }
}

fn resources(text: &str) -> Vec<Resource> {
    let org = Some(Setting { value: "acme".into(), from_flag: false });
    let reading = read([source(text)], &Defaults { org, ..Defaults::default() });
    assert_eq!(reading.problems, []);
    reading.resources
}

/// A guardrail checks, and a plugin transforms.
fn loaded(kind: &str, name: &str, spec: &str) -> LoadedPolicy {
    let text =
        format!("apiVersion: aileron.cpln.io/v1alpha1\nkind: {kind}\nmetadata: {{name: {name}}}\nspec: {{{spec}}}");
    let definition = aileron_policy::read(&[source(&text)]).definitions.remove(0);
    assert!(!matches!(definition.body, Body::Invalid(_)), "{:?}", definition.body);
    let transforms = kind == "Plugin";
    let state = State::Ready(Capabilities { code: String::new(), transforms, checks: !transforms });
    LoadedPolicy { outline: definition.outline, state }
}

fn set_of(policies: impl Into<Vec<LoadedPolicy>>) -> PolicySet {
    PolicySet { policies: policies.into(), ..PolicySet::default() }
}

fn job(policies: PolicySet, resources: &[Resource]) -> Job<'_, Result<Vec<Evaluated>, HostError>> {
    Job::new(async move |host: &Host| {
        let all: Vec<&Resource> = resources.iter().collect();
        PolicyEvaluation::new(policies)?.evaluate_all(host, &all, || Secrets::of(resources)).await
    })
}

/// The calls of each round, and the result.
fn run(
    policies: PolicySet,
    manifests: &str,
    answer: impl Fn(&Call) -> Vec<Answer>,
) -> (Vec<Vec<Call>>, Vec<Evaluated>) {
    let resources = resources(manifests);
    let (mut job, mut rounds, mut completions) = (job(policies, &resources), Vec::new(), Vec::new());
    for _ in 0..10 {
        let (step, result) = job.step(0, completions, false);
        if let Some(result) = result {
            return (rounds, result.unwrap());
        }
        let [(id, Effect::CallPolicies(calls))] = &step.effects[..] else { panic!("{:?}", step.effects) };
        completions = vec![(*id, Completion::Answers(calls.iter().map(&answer).collect()))];
        rounds.push(calls.clone());
    }
    panic!("the rounds do not end");
}

fn no_messages(_: &Call) -> Vec<Answer> {
    vec![Answer::Messages(Vec::new())]
}

/// A transform that adds its index to the description.
fn sign(call: &Call) -> Vec<Answer> {
    let Hook::Transform(index) = call.hook else { return no_messages(call) };
    let mut manifest: Value = call.manifest.parse().unwrap();
    manifest["description"] = format!("{}{index}", manifest["description"].as_str().unwrap_or_default()).into();
    vec![Answer::Changed(manifest.to_string())]
}

fn violations(evaluated: &Evaluated) -> Vec<String> {
    evaluated.violations.iter().map(|violation| violation.line()).collect()
}

#[test]
fn without_policies_the_host_is_not_asked() {
    let (rounds, results) = run(PolicySet::default(), "[{kind: gvc, name: a}, {kind: gvc, name: b}]", no_messages);
    assert_eq!((rounds.len(), results.len()), (0, 2));
}

#[test]
fn all_guardrails_on_all_resources_take_one_round() {
    let only_groups = format!("{GUARDRAIL}, match: {{kinds: [group]}}");
    let policies = set_of([loaded("Guardrail", "z", GUARDRAIL), loaded("Guardrail", "a", &only_groups)]);
    let (rounds, results) = run(policies, "[{kind: gvc, name: g}, {kind: group, name: ops}]", |call| {
        let Hook::Guardrails((indices, _)) = &call.hook else { panic!("{call:?}") };
        let object = |index| {
            let message = format!("{index} refuses {}", call.title);
            Answer::Messages(vec![PolicyMessage { is_warning: false, message, path: String::new() }])
        };
        indices.iter().map(object).collect()
    });
    assert_eq!(rounds.iter().map(Vec::len).collect::<Vec<_>>(), [2]);
    assert_eq!(violations(&results[0]), ["0 refuses gvc g [guardrail/z]"]);
    assert_eq!(violations(&results[1]), ["1 refuses group ops [guardrail/a]", "0 refuses group ops [guardrail/z]"]);
}

#[test]
fn transforms_take_a_round_each_in_order_and_guardrails_see_their_result() {
    let policies = [
        loaded("Plugin", "admin", &format!("{PLUGIN}, order: -9")),
        loaded("Plugin", "b", PLUGIN),
        loaded("Plugin", "a", PLUGIN),
        loaded("Plugin", "z", &format!("{PLUGIN}, order: -1")),
        loaded("Guardrail", "check", GUARDRAIL),
    ];
    let policies = PolicySet { imposed: 1, ..set_of(policies) };
    let (rounds, results) = run(policies, "[{kind: gvc, name: g}, {kind: gvc, name: h}]", sign);
    assert_eq!(rounds.iter().map(Vec::len).collect::<Vec<_>>(), [2; 5]);
    for (call, (result, name)) in rounds[4].iter().zip(results.iter().zip(["g", "h"])) {
        assert_eq!(call.hook, Hook::Guardrails((vec![4], Vec::new())));
        assert_eq!(call.manifest, json!({"description": "3210", "kind": "gvc", "name": name}).to_string());
        assert_eq!(result.stages.iter().map(|stage| &stage.plugin).collect::<Vec<_>>(), ["z", "a", "b", "admin"]);
    }
}

#[test]
fn nothing_is_called_after_a_transform_that_fails() {
    let policies = set_of([loaded("Plugin", "a", PLUGIN), loaded("Plugin", "b", PLUGIN)]);
    let (rounds, results) = run(policies, "{kind: gvc, name: g}", |_| vec![Answer::Failed("no fuel".into())]);
    assert_eq!((rounds.len(), results[0].is_unfinished), (1, true));
    assert_eq!(violations(&results[0]), ["plugin a failed on gvc g: no fuel [plugin/a]"]);
}

#[test]
fn a_plugins_log_is_dropped_if_it_is_shown_another_resources_secret() {
    let manifests = "
- {kind: secret, name: s, type: opaque, data: {payload: purple-heron}}
- {kind: group, name: leaky, description: see purple-heron}
- {kind: group, name: plain, description: see green-finch}";
    let (rounds, _) = run(set_of([loaded("Plugin", "p", PLUGIN)]), manifests, no_messages);
    let dropped: Vec<_> = rounds[0].iter().map(|call| (call.title.as_str(), call.is_secret)).collect();
    assert_eq!(dropped, [("secret s", false), ("group leaky", true), ("group plain", false)]);
    assert!(!rounds[0][0].manifest.contains("purple-heron"), "{}", rounds[0][0].manifest);
}

#[test]
fn a_damaged_outline_is_an_error() {
    let mut policy = loaded("Guardrail", "a", GUARDRAIL);
    policy.outline.pop();
    let resources = resources("{kind: gvc, name: g}");
    let (step, result) = job(set_of([policy]), &resources).step(0, Vec::new(), false);
    assert_eq!(step.effects, []);
    assert_eq!(result.unwrap().err(), Some(HostError("a policy is damaged".into())));
}

#[test]
fn a_host_that_cannot_make_the_calls_fails_the_job() {
    let resources = resources("{kind: gvc, name: g}");
    let mut job = job(set_of([loaded("Guardrail", "a", GUARDRAIL)]), &resources);
    let (id, _) = job.step(0, Vec::new(), false).0.effects.remove(0);
    let (_, result) = job.step(0, vec![(id, Completion::Failed("no memory".into()))], false);
    assert_eq!(result.unwrap().err(), Some(HostError("no memory".into())));
}

#[test]
fn an_exception_makes_an_audit_of_what_it_matches_until_it_expires() {
    const DAY: u64 = 86_400_000;
    let exceptions = "exceptions: [{match: {names: [a*]}, reason: moving, expires: 1970-01-03},
        {match: {names: [ab]}, reason: later, expires: '1970-01-05T00:00:00Z'}]";
    let outcome = |now: Option<u64>| {
        let policies = PolicySet { now, ..set_of([loaded("Guardrail", "g", &format!("{GUARDRAIL}, {exceptions}"))]) };
        let digest = PolicyEvaluation::new(policies.clone()).unwrap().digest(&resources("{kind: gvc, name: a}")[0]);
        let no = PolicyMessage { is_warning: false, message: "no".into(), path: String::new() };
        let gvcs = "[{kind: gvc, name: a}, {kind: gvc, name: ab}, {kind: gvc, name: b}]";
        let results = run(policies, gvcs, |_| vec![Answer::Messages(vec![no.clone()])]).1;
        let found = results.iter().map(|result| &result.violations[0]);
        (Vec::from_iter(found.map(|it| format!("{:?} {:?} {}", it.action, it.exception, it.message))), digest)
    };
    let ((before, first), (after, second)) = (outcome(Some(2 * DAY - 1)), outcome(Some(2 * DAY)));
    assert_eq!(before[0], "Audit Some(0) no (excepted until 1970-01-03: moving)");
    assert_eq!(after[0], "Deny None no (its exception expired at 1970-01-03)");
    assert!(before[1].starts_with("Audit Some(1)") && before[1] == after[1] && before[2] == "Deny None no");
    assert!(first != second && outcome(None).0.iter().all(|line| line.starts_with("Deny")));
}

#[test]
fn an_exception_needs_a_match_a_reason_and_an_expiry() {
    let sound = "match: {names: [a]}, reason: r, expires: 2030-01-31";
    for (right, wrong, cause) in [
        ("{names: [a]}", "{}", "match: it is empty"),
        ("reason: r", "reason: ' '", "reason: expected text"),
        (", expires: 2030-01-31", "", "`expires` is missing"),
        ("2030-01-31", "2030-02-31", "expected a date"),
        ("2030-01-31", "never", "expected a date"),
        ("expires", "expiry", "unknown key"),
    ] {
        let spec = format!("{GUARDRAIL}, exceptions: [{{{}}}]", sound.replace(right, wrong));
        let text = format!(
            "{{apiVersion: aileron.cpln.io/v1alpha1, kind: Guardrail, metadata: {{name: g}}, spec: {{{spec}}}}}"
        );
        let Body::Invalid(problem) = aileron_policy::read(&[source(&text)]).definitions.remove(0).body else {
            panic!("{wrong}")
        };
        assert!(problem.message.starts_with("spec.exceptions[0]") && problem.message.contains(cause), "{problem:?}");
    }
}
