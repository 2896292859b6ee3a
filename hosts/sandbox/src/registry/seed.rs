//! Tiny images, for tests that have none to push.

use serde_json::json;

use super::{Manifest, Pushed, Registry};
use crate::image::{ImageReference, Pin, digest_of};

const MANIFEST: &str = "application/vnd.oci.image.manifest.v1+json";
const TAR_BLOCK: usize = 512;

impl Registry {
    /// Stores an image whose one file holds its reference, so each reference has a digest of its own, in every run.
    pub(crate) fn seed(&mut self, image: &ImageReference) -> Pushed {
        let contents = self.repositories.entry(image.repository.clone()).or_default();
        let mut add_blob = |media_type: &str, content: Vec<u8>| {
            let digest = digest_of(&content);
            let descriptor = json!({ "mediaType": media_type, "digest": digest, "size": content.len() });
            contents.blobs.insert(digest, content.into());
            descriptor
        };
        let layer = add_blob("application/vnd.oci.image.layer.v1.tar", archive(&format!("{image}\n")));
        let rootfs = json!({ "type": "layers", "diff_ids": [layer["digest"]] });
        let config = json!({ "architecture": "amd64", "os": "linux", "config": {}, "rootfs": rootfs });
        let config = add_blob("application/vnd.oci.image.config.v1+json", config.to_string().into());

        let content =
            json!({ "schemaVersion": 2, "mediaType": MANIFEST, "config": config, "layers": [layer] }).to_string();
        let digest = digest_of(content.as_bytes());
        contents
            .manifests
            .insert(digest.clone(), Manifest { media_type: MANIFEST.to_owned(), content: content.into() });
        contents.tags.insert(image.tag.clone(), digest.clone());
        Pushed { pin: Pin { repository: image.repository.clone(), digest }, tag: Some(image.tag.clone()) }
    }
}

/// A tar archive of one file, `image.txt`.
fn archive(text: &str) -> Vec<u8> {
    // The name, mode, owner, group, size and time; then the checksum, which counts itself as spaces; then the type.
    let start = format!("{:\0<100}{:07o}\0{:07o}\0{:07o}\0{:011o}\0{:011o}\0", "image.txt", 0o644, 0, 0, text.len(), 0);
    let end = format!("{:\0<101}ustar\0{:02}", "0", 0);
    let checksum: u32 = format!("{start}{:8}{end}", "").bytes().map(u32::from).sum();
    let mut archive = format!("{start}{checksum:06o}\0 {end}").into_bytes();
    archive.resize(TAR_BLOCK, 0);
    archive.extend(text.bytes());
    archive.resize(archive.len().next_multiple_of(TAR_BLOCK) + 2 * TAR_BLOCK, 0);
    archive
}
