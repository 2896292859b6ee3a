//! Files without their secret values, for a link or a browser's storage.
//!
//! They may be half-typed, or Compose's, or a chart's. So this reads outlines and lines, and where it is in doubt it
//! masks. Keys, names and a template's logic stay, so that the files still work.

mod lines;
mod values;

use std::ops::Range;

use aileron_lint::{credentials, nearest, private_keys};
use aileron_manifest::redact::{Secrets, cover};
use aileron_protocol::report::File;
use foldhash::HashSet;

use crate::document::documents;
use crate::outline::{self, Node};
use crate::workspace::path;

/// The keys at the top of a secret that hold nothing secret.
const IDENTITY: [&str; 10] =
    ["apiVersion", "kind", "name", "org", "gvc", "type", "description", "tags", "metadata", "immutable"];

/// One that had any is marked as private.
pub(crate) fn without_secrets(files: Vec<File>) -> Vec<File> {
    let outlines: Vec<Vec<Node>> = files.iter().map(|file| outline::read(&file.text)).collect();
    let of_compose = outlines.iter().flatten().flat_map(|node| node.at(&["secrets"]).entries());
    let secret_files: Vec<&str> = of_compose.filter_map(|secret| secret.value.text("file")).map(path::name).collect();
    let (mut by_file, mut names) = (Vec::new(), HashSet::default());
    for (File { path, text, .. }, nodes) in files.iter().zip(&outlines) {
        let mut found = lines::find(text);
        found.extend(private_keys(text));
        if secret_files.contains(&path::name(path)) || is_one_credential(path, text) {
            found.push(0..text.trim_end().len());
        }
        for document in documents(nodes) {
            values::find(&document, path.ends_with(".schema.json"), &mut found);
            values::note_names(&document, &mut names);
        }
        by_file.push(found);
    }

    // A password that is also a service's name cannot be hidden there, and a mask in its place would tell what it is.
    let mut secrets = Secrets::default();
    for (file, found) in files.iter().zip(&by_file) {
        for text in
            found.iter().map(|range| &file.text[range.clone()]).filter(|text| !names.contains(&text.to_lowercase()))
        {
            secrets.add_with_parts(text);
        }
    }
    let masked = |(File { path, text, .. }, mut ranges): (&File, Vec<Range<usize>>)| {
        for line in text.split(['\n', '\r']).map(str::trim) {
            ranges.extend(within(text, line, secrets.recurrences(line)));
        }
        ranges.retain(|range| !range.is_empty());
        let masked = cover(text, ranges);
        File { path: path.clone(), is_private: masked != *text, text: masked }
    };
    files.iter().zip(by_file).map(masked).collect()
}

/// Ranges of `part`, which is a slice of `whole`, as ranges of that.
fn within(whole: &str, part: &str, ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    let start = (part.as_ptr() as usize).saturating_sub(whole.as_ptr() as usize);
    ranges.into_iter().map(|range| start + range.start..start + range.end).collect()
}

/// All of `part`, which is a slice of `whole`.
fn all_of(whole: &str, part: &str) -> Vec<Range<usize>> {
    within(whole, part, Vec::from_iter(Some(0..part.len())))
}

/// It may be misspelt.
fn is_secret(kind: &str) -> bool {
    nearest(kind, ["secret"]).is_some()
}

/// Such as `db-password.txt`.
fn is_one_credential(path: &str, text: &str) -> bool {
    let (stem, word) = (path::name(path).split('.').next().unwrap_or_default(), text.trim());
    !word.contains(char::is_whitespace) && credentials(stem, word).first() == Some(&(0..word.len()))
}
