//! Charts that are printed for something else to apply draw from `AILERON_SEED`, so that each run prints the same.

use aileron_runtime::wit::run::{Earlier, RenderRequest};
use aileron_runtime::wit::{Drawing, RenderedChart, Resource};

use crate::error::Error;
use crate::session::Session;

/// Every rendering of each chart that draws.
pub struct Renderings(Vec<Vec<Option<RenderedChart>>>);

/// Whom the output is for.
pub struct Audience<'a> {
    /// One namespace must not be able to work out another's passwords.
    pub namespace: Option<&'a str>,
    /// Argo CD's name for it.
    pub application: Option<&'a str>,
    /// It goes to Kubernetes, and is printed and applied again and again.
    pub needs_seed: bool,
}

/// Renders the session's charts again, with their draws taken from the seed.
pub fn draw(session: &mut Session, audience: &Audience) -> Result<Renderings, Error> {
    let seed = match std::env::var("AILERON_SEED").ok().filter(|seed| !seed.is_empty()) {
        None if !audience.needs_seed => Some(aileron_template::new_seed()?),
        seed => seed.map(String::into_bytes),
    };
    let within = |scope: &str| seed.as_ref().map(|seed| [seed, format!("\0{scope}\0").as_bytes()].concat());
    let mut drawing_charts = Vec::new();
    for (index, file) in session.files.charts().enumerate() {
        if let Some((chart, rendered)) =
            file.chart.as_ref().zip(file.rendered.as_ref()).filter(|it| !it.1.draws.is_empty())
        {
            let metadata: serde_json::Value = serde_json::from_str(&rendered.provenance.metadata).unwrap_or_default();
            let scope =
                audience.application.map_or_else(|| format!("{}{}", metadata["name"], chart.scope()), str::to_owned);
            drawing_charts.push((index as u32, file.source.name.clone(), within(&scope).unwrap_or_default()));
        }
    }
    let (for_pins, mut all) = (within(audience.namespace.unwrap_or_default()), Vec::new());
    for (chart, name, seed) in drawing_charts {
        let request = |drawing| {
            let earlier = Earlier { values: None, files: Vec::new(), assignments: Vec::new(), texts: Vec::new() };
            RenderRequest { chart, gvc: None, earlier, is_trial: false, seed: seed.clone(), drawing }
        };
        let mut renderings = vec![Some(session.render(request(Drawing { pins: Vec::new(), is_decoy: false }))?)];
        let refuse = |cause| Error::Unprintable { chart: name.clone(), cause };
        while let Some(drawing) = session.engine.next_drawing(&renderings, for_pins.as_deref())?.map_err(refuse)? {
            renderings.push(session.render(request(drawing)).ok());
        }
        all.push(renderings);
    }
    Ok(Renderings(all))
}

impl Renderings {
    /// Tags what was drawn, so that whatever applies the output keeps the live values.
    pub fn mark(&self, session: &Session, resources: Vec<Resource>) -> Result<Vec<Resource>, Error> {
        if self.0.is_empty() { Ok(resources) } else { Ok(session.engine.mark(&resources, &self.0)?) }
    }
}
