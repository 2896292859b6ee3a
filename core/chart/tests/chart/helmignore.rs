//! Which files `.helmignore` leaves out.

use aileron_chart::kept_paths;

const PATHS: [&str; 7] = ["a.bak", "b.txt", "docs/", "docs/a.bak", "docs/b.txt", "templates/.swap", "templates/docs"];

fn ignored(helmignore: &str) -> Vec<&'static str> {
    let kept = kept_paths(helmignore, PATHS.map(String::from).to_vec()).unwrap();
    PATHS.into_iter().filter(|path| !kept.contains(&path.to_string()) && *path != "templates/.swap").collect()
}

#[test]
fn hidden_templates_are_always_left_out() {
    assert_eq!(kept_paths("", vec!["templates/.swap".into(), ".env".into()]).unwrap(), [".env"]);
}

#[test]
fn a_pattern_matches_the_last_part_unless_it_has_a_slash() {
    assert_eq!(ignored("# b.txt\n\n *.bak \r\n"), ["a.bak", "docs/a.bak"]);
    assert_eq!(ignored("/*.bak"), ["a.bak"]);
    assert_eq!(ignored("*/[b-c].t?t"), ["docs/b.txt"]);
}

#[test]
fn a_last_slash_matches_only_folders() {
    assert_eq!(ignored("docs/"), ["docs/"]);
    assert_eq!(ignored("docs"), ["docs/", "templates/docs"]);
}

#[test]
fn a_negation_ignores_all_else() {
    assert_eq!(ignored("!*.*"), ["docs/", "templates/docs"]);
}

#[test]
fn a_malformed_pattern_is_an_error_on_its_line() {
    for helmignore in ["a\n**/b", "a\n[b"] {
        let error = kept_paths(helmignore, Vec::new()).unwrap_err();
        assert_eq!(error.to_string(), ".helmignore:2:1: the pattern is malformed, or has `**`");
    }
}
