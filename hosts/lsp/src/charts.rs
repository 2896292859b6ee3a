//! Rendering the charts that a check asks for. One from a server is fetched once, and not at each keystroke.

use std::collections::VecDeque;
use std::path::Path;

use aileron_chart_loader::{Options, Renderer, TemplateError};
use aileron_runtime::wit::chart::{ChartRef, ChartSource, ReleaseChart, RenderRequest, RenderedChart};

/// Enough for a few charts in each of several environments.
const MOST_KEPT: usize = 64;

pub struct Charts {
    renderer: Renderer,
    /// Those of charts that are no files here, the last used first.
    kept: VecDeque<(RenderRequest, Result<RenderedChart, String>)>,
    /// The charts that could not be fetched, with the cause.
    missing: Vec<(String, String)>,
}

impl Charts {
    pub fn new(options: Options) -> Charts {
        Charts { renderer: Renderer::new(options), kept: VecDeque::new(), missing: Vec::new() }
    }

    /// A server that was down may be back.
    pub fn forget_failures(&mut self) {
        self.kept.retain(|(_, rendered)| rendered.is_ok());
        self.missing.clear();
    }

    /// `current` gives a file as the editor has it.
    pub fn render(
        &mut self,
        mut request: RenderRequest,
        current: impl Fn(&Path) -> Option<Vec<u8>>,
    ) -> Result<RenderedChart, String> {
        let remote = match &mut request.chart {
            ChartRef::OfSource(source) if !Path::new(&source.chart).is_absolute() => {
                format!("{:?}", (&source.repository, &source.chart, &source.version))
            }
            ChartRef::Release(ReleaseChart { source: ChartSource::Remote(chart), now, .. }) => {
                // To the hour, so that the request is the same from one check to the next.
                *now -= *now % 3600;
                format!("{chart:?}")
            }
            _ => return self.render_anew(request, None, current),
        };
        if let Some((_, cause)) = self.missing.iter().find(|(chart, _)| *chart == remote) {
            return Err(cause.clone());
        }
        let known = self.kept.iter().position(|(known, _)| *known == request).and_then(|index| self.kept.remove(index));
        let (request, rendered) =
            known.unwrap_or_else(|| (request.clone(), self.render_anew(request, Some(remote), current)));
        self.kept.push_front((request, rendered.clone()));
        self.kept.truncate(MOST_KEPT);
        rendered
    }

    fn render_anew(
        &mut self,
        request: RenderRequest,
        remote: Option<String>,
        current: impl Fn(&Path) -> Option<Vec<u8>>,
    ) -> Result<RenderedChart, String> {
        let loaded = match request.chart.clone() {
            ChartRef::Release(release) => self.renderer.load_release(release),
            ChartRef::OfSource(source) => {
                let (reference, job) = aileron_chart_loader::of_source(source);
                self.renderer.load(&reference).map(|chart| (chart, job))
            }
            ChartRef::Input(_) => return Err("the engine named no chart, which is a bug in Aileron".to_owned()),
        };
        let note = |error: &TemplateError| self.missing.extend(remote.map(|chart| (chart, error.to_string())));
        let (mut chart, job) = loaded.inspect_err(note).map_err(|error| error.to_string())?;
        chart.lay_over(current);
        self.renderer.render_as(&mut chart, &job, request).map_err(|error| error.to_string())
    }
}
