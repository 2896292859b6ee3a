use std::borrow::Cow;

use aileron_model::document::{Cause, MAX_DEPTH, MAX_FILE_BYTES, MAX_NODES, Node, Position, decode, may_hold};
use serde_json::json;

use crate::{nodes, values};

fn refusal(bytes: impl AsRef<[u8]>) -> (u32, u32, Cause) {
    let error = nodes(bytes).unwrap_err();
    (error.position.line, error.position.column, error.cause)
}

#[test]
fn every_encoding_and_line_ending_reads_the_same() {
    let text = "a: é😀\nb: |\n  x\n  y\n---\n# nothing\n---\nc: 1\n";
    let expected = [json!({"a": "é😀", "b": "x\ny\n"}), json!({"c": 1})];
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(values(text), expected);
    assert_eq!(values(&windows), expected);
    assert_eq!(values(windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), expected);
    assert_eq!(values(windows.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>()), expected);
    assert_eq!(values(text.replace("c: 1", "\u{feff}c: 1")), expected);
}

#[test]
fn other_bytes_are_refused_where_they_stand() {
    assert_eq!(refusal(b"a: 1\nb: caf\xe9\n"), (2, 7, Cause::Encoding));
    assert_eq!(refusal(b"a: 1\n\0b: 2\n"), (2, 1, Cause::Encoding));
    assert_eq!(refusal(b"\xff\xfea\0b"), (1, 2, Cause::Encoding));
}

#[test]
fn a_lone_surrogate_is_refused_where_it_stands() {
    for tail in [&[0xD83D][..], &[0xD83D, 0x62], &[0xD83D, 0xD83D, 0xDE00], &[0xDE00, 0x62]] {
        let units = || "\u{feff}a\n😀\u{fffd}".encode_utf16().chain(tail.iter().copied());
        assert_eq!(refusal(units().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), (2, 3, Cause::Encoding));
        assert_eq!(refusal(units().flat_map(u16::to_be_bytes).collect::<Vec<_>>()), (2, 3, Cause::Encoding));
    }
}

#[test]
fn neither_a_byte_order_mark_nor_a_written_replacement_character_moves_the_error() {
    assert_eq!(refusal(b"\xef\xbb\xbfa: \xef\xbf\xbd \xf0\x9f"), (1, 6, Cause::Encoding));
}

#[test]
fn utf8_is_not_copied_and_loses_only_one_mark() {
    for (file, text) in [("a: é", "a: é"), ("\u{feff}a: \u{fffd}", "a: \u{fffd}"), ("\u{feff}\u{feff}a", "\u{feff}a")]
    {
        assert!(matches!(decode(file.as_bytes()), Ok(Cow::Borrowed(decoded)) if decoded == text), "{file:?}");
    }
}

#[test]
fn json_is_read_as_its_tools_write_it() {
    assert_eq!(values("{\n\t\"a\":\t\"\\ud83d\\ude00 \\\\ud83d \\/\"\n}"), [json!({"a": "😀 \\ud83d /"})]);
    assert_eq!(values("{\"a\":1}\n{\"a\":2} [3]"), [json!({"a": 1}), json!({"a": 2}), json!([3])]);
    assert_eq!(nodes("{}\n {\"a\":  2}").unwrap()[1].locate(&["a"]), Position { line: 2, column: 9 });
}

#[test]
fn what_cpln_takes_beyond_the_specification_is_read_in_place() {
    let text = "a:\n  b: [\n  \"\\ud83d\\ude00\", c\n]\n  d: '{\n e\n}'# note\n  f: 1\n";
    assert_eq!(values(text), [json!({"a": {"b": ["😀", "c"], "d": "{ e }", "f": 1}})]);
    let document = &nodes(text).unwrap()[0];
    let place = |node: &Node| [node.position.line, node.position.column, node.end.line, node.end.column];
    assert_eq!(place(&document.find(&["a", "b"]).unwrap().items()[1]), [3, 19, 3, 20]);
    assert_eq!(place(document.find(&["a", "d"]).unwrap()), [5, 6, 7, 3]);
}

#[test]
fn binary_is_the_text_that_it_encodes() {
    for text in ["a: !!binary |\n  c29w\n  cw==", "%TAG !e! tag:yaml.org,2002:bin\n---\na: !e!ary c29wcw=="] {
        assert_eq!(values(text), [json!({"a": "sops"})]);
        assert!(may_hold(text.as_bytes(), "sops"));
    }
    assert_eq!(refusal("a: !!binary /w=="), (1, 4, Cause::BadBinary));
}

#[test]
fn own_keys_win_over_merged_ones_and_earlier_merges_over_later() {
    let text = "x: &x {a: 1, b: 1}\ny: &y {b: 2, c: 2}\nz:\n  a: 0\n  <<: [*x, *y]\n  '<<': text\n";
    assert_eq!(values(text)[0]["z"], json!({"a": 0, "b": 1, "c": 2, "<<": "text"}));
    assert_eq!(refusal("a:\n  <<: 1"), (2, 7, Cause::BadMerge));
}

#[test]
fn duplicate_keys_name_both_lines() {
    assert_eq!(refusal("a: 1\nb: 2\n'a': 3"), (3, 1, Cause::DuplicateKey { key: "a".into(), first_line: 1 }));
    assert_eq!(refusal("{\"a\": 1,\n \"a\": 2}"), (2, 2, Cause::DuplicateKey { key: "a".into(), first_line: 1 }));
}

#[test]
fn what_would_be_misread_is_refused() {
    assert_eq!(refusal("a: {{ .Values.a }}").2, Cause::ComplexKey);
    assert_eq!(refusal("a:\u{a0}1\nb: 2"), (1, 3, Cause::NoBreakSpace));
    assert_eq!(refusal("<<: {a: 1}\n<<: {a: 2}").2, Cause::DuplicateKey { key: "<<".into(), first_line: 1 });
    assert_eq!(refusal("a: !vault abc").2, Cause::UnknownTag);
    assert_eq!(refusal("a: &a [*a]").2, Cause::RecursiveAlias);
    assert_eq!(values("a: !!str 1\nb: !!int '2'"), [json!({"a": "1", "b": 2})]);
}

#[test]
fn syntax_errors_quote_nothing() {
    for text in ["a: @hunter2", "a: \"hunter2\\q\"", "a: *hunter2", "a: hunter2: x", "a: 'hunter2"] {
        let message = nodes(text).unwrap_err().to_string();
        assert!(message.starts_with("invalid YAML") && !message.contains(['@', '2']), "{message}");
    }
}

#[test]
fn each_limit_holds() {
    let nested = |depth| format!("{}1{}", "[".repeat(depth), "]".repeat(depth));
    assert_eq!(nodes(nested(MAX_DEPTH)).unwrap().len(), 1);
    assert_eq!(refusal(nested(MAX_DEPTH + 1)).2, Cause::TooDeep);
    assert_eq!(refusal(nested(100_000)).2, Cause::TooDeep);
    assert_eq!(refusal("- ".repeat(100_000)).2, Cause::TooDeep);
    assert_eq!(refusal(format!("a: &a {}\nb: [[[[*a]]]]", nested(MAX_DEPTH - 2))).2, Cause::TooDeep);
    assert_eq!(refusal(vec![b' '; MAX_FILE_BYTES + 1]).2, Cause::TooLarge);
    assert_eq!(refusal("-\n".repeat(MAX_NODES)).2, Cause::TooManyNodes);

    assert_eq!(refusal(format!("[{}1]", "1,".repeat(MAX_NODES))).2, Cause::TooManyNodes);

    let level = |n: usize| format!("l{n}: &l{n} [{}]\n", vec![format!("*l{}", n - 1); 9].join(","));
    assert_eq!(refusal(format!("l0: &l0 lol\n{}", (1..20).map(level).collect::<String>())).2, Cause::AliasExpansion);
}
