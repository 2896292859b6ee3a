//! What expressions can call: CEL's standard library, its extensions for strings, lists and numbers, and ours.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use aileron_model::quantity::thousandths;
use cel::common::types::{CelBool, CelDouble, CelInt, CelMap, CelString, DYN_TYPE, MAP_TYPE, STRING_TYPE};
use cel::common::value::{CowVal, Val};
use cel::{DeclarationError, Env, ExecutionError, extensions};
use regex_lite::Regex;

use crate::map::Map;

pub(crate) const MATCHES: &str = "matches";
/// Wraps each map literal. No expression can spell it.
pub(crate) const ORDERED: &str = "@ordered";
const PATTERN_CACHE_SIZE: usize = 256;

type Arguments<'b, 'v> = Vec<CowVal<'b, 'v>>;
type CallResult<'b, 'v> = Result<CowVal<'b, 'v>, ExecutionError>;

pub(crate) fn environment() -> Arc<Env> {
    // A failure would leave names unknown, which tests would show.
    static ENVIRONMENT: LazyLock<Arc<Env>> = LazyLock::new(|| Arc::new(declare().unwrap_or_default()));
    ENVIRONMENT.clone()
}

fn declare() -> Result<Env, DeclarationError> {
    let mut env = Env::stdlib();
    env.add_extension(extensions::strings)?;
    env.add_extension(extensions::lists)?;
    env.add_extension(extensions::math)?;
    env.add_overload("cpu", "cpu", vec![DYN_TYPE], |arguments| quantity("cpu", &arguments, 1))?;
    env.add_overload("memory", "memory", vec![DYN_TYPE], |arguments| quantity("memory", &arguments, 1000))?;
    // The library's own compiles its pattern at every call.
    env.add_overload(MATCHES, "matches", vec![STRING_TYPE, STRING_TYPE], matches)?;
    env.add_member_overload(MATCHES, "string_matches", STRING_TYPE, vec![STRING_TYPE], matches)?;
    env.add_overload(ORDERED, "ordered", vec![MAP_TYPE], ordered)?;
    Ok(env)
}

/// A quantity or a number, in whole units of so many thousandths, rounded up.
fn quantity<'b, 'v>(function: &str, arguments: &Arguments, unit: u128) -> CallResult<'b, 'v> {
    let parse = |value: &dyn Val| match value.downcast_ref::<CelString>() {
        Some(text) => thousandths(text.inner()),
        None if let Some(number) = value.downcast_ref::<CelInt>() => thousandths(&number.inner().to_string()),
        None => thousandths(&value.downcast_ref::<CelDouble>()?.inner().to_string()),
    };
    let unusable = || ExecutionError::function_error(function, "");
    let amount = arguments.first().and_then(|value| parse(value.as_ref())).ok_or_else(unusable)?;
    Ok(CowVal::owned(CelInt::from(i64::try_from(amount.div_ceil(unit)).map_err(|_| unusable())?)))
}

fn matches<'b, 'v>(arguments: Arguments<'b, 'v>) -> CallResult<'b, 'v> {
    thread_local!(static PATTERNS: RefCell<HashMap<String, Regex>> = RefCell::default());
    let text_at = |index: usize| Some(arguments.get(index)?.downcast_ref::<CelString>()?.inner());
    let found = PATTERNS.with_borrow_mut(|patterns| {
        let (text, pattern) = (text_at(0)?, text_at(1)?);
        if !patterns.contains_key(pattern) {
            if patterns.len() >= PATTERN_CACHE_SIZE {
                patterns.clear();
            }
            patterns.insert(pattern.to_owned(), Regex::new(pattern).ok()?);
        }
        Some(patterns.get(pattern)?.is_match(text))
    });
    found.map(|found| CowVal::owned(CelBool::from(found))).ok_or_else(|| ExecutionError::function_error(MATCHES, ""))
}

fn ordered<'b, 'v>(arguments: Arguments<'b, 'v>) -> CallResult<'b, 'v> {
    let literal = arguments.first().and_then(|value| value.downcast_ref::<CelMap>());
    let entries = literal.ok_or(ExecutionError::MissingArgumentOrTarget)?.clone().into_inner();
    Ok(CowVal::owned(Map::new(entries.into_iter().collect(), Vec::new())))
}
