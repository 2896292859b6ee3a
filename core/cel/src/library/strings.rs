//! Strings. Positions count characters, and not bytes.

use super::{Call, Function, function, interpolation, method, usable};
use crate::error::{EvalError, Evaluated};
use crate::value::Value;

pub(super) const FUNCTIONS: &[Function] = &[
    function("size", 1..=1, size),
    method("size", 0..=0, size),
    method("contains", 1..=1, |call| Ok(call.text(0)?.contains(call.text(1)?).into())),
    method("startsWith", 1..=1, |call| Ok(call.text(0)?.starts_with(call.text(1)?).into())),
    method("endsWith", 1..=1, |call| Ok(call.text(0)?.ends_with(call.text(1)?).into())),
    method("lowerAscii", 0..=0, |call| Ok(call.text(0)?.to_ascii_lowercase().into())),
    method("upperAscii", 0..=0, |call| Ok(call.text(0)?.to_ascii_uppercase().into())),
    method("trim", 0..=0, |call| Ok(call.text(0)?.trim().into())),
    method("reverse", 0..=0, |call| Ok(String::from_iter(call.text(0)?.chars().rev()).into())),
    method("charAt", 1..=1, char_at),
    method("substring", 1..=2, substring),
    method("indexOf", 1..=2, index_of),
    method("lastIndexOf", 1..=2, last_index_of),
    method("replace", 2..=3, replace),
    method("split", 1..=2, split),
    method("join", 0..=1, join),
    method("format", 1..=1, |call| interpolation::format(call.text(0)?, call.list(1)?, call.budget).map(Value::from)),
    function("strings.quote", 1..=1, |call| Ok(interpolation::quote(call.text(0)?, |_| true).into())),
];

fn size(call: &Call) -> Evaluated {
    let size = match call.value(0)? {
        Value::String(text) => text.chars().count(),
        Value::Bytes(bytes) => bytes.len(),
        Value::List(items) => items.len(),
        Value::Map(map) => map.entries()?.len(),
        _ => return Err(EvalError::WrongType),
    };
    Ok(size.into())
}

/// The offset in bytes of a position, which may be the end.
fn offset(text: &str, position: i64) -> Option<usize> {
    text.char_indices().map(|(offset, _)| offset).chain([text.len()]).nth(position.try_into().ok()?)
}

fn position(text: &str, offset: Option<usize>) -> Value {
    offset.map_or(Value::Int(-1), |offset| text[..offset].chars().count().into())
}

fn char_at(call: &Call) -> Evaluated {
    let text = call.text(0)?;
    usable(offset(text, call.int(1)?).map(|start| String::from_iter(text[start..].chars().next())))
}

fn substring(call: &Call) -> Evaluated {
    let text = call.text(0)?;
    let start = offset(text, call.int(1)?);
    let end = call.int_if_given(2)?.map_or(Some(text.len()), |end| offset(text, end));
    usable(start.zip(end).and_then(|(start, end)| text.get(start..end)))
}

fn index_of(call: &Call) -> Evaluated {
    let (text, part, from) = (call.text(0)?, call.text(1)?, call.int_if_given(2)?.unwrap_or(0));
    match from {
        _ if part.is_empty() => Ok(from.into()),
        ..0 => Err(EvalError::Unusable),
        _ => Ok(position(text, offset(text, from).and_then(|start| Some(start + text[start..].find(part)?)))),
    }
}

fn last_index_of(call: &Call) -> Evaluated {
    let (text, part) = (call.text(0)?, call.text(1)?);
    let found = match call.int_if_given(2)? {
        None => text.rfind(part),
        Some(from) if part.is_empty() => return Ok(from.into()),
        Some(..0) => return Err(EvalError::Unusable),
        Some(from) => offset(text, from)
            .filter(|start| *start < text.len())
            .and_then(|start| text[..text.floor_char_boundary(start + part.len())].rfind(part)),
    };
    Ok(position(text, found))
}

fn replace(call: &Call) -> Evaluated {
    let (text, old, new, limit) = (call.text(0)?, call.text(1)?, call.text(2)?, call.limit(3)?);
    let count = text.matches(old).take(limit).count();
    call.budget.spend(count)?;
    call.budget.spend_on_bytes(count.saturating_mul(new.len()))?;
    Ok(text.replacen(old, new, limit).into())
}

fn split(call: &Call) -> Evaluated {
    let (text, separator, limit) = (call.text(0)?, call.text(1)?, call.limit(2)?);
    if !separator.is_empty() {
        return call.pieces(text.splitn(limit, separator));
    }
    let characters = text.char_indices().take(limit).enumerate();
    call.pieces(characters.map(|(index, (start, character))| {
        if index + 1 == limit { &text[start..] } else { &text[start..start + character.len_utf8()] }
    }))
}

fn join(call: &Call) -> Evaluated {
    let separator = if call.operands.len() > 1 { call.text(1)? } else { "" };
    let mut parts = Vec::new();
    for item in call.list(0)? {
        let Value::String(part) = item else { return Err(EvalError::Unusable) };
        call.budget.spend_on_bytes(part.len() + separator.len())?;
        parts.push(&**part);
    }
    Ok(parts.join(separator).into())
}
