use aileron_model::kind::KINDS;
use aileron_model::path::{FieldPath, Step};
use aileron_model::{quantity, typing, yaml};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::{nodes, values};

fn text() -> impl Strategy<Value = String> {
    prop_oneof![
        ".{0,8}",
        "[ \n\ta:#'\"\\\\|>&*!%@`,?\\[\\]{}.0-9e+-]{0,8}",
        "[a-z\n \t\r\u{85}\u{2028}\0]{0,12}",
        "a{1100}"
    ]
}

fn value() -> impl Strategy<Value = Value> {
    let float = any::<f64>().prop_map(Value::from);
    let leaf = prop_oneof![text().prop_map(Value::from), any::<i64>().prop_map(Value::from), float, Just(json!(true))];
    leaf.prop_recursive(4, 32, 4, |inner| {
        let map = prop::collection::vec((text(), inner.clone()), 0..4).prop_map(Value::from_iter);
        prop_oneof![prop::collection::vec(inner, 0..4).prop_map(Value::from), map]
    })
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn written_yaml_reads_back_in_our_parser_and_in_libyaml(inner in value()) {
        let document = json!({"k": inner});
        let text = yaml::to_string(&document);
        prop_assert_eq!(&values(&text)[0], &document, "{}", text);
        prop_assert_eq!(serde_yaml::from_str::<Value>(&text).unwrap(), document, "{}", text);
    }

    #[test]
    fn any_json_is_read_as_json(inner in value()) {
        let document = json!({"k": inner});
        prop_assert_eq!(&values(document.to_string())[0], &document);
        prop_assert_eq!(&values(format!("{document:#}"))[0], &document);
    }

    #[test]
    fn any_bytes_are_read_or_refused_with_a_place(
        bytes in prop_oneof![any::<Vec<u8>>(), "[-a1:,&*!|>#'\"\\\\ud8 \n\t\\[\\]{}<?%é]{0,40}".prop_map(String::into_bytes)],
        kind in 0..KINDS.len(),
    ) {
        let lines = nodes(&bytes).map_or_else(
            |error| vec![error.position.line],
            |nodes| nodes.iter().filter_map(|node| typing::to_value(node, KINDS[kind].schema()).err()).map(|error| error.0.line).collect(),
        );
        prop_assert!(lines.iter().all(|line| (1..=bytes.len() + 2).contains(&(*line as usize))));
    }

    #[test]
    fn a_printed_path_names_the_same_fields(names in prop::collection::vec((text(), any::<bool>()), 1..4)) {
        let step = |(name, is_item): &(String, bool)| if *is_item { Step::Item(name.clone()) } else { Step::Field(name.clone()) };
        let parsed = FieldPath::parse_list(&FieldPath(names.iter().map(step).collect()).to_string()).unwrap();
        prop_assert_eq!(parsed.len(), 1);
        prop_assert!(parsed[0].0.iter().map(Step::name).eq(names.iter().map(|(name, _)| Some(name.as_str()))));
    }

    #[test]
    fn a_canonical_quantity_is_the_same_amount(text in "[0-9]{1,6}(\\.[0-9]{0,3})?(m|k|M|G|Ki|Mi|Gi|)") {
        for canonical in [quantity::canonical_cpu(&text), quantity::canonical_memory(&text)] {
            prop_assert_eq!(canonical.and_then(|amount| quantity::thousandths(&amount)), quantity::thousandths(&text));
        }
    }
}
