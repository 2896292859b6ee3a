//! A set of texts to search for, whatever their case and encoding. A search takes time in proportion to the text that
//! is searched, and to the logarithm of the set's size.

use std::collections::BTreeSet;
use std::ops::Range;

use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD};
use foldhash::HashSet;
use serde_json::Value;

/// Nothing shorter can be searched for.
pub(super) const SHORTEST: usize = 4;
/// Anything shorter only counts where it stands alone. Inside words, the gaps would spell it.
const SHORTEST_INSIDE: usize = 8;
/// A longer text is kept in pieces, which bounds the cost of one comparison.
const LONGEST_PIECE: usize = 128;

#[derive(Clone, Default)]
pub(super) struct Spellings {
    pieces: BTreeSet<Piece>,
    /// The first bytes of the pieces, which rule out most places quickly: of those that count anywhere, and the rest.
    long_starts: HashSet<[u8; SHORTEST_INSIDE]>,
    short_starts: HashSet<[u8; SHORTEST]>,
}

/// Ordered as its bytes are. `head` settles most comparisons, which wasm would make byte by byte.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Piece {
    head: u64,
    bytes: Box<[u8]>,
}

impl Piece {
    fn new(bytes: &[u8]) -> Piece {
        let head = std::array::from_fn(|index| bytes.get(index).copied().unwrap_or_default());
        Piece { head: u64::from_be_bytes(head), bytes: bytes.into() }
    }
}

impl Spellings {
    pub fn add(&mut self, text: &str) {
        let quoted = Value::from(text).to_string();
        self.insert(text.as_bytes());
        if quoted.len() > text.len() + 2 {
            self.insert(&quoted.as_bytes()[1..quoted.len() - 1]);
        }
        if text.contains(' ') {
            self.insert(&text.bytes().map(|byte| if byte == b' ' { b'+' } else { byte }).collect::<Vec<_>>());
        }
        if text.contains('%') {
            self.insert(&percent_decoded(text.as_bytes()).0);
        }
        self.insert(BASE64_STANDARD.encode(text).as_bytes());
        // Inside longer base64 it may start at any byte of a group. The characters that its neighbours share are cut.
        for (offset, shared) in [(0, 0), (1, 2), (2, 3)] {
            let shifted = [&[0; 2][..offset], text.as_bytes()].concat();
            let (standard, url_safe) =
                (BASE64_STANDARD_NO_PAD.encode(&shifted), BASE64_URL_SAFE_NO_PAD.encode(&shifted));
            for encoded in [Some(&standard), (url_safe != standard).then_some(&url_safe)].into_iter().flatten() {
                let own = encoded.as_bytes().get(shared..shifted.len() * 4 / 3).unwrap_or_default();
                if own.len() >= SHORTEST_INSIDE {
                    self.insert(own);
                }
            }
        }
    }

    fn insert(&mut self, spelling: &[u8]) {
        let spelling = folded(spelling);
        for start in (0..spelling.len()).step_by(LONGEST_PIECE) {
            // The last piece overlaps the one before, so that it is not short enough to turn up by chance.
            let end = spelling.len().min(start + LONGEST_PIECE);
            let piece = &spelling[end.saturating_sub(LONGEST_PIECE)..end];
            match (piece.first_chunk(), piece.first_chunk()) {
                (Some(long), _) => self.long_starts.insert(*long),
                (None, Some(short)) => self.short_starts.insert(*short),
                (None, None) => continue,
            };
            self.pieces.insert(Piece::new(piece));
        }
    }

    /// The bytes of `text` that spell one of them. The search goes only as far as they are taken.
    pub fn find(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let text = if self.pieces.is_empty() { "" } else { text };
        // Encoders differ in what they escape, so the text is decoded instead.
        let escaped = text.contains('%').then_some(text).into_iter().flat_map(|text| {
            let (decoded, offsets) = percent_decoded(text.as_bytes());
            self.find_plain(folded(&decoded)).map(move |range| offsets[range.start]..offsets[range.end])
        });
        self.find_plain(folded(text.as_bytes())).chain(escaped)
    }

    fn find_plain(&self, text: Vec<u8>) -> impl Iterator<Item = Range<usize>> {
        (0..text.len()).filter_map(move |start| Some(start..self.end_of_spelling(&text, start)?))
    }

    fn end_of_spelling(&self, text: &[u8], start: usize) -> Option<usize> {
        let is_in_word = |at: usize| text.get(at).is_some_and(u8::is_ascii_alphanumeric);
        let starts_word = start == 0 || !is_in_word(start - 1);
        let rest = &text[start..text.len().min(start + LONGEST_PIECE)];
        let may_start = rest.first_chunk().is_some_and(|first| self.long_starts.contains(first))
            || starts_word && rest.first_chunk().is_some_and(|first| self.short_starts.contains(first));
        if !may_start {
            return None;
        }
        // Findings cut long values short.
        let cut = start + self.longest_shared(rest);
        if cut - start >= SHORTEST_INSIDE && text[cut..].starts_with("…".as_bytes()) {
            return Some(cut);
        }
        let end = start + self.longest_at_start(rest);
        let stands_alone = end > start && starts_word && !is_in_word(end);
        (stands_alone || end - start >= SHORTEST_INSIDE).then_some(end)
    }

    /// The length of the longest piece that `text` starts with, or 0.
    fn longest_at_start(&self, mut text: &[u8]) -> usize {
        while let Some(piece) = self.at_or_before(text) {
            if text.starts_with(piece) {
                return piece.len();
            }
            text = &text[..shared_length(piece, text)];
        }
        0
    }

    /// The most bytes with which both `text` and a piece start.
    fn longest_shared(&self, text: &[u8]) -> usize {
        let after = self.pieces.range(Piece::new(text)..).next().map(|piece| &*piece.bytes);
        let neighbours = [self.at_or_before(text), after].into_iter().flatten();
        neighbours.map(|piece| shared_length(piece, text)).max().unwrap_or_default()
    }

    fn at_or_before(&self, text: &[u8]) -> Option<&[u8]> {
        self.pieces.range(..=Piece::new(text)).next_back().map(|piece| &*piece.bytes)
    }
}

fn shared_length(one: &[u8], other: &[u8]) -> usize {
    one.iter().zip(other).take_while(|(a, b)| a == b).count()
}

/// The server stores some fields in lower case, and messages are put on one line.
fn folded(text: &[u8]) -> Vec<u8> {
    text.iter().map(|byte| if byte.is_ascii_control() { b' ' } else { byte.to_ascii_lowercase() }).collect()
}

/// With the offset in `text` of each byte, and of the end.
fn percent_decoded(text: &[u8]) -> (Vec<u8>, Vec<usize>) {
    let digit = |at: usize| char::from(*text.get(at)?).to_digit(16);
    let (mut decoded, mut offsets, mut at) = (Vec::new(), Vec::new(), 0);
    while let Some(&byte) = text.get(at) {
        offsets.push(at);
        let escape = if byte == b'%' { digit(at + 1).zip(digit(at + 2)) } else { None };
        decoded.push(escape.map_or(byte, |(high, low)| (high * 16 + low) as u8));
        at += if escape.is_some() { 3 } else { 1 };
    }
    offsets.push(at);
    (decoded, offsets)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With so few letters, pieces share their starts and overlap.
    #[test]
    fn the_search_finds_what_trying_every_piece_at_every_place_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text = |lengths: Range<usize>| -> String {
            (0..random.usize(lengths)).map(|_| char::from(b"aab-"[random.usize(..4)])).collect()
        };
        let (mut short, mut long) = (0, 0);
        for _ in 0..1500 {
            let (pieces, mut spellings) = ([(); 12].map(|()| text(SHORTEST..12)), Spellings::default());
            for piece in &pieces {
                spellings.insert(piece.as_bytes());
            }
            let text = text(0..200);
            let is_in_word = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_alphanumeric);
            let at = |start: usize| {
                let length = pieces.iter().filter(|piece| text[start..].starts_with(*piece)).map(String::len).max()?;
                let stands_alone = !is_in_word(start.wrapping_sub(1)) && !is_in_word(start + length);
                (stands_alone || length >= SHORTEST_INSIDE).then_some(start..start + length)
            };
            let expected: Vec<_> = (0..text.len()).filter_map(at).collect();
            assert_eq!(spellings.find(&text).collect::<Vec<_>>(), expected, "{pieces:?} in {text}");
            short += expected.iter().filter(|range| range.len() < SHORTEST_INSIDE).count();
            long += expected.iter().filter(|range| range.len() >= SHORTEST_INSIDE).count();
        }
        assert!(short > 50 && long > 50, "{short} short, {long} long");
    }
}
