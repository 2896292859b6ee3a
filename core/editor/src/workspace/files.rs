//! The host's folders and files, each asked for once in a job.

use std::cell::RefCell;
use std::rc::Rc;

use aileron_commands::offline::{Memo, digest};
use aileron_commands::query::read_project;
use aileron_protocol::editor::FolderEntry;
use aileron_protocol::{Host, Source, command};
use foldhash::HashMap;

use super::class::Class;
use super::path;
use crate::error::EditorError;

pub(crate) struct Files<'h> {
    pub host: &'h Host,
    classes: &'h Memo<Class>,
    listings: RefCell<HashMap<String, Rc<[FolderEntry]>>>,
    contents: RefCell<HashMap<String, Result<Rc<Source>, String>>>,
}

/// An `aileron.yaml`.
#[derive(Clone)]
pub(crate) struct Project {
    pub file: Rc<Source>,
    pub settings: command::Project,
}

impl Project {
    pub fn folder(&self) -> &str {
        path::parent(&self.file.name)
    }
}

impl<'h> Files<'h> {
    pub fn new(host: &'h Host, classes: &'h Memo<Class>) -> Files<'h> {
        Files { host, classes, listings: RefCell::default(), contents: RefCell::default() }
    }

    /// Asks for all of them at once.
    pub async fn list_all(&self, folders: impl Iterator<Item = &str>) -> Result<(), EditorError> {
        let new: Vec<String> =
            folders.filter(|folder| !self.listings.borrow().contains_key(*folder)).map(str::to_owned).collect();
        if !new.is_empty() {
            let listings = self.host.list_folders(new.clone()).await?;
            self.listings.borrow_mut().extend(new.into_iter().zip(listings.into_iter().map(Rc::from)));
        }
        Ok(())
    }

    pub async fn list(&self, folder: &str) -> Result<Rc<[FolderEntry]>, EditorError> {
        self.list_all([folder].into_iter()).await?;
        Ok(self.listings.borrow().get(folder).cloned().unwrap_or_default())
    }

    /// What is at a path, if anything.
    pub async fn entry(&self, path: &str) -> Result<Option<FolderEntry>, EditorError> {
        if path::parent(path) == path {
            return Ok(Some(FolderEntry { name: String::new(), is_folder: true, target: None }));
        }
        Ok(self.list(path::parent(path)).await?.iter().find(|entry| entry.name == path::name(path)).cloned())
    }

    pub async fn is_chart(&self, folder: &str) -> Result<bool, EditorError> {
        Ok(self.list(folder).await?.iter().any(|entry| entry.name == "Chart.yaml" && !entry.is_folder))
    }

    /// Each is named by its path.
    pub async fn read_all(&self, paths: &[String]) -> Result<Vec<Result<Rc<Source>, EditorError>>, EditorError> {
        let new: Vec<String> =
            paths.iter().filter(|path| !self.contents.borrow().contains_key(*path)).cloned().collect();
        if !new.is_empty() {
            let contents = self.host.read_contents(new.clone()).await?;
            for (name, bytes) in new.into_iter().zip(contents) {
                self.contents.borrow_mut().insert(name.clone(), bytes.map(|bytes| Rc::new(Source { name, bytes })));
            }
        }
        let content = |path: &String| self.contents.borrow().get(path).cloned().unwrap_or(Err(String::new()));
        Ok(paths
            .iter()
            .map(|path| content(path).map_err(|cause| EditorError::Read { path: path.clone(), cause }))
            .collect())
    }

    pub async fn read(&self, path: &str) -> Result<Rc<Source>, EditorError> {
        self.read_all(&[path.to_owned()]).await?.pop().unwrap_or(Err(EditorError::EmptyFolder(path.to_owned())))
    }

    /// One that this job has read.
    pub fn known(&self, path: &str) -> Option<Rc<Source>> {
        self.contents.borrow().get(path)?.clone().ok()
    }

    pub fn class(&self, file: &Source) -> Class {
        let key = digest((path::name(&file.name), &file.bytes));
        self.classes.get(key).unwrap_or_else(|| self.classes.insert(key, Class::of(file)))
    }

    /// The project whose file is in this very folder.
    pub async fn project_in(&self, folder: &str) -> Result<Option<Project>, EditorError> {
        let is_candidate = |entry: &&FolderEntry| {
            let name_alone = || Source { name: entry.name.clone(), bytes: Vec::new() };
            !entry.is_folder && read_project(&name_alone()).is_ok_and(|project| project.is_candidate)
        };
        let mut found: Option<Project> = None;
        for entry in self.list(folder).await?.iter().filter(is_candidate) {
            let file = self.read(&path::child(folder, &entry.name)).await?;
            let settings = read_project(&file).map_err(EditorError::Problem)?;
            if settings.is_settings
                && let Some(first) = found.replace(Project { file, settings })
            {
                return Err(EditorError::TwoProjects(first.file.name.clone(), entry.name.clone()));
            }
        }
        Ok(found)
    }

    /// Those of the folders above a path, the nearest first.
    pub async fn projects_above(&self, path: &str) -> Result<Vec<Project>, EditorError> {
        self.list_all(path::ancestors(path)).await?;
        let mut projects = Vec::new();
        for folder in path::ancestors(path) {
            projects.extend(self.project_in(folder).await?);
        }
        Ok(projects)
    }
}
