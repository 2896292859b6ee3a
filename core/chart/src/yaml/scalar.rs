//! How Helm quotes a string in YAML.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::resolve::Scalar;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// `toYaml`.
    Plain,
    /// `toYamlPretty`, which indents lists and folds no line.
    Pretty,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    Plain,
    Single,
    Double,
    Literal,
}

pub fn quoting(text: &str, style: Style, is_key: bool) -> Quoting {
    let has_special = text.chars().any(|c| !is_printable(c) && (c != '\t' || style == Style::Plain));
    if text.contains('\n') {
        let fits_a_block = !is_key && !has_special && !text.ends_with(' ') && !text.contains(" \n");
        return if fits_a_block { Quoting::Literal } else { Quoting::Double };
    }
    if has_special || text.contains('\t') || !matches!(Scalar::plain(text), Scalar::Text(_)) || is_time(text) {
        return Quoting::Double;
    }
    let stands_alone = |c| text.strip_prefix(c).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '));
    let looks_like_syntax = text.starts_with(|c| " #,[]{}&*!|>'\"%@`".contains(c))
        || ['-', '?', ':'].into_iter().any(stands_alone)
        || ["---", "..."].iter().any(|marker| text.starts_with(marker))
        || [": ", " #"].iter().any(|mark| text.contains(mark))
        || text.ends_with([' ', ':']);
    if looks_like_syntax { Quoting::Single } else { Quoting::Plain }
}

fn is_printable(c: char) -> bool {
    matches!(c, '\n' | ' '..='~' | '\u{a0}'..='\u{2027}' | '\u{202a}'..='\u{fefe}' | '\u{ff00}'..='\u{fffd}')
}

/// A date, or a number in base 60.
fn is_time(text: &str) -> bool {
    static TIME: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let (date, clock) = (r"\d{4}-(0?[1-9]|1[0-2])-(0?[1-9]|[12]\d|3[01])", r"\d\d?:\d\d?:\d\d?(\.\d+)?");
        let sexagesimal = r"[-+]?\d[\d_]*(:[0-5]?\d)+(\.[\d_]*)?";
        Regex::new(&format!(r"^({date}([Tt]{clock}(Z|[-+]\d\d:\d\d)| {clock})?|{sexagesimal})$")).ok()
    });
    text.starts_with(|c: char| c.is_ascii_digit() || "+-".contains(c))
        && text[1..].contains(['-', ':'])
        && TIME.as_ref().is_some_and(|pattern| pattern.is_match(text))
}

/// A character between double quotes.
pub fn escaped(c: char) -> String {
    let named = "\0\x07\x08\t\n\x0b\x0c\r\x1b\"\\\u{85}\u{2028}\u{2029}".chars().zip("0abtnvfre\"\\NLP".chars());
    match (named.into_iter().find(|(special, _)| *special == c), c as u32) {
        (Some((_, name)), _) => format!("\\{name}"),
        _ if is_printable(c) => c.into(),
        (_, code @ ..=0xff) => format!("\\x{code:02X}"),
        (_, code @ ..=0xffff) => format!("\\u{code:04X}"),
        (_, code) => format!("\\U{code:08X}"),
    }
}
