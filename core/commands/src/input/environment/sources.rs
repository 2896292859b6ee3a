//! Adding an environment's manifests and charts to the input.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::rc::Rc;

use aileron_environment::definition::{self, Target, Written};
use aileron_environment::overlay;
use aileron_environment::tree::{Place, Tree};
use aileron_environment::variables::Usage;
use aileron_environment::writer::{self, SourceMap};
use aileron_model::document::may_hold;
use aileron_model::kind::Kind;
use aileron_protocol::chart::{ChartRef, SourceChart};
use aileron_protocol::command::FileRole;
use aileron_protocol::{Problem, Severity, Source};

use super::Composition;
use super::files::not_empty;
use crate::cache::digest;
use crate::error::CommandError;
use crate::input::decrypt::Content;
use crate::input::{Chart, Input, InputFile};

/// Each goes through all the sources' names.
const MOST_SPELLING_CHECKS: usize = 100;

/// One file of manifests in one environment. An editor, which has no pins, remembers it.
#[derive(Clone)]
pub(crate) struct Composed {
    /// Of each manifest, as it is before the overlays.
    keys: Vec<(overlay::Key, Place)>,
    usage: Usage,
    /// `None` if it stays as it is.
    written: Option<(String, SourceMap)>,
}

impl Input<'_> {
    pub(super) async fn add_manifests(
        &mut self,
        all: &mut Composition<'_>,
        path: &Written,
    ) -> Result<(), CommandError> {
        let state =
            self.cache.as_ref().map(|_| digest((all.variables.describe(), format!("{:?}", self.layers.overlays))));
        for source in self.manifests_at(all, path).await? {
            let remembered = self.cache.clone().zip(state.map(|state| digest((state, &source.name, &source.bytes))));
            let composed = match remembered.as_ref().and_then(|(cache, key)| cache.composed.get(*key)) {
                Some(composed) => {
                    all.variables.add_usage(&composed.usage);
                    self.layers.seen.extend(composed.keys.iter().map(|(key, _)| key.clone()));
                    composed
                }
                None => {
                    let problems = all.variables.problems.len();
                    let Some(composed) = self.compose_file(all, &source).await?.map(Rc::new) else { continue };
                    // Problems and decrypting leave more behind than is remembered.
                    let is_plain = all.variables.problems.len() == problems && !may_hold(&source.bytes, "sops");
                    match remembered.filter(|_| is_plain) {
                        Some((cache, key)) => cache.composed.insert(key, composed),
                        None => composed,
                    }
                }
            };
            for (key, place) in composed.keys.iter().filter(|((kind, _), _)| Kind::named(kind).is_some()) {
                if let Some(first) = all.defined.insert(key.clone(), place.origin()) {
                    let cause = format!(
                        "{} {} is defined twice, first at {first}; what differs belongs in an overlay",
                        key.0, key.1
                    );
                    all.variables.problems.push(place.error(cause));
                }
            }
            let index = self.files.len() as u32;
            self.files.push(match Rc::unwrap_or_clone(composed).written {
                Some(written) => InputFile::written(&source.name, written, Some(0), index),
                None => as_it_is(source, index),
            });
        }
        Ok(())
    }

    /// `None` if it cannot be read.
    async fn compose_file(
        &mut self,
        all: &mut Composition<'_>,
        source: &Source,
    ) -> Result<Option<Composed>, CommandError> {
        let before = all.variables.start_usage();
        let filled = self.filled(all, source, Content::Manifests).await;
        let usage = all.variables.usage_since(before);
        let (mut manifests, is_filled) = match filled {
            // The other files' mistakes are worth hearing of too.
            Err(CommandError::Problem(problem)) => {
                all.variables.problems.push(problem);
                return Ok(None);
            }
            filled => filled?,
        };
        all.variables.problems.extend(manifests.iter().filter_map(|manifest| check_place(manifest, all.target).err()));
        let keys =
            manifests.iter().filter_map(|manifest| Some((overlay::key(manifest)?, manifest.place.clone()))).collect();
        let has_changed = self.layers.lay_over(&mut manifests)? || is_filled;
        Ok(Some(Composed { keys, usage, written: has_changed.then(|| writer::write(&manifests)) }))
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
