//! No input panics, and whatever is written is YAML in a file of the project.

use std::collections::HashSet;

use aileron_scaffold::{Scaffold, blank, from_cpflow, from_live};
use fastrand::Rng;
use serde_json::json;

use crate::filled::documents;
use crate::{cpflow, live};

const PIECES: [&str; 30] = [
    "${{",
    "${{ ",
    " }}",
    "$",
    "{{APP_NAME}}",
    "{{APP_IMAGE}}",
    "APP_ORG",
    "{{SHARED_SECRET_",
    "\n",
    "\r",
    "\n---\n",
    "é",
    "\u{2028}",
    "\u{feff}",
    "'",
    "\"",
    "[",
    "{",
    ": ",
    " #",
    "&a ",
    "*name",
    "../",
    "//secret/db",
    "/org/acme/",
    "shop",
    "://u:p4ssw0rd@",
    " --token=",
    ".cpln.local",
    "",
];

fn noise(rng: &mut Rng) -> String {
    (0..rng.usize(..6)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect()
}

fn check(scaffold: &Scaffold) {
    let mut paths = HashSet::new();
    for file in &scaffold.files {
        assert!(paths.insert(&file.path) && !file.path.contains("..") && !file.path.starts_with('/'), "{}", file.path);
        assert!(!documents(&file.text).is_empty(), "{}", file.path);
    }
}

#[test]
fn mutated_folders_give_a_project_or_a_problem() {
    let (mut rng, mut projects) = (Rng::with_seed(18), 0);
    for _ in 0..1000 {
        let mut files = cpflow::sources(str::to_owned);
        for _ in 0..rng.usize(1..3) {
            let bytes = &mut files[rng.usize(..cpflow::FILES.len())].bytes;
            let start = rng.usize(..=bytes.len());
            let end = bytes.len().min(start + rng.usize(..4));
            bytes.splice(start..end, noise(&mut rng).into_bytes());
        }
        match from_cpflow(&files, None) {
            Ok(scaffold) => {
                check(&scaffold);
                projects += 1;
            }
            Err(problem) => assert!(problem.origin.file.starts_with("app/") && problem.origin.position.line > 0),
        }
    }
    assert!(projects > 100, "only {projects} got as far as a project");
}

#[test]
fn any_text_gives_a_project() {
    let mut rng = Rng::with_seed(18);
    for _ in 0..1000 {
        let [name, org, key, value, image, arg] = std::array::from_fn(|_| noise(&mut rng));
        check(&blank(&name, Some(&org)));
        let container = json!({"image": image, "args": ["--password", arg], "env": [{"name": key, "value": value}]});
        let fields = json!({"tags": {&key: value}, "spec": {"containers": [container]}});
        let workload = live::resource("gvc/shop/workload/web", fields);
        check(&from_live(None, if rng.bool() { "acme" } else { &org }, &name, vec![workload]));
    }
}
