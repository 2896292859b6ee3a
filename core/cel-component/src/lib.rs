//! The exports of `wit/cel`. Compiled guardrails are kept from one call to the next.
#![cfg(target_arch = "wasm32")]

use std::cell::RefCell;
use std::collections::BTreeMap;

use aileron_allocator as _;
use aileron_cel::{Activation, Fault, Guardrail, Ignored, OverBudget, Source, Violation};

struct Component;

#[allow(unsafe_code, missing_docs, clippy::all)]
mod wit {
    use super::Component;

    wit_bindgen::generate!({
        path: "../../wit/cel",
        world: "evaluator",
        with: {
            "evaluator/fault": aileron_cel::Fault,
            "evaluator/ignored": aileron_cel::Ignored,
            "evaluator/named": aileron_cel::Named,
            "evaluator/over-budget": aileron_cel::OverBudget,
            "evaluator/source": aileron_cel::Source,
            "evaluator/validation": aileron_cel::Validation,
            "evaluator/violation": aileron_cel::Violation,
        },
    });
    export!(Component with_types_in self);
}

thread_local! {
    static GUARDRAILS: RefCell<BTreeMap<u64, Guardrail>> = RefCell::default();
    static ACTIVATION: RefCell<Option<Activation>> = RefCell::default();
}

impl wit::Guest for Component {
    fn compile(id: u64, source: Source) -> Result<Vec<Fault>, Vec<Fault>> {
        let (guardrail, unknown_fields) = Guardrail::compile(source)?;
        GUARDRAILS.with_borrow_mut(|guardrails| guardrails.insert(id, guardrail));
        Ok(unknown_fields)
    }

    fn look_at(object: String, context: (String, String, String), ignored: Vec<Ignored>) {
        ACTIVATION.set(Activation::new(&object, context.into(), &ignored));
    }

    fn evaluate(id: u64) -> Option<Result<Vec<Violation>, OverBudget>> {
        ACTIVATION.with_borrow(|activation| {
            GUARDRAILS.with_borrow(|guardrails| Some(guardrails.get(&id)?.evaluate(activation.as_ref()?)))
        })
    }
}
