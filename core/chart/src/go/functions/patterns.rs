//! Regular expressions and versions.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use aileron_regex::{Regex, quote_meta};

use super::{Arguments, Function, ok, plain};
use crate::go::value::{ListType, Value};
use crate::semver::{Range, Version};

const CACHE_SIZE: usize = 256;

pub static ALL: &[Function] = &[
    plain("regexMatch", "ss", |args| ok(regex(args).is_ok_and(|pattern| pattern.is_match(args.bytes(1))))),
    plain("mustRegexMatch", "ss", |args| ok(regex(args)?.is_match(args.bytes(1)))),
    plain("regexFind mustRegexFind", "ss", |args| {
        ok(&args.bytes(1)[regex(args)?.find(args.bytes(1)).unwrap_or_default()])
    }),
    plain("regexFindAll mustRegexFindAll", "ssi", |args| {
        let (pattern, text) = (regex(args)?, args.bytes(1));
        Ok(strings_or_nil(
            pattern.find_iter(text).take(limit(args).unwrap_or(usize::MAX)).map(|at| &text[at]).collect(),
        ))
    }),
    plain("regexReplaceAll mustRegexReplaceAll", "sss", |args| {
        ok(regex(args)?.replace_all(args.bytes(1), args.bytes(2)))
    }),
    plain("regexReplaceAllLiteral mustRegexReplaceAllLiteral", "sss", |args| {
        ok(regex(args)?.replace_all_literal(args.bytes(1), args.bytes(2)))
    }),
    plain("regexSplit mustRegexSplit", "ssi", |args| {
        let parts = regex(args)?.split(args.bytes(1), limit(args));
        Ok(if args.int(2) == 0 { strings_or_nil(parts) } else { Value::strings(parts) })
    }),
    plain("regexQuoteMeta", "s", |args| ok(quote_meta(args.bytes(0)))),
    plain("semver", "s", |args| Ok(Value::Version(Rc::new(version(&args.text(0))?), true))),
    plain("semverCompare", "ss", |args| {
        ok(Range::parse(&args.text(0)).ok_or("the range is malformed")?.matches(&version(&args.text(1))?))
    }),
];

fn version(text: &str) -> Result<Version, String> {
    Version::parse(text).ok_or_else(|| format!("{text:?} is not a version"))
}

fn limit(args: &Arguments) -> Option<usize> {
    usize::try_from(args.int(2)).ok()
}

fn strings_or_nil(parts: Vec<&[u8]>) -> Value {
    if parts.is_empty() { Value::List(Default::default(), ListType::NilStrings) } else { Value::strings(parts) }
}

fn regex(args: &Arguments) -> Result<Rc<Regex>, String> {
    thread_local!(static CACHE: RefCell<HashMap<Vec<u8>, Rc<Regex>>> = RefCell::default());
    let text = args.bytes(0);
    CACHE.with_borrow_mut(|cache| {
        if let Some(pattern) = cache.get(text) {
            return Ok(pattern.clone());
        }
        if cache.len() == CACHE_SIZE {
            cache.clear();
        }
        let pattern = Rc::new(Regex::from_bytes(text).map_err(|error| error.to_string())?);
        Ok(cache.entry(text.into()).or_insert(pattern).clone())
    })
}
