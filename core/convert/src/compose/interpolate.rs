//! `$NAME`, `${NAME}` and their forms with a default, an alternative or an error.

use std::cell::RefCell;
use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::report::{Place, Report, Rule, Severity};
use crate::source::{Node, Value};

const MAX_DEPTH: usize = 32;

pub type Variables = HashMap<String, String>;

/// None quotes the text around the mistake, which may be a secret.
#[derive(Debug, thiserror::Error)]
enum Mistake {
    #[error("a `${{` is not followed by a variable's name and `}}`; write `$$` for a plain `$`")]
    Syntax,
    /// With the file's own message.
    #[error("the variable {0} is required, and has no value{1}; set it, or put it in .env")]
    Required(String, String),
    #[error("defaults are nested more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("the variables in this value are too long")]
    TooLong,
}

pub struct Interpolator<'a> {
    pub report: &'a Report,
    /// The variables that were used, with their values.
    pub used: RefCell<BTreeSet<(String, String)>>,
}

impl Interpolator<'_> {
    /// Fills every value, and no key.
    pub fn node(&self, node: &mut Node, variables: &Variables) {
        match &mut node.value {
            Value::Plain(text) | Value::Text(text) if text.contains('$') => {
                node.value = Value::Text(self.text(text, node.place, &[variables]));
            }
            Value::List(items) => {
                for item in items {
                    self.node(item, variables);
                }
            }
            Value::Map(map) => {
                for value in map.values_mut() {
                    self.node(value, variables);
                }
            }
            _ => {}
        }
    }

    /// The first of `variables` that has a name decides.
    pub fn text(&self, text: &str, at: Place, variables: &[&Variables]) -> String {
        self.fill(text, at, variables, 0).unwrap_or_else(|mistake| {
            self.report.refuse(at, mistake);
            String::new()
        })
    }

    fn fill(&self, mut rest: &str, at: Place, variables: &[&Variables], depth: usize) -> Result<String, Mistake> {
        if depth > MAX_DEPTH {
            return Err(Mistake::TooDeep);
        }
        let mut filled = String::new();
        while let Some((before, after)) = rest.split_once('$') {
            filled += before;
            let (name, modifier);
            if let Some(braced) = after.strip_prefix('{') {
                let end = closing_brace(braced).ok_or(Mistake::Syntax)?;
                ((name, modifier), rest) = (split_name(&braced[..end]), &braced[end + 1..]);
                if name.is_empty() {
                    return Err(Mistake::Syntax);
                }
            } else {
                ((name, rest), modifier) = (split_name(after), "");
                if name.is_empty() {
                    filled.push('$');
                    rest = rest.strip_prefix('$').unwrap_or(rest);
                    continue;
                }
            }
            let value = variables.iter().find_map(|variables| variables.get(name)).map(String::as_str);
            let (value, operation) = match modifier.strip_prefix(':') {
                Some("") => return Err(Mistake::Syntax),
                Some(operation) => (value.filter(|value| !value.is_empty()), operation),
                None => (value, modifier),
            };
            let value = match (operation.split_at_checked(1), value) {
                (Some(("+", _)), None) => continue,
                (Some(("+", other)), Some(_)) | (Some(("-", other)), None) => {
                    self.fill(other, at, variables, depth + 1)?
                }
                (Some(("?", "")), None) => return Err(Mistake::Required(name.to_owned(), String::new())),
                (Some(("?", message)), None) => {
                    return Err(Mistake::Required(name.to_owned(), format!(" ({message})")));
                }
                (Some(("-" | "?", _)), Some(value)) => self.note(name, value),
                _ if !operation.is_empty() => return Err(Mistake::Syntax),
                (_, Some(value)) => self.note(name, value),
                (_, None) => self.unset(name, after.starts_with('{'), at),
            };
            if !self.report.may_copy(at, value.len()) {
                return Err(Mistake::TooLong);
            }
            filled += &value;
        }
        Ok(filled + rest)
    }

    /// Remembers that a value is used, and gives it.
    pub fn note(&self, name: &str, value: &str) -> String {
        self.used.borrow_mut().insert((name.to_owned(), value.to_owned()));
        value.to_owned()
    }

    fn unset(&self, name: &str, is_braced: bool, at: Place) -> String {
        // In `pa$sword`, the name is the end of a password.
        let is_meant = is_braced || name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
        let message =
            format!("{} is not set, so it is empty here", if is_meant { name } else { "the variable after `$`" });
        let help = "set it, or put it in .env; write `$$` for a plain `$`".to_owned();
        self.report.add(at, Rule::UnsetVariable, Severity::Warning, message, help);
        String::new()
    }
}

fn split_name(text: &str) -> (&str, &str) {
    let length = text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
    text.split_at(if text.starts_with(|c: char| c.is_ascii_digit()) { 0 } else { length })
}

/// Braces nest. If they never even out, the last one closes.
fn closing_brace(text: &str) -> Option<usize> {
    let mut depth = 0usize;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'{' => depth += 1,
            b'}' if depth == 0 => return Some(at),
            b'}' => depth -= 1,
            _ => {}
        }
    }
    text.rfind('}')
}
