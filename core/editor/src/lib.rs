//! What the language server and the playground ask of the engine. Their hosts only list folders, read files, and run
//! policies and charts.
//!
//! ```text
//!                        ┌─▶ run ─────▶ lint, render, graph ──▶ diagnostics
//! file ──▶ workspace ────┤
//!   what belongs with it └─▶ outline ─▶ assist: completion, hover, references, rename, symbols
//! ```
//!
//! Findings come from the CLI's own commands. All else reads an [`outline`], which any text has, however half-typed.

mod assist;
mod diagnostics;
mod document;
mod error;
pub mod outline;
mod redact;
mod run;
mod text;
mod workspace;

use std::rc::Rc;

use aileron_commands::offline::{self, Cache, Memo};
use aileron_protocol::editor::{EditorAnswer, EditorTask, Question};
use aileron_protocol::{Host, Job, Output, Task};

use crate::error::EditorError;
use crate::workspace::{Class, Files, Scope};

/// What is remembered from one question to the next. It changes no answer.
#[derive(Clone, Default)]
pub struct Editor {
    cache: Cache,
    classes: Rc<Memo<Class>>,
}

impl Editor {
    /// Nothing happens until the job's first step.
    pub fn start(&self, task: Task) -> Job<'static> {
        let editor = self.clone();
        Job::new(async move |host| match task {
            Task::Editor(task) => Ok(Output::Editor(editor.answer(host, task).await)),
            _ => Err(offline::other_build(host)),
        })
    }

    async fn answer(&self, host: &Host, EditorTask { workspace, file, question }: EditorTask) -> EditorAnswer {
        if let Question::WithoutSecrets(files) = question {
            return EditorAnswer::Files(redact::without_secrets(files));
        }
        self.classes.next_round();
        let files = Files::new(host, &self.classes);
        let scope = Scope::of(&files, &workspace, &file).await;
        let answer = match (question, scope) {
            (Question::Check, scope) => Ok(EditorAnswer::Report(run::check(&files, &file, scope, &self.cache).await)),
            (Question::Render(options), Ok(scope)) => run::render(&scope, options).await.map(EditorAnswer::Files),
            (Question::Graph(name), Ok(scope)) => run::graph(&scope, name).await.map(EditorAnswer::Graph),
            (Question::Render(_) | Question::Graph(_), Err(error)) => Err(error),
            (question, scope) => assist::answer(&files, &file, scope, question).await,
        };
        answer.unwrap_or_else(|error: EditorError| EditorAnswer::Refused(diagnostics::of_error(&files, error)))
    }
}
