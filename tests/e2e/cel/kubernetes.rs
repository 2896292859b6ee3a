//! The same expressions in a Guardrail and in a ValidatingAdmissionPolicy.

use std::collections::BTreeSet;

use aileron_tests::{Cluster, World, eventually, policy};
use fastrand::Rng;
use serde_json::{Value, json};

use super::{FAILED, REFUSED, SPEC, answers, generate, numbers_after};

const GENERATED: usize = 1000;
/// The API server cuts off one request's warnings at 4 KiB, so each workload is told only so many answers.
const BATCH: usize = 12;

fn workload(name: &str) -> String {
    format!("---\n{{apiVersion: cpln.io/v1, kind: workload, metadata: {{name: {name}}}, gvc: g, spec: {SPEC}}}\n")
}

/// One that only warns, with its binding.
fn admission_policy(name: &str, mut spec: Value) -> String {
    let rule = json!({"apiGroups": ["cpln.io"], "apiVersions": ["*"], "operations": ["*"], "resources": ["workloads"]});
    spec["matchConstraints"] = json!({"resourceRules": [rule]});
    let object = |kind: &str, spec: Value| json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": {"name": name}, "spec": spec});
    let binding = json!({"policyName": name, "validationActions": ["Warn"]});
    let objects = [object("ValidatingAdmissionPolicy", spec), object("ValidatingAdmissionPolicyBinding", binding)];
    objects.map(|object| format!("---\n{object}\n")).concat()
}

fn warnings(cluster: &Cluster, workloads: &str) -> String {
    cluster.kubectl("create --dry-run=server --validate=false -f -", workloads).stderr
}

/// What each message expression gives in the API server.
fn their_answers(cluster: &Cluster, expressions: &[String]) -> Vec<String> {
    let policy = |left_out: &BTreeSet<usize>| {
        let validation = |(index, expression): (usize, &String)| {
            let is_other = format!("object.metadata.name != 'batch-{}'", index / BATCH);
            let expression = if left_out.contains(&index) { &format!("'{REFUSED}'") } else { expression };
            let message = format!("{is_other} ? '' : 'case {index}: ' + {expression}");
            json!({"expression": is_other, "messageExpression": message, "message": format!("case {index}: {FAILED}")})
        };
        admission_policy(
            "cases",
            json!({"validations": Vec::from_iter(expressions.iter().enumerate().map(validation))}),
        )
    };
    let refusals = cluster.run("kubectl create --dry-run=server --validate=false -f -", &policy(&BTreeSet::new()));
    cluster.kubectl("create --validate=false -f -", &policy(&numbers_after("spec.validations[", &refusals.stderr)));
    eventually("the policy is in force", || warnings(cluster, &workload("batch-0")).contains("case 0: "));

    let batches = (0..expressions.len().div_ceil(BATCH)).map(|batch| workload(&format!("batch-{batch}")));
    let mut answers = vec![String::new(); expressions.len()];
    for line in warnings(cluster, &batches.collect::<String>()).lines() {
        if let Some((index, answer)) = line.split_once("': case ").and_then(|(_, rest)| rest.split_once(": ")) {
            answers[index.parse::<usize>().unwrap()] = answer.to_owned();
        }
    }
    answers
}

#[test]
fn everyday_and_generated_expressions_give_the_api_servers_answers() {
    let Some(cluster) = Cluster::with_chart() else { return };
    let lines = include_str!("everyday.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let mut expressions: Vec<String> = lines.map(str::to_owned).collect();
    let everyday = expressions.len();
    let mut rng = Rng::with_seed(std::env::var("AILERON_CEL_SEED").map_or(1, |seed| seed.parse().unwrap()));
    expressions.extend((0..GENERATED).map(|_| generate::expression(&mut rng)));

    // Inside a list, a value is spelt so that its type shows.
    let shown: Vec<_> = expressions.iter().map(|expression| format!("'%s'.format([[{expression}\n]])")).collect();
    let (ours, theirs) = (answers(&shown), their_answers(&cluster, &shown));
    let mut differences = String::new();
    for (index, ((expression, ours), theirs)) in expressions.iter().zip(&ours).zip(&theirs).enumerate() {
        let is_right = match theirs.as_str() {
            _ if index < everyday => ours == "[true]" && theirs == "[true]",
            // For its types, which we do not check, or because a constant in it fails.
            REFUSED => true,
            // Our messages have no control characters.
            _ => *ours == theirs.replace(char::is_control, " "),
        };
        if !is_right {
            differences += &format!("{expression}\n    ours: {ours}\n  theirs: {theirs}\n");
        }
    }
    assert!(differences.is_empty(), "{differences}");
    let count = |answer: &str| theirs.iter().filter(|theirs| *theirs == answer).count();
    assert!(count(REFUSED) < GENERATED / 10 && count(FAILED) < GENERATED / 2, "too few gave a value");
}

#[test]
fn variables_and_match_conditions_decide_as_in_the_api_server() {
    let Some(cluster) = Cluster::with_chart() else { return };
    let (yes, no, fails) = ("has(object.spec.type)", "has(object.spec.job)", "object.spec.job.schedule != ''");
    let cases: [(&[&str], &[&str], &str, bool); 12] = [
        (&[yes, yes], &[], no, true),
        (&[yes, no], &[], no, false),
        (&[yes, fails], &[], yes, true),
        (&[fails, no], &[], no, false),
        (&[no, fails], &[], fails, false),
        (&[], &[fails], yes, false),
        (&[], &[fails], "variables.v0", true),
        (&[], &[fails], "variables.v0 || true", false),
        (&[], &[fails], "has(variables.v0)", true),
        (&[], &[yes], "has(variables.v0) && variables.?v0.orValue(false)", false),
        (&[], &["object.spec.containers", "variables.v0.map(c, c.name)"], "'main' in variables.v1", false),
        (
            &[],
            &["size(object.spec.containers)", "[5].map(x, x + variables.v0)"],
            "[1].all(x, variables.v1 != [7])",
            true,
        ),
    ];
    let (world, mut guardrails, mut policies) = (World::default(), String::new(), String::new());
    for (index, (conditions, variables, expression, _)) in cases.iter().enumerate() {
        let named = |texts: &[&str]| {
            Vec::from_iter((0..).zip(texts).map(|(n, text)| json!({"name": format!("v{n}"), "expression": text})))
        };
        let validations = [json!({"expression": expression})];
        let spec =
            json!({"matchConditions": named(conditions), "variables": named(variables), "validations": validations});
        let (name, text) = (format!("case-{index}"), spec.to_string());
        guardrails += &policy("Guardrail", &name, &text[1..text.len() - 1]);
        policies += &admission_policy(&name, spec);
    }
    let expected: BTreeSet<_> = (0..cases.len()).filter(|index| cases[*index].3).collect();

    world.write("policy.yaml", guardrails);
    let ours = world.aileron("lint - --policy policy.yaml --rule all=off -o json", &workload("web")).exits(1);
    assert_eq!(numbers_after("guardrail/case-", &ours.stdout), expected);

    policies += &admission_policy("last", json!({"validations": [{"expression": "false"}]}));
    cluster.kubectl("create --validate=false -f -", &policies);
    eventually("the policies are in force", || warnings(&cluster, &workload("web")).contains("'last'"));
    assert_eq!(numbers_after("binding 'case-", &warnings(&cluster, &workload("web"))), expected);
}
