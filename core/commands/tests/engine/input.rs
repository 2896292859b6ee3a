//! From what a command is given to its resources: Terraform's plans, Releases, charts and streams.

use aileron_commands::start;
use aileron_protocol::chart::{ChartRef, RenderedChart, TemplateLines};
use aileron_protocol::command::{
    ChangeTask, FileRole, Input, InputFile, Intent, LintTask, Options, RenderTask, Syntax, Target,
};
use aileron_protocol::{Completion, Effect, JobError, Output, Task};
use serde_json::{Value, json};

use crate::driver::{chart, drive, file, minimal_input, no_effect};
use crate::resources;

fn expanding(file: InputFile) -> Input {
    Input { expands: true, ..minimal_input(vec![file], "g") }
}

fn rendered_links(input: Input, perform: impl FnMut(Effect) -> Completion) -> Vec<String> {
    let task = RenderTask { input, target: Target::Cpln, syntax: Syntax::Yaml, is_folder: false };
    let (end, notices) = drive(start(Task::Render(task)), 0, perform);
    let Ok(Output::Text(text)) = end else { panic!("{end:?} {notices:?}") };
    resources(&text).iter().map(|resource| resource.id.path()).collect()
}

fn refusal(task: Task) -> String {
    match drive(start(task), 0, no_effect).0 {
        Err(JobError::Other(cause)) => cause,
        other => panic!("{other:?}"),
    }
}

fn terraform_plan(unknown: Value) -> Input {
    let group = json!({"address": "cpln_group.a", "mode": "managed", "type": "cpln_group", "values": {"name": "a"}});
    let plan = json!({"format_version": "1.2", "planned_values": {"root_module": {"resources": [group]}},
        "resource_changes": [{"address": "cpln_group.a", "change": {"after_unknown": unknown}}]});
    expanding(file("plan.json", plan.to_string()))
}

#[test]
fn a_terraform_plan_stands_for_its_resources_but_is_not_applied_with_unknown_values() {
    assert_eq!(rendered_links(terraform_plan(json!({})), no_effect), ["/org/o/group/a"]);
    let input = terraform_plan(json!({"service_accounts": true}));
    let task =
        ChangeTask { input, intent: Intent::Apply, release: None, options: Options::default(), holder: String::new() };
    assert!(refusal(Task::Change(task)).starts_with("applying this would remove the values that the plan"));
}

#[test]
fn a_release_stands_for_what_its_chart_renders() {
    let release = "{apiVersion: aileron.cpln.io/v1alpha1, kind: Release, metadata: {name: db, namespace: prod},
        spec: {chart: {catalog: postgres, version: 1.0.0}}}";
    let render = |effect| {
        let Effect::Render(request) = effect else { panic!("it asks for {effect:?}") };
        let ChartRef::Release(chart) = request.chart else { panic!("it is not the Release's chart") };
        let text = format!("{{kind: identity, name: {}-{}}}", chart.name, chart.namespace.unwrap());
        Completion::Rendered(RenderedChart { text, ..RenderedChart::default() })
    };
    assert_eq!(rendered_links(expanding(file("in.yaml", release)), render), ["/org/o/gvc/g/identity/db-prod"]);
}

#[test]
fn a_chart_beside_a_release_is_read_as_it_was_last_rendered() {
    let release = "{apiVersion: aileron.cpln.io/v1alpha1, kind: Release, metadata: {name: db},
        spec: {chart: {catalog: postgres, version: 1.0.0}}}";
    let mut renderings = 0;
    let render = |effect| {
        let Effect::Render(request) = effect else { panic!("it asks for {effect:?}") };
        let (name, draws) = match request.chart {
            ChartRef::Release(_) | ChartRef::OfSource(_) => ("db", Vec::new()),
            ChartRef::Input(_) if renderings == 0 => ("first", vec!["drawn".to_owned()]),
            ChartRef::Input(_) => ("last", Vec::new()),
        };
        renderings += 1;
        let text = format!("{{kind: group, name: {name}}}");
        Completion::Rendered(RenderedChart { text, draws, ..RenderedChart::default() })
    };
    let input = Input { expands: true, ..minimal_input(vec![chart(), file("in.yaml", release)], "g") };
    assert_eq!(rendered_links(input, render), ["/org/o/group/last", "/org/o/group/db"]);
}

#[test]
fn a_finding_in_a_chart_points_at_the_line_of_its_template() {
    let template =
        |file: &str, first_line, lines: [u32; 3]| TemplateLines { file: file.into(), first_line, lines: lines.into() };
    let rendered = RenderedChart {
        text: "kind: group\nname: a\n---\nkind: group\nname: b\ndescriptoin: c\n".into(),
        templates: vec![template("templates/a.yaml", 1, [1, 2, 3]), template("templates/b.yaml", 4, [10, 20, 30])],
        ..RenderedChart::default()
    };
    let task = LintTask { input: Input { files: vec![chart()], ..Input::default() }, fix: false, instances: 1 };
    let (end, _) = drive(start(Task::Lint(task)), 0, |_| Completion::Rendered(rendered.clone()));
    let Ok(Output::Lint(report)) = end else { panic!("{end:?}") };
    let places: Vec<String> = report.findings.iter().map(|finding| finding.origin.to_string()).collect();
    assert_eq!(places, ["templates/b.yaml:30"]);
    assert_eq!(report.files, ["templates/a.yaml", "templates/b.yaml"]);
}

#[test]
fn a_stream_is_not_fixed() {
    let input = expanding(InputFile { role: FileRole::Stream, ..file("<stdin>", "{kind: group, name: a}") });
    assert_eq!(
        refusal(Task::Lint(LintTask { input, fix: true, instances: 1 })),
        "--fix changes files in place, and <stdin> is not one"
    );
}
