//! Filling in placeholders. It is done on parsed trees, so a value is never read as YAML.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::mem::take;
use std::rc::Rc;

use aileron_manifest::digest::digest;
use aileron_manifest::settings_file::help_with;
use aileron_model::document::{MAX_FILE_BYTES, Position};
use aileron_model::schema::{Field, Format, Shape};
use aileron_model::typing::is_not_text_to_kubectl;
use aileron_protocol::{Problem, Severity};

use crate::definition::Target;
use crate::placeholder::{Piece, has_placeholder, is_name, pieces};
use crate::tree::{Entry, Place, Tree, Value};

/// What each placeholder stands for in one environment, and what has gone wrong in filling them in.
pub struct Variables<'a> {
    target: &'a Target,
    vars: BTreeMap<String, Variable>,
    /// The variables of the process that are set.
    pub secrets: BTreeMap<String, String>,
    /// What their names start with there.
    pub secret_prefix: String,
    /// A secret or a variable with no value gets a stand-in, and is no error.
    pub allows_missing: bool,
    /// The secrets' values that have been filled in.
    pub sensitive: BTreeSet<String>,
    /// Each value at fault has got a stand-in.
    pub problems: Vec<Problem>,
    /// The same for images with a variable that has no value. Each holds unless an overlay or a pin replaces its image.
    pub unset_images: Vec<Problem>,
    /// The text of each file that is filled in, for finding a placeholder's line.
    pub texts: HashMap<Rc<str>, String>,
    used: HashSet<String>,
    filled_bytes: usize,
}

/// What filling in some files has added to [`Variables`], besides problems.
#[derive(Clone, Default)]
pub struct Usage {
    used: HashSet<String>,
    sensitive: BTreeSet<String>,
    unset_images: Vec<Problem>,
    filled_bytes: usize,
}

#[derive(Debug)]
struct Variable {
    tree: Tree,
    /// Its declared value is, and so is one that is given in its place.
    is_secret: bool,
    /// It is from the command line, so it is taken word for word and has no place of its own.
    given: Option<Given>,
}

/// When `--var` gave a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Given {
    /// To this command.
    Now,
    /// To an earlier deploy.
    Earlier,
}

/// What a placeholder stands in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    Variable,
    Image,
    Other,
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
            if let Piece::Placeholder { scope: "secrets", name } = piece {
                names.insert(name.to_owned());
            }
        }
    });
}

impl<'a> Variables<'a> {
    /// With only `env`.
    pub fn new(target: &'a Target) -> Variables<'a> {
        let (vars, secrets, secret_prefix, allows_missing, sensitive) = Default::default();
        let (problems, unset_images, texts, used, filled_bytes) = Default::default();
        Variables {
            target,
            vars,
            secrets,
            secret_prefix,
            allows_missing,
            sensitive,
            problems,
            unset_images,
            texts,
            used,
            filled_bytes,
        }
    }

    /// Takes in a map of variables, over those before it.
    pub fn declare(&mut self, map: &Tree, is_encrypted: bool) {
        if !matches!(map.value, Value::Map(_)) {
            self.problems.push(map.place.error("expected a map of variables"));
        }
        for Entry { key, place, tree } in map.entries() {
            if !is_name(key) {
                self.problems.push(place.error("a variable's name has only letters, digits, `_` and `-`"));
            }
            let mut secrets = BTreeSet::new();
            secret_names(tree, &mut secrets);
            let is_secret = is_encrypted || !secrets.is_empty();
            self.vars.insert(key.clone(), Variable { tree: tree.clone(), is_secret, given: None });
        }
    }

    /// Text that differs whenever a placeholder may be filled in differently, while the process's variables stay.
    pub fn describe(&self) -> String {
        format!("{:?}", (self.target, &self.vars, &self.secret_prefix, self.allows_missing))
    }

    /// Sets aside what has been used so far, until [`Variables::usage_since`].
    pub fn start_usage(&mut self) -> Usage {
        let (used, sensitive, unset_images) =
            (take(&mut self.used), take(&mut self.sensitive), take(&mut self.unset_images));
        Usage { used, sensitive, unset_images, filled_bytes: self.filled_bytes }
    }

    /// What has been used since then.
    pub fn usage_since(&mut self, before: Usage) -> Usage {
        let own = Usage { filled_bytes: self.filled_bytes - before.filled_bytes, ..self.start_usage() };
        Usage {
            used: self.used,
            sensitive: self.sensitive,
            unset_images: self.unset_images,
            filled_bytes: self.filled_bytes,
        } = before;
        self.add_usage(&own);
        own
    }

    /// As if the same files were filled in again.
    pub fn add_usage(&mut self, usage: &Usage) {
        self.used.extend(usage.used.iter().cloned());
        self.sensitive.extend(usage.sensitive.iter().cloned());
        self.unset_images.extend(usage.unset_images.iter().cloned());
        self.filled_bytes += usage.filled_bytes;
    }

    /// Those that are declared with no value, and have been given none.
    pub fn unset(&self) -> Vec<String> {
        self.vars.iter().filter(|(_, variable)| variable.tree.is_null()).map(|(name, _)| name.clone()).collect()
    }

    /// A warning for each variable in this map that nothing has used. It is most often a misspelt one.
    pub fn unused(&self, map: &Tree) -> Vec<Problem> {
        let warn = |Entry { key, place, .. }: &Entry| {
            let meant = aileron_lint::nearest(
                key,
                self.vars.keys().map(String::as_str).filter(|name| self.used.contains(*name)),
            );
            let help = meant.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
            place.origin().report(Severity::Warning, format_args!("nothing uses the variable `{key}`{help}"))
        };
        map.entries().iter().filter(|entry| !self.used.contains(&entry.key)).take(MOST_PROBLEMS).map(warn).collect()
    }

    /// Sets a declared variable. It is a number or a boolean only if its declared value is. The error is the cause.
    pub fn give(&mut self, name: &str, text: &str, when: Given) -> Result<(), String> {
        let Some(variable) = self.vars.get_mut(name) else { return Err(self.undeclared(name)) };
        variable.tree.value = match &variable.tree.value {
            Value::List(_) | Value::Map(_) => return Err(format!("`{name}` is a list or a map, so set it in a file")),
            Value::Plain(own) if is_not_text_to_kubectl(own) && is_not_text_to_kubectl(text) => {
                Value::Plain(text.into())
            }
            _ => Value::Quoted(text.to_owned()),
        };
        (variable.given, variable.tree.place.is_stand_in) = (Some(when), false);
        self.sensitive.extend(variable.is_secret.then(|| text.to_owned()));
        Ok(())
    }

    /// Fills in a tree that has the shape of `field`. Gives whether it had any placeholder.
    pub fn fill(&mut self, tree: &mut Tree, field: &Field) -> bool {
        self.fill_in(tree, field, Within::Other)
    }

    /// One text, which stands at `place`.
    pub fn fill_text(&mut self, text: &str, place: &Place) -> String {
        self.interpolate(text, &mut place.clone(), Within::Other)
    }

    fn fill_in(&mut self, tree: &mut Tree, field: &Field, within: Within) -> bool {
        let mut is_filled = false;
        match &mut tree.value {
            Value::List(items) => {
                for item in items {
                    is_filled |= self.fill_in(item, field.item(), within);
                }
            }
            Value::Map(entries) => {
                let mut has_new_key = false;
                for entry in entries.iter_mut() {
                    if has_placeholder(&entry.key) {
                        (entry.key, has_new_key) = (self.interpolate(&entry.key, &mut entry.place, within), true);
                    }
                    is_filled |= self.fill_in(&mut entry.tree, field.known(&entry.key).unwrap_or(Field::any()), within);
                }
                if has_new_key {
                    self.drop_repeated_keys(entries);
                }
                is_filled |= has_new_key;
            }
            Value::Plain(text) | Value::Quoted(text) if has_placeholder(text) => {
                let text = take(text);
                let is_image = within == Within::Other && matches!(field.shape, Shape::Text(Format::Image));
                let within = if is_image { Within::Image } else { within };
                *tree = self.replacement(&text, tree.place.clone(), field, within);
                tree.value = typed(std::mem::replace(&mut tree.value, Value::List(Vec::new())), field);
                if is_image && tree.text().is_some_and(|image| image.ends_with([':', '@'])) {
                    self.problems.push(tree.place.error("the image ends before its tag; is a variable empty?"));
                }
                is_filled = true;
            }
            Value::Plain(text) | Value::Quoted(text) if self.is_mistyped(text) => {
                self.problems.push(
                    tree.place.error("this would be deployed as it is; a placeholder is written `${{ SCOPE.NAME }}`"),
                );
            }
            _ => {}
        }
        is_filled
    }

    /// Whether all of a text is a placeholder that lacks a brace or its dollar.
    fn is_mistyped(&self, text: &str) -> bool {
        let inside = text.strip_suffix('}').filter(|_| text.starts_with(['$', '{'])).unwrap_or_default();
        match inside.trim_matches(['$', '{', '}', ' ']).split_once('.') {
            Some(("secrets", name)) => is_name(name),
            Some(("vars", name)) => self.vars.contains_key(name),
            _ => false,
        }
    }

    fn drop_repeated_keys(&mut self, entries: &mut Vec<Entry>) {
        let mut seen = HashSet::new();
        for repeat in entries.extract_if(.., |entry| !seen.insert(entry.key.clone())) {
            self.problems.push(repeat.place.error("once it is filled in, this key is the same as an earlier one"));
        }
    }

    /// A variable that is the whole scalar keeps its shape, and its place.
    fn replacement(&mut self, text: &str, mut place: Place, field: &Field, within: Within) -> Tree {
        if let [Piece::Placeholder { scope: "vars", name }] = pieces(text)[..]
            && within != Within::Variable
            && let Some(tree) = self.variable(name, &place, field)
        {
            return tree;
        }
        let value = Value::Quoted(self.interpolate(text, &mut place, within));
        Tree { place, value }
    }

    /// `None` if it has no value.
    fn variable(&mut self, name: &str, used_at: &Place, field: &Field) -> Option<Tree> {
        self.used.insert(name.to_owned());
        let Variable { tree, given, .. } = self.vars.get(name).filter(|variable| !variable.tree.is_null())?;
        tree.each_text(&mut |text| self.filled_bytes += text.len() + 1);
        if self.filled_bytes > MAX_FILE_BYTES {
            return None;
        }
        let mut tree = tree.clone();
        if given.is_some() {
            tree.place = Place { is_given: used_at.is_given || *given == Some(Given::Now), ..used_at.clone() };
        } else {
            self.fill_in(&mut tree, field, Within::Variable);
        }
        Some(tree)
    }

    /// The line of a placeholder, where its scalar has several.
    fn locate(&self, piece: &Piece, place: &Place) -> Place {
        let text = self.texts.get(&place.file).map_or("", String::as_str);
        let mut lines = text.lines().zip(1..=place.last_line).skip((place.position.line as usize).saturating_sub(1));
        let found =
            lines.find(|(text, _)| pieces(text).contains(piece)).filter(|(_, line)| *line != place.position.line);
        let position =
            |(text, line): (&str, u32)| Position { line, column: (text.len() - text.trim_start().len()) as u32 + 1 };
        Place { position: found.map_or(place.position, position), ..place.clone() }
    }

    fn interpolate(&mut self, text: &str, place: &mut Place, within: Within) -> String {
        let mut filled = String::new();
        for piece in pieces(text) {
            let value = match piece {
                Piece::Text(text) => Ok(Some(text.to_owned())),
                Piece::Placeholder { scope, name } => self.value(scope, name, place, within),
                Piece::Malformed => Err(MALFORMED.to_owned()),
            };
            if let Some(cause) = value.as_ref().err().filter(|_| self.problems.len() < MOST_PROBLEMS) {
                self.problems.push(self.locate(&piece, place).error(cause));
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
    fn value(&mut self, scope: &str, name: &str, place: &mut Place, within: Within) -> Result<Option<String>, String> {
        match scope {
            "env" => self.target.attribute(name).map(Some),
            "secrets" => match self.secrets.get(name) {
                Some(value) => {
                    self.sensitive.insert(value.clone());
                    Ok(Some(value.clone()))
                }
                None if self.allows_missing => Ok(None),
                None => Err(format!("the secret {name} has no value; set the variable {}{name}", self.secret_prefix)),
            },
            "vars" if within == Within::Variable => Err("a variable's value cannot name another variable".to_owned()),
            "vars" if !self.vars.contains_key(name) => Err(self.undeclared(name)),
            "vars" => match self.variable(name, place, Field::any()) {
                Some(tree) => {
                    place.is_stand_in |= tree.place.is_stand_in;
                    place.is_given |= tree.place.is_given;
                    let not_text = || format!("`{name}` is a list or a map, so it cannot be part of a text");
                    tree.text().map(|text| Some(text.to_owned())).ok_or_else(not_text)
                }
                None if self.filled_bytes > MAX_FILE_BYTES => {
                    Err(format!("variables expand to more than {} MiB", MAX_FILE_BYTES >> 20))
                }
                None if self.allows_missing => Ok(None),
                None => {
                    let cause = format!("the variable `{name}` has no value; give it one with --var {name}=VALUE");
                    if within != Within::Image {
                        return Err(cause);
                    }
                    self.unset_images.push(place.error(cause));
                    Ok(None)
                }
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

const MOST_PROBLEMS: usize = 100;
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
