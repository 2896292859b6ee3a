//! What holds for any document, any value and any overlay.
#![allow(clippy::unwrap_used)]

use aileron_environment::definition::Target;
use aileron_environment::overlay::{self, Overlays};
use aileron_environment::tree::Tree;
use aileron_environment::variables::{Given, Variables};
use aileron_environment::writer::write;
use aileron_model::schema::Field;
use aileron_model::{document, typing};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

fn tree(value: &Value) -> Tree {
    let mut trees = Vec::new();
    document::read(value.to_string().as_bytes(), |node| trees.push(Tree::of(&node, &"file".into(), &[]))).unwrap();
    trees.remove(0)
}

fn value(tree: &Tree) -> Value {
    let mut values = Vec::new();
    let text = write(std::slice::from_ref(tree)).0;
    document::read(text.as_bytes(), |node| values.push(typing::to_value(&node, Field::any()).unwrap())).unwrap();
    assert_eq!(values.len(), 1, "{text}");
    values.remove(0)
}

fn text() -> impl Strategy<Value = String> {
    let pieces = [
        "${{", "}}", "$", " ", "vars.a", "env.name", "\n", "---", ": ", "#", "'", "\"", "null", "1", "é", "- ", "<<",
        "\t",
    ];
    prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..6).prop_map(|pieces| pieces.concat())
}

fn json() -> impl Strategy<Value = Value> {
    let scalar = prop_oneof![
        text().prop_map(Value::from),
        any::<i32>().prop_map(Value::from),
        any::<bool>().prop_map(Value::from)
    ];
    scalar.prop_recursive(4, 24, 4, |inner| {
        let map = prop::collection::btree_map(text(), inner.clone(), 0..4).prop_map(|map| map.into_iter().collect());
        prop_oneof![prop::collection::vec(inner, 0..4).prop_map(Value::from), map]
    })
}

fn laid_over(base: &Value, overlay: &Value) -> Value {
    let manifest = |spec: &Value| tree(&json!({"kind": "workload", "name": "w", "spec": spec}));
    let (mut overlays, mut manifests) = (Overlays::default(), vec![manifest(base)]);
    overlays.add(overlay::key(&manifests[0]).unwrap(), manifest(overlay));
    overlays.apply(&mut manifests).unwrap();
    value(&manifests[0])["spec"].take()
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(18), failure_persistence: None, ..Config::default() })]

    #[test]
    fn what_is_written_reads_back_the_same(document in json()) {
        let document = json!({"top": document});
        prop_assert_eq!(value(&tree(&document)), document);
    }

    #[test]
    fn a_given_value_arrives_word_for_word(given in text(), before in "[a-z ]{0,3}") {
        let target = Target::default();
        let mut variables = Variables::new(&target);
        variables.declare(&tree(&json!({"a": "declared"})), false);
        variables.give("a", &given, Given::Now).unwrap();
        let mut document = tree(&json!({"top": format!("{before}${{{{ vars.a }}}}")}));
        variables.fill(&mut document, Field::any());
        prop_assert_eq!((value(&document), variables.problems.len()), (json!({"top": before + &given}), 0));
    }

    #[test]
    fn any_document_is_filled_in_or_has_a_problem(document in json(), declared in json()) {
        let target = Target::default();
        let mut variables = Variables::new(&target);
        variables.declare(&tree(&json!({"a": declared})), false);
        let (document, mut filled) = (json!({"top": document}), tree(&json!({"top": document})));
        let has_changed = variables.fill(&mut filled, Field::any());
        prop_assert_eq!(has_changed, document.to_string().contains("${{"));
        prop_assert_eq!(value(&filled) == document, !has_changed);
    }

    #[test]
    fn an_overlay_does_the_same_once_or_twice_and_nothing_to_itself(base in json(), overlay in json()) {
        let once = laid_over(&base, &overlay);
        prop_assert_eq!(laid_over(&once, &overlay), once);
        prop_assert_eq!(laid_over(&base, &base), base);
    }
}
