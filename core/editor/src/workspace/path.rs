//! Paths as text, with `/` between their parts. An absolute one starts with `/` or a drive.

pub(crate) fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The folders above it, the nearest first.
pub(crate) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    let ends = path.trim_end_matches('/').rmatch_indices('/');
    ends.map(|(end, _)| if path[..end].contains('/') { &path[..end] } else { &path[..=end] })
}

pub(crate) fn parent(path: &str) -> &str {
    ancestors(path).next().unwrap_or(path)
}

pub(crate) fn child(folder: &str, name: &str) -> String {
    [folder.trim_end_matches('/'), "/", name].concat()
}

/// Where `path` leads from `folder`.
pub(crate) fn resolve(folder: &str, path: &str) -> String {
    let is_absolute = path.starts_with('/') || path.get(1..3).is_some_and(|start| [":/", ":\\"].contains(&start));
    let whole = if is_absolute { path.replace('\\', "/") } else { child(folder, path) };
    let mut parts: Vec<&str> = Vec::new();
    for (index, part) in whole.split('/').enumerate() {
        match part {
            // Two slashes start the name of a Windows share.
            "" if index == 0 || index == 1 && whole.starts_with("//") => parts.push(part),
            "" | "." => {}
            ".." => parts.truncate(parts.len().saturating_sub(1).max(1)),
            _ => parts.push(part),
        }
    }
    if parts.len() == 1 { parts.concat() + "/" } else { parts.join("/") }
}

/// The way to `path` from `folder`, if it is that folder or below it.
pub(crate) fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder.trim_end_matches('/'))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// Whether it is one of these paths, or below one.
pub(crate) fn is_in(paths: &[String], file: &str) -> bool {
    paths.iter().any(|path| below(path, file).is_some())
}

/// As a command that runs in `folder` would name it.
pub(crate) fn shown(folder: &str, path: &str) -> String {
    below(folder, path).unwrap_or(path).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_top_is_a_slash_or_a_drive() {
        assert_eq!(Vec::from_iter(ancestors("/a/b/c.yaml")), ["/a/b", "/a", "/"]);
        assert_eq!(Vec::from_iter(ancestors("C:/a/c.yaml")), ["C:/a", "C:/"]);
        assert_eq!([resolve("/a", "../../b/./c/"), resolve("/a", ".."), resolve("C:/a", "..")], ["/b/c", "/", "C:/"]);
        assert_eq!(
            [resolve("/a", "/b"), resolve("C:/a", "D:\\b"), resolve("//host/a", "b")],
            ["/b", "D:/b", "//host/a/b"]
        );
        assert_eq!([below("/", "/a"), below("/a", "/a"), below("/a", "/ab")], [Some("a"), Some(""), None]);
    }
}
