//! Regular expressions and versions.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use regex_lite::{NoExpand, Regex};

use super::{Arguments, CallResult, Function, ok, plain};
use crate::go::value::Value;
use crate::semver::{Range, Version};

const CACHE_SIZE: usize = 256;

pub static ALL: &[Function] = &[
    plain("regexMatch", "ss", |args| ok(regex(args).is_ok_and(|pattern| pattern.is_match(&args.text(1))))),
    plain("mustRegexMatch", "ss", |args| ok(regex(args)?.is_match(&args.text(1)))),
    plain("regexFind mustRegexFind", "ss", |args| ok(regex(args)?.find(&args.text(1)).map_or("", |hit| hit.as_str()))),
    plain("regexFindAll mustRegexFindAll", "ssi", |args| {
        Ok(Value::strings(regex(args)?.find_iter(&args.text(1)).take(limit(args)).map(|found| found.as_str())))
    }),
    plain("regexReplaceAll mustRegexReplaceAll", "sss", |args| {
        ok(&*regex(args)?.replace_all(&args.text(1), &*args.text(2)))
    }),
    plain("regexReplaceAllLiteral mustRegexReplaceAllLiteral", "sss", |args| {
        ok(&*regex(args)?.replace_all(&args.text(1), NoExpand(&args.text(2))))
    }),
    plain("regexSplit mustRegexSplit", "ssi", split),
    plain("regexQuoteMeta", "s", |args| {
        let mut quoted = String::new();
        for c in args.text(0).chars() {
            if r"\.+*?()|[]{}^$".contains(c) {
                quoted.push('\\');
            }
            quoted.push(c);
        }
        ok(quoted)
    }),
    plain("semver", "s", |args| Ok(Value::Version(Rc::new(version(&args.text(0))?)))),
    plain("semverCompare", "ss", |args| {
        ok(Range::parse(&args.text(0)).ok_or("the range is malformed")?.matches(&version(&args.text(1))?))
    }),
];

fn version(text: &str) -> Result<Version, String> {
    Version::parse(text).ok_or_else(|| format!("{text:?} is not a version"))
}

fn limit(args: &Arguments) -> usize {
    usize::try_from(args.int(2)).unwrap_or(usize::MAX)
}

fn regex(args: &Arguments) -> Result<Rc<Regex>, String> {
    thread_local!(static CACHE: RefCell<HashMap<String, Rc<Regex>>> = RefCell::default());
    let text = args.text(0);
    CACHE.with_borrow_mut(|cache| {
        if let Some(pattern) = cache.get(&*text) {
            return Ok(pattern.clone());
        }
        if cache.len() == CACHE_SIZE {
            cache.clear();
        }
        let pattern = Rc::new(Regex::new(&to_rust_syntax(&text)).map_err(|error| error.to_string())?);
        Ok(cache.entry(text.into()).or_insert(pattern).clone())
    })
}

/// Go takes for themselves some characters that Rust reserves: a `{` that starts no count, `\<`, and `[`, `&` and `~`
/// in a class.
fn to_rust_syntax(pattern: &str) -> String {
    let (mut out, mut rest, mut class_length) = (String::new(), pattern, None::<usize>);
    while let Some(c) = rest.chars().next() {
        let after = &rest[c.len_utf8()..];
        let is_count = || {
            let inside = after.split_once('}').map_or("", |(inside, _)| inside);
            inside.starts_with(|c: char| c.is_ascii_digit()) && inside.chars().all(|c| c.is_ascii_digit() || c == ',')
        };
        let mut length = c.len_utf8();
        match (c, class_length) {
            ('\\', _) if after.starts_with(['<', '>']) => {
                rest = after;
                continue;
            }
            ('\\', _) => length += after.chars().next().map_or(0, char::len_utf8),
            ('[', None) => length += usize::from(after.starts_with('^')),
            ('[', Some(_)) if after.starts_with(':') => length = rest.find(":]").map_or(1, |end| end + 2),
            ('[' | '&' | '~', Some(_)) | (']', Some(0)) => out.push('\\'),
            ('{', None) if !is_count() => out.push('\\'),
            _ => {}
        }
        class_length = match (c, class_length) {
            ('[', None) => Some(0),
            (']', Some(1..)) => None,
            _ => class_length.map(|length| length + 1),
        };
        out += &rest[..length];
        rest = &rest[length..];
    }
    out
}

/// An empty match at either end makes no empty part.
fn split(args: &Arguments) -> CallResult {
    let (text, mut parts, mut start, mut last) = (args.text(1), Vec::new(), 0, 0);
    if text.is_empty() || limit(args) == 0 {
        return Ok(Value::strings([""].into_iter().take(limit(args))));
    }
    for found in regex(args)?.find_iter(&text).filter(|found| found.end() > 0).take(limit(args) - 1) {
        parts.push(&text[start..found.start()]);
        (start, last) = (found.end(), found.start());
    }
    if last != text.len() {
        parts.push(&text[start..]);
    }
    Ok(Value::strings(parts))
}
