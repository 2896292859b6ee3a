//! Web servers that record what they are shown, and certificates for them.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use aileron_tests::World;
use rcgen::{BasicConstraints, CertificateParams, DnType, IsCa, Issuer, KeyPair};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::WebPkiClientVerifier;
use rustls::{RootCertStore, ServerConfig, ServerConnection, StreamOwned};

/// Writes `NAME.crt` and `NAME.key` for `ca`, for its `server` and `client`, and for `own`, which signs itself.
pub fn write_certificates(world: &World) {
    let params = |name: &str, is_ca| {
        let mut params = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap();
        params.distinguished_name.push(DnType::CommonName, name);
        params.is_ca = if is_ca { IsCa::Ca(BasicConstraints::Unconstrained) } else { IsCa::NoCa };
        params
    };
    let ca = KeyPair::generate().unwrap();
    let issuer = Issuer::new(params("ca", true), &ca);
    world.write("ca.crt", params("ca", true).self_signed(&ca).unwrap().pem());
    for name in ["server", "client", "own"] {
        let (key, params) = (KeyPair::generate().unwrap(), params(name, name == "own"));
        let certificate = if name == "own" { params.self_signed(&key) } else { params.signed_by(&key, &issuer) };
        world.write(&format!("{name}.crt"), certificate.unwrap().pem());
        world.write(&format!("{name}.key"), key.serialize_pem());
    }
}

/// With the world's certificate of this name. It asks each client for one, and does without.
pub fn tls(world: &World, name: &str) -> Option<Arc<ServerConfig>> {
    let certificate = |name: &str| CertificateDer::from_pem_file(world.folder().join(format!("{name}.crt"))).unwrap();
    let mut roots = RootCertStore::empty();
    roots.add(certificate("ca")).unwrap();
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let clients = WebPkiClientVerifier::builder_with_provider(roots.into(), provider.clone());
    let clients = clients.allow_unauthenticated().build().unwrap();
    let key = PrivateKeyDer::from_pem_file(world.folder().join(format!("{name}.key"))).unwrap();
    let config = ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions().unwrap();
    let config = config.with_client_cert_verifier(clients).with_single_cert(vec![certificate(name)], key);
    Some(config.unwrap().into())
}

#[derive(Clone, Debug)]
pub struct Asked {
    /// With the query.
    pub path: String,
    pub authorization: String,
    pub has_certificate: bool,
}

/// The status, a header or nothing, and the body.
pub type Reply = (u16, String, Vec<u8>);

pub fn with_header(status: u16, header: &str) -> Reply {
    (status, format!("{header}\r\n"), Vec::new())
}

/// Replies with the files in a folder.
pub fn files(folder: PathBuf) -> impl Fn(&Asked) -> Reply + Send {
    move |asked| match std::fs::read(folder.join(&asked.path[1..])) {
        Ok(body) => (200, String::new(), body),
        Err(_) => (404, String::new(), Vec::new()),
    }
}

/// It runs for as long as the tests do.
pub struct Server {
    pub url: String,
    log: Arc<Mutex<Vec<Asked>>>,
}

impl Server {
    pub fn start(tls: Option<Arc<ServerConfig>>, reply: impl Fn(&Asked) -> Reply + Send + 'static) -> Server {
        let (listener, log) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<Vec<Asked>>>::default());
        let url = format!("http{}://{}", if tls.is_some() { "s" } else { "" }, listener.local_addr().unwrap());
        let server = Server { url, log: log.clone() };
        let answer = move |stream: &mut dyn Stream, has_certificate| {
            let lines = BufReader::new(&mut *stream).lines().map_while(Result::ok);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let Some(path) = head.first().and_then(|line| line.split(' ').nth(1)) else { return };
            let mut headers = head.iter().filter_map(|line| line.split_once(": "));
            let authorization =
                headers.find(|(name, _)| name.eq_ignore_ascii_case("authorization")).unwrap_or_default().1;
            let asked = Asked { path: path.to_owned(), authorization: authorization.to_owned(), has_certificate };
            let (status, header, body) = reply(&asked);
            log.lock().unwrap().push(asked);
            _ = write!(
                stream,
                "HTTP/1.1 {status} X\r\n{header}connection: close\r\ncontent-length: {}\r\n\r\n",
                body.len()
            );
            if !head[0].starts_with("HEAD") {
                _ = stream.write_all(&body);
            }
        };
        std::thread::spawn(move || {
            for mut socket in listener.incoming().flatten() {
                let Some(config) = tls.clone() else {
                    answer(&mut socket, false);
                    continue;
                };
                let mut connection = ServerConnection::new(config).unwrap();
                if connection.complete_io(&mut socket).is_ok() {
                    let has_certificate = connection.peer_certificates().is_some();
                    answer(&mut StreamOwned::new(connection, socket), has_certificate);
                }
            }
        });
        server
    }

    /// `HOST:PORT`.
    pub fn address(&self) -> &str {
        self.url.split_once("://").unwrap().1
    }

    /// The requests since the last call.
    pub fn take(&self) -> Vec<Asked> {
        std::mem::take(&mut self.log.lock().unwrap())
    }

    /// The same, as the path and then the credentials that came with it.
    pub fn shown(&self) -> Vec<String> {
        let describe = |Asked { path, authorization, has_certificate }| {
            format!("{path}{} {authorization}", if has_certificate { " certificate" } else { "" }).trim().to_owned()
        };
        self.take().into_iter().map(describe).collect()
    }
}

trait Stream: Read + Write {}

impl<T: Read + Write> Stream for T {}
