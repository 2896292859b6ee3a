//! The logins that `helm registry login` and `docker login` store, in their files or with the helpers that those name.

use std::io::ErrorKind;
use std::path::Path;

use docker_credential::{CredentialRetrievalError, DockerCredential, get_credential, get_credential_from_reader};

use crate::RegistryError;
use crate::reference::DOCKER_HUB;

/// The names under which Docker Hub's login may be stored.
const DOCKER_HUB_KEYS: [&str; 2] = ["https://index.docker.io/v1/", "index.docker.io"];
/// Azure's registry, which is what stores identity tokens, takes one as the password of this user.
const TOKEN_USER: &str = "00000000-0000-0000-0000-000000000000";

/// Helm's, and failing that Docker's.
pub fn stored(registry: &str, helm_file: Option<&Path>) -> Result<Option<(String, String)>, RegistryError> {
    if let Some(file) = helm_file
        && let Some(login) = of_helm(registry, file)?
    {
        return Ok(Some(login));
    }
    match find(registry, get_credential) {
        Err(CredentialRetrievalError::ConfigNotFound | CredentialRetrievalError::ConfigReadError) => Ok(None),
        found => found.map_err(|_| RegistryError::Credentials(registry.to_owned())),
    }
}

fn of_helm(registry: &str, file: &Path) -> Result<Option<(String, String)>, RegistryError> {
    let unfit = |cause| RegistryError::File { path: file.to_owned(), cause };
    let config = match std::fs::read(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        config => config.map_err(|error| unfit(error.to_string()))?,
    };
    if config.trim_ascii().is_empty() {
        return Ok(None);
    }
    find(registry, |key| get_credential_from_reader(&config[..], key)).map_err(|error| {
        unfit(match error {
            CredentialRetrievalError::ConfigReadError => "it is not a file of logins in JSON".to_owned(),
            CredentialRetrievalError::HelperCommunicationError => "its credential helper cannot be run".to_owned(),
            _ => format!("its login for {registry} cannot be read"),
        })
    })
}

fn find(
    registry: &str,
    look_up: impl Fn(&str) -> Result<DockerCredential, CredentialRetrievalError>,
) -> Result<Option<(String, String)>, CredentialRetrievalError> {
    let is_docker_hub = [DOCKER_HUB, "registry-1.docker.io"].contains(&registry);
    for key in if is_docker_hub { DOCKER_HUB_KEYS.to_vec() } else { vec![registry] } {
        match look_up(key) {
            // A helper fails, or gives a blank, for a registry that it has nothing for.
            Ok(DockerCredential::UsernamePassword(user, password)) if user.is_empty() && password.is_empty() => {}
            Err(CredentialRetrievalError::NoCredentialConfigured | CredentialRetrievalError::HelperFailure { .. }) => {}
            Ok(DockerCredential::UsernamePassword(user, password)) => return Ok(Some((user, password))),
            Ok(DockerCredential::IdentityToken(token)) => return Ok(Some((TOKEN_USER.to_owned(), token))),
            Err(error) => return Err(error),
        }
    }
    Ok(None)
}
