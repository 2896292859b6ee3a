//! Charts that are printed for something else to apply draw from `AILERON_SEED`, so that each run prints the same.

use aileron_manifest::resource::Resource;
use aileron_protocol::chart::RenderRequest;
use aileron_reconcile::generated::{Pair, marks, printing};
use serde_json::Value;

use super::Input;
use crate::error::CommandError;

/// The last renderings of each chart that draws.
#[derive(Default)]
pub(crate) struct Drawn(Vec<Pair>);

/// Where the output goes.
pub(crate) struct Destination {
    /// One namespace must not be able to work out another's passwords.
    pub namespace: Option<String>,
    /// Argo CD's name for it.
    pub application: Option<String>,
    /// It goes to Kubernetes, and is printed and applied again and again.
    pub needs_seed: bool,
}

/// Renders the input's charts again, with their draws taken from the seed.
pub(crate) async fn draw(input: &mut Input<'_>, destination: &Destination) -> Result<Drawn, CommandError> {
    let seed = input.lasting_seed.clone().or((!destination.needs_seed).then(|| input.seed.clone()));
    let within = |scope: &str| seed.as_ref().map(|seed| [seed, format!("\0{scope}\0").as_bytes()].concat());
    let mut charts = Vec::new();
    for (number, (name, chart)) in input.charts().enumerate().filter(|(_, (_, chart))| !chart.draws.is_empty()) {
        let metadata: Value = serde_json::from_str(&chart.metadata).unwrap_or_default();
        let scope = destination.application.clone().unwrap_or_else(|| format!("{}{}", metadata["name"], chart.scope));
        charts.push((number, name.to_owned(), within(&scope).unwrap_or_default()));
    }
    let (pins_seed, mut drawn) = (within(destination.namespace.as_deref().unwrap_or_default()), Drawn::default());
    for (number, name, seed) in charts {
        let request = RenderRequest { seed, ..RenderRequest::default() };
        // If it has errors, reading the input tells of them.
        let first = input.render(number, request.clone()).await?.read();
        let Some(first) = first.filter(|first| !first.draws.is_empty()) else { continue };
        let render = async |pins, is_decoy| {
            input.render(number, RenderRequest { pins, is_decoy, ..request.clone() }).await.ok()?.read()
        };
        let last = printing::draw(first, pins_seed.as_deref(), render).await;
        drawn.0.push(last.map_err(|cause| CommandError::Unprintable { chart: name, cause })?);
    }
    Ok(drawn)
}

impl Drawn {
    /// Tags what was drawn, so that whatever applies the output keeps the live values.
    pub fn mark(&self, resources: &mut [Resource]) {
        for Pair { real, decoy } in &self.0 {
            marks::mark(resources, real, decoy);
        }
    }
}
