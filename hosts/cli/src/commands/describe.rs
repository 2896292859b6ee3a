//! `aileron explain`, `schema`, `crds` and `graph`.

use aileron_runtime::output;
use aileron_runtime::wit::Task;
use aileron_runtime::wit::command::{GraphLanguage, GraphTask, SchemaOptions, Topic};

use crate::args::{Explain, Form, Graph, Input, Language, Rules, Schema};
use crate::engine::engine;
use crate::error::Error;
use crate::session::Session;
use crate::terminal;

pub fn describe(topic: Topic) -> Result<(), Error> {
    terminal::print(&engine()?.describe(&topic)?.map_err(Error::Refused)?)
}

pub fn explain(Explain { topic, markdown }: Explain) -> Result<(), Error> {
    describe(if markdown { Topic::Rules } else { Topic::Explain(topic) })
}

pub fn schema(Schema { kind, form, strict }: Schema) -> Result<(), Error> {
    describe(Topic::JsonSchema(SchemaOptions { kind, kubernetes: form.map(|form| form == Form::Crd), strict }))
}

pub fn graph(Graph { input, output, context }: Graph) -> Result<(), Error> {
    let language = match output {
        Language::Mermaid => GraphLanguage::Mermaid,
        Language::Dot => GraphLanguage::Dot,
    };
    let (input, console) =
        Session::open(&Input { is_only_checked: true, ..input }, context, None)?.into_input(Rules::default())?;
    terminal::print(&output!(Text, console.run(Task::Graph(GraphTask { input, language }))?))
}
