//! Realistic manifests: our own in `tests/corpus`, and the vendor's rendered catalog where it is given.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use aileron_sandbox::Options;
use aileron_tests::{World, repository};
use serde::Deserialize;
use serde_json::Value;

use crate::{NO_WRITES, outside};

/// Each file's path and text.
pub fn files() -> Vec<(PathBuf, String)> {
    [own_files(), outside_files()].concat()
}

/// None, if no outside data is given.
pub fn outside_files() -> Vec<(PathBuf, String)> {
    outside::optional("corpus").map(|folder| files_in(&folder)).unwrap_or_default()
}

pub fn own_files() -> Vec<(PathBuf, String)> {
    files_in(&repository("tests/corpus"))
}

pub fn files_in(folder: &Path) -> Vec<(PathBuf, String)> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect();
    assert!(!files.is_empty());
    files
}

pub fn world(options: Options) -> World {
    World::named("test-org", "test-gvc", options)
}

/// Equal, but for scalars that took their field's type.
fn is_same(written: &Value, rendered: &Value) -> bool {
    match (written, rendered) {
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, it)| b.get(key).is_some_and(|other| is_same(it, other)))
        }
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b)),
        (Value::String(text), other) | (other, Value::String(text)) if !other.is_string() => {
            text.parse().is_ok_and(|it: Value| it == *other)
        }
        _ => written == rendered,
    }
}

#[test]
fn our_own_files_have_every_kind() {
    let world = world(Options::default());
    let kinds = |text: &str| -> BTreeSet<String> {
        let resources = world.aileron("render - -o json", text).exits(0).json();
        resources.as_array().unwrap().iter().map(|resource| resource["kind"].to_string()).collect()
    };
    let own: BTreeSet<String> = own_files().iter().flat_map(|(_, text)| kinds(text)).collect();
    assert_eq!(own, kinds(&include_str!("every-kind.yaml").replace("name: o,", "name: test-org,")));
}

#[test]
fn every_file_converts_to_crd_and_back_unchanged() {
    let world = world(Options::default());
    for (path, text) in files() {
        let objects = world.aileron("render - --to crd -n apps", &text).exits(0).stdout;
        let back = world.aileron("render - -o json", &objects).exits(0).json();
        assert_eq!(back, world.aileron("render - -o json", &text).json(), "{path:?}");

        // Against another parser too, or a loss on reading would be on both sides.
        let documents = serde_yaml::Deserializer::from_str(&text).map(|it| Value::deserialize(it).unwrap());
        let written: Vec<Value> = documents.filter(|document| !document.is_null()).collect();
        assert_eq!(written.len(), back.as_array().unwrap().len(), "{path:?}");
        for (mut written, rendered) in written.into_iter().zip(back.as_array().unwrap()) {
            if let (None, Some(gvc)) = (written.get("gvc"), rendered.get("gvc")) {
                written["gvc"] = gvc.clone();
            }
            assert!(is_same(&written, rendered), "{path:?}\n{written}\n{rendered}");
        }
    }
}

/// Gives the number of dry runs that the second applies needed.
fn apply_each_twice(options: &Options) -> usize {
    let apply_twice = |(path, text): (PathBuf, String)| {
        let world = world(options.clone());
        world.aileron("apply -", &text).exits(0);
        assert_ne!(world.take_writes(), NO_WRITES);
        world.aileron("apply -", &text).exits(0);
        world.aileron("apply -", &world.aileron("render - --to crd", &text).stdout).exits(0);
        let dry_runs = world.sandbox.requests().iter().filter(|request| request.dry_run).count();
        assert_eq!(world.take_writes(), NO_WRITES, "{path:?}");
        dry_runs
    };
    files().into_iter().map(apply_twice).sum()
}

#[test]
fn every_file_applies_and_a_second_apply_writes_nothing() {
    apply_each_twice(&Options::default());
}

#[test]
fn the_same_holds_under_defaults_that_the_engine_has_never_heard_of() {
    let defaults = [
        "*:newTopLevel={\"a\": [1]}",
        "*:spec.newField=true",
        "*:tags.tier=\"std\"",
        "workload:spec.containers.*.newField=\"x\"",
    ];
    let extra_defaults = defaults.iter().map(|default| default.parse().unwrap()).collect();
    assert_ne!(apply_each_twice(&Options { extra_defaults, ..Options::default() }), 0);
}
