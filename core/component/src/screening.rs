//! The types of the `screening` interface.

use aileron_engine::policy::{Answer, Call, Context, Hook, Ignored, Policy, Remark, Screening, State};

use crate::bindings::exports::aileron::engine::screening as wit;

pub fn lift_screening(
    wit::Screening { policies, imposed, answers, namespace, expects_namespaces }: wit::Screening,
) -> Result<Screening, String> {
    let lift_policy = |wit::Standing { outline, state }| {
        let outline = serde_json::from_str(&outline).map_err(|_| "a policy's outline is damaged")?;
        Ok(Policy { outline, state: lift_state(state) })
    };
    Ok(Screening {
        policies: policies.into_iter().map(lift_policy).collect::<Result<_, String>>()?,
        answers: answers.into_iter().map(|answers| answers.into_iter().map(lift_answer).collect()).collect(),
        imposed: imposed as usize,
        namespace,
        expects_namespaces,
    })
}

pub fn lift_state(state: wit::State) -> State {
    match state {
        wit::State::Loading => State::Loading,
        wit::State::Broken(cause) => State::Broken(cause),
        wit::State::Ready(wit::Readiness { code, transforms, checks }) => State::Ready { code, transforms, checks },
    }
}

fn lift_answer(response: wit::Response) -> Answer {
    let lift_remark = |wit::Remark { is_warning, message, path }| Remark { is_warning, message, path };
    match response {
        wit::Response::Changed(manifest) => Answer::Changed(manifest),
        wit::Response::Remarks(remarks) => Answer::Remarks(remarks.into_iter().map(lift_remark).collect()),
        wit::Response::Failed(cause) => Answer::Failed(cause),
    }
}

pub fn lower_calls(calls: Vec<Call>) -> wit::Calls {
    calls.into_iter().map(lower_call).collect()
}

fn lower_call(
    Call { slot, hook, title, manifest, context: Context { org, gvc, namespace }, is_secret }: Call,
) -> wit::Call {
    let hook = match hook {
        Hook::Transform(index) => wit::Hook::Transform(index as u32),
        Hook::Check(index) => wit::Hook::Check(index as u32),
        Hook::Guardrails(indices, ignored) => wit::Hook::Guardrails((
            indices.into_iter().map(|index| index as u32).collect(),
            ignored.into_iter().map(|Ignored { route, name }| wit::Ignored { route, name }).collect(),
        )),
    };
    wit::Call { slot: slot as u32, hook, title, manifest, context: wit::Context { org, gvc, namespace }, is_secret }
}
