//! One text as its fixed and its generated parts, and what a live text has in the generated ones.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use super::pem;
use super::texts::ITEM_END;

/// A generated part. Equal holes stand for the same value, wherever they are.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Hole {
    pub text: String,
    /// Which draw it is, unless the chart derived it from one.
    pub draw: Option<usize>,
}

/// Each hole with the fixed text before it, and the fixed text at the end.
#[derive(Clone, Debug)]
pub(super) struct Pattern {
    parts: Vec<(String, Hole)>,
    end: String,
}

/// The draws of a rendering and of its decoy, by their text.
pub(super) struct Draws<'a> {
    lengths: BTreeSet<usize>,
    by_text: HashMap<&'a str, Vec<(usize, &'a str)>>,
}

impl<'a> Draws<'a> {
    pub fn new(real: &'a [String], decoy: &'a [String]) -> Draws<'a> {
        let mut draws = Draws { lengths: BTreeSet::new(), by_text: HashMap::new() };
        for (index, (real, decoy)) in real.iter().zip(decoy).enumerate().filter(|(_, (a, b))| a != b && !a.is_empty()) {
            draws.lengths.insert(real.len());
            draws.by_text.entry(real).or_default().push((index, decoy));
        }
        draws
    }

    /// The longest draw that both texts start with, and its length in each.
    fn at_start(&self, real: &str, decoy: &str) -> Option<(usize, usize, usize)> {
        self.lengths.iter().rev().find_map(|&length| {
            let draws = self.by_text.get(real.get(..length)?)?;
            let (index, other) = draws.iter().find(|(_, other)| decoy.starts_with(other))?;
            Some((*index, length, other.len()))
        })
    }
}

impl Pattern {
    /// From a text and what the decoy has in its place.
    pub fn between(real: &str, decoy: &str, draws: &Draws) -> Option<Pattern> {
        let (mut parts, mut fixed_from, mut at, mut decoy_at) = (Vec::new(), 0, 0, 0);
        while let Some(next) = real[at..].chars().next() {
            let (hole, draw) = if let Some((draw, length, other)) = draws.at_start(&real[at..], &decoy[decoy_at..]) {
                decoy_at += other;
                (at..at + length, Some(draw))
            } else if let Some((length, other)) = pem::differing_lengths(&real[at..], &decoy[decoy_at..]) {
                decoy_at += other;
                (at..at + length, None)
            } else if decoy[decoy_at..].starts_with(next) {
                (at, decoy_at) = (at + next.len_utf8(), decoy_at + next.len_utf8());
                continue;
            } else if let Some(length) = derived_length(&real[at..], &decoy[decoy_at..]) {
                // Its first letters may be equal by chance.
                let start =
                    fixed_from + real[fixed_from..at].trim_end_matches(|c: char| c.is_ascii_alphanumeric()).len();
                decoy_at += length;
                (start..at + length, None)
            } else {
                return are_unrelated(real.as_bytes(), decoy.as_bytes()).then(|| Pattern::whole(real));
            };
            parts.push((real[fixed_from..hole.start].to_owned(), Hole { text: real[hole.clone()].to_owned(), draw }));
            (fixed_from, at) = (hole.end, hole.end);
        }
        let is_derived_only = parts.iter().all(|(_, hole)| hole.draw.is_none());
        let is_one_word = !real.contains(|c: char| !is_in_word(c) && c != '=');
        if is_derived_only && is_one_word && are_unrelated(real.as_bytes(), decoy.as_bytes()) {
            return Some(Pattern::whole(real));
        }
        (decoy_at == decoy.len()).then(|| Pattern { parts, end: real[fixed_from..].to_owned() })
    }

    fn whole(text: &str) -> Pattern {
        Pattern { parts: vec![(String::new(), Hole { text: text.to_owned(), draw: None })], end: String::new() }
    }

    /// From a text and the places of its holes, which are in order.
    pub fn with_holes(text: &str, holes: &[Range<usize>]) -> Option<Pattern> {
        let (mut parts, mut at) = (Vec::new(), 0);
        for hole in holes {
            let fixed = text.get(at..hole.start)?.to_owned();
            parts.push((fixed, Hole { text: text.get(hole.clone())?.to_owned(), draw: None }));
            at = hole.end;
        }
        Some(Pattern { parts, end: text.get(at..)?.to_owned() }).filter(|_| !holes.is_empty())
    }

    pub fn holes(&self) -> impl Iterator<Item = &Hole> {
        self.parts.iter().map(|(_, hole)| hole)
    }

    /// The text, with another value in those holes that have one.
    pub fn fill<'a>(&self, value: impl Fn(&Hole) -> Option<&'a String>) -> String {
        let mut text = String::new();
        for (fixed, hole) in &self.parts {
            text += fixed;
            text += value(hole).unwrap_or(&hole.text);
        }
        text + &self.end
    }

    /// For each hole, what `live` has there. A wrong guess would replace a password, so any doubt gives `None`.
    pub fn recognise<'a>(&self, live: &'a str) -> Vec<Option<&'a str>> {
        if let ([(fixed, _)], "") = (&self.parts[..], self.end.as_str())
            && fixed.is_empty()
        {
            // A reference to a secret is no password, and must not become one elsewhere.
            return vec![Some(live).filter(|live| !live.starts_with("cpln://"))];
        }
        let mut at = Some(0);
        let mut values = Vec::new();
        for (index, (before, hole)) in self.parts.iter().enumerate() {
            let after = self.parts.get(index + 1).map(|(fixed, _)| fixed.as_str());
            let (is_last, after) = (after.is_none(), after.unwrap_or(&self.end));
            let in_place = at.filter(|at| live[*at..].starts_with(before)).map(|at| at + before.len());
            let found = match in_place {
                Some(start) => {
                    let length = as_long(&live[start..], hole, after, is_last);
                    let is_block = pem::is_block(&hole.text);
                    let length = length.or_else(|| up_to(&live[start..], after, is_last).filter(|_| !is_block));
                    length.map(|length| start..start + length)
                }
                // The text around it has changed, so only a value of its own length is taken for it.
                None => only_place_after(live, before)
                    .and_then(|start| Some(start..start + as_long(&live[start..], hole, after, is_last)?)),
            };
            let found = found.filter(|found| !self.has_rival(index, live, found, in_place.is_some()));
            at = found.as_ref().map(|found| found.end);
            values.push(found.map(|found| &live[found]));
        }
        values
    }

    /// Whether another hole has a better claim to that part of `live`, as when a file lists several passwords. A hole
    /// that is in its old place wins a tie.
    fn has_rival(&self, index: usize, live: &str, found: &Range<usize>, is_in_place: bool) -> bool {
        let around = |at: usize| (&self.parts[at].0, self.parts.get(at + 1).map_or(&self.end, |(fixed, _)| fixed));
        // How much of the text before a hole, and of that after it, is there.
        let fit = |at: usize| {
            let (before, after) = around(at);
            let before = before.bytes().rev().zip(live[..found.start].bytes().rev());
            let after = after.bytes().zip(live[found.end..].bytes());
            (before.take_while(|(a, b)| a == b).count(), after.take_while(|(a, b)| a == b).count())
        };
        let (own, (before, after)) = (fit(index), around(index));
        if is_in_place && own == (before.len(), after.len()) {
            return false;
        }
        // A hole whose draw is pinned by now has become fixed text.
        let mut fixed = self.parts.iter().map(|(fixed, _)| fixed).chain([&self.end]);
        if !is_in_place && fixed.any(|fixed| fixed.contains(&live[found.clone()])) {
            return true;
        }
        let mut others = (0..self.parts.len()).filter(|at| self.parts[*at].1 != self.parts[index].1);
        others.any(|at| if is_in_place { fit(at) > own } else { fit(at) >= own })
    }
}

/// The hole's own length, if `rest` has one word of that length before what follows the hole. A key or a
/// certificate says itself where it ends.
fn as_long(rest: &str, hole: &Hole, after: &str, is_last: bool) -> Option<usize> {
    if pem::is_block(&hole.text) {
        return pem::length_like(rest, &hole.text, is_last && after.trim().is_empty());
    }
    let (value, tail) = rest.split_at_checked(hole.text.len())?;
    let ends_there = match after.chars().next() {
        Some(next) if next.is_alphanumeric() => tail.starts_with(after),
        // A URL's password ends at the last `@` before its path.
        Some('@') => {
            tail.split(|c| is_break(c) || "/?,;".contains(c)).next().is_some_and(|host| host.rfind('@') == Some(0))
        }
        Some(next) => tail.starts_with(next) || tail.is_empty() && is_break(next),
        None => !is_last || tail.chars().next().is_none_or(is_break),
    };
    let is_word = hole.text.contains(|c| !is_in_word(c)) && !value.contains(ITEM_END) || value.chars().all(is_in_word);
    (ends_there && is_word).then_some(value.len())
}

/// The length of what stands before all of `after`, within one line. It is how a password that someone chose is found.
fn up_to(rest: &str, after: &str, is_last: bool) -> Option<usize> {
    let length =
        if is_last { rest.strip_suffix(after)?.len() } else { rest.find(after).filter(|_| !after.is_empty())? };
    let is_open_ended = is_last && after.is_empty();
    let is_more = |c: char| if is_open_ended { is_break(c) } else { c == '\n' || c == ITEM_END };
    Some(length).filter(|length| *length > 0 && !rest[..*length].contains(is_more))
}

/// With the punctuation after it, such as `password = "`.
fn last_word(text: &str) -> &str {
    let word = text.trim_end_matches(|c: char| !c.is_alphanumeric());
    &text[word.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len()..]
}

/// Where the text goes on after the last words of `before`: as few of them as stand in it exactly once.
fn only_place_after(text: &str, before: &str) -> Option<usize> {
    let is_start = |at: &usize| !text[..*at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
    let mut start = before.len();
    while start > 0 {
        start -= last_word(&before[..start]).len();
        let words = &before[start..];
        let mut places = text.match_indices(words).map(|(at, _)| at).filter(is_start);
        let first = places.next()?;
        if places.next().is_none() {
            return Some(first + words.len());
        }
    }
    None
}

/// How far two texts that differ at their start go on differing, within one word.
fn derived_length(real: &str, decoy: &str) -> Option<usize> {
    let are_in_word = |(a, b): &(u8, u8)| is_in_word((*a).into()) && is_in_word((*b).into());
    let pairs: Vec<(u8, u8)> = real.bytes().zip(decoy.bytes()).take_while(are_in_word).collect();
    let last_difference = pairs.iter().rposition(|(a, b)| a != b)?;
    let equal_tail = pairs[last_difference + 1..].iter().take_while(|(byte, _)| byte.is_ascii_alphanumeric());
    let length = last_difference + 1 + equal_tail.count();
    are_unrelated(&real.as_bytes()[..length], &decoy.as_bytes()[..length]).then_some(length)
}

/// Whether both are wholly random. A file with a password in it has other reasons to change.
fn are_unrelated(a: &[u8], b: &[u8]) -> bool {
    a.len() == b.len() && a.iter().zip(b).filter(|(a, b)| a == b).count() * 2 < a.len()
}

/// What digests and base64 are made of.
fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || "+/_-.".contains(c)
}

fn is_break(c: char) -> bool {
    c.is_whitespace() || c == ITEM_END
}

/// Whether writing `new` would take anything out of `live`. If not, whatever password that holds stays in it.
pub(super) fn loses_a_word(live: &str, new: &str) -> bool {
    let words: HashSet<&str> = new.split(is_break).collect();
    live.split(is_break).any(|word| !word.is_empty() && !words.contains(word))
}
