//! Damages good input at random. `AILERON_FUZZ_RUNS` sets how often, for each parser.
#![allow(clippy::unwrap_used, clippy::panic)]

use aileron_fuzz::TARGETS;
use fastrand::Rng;

const SPLINTERS: [&str; 26] = [
    "{{",
    "}}",
    "{%",
    "[",
    "]",
    "{",
    "}",
    "\"",
    "'",
    "\\",
    "\n",
    "\n  ",
    "- ",
    ": ",
    ",",
    ".",
    "/",
    "&a ",
    "*a",
    "|",
    "é",
    "\u{0}",
    "-1",
    "1e400",
    "9223372036854775808",
    "null",
];

fn tar_file() -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (path, text) in
        [("c/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}"), ("c/templates/a.yaml", "a: {{ 1 }}")]
    {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        builder.append_data(&mut header, path, text.as_bytes()).unwrap();
    }
    builder.into_inner().unwrap()
}

fn seeds(target: &str) -> Vec<Vec<u8>> {
    let texts: Vec<&str> = match target {
        "go-template" => include_str!("../../e2e/charts/snippets.txt")
            .lines()
            .filter(|it| it.contains("{{") && !it.starts_with('!'))
            .collect(),
        "cel" => include_str!("../../e2e/cel/everyday.txt").lines().skip(2).collect(),
        "jinja" => vec![
            "a: |\n{% for k, v in Values | items %}  {{ k }}: {{ v | toyaml | indent(2) }}\n{% endfor %}",
            "a: {{ Release.Name | quote }}",
        ],
        "values" => vec![include_str!("../../e2e/charts/snippet-values.yaml")],
        "set" => vec![r"a.b[1].c=x,d={1,null},e\.f=a\,b", r#"a={"b":[1]},c[0]=2"#],
        "archive" => return vec![tar_file()],
        "link" => vec!["//identity/i", "/org/o/gvc/g/workload/w", "cpln://secret/db.key"],
        "field-path" => vec![r#"spec.containers[name=web].env[*], tags["a.b/c"] x[0]"#],
        "convert" => {
            let others = [
                include_str!("../../convert/compose/compose.yaml"),
                include_str!("../../convert/reading/compose.yaml"),
            ];
            include_str!("../../convert/kubernetes.yaml").split("---\n").chain(others).collect()
        }
        "env-file" => vec![
            include_str!("../../convert/reading/.env"),
            "A=\"mysql -p'é' -hdb; curl -u a:é db/é\"\nB=é://é:é@db:80,é@tcp(db:3306) $$(A).db password='é' --token=é",
        ],
        "document" => vec![
            include_str!("../../e2e/every-kind.yaml"),
            include_str!("../../../examples/shop/database.yaml"),
            include_str!("../../../examples/postgres-service/blueprint.yaml"),
            include_str!("../../../plugins/guardrails/pinned-images.yaml"),
        ],
        _ => vec![
            r#"{"format_version": "1.2", "terraform_version": "1", "planned_values": {"root_module": {"resources": [{"address": "a",
            "mode": "managed", "type": "cpln_workload", "values": {"name": "w", "container": [{"env": {"a": "b"}}], "extras": "{}"}}]}},
            "resource_changes": [{"address": "a", "change": {"after_unknown": {"container": [{"image": true}]}}}]}"#,
        ],
    };
    texts.into_iter().map(Into::into).collect()
}

fn damaged(seeds: &[Vec<u8>], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = rng.choice(seeds).unwrap().clone();
    for _ in 0..rng.usize(1..4) {
        let (start, other) = (rng.usize(..=bytes.len()), rng.choice(seeds).unwrap());
        let (end, from) = (bytes.len().min(start + rng.usize(..6)), rng.usize(..other.len()));
        let new = match rng.u8(..4) {
            0 => Vec::new(),
            1 => vec![rng.u8(..)],
            2 => other[from..other.len().min(from + rng.usize(..30))].to_vec(),
            _ => rng.choice(SPLINTERS).unwrap().into(),
        };
        bytes.splice(start..end, new);
    }
    bytes
}

#[test]
fn no_damage_makes_a_parser_panic() {
    let runs = std::env::var("AILERON_FUZZ_RUNS").map_or(2000, |runs| runs.parse().unwrap());
    for (name, target) in TARGETS {
        let (seeds, mut rng) = (seeds(name), Rng::with_seed(1));
        for bytes in (0..runs).map(|_| damaged(&seeds, &mut rng)) {
            assert!(
                std::panic::catch_unwind(|| target(&bytes)).is_ok(),
                "{name}: {:?}",
                String::from_utf8_lossy(&bytes)
            );
        }
    }
}
