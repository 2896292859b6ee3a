//! `aileron render`.

use aileron_runtime::wit;

use crate::args::{Form, Render, Syntax};
use crate::error::Error;
use crate::session::{Need, Session};
use crate::terminal;

pub fn run(args: Render) -> Result<(), Error> {
    let (form, need) = match (args.to, args.namespace) {
        (Form::Cpln, None) => (wit::Form::Cpln, Need::Gvc),
        (Form::Cpln, Some(_)) => return Err(Error::NamespaceWithoutCrd),
        (Form::Crd, namespace) => (wit::Form::Crd(namespace), Need::OrgAndGvc),
    };
    let syntax = match args.output {
        Syntax::Yaml => wit::Syntax::Yaml,
        Syntax::Json => wit::Syntax::Json,
    };
    let session = Session::open(&args.input, args.context, need)?;
    let rendering = session.engine.render(&session.read()?.resources, &form, syntax)?;
    terminal::problems(&rendering.problems)?;
    terminal::print(&rendering.text)
}
