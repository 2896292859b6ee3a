//! Which parts of a text are credentials: by their name or shape, or since they are known from elsewhere in the app.

use std::collections::BTreeSet;
use std::ops::Range;

use aho_corasick::{AhoCorasick, MatchKind};
use aileron_lint::credentials;
use foldhash::HashSet;

use super::shapes;
use crate::app::{App, StoreKind, Variable};

/// A longer or a shorter one is not looked for in other texts.
const SOUGHT_LENGTHS: std::ops::RangeInclusive<usize> = 4..=512;
/// So long a series of words is a passphrase.
const SHORTEST_PHRASE: usize = 20;
/// Passwords for a laptop, which are also words in flags and paths.
const COMMON_WORDS: &str = "password passwd pass secret example admin root test token user";

pub struct Detector {
    known: Option<AhoCorasick>,
}

impl Detector {
    /// It also marks the variables that are secret as a whole, which rewriting an address in one must not hide.
    pub fn of(app: &mut App) -> Detector {
        // Such files are mostly kept out of Git, so only what is plainly a setting leaves them.
        let is_secret =
            |(name, value): &&(String, String)| !shapes::is_plain(value) || !credentials(name, value).is_empty();
        let private: HashSet<&str> =
            app.private_values.iter().filter(is_secret).map(|(_, value)| value.as_str()).collect();
        for container in app.workloads.iter_mut().flat_map(|workload| &mut workload.containers) {
            for (name, variable) in &mut container.variables {
                if let Variable::Text(value) = variable {
                    let is_named = || !credentials(name, &value.text).is_empty();
                    value.is_secret =
                        private.contains(value.text.as_str()) && (!shapes::is_plain(&value.text) || is_named());
                }
            }
        }

        let (mut values, mut ordinary): (BTreeSet<&str>, HashSet<&str>) =
            (BTreeSet::new(), COMMON_WORDS.split(' ').collect());
        for (name, value) in &app.private_values {
            values.extend(parts(name, value, true));
        }
        for container in app.workloads.iter().flat_map(|workload| &workload.containers) {
            ordinary.extend(
                [&container.name, &container.image]
                    .into_iter()
                    .flat_map(|text| text.split(|c: char| !c.is_alphabetic())),
            );
            for (name, variable) in &container.variables {
                if let Variable::Text(value) = variable {
                    let found = parts(name, &value.text, false);
                    ordinary.extend(found.is_empty().then_some(value.text.as_str()));
                    values.extend(found);
                }
            }
        }
        for store in app.stores.iter().filter(|store| store.is_sensitive) {
            for (key, text) in
                store.entries.iter().filter_map(|(key, (_, bytes))| Some((key, str::from_utf8(bytes).ok()?.trim())))
            {
                let is_one_word = !text.contains(char::is_whitespace);
                let label = if store.kind == StoreKind::File && is_one_word { &store.name.text } else { key };
                values.extend(parts(label, text, is_one_word));
            }
        }
        // With `POSTGRES_PASSWORD=postgres`, `-U postgres` is still a user's name.
        let is_ordinary = |value: &str| is_word(value) && ordinary.contains(value) || value.parse::<u16>().is_ok();
        values.retain(|value| SOUGHT_LENGTHS.contains(&value.len()) && !is_ordinary(value));
        let build = || AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(&values).ok();
        Detector { known: (!values.is_empty()).then(build).flatten() }
    }

    /// In order, and with no two that touch. `label` is the name of its variable, or the flag before it.
    pub fn find(&self, label: &str, text: &str) -> Vec<Range<usize>> {
        let mut found = credentials(label, text);
        shapes::find(label, text, &mut found);
        let hits = self.known.iter().flat_map(|known| known.find_iter(text)).map(|hit| hit.range());
        found.extend(hits.filter(|range| stands_alone(text, range)));
        merged(found)
    }

    /// The same for each word of a command.
    pub fn find_in_words<'t>(&self, words: &[&'t str]) -> Vec<Vec<Range<usize>>> {
        let mut across = Vec::new();
        shapes::find_after_flags(&words.join(" "), &mut across);
        let (mut across, mut start, mut flag) = (across.into_iter().peekable(), 0, "");
        let find = |word: &&'t str| {
            let mut found = self.find(if word.starts_with("--") { "" } else { flag }, word);
            while let Some(range) = across.next_if(|range| range.end <= start + word.len()) {
                found.push(range.start - start..range.end - start);
            }
            (start, flag) = (start + word.len() + 1, if crate::app::is_flag(word) { word } else { "" });
            merged(found)
        };
        words.iter().map(find).collect()
    }
}

/// The credentials in a value. One that `is_private` is one as a whole, unless it is plain.
fn parts<'t>(label: &str, text: &'t str, is_private: bool) -> Vec<&'t str> {
    let mut found = credentials(label, text);
    shapes::find(label, text, &mut found);
    let is_phrase = text.len() >= SHORTEST_PHRASE && text.matches('-').count() >= 2 && !text.contains(['.', '/']);
    if found.is_empty() && is_private && (is_phrase || !shapes::is_plain(text)) {
        return vec![text];
    }
    found.into_iter().map(|range| &text[range]).collect()
}

fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, last| {
        let touches = next.start <= last.end;
        last.end = if touches { last.end.max(next.end) } else { last.end };
        touches
    });
    ranges
}

fn is_word(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// What could be part of a name or a path counts only between separators, or after `-p`.
fn stands_alone(text: &str, range: &Range<usize>) -> bool {
    const SHORTEST_UNIQUE: usize = 8;
    let (before, value, after) = (&text[..range.start], &text[range.clone()], &text[range.end..]);
    let is_separator = |c: char| c.is_whitespace() || "\"'=:@;,&".contains(c);
    let starts =
        before.chars().next_back().is_none_or(is_separator) || before.ends_with("-p") || before.ends_with("-P");
    value.len() >= SHORTEST_UNIQUE && !is_word(value) || starts && after.chars().next().is_none_or(is_separator)
}
