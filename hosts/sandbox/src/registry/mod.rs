//! An OCI registry in memory. Repositories share nothing, so a copy between two must bring every blob.

mod failure;
mod protocol;
pub(crate) mod remote;
mod seed;

use std::collections::{BTreeMap, HashMap};

use axum::body::Bytes;
use serde_json::Value;

pub(crate) use self::failure::Failure;
pub(crate) use self::protocol::{Pushed, is_registry_path};
use crate::image::{ImageReference, Pin, Repository, digest_of, is_digest, is_tag};
use crate::json::{items, text};

/// The most bytes of blobs and manifests that it takes. It never frees any.
const CAPACITY: usize = 1 << 30;

#[derive(Default)]
pub(crate) struct Registry {
    repositories: HashMap<Repository, Contents>,
    received: usize,
}

#[derive(Default)]
struct Contents {
    blobs: HashMap<String, Bytes>,
    manifests: HashMap<String, Manifest>,
    /// The digest that each tag names.
    tags: BTreeMap<String, String>,
    /// What each unfinished upload has received, by its id.
    uploads: HashMap<String, Vec<u8>>,
}

struct Manifest {
    media_type: String,
    content: Bytes,
}

impl Registry {
    pub(crate) fn has(&self, pin: &Pin) -> bool {
        self.repositories.get(&pin.repository).is_some_and(|contents| contents.manifests.contains_key(&pin.digest))
    }

    /// The manifest stays, for the workloads that name its digest.
    pub(crate) fn untag(&mut self, image: &ImageReference) {
        if let Some(contents) = self.repositories.get_mut(&image.repository) {
            contents.tags.remove(&image.tag);
        }
    }

    fn reserve(&mut self, bytes: usize) -> Result<(), Failure> {
        self.received = self.received.checked_add(bytes).filter(|total| *total <= CAPACITY).ok_or(Failure::Full)?;
        Ok(())
    }
}

impl Contents {
    /// Finds a manifest, and its digest, by a tag or a digest.
    fn manifest<'a>(&'a self, reference: &'a str) -> Option<(&'a str, &'a Manifest)> {
        let digest = self.tags.get(reference).map_or(reference, String::as_str);
        Some((digest, self.manifests.get(digest)?))
    }

    fn add_blob(&mut self, digest: &str, content: Vec<u8>) -> Result<(), Failure> {
        if digest_of(&content) != digest {
            return Err(Failure::DigestInvalid);
        }
        self.blobs.insert(digest.to_owned(), content.into());
        Ok(())
    }

    /// Stores a manifest under a tag or a digest, and returns its digest.
    fn add_manifest(&mut self, reference: &str, media_type: &str, content: &[u8]) -> Result<String, Failure> {
        let digest = digest_of(content);
        if !is_tag(reference) && reference != digest {
            return Err(if is_digest(reference) { Failure::DigestInvalid } else { Failure::TagInvalid });
        }
        let manifest: Value = serde_json::from_slice(content).map_err(|_| Failure::ManifestInvalid)?;
        let media_type = if media_type.is_empty() { text(&manifest["mediaType"]) } else { media_type };
        let has_parts = manifest["config"].is_object() || manifest["manifests"].is_array();
        if manifest["schemaVersion"] != 2 || media_type.is_empty() || !has_parts {
            return Err(Failure::ManifestInvalid);
        }
        self.check_parts(&manifest)?;
        let manifest = Manifest { media_type: media_type.to_owned(), content: Bytes::copy_from_slice(content) };
        self.manifests.insert(digest.clone(), manifest);
        if is_tag(reference) {
            self.tags.insert(reference.to_owned(), digest.clone());
        }
        Ok(digest)
    }

    fn check_parts(&self, manifest: &Value) -> Result<(), Failure> {
        let missing = |part: &Value| Err(Failure::PartMissing(text(&part["digest"]).to_owned()));
        for blob in items(&manifest["layers"]).iter().chain(manifest.get("config")) {
            // A layer with URLs is kept elsewhere.
            if items(&blob["urls"]).is_empty() && !self.blobs.contains_key(text(&blob["digest"])) {
                return missing(blob);
            }
        }
        for child in items(&manifest["manifests"]) {
            if !self.manifests.contains_key(text(&child["digest"])) {
                return missing(child);
            }
        }
        Ok(())
    }
}
