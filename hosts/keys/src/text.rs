//! Bytes to text.

use std::borrow::Cow;

/// UTF-8, or what a byte order mark says: PowerShell's `>` writes UTF-16.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
