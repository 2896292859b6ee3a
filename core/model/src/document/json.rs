//! The two things that JSON files hold and YAML does not: several values in a row, and surrogate pairs.

use std::borrow::Cow;

use serde::de::IgnoredAny;

use super::Position;

/// On the line of this marker a `[` or `{` cannot start a key, so the parser need not hold all of it to find out.
pub const MARKER: &str = "--- ";

/// If all of `text` is JSON: each value as YAML after a [`MARKER`], with where the value starts.
pub fn values(text: &str) -> Option<Vec<(Position, String)>> {
    if !text.trim_start().starts_with(['{', '[']) {
        return None;
    }
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let (mut values, mut offset, mut position) = (Vec::new(), 0, Position::START);
    while let Some(parsed) = stream.next() {
        parsed.ok()?;
        let chunk = text.get(offset..stream.byte_offset())?;
        let (space, value) = chunk.split_at(chunk.len() - chunk.trim_start().len());
        values.push((position.after(space), format!("{MARKER}{}", join_surrogates(value))));
        (offset, position) = (stream.byte_offset(), position.after(chunk));
    }
    Some(values)
}

pub fn may_have_surrogates(json: &str) -> bool {
    json.contains("\\ud") || json.contains("\\uD")
}

/// Rewrites `\ud83d\ude00` as `\U0001F600`.
fn join_surrogates(json: &str) -> Cow<'_, str> {
    if !may_have_surrogates(json) {
        return json.into();
    }
    let unit = |text: &str, at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let pair = |text: &str| char::decode_utf16([unit(text, 0)?, unit(text, 6)?]).next()?.ok();
    let (mut yaml, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(backslash) = rest.find('\\') {
        yaml.push_str(&rest[..backslash]);
        rest = &rest[backslash..];
        match pair(rest).filter(|c| c.len_utf16() == 2) {
            Some(c) => {
                yaml.push_str(&format!("\\U{:08X}", u32::from(c)));
                rest = &rest[12..];
            }
            None => {
                let (escape, after) = rest.split_at_checked(2).unwrap_or((rest, ""));
                yaml.push_str(escape);
                rest = after;
            }
        }
    }
    (yaml + rest).into()
}
