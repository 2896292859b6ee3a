//! TLS with a certificate that can change while connections are served.

use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::aws_lc_rs::default_provider;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::server::{ClientHello, ResolvesServerCert};
use tokio_rustls::rustls::sign::CertifiedKey;
use tokio_rustls::server::TlsStream;

use crate::error::Error;
use crate::lock::lock;

const HANDSHAKE_TIME: Duration = Duration::from_secs(10);

/// The certificate that new connections get.
#[derive(Debug, Default)]
pub struct Served(Mutex<Option<Arc<CertifiedKey>>>);

impl Served {
    pub fn is_set(&self) -> bool {
        lock(&self.0).is_some()
    }

    /// Whether that is a change.
    pub fn set(&self, identity: CertifiedKey) -> bool {
        let identity = Arc::new(identity);
        lock(&self.0).replace(identity.clone()).is_none_or(|before| before.cert != identity.cert)
    }
}

impl ResolvesServerCert for Served {
    fn resolve(&self, _: ClientHello) -> Option<Arc<CertifiedKey>> {
        lock(&self.0).clone()
    }
}

/// A chain and its key, from PEM. The parser's own errors could quote the key.
pub fn identity(chain: &[u8], key: &[u8]) -> Result<CertifiedKey, Error> {
    let unusable = |what: &str| Error::Certificate(what.to_owned());
    let chain =
        CertificateDer::pem_slice_iter(chain).collect::<Result<_, _>>().map_err(|_| unusable("it is not PEM"))?;
    let key = PrivateKeyDer::from_pem_slice(key).map_err(|_| unusable("its key is not PEM"))?;
    CertifiedKey::from_der(chain, key, &default_provider()).map_err(|error| unusable(&error.to_string()))
}

/// Handshakes run side by side, so that a client that stalls in one holds up no other.
pub struct Listener {
    tcp: TcpListener,
    acceptor: TlsAcceptor,
    handshakes: JoinSet<Option<(TlsStream<TcpStream>, SocketAddr)>>,
}

impl Listener {
    pub fn new(tcp: TcpListener, served: Arc<Served>) -> Result<Listener, Error> {
        let builder = ServerConfig::builder_with_provider(default_provider().into());
        let builder =
            builder.with_safe_default_protocol_versions().map_err(|error| Error::Certificate(error.to_string()))?;
        let config = builder.with_no_client_auth().with_cert_resolver(served);
        Ok(Listener { tcp, acceptor: Arc::new(config).into(), handshakes: JoinSet::new() })
    }
}

impl axum::serve::Listener for Listener {
    type Io = TlsStream<TcpStream>;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Self::Io, SocketAddr) {
        loop {
            tokio::select! {
                (stream, peer) = axum::serve::Listener::accept(&mut self.tcp) => {
                    _ = stream.set_nodelay(true);
                    let handshake = tokio::time::timeout(HANDSHAKE_TIME, self.acceptor.accept(stream));
                    self.handshakes.spawn(async move { Some((handshake.await.ok()?.ok()?, peer)) });
                }
                Some(finished) = self.handshakes.join_next() => {
                    if let Ok(Some(connection)) = finished {
                        return connection;
                    }
                }
            }
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.tcp.local_addr()
    }
}
