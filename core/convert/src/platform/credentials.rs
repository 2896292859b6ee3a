//! Moves credentials out of variables and commands, into a secret of the workload's own.
//!
//! What only a secret can hold exactly goes the same way: a very long value, or a literal `$$`.

use std::borrow::Cow;
use std::ops::Range;

use aileron_lint::is_reserved_variable;
use foldhash::{HashMap, HashSet};

use super::detect::Detector;
use super::names::Names;
use super::shapes::mentions_credential;
use crate::app::{App, Container, Name, Store, StoreKind, Text, Variable};
use crate::report::Rule;
use crate::source::Field;

const LONGEST_VALUE: usize = 4096;
const LONGEST_NAME: usize = 120;

pub fn protect(app: &mut App, names: &Names, detector: &Detector) {
    for store in app.stores.iter_mut().filter(|store| !store.is_sensitive) {
        let has_credential = |key: &str, bytes| {
            let is_found =
                |text| mentions_credential(key) || mentions_credential(text) || !detector.find(key, text).is_empty();
            str::from_utf8(bytes).ok().is_none_or(is_found)
        };
        if let Some((_, (at, _))) = store.entries.iter().find(|(key, (_, bytes))| has_credential(key, bytes)) {
            at.warn(
                Rule::MovedSecret,
                "this may hold a credential, so it is kept with the secret values",
                "keep credentials apart, to commit the rest",
            );
            store.is_sensitive = true;
        }
    }
    for (workload, name) in app.workloads.iter_mut().zip(&names.workloads) {
        let name = Name { text: format!("{name}-env"), ..workload.name.clone() };
        let mut store = Store::new(name, StoreKind::Dictionary, true);
        for container in &mut workload.containers {
            container.variables.retain(|name, variable| is_allowed(name, variable, container.at));
            let taken = container.variables.keys().cloned().collect();
            let (index, added, holders) = (app.stores.len(), Vec::new(), HashMap::default());
            Mover { detector, store: &mut store, index, taken, added, holders }.container(container);
        }
        if !store.entries.is_empty() {
            app.stores.push(store);
        }
    }
}

/// A name that is not one is not quoted, since a slip in the YAML may have joined it to its value.
fn is_allowed(name: &str, variable: &Variable, container: Field) -> bool {
    let at = if let Variable::Text(value) = variable { value.at } else { container };
    let is_name =
        name.len() <= LONGEST_NAME && name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(is_in_name);
    if !is_name {
        let message =
            "a variable is left out: its name may have only letters, digits, `-`, `.` and `_`, and no digit first";
        at.error(Rule::Unsupported, message, "rename it");
    } else if is_reserved_variable(name) {
        at.error(
            Rule::Unsupported,
            format!("the variable {name} is left out: the platform keeps that name for itself"),
            "rename it",
        );
        return false;
    }
    is_name
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-._".contains(c)
}

/// For one container.
struct Mover<'m, 'a> {
    detector: &'m Detector,
    store: &'m mut Store<'a>,
    index: usize,
    /// The names of its variables.
    taken: HashSet<String>,
    added: Vec<(String, Variable<'a>)>,
    /// For each value that has moved, a variable that has it and that a shell can name.
    holders: HashMap<String, String>,
}

impl<'a> Mover<'_, 'a> {
    fn container(mut self, container: &mut Container<'a>) {
        let mut partly = Vec::new();
        for (name, variable) in &mut container.variables {
            let Variable::Text(value) = variable else { continue };
            // A file in a variable may have any syntax.
            let is_whole = value.is_secret || value.text.trim_end().contains('\n') && mentions_credential(&value.text);
            let found = if is_whole {
                vec![Range { start: 0, end: value.text.len() }]
            } else {
                self.detector.find(name, &value.text)
            };
            let ranges = self.ranges(found, value, true);
            if ranges.first() == Some(&(0..value.text.len())) {
                *variable = self.store(name, value.at, meaning(value, 0..value.text.len()));
            } else if !ranges.is_empty() {
                partly.push((name.clone(), ranges));
            }
        }
        for (name, ranges) in partly {
            if let Some(Variable::Text(value)) = container.variables.get_mut(&name) {
                self.splice(&name, value, ranges);
            }
        }
        // A program in `command` may have its flags in `args`.
        let count = container.command.len();
        container.command.append(&mut container.args);
        for words in container.commands() {
            self.words(words);
        }
        container.args = container.command.split_off(count);
        container.variables.extend(self.added);
        // A shell can name only these.
        let is_moved =
            |name: &str, variable: &Variable| !name.contains(['-', '.']) && !matches!(variable, Variable::Text(_));
        let moved: HashSet<String> = container
            .variables
            .iter()
            .filter(|(name, variable)| is_moved(name, variable))
            .map(|(name, _)| name.clone())
            .collect();
        for script in container.scripts() {
            run_in_shell(script, &moved);
        }
        // `$(NAME)` sees only the variables before it.
        container.variables.sort_by_cached_key(|_, variable| !matches!(variable, Variable::Stored(..)));
    }

    fn words(&mut self, words: &mut [Text<'a>]) {
        let found = self.detector.find_in_words(&Vec::from_iter(words.iter().map(|word| word.text.as_str())));
        for (word, found) in words.iter_mut().zip(found) {
            let ranges = self.ranges(found, word, false);
            self.splice("ARGUMENT", word, ranges);
            if word.text.is_empty() {
                self.fill(word);
            }
        }
    }

    /// The platform refuses an empty argument, as in `--save ""`, and takes an empty variable.
    fn fill(&mut self, word: &mut Text<'a>) {
        let name = free("EMPTY_ARGUMENT", self.added.len(), |name| self.taken.contains(name));
        let message = format!("an empty argument is now $({name}), since the platform takes none");
        word.at.warn(Rule::Adjusted, message, "keep that variable empty");
        self.added.push((name.clone(), Variable::Text(word.clone())));
        word.text = format!("$({name})");
        self.taken.insert(name);
    }

    /// The parts to move. A `$(NAME)` that the platform is to expand stays.
    fn ranges(
        &self,
        mut ranges: Vec<Range<usize>>,
        Text { text, is_literal, .. }: &Text,
        is_variable: bool,
    ) -> Vec<Range<usize>> {
        let references = references(text);
        let is_defined = |(_, name): &(Range<usize>, &str)| self.taken.contains(*name) || name.starts_with("CPLN_");
        let would_expand = || text.contains("$$") || references.iter().any(is_defined);
        // A `$` before a part would escape the `$(` that takes its place, and an open `$(` would swallow it.
        let is_hidden = |part: &Range<usize>| {
            let earlier = references.partition_point(|(range, _)| range.start < part.start);
            let is_inside = references[..earlier].last().is_some_and(|(range, _)| part.start < range.end);
            is_inside || text[..part.start].ends_with('$')
        };
        let would_escape = || ranges.iter().any(is_hidden);
        let is_unfit = is_variable && (text.len() > LONGEST_VALUE || *is_literal && text.starts_with("cpln://"));
        if is_unfit || *is_literal && would_expand() || would_escape() {
            ranges = vec![Range { start: 0, end: text.len() }];
        }
        let mut kept = references
            .iter()
            .filter(|reference| !is_literal && is_defined(reference))
            .map(|(range, _)| range)
            .peekable();
        let mut parts = Vec::new();
        for Range { mut start, end } in ranges {
            while let Some(reference) = kept.next_if(|reference| reference.start < end) {
                parts.push(start..reference.start);
                start = start.max(reference.end);
            }
            parts.push(start..end);
        }
        parts.retain(|part| !part.is_empty());
        parts
    }

    /// Puts `$(NAME)` in the place of each part.
    fn splice(&mut self, owner: &str, value: &mut Text<'a>, ranges: Vec<Range<usize>>) {
        let (mut spliced, mut done) = (String::new(), 0);
        for range in ranges {
            let part = meaning(value, range.clone());
            let name = match self.holders.get(&part) {
                Some(name) => {
                    let message = format!("part of this is now read from the secret variable {name}");
                    value.at.warn(Rule::MovedSecret, message, "change the value in its secret");
                    name.clone()
                }
                None => {
                    let stem = owner.replace(['-', '.'], "_");
                    let name = free(
                        &format!("{}_SECRET", &stem[..stem.len().min(LONGEST_NAME / 2)]),
                        self.added.len(),
                        |name| self.taken.contains(name),
                    );
                    let variable = self.store(&name, value.at, part);
                    self.taken.insert(name.clone());
                    self.added.push((name.clone(), variable));
                    name
                }
            };
            spliced += &format!("{}$({name})", &value.text[done..range.start]);
            done = range.end;
        }
        if done > 0 {
            value.text = spliced + &value.text[done..];
        }
    }

    fn store(&mut self, name: &str, at: Field<'a>, value: String) -> Variable<'a> {
        let entries = &mut self.store.entries;
        let key = free(name, entries.len(), |key| entries.get(key).is_some_and(|(_, other)| other != value.as_bytes()));
        entries.insert(key.clone(), (at, value.clone().into_bytes()));
        if !name.contains(['-', '.']) {
            self.holders.entry(value).or_insert_with(|| name.to_owned());
        }
        at.warn(Rule::MovedSecret, format!("{name} is now read from a secret"), "change the value there");
        Variable::Stored(self.index, key)
    }
}

/// `wanted`, or else that with a number from `count` on.
fn free(wanted: &str, count: usize, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (count + 1..).map(|number| format!("{wanted}_{number}"));
    [wanted.to_owned()].into_iter().chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

/// What the program gets for this part.
fn meaning(value: &Text, range: Range<usize>) -> String {
    if value.is_literal { value.text[range].to_owned() } else { value.text[range].replace("$$", "$") }
}

/// Each `$(NAME)` that no `$` escapes. As in Kubernetes, a name is whatever precedes the first `)`. One that is never
/// closed is empty, and reaches to the end.
fn references(text: &str) -> Vec<(Range<usize>, &str)> {
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(start) = text[at..].find('$').map(|offset| at + offset) {
        at = start + if text[start..].starts_with("$$") { 2 } else { 1 };
        if let Some(rest) = text[start + 1..].strip_prefix('(') {
            let (name, after) = rest.split_once(')').unwrap_or_default();
            at = text.len() - after.len();
            found.push((start..at, name));
        }
    }
    found
}

/// A probe or a hook does not expand a variable that comes from a secret, so a shell must.
fn run_in_shell(words: &mut Vec<Text>, moved: &HashSet<String>) {
    let (mut script, mut is_needed) = ("exec".to_owned(), false);
    let quoted = |text: &str| {
        if text.is_empty() { Cow::Borrowed("") } else { format!("'{}'", text.replace('\'', r"'\''")).into() }
    };
    for Text { text, .. } in words.iter() {
        script += " ";
        let mut done = 0;
        for (range, name) in references(text).into_iter().filter(|(_, name)| moved.contains(*name)) {
            script += &format!("{}\"${name}\"", quoted(&text[done..range.start]));
            (done, is_needed) = (range.end, true);
        }
        script += &quoted(&text[done..]);
    }
    if let Some(at) = words.first().map(|word| word.at).filter(|_| is_needed) {
        at.warn(Rule::Adjusted, "it runs under /bin/sh, which fills in the secret", "check that the image has that");
        *words = ["/bin/sh", "-c", &script].map(|word| Text::expanding(at, word)).into();
    }
}
