//! Images, plugins and charts in OCI registries, and charts on web servers. A plugin is laid out as the CNCF's Wasm
//! artifacts are: one `application/wasm` layer.
//!
//! Every function blocks, and can be called from inside an async runtime too.

mod charts;
mod connection;
mod image_manifest;
mod images;
mod web;

use oci_client::client::{Config, ImageLayer};
use oci_client::manifest::{OCI_IMAGE_MEDIA_TYPE, OciImageManifest};
use serde_json::json;

pub use charts::{chart_metadata, chart_names, chart_versions, pull_chart};
use connection::Connection;
pub use images::{Image, copy_image, image_digest};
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
    #[error("{0} refused access; `docker login {0}` stores credentials")]
    Unauthorized(String),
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
    pull_layer(reference, "plugin", LAYER_TYPE).map(|(wasm, pinned)| Pulled { wasm, pinned })
}

/// The one layer of this type, and the reference with its digest.
fn pull_layer(
    reference: &str,
    what: &'static str,
    layer_type: &'static str,
) -> Result<(Vec<u8>, String), RegistryError> {
    Connection::open(reference)?.run(async |registry| {
        let Connection { client, reference: image, auth, .. } = registry;
        let types = [OCI_IMAGE_MEDIA_TYPE];
        let (body, digest) = client.pull_manifest_raw(image, auth, &types).await.map_err(registry.blame())?;
        let layers =
            serde_json::from_slice::<OciImageManifest>(&body).map(|manifest| manifest.layers).unwrap_or_default();
        let [layer] = &layers.iter().filter(|layer| layer.media_type == layer_type).collect::<Vec<_>>()[..] else {
            return Err(RegistryError::WrongContent { reference: reference.to_owned(), what, layer_type });
        };
        Ok((registry.blob(layer).await?, registry.pinned(&digest)))
    })
}

/// Parsing does not tell, since it fills in `latest`.
fn names_a_tag(reference: &str) -> bool {
    reference.rsplit('/').next().is_some_and(|name| name.contains(':'))
}

/// Stores a plugin under a tag, and gives the reference with its digest. The same bytes always get the same digest.
pub fn push(reference: &str, wasm: &[u8]) -> Result<String, RegistryError> {
    let connection = Connection::open(reference)?;
    if connection.reference.digest().is_some() || !names_a_tag(reference) {
        return Err(RegistryError::PushWithoutTag);
    }
    let layers = [ImageLayer::new(wasm.to_vec(), LAYER_TYPE.to_owned(), None)];
    let config = json!({"architecture": "wasm", "os": "wasip2", "layerDigests": [layers[0].sha256_digest()]});
    let config = Config::new(config.to_string(), CONFIG_TYPE.to_owned(), None);
    let media_type = Some(OCI_IMAGE_MEDIA_TYPE.to_owned());
    let manifest = OciImageManifest { media_type, ..OciImageManifest::build(&layers, &config, None) };
    connection.run(async |registry| {
        let Connection { client, reference: image, auth, .. } = registry;
        client.push(image, &layers, config, auth, Some(manifest)).await.map_err(registry.blame())?;
        let (stored, digest) = client.pull_image_manifest(image, auth).await.map_err(registry.blame())?;
        // Someone else may have moved the tag in between.
        let is_ours = stored.layers.iter().map(|layer| layer.digest.clone()).eq([layers[0].sha256_digest()]);
        if is_ours { Ok(registry.pinned(&digest)) } else { Err(RegistryError::WrongDigest) }
    })
}
