//! The chart of a Release. It is never a path, since whoever wrote the Release may not be whoever runs this.

use aileron_runtime::wit::{ChartSource, Drawing, Order, Pin, RemoteChart};

use crate::place::Place;
use crate::{CATALOG, Charts, Found, Loaded, TemplateError, wit};

impl Charts {
    /// The chart that the engine has ordered, and what to render it with.
    pub fn load_order(&self, order: Order) -> Result<(Loaded, wit::Job), TemplateError> {
        let Order { chart, name, namespace, value_files, literals, org, gvc, seed, drawing, now } = order;
        let found = match chart {
            ChartSource::Archive(bytes) => Found::archive("the chart".to_owned(), bytes),
            ChartSource::Remote(RemoteChart { repository, name, version }) => self.find(
                &Place::in_repository(repository.as_deref().unwrap_or(CATALOG), &name, &self.options)?,
                &version,
            )?,
        };
        let value_files = value_files.into_iter().map(|(path, bytes)| wit::File { path, bytes }).collect();
        let assignments = literals.into_iter().map(|text| wit::Assignment { flag: wit::Flag::Literal, text }).collect();
        let (name, now) = (Some(name), now.saturating_mul(1_000_000_000));
        let job = wit::Job { name, namespace, value_files, assignments, org, gvc, seed, now, ..wit::Job::default() };
        Ok((found.into(), with_drawing(job, drawing)))
    }
}

/// The job, with its random values as the engine wants them.
pub fn with_drawing(job: wit::Job, Drawing { pins, is_decoy }: Drawing) -> wit::Job {
    let lower = |pin| match pin {
        Pin::Value(value) => wit::Pin::Value(value),
        Pin::Seed(seed) => wit::Pin::Seed(seed),
    };
    wit::Job { pins: pins.into_iter().map(|pin| pin.map(lower)).collect(), is_decoy, ..job }
}
