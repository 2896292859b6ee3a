//! Strings.

use super::{Arguments, CallResult, Function, ok, plain, subslice, to_text, within_limit};
use crate::go::format::print;
use crate::go::literal::quote;
use crate::go::value::{Map, MapType, Value};

pub static ALL: &[Function] = &[
    plain("upper", "s", |args| map_chars(args, upper)),
    plain("lower", "s", |args| map_chars(args, lower)),
    plain("trim", "s", |args| ok(args.text(0).trim())),
    plain("trimAll trimall", "ss", |args| ok(args.text(1).trim_matches(|c| args.text(0).contains(c)))),
    plain("trimPrefix", "ss", |args| ok(args.text(1).strip_prefix(&*args.text(0)).unwrap_or(&args.text(1)))),
    plain("trimSuffix", "ss", |args| ok(args.text(1).strip_suffix(&*args.text(0)).unwrap_or(&args.text(1)))),
    plain("nospace", "s", |args| ok(args.text(0).replace(char::is_whitespace, ""))),
    plain("contains", "ss", |args| ok(args.text(1).contains(&*args.text(0)))),
    plain("hasPrefix", "ss", |args| ok(args.text(1).starts_with(&*args.text(0)))),
    plain("hasSuffix", "ss", |args| ok(args.text(1).ends_with(&*args.text(0)))),
    plain("replace", "sss", |args| {
        within_limit(args.text(2).matches(&*args.text(0)).count() as u64, args.text(1).len())?;
        ok(args.text(2).replace(&*args.text(0), &args.text(1)))
    }),
    plain("repeat", "is", |args| ok(args.text(1).repeat(args.count(0, args.text(1).len())?))),
    plain("indent", "is", |args| ok(indent(args)?)),
    plain("nindent", "is", |args| ok(format!("\n{}", indent(args)?))),
    plain("trunc", "is", trunc),
    plain("substr", "iis", substr),
    plain("plural", "ssi", |args| Ok(args.value(usize::from(args.int(2) != 1)).clone())),
    plain("toString", "a", |args| ok(&*args.text(0))),
    plain("quote", "a*", |args| join_non_nil(args, |value| quote(&to_text(value)))),
    plain("squote", "a*", |args| join_non_nil(args, |value| format!("'{value}'"))),
    plain("cat", "a*", |args| join_non_nil(args, Value::to_string)),
    plain("toStrings", "a", |args| Ok(Value::strings(strings(args.value(0))))),
    plain("join", "sa", |args| ok(strings(args.value(1)).join(&args.text(0)))),
    plain("sortAlpha", "a", |args| {
        let is_slice = args.value(0).kind() == "slice";
        let mut sorted = if is_slice { strings(args.value(0)) } else { vec![args.text(0).into()] };
        sorted.sort();
        Ok(Value::strings(sorted))
    }),
    plain("splitList", "ss", |args| Ok(Value::strings(split(&args.text(1), &args.text(0), -1)))),
    plain("split", "ss", |args| numbered(split(&args.text(1), &args.text(0), -1))),
    plain("splitn", "sis", |args| numbered(split(&args.text(2), &args.text(0), args.int(1)))),
    plain("html", "a*", |args| ok(printed(args).chars().map(escape_html).collect::<String>())),
    plain("js", "a*", |args| ok(printed(args).chars().map(escape_js).collect::<String>())),
];

pub fn map_chars(args: &Arguments, change: fn(char) -> char) -> CallResult {
    ok(args.text(0).chars().map(change).collect::<String>())
}

/// Go leaves a letter such as ß, whose other case is two letters.
pub fn upper(c: char) -> char {
    if c.to_uppercase().len() == 1 { c.to_uppercase().next().unwrap_or(c) } else { c }
}

pub fn lower(c: char) -> char {
    if c.to_lowercase().len() == 1 { c.to_lowercase().next().unwrap_or(c) } else { c }
}

fn indent(args: &Arguments) -> Result<String, String> {
    let text = args.text(1);
    let pad = " ".repeat(args.count(0, text.matches('\n').count() + 1)?);
    Ok([&*pad, &text.replace('\n', &format!("\n{pad}"))].concat())
}

/// These count bytes, as Go does.
fn trunc(args: &Arguments) -> CallResult {
    let (bytes, count) = (args.bytes(1), args.int(0));
    let kept = count.unsigned_abs().min(bytes.len() as u64) as usize;
    Ok(Value::from_bytes(if count < 0 { &bytes[bytes.len() - kept..] } else { &bytes[..kept] }))
}

fn substr(args: &Arguments) -> CallResult {
    let (start, end, bytes) = (args.int(0), args.int(1), args.bytes(2));
    let end = if start >= 0 && (end < 0 || end > bytes.len() as i64) { bytes.len() as i64 } else { end };
    Ok(Value::from_bytes(subslice(bytes, start.max(0), end).ok_or("the range is outside the string")?))
}

fn join_non_nil(args: &Arguments, format: fn(&Value) -> String) -> CallResult {
    ok(args.all.iter().filter(|value| !value.is_nil()).map(format).collect::<Vec<_>>().join(" "))
}

fn strings(value: &Value) -> Vec<String> {
    let items = if let Value::List(items, _) = value { items } else { std::slice::from_ref(value) };
    items.iter().filter(|item| !item.is_nil()).map(|item| to_text(item).into()).collect()
}

/// Into at most `limit` parts, or all if that is negative. An empty separator splits into characters.
fn split(text: &str, separator: &str, limit: i64) -> Vec<String> {
    let limit = usize::try_from(limit).unwrap_or(usize::MAX);
    if !separator.is_empty() {
        return text.splitn(limit, separator).map(str::to_owned).collect();
    }
    let part =
        |((at, c), number): ((usize, char), usize)| if number == limit { text[at..].to_owned() } else { c.into() };
    text.char_indices().zip(1..=limit).map(part).collect()
}

fn numbered(parts: Vec<String>) -> CallResult {
    let entries = parts.into_iter().enumerate().map(|(index, part)| (format!("_{index}"), part.into()));
    Ok(Value::Map(Map::new(MapType::Strings, entries)))
}

/// What `html`, `js` and `urlquery` escape.
pub fn printed(args: &Arguments) -> String {
    if args.all.len() == 1 && args.value(0).is_nil() { "<no value>".to_owned() } else { print(args.all) }
}

fn escape_html(c: char) -> String {
    let entities = [('"', "&#34;"), ('\'', "&#39;"), ('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('\0', "\u{fffd}")];
    entities.into_iter().find(|(special, _)| *special == c).map_or_else(|| c.into(), |(_, entity)| entity.into())
}

fn escape_js(c: char) -> String {
    match c {
        '\\' | '\'' | '"' => format!("\\{c}"),
        _ if "<>&=".contains(c) || c.is_control() || c.is_whitespace() && c != ' ' => format!("\\u{:04X}", c as u32),
        _ => c.into(),
    }
}
