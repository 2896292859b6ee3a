//! The files in `crds/`, which `--include-crds` prints as they are.

use crate::chart::Chart;
use crate::error::ChartError;
use crate::manifest::Output;
use crate::package::File;

/// One file, with its names.
pub struct Crd<'a> {
    /// As Helm names it: `CHART/crds/FILE`.
    name: String,
    /// Where it really is.
    file: String,
    bytes: &'a [u8],
}

/// A chart's own, and then those of its dependencies. `path` is the chart's name as Helm's paths start with it.
pub fn collect<'a>(chart: &'a Chart, path: &str) -> Vec<Crd<'a>> {
    let mut found = Vec::new();
    for File { path: inner, bytes } in &chart.files.others {
        let ending = inner.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
        if inner.starts_with("crds/") && ["yaml", "yml", "json"].contains(&ending.as_str()) {
            found.push(Crd { name: format!("{path}/{inner}"), file: format!("{}{inner}", chart.files.prefix), bytes });
        }
    }
    for child in &chart.children {
        found.extend(collect(child, &format!("{path}/charts/{}", child.metadata.name)));
    }
    found
}

impl Crd<'_> {
    pub fn output(&self) -> Result<Output<'_>, ChartError> {
        let text = str::from_utf8(self.bytes).map_err(|_| ChartError::in_file(&self.file, "the file is not UTF-8"))?;
        let lines = (1..).zip(text.split('\n')).map(|(number, _)| number).collect();
        Ok(Output { name: &self.name, file: &self.file, text: text.to_owned(), lines })
    }
}
