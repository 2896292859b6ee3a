//! A set of texts to search for, whatever their case and encoding. A search takes time in proportion to the text that
//! is searched, and to the logarithm of the set's size.

use std::collections::BTreeSet;
use std::ops::Range;

use base64::Engine;
use base64::prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD};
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
    /// The first bytes of each piece, which rule out most places quickly.
    starts: BTreeSet<u32>,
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
        self.insert(&quoted.as_bytes()[1..quoted.len() - 1]);
        self.insert(text.replace(' ', "+").as_bytes());
        if text.contains('%') {
            self.insert(&percent_decoded(text.as_bytes()).0);
        }
        self.insert(BASE64_STANDARD.encode(text).as_bytes());
        // Inside longer base64 it may start at any byte of a group. The characters that its neighbours share are cut.
        for (offset, shared) in [(0, 0), (1, 2), (2, 3)] {
            let shifted = [&[0; 2][..offset], text.as_bytes()].concat();
            for alphabet in [BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD] {
                let encoded = alphabet.encode(&shifted);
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
            if let Some(first) = piece.first_chunk::<SHORTEST>() {
                self.starts.insert(u32::from_le_bytes(*first));
                self.pieces.insert(Piece::new(piece));
            }
        }
    }

    /// The bytes of `text` that spell one of them.
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        if self.pieces.is_empty() {
            return Vec::new();
        }
        let mut found = self.find_plain(&folded(text.as_bytes()));
        // Encoders differ in what they escape, so the text is decoded instead.
        if text.contains('%') {
            let (decoded, offsets) = percent_decoded(text.as_bytes());
            for range in self.find_plain(&folded(&decoded)) {
                found.push(offsets[range.start]..offsets[range.end]);
            }
        }
        found
    }

    fn find_plain(&self, text: &[u8]) -> Vec<Range<usize>> {
        let is_in_word = |at: usize| text.get(at).is_some_and(u8::is_ascii_alphanumeric);
        let mut found = Vec::new();
        for start in 0..text.len() {
            let rest = &text[start..text.len().min(start + LONGEST_PIECE)];
            if !rest.first_chunk().is_some_and(|first| self.starts.contains(&u32::from_le_bytes(*first))) {
                continue;
            }
            let end = start + self.longest_at_start(rest);
            let stands_alone = end > start && !is_in_word(end) && (start == 0 || !is_in_word(start - 1));
            if stands_alone || end - start >= SHORTEST_INSIDE {
                found.push(start..end);
            }
            // Findings cut long values short.
            let cut = start + self.longest_shared(rest);
            if cut - start >= SHORTEST_INSIDE && text[cut..].starts_with("…".as_bytes()) {
                found.push(start..cut);
            }
        }
        found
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
