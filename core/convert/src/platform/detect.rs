//! Which parts of a text are credentials: by their name or shape, or since they are known from elsewhere in the app.

use std::collections::BTreeSet;
use std::ops::Range;

use aho_corasick::{AhoCorasick, MatchKind};
use aileron_lint::credentials;
use foldhash::HashSet;

use crate::app::{App, StoreKind, Variable};

/// A longer or a shorter one is not looked for in other texts.
const SOUGHT_LENGTHS: std::ops::RangeInclusive<usize> = 4..=512;
/// Passwords for a laptop, which are also words in flags and paths.
const COMMON_WORDS: [&str; 10] =
    ["password", "passwd", "pass", "secret", "example", "admin", "root", "test", "token", "user"];
/// A run of so many letters and digits is a key, whatever it is called.
const SHORTEST_KEY: usize = 24;
/// How the names of values end that look like keys and are none.
const DIGEST_ENDINGS: [&str; 8] = ["sha", "sha256", "commit", "version", "revision", "digest", "image", "_id"];

pub struct Detector {
    known: Option<AhoCorasick>,
}

impl Detector {
    pub fn of(app: &App) -> Detector {
        let mut values: BTreeSet<&str> = app.secret_values.iter().map(String::as_str).collect();
        let mut ordinary: HashSet<&str> = COMMON_WORDS.into_iter().collect();
        for container in app.workloads.iter().flat_map(|workload| &workload.containers) {
            ordinary.extend(
                [&container.name, &container.image]
                    .into_iter()
                    .flat_map(|text| text.split(|c: char| !c.is_alphabetic())),
            );
            for (name, variable) in &container.variables {
                if let Variable::Text(value) = variable {
                    let found = credentials(name, &value.text);
                    ordinary.extend(found.is_empty().then_some(value.text.as_str()));
                    values.extend(found.into_iter().map(|range| &value.text[range]));
                }
            }
        }
        for store in app.stores.iter().filter(|store| store.is_sensitive) {
            for (key, text) in
                store.entries.iter().filter_map(|(key, (_, bytes))| Some((key, str::from_utf8(bytes).ok()?.trim())))
            {
                let label = if store.kind == StoreKind::File && !text.contains('\n') { &store.name.text } else { key };
                values.extend(credentials(label, text).into_iter().map(|range| &text[range]));
            }
        }
        // With `POSTGRES_PASSWORD=postgres`, `-U postgres` is still a user's name.
        let is_sought = |value: &&str| {
            let is_ordinary = is_word(value) && ordinary.contains(value) || value.parse::<u16>().is_ok();
            SOUGHT_LENGTHS.contains(&value.len()) && !is_ordinary
        };
        values.retain(is_sought);
        let build = || AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(&values).ok();
        Detector { known: (!values.is_empty()).then(build).flatten() }
    }

    /// In order, and with no two that touch. `label` is the name of its variable, or the flag before it.
    pub fn find(&self, label: &str, text: &str) -> Vec<Range<usize>> {
        let mut found = credentials(label, text);
        found.extend(
            self.known
                .iter()
                .flat_map(|known| known.find_iter(text))
                .map(|hit| hit.range())
                .filter(|range| stands_alone(text, range)),
        );
        let lower = label.to_ascii_lowercase();
        if !DIGEST_ENDINGS.iter().any(|ending| lower.ends_with(ending)) {
            find_keys(text, &mut found);
        }
        found.sort_by_key(|range| range.start);
        found.dedup_by(|next, last| {
            let touches = next.start <= last.end;
            last.end = if touches { last.end.max(next.end) } else { last.end };
            touches
        });
        found
    }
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

fn find_keys(text: &str, found: &mut Vec<Range<usize>>) {
    let mut start = 0;
    for run in text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric()) {
        let is_mixed = || run.iter().any(u8::is_ascii_digit) && run.iter().any(u8::is_ascii_alphabetic);
        if run.len() >= SHORTEST_KEY && is_mixed() && !text[..start].ends_with("sha256:") {
            // The rest of a key in base64 is secret too.
            if !text.contains([' ', '\n', ':']) {
                return found.push(0..text.len());
            }
            found.push(start..start + run.len());
        }
        start += run.len() + 1;
    }
}
