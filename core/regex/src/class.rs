//! Reads what matches one character: escapes, named classes and classes in brackets.

use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

use crate::error::{Error, ErrorKind};
use crate::parse::{between, eat, take};
use crate::tree::Kind;
use crate::unicode::Tables;

/// How classes are read.
#[derive(Clone, Copy)]
pub struct Mode {
    pub ignores_case: bool,
    pub tables: &'static Tables,
}

pub fn dot(takes_newline: bool) -> ClassUnicode {
    negated_if(true, from_pairs(if takes_newline { "" } else { "\n\n" }))
}

pub fn single(code: u32, mode: Mode) -> Kind {
    match char::from_u32(code) {
        Some(c) if !mode.ignores_case => Kind::Char(c),
        _ => Kind::Class(folded(ClassUnicode::new(range(code, code)), mode)),
    }
}

/// Reads on from the `[` at `start`. `last_posix_end` is how far from the end of the pattern its last `:]` is.
pub fn bracketed(
    start: &str,
    rest: &mut &str,
    mode: Mode,
    last_posix_end: Option<usize>,
) -> Result<ClassUnicode, Error> {
    let is_negated = eat(rest, "^");
    let (mut ranges, mut named, first) = (Vec::new(), ClassUnicode::empty(), rest.len());
    while rest.len() == first || !eat(rest, "]") {
        let item = *rest;
        if let Some(inside) = item.strip_prefix("[:")
            && last_posix_end.is_some_and(|distance| distance <= inside.len())
            && let Some((name, after)) = inside.split_once(":]")
        {
            *rest = after;
            let pairs = posix(name.strip_prefix('^').unwrap_or(name));
            let pairs = pairs.ok_or_else(|| ErrorKind::InvalidRange.at(between(item, after)))?;
            named.union(&negated_if(name.starts_with('^'), folded(from_pairs(pairs), mode)));
            continue;
        }
        if let Some(mut after) = item.strip_prefix('\\')
            && let Some(class) = escaped_class(item, &mut after, mode)?
        {
            *rest = after;
            named.union(&class);
            continue;
        }
        let low = member(start, rest)?;
        let is_range = rest.len() > 1 && !rest.starts_with("-]") && eat(rest, "-");
        let high = if is_range { member(start, rest)? } else { low };
        if high < low {
            return Err(ErrorKind::InvalidRange.at(between(item, rest)));
        }
        ranges.extend(range(low, high));
    }
    named.union(&folded(ClassUnicode::new(ranges), mode));
    Ok(negated_if(is_negated, named))
}

fn member(class: &str, rest: &mut &str) -> Result<u32, Error> {
    let start = *rest;
    match take(rest) {
        Some('\\') => escaped_char(start, rest),
        Some(c) => Ok(c.into()),
        None => Err(ErrorKind::UnclosedClass.at(class)),
    }
}

/// Reads on from the `\` at `start`, to the end of one character's code.
pub fn escaped_char(start: &str, rest: &mut &str) -> Result<u32, Error> {
    let code = match take(rest).ok_or_else(|| ErrorKind::TrailingBackslash.at(""))? {
        first @ '0'..='7' => {
            let more = rest.bytes().take(2).take_while(|byte| (b'0'..=b'7').contains(byte)).count();
            *rest = &rest[more..];
            // One digit alone would be a back-reference.
            u32::from_str_radix(&between(start, rest)[1..], 8).ok().filter(|_| first == '0' || more > 0)
        }
        'x' => hexadecimal(rest),
        'a' => Some(7),
        't' => Some(9),
        'n' => Some(10),
        'v' => Some(11),
        'f' => Some(12),
        'r' => Some(13),
        c => (c.is_ascii() && !c.is_ascii_alphanumeric()).then_some(c.into()),
    };
    code.ok_or_else(|| ErrorKind::InvalidEscape.at(between(start, rest)))
}

fn hexadecimal(rest: &mut &str) -> Option<u32> {
    if !eat(rest, "{") {
        let (high, low) = (take(rest)?, take(rest)?);
        return Some(high.to_digit(16)? * 16 + low.to_digit(16)?);
    }
    let mut code = take(rest)?.to_digit(16)?;
    while code <= char::MAX.into() {
        if eat(rest, "}") {
            return Some(code);
        }
        code = code * 16 + take(rest)?.to_digit(16)?;
    }
    None
}

/// Reads on from the `\` at `start`, if it begins a class such as `\d` or `\p{Greek}`.
pub fn escaped_class(start: &str, rest: &mut &str, mode: Mode) -> Result<Option<ClassUnicode>, Error> {
    let mut after = *rest;
    let Some(letter) = take(&mut after) else { return Ok(None) };
    let mut is_negated = letter.is_ascii_uppercase();
    let class = match letter.to_ascii_lowercase() {
        'd' => from_pairs("09"),
        's' => from_pairs("\t\n\x0c\r  "),
        'w' => from_pairs("09AZ__az"),
        'p' => {
            let mut name = after;
            if take(&mut after) == Some('{') {
                (name, after) = after.split_once('}').ok_or_else(|| ErrorKind::InvalidRange.at(start))?;
            } else {
                name = between(name, after);
            }
            is_negated ^= eat(&mut name, "^");
            (mode.tables.class)(name).ok_or_else(|| ErrorKind::InvalidRange.at(between(start, after)))?
        }
        _ => return Ok(None),
    };
    *rest = after;
    Ok(Some(negated_if(is_negated, folded(class, mode))))
}

fn posix(name: &str) -> Option<&'static str> {
    Some(match name {
        "alnum" => "09AZaz",
        "alpha" => "AZaz",
        "ascii" => "\0\x7f",
        "blank" => "\t\t  ",
        "cntrl" => "\0\x1f\x7f\x7f",
        "digit" => "09",
        "graph" => "!~",
        "lower" => "az",
        "print" => " ~",
        "punct" => "!/:@[`{~",
        "space" => "\t\r  ",
        "upper" => "AZ",
        "word" => "09AZ__az",
        "xdigit" => "09AFaf",
        _ => return None,
    })
}

/// Each two characters are the ends of a range.
fn from_pairs(pairs: &str) -> ClassUnicode {
    let mut ends = pairs.chars();
    ClassUnicode::new(std::iter::from_fn(|| Some(ClassUnicodeRange::new(ends.next()?, ends.next()?))))
}

/// A pattern may name surrogates, though no text has any.
fn range(low: u32, high: u32) -> Option<ClassUnicodeRange> {
    let (low, high) = (char::from_u32(low).unwrap_or('\u{e000}'), char::from_u32(high).unwrap_or('\u{d7ff}'));
    (low <= high).then(|| ClassUnicodeRange::new(low, high))
}

fn folded(mut class: ClassUnicode, mode: Mode) -> ClassUnicode {
    if mode.ignores_case {
        mode.tables.fold(&mut class);
    }
    class
}

fn negated_if(is_negated: bool, mut class: ClassUnicode) -> ClassUnicode {
    if is_negated {
        class.negate();
    }
    class
}
