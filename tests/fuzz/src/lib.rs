//! Each parser as a function of bytes that must not panic. Any fuzzer can drive these; `tests/` has a seeded one.
#![allow(missing_docs)]

use std::io::Write;

use aileron_cel::{Activation, Guardrail, Validation};
use aileron_chart::{Assignment, Content, File, Flag, Job, Package};
use aileron_commands::export::{self, Format, Output};
use aileron_commands::{from_terraform, query, start};
use aileron_controller::expand;
use aileron_manifest::read::{Defaults, file, read};
use aileron_manifest::render::{Form, render};
use aileron_model::link::ResourceId;
use aileron_model::path::FieldPath;
use aileron_protocol::command::{FileRole, Input, InputFile, LintTask, Syntax};
use aileron_protocol::{Setting, Source, Task};
use aileron_provider::Language;

pub type Target = fn(&[u8]);

pub const TARGETS: [(&str, Target); 12] = [
    ("go-template", |bytes| render_chart(chart_with("templates/t.yaml", bytes), Vec::new())),
    ("jinja", |bytes| render_chart(chart_with("templates/t.yaml.j2", bytes), Vec::new())),
    ("values", |bytes| render_chart(chart_with("values.yaml", bytes), Vec::new())),
    ("set", set),
    ("archive", archive),
    ("link", link),
    ("field-path", field_path),
    ("document", document),
    ("cel", guardrail),
    ("convert", |bytes| convert(bytes, b"")),
    ("env-file", |bytes| convert(b"services: {a: {image: 'a:1', env_file: .env}, db: {image: 'a:1'}}", bytes)),
    ("terraform", |bytes| drop(from_terraform(&source(bytes), Some("o")))),
];

fn guardrail(bytes: &[u8]) {
    let expression = String::from_utf8_lossy(bytes).into_owned();
    let validation = Validation { expression, message_expression: None, message: String::new(), path: String::new() };
    let source =
        aileron_cel::Source { kinds: vec!["workload".into()], validations: vec![validation], ..Default::default() };
    let object = r#"{"spec": {"type": "standard", "containers": [{"name": "main", "image": "a:1.2.3", "cpu": "1"}]}}"#;
    if let (Ok((guardrail, _)), Some(activation)) =
        (Guardrail::compile(source), Activation::new(object, Default::default(), &[]))
    {
        drop(guardrail.evaluate(&activation));
    }
}

/// Every other file that it wants has the same bytes.
fn convert(input: &[u8], others: &[u8]) {
    use aileron_convert::{Entry, Job, Outcome};
    let entries = vec![("in".to_owned(), Entry::File(input.to_vec()))];
    let mut job = Job { paths: vec!["in".to_owned()], entries, ..Job::default() };
    while let Outcome::Wants(wants) = aileron_convert::convert(&job) {
        job.entries.extend(wants.entries.into_iter().map(|path| (path, Entry::File(others.to_vec()))));
    }
}

fn source(bytes: &[u8]) -> Source {
    Source { name: "in".to_owned(), bytes: bytes.to_vec() }
}

fn chart_with(path: &str, bytes: &[u8]) -> Content {
    let usual: [(&str, &[u8]); 3] = [
        ("Chart.yaml", b"{apiVersion: v2, name: c, version: 1.0.0}"),
        ("values.yaml", include_bytes!("../../e2e/charts/snippet-values.yaml")),
        ("templates/values.yaml", b"{{ toYaml .Values }}\n# {{ toJson .Values }} {{ toToml .Values | quote }}"),
    ];
    let is_wanted =
        |(own, _): &(&str, &[u8])| *own != path && !(own.starts_with("templates") && path.starts_with("templates"));
    Content::Folder(
        usual
            .into_iter()
            .filter(is_wanted)
            .chain([(path, bytes)])
            .map(|(path, bytes)| File { path: path.to_owned(), bytes: bytes.to_vec() })
            .collect(),
    )
}

fn render_chart(content: Content, assignments: Vec<Assignment>) {
    let packages = vec![Package { name: "c".to_owned(), content, answers: None }];
    drop(aileron_chart::render(Job { packages, assignments, seed: vec![0; 32], ..Job::default() }));
}

fn set(bytes: &[u8]) {
    for flag in [Flag::Json, Flag::Typed, Flag::Text, Flag::Literal] {
        render_chart(
            chart_with("values.yaml", b"a: {b: [1]}"),
            vec![Assignment { flag, text: String::from_utf8_lossy(bytes).into_owned() }],
        );
    }
}

/// The bytes are a tar file, since damage to a compressed one would seldom get past its checksum.
fn archive(bytes: &[u8]) {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    let packed = encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap_or_default();
    for bytes in [packed, bytes.to_vec()] {
        render_chart(Content::Archive(bytes), Vec::new());
    }
}

fn link(bytes: &[u8]) {
    let from = ResourceId::from_long_link("/org/o/gvc/g/workload/w");
    if let Some(id) = from.and_then(|from| from.resolve(&String::from_utf8_lossy(bytes))) {
        let path = id.path();
        assert!(path.split('/').count() <= 7 && !path.contains(['?', '#', ' ']), "{path}");
        assert!(!path.split('/').skip(1).any(|part| ["", ".", ".."].contains(&part)), "{path}");
    }
}

fn field_path(bytes: &[u8]) {
    let names = |path: &FieldPath| path.0.iter().map(|step| step.name().map(str::to_owned)).collect::<Vec<_>>();
    for path in FieldPath::parse_list(&String::from_utf8_lossy(bytes)).unwrap_or_default() {
        let again = FieldPath::parse_list(&path.to_string()).unwrap_or_default();
        assert_eq!(again.iter().map(names).collect::<Vec<_>>(), [names(&path)], "{path}");
    }
}

/// What is read is also linted, fixed and written in every form, and our YAML must read back.
fn document(bytes: &[u8]) {
    let [org, gvc] = ["o", "g"].map(|value| Some(Setting { value: value.to_owned(), from_flag: false }));
    let defaults = Defaults { org: org.clone(), gvc: gvc.clone(), ..Defaults::default() };
    let files = vec![InputFile { source: source(bytes), role: FileRole::File, project: None, is_policy: false }];
    let lint = LintTask { input: Input { files, org, gvc, ..Input::default() }, fix: true, instances: 1 };
    assert!(start(Task::Lint(lint)).step(0, Vec::new(), false).1.is_some(), "lint waits for a host");
    drop(query::read_policies(&[source(bytes)]));
    drop(expand::expansions([("", &file::documents(&source(bytes)).0[..])], &mut Vec::new()));
    let resources = read([source(bytes)], &defaults).resources;
    render(&resources, &Form::Crd { namespace: None }, Syntax::Yaml);
    let text = render(&resources, &Form::Cpln, Syntax::Yaml).text;
    if resources.iter().all(|it| it.id.org == "o") {
        assert_eq!(read([source(text.as_bytes())], &defaults).resources.len(), resources.len(), "{text}");
    }
    for language in [Language::Terraform, Language::Go] {
        export::files(
            resources.clone(),
            &Output { format: Format::Program(language), is_folder: true, is_live: false, reveal: true, keep: false },
        );
    }
}
