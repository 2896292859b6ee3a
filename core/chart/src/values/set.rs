//! `--set` and its kin.

use aileron_model::sops;
use serde_json::Value;

use crate::table::{self, Table};
use crate::{ChartError, json};

const MAX_INDEX: usize = 65_536;
const MAX_STEPS: usize = 30;

/// In the order in which Helm applies them, whatever their order on the command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flag {
    /// `--set-json`.
    Json,
    /// `--set`.
    Typed,
    /// `--set-string`.
    Text,
    /// `--set-literal`, and `--set-file` once the host has read the file.
    Literal,
}

impl Flag {
    fn name(self) -> &'static str {
        ["--set-json", "--set", "--set-string", "--set-literal"][self as usize]
    }
}

/// One use of a flag.
#[derive(Clone, Debug)]
pub struct Assignment {
    /// Which.
    pub flag: Flag,
    /// Its argument.
    pub text: String,
}

enum Step {
    Key(String),
    Index(usize),
}

/// Each scalar that `--set` can write, as the name and the value to give it.
pub fn as_assignments(values: &Table) -> Vec<(String, String)> {
    let mut assignments = Vec::new();
    for (key, value) in values {
        let escape = |c: char| if ".,=[\\".contains(c) { format!("\\{c}") } else { c.into() };
        let key: String = key.chars().map(escape).collect();
        let text = || json::write(value, json::Style::Raw);
        let prefixed = |(path, text)| (format!("{key}.{path}"), text);
        match value {
            Value::Object(inner) => assignments.extend(as_assignments(inner).into_iter().map(prefixed)),
            Value::String(text) if typed(text.clone()) == *value => assignments.push((key, text.clone())),
            Value::Number(_) | Value::Bool(_) if !typed(text()).is_string() => assignments.push((key, text())),
            _ => {}
        }
    }
    assignments
}

impl Assignment {
    /// For a message. The text of `--set-file` comes as that of `--set-literal`.
    pub(super) fn source(&self) -> &'static str {
        if self.flag == Flag::Literal { "--set-file or --set-literal" } else { self.flag.name() }
    }

    /// An error quotes no value, which may be a secret.
    pub(super) fn apply(&self, values: Table) -> Result<Table, ChartError> {
        let name = self.flag.name();
        let mut rest = self.text.as_str();
        if self.flag == Flag::Json && rest.trim_start().starts_with('{') {
            let object = json::read(rest);
            let Ok(Value::Object(object)) = object else { return Err(ChartError::in_file(name, "it is not JSON")) };
            return Ok(table::merge(values, object));
        }
        // Its commas would split it, and the error would be about those.
        if matches!(self.flag, Flag::Typed | Flag::Text) && sops::has_ciphertext(rest) {
            return Err(ChartError::in_file(name, format!("a value {}", sops::REFUSAL)));
        }
        let mut root = Value::from(values);
        let mut hint = String::new();
        while !rest.is_empty() {
            let (key, _) = rest.split_once('=').unwrap_or_default();
            let steps = parse_path(&mut rest).map_err(|cause| ChartError::in_file(name, format!("{cause}{hint}")))?;
            let error = |cause| ChartError::in_file(name, format!("{key}: {cause}"));
            *slot(&mut root, steps).map_err(error)? = self.parse_value(&mut rest).map_err(error)?;
            hint = format!(", after the value of {key}; write a comma in a value as `\\,`");
        }
        Ok(root.as_object_mut().map(std::mem::take).unwrap_or_default())
    }

    fn parse_value(&self, rest: &mut &str) -> Result<Value, &'static str> {
        let scalar = |text: String| if self.flag == Flag::Typed { typed(text) } else { text.into() };
        let value = match (self.flag, rest.strip_prefix('{')) {
            (Flag::Literal, _) => std::mem::take(rest).into(),
            (Flag::Json, _) if rest.trim_start().is_empty() || rest.starts_with(',') => Value::Null,
            (Flag::Json, _) => {
                let mut stream = serde_json::Deserializer::from_str(rest).into_iter();
                let value = stream.next().and_then(Result::ok).ok_or("the value is not JSON")?;
                *rest = rest[stream.byte_offset()..].trim_start();
                json::with_floats(value)
            }
            (_, Some(inside)) => {
                let mut items = Vec::new();
                *rest = inside;
                loop {
                    let (item, end) = take_until(rest, &[',', '}']);
                    items.push(scalar(item));
                    if end.ok_or("the list has no `}`")? == '}' {
                        break items.into();
                    }
                }
            }
            _ => return Ok(scalar(take_until(rest, &[',']).0)),
        };
        *rest = rest.strip_prefix(',').unwrap_or(rest);
        Ok(value)
    }
}

/// The text up to one of `ends`, and which that was. A backslash makes the next character text.
fn take_until(rest: &mut &str, ends: &[char]) -> (String, Option<char>) {
    let (mut text, mut chars) = (String::new(), rest.chars());
    let end = loop {
        match chars.next() {
            Some('\\') => text.extend(chars.next()),
            Some(c) if !ends.contains(&c) => text.push(c),
            end => break end,
        }
    };
    *rest = chars.as_str();
    (text, end)
}

fn parse_path(rest: &mut &str) -> Result<Vec<Step>, &'static str> {
    let mut steps = Vec::new();
    while steps.len() <= MAX_STEPS {
        let (key, end) = take_until(rest, &['=', '.', '[', ',']);
        let follows_index = matches!(steps.last(), Some(Step::Index(_)));
        match end {
            None | Some(',') => return Err("expected KEY=VALUE"),
            _ if !key.is_empty() => steps.push(Step::Key(key)),
            _ if !follows_index => return Err("a key is empty"),
            _ => {}
        }
        if end == Some('[') {
            let index = take_until(rest, &[']']).0.parse().ok().filter(|index| *index <= MAX_INDEX);
            steps.push(Step::Index(index.ok_or("an index must be a number from 0 to 65536")?));
        } else if end == Some('=') {
            return Ok(steps);
        }
    }
    Err("a key is nested too deep")
}

fn slot(root: &mut Value, steps: Vec<Step>) -> Result<&mut Value, &'static str> {
    steps.into_iter().try_fold(root, |value, step| {
        if value.is_null() {
            *value = if matches!(step, Step::Key(_)) { Table::new().into() } else { Value::Array(Vec::new()) };
        }
        match (value, step) {
            (Value::Object(entries), Step::Key(key)) => Ok(entries.entry(key).or_insert(Value::Null)),
            (Value::Array(items), Step::Index(index)) => {
                items.resize(items.len().max(index + 1), Value::Null);
                Ok(&mut items[index])
            }
            _ => Err("it leads through a value that was set to something else"),
        }
    })
}

/// Unlike a file's numbers, these are integers, and `1.5` and `007` are text.
fn typed(text: String) -> Value {
    match text.to_ascii_lowercase().as_str() {
        "true" => true.into(),
        "false" => false.into(),
        "null" => Value::Null,
        _ if text.starts_with('0') && text != "0" => text.into(),
        _ => text.parse::<i64>().map_or(text.into(), Value::from),
    }
}
