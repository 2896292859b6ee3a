//! Where Helm keeps a user's logins and the repositories of `helm repo add`.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::PathBuf;

use crate::{Renderer, TemplateError, wit};

/// Leave to read Helm's files. One that is not named here is where Helm would look.
#[derive(Clone, Debug, Default)]
pub struct HelmConfig {
    /// `--registry-config`.
    pub registry_config: Option<PathBuf>,
    /// `--repository-config`.
    pub repository_config: Option<PathBuf>,
}

impl HelmConfig {
    pub(crate) fn logins(&self) -> Option<PathBuf> {
        self.registry_config.clone().or_else(|| locate("HELM_REGISTRY_CONFIG", "registry/config.json"))
    }

    fn repositories(&self) -> Option<PathBuf> {
        self.repository_config.clone().or_else(|| locate("HELM_REPOSITORY_CONFIG", "repositories.yaml"))
    }
}

impl Renderer {
    /// They are read when they are first wanted.
    pub(crate) fn added_repositories(&self) -> Result<&[wit::Repository], TemplateError> {
        if let Some(known) = self.added_repositories.get() {
            return Ok(known);
        }
        let Some(path) = self.options.helm.as_ref().and_then(HelmConfig::repositories) else { return Ok(&[]) };
        let found = match std::fs::read(&path) {
            Ok(bytes) => self.component.repositories(&wit::File { path: path.display().to_string(), bytes })?,
            Err(cause) if [ErrorKind::NotFound, ErrorKind::NotADirectory].contains(&cause.kind()) => Vec::new(),
            Err(cause) => return Err(TemplateError::Read { path, cause }),
        };
        Ok(self.added_repositories.get_or_init(|| found))
    }
}

fn locate(own_variable: &str, file: &str) -> Option<PathBuf> {
    let variable = |name: &str| std::env::var_os(name).filter(|value| !value.is_empty());
    variable(own_variable).map(PathBuf::from).or_else(|| Some(folder(std::env::consts::OS, variable)?.join(file)))
}

fn folder(system: &str, variable: impl Fn(&str) -> Option<OsString>) -> Option<PathBuf> {
    let path = |name| variable(name).map(PathBuf::from);
    let systems = || match system {
        "windows" => path("APPDATA"),
        "macos" => Some(path("HOME")?.join("Library/Preferences")),
        _ => Some(path("HOME")?.join(".config")),
    };
    path("HELM_CONFIG_HOME").or_else(|| Some(path("XDG_CONFIG_HOME").or_else(systems)?.join("helm")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_has_its_folder_unless_a_variable_names_one() {
        for (system, variables, expected) in [
            ("linux", "HOME APPDATA", Some("HOME/.config/helm")),
            ("macos", "HOME APPDATA", Some("HOME/Library/Preferences/helm")),
            ("windows", "HOME APPDATA", Some("APPDATA/helm")),
            ("macos", "HOME XDG_CONFIG_HOME", Some("XDG_CONFIG_HOME/helm")),
            ("linux", "HOME XDG_CONFIG_HOME HELM_CONFIG_HOME", Some("HELM_CONFIG_HOME")),
            ("linux", "", None),
        ] {
            let found = folder(system, |name| variables.split(' ').find(|set| *set == name).map(OsString::from));
            assert_eq!(found, expected.map(PathBuf::from), "{system} {variables}");
        }
    }
}
