//! The limits that a schema states. Which rule reports one depends on whether it is confirmed.

use std::cell::RefCell;
use std::collections::HashMap;

use aileron_model::schema::{Bounds, Field, Format, Shape};
use regex_lite::Regex;
use serde_json::Value;

use super::{conditions, forms};
use crate::cursor::{Cursor, duplicates, lookup};
use crate::report::{Fix, Report};
use crate::spelling::{has_typo_of, one_of, suggestion};
use crate::walk::Visit;

/// A pattern that most resources meet, in words and as code, which is many times quicker.
struct CommonPattern {
    pattern: &'static str,
    help: &'static str,
    is_match: fn(&[u8]) -> bool,
}

const COMMON_PATTERNS: [CommonPattern; 3] = [
    CommonPattern {
        pattern: "^[a-z]([-a-z0-9]*[a-z0-9])?$",
        help: "use lower-case letters, digits and `-`, with a letter first and no `-` last",
        is_match: |text| {
            matches!(text, [b'a'..=b'z'] | [b'a'..=b'z', .., b'a'..=b'z' | b'0'..=b'9'])
                && text.iter().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
        },
    },
    CommonPattern {
        pattern: "^[-._a-zA-Z][-._a-zA-Z0-9]*$",
        help: "use letters, digits, `-`, `.` and `_`, with no digit first",
        is_match: |text| {
            text.first().is_some_and(|first| !first.is_ascii_digit())
                && text.iter().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_'))
        },
    },
    CommonPattern { pattern: "^/", help: "start it with `/`", is_match: |text| text.starts_with(b"/") },
];

pub fn check_choice(visit: &Visit, report: &mut Report) {
    let allowed = &visit.field.allowed;
    let Some(text) = visit.limited_text().filter(|text| !allowed.is_empty() && !allowed.contains(text)) else { return };
    let fix = allowed.iter().find(|choice| choice.eq_ignore_ascii_case(text)).map(|meant| Fix::respell(text, meant));
    let fix = fix.or_else(|| Fix::guess(text, crate::nearest(text, allowed.iter().copied())?));
    let message = format!("{} is not a choice for `{}`", visit.quoted(), visit.key);
    report.add(visit.at, message, suggestion(text, allowed)).fix(fix);
}

pub fn check_range(visit: &Visit, report: &mut Report) {
    let range = visit.field.range;
    if visit.at.number().is_some_and(|number| is_outside(number, range)) {
        report.add(visit.at, format!("{} cannot be {}", visit.subject(), visit.quoted()), format!("use {range}"));
    }
}

pub fn check_length(visit: &Visit, report: &mut Report) {
    let Field { length, count, .. } = *visit.field;
    let (size, bounds, unit) = match visit.at.value {
        // The platform counts as JavaScript does.
        Some(Value::String(text)) if length != Bounds::default() && visit.limited_text().is_some() => {
            (text.encode_utf16().count(), length, "characters")
        }
        Some(Value::Array(items)) => (items.len(), count, "items"),
        Some(Value::Object(entries)) => (entries.len(), count, "keys"),
        _ => return,
    };
    if is_outside(size as f64, bounds) {
        report.add(visit.at, format!("{} has {size} {unit}", visit.subject()), format!("use {bounds}"));
    }
}

fn is_outside(number: f64, bounds: Bounds) -> bool {
    bounds.min.is_some_and(|min| number < min) || bounds.max.is_some_and(|max| number > max)
}

pub fn check_pattern(visit: &Visit, report: &mut Report) {
    forms::check(visit, report);
    let (Some(pattern), Some(text)) = (visit.field.pattern, visit.limited_text()) else { return };
    let help = match COMMON_PATTERNS.iter().find(|common| common.pattern == pattern) {
        Some(common) if !(common.is_match)(text.as_bytes()) => common.help.to_owned(),
        None if !is_match(pattern, text) => format!("it must match `{pattern}`"),
        _ => return,
    };
    report.add(visit.at, format!("{} is not valid for `{}`", visit.quoted(), visit.key), help);
}

/// A test proves that every pattern compiles. Were one not to, it would let everything pass.
pub fn is_match(pattern: &'static str, text: &str) -> bool {
    thread_local!(static COMPILED: RefCell<HashMap<&'static str, Option<Regex>>> = RefCell::default());
    COMPILED.with_borrow_mut(|compiled| {
        let regex = compiled.entry(pattern).or_insert_with(|| Regex::new(pattern).ok());
        regex.as_ref().is_none_or(|regex| regex.is_match(text))
    })
}

pub fn check_required(visit: &Visit, report: &mut Report, is_ours: fn(&Field) -> bool) {
    let Shape::Object(fields) = &visit.field.shape else { return };
    let is_top = visit.key.is_empty();
    let Some(object) = visit.object() else { return };
    // A secret without data only says that the live one stays as it is.
    if is_top && visit.manifest.id.kind.has_secret_data && !visit.manifest.get("data").exists() {
        return;
    }
    let is_absent = |field: &Field| {
        lookup(object, field.name).is_none_or(Value::is_null)
            && !has_typo_of(
                field.name,
                object.keys().map(String::as_str).filter(|key| visit.field.known(key).is_none()),
            )
    };
    for field in fields {
        let may_be_required = field.required || !field.required_when.is_empty();
        if !may_be_required || !is_ours(field) || is_top && field.name == "name" || !is_absent(field) {
            continue;
        }
        let help = || format!("add `{}`: {}", field.name, lower_first(field.description));
        if field.required {
            report.add(visit.at, format!("`{}` is missing", field.name), help());
        } else if let Some(condition) = field.required_when.iter().find(|condition| conditions::holds(condition, visit))
        {
            report.add(visit.at, format!("`{}` is missing, and is needed when {condition}", field.name), help());
        }
    }
    if visit.field.one && is_ours(visit.field) && fields.iter().all(is_absent) {
        let names: Vec<&str> = fields.iter().map(|field| field.name).collect();
        report.add(visit.at, format!("{} has none of its fields", visit.subject()), format!("add {}", one_of(&names)));
    }
}

/// Empty text in a field that has no other limit to refuse it.
pub fn check_blank(visit: &Visit, report: &mut Report) {
    let Field { shape, blank, allowed, length, pattern, form, .. } = visit.field;
    let has_other_limit = || !allowed.is_empty() || length.min.is_some() || pattern.is_some() || form.is_some();
    if visit.at.is("") && !blank && matches!(shape, Shape::Text(Format::Plain | Format::Name(_))) && !has_other_limit()
    {
        report.add(visit.at, format!("{} is empty", visit.subject()), "give it a value, or leave it out");
    }
}

pub fn check_unique(visit: &Visit, report: &mut Report) {
    let field = visit.field;
    if !field.unique {
        return;
    }
    let identify =
        |item: &Cursor| if field.key.is_some() { field.key_of(item.value?) } else { Some(item.value?.to_string()) };
    for item in duplicates(visit.at.items(), identify) {
        match field.key.map(|key| (key, item.key(key))) {
            Some((key, at)) => {
                report.add(at, format!("an earlier item of `{}` has the same `{key}`", visit.key), "keep one")
            }
            None => report.add(item, format!("an earlier item of `{}` is the same", visit.key), "keep one"),
        };
    }
}

/// A description, to follow a colon. A first word such as `GB` keeps its capitals.
fn lower_first(description: &str) -> String {
    let mut text = description.trim_end_matches('.').to_owned();
    if text.as_bytes().get(1).is_some_and(|second| !second.is_ascii_uppercase())
        && let Some(first) = text.get_mut(..1)
    {
        first.make_ascii_lowercase();
    }
    text
}

#[cfg(test)]
mod tests {
    use aileron_model::kind::KINDS;

    use super::*;

    fn patterns(field: &'static Field) -> Vec<&'static str> {
        let inner = match &field.shape {
            Shape::Object(fields) | Shape::Variants { variants: fields, .. } => {
                fields.iter().flat_map(patterns).collect()
            }
            Shape::List(item) | Shape::Map(item) => patterns(item),
            _ => Vec::new(),
        };
        let forms = field.form.iter().chain(&field.key_form);
        let of_forms = forms.flat_map(|form| {
            assert!(form.pattern.or(form.not).is_some() || forms::built_in(form.name).is_some(), "{}", form.name);
            form.pattern.into_iter().chain(form.not)
        });
        inner.into_iter().chain(field.pattern).chain(of_forms).collect()
    }

    #[test]
    fn every_pattern_compiles_and_the_common_ones_are_in_use() {
        let all: Vec<&str> = KINDS.iter().flat_map(|kind| patterns(kind.schema())).collect();
        assert!(all.iter().all(|pattern| Regex::new(pattern).is_ok()));
        assert!(COMMON_PATTERNS.iter().all(|common| all.contains(&common.pattern)));
    }

    #[test]
    fn a_common_pattern_and_its_code_agree_on_every_short_text() {
        let pieces = ["", "a", "Z", "0", "-", "_", ".", "/", "é", "\n"];
        for number in 0..10_000 {
            let text: String = [1, 10, 100, 1000].map(|place| pieces[number / place % 10]).concat();
            for common in COMMON_PATTERNS {
                assert_eq!((common.is_match)(text.as_bytes()), is_match(common.pattern, &text), "{text:?}");
            }
        }
    }
}
