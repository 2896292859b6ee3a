//! A host for whole commands, with the real renderer.

use aileron_chart::{Assignment, Content, File, Flag, Package};
use aileron_commands::start;
use aileron_protocol::chart::{Pin, RenderRequest, RenderedChart};
use aileron_protocol::command::{ChangeTask, Deployment, Input, InputFile, Intent, Options};
use aileron_protocol::report::{Action, Entry, Outcome, Status};
use aileron_protocol::{Completion, Effect, Output, Task};

use super::org::Org;
use crate::driver::{self, drive, file, minimal_input};

/// A chart, and what the user sets.
#[derive(Clone, Debug, Default)]
pub struct Chart {
    /// Each with its file's name.
    pub templates: Vec<(&'static str, String)>,
    /// The arguments of `--set-literal`.
    pub set: Vec<String>,
}

impl Chart {
    pub fn of(template: &str) -> Chart {
        Chart { templates: vec![("all.yaml", template.to_owned())], set: Vec::new() }
    }

    pub fn render(&self, request: &RenderRequest) -> Result<RenderedChart, String> {
        let file = |path: String, text: &str| File { path, bytes: text.into() };
        let mut files = vec![file("Chart.yaml".to_owned(), "{apiVersion: v2, name: c, version: 1.0.0}")];
        files.extend(self.templates.iter().map(|(name, text)| file(format!("templates/{name}"), text)));
        let pin = |pin: &Pin| match pin.clone() {
            Pin::Value(value) => aileron_chart::Pin::Value(value),
            Pin::Seed(seed) => aileron_chart::Pin::Seed(seed),
        };
        let job = aileron_chart::Job {
            packages: vec![Package { name: "c".to_owned(), content: Content::Folder(files), answers: None }],
            earlier_values: request.earlier.values.clone(),
            assignments: self.set.iter().map(|text| Assignment { flag: Flag::Literal, text: text.clone() }).collect(),
            seed: request.seed.clone(),
            pins: request.pins.iter().map(|given| given.as_ref().map(pin)).collect(),
            is_decoy: request.is_decoy,
            ..Default::default()
        };
        let outcome = aileron_chart::render(job).map_err(|error| error.to_string())?;
        let aileron_chart::Outcome::Done(rendered) = outcome else { panic!() };
        Ok(RenderedChart {
            text: rendered.text,
            notes: rendered.notes,
            draws: rendered.draws,
            metadata: rendered.provenance.metadata,
            chart_values: rendered.provenance.defaults,
            values: rendered.provenance.values,
            ..RenderedChart::default()
        })
    }
}

/// A command line.
pub struct Line {
    intent: Intent,
    files: Vec<InputFile>,
    chart: Chart,
    release: Option<String>,
    options: Options,
}

fn line(intent: Intent, files: Vec<InputFile>, chart: &Chart) -> Line {
    let options = Options { concurrency: 4, timeout_ms: 60_000, ..Options::default() };
    Line { intent, files, chart: chart.clone(), release: None, options }
}

pub fn apply(manifests: &str) -> Line {
    line(Intent::Apply, vec![file("in.yaml", manifests)], &Chart::default())
}

pub fn delete(manifests: &str) -> Line {
    Line { intent: Intent::Delete, ..apply(manifests) }
}

pub fn apply_chart(chart: &Chart) -> Line {
    line(Intent::Apply, vec![driver::chart()], chart)
}

/// `release upgrade --install --reset-values r`.
pub fn upgrade(chart: &Chart) -> Line {
    line(
        Intent::Deploy(Deployment { install: true, upgrade: true, reuses_values: false }),
        vec![driver::chart()],
        chart,
    )
    .release("r")
    .flag("--prune")
}

pub fn uninstall() -> Line {
    line(Intent::Uninstall, Vec::new(), &Chart::default()).release("r").flag("--prune")
}

impl Line {
    pub fn release(self, name: &str) -> Line {
        Line { release: Some(name.to_owned()), ..self }
    }

    pub fn flag(mut self, flag: &str) -> Line {
        *match flag {
            "--dry-run" => &mut self.options.preview,
            "--prune" => &mut self.options.prune,
            "--take-over" => &mut self.options.take_over,
            "--delete-volume-sets" => &mut self.options.deletes_data,
            "--regenerate" => &mut self.options.regenerates,
            _ => panic!("there is no {flag}"),
        } = true;
        self
    }

    pub fn run(self, org: &mut Org) -> Outcome {
        let Line { intent, files, chart, release, options } = self;
        let input = Input { seed: org.fresh_seed(), ..minimal_input(files, "g") };
        let task = ChangeTask { input, intent, release, options, holder: "a test".to_owned() };
        let (end, notices) = drive(start(Task::Change(task)), 1_800_000_000_000, |effect| match effect {
            Effect::Api(request) => Completion::Reply(org.answer(&request)),
            Effect::PrepareOutput | Effect::StoreOutput(_) => Completion::Stored("a file".to_owned()),
            Effect::Render(request) => chart.render(&request).map_or_else(Completion::Failed, Completion::Rendered),
            other => panic!("it asks for {other:?}"),
        });
        let Ok(Output::Outcome(outcome)) = end else { panic!("{end:?}: {notices:?}") };
        outcome
    }

    #[track_caller]
    pub fn succeeds(self, org: &mut Org) -> Outcome {
        let outcome = self.run(org);
        assert_eq!(outcome.status, Status::Succeeded, "{}", told(&outcome));
        outcome
    }

    /// Gives all that it says.
    #[track_caller]
    pub fn fails(self, org: &mut Org) -> String {
        let outcome = self.run(org);
        assert_ne!(outcome.status, Status::Succeeded, "{}", told(&outcome));
        told(&outcome)
    }
}

/// A line for each resource, and then the error.
pub fn told(outcome: &Outcome) -> String {
    let line = |entry: &Entry| {
        let notes: Vec<String> = entry.message.iter().chain(&entry.warnings).map(|note| format!(": {note}")).collect();
        format!("{:?} {}{}", entry.action, entry.id.title, notes.concat()).replace("Action::", "")
    };
    outcome.entries.iter().flatten().map(line).chain(outcome.error.clone()).collect::<Vec<_>>().join("\n")
}

/// The resources that this happened to, in order.
pub fn with_action(outcome: &Outcome, action: Action) -> Vec<String> {
    outcome
        .entries
        .iter()
        .flatten()
        .filter(|entry| entry.action == action)
        .map(|entry| entry.id.title.clone())
        .collect()
}
