//! What stands for manifests among the files: Terraform's states and plans, Releases, and Blueprints' instances.

use std::cell::Cell;
use std::collections::HashMap;

use aileron_controller::expand::{self, Expansion};
use aileron_manifest::read::file::documents;
use aileron_manifest::read::read;
use aileron_manifest::resource::Resource;
use aileron_model::link::ResourceId;
use aileron_protocol::command::{FileRole, OtherFile};
use aileron_protocol::{Host, Problem, Setting, Source};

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
        let mut left_out = Vec::new();
        let expansions = self.expansions(&mut left_out)?;
        self.tell(&left_out)?;
        // Their resources must not be pruned.
        let unknown =
            |problem: Problem| OtherFile { name: format!("the instance at {}", problem.origin), is_known: false };
        self.other_files.extend(left_out.into_iter().map(unknown));
        let first = self.charts().count();
        for mut expansion in expansions {
            check_schema(self.host, &expansion).await?;
            let chart = &mut expansion.chart;
            chart.namespace = chart.namespace.take().or(self.policies.namespace.clone());
            let home =
                chart.namespace.as_ref().and_then(|name| self.namespaces.homes.get(name)).cloned().unwrap_or_default();
            let choose = |own: Option<String>, default: &Option<Setting>, of_namespace: Option<String>| {
                let flag = default.clone().filter(|default| default.from_flag).map(|flag| flag.value);
                own.or(flag).or(of_namespace).or(default.clone().map(|default| default.value))
            };
            chart.org = choose(chart.org.take(), &self.defaults.org, home.org);
            chart.gvc = choose(chart.gvc.take(), &self.defaults.gvc, home.gvc);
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

    /// For each resource of a Release or an instance, `NAMESPACE/NAME` of the object that the operator makes of it.
    pub fn members(&self) -> HashMap<ResourceId, String> {
        let mut members = HashMap::new();
        for file in self.files.iter().filter(|file| file.chart.as_ref().is_some_and(|chart| chart.origin().is_some())) {
            for Resource { id, kubernetes, .. } in read([file.source.clone()], &self.defaults).resources {
                members.extend(kubernetes.and_then(|meta| Some((id, format!("{}/{}", meta.namespace?, meta.name)))));
            }
        }
        members
    }

    /// What is parsed to find them is left with each file, for reading it.
    fn expansions(&self, left_out: &mut Vec<Problem>) -> Result<Vec<Expansion>, Problem> {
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
        let expansions =
            expand::expansions(parsed.iter().map(|(file, nodes)| (&*file.source.name, &nodes[..])), left_out);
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
