//! Legal and distinct names, from any text.

use std::collections::HashSet;

/// The most characters in a resource's name.
pub const LONGEST: usize = 64;
/// A release, NAME-ENV, has at most 63 characters, and this leaves 30 to the environment.
const LONGEST_PROJECT: usize = 32;

/// Whether Control Plane takes it as a resource's name.
pub fn is_legal(name: &str) -> bool {
    name.len() <= LONGEST
        && name.starts_with(|c: char| c.is_ascii_lowercase())
        && !name.ends_with('-')
        && name.chars().all(is_name_char)
}

pub(crate) fn is_name_char(c: char) -> bool {
    c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-'
}

/// The runs of letters and digits in `text`, in lower case.
pub fn words(text: &str) -> Vec<String> {
    let runs = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|run| !run.is_empty());
    runs.map(str::to_ascii_lowercase).collect()
}

/// The nearest legal name of at most `longest` characters.
pub fn legal(text: &str, longest: usize) -> String {
    let mut name = words(text).join("-");
    if !name.starts_with(|c: char| c.is_ascii_lowercase()) {
        name.insert_str(0, "app-");
    }
    name.truncate(longest);
    name.trim_end_matches('-').to_owned()
}

/// The nearest legal name for a project.
pub fn project(text: &str) -> String {
    legal(text, LONGEST_PROJECT)
}

/// The same words as a variable's name.
pub fn variable(text: &str) -> String {
    legal(text, LONGEST).replace('-', "_")
}

/// The names that are taken.
#[derive(Default)]
pub(crate) struct Names(HashSet<String>);

impl Names {
    pub fn besides<'a>(taken: impl IntoIterator<Item = &'a str>) -> Names {
        Names(taken.into_iter().map(str::to_owned).collect())
    }

    /// For the manifests of one folder. As `NAME.yaml`, these would be taken for some tool's own file.
    pub fn of_files() -> Names {
        Names::besides(["aileron", "chart", "kustomization"])
    }

    /// Takes `wanted` or, failing that, `wanted` with a number after `separator`.
    pub fn take(&mut self, wanted: &str, separator: char) -> String {
        let (mut name, mut number) = (wanted.to_owned(), 1);
        while !self.0.insert(name.clone()) {
            number += 1;
            name = format!("{wanted}{separator}{number}");
        }
        name
    }
}
