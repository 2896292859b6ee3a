//! Lists. None is changed in place.

use super::{Arguments, CallResult, Function, ok, plain, subslice};
use crate::go::value::{ListType, Value};

pub static ALL: &[Function] = &[
    plain("list tuple", "a*", |args| copied(args.all)),
    plain("append push mustAppend mustPush", "la", |args| copied(args.list(0).iter().chain(args.from(1)))),
    plain("prepend mustPrepend", "la", |args| copied(args.from(1).iter().chain(&*args.list(0)))),
    plain("concat", "l*", |args| {
        let items: Vec<Value> = (0..args.all.len()).flat_map(|index| args.list(index).to_vec()).collect();
        Ok(if items.is_empty() { Value::nil_list() } else { Value::list(items) })
    }),
    plain("first mustFirst", "l", |args| Ok(args.list(0).first().cloned().unwrap_or_default())),
    plain("last mustLast", "l", |args| Ok(args.list(0).last().cloned().unwrap_or_default())),
    plain("rest mustRest", "l", |args| Ok(part(args.list(0).split_first()))),
    plain("initial mustInitial", "l", |args| Ok(part(args.list(0).split_last()))),
    plain("reverse mustReverse", "l", |args| copied(args.list(0).iter().rev())),
    plain("compact mustCompact", "l", |args| copied(args.list(0).iter().filter(|item| item.is_true()))),
    plain("without mustWithout", "la*", |args| {
        copied(args.list(0).iter().filter(|item| !contains(args.from(1), item)))
    }),
    plain("uniq mustUniq", "l", |args| {
        let items = args.list(0);
        copied(items.iter().enumerate().filter(|(at, item)| !contains(&items[..*at], item)).map(|(_, item)| item))
    }),
    plain("has mustHas", "aa", |args| match args.value(1) {
        Value::List(..) | Value::Bytes(_) | Value::Nil | Value::Absent => ok(contains(&args.list(1), args.value(0))),
        other => Err(format!("cannot look in a {}", other.type_name())),
    }),
    plain("chunk mustChunk", "il", |args| {
        let size = usize::try_from(args.int(0).min(i32::MAX.into())).ok().filter(|size| *size > 0);
        let items = args.list(1);
        let chunks = items.chunks(size.ok_or("the size must be above 0")?);
        Ok(Value::List(chunks.map(|chunk| Value::list(chunk.to_vec())).collect(), ListType::Lists))
    }),
    plain("slice mustSlice", "la*", slice),
];

fn copied<'a>(items: impl IntoIterator<Item = &'a Value>) -> CallResult {
    Ok(Value::list(items.into_iter().cloned()))
}

/// The other items, beside one that was split off.
fn part(split: Option<(&Value, &[Value])>) -> Value {
    split.map_or_else(Value::nil_list, |(_, others)| Value::list(others.to_vec()))
}

fn contains(items: &[Value], wanted: &Value) -> bool {
    items.iter().any(|item| item.deep_equals(wanted))
}

fn slice(args: &Arguments) -> CallResult {
    const OUTSIDE: &str = "the range is outside the list";
    let (start, length) = (args.int(1), args.value(0).len().unwrap_or_default());
    let end = if args.all.len() > 2 { args.int(2) } else { length as i64 };
    Ok(match args.value(0) {
        Value::List(items, list_type) if length > 0 => {
            Value::List(subslice(items, start, end).ok_or(OUTSIDE)?.to_vec().into(), *list_type)
        }
        Value::Bytes(bytes) if length > 0 => Value::Bytes(subslice(bytes, start, end).ok_or(OUTSIDE)?.into()),
        _ => Value::Nil,
    })
}
