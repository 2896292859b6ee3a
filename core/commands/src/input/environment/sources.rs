//! Adding an environment's manifests and charts to the input.

use std::cell::Cell;
use std::collections::BTreeSet;

use aileron_environment::definition::{self, Target, Written};
use aileron_environment::overlay;
use aileron_environment::tree::Tree;
use aileron_environment::writer;
use aileron_protocol::chart::{ChartRef, SourceChart};
use aileron_protocol::command::FileRole;
use aileron_protocol::{Problem, Severity, Source};

use super::Composition;
use super::files::not_empty;
use crate::error::CommandError;
use crate::input::decrypt::Content;
use crate::input::{Chart, Input, InputFile};

/// Each goes through all the sources' names.
const MOST_SPELLING_CHECKS: usize = 100;

impl Input<'_> {
    pub(super) async fn add_manifests(
        &mut self,
        all: &mut Composition<'_>,
        path: &Written,
    ) -> Result<(), CommandError> {
        for source in self.manifests_at(all, path).await? {
            let (mut manifests, mut has_changed) = match self.filled(all, &source, Content::Manifests).await {
                // The other files' mistakes are worth hearing of too.
                Err(CommandError::Problem(problem)) => {
                    all.variables.problems.push(problem);
                    continue;
                }
                filled => filled?,
            };
            for manifest in &manifests {
                all.variables.problems.extend(check_place(manifest, all.target).err());
                let Some(key) = overlay::key(manifest).filter(|_| manifest.kind().is_some()) else { continue };
                if let Some(first) = all.defined.insert(key.clone(), manifest.place.origin()) {
                    let cause = format!(
                        "{} {} is defined twice, first at {first}; what differs belongs in an overlay",
                        key.0, key.1
                    );
                    all.variables.problems.push(manifest.place.error(cause));
                }
            }
            has_changed |= self.layers.lay_over(&mut manifests)?;
            let index = self.files.len() as u32;
            let file = if has_changed {
                InputFile::composed(&source.name, &manifests, Some(0), index)
            } else {
                as_it_is(source, index)
            };
            self.files.push(file);
        }
        Ok(())
    }

    pub(super) async fn add_chart(
        &mut self,
        all: &mut Composition<'_>,
        chart: &definition::Chart,
    ) -> Result<(), CommandError> {
        let (target, written_name) = (all.target, &chart.name.as_ref().unwrap_or(&chart.chart).text);
        let more = all.definition.environments[target.index].values.iter().filter(|(name, _)| name == written_name);
        let (mut value_files, mut stand_ins) = (Vec::new(), Vec::new());
        for path in chart.values.iter().chain(more.flat_map(|(_, paths)| paths)) {
            for source in self.files_at(all, path).await? {
                let (trees, has_changed) = self.filled(all, not_empty(&source)?, Content::Values).await?;
                stand_ins.extend(trees.iter().flat_map(Tree::stand_ins).map(str::to_owned));
                value_files.push(if has_changed {
                    Source { bytes: writer::write(&trees).0.into(), ..source }
                } else {
                    source
                });
            }
        }
        let mut texts = [None, None];
        for (text, written) in texts.iter_mut().zip([&chart.name, &chart.version]) {
            if let Some(written) = written {
                *text = Some(self.text(all, written).await?);
            }
        }
        let [name, version] = texts;
        let name = name.unwrap_or(target.release.clone());
        let source =
            Source { name: format!("chart {} of {name} (rendered)", self.charts().count() + 1), bytes: Vec::new() };
        let (org, gvc, repository) = (target.org.clone(), target.gvc.clone(), chart.repository.clone());
        let reference =
            SourceChart { chart: chart.chart.text.clone(), version, repository, name, value_files, org, gvc };
        let mut chart = Chart::new(ChartRef::OfSource(reference));
        chart.stand_ins = stand_ins;
        self.files.push(InputFile {
            role: FileRole::Chart,
            chart: Some(chart),
            ..as_it_is(source, self.files.len() as u32)
        });
        Ok(())
    }

    /// An overlay that is for none of the sources' manifests is a whole new one.
    pub(super) fn add_new_manifests(&mut self, target: &Target) -> Result<(), Problem> {
        if self.has_unread {
            return Ok(());
        }
        let mut manifests = self.layers.overlays.new_manifests(&self.layers.seen)?;
        self.layers.pin(&mut manifests);
        let keyed = manifests.iter().filter_map(|manifest| Some((manifest, overlay::key(manifest)?)));
        for (manifest, (kind, name)) in keyed.take(MOST_SPELLING_CHECKS) {
            let peers = self.layers.seen.iter().filter(|(other, _)| *other == kind).map(|(_, name)| name.as_str());
            if let Some(meant) = aileron_lint::nearest(&name, BTreeSet::from_iter(peers)) {
                let note =
                    format!("the sources have no {kind} {name}, so this overlay is a new one; did you mean `{meant}`?");
                _ = self.tell(&[manifest.place.origin().report(Severity::Warning, note)]);
            }
        }
        if !manifests.is_empty() {
            let name = format!("the overlays of {}", target.name);
            self.files.push(InputFile::composed(&name, &manifests, Some(0), self.files.len() as u32));
        }
        Ok(())
    }
}

fn as_it_is(source: Source, index: u32) -> InputFile {
    let (role, documents) = (FileRole::File, Cell::default());
    InputFile { source, role, is_policy: false, index, project: Some(0), chart: None, documents, source_map: None }
}

/// A name that was copied from production must not take a review app there.
pub(super) fn check_place(manifest: &Tree, target: &Target) -> Result<(), Problem> {
    let Some(kind) = manifest.kind() else { return Ok(()) };
    let gvc = if kind.cascades {
        manifest.name()
    } else {
        manifest.get("gvc").filter(|_| kind.scope == aileron_model::kind::Scope::Gvc)
    };
    for (what, written, own) in [("org", manifest.get("org"), &target.org), ("gvc", gvc, &target.gvc)] {
        if let Some(written) = written.filter(|written| !written.place.is_stand_in)
            && let Some(name) = written.text().filter(|name| !name.is_empty() && name != own)
        {
            let cause =
                format!("the {what} of {} is `{own}`, and not `{name}`; write `${{{{ env.{what} }}}}`", target.name);
            return Err(written.place.error(cause));
        }
    }
    Ok(())
}
