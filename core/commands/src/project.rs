//! `aileron.yaml`.

use aileron_environment::definition::{self, Definition};
use aileron_lint::{SettingError, Settings};
use aileron_manifest::settings_file::{At, Mistake};
use aileron_model::document::{self, Position};
use aileron_protocol::command::Parameters;
use aileron_protocol::{Origin, Problem, Severity, Source};

use crate::input::syntax_error;
use crate::project_file::{KEYS, NAME, Role, VERSION};
use crate::{exclude, parameters};

/// What a project's file says.
#[derive(Debug, Default)]
pub(crate) struct Project {
    /// The default org. `None` leaves it to the project above, here and below.
    pub org: Option<String>,
    /// The default GVC.
    pub gvc: Option<String>,
    /// The parameters of an Application for this very folder.
    pub argocd: Parameters,
    /// Globs for what is no part of a folder.
    pub exclude: Vec<String>,
    /// Which rules hold.
    pub lint: Settings,
    /// Policy files and folders, relative to the file.
    pub policy: Option<Vec<String>>,
    /// `None` if it has no environments.
    pub environments: Option<Definition>,
}

impl Project {
    /// What any file is to the project of its folder, with its settings if it is that project's.
    pub fn recognise(file: &Source) -> Result<(Role, Project), Problem> {
        match Role::of(&file.name, &file.bytes) {
            Role::Settings => Ok((Role::Settings, Project::read(file)?)),
            Role::Misnamed => {
                let cause = format!(
                    "settings are not read under this name; rename the file to {NAME} or, if there is one, merge the two"
                );
                Err(Origin::new(&file.name, Position::START).report(Severity::Error, cause))
            }
            role => Ok((role, Project::default())),
        }
    }

    /// The environments in a project's file, which must have some.
    pub fn environments_in(file: &Source) -> Result<Definition, Problem> {
        let none =
            || Origin::new(&file.name, Position::START).report(Severity::Error, "this project has no `environments`");
        Project::read(file)?.environments.ok_or_else(none)
    }

    /// The error is the file's first mistake.
    pub fn read(Source { name, bytes }: &Source) -> Result<Project, Problem> {
        let mut documents = Vec::new();
        document::read(bytes, |node| documents.push(node)).map_err(|error| syntax_error(name, bytes, error))?;
        let project = match &documents[..] {
            [] => Ok(Project::default()),
            [only] => project(&At::root(only), name),
            [_, second, ..] => Err(At::root(second).mistake("there can be only one document in this file")),
        };
        project.map_err(|mistake| mistake.in_file(name))
    }
}

fn project(root: &At, file: &str) -> Result<Project, Mistake> {
    if let Some(version) = root.get("version").filter(|version| version.node.text() != Some(VERSION)) {
        let cause = format!("this Aileron reads version {VERSION} of this file; upgrade it, or correct `version`");
        return Err(At::root(version.node).mistake(cause));
    }
    root.only(&[&KEYS[..], &definition::KEYS].concat())?;
    let paths = |(_, list): (_, At)| list.items()?.iter().map(|path| path.text().map(str::to_owned)).collect();
    let glob = |pattern: &At| exclude::glob_of(pattern.text()?).map_err(|error| pattern.mistake(error));
    let patterns = root.get("exclude").map_or(Ok(Vec::new()), |list| list.items())?;
    Ok(Project {
        exclude: patterns.iter().map(glob).collect::<Result<_, _>>()?,
        org: root.text_at("org")?,
        gvc: root.text_at("gvc")?,
        argocd: root.get("argocd").map_or(Ok(Parameters::default()), |section| parameters::of_project(&section))?,
        lint: root.get("lint").map_or(Ok(Settings::default()), |section| lint(&section))?,
        policy: root.entries()?.into_iter().find(|(key, _)| *key == "policy").map(paths).transpose()?,
        environments: Definition::read(root, file)?,
    })
}

fn lint(lint: &At) -> Result<Settings, Mistake> {
    lint.only(&["rules", "external", "quotas"])?;
    let mut settings = Settings::default();
    if let Some(rules) = lint.get("rules") {
        let entries = rules.entries()?;
        let levels: Vec<_> =
            entries.iter().map(|(name, level)| (*name, level.node.text().unwrap_or_default())).collect();
        settings.set_levels(&levels).map_err(|(index, error)| match error {
            SettingError::UnknownLevel(_) => entries[index].1.mistake(error),
            _ => Mistake { position: rules.node.entries()[index].position, ..rules.mistake(error) },
        })?;
    }
    for link in lint.get("external").map_or(Ok(Vec::new()), |links| links.items())? {
        settings.declare(link.node.text().unwrap_or_default()).map_err(|error| link.mistake(error))?;
    }
    if let Some(quotas) = lint.get("quotas") {
        for ((kind, most), entry) in quotas.entries()?.into_iter().zip(quotas.node.entries()) {
            let number = most.node.text().and_then(|text| text.parse().ok());
            let number = number.ok_or_else(|| most.mistake("expected a whole number"))?;
            settings
                .set_quota(kind, number)
                .map_err(|error| Mistake { position: entry.position, ..quotas.mistake(error) })?;
        }
    }
    Ok(settings)
}
