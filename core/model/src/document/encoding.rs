//! Bytes to text.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

use super::{Cause, DocumentError, MAX_FILE_BYTES, Position};

/// The text of a file: UTF-8, which is borrowed, or UTF-16 as PowerShell's `>` writes it. Nothing is guessed or
/// replaced.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, DocumentError> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(Cause::TooLarge.at(Position::START));
    }
    let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let body = &bytes[mark_length..];
    let Some(text) = encoding.decode_without_bom_handling_and_without_replacement(body) else {
        return Err(invalid_after(&valid_prefix(encoding, body)));
    };
    // No YAML has a NUL, but UTF-16 without its mark does.
    if let Some(nul) = memchr::memchr(0, text.as_bytes()) {
        return Err(invalid_after(&text[..nul]));
    }
    // Files joined with `cat` bring their byte order marks along.
    let is_joined = memchr::memmem::find(text.as_bytes(), "\n\u{feff}".as_bytes()).is_some();
    Ok(if is_joined { text.replace("\n\u{feff}", "\n").into() } else { text })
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

/// The text before the first malformed byte.
fn valid_prefix(encoding: &'static Encoding, bytes: &[u8]) -> String {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let mut text = String::with_capacity(decoder.max_utf8_buffer_length_without_replacement(bytes.len()).unwrap_or(0));
    _ = decoder.decode_to_string_without_replacement(bytes, &mut text, true);
    text
}

fn invalid_after(valid: &str) -> DocumentError {
    Cause::Encoding.at(Position::START.after(valid))
}
