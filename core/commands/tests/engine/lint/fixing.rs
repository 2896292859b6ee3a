use aileron_protocol::command::LintTask;

use super::{Checked, check, job, places};

type Encode<'a> = &'a dyn Fn(&str) -> Vec<u8>;

fn fix(bytes: impl AsRef<[u8]>) -> Checked {
    check(LintTask { fix: true, ..job(bytes, "") }).unwrap()
}

const BEFORE: &str = "# Café: keep this comment.
apiVersion: cpln.io/v1
kind: workload
metadata: {name: api}
org: o
gvc: g

spec:
  Type:   'Standard'   # and this one
  containers:
  - {name: api, image: 'a:1', command: 'é', ports: [{number: \"8080\", protocol: HTTP}]}
  - name: side
    image: side:1
    env: [{name: DEBUG, value: on}, {name: VERSION, value: 1.10}]
  firewall_config:
      external: {outboundAllowHostname: ['*.Example.com']}
";

fn after() -> String {
    let changes = [
        ("Type:   'Standard'", "type:   'standard'"),
        ("\"8080\"", "8080"),
        ("HTTP", "http"),
        ("value: on", "value: \"on\""),
        ("1.10", "\"1.10\""),
        ("firewall_config", "firewallConfig"),
        ("Example", "example"),
    ];
    changes.iter().fold(BEFORE.to_owned(), |text, (from, to)| text.replace(from, to))
}

#[test]
fn only_the_mistaken_words_change_whatever_the_encoding_and_line_ending() {
    let utf16 = |text: &str| "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let encodings: [Encode; 4] = [
        &|text| text.into(),
        &|text| text.replace('\n', "\r\n").into(),
        &|text| format!("\u{feff}{text}").into(),
        &utf16,
    ];
    for encode in encodings {
        let checked = fix(encode(BEFORE));
        assert_eq!((places(&checked), checked.fixed[0].fixes), (vec![], 8));
        assert_eq!(checked.fixed[0].bytes, encode(&after()));
        assert!(fix(&checked.fixed[0].bytes).fixed.is_empty());
    }
}

#[test]
fn json_stays_json() {
    let checked =
        fix(r#"{"kind": "volumeset", "name": "v", "spec": {"InitialCapacity": "10", "fileSystemType": "XFS"}}"#);
    let expected = r#"{"kind": "volumeset", "name": "v", "spec": {"initialCapacity": 10, "fileSystemType": "xfs"}}"#;
    assert_eq!(String::from_utf8_lossy(&checked.fixed[0].bytes), expected);
}

#[test]
fn what_could_mean_something_else_is_left_alone() {
    for spec in [
        "{initialCapacity: 10, fileSystemType: xsf}",
        "{initialCapacity: 10, fileSystemTyp: xfs}",
        "{initialCapacity: '1_0'}",
        "{initialCapacity: !!str '10'}",
        "{initialCapacity: 10, fileSystemType: &kind XFS, storageClassSuffix: *kind}",
        "{initialCapacity: 10, FileSystemType: xfs, file_system_type: ext4}",
        "{initialCapacity: 10, fileSystemType: \"\\x58FS\"}",
        "{<<: &base {fileSystemType: XFS}, initialCapacity: 10}",
    ] {
        let checked = fix(format!("kind: volumeset\nname: v\nspec: {spec}"));
        assert!(checked.fixed.is_empty() && !checked.findings.is_empty(), "{spec}");
        assert!(checked.findings.iter().all(|finding| !finding.fixable), "{spec}");
    }
}

#[test]
fn a_rule_that_is_off_or_suppressed_fixes_nothing() {
    let text = "kind: volumeset\nname: v\nspec: {initialCapacity: '10'}\n";
    assert_eq!(fix(text).fixed.len(), 1);
    assert!(check(LintTask { fix: true, ..job(text, "quoted-value=off") }).unwrap().fixed.is_empty());
    assert!(fix(format!("{text}tags: {{aileron.cpln.io/lint-ignore: schema}}")).fixed.is_empty());
}
