//! `template --output-dir`: a file for each template, below a folder and nowhere else.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use aileron_chart_loader::wit::{File, Rendered};

use crate::error::Error;
use crate::terminal;

/// Documents with the same path share a file. Nothing is written unless every path is safe.
pub fn write(folder: &Path, rendered: Rendered, is_under_name: bool) -> Result<(), Error> {
    let as_given = format!("{}/", folder.display());
    // Helm tidies the folder's path when it adds the release's name.
    let tidy: PathBuf = folder.components().filter(|part| *part != Component::CurDir).collect();
    let of_templates = if is_under_name { tidy.join("").display().to_string() } else { as_given.clone() };
    let (mut files, mut report) = (BTreeMap::<PathBuf, Vec<u8>>::new(), String::new());
    for (shown, documents) in [(as_given, rendered.crd_files), (of_templates, rendered.files)] {
        for File { path, bytes } in documents {
            files.entry(below(folder, &path)?).or_default().extend(bytes);
            report += &format!("wrote {shown}{}\n", terminal::printable(&path));
        }
    }
    for (path, bytes) in files {
        let written = fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| fs::write(&path, bytes));
        written.map_err(|cause| Error::Create { path, cause })?;
    }
    // Helm ends with its stream of documents, which is empty.
    terminal::print(&(report + "\n"))
}

fn below(folder: &Path, inner: &str) -> Result<PathBuf, Error> {
    let mut path = folder.to_owned();
    for component in Path::new(inner).components() {
        path.push(component);
        if !matches!(component, Component::Normal(_)) || path.is_symlink() {
            return Err(Error::OutsideOutputFolder(path));
        }
    }
    Ok(path)
}
