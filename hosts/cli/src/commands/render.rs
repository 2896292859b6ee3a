//! `aileron render`.

use std::process::ExitCode;

use aileron_runtime::wit;

use crate::args::{Form, Render, Syntax};
use crate::error::Error;
use crate::session::{Need, Session};
use crate::terminal;

pub fn run(args: Render) -> Result<ExitCode, Error> {
    let namespace = args.policy.namespace.clone();
    let (form, need) = match args.to {
        Form::Cpln => (wit::Form::Cpln, Need::Gvc),
        Form::Crd => (wit::Form::Crd(namespace.clone()), Need::OrgAndGvc),
    };
    let syntax = match args.output {
        Syntax::Yaml => wit::Syntax::Yaml,
        Syntax::Json => wit::Syntax::Json,
    };
    let mut session = Session::open(&args.input, args.context, need, Some(args.policy))?;
    if args.to == Form::Cpln && namespace.is_some() && session.policies.is_empty() {
        return Err(Error::NamespaceWithoutCrd);
    }
    if args.to == Form::Crd {
        session.policies.expect_namespaces();
    }
    let reading = session.read(false)?;
    if terminal::problems(&reading.objections).is_err() {
        return Ok(ExitCode::FAILURE);
    }
    let rendering = session.engine.render(&reading.resources, &form, syntax)?;
    terminal::problems(&rendering.problems)?;
    terminal::print(&rendering.text).map(|()| ExitCode::SUCCESS)
}
