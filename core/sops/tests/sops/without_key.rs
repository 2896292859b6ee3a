//! What can be told of a file without decrypting it.

use aileron_sops::{Envelope, envelope, is_encrypted, stand_in};
use base64::prelude::{BASE64_STANDARD, Engine};

use crate::fixture::{Sops, parse, values};

#[test]
fn only_a_top_level_sops_map_with_a_mac_marks_a_file() {
    assert!(is_encrypted(&parse("a: 1\n---\nsops: {mac: x}")));
    for text in ["", "sops: mac", "sops: {enabled: true}", "a: {sops: {mac: x}}", "- sops"] {
        assert!(!is_encrypted(&parse(text)), "{text}");
    }
}

#[test]
fn the_envelope_says_whether_sops_has_other_ways() {
    let read = |keys: &str| envelope(&parse(&format!("sops: {{mac: x, {keys}}}")));
    let age = "age: [{recipient: age1abc, enc: stanza}]";
    let native = Envelope { age: vec!["stanza".into()], recipients: vec!["age1abc".into()], has_other_keys: false };
    assert_eq!(read(&format!("kms: [], pgp: null, {age}")).unwrap(), native);
    assert_eq!(read(&format!("key_groups: [{{{age}}}]")).unwrap(), native);
    assert_eq!(read(&format!("pgp: [{{fp: x}}], {age}")).unwrap(), Envelope { has_other_keys: true, ..native });
    let shares = read(&format!("key_groups: [{{{age}}}, {{{age}}}]")).unwrap();
    assert_eq!(shares, Envelope { has_other_keys: true, ..Envelope::default() });
    for recipient in ["age1yubikey1abc", "ssh-ed25519 AAAA1"] {
        assert!(read(&age.replace("age1abc", recipient)).unwrap().has_other_keys);
    }
    assert!(read("age: []").is_err() && read("age: [{recipient: age1abc}]").is_err());
}

#[test]
fn stand_ins_have_the_right_types() {
    let Some(sops) = Sops::new() else { return };
    let text = "a:\n  # Note.\n  - x\n  - z\nb: [7, 2.5, true, 2001-01-02, '']\nc: {<<: {d_unencrypted: e}}\n";
    let mut documents = parse(&sops.encrypt(text, ""));
    let lines: Vec<u32> = stand_in(&mut documents).iter().map(|position| position.line).collect();
    assert_eq!(lines, [3, 4, 6, 7, 8, 9]);
    let [a, b, c] = documents[0].entries() else { panic!("{documents:?}") };
    assert_eq!(values(b.value.items()), ["1", "1", "false", "\"2000-01-01T00:00:00Z\"", "\"\""]);
    assert_eq!(c.value.get("d_unencrypted").unwrap().text(), Some("e"));
    let texts: Vec<&str> = a.value.items().iter().map(|item| item.text().unwrap()).collect();
    assert_ne!(texts[0], texts[1]);
    for text in texts {
        assert!(text.len() == 32 && text.bytes().all(|byte| byte.is_ascii_lowercase()));
        assert!(BASE64_STANDARD.decode(text).unwrap().iter().all(u8::is_ascii_lowercase));
    }
}
