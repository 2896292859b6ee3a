//! Ruling a file out without parsing it.

use encoding_rs::{Encoding, UTF_8};
use memchr::{memchr2_iter, memmem};

/// Whether a key or value in this file could be `word`, which has no white space, quote or backslash.
pub fn may_hold(text: &[u8], word: &str) -> bool {
    let (word, is_wide) = (word.as_bytes(), Encoding::for_bom(text).is_some_and(|(encoding, _)| encoding != UTF_8));
    if is_wide || memmem::find(text, word).is_some() {
        return true;
    }
    memchr2_iter(b'\\', b'!', text).any(|at| {
        // In base64 it needs a tag, which is `!!binary`, written in full, or declared.
        if text[at] == b'!' {
            return matches!(text[at + 1..], [b'!', b'b', ..] | [b'<', ..])
                || text[..at].trim_ascii_end().ends_with(b"%TAG");
        }
        // Any other spelling has double quotes, and is the word itself up to its first escape.
        let (before, escape) = (&text[..at], text.get(at + 1));
        let starts_the_word = |length| before.strip_suffix(&word[..length]).is_some_and(|rest| rest.ends_with(b"\""));
        matches!(escape, Some(b'x' | b'u' | b'U' | b'/' | b'\n' | b'\r')) && (0..word.len()).any(starts_the_word)
    })
}
