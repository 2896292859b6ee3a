//! Reading and writing a registry's manifests and blobs. What is read is held to its digest.

use reqwest::header::{ACCEPT, CONTENT_LENGTH, CONTENT_TYPE, HeaderValue};
use reqwest::{Body, Method, Request, Response};
use serde_json::Value;

use crate::RegistryError;
use crate::connection::Connection;
use crate::digest::{self, is_digest};
use crate::http::location;
use crate::image_manifest::MANIFEST_TYPES;
use crate::reference::Reference;

impl Connection {
    /// Its bytes and its digest.
    pub async fn manifest(&self, reference: &Reference) -> Result<(Vec<u8>, String), RegistryError> {
        let response = self.send(self.manifest_request(Method::GET, reference), reference).await?;
        let stated = reference.digest.clone().or(stated_digest(&response));
        let bytes = self.server.body(response).await?;
        let digest = stated.unwrap_or_else(|| digest::sha256(&bytes));
        digest::check(&bytes, &digest)?;
        Ok((bytes, digest))
    }

    /// Without fetching the manifest if that can be helped, since some registries count those.
    pub async fn manifest_digest(&self, reference: &Reference) -> Result<String, RegistryError> {
        let response = self.send(self.manifest_request(Method::HEAD, reference), reference).await?;
        match stated_digest(&response) {
            Some(stated) if reference.digest.as_ref().is_none_or(|wanted| *wanted == stated) => Ok(stated),
            _ => Ok(self.manifest(reference).await?.1),
        }
    }

    pub async fn put_manifest(
        &self,
        reference: &Reference,
        media_type: &'static str,
        bytes: Vec<u8>,
    ) -> Result<(), RegistryError> {
        let mut request = self.manifest_request(Method::PUT, reference);
        request.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(media_type));
        *request.body_mut() = Some(bytes.into());
        self.send(request, reference).await.map(drop)
    }

    fn manifest_request(&self, method: Method, reference: &Reference) -> Request {
        let mut request = self.request(method, &format!("{}/manifests/{}", reference.repository, reference.version()));
        if let Ok(types) = HeaderValue::try_from(MANIFEST_TYPES.join(", ")) {
            request.headers_mut().insert(ACCEPT, types);
        }
        request
    }

    /// The whole blob that a manifest's descriptor names.
    pub async fn blob(&self, reference: &Reference, descriptor: &Value) -> Result<Vec<u8>, RegistryError> {
        let digest = descriptor["digest"].as_str().filter(|text| is_digest(text)).ok_or(RegistryError::WrongDigest)?;
        let bytes = self.server.body(self.open_blob(Method::GET, reference, digest).await?).await?;
        digest::check(&bytes, digest)?;
        Ok(bytes)
    }

    /// Its body is for the caller to check.
    pub async fn open_blob(
        &self,
        method: Method,
        reference: &Reference,
        digest: &str,
    ) -> Result<Response, RegistryError> {
        self.send(self.request(method, &format!("{}/blobs/{digest}", reference.repository)), reference).await
    }

    pub async fn has_blob(&self, reference: &Reference, digest: &str) -> Result<bool, RegistryError> {
        match self.open_blob(Method::HEAD, reference, digest).await {
            Err(RegistryError::NotFound(_)) => Ok(false),
            opened => opened.map(|_| true),
        }
    }

    /// The first request meets any challenge, so the body need not be sent twice.
    pub async fn put_blob(
        &self,
        reference: &Reference,
        digest: &str,
        size: u64,
        body: Body,
    ) -> Result<(), RegistryError> {
        let mut start = self.request(Method::POST, &format!("{}/blobs/uploads/", reference.repository));
        start.headers_mut().insert(CONTENT_LENGTH, 0.into());
        let url = location(&self.send(start, reference).await?);
        let mut url = url.ok_or_else(|| RegistryError::BadLink(reference.registry.clone()))?;
        url.query_pairs_mut().append_pair("digest", digest);
        let mut upload = Request::new(Method::PUT, url);
        upload.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/octet-stream"));
        upload.headers_mut().insert(CONTENT_LENGTH, size.into());
        *upload.body_mut() = Some(body);
        self.send(upload, reference).await.map(drop)
    }
}

fn stated_digest(response: &Response) -> Option<String> {
    let stated = response.headers().get("docker-content-digest")?.to_str().ok()?;
    is_digest(stated).then(|| stated.to_owned())
}

/// The layers of this type in a manifest.
pub fn layers<'a>(manifest: &'a Value, media_type: &str) -> Vec<&'a Value> {
    manifest["layers"].as_array().into_iter().flatten().filter(|layer| layer["mediaType"] == media_type).collect()
}
