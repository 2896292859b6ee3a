//! Trees, places and errors. The end-to-end tests compare generated documents with the real `cpln` and Helm.
#![allow(clippy::unwrap_used)]

use aileron_yaml::{Content, Dialect, Error, ErrorKind, Node, Options, Parser, Position};

const DIALECTS: [Dialect; 2] = [Dialect::Cpln, Dialect::Helm];

/// What `each` makes of every document.
fn parse<T>(text: &str, dialect: Dialect, mut each: impl FnMut(Node) -> T) -> Result<Vec<T>, Error> {
    let options = Options { dialect, max_depth: 50, max_nodes: 1000, ignores_rest: dialect == Dialect::Helm };
    let (mut parser, mut results) = (Parser::new(text, Position { line: 1, column: 1 }, options), Vec::new());
    while let Some(root) = parser.next_document()? {
        results.push(each(root));
    }
    Ok(results)
}

fn children(node: Node) -> Vec<Node> {
    match node.content() {
        Content::List(items) => items.collect(),
        Content::Map(entries) => entries.flat_map(|(key, value)| [key, value]).collect(),
        _ => Vec::new(),
    }
}

fn show(node: Node) -> String {
    let inside = Vec::from_iter(children(node).into_iter().map(show)).join(" ");
    match node.content() {
        Content::Plain(text) => format!("<{text}>"),
        Content::Quoted(text) => format!("{text:?}"),
        Content::List(_) => format!("[{inside}]"),
        Content::Map(_) => format!("{{{inside}}}"),
        Content::Alias(target) => format!("*{}", show(target)),
    }
}

fn shown(text: &str, dialect: Dialect) -> String {
    parse(text, dialect, show).map_or_else(|error| format!("{:?}", error.kind), |documents| documents.join(" "))
}

/// The text between each scalar's start and its end.
fn spellings(text: &str, node: Node) -> Vec<String> {
    let offset = |at: Position| {
        let before: usize = text.split_inclusive('\n').take(at.line as usize - 1).map(str::len).sum();
        before + text[before..].chars().take(at.column as usize - 1).map(char::len_utf8).sum::<usize>()
    };
    match node.content() {
        Content::List(_) | Content::Map(_) => {
            children(node).into_iter().flat_map(|node| spellings(text, node)).collect()
        }
        _ => vec![text[offset(node.start())..offset(node.end())].to_owned()],
    }
}

#[test]
fn both_dialects_take_more_than_the_specification() {
    for (text, expected) in [
        ("a:\n  b: [\n c,\n]\n", "{<a> {<b> [<c>]}}"),
        ("a:\n  - 'b\n\nc'#d\n", r#"{<a> ["b\nc"]}"#),
        ("a: {\n\t\"b\":1\n}", r#"{<a> {"b" <1>}}"#),
        ("a:\n- b\nc:\n|\n d\n", r#"{<a> [<b>] <c> "d\n"}"#),
        ("? a\n: - &x b\n  - *x\n", "{<a> [<b> *<b>]}"),
        ("a: >+\n b\n c\n\n  d\n\n", r#"{<a> "b c\n\n d\n\n"}"#),
    ] {
        assert_eq!(DIALECTS.map(|dialect| shown(text, dialect)), [expected; 2], "{text:?}");
    }
}

#[test]
fn a_dialect_chooses_where_the_loaders_differ() {
    for (text, cpln, helm) in [
        ("{a:}", "{<a> <>}", "{<a:> <>}"),
        ("[?a]", "[<?a>]", "[{<a> <>}]"),
        ("- &a b\n- *a: c", "UnknownAnchor", "[<b> {*<b> <c>}]"),
        ("- |\n a", r#"["a\n"]"#, r#"["a"]"#),
        ("\"a\\\n\n b\"", r#""ab""#, r#""a\nb""#),
        ("- a\u{85}- b", "[<a\u{85}- b>]", "[<a> <b>]"),
        (" a: 1\nb: 2", "Indentation", "{<a> <1>}"),
        ("---#\na\n---\nb", "<a> <b>", "<---# a>"),
    ] {
        assert_eq!(DIALECTS.map(|dialect| shown(text, dialect)), [cpln, helm], "{text:?}");
    }
}

#[test]
fn a_node_spans_its_spelling_with_its_anchor_and_tag() {
    let text = "é: &a 'b' # c\r\n😀: [é,  \"d\n e\" , *a]\nf: !!str g\n  é  \nh: &i\nj: |\n k\nl: m";
    let expected =
        ["é", "&a 'b'", "😀", "é", "\"d\n e\"", "*a", "f", "!!str g\n  é", "h", "&i", "j", "|\n k\n", "l", "m"];
    assert_eq!(parse(text, Dialect::Cpln, |root| spellings(text, root)).unwrap(), [expected]);
}

#[test]
fn an_error_points_at_its_cause() {
    for (text, line, column, kind) in [
        ("a:\n    b: 1\n  c: 2", 3, 3, ErrorKind::Indentation),
        ("a:\n\tb: 1", 2, 2, ErrorKind::Tab),
        ("a:\u{a0}1\nb: 2", 1, 3, ErrorKind::NoBreakSpace),
        ("a: 1\nb=2\nc: 3", 2, 1, ErrorKind::MissingColon),
        ("é: b: c", 1, 5, ErrorKind::MisplacedColon),
        ("a: [b,\nc: d", 1, 4, ErrorKind::UnclosedBracket),
        ("a: 'b\n---\n'", 1, 4, ErrorKind::UnclosedQuote),
        ("a: \"b\nc: \"d\"", 1, 4, ErrorKind::RunawayQuote),
        ("a: \"C:\\dir\"", 1, 7, ErrorKind::Escape),
        ("a: \"\\ud83d!\"", 1, 5, ErrorKind::EscapedCode),
        ("a: &a [*a]", 1, 8, ErrorKind::RecursiveAlias),
        (&"[".repeat(100_000), 1, 52, ErrorKind::TooDeep),
        (&"? ".repeat(100_000), 1, 103, ErrorKind::TooDeep),
        (&"- a\n".repeat(1001), 1001, 3, ErrorKind::TooManyNodes),
    ] {
        for dialect in DIALECTS {
            assert_eq!(
                parse(text, dialect, show),
                Err(Error { position: Position { line, column }, kind }),
                "{text:?}"
            );
        }
    }
}

#[test]
fn any_text_is_refused_at_a_place_or_has_its_nodes_in_order() {
    const PIECES: &str = "a~a: ~é~- ~-~? ~:~,~[~]~{~}~\"~'~#~ ~ ~\t~\n~\n~\n ~\r~|~>-~1~&a~*a~!~!!~!<~\\~\\u~---~...~%~\u{85}~\u{2028}~\0";
    fn check(node: Node, earliest: Position) {
        assert!(earliest <= node.start() && node.start() <= node.end());
        let mut earliest = node.start();
        for child in children(node) {
            check(child, earliest);
            earliest = child.end();
        }
        assert!(earliest <= node.end());
    }
    let (mut rng, pieces, mut read) = (fastrand::Rng::with_seed(19), Vec::from_iter(PIECES.split('~')), 0);
    for _ in 0..100_000 {
        let text: String = (0..rng.usize(..10)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        for dialect in DIALECTS {
            match parse(&text, dialect, |root| (check(root, root.start()), show(root))) {
                Ok(_) => read += 1,
                Err(error) => assert!((1..=text.len() + 1).contains(&(error.position.column as usize)), "{text:?}"),
            }
        }
    }
    assert!(read > 50_000, "{read}");
}
