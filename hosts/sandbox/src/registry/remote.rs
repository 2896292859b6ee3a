//! Asks a real registry on loopback what it holds.

use std::fmt;
use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::str::FromStr;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

use crate::image::{ImageReference, Pin, Repository, digest_of};
use crate::json::{items, text};

const TIMEOUT: Duration = Duration::from_secs(10);
const LARGEST_REPLY: u64 = 8 << 20;
const MANIFEST_TYPES: &str = "application/vnd.oci.image.manifest.v1+json, application/vnd.oci.image.index.v1+json, \
    application/vnd.docker.distribution.manifest.v2+json, application/vnd.docker.distribution.manifest.list.v2+json";

/// A registry on loopback, written `http://127.0.0.1:PORT`.
#[derive(Clone, Copy, Debug)]
pub struct RegistryUrl(SocketAddr);

/// Why a text is not a [`RegistryUrl`].
#[derive(Debug, thiserror::Error)]
#[error("expected a registry on loopback, such as http://127.0.0.1:5000")]
pub struct RegistryUrlError;

/// What the API must know before it can answer a request.
pub(crate) enum Question {
    Digest(Pin),
    Tag(ImageReference),
    ImagesOf { org: String },
}

pub(crate) enum Answer {
    Digest {
        pin: Pin,
        exists: bool,
    },
    Tag {
        image: ImageReference,
        digest: Option<String>,
    },
    /// Every tagged image of the org, with its digest.
    ImagesOf {
        org: String,
        images: Vec<(ImageReference, String)>,
    },
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum LookupError {
    #[error("{0}")]
    Connection(#[from] io::Error),
    #[error("it answered {0}")]
    Status(u16),
    #[error("its answer is not a registry's")]
    Unreadable,
}

impl FromStr for RegistryUrl {
    type Err = RegistryUrlError;

    fn from_str(text: &str) -> Result<Self, RegistryUrlError> {
        let authority = text.strip_prefix("http://").ok_or(RegistryUrlError)?.trim_end_matches('/');
        let address: SocketAddr = authority.parse().map_err(|_| RegistryUrlError)?;
        if address.ip().is_loopback() { Ok(Self(address)) } else { Err(RegistryUrlError) }
    }
}

impl fmt::Display for RegistryUrl {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "http://{}", self.0)
    }
}

impl RegistryUrl {
    /// Blocks. It logs in with the token of the request that raised the question, as that client would itself.
    pub(crate) fn ask(self, question: Question, token: &str) -> Result<Answer, LookupError> {
        Ok(match question {
            Question::Digest(pin) => {
                Answer::Digest { exists: self.digest(&pin.repository, &pin.digest, token)?.is_some(), pin }
            }
            Question::Tag(image) => Answer::Tag { digest: self.digest(&image.repository, &image.tag, token)?, image },
            Question::ImagesOf { org } => Answer::ImagesOf { images: self.images(&org, token)?, org },
        })
    }

    fn digest(self, repository: &Repository, reference: &str, token: &str) -> Result<Option<String>, LookupError> {
        Ok(self.get(&format!("{repository}/manifests/{reference}"), token)?.map(|manifest| digest_of(&manifest)))
    }

    fn images(self, org: &str, token: &str) -> Result<Vec<(ImageReference, String)>, LookupError> {
        let mut images = Vec::new();
        for name in items(&self.json("_catalog?n=1000", token)?["repositories"]) {
            let Some(repository) = Repository::parse(text(name)).filter(|found| found.org == org) else { continue };
            for tag in items(&self.json(&format!("{repository}/tags/list"), token)?["tags"]) {
                if let Ok(image) = format!("{repository}:{}", text(tag)).parse::<ImageReference>()
                    && let Some(digest) = self.digest(&repository, &image.tag, token)?
                {
                    images.push((image, digest));
                }
            }
        }
        Ok(images)
    }

    fn json(self, path: &str, token: &str) -> Result<Value, LookupError> {
        let Some(body) = self.get(path, token)? else { return Ok(Value::Null) };
        serde_json::from_slice(&body).map_err(|_| LookupError::Unreadable)
    }

    /// Speaks HTTP/1.0, whose body is never chunked. With no proxy and no redirects, nothing leaves loopback.
    fn get(self, path: &str, token: &str) -> Result<Option<Vec<u8>>, LookupError> {
        let Self(address) = self;
        let mut stream = TcpStream::connect_timeout(&address, TIMEOUT)?;
        stream.set_read_timeout(Some(TIMEOUT))?;
        stream.set_write_timeout(Some(TIMEOUT))?;
        let login = STANDARD.encode(format!("<token>:{token}"));
        let headers = format!("Host: {address}\r\nAccept: {MANIFEST_TYPES}\r\nAuthorization: Basic {login}\r\n");
        stream.write_all(format!("GET /v2/{path} HTTP/1.0\r\n{headers}\r\n").as_bytes())?;
        let mut reply = Vec::new();
        stream.take(LARGEST_REPLY).read_to_end(&mut reply)?;

        let blank_line = reply.windows(4).position(|bytes| bytes == b"\r\n\r\n").ok_or(LookupError::Unreadable)?;
        let body = reply.split_off(blank_line + 4);
        let status = String::from_utf8_lossy(&reply).split_whitespace().nth(1).and_then(|code| code.parse().ok());
        match status.ok_or(LookupError::Unreadable)? {
            200 => Ok(Some(body)),
            404 => Ok(None),
            status => Err(LookupError::Status(status)),
        }
    }
}
