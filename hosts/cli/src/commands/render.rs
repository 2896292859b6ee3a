//! `aileron render`.

use std::process::ExitCode;

use aileron_runtime::wit;

use crate::args::{Form, Render, Syntax, Target};
use crate::error::Error;
use crate::seed::{self, Audience};
use crate::session::{Need, Session};
use crate::terminal;

pub fn run(Render { input, to, out_dir, output, policy, context }: Render) -> Result<ExitCode, Error> {
    if to.form().map_or(output == Syntax::Json, |_| out_dir.is_some()) {
        return Err(Error::FlagForOtherForm);
    }
    let namespace = policy.namespace.clone();
    let mut session = Session::open(&input, context, to.form().map_or(Need::OrgAndGvc, need), Some(policy))?;
    if to != Target::Crd && namespace.is_some() && session.policies.is_empty() && !session.files.are_charts() {
        return Err(Error::NamespaceWithoutCrd);
    }
    if let Some(form) = to.form() {
        return print(session, form, namespace, output);
    }
    let reading = session.read(false)?;
    if session.tell(&reading.objections).is_err() {
        return Ok(ExitCode::FAILURE);
    }
    let output =
        wit::Output { target: to.lower(None), is_folder: out_dir.is_some(), is_live: false, reveal: true, keep: false };
    super::export::deliver(&session.engine.write(&reading.resources, &output)?, out_dir.as_deref())
}

pub fn need(form: Form) -> Need {
    if form == Form::Crd { Need::OrgAndGvc } else { Need::Gvc }
}

pub fn print(mut session: Session, form: Form, namespace: Option<String>, syntax: Syntax) -> Result<ExitCode, Error> {
    let syntax = match syntax {
        Syntax::Yaml => wit::Syntax::Yaml,
        Syntax::Json => wit::Syntax::Json,
    };
    let audience = Audience { namespace: namespace.as_deref(), application: None, needs_seed: form == Form::Crd };
    let renderings = seed::draw(&mut session, &audience)?;
    let form = match form {
        Form::Cpln => wit::Form::Cpln,
        Form::Crd => {
            session.policies.expect_namespaces();
            wit::Form::Crd(namespace)
        }
    };
    let reading = session.read(false)?;
    if session.tell(&reading.objections).is_err() {
        return Ok(ExitCode::FAILURE);
    }
    let rendering = session.engine.render(&renderings.mark(&session, reading.resources)?, &form, syntax)?;
    session.tell(&rendering.problems)?;
    terminal::print(&rendering.text).map(|()| ExitCode::SUCCESS)
}
