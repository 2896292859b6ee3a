//! Container images: their digests, and copying them between registries.
//!
//! A copy writes blobs first, then the manifests that name them, and the tag last. One that is cut short therefore
//! leaves the tag as it was, and the next carries on from the blobs that arrived.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, stream};
use oci_client::Reference;
use reqwest::header::HeaderValue;
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};

use crate::RegistryError;
use crate::connection::{Connection, SILENCE, block_on_untimed, parse};
use crate::image_manifest::{Blob, MANIFEST_TYPES, Manifest, is_digest};

const BLOBS_AT_ONCE: usize = 3;
/// How many chunks of a blob may wait for the target. This is what bounds the memory.
const CHUNKS_AHEAD: usize = 4;
/// How long a registry may take to check and store a blob that it has received.
const STORING: Duration = Duration::from_secs(300);
/// An index may name indexes. No real image comes near these.
const DEEPEST_INDEX: usize = 4;
const MOST_MANIFESTS: usize = 256;

/// An image in a registry.
#[derive(Clone)]
pub struct Image {
    /// `HOST/REPO:TAG` or `HOST/REPO@DIGEST`.
    pub reference: String,
    /// The user and password. With none, Docker's credentials for the host are used.
    pub login: Option<(String, String)>,
}

/// The digest that a reference stands for now, such as `sha256:…`. For several platforms, it is that of their index.
/// As in Docker, a name without a host is on Docker Hub.
pub fn image_digest(image: &Image) -> Result<String, RegistryError> {
    let reference = image.reference.parse().map_err(|_| RegistryError::BadReference(image.reference.clone()))?;
    Connection::to(reference, image.login.clone())?.run(digest)
}

/// Copies `from`, which has a digest, to the tag `to`. The copy has the same digest, and all of its platforms.
///
/// It may take any time, as long as neither registry falls silent.
pub fn copy_image(from: &Image, to: &Image) -> Result<(), RegistryError> {
    let (source, target) = (parse(&from.reference)?, parse(&to.reference)?);
    let wanted = source.digest().ok_or_else(|| RegistryError::CopyWithoutDigest(from.reference.clone()))?.to_owned();
    if target.digest().is_some() || !crate::names_a_tag(&to.reference) {
        return Err(RegistryError::PushWithoutTag);
    }
    // A client keeps one login for each host, and both may be on the same.
    let (source, target) = (Connection::to(source, from.login.clone())?, Connection::to(target, to.login.clone())?);
    let transfer = Transfer { uploads: target.for_uploads()?, source, target };
    block_on_untimed(transfer.target.reference.registry(), async || transfer.run(&wanted).await)
}

async fn digest(registry: &Connection) -> Result<String, RegistryError> {
    let Connection { client, reference, auth, .. } = registry;
    let digest = client.fetch_manifest_digest(reference, auth).await.map_err(registry.blame())?;
    if is_digest(&digest) { Ok(digest) } else { Err(RegistryError::WrongDigest) }
}

struct Transfer {
    source: Connection,
    target: Connection,
    uploads: Connection,
}

impl Transfer {
    async fn run(&self, wanted: &str) -> Result<(), RegistryError> {
        for Connection { client, reference, auth, .. } in [&self.target, &self.uploads] {
            client.store_auth_if_needed(reference.resolve_registry(), auth).await;
        }
        // Registries differ in how they refuse a repository that is yet to be made, so any error only means "not there".
        if digest(&self.target).await.is_ok_and(|found| found == wanted) {
            return Ok(());
        }
        let mut children = Vec::new();
        let root = self.read(wanted, 0, &mut HashSet::new(), &mut children).await?;

        let blobs = children.iter().chain([&root]).flat_map(|manifest| &manifest.blobs);
        let blobs: BTreeMap<&str, &Blob> = blobs.map(|blob| (blob.digest.as_str(), blob)).collect();
        let copies = stream::iter(blobs.into_values()).map(|blob| self.copy_blob(blob));
        copies.buffer_unordered(BLOBS_AT_ONCE).try_collect::<()>().await?;

        let (registry, repository) = (self.target.reference.registry(), self.target.reference.repository());
        for child in &children {
            // The URL is the same for a tag. Given a digest, the client panics if the reply has no `Location`.
            let place = Reference::with_tag(registry.to_owned(), repository.to_owned(), child.digest.clone());
            self.write(&place, child).await?;
        }
        self.write(&self.target.reference, &root).await?;
        if digest(&self.target).await? != wanted {
            return Err(RegistryError::NotCopied(self.target.reference.whole()));
        }
        Ok(())
    }

    /// Fetches a manifest, and adds those below it to `children`, each after all that it names.
    async fn read(
        &self,
        digest: &str,
        depth: usize,
        seen: &mut HashSet<String>,
        children: &mut Vec<Manifest>,
    ) -> Result<Manifest, RegistryError> {
        let unfit = |cause| RegistryError::NotAnImage { reference: self.source.pinned(digest), cause };
        if depth > DEEPEST_INDEX || seen.len() > MOST_MANIFESTS {
            return Err(unfit("it is among too many manifests"));
        }
        let source = self.source.at(self.source.reference.clone_with_digest(digest.to_owned()));
        // The client checks the bytes against the digest.
        let pulled = source.client.pull_manifest_raw(&source.reference, &source.auth, &MANIFEST_TYPES).await;
        let manifest = Manifest::read(digest, pulled.map_err(source.blame())?.0.into()).map_err(unfit)?;
        for digest in &manifest.children {
            if seen.insert(digest.clone()) {
                let child = Box::pin(self.read(digest, depth + 1, seen, children)).await?;
                children.push(child);
            }
        }
        Ok(manifest)
    }

    async fn write(&self, place: &Reference, manifest: &Manifest) -> Result<(), RegistryError> {
        let media_type = HeaderValue::from_static(manifest.media_type);
        let written = self.target.client.push_manifest_raw(place, manifest.bytes.clone(), media_type).await;
        written.map(drop).map_err(self.target.blame())
    }

    async fn copy_blob(&self, Blob { digest, size }: &Blob) -> Result<(), RegistryError> {
        let Transfer { source, target, uploads } = self;
        if target.client.blob_exists(&target.reference, digest).await.map_err(target.blame())? {
            return Ok(());
        }
        let pulled = source.client.pull_blob_stream(&source.reference, digest.as_str()).await;
        let mut chunks = pulled.map_err(source.blame())?;
        let (sender, mut receiver) = mpsc::channel(CHUNKS_AHEAD);
        let body = stream::poll_fn(move |context| receiver.poll_recv(context)).map(Ok);
        let upload = uploads.client.push_blob_stream(&uploads.reference, body, digest, Some(*size));

        let silent = || RegistryError::Silent(target.reference.registry().to_owned());
        // It ends only with an error: success is for the upload to tell.
        let feed = async {
            let (mut held, mut received) = (None, 0);
            loop {
                // The stream checks the digest at its end. Staying a chunk behind keeps a damaged blob from arriving.
                let next = chunks.try_next().await.map_err(|error| source.blame()(error.into()))?;
                received += next.as_ref().map_or(0, |chunk| chunk.len() as u64);
                if received > *size || next.is_none() && received < *size {
                    return Err(RegistryError::WrongDigest);
                }
                let mut is_done = next.is_none();
                if let Some(chunk) = std::mem::replace(&mut held, next) {
                    is_done |= timeout(SILENCE, sender.send(chunk)).await.map_err(|_| silent())?.is_err();
                }
                if is_done {
                    break;
                }
            }
            drop(sender);
            sleep(STORING).await;
            Err(silent())
        };
        tokio::select! {
            biased;
            failed = feed => failed,
            stored = upload => stored.map(drop).map_err(uploads.blame()),
        }
    }
}
