//! The `cpln` CLI's profiles. They are only ever read.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Deserialize;

use crate::SettingsError;

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Profile {
    pub request: Option<Request>,
    pub context: Option<Context>,
    pub auth_info: Option<AuthInfo>,
}

#[derive(Clone, Default, Deserialize)]
pub struct Request {
    pub endpoint: Option<String>,
    pub token: Option<String>,
    pub insecure: Option<bool>,
}

#[derive(Clone, Default, Deserialize)]
pub struct Context {
    pub org: Option<String>,
    pub gvc: Option<String>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AuthInfo {
    pub access_token: Option<String>,
    pub refresh_token: Option<String>,
}

/// The profile that is named, else the default one, else the only one, else an empty one.
pub fn load(named: Option<String>, variable: &dyn Fn(&str) -> Option<String>) -> Result<Profile, SettingsError> {
    let folder = folder(variable);
    let chosen = || folder.as_deref().and_then(|folder| default_name(folder).or_else(|| only_name(folder)));
    let is_named = named.is_some();
    let Some(name) = named.or_else(chosen) else { return Ok(Profile::default()) };
    let folder = folder.unwrap_or_else(|| PathBuf::from("~/.config/cpln/profiles"));
    let path = folder.join(format!("{name}.json"));
    match fs::read_to_string(&path) {
        // The parser's own message could quote the token.
        Ok(text) => serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| SettingsError::MalformedProfile { path, line: error.line(), column: error.column() }),
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(SettingsError::UnreadableProfile { path, cause }),
        Err(_) if is_named => Err(SettingsError::NoSuchProfile { name, folder }),
        Err(_) => Ok(Profile::default()),
    }
}

fn folder(variable: &dyn Fn(&str) -> Option<String>) -> Option<PathBuf> {
    let roots =
        [("CPLN_HOME", ""), ("XDG_CONFIG_HOME", "cpln"), ("HOME", ".config/cpln"), ("USERPROFILE", ".config/cpln")];
    roots.iter().find_map(|(name, below)| Some(Path::new(&variable(name)?).join(below).join("profiles")))
}

fn default_name(folder: &Path) -> Option<String> {
    Some(fs::read_to_string(folder.join("default")).ok()?.trim().to_owned()).filter(|name| !name.is_empty())
}

fn only_name(folder: &Path) -> Option<String> {
    let files = fs::read_dir(folder).ok()?.flatten();
    let mut names = files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".json")?.to_owned()));
    names.next().filter(|_| names.next().is_none())
}
