//! Paths to fields, as diffs print them and `ignore-fields` reads them: `spec.containers[main].image`.

use std::fmt;

/// One step down into a document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// A field of an object, or a key of a map.
    Field(String),
    /// A list item, by its key (a container's name) or, in a list without keys, by its index.
    Item(String),
    /// Every item or key.
    Every,
}

/// A path from the top of a resource.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FieldPath(pub Vec<Step>);

/// Why text is not a list of paths.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum PathError {
    /// A bracket or quote is never closed.
    #[error("a `[` or `\"` is not closed")]
    Unclosed,
    /// Something other than a name stands where one is due.
    #[error("expected a field name at `{0}`")]
    ExpectedName(String),
}

impl FieldPath {
    /// Reads paths that commas or white space separate. `a[b]`, `a["b"]`, `a[name=b]` and `a.b` all name `b` in `a`.
    pub fn parse_list(text: &str) -> Result<Vec<FieldPath>, PathError> {
        let mut paths = Vec::new();
        let mut rest = text.trim_start_matches(is_separator);
        while !rest.is_empty() {
            let mut steps = Vec::new();
            while !rest.is_empty() && !rest.starts_with(is_separator) {
                let (step, after) = match rest.strip_prefix('[') {
                    Some(inside) => bracketed(inside)?,
                    None => bare(rest.strip_prefix('.').unwrap_or(rest))?,
                };
                steps.push(step);
                rest = after;
            }
            paths.push(FieldPath(steps));
            rest = rest.trim_start_matches(is_separator);
        }
        Ok(paths)
    }
}

impl Step {
    /// The field, key or index that it names; `None` for every one.
    pub fn name(&self) -> Option<&str> {
        match self {
            Step::Field(name) | Step::Item(name) => Some(name),
            Step::Every => None,
        }
    }
}

fn is_separator(c: char) -> bool {
    c == ',' || c.is_whitespace()
}

fn bare(text: &str) -> Result<(Step, &str), PathError> {
    let (name, rest) = text.split_at(text.find(|c| is_separator(c) || ".[]".contains(c)).unwrap_or(text.len()));
    match name {
        "" => Err(PathError::ExpectedName(text.to_owned())),
        "*" => Ok((Step::Every, rest)),
        _ => Ok((Step::Field(name.to_owned()), rest)),
    }
}

fn bracketed(text: &str) -> Result<(Step, &str), PathError> {
    if text.starts_with('"') {
        let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
        let name = strings.next().and_then(Result::ok).ok_or(PathError::Unclosed)?;
        let rest = text.get(strings.byte_offset()..).and_then(|rest| rest.strip_prefix(']'));
        return Ok((Step::Field(name), rest.ok_or(PathError::Unclosed)?));
    }
    let (inside, rest) = text.split_once(']').ok_or(PathError::Unclosed)?;
    let step = match inside.strip_prefix("name=").unwrap_or(inside).trim_matches(['\'', '"']) {
        "" | "*" => Step::Every,
        key => Step::Item(key.to_owned()),
    };
    Ok((step, rest))
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let only = |name: &str, punctuation: &str| {
            !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || punctuation.contains(c))
        };
        for (index, step) in self.0.iter().enumerate() {
            match step {
                Step::Every => f.write_str("[*]")?,
                Step::Field(name) if only(name, "-_") => write!(f, "{}{name}", if index == 0 { "" } else { "." })?,
                Step::Item(key) if only(key, "-_./") => write!(f, "[{key}]")?,
                Step::Field(name) | Step::Item(name) => write!(f, "[{}]", serde_json::Value::from(name.as_str()))?,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn printed(text: &str) -> Vec<String> {
        FieldPath::parse_list(text).unwrap().iter().map(ToString::to_string).collect()
    }

    #[test]
    fn every_usual_spelling_is_read() {
        assert_eq!(
            printed("a[name=x].b, .a.*.b\n a[].b tags[\"x, ]y\"] a['x']"),
            ["a[x].b", "a[*].b", "a[*].b", "tags[\"x, ]y\"]", "a[x]"]
        );
    }

    #[test]
    fn broken_paths_are_refused() {
        assert_eq!(FieldPath::parse_list("a[x"), Err(PathError::Unclosed));
        assert_eq!(FieldPath::parse_list("a..b"), Err(PathError::ExpectedName(".b".into())));
        assert_eq!(FieldPath::parse_list("a]"), Err(PathError::ExpectedName("]".into())));
    }
}
