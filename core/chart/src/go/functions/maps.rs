//! Maps. `set`, `unset` and the merges change their first argument in place.

use super::{Arguments, CallResult, Function, ok, plain, to_text};
use crate::go::value::{MAX_DEPTH, Map, Value, descend};

pub static ALL: &[Function] = &[
    plain("dict", "a*", |args| {
        let value = |pair: &[Value]| pair.get(1).cloned().unwrap_or_else(|| "".into());
        Ok(Value::map(args.all.chunks(2).map(|pair| (to_text(&pair[0]), value(pair)))))
    }),
    plain("get", "ms", |args| Ok(args.map(0).get(&args.text(1)).unwrap_or_else(|| "".into()))),
    plain("hasKey", "ms", |args| ok(args.map(0).get(&args.text(1)).is_some())),
    plain("set", "msa", |args| {
        let Value::Map(map) = args.value(0) else { return Err("the map is not set".to_owned()) };
        map.set(&args.text(1), args.value(2).clone());
        Ok(Value::Map(map.clone()))
    }),
    plain("unset", "ms", |args| {
        args.map(0).remove(&args.text(1));
        Ok(Value::Map(args.map(0)))
    }),
    // Go gives these in a random order, so any one order is right.
    plain("keys", "m*", |args| Ok(Value::strings(maps(args, 0).flat_map(|map| map.entries()).map(|(key, _)| key)))),
    plain("values", "m", |args| Ok(Value::list(args.map(0).entries().into_iter().map(|(_, value)| value)))),
    plain("pluck", "sm*", |args| Ok(Value::list(maps(args, 1).filter_map(|map| map.get(&args.text(0)))))),
    plain("pick", "ms*", |args| filtered(args, true)),
    plain("omit", "ms*", |args| filtered(args, false)),
    plain("dig", "aaaa*", dig),
    plain("merge mustMerge", "mm*", |args| merge_all(args, false)),
    plain("mergeOverwrite mustMergeOverwrite", "mm*", |args| merge_all(args, true)),
];

fn maps<'a>(args: &'a Arguments, first: usize) -> impl Iterator<Item = Map> + 'a {
    (first..args.all.len()).map(|index| args.map(index))
}

fn filtered(args: &Arguments, keeps_named: bool) -> CallResult {
    let is_named = |key: &str| args.from(1).iter().any(|name| name.as_text() == Some(key));
    Ok(Value::map(args.map(0).entries().into_iter().filter(|(key, _)| is_named(key) == keeps_named)))
}

fn dig(args: &Arguments) -> CallResult {
    let [keys @ .., default, root] = args.all else { return Ok(Value::Nil) };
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

fn merge_all(args: &Arguments, overwrites: bool) -> CallResult {
    let mut target = args.map(0);
    for source in maps(args, 1) {
        merge(&target, &source, overwrites, MAX_DEPTH)?;
    }
    target.map_type = Default::default();
    Ok(Value::Map(target))
}

/// Without `overwrites`, what is empty in `target`, such as `false` or 0, still gives way.
fn merge(target: &Map, source: &Map, overwrites: bool, depth: usize) -> Result<(), String> {
    for (key, new) in source.entries() {
        match (target.get(&key).filter(Value::is_true), &new) {
            (_, Value::Nil) if !overwrites => {}
            (Some(Value::Map(old)), Value::Map(new)) => merge(&old, new, overwrites, descend(depth)?)?,
            (Some(_), _) if !overwrites => {}
            _ => target.set(&key, new),
        }
    }
    Ok(())
}
