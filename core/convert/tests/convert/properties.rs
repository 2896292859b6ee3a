use serde_json::{Value, json};

use crate::harness::*;

const UNKNOWN: &str = "zzUnknown";
/// Maps whose keys are the user's own, and so never unknown.
const OPEN_MAPS: [&str; 15] = [
    "labels",
    "matchLabels",
    "selector",
    "data",
    "stringData",
    "environment",
    "args",
    "services",
    "networks",
    "volumes",
    "secrets",
    "configs",
    "depends_on",
    "x-cpln",
    "x-logging",
];

/// The JSON pointer of each value.
fn pointers(value: &Value, own: String, all: &mut Vec<String>) {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(map) => map.iter().map(|(key, child)| (key.replace('/', "~1"), child)).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(index, child)| (index.to_string(), child)).collect(),
        _ => Vec::new(),
    };
    for (step, child) in children {
        pointers(child, format!("{own}/{step}"), all);
    }
    all.push(own);
}

fn samples() -> [(Value, Vec<String>); 2] {
    let mut compose: serde_yaml::Value = serde_yaml::from_str(COMPOSE).unwrap();
    compose.apply_merge().unwrap();
    let list = json!({"apiVersion": "v1", "kind": "List", "items": documents(KUBERNETES)});
    [serde_json::to_value(compose).unwrap(), list].map(|sample| {
        let mut all = Vec::new();
        pointers(&sample, String::new(), &mut all);
        (sample, all)
    })
}

/// It is tried in every map, and in the place of every scalar, which must then be refused or reported.
#[test]
fn an_unknown_field_is_reported_at_its_line_wherever_it_is() {
    let (mut random, mut tried) = (fastrand::Rng::with_seed(21), 0);
    let values = [json!("text"), json!(1), json!(false), json!(null), json!([]), json!({"inner": [1]})];
    for (sample, pointers) in samples() {
        for pointer in
            pointers.iter().filter(|pointer| !pointer.contains("/x-logging") && !pointer.contains("/build/args"))
        {
            let mut changed = sample.clone();
            let (place, name) = (changed.pointer_mut(pointer).unwrap(), pointer.rsplit('/').next().unwrap());
            let was_map = place.is_object();
            let is_open =
                OPEN_MAPS.contains(&name) && place.get("matchLabels").or(place.get("matchExpressions")).is_none();
            if place.is_array() || was_map && is_open {
                continue;
            }
            *place = if was_map { place.take() } else { json!({}) };
            place[UNKNOWN] = random.choice(&values).unwrap().clone();
            let text = format!("{changed:#}");
            let line = text.lines().position(|line| line.contains(UNKNOWN)).unwrap() as u32 + 1;
            // The key of what was a scalar is on the line before.
            let lines = if was_map { line..=line } else { line - 1..=line };
            let findings = match run(job(), &text, &BESIDE_COMPOSE) {
                Ok(converted) if pointer.contains("/x-cpln/") => {
                    converted.findings.into_iter().filter(|finding| finding.is_error).collect()
                }
                Ok(converted) => converted
                    .findings
                    .into_iter()
                    .filter(|finding| lines.contains(&finding.line) && (!was_map || finding.message.contains(UNKNOWN)))
                    .collect(),
                Err(refusals) if was_map => panic!("{pointer}: {refusals:?}"),
                Err(refusals) => refusals,
            };
            assert!(!findings.is_empty(), "nothing is said of {pointer}");
            tried += 1;
        }
    }
    assert!(tried > 500, "{tried}");
}

#[test]
fn no_change_to_the_samples_panics_or_quotes_a_secret() {
    let mut random = fastrand::Rng::with_seed(21);
    let texts = [
        "",
        "é",
        "-1",
        "0",
        "99999999999999999999",
        "a:b:c:d",
        "$(",
        "${",
        "/",
        "../..",
        "://@",
        "db:80é",
        "1e400",
        "-p",
        "*.",
    ];
    let (samples, mut converted) = (samples(), 0);
    for _ in 0..400 {
        let (sample, pointers) = random.choice(&samples).unwrap();
        let mut changed = sample.clone();
        for _ in 0..random.usize(1..4) {
            let other =
                sample.pointer(random.choice(pointers).unwrap()).filter(|other| !other.to_string().contains("canary"));
            let new = [Value::Null, json!(random.choice(texts)), other.cloned().unwrap_or_default()];
            if let Some(place) =
                changed.pointer_mut(random.choice(pointers).unwrap()).filter(|place| !place.is_object())
            {
                *place = random.choice(new).unwrap();
            }
        }
        let findings = run(job(), &changed.to_string(), &BESIDE_COMPOSE)
            .inspect(|_| converted += 1)
            .map_or_else(|refusals| refusals, |it| it.findings);
        assert!(!format!("{findings:?}").contains("canary"), "{findings:?}");
    }
    assert!(converted > 100, "{converted}");
}

#[test]
fn a_program_gets_any_text_as_compose_would_give_it() {
    let mut random = fastrand::Rng::with_seed(21);
    let pieces = [
        "$",
        "$$",
        "$(A)",
        "$(",
        ")",
        "A",
        "é",
        " ",
        "\n",
        "'",
        "\"",
        "\\",
        "--password=",
        "x://u:p@h",
        ":",
        "${{",
        "#",
        "s3cr3t-value",
        "password",
        "=",
        ";",
        "@",
        "mysql -p",
        "-h",
        ".",
    ];
    for _ in 0..1000 {
        let [value, arg] =
            [(); 2].map(|()| (0..random.usize(0..7)).map(|_| random.choice(pieces).unwrap()).collect::<String>());
        let environment = json!({"A": "a", "B": value.replace('$', "$$"), "TOKEN": "s3cr3t-value"});
        let input = json!({"services": {"app": {"image": "app:1", "environment": environment, "command": [arg.replace('$', "$$")]}}});
        let converted = convert(&input.to_string());
        assert_eq!((converted.value("app", "B"), converted.args("app")), (value, vec![arg]));
        assert!(!converted.committed.contains("s3cr3t"));
    }
}

#[test]
fn the_manual_lists_every_rule() {
    let manual = include_str!("../../../../docs/convert.md");
    for (name, summary) in aileron_convert::rules() {
        assert!(
            manual.contains(&format!(
                "| `{}` | {}",
                name.trim_start_matches("convert/"),
                summary.trim_end_matches('.')
            )),
            "{name}"
        );
    }
}
