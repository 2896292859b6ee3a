//! `values.schema.json`, against the real Helm and the specification's own tests.

use std::collections::BTreeSet;

use aileron_json_schema::{SchemaError, check};
use aileron_tests::{World, built_by_hand, helm_template, program};
use fastrand::Rng;
use serde_json::{Value, json};

use super::{chart, template};

const DRAFTS: [(&str, &str); 5] = [
    ("draft4", "http://json-schema.org/draft-04/schema#"),
    ("draft6", "http://json-schema.org/draft-06/schema#"),
    ("draft7", "http://json-schema.org/draft-07/schema#"),
    ("draft2019-09", "https://json-schema.org/draft/2019-09/schema"),
    ("draft2020-12", "https://json-schema.org/draft/2020-12/schema"),
];

/// Each case is a schema for `.Values.v` and its value, and becomes a subchart. Both programs name those that fail.
fn assert_judged_as_by_helm(cases: &[(Value, Value)]) {
    let (Some(helm), world) = (program("helm"), World::default()) else { return };
    chart(&world, "top", "", &[]);
    for (index, (schema, value)) in cases.iter().enumerate() {
        let (schema, values) = (schema.to_string(), json!({"v": value}).to_string());
        chart(
            &world,
            &format!("top/charts/case{index}x"),
            "",
            &[("values.schema.json", &schema), ("values.yaml", &values)],
        );
    }
    let (ours, theirs) = (template(&world, &["top"]).exits(2).stderr, helm_template(&world, &helm, &["top"]).stderr);
    let named = |text: &str| -> BTreeSet<usize> {
        text.split("case").filter_map(|rest| rest.split_once('x')?.0.parse().ok()).collect()
    };
    let (ours, theirs) = (named(&ours), named(&theirs));
    let describe =
        |index: &usize| format!("{} {} refused by Helm: {}", cases[*index].0, cases[*index].1, theirs.contains(index));
    let differences = Vec::from_iter(ours.symmetric_difference(&theirs).map(describe));
    assert!(differences.is_empty(), "{} differ:\n{}", differences.len(), differences.join("\n"));
    assert!((cases.len() / 10..cases.len() * 9 / 10).contains(&theirs.len()), "{} are refused", theirs.len());
}

fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

fn value(rng: &mut Rng, depth: usize) -> Value {
    match rng.usize(..if depth == 0 { 2 } else { 5 }) {
        0 => json!(pick(rng, &["", "a", "ab", "é1", "string"])),
        1 => pick(rng, &[json!(0), json!(1), json!(2.0), json!(0.3), json!(-1), json!(true), json!(false)]),
        2 => (0..rng.usize(..4)).map(|_| value(rng, depth - 1)).collect(),
        _ => (0..rng.usize(..4)).map(|_| (pick(rng, &["a", "b", "ab"]), value(rng, depth - 1))).collect(),
    }
}

/// Now and then a keyword holds what it must not.
fn schema(rng: &mut Rng, depth: usize) -> Value {
    const KEYWORDS: &str = "type type enum const required minimum maximum exclusiveMinimum exclusiveMaximum multipleOf \
        minLength maxLength minItems maxItems minProperties maxProperties minContains maxContains uniqueItems pattern \
        dependentRequired $ref $ref title examples readOnly writeOnly deprecated $comment $anchor format|\
        properties properties patternProperties additionalProperties propertyNames dependencies dependentSchemas items \
        items prefixItems additionalItems contains allOf anyOf oneOf not if then else unevaluatedItems \
        unevaluatedProperties $defs";
    if rng.usize(..12) == 0 {
        return rng.bool().into();
    }
    let keywords = if depth == 0 { KEYWORDS.split('|').next().unwrap() } else { KEYWORDS };
    let (keywords, mut made) = (Vec::from_iter(keywords.split([' ', '|'])), json!({}));
    for _ in 0..rng.usize(1..4) {
        let keyword = pick(rng, &keywords);
        made[keyword] = match keyword {
            _ if rng.usize(..25) == 0 => value(rng, 1),
            "type" => pick(rng, &[json!("object"), json!("array"), json!("integer"), json!(["string", "number"])]),
            "enum" | "examples" => json!([value(rng, 1), value(rng, 0)]),
            "const" => value(rng, 1),
            "required" => json!([pick(rng, &["a", "b"])]),
            "dependentRequired" => json!({"a": ["b"]}),
            "dependencies" if rng.bool() => json!({"a": ["b"]}),
            "multipleOf" => pick(rng, &[json!(0.1), json!(2)]),
            "uniqueItems" | "readOnly" | "writeOnly" | "deprecated" => rng.bool().into(),
            "pattern" | "title" | "$comment" | "$anchor" | "format" => json!(pick(rng, &["^a", "b", "\\w$"])),
            "$ref" => json!(pick(rng, &["#/definitions/d", "#/definitions/d", "#/other/a~1b", "#/absent", "urn:a:b"])),
            _ if keyword.starts_with(['m', 'e']) && keyword != "else" => rng.usize(..3).into(),
            "properties" | "patternProperties" | "dependencies" | "dependentSchemas" | "$defs" => {
                json!({"a": schema(rng, depth - 1), pick(rng, &["b", "^ab"]): schema(rng, depth - 1)})
            }
            "items" if rng.bool() => schema(rng, depth - 1),
            "items" | "prefixItems" | "allOf" | "anyOf" | "oneOf" => {
                json!([schema(rng, depth - 1), schema(rng, depth - 1)])
            }
            _ => schema(rng, depth - 1),
        };
    }
    made
}

#[test]
fn generated_schemas_and_values_get_helms_verdict() {
    let mut rng = Rng::with_seed(19);
    let case = |_| {
        let mut whole = json!({"properties": {"v": schema(&mut rng, 2)}, "other": {"a/b": {"minLength": 1}}});
        whole["definitions"] = json!({"d": {"maxProperties": 2, "items": {"$ref": "#/definitions/d"}, "minimum": 1}});
        if let Some((_, address)) = DRAFTS.get(rng.usize(..6)) {
            whole["$schema"] = json!(address);
        }
        (whole, value(&mut rng, 2))
    };
    assert_judged_as_by_helm(&Vec::from_iter((0..2000).map(case)));
}

#[test]
fn patterns_and_formats_are_gos() {
    let patterns =
        [r"^[\w-.]+$", r"^\pL+\z", r"^\d$", r"(?i)^A\Q.\E", r"[[:upper:]]", r"(?=a)", r"(a)\1", r"\u0061", "a{,2}"];
    let formats = "date time date-time duration period email hostname ipv4 ipv6 json-pointer relative-json-pointer \
        regex semver uri uri-reference uri-template iri uuid idn-email";
    let texts = "|a|A|a.b-c|é|٣|-a.b|a..b|2024-02-29|2023-02-29|23:59:60Z|22:59:60.5-01:00|12:00:60Z|12:00:00|\
        P1Y2DT3S|P1W|PT|P1D2Y|2024-01-01t00:00:00+24:00|2024-01-01T00:00:00z|2024-01-01T00:00:00Z/P1D|\
        a.b@c.d|a b@c|\"a b\"@[1.2.3.4]|@c|1.2.3.4|1.2.3.04|::1|::1%a|/a~1|/a~|0#|01/a|[|1.2.3-rc.1+b|\
        1.2.3-01|v1.2.3|http://a:1/b c?%#d|http://a b/|http://a:b/|http://[::1]/%zz|//u:p@a|a:b|:a|a\\b|\
        /{a}/{b|/{a}|123e4567-e89b-12d3-a456-426614174000";
    let mut schemas = Vec::from_iter(formats.split(' ').map(|format| json!({"format": format})));
    schemas.extend(patterns.map(|pattern| json!({"pattern": pattern})));
    let mut cases = Vec::new();
    for schema in schemas {
        let whole = json!({"$schema": DRAFTS[2].1, "properties": {"v": schema}});
        cases.extend(texts.split('|').map(|text| (whole.clone(), json!(text))));
    }
    for pattern in patterns {
        cases.push((json!({"properties": {"v": {"patternProperties": {pattern: false}}}}), json!({"a.b-c": 1})));
    }
    assert_judged_as_by_helm(&cases);
}

#[test]
fn many_ways_to_one_part_cost_no_more_than_one_and_the_memory_limit_holds() {
    let world = World::default();
    let link = |level: usize| json!({"$ref": format!("#/$defs/d{level}")});
    for (keyword, last, code) in [("allOf", true, 0), ("allOf", false, 2), ("anyOf", false, 2)] {
        let mut schema = link(0);
        for level in 0..60 {
            schema["$defs"][format!("d{level}")] = json!({keyword: [link(level + 1), link(level + 1)]});
        }
        schema["$defs"]["d60"] = last.into();
        chart(&world, "c", "", &[("values.schema.json", &schema.to_string())]);
        template(&world, &["c"]).exits(code);
    }
    // Each of the items gets a message with the whole constant in it.
    let schema = json!({"properties": {"v": {"items": {"const": "a".repeat(1 << 20)}}}});
    let values = json!({"v": vec![0; 2000]}).to_string();
    chart(&world, "c", "", &[("values.schema.json", &schema.to_string()), ("values.yaml", &values)]);
    template(&world, &["c"]).exits(2).says("its limit of 1024 MiB of memory");
}

#[test]
fn the_specifications_tests_pass_unless_they_need_another_file() {
    let Some(suite) = built_by_hand("AILERON_JSON_SCHEMA_SUITE") else { return };
    let (mut passed, mut outside, mut failed) = (0, 0, Vec::new());
    for (draft, address) in DRAFTS {
        let files = std::fs::read_dir(suite.join("tests").join(draft)).unwrap().map(|entry| entry.unwrap().path());
        for file in files.filter(|path| path.is_file()) {
            for mut group in serde_json::from_slice::<Vec<Value>>(&std::fs::read(&file).unwrap()).unwrap() {
                if let Some(schema) = group["schema"].as_object_mut() {
                    schema.entry("$schema").or_insert(address.into());
                }
                for test in group["tests"].as_array().unwrap() {
                    match check(&group["schema"], &test["data"]) {
                        Ok(mistakes) if test["valid"] == mistakes.is_empty() => passed += 1,
                        Err(SchemaError::Outside(_) | SchemaError::UnknownDraft(_)) => outside += 1,
                        found => failed.push(format!("{}: {} {found:?}", file.display(), group["description"])),
                    }
                }
            }
        }
    }
    println!("{passed} pass, and {outside} need another file");
    assert!(failed.is_empty() && passed > outside * 10, "{}", failed.join("\n"));
}
