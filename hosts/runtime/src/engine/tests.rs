use std::cell::{Cell, RefCell};

use super::*;
use crate::wit::api::{Reply, Response};
use crate::wit::command::{FileRole, HistoryTask, Input, InputFile, LintTask};
use crate::wit::{Completion, Effect, JobError, Output, Source, Task};
use crate::{Host, output};

/// Answers every request with an empty list, after doing something else.
struct EmptyOrg<F: Fn()>(F, RefCell<Vec<String>>);

impl From<JobError> for EngineError {
    fn from(error: JobError) -> EngineError {
        EngineError::Bug(format!("{error:?}"))
    }
}

impl<F: Fn()> Host for EmptyOrg<F> {
    type Error = EngineError;

    async fn perform(&self, effect: Effect) -> Result<Completion, EngineError> {
        let Effect::Api(request) = effect else { panic!("{effect:?}") };
        self.1.borrow_mut().push(request.path);
        self.0();
        let body = br#"{"name": "acme", "items": []}"#.into();
        Ok(Completion::Reply(Reply::Answered(Response { status: 200, body, location: None })))
    }
}

/// With the paths that it asked for.
fn run(engine: &Engine, task: Task, meanwhile: impl Fn()) -> Result<(Output, Vec<String>), EngineError> {
    let host = EmptyOrg(meanwhile, RefCell::default());
    let output = tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(engine.run(task, &host))?;
    Ok((output, host.1.take()))
}

fn lint(engine: &Engine, files: usize, secrets: usize) -> Result<u32, EngineError> {
    let file = |file| {
        let secret = |n| format!("---\nkind: secret\nname: s{file}-{n}\ntype: opaque\ndata: {{payload: x}}\n");
        let source = Source { name: "in.yaml".into(), bytes: (0..secrets).map(secret).collect::<String>().into() };
        InputFile { source, role: FileRole::File, project: None, is_policy: false }
    };
    let input = Input { files: (0..files).map(file).collect(), ..Input::default() };
    // On a thread of its own, since a host may call this from within a job.
    let work = || run(engine, Task::Lint(LintTask { input, fix: false, instances: 1 }), || {});
    Ok(output!(Lint, std::thread::scope(|scope| scope.spawn(work).join().unwrap())?.0).resources)
}

#[test]
fn after_running_out_of_memory_the_next_call_works() {
    let engine = Engine::new(Limits { memory: 4 << 20, ..Limits::default() }).unwrap();
    assert_eq!(lint(&engine, 1, 20_000), Err(EngineError::Memory(4 << 20)));
    assert_eq!(lint(&engine, 1, 2), Ok(2));
}

#[test]
fn after_running_out_of_time_the_next_call_works() {
    let mut engine = Engine::new(Limits { time: Duration::ZERO, ..Limits::default() }).unwrap();
    assert_eq!(lint(&engine, 10, 100_000), Err(EngineError::Time(Duration::ZERO)));
    engine.limits = Limits::default();
    assert_eq!(lint(&engine, 1, 2), Ok(2));
}

#[test]
fn an_uninterruptible_engine_tells_of_a_call_that_overruns() {
    static TOLD: Mutex<Option<EngineError>> = Mutex::new(None);
    let tell = |error| *TOLD.lock().unwrap() = Some(error);
    let patient = Engine::uninterruptible(Limits::default(), tell).unwrap();
    assert_eq!((lint(&patient, 1, 2), TOLD.lock().unwrap().take()), (Ok(2), None));
    let hasty = Engine::uninterruptible(Limits { time: Duration::ZERO, ..Limits::default() }, tell).unwrap();
    assert_eq!(lint(&hasty, 2, 50_000), Ok(100_000));
    assert_eq!(*TOLD.lock().unwrap(), Some(EngineError::Time(Duration::ZERO)));
}

#[test]
fn a_job_goes_on_after_another_has_trapped_and_sends_nothing_twice() {
    let engine = Engine::new(Limits { memory: 4 << 20, ..Limits::default() }).unwrap();
    let task = Task::History(HistoryTask { org: "acme".into(), release: None });
    let undisturbed = run(&engine, task.clone(), || {}).unwrap();
    let traps = Cell::new(0);
    let trap = || {
        assert_eq!(lint(&engine, 1, 20_000), Err(EngineError::Memory(4 << 20)));
        traps.set(traps.get() + 1);
    };
    assert_eq!(run(&engine, task, trap).unwrap(), undisturbed);
    assert!(traps.get() > 0);
}

#[test]
fn a_fork_answers_while_a_call_holds_the_original() {
    let engine = Engine::new(Limits::default()).unwrap();
    let fork = engine.fork();
    assert_eq!(engine.call(|_| Ok(lint(&fork, 1, 2))), Ok(Ok(2)));
}

#[test]
fn a_job_that_has_ended_leaves_no_memory_behind() {
    let engine = Engine::new(Limits { memory: 8 << 20, ..Limits::default() }).unwrap();
    for _ in 0..2000 {
        run(&engine, Task::History(HistoryTask { org: "a".repeat(10_000), release: None }), || {}).unwrap();
    }
}
