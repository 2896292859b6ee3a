//! Semantic versions and their ranges, in templates and in repositories.

use aileron_chart::repository::{Listing, find, is_exact, pick};

use crate::assert_prints;

#[test]
fn ranges() {
    for (range, inside, outside) in [
        ("^1.2.3", "1.9.0", "2.0.0"),
        ("^0.2.3", "0.2.9", "0.3.0"),
        ("^0.0.3", "0.0.3", "0.0.4"),
        ("~1.2", "1.2.9", "1.3.0"),
        ("~1", "1.9.0", "2.0.0"),
        ("1.2.x", "v1.2", "1.3.0"),
        (">1.2", "1.3.0", "1.2.9"),
        ("<=1.2", "1.2.9", "1.3.0"),
        ("!=1.2.3", "1.2.4", "1.2.3+build"),
        ("1.1 - 1.4", "1.4.9", "1.5.0"),
        (">= 1, <2 || 3", "3.1.0", "2.0.0"),
        (">=1.0.0", "1.1.0", "1.1.0-rc.1"),
        (">=1.0.0-rc.9", "1.0.0-rc.10", "1.0.0-rc.8"),
    ] {
        let template =
            format!("{{{{ semverCompare {range:?} {inside:?} }}}} {{{{ semverCompare {range:?} {outside:?} }}}}");
        assert_prints("", &[(&template, "true false")]);
    }
}

#[test]
fn a_version_has_its_parts() {
    let template = "{{ with semver `v1.2-rc.1+b` }}{{ . }} {{ .Minor }} {{ .Prerelease }} {{ .Original }}{{ end }}";
    assert_prints("", &[(template, "1.2.0-rc.1+b 2 rc.1 v1.2-rc.1+b")]);
}

#[test]
fn the_highest_version_in_range_is_picked() {
    let versions = ["1.9.0", "latest", "1.10.0", "2.0.0-rc.1", "0.1.0"].map(String::from);
    let picked = |range| pick(&versions, range).map(|index| &*versions[index]).map_err(|error| error.cause);
    assert_eq!(["", "<1.10", ">=2-0"].map(picked), ["1.10.0", "1.9.0", "2.0.0-rc.1"].map(Ok));
    assert_eq!(picked("3").unwrap_err(), r#"no version fits "3"; the newest are 2.0.0-rc.1, 1.10.0, 1.9.0, 0.1.0"#);
    assert_eq!(picked("new").unwrap_err(), r#""new" is not a version or a range of them"#);
    assert_eq!(["1.2.3", "v1.2.3-a", "1.2", "^1.2.3"].map(is_exact), [true, true, false, false]);
}

#[test]
fn an_index_gives_the_address_and_the_digest() {
    let index =
        b"entries: {db: [{version: 1.0.0, urls: [old.tgz]}, {version: 1.1.0, urls: [new.tgz, b], digest: abc}]}";
    let expected = Listing { version: "1.1.0".into(), url: "new.tgz".into(), digest: "abc".into() };
    assert_eq!(find(index, "db", "1.x"), Ok(expected));
    assert_eq!(find(index, "cache", "").unwrap_err().cause, "there is no such chart");
}
