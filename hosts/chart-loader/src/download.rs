//! Charts from registries and web servers. A published version does not change, so the cache answers for it.

use aileron_registry::{chart_versions, download, pull_chart, shown};
use sha2::{Digest, Sha256};
use url::Url;

use crate::locate::Remote;
use crate::{Renderer, TemplateError};

impl Renderer {
    pub(crate) fn download(&self, remote: &Remote, range: &str) -> Result<Vec<u8>, TemplateError> {
        let blame = |cause| TemplateError::At { place: remote.to_string(), cause };
        let is_exact = self.component.is_exact(range)?;
        match remote {
            Remote::Archive(url) => Ok(download(url)?),
            Remote::Oci(reference) => match reference.rsplit('/').next().and_then(|name| name.split_once([':', '@'])) {
                Some((_, pin)) if reference.contains('@') || self.component.is_exact(pin)? => {
                    self.cached(remote, "", || Ok(pull_chart(reference, "")?))
                }
                Some(_) => Ok(pull_chart(reference, "")?),
                None if is_exact => self.cached(remote, range, || Ok(pull_chart(reference, range)?)),
                None => {
                    let version = self.component.pick(&chart_versions(reference)?, range).map_err(blame)?;
                    self.cached(remote, &version, || Ok(pull_chart(reference, &version)?))
                }
            },
            Remote::Repository(base, name) => {
                let look_up = || {
                    let index = download(&resolve(base, "index.yaml")?)?;
                    self.component.find(&index, name, range).map_err(blame)
                };
                let fetch = |listing: &crate::wit::Listing| {
                    let url = resolve(base, &listing.url)?;
                    let (bytes, digest) = (download(&url)?, listing.digest.trim_start_matches("sha256:"));
                    let is_whole = digest.is_empty() || format!("{:x}", Sha256::digest(&bytes)) == digest;
                    if is_whole { Ok(bytes) } else { Err(TemplateError::WrongDigest(shown(&url))) }
                };
                if is_exact {
                    return self.cached(remote, range, || fetch(&look_up()?));
                }
                let listing = look_up()?;
                self.cached(remote, &listing.version, || fetch(&listing))
            }
        }
    }

    fn cached(
        &self,
        remote: &Remote,
        version: &str,
        fetch: impl FnOnce() -> Result<Vec<u8>, TemplateError>,
    ) -> Result<Vec<u8>, TemplateError> {
        let key = format!("{remote} {version}");
        if !self.options.refresh
            && let Some(bytes) = self.cache.get(&key)
        {
            return Ok(bytes);
        }
        fetch().inspect(|bytes| self.cache.put(&key, bytes))
    }
}

/// The repository's credentials go to its own server, and to no other that its index names.
pub(crate) fn resolve(base: &Url, link: &str) -> Result<Url, TemplateError> {
    let mut url = base.join(link).map_err(|_| TemplateError::BadRepository)?;
    let (user, password) = if url.origin() == base.origin() { (base.username(), base.password()) } else { ("", None) };
    url.set_username(user).and_then(|()| url.set_password(password)).map_err(|()| TemplateError::BadRepository)?;
    Ok(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_stay_with_their_server() {
        let base = Url::parse("https://u:p@a.example/charts/").unwrap();
        for (link, expected) in [
            ("x.tgz", "https://u:p@a.example/charts/x.tgz"),
            ("https://a.example/x.tgz", "https://u:p@a.example/x.tgz"),
            ("//b.example/x.tgz", "https://b.example/x.tgz"),
            ("http://a.example/x.tgz", "http://a.example/x.tgz"),
        ] {
            assert_eq!(resolve(&base, link).unwrap().as_str(), expected);
        }
    }
}
