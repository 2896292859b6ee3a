//! The editors' questions, put to files in memory. `¦` in a text is the cursor.
#![allow(clippy::unwrap_used, clippy::panic)]

mod checking;
mod completing;
mod navigating;
mod outlines;
mod sharing;

use std::collections::BTreeMap;

use aileron_editor::Editor;
use aileron_model::document::{Lines, Position};
use aileron_protocol::editor::{
    Defaults, EditorAnswer, EditorTask, FolderEntry, Location, Question, TextEdit, Workspace,
};
use aileron_protocol::{Completion, Effect, Output, Task};

const CURSOR: char = '¦';
const ROOT: &str = "/project/";

const ACCESS: &str = "kind: secret
name: db
type: dictionary
data:
  username: shop
  password: canary-hunter2
---
kind: identity
name: web
gvc: shop
---
kind: policy
name: reads
targetKind: secret
targetLinks: [//secret/db]
bindings:
  - permissions: [reveal]
    principalLinks: [//gvc/shop/identity/web]
";
const WEB: &str = "kind: workload
name: web
gvc: shop
spec:
  type: standard
  identityLink: //identity/web
  containers:
    - name: main
      image: web:1
      env:
        - {name: PASSWORD, value: 'cpln://secret/db.password'}
";

#[derive(Clone, Default)]
struct Folder {
    editor: Editor,
    files: BTreeMap<String, String>,
    /// The file with the cursor or, with none, the first.
    open: String,
    cursor: Position,
}

impl Folder {
    fn of(files: &[(&str, &str)]) -> Folder {
        let mut folder = Folder { open: files[0].0.to_owned(), ..Folder::default() };
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    fn write(&mut self, name: &str, text: &str) {
        if let Some(offset) = text.find(CURSOR) {
            (self.open, self.cursor) = (name.to_owned(), Lines::new(text).position(offset));
        }
        self.files.insert(format!("{ROOT}{name}"), text.replace(CURSOR, ""));
    }

    fn text(&self, name: &str) -> &str {
        &self.files[&format!("{ROOT}{name}")]
    }

    fn ask(&self, question: Question) -> EditorAnswer {
        let (folder, none) = (Some(ROOT.trim_end_matches('/').to_owned()), Defaults { org: None, gvc: None });
        let (rules, seed) = Default::default();
        let workspace = Workspace { folder, is_dedicated: false, variables: none.clone(), profile: none, rules, seed };
        let mut job =
            self.editor.start(Task::Editor(EditorTask { workspace, file: format!("{ROOT}{}", self.open), question }));
        let mut completions = Vec::new();
        loop {
            match job.step(0, completions, false) {
                (_, Some(Ok(Output::Editor(answer)))) => return answer,
                (step, None) => {
                    completions = step.effects.into_iter().map(|(id, effect)| (id, self.perform(effect))).collect()
                }
                (_, other) => panic!("{other:?}"),
            }
        }
    }

    fn perform(&self, effect: Effect) -> Completion {
        let list = |folder: &String| {
            let start = format!("{}/", folder.trim_end_matches('/'));
            let below = self.files.keys().filter_map(|path| path.strip_prefix(&start));
            let names: BTreeMap<_, _> =
                below.map(|path| (path.split('/').next().unwrap(), path.contains('/'))).collect();
            names
                .into_iter()
                .map(|(name, is_folder)| FolderEntry { name: name.to_owned(), is_folder, target: None })
                .collect()
        };
        let read = |path: &String| {
            self.files.get(path).map(|text| text.clone().into_bytes()).ok_or("it is missing".to_owned())
        };
        match effect {
            Effect::ListFolders(folders) => Completion::Listings(folders.iter().map(list).collect()),
            Effect::ReadContents(paths) => Completion::Contents(paths.iter().map(read).collect()),
            Effect::ReadVariables(names) => Completion::Variables(vec![None; names.len()]),
            other => Completion::Failed(format!("{other:?}")),
        }
    }

    fn range(&self, Location { file, span }: &Location) -> std::ops::Range<usize> {
        let lines = Lines::new(&self.files[file]);
        lines.offset(span.start).unwrap()..lines.offset(span.end).unwrap()
    }

    /// `FILE:LINE TEXT`.
    fn show(&self, location: &Location) -> String {
        let Some(text) = self.files.get(&location.file) else { return "everywhere".to_owned() };
        format!("{}:{} {}", &location.file[ROOT.len()..], location.span.start.line, &text[self.range(location)])
    }

    fn apply(&mut self, edits: &[TextEdit]) {
        let mut edits: Vec<_> = edits.iter().map(|edit| (edit, self.range(&edit.location))).collect();
        edits.sort_by_key(|(_, range)| std::cmp::Reverse(range.start));
        for (edit, range) in edits {
            self.files.get_mut(&edit.location.file).unwrap().replace_range(range, &edit.text);
        }
    }
}
