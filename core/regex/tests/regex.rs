//! What sets Go's dialect apart. The end-to-end tests compare generated patterns with real Helm.
#![allow(clippy::unwrap_used)]

use aileron_regex::{ErrorKind, Regex, quote_meta};

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).unwrap()
}

fn all<'a>(pattern: &str, text: &'a str) -> Vec<&'a str> {
    regex(pattern).find_iter(text.as_bytes()).map(|found| &text[found]).collect()
}

#[test]
fn reads_the_syntax_of_go() {
    let cases: &[(&str, &str, &[&str])] = &[
        (r"[\w-.]+", "a-b.c d", &["a-b.c", "d"]),
        (r"\Qa.*\E+", "a.** ab", &["a.**"]),
        (r"a{,2}|{|b{01}", "a{,2}{b{01}", &["a{,2}", "{", "b{01}"]),
        (r"\p{Greek}+|\pN", "αβa٣", &["αβ", "٣"]),
        (r"[[:^alpha:][:upper:]]+", "aB1c", &["B1"]),
        (r"\101\x42\x{43}\0", "ABC\0", &["ABC\0"]),
        (r"(?i)k+", "kK\u{212a}", &["kK\u{212a}"]),
        (r"(?U)a+|b+?", "aabb", &["a", "a", "bb"]),
        (r"\w+\b|\d|\s", "é٣\u{b}aé", &["a"]),
        (r"[a&&b]+|[[]|[]]", "a&b[]", &["a&b", "[", "]"]),
        (r".*?b|.*?a", "ab", &["ab"]),
        (r"a*", "baaé", &["", "aa", ""]),
        (r"\B", "aéa", &[]),
        (r"(?m)^.$", "a\nb\r\n", &["a"]),
    ];
    for (pattern, text, expected) in cases {
        assert_eq!(all(pattern, text), *expected, "{pattern}");
    }
}

#[test]
fn refuses_in_the_words_of_go() {
    for (pattern, message) in [
        ("a**", "invalid nested repetition operator: `**`"),
        ("a{1001}", "invalid repeat count: `{1001}`"),
        ("(a{100}){11}", "invalid repeat count: `{11}`"),
        ("(?!a)", "invalid or unsupported Perl syntax: `(?!`"),
        ("(?<=a)", "invalid named capture: `(?<=a)`"),
        (r"(a)\1", r"invalid escape sequence: `\1`"),
        (r"\p{Grek}", r"invalid character class range: `\p{Grek}`"),
        ("x[a", "missing closing ]: `[a`"),
        ("x(a", "missing closing ): `x(a`"),
        ("*", "missing argument to repetition operator: `*`"),
    ] {
        assert_eq!(Regex::new(pattern).unwrap_err().to_string(), format!("error parsing regexp: {message}"));
    }
    assert_eq!(Regex::from_bytes(b"a\xff").unwrap_err().kind, ErrorKind::InvalidUtf8);
}

#[test]
fn takes_patterns_up_to_the_limits() {
    let nested = |depth| format!("{}a{}", "(".repeat(depth), ")".repeat(depth));
    let deepest = std::thread::Builder::new().stack_size(16 << 20).spawn(move || regex(&nested(999)).is_match(b"a"));
    assert!(deepest.unwrap().join().unwrap());
    assert_eq!(Regex::new(&nested(100_000)).unwrap_err().kind, ErrorKind::TooDeep);
    assert_eq!(Regex::new(&"a{1000}".repeat(4000)).unwrap_err().kind, ErrorKind::TooLarge);
    assert_eq!(regex("a{1000}b").find(format!("{}b", "a".repeat(1200)).as_bytes()), Some(200..1201));
}

#[test]
fn a_byte_that_is_not_utf8_is_one_character() {
    assert_eq!(regex(".").find_iter(b"\xe2\x82\xc3\xa9\xff").collect::<Vec<_>>(), [0..1, 1..2, 2..4, 4..5]);
    assert_eq!(regex(r"\x{fffd}(a)").replace_all(b"\xfe\xffa", b"\xfd$1"), b"\xfe\xfda");
    assert!(!regex(r"\xff").is_match(b"\xff"));
}

#[test]
fn without_tables_case_is_still_ignored_and_a_property_is_refused() {
    assert!(Regex::without_tables(r"(?i)^é[\w-.][^k]$").unwrap().is_match("ÉAb".as_bytes()));
    assert!(!Regex::without_tables("(?i)[^k]").unwrap().is_match(b"kK"));
    assert_eq!(Regex::without_tables(r"\pL").unwrap_err().kind, ErrorKind::InvalidRange);
}

#[test]
fn replaces_and_splits() {
    let pair = regex(r"(?P<key>\w)=(\d)?|(?P<key>!)");
    assert_eq!(pair.replace_all(b"a=1 b= !", b"${key}$2$2x$$$"), b"a1$$ b$$ !$$");
    assert_eq!(pair.replace_all_literal(b"a=1 b", b"$1"), b"$1 b");
    assert_eq!(pair.captures(b" b="), Some(vec![Some(1..3), Some(1..2), None, None]));
    assert_eq!(regex("a*").split(b"abaabac", Some(3)), [&b""[..], b"b", b"bac"]);
    assert_eq!(regex("").split(b"ab", None), [b"a", b"b"]);
    assert_eq!(quote_meta(b"a.b-[c]"), br"a\.b-\[c\]");
}
