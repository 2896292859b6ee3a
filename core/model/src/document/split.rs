//! A YAML file, cut at each `---`. No scalar can hold such a line, so each piece reads by itself.

use memchr::memmem::Finder;

/// Each piece, with the number of its first line.
pub fn documents(mut text: &str) -> impl Iterator<Item = (u32, &str)> {
    let (finder, mut line) = (Finder::new("\n---"), 1);
    std::iter::from_fn(move || {
        let mut markers =
            finder.find_iter(text.as_bytes()).map(|at| at + 1).filter(|at| starts_with_marker(&text[*at..]));
        // A directive belongs to the document after it.
        let end = markers.find(|at| !ends_with_directive(&text[..*at])).unwrap_or(text.len());
        let (first_line, piece) = (line, &text[..end]);
        let lone_returns = memchr::memchr_iter(b'\r', piece.as_bytes()).filter(|at| !piece[at + 1..].starts_with('\n'));
        line += (memchr::memchr_iter(b'\n', piece.as_bytes()).count() + lone_returns.count()) as u32;
        text = &text[end..];
        (!piece.is_empty()).then_some((first_line, piece))
    })
}

pub fn starts_with_marker(text: &str) -> bool {
    text.strip_prefix("---").is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t', '\r', '\n']))
}

fn ends_with_directive(text: &str) -> bool {
    let is_empty = |line: &&str| line.trim_start().is_empty() || line.trim_start().starts_with('#');
    text.lines().rev().find(|line| !is_empty(line)).is_some_and(|line| line.starts_with('%'))
}
