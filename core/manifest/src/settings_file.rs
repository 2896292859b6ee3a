//! Reading Aileron's own files. A key that is not known is an error: a misspelt one would turn a safeguard off in
//! silence.

use std::fmt::Display;

use aileron_lint::nearest;
use aileron_model::document::{Content, Node, Position};
use aileron_protocol::{Origin, Problem, Severity};

/// A value, and the keys that lead to it.
#[derive(Clone)]
#[allow(missing_docs)]
pub struct At<'a> {
    pub node: &'a Node,
    pub path: String,
}

/// What is wrong at one place.
#[allow(missing_docs)]
pub struct Mistake {
    pub position: Position,
    pub message: String,
}

impl<'a> At<'a> {
    /// A whole document.
    pub fn root(node: &'a Node) -> At<'a> {
        At { node, path: String::new() }
    }

    /// A mistake in this value.
    pub fn mistake(&self, cause: impl Display) -> Mistake {
        let message = if self.path.is_empty() { cause.to_string() } else { format!("{}: {cause}", self.path) };
        Mistake { position: self.node.position, message }
    }

    fn child(&self, key: &str, node: &'a Node) -> At<'a> {
        At { node, path: if self.path.is_empty() { key.to_owned() } else { format!("{}.{key}", self.path) } }
    }

    /// Refuses anything but a map with some of these keys.
    pub fn only(&self, known: &[&str]) -> Result<(), Mistake> {
        self.entries()?;
        let mut entries = self.node.entries().iter();
        let Some(other) = entries.find(|entry| !known.contains(&entry.key.as_str())) else { return Ok(()) };
        let cause = format!("unknown key {:?}; {}", other.key, help_with(&other.key, known));
        Err(Mistake { position: other.position, ..self.mistake(cause) })
    }

    /// The value of a key, unless it is absent or null.
    pub fn get(&self, key: &str) -> Option<At<'a>> {
        Some(self.child(key, self.node.get(key)?))
    }

    /// The same, and a mistake if there is none.
    pub fn required(&self, key: &str) -> Result<At<'a>, Mistake> {
        self.get(key).ok_or_else(|| self.mistake(format_args!("`{key}` is missing")))
    }

    /// Refuses anything but text that is not blank.
    pub fn text(&self) -> Result<&'a str, Mistake> {
        let text = self.node.text().filter(|text| !self.node.is_null() && !text.trim().is_empty());
        text.ok_or_else(|| self.mistake("expected text"))
    }

    /// The text of a key that may be left out.
    pub fn text_at(&self, key: &str) -> Result<Option<String>, Mistake> {
        self.get(key).map(|value| value.text().map(str::to_owned)).transpose()
    }

    /// What the text stands for among `choices`.
    pub fn one_of<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, Mistake> {
        let chosen = choices.iter().find(|(name, _)| self.node.text() == Some(name));
        let names = || choices.iter().map(|(name, _)| *name).collect::<Vec<_>>().join("`, `");
        chosen.map(|(_, choice)| *choice).ok_or_else(|| self.mistake(format_args!("expected one of `{}`", names())))
    }

    /// Refuses anything but a list.
    pub fn items(&self) -> Result<Vec<At<'a>>, Mistake> {
        let Content::List(items) = &self.node.content else { return Err(self.mistake("expected a list")) };
        Ok(items.iter().enumerate().map(|(index, node)| At { node, path: format!("{}[{index}]", self.path) }).collect())
    }

    /// An empty list is more often a template's accident than a wish for nothing.
    pub fn some_items(&self) -> Result<Vec<At<'a>>, Mistake> {
        let items = self.items()?;
        if items.is_empty() { Err(self.mistake("the list is empty")) } else { Ok(items) }
    }

    /// Refuses anything but a map.
    pub fn entries(&self) -> Result<Vec<(&'a str, At<'a>)>, Mistake> {
        let Content::Map(entries) = &self.node.content else { return Err(self.mistake("expected a map")) };
        Ok(entries.iter().map(|entry| (entry.key.as_str(), self.child(&entry.key, &entry.value))).collect())
    }
}

impl Mistake {
    /// As an error in this file.
    pub fn in_file(self, file: &str) -> Problem {
        Origin::new(file, self.position).report(Severity::Error, self.message)
    }
}

/// What to say of a word that is not among those known.
pub fn help_with(word: &str, known: &[&str]) -> String {
    match nearest(word, known.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("expected one of `{}`", known.join("`, `")),
    }
}
