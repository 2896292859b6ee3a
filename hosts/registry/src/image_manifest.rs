//! What an image's manifest, or an index of them, refers to.

use serde_json::Value;

use crate::digest::is_digest;

pub const OCI_MANIFEST: &str = "application/vnd.oci.image.manifest.v1+json";
const OCI_INDEX: &str = "application/vnd.oci.image.index.v1+json";
pub const MANIFEST_TYPES: [&str; 4] = [
    OCI_INDEX,
    "application/vnd.docker.distribution.manifest.list.v2+json",
    OCI_MANIFEST,
    "application/vnd.docker.distribution.manifest.v2+json",
];
/// What registries accept, in bytes.
const LARGEST_MANIFEST: usize = 4 << 20;

pub struct Manifest {
    pub digest: String,
    /// As they were sent. Writing the JSON anew would change the digest.
    pub bytes: Vec<u8>,
    pub media_type: &'static str,
    /// The digests of an index's manifests.
    pub children: Vec<String>,
    pub blobs: Vec<Blob>,
}

pub struct Blob {
    pub digest: String,
    pub size: u64,
}

impl Manifest {
    pub fn read(digest: &str, bytes: Vec<u8>) -> Result<Manifest, &'static str> {
        if bytes.len() > LARGEST_MANIFEST {
            return Err("its manifest is larger than 4 MiB");
        }
        let json: Value = serde_json::from_slice(&bytes).map_err(|_| "its manifest is not JSON")?;
        // OCI lets a manifest leave its type out.
        let implied = if json["manifests"].is_array() { OCI_INDEX } else { OCI_MANIFEST };
        let stated = json["mediaType"].as_str().unwrap_or(implied);
        let media_type = MANIFEST_TYPES.into_iter().find(|known| *known == stated && json["schemaVersion"] == 2);
        let media_type = media_type.ok_or("its manifest is in neither OCI's format nor Docker's version 2")?;

        let items = |key: &str| json[key].as_array().into_iter().flatten();
        let children =
            items("manifests").map(|child| descriptor(child).map(|child| child.digest)).collect::<Result<_, _>>()?;
        let stored = json.get("config").into_iter().chain(items("layers").filter(|layer| !is_foreign(layer)));
        let blobs = stored.map(descriptor).collect::<Result<_, _>>()?;
        Ok(Manifest { digest: digest.to_owned(), bytes, media_type, children, blobs })
    }
}

fn descriptor(json: &Value) -> Result<Blob, &'static str> {
    match (json["digest"].as_str(), json["size"].as_u64()) {
        (Some(digest), Some(size)) if is_digest(digest) => Ok(Blob { digest: digest.to_owned(), size }),
        _ => Err("its manifest names something without a digest or a size"),
    }
}

/// Windows' base layers are in no registry. Whoever runs the image fetches them from their `urls`.
fn is_foreign(layer: &Value) -> bool {
    let media_type = layer["mediaType"].as_str().unwrap_or_default();
    layer["urls"][0].is_string() && (media_type.contains(".foreign.") || media_type.contains(".nondistributable."))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(json: Value) -> Result<Manifest, &'static str> {
        Manifest::read("", json.to_string().into())
    }

    #[test]
    fn a_foreign_layer_is_not_copied() {
        let own = json!({"digest": format!("sha256:{}", "a".repeat(64)), "size": 1});
        let foreign = json!({"mediaType": "application/vnd.docker.image.rootfs.foreign.diff.tar.gzip", "urls": ["u"]});
        let manifest = read(json!({"schemaVersion": 2, "config": own, "layers": [foreign, own]})).unwrap();
        assert_eq!((manifest.media_type, manifest.blobs.len()), (OCI_MANIFEST, 2));
    }

    #[test]
    fn what_cannot_be_copied_whole_is_refused() {
        for json in [
            json!([]),
            json!({"schemaVersion": 1, "fsLayers": []}),
            json!({"schemaVersion": 2, "mediaType": "text/plain"}),
            json!({"schemaVersion": 2, "layers": [{"digest": "sha256:../x", "size": 1}]}),
            json!({"schemaVersion": 2, "manifests": [7]}),
        ] {
            assert!(read(json.clone()).is_err(), "{json}");
        }
    }
}
