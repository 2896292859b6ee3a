//! Kubernetes' named formats. They accept what Kubernetes accepts, and word their complaints in their own way.

use super::{Function, function, is_digits, method, time, url};
use crate::error::{EvalError, Evaluated};
use crate::value::Value;

const LONGEST_LABEL: usize = 63;
const LONGEST_SUBDOMAIN: usize = 253;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    Label,
    Subdomain,
    /// A label that starts with a letter.
    Label1035,
    LabelPrefix,
    SubdomainPrefix,
    Label1035Prefix,
    QualifiedName,
    LabelValue,
    Uri,
    Uuid,
    Base64,
    Date,
    DateTime,
}

pub(super) const FUNCTIONS: &[Function] = &[
    function("format.dns1123Label", 0..=0, |_| Ok(Value::Format(Format::Label))),
    function("format.dns1123Subdomain", 0..=0, |_| Ok(Value::Format(Format::Subdomain))),
    function("format.dns1035Label", 0..=0, |_| Ok(Value::Format(Format::Label1035))),
    function("format.dns1123LabelPrefix", 0..=0, |_| Ok(Value::Format(Format::LabelPrefix))),
    function("format.dns1123SubdomainPrefix", 0..=0, |_| Ok(Value::Format(Format::SubdomainPrefix))),
    function("format.dns1035LabelPrefix", 0..=0, |_| Ok(Value::Format(Format::Label1035Prefix))),
    function("format.qualifiedName", 0..=0, |_| Ok(Value::Format(Format::QualifiedName))),
    function("format.labelValue", 0..=0, |_| Ok(Value::Format(Format::LabelValue))),
    function("format.uri", 0..=0, |_| Ok(Value::Format(Format::Uri))),
    function("format.uuid", 0..=0, |_| Ok(Value::Format(Format::Uuid))),
    function("format.byte", 0..=0, |_| Ok(Value::Format(Format::Base64))),
    function("format.date", 0..=0, |_| Ok(Value::Format(Format::Date))),
    function("format.datetime", 0..=0, |_| Ok(Value::Format(Format::DateTime))),
    function("format.named", 1..=1, named),
    method("validate", 1..=1, |call| {
        let Value::Format(format) = call.value(0)? else { return Err(EvalError::WrongType) };
        let complaints = format.complaints(call.text(1)?);
        Ok(if complaints.is_empty() { None } else { Some(Value::from_iter(complaints)) }.into())
    }),
];

fn named(call: &super::Call) -> Evaluated {
    let name = format!("format.{}", call.text(0)?);
    let maker = FUNCTIONS.iter().find(|function| function.fits(&name, false, 0));
    Ok(maker.map(|maker| (maker.run)(call)).transpose()?.into())
}

impl Format {
    fn complaints(self, text: &str) -> Vec<String> {
        const LABEL: &str = "lower-case letters, digits and `-`, with no `-` at either end";
        match self {
            Format::Label => check(text, LONGEST_LABEL, is_label(text), LABEL),
            Format::Label1035 => {
                let fits = is_label(text) && text.starts_with(|c: char| c.is_ascii_alphabetic());
                check(text, LONGEST_LABEL, fits, &format!("{LABEL} and a letter first"))
            }
            Format::Subdomain => {
                check(text, LONGEST_SUBDOMAIN, text.split('.').all(is_label), &format!("{LABEL} or beside a dot"))
            }
            Format::LabelPrefix => Format::Label.complaints(&completed(text)),
            Format::Label1035Prefix => Format::Label1035.complaints(&completed(text)),
            Format::SubdomainPrefix => Format::Subdomain.complaints(&completed(text)),
            Format::QualifiedName => qualified_name(text),
            Format::LabelValue if text.is_empty() => Vec::new(),
            Format::LabelValue => name(text),
            Format::Uri => check(text, usize::MAX, url::is_url(text), "a URL or an absolute path"),
            Format::Uuid => check(text, usize::MAX, is_uuid(text), "a UUID"),
            Format::Base64 => check(text, usize::MAX, is_base64(text), "base64"),
            Format::Date => check(text, usize::MAX, time::parse_date(text).is_some(), "a date such as 2030-01-31"),
            Format::DateTime => check(text, usize::MAX, is_date_time(text), "a time such as 2030-01-31T12:00:00Z"),
        }
    }
}

fn check(text: &str, longest: usize, fits: bool, expected: &str) -> Vec<String> {
    let length = (text.len() > longest).then(|| format!("expected at most {longest} characters"));
    length.into_iter().chain((!fits).then(|| format!("expected {expected}"))).collect()
}

fn is_label(text: &str) -> bool {
    is_word(text, "-") && !text.contains(|c: char| c.is_ascii_uppercase())
}

/// Letters and digits, with `marks` only between them.
fn is_word(text: &str, marks: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric();
    text.starts_with(is_plain) && text.ends_with(is_plain) && text.chars().all(|c| is_plain(c) || marks.contains(c))
}

/// A prefix may end in a dash, since more will follow. Kubernetes then does not look at the byte before it either.
fn completed(prefix: &str) -> String {
    match prefix.as_bytes() {
        [start @ .., _, b'-'] => format!("{}a", String::from_utf8_lossy(start)),
        _ => prefix.to_owned(),
    }
}

fn name(text: &str) -> Vec<String> {
    check(text, LONGEST_LABEL, is_word(text, "-_."), "letters and digits, with `-`, `_` and `.` only between them")
}

fn qualified_name(text: &str) -> Vec<String> {
    let (mut complaints, rest) = match text.split_once('/') {
        Some((_, rest)) if rest.contains('/') => return vec!["expected one `/` at most".to_owned()],
        Some((prefix, rest)) => {
            (Format::Subdomain.complaints(prefix).iter().map(|why| format!("before the `/`, {why}")).collect(), rest)
        }
        None => (Vec::new(), text),
    };
    if rest.is_empty() {
        complaints.push("expected a name".to_owned());
    }
    [complaints, name(rest)].concat()
}

/// Each of its dashes may be left out.
fn is_uuid(mut text: &str) -> bool {
    for length in [8, 4, 4, 4, 12] {
        let Some((group, rest)) = text.split_at_checked(length) else { return false };
        if !group.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return false;
        }
        text = rest.strip_prefix('-').filter(|_| length != 12).unwrap_or(rest);
    }
    text.is_empty()
}

fn is_base64(text: &str) -> bool {
    let digits = text.trim_end_matches('=');
    let is_whole = !text.is_empty() && text.len().is_multiple_of(4) && text.len() - digits.len() <= 2;
    is_whole && digits.chars().all(|c| c.is_ascii_alphanumeric() || "+/".contains(c))
}

/// Looser than `timestamp`: letter case does not count, any character may stand for the point, and any digits may
/// make the offset.
fn is_date_time(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let mut parts = text.split('t');
    let (date, rest) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let Some((clock, rest)) = rest.split_at_checked(8) else { return false };
    let fraction = rest.strip_suffix('z').or_else(|| {
        let (fraction, offset) = rest.rsplit_once(['+', '-'])?;
        are_pairs(offset, &["99", "99"]).then_some(fraction)
    });
    let is_fraction = |text: &str| {
        text.is_empty()
            || text.strip_prefix(|c| c != '\n').is_some_and(|digits| !digits.is_empty() && is_digits(digits))
    };
    time::parse_date(date).is_some() && are_pairs(clock, &["23", "59", "59"]) && fraction.is_some_and(is_fraction)
}

/// Pairs of digits with colons between them, each no more than its limit.
fn are_pairs(text: &str, limits: &[&str]) -> bool {
    let fits = |(pair, limit): (&str, &&str)| pair.len() == 2 && is_digits(pair) && pair <= *limit;
    text.split(':').count() == limits.len() && text.split(':').zip(limits).all(fits)
}
