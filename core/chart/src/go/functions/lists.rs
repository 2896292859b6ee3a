//! Lists. None is changed in place.

use super::{Arguments, Function, Returned, ok, plain};
use crate::go::value::Value;

pub static ALL: &[Function] = &[
    plain("list tuple", "a*", |it| copied(it.all)),
    plain("append push mustAppend mustPush", "la", |it| copied(it.list(0).iter().chain(it.from(1)))),
    plain("prepend mustPrepend", "la", |it| copied(it.from(1).iter().chain(it.list(0)))),
    plain("concat", "l*", |it| copied((0..it.all.len()).flat_map(|index| it.list(index)))),
    plain("first mustFirst", "l", |it| Ok(it.list(0).first().cloned().unwrap_or_default())),
    plain("last mustLast", "l", |it| Ok(it.list(0).last().cloned().unwrap_or_default())),
    plain("rest mustRest", "l", |it| copied(it.list(0).iter().skip(1))),
    plain("initial mustInitial", "l", |it| copied(it.list(0).iter().rev().skip(1).rev())),
    plain("reverse mustReverse", "l", |it| copied(it.list(0).iter().rev())),
    plain("compact mustCompact", "l", |it| copied(it.list(0).iter().filter(|item| item.is_true()))),
    plain("without mustWithout", "la*", |it| copied(it.list(0).iter().filter(|item| !holds(it.from(1), item)))),
    plain("uniq mustUniq", "l", |it| {
        let items = it.list(0);
        copied(items.iter().enumerate().filter(|(at, item)| !holds(&items[..*at], item)).map(|(_, item)| item))
    }),
    plain("has mustHas", "aa", |it| match it.value(1) {
        Value::List(..) | Value::Nil | Value::Absent => ok(holds(it.list(1), it.value(0))),
        other => Err(format!("cannot look in a {}", other.type_name())),
    }),
    plain("chunk mustChunk", "il", |it| match usize::try_from(it.int(0)) {
        Ok(size @ 1..) => Ok(Value::list(it.list(1).chunks(size).map(|chunk| Value::list(chunk.to_vec())))),
        _ => Err("the size must be above 0".to_owned()),
    }),
    plain("slice mustSlice", "la*", slice),
];

fn copied<'a>(items: impl IntoIterator<Item = &'a Value>) -> Returned {
    Ok(Value::list(items.into_iter().cloned()))
}

fn holds(items: &[Value], wanted: &Value) -> bool {
    items.iter().any(|item| item.deep_equals(wanted))
}

fn slice(it: &Arguments) -> Returned {
    let Value::List(items, of) = it.value(0) else { return Ok(Value::Nil) };
    if items.is_empty() {
        return Ok(Value::Nil);
    }
    let end = if it.all.len() > 2 { usize::try_from(it.int(2)).ok() } else { Some(items.len()) };
    let part = usize::try_from(it.int(1)).ok().zip(end).and_then(|(start, end)| items.get(start..end));
    part.map(|part| Value::List(part.into(), *of)).ok_or("the range is outside the list".into())
}
