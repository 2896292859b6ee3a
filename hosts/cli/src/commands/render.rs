//! `aileron render`.

use std::path::Path;

use aileron_runtime::output;
use aileron_runtime::wit::command::{self, RenderTask};
use aileron_runtime::wit::{Output, Task};

use crate::args::{Render, Rules, Syntax, Target};
use crate::error::Error;
use crate::session::Session;
use crate::terminal;

pub fn run(Render { input, to, out_dir, output, policy, context }: Render) -> Result<(), Error> {
    let is_manifests = matches!(to, Target::Cpln | Target::Crd);
    if is_manifests && out_dir.is_some() || !is_manifests && output == Syntax::Json {
        return Err(Error::FlagForOtherForm);
    }
    let has_namespace = policy.namespace.is_some();
    let session = Session::open(&input, context, Some(policy))?;
    if to != Target::Crd && has_namespace && session.policies.is_empty() && !session.files.are_charts() {
        return Err(Error::NamespaceWithoutCrd);
    }
    print(session, to, output, out_dir.as_deref())
}

pub fn print(session: Session, target: Target, syntax: Syntax, folder: Option<&Path>) -> Result<(), Error> {
    let syntax = if syntax == Syntax::Json { command::Syntax::Json } else { command::Syntax::Yaml };
    let (input, console) = session.into_input(Rules::default())?;
    let task = RenderTask { input, target: target.lower(), syntax, is_folder: folder.is_some() };
    match console.run(Task::Render(task))? {
        Output::Text(text) => terminal::print(&text),
        files => super::export::deliver(&output!(Files, files), folder),
    }
}
