//! Regular expressions, in Go's syntax.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use aileron_regex::{Error, Regex};

use super::{Call, Function, function, method};
use crate::error::{EvalError, Evaluated};

const MOST_KEPT: usize = 256;

pub(super) const FUNCTIONS: &[Function] = &[
    function("matches", 2..=2, matches),
    method("matches", 1..=1, matches),
    method("find", 1..=1, |call| {
        let (text, pattern) = operands(call)?;
        Ok(pattern.find(text.as_bytes()).and_then(|found| text.get(found)).unwrap_or_default().into())
    }),
    method("findAll", 1..=2, |call| {
        let ((text, pattern), limit) = (operands(call)?, call.limit(2)?);
        call.pieces(pattern.find_iter(text.as_bytes()).take(limit).filter_map(|found| text.get(found)))
    }),
];

/// The same patterns come again for each resource, so they are kept.
pub(crate) fn compile_pattern(pattern: &str) -> Result<Rc<Regex>, Error> {
    thread_local!(static KEPT: RefCell<HashMap<String, Rc<Regex>>> = RefCell::default());
    KEPT.with_borrow_mut(|kept| {
        if let Some(regex) = kept.get(pattern) {
            return Ok(regex.clone());
        }
        if kept.len() >= MOST_KEPT {
            kept.clear();
        }
        let regex = Rc::new(Regex::new(pattern)?);
        kept.insert(pattern.to_owned(), regex.clone());
        Ok(regex)
    })
}

/// The cost is the same whether or not the pattern was kept.
fn operands<'a>(call: &Call<'a>) -> Evaluated<(&'a str, Rc<Regex>)> {
    let (text, pattern) = (call.text(0)?, call.text(1)?);
    call.budget.spend_on_bytes((text.len() + 1).saturating_mul(pattern.len() / 4 + 1))?;
    Ok((text, compile_pattern(pattern).map_err(|_| EvalError::Unusable)?))
}

fn matches(call: &Call) -> Evaluated {
    let (text, pattern) = operands(call)?;
    Ok(pattern.is_match(text.as_bytes()).into())
}
