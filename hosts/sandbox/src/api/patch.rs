//! The body of a PATCH: objects merge, lists replace, null removes, and `$` directives do the rest.

use serde_json::{Value, json};

use crate::Options;
use crate::guess::Alternative;
use crate::json::{fields, items, set, take, text};
use crate::refusal::{Refusal, require};

/// What identifies an item of a list to `$patch`: the first of these fields that the patch gives.
const ITEM_KEYS: [&str; 5] = ["name", "location", "number", "path", "prefix"];

pub(super) fn apply(target: &mut Value, patch: &Value, options: &Options) -> Result<(), Refusal> {
    if !patch.is_object() {
        *target = patch.clone();
        return Ok(());
    }
    if !target.is_object() {
        *target = json!({});
    }
    for (key, change) in fields(patch) {
        match key.split_once('/').filter(|_| key.starts_with('$')) {
            Some(("$replace", field)) if change.is_null() => drop(take(target, field)),
            Some(("$replace", field)) => set(target, field, change.clone()),
            Some((directive, field)) => edit_list(target, directive, field, operands(key, change)?, options)?,
            None if key == "$drop" => {
                for field in operands(key, change)? {
                    take(target, text(field));
                }
            }
            None if key.starts_with('$') => return Err(unknown_directive(key)),
            None if change.is_null() => drop(take(target, key)),
            None => {
                let mut merged = target.get_mut(key).map(Value::take).unwrap_or_default();
                apply(&mut merged, change, options)?;
                set(target, key, merged);
            }
        }
    }
    Ok(())
}

fn operands<'a>(key: &str, change: &'a Value) -> Result<&'a [Value], Refusal> {
    require(change.is_array(), || format!("\"{key}\" must be a list"))?;
    Ok(items(change))
}

fn edit_list(
    target: &mut Value,
    directive: &str,
    field: &str,
    operands: &[Value],
    options: &Options,
) -> Result<(), Refusal> {
    let absent = target[field].is_null();
    require(absent || target[field].is_array(), || format!("{directive} needs \"{field}\" to be a list"))?;
    let mut list = items(&target[field]).to_vec();
    let is_named = |item: &Value| operands.iter().any(|operand| operand == item || item.get("name") == Some(operand));
    match directive {
        "$append" => list.extend_from_slice(operands),
        "$drop" => list.retain(|item| !is_named(item)),
        "$retain" if options.chose(Alternative::IgnoreRetain) => {}
        "$retain" => list.retain(is_named),
        "$patch" => operands.iter().try_for_each(|change| merge_item(&mut list, field, change, options))?,
        _ => return Err(unknown_directive(directive)),
    }
    if !(absent && list.is_empty()) {
        set(target, field, list);
    }
    Ok(())
}

/// Merges into the item with the same key, or adds one.
fn merge_item(list: &mut Vec<Value>, field: &str, change: &Value, options: &Options) -> Result<(), Refusal> {
    if options.chose(Alternative::RefuseUnnamedPatch) {
        require(!change["name"].is_null(), || format!("each item of \"$patch/{field}\" needs a name"))?;
    }
    let Some(key) = ITEM_KEYS.into_iter().find(|key| !change[key].is_null()) else {
        return Err(Refusal::Invalid(format!("each item of \"$patch/{field}\" needs one of {}", ITEM_KEYS.join(", "))));
    };
    if let Some(item) = list.iter_mut().find(|item| item[key] == change[key]) {
        return apply(item, change, options);
    }
    let mut item = Value::Null;
    apply(&mut item, change, options)?;
    list.push(item);
    Ok(())
}

fn unknown_directive(name: &str) -> Refusal {
    Refusal::Invalid(format!("\"{name}\" is not a patch directive"))
}
