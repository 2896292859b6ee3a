//! Base 64 and base 32. Go passes over line breaks and spare bits, and Sprig gives its complaint as the result.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::prelude::BASE64_STANDARD;
use data_encoding::BASE32;

use super::{CallResult, Function, ok, plain};

pub static ALL: &[Function] = &[
    plain("b64enc", "s", |args| ok(BASE64_STANDARD.encode(args.bytes(0)))),
    plain("b64dec", "s", |args| or_complaint(decode_base64(args.bytes(0)), "base64")),
    plain("b32enc", "s", |args| ok(BASE32.encode(args.bytes(0)))),
    plain("b32dec", "s", |args| or_complaint(decode_base32(args.bytes(0)), "base32")),
];

fn or_complaint(decoded: Result<Vec<u8>, usize>, encoding: &str) -> CallResult {
    ok(decoded.unwrap_or_else(|at| format!("illegal {encoding} data at input byte {at}").into()))
}

fn is_kept(byte: &u8) -> bool {
    !matches!(byte, b'\r' | b'\n')
}

/// The error is the place that Go blames.
pub fn decode_base64(text: &[u8]) -> Result<Vec<u8>, usize> {
    const CONFIG: GeneralPurposeConfig = GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::RequireNone);
    let end = text.iter().position(|byte| is_kept(byte) && !byte.is_ascii_alphanumeric() && !b"+/".contains(byte));
    let end = end.unwrap_or(text.len());
    let digits: Vec<u8> = text[..end].iter().copied().filter(is_kept).collect();
    let after: Vec<(usize, u8)> =
        (end..).zip(text[end..].iter().copied()).filter(|(_, byte)| is_kept(byte)).take(3).collect();
    match (digits.len() % 4, &after[..]) {
        (0, []) | (2, [(_, b'='), (_, b'=')]) | (3, [(_, b'=')]) => {}
        (spare, []) => return Err(text.len() - spare),
        (2, [(_, b'=')]) => return Err(text.len()),
        (2, [(_, b'='), (_, b'='), (at, _)]) | (3, [(_, b'='), (at, _), ..]) => return Err(*at),
        (2, [(_, b'='), (at, _), ..]) => return Err(at - 1),
        _ => return Err(end),
    }
    GeneralPurpose::new(&base64::alphabet::STANDARD, CONFIG).decode(digits).map_err(|_| end)
}

fn decode_base32(text: &[u8]) -> Result<Vec<u8>, usize> {
    let text: Vec<u8> = text.iter().copied().filter(is_kept).collect();
    let end = text.iter().take_while(|byte| matches!(byte, b'A'..=b'Z' | b'2'..=b'7')).count();
    let (spare, after) = (end % 8, &text[end..]);
    let padding = after.iter().take_while(|byte| **byte == b'=').count();
    match after.len() {
        0 if spare == 0 => {}
        0 => return Err(end - spare),
        length if padding == 0 || spare < 2 || length > 8 => return Err(end),
        length if length < 8 - spare => return Err(text.len()),
        _ if padding < 8 - spare => return Err(end + padding - 1),
        _ => {}
    }
    let mut lenient = BASE32.specification();
    (lenient.check_trailing_bits, lenient.padding) = (false, None);
    lenient.encoding().ok().and_then(|encoding| encoding.decode(&text[..end]).ok()).ok_or(end)
}
