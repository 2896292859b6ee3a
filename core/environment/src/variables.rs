//! Filling in placeholders. It is done on parsed trees, so a value is never read as YAML.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use aileron_manifest::digest::digest;
use aileron_manifest::settings_file::help_with;
use aileron_model::document::{MAX_FILE_BYTES, Position};
use aileron_model::schema::{Field, Shape};
use aileron_model::typing::is_not_text_to_kubectl;
use aileron_protocol::Problem;

use crate::definition::Target;
use crate::placeholder::{Piece, has_placeholder, is_name, pieces};
use crate::tree::{Entry, Place, Tree, Value};

/// What each placeholder stands for in one environment, and what has gone wrong in filling them in.
pub struct Variables<'a> {
    target: &'a Target,
    vars: BTreeMap<String, Variable>,
    /// The variables of the process that are set.
    pub secrets: BTreeMap<String, String>,
    /// A secret or a variable with no value gets a stand-in, and is no error.
    pub allows_missing: bool,
    /// The secrets' values that have been filled in.
    pub sensitive: BTreeSet<String>,
    /// Each value at fault has got a stand-in.
    pub problems: Vec<Problem>,
    filled_bytes: usize,
}

struct Variable {
    tree: Tree,
    /// It is from the command line, so it is taken word for word and has no place of its own.
    is_given: bool,
}

/// Whether a file's text needs filling in.
pub fn may_have_placeholders(text: &str) -> bool {
    has_placeholder(text)
}

/// Whether a line has a placeholder that is surely meant for an environment.
pub fn names_a_value(line: &str) -> bool {
    let is_ours = |piece: &Piece| matches!(piece, Piece::Placeholder { scope: "vars" | "secrets" | "env", .. });
    has_placeholder(line) && pieces(line).iter().any(is_ours)
}

/// Adds the names that `${{ secrets.NAME }}` has in a tree.
pub fn secret_names(tree: &Tree, names: &mut BTreeSet<String>) {
    tree.each_text(&mut |text| {
        for piece in if has_placeholder(text) { pieces(text) } else { Vec::new() } {
            if let Piece::Placeholder { scope: "secrets", name, .. } = piece {
                names.insert(name.to_owned());
            }
        }
    });
}

impl<'a> Variables<'a> {
    /// With only `env`.
    pub fn new(target: &'a Target) -> Variables<'a> {
        let (vars, secrets, allows_missing, sensitive, problems, filled_bytes) = Default::default();
        Variables { target, vars, secrets, allows_missing, sensitive, problems, filled_bytes }
    }

    /// Takes in a map of variables, over those before it.
    pub fn declare(&mut self, map: &Tree) {
        if !matches!(map.value, Value::Map(_)) {
            self.problems.push(map.place.error("expected a map of variables"));
        }
        for Entry { key, place, tree } in map.entries() {
            if !is_name(key) {
                self.problems.push(place.error("a variable's name has only letters, digits, `_` and `-`"));
            }
            self.vars.insert(key.clone(), Variable { tree: tree.clone(), is_given: false });
        }
    }

    /// Those that are declared with no value, and have been given none.
    pub fn unset(&self) -> Vec<String> {
        self.vars.iter().filter(|(_, variable)| variable.tree.is_null()).map(|(name, _)| name.clone()).collect()
    }

    /// Sets a declared variable. It is a number or a boolean only if its declared value is. The error is the cause.
    pub fn give(&mut self, name: &str, text: &str) -> Result<(), String> {
        let Some(variable) = self.vars.get_mut(name) else { return Err(self.undeclared(name)) };
        variable.tree.value = match &variable.tree.value {
            Value::List(_) | Value::Map(_) => return Err(format!("`{name}` is a list or a map, so set it in a file")),
            Value::Plain(own) if is_not_text_to_kubectl(own) && is_not_text_to_kubectl(text) => {
                Value::Plain(text.into())
            }
            _ => Value::Quoted(text.to_owned()),
        };
        (variable.is_given, variable.tree.place.is_stand_in) = (true, false);
        Ok(())
    }

    /// Fills in a tree that has the shape of `field`. Gives whether it had any placeholder.
    pub fn fill(&mut self, tree: &mut Tree, field: &Field) -> bool {
        self.fill_in(tree, field, false)
    }

    /// One text, which stands at `place`.
    pub fn fill_text(&mut self, text: &str, place: &Place) -> String {
        self.interpolate(text, &mut place.clone(), false)
    }

    fn fill_in(&mut self, tree: &mut Tree, field: &Field, is_variable: bool) -> bool {
        let mut is_filled = false;
        match &mut tree.value {
            Value::List(items) => {
                for item in items {
                    is_filled |= self.fill_in(item, field.item(), is_variable);
                }
            }
            Value::Map(entries) => {
                let mut has_new_key = false;
                for entry in entries.iter_mut() {
                    if has_placeholder(&entry.key) {
                        (entry.key, has_new_key) = (self.interpolate(&entry.key, &mut entry.place, is_variable), true);
                    }
                    is_filled |=
                        self.fill_in(&mut entry.tree, field.known(&entry.key).unwrap_or(Field::any()), is_variable);
                }
                if has_new_key {
                    self.drop_repeated_keys(entries);
                }
                is_filled |= has_new_key;
            }
            Value::Plain(text) | Value::Quoted(text) if has_placeholder(text) => {
                let text = std::mem::take(text);
                *tree = self.replacement(&text, tree.place.clone(), field, is_variable);
                tree.value = typed(std::mem::replace(&mut tree.value, Value::List(Vec::new())), field);
                is_filled = true;
            }
            _ => {}
        }
        is_filled
    }

    fn drop_repeated_keys(&mut self, entries: &mut Vec<Entry>) {
        let mut seen = HashSet::new();
        for repeat in entries.extract_if(.., |entry| !seen.insert(entry.key.clone())) {
            self.problems.push(repeat.place.error("once it is filled in, this key is the same as an earlier one"));
        }
    }

    /// A variable that is the whole scalar keeps its shape, and its place.
    fn replacement(&mut self, text: &str, mut place: Place, field: &Field, is_variable: bool) -> Tree {
        if let [Piece::Placeholder { scope: "vars", name, .. }] = pieces(text)[..]
            && !is_variable
            && let Some(tree) = self.variable(name, &place, field)
        {
            return tree;
        }
        let value = Value::Quoted(self.interpolate(text, &mut place, is_variable));
        Tree { place, value }
    }

    /// `None` if it has no value.
    fn variable(&mut self, name: &str, used_at: &Place, field: &Field) -> Option<Tree> {
        let Variable { tree, is_given } = self.vars.get(name).filter(|variable| !variable.tree.is_null())?;
        tree.each_text(&mut |text| self.filled_bytes += text.len() + 1);
        if self.filled_bytes > MAX_FILE_BYTES {
            return None;
        }
        let mut tree = tree.clone();
        if *is_given {
            tree.place = used_at.clone();
        } else {
            self.fill_in(&mut tree, field, true);
        }
        Some(tree)
    }

    fn interpolate(&mut self, text: &str, place: &mut Place, is_variable: bool) -> String {
        let mut filled = String::new();
        for piece in pieces(text) {
            let (value, line) = match piece {
                Piece::Text(text) => (Ok(Some(text.to_owned())), 0),
                Piece::Placeholder { scope, name, line } => (self.value(scope, name, place, is_variable), line),
                Piece::Malformed { line } => (Err(MALFORMED.to_owned()), line),
            };
            if let Err(cause) = &value {
                let line = (place.position.line + line).min(place.last_line.max(place.position.line));
                let position = Position { line, ..place.position };
                self.problems.push(Place { position, ..place.clone() }.error(cause));
            }
            filled += &value.ok().flatten().unwrap_or_else(|| {
                place.is_stand_in = true;
                // Names that are made of it must not look the same in two environments.
                format!("unknown{}", digest(&self.target.name))
            });
        }
        filled
    }

    /// `None` is a stand-in, and the error is a cause.
    fn value(
        &mut self,
        scope: &str,
        name: &str,
        place: &mut Place,
        is_variable: bool,
    ) -> Result<Option<String>, String> {
        match scope {
            "env" => self.target.attribute(name).map(Some),
            "secrets" => match self.secrets.get(name) {
                Some(value) => {
                    self.sensitive.insert(value.clone());
                    Ok(Some(value.clone()))
                }
                None if self.allows_missing => Ok(None),
                None => Err(format!("the secret {name} has no value; set the variable of that name")),
            },
            "vars" if is_variable => Err("a variable's value cannot name another variable".to_owned()),
            "vars" if !self.vars.contains_key(name) => Err(self.undeclared(name)),
            "vars" => match self.variable(name, place, Field::any()) {
                Some(tree) => {
                    place.is_stand_in |= tree.place.is_stand_in;
                    let not_text = || format!("`{name}` is a list or a map, so it cannot be part of a text");
                    tree.text().map(|text| Some(text.to_owned())).ok_or_else(not_text)
                }
                None if self.filled_bytes > MAX_FILE_BYTES => {
                    Err(format!("variables expand to more than {} MiB", MAX_FILE_BYTES >> 20))
                }
                None if self.allows_missing => Ok(None),
                None => Err(format!("the variable `{name}` has no value; give it one with --var {name}=VALUE")),
            },
            _ => Err(format!("there is no `{scope}`; {}", help_with(scope, &["vars", "secrets", "env"]))),
        }
    }

    fn undeclared(&self, name: &str) -> String {
        let known: Vec<&str> = self.vars.keys().map(String::as_str).take(MOST_SUGGESTED).collect();
        let help =
            if known.is_empty() { "add it to `vars` in aileron.yaml".to_owned() } else { help_with(name, &known) };
        format!("nothing declares the variable `{name}` for {}; {help}", self.target.name)
    }
}

const MOST_SUGGESTED: usize = 30;
const MALFORMED: &str = "expected a placeholder such as `${{ vars.NAME }}`; write `$${{` for a plain `${{`";

/// With the type of its field, if that has one.
fn typed(value: Value, field: &Field) -> Value {
    match (value, &field.shape) {
        (Value::Plain(text), Shape::Text(_)) => Value::Quoted(text),
        (Value::Quoted(text), Shape::Int | Shape::Number | Shape::Bool) if is_not_text_to_kubectl(&text) => {
            Value::Plain(text)
        }
        (value, _) => value,
    }
}
