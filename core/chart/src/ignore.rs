//! `.helmignore`.

use regex_lite::Regex;

use crate::glob::{self, Dialect};
use crate::{ChartError, Frame};

/// Editors keep their own files there.
const ALWAYS: &str = "templates/.?*";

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
    let lines = helmignore.trim_start_matches('\u{feff}').lines().chain([ALWAYS]).map(str::trim).zip(1..);
    let rules = lines.filter(|(line, _)| !line.is_empty() && !line.starts_with('#')).map(|(text, line)| {
        let at = Frame { file: ".helmignore".to_owned(), line, column: 1 };
        Rule::read(text).ok_or_else(|| ChartError::new("the pattern is malformed, or has `**`").through(at))
    });
    let rules = rules.collect::<Result<Vec<_>, _>>()?;
    paths.retain(|path| !rules.iter().any(|rule| rule.ignores(path)));
    Ok(paths)
}

impl Rule {
    fn read(line: &str) -> Option<Rule> {
        let text = line.strip_prefix('!').unwrap_or(line);
        let text = text.strip_suffix('/').unwrap_or(text);
        Some(Rule {
            pattern: glob::compile(text.strip_prefix('/').unwrap_or(text), Dialect::Shell)
                .filter(|_| !text.contains("**"))?,
            is_negated: line.starts_with('!'),
            is_for_folders: line.ends_with('/'),
            is_anchored: text.contains('/'),
        })
    }

    /// In Helm, `!` does not bring a file back: it ignores all else.
    fn ignores(&self, path: &str) -> bool {
        let name = path.trim_end_matches('/');
        let name = if self.is_anchored { name } else { name.rsplit('/').next().unwrap_or(name) };
        ((!self.is_for_folders || path.ends_with('/')) && self.pattern.is_match(name)) != self.is_negated
    }
}
