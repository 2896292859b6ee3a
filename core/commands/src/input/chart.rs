//! The input's charts: rendering them as often as a command needs, and tracing a rendered line back to its template.

use std::collections::{HashMap, HashSet};

use aileron_controller::expand::{self, Expansion};
use aileron_manifest::read::{self, Defaults};
use aileron_protocol::chart::{ChartRef, RenderRequest, RenderedChart, TemplateLines};
use aileron_protocol::command::FileRole;
use aileron_protocol::{HostError, Origin, Problem, Setting, Source};
use aileron_reconcile::generated;

use super::{Input, InputFile};
use crate::error::CommandError;

pub(crate) struct Chart {
    reference: ChartRef,
    /// If a Release names it.
    expansion: Option<Expansion>,
    /// The last rendering that was neither a trial nor a decoy.
    rendered: RenderedChart,
}

/// A rendered chart, and what it is read with.
#[derive(Clone, Default)]
pub(crate) struct Rendering {
    pub chart: RenderedChart,
    pub defaults: Defaults,
}

impl Chart {
    pub(super) fn of_input(file: u32) -> Chart {
        Chart { reference: ChartRef::Input(file), expansion: None, rendered: RenderedChart::default() }
    }

    pub(super) fn of_release(expansion: Expansion) -> Chart {
        let reference = ChartRef::Release(expansion.chart.clone());
        Chart { reference, expansion: Some(expansion), rendered: RenderedChart::default() }
    }

    /// Where its Release is.
    pub(super) fn origin(&self) -> Option<&Origin> {
        self.expansion.as_ref().map(|expansion| &expansion.origin)
    }

    fn finish(&self, rendered: Result<RenderedChart, HostError>) -> Result<RenderedChart, CommandError> {
        let Some(expansion) = &self.expansion else {
            return rendered.map_err(|HostError(cause)| CommandError::Chart(cause));
        };
        let rendered = rendered.map_err(|error| expansion.refusal(error))?;
        let text = expand::manifests(&expansion.release, &expansion.chart, &rendered.text);
        Ok(RenderedChart { text: text.map_err(|cause| expansion.refusal(cause))?, ..rendered })
    }
}

impl Rendering {
    /// `None` if it has errors.
    pub fn read(&self) -> Option<generated::Rendering> {
        let source = Source { name: String::new(), bytes: self.chart.text.clone().into() };
        let reading = read::read([source], &self.defaults);
        if reading.problems.iter().any(Problem::is_error) {
            return None;
        }
        Some(generated::Rendering { resources: reading.resources, draws: self.chart.draws.clone() })
    }
}

impl Input<'_> {
    /// Each chart with its file's name. Charts are numbered in this order.
    pub fn charts(&self) -> impl Iterator<Item = (&str, &RenderedChart)> {
        self.files.iter().filter_map(|file| Some((&*file.source.name, &file.chart.as_ref()?.rendered)))
    }

    /// The charts, as they were last rendered.
    pub fn renderings(&self) -> Vec<Rendering> {
        self.charts().map(|(_, chart)| Rendering { chart: chart.clone(), defaults: self.defaults.clone() }).collect()
    }

    /// For the first time, from this number on.
    pub(super) async fn render_charts(&mut self, first: usize) -> Result<(), CommandError> {
        for number in first..self.charts().count() {
            let seed = [&self.seed, &b"first"[..], &(number as u32).to_le_bytes()].concat();
            self.render(number, RenderRequest { seed, ..RenderRequest::default() }).await?;
        }
        Ok(())
    }

    /// Renders the chart of this number. Unless that is a trial or a decoy, the result is what is read from then on.
    pub async fn render(&mut self, number: usize, request: RenderRequest) -> Result<Rendering, CommandError> {
        if let Some(value) = request.gvc.clone() {
            self.defaults.gvc = Some(Setting { value, from_flag: false });
        }
        let mut charts =
            self.files.iter_mut().filter_map(|file| Some((&mut file.source, &file.documents, file.chart.as_mut()?)));
        let (source, documents, chart) = charts.nth(number).ok_or(CommandError::NoResources)?;
        let is_real = !request.is_trial && !request.is_decoy;
        let rendered = self.host.render(RenderRequest { chart: chart.reference.clone(), ..request }).await;
        let rendered = chart.finish(rendered)?;
        if is_real {
            (source.bytes, chart.rendered) = (rendered.text.clone().into(), rendered.clone());
            documents.set(None);
        }
        Ok(Rendering { chart: rendered, defaults: self.defaults.clone() })
    }

    /// Turns places in rendered charts into places in their templates. The column stays that of the rendered line,
    /// which is the one that a finding shows.
    pub fn trace<'o>(&self, origins: impl Iterator<Item = &'o mut Origin>) {
        let mut charts = HashMap::new();
        for (name, templates) in self.files.iter().filter_map(|file| Some((&file.source.name, file.templates()?))) {
            charts.entry(name).or_insert(templates);
        }
        for Origin { file, position } in origins {
            let templates = charts.get(file).copied().unwrap_or_default();
            if let Some(template) = templates.iter().rfind(|template| template.first_line <= position.line) {
                let line = template.lines.get((position.line - template.first_line) as usize).or(template.lines.last());
                (*file, position.line) = (template.file.clone(), line.copied().unwrap_or(1));
            }
        }
    }

    /// Every file, as findings name them.
    pub fn names(&self) -> Vec<String> {
        let (mut names, mut seen) = (Vec::new(), HashSet::new());
        for file in &self.files {
            match file.templates() {
                Some(templates) => {
                    names.extend(templates.iter().map(|template| &template.file).filter(|name| seen.insert(*name)));
                }
                None => names.push(&file.source.name),
            }
        }
        names.into_iter().cloned().collect()
    }
}

impl InputFile {
    /// What a Release's chart renders is written anew, and so has no template's lines.
    fn templates(&self) -> Option<&[TemplateLines]> {
        Some(&self.chart.as_ref().filter(|_| self.role == FileRole::Chart)?.rendered.templates)
    }
}
