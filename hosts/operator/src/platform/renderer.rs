//! Renders tenants' charts, a few at a time.

use std::sync::Arc;

use aileron_chart_loader::{AllowedPaths, Options, Renderer};
use aileron_runtime::wit::chart::{ChartRef, RenderRequest, RenderedChart};
use tokio::sync::Semaphore;

use super::turns::Turns;
use crate::error::unexpected;

/// With the memory of each, this keeps tenants' charts within the pod's own.
const RENDERS_AT_ONCE: usize = 2;
const RENDER_MEMORY: usize = 128 << 20;

pub struct SharedRenderer {
    renderer: Arc<Renderer>,
    turns: Semaphore,
    queues: Turns,
}

impl SharedRenderer {
    pub fn new(sources: Vec<String>) -> SharedRenderer {
        let (sources, allowed_paths, memory) = (Some(sources), AllowedPaths::Closed, Some(RENDER_MEMORY));
        let renderer = Renderer::new(Options { sources, allowed_paths, memory, ..Options::from_environment() });
        SharedRenderer { renderer: renderer.into(), turns: Semaphore::new(RENDERS_AT_ONCE), queues: Turns::default() }
    }

    /// A namespace has one turn at a time, so that its slow charts leave room for those of others.
    pub async fn render(&self, request: RenderRequest) -> Result<RenderedChart, String> {
        let ChartRef::Release(release) = request.chart.clone() else { return Err(unexpected().to_string()) };
        let _own_turn = self.queues.take(release.namespace.as_deref().unwrap_or_default()).await;
        let (_turn, renderer) = (self.turns.acquire().await, self.renderer.clone());
        let render = move || {
            let (mut chart, job) = renderer.load_release(release).map_err(|error| error.to_string())?;
            renderer.render_as(&mut chart, &job, request).map_err(|error| error.to_string())
        };
        tokio::task::spawn_blocking(render).await.map_err(|error| error.to_string())?
    }
}
