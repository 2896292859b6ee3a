//! `aileron explain`, `schema` and `graph`.

use aileron_runtime::wit;

use crate::args::{Explain, Form, Graph, Language, Schema};
use crate::error::Error;
use crate::session::{Need, Session, engine};
use crate::terminal;

pub fn explain(Explain { topic, markdown }: Explain) -> Result<(), Error> {
    let engine = engine()?;
    terminal::print(&if markdown {
        engine.reference()?
    } else {
        engine.explain(topic.as_deref())?.map_err(Error::Topic)?
    })
}

pub fn schema(Schema { kind, form, strict }: Schema) -> Result<(), Error> {
    let options = wit::SchemaOptions { kind, kubernetes: form.map(|form| form == Form::Crd), strict };
    let schema = engine()?.json_schema(&options)?;
    terminal::print(&schema.ok_or(Error::UnknownKind(options.kind.unwrap_or_default()))?)
}

pub fn graph(Graph { input, output, context }: Graph) -> Result<(), Error> {
    let language = match output {
        Language::Mermaid => wit::Language::Mermaid,
        Language::Dot => wit::Language::Dot,
    };
    let mut session = Session::open(&input, context, Need::Nothing, None)?;
    let resources = session.read(false)?.resources;
    terminal::print(&session.engine.draw(&resources, language)?)
}
