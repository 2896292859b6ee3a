//! The input's charts: rendering them as often as a command needs, and tracing a rendered line back to its template.

use std::collections::{BTreeSet, HashMap, HashSet};

use aileron_controller::expand::{self, Expansion};
use aileron_environment::writer::SourceMap;
use aileron_manifest::read::namespaces::Namespaces;
use aileron_manifest::read::{self, Defaults, Placing};
use aileron_manifest::tags::NAME_REPLACEMENT;
use aileron_model::document::{Node, Position};
use aileron_model::kind::Kind;
use aileron_protocol::chart::{ChartRef, LeftOut, RenderRequest, RenderedChart, TemplateLines};
use aileron_protocol::command::FileRole;
use aileron_protocol::{HostError, Origin, Problem, Setting, Severity, Source};
use aileron_reconcile::generated;

use super::{Input, InputFile};
use crate::error::CommandError;

pub(crate) struct Chart {
    reference: ChartRef,
    /// If a Release names it.
    expansion: Option<Expansion>,
    /// The last rendering that was neither a trial nor a decoy.
    rendered: RenderedChart,
    /// The texts among its values that only stand in for the real ones.
    pub stand_ins: Vec<String>,
}

/// A rendered chart, and what it is read with.
#[derive(Clone, Default)]
pub(crate) struct Rendering {
    pub chart: RenderedChart,
    pub defaults: Defaults,
    pub namespaces: Namespaces,
}

impl Chart {
    pub(super) fn new(reference: ChartRef) -> Chart {
        Chart { reference, expansion: None, rendered: RenderedChart::default(), stand_ins: Vec::new() }
    }

    pub(super) fn of_release(expansion: Expansion) -> Chart {
        let chart = Chart::new(ChartRef::Release(expansion.chart.clone()));
        Chart { expansion: Some(expansion), ..chart }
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
        let text = expand::manifests(&expansion.release, &expansion.chart, &rendered);
        Ok(RenderedChart { text: text.map_err(|cause| expansion.refusal(cause))?, ..rendered })
    }
}

impl Rendering {
    /// `None` if it has errors.
    pub fn read(&self) -> Option<generated::Rendering> {
        let source = Source { name: String::new(), bytes: self.chart.text.clone().into() };
        let reading = read::read([source], Placing { defaults: &self.defaults, namespaces: Some(&self.namespaces) });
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
        self.charts().map(|(_, chart)| self.rendering_of(chart.clone())).collect()
    }

    fn rendering_of(&self, chart: RenderedChart) -> Rendering {
        Rendering { chart, defaults: self.defaults.clone(), namespaces: self.namespaces.clone() }
    }

    /// `KIND/NAME` of the resources that the charts would have, but for their unknown hooks. Their GVCs cannot be told.
    pub fn left_out(&self) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        for document in self.charts().flat_map(|(_, chart)| &chart.left_out) {
            let source = Source { name: String::new(), bytes: document.text.clone().into() };
            // One that is no sound manifest still says which resource it was.
            for node in read::file::documents(&source).0 {
                let kind = node.get("kind").and_then(Node::text).and_then(Kind::named);
                let places = [&["name"][..], &["metadata", "name"], &["metadata", "annotations", NAME_REPLACEMENT]];
                names.extend(
                    places.iter().filter_map(|keys| Some(format!("{}/{}", kind?.name, node.find(keys)?.text()?))),
                );
            }
        }
        names
    }

    /// For the first time, from this number on.
    pub(super) async fn render_charts(&mut self, first: usize) -> Result<(), CommandError> {
        for number in first..self.charts().count() {
            let seed = [&self.seed, &b"first"[..], &(number as u32).to_le_bytes()].concat();
            let rendered = self.render(number, RenderRequest { seed, ..RenderRequest::default() }).await;
            let chart =
                self.files.iter().filter_map(|file| Some((&file.source.name, file.chart.as_ref()?))).nth(number);
            match (rendered, chart) {
                (Err(CommandError::Chart(cause)), Some((name, chart))) if !chart.stand_ins.is_empty() => {
                    let cause = cause.lines().next().unwrap_or_default();
                    let note =
                        format!("{name} is not checked, since it does not render without its secret values: {cause}");
                    self.tell(&[Origin::default().report(Severity::Warning, note)])?;
                    self.has_unread = true;
                }
                (rendered, _) => drop(rendered?),
            }
        }
        Ok(())
    }

    /// Renders the chart of this number. Unless that is a trial or a decoy, the result is what is read from then on.
    pub async fn render(&mut self, number: usize, request: RenderRequest) -> Result<Rendering, CommandError> {
        if let Some(value) = request.gvc.clone() {
            self.defaults.gvc = Some(Setting { value, from_flag: false });
        }
        let mut charts = self.files.iter().enumerate().filter_map(|(index, file)| Some((index, file.chart.as_ref()?)));
        let (index, chart) = charts.nth(number).ok_or(CommandError::NoResources)?;
        let is_real = !request.is_trial && !request.is_decoy;
        let rendered =
            self.host.render(RenderRequest { chart: chart.reference.clone(), now: self.now, ..request }).await;
        // A template may fail with a value in its message.
        let mask =
            |HostError(cause)| HostError(if self.sensitive.is_empty() { cause } else { self.secrets().mask(&cause) });
        let mut rendered = chart.finish(rendered.map_err(mask))?;
        if is_real {
            self.warn_of_left_out(&chart.rendered, &rendered)?;
        }
        let source_map = self.layers.lay_over_chart(&self.files[index].source.name, &mut rendered.text)?;
        if let (true, InputFile { source, documents, chart: Some(chart), source_map: map, .. }) =
            (is_real, &mut self.files[index])
        {
            (source.bytes, chart.rendered, *map) = (rendered.text.clone().into(), rendered.clone(), source_map);
            documents.set(None);
        }
        Ok(self.rendering_of(rendered))
    }

    /// Of each document once, however often its chart is rendered.
    fn warn_of_left_out(&self, before: &RenderedChart, now: &RenderedChart) -> Result<(), CommandError> {
        let mut told: HashSet<_> = before.left_out.iter().map(|document| (&document.file, document.line)).collect();
        let mut warnings = Vec::new();
        for LeftOut { file, line, .. } in &now.left_out {
            if told.insert((file, *line)) {
                let origin = Origin { file: file.clone(), position: Position { line: *line, column: 1 } };
                warnings
                    .push(origin.report(Severity::Warning, "Helm knows no such `helm.sh/hook`, so this is left out"));
            }
        }
        if warnings.is_empty() { Ok(()) } else { self.tell(&warnings) }
    }

    /// Turns places in what was written anew into places in the user's files. In a template, the column stays that of
    /// the rendered line, which is the one that a finding shows.
    pub fn trace<'o>(&self, origins: impl Iterator<Item = &'o mut Origin>) {
        let mut charts = HashMap::new();
        for (name, templates) in self.files.iter().filter_map(|file| Some((&file.source.name, file.templates()?))) {
            charts.entry(name).or_insert(templates);
        }
        let maps: HashMap<_, _> =
            self.files.iter().filter_map(|file| Some((&file.source.name, file.source_map.as_ref()?))).collect();
        for origin in origins {
            if let Some(place) = maps.get(&origin.file).and_then(|map| map.place(origin.position)) {
                *origin = place.origin();
            }
            let Origin { file, position } = origin;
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
            let mut own: Vec<&str> = file.source_map.iter().flat_map(SourceMap::files).collect();
            own.retain(|name| *name != file.source.name);
            match file.templates() {
                Some(templates) => own.extend(templates.iter().map(|template| template.file.as_str())),
                None if file.source_map.is_none() => names.push(file.source.name.as_str()),
                None => {}
            }
            names.extend(own.into_iter().filter(|name| seen.insert(*name)));
        }
        names.into_iter().map(str::to_owned).collect()
    }
}

impl InputFile {
    /// Whether the value at this position only stands in for the real one.
    pub fn has_stand_in_at(&self, position: Position) -> bool {
        let line = || self.source.bytes.split(|byte| *byte == b'\n').nth((position.line as usize).checked_sub(1)?);
        let is_in_line = |text: &String| line().is_some_and(|line| String::from_utf8_lossy(line).contains(text));
        self.source_map.as_ref().is_some_and(|map| map.is_stand_in(position))
            || self.chart.as_ref().is_some_and(|chart| chart.stand_ins.iter().any(is_in_line))
    }

    /// What a Release's chart renders is written anew, and so has no template's lines.
    fn templates(&self) -> Option<&[TemplateLines]> {
        Some(&self.chart.as_ref().filter(|_| self.role == FileRole::Chart)?.rendered.templates)
    }
}
