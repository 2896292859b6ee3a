//! Charts from registries and web servers. A published version does not change, so the cache answers for it.

use aileron_registry::{Access, chart_versions, download, pull_chart};
use sha2::{Digest, Sha256};

use crate::locate::Remote;
use crate::{Renderer, TemplateError};

impl Renderer {
    pub(crate) fn download(&self, remote: &Remote, range: &str, access: &Access) -> Result<Vec<u8>, TemplateError> {
        let blame = |cause| TemplateError::At { place: remote.to_string(), cause };
        let is_exact = self.component.is_exact(range)?;
        match remote {
            Remote::Archive(url) => Ok(download(url, "", access)?),
            Remote::Oci(reference) => match reference.rsplit('/').next().and_then(|name| name.split_once([':', '@'])) {
                Some((_, pin)) if reference.contains('@') || self.component.is_exact(pin)? => {
                    self.cached(remote, access, "", || Ok(pull_chart(reference, "", access)?))
                }
                Some(_) => Ok(pull_chart(reference, "", access)?),
                None if is_exact => self.cached(remote, access, range, || Ok(pull_chart(reference, range, access)?)),
                None => {
                    let version = self.component.pick(&chart_versions(reference, access)?, range).map_err(blame)?;
                    self.cached(remote, access, &version, || Ok(pull_chart(reference, &version, access)?))
                }
            },
            Remote::Repository(base, name) => {
                let look_up = || {
                    let index = download(base, "index.yaml", access)?;
                    self.component.find(&index, name, range).map_err(blame)
                };
                let fetch = |listing: &crate::wit::Listing| {
                    let (bytes, digest) =
                        (download(base, &listing.url, access)?, listing.digest.trim_start_matches("sha256:"));
                    let is_whole = digest.is_empty() || format!("{:x}", Sha256::digest(&bytes)) == digest;
                    if is_whole {
                        Ok(bytes)
                    } else {
                        Err(TemplateError::WrongDigest(format!("{remote} {}", listing.version)))
                    }
                };
                if is_exact {
                    return self.cached(remote, access, range, || fetch(&look_up()?));
                }
                let listing = look_up()?;
                self.cached(remote, access, &listing.version, || fetch(&listing))
            }
        }
    }

    fn cached(
        &self,
        remote: &Remote,
        access: &Access,
        version: &str,
        fetch: impl FnOnce() -> Result<Vec<u8>, TemplateError>,
    ) -> Result<Vec<u8>, TemplateError> {
        // What anyone on the way could have changed must not answer a later command that verifies the server.
        let mark = if access.skips_verifying || access.is_plain_http { " unverified" } else { "" };
        let key = format!("{remote} {version}{mark}");
        if !self.options.refresh
            && let Some(bytes) = self.cache.get(&key)
        {
            return Ok(bytes);
        }
        fetch().inspect(|bytes| self.cache.put(&key, bytes))
    }
}
