//! Generated YAML, read by us and by the loaders of the real `cpln` and Helm.

mod generate;

use aileron_model::schema::Field;
use aileron_model::{document, typing};
use aileron_tests::{Ran, World, binary, helm_template, program, run};
use fastrand::Rng;
use generate::Loader;
use serde_json::{Value, json};

const CASES: usize = 2000;

/// Mistakes that both loaders refuse.
const BROKEN: [&str; 20] = [
    "a: 1\n b: 2",
    "a:\n    b: 1\n  c: 2",
    "a:\n\tb: 1",
    "a: 1\nb\nc: 2",
    "a: 1\n- b",
    "a:\n  - b\n  c: 1",
    "a: b: c",
    "a: - b",
    "a: 'b' c",
    "a: \"b\nc: \"d\"",
    "a: 'b\n---\n'",
    "a: [b\nc: d",
    "a: [b,,c]",
    "a: {b: 1 c: 2}",
    "a: @b",
    "a: *b",
    "a: !b{c",
    "a: | b",
    "a: \"\\q\"",
    "a: \"\\u12\"",
];

/// Calls the function that `cpln apply` reads a file with, on each text.
const CPLN_LOADER: &str = "
const { loadAllObject } = require(process.argv[1]);
const texts = JSON.parse(require('fs').readFileSync('texts.json', 'utf8'));
console.log(JSON.stringify(texts.map(text => { try { return loadAllObject(text, 'f') } catch { return null } })));
";

fn documents(loader: Loader) -> Vec<String> {
    let mut rng = Rng::with_seed(19);
    (0..CASES).map(|index| generate::document(&mut rng, loader, &format!("case{index}"))).collect()
}

/// JavaScript has one type of number.
fn with_floats(value: Value) -> Value {
    match value {
        Value::Number(number) => number.as_f64().into(),
        Value::Array(items) => items.into_iter().map(with_floats).collect(),
        Value::Object(entries) => entries.into_iter().map(|(key, value)| (key, with_floats(value))).collect(),
        other => other,
    }
}

/// Checks our reading of each text that the peer reads, which must be nearly all. Null stands for a refusal.
#[track_caller]
fn assert_agree(texts: &[String], ours: &[Value], theirs: &[Value]) {
    assert_eq!((ours.len(), theirs.len()), (texts.len(), texts.len()));
    let read = Vec::from_iter((0..texts.len()).filter(|at| !theirs[*at].is_null()));
    let mut differing = Vec::from_iter(read.iter().copied().filter(|at| ours[*at] != theirs[*at]));
    differing.sort_by_key(|at| texts[*at].len());
    if let Some(&at) = differing.first() {
        panic!("{} differ, such as {:?}\n  ours   {}\n  theirs {}", differing.len(), texts[at], ours[at], theirs[at]);
    }
    assert!(read.len() * 10 >= texts.len() * 9, "the peer read only {} of {}", read.len(), texts.len());
}

#[test]
fn manifests_read_as_cpln_reads_them() {
    let (Some(cpln), Some(node)) = (program("cpln"), program("node")) else { return };
    let cpln = cpln.canonicalize().unwrap();
    let module = cpln.ancestors().map(|folder| folder.join("dist/src/util/io.js")).find(|path| path.exists()).unwrap();
    let world = World::default();
    let by_cpln = |texts: &[String]| {
        world.write("texts.json", json!(texts).to_string());
        let ran = run(world.command(&node).args(["-e", CPLN_LOADER]).arg(&module), "");
        with_floats(ran.exits(0).json()).as_array().unwrap().clone()
    };
    let by_us = |text: &String| {
        let mut values = Vec::new();
        let read = document::read(text.as_bytes(), |node| values.push(typing::to_value(&node, Field::any()).unwrap()));
        read.map_or(Value::Null, |()| with_floats(values.into()))
    };

    let texts = documents(Loader::Cpln);
    assert_agree(&texts, &Vec::from_iter(texts.iter().map(by_us)), &by_cpln(&texts));

    let broken = BROKEN.map(str::to_owned);
    for (text, theirs) in broken.iter().zip(by_cpln(&broken)) {
        assert_eq!((by_us(text), theirs), (Value::Null, Value::Null), "{text:?}");
    }
}

/// Has us and then Helm render a chart of these files.
fn rendered_by_both(files: &[(&str, &str)]) -> Option<[Ran; 2]> {
    let (helm, world) = (program("helm")?, World::default());
    world.write("c/Chart.yaml", "apiVersion: v2\nname: c\nversion: 1.0.0\n");
    for (name, text) in files {
        world.write(&format!("c/{name}"), text);
    }
    let ours = run(world.command(binary("aileron")).args(["template", "rel", "c"]), "");
    Some([ours.exits(0), helm_template(&world, &helm, &["c"]).exits(0)])
}

/// What our `fromYaml` makes of each text, and what Helm's does.
fn from_yaml(texts: &[String]) -> Option<[Vec<Value>; 2]> {
    let template = "{{ range .Files.Get `texts` | fromJsonArray }}\n# = {{ fromYaml . | toJson | b64enc }}{{ end }}";
    let both = rendered_by_both(&[("texts", &json!(texts).to_string()), ("templates/a.yaml", template)])?;
    Some(both.map(|ran| {
        let results = ran.stdout.lines().filter_map(|line| line.strip_prefix("# = "));
        let read = |encoded| {
            let json = base64::Engine::decode(&base64::engine::general_purpose::STANDARD, encoded).unwrap();
            let value: Value = serde_json::from_slice(&json).unwrap();
            if value["Error"].is_string() { Value::Null } else { value }
        };
        results.map(read).collect()
    }))
}

#[test]
fn from_yaml_values_and_rendered_text_read_as_helm_reads_them() {
    let texts = documents(Loader::Helm);
    let Some([ours, theirs]) = from_yaml(&texts) else { return };
    assert_agree(&texts, &ours, &theirs);

    let readable = texts.iter().zip(&theirs).filter(|(_, value)| !value.is_null());
    let stream: String = readable.take(CASES / 4).map(|(text, _)| format!("---\n{text}\n")).collect();
    let files = [
        ("values.yaml", stream.as_str()),
        ("stream", &stream),
        ("templates/text.yaml", "{{ .Files.Get `stream` }}"),
        ("templates/values.yaml", "{{ range .Values }}\n# {{ toJson . | quote }}{{ end }}"),
    ];
    let Some([ours, theirs]) = rendered_by_both(&files) else { return };
    for (ours, theirs) in ours.stdout.split('\n').zip(theirs.stdout.split('\n')) {
        assert_eq!(ours, theirs);
    }
    assert_eq!(ours.stdout.len(), theirs.stdout.len());
}

#[test]
fn mistakes_are_refused_as_helm_refuses_them() {
    let Some([ours, theirs]) = from_yaml(&BROKEN.map(str::to_owned)) else { return };
    let refusals = vec![Value::Null; BROKEN.len()];
    assert_eq!([&ours, &theirs], [&refusals; 2]);
}
