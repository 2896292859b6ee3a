//! TLS with a user's own authorities and client certificate.

use std::path::Path;
use std::sync::Arc;

use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{CryptoProvider, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};

use crate::{Access, RegistryError};

pub fn config(access: &Access) -> Result<ClientConfig, RegistryError> {
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let verifier = Verifier::new(access, provider.clone())?;
    let builder = ClientConfig::builder_with_provider(provider.clone()).with_safe_default_protocol_versions();
    let builder = builder.map_err(not_started)?.dangerous().with_custom_certificate_verifier(Arc::new(verifier));
    let Some(cert_file) = &access.cert_file else { return Ok(builder.with_no_client_auth()) };
    let identity = identity(cert_file, access.key_file.as_deref().unwrap_or(cert_file), &provider)?;
    Ok(builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(identity))))
}

fn identity(cert_file: &Path, key_file: &Path, provider: &CryptoProvider) -> Result<CertifiedKey, RegistryError> {
    let chain = certificates(cert_file)?;
    let key = PrivateKeyDer::from_pem_file(key_file).map_err(|error| unread(key_file, error, "unencrypted key"))?;
    let key = provider.key_provider.load_private_key(key);
    let key = key.map_err(|_| unfit(key_file, "its key is not of a kind that TLS can use"))?;
    let identity = CertifiedKey::new(chain, key);
    // Any other complaint is about a certificate that is for the server to judge, such as one of version 1.
    match identity.keys_match() {
        Err(Error::InconsistentKeys(rustls::InconsistentKeys::KeyMismatch)) => {
            Err(unfit(key_file, format!("it is not the key of {}", cert_file.display())))
        }
        _ => Ok(identity),
    }
}

fn certificates(file: &Path) -> Result<Vec<CertificateDer<'static>>, RegistryError> {
    match CertificateDer::pem_file_iter(file).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
        Ok(found) if found.is_empty() => Err(unread(file, pem::Error::NoItemsFound, "certificate")),
        found => found.map_err(|error| unread(file, error, "certificate")),
    }
}

/// The library's own words may quote a line of the file.
fn unread(file: &Path, error: pem::Error, wanted: &str) -> RegistryError {
    match error {
        pem::Error::Io(cause) => unfit(file, cause.to_string()),
        _ => unfit(file, format!("it has no {wanted} in PEM")),
    }
}

fn unfit(file: &Path, cause: impl Into<String>) -> RegistryError {
    RegistryError::File { path: file.to_owned(), cause: cause.into() }
}

fn not_started(error: Error) -> RegistryError {
    RegistryError::Tls(error.to_string())
}

#[derive(Debug)]
struct Verifier {
    /// With none, any certificate is accepted.
    by_chain: Option<Arc<dyn ServerCertVerifier>>,
    /// The user's authorities.
    trusted: Vec<CertificateDer<'static>>,
    provider: Arc<CryptoProvider>,
}

impl Verifier {
    fn new(access: &Access, provider: Arc<CryptoProvider>) -> Result<Verifier, RegistryError> {
        let trusted = access.ca_file.as_deref().map(certificates).transpose()?.unwrap_or_default();
        let by_chain: Option<Arc<dyn ServerCertVerifier>> = match &access.ca_file {
            _ if access.skips_verifying => None,
            Some(file) if !access.trusts_system => {
                let mut roots = RootCertStore::empty();
                roots.add_parsable_certificates(trusted.clone());
                let built = WebPkiServerVerifier::builder_with_provider(roots.into(), provider.clone()).build();
                Some(built.map_err(|_| unfit(file, "none of its certificates can be read"))?)
            }
            _ => {
                let built = rustls_platform_verifier::Verifier::new_with_extra_roots(trusted.clone(), provider.clone());
                Some(Arc::new(built.map_err(not_started)?))
            }
        };
        Ok(Verifier { by_chain, trusted, provider })
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let Some(by_chain) = &self.by_chain else { return Ok(ServerCertVerified::assertion()) };
        match by_chain.verify_server_cert(certificate, intermediates, name, ocsp, now) {
            // `openssl req -x509` makes a server its own authority, which Helm accepts. Its dates have been checked.
            Err(Error::InvalidCertificate(CertificateError::Other(cause)))
                if matches!(cause.0.downcast_ref(), Some(webpki::Error::CaUsedAsEndEntity))
                    && self.trusted.contains(certificate) =>
            {
                rustls::client::verify_server_name(&ParsedCertificate::try_from(certificate)?, name)?;
                Ok(ServerCertVerified::assertion())
            }
            verdict => verdict,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls12_signature(message, certificate, signature, &self.provider.signature_verification_algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature(message, certificate, signature, &self.provider.signature_verification_algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.provider.signature_verification_algorithms.supported_schemes()
    }
}
