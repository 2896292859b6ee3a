//! `aileron render`.

use std::process::ExitCode;

use aileron_runtime::wit;

use crate::args::{Form, Render, Syntax};
use crate::error::Error;
use crate::session::{Need, Session};
use crate::terminal;

pub fn run(args: Render) -> Result<ExitCode, Error> {
    let namespace = args.policy.namespace.clone();
    let session = Session::open(&args.input, args.context, need(args.to), Some(args.policy))?;
    if args.to == Form::Cpln && namespace.is_some() && session.policies.is_empty() && !session.files.are_charts() {
        return Err(Error::NamespaceWithoutCrd);
    }
    print(session, args.to, namespace, args.output)
}

pub fn need(form: Form) -> Need {
    if form == Form::Crd { Need::OrgAndGvc } else { Need::Gvc }
}

pub fn print(mut session: Session, form: Form, namespace: Option<String>, syntax: Syntax) -> Result<ExitCode, Error> {
    let syntax = match syntax {
        Syntax::Yaml => wit::Syntax::Yaml,
        Syntax::Json => wit::Syntax::Json,
    };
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
    let rendering = session.engine.render(&reading.resources, &form, syntax)?;
    session.tell(&rendering.problems)?;
    terminal::print(&rendering.text).map(|()| ExitCode::SUCCESS)
}
