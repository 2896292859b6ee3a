//! Finding age keys where `sops` does.

use std::ffi::{OsStr, OsString};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use crate::identities::Identities;
use crate::{KeyError, Source};

/// The user's age keys. Each source is read when it is first needed, and only once.
pub struct Keyring {
    places: Vec<Place>,
}

struct Place {
    source: Source,
    /// The keys themselves, a path or a command.
    setting: OsString,
    identities: OnceLock<Identities>,
}

impl Keyring {
    /// The keys that these environment variables lead to.
    pub fn new(variable: impl Fn(&str) -> Option<OsString>) -> Keyring {
        // CI gives a secret that is not set as an empty variable.
        let variable = |name: &str| variable(name).filter(|value| !value.is_empty());
        let default_file = configuration_folder(variable).map(|folder| folder.join("sops/age/keys.txt"));
        let settings = [
            variable("SOPS_AGE_KEY").map(|keys| (Source::Variable, keys)),
            variable("SOPS_AGE_KEY_FILE").map(|path| (Source::NamedFile, path)),
            default_file.map(|path| (Source::DefaultFile(path.clone()), path.into())),
            // Last, since it may ask the user to unlock something.
            variable("SOPS_AGE_KEY_CMD").map(|command| (Source::Command, command)),
        ];
        let place = |(source, setting)| Place { source, setting, identities: OnceLock::new() };
        Keyring { places: settings.into_iter().flatten().map(place).collect() }
    }

    /// The data key in the first of these armored age files that one of the user's keys opens; none if no key fits.
    /// As in `sops`, a broken source or stanza is an error only if no other gives the key.
    pub fn data_key(&self, stanzas: &[String]) -> Result<Option<Vec<u8>>, KeyError> {
        if stanzas.is_empty() {
            return Ok(None);
        }
        let mut problem = None;
        for place in &self.places {
            let identities = place.identities.get_or_init(|| place.load());
            problem = problem.or_else(|| identities.problem.clone());
            for stanza in stanzas {
                match identities.open(stanza) {
                    Ok(Some(data_key)) => return Ok(Some(data_key)),
                    Ok(None) => {}
                    Err(error) => problem = problem.or(Some(error)),
                }
            }
        }
        problem.map_or(Ok(None), Err)
    }
}

impl Place {
    fn load(&self) -> Identities {
        let bytes = match self.source {
            Source::Variable => Ok(self.setting.as_encoded_bytes().to_vec()),
            Source::NamedFile | Source::DefaultFile(_) => self.read_file(),
            Source::Command => output_of(&self.setting),
        };
        bytes.map_or_else(Identities::failed, |bytes| Identities::parse(&bytes, &self.source))
    }

    fn read_file(&self) -> Result<Vec<u8>, KeyError> {
        std::fs::read(&self.setting).or_else(|error| match (&self.source, error.kind()) {
            (Source::DefaultFile(_), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(Vec::new()),
            (source, kind) => Err(KeyError::Unreadable(source.clone(), kind)),
        })
    }
}

/// As in `sops`, the command is split into words and run without a shell. What it says on failing may hold a key.
fn output_of(command: &OsStr) -> Result<Vec<u8>, KeyError> {
    let words = command.to_str().and_then(shlex::split).unwrap_or_default();
    let (program, arguments) = words.split_first().ok_or(KeyError::CommandSyntax)?;
    let output = Command::new(program).args(arguments).stdin(Stdio::null()).output();
    let output = output.map_err(|error| KeyError::CommandNotStarted(error.kind()))?;
    if output.status.success() { Ok(output.stdout) } else { Err(KeyError::CommandFailed(output.status)) }
}

fn configuration_folder(variable: impl Fn(&str) -> Option<OsString>) -> Option<PathBuf> {
    if cfg!(windows) {
        return variable("AppData").map(PathBuf::from);
    }
    let in_home = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".config" };
    variable("XDG_CONFIG_HOME").map(PathBuf::from).or_else(|| Some(Path::new(&variable("HOME")?).join(in_home)))
}
