//! A large file as runs of documents, each of which [`File::of_excerpt`](super::file::File::of_excerpt) can read.

use std::borrow::Cow;
use std::collections::BTreeSet;

use aileron_model::document;
use memchr::memmem;

use crate::translate;

/// Whole documents.
#[allow(missing_docs)]
pub struct Excerpt<'a> {
    pub lines_before: u32,
    pub bytes: &'a [u8],
}

/// Into excerpts of about `size` bytes. There are none for a small file, nor for JSON or what is not plain UTF-8.
pub fn cut(bytes: &[u8], size: usize) -> Vec<Excerpt<'_>> {
    if bytes.len() < 2 * size {
        return Vec::new();
    }
    let Ok(Cow::Borrowed(text)) = document::decode(bytes) else { return Vec::new() };
    if text.trim_start().starts_with(['{', '[']) {
        return Vec::new();
    }
    let (mut excerpts, mut start, mut lines_before) = (Vec::new(), 0, 0);
    // A byte order mark stays with the first.
    let mut end = bytes.len() - text.len();
    for (line, document) in document::split(text) {
        if end - start + document.len() > size && line - 1 > lines_before {
            excerpts.push(Excerpt { lines_before, bytes: &bytes[start..end] });
            (start, lines_before) = (end, line - 1);
        }
        end += document.len();
    }
    if start > 0 {
        excerpts.push(Excerpt { lines_before, bytes: &bytes[start..] });
    }
    excerpts
}

/// The one GVC that they define, going by those that have it in the usual spelling. See [`super::GvcUse::confirms`].
pub fn guess_sole_gvc(excerpts: &[Excerpt]) -> Option<String> {
    let (mut names, finder) = (BTreeSet::new(), memmem::Finder::new("kind: gvc"));
    for excerpt in excerpts.iter().filter(|excerpt| finder.find(excerpt.bytes).is_some()) {
        document::read_excerpt(&document::decode(excerpt.bytes).ok()?, |node| {
            let draft =
                node.get("kind").filter(|kind| kind.text() == Some("gvc")).map(|_| translate::from_document(&node));
            names.extend(draft.and_then(Result::ok).map(|gvc| gvc.name.text));
        });
        if names.len() > 1 {
            return None;
        }
    }
    names.pop_first()
}
