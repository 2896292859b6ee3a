//! What belongs with a file: the input of the `aileron lint` that its user would run.

mod class;
mod files;
pub(crate) mod path;
mod walk;

use std::rc::Rc;

use aileron_commands::offline;
use aileron_environment::definition::Definition;
use aileron_environment::variables::names_a_value;
use aileron_protocol::Source;
use aileron_protocol::command::FileContent;
use aileron_protocol::editor::Workspace;
use foldhash::HashSet;

pub(crate) use class::{Claim, Class};
pub(crate) use files::{Files, Project};
use path::is_in;
use walk::{Exclusions, projects_below};
pub(crate) use walk::{Found, Reach, walk};

use crate::error::EditorError;

/// The files that are checked together.
pub(crate) struct Scope<'f> {
    pub files: &'f Files<'f>,
    pub workspace: &'f Workspace,
    /// The folder that `lint` would run in.
    pub root: String,
    /// Those whose settings hold there, the nearest first.
    pub projects: Vec<Project>,
    pub content: Content,
}

pub(crate) enum Content {
    /// `aileron lint`, with no path.
    Environments(Box<Definition>),
    /// The root is a chart.
    Chart,
    /// All that `lint` reads, some of which may be other tools'.
    Manifests(Vec<Found>),
    /// The file is not ours, or is excluded.
    Nothing,
}

/// Whether one command cannot read both its files and those of the project around it.
fn stands_alone(Project { file, settings }: &Project) -> bool {
    settings.org.is_some()
        || settings.gvc.is_some()
        || settings.policy.is_some()
        || offline::environments(file).is_some()
}

/// The files and folders that a project's environments read.
fn paths_of(project: &Project, definition: &Definition) -> Vec<String> {
    definition.paths().into_iter().map(|path| path::resolve(project.folder(), path)).collect()
}

/// The policy files and folders that the nearest of these projects with any names.
fn policy_of(projects: &[Project]) -> Vec<String> {
    let named = projects.iter().find_map(|project| Some((project.folder(), project.settings.policy.as_ref()?)));
    named.iter().flat_map(|(folder, paths)| paths.iter().map(|path| path::resolve(folder, path))).collect()
}

impl<'f> Scope<'f> {
    pub async fn of(files: &'f Files<'f>, workspace: &'f Workspace, file: &str) -> Result<Scope<'f>, EditorError> {
        let projects = files.projects_above(file).await?;
        let root = path::parent(file).to_owned();
        let mut scope = Scope { files, workspace, root, projects, content: Content::Nothing };
        let is_settings = scope.projects.first().is_some_and(|project| project.file.name == file);
        let ancestors = Vec::from_iter(path::ancestors(file));
        let exclusions = Exclusions::of(scope.projects.first());
        let is_excluded = ancestors.iter().chain([&file]).any(|path| exclusions.cover(path));

        for (index, project) in scope.projects.iter().enumerate() {
            let Some(definition) = offline::environments(&project.file) else { continue };
            let is_named =
                is_in(&paths_of(project, &definition), file) || is_in(&policy_of(&scope.projects[index..]), file);
            if is_named || is_settings && index == 0 || workspace.is_dedicated {
                (scope.root, scope.content) = (project.folder().to_owned(), Content::Environments(definition.into()));
                scope.projects.drain(..index);
                return Ok(scope);
            }
        }
        for folder in ancestors.iter().rev() {
            if files.is_chart(folder).await? {
                return scope.in_chart(folder, file).await;
            }
        }
        let source = files.read(file).await?;
        if let Some(reader) = scope.reader_of(&source).await? {
            return Ok(reader);
        }
        if is_settings || is_in(&scope.policy(), file) || !is_excluded && scope.claims(&source) {
            scope.content = Content::Manifests(scope.gather(source, is_settings).await?);
        }
        Ok(scope)
    }

    /// The project in the open folder whose environments read a manifest through a link, or from outside their own folder.
    async fn reader_of(&self, source: &Source) -> Result<Option<Scope<'f>>, EditorError> {
        let Scope { files, workspace, .. } = *self;
        let has_placeholders = || String::from_utf8_lossy(&source.bytes).lines().any(names_a_value);
        let may_be_read = self.claims(source) && (self.projects.is_empty() || has_placeholders());
        let Some(folder) = workspace.folder.as_deref().filter(|_| may_be_read) else { return Ok(None) };
        for project in projects_below(files, folder).await? {
            let Some(definition) = offline::environments(&project.file) else { continue };
            let (root, projects) = (project.folder().to_owned(), files.projects_above(&project.file.name).await?);
            let scope = Scope { files, workspace, root, projects, content: Content::Environments(definition.into()) };
            if scope.sources().await?.iter().any(|read| read.name == source.name) {
                return Ok(Some(scope));
            }
        }
        Ok(None)
    }

    /// Another tool's chart is never rendered, and so has nothing fetched for it.
    async fn in_chart(mut self, folder: &str, file: &str) -> Result<Scope<'f>, EditorError> {
        self.projects.retain(|project| path::below(project.folder(), folder).is_some());
        let mut all: Vec<_> =
            walk(self.files, folder, Reach::Everything).await?.into_iter().map(|found| found.file).collect();
        all.push(self.files.read(file).await?);
        let has_project = self.projects.first().is_some_and(|project| project.folder() == folder);
        if has_project
            || self.workspace.is_dedicated
            || all.iter().any(|file| self.files.class(file).claim == Claim::Ours)
        {
            (self.root, self.content) = (folder.to_owned(), Content::Chart);
        }
        Ok(self)
    }

    /// Settles the root, and finds the files around a manifest.
    async fn gather(&mut self, source: Rc<Source>, is_settings: bool) -> Result<Vec<Found>, EditorError> {
        let own_project = self.projects.first().cloned().map(Rc::new);
        let of_environments = |project: &Project| Some(paths_of(project, &offline::environments(&project.file)?));
        while let [inner, outer, ..] = &self.projects[..]
            && !stands_alone(inner)
            && of_environments(outer).is_none()
        {
            self.projects.remove(0);
        }
        let (file, taken) = (source.name.as_str(), self.projects.first().and_then(of_environments));
        let open = self.workspace.folder.as_deref().filter(|folder| path::below(folder, file).is_some());
        let top = self.projects.first().map(Project::folder).or(open).filter(|_| taken.is_none());
        let mut reach = Reach::OneFolder;
        if let Some(top) = top {
            // A walk passes over these, so their files are checked apart.
            let is_passed = |folder: &&str| path::name(folder).starts_with('.') || path::name(folder) == "node_modules";
            let passed = path::ancestors(file).take_while(|folder| *folder != top).find(is_passed);
            (self.root, reach) = (passed.unwrap_or(top).to_owned(), Reach::OneProject);
        }
        let mut found = walk(self.files, &self.root, reach).await?;
        found.retain(|Found { file, .. }| {
            let class = self.files.class(file);
            let is_read = class.content == FileContent::Manifests || class.claim == Claim::Ours;
            is_read
                && (class.claim > Claim::None || self.workspace.is_dedicated)
                && !is_in(taken.as_deref().unwrap_or_default(), &file.name)
        });
        // As a file that is named, whatever its name.
        if !is_settings
            && self.files.class(&source).claim == Claim::Ours
            && found.iter().all(|other| other.file.name != file)
        {
            found.push(Found { file: source, project: own_project });
        }
        Ok(found)
    }

    /// Whether its mistakes are ours to tell of.
    pub fn claims(&self, file: &Source) -> bool {
        let least = if self.projects.is_empty() { Claim::Ours } else { Claim::Doubtful };
        self.workspace.is_dedicated || self.files.class(file).claim >= least
    }

    /// Those that lint reads and we do not claim. A project's policies are ours, whatever is in them.
    pub fn foreign_files(&self) -> HashSet<&String> {
        let (policy, Content::Manifests(found)) = (self.policy(), &self.content) else { return HashSet::default() };
        let all = found.iter().map(|found| &found.file);
        all.filter(|file| !self.claims(file) && !is_in(&policy, &file.name)).map(|file| &file.name).collect()
    }

    /// Whether lint reads any file that we claim.
    pub fn has_manifests(&self) -> bool {
        matches!(&self.content, Content::Manifests(found) if found.iter().any(|found| self.claims(&found.file)))
    }

    /// The files and folders of the policies in force.
    pub fn policy(&self) -> Vec<String> {
        policy_of(&self.projects)
    }

    /// The default org and GVC.
    pub fn defaults(&self) -> [Option<String>; 2] {
        let Workspace { variables, profile, .. } = self.workspace;
        let settings = || self.projects.iter().map(|project| &project.settings);
        [
            variables.org.clone().or_else(|| settings().find_map(|own| own.org.clone())).or(profile.org.clone()),
            variables.gvc.clone().or_else(|| settings().find_map(|own| own.gvc.clone())).or(profile.gvc.clone()),
        ]
    }

    /// Every file that may define a resource or refer to one, with the project's own.
    pub async fn sources(&self) -> Result<Vec<Rc<Source>>, EditorError> {
        let mut all = Vec::new();
        match &self.content {
            Content::Nothing => return Ok(all),
            Content::Manifests(found) => {
                all.extend(found.iter().map(|found| found.file.clone()).filter(|file| self.claims(file)))
            }
            Content::Chart => all.extend(self.at(&self.root, Reach::Everything).await?),
            Content::Environments(definition) => {
                // A chart's name is no path, and `check` tells of any other that leads nowhere.
                for path in self.projects.iter().take(1).flat_map(|project| paths_of(project, definition)) {
                    all.extend(self.at(&path, Reach::Manifests).await.unwrap_or_default());
                }
                all.retain(|file| self.files.class(file).content != FileContent::OtherTool);
                all.sort_by(|one, other| one.name.cmp(&other.name));
                all.dedup_by(|one, other| one.name == other.name);
            }
        }
        all.extend(self.projects.first().map(|project| project.file.clone()));
        Ok(all)
    }

    /// The file at a path, or those in the folder there.
    pub async fn at(&self, path: &str, reach: Reach) -> Result<Vec<Rc<Source>>, EditorError> {
        let entry = self.files.entry(path).await?;
        let real = entry.as_ref().and_then(|entry| entry.target.as_deref()).unwrap_or(path);
        if entry.as_ref().is_some_and(|entry| entry.is_folder) {
            return Ok(walk(self.files, real, reach).await?.into_iter().map(|found| found.file).collect());
        }
        Ok(vec![self.files.read(real).await?])
    }

    /// A message, with its paths as `lint` would give them.
    pub fn without_root(&self, message: &str) -> String {
        // Only at the start of a word, and not for the top folder: links have slashes too.
        if self.root.ends_with('/') {
            return message.to_owned();
        }
        let start = format!("{}/", self.root);
        message.split_inclusive(' ').map(|word| word.strip_prefix(&start).unwrap_or(word)).collect()
    }

    /// A copy, under the name that `lint` would give it.
    pub fn named(&self, file: &Source) -> Source {
        Source { name: path::shown(&self.root, &file.name), bytes: file.bytes.clone() }
    }
}
