//! Credentials in live resources, and the variables that take their places.

use std::collections::HashSet;
use std::ops::Range;

use aileron_manifest::redact::{self, Reason, Secrets};
use aileron_manifest::resource::Resource;
use aileron_model::link::ResourceId;
use aileron_model::schema::{Field, Format, Shape};

use crate::names::{self, Names};
use crate::placeholder;

pub struct Credential {
    value: String,
    pub variable: String,
    /// Where it was first seen.
    pub place: String,
}

pub struct Credentials {
    /// Variables start with it, so that none is one that the shell has for its own use, such as `CPLN_TOKEN`.
    project: String,
    known: Secrets,
    /// What a tag declares to be secret.
    marked: HashSet<String>,
    variables: Names,
    pub found: Vec<Credential>,
}

impl Credentials {
    pub fn of(project: &str, resources: &[Resource]) -> Credentials {
        let all = resources.iter().flat_map(|resource| redact::find(resource.id.kind, &resource.fields));
        Credentials {
            project: project.to_owned(),
            known: Secrets::of(resources),
            marked: all.filter(|secret| secret.reason == Reason::Marked).map(|secret| secret.text).collect(),
            variables: Names::besides(["CPLN_TOKEN", "GITHUB_TOKEN"]),
            found: Vec::new(),
        }
    }

    /// A placeholder for each secret part of `text`. `label` is the name of its variable or flag, if it has one.
    pub fn replace(&mut self, text: &str, field: &Field, label: &str, id: &ResourceId) -> Vec<(Range<usize>, String)> {
        let mut edits = Vec::new();
        for range in joined(text, self.ranges(text, field, label)) {
            let value = &text[range.clone()];
            let variable = match self.found.iter().find(|credential| credential.value == value) {
                Some(credential) => credential.variable.clone(),
                None => self.add(value, value == text, if label.is_empty() { field.name } else { label }, id),
            };
            edits.push((range, placeholder::secret(&variable)));
        }
        edits
    }

    fn add(&mut self, value: &str, is_whole: bool, label: &str, id: &ResourceId) -> String {
        let label = names::words(&self.known.mask(label)).join("_").to_ascii_uppercase();
        let subject = if label.is_empty() { &id.name } else { &label };
        let ending = if is_whole { "" } else { "credential" };
        let wanted = names::variable(&format!("{} {subject} {ending}", self.project)).to_ascii_uppercase();
        let variable = self.variables.take(&wanted, '_');
        let place = if label.is_empty() { id.to_string() } else { format!("{label} of {id}") };
        self.found.push(Credential { value: value.to_owned(), variable: variable.clone(), place });
        variable
    }

    fn ranges(&self, text: &str, field: &Field, label: &str) -> Vec<Range<usize>> {
        let is_choice = field.allowed.contains(&text);
        if field.sensitive && !is_choice || self.marked.contains(text) {
            return std::iter::once(0..text.len()).collect();
        }
        // A weak password may equal a name by chance, and a placeholder there would tell what it is.
        let is_name = matches!(field.shape, Shape::Text(Format::Link(_) | Format::Name(_) | Format::Image))
            || field.name == "name"
            || text.starts_with("cpln://");
        if is_name || is_choice {
            return Vec::new();
        }
        let mut ranges = aileron_lint::credentials(label, text);
        for piece in self.known.pieces(text) {
            let start = piece.as_ptr().addr() - text.as_ptr().addr();
            ranges.push(start..start + piece.len());
        }
        ranges
    }
}

/// In order, with those that touch made one. Each takes in a `$` before it, which would escape its placeholder.
fn joined(text: &str, mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    let mut joined: Vec<Range<usize>> = Vec::new();
    for range in ranges.into_iter().filter(|range| !range.is_empty()) {
        let start = text[..text.floor_char_boundary(range.start)].trim_end_matches('$').len();
        let end = text.ceil_char_boundary(range.end);
        match joined.last_mut() {
            Some(last) if start <= last.end => last.end = last.end.max(end),
            _ => joined.push(start..end),
        }
    }
    joined
}
