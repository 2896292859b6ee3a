//! An environment's sources, variables and overlays, put together as the files of an input.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use aileron_deploy::runner::{Job, Runner, RunnerError};
use aileron_environment::definition::{self, Definition, Target, Written};
use aileron_environment::overlay;
use aileron_environment::record::Record;
use aileron_environment::tree::Tree;
use aileron_environment::variables::{Given, Variables, names_a_value, secret_names};
use aileron_environment::writer::{self, SourceMap};
use aileron_manifest::read::file;
use aileron_manifest::resource::Resource;
use aileron_model::document::{self, Position};
use aileron_model::link::ResourceId;
use aileron_model::schema::Field;
use aileron_protocol::chart::{ChartRef, SourceChart};
use aileron_protocol::command::{self, EnvironmentChoice, FileRole};
use aileron_protocol::{HostError, Origin, Problem, Setting, Severity, Source};

use super::decrypt::{Content, Parsed};
use super::{Chart, Context, Input, InputFile, Pinning};
use crate::error::{CommandError, input_error};
use crate::project::Project;

/// The environment that an input is of.
#[derive(Clone)]
pub(crate) struct Environment {
    pub target: Target,
    /// For its next revision.
    pub record: Record,
    /// What runs before a deploy changes anything.
    pub before: Option<Job>,
    before_origin: Origin,
    /// What it took from the last deploy: the pins, and the variables that had no value.
    remembered: (Record, Vec<String>),
}

impl Environment {
    /// Whether it only refers to this resource, and creates it if it is missing.
    pub fn shares(&self, id: &ResourceId) -> bool {
        self.record.shared.contains(&id.path())
    }

    /// Whether it would be put together the same after a deploy that recorded this.
    pub fn remembers_the_same(&self, other: &Record) -> bool {
        let (then, names) = &self.remembered;
        then.pins == other.pins && names.iter().all(|name| then.vars.get(name) == other.vars.get(name))
    }
}

/// The environment that a command's input names, with its project.
pub(crate) fn target(input: &command::Input) -> Result<(Definition, Target), Problem> {
    find(&input.projects, input.environment.as_ref().and_then(|choice| choice.name.as_deref()))
}

fn find(projects: &[Source], name: Option<&str>) -> Result<(Definition, Target), Problem> {
    let definition =
        Project::environments_in(projects.first().ok_or_else(|| input_error("there is no aileron.yaml"))?)?;
    let target = definition.find(name.unwrap_or_default())?;
    Ok((definition, target))
}

/// What is known while the files are put together.
struct Composition<'c> {
    definition: &'c Definition,
    target: &'c Target,
    variables: Variables<'c>,
    /// The secrets that the host has been asked for.
    asked: BTreeSet<String>,
    /// Where each manifest of a file is.
    defined: HashMap<overlay::Key, Origin>,
}

impl Input<'_> {
    pub(super) async fn compose(&mut self, choice: &EnvironmentChoice, context: &Context) -> Result<(), CommandError> {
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
            environment.record.pins = self.layers.held.clone();
        }
        Ok(())
    }

    /// Fails unless the job can be made from `resources`.
    pub(super) fn check_job(&self, resources: &[Resource]) -> Result<(), CommandError> {
        let Some(Environment { before: Some(job), before_origin, .. }) = &self.environment else { return Ok(()) };
        let runner = match resources.iter().find(|resource| resource.id == job.workload) {
            Some(model) => Runner::of_deploy(job, &model.fields, None).map(drop),
            None if self.has_unread => Ok(()),
            None => Err(RunnerError::NoWorkload(job.workload.to_string())),
        };
        runner.map_err(|cause| CommandError::Problems(vec![before_origin.report(Severity::Error, cause)]))
    }

    /// An environment's files that are read as a PATH would have `${{ secrets.NAME }}` deployed as the password.
    pub(super) fn refuse_placeholders(&self) -> Result<(), CommandError> {
        let has_environments = |file: &Source| Project::read(file).is_ok_and(|project| project.environments.is_some());
        let projects: Vec<bool> = self.projects.iter().map(has_environments).collect();
        let severity = if self.defaults.org_optional { Severity::Warning } else { Severity::Error };
        let mut problems = Vec::new();
        for InputFile { source, .. } in self
            .files
            .iter()
            .filter(|file| file.project.is_some_and(|index| projects.get(index as usize) == Some(&true)))
        {
            let text = document::decode(&source.bytes).unwrap_or_default();
            let is_filled = |line: &str| !line.trim_start().starts_with('#') && names_a_value(line);
            if let Some((_, line)) = text.lines().zip(1..).find(|(line, _)| is_filled(line)) {
                let cause = "placeholders are filled in only for an environment; pass --env in the place of this path";
                problems.push(Origin::new(&source.name, Position { line, column: 1 }).report(severity, cause));
            }
        }
        self.tell(&problems)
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
        self.layers.pins = context
            .earlier
            .pins
            .iter()
            .filter(|pin| context.pinning == Pinning::New || !is_given(&pin.over))
            .cloned()
            .collect();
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

    async fn add_manifests(&mut self, all: &mut Composition<'_>, path: &Written) -> Result<(), CommandError> {
        for source in self.files_at(all, path).await? {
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

    async fn add_chart(&mut self, all: &mut Composition<'_>, chart: &definition::Chart) -> Result<(), CommandError> {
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
    fn add_new_manifests(&mut self, target: &Target) -> Result<(), Problem> {
        if self.has_unread {
            return Ok(());
        }
        let mut manifests = self.layers.overlays.new_manifests(&self.layers.seen)?;
        self.layers.pin(&mut manifests);
        for (manifest, (kind, name)) in
            manifests.iter().filter_map(|manifest| Some((manifest, overlay::key(manifest)?)))
        {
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

    /// A file's documents with their placeholders filled in, and whether they then differ from its text.
    async fn filled(
        &mut self,
        all: &mut Composition<'_>,
        source: &Source,
        content: Content,
    ) -> Result<(Vec<Tree>, bool), CommandError> {
        let Parsed { mut trees, is_encrypted: mut has_changed, .. } = self.parse_file(source, content).await?;
        self.read_secrets(all, &trees).await?;
        all.variables
            .texts
            .insert(source.name.as_str().into(), document::decode(&source.bytes).unwrap_or_default().into_owned());
        for tree in &mut trees {
            let field = if content == Content::Manifests { tree.schema() } else { Field::any() };
            has_changed |= all.variables.fill(tree, field);
        }
        Ok((trees, has_changed))
    }

    async fn text(&self, all: &mut Composition<'_>, Written { text, place }: &Written) -> Result<String, HostError> {
        let tree = Tree { place: place.clone(), value: aileron_environment::tree::Value::Quoted(text.clone()) };
        self.read_secrets(all, &[tree]).await?;
        Ok(all.variables.fill_text(text, place))
    }

    /// Only the variables that a file names are read.
    async fn read_secrets(&self, all: &mut Composition<'_>, trees: &[Tree]) -> Result<(), HostError> {
        let mut names = BTreeSet::new();
        for tree in trees {
            secret_names(tree, &mut names);
        }
        let names: Vec<String> = names.into_iter().filter(|name| all.asked.insert(name.clone())).collect();
        if !names.is_empty() {
            let values = self
                .host
                .read_variables(names.iter().map(|name| format!("{}{name}", all.variables.secret_prefix)).collect())
                .await?;
            all.variables
                .secrets
                .extend(names.into_iter().zip(values).filter_map(|(name, value)| Some((name, value?))));
        }
        Ok(())
    }

    /// In a folder, what the project names for some other use is left out: production's overlay may be in there.
    async fn files_at(&self, all: &Composition<'_>, path: &Written) -> Result<Vec<Source>, Problem> {
        let files =
            self.host.read_files(path.text.clone()).await.map_err(|HostError(cause)| path.place.error(cause))?;
        let folder = segments(&path.text);
        let mut inside: Vec<Vec<&str>> = all.definition.paths().into_iter().map(segments).collect();
        inside.retain(|other| other.len() > folder.len() && other.starts_with(&folder));
        let is_its_own = |below: &str| !inside.iter().any(|other| segments(below).starts_with(&other[folder.len()..]));
        Ok(files.into_iter().filter(|(below, _)| is_its_own(below)).map(|(_, source)| source).collect())
    }
}

fn segments(path: &str) -> Vec<&str> {
    path.split(['/', '\\']).filter(|segment| !["", "."].contains(segment)).collect()
}

/// A workload of this name in the environment's GVC.
fn in_environment(target: &Target, name: &str) -> Option<ResourceId> {
    ResourceId::from_long_link(&format!("/org/{}/gvc/{}/workload/{name}", target.org, target.gvc))
}

fn as_it_is(source: Source, index: u32) -> InputFile {
    let (role, documents) = (FileRole::File, Cell::default());
    InputFile { source, role, is_policy: false, index, project: Some(0), chart: None, documents, source_map: None }
}

/// Production would otherwise get the base's values, or a chart's default password, in silence.
fn not_empty(source: &Source) -> Result<&Source, Problem> {
    if !file::is_empty(&source.bytes) {
        return Ok(source);
    }
    let cause = "the file is empty, as a failed step would leave it; remove it, or put a comment in it";
    Err(Origin::new(&source.name, Position::START).report(Severity::Error, cause))
}

/// A name that was copied from production must not take a review app there.
fn check_place(manifest: &Tree, target: &Target) -> Result<(), Problem> {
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
