//! Manifests are generated from the schemas, so a new field is covered as soon as it is described.

use std::collections::BTreeSet;

use aileron_manifest::canonical::canonical;
use aileron_manifest::diff::diff;
use aileron_manifest::order::{Direction, ReadyQueue, prerequisites};
use aileron_manifest::render::{Form, render};
use aileron_model::Object;
use aileron_model::document::Lines;
use aileron_model::kind::{KINDS, Kind, Scope};
use aileron_model::schema::{Field, Format, Shape};
use aileron_protocol::Severity;
use aileron_protocol::command::{LintTask, Syntax};
use aileron_reconcile::reconcile::{Goal, Task};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRng};
use serde_json::{Value, json};

use crate::driver::answered;
use crate::lint::{check, job};
use crate::script::{attempt_with, task};
use crate::{CRD, reading, rendered, resource, resources};

const TEXTS: [&str; 14] = [
    "",
    "a",
    "on",
    "1.10",
    "0755",
    "1e3",
    "2024-01-01",
    "null",
    "a: b #c",
    " x\n\ny\n",
    "x\ny",
    "é😀\u{85}",
    "[",
    "'\"\\",
];
const KEYS: [&str; 7] = ["a", "B.c", "on", "1", "cpln.io/x", "cpln.io/org", "cpln.io/not an annotation"];
const LINKS: [&str; 6] =
    ["//gvc/a", "//gvc/g/workload/a", "//identity/b", "/org/o/secret/a", "//ipset/a", "//policy/b"];

fn pick<T: Copy>(rng: &mut TestRng, from: &[T]) -> T {
    from[rng.random_range(0..from.len())]
}

fn generate(field: &Field, rng: &mut TestRng) -> Value {
    let count = rng.random_range(0..3);
    match &field.shape {
        Shape::Text(_) if !field.allowed.is_empty() => pick(rng, &field.allowed).into(),
        Shape::Text(Format::Cpu | Format::Memory) => pick(rng, &["0.5", "500m", "1Gi", "1024Mi", "x"]).into(),
        Shape::Text(Format::Link(_)) => pick(rng, &LINKS).into(),
        Shape::Text(_) => pick(rng, &TEXTS).into(),
        Shape::Int | Shape::Number => rng.random_range(0..3).into(),
        Shape::Bool => rng.random_bool(0.5).into(),
        Shape::Scalar => [json!(true), json!(3), json!(1.5), pick(rng, &TEXTS).into()][rng.random_range(0..4)].clone(),
        Shape::Any | Shape::Variants { .. } => json!({"x": [pick(rng, &TEXTS), 1, null, {}]}),
        Shape::List(item) => (0..count).map(|_| generate(item, rng)).collect(),
        // Only tags may have keys that a Secret's data cannot.
        Shape::Map(item) => {
            let keys = if field.name == "tags" { &KEYS[..] } else { &KEYS[..4] };
            (0..count).map(|_| (pick(rng, keys), generate(item, rng))).collect()
        }
        Shape::Object(fields) => {
            let mut object = Object::new();
            for child in fields.iter().filter(|child| !child.server) {
                if child.name == "type" || rng.random_bool(0.5) {
                    object.insert(child.name.into(), generate(field.child(child.name, &object), rng));
                }
            }
            object.extend(rng.random_bool(0.2).then(|| ("unknownField".into(), generate(Field::any(), rng))));
            object.into()
        }
    }
}

fn manifest_of(kind: &'static Kind, name: &str, rng: &mut TestRng) -> Value {
    let mut manifest = generate(kind.schema(), rng);
    (manifest["kind"], manifest["name"]) = (kind.name.into(), name.into());
    if kind.scope == Scope::Gvc {
        manifest["gvc"] = "g".into();
    }
    manifest
}

fn manifest() -> impl Strategy<Value = Value> {
    // Secrets have a translation of their own, so they get a share of their own.
    let kind = prop_oneof![3 => select(KINDS.iter().collect::<Vec<_>>()), 1 => Just(Kind::named("secret").unwrap())];
    (kind, select(&["a", "no", "1.10", "Not_A Name"][..]))
        .prop_perturb(|(kind, name), mut rng| manifest_of(kind, name, &mut rng))
}

/// Replaces values at random with ones of another shape.
fn damage(value: &mut Value, rng: &mut TestRng) {
    if rng.random_bool(0.05) {
        *value =
            [json!(null), json!([]), json!({}), json!(-1), json!("x"), json!([[{}]])][rng.random_range(0..6)].clone();
    }
    match value {
        Value::Object(entries) => {
            for child in entries.values_mut() {
                damage(child, rng);
            }
        }
        Value::Array(items) => {
            for child in items {
                damage(child, rng);
            }
        }
        _ => {}
    }
}

fn damaged(value: impl Strategy<Value = Value>) -> impl Strategy<Value = Value> {
    value.prop_perturb(|mut value, mut rng| {
        damage(&mut value, &mut rng);
        value
    })
}

proptest! {
    #![proptest_config(Config { cases: crate::cases(600), rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_manifest_survives_the_trip_to_kubernetes_and_back(manifest in manifest()) {
        let objects = render(&resources(&manifest.to_string()), &CRD, Syntax::Yaml).text;
        prop_assert_eq!(&rendered(&objects, &Form::Cpln)[0], &manifest, "{}", objects);
        prop_assert_eq!(rendered(&objects, &CRD), rendered(&manifest.to_string(), &CRD));
    }

    #[test]
    fn canonical_forms_are_stable(manifest in manifest(), live in damaged(manifest())) {
        let resource = resource(&manifest.to_string());
        for fields in [Some(&resource.fields), live.as_object()].into_iter().flatten() {
            let once = canonical(fields, &resource.id);
            prop_assert_eq!(canonical(&once, &resource.id), once);
        }
    }

    #[test]
    fn a_diff_is_empty_exactly_when_both_sides_are_equal(
        (before, after) in manifest().prop_flat_map(|original| (Just(original.clone()), damaged(Just(original)))),
    ) {
        let kind = Kind::named(before["kind"].as_str().unwrap()).unwrap();
        let id = aileron_model::link::ResourceId { kind, org: "o".into(), gvc: None, name: "n".into() };
        if let (Some(before), Some(after)) = (before.as_object(), after.as_object()) {
            prop_assert_eq!(diff(before, after, &id).is_empty(), before == after);
        }
    }

    #[test]
    fn a_damaged_document_is_read_or_reported(
        document in damaged(prop_oneof![manifest(), manifest().prop_map(|original| rendered(&original.to_string(), &CRD)[0].take())]),
    ) {
        let reading = reading(&json!([{"kind": "gvc", "name": "sentinel"}, document]).to_string());
        let is_refused = reading.problems.iter().any(|problem| problem.severity == Severity::Error);
        prop_assert_eq!(reading.resources.is_empty(), is_refused);
        let rendering = render(&reading.resources, &CRD, Syntax::Json);
        prop_assert!(!rendering.text.is_empty() || !rendering.problems.is_empty());
    }

    #[test]
    fn lint_points_into_the_file_and_fixing_twice_changes_nothing_more(
        documents in prop::collection::vec(damaged(manifest()), 1..4),
        as_json: bool,
    ) {
        let text = if as_json { json!(documents).to_string() } else { aileron_model::yaml::documents(&documents) };
        let text = text.replace("http", "HTTP").replace("name:", "Name:").replacen("Name:", "name:", 2);
        let fix = |bytes: &[u8]| check(LintTask { fix: true, ..job(bytes, "security=warning,deprecated-field=warning") }).unwrap();
        let once = fix(text.as_bytes());
        let fixed = once.fixed.first().map_or(text.as_bytes(), |file| &file.bytes);
        let lines = Lines::new(str::from_utf8(fixed).unwrap());
        for finding in &once.findings {
            prop_assert!(finding.rule != "invalid-syntax" && lines.get(finding.origin.position.line).is_some());
            prop_assert!(finding.snippet.as_ref().is_none_or(|snippet| snippet.text.get(snippet.start as usize..snippet.end as usize).is_some()));
        }
        prop_assert!(fix(fixed).fixed.is_empty());
    }

    #[test]
    fn lint_says_the_same_of_both_forms(manifest in manifest()) {
        let rules = |text: &str| {
            let findings = check(job(text, "security=warning,unresolved-link=off")).unwrap().findings;
            findings.into_iter().map(|finding| (finding.rule, finding.path, finding.message)).collect::<BTreeSet<_>>()
        };
        let resources = resources(&manifest.to_string());
        let [manifests, objects] = [Form::Cpln, CRD].map(|form| render(&resources, &form, Syntax::Yaml).text);
        prop_assert_eq!(rules(&manifests), rules(&objects), "{}", objects);
    }

    #[test]
    fn any_replies_end_an_attempt_and_a_preview_never_writes(
        manifest in manifest(),
        goal in select(&[Goal::Present, Goal::Redeployed, Goal::Absent, Goal::Pruned][..]),
        preview: bool,
        answers in prop::collection::vec((select(&[200u16, 200, 200, 403, 404, 409, 500][..]), damaged(manifest())), 8),
    ) {
        let task = Task { preview, ..task(goal, &manifest.to_string()) };
        let mut answers = answers.iter();
        attempt_with(&task, |request| {
            let reads = request.method == aileron_protocol::api::Method::Get || request.path.ends_with("?dryRun=true");
            assert!(reads || !preview);
            let Some((status, body)) = answers.next() else { panic!("the attempt does not end") };
            answered(*status, body)
        });
    }

    #[test]
    fn any_references_give_an_order(
        set in Just(()).prop_perturb(|(), mut rng| {
            let kinds = KINDS.iter().filter(|kind| kind.scope != Scope::Platform);
            kinds.flat_map(|kind| ["a", "b", "g"].map(|name| manifest_of(kind, name, &mut rng))).collect::<Value>()
        }),
        direction in select(&[Direction::Write, Direction::Delete][..]),
    ) {
        let resources = resources(&set.to_string());
        let order = ReadyQueue::new(&prerequisites(&resources, direction), |_| 0).into_order();
        prop_assert_eq!(order.len(), resources.len());
    }
}
