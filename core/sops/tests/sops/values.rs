//! What `sops` encrypts comes back the same.

use aileron_model::document::{Content, Position};
use aileron_sops::{Cause, decrypt, graft};

use crate::fixture::{Sops, decrypted, parse, parse_plain, values};

const YAML: &str = r#"# A comment.
text: [plain, "1.10", "true", "null", "~", " padded ", "a: b", yes, off, 1:20, 1e999, +inf, 0x, 2001-02-30, 2001-01-02T03:04:05]
unicode: ["é ü 日本語 🚀", "tab\tbell\a\u2028"]
"ключ: with a colon": value # Beside it.
lines: |
  first
    second

  !!merge <<: only text
folded: >-
  one
  two
ints: [0, -7, +7, 0x10, -0x10, 0o17, 017, 0b11, 1_000, 9223372036854775807, -9223372036854775808]
floats: [1.10, 1.0, -2.5, .5, 089, 1e3, 1e21, -1e-7, 1234567.5, 99999999999999999999, 5e-324, .inf, -.inf, .nan]
ties: [1125899906842624.25, 1125899906842624.75, 2.98023223876953125e-8]
bools: [true, False, TRUE]
nothing: [null, ~, "", {}, []]
absent:
times: [2001-1-2, 2001-01-02 3:4:5.10, 2001-01-02T03:04:05+00:00, 2000-02-29t03:04:05.123456789-05:30]
nested:
  # Before an item.
  - - a # Beside an item.
    - [b, {c: [d]}]
  - name: e
    # Inside a map.
    value: f
anchored: &anchor {user: app, port: 5432}
alias: *anchor
merged:
  own: 1
  <<: *anchor
  port: 6432
several:
  - <<: [{user: first}, *anchor]
"#;

const JSON: &str = r#"{"text": ["plain", "1.10", "", "é 🚀 <&>", "\ud83d\ude00", "a\nb", "2001-01-02"], "<<": {"a": 1},
"numbers": [0, -7, 1.10, 1234567, 9007199254740993, 1e20, 1e21, 1e-7, 9223372036854775807],
"others": [true, false, null, {}, [], [[{"a": "b"}]]]}"#;

#[test]
fn every_type_decrypts() {
    let Some(sops) = Sops::new() else { return };
    for text in [YAML, JSON] {
        sops.agree(&sops.encrypt(text, ""));
    }
}

#[test]
fn every_type_is_hashed_alike_where_it_is_not_encrypted() {
    let Some(sops) = Sops::new() else { return };
    for text in [YAML, JSON] {
        let (_, revealed) = sops.agree(&sops.encrypt(text, "encrypted_regex: ^none$"));
        assert_eq!(revealed, []);
    }
}

#[test]
fn a_plain_value_may_be_respelt_but_reads_as_before() {
    let Some(sops) = Sops::new() else { return };
    let encrypted = sops.encrypt("a_unencrypted: [15, 0.25, true, 2001-01-02]\n", "");
    let (original, _) = sops.agree(&encrypted);
    let respellings: [(&str, &[&str]); 4] = [
        ("15", &["017", "0xF", "0o17", "0b1111", "+1_5", "15.0", "1.5e1"]),
        ("0.25", &[".25", ".2_5", "25e-2"]),
        ("true", &["True", "TRUE"]),
        ("2001-01-02T00:00:00Z", &["2001-1-2", "2001-01-02 0:0:0.00", "2001-01-02t00:00:00-00:00"]),
    ];
    for (written, others) in respellings {
        for other in others {
            let (documents, _) = sops.agree(&encrypted.replacen(&format!("- {written}\n"), &format!("- {other}\n"), 1));
            assert_eq!(values(&documents), values(&original));
        }
    }
}

#[test]
fn values_keep_their_positions_and_types() {
    let Some(sops) = Sops::new() else { return };
    let (documents, revealed) = sops.agree(&sops.encrypt("a: '5'\nb:\n  c: 0x10\nd: 1234567.0\ne: ''\n", ""));
    let seen: Vec<_> = revealed.iter().map(|value| (value.position, value.text.as_str())).collect();
    let at = |line, column| Position { line, column };
    assert_eq!(seen, [(at(1, 4), "5"), (at(3, 8), "16"), (at(4, 4), "1234567")]);
    assert_eq!(documents[0].find(&["a"]).unwrap().content, Content::Quoted("5".into()));
    assert_eq!(documents[0].find(&["b", "c"]).unwrap().content, Content::Plain("16".into()));
    assert!(!format!("{revealed:?}").contains("1234567"));
}

#[test]
fn several_documents_share_one_mac() {
    let Some(sops) = Sops::new() else { return };
    let (documents, _) = sops.agree(&sops.encrypt("a: 1\n---\n---\n# Only this.\n---\na: two\n", ""));
    assert_eq!(values(&documents), [r#"{"a": 1}"#, r#"{"a": "two"}"#]);
}

#[test]
fn each_selector_chooses_as_in_sops() {
    let Some(sops) = Sops::new() else { return };
    let text = "a_x:\n  # Note.\n  - one\n# mark\nb:\n  c_x: two\n  d: 3\ne_unencrypted: four\n";
    for (selector, expected) in [
        ("", "one two 3"),
        ("unencrypted_suffix: _x", "3 four"),
        ("encrypted_suffix: _x", "one two"),
        ("unencrypted_regex: '^(b|z)$'", "one four"),
        (r"encrypted_regex: '(?i)^[AD]\w*'", "one 3"),
        (r"encrypted_regex: '^[\w-.]\Q.\E?$'", "two 3"),
        ("unencrypted_comment_regex: ' mark'", "one four"),
        ("encrypted_comment_regex: ' mark'", "two 3"),
    ] {
        for mac in ["", "mac_only_encrypted: true, "] {
            let (_, revealed) = sops.agree(&sops.encrypt(text, &format!("{mac}{selector}")));
            let texts: Vec<_> = revealed.into_iter().map(|value| value.text).collect();
            assert_eq!(texts.join(" "), expected, "{mac}{selector}");
        }
    }
}

#[test]
fn a_file_saved_on_windows_decrypts() {
    let Some(sops) = Sops::new() else { return };
    for (text, settings) in [(YAML, ""), (YAML, "encrypted_regex: ^ints$"), (JSON, "")] {
        let encrypted = sops.encrypt(text, settings);
        let (expected, _) = sops.agree(&encrypted);
        let crlf = encrypted.replace('\n', "\r\n");
        sops.agree(&crlf);
        let marked = format!("\u{feff}{crlf}");
        assert_eq!(values(&decrypted(&marked, &sops.data_key(&marked)).unwrap().0), values(&expected));
    }
}

#[test]
fn what_cannot_be_read_is_refused() {
    let Some(sops) = Sops::new() else { return };
    let encrypted = sops.encrypt("a: !!binary /w==\n", "");
    assert_eq!(decrypted(&encrypted, &sops.data_key(&encrypted)).unwrap_err().cause, Cause::NotText);
    assert_eq!(decrypted(&encrypted, &[0; 32]).unwrap_err().cause, Cause::MacAltered);
    assert_eq!(decrypted(&encrypted, &[0; 5]).unwrap_err().cause, Cause::KeyLength);
    assert_eq!(decrypt(&mut Vec::new(), &[0; 32]).unwrap_err().cause, Cause::NotEncrypted);
    for other in ["", "b: 1", "a: [1]", "a: 1\nb: 2", "a: 1\n---\na: 1"] {
        let mut documents = parse(&encrypted);
        assert_eq!(graft(&mut documents, &parse_plain(other)).unwrap_err().cause, Cause::OtherShape);
        assert_eq!(documents, parse(&encrypted));
    }
}
