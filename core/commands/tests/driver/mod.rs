//! A host for tests, which carries out each effect at once.

use aileron_protocol::api::{Reply, Request, Response};
use aileron_protocol::command::{FileRole, Input, InputFile};
use aileron_protocol::report::Notice;
use aileron_protocol::{Completion, Effect, Job, Setting, Source};
use serde_json::Value;

/// Runs a job to its end, from this time in milliseconds. The clock moves only when the job waits for nothing else.
pub fn drive<T>(mut job: Job<T>, mut now: u64, mut perform: impl FnMut(Effect) -> Completion) -> (T, Vec<Notice>) {
    let (mut completions, mut notices) = (Vec::new(), Vec::new());
    loop {
        let (step, end) = job.step(now, completions, false);
        notices.extend(step.notices);
        if let Some(result) = end {
            return (result, notices);
        }
        if step.effects.is_empty() {
            now = step.wake_at.unwrap();
        }
        completions = step.effects.into_iter().map(|(number, effect)| (number, perform(effect))).collect();
    }
}

/// For a job that is to need nothing from its host.
pub fn no_effect(effect: Effect) -> Completion {
    panic!("it asks for {effect:?}")
}

pub fn answered(status: u16, body: impl ToString) -> Reply {
    Reply::Answered(Response::new(status, body.to_string().into()))
}

/// Null if it has none.
pub fn body_of(request: &Request) -> Value {
    request.body.as_deref().map_or(Value::Null, |body| body.parse().unwrap())
}

pub fn file(name: &str, bytes: impl AsRef<[u8]>) -> InputFile {
    let source = Source { name: name.to_owned(), bytes: bytes.as_ref().to_vec() };
    InputFile { source, role: FileRole::File, project: None, is_policy: false }
}

/// A chart, which the test renders when it is asked to.
pub fn chart() -> InputFile {
    InputFile { role: FileRole::Chart, ..file("chart", "") }
}

/// In org `o` and this GVC. Lint is off, so that a manifest need have no more than its test is about.
pub fn minimal_input(files: Vec<InputFile>, gvc: &str) -> Input {
    let [org, gvc] = ["o", gvc].map(|value| Some(Setting { value: value.to_owned(), from_flag: false }));
    Input { files, org, gvc, rules: vec!["all=off".to_owned()], ..Input::default() }
}

pub const NOT_FOUND: &str = "{status: 404, message: not found}";

pub fn describe_request(request: &Request) -> String {
    format!("{} {}", format!("{:?}", request.method).replace("Method::", "").to_uppercase(), request.path)
}

/// With its body as YAML. Status 0 is no reply.
pub fn reply(status: u16, body: &str) -> Reply {
    match (status, body) {
        (0, reason) => Reply::Unanswered(reason.to_owned()),
        (_, "") => answered(status, ""),
        _ => answered(status, serde_yaml::from_str::<Value>(body).unwrap()),
    }
}
