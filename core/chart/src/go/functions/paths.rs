//! Paths.

use bstr::ByteSlice;

use super::{Function, ok, plain};

pub static ALL: &[Function] = &[
    plain("base osBase", "s", |args| match parts(args.bytes(0)).next_back() {
        None => ok(if args.bytes(0).is_empty() { "." } else { "/" }),
        Some(last) => ok(last),
    }),
    plain("dir osDir", "s", |args| ok(clean(&args.bytes(0)[..args.bytes(0).rfind_byte(b'/').map_or(0, |at| at + 1)]))),
    plain("clean osClean", "s", |args| ok(clean(args.bytes(0)))),
    plain("ext osExt", "s", |args| {
        let ending = args.bytes(0).rfind_byteset("./").map(|at| &args.bytes(0)[at..]);
        ok(ending.filter(|ending| ending.starts_with(b".")).unwrap_or_default())
    }),
    plain("isAbs osIsAbs", "s", |args| ok(args.bytes(0).starts_with(b"/"))),
];

fn parts(path: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    path.split(|byte| *byte == b'/').filter(|part| !part.is_empty())
}

fn clean(path: &[u8]) -> Vec<u8> {
    let (is_absolute, mut kept) = (path.starts_with(b"/"), Vec::<&[u8]>::new());
    for part in parts(path) {
        match part {
            b"." => {}
            b".." if kept.last().is_some_and(|last| *last != b"..") => _ = kept.pop(),
            b".." if is_absolute => {}
            _ => kept.push(part),
        }
    }
    match kept.join(&b'/') {
        joined if is_absolute => [b"/", &joined[..]].concat(),
        joined if joined.is_empty() => b".".into(),
        joined => joined,
    }
}
