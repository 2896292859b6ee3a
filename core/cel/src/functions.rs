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
const MOST_PATTERNS_KEPT: usize = 256;

type Arguments<'b, 'v> = Vec<CowVal<'b, 'v>>;
type Returned<'b, 'v> = Result<CowVal<'b, 'v>, ExecutionError>;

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
fn quantity<'b, 'v>(function: &str, arguments: &Arguments, unit: u128) -> Returned<'b, 'v> {
    let spelling = |value: &dyn Val| {
        let text = value.downcast_ref::<CelString>().map(|text| text.inner().to_owned());
        text.or_else(|| Some(value.downcast_ref::<CelInt>()?.inner().to_string()))
            .or_else(|| Some(value.downcast_ref::<CelDouble>()?.inner().to_string()))
    };
    let amount = arguments.first().and_then(|value| thousandths(&spelling(value.as_ref())?));
    let amount = amount.and_then(|amount| i64::try_from(amount.div_ceil(unit)).ok());
    amount.map(|it| CowVal::owned(CelInt::from(it))).ok_or_else(|| ExecutionError::function_error(function, ""))
}

fn matches<'b, 'v>(arguments: Arguments<'b, 'v>) -> Returned<'b, 'v> {
    thread_local!(static PATTERNS: RefCell<HashMap<String, Regex>> = RefCell::default());
    let text_at = |index: usize| Some(arguments.get(index)?.downcast_ref::<CelString>()?.inner());
    let found = PATTERNS.with_borrow_mut(|patterns| {
        let (text, pattern) = (text_at(0)?, text_at(1)?);
        if !patterns.contains_key(pattern) {
            if patterns.len() >= MOST_PATTERNS_KEPT {
                patterns.clear();
            }
            patterns.insert(pattern.to_owned(), Regex::new(pattern).ok()?);
        }
        Some(patterns.get(pattern)?.is_match(text))
    });
    found.map(|found| CowVal::owned(CelBool::from(found))).ok_or_else(|| ExecutionError::function_error(MATCHES, ""))
}

fn ordered<'b, 'v>(arguments: Arguments<'b, 'v>) -> Returned<'b, 'v> {
    let literal = arguments.first().and_then(|value| value.downcast_ref::<CelMap>());
    let entries = literal.ok_or(ExecutionError::MissingArgumentOrTarget)?.clone().into_inner();
    Ok(CowVal::owned(Map::new(entries.into_iter().collect(), Vec::new())))
}
