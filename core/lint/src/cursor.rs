//! Reading a manifest whose values may be missing or of any type. A wrong type is one rule's business, and counts as
//! absent to the others.

use std::fmt;

pub(crate) use aileron_model::lookup;
use aileron_model::{quantity, typing};
use serde_json::Value;

use crate::credential::is_credential;

const LONGEST_QUOTE: usize = 80;

/// A place in a manifest, where there may be a value.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cursor<'a> {
    /// `None` if it is absent or null.
    pub value: Option<&'a Value>,
    /// What a finding points at: the value, or the nearest one around it. `None` is the whole resource.
    pub anchor: Option<&'a Value>,
}

impl<'a> Cursor<'a> {
    pub fn new(value: &'a Value) -> Cursor<'a> {
        Cursor { value: (!value.is_null()).then_some(value), anchor: Some(value) }
    }

    /// What is under keys that dots separate.
    pub fn get(mut self, mut keys: &str) -> Cursor<'a> {
        while self.exists() {
            let (key, rest) = split_first(keys);
            self = self.key(key);
            let Some(rest) = rest else { break };
            keys = rest;
        }
        self
    }

    /// What is under one key, which may hold dots.
    pub fn key(self, key: &str) -> Cursor<'a> {
        self.value.and_then(|value| lookup(value.as_object()?, key)).map_or(Cursor { value: None, ..self }, Cursor::new)
    }

    pub fn items(self) -> impl ExactSizeIterator<Item = Cursor<'a>> + Clone {
        self.value.and_then(Value::as_array).map_or(&[][..], Vec::as_slice).iter().map(Cursor::new)
    }

    pub fn entries(self) -> impl Iterator<Item = (&'a str, Cursor<'a>)> {
        self.value
            .and_then(Value::as_object)
            .into_iter()
            .flatten()
            .map(|(key, child)| (key.as_str(), Cursor::new(child)))
    }

    /// Each item of a list that is text, with that text.
    pub fn texts(self) -> impl Iterator<Item = (Cursor<'a>, &'a str)> + Clone {
        self.items().filter_map(|item| Some((item, item.text()?)))
    }

    pub fn exists(self) -> bool {
        self.value.is_some()
    }

    pub fn is_object(self) -> bool {
        self.value.is_some_and(Value::is_object)
    }

    /// It exists and is not empty text or an empty list, as templates often leave one.
    pub fn is_filled(self) -> bool {
        self.value.is_some_and(|value| value != "" && value.as_array().is_none_or(|items| !items.is_empty()))
    }

    /// This place if it has a value, and else the other.
    pub fn or(self, other: Cursor<'a>) -> Cursor<'a> {
        if self.exists() { self } else { other }
    }

    pub fn text(self) -> Option<&'a str> {
        self.value?.as_str()
    }

    /// Text, or a number or boolean as text.
    pub fn spelling(self) -> Option<String> {
        match self.value? {
            Value::String(text) => Some(text.clone()),
            Value::Number(number) => Some(typing::whole(number).as_ref().unwrap_or(number).to_string()),
            Value::Bool(flag) => Some(flag.to_string()),
            _ => None,
        }
    }

    pub fn is(self, text: &str) -> bool {
        self.text() == Some(text)
    }

    pub fn is_one_of(self, texts: &[&str]) -> bool {
        self.text().is_some_and(|text| texts.contains(&text))
    }

    pub fn is_true(self) -> bool {
        self.value.and_then(Value::as_bool) == Some(true)
    }

    pub fn number(self) -> Option<f64> {
        self.value?.as_f64()
    }

    /// The number here, or `default` if there is no value at all.
    pub fn number_or(self, default: f64) -> Option<f64> {
        if self.exists() { self.number() } else { Some(default) }
    }

    pub fn millicores(self) -> Option<f64> {
        quantity::millicores(self.text()?)
    }

    pub fn mebibytes(self) -> Option<f64> {
        quantity::mebibytes(self.text()?)
    }

    /// Whether both are the very same value of one manifest.
    pub fn is_same(self, other: Cursor) -> bool {
        self.value.zip(other.value).is_some_and(|(one, other)| std::ptr::eq(one, other))
    }
}

/// The first of some keys that dots separate, and the others.
pub(crate) fn split_first(keys: &str) -> (&str, Option<&str>) {
    keys.bytes().position(|byte| byte == b'.').map_or((keys, None), |dot| (&keys[..dot], Some(&keys[dot + 1..])))
}

/// For a short `part`. Most texts are short too, and `str::contains` takes longer to set up than to search them.
pub(crate) fn holds(text: &str, part: &str) -> bool {
    let (text, part) = (text.as_bytes(), part.as_bytes());
    part.first().is_none_or(|first| memchr::memchr_iter(*first, text).any(|at| text[at..].starts_with(part)))
}

/// The value as a message quotes it. Rules must not quote what may be secret.
impl fmt::Display for Cursor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.value {
            Some(Value::String(text)) => Quoted(text).fmt(f),
            Some(Value::Array(_)) => f.write_str("a list"),
            Some(Value::Object(_)) => f.write_str("a map"),
            Some(scalar) => scalar.fmt(f),
            None => f.write_str("nothing"),
        }
    }
}

/// Where a credential may start in text that should hold none: after the `=` of `NAME=VALUE`, in a URL's login, or after
/// a credential's name, where YAML has joined the next line to it.
pub fn credential_start(text: &str) -> Option<usize> {
    memchr::memchr3(b'@', b'=', b' ', text.as_bytes())?;
    let joined = text.split_once(' ').filter(|(name, rest)| is_credential(name, rest)).map(|(name, _)| name.len() + 1);
    let login = text.rfind('@').and_then(|at| Some(text[..at].find("://")? + "://".len()));
    login.into_iter().chain(joined).chain(text.find('=').map(|at| at + 1)).min()
}

/// Text in backticks, on one line, cut to a readable length and before what may be a credential.
pub(crate) struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let harmless = &self.0[..credential_start(self.0).unwrap_or(self.0.len())];
        let start: String = harmless.chars().take_while(|c| !c.is_control()).take(LONGEST_QUOTE).collect();
        write!(f, "`{start}{}`", if start.len() < self.0.len() { "…" } else { "" })
    }
}

/// Each item whose key an earlier item has too.
pub(crate) fn duplicates<T, K: Eq + std::hash::Hash>(
    items: impl Iterator<Item = T>,
    key: impl Fn(&T) -> Option<K>,
) -> impl Iterator<Item = T> {
    let mut seen = std::collections::HashSet::new();
    items.filter(move |item| key(item).is_some_and(|key| !seen.insert(key)))
}
