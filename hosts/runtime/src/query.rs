//! The questions that the engine answers at once. `wit/engine` describes each.
#![allow(missing_docs)]

use crate::wit::command::{Environment, FileContent, ParameterSource, Parameters, Project, Topic};
use crate::wit::operator::{
    CrdKind, ListedResource, NamespaceConfig, ObjectInfo, OperatorConfig, Summary, WatchedObject,
};
use crate::wit::policy::PolicyFiles;
use crate::wit::{Problem, Source};
use crate::{Engine, EngineError};

macro_rules! queries {
    ($($name:ident = $call:ident($($argument:ident: $type:ty),*) -> $answer:ty;)*) => {
        impl Engine {$(
            pub fn $name(&self, $($argument: $type),*) -> Result<$answer, EngineError> {
                self.call(|instance| instance.exports.aileron_engine_query().$call(&mut instance.store, $($argument),*))
            }
        )*}
    };
}

queries! {
    describe = call_describe(topic: &Topic) -> Result<String, String>;
    read_project = call_read_project(file: &Source) -> Result<Project, Problem>;
    identify = call_identify(file: &Source) -> FileContent;
    find_environments = call_find_environments(file: &Source, name: Option<&str>) -> Result<Vec<Environment>, Problem>;
    read_parameters = call_read_parameters(source: &ParameterSource) -> Result<Parameters, Problem>;
    read_policies = call_read_policies(sources: &[Source]) -> PolicyFiles;
    kinds = call_kinds() -> Vec<CrdKind>;
    configure_namespace = call_configure_namespace(config: &OperatorConfig, namespace: Option<&String>, providers: &[String])
        -> Result<NamespaceConfig, String>;
    inspect = call_inspect(object: &String) -> ObjectInfo;
    summarize = call_summarize(object: &WatchedObject) -> Result<Summary, String>;
    fingerprints = call_fingerprints(page: &String) -> Vec<ListedResource>;
}
