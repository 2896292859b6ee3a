use aileron_manifest::read::{Defaults, read};
use aileron_protocol::Source;

use crate::variable;

/// Whether pruning is blocked with this file beside a sound one.
fn blocks(bytes: &[u8]) -> bool {
    let source = |name: &str, bytes: &[u8]| Source { name: name.into(), bytes: bytes.into() };
    let sources = [source("a", b"{kind: gvc, name: a}"), source("b", bytes)];
    let reading = read(sources, &Defaults { org: variable("o"), ..Defaults::default() });
    reading.resources.is_empty() || reading.gaps.empty_files == ["b"]
}

#[test]
fn a_file_with_nothing_to_read_blocks_pruning() {
    let texts = ["", " \r\n\t\n", "---", "---\n...\n---\n", "null\n", "--- ~", "[]", "[null]", "{}", "\u{feff}---\r\n"];
    for text in texts.into_iter().chain(["{apiVersion: v1, kind: List, items: []}", "%YAML 1.2\n---\n"]) {
        assert!(blocks(text.as_bytes()), "{text:?}");
    }
    let marks: [&[u8]; 6] =
        [b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff", b"\xff\xfe\r\0\n\0", b"\xff\xfe\0\0", b"\0\0\xfe\xff"];
    for bytes in marks {
        assert!(blocks(bytes), "{bytes:?}");
    }
}

#[test]
fn a_comment_says_that_a_file_is_empty_on_purpose() {
    for bytes in [&b"# gone"[..], b"--- # gone\n", b"[] # gone", b"\xff\xfe#\0", b"{kind: ResourceList, items: []}"] {
        assert!(!blocks(bytes), "{bytes:?}");
    }
}
