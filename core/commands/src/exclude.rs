//! The patterns under `exclude` in `aileron.yaml`.

/// Why a pattern cannot be used.
#[derive(Debug, thiserror::Error)]
pub(crate) enum PatternError {
    #[error("a pattern cannot start with `!`; list only what is to be left out")]
    Negated,
    #[error("a pattern names something below this file's folder, with `/` between its parts")]
    NotBelow,
    #[error("this is not a pattern: {}", .0.msg)]
    Syntax(#[from] glob::PatternError),
}

/// The pattern as a glob for a whole path from the project's folder. As in `.gitignore`, a bare name is at any depth.
pub(crate) fn glob_of(pattern: &str) -> Result<String, PatternError> {
    if pattern.starts_with('!') {
        return Err(PatternError::Negated);
    }
    let parts: Vec<&str> = pattern.split('/').filter(|part| !["", "."].contains(part)).collect();
    if parts.is_empty() || parts.contains(&"..") || pattern.contains('\\') {
        return Err(PatternError::NotBelow);
    }
    let depth = if pattern.trim_end_matches('/').contains('/') { "" } else { "**/" };
    let glob = format!("{depth}{}", parts.join("/"));
    glob::Pattern::new(&glob)?;
    Ok(glob)
}
