//! What stands for manifests among the files: Terraform's states and plans, Releases, and Blueprints' instances.

use std::cell::Cell;

use aileron_controller::expand::{self, Expansion};
use aileron_manifest::read::file::documents;
use aileron_protocol::command::FileRole;
use aileron_protocol::{Host, Problem, Source};

use super::terraform::from_terraform;
use super::{Chart, Input, InputFile, tell};
use crate::error::CommandError;

impl Input<'_> {
    /// Puts a file for each resource in the place of what `terraform show -json` printed.
    pub(super) fn convert_terraform(&mut self) -> Result<(), CommandError> {
        for file in std::mem::take(&mut self.files) {
            let Some(converted) = from_terraform(&file.source, self.defaults.org.as_ref().map(|org| &*org.value))
            else {
                self.files.push(file);
                continue;
            };
            self.sensitive.extend(converted.sensitive);
            self.is_partial |= converted.is_partial;
            tell(self.host, converted.problems)?;
            for source in converted.sources {
                self.files.push(file.derived(source, None));
            }
        }
        Ok(())
    }

    /// Adds the resources of Releases and instances, as the operator would make them.
    pub(super) async fn expand_releases(&mut self) -> Result<(), CommandError> {
        let expansions = self.expansions()?;
        let first = self.charts().count();
        for mut expansion in expansions {
            check_schema(self.host, &expansion).await?;
            let [org, gvc] = [&self.defaults.org, &self.defaults.gvc].map(|default| Some(default.clone()?.value));
            let chart = &mut expansion.chart;
            (chart.org, chart.gvc) = (chart.org.take().or(org), chart.gvc.take().or(gvc));
            chart.namespace = chart.namespace.take().or(self.policies.namespace.clone());
            chart.now = self.host.now() / 1000;
            let Expansion { origin, title, .. } = &expansion;
            let holder =
                self.files.iter().find(|file| file.source.name == origin.file).ok_or(CommandError::NoResources)?;
            let name = format!("{} ({title} at line {})", origin.file, origin.position.line);
            let (source, chart) = (Source { name, bytes: Vec::new() }, Some(Chart::of_release(expansion)));
            self.files.push(holder.derived(source, chart));
        }
        self.render_charts(first).await
    }

    /// What is parsed to find them is left with each file, for reading it.
    fn expansions(&self) -> Result<Vec<Expansion>, Problem> {
        if !self.files.iter().any(|file| expand::may_need_expanding(&file.source)) {
            return Ok(Vec::new());
        }
        let mut parsed = Vec::new();
        for file in &self.files {
            let (nodes, syntax_errors) = documents(&file.source);
            // Reading will tell of that, and what a Release lacks may well be in the broken part.
            if !syntax_errors.is_empty() {
                return Ok(Vec::new());
            }
            parsed.push((file, nodes));
        }
        let expansions = expand::expansions(parsed.iter().map(|(file, nodes)| (&*file.source.name, &nodes[..])));
        for (file, nodes) in parsed {
            file.documents.set(Some(nodes));
        }
        expansions
    }
}

impl InputFile {
    /// What stands for a part of this file. It is not on disk.
    fn derived(&self, source: Source, chart: Option<Chart>) -> InputFile {
        InputFile {
            source,
            role: FileRole::Stream,
            is_policy: false,
            chart,
            documents: Cell::default(),
            source_map: None,
            ..*self
        }
    }
}

/// In a cluster, the API server checks this.
async fn check_schema(host: &Host, expansion: &Expansion) -> Result<(), Problem> {
    let Some((schema, spec)) = &expansion.check else { return Ok(()) };
    match host.check_schema(schema, spec).await.as_deref() {
        Ok([]) => Ok(()),
        Ok([(field, cause), ..]) => Err(expansion.refusal(format_args!("spec{field}: {cause}"))),
        Err(cause) => Err(expansion.refusal(format_args!("its Blueprint's schema cannot be used: {cause}"))),
    }
}
