//! Maps. `set`, `unset` and the merges change their first argument in place.

use super::{Arguments, Function, Returned, ok, plain, to_text};
use crate::go::value::{DEEPEST, Map, Value, too_deep};

pub static ALL: &[Function] = &[
    plain("dict", "a*", |it| {
        let entry =
            |pair: &[Value]| (to_text(&pair[0]).into_owned(), pair.get(1).cloned().unwrap_or_else(|| "".into()));
        Ok(Value::map(it.all.chunks(2).map(entry)))
    }),
    plain("get", "ms", |it| Ok(it.map(0).get(&it.text(1)).unwrap_or_else(|| "".into()))),
    plain("hasKey", "ms", |it| ok(it.map(0).get(&it.text(1)).is_some())),
    plain("set", "msa", |it| match it.value(0) {
        Value::Map(map) => Ok((map.set(&it.text(1), it.value(2).clone()), it.value(0).clone()).1),
        _ => Err("the map is not set".to_owned()),
    }),
    plain("unset", "ms", |it| {
        it.map(0).remove(&it.text(1));
        Ok(Value::Map(it.map(0)))
    }),
    // Go gives these in a random order, so any one order is right.
    plain("keys", "m*", |it| Ok(Value::texts(maps_from(it, 0).flat_map(|map| map.entries()).map(|(key, _)| key)))),
    plain("values", "m", |it| Ok(Value::list(it.map(0).entries().into_iter().map(|(_, value)| value)))),
    plain("pluck", "sm*", |it| Ok(Value::list(maps_from(it, 1).filter_map(|map| map.get(&it.text(0)))))),
    plain("pick", "ms*", |it| filtered(it, true)),
    plain("omit", "ms*", |it| filtered(it, false)),
    plain("dig", "aaaa*", dig),
    plain("merge mustMerge", "mm*", |it| merge_all(it, false)),
    plain("mergeOverwrite mustMergeOverwrite", "mm*", |it| merge_all(it, true)),
];

fn maps_from<'a>(it: &'a Arguments, first: usize) -> impl Iterator<Item = Map> + 'a {
    (first..it.all.len()).map(|index| it.map(index))
}

fn filtered(it: &Arguments, keeps_named: bool) -> Returned {
    let is_named = |key: &str| it.from(1).iter().any(|name| name.as_text() == Some(key));
    Ok(Value::map(it.map(0).entries().into_iter().filter(|(key, _)| is_named(key) == keeps_named)))
}

fn dig(it: &Arguments) -> Returned {
    let [keys @ .., default, root] = it.all else { return Ok(Value::Nil) };
    let mut value = root.clone();
    for key in keys {
        let (Value::Map(map), Some(key), "map[string]interface {}") = (&value, key.as_text(), value.type_name()) else {
            let hint = if value.type_name() == "common.Values" { "; write `.Values.AsMap`" } else { "" };
            return Err(format!("cannot look for a {} in a {}{hint}", key.type_name(), value.type_name()));
        };
        let Some(found) = map.get(key) else { return Ok(default.clone()) };
        value = found;
    }
    Ok(value)
}

fn merge_all(it: &Arguments, overwrites: bool) -> Returned {
    let mut target = it.map(0);
    maps_from(it, 1).try_for_each(|source| merge(&target, &source, overwrites, DEEPEST))?;
    target.sort = Default::default();
    Ok(Value::Map(target))
}

/// Without `overwrites`, what is empty in `target`, such as `false` or 0, still gives way.
fn merge(target: &Map, source: &Map, overwrites: bool, depth: usize) -> Result<(), String> {
    for (key, new) in source.entries() {
        match (target.get(&key).filter(Value::is_true), &new) {
            (_, Value::Nil) if !overwrites => {}
            (Some(Value::Map(old)), Value::Map(new)) => {
                merge(&old, new, overwrites, depth.checked_sub(1).ok_or_else(too_deep)?)?
            }
            (Some(_), _) if !overwrites => {}
            _ => target.set(&key, new),
        }
    }
    Ok(())
}
