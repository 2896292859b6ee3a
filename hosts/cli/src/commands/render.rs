//! `aileron render`.

use aileron_runtime::wit;

use crate::args::{Form, Render, Syntax};
use crate::error::Error;
use crate::session::{Org, Session};
use crate::terminal;

pub fn run(args: Render) -> Result<(), Error> {
    let (form, org) = match (args.to, args.namespace) {
        (Form::Cpln, None) => (wit::Form::Cpln, Org::Optional),
        (Form::Cpln, Some(_)) => return Err(Error::NamespaceWithoutCrd),
        (Form::Crd, namespace) => (wit::Form::Crd(namespace), Org::Required),
    };
    let syntax = match args.output {
        Syntax::Yaml => wit::Syntax::Yaml,
        Syntax::Json => wit::Syntax::Json,
    };
    let session = Session::open(&args.input, args.context, org)?;
    let rendering = session.engine.render(&session.resources, &form, syntax)?;
    terminal::problems(&rendering.problems)?;
    terminal::print(&rendering.text)
}
