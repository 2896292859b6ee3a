//! Lists. None is changed in place.

use super::{Arguments, CallResult, Function, ok, plain, subslice};
use crate::go::value::Value;

pub static ALL: &[Function] = &[
    plain("list tuple", "a*", |args| copied(args.all)),
    plain("append push mustAppend mustPush", "la", |args| copied(args.list(0).iter().chain(args.from(1)))),
    plain("prepend mustPrepend", "la", |args| copied(args.from(1).iter().chain(args.list(0)))),
    plain("concat", "l*", |args| copied((0..args.all.len()).flat_map(|index| args.list(index)))),
    plain("first mustFirst", "l", |args| Ok(args.list(0).first().cloned().unwrap_or_default())),
    plain("last mustLast", "l", |args| Ok(args.list(0).last().cloned().unwrap_or_default())),
    plain("rest mustRest", "l", |args| copied(args.list(0).iter().skip(1))),
    plain("initial mustInitial", "l", |args| copied(args.list(0).iter().rev().skip(1).rev())),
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
        Value::List(..) | Value::Nil | Value::Absent => ok(contains(args.list(1), args.value(0))),
        other => Err(format!("cannot look in a {}", other.type_name())),
    }),
    plain("chunk mustChunk", "il", |args| match usize::try_from(args.int(0)) {
        Ok(size @ 1..) => Ok(Value::list(args.list(1).chunks(size).map(|chunk| Value::list(chunk.to_vec())))),
        _ => Err("the size must be above 0".to_owned()),
    }),
    plain("slice mustSlice", "la*", slice),
];

fn copied<'a>(items: impl IntoIterator<Item = &'a Value>) -> CallResult {
    Ok(Value::list(items.into_iter().cloned()))
}

fn contains(items: &[Value], wanted: &Value) -> bool {
    items.iter().any(|item| item.deep_equals(wanted))
}

fn slice(args: &Arguments) -> CallResult {
    let Value::List(items, list_type) = args.value(0) else { return Ok(Value::Nil) };
    if items.is_empty() {
        return Ok(Value::Nil);
    }
    let end = if args.all.len() > 2 { args.int(2) } else { items.len() as i64 };
    Ok(Value::List(subslice(items, args.int(1), end).ok_or("the range is outside the list")?.into(), *list_type))
}
