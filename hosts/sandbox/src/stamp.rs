//! Values that the server makes up: times, ids and keys.

use std::iter::repeat_with;
use std::time::SystemTime;

pub(crate) fn timestamp() -> String {
    humantime::format_rfc3339_millis(SystemTime::now()).to_string()
}

pub(crate) fn unix_nanoseconds(time: SystemTime) -> u128 {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_nanos()
}

pub(crate) fn uuid() -> String {
    let hex = |length| random_text(length, 16);
    format!("{}-{}-4{}-8{}-{}", hex(8), hex(4), hex(3), hex(3), hex(12))
}

/// Lowercase letters and digits. They are predictable, which is enough for keys that open nothing.
pub(crate) fn random_word(length: usize) -> String {
    random_text(length, 36)
}

fn random_text(length: usize, base: u32) -> String {
    repeat_with(|| fastrand::digit(base)).take(length).collect()
}
