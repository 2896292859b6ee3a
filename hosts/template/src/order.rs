//! The chart of a Release. It is never a path, since whoever wrote the Release may not be whoever runs this.

use aileron_runtime::wit::{ChartSource, Order, RemoteChart};

use crate::place::Place;
use crate::{CATALOG, Charts, Found, TemplateError, wit};

impl Charts {
    /// Renders what the engine has ordered.
    pub fn fulfil(&self, order: Order) -> Result<wit::Rendered, TemplateError> {
        let Order { chart, name, namespace, value_files, literals, org, gvc, seed, now } = order;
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
        self.render_found(
            found,
            wit::Job { name, namespace, value_files, assignments, org, gvc, seed, now, ..wit::Job::default() },
        )
    }
}
