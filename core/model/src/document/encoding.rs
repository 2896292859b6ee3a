//! Bytes to text.

use std::borrow::Cow;

use super::{Cause, DocumentError, Position};

/// Decodes UTF-8, or UTF-16 as PowerShell's `>` writes it. Nothing is guessed or replaced.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, DocumentError> {
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => Cow::Owned(utf16(rest, u16::from_le_bytes)?),
        [0xFE, 0xFF, rest @ ..] => Cow::Owned(utf16(rest, u16::from_be_bytes)?),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => Cow::Borrowed(
            str::from_utf8(rest)
                .map_err(|error| invalid_after(&String::from_utf8_lossy(&rest[..error.valid_up_to()])))?,
        ),
    };
    // The parser takes NUL for the end of the file, and would drop the rest in silence.
    if let Some((before, _)) = text.split_once('\0') {
        return Err(invalid_after(before));
    }
    // Files joined with `cat` bring their byte order marks along.
    Ok(if text.contains("\n\u{feff}") { text.replace("\n\u{feff}", "\n").into() } else { text })
}

/// `text` in the encoding that `original` has.
pub fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    let marked = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
    match original {
        [0xFF, 0xFE, ..] => marked().flat_map(u16::to_le_bytes).collect(),
        [0xFE, 0xFF, ..] => marked().flat_map(u16::to_be_bytes).collect(),
        [0xEF, 0xBB, 0xBF, ..] => format!("\u{feff}{text}").into(),
        _ => text.into(),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, DocumentError> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(decoded.map_err(|_| invalid_after(&text))?);
    }
    if odd_byte.is_empty() { Ok(text) } else { Err(invalid_after(&text)) }
}

fn invalid_after(valid: &str) -> DocumentError {
    Cause::Encoding.at(Position::START.after(valid))
}
