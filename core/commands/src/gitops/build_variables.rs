//! Argo CD's build variables in a path, which it expands for Helm but not for a plugin.

/// A variable that a path names and Argo CD has not set.
#[derive(Debug, thiserror::Error)]
#[error("{path} names {name}, which is not a build variable that is set")]
pub(crate) struct Unset {
    path: String,
    name: String,
}

/// Replaces `$ARGOCD_NAME`, `${ARGOCD_NAME}` and `$$`. What a variable holds is not expanded again.
pub(crate) fn expand(path: &str, variables: &[(String, String)]) -> Result<String, Unset> {
    let (mut expanded, mut rest) = (String::new(), path);
    while let Some((before, after)) = rest.split_once('$') {
        expanded.push_str(before);
        let Some((name, after)) = leading_name(after) else {
            expanded.push('$');
            rest = after.strip_prefix('$').unwrap_or(after);
            continue;
        };
        let found = variables.iter().find(|(key, _)| key == name && is_of_build(name));
        let (_, value) = found.ok_or_else(|| Unset { path: path.to_owned(), name: name.to_owned() })?;
        expanded.push_str(value);
        rest = after;
    }
    Ok(expanded + rest)
}

/// The name of Argo CD's that follows a `$`, and what follows that.
fn leading_name(text: &str) -> Option<(&str, &str)> {
    let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let (name, rest) = match text.strip_prefix('{') {
        Some(braced) => braced.split_once('}')?,
        None => text.split_at(text.find(|letter| !is_in_name(letter)).unwrap_or(text.len())),
    };
    name.starts_with("ARGOCD_").then_some((name, rest))
}

/// The sidecar's own variables and the parameters may hold secrets, and an error would show the path that they made.
fn is_of_build(name: &str) -> bool {
    name.starts_with("ARGOCD_ENV_") || name.starts_with("ARGOCD_APP_") && name != "ARGOCD_APP_PARAMETERS"
}
