//! Puts questions to the engine, and does what it asks. There is no API client here.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use aileron_runtime::wit::editor::{self, EditorAnswer, EditorTask, FolderEntry, Question, Workspace};
use aileron_runtime::wit::{Completion, Effect, Task};
use aileron_runtime::{Engine, EngineError, Host, json_schema, output};
use futures_util::FutureExt;
use gen_lsp_types::{Location, TextEdit, WorkspaceEdit};

use crate::ServerError;
use crate::buffers::Buffers;
use crate::charts::Charts;
use crate::disk::Disk;
use crate::policies::LoadedPolicies;
use crate::text::{Encoding, Text};

/// One thread's way to the engine.
pub struct Asker {
    engine: Engine,
    workspace: Workspace,
    pub encoding: Encoding,
    disk: Arc<Mutex<Disk>>,
    pub charts: RefCell<Charts>,
    policies: RefCell<LoadedPolicies>,
}

/// The files at one moment.
pub struct Snapshot<'a> {
    asker: &'a Asker,
    pub buffers: &'a Buffers,
    texts: RefCell<HashMap<String, Rc<Text>>>,
}

impl Asker {
    pub fn new(
        engine: Engine,
        workspace: Workspace,
        encoding: Encoding,
        disk: Arc<Mutex<Disk>>,
        charts: Charts,
    ) -> Asker {
        Asker { engine, workspace, encoding, disk, charts: charts.into(), policies: RefCell::default() }
    }

    pub fn disk(&self) -> MutexGuard<'_, Disk> {
        self.disk.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn at<'a>(&'a self, buffers: &'a Buffers) -> Snapshot<'a> {
        Snapshot { asker: self, buffers, texts: RefCell::default() }
    }
}

impl Snapshot<'_> {
    pub fn ask(&self, file: &str, question: Question) -> Result<EditorAnswer, ServerError> {
        let folder = self.buffers.folder_of(file).map(|(folder, _)| folder.clone());
        let task = EditorTask {
            workspace: Workspace { folder, ..self.asker.workspace.clone() },
            file: file.to_owned(),
            question,
        };
        // Every effect is done at once, so there is nothing to wait for.
        let ended = self.asker.engine.run(Task::Editor(task), self).now_or_never();
        Ok(output!(Editor, ended.ok_or_else(|| EngineError::Bug("an editor's job waits".to_owned()))??))
    }

    fn list(&self, folder: &str) -> Vec<FolderEntry> {
        let mut entries = self.asker.disk().list(folder);
        let start = format!("{}/", folder.trim_end_matches('/'));
        for below in self.buffers.by_path.keys().filter_map(|path| path.strip_prefix(&start)) {
            let (name, is_folder) = below.split_once('/').map_or((below, false), |(name, _)| (name, true));
            if entries.iter().all(|entry| entry.name != name) {
                entries.push(FolderEntry { name: name.to_owned(), is_folder, target: None });
            }
        }
        entries
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        let saved = self.asker.disk().read(path);
        match self.buffers.by_path.get(&saved.path) {
            Some(open) => Ok(open.text.as_bytes().to_vec()),
            None => saved.bytes.map(|bytes| bytes.to_vec()),
        }
    }

    /// The path that a file is open under, if it is open.
    pub fn real_path(&self, path: &str) -> String {
        self.asker.disk().read(path).path
    }

    pub fn text(&self, path: &str) -> Rc<Text> {
        let read = || {
            let saved = self.asker.disk().read(path);
            let text = match self.buffers.by_path.get(&saved.path) {
                Some(open) => open.text.clone(),
                None => encoding_rs::UTF_8.decode(&saved.bytes.unwrap_or_default()).0.into(),
            };
            Rc::new(Text::new(text, self.asker.encoding))
        };
        self.texts.borrow_mut().entry(path.to_owned()).or_insert_with(read).clone()
    }

    pub fn location(&self, editor::Location { file, span }: &editor::Location) -> Option<Location> {
        Some(Location::new(self.buffers.uri_of(&self.real_path(file))?, self.text(file).range(span)))
    }

    pub fn edit<'e>(&self, edits: impl IntoIterator<Item = &'e editor::TextEdit>) -> WorkspaceEdit {
        let mut changes: HashMap<_, Vec<_>> = HashMap::new();
        for edit in edits {
            let Some(Location { uri, range }) = self.location(&edit.location) else { continue };
            changes.entry(uri).or_default().push(TextEdit::new(range, edit.text.clone()));
        }
        WorkspaceEdit { changes: Some(changes), ..WorkspaceEdit::default() }
    }
}

impl Host for Snapshot<'_> {
    type Error = ServerError;

    async fn perform(&self, effect: Effect) -> Result<Completion, ServerError> {
        let Asker { charts, policies, .. } = self.asker;
        let variable = |name: &String| std::env::var(name).ok().filter(|value| !value.is_empty());
        Ok(match effect {
            Effect::ListFolders(folders) => {
                Completion::Listings(folders.iter().map(|folder| self.list(folder)).collect())
            }
            Effect::ReadContents(paths) => Completion::Contents(paths.iter().map(|path| self.read(path)).collect()),
            Effect::EnforcePolicies((files, paths)) => {
                let saved = |path: &Path| self.asker.disk().read(&path.to_string_lossy()).bytes.ok();
                Completion::Loaded(policies.borrow_mut().enforce(files, &paths, saved))
            }
            Effect::CallPolicies(calls) => Completion::Answers(policies.borrow().call(&calls)),
            Effect::Render(request) => {
                // Reading them this way has them watched too.
                let current = |path: &Path| self.read(&path.to_string_lossy()).ok();
                charts.borrow_mut().render(request, current).map_or_else(Completion::Failed, Completion::Rendered)
            }
            Effect::CheckSchema((schema, value)) => {
                json_schema::check(&schema, &value).map_or_else(Completion::Failed, Completion::Mistakes)
            }
            Effect::ReadVariables(names) => Completion::Variables(names.iter().map(variable).collect()),
            Effect::OpenKey(age_files) => aileron_keys::data_key(&age_files)
                .map_or_else(|error| Completion::Failed(error.to_string()), Completion::Bytes),
            _ => return Err(EngineError::Bug("a check asked for what the server does not do".to_owned()).into()),
        })
    }
}
