//! The checks that tables are made of. No message quotes a value, since any may be secret.

use std::collections::HashSet;

use serde_json::Value;

use super::forms;
use crate::address::Address;
use crate::json::{at, items, text};
use crate::refusal::{Refusal, require};

/// Dotted paths, in which `*` is every item of a list, and the checks to run on each in order.
///
/// Here and in a [`Check`], spaces separate several paths, fields or choices. A null field counts as absent.
pub(super) type Table = &'static [(&'static str, &'static [Check])];

/// Stands for no upper limit.
pub(super) const ANY: u32 = u32::MAX;

pub(super) enum Check {
    /// Present, if its parent is.
    Required,
    /// A string that is not empty, up to this length.
    Text(u32),
    /// A string that may be empty, up to this length.
    Blank(u32),
    OneOf(&'static str),
    /// A string that passes a test, and what such a string is called.
    Form(fn(&str) -> bool, &'static str),
    /// A link to one of these kinds in the same org.
    Link(&'static str),
    Boolean,
    Integer(i32, u32),
    Number(f64, u32),
    /// A list with this many items.
    Count(u32, u32),
    /// A list whose items differ in this field.
    Unique(&'static str),
    ExactlyOne(&'static str),
    AtMostOne(&'static str),
    /// A test, and the complaint if it fails.
    Holds(fn(&Value) -> bool, &'static str),
    Fields(Table),
    /// Sorts a list by a path in its items.
    Sort(&'static str),
    /// Keeps the first of the items that agree at a path.
    Dedupe(&'static str),
    Respell(fn(&str) -> String),
    Rewrite(fn(&mut Value)),
}

/// Refuses with a 400 that names the field, unless `condition` holds.
pub(super) fn demand(condition: bool, field: &str, complaint: &str) -> Result<(), Refusal> {
    require(condition, || format!("\"{field}\" {complaint}"))
}

pub(super) fn apply(table: Table, owner: &Address, object: &mut Value) -> Result<(), Refusal> {
    Check::Fields(table).run(owner, object, "")
}

fn walk(path: &str, checks: &[Check], owner: &Address, value: &mut Value, label: &str) -> Result<(), Refusal> {
    if path.is_empty() {
        return checks.iter().try_for_each(|check| check.run(owner, value, label));
    }
    let (step, rest) = path.split_once('.').unwrap_or((path, ""));
    if step == "*" {
        demand(value.is_array(), label, "must be an array")?;
        for (index, item) in value.as_array_mut().into_iter().flatten().enumerate() {
            walk(rest, checks, owner, item, &format!("{label}[{index}]"))?;
        }
        return Ok(());
    }
    demand(value.is_object(), label, "must be of type object")?;
    let child_label = || if label.is_empty() { step.to_owned() } else { format!("{label}.{step}") };
    match value.get_mut(step) {
        Some(child) if !child.is_null() => walk(rest, checks, owner, child, &child_label()),
        _ if rest.is_empty() && matches!(checks, [Check::Required, ..]) => demand(false, &child_label(), "is required"),
        _ => Ok(()),
    }
}

impl Check {
    fn run(&self, owner: &Address, value: &mut Value, label: &str) -> Result<(), Refusal> {
        if let Self::Fields(table) = self {
            for (paths, checks) in *table {
                for path in paths.split(' ') {
                    walk(path, checks, owner, value, label)?;
                }
            }
        }
        self.convert(value);
        match self.complaint(owner, value) {
            Some(complaint) => demand(false, label, &complaint),
            None => Ok(()),
        }
    }

    fn convert(&self, value: &mut Value) {
        match (self, &mut *value) {
            // The API takes a number or a boolean in quotes.
            (Self::Integer(..) | Self::Number(..), Value::String(given)) => {
                if let Ok(number) = given.trim().parse() {
                    *value = Value::Number(number);
                }
            }
            (Self::Boolean, Value::String(given)) => {
                if let Ok(flag) = given.to_ascii_lowercase().parse() {
                    *value = Value::Bool(flag);
                }
            }
            (Self::Sort(key), Value::Array(list)) => {
                list.sort_by_cached_key(|item| (at(item, key).as_u64(), text(at(item, key)).to_owned()));
            }
            (Self::Dedupe(key), Value::Array(list)) => {
                let mut seen = HashSet::new();
                list.retain(|item| seen.insert(at(item, key).to_string()));
            }
            (Self::Respell(respell), Value::String(given)) => *given = respell(given),
            (Self::Rewrite(rewrite), _) => rewrite(value),
            _ => {}
        }
    }

    fn complaint(&self, owner: &Address, value: &Value) -> Option<String> {
        let given = text(value);
        let present = |fields: &str| fields.split(' ').filter(|field| !value[field].is_null()).count();
        let listed = |words: &str| format!("[{}]", words.replace(' ', ", "));
        Some(match *self {
            Self::Text(_) | Self::Blank(_) | Self::Form(..) | Self::Link(_) if !value.is_string() => {
                "must be a string".to_owned()
            }
            Self::Text(_) | Self::Form(..) if given.is_empty() => "is not allowed to be empty".to_owned(),
            Self::Text(most) | Self::Blank(most) if forms::length(given) > most => {
                format!("length must be at most {most} characters")
            }
            Self::OneOf(choices) if !choices.split(' ').any(|choice| choice == given) => {
                format!("must be one of {}", listed(choices))
            }
            Self::Form(test, name) if !test(given) => format!("must be {name}"),
            Self::Link(kinds) if !kinds.split(' ').any(|kind| forms::is_link(given, &owner.org, kind)) => {
                format!("must be a lowercase link to one of {} in the same org", listed(kinds))
            }
            Self::Boolean if !value.is_boolean() => "must be a boolean".to_owned(),
            Self::Integer(..) if value.as_f64().is_some_and(|number| number.fract() != 0.0) => {
                "must be an integer".to_owned()
            }
            Self::Integer(least, most) => return out_of_range(value, least.into(), most),
            Self::Number(least, most) => return out_of_range(value, least, most),
            Self::Count(..) if !value.is_array() => "must be an array".to_owned(),
            Self::Count(least, _) if items(value).len() < least as usize => {
                format!("must contain at least {least} items")
            }
            Self::Count(_, most) if items(value).len() > most as usize => format!("must contain at most {most} items"),
            Self::Unique(key) if !all_differ(items(value).iter().map(|item| &item[key])) => {
                format!("contains a duplicate {key}")
            }
            Self::ExactlyOne(fields) if present(fields) != 1 => {
                format!("must contain exactly one of {}", listed(fields))
            }
            Self::AtMostOne(fields) if present(fields) > 1 => format!("must contain at most one of {}", listed(fields)),
            Self::Holds(test, complaint) if !test(value) => complaint.to_owned(),
            _ => return None,
        })
    }
}

fn out_of_range(value: &Value, least: f64, most: u32) -> Option<String> {
    match value.as_f64() {
        None => Some("must be a number".to_owned()),
        Some(number) if number < least => Some(format!("must be at least {least}")),
        Some(number) if most != ANY && number > most.into() => Some(format!("must be at most {most}")),
        Some(_) => None,
    }
}

/// Whether no two of the values that are present are equal.
pub(super) fn all_differ<'a>(values: impl IntoIterator<Item = &'a Value>) -> bool {
    let mut seen = HashSet::new();
    values.into_iter().all(|value| value.is_null() || seen.insert(value.to_string()))
}
