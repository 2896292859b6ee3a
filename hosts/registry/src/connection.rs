//! Reaching one registry, with Docker's credentials for it.

use std::error::Error;
use std::net::IpAddr;
use std::time::Duration;

use docker_credential::{CredentialRetrievalError, DockerCredential};
use futures_util::TryStreamExt;
use oci_client::client::{ClientConfig, ClientProtocol};
use oci_client::errors::OciErrorCode::{Denied, ManifestUnknown, NameUnknown};
use oci_client::errors::{DigestError, OciDistributionError, OciError};
use oci_client::manifest::OciDescriptor;
use oci_client::secrets::RegistryAuth;
use oci_client::{Client, Reference};
use tokio::runtime::Builder;
use tokio::time::timeout;

use crate::{LARGEST, RegistryError};

pub const SILENCE: Duration = Duration::from_secs(30);
const WHOLE_TRANSFER: Duration = Duration::from_secs(600);

#[derive(Clone)]
pub struct Connection {
    pub client: Client,
    pub reference: Reference,
    pub auth: RegistryAuth,
    /// The caller gave the login, so Docker's credentials play no part.
    has_login: bool,
}

/// A reference that names its registry.
pub fn parse(text: &str) -> Result<Reference, RegistryError> {
    let text = text.strip_prefix("oci://").unwrap_or(text);
    // Docker would take a bare name for one on Docker Hub, which a mistyped file name must not reach.
    let names_a_host = text.split_once('/').is_some_and(|(host, _)| host.contains(['.', ':']) || host == "localhost");
    text.parse().ok().filter(|_| names_a_host).ok_or_else(|| RegistryError::BadReference(text.to_owned()))
}

impl Connection {
    pub fn open(text: &str) -> Result<Connection, RegistryError> {
        Connection::to(parse(text)?, None)
    }

    /// With this user and password, or else with Docker's.
    pub fn to(reference: Reference, login: Option<(String, String)>) -> Result<Connection, RegistryError> {
        let (registry, has_login) = (reference.registry(), login.is_some());
        let auth = match login {
            Some((user, password)) => RegistryAuth::Basic(user, password),
            None => credentials(registry)?,
        };
        Ok(Connection { client: client(registry, Some(SILENCE))?, auth, reference, has_login })
    }

    /// For another reference in the same registry.
    pub fn at(&self, reference: Reference) -> Connection {
        Connection { reference, ..self.clone() }
    }

    /// The limit on reading also runs while a request is being sent, and would end any long upload. This has none, so
    /// the caller must watch for silence.
    pub fn for_uploads(&self) -> Result<Connection, RegistryError> {
        Ok(Connection { client: client(self.reference.registry(), None)?, ..self.clone() })
    }

    /// A whole blob, checked against its digest.
    pub async fn blob(&self, descriptor: &OciDescriptor) -> Result<Vec<u8>, RegistryError> {
        let mut chunks = self.client.pull_blob_stream(&self.reference, descriptor).await.map_err(self.blame())?;
        let mut bytes = Vec::new();
        while let Some(chunk) = chunks.try_next().await.map_err(|error| self.blame()(error.into()))? {
            bytes.extend_from_slice(&chunk);
            if bytes.len() > LARGEST {
                return Err(RegistryError::TooLarge);
            }
        }
        Ok(bytes)
    }

    pub fn run<T: Send>(
        &self,
        work: impl AsyncFnOnce(&Connection) -> Result<T, RegistryError> + Send,
    ) -> Result<T, RegistryError> {
        block_on(self.reference.registry(), async move || work(self).await)
    }

    pub fn pinned(&self, digest: &str) -> String {
        format!("{}/{}@{digest}", self.reference.registry(), self.reference.repository())
    }

    pub fn blame(&self) -> impl Fn(OciDistributionError) -> RegistryError {
        use OciDistributionError as Oci;
        let registry = self.reference.registry();
        let is_missing = |error: &OciError| matches!(error.code, ManifestUnknown | NameUnknown);
        let refusal = if self.has_login { RegistryError::LoginRefused } else { RegistryError::Unauthorized };
        move |error| match error {
            Oci::UnauthorizedError { .. }
            | Oci::AuthenticationFailure(_)
            | Oci::ServerError { code: 401 | 403, .. } => refusal(registry.to_owned()),
            Oci::RequestError(cause) if cause.status().is_some_and(|status| [401, 403].contains(&status.as_u16())) => {
                refusal(registry.to_owned())
            }
            Oci::RegistryError { envelope, .. } if envelope.errors.iter().any(|error| error.code == Denied) => {
                refusal(registry.to_owned())
            }
            Oci::ServerError { code: 404, .. } => RegistryError::NotFound(self.reference.whole()),
            Oci::DigestError(_) => RegistryError::WrongDigest,
            Oci::IoError(cause) if cause.get_ref().is_some_and(|inner| inner.is::<DigestError>()) => {
                RegistryError::WrongDigest
            }
            Oci::RegistryError { envelope, .. } if envelope.errors.iter().any(is_missing) => {
                RegistryError::NotFound(self.reference.whole())
            }
            error => other(registry, &error),
        }
    }
}

fn client(registry: &str, read_timeout: Option<Duration>) -> Result<Client, RegistryError> {
    let plain = if is_loopback(registry) { vec![registry.to_owned()] } else { Vec::new() };
    let config = ClientConfig {
        protocol: ClientProtocol::HttpsExcept(plain),
        connect_timeout: Some(SILENCE),
        read_timeout,
        use_monolithic_push: true,
        ..ClientConfig::default()
    };
    Client::try_from(config).map_err(|error| other(registry, &error))
}

/// For work that fits in memory, and so has a limit on its whole time.
pub fn block_on<T: Send>(
    server: &str,
    work: impl AsyncFnOnce() -> Result<T, RegistryError> + Send,
) -> Result<T, RegistryError> {
    block_on_untimed(server, async || timeout(WHOLE_TRANSFER, work()).await.map_err(|error| other(server, &error))?)
}

/// On a thread of its own, since one runtime cannot be started inside another.
pub fn block_on_untimed<T: Send>(
    server: &str,
    work: impl AsyncFnOnce() -> Result<T, RegistryError> + Send,
) -> Result<T, RegistryError> {
    let failed = |error: &dyn Error| other(server, error);
    let on_thread = move || {
        let runtime = Builder::new_current_thread().enable_all().build().map_err(|error| failed(&error))?;
        runtime.block_on(work())
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, on_thread).map_err(|error| failed(&error))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Only these are spoken to without TLS, as Docker does.
fn is_loopback(registry: &str) -> bool {
    let host = registry.rsplit_once(':').map_or(registry, |(host, _)| host);
    host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

fn credentials(registry: &str) -> Result<RegistryAuth, RegistryError> {
    use CredentialRetrievalError::{ConfigNotFound, ConfigReadError, HelperFailure, NoCredentialConfigured};
    match docker_credential::get_credential(if registry == "docker.io" { "index.docker.io" } else { registry }) {
        Ok(DockerCredential::UsernamePassword(user, password)) => Ok(RegistryAuth::Basic(user, password)),
        // Azure's registry, which is what stores these, takes one as the password of this user.
        Ok(DockerCredential::IdentityToken(token)) => {
            Ok(RegistryAuth::Basic("00000000-0000-0000-0000-000000000000".to_owned(), token))
        }
        // A helper fails for a registry that it has nothing for.
        Err(ConfigNotFound | ConfigReadError | NoCredentialConfigured | HelperFailure { .. }) => {
            Ok(RegistryAuth::Anonymous)
        }
        Err(_) => Err(RegistryError::Credentials(registry.to_owned())),
    }
}

pub fn other(registry: &str, error: &dyn Error) -> RegistryError {
    let root = std::iter::successors(Some(error), |error| (*error).source()).last().unwrap_or(error);
    RegistryError::Other { registry: registry.to_owned(), cause: root.to_string().chars().take(300).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_goes_without_tls() {
        assert!(["localhost", "localhost:5000", "127.0.0.1:5000"].into_iter().all(is_loopback));
        assert!(!["localhost.example.com", "127.0.0.1.example.com:5000", "10.0.0.1"].into_iter().any(is_loopback));
    }

    #[test]
    fn a_reference_must_name_its_registry() {
        for text in ["plugin.wasm", "team/plugin:1", "", "a.b/UPPER"] {
            assert!(matches!(Connection::open(text), Err(RegistryError::BadReference(_))), "{text}");
        }
    }
}
