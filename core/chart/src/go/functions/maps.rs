//! Maps. `set`, `unset` and the merges change their first argument in place.

use super::{Arguments, CallResult, Function, ok, plain, to_text};
use crate::go::string::Text;
use crate::go::value::{MAX_DEPTH, Map, MapType, Value, descend};

pub static ALL: &[Function] = &[
    plain("dict", "a*", |args| {
        let value = |pair: &[Value]| pair.get(1).cloned().unwrap_or_else(|| "".into());
        Ok(Value::map(args.all.chunks(2).map(|pair| (Text::from(&*to_text(&pair[0])), value(pair)))))
    }),
    plain("get", "ms", |args| Ok(args.map(0).get(args.bytes(1)).unwrap_or_else(|| "".into()))),
    plain("hasKey", "ms", |args| ok(args.map(0).get(args.bytes(1)).is_some())),
    plain("set", "msa", |args| {
        let map = args.map(0);
        if map.is_nil {
            return Err("the map is not set".to_owned());
        }
        map.set(args.bytes(1), args.value(2).clone());
        Ok(Value::Map(map))
    }),
    plain("unset", "ms", |args| {
        args.map(0).remove(args.bytes(1));
        Ok(Value::Map(args.map(0)))
    }),
    // Go gives these in a random order, so any one order is right.
    plain("keys", "m*", |args| Ok(Value::strings(maps(args, 0).flat_map(|map| map.entries()).map(|(key, _)| key)))),
    plain("values", "m", |args| Ok(Value::list(args.map(0).entries().into_iter().map(|(_, value)| value)))),
    plain("pluck", "sm*", |args| Ok(Value::list(maps(args, 1).filter_map(|map| map.get(args.bytes(0)))))),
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
    let is_named = |key: &[u8]| args.from(1).iter().any(|name| name.as_text() == Some(key));
    Ok(Value::map(args.map(0).entries().into_iter().filter(|(key, _)| is_named(key) == keeps_named)))
}

fn dig(args: &Arguments) -> CallResult {
    let [keys @ .., default, root] = args.all else { return Ok(Value::Nil) };
    if let Some(key) = keys.iter().find(|key| key.as_text().is_none()) {
        return Err(format!("a {} cannot be a map's key", key.type_name()));
    }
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
    for source in maps(args, 1).filter(|source| !source.is_nil) {
        if target.is_nil {
            target = Map::default();
        }
        merge(&target, &source, overwrites, MAX_DEPTH)?;
    }
    Ok(Value::Map(target))
}

/// Without `overwrites`, what is empty in `target`, such as `false` or 0, still gives way.
fn merge(target: &Map, source: &Map, overwrites: bool, depth: usize) -> Result<(), String> {
    let holds_any = |map: &Map| matches!(map.map_type, MapType::Any | MapType::Values);
    for (key, new) in source.entries() {
        let old = target.get(&key).unwrap_or_default();
        if let (Value::Map(old), Value::Map(new)) = (&old, &new)
            && !old.is_nil
        {
            if !holds_any(old) && old.map_type != new.map_type && new.len() > 0 {
                return Err("two maps under one key are of different types".to_owned());
            }
            merge(old, new, overwrites, descend(depth)?)?;
            if old.len() > 0 {
                continue;
            }
        }
        if overwrites || !old.is_true() && !new.is_nil() {
            target.set(&key, new);
        }
    }
    Ok(())
}
