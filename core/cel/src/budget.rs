//! A limit on work that is the same on every machine.

use std::cell::Cell;

use crate::error::{EvalError, Evaluated};

const BYTES_IN_A_STEP: usize = 8;

/// The steps that are left. A step is one node of an expression, one item of a list or map, or a few bytes of text.
pub(crate) struct Budget(Cell<usize>);

impl Budget {
    pub fn new(steps: usize) -> Budget {
        Budget(Cell::new(steps))
    }

    /// Call it before the work. Once it has failed, it always does.
    pub fn spend(&self, steps: usize) -> Evaluated<()> {
        self.0.set(self.0.get().saturating_sub(steps));
        if self.is_spent() { Err(EvalError::OverBudget) } else { Ok(()) }
    }

    pub fn spend_on_bytes(&self, count: usize) -> Evaluated<()> {
        // A product that has saturated must cost as much where `usize` is small.
        self.spend(if count == usize::MAX { count } else { count / BYTES_IN_A_STEP })
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() == 0
    }
}
