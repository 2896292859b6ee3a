//! A host for whole commands, with the real renderer.

use aileron_chart::{Assignment, Content, File, Flag, Package};
use aileron_commands::run::{
    Action, Command, Completion, Effect, Entry, Input, Intent, Job, Options, Outcome, RenderRequest, Rendering, Status,
};
use aileron_manifest::read::{Defaults, Reading};
use aileron_reconcile::generated::Pin;

use super::org::Org;
use crate::{resources, variable};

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

    pub fn render(&self, request: &RenderRequest) -> Option<Rendering> {
        self.try_render(request).ok()
    }

    pub fn try_render(&self, request: &RenderRequest) -> Result<Rendering, String> {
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
            pins: request.pins.iter().map(|it| it.as_ref().map(pin)).collect(),
            is_decoy: request.is_decoy,
            ..Default::default()
        };
        let aileron_chart::Outcome::Done(_, rendered) = aileron_chart::render(job).unwrap() else { panic!() };
        let rendered = rendered.map_err(|error| error.to_string())?;
        Ok(Rendering {
            text: rendered.text,
            defaults: Defaults { org: variable("o"), gvc: variable("g"), ..Defaults::default() },
            notes: rendered.notes,
            draws: rendered.draws,
            metadata: rendered.provenance.metadata,
            chart_values: rendered.provenance.defaults,
            values: rendered.provenance.values,
            ..Rendering::default()
        })
    }
}

/// A command line.
pub struct Line {
    intent: Intent,
    chart: Chart,
    release: Option<String>,
    options: Options,
}

fn line(intent: Intent, chart: &Chart) -> Line {
    let options = Options { concurrency: 4, timeout_ms: 60_000, ..Options::default() };
    Line { intent, chart: chart.clone(), release: None, options }
}

pub fn apply(manifests: &str) -> Line {
    line(Intent::Apply(Input { resources: resources(manifests), ..Input::default() }), &Chart::default())
}

pub fn apply_reading(Reading { resources, gaps, .. }: Reading) -> Line {
    line(Intent::Apply(Input { resources, gaps, ..Input::default() }), &Chart::default())
}

pub fn delete(manifests: &str) -> Line {
    line(Intent::Delete(Input { resources: resources(manifests), ..Input::default() }), &Chart::default())
}

pub fn apply_chart(chart: &Chart) -> Line {
    let rendering = chart.render(&RenderRequest::default()).unwrap();
    let resources = resources(&rendering.text);
    line(Intent::Apply(Input { resources, charts: vec![rendering], is_one_chart: true, ..Input::default() }), chart)
}

/// `release upgrade --install --reset-values r`.
pub fn upgrade(chart: &Chart) -> Line {
    line(Intent::Deploy { install: true, upgrade: true, reuses_values: false }, chart).release("r").flag("--prune")
}

pub fn uninstall() -> Line {
    line(Intent::Uninstall, &Chart::default()).release("r").flag("--prune")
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
        let Line { intent, chart, release, options } = self;
        let (holder, seed) = ("a test".to_owned(), org.fresh_seed());
        let mut job =
            Job::new(Command { intent, release, org: Some("o".into()), gvc: variable("g"), options, holder, seed });
        let (mut now, mut completions, mut last_text) = (1_800_000_000_000, Vec::new(), String::new());
        loop {
            let step = job.step(now, std::mem::take(&mut completions), false);
            if let Some(outcome) = step.outcome {
                return outcome;
            }
            if step.effects.is_empty() {
                now = step.wake_at.unwrap();
            }
            for (number, effect) in step.effects {
                let completion = match effect {
                    Effect::Send(request) => Completion::Reply(org.answer(&request)),
                    Effect::PrepareOutput | Effect::StoreOutput(..) => Completion::Stored("a file".to_owned()),
                    Effect::Render(request) => match chart.render(&request) {
                        Some(rendering) => {
                            if !request.is_decoy && !request.is_trial {
                                last_text.clone_from(&rendering.text);
                            }
                            Completion::Rendered(Box::new(rendering))
                        }
                        None => Completion::Failed(String::new()),
                    },
                    Effect::Admit(_) => Completion::Admitted(resources(&last_text)),
                };
                completions.push((number, completion));
            }
        }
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
        format!("{:?} {}{}", entry.action, entry.id, notes.concat())
    };
    outcome.entries.iter().flatten().map(line).chain(outcome.error.clone()).collect::<Vec<_>>().join("\n")
}

/// The resources that this happened to, in order.
pub fn with_action(outcome: &Outcome, action: Action) -> Vec<String> {
    outcome.entries.iter().flatten().filter(|entry| entry.action == action).map(|entry| entry.id.to_string()).collect()
}
