//! `--set` and its kin.

use aileron_model::sops;
use serde_json::Value;

use super::{Table, overlaid};
use crate::{ChartError, json};

const LAST_INDEX: usize = 65_536;
const MOST_STEPS: usize = 30;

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
    let of_entry = |(key, value): (&String, &Value)| {
        let escape = |c: char| if ".,=[\\".contains(c) { format!("\\{c}") } else { c.into() };
        let key: String = key.chars().map(escape).collect();
        match value {
            Value::Object(inner) => {
                as_assignments(inner).into_iter().map(|(rest, it)| (format!("{key}.{rest}"), it)).collect()
            }
            Value::String(text) if typed(text.clone()) == *value => vec![(key, text.clone())],
            Value::Number(number) if typed(json::number(number)).is_number() => vec![(key, json::number(number))],
            Value::Bool(value) => vec![(key, value.to_string())],
            _ => Vec::new(),
        }
    };
    values.iter().flat_map(of_entry).collect()
}

impl Assignment {
    /// For a message. The text of `--set-file` comes as that of `--set-literal`.
    pub(super) fn source(&self) -> &'static str {
        if self.flag == Flag::Literal { "--set-file or --set-literal" } else { self.flag.name() }
    }

    /// An error quotes no value, which may be a secret.
    pub(super) fn apply(&self, values: &mut Table) -> Result<(), ChartError> {
        let name = self.flag.name();
        let mut rest = self.text.as_str();
        if self.flag == Flag::Json && rest.trim_start().starts_with('{') {
            let Ok(Value::Object(object)) = json::read(rest) else {
                return Err(ChartError::in_file(name, "it is not JSON"));
            };
            *values = overlaid(std::mem::take(values), object);
            return Ok(());
        }
        // Its commas would split it, and the error would be about those.
        if matches!(self.flag, Flag::Typed | Flag::Text) && sops::has_ciphertext(rest) {
            return Err(ChartError::in_file(name, format!("a value {}", sops::REFUSAL)));
        }
        let mut root = Value::from(std::mem::take(values));
        let mut previous = String::new();
        while !rest.is_empty() {
            let (key, _) = rest.split_once('=').unwrap_or_default();
            let steps = path(&mut rest).map_err(|cause| ChartError::in_file(name, format!("{cause}{previous}")))?;
            let refuse = |cause| ChartError::in_file(name, format!("{key}: {cause}"));
            *slot(&mut root, steps).map_err(refuse)? = self.value(&mut rest).map_err(refuse)?;
            previous = format!(", after the value of {key}; write a comma in a value as `\\,`");
        }
        *values = root.as_object_mut().map(std::mem::take).unwrap_or_default();
        Ok(())
    }

    fn value(&self, rest: &mut &str) -> Result<Value, &'static str> {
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
                    let (item, end) = until(rest, &[',', '}']);
                    items.push(scalar(item));
                    if end.ok_or("the list has no `}`")? == '}' {
                        break items.into();
                    }
                }
            }
            _ => return Ok(scalar(until(rest, &[',']).0)),
        };
        *rest = rest.strip_prefix(',').unwrap_or(rest);
        Ok(value)
    }
}

/// The text up to one of `ends`, and which that was. A backslash makes the next character text.
fn until(rest: &mut &str, ends: &[char]) -> (String, Option<char>) {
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

fn path(rest: &mut &str) -> Result<Vec<Step>, &'static str> {
    let mut steps = Vec::new();
    while steps.len() <= MOST_STEPS {
        let (key, end) = until(rest, &['=', '.', '[', ',']);
        let follows_index = matches!(steps.last(), Some(Step::Index(_)));
        match end {
            None | Some(',') => return Err("expected KEY=VALUE"),
            _ if key.is_empty() && !follows_index => return Err("a key is empty"),
            _ => steps.extend((!key.is_empty()).then_some(Step::Key(key))),
        }
        if end == Some('[') {
            let index = until(rest, &[']']).0.parse().ok().filter(|index| *index <= LAST_INDEX);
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
        _ => {
            text.parse::<i64>().ok().filter(|_| text == "0" || !text.starts_with('0')).map_or(text.into(), Value::from)
        }
    }
}
