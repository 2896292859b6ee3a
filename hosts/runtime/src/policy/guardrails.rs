//! The component that evaluates guardrails. It is our own code and keeps nothing from one verdict to the next but
//! parsed expressions, so its instances are used again.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use wasmtime::Store;
use wasmtime::component::Linker;

use crate::embedded::{Compiled, compiled};
use crate::sandbox::{Guest, Limits, Sandbox, Stop, restart_clock};
use crate::wit::policy::{self, Answer, Call, Field, Ignored, NamedExpression, PolicyMessage, Validation};

mod cel {
    wasmtime::component::bindgen!({ path: "../../wit/cel", world: "evaluator" });
}

static COMPILED: Compiled = compiled!("cel.cwasm");
/// For one guardrail on one resource. Its own count of steps nearly always stops it first.
const LIMITS: Limits = Limits { time: Duration::from_secs(2), memory: 256 << 20 };
/// An instance that has grown past this, as edited guardrails pile up in it, is not used again.
const LARGEST_KEPT: usize = 16 << 20;

type Verdict = Result<Vec<cel::Violation>, cel::OverBudget>;
/// Each field at fault, with the cause.
type Faults<'a> = Vec<(&'a Field, String)>;

pub(super) struct Evaluator {
    sandbox: Sandbox,
    linked: cel::EvaluatorPre<Guest>,
    idle: Mutex<Vec<Instance>>,
}

struct Instance {
    store: Store<Guest>,
    exports: cel::Evaluator,
    /// The guardrails that it has compiled.
    known: HashSet<u64>,
}

pub(super) struct Guardrail {
    id: u64,
    source: cel::Source,
    evaluator: Arc<Evaluator>,
}

/// One resource before one guardrail after another.
pub(super) struct CelActivation<'a> {
    call: &'a Call,
    ignored: Vec<cel::Ignored>,
    /// It is looking at the resource.
    bound: Option<(Arc<Evaluator>, Instance)>,
}

impl Evaluator {
    pub fn new() -> wasmtime::Result<Evaluator> {
        let sandbox = Sandbox::new(false)?;
        let component = COMPILED.load(&sandbox.engine)?;
        let linked = cel::EvaluatorPre::new(Linker::new(&sandbox.engine).instantiate_pre(&component)?)?;
        Ok(Evaluator { sandbox, linked, idle: Mutex::default() })
    }

    /// Also gives the fields that it reads and the schemas lack.
    pub fn compile<'a>(
        self: &Arc<Self>,
        written: &'a policy::Guardrail,
    ) -> Result<(Guardrail, Faults<'a>), Faults<'a>> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        let guardrail = Guardrail { id, source: source_of(written), evaluator: self.clone() };
        let compiled = self.take().and_then(|mut instance| {
            let outcome = instance.compile(&guardrail)?;
            self.put_back(instance);
            Ok(outcome)
        });
        let expressions = expressions_of(written);
        let place = |cel::Fault { expression, cause }| Some((*expressions.get(expression as usize)?, cause));
        let placed = |faults: Vec<_>| faults.into_iter().filter_map(place).collect();
        match compiled {
            Ok(Ok(unknown_fields)) => Ok((guardrail, placed(unknown_fields))),
            Ok(Err(faults)) => Err(placed(faults)),
            Err(error) => {
                let cause = format!("the guardrail cannot be compiled: {}", Stop::of(&error, LIMITS));
                Err(placed(vec![cel::Fault { expression: 0, cause }]))
            }
        }
    }

    fn take(&self) -> wasmtime::Result<Instance> {
        if let Some(instance) = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop() {
            return Ok(instance);
        }
        let mut store = self.sandbox.store(LIMITS);
        Ok(Instance { exports: self.linked.instantiate(&mut store)?, store, known: HashSet::new() })
    }

    fn put_back(&self, instance: Instance) {
        if instance.store.data().memory_used <= LARGEST_KEPT {
            self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(instance);
        }
    }
}

fn source_of(written: &policy::Guardrail) -> cel::Source {
    let named =
        |named: &NamedExpression| cel::Named { name: named.name.clone(), expression: named.expression.text.clone() };
    let validation = |validation: &Validation| cel::Validation {
        expression: validation.expression.text.clone(),
        message_expression: validation.message_expression.as_ref().map(|field| field.text.clone()),
        message: validation.message.clone(),
        path: validation.path.clone(),
    };
    cel::Source {
        kinds: written.kinds.clone(),
        match_conditions: written.match_conditions.iter().map(named).collect(),
        variables: written.variables.iter().map(named).collect(),
        validations: written.validations.iter().map(validation).collect(),
    }
}

/// In the order that a fault counts them in.
fn expressions_of(written: &policy::Guardrail) -> Vec<&Field> {
    let named = written.match_conditions.iter().chain(&written.variables);
    let mut expressions: Vec<_> = named.map(|named| &named.expression).collect();
    for validation in &written.validations {
        expressions.push(&validation.expression);
        expressions.extend(&validation.message_expression);
    }
    expressions
}

impl Instance {
    fn compile(&mut self, guardrail: &Guardrail) -> wasmtime::Result<Result<Vec<cel::Fault>, Vec<cel::Fault>>> {
        restart_clock(&mut self.store);
        self.known.insert(guardrail.id);
        self.exports.call_compile(&mut self.store, guardrail.id, &guardrail.source)
    }
}

impl<'a> CelActivation<'a> {
    pub fn new(call: &'a Call, ignored: &[Ignored]) -> CelActivation<'a> {
        let lower = |ignored: &Ignored| cel::Ignored { route: ignored.route.clone(), name: ignored.name.clone() };
        CelActivation { call, ignored: ignored.iter().map(lower).collect(), bound: None }
    }

    pub fn evaluate(&mut self, guardrail: &Guardrail) -> Result<Answer, Stop> {
        let verdict = self.try_evaluate(guardrail).map_err(|error| Stop::of(&error, LIMITS))?.ok_or(Stop::Misuse)?;
        let violations = verdict.map_err(|cel::OverBudget { steps }| Stop::Steps(steps))?;
        let lift = |cel::Violation { message, path }| PolicyMessage { is_warning: false, message, path };
        Ok(Answer::Messages(violations.into_iter().map(lift).collect()))
    }

    /// A trap leaves the instance in any state, so it is only used again after a clean return.
    fn try_evaluate(&mut self, guardrail: &Guardrail) -> wasmtime::Result<Option<Verdict>> {
        let (evaluator, mut instance) = self.bound.take().map_or_else(|| self.bind(&guardrail.evaluator), Ok)?;
        if !instance.known.contains(&guardrail.id) {
            // Its faults were reported when it was loaded.
            _ = instance.compile(guardrail)?;
        }
        restart_clock(&mut instance.store);
        let verdict = instance.exports.call_evaluate(&mut instance.store, guardrail.id)?;
        self.bound = Some((evaluator, instance));
        Ok(verdict)
    }

    fn bind(&self, evaluator: &Arc<Evaluator>) -> wasmtime::Result<(Arc<Evaluator>, Instance)> {
        let (Call { manifest, context, .. }, mut instance) = (self.call, evaluator.take()?);
        let places = [&context.org, &context.gvc, &context.namespace].map(|name| name.as_deref().unwrap_or_default());
        restart_clock(&mut instance.store);
        instance.exports.call_look_at(&mut instance.store, manifest, places.into(), &self.ignored)?;
        Ok((evaluator.clone(), instance))
    }
}

impl Drop for CelActivation<'_> {
    fn drop(&mut self) {
        if let Some((evaluator, instance)) = self.bound.take() {
            evaluator.put_back(instance);
        }
    }
}
