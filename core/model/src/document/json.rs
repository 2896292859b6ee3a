//! The one thing that JSON files hold and YAML does not: several values in a row.

use serde::de::IgnoredAny;

use super::Position;

/// If all of `text` is JSON: each value, with where it starts.
pub fn values(text: &str) -> Option<Vec<(Position, &str)>> {
    if !text.trim_start().starts_with(['{', '[']) {
        return None;
    }
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let (mut values, mut offset, mut position) = (Vec::new(), 0, Position::START);
    while let Some(parsed) = stream.next() {
        parsed.ok()?;
        let chunk = text.get(offset..stream.byte_offset())?;
        let (space, value) = chunk.split_at(chunk.len() - chunk.trim_start().len());
        let previous = values.last().map_or("", |(_, value)| *value);
        (offset, position) = (stream.byte_offset(), position.after(previous).after(space));
        values.push((position, value));
    }
    Some(values)
}
