//! A LogQL stream selector, such as `{gvc="staging", replica=~".*abc.*"}`.

use regex_lite::Regex;

use super::Stream;

pub(super) struct Selector(Vec<Matcher>);

struct Matcher {
    label: String,
    test: Test,
    is_negated: bool,
}

enum Test {
    Equals(String),
    Matches(Regex),
}

impl Selector {
    pub(super) fn parse(query: &str) -> Option<Self> {
        let mut rest = query.trim().strip_prefix('{')?;
        let mut matchers = Vec::new();
        loop {
            let (matcher, after) = Matcher::parse(rest)?;
            matchers.push(matcher);
            match after.trim_start() {
                "}" => return Some(Self(matchers)),
                more => rest = more.strip_prefix(',')?,
            }
        }
    }

    pub(super) fn selects(&self, stream: &Stream) -> bool {
        self.0.iter().all(|matcher| matcher.accepts(stream.label(&matcher.label)))
    }
}

impl Matcher {
    /// Returns the text after the matcher too.
    fn parse(text: &str) -> Option<(Self, &str)> {
        let (label, rest) = text.split_at(text.find(['=', '!'])?);
        let label = label.trim();
        if label.is_empty() || !label.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_') {
            return None;
        }
        let operator = ["=~", "!~", "!=", "="].into_iter().find(|operator| rest.starts_with(operator))?;
        let (value, rest) = quoted(rest.strip_prefix(operator)?.trim_start())?;
        let test = if operator.ends_with('~') {
            Test::Matches(Regex::new(&format!("^(?:{value})$")).ok()?)
        } else {
            Test::Equals(value)
        };
        Some((Self { label: label.to_owned(), test, is_negated: operator.starts_with('!') }, rest))
    }

    fn accepts(&self, value: &str) -> bool {
        let passes = match &self.test {
            Test::Equals(wanted) => wanted == value,
            Test::Matches(pattern) => pattern.is_match(value),
        };
        passes != self.is_negated
    }
}

/// The string in backticks or double quotes that a text starts with, and the text after it.
fn quoted(text: &str) -> Option<(String, &str)> {
    if let Some(raw) = text.strip_prefix('`') {
        return raw.split_once('`').map(|(value, rest)| (value.to_owned(), rest));
    }
    let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
    let value = strings.next()?.ok()?;
    Some((value, text.get(strings.byte_offset()..)?))
}
