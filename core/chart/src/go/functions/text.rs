//! Strings.

use super::{Arguments, Function, Returned, ok, plain, to_text, within_limit};
use crate::go::format::print;
use crate::go::literal::quote;
use crate::go::value::{Map, Sort, Value};

pub static ALL: &[Function] = &[
    plain("upper", "s", |it| ok(it.text(0).chars().map(|c| one_for_one(c, c.to_uppercase())).collect::<String>())),
    plain("lower", "s", |it| ok(it.text(0).chars().map(|c| one_for_one(c, c.to_lowercase())).collect::<String>())),
    plain("trim", "s", |it| ok(it.text(0).trim())),
    plain("trimAll trimall", "ss", |it| ok(it.text(1).trim_matches(|c| it.text(0).contains(c)))),
    plain("trimPrefix", "ss", |it| ok(it.text(1).strip_prefix(&*it.text(0)).unwrap_or(&it.text(1)))),
    plain("trimSuffix", "ss", |it| ok(it.text(1).strip_suffix(&*it.text(0)).unwrap_or(&it.text(1)))),
    plain("nospace", "s", |it| ok(it.text(0).replace(char::is_whitespace, ""))),
    plain("contains", "ss", |it| ok(it.text(1).contains(&*it.text(0)))),
    plain("hasPrefix", "ss", |it| ok(it.text(1).starts_with(&*it.text(0)))),
    plain("hasSuffix", "ss", |it| ok(it.text(1).ends_with(&*it.text(0)))),
    plain("replace", "sss", |it| {
        within_limit(it.text(2).matches(&*it.text(0)).count() as u64, it.text(1).len())?;
        ok(it.text(2).replace(&*it.text(0), &it.text(1)))
    }),
    plain("repeat", "is", |it| ok(it.text(1).repeat(it.count(0, it.text(1).len())?))),
    plain("indent", "is", |it| ok(indent(it)?)),
    plain("nindent", "is", |it| ok(format!("\n{}", indent(it)?))),
    plain("trunc", "is", trunc),
    plain("substr", "iis", substr),
    plain("plural", "ssi", |it| Ok(it.value(usize::from(it.int(2) != 1)).clone())),
    plain("toString", "a", |it| ok(&*it.text(0))),
    plain("quote", "a*", |it| each_set(it, |value| quote(&to_text(value)))),
    plain("squote", "a*", |it| each_set(it, |value| format!("'{value}'"))),
    plain("cat", "a*", |it| each_set(it, Value::to_string)),
    plain("toStrings", "a", |it| Ok(Value::texts(texts(it.value(0))))),
    plain("join", "sa", |it| ok(texts(it.value(1)).join(&it.text(0)))),
    plain("sortAlpha", "a", |it| {
        let mut sorted = if it.value(0).kind() == "slice" { texts(it.value(0)) } else { vec![it.text(0).into()] };
        sorted.sort();
        Ok(Value::texts(sorted))
    }),
    plain("splitList", "ss", |it| Ok(Value::texts(split(&it.text(1), &it.text(0), -1)))),
    plain("split", "ss", |it| numbered(split(&it.text(1), &it.text(0), -1))),
    plain("splitn", "sis", |it| numbered(split(&it.text(2), &it.text(0), it.int(1)))),
    plain("html", "a*", |it| escaped(it, html)),
    plain("js", "a*", |it| escaped(it, js)),
    plain("urlquery", "a*", |it| escaped(it, url_query)),
];

/// Go leaves a letter such as ß, whose other case is two letters.
pub fn one_for_one(c: char, mut other_case: impl ExactSizeIterator<Item = char>) -> char {
    if other_case.len() == 1 { other_case.next().unwrap_or(c) } else { c }
}

fn indent(it: &Arguments) -> Result<String, String> {
    let text = it.text(1);
    let pad = " ".repeat(it.count(0, text.matches('\n').count() + 1)?);
    Ok([&*pad, &text.replace('\n', &format!("\n{pad}"))].concat())
}

/// These count bytes, as Go does.
fn trunc(it: &Arguments) -> Returned {
    let (bytes, count) = (it.bytes(1), it.int(0));
    let kept = count.unsigned_abs().min(bytes.len() as u64) as usize;
    Ok(Value::of_bytes(if count < 0 { &bytes[bytes.len() - kept..] } else { &bytes[..kept] }))
}

fn substr(it: &Arguments) -> Returned {
    let (start, end, bytes) = (it.int(0), it.int(1), it.bytes(2));
    let end = if start >= 0 && (end < 0 || end > bytes.len() as i64) { bytes.len() as i64 } else { end };
    let range = usize::try_from(start.max(0)).ok().zip(usize::try_from(end).ok());
    range
        .and_then(|(start, end)| bytes.get(start..end))
        .map(Value::of_bytes)
        .ok_or("the range is outside the string".into())
}

fn each_set(it: &Arguments, spell: fn(&Value) -> String) -> Returned {
    ok(it.all.iter().filter(|value| !value.is_nil()).map(spell).collect::<Vec<_>>().join(" "))
}

fn texts(value: &Value) -> Vec<String> {
    let items = if let Value::List(items, _) = value { items } else { std::slice::from_ref(value) };
    items.iter().filter(|item| !item.is_nil()).map(|item| to_text(item).into()).collect()
}

/// Into at most `most` parts, or all if that is negative. An empty separator splits into characters.
fn split(text: &str, separator: &str, most: i64) -> Vec<String> {
    let most = usize::try_from(most).unwrap_or(usize::MAX);
    if !separator.is_empty() {
        return text.splitn(most, separator).map(str::to_owned).collect();
    }
    let part =
        |(index, (at, c)): (usize, (usize, char))| if index + 1 == most { text[at..].to_owned() } else { c.into() };
    text.char_indices().take(most).enumerate().map(part).collect()
}

fn numbered(parts: Vec<String>) -> Returned {
    Ok(Value::Map(Map::of(Sort::Texts, parts.into_iter().enumerate().map(|(at, it)| (format!("_{at}"), it.into())))))
}

fn escaped(it: &Arguments, escape: fn(char) -> Option<String>) -> Returned {
    let text = if it.all.len() == 1 && it.value(0).is_nil() { "<no value>".to_owned() } else { print(it.all) };
    ok(text.chars().map(|c| escape(c).unwrap_or_else(|| c.into())).collect::<String>())
}

fn html(c: char) -> Option<String> {
    let entities = [('"', "&#34;"), ('\'', "&#39;"), ('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('\0', "\u{fffd}")];
    entities.into_iter().find_map(|(special, entity)| (special == c).then(|| entity.to_owned()))
}

fn js(c: char) -> Option<String> {
    match c {
        '\\' | '\'' | '"' => Some(format!("\\{c}")),
        _ => ("<>&=".contains(c) || c.is_control() || c.is_whitespace() && c != ' ')
            .then(|| format!("\\u{:04X}", c as u32)),
    }
}

fn url_query(c: char) -> Option<String> {
    match c {
        ' ' => Some("+".to_owned()),
        _ if c.is_ascii_alphanumeric() || "-_.~".contains(c) => None,
        _ => Some(c.to_string().bytes().map(|byte| format!("%{byte:02X}")).collect()),
    }
}
