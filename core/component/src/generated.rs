//! The `generated` interface.

use aileron_engine::generated::Pin;
use aileron_engine::generated::printing::{self, Drawing};
use aileron_engine::run::Rendering;

use crate::Component;
use crate::bindings::exports::aileron::engine::generated as wit;
use crate::manifests::{lift_all, lift_defaults, lift_source, lower};

impl wit::Guest for Component {
    fn next_drawing(
        renderings: Vec<Option<wit::RenderedChart>>,
        seed: Option<Vec<u8>>,
    ) -> Result<Result<Option<wit::Drawing>, String>, wit::Misuse> {
        let next = printing::next(&read_all(renderings), seed.as_deref()).map_err(|error| error.to_string());
        Ok(next.map(|next| next.map(|Drawing { pins, is_decoy }| lower_drawing(pins, is_decoy))))
    }

    fn mark(
        resources: Vec<wit::Resource>,
        charts: Vec<Vec<Option<wit::RenderedChart>>>,
    ) -> Result<Vec<wit::Resource>, wit::Misuse> {
        let mut resources = lift_all(resources)?;
        charts.into_iter().for_each(|renderings| printing::mark(&mut resources, &read_all(renderings)));
        resources.into_iter().map(lower).collect()
    }
}

fn read_all(renderings: Vec<Option<wit::RenderedChart>>) -> Vec<Option<aileron_engine::generated::Rendering>> {
    renderings.into_iter().map(|rendering| lift_chart(rendering?).read()).collect()
}

pub fn lift_chart(chart: wit::RenderedChart) -> Rendering {
    let wit::RenderedChart { text, defaults, draws, uses_clock, notes, metadata, chart_values, values, value_files } =
        chart;
    let (defaults, value_files) = (lift_defaults(defaults), value_files.into_iter().map(lift_source).collect());
    Rendering { text, defaults, draws, uses_clock, notes, metadata, chart_values, values, value_files }
}

pub fn lower_drawing(pins: Vec<Option<Pin>>, is_decoy: bool) -> wit::Drawing {
    let lower = |pin| match pin {
        Pin::Value(value) => wit::Pin::Value(value),
        Pin::Seed(seed) => wit::Pin::Seed(seed),
    };
    wit::Drawing { pins: pins.into_iter().map(|pin| pin.map(lower)).collect(), is_decoy }
}
