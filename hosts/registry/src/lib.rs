//! Images, plugins and charts in OCI registries, and charts on web servers. A plugin is laid out as the CNCF's Wasm
//! artifacts are: one `application/wasm` layer.
//!
//! Every function blocks, and can be called from inside an async runtime too.

mod access;
mod charts;
mod connection;
mod content;
mod digest;
mod http;
mod image_manifest;
mod images;
mod lists;
mod logins;
mod reference;
mod tls;
mod web;

use std::path::PathBuf;

pub use access::Access;
pub use charts::{chart_metadata, chart_names, chart_versions, pull_chart};
use connection::Connection;
use image_manifest::OCI_MANIFEST;
pub use images::{Image, copy_image, image_digest};
use reference::Reference;
use serde_json::{Value, json};
pub use web::{download, shown};

/// Of anything that is fetched, in bytes.
pub const LARGEST: usize = 128 << 20;
const CONFIG_TYPE: &str = "application/vnd.wasm.config.v0+json";
const LAYER_TYPE: &str = "application/wasm";

/// Why something was not fetched or pushed. No message holds a credential.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum RegistryError {
    #[error("`{0}` is not a reference such as registry.example.com/team/plugin:1.0")]
    BadReference(String),
    #[error("a push needs a tag, and no digest")]
    PushWithoutTag,
    #[error("Docker's credentials for {0} cannot be read; check config.json in DOCKER_CONFIG or ~/.docker")]
    Credentials(String),
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    #[error("TLS cannot be set up: {0}")]
    Tls(String),
    #[error(
        "{registry} refused access; `docker login {registry}` {}stores credentials",
        if *knows_helm { "or `helm registry login` " } else { "" }
    )]
    Unauthorized { registry: String, knows_helm: bool },
    #[error("{0} gave a link that is not a web address")]
    BadLink(String),
    #[error("{0} refused the login, or what it asked for")]
    LoginRefused(String),
    #[error("{0} stopped answering")]
    Silent(String),
    #[error("`{0}` has no digest, so it is not certain which image would be copied")]
    CopyWithoutDigest(String),
    #[error("{reference} cannot be copied: {cause}")]
    NotAnImage { reference: String, cause: &'static str },
    #[error("{0} was written, but has another digest now; someone moved the tag, or the registry rewrote the image")]
    NotCopied(String),
    #[error("the registry has no {0}")]
    NotFound(String),
    #[error("what the registry sent does not have the digest that was asked for")]
    WrongDigest,
    #[error("{reference} is not a {what}: it does not have exactly one {layer_type} layer")]
    WrongContent { reference: String, what: &'static str, layer_type: &'static str },
    #[error("it is larger than {} MiB", LARGEST >> 20)]
    TooLarge,
    #[error("{registry}: {cause}")]
    Other { registry: String, cause: String },
}

/// A plugin from a registry.
pub struct Pulled {
    /// The component.
    pub wasm: Vec<u8>,
    /// The reference with its digest, for a Plugin's `source`.
    pub pinned: String,
}

/// Fetches a plugin, and checks it against every digest that names it.
pub fn pull(reference: &str) -> Result<Pulled, RegistryError> {
    pull_layer(reference, &Access::default(), "plugin", LAYER_TYPE).map(|(wasm, pinned)| Pulled { wasm, pinned })
}

/// The one layer of this type, and the reference with its digest.
fn pull_layer(
    text: &str,
    access: &Access,
    what: &'static str,
    layer_type: &'static str,
) -> Result<(Vec<u8>, String), RegistryError> {
    let reference = Reference::parse(text)?;
    connected(&reference, access, async |registry| {
        let (bytes, digest) = registry.manifest(&reference).await?;
        let manifest: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        let [layer] = content::layers(&manifest, layer_type)[..] else {
            return Err(RegistryError::WrongContent { reference: text.to_owned(), what, layer_type });
        };
        Ok((registry.blob(&reference, layer).await?, reference.with_digest(&digest).to_string()))
    })
}

/// Stores a plugin under a tag, and gives the reference with its digest. The same bytes always get the same digest.
pub fn push(reference: &str, wasm: &[u8]) -> Result<String, RegistryError> {
    let reference = Reference::parse(reference)?;
    if reference.digest.is_some() || reference.tag.is_none() {
        return Err(RegistryError::PushWithoutTag);
    }
    let config = json!({"architecture": "wasm", "os": "wasip2", "layerDigests": [digest::sha256(wasm)]}).to_string();
    // The keys are in order, as in canonical JSON. Another order would be another digest.
    let manifest = json!({
        "config": descriptor(CONFIG_TYPE, config.as_bytes()),
        "layers": [descriptor(LAYER_TYPE, wasm)],
        "mediaType": OCI_MANIFEST,
        "schemaVersion": 2,
    });
    connected(&reference, &Access::default(), async |registry| {
        for blob in [wasm, config.as_bytes()] {
            registry.put_blob(&reference, &digest::sha256(blob), blob.len() as u64, blob.to_vec().into()).await?;
        }
        registry.put_manifest(&reference, OCI_MANIFEST, manifest.to_string().into()).await?;
        let (stored, digest) = registry.manifest(&reference).await?;
        // Someone else may have moved the tag in between.
        let is_ours = serde_json::from_slice(&stored).is_ok_and(|stored: Value| stored["layers"] == manifest["layers"]);
        if is_ours { Ok(reference.with_digest(&digest).to_string()) } else { Err(RegistryError::WrongDigest) }
    })
}

fn descriptor(media_type: &str, bytes: &[u8]) -> Value {
    json!({"digest": digest::sha256(bytes), "mediaType": media_type, "size": bytes.len()})
}

/// Does `work` with the registry of `reference`.
fn connected<T: Send>(
    reference: &Reference,
    access: &Access,
    work: impl AsyncFnOnce(&Connection) -> Result<T, RegistryError> + Send,
) -> Result<T, RegistryError> {
    http::block_on(&reference.registry, async || work(&Connection::open(&reference.registry, access).await?).await)
}
