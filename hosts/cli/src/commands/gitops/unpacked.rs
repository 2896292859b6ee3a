//! Where the files end that Argo CD has unpacked. It tells a plugin only the Application's path in the repository.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use crate::error::Error;

/// Under `manifest-generate-paths` only a part of the repository is there, so the real working folder `here` ends with
/// only the last names of `path`. The folder that they are in has a random name, so no match goes beyond it.
pub fn root<'a>(here: &'a Path, path: &Path) -> Result<&'a Path, Error> {
    let names = names_in(path);
    let matched = names.iter().rev().zip(here.iter().rev()).take_while(|(name, real)| *name == real).count();
    let leads_here = |folder: &Path, length: usize| {
        let ending: PathBuf = names.iter().skip(names.len() - length).collect();
        folder.join(ending).canonicalize().is_ok_and(|real| real == here)
    };
    // Behind a link the match ends too early, and an aileron.yaml above it would be missed.
    let is_linked = here.ancestors().enumerate().any(|(height, folder)| {
        (matched + 1..=names.len()).any(|length| leads_here(folder, length))
            || height > matched && leads_here(folder, names.len())
    });
    here.ancestors().nth(matched).filter(|_| !is_linked).ok_or_else(|| Error::LinkedApplication(path.to_owned()))
}

fn names_in(path: &Path) -> Vec<&OsStr> {
    let mut names = Vec::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => names.push(name),
            Component::ParentDir => _ = names.pop(),
            _ => {}
        }
    }
    names
}
