//! The requests below `/v2/`.

use axum::Json;
use axum::body::Bytes;
use axum::http::header::{CONTENT_LENGTH, CONTENT_RANGE, CONTENT_TYPE};
use axum::http::{HeaderMap, HeaderName, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use serde_json::json;

use super::{Contents, Failure, Registry};
use crate::api::{Request, decode};
use crate::image::{Pin, Repository, is_tag};
use crate::stamp;

const DIGEST: &str = "docker-content-digest";

/// A manifest that has been stored.
pub(crate) struct Pushed {
    pub pin: Pin,
    pub tag: Option<String>,
}

enum Target<'a> {
    Manifest(&'a str),
    Blob(&'a str),
    Uploads,
    Upload(&'a str),
    Tags,
}

pub(crate) fn is_registry_path(path: &str) -> bool {
    path == "/v2" || path.starts_with("/v2/")
}

impl Registry {
    pub(crate) fn handle(
        &mut self,
        request: &Request,
        headers: &HeaderMap,
    ) -> Result<(Response, Option<Pushed>), Failure> {
        if matches!(request.path, "/v2" | "/v2/") {
            return Ok((
                ([("docker-distribution-api-version", "registry/2.0")], Json(json!({}))).into_response(),
                None,
            ));
        }
        if request.path == "/v2/_catalog" {
            let mut names: Vec<String> = self.repositories.keys().map(Repository::to_string).collect();
            names.sort();
            return Ok((Json(json!({ "repositories": names })).into_response(), None));
        }
        let path = decode(request.path).ok_or(Failure::NameInvalid)?;
        let (repository, target) = parse(&path)?;
        if matches!(*request.method, Method::GET | Method::HEAD) {
            return Ok((self.read(&repository, &target)?, None));
        }
        self.reserve(request.body.len())?;
        let contents = self.repositories.entry(repository.clone()).or_default();
        let (&Method::PUT, Target::Manifest(reference)) = (request.method, &target) else {
            return Ok((contents.upload(&repository, &target, request, headers)?, None));
        };
        let digest = contents.add_manifest(reference, header(headers, CONTENT_TYPE), request.body)?;
        let response = created(&repository, "manifests", &digest);
        let tag = is_tag(reference).then(|| (*reference).to_owned());
        Ok((response, Some(Pushed { pin: Pin { repository, digest }, tag })))
    }

    fn read(&self, repository: &Repository, target: &Target) -> Result<Response, Failure> {
        let empty = Contents::default();
        let contents = self.repositories.get(repository).unwrap_or(&empty);
        match *target {
            Target::Manifest(reference) => {
                let (digest, manifest) = contents.manifest(reference).ok_or(Failure::ManifestUnknown)?;
                Ok(download(digest, &manifest.media_type, &manifest.content))
            }
            Target::Blob(digest) => {
                let blob = contents.blobs.get(digest).ok_or(Failure::BlobUnknown)?;
                Ok(download(digest, "application/octet-stream", blob))
            }
            Target::Upload(id) => {
                let received = contents.uploads.get(id).ok_or(Failure::UploadUnknown)?;
                Ok(progress(StatusCode::NO_CONTENT, repository, id, received.len()))
            }
            Target::Tags if contents.manifests.is_empty() => Err(Failure::NameUnknown),
            Target::Tags => {
                let tags: Vec<_> = contents.tags.keys().collect();
                Ok(Json(json!({ "name": repository.to_string(), "tags": tags })).into_response())
            }
            Target::Uploads => Err(Failure::Unsupported),
        }
    }
}

impl Contents {
    fn upload(
        &mut self,
        repository: &Repository,
        target: &Target,
        request: &Request,
        headers: &HeaderMap,
    ) -> Result<Response, Failure> {
        let digest = request.decoded_parameter("digest").map_err(|_| Failure::DigestInvalid)?;
        match (request.method, target, digest) {
            (&Method::POST, Target::Uploads, Some(digest)) => {
                self.add_blob(&digest, request.body.to_vec())?;
                Ok(created(repository, "blobs", &digest))
            }
            // A request to mount a blob gets this answer too, which tells the client to upload it.
            (&Method::POST, Target::Uploads, None) => {
                let id = stamp::uuid();
                self.uploads.insert(id.clone(), Vec::new());
                Ok(progress(StatusCode::ACCEPTED, repository, &id, 0))
            }
            (&Method::PATCH, Target::Upload(id), _) => {
                let received = self.append(id, request.body, header(headers, CONTENT_RANGE))?;
                Ok(progress(StatusCode::ACCEPTED, repository, id, received))
            }
            (&Method::PUT, Target::Upload(id), digest) => {
                let digest = digest.ok_or(Failure::DigestInvalid)?;
                self.append(id, request.body, header(headers, CONTENT_RANGE))?;
                let content = self.uploads.remove(*id).unwrap_or_default();
                self.add_blob(&digest, content)?;
                Ok(created(repository, "blobs", &digest))
            }
            (&Method::DELETE, Target::Upload(id), _) => {
                self.uploads.remove(*id).ok_or(Failure::UploadUnknown)?;
                Ok(StatusCode::NO_CONTENT.into_response())
            }
            _ => Err(Failure::Unsupported),
        }
    }

    /// Returns the size of the upload so far. A streamed chunk has no range.
    fn append(&mut self, id: &str, chunk: &[u8], range: &str) -> Result<usize, Failure> {
        let received = self.uploads.get_mut(id).ok_or(Failure::UploadUnknown)?;
        let start = range.split_once('-').and_then(|(start, _)| start.parse().ok());
        if !range.is_empty() && start != Some(received.len()) {
            return Err(Failure::RangeInvalid);
        }
        received.extend_from_slice(chunk);
        Ok(received.len())
    }
}

/// Reads from the end, since a repository's name has any number of parts.
fn parse(path: &str) -> Result<(Repository, Target<'_>), Failure> {
    let segments: Vec<&str> = path.split_terminator('/').skip(2).collect();
    let (name, target) = match segments.as_slice() {
        [name @ .., "manifests", reference] => (name, Target::Manifest(reference)),
        [name @ .., "blobs", "uploads"] => (name, Target::Uploads),
        [name @ .., "blobs", "uploads", id] => (name, Target::Upload(id)),
        [name @ .., "blobs", digest] => (name, Target::Blob(digest)),
        [name @ .., "tags", "list"] => (name, Target::Tags),
        _ => return Err(Failure::NameUnknown),
    };
    Ok((Repository::parse(&name.join("/")).ok_or(Failure::NameInvalid)?, target))
}

fn header(headers: &HeaderMap, name: HeaderName) -> &str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

/// The server drops the body from the answer to a HEAD.
fn download(digest: &str, media_type: &str, content: &Bytes) -> Response {
    let length = [(CONTENT_LENGTH, content.len())];
    ([(DIGEST, digest), ("content-type", media_type)], length, content.clone()).into_response()
}

fn created(repository: &Repository, collection: &str, digest: &str) -> Response {
    let location = format!("/v2/{repository}/{collection}/{digest}");
    (StatusCode::CREATED, [("location", location.as_str()), (DIGEST, digest)]).into_response()
}

fn progress(status: StatusCode, repository: &Repository, id: &str, received: usize) -> Response {
    let headers = [
        ("location", format!("/v2/{repository}/blobs/uploads/{id}")),
        ("range", format!("0-{}", received.saturating_sub(1))),
        ("docker-upload-uuid", id.to_owned()),
    ];
    (status, headers).into_response()
}
