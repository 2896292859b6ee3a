//! What is secret, and how it is kept out of all that is shown.
//!
//! - `find` says what is secret in one resource.
//! - [`Secrets`] masks those values wherever they recur, in any resource or message.
//! - `redact` is for a message about one resource, which may quote any piece of that resource's secrets.

mod change;
mod digests;
mod find;
mod quotes;
mod secrets;
mod spellings;

use std::ops::Range;

pub(crate) use change::mask_credentials;
pub use find::{Found, Reason, find, label_of_entry, label_of_item, secret_values};
pub use quotes::{redact, without};
pub use secrets::Secrets;

/// Stands for a secret value.
pub const MASK: &str = "(sensitive)";

/// `text` with one mask for each run of these bytes. A character that is partly among them goes whole.
pub fn cover(text: &str, mut ranges: Vec<Range<usize>>) -> String {
    ranges.sort_by_key(|range| range.start);
    let (mut clean, mut done) = (String::new(), 0);
    for range in ranges {
        clean.push_str(&text[done..text.floor_char_boundary(range.start).max(done)]);
        if !clean.ends_with(MASK) {
            clean.push_str(MASK);
        }
        done = text.ceil_char_boundary(range.end).max(done);
    }
    clean + &text[done..]
}
