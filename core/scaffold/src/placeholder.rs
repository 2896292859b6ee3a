//! Writing and finding `${{ … }}`.

use std::ops::Range;

pub const OPEN: &str = "${{";
pub const GVC: &str = "${{ env.gvc }}";
pub const ORG: &str = "${{ env.org }}";
pub const ENVIRONMENT: &str = "${{ env.name }}";
pub const SUFFIX: &str = "${{ env.suffix }}";

pub fn var(name: &str) -> String {
    ["${{ vars.", name, " }}"].concat()
}

pub fn secret(name: &str) -> String {
    ["${{ secrets.", name, " }}"].concat()
}

/// Text that reads as `text` once placeholders are filled.
pub fn escape(text: &str) -> String {
    text.replace(OPEN, "$${{")
}

/// Each placeholder that was written here, with its name, such as `env.gvc`. Escaped ones are passed over.
pub fn find(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    text.match_indices("${{ ").filter(|(at, _)| !text[..*at].ends_with('$')).filter_map(|(at, open)| {
        let rest = &text[at + open.len()..];
        let (name, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_alphanumeric() && !"._".contains(c))?);
        Some((at..text.len() - rest.strip_prefix(" }}")?.len(), name))
    })
}

/// Fills the placeholders that `value_of` knows.
pub fn fill(text: &str, value_of: impl Fn(&str) -> Option<String>) -> String {
    splice(text, find(text).filter_map(|(range, name)| Some((range, value_of(name)?))).collect(), str::to_owned)
}

/// `text` with these ranges replaced, and `between` applied to the rest. Of two that overlap, the earlier wins.
pub fn splice(text: &str, mut edits: Vec<(Range<usize>, String)>, between: fn(&str) -> String) -> String {
    edits.sort_by_key(|(range, _)| range.start);
    let (mut spliced, mut done) = (String::new(), 0);
    for (range, replacement) in edits {
        if let Some(gap) = text.get(done..range.start)
            && text.get(range.clone()).is_some()
        {
            spliced.extend([between(gap), replacement]);
            done = range.end;
        }
    }
    spliced + &between(&text[done..])
}
