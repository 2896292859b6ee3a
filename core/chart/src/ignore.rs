//! `.helmignore`.

use regex_lite::Regex;

use crate::error::{ChartError, Position, error_at};
use crate::glob::{self, Dialect};

/// Editors keep their own files there.
const ALWAYS: &str = "templates/.?*";
const MALFORMED: &str = "the pattern is malformed, or has `**`";

struct Rule {
    pattern: Regex,
    is_negated: bool,
    is_for_folders: bool,
    /// It is matched against the whole path, and not the last part.
    is_anchored: bool,
}

/// Those of `paths` that belong to the chart. A folder's path ends with `/`, and what is in a folder that is left out
/// is not asked about.
pub fn kept_paths(helmignore: &str, mut paths: Vec<String>) -> Result<Vec<String>, ChartError> {
    let mut rules = Vec::new();
    for (text, line) in helmignore.trim_start_matches('\u{feff}').lines().chain([ALWAYS]).map(str::trim).zip(1..) {
        if !text.is_empty() && !text.starts_with('#') {
            rules.push(
                Rule::read(text).ok_or_else(|| error_at(".helmignore", Position { line, column: 1 }, MALFORMED))?,
            );
        }
    }
    paths.retain(|path| !rules.iter().any(|rule| rule.ignores(path)));
    Ok(paths)
}

impl Rule {
    fn read(line: &str) -> Option<Rule> {
        let text = line.strip_prefix('!').unwrap_or(line);
        let text = text.strip_suffix('/').unwrap_or(text);
        if text.contains("**") {
            return None;
        }
        let pattern = glob::compile(text.strip_prefix('/').unwrap_or(text), Dialect::Shell)?;
        let (is_negated, is_for_folders) = (line.starts_with('!'), line.ends_with('/'));
        Some(Rule { pattern, is_negated, is_for_folders, is_anchored: text.contains('/') })
    }

    /// In Helm, `!` does not bring a file back: it ignores all else.
    fn ignores(&self, path: &str) -> bool {
        let name = path.trim_end_matches('/');
        let name = if self.is_anchored { name } else { name.rsplit('/').next().unwrap_or(name) };
        ((!self.is_for_folders || path.ends_with('/')) && self.pattern.is_match(name)) != self.is_negated
    }
}
