//! Finds one match after another in a text.

use std::borrow::Cow;
use std::ops::Range;

use regex_automata::Input;
use regex_automata::nfa::thompson::{backtrack, pikevm};
use regex_automata::util::primitives::NonMaxUsize;

use crate::program::Program;

const REPLACEMENT: char = char::REPLACEMENT_CHARACTER;

pub struct Search<'a> {
    program: Option<&'a Program>,
    /// The text, with a U+FFFD for each byte that is not UTF-8.
    text: Cow<'a, str>,
    /// Where those are in `text`.
    replaced: Vec<usize>,
    from: usize,
    last_end: Option<usize>,
    slots: Vec<Option<NonMaxUsize>>,
    backtracker_cache: Option<backtrack::Cache>,
    pike_cache: Option<pikevm::Cache>,
}

impl<'a> Search<'a> {
    /// It will keep the places of the first `groups` groups, counting the whole match.
    pub fn new(program: Option<&'a Program>, bytes: &'a [u8], groups: usize) -> Search<'a> {
        let (text, replaced) = decode(bytes);
        let slots = vec![None; 2 * groups];
        Search { program, text, replaced, from: 0, last_end: None, slots, backtracker_cache: None, pike_cache: None }
    }

    /// Moves to the next match.
    pub fn advance(&mut self) -> Option<Range<usize>> {
        while self.from <= self.text.len() {
            let found = self.run()?;
            self.from = found.end + usize::from(found.is_empty());
            // The engines see bytes, so they also find empty matches inside a character.
            if !found.is_empty() || (self.text.is_char_boundary(found.end) && self.last_end != Some(found.end)) {
                self.last_end = Some(found.end);
                return self.group(0);
            }
        }
        None
    }

    /// Where a group of the current match is in the original bytes.
    pub fn group(&self, number: usize) -> Option<Range<usize>> {
        let original = |at| at - (REPLACEMENT.len_utf8() - 1) * self.replaced.partition_point(|&start| start < at);
        self.span(number).map(|span| original(span.start)..original(span.end))
    }

    fn span(&self, number: usize) -> Option<Range<usize>> {
        let [start, end] = self.slots.as_chunks().0.get(number)?;
        Some((*start)?.get()..(*end)?.get())
    }

    fn run(&mut self) -> Option<Range<usize>> {
        let Program { backtracker, pike } = self.program?;
        let input = Input::new(&*self.text).range(self.from..);
        self.slots.fill(None);
        if input.get_span().len() < backtracker.max_haystack_len() {
            let cache = self.backtracker_cache.get_or_insert_with(|| backtracker.create_cache());
            backtracker.try_search_slots(cache, &input, &mut self.slots).ok()??;
        } else {
            let cache = self.pike_cache.get_or_insert_with(|| pike.create_cache());
            pike.search_slots(cache, &input, &mut self.slots)?;
        }
        self.span(0)
    }
}

fn decode(bytes: &[u8]) -> (Cow<'_, str>, Vec<usize>) {
    if let Ok(text) = str::from_utf8(bytes) {
        return (text.into(), Vec::new());
    }
    let (mut text, mut replaced) = (String::new(), Vec::new());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        for _ in chunk.invalid() {
            replaced.push(text.len());
            text.push(REPLACEMENT);
        }
    }
    (text.into(), replaced)
}
