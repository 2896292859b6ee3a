//! Putting an environment together: its variables, then its overlays and sources, then its job.

use std::collections::{BTreeMap, BTreeSet};

use aileron_deploy::runner::Job;
use aileron_environment::definition::{self, Target};
use aileron_environment::overlay;
use aileron_environment::pins::{self, Pin};
use aileron_environment::record::Record;
use aileron_environment::variables::{Given, Variables};
use aileron_environment::writer::SourceMap;
use aileron_model::link::ResourceId;
use aileron_protocol::command::EnvironmentChoice;
use aileron_protocol::{Origin, Problem, Setting, Severity};

use super::files::not_empty;
use super::sources::check_place;
use super::{Composition, Environment, find};
use crate::error::{CommandError, input_error};
use crate::input::decrypt::{Content, Parsed};
use crate::input::{Context, Input, Pinning};

impl Input<'_> {
    pub(in crate::input) async fn compose(
        &mut self,
        choice: &EnvironmentChoice,
        context: &Context,
    ) -> Result<(), CommandError> {
        let (definition, target) = find(&self.projects, choice.name.as_deref())?;
        self.defaults.org = Some(Setting { value: target.org.clone(), from_flag: true });
        // Some charts make a GVC of their own. A manifest is held to the environment's by `check_place`.
        self.defaults.gvc = Some(Setting { value: target.gvc.clone(), from_flag: false });
        self.secret_prefix = choice.secret_prefix.clone();
        let (asked, defined) = Default::default();
        let mut all = Composition {
            definition: &definition,
            target: &target,
            variables: Variables::new(&target),
            asked,
            defined,
        };
        (all.variables.allows_missing, all.variables.secret_prefix) =
            (self.allows_missing(), choice.secret_prefix.clone());
        let environment = self.put_together(&mut all, choice, context).await;
        self.sensitive.extend(std::mem::take(&mut all.variables.sensitive));
        self.sensitive.sort();
        self.sensitive.dedup();
        let own_vars = definition.environments[target.index].own.vars.as_ref();
        let unused = own_vars.filter(|_| environment.is_ok()).map(|own| all.variables.unused(own)).unwrap_or_default();
        let mut problems = all.variables.problems;
        match environment {
            Ok(environment) => self.environment = Some(environment),
            Err(CommandError::Problem(problem)) if !problem.origin.file.is_empty() => problems.push(problem),
            Err(error) => return Err(error),
        }
        if !problems.is_empty() {
            problems.dedup();
            self.secrets().mask_problems(&mut problems);
            return Err(CommandError::Problems(problems));
        }
        self.tell(if self.has_unread { &[] } else { &unused })?;
        self.render_charts(0).await?;
        self.add_new_manifests(&target).map_err(|problem| CommandError::Problems(vec![problem]))?;
        let maps = self.files.iter().filter_map(|file| file.source_map.as_ref());
        let unpinned: BTreeSet<_> =
            maps.flat_map(SourceMap::stand_ins).map(|place| (&*place.file, place.position)).collect();
        let mut unset = all.variables.unset_images;
        unset.retain(|Problem { origin, .. }| unpinned.contains(&(&origin.file, origin.position)));
        if !unset.is_empty() && context.pinning != Pinning::Pending {
            return Err(CommandError::Problems(unset));
        }
        if let Some(environment) = &mut self.environment {
            environment.record.pins = self.layers.held();
        }
        Ok(())
    }

    async fn put_together(
        &mut self,
        all: &mut Composition<'_>,
        choice: &EnvironmentChoice,
        context: &Context,
    ) -> Result<Environment, CommandError> {
        let (definition, target) = (all.definition, all.target);
        let own = &definition.environments[target.index];
        let (vars, remembered) = self.declare_variables(all, choice, context).await?;
        // What a chart makes of a variable cannot be traced, so there only a whole image is seen to be from --var.
        let is_given = |image: &str| {
            vars.iter().any(|(name, value)| !remembered.contains(name) && value.contains(':') && image.ends_with(value))
        };
        let holds = |pin: &&Pin| context.pinning == Pinning::New || !is_given(&pin.over);
        self.layers.pins = pins::by_workload(context.earlier.pins.iter().filter(holds));
        self.layers.are_pins_new = context.pinning == Pinning::New;
        for path in &own.overlays {
            for source in self.files_at(all, path).await? {
                for manifest in self.filled(all, not_empty(&source)?, Content::Manifests).await?.0 {
                    let unnamed = || manifest.place.error("an overlay needs the `kind` and `name` of its resource");
                    check_place(&manifest, target)?;
                    self.layers.overlays.add(overlay::key(&manifest).ok_or_else(unnamed)?, manifest);
                }
            }
        }
        for source in definition.common.sources.iter().chain(&own.own.sources) {
            match source {
                definition::Source::Manifests(path) => self.add_manifests(all, path).await?,
                definition::Source::Chart(chart) => self.add_chart(all, chart).await?,
            }
        }
        let mut shared = Vec::new();
        for link in &own.shared {
            let (text, bad) = (self.text(all, link).await?, "expected a link, such as //secret/NAME");
            let id = in_environment(target, "link").and_then(|from| from.resolve(&text));
            shared.push(id.filter(|id| id.org == target.org).ok_or_else(|| link.place.error(bad))?.path());
            self.external.push(text);
        }
        shared.sort();
        let written = own.own.before.as_ref().or(definition.common.before.as_ref()).and_then(Option::as_ref);
        let (before_origin, mut before) = (written.map(|job| job.workload.place.origin()).unwrap_or_default(), None);
        if let Some(job) = written {
            before = Some(self.job(all, job).await?);
        }
        let (project, name, gvc) = (definition.name.clone(), target.name.clone(), target.gvc.clone());
        let record = Record { project, name, gvc, expires_ms: own.expires_ms, vars, pins: Vec::new(), shared };
        Ok(Environment {
            target: target.clone(),
            record,
            before,
            before_origin,
            remembered: (context.deployed.clone(), remembered),
        })
    }

    /// Gives the values that no file gave, and the names of those that were left to the last deploy.
    async fn declare_variables(
        &mut self,
        all: &mut Composition<'_>,
        choice: &EnvironmentChoice,
        context: &Context,
    ) -> Result<(BTreeMap<String, String>, Vec<String>), CommandError> {
        for layer in [&all.definition.common, &all.definition.environments[all.target.index].own] {
            let mut files = vec![Parsed { trees: Vec::from_iter(layer.vars.clone()), ..Parsed::default() }];
            for path in &layer.var_files {
                for source in self.files_at(all, path).await? {
                    files.push(self.parse_file(not_empty(&source)?, Content::Values).await?);
                }
            }
            for Parsed { trees, is_encrypted, .. } in files {
                self.read_secrets(all, &trees).await?;
                for map in &trees {
                    all.variables.declare(map, is_encrypted);
                }
            }
        }
        let mut vars = BTreeMap::new();
        for assignment in &choice.vars {
            // The text is not quoted, since it may be a value that has lost its name.
            let (name, value) = assignment.split_once('=').ok_or_else(|| input_error("--var takes NAME=VALUE"))?;
            all.variables.give(name, value, Given::Now).map_err(|cause| input_error(format_args!("--var: {cause}")))?;
            vars.insert(name.to_owned(), value.to_owned());
        }
        let unset = all.variables.unset();
        for name in context.deployed.vars.keys().filter(|name| !vars.contains_key(*name) && !unset.contains(name)) {
            let note = format!(
                "the last deploy had --var {name}, and this one has the files' value; to keep such a value, declare the variable with none"
            );
            self.tell(&[Origin::default().report(Severity::Warning, note)])?;
        }
        for (name, value) in context.earlier.vars.iter().filter(|(name, _)| unset.contains(name)) {
            all.variables.give(name, value, Given::Earlier).map_err(input_error)?;
            vars.insert(name.clone(), value.clone());
        }
        Ok((vars, unset))
    }

    async fn job(&mut self, all: &mut Composition<'_>, job: &definition::Job) -> Result<Job, CommandError> {
        let name = self.text(all, &job.workload).await?;
        let workload = in_environment(all.target, &name)
            .ok_or_else(|| job.workload.place.error("this is not a workload's name"))?;
        let mut lists = [Vec::new(), Vec::new(), Vec::new()];
        for (list, words) in lists.iter_mut().zip([&job.command[..], &job.args, job.container.as_slice()]) {
            for word in words {
                list.push(self.text(all, word).await?);
            }
        }
        let [command, args, mut container] = lists;
        Ok(Job { workload, container: container.pop(), command, args, timeout_ms: job.timeout_ms })
    }
}

/// A workload of this name in the environment's GVC.
fn in_environment(target: &Target, name: &str) -> Option<ResourceId> {
    ResourceId::from_long_link(&format!("/org/{}/gvc/{}/workload/{name}", target.org, target.gvc))
}
