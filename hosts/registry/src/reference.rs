//! The name of something in a registry.

use std::fmt;

use crate::RegistryError;
use crate::digest::is_digest;

pub const DOCKER_HUB: &str = "docker.io";
const LONGEST_REPOSITORY: usize = 255;
const LONGEST_TAG: usize = 128;

/// Each part is safe in a URL.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// A host, and perhaps a port.
    pub registry: String,
    pub repository: String,
    pub tag: Option<String>,
    pub digest: Option<String>,
}

impl Reference {
    /// One that names its registry. A mistyped file name must not reach Docker Hub.
    pub fn parse(text: &str) -> Result<Reference, RegistryError> {
        let text = text.strip_prefix("oci://").unwrap_or(text);
        split_registry(text).and_then(|_| read(text)).ok_or_else(|| refusal(text))
    }

    /// As in Docker, a name without a host is on Docker Hub.
    pub fn of_image(text: &str) -> Result<Reference, RegistryError> {
        read(text).ok_or_else(|| refusal(text))
    }

    /// What its manifest is asked for by.
    pub fn version(&self) -> &str {
        self.digest.as_deref().or(self.tag.as_deref()).unwrap_or("latest")
    }

    pub fn with_digest(&self, digest: &str) -> Reference {
        Reference { tag: None, digest: Some(digest.to_owned()), ..self.clone() }
    }
}

/// What comes before an `@` in the host's place is a password.
fn refusal(text: &str) -> RegistryError {
    let shown = text.rsplit_once('@').map(|(_, rest)| rest).filter(|rest| rest.contains('/'));
    RegistryError::BadReference(shown.map_or(text.to_owned(), |rest| format!("…@{rest}")))
}

fn split_registry(text: &str) -> Option<(&str, &str)> {
    text.split_once('/').filter(|(host, _)| host.contains(['.', ':']) || *host == "localhost")
}

fn read(text: &str) -> Option<Reference> {
    let (name, digest) = text.split_once('@').map_or((text, None), |(name, digest)| (name, Some(digest)));
    let (registry, name) = split_registry(name).unwrap_or((DOCKER_HUB, name));
    let (repository, tag) = name.split_once(':').map_or((name, None), |(name, tag)| (name, Some(tag)));
    if !(is_registry(registry) && is_repository(repository) && tag.is_none_or(is_tag) && digest.is_none_or(is_digest)) {
        return None;
    }
    let registry = if registry == "index.docker.io" { DOCKER_HUB } else { registry };
    let library = if registry == DOCKER_HUB && !repository.contains('/') { "library/" } else { "" };
    Some(Reference {
        registry: registry.to_owned(),
        repository: format!("{library}{repository}"),
        tag: tag.map(str::to_owned),
        digest: digest.map(str::to_owned),
    })
}

fn is_registry(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || "-.:[]".contains(c))
        && reqwest::Url::parse(&format!("https://{text}")).is_ok()
}

fn is_repository(text: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let is_separator = |run: &str| [".", "_", "__"].contains(&run) || run.chars().all(|c| c == '-');
    let is_part =
        |part: &str| part.starts_with(is_plain) && part.ends_with(is_plain) && part.split(is_plain).all(is_separator);
    text.len() <= LONGEST_REPOSITORY && text.split('/').all(is_part)
}

fn is_tag(text: &str) -> bool {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    text.len() <= LONGEST_TAG && text.starts_with(is_word) && text.chars().all(|c| is_word(c) || ".-".contains(c))
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.registry, self.repository)?;
        if let Some(tag) = &self.tag {
            write!(f, ":{tag}")?;
        }
        self.digest.as_ref().map_or(Ok(()), |digest| write!(f, "@{digest}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_image_without_a_host_is_on_docker_hub() {
        let pinned = format!("[::1]:5000/a__b/c--d:v1.0@sha256:{}", "a".repeat(64));
        for (text, whole) in [
            ("nginx", "docker.io/library/nginx"),
            ("team/app:1_b", "docker.io/team/app:1_b"),
            ("index.docker.io/nginx:1", "docker.io/library/nginx:1"),
            ("localhost/app", "localhost/app"),
            (&pinned, &pinned),
        ] {
            assert_eq!(Reference::of_image(text).unwrap().to_string(), whole);
        }
    }

    #[test]
    fn a_reference_must_name_its_registry_and_be_safe_in_a_url() {
        let texts = "plugin.wasm team/plugin:1  a.b/UPPER a.b/x/../y a.b/x?y a.b/x:1/2 a.b/x@sha256:1 a.b:c/x a.b/ \
            u:canary@a.b/x u:canary/@a.b/x";
        for text in texts.split(' ') {
            let error = Reference::parse(text).unwrap_err();
            assert!(matches!(&error, RegistryError::BadReference(shown) if !shown.contains("canary")), "{text}");
        }
    }
}
