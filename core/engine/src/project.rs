//! `aileron.yaml`. A key that is not known is an error: a misspelt one would leave a rule on, or off, in silence.

use aileron_lint::{SettingError, Settings, nearest};
use aileron_model::document::{self, Content, Entry, Node, Position};

use crate::problem::{Origin, Problem, Severity};
use crate::read::Source;

/// The version of the format that this build reads. A file that states none has it.
const VERSION: &str = "1";

#[derive(Debug, thiserror::Error)]
enum ProjectError {
    #[error("this Aileron reads version {VERSION} of this file; upgrade it, or correct `version`")]
    UnknownVersion,
    #[error("there can be only one document in this file")]
    SecondDocument,
    #[error("unknown key {key:?}; {help}")]
    UnknownKey { key: String, help: String },
    #[error("expected {0}")]
    Expected(&'static str),
    #[error(transparent)]
    Setting(#[from] SettingError),
}

type Located = (Position, ProjectError);

/// What a project's file says about lint.
pub(crate) fn lint_settings(Source { name, bytes }: &Source) -> Result<Settings, Problem> {
    let mut documents = Vec::new();
    document::read(bytes, |node| documents.push(node))
        .map_err(|error| Origin::new(name, error.position).report(Severity::Error, error))?;
    let settings = match &documents[..] {
        [] => Ok(Settings::default()),
        [only] => read(only),
        [_, second, ..] => Err((second.position, ProjectError::SecondDocument)),
    };
    settings.map_err(|(position, error)| Origin::new(name, position).report(Severity::Error, error))
}

fn read(root: &Node) -> Result<Settings, Located> {
    if let Some(version) = root.get("version").filter(|version| version.text() != Some(VERSION)) {
        return Err((version.position, ProjectError::UnknownVersion));
    }
    refuse_other_keys(root, &["version", "lint"])?;
    let mut settings = Settings::default();
    let Some(lint) = root.get("lint") else { return Ok(settings) };
    refuse_other_keys(lint, &["rules", "external", "quotas"])?;

    let rules = entries(lint.get("rules"), "a map of rules to levels")?;
    let levels: Vec<_> = rules.iter().map(|it| (it.key.as_str(), it.value.text().unwrap_or_default())).collect();
    settings.set_levels(&levels).map_err(|(index, error)| match error {
        SettingError::UnknownLevel(_) => (rules[index].value.position, error.into()),
        _ => (rules[index].position, error.into()),
    })?;
    if let Some(other) = lint.get("external").filter(|it| !matches!(it.content, Content::List(_))) {
        return Err((other.position, ProjectError::Expected("a list of links")));
    }
    for link in lint.get("external").map_or(&[][..], Node::items) {
        settings.declare(link.text().unwrap_or_default()).map_err(|error| (link.position, error.into()))?;
    }
    for Entry { key, position, value, .. } in entries(lint.get("quotas"), "a map of kinds to numbers")? {
        let most = value.text().and_then(|text| text.parse().ok());
        let most = most.ok_or((value.position, ProjectError::Expected("a whole number")))?;
        settings.set_quota(key, most).map_err(|error| (*position, error.into()))?;
    }
    Ok(settings)
}

fn entries<'a>(node: Option<&'a Node>, expected: &'static str) -> Result<&'a [Entry], Located> {
    match node {
        None => Ok(&[]),
        Some(Node { content: Content::Map(entries), .. }) => Ok(entries),
        Some(other) => Err((other.position, ProjectError::Expected(expected))),
    }
}

fn refuse_other_keys(node: &Node, known: &[&str]) -> Result<(), Located> {
    let entries = entries(Some(node), "a map of settings")?;
    let Some(other) = entries.iter().find(|entry| !known.contains(&entry.key.as_str())) else { return Ok(()) };
    let help = match nearest(&other.key, known.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("the keys here are `{}`", known.join("`, `")),
    };
    Err((other.position, ProjectError::UnknownKey { key: other.key.clone(), help }))
}
