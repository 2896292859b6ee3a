//! Strings.

use bstr::{ByteSlice, ByteVec};

use super::{Arguments, CallResult, Function, ok, plain, subslice, to_text, within_limit};
use crate::go::format::print;
use crate::go::string::{Text, is_printable, quote, runes, trim};
use crate::go::value::{ListType, Map, MapType, Value};

pub static ALL: &[Function] = &[
    plain("upper", "s", |args| map_chars(args, upper)),
    plain("lower", "s", |args| map_chars(args, lower)),
    plain("trim", "s", |args| ok(trim(args.bytes(0), char::is_whitespace))),
    plain("trimAll trimall", "ss", |args| ok(trim(args.bytes(1), |c| args.text(0).contains(c)))),
    plain("trimPrefix", "ss", |args| ok(args.bytes(1).strip_prefix(args.bytes(0)).unwrap_or(args.bytes(1)))),
    plain("trimSuffix", "ss", |args| ok(args.bytes(1).strip_suffix(args.bytes(0)).unwrap_or(args.bytes(1)))),
    plain("nospace", "s", |args| {
        // Sprig takes each byte for a character, once it has found a space.
        let chars = args.bytes(0).iter().copied().map(char::from);
        if !chars.clone().any(char::is_whitespace) {
            return ok(args.bytes(0));
        }
        ok(chars.filter(|c| !c.is_whitespace()).collect::<String>())
    }),
    plain("contains", "ss", |args| ok(args.bytes(1).contains_str(args.bytes(0)))),
    plain("hasPrefix", "ss", |args| ok(args.bytes(1).starts_with(args.bytes(0)))),
    plain("hasSuffix", "ss", |args| ok(args.bytes(1).ends_with(args.bytes(0)))),
    plain("replace", "sss", replace),
    plain("repeat", "is", |args| ok(args.bytes(1).repeat(args.count(0, args.bytes(1).len())?))),
    plain("indent", "is", |args| indent(args, "")),
    plain("nindent", "is", |args| indent(args, "\n")),
    plain("trunc", "is", trunc),
    plain("substr", "iis", substr),
    plain("plural", "ssi", |args| Ok(args.value(usize::from(args.int(2) != 1)).clone())),
    plain("toString", "a", |args| ok(&*to_text(args.value(0)))),
    plain("quote", "a*", |args| join_non_nil(args, |value| quote(&to_text(value), '"', false).into())),
    plain("squote", "a*", |args| join_non_nil(args, |value| [b"'", &value.printed()[..], b"'"].concat())),
    plain("cat", "a*", |args| join_non_nil(args, Value::printed)),
    plain("toStrings", "a", |args| Ok(like(args.value(0), strings(args.value(0))))),
    plain("join", "sa", |args| {
        let parts = strings(args.value(1));
        within_limit(parts.len() as u64, args.bytes(0).len())?;
        ok(bstr::join(args.bytes(0), parts))
    }),
    plain("sortAlpha", "a", |args| {
        let value = args.value(0);
        if let Value::List(items, ListType::Strings) = value {
            items.sort_texts();
            return Ok(value.clone());
        }
        let mut sorted = if value.is_nil() { vec![value.printed().into()] } else { strings(value) };
        sorted.sort();
        Ok(like(value, sorted))
    }),
    plain("splitList", "ss", |args| Ok(Value::strings(split(args.bytes(1), args.bytes(0), -1)))),
    plain("split", "ss", |args| numbered(split(args.bytes(1), args.bytes(0), -1))),
    plain("splitn", "sis", |args| numbered(split(args.bytes(2), args.bytes(0), args.int(1)))),
    plain("html", "a*", |args| escaped(args, escape_html)),
    plain("js", "a*", |args| escaped(args, escape_js)),
];

pub fn map_chars(args: &Arguments, change: fn(char) -> char) -> CallResult {
    ok(args.text(0).chars().map(change).collect::<String>())
}

/// Go leaves a letter such as ß, whose other case is two letters.
pub fn upper(c: char) -> char {
    if c.to_uppercase().len() == 1 { c.to_uppercase().next().unwrap_or(c) } else { c }
}

pub fn lower(c: char) -> char {
    c.to_lowercase().next().unwrap_or(c)
}

fn replace(args: &Arguments) -> CallResult {
    let (old, new, text) = (args.bytes(0), args.bytes(1), args.bytes(2));
    let mut parts = split(text, old, -1);
    if old.is_empty() {
        parts = [&[old][..], &parts, &[old]].concat();
    }
    within_limit(parts.len() as u64 - 1, new.len())?;
    ok(parts.join(new))
}

fn indent(args: &Arguments, before: &str) -> CallResult {
    let lines = args.bytes(1).split(|byte| *byte == b'\n');
    let count = lines.clone().count();
    let width = args.count(0, count)?;
    let mut out = Vec::with_capacity(args.bytes(1).len() + count * width + 1);
    for (index, line) in lines.enumerate() {
        out.push_str(if index == 0 { before } else { "\n" });
        out.resize(out.len() + width, b' ');
        out.push_str(line);
    }
    ok(out)
}

fn trunc(args: &Arguments) -> CallResult {
    let (bytes, count) = (args.bytes(1), args.int(0));
    let kept = count.unsigned_abs().min(bytes.len() as u64) as usize;
    ok(if count < 0 { &bytes[bytes.len() - kept..] } else { &bytes[..kept] })
}

fn substr(args: &Arguments) -> CallResult {
    let (start, end, bytes) = (args.int(0), args.int(1), args.bytes(2));
    let end = if start >= 0 && (end < 0 || end > bytes.len() as i64) { bytes.len() as i64 } else { end };
    ok(subslice(bytes, start.max(0), end).ok_or("the range is outside the string")?)
}

fn join_non_nil(args: &Arguments, format: fn(&Value) -> Vec<u8>) -> CallResult {
    ok(bstr::join(" ", args.all.iter().filter(|value| !value.is_nil()).map(format)))
}

fn strings(value: &Value) -> Vec<Text> {
    let items = value.as_items().unwrap_or_else(|| vec![value.clone()].into());
    items.iter().filter(|item| !item.is_nil()).map(|item| (*to_text(item)).into()).collect()
}

/// Strings that are made from a nil list of strings are one too.
fn like(source: &Value, strings: Vec<Text>) -> Value {
    if let Value::List(_, ListType::NilStrings) = source { source.clone() } else { Value::strings(strings) }
}

/// Into at most `limit` parts, or all if that is negative. An empty separator splits into characters.
fn split<'a>(text: &'a [u8], separator: &[u8], limit: i64) -> Vec<&'a [u8]> {
    let limit = usize::try_from(limit).unwrap_or(usize::MAX);
    if !separator.is_empty() {
        return text.splitn_str(limit, separator).collect();
    }
    let (mut parts, mut at) = (Vec::new(), 0);
    for (_, bytes) in runes(text).take(limit) {
        parts.push(if parts.len() + 1 == limit { &text[at..] } else { bytes });
        at += bytes.len();
    }
    parts
}

fn numbered(parts: Vec<&[u8]>) -> CallResult {
    let entries = parts.into_iter().enumerate().map(|(index, part)| (format!("_{index}"), part.into()));
    Ok(Value::Map(Map::new(MapType::Strings, entries)))
}

/// What `html`, `js` and `urlquery` escape.
pub fn printed(args: &Arguments) -> Vec<u8> {
    let shown = |value: &Value| if value.is_nil() { "<no value>".into() } else { value.clone() };
    print(&args.all.iter().map(shown).collect::<Vec<_>>())
}

fn escaped(args: &Arguments, escape: fn(char) -> Option<String>) -> CallResult {
    let mut out = Vec::new();
    for (c, bytes) in runes(&printed(args)) {
        out.push_str(escape(c).as_ref().map_or(bytes, String::as_bytes));
    }
    ok(out)
}

fn escape_html(c: char) -> Option<String> {
    let entities = [('"', "&#34;"), ('\'', "&#39;"), ('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('\0', "\u{fffd}")];
    entities.into_iter().find(|(special, _)| *special == c).map(|(_, entity)| entity.into())
}

fn escape_js(c: char) -> Option<String> {
    match c {
        '\\' | '\'' | '"' => Some(format!("\\{c}")),
        _ if "<>&=".contains(c) || !is_printable(c) && c != '\x7f' => Some(format!("\\u{:04X}", c as u32)),
        _ => None,
    }
}
