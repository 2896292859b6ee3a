//! Regular expressions and versions.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use regex_lite::{NoExpand, Regex};

use super::{Arguments, Function, Returned, ok, plain};
use crate::go::value::Value;
use crate::semver::{Range, Version};

const MOST_KEPT: usize = 256;

pub static ALL: &[Function] = &[
    plain("regexMatch", "ss", |it| ok(compiled(it).is_ok_and(|pattern| pattern.is_match(&it.text(1))))),
    plain("mustRegexMatch", "ss", |it| ok(compiled(it)?.is_match(&it.text(1)))),
    plain("regexFind mustRegexFind", "ss", |it| ok(compiled(it)?.find(&it.text(1)).map_or("", |found| found.as_str()))),
    plain("regexFindAll mustRegexFindAll", "ssi", |it| {
        Ok(Value::texts(compiled(it)?.find_iter(&it.text(1)).take(most(it)).map(|found| found.as_str())))
    }),
    plain(
        "regexReplaceAll mustRegexReplaceAll",
        "sss",
        |it| ok(&*compiled(it)?.replace_all(&it.text(1), &*it.text(2))),
    ),
    plain("regexReplaceAllLiteral mustRegexReplaceAllLiteral", "sss", |it| {
        ok(&*compiled(it)?.replace_all(&it.text(1), NoExpand(&it.text(2))))
    }),
    plain("regexSplit mustRegexSplit", "ssi", split),
    plain("regexQuoteMeta", "s", |it| {
        let escaped = |c: char| r"\.+*?()|[]{}^$".contains(c).then_some('\\').into_iter().chain([c]);
        ok(it.text(0).chars().flat_map(escaped).collect::<String>())
    }),
    plain("semver", "s", |it| Ok(Value::Version(Rc::new(version(&it.text(0))?)))),
    plain("semverCompare", "ss", |it| {
        ok(Range::parse(&it.text(0)).ok_or("the range is malformed")?.holds(&version(&it.text(1))?))
    }),
];

fn version(text: &str) -> Result<Version, String> {
    Version::parse(text).ok_or_else(|| format!("{text:?} is not a version"))
}

fn most(it: &Arguments) -> usize {
    usize::try_from(it.int(2)).unwrap_or(usize::MAX)
}

fn compiled(it: &Arguments) -> Result<Rc<Regex>, String> {
    thread_local!(static KEPT: RefCell<HashMap<String, Rc<Regex>>> = RefCell::default());
    let text = it.text(0);
    KEPT.with_borrow_mut(|kept| {
        if let Some(pattern) = kept.get(&*text) {
            return Ok(pattern.clone());
        }
        if kept.len() == MOST_KEPT {
            kept.clear();
        }
        let pattern = Rc::new(Regex::new(&in_rusts_dialect(&text)).map_err(|error| error.to_string())?);
        Ok(kept.entry(text.into()).or_insert(pattern).clone())
    })
}

/// Go takes for themselves some characters that Rust reserves: a `{` that starts no count, `\<`, and `[`, `&` and `~`
/// in a class.
fn in_rusts_dialect(pattern: &str) -> String {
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
fn split(it: &Arguments) -> Returned {
    let (text, mut parts, mut start, mut last) = (it.text(1), Vec::new(), 0, 0);
    if text.is_empty() || most(it) == 0 {
        return Ok(Value::texts([""].into_iter().take(most(it))));
    }
    for found in compiled(it)?.find_iter(&text).filter(|found| found.end() > 0).take(most(it) - 1) {
        parts.push(&text[start..found.start()]);
        (start, last) = (found.end(), found.start());
    }
    parts.extend((last != text.len()).then(|| &text[start..]));
    Ok(Value::texts(parts))
}
