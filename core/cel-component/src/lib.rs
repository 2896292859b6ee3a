//! The exports of `wit/cel`. Parsing is slow, so compiled guardrails are kept from one call to the next.
#![cfg(target_arch = "wasm32")]

use std::cell::RefCell;
use std::collections::BTreeMap;

use aileron_allocator as _;
use aileron_cel::{Fault, Guardrail, Ignored, Subject, Validation, Violation};

struct Component;

#[allow(unsafe_code, missing_docs, clippy::all)]
mod wit {
    use super::Component;

    wit_bindgen::generate!({ path: "../../wit/cel", world: "evaluator" });
    export!(Component with_types_in self);
}

thread_local! {
    static GUARDRAILS: RefCell<BTreeMap<u64, Guardrail>> = RefCell::default();
    static SUBJECT: RefCell<Option<Subject>> = RefCell::default();
}

impl wit::Guest for Component {
    fn compile(id: u64, validations: Vec<wit::Validation>) -> Vec<wit::Fault> {
        let lift = |wit::Validation { expression, message_expression, message, path }| Validation {
            expression,
            message_expression,
            message,
            path,
        };
        let lower =
            |Fault { validation, in_message, cause }| wit::Fault { validation: validation as u32, in_message, cause };
        let kept = Guardrail::compile(validations.into_iter().map(lift).collect())
            .map(|guardrail| GUARDRAILS.with_borrow_mut(|all| all.insert(id, guardrail)));
        kept.err().into_iter().flatten().map(lower).collect()
    }

    fn look_at(object: String, context: (String, String, String), ignored: Vec<wit::Ignored>) {
        let ignored: Vec<_> = ignored.into_iter().map(|wit::Ignored { route, name }| Ignored { route, name }).collect();
        SUBJECT.set(Subject::new(&object, context.into(), &ignored));
    }

    fn evaluate(id: u64) -> Option<Vec<wit::Violation>> {
        let violations = SUBJECT
            .with_borrow(|subject| GUARDRAILS.with_borrow(|all| Some(all.get(&id)?.evaluate(subject.as_ref()?))))?;
        Some(violations.into_iter().map(|Violation { message, path }| wit::Violation { message, path }).collect())
    }
}
