//! The exports of `wit/engine`. The engine has two builds, which differ only in the tasks that they do.

use std::cell::RefCell;
use std::marker::PhantomData;

use aileron_protocol::bindings::exports::aileron::engine::{job, query as wit};
use aileron_protocol::command::{Environment, FileContent, ParameterSource, Parameters, Project, Topic};
use aileron_protocol::operator::{
    CrdKind, ListedResource, NamespaceConfig, ObjectInfo, OperatorConfig, Summary, WatchedObject,
};
use aileron_protocol::policy::PolicyFiles;
use aileron_protocol::{Completion, Job, Problem, Source, Step, Task};

use crate::query;

/// One build of the engine.
pub trait Build: 'static {
    /// What this never reaches is left out of the component.
    fn start(task: Task) -> Job<'static>;
}

/// What a component's crate exports.
pub struct Exports<B>(PhantomData<B>);

/// A job that a host holds.
pub struct Running<B>(RefCell<Job<'static>>, PhantomData<B>);

impl<B: Build> job::Guest for Exports<B> {
    type Job = Running<B>;
}

impl<B: Build> job::GuestJob for Running<B> {
    fn new(task: Task) -> Running<B> {
        Running(B::start(task).into(), PhantomData)
    }

    fn step(&self, now: u64, completions: Vec<(u32, Completion)>, is_interrupted: bool) -> Step {
        let (step, end) = self.0.borrow_mut().step(now, completions, is_interrupted);
        Step { end, ..step }
    }
}

impl<B: Build> wit::Guest for Exports<B> {
    fn describe(topic: Topic) -> Result<String, String> {
        query::describe(topic)
    }

    fn identify(file: Source) -> FileContent {
        query::identify(&file)
    }

    fn read_project(file: Source) -> Result<Project, Problem> {
        query::read_project(&file)
    }

    fn find_environments(file: Source, name: Option<String>) -> Result<Vec<Environment>, Problem> {
        query::find_environments(&file, name.as_deref())
    }

    fn read_parameters(source: ParameterSource) -> Result<Parameters, Problem> {
        query::read_parameters(source)
    }

    fn read_policies(sources: Vec<Source>) -> PolicyFiles {
        query::read_policies(&sources)
    }

    fn kinds() -> Vec<CrdKind> {
        query::kinds()
    }

    fn configure_namespace(
        config: OperatorConfig,
        namespace: Option<String>,
        providers: Vec<String>,
    ) -> Result<NamespaceConfig, String> {
        query::configure_namespace(&config, namespace.as_deref(), &providers)
    }

    fn inspect(object: String) -> ObjectInfo {
        query::inspect(&object)
    }

    fn summarize(object: WatchedObject) -> Result<Summary, String> {
        query::summarize(object).map_err(|error| error.to_string())
    }

    fn fingerprints(page: String) -> Vec<ListedResource> {
        query::fingerprints(&page)
    }
}
