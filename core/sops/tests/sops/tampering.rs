//! What `sops` refuses is refused.

use aileron_sops::Cause;

use crate::fixture::{Sops, decrypted};

const TEXT: &str = "a: hunter2\nb: 2\nlist: [x, z]\nopen_unencrypted: shown\n";

fn line<'a>(text: &'a str, start: &str) -> &'a str {
    text.split_inclusive('\n').find(|line| line.trim_start().starts_with(start)).unwrap()
}

fn swap(text: &str, first: &str, second: &str) -> String {
    text.replace(first, "\0").replace(second, first).replace('\0', second)
}

/// Changes the character after `label`.
fn corrupt(text: &str, label: &str) -> String {
    let (before, after) = text.split_once(label).unwrap();
    format!("{before}{label}{}{}", if after.starts_with('A') { 'B' } else { 'A' }, &after[1..])
}

#[test]
fn each_kind_of_tampering_is_refused() {
    let Some(sops) = Sops::new() else { return };
    let file = sops.encrypt(TEXT, "");
    let other = sops.encrypt(TEXT, "");
    let data_key = sops.data_key(&file);
    let [a, b, item, selector] = ["a:", "b:", "- ENC", "unencrypted_suffix"].map(|start| line(&file, start));
    let second_item = line(file.split_once(item).unwrap().1, "- ENC");
    let selecting = |setting: &str| file.replace(selector, &format!("    {setting}\n"));
    let adding = |setting: &str| file.replace(selector, &format!("{selector}    {setting}\n"));
    let cases = [
        ("changed data", corrupt(&file, "data:"), Cause::Altered),
        ("changed nonce", corrupt(&file, ",iv:"), Cause::Altered),
        ("changed tag", corrupt(&file, ",tag:"), Cause::Altered),
        ("changed type", file.replacen("type:str", "type:int", 1), Cause::WrongType),
        ("unknown type", file.replacen("type:str", "type:other", 1), Cause::NotCiphertext),
        ("item as comment", file.replace(item, &item.replace("type:str", "type:comment")), Cause::MacMismatch),
        ("changed plain value", file.replace("shown", "other"), Cause::MacMismatch),
        ("renamed", file.replace(a, &format!("c{a}")), Cause::Altered),
        ("moved", swap(&file, &a[2..], &b[2..]), Cause::Altered),
        ("from another file", file.replace(a, line(&other, "a:")), Cause::Altered),
        ("removed", file.replace(a, ""), Cause::MacMismatch),
        ("emptied", file.replace(a, "a: ''\n"), Cause::MacMismatch),
        ("made null", file.replace(a, "a:\n"), Cause::MacMismatch),
        ("made plain", file.replace(a, "a: hunter2\n"), Cause::NotCiphertext),
        ("added", format!("c: 3\n{file}"), Cause::NotCiphertext),
        ("added unencrypted", format!("c_unencrypted: 3\n{file}"), Cause::MacMismatch),
        ("added by a merge", format!("<<: {{c: 3}}\n{file}"), Cause::NotCiphertext),
        ("repeated item", file.replace(item, &item.repeat(2)), Cause::MacMismatch),
        ("reordered keys", swap(&file, a, b), Cause::MacMismatch),
        ("reordered items", swap(&file, item, second_item), Cause::MacMismatch),
        ("changed MAC", corrupt(&file, "mac: ENC[AES256_GCM,data:"), Cause::MacAltered),
        ("plain MAC", file.replace(line(&file, "mac:"), "    mac: ''\n"), Cause::Metadata("mac")),
        ("no MAC", file.replace(line(&file, "mac:"), ""), Cause::NotEncrypted),
        ("changed time", file.replace("lastmodified: \"2", "lastmodified: \"1"), Cause::MacAltered),
        ("no time", file.replace(line(&file, "lastmodified"), ""), Cause::Metadata("lastmodified")),
        ("wider selector", selecting("unencrypted_regex: ^(a|open)"), Cause::MacMismatch),
        ("narrower selector", selecting("unencrypted_suffix: _other"), Cause::NotCiphertext),
        ("other selector", selecting("encrypted_regex: ^b$"), Cause::MacMismatch),
        ("broken selector", selecting("encrypted_regex: ("), Cause::Pattern("encrypted_regex")),
        ("two selectors", adding("encrypted_regex: ."), Cause::SeveralSelectors),
        ("narrower MAC", adding("mac_only_encrypted: true"), Cause::MacMismatch),
        ("plain document first", format!("c: 3\n---\n{file}"), Cause::NotEncrypted),
        ("plain document last", format!("{file}---\nc: 3\n"), Cause::NotEncrypted),
        ("list last", format!("{file}---\n[]\n"), Cause::NotEncrypted),
        ("repeated document", format!("{file}---\n{file}"), Cause::MacMismatch),
        ("joined files", format!("{file}---\n{other}"), Cause::Joined),
    ];
    for (name, tampered, cause) in cases {
        assert!(sops.run(&["--decrypt"], &tampered).is_err(), "sops accepts: {name}");
        let error = decrypted(&tampered, &data_key).expect_err(name);
        assert_eq!(error.cause, cause, "{name}");
        assert!(!format!("{error} {error:?}").contains("hunter2"));
    }
    assert_eq!(decrypted(&file.replace(b, "b: 2\n"), &data_key).unwrap_err().position.line, 2);
}

#[test]
fn mac_only_encrypted_frees_only_the_plain_values() {
    let Some(sops) = Sops::new() else { return };
    let file = sops.encrypt(TEXT, "mac_only_encrypted: true");
    sops.agree(&file.replace("shown", "other"));
    let tampered =
        [file.replace(line(&file, "a:"), ""), format!("c: 3\n{file}"), file.replace(line(&file, "mac_only"), "")];
    for tampered in tampered {
        assert!(sops.run(&["--decrypt"], &tampered).is_err());
        assert!(decrypted(&tampered, &sops.data_key(&file)).is_err());
    }
}
