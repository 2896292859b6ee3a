//! Container images: their digests, and copying them between registries.
//!
//! A copy writes blobs first, then the manifests that name them, and the tag last. One that is cut short therefore
//! leaves the tag as it was, and the next carries on from the blobs that arrived.

use std::collections::{BTreeMap, HashSet};
use std::convert::Infallible;
use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, stream};
use reqwest::{Body, Method};
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};

use crate::connection::Connection;
use crate::digest::Check;
use crate::http::{SILENCE, block_on_untimed};
use crate::image_manifest::{Blob, Manifest};
use crate::reference::Reference;
use crate::{Access, RegistryError, connected};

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

impl Image {
    fn access(&self) -> Access {
        Access { login: self.login.clone(), ..Access::default() }
    }
}

/// The digest that a reference stands for now, such as `sha256:…`. For several platforms, it is that of their index.
/// As in Docker, a name without a host is on Docker Hub.
pub fn image_digest(image: &Image) -> Result<String, RegistryError> {
    let reference = Reference::of_image(&image.reference)?;
    connected(&reference, &image.access(), async |registry| registry.manifest_digest(&reference).await)
}

/// Copies `from`, which has a digest, to the tag `to`. The copy has the same digest, and all of its platforms.
///
/// It may take any time, as long as neither registry falls silent.
pub fn copy_image(from: &Image, to: &Image) -> Result<(), RegistryError> {
    let (original, copy) = (Reference::parse(&from.reference)?, Reference::parse(&to.reference)?);
    let wanted = original.digest.as_ref().ok_or_else(|| RegistryError::CopyWithoutDigest(from.reference.clone()))?;
    if copy.digest.is_some() || copy.tag.is_none() {
        return Err(RegistryError::PushWithoutTag);
    }
    block_on_untimed(&copy.registry, async || {
        // Each has its own login, even on one host.
        let source = Connection::open(&original.registry, &from.access()).await?;
        let target = Connection::open(&copy.registry, &to.access()).await?;
        Transfer { source, original: &original, target, copy: &copy }.run(wanted).await
    })
}

struct Transfer<'a> {
    source: Connection,
    original: &'a Reference,
    target: Connection,
    copy: &'a Reference,
}

impl Transfer<'_> {
    async fn run(&self, wanted: &str) -> Result<(), RegistryError> {
        // Registries differ in how they refuse a repository that is yet to be made, so any error only means "not there".
        if self.target.manifest_digest(self.copy).await.is_ok_and(|found| found == wanted) {
            return Ok(());
        }
        let mut children = Vec::new();
        let root = self.read(wanted, 0, &mut HashSet::new(), &mut children).await?;

        let blobs = children.iter().chain([&root]).flat_map(|manifest| &manifest.blobs);
        let blobs: BTreeMap<&str, &Blob> = blobs.map(|blob| (blob.digest.as_str(), blob)).collect();
        let copies = stream::iter(blobs.into_values()).map(|blob| self.copy_blob(blob));
        copies.buffer_unordered(BLOBS_AT_ONCE).try_collect::<()>().await?;

        for Manifest { digest, media_type, bytes, .. } in children {
            self.target.put_manifest(&self.copy.with_digest(&digest), media_type, bytes).await?;
        }
        self.target.put_manifest(self.copy, root.media_type, root.bytes).await?;
        if self.target.manifest_digest(self.copy).await? != wanted {
            return Err(RegistryError::NotCopied(self.copy.to_string()));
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
        let pinned = self.original.with_digest(digest);
        let unfit = |cause| RegistryError::NotAnImage { reference: pinned.to_string(), cause };
        if depth > DEEPEST_INDEX || seen.len() > MOST_MANIFESTS {
            return Err(unfit("it is among too many manifests"));
        }
        let manifest = Manifest::read(digest, self.source.manifest(&pinned).await?.0).map_err(unfit)?;
        for digest in &manifest.children {
            if seen.insert(digest.clone()) {
                let child = Box::pin(self.read(digest, depth + 1, seen, children)).await?;
                children.push(child);
            }
        }
        Ok(manifest)
    }

    async fn copy_blob(&self, Blob { digest, size }: &Blob) -> Result<(), RegistryError> {
        let Transfer { source, original, target, copy } = self;
        if target.has_blob(copy, digest).await? {
            return Ok(());
        }
        let mut download = source.open_blob(Method::GET, original, digest).await?;
        let (sender, mut receiver) = mpsc::channel(CHUNKS_AHEAD);
        let chunks = stream::poll_fn(move |context| receiver.poll_recv(context)).map(Ok::<Vec<u8>, Infallible>);
        let upload = target.put_blob(copy, digest, *size, Body::wrap_stream(chunks));

        let silent = || RegistryError::Silent(copy.registry.clone());
        // It ends only with an error: success is for the upload to tell.
        let feed = async {
            let (mut held, mut received, mut check) = (None, 0, Check::new(digest));
            loop {
                // Staying a chunk behind keeps a damaged blob from arriving.
                let next = source.server.chunk(&mut download).await?;
                received += next.as_ref().map_or(0, |chunk| chunk.len() as u64);
                if received > *size || next.is_none() && received < *size {
                    return Err(RegistryError::WrongDigest);
                }
                match &next {
                    Some(chunk) => check.add(chunk),
                    None => check.finish()?,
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
            stored = upload => stored,
        }
    }
}
