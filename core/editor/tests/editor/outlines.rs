//! The outline beside the real parser.

use std::path::Path;

use aileron_editor::outline::{self, Node, Style};
use aileron_model::document::{self, Content};

fn agrees(ours: &Node, real: &document::Node) -> bool {
    match (ours, &real.content) {
        // Aliases and merges are left as they stand.
        _ if real.shared || ours.has("<<") => true,
        (Node::Empty, _) => real.is_null(),
        (Node::Scalar(token), Content::Plain(text) | Content::Quoted(text)) => {
            token.text == text || token.style == Style::Block || token.text.contains(['\n', '\\', '\''])
        }
        (Node::List(ours), Content::List(real)) => {
            ours.len() == real.len() && ours.iter().zip(real).all(|(a, b)| agrees(a, b))
        }
        (Node::Map(ours), Content::Map(real)) => {
            ours.len() == real.len()
                && ours.iter().zip(real).all(|(a, b)| a.key.text == b.key && agrees(&a.value, &b.value))
        }
        _ => false,
    }
}

fn compare(path: &Path) -> usize {
    if path.is_dir() {
        return path.read_dir().unwrap().map(|entry| compare(&entry.unwrap().path())).sum();
    }
    let is_data = path.extension().is_some_and(|ending| ending == "yaml" || ending == "json");
    let (text, mut count) = (if is_data { std::fs::read_to_string(path).unwrap() } else { String::new() }, 0);
    for (line, part) in document::split(&text).filter(|(_, part)| !part.contains("{{-")) {
        let (ours, mut real) = (outline::read(part), Vec::new());
        if document::read_text(part, |node| real.push(node)).is_empty() {
            assert!(ours.len() == real.len() && ours.iter().zip(&real).all(|(a, b)| agrees(a, b)), "{path:?}:{line}");
            count += real.len();
        }
    }
    count
}

#[test]
fn on_sound_files_it_has_the_same_keys_and_values() {
    let folders = [
        "examples",
        "tests/corpus",
        "tests/compat",
        "tests/convert",
        "core/commands/tests/engine/lint/cases",
        "integrations/github",
    ];
    let count: usize =
        folders.iter().map(|folder| compare(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder))).sum();
    assert!(count > 300, "{count}");
}

#[test]
fn any_text_has_one_whose_tokens_are_in_order_and_where_they_say() {
    let pieces = [
        "\n", "\r\n", "\r", " ", "  ", "\t", "-", "- ", ":", ": ", "a", "é", "[", "]", "{", "}", "{{", "}}", ",", "\"",
        "'", "\\", "&", "!", "|", "#", "---", "...", "%", "?", "\u{c}",
    ];
    let mut random = fastrand::Rng::with_seed(22);
    for _ in 0..30_000 {
        let text: String = (0..random.usize(..24)).map(|_| random.choice(pieces).unwrap()).collect();
        let mut end = 0;
        for node in outline::read(&text) {
            node.each_token(&mut |token| {
                assert!(token.start >= end && text.get(token.range()) == Some(token.text), "{text:?}");
                end = token.range().end;
            });
        }
    }
}

#[test]
fn nesting_has_a_limit() {
    for text in ["[".repeat(1 << 20), "- ".repeat(1 << 20), "{a: ".repeat(1 << 20)] {
        assert_eq!(outline::read(&text).len(), 1);
    }
}
