//! The secret values of many resources, to be masked wherever they recur.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use aileron_lint::credentials;
use aileron_model::Object;
use aileron_model::link::ResourceId;
use aileron_protocol::Problem;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use foldhash::HashMap;

use super::digests::Digests;
use super::find::find_in_values;
use super::spellings::{SHORTEST, Spellings};
use super::{Found, Reason, cover, find};
use crate::resource::Resource;

/// A word or a number that is shorter than this turns up by chance.
const SHORTEST_WORD: usize = 6;
/// So do these. Masking one would garble the output, and tell what the secret is.
const STOCK_WORDS: [&str; 14] = [
    "password",
    "secret",
    "default",
    "enabled",
    "disabled",
    "require",
    "localhost",
    "127.0.0.1",
    "0.0.0.0",
    "production",
    "staging",
    "postgres",
    "postgresql",
    "standard",
];
/// A line of base64 this long is a piece of a key.
const SHORTEST_KEY_LINE: usize = 32;

/// Secret values. Masking also covers the credentials that can be recognised in the text itself.
#[derive(Clone, Default)]
pub struct Secrets {
    /// Spelling is costly, and most secrets come twice: from the manifest, and live.
    /// True once the parts of a text have been added too.
    traced: HashMap<Rc<str>, bool>,
    spellings: Spellings,
    digests: Digests,
    /// Marked as secret, but too trivial to search for. They are masked as a whole text, or in quotes.
    trivial: BTreeSet<String>,
}

impl Secrets {
    /// Those of these resources.
    pub fn of<'a>(resources: impl IntoIterator<Item = &'a Resource>) -> Secrets {
        let mut secrets = Secrets::default();
        for resource in resources {
            secrets.add(&resource.id, &resource.fields);
        }
        secrets
    }

    /// Takes in all that is secret in a manifest or a live resource.
    pub fn add(&mut self, id: &ResourceId, fields: &Object) {
        // Every link shows the org's name, so a mask in the place of one of its words would tell what the secret is.
        let mut found = find(id.kind, fields);
        found.retain(|secret| secret.reason != Reason::Field || !id.org.split('-').any(|word| word == secret.text));
        self.extend(found);
    }

    /// Takes in a text that is known to be secret, however trivial.
    pub fn add_text(&mut self, text: &str) {
        if is_trivial(text.trim()) && !text.is_empty() {
            self.trivial.insert(text.to_owned());
        }
        self.add_with_parts(text);
        // Logs come a line at a time.
        for line in text.lines().filter(|line| line.len() < text.len()) {
            self.trace(line);
        }
    }

    /// These and the credentials among a chart's values, given as JSON. That is for its notes only: a key such as
    /// `existingSecret` holds a name, which a plan must show.
    pub fn with_values(&self, values: &str) -> Secrets {
        let mut secrets = self.clone();
        secrets.extend(find_in_values(&serde_json::from_str(values).unwrap_or_default()));
        secrets
    }

    /// Takes in what [`find`] found.
    pub fn extend(&mut self, found: Vec<Found>) {
        for Found { text, reason } in &found {
            match reason {
                Reason::Field | Reason::Credential => self.add_with_parts(text),
                Reason::Marked => self.add_text(text),
                Reason::Name => {}
            }
        }
    }

    /// Takes in the text of a secret field. It may be a whole file or URL, of which only the password recurs.
    pub fn add_with_parts(&mut self, text: &str) {
        if self.traced.get(text) == Some(&true) {
            return;
        }
        let decoded = BASE64_STANDARD.decode(text.trim()).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        for text in [Some(text), decoded.as_deref()].into_iter().flatten() {
            self.trace(text);
            let inner = credentials("", text);
            for range in &inner {
                self.trace(&text[range.clone()]);
            }
            // A diff has masked these already, and the rest is secret too.
            if !inner.is_empty() {
                self.trace(&cover(text, inner));
            }
            for line in text.lines().map(str::trim).filter(|line| line.len() < text.len() && is_key_line(line)) {
                self.trace(line);
            }
        }
        if let Some(has_parts) = self.traced.get_mut(text) {
            *has_parts = true;
        }
    }

    fn trace(&mut self, text: &str) {
        if text.is_empty() || self.traced.contains_key(text) {
            return;
        }
        let shared: Rc<str> = text.into();
        self.traced.insert(shared.clone(), false);
        self.digests.add(shared);
        if !is_trivial(text.trim()) {
            self.spellings.add(text.trim());
        }
    }

    /// `text` with a mask in the place of each secret.
    pub fn mask(&self, text: &str) -> String {
        cover(text, self.ranges("", text))
    }

    /// Masks the message of each.
    pub fn mask_problems(&self, problems: &mut [Problem]) {
        for problem in problems {
            problem.message = self.mask(&problem.message);
        }
    }

    /// The pieces of `text` that are secret.
    pub fn pieces<'a>(&self, text: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        let ranges = self.ranges("", text).into_iter();
        ranges.map(|range| &text[text.floor_char_boundary(range.start)..text.ceil_char_boundary(range.end)])
    }

    /// Whether anything in `text` is secret. `label` is the name that it goes by, if it has one.
    pub fn are_in(&self, label: &str, text: &str) -> bool {
        !self.ranges(label, text).is_empty()
    }

    /// Whether `text` holds one of the values that were taken in.
    pub fn recur_in(&self, text: &str) -> bool {
        self.spellings.find(text).next().is_some()
    }

    /// Where it does.
    pub fn recurrences(&self, text: &str) -> Vec<Range<usize>> {
        self.spellings.find(text).collect()
    }

    /// The secret bytes of `text`. The ranges may overlap, and start or end inside a character.
    pub(super) fn ranges(&self, label: &str, text: &str) -> Vec<Range<usize>> {
        let mut ranges = credentials(label, text);
        ranges.extend(self.spellings.find(text));
        ranges.append(&mut self.digests.find(text));
        if !self.trivial.is_empty() {
            let mut start = 0;
            for quoted in text.split(['`', '"', '\'']) {
                if self.trivial.contains(quoted) {
                    ranges.push(start..start + quoted.len());
                }
                start += quoted.len() + 1;
            }
        }
        ranges
    }
}

fn is_trivial(text: &str) -> bool {
    let is_word = text.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_number = text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    text.len() < SHORTEST
        || text.len() < SHORTEST_WORD && (is_word || is_number)
        || text == super::MASK
        || text.starts_with("cpln://")
        || STOCK_WORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
}

fn is_key_line(line: &str) -> bool {
    line.len() >= SHORTEST_KEY_LINE && line.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte))
}
