//! Keeps the API's images in step with the registry, whether that is the built-in one or a real one.

use std::collections::HashSet;

use axum::http::{HeaderMap, Method};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::obstacle::Obstacle;
use super::route::Route;
use super::{Api, Request};
use crate::Error;
use crate::address::{Address, Collection};
use crate::image::{ImageReference, Pin};
use crate::json::{at, fields, items, set, text};
use crate::kind::Kind;
use crate::registry::Pushed;
use crate::registry::remote::{Answer, Question};

impl Api {
    pub(crate) fn serve_registry(&mut self, request: &Request, headers: &HeaderMap) -> Response {
        match self.registry.handle(request, headers) {
            Ok((response, pushed)) => {
                if let Some(pushed) = pushed {
                    self.record_push(pushed);
                }
                response
            }
            Err(failure) => failure.into_response(),
        }
    }

    /// Returns the image's digest.
    pub(crate) fn add_image(&mut self, image: &ImageReference) -> Result<String, Error> {
        if self.options.registry.is_some() {
            return Err(Error::ImageForRealRegistry);
        }
        let pushed = self.registry.seed(image);
        let digest = pushed.pin.digest.clone();
        self.record_push(pushed);
        Ok(digest)
    }

    /// What to ask a real registry before handling a request. The API cannot wait for an answer in the middle of one.
    pub(crate) fn questions(&self, request: &Request) -> Vec<Question> {
        let (org, stored) = match Route::parse(request.path) {
            Some(Route::Item(address)) if address.kind == Kind::Image => {
                return Vec::from_iter(ImageReference::at(&address).map(Question::Tag));
            }
            Some(Route::Collection(images) | Route::Query(images)) if images.kind == Kind::Image => {
                return Vec::from_iter(images.org.map(|org| Question::ImagesOf { org }));
            }
            _ if request.method == Method::DELETE => return Vec::new(),
            Some(Route::Collection(Collection { kind: Kind::Workload, org: Some(org), .. })) => (org, None),
            Some(Route::Item(address) | Route::Deployments(address, _) | Route::Commands(address, None))
                if address.kind == Kind::Workload =>
            {
                (address.org.clone(), self.store.get(&address))
            }
            _ => return Vec::new(),
        };
        let mut pins = HashSet::new();
        collect_pins(&request.object().unwrap_or_default(), &org, &mut pins);
        if let Some(workload) = stored {
            collect_pins(at(&workload.object, "spec.containers"), &org, &mut pins);
        }
        // A read asks only about what may be holding a version back.
        pins.retain(|pin| pin.is_well_formed() && (request.method != Method::GET || !self.remote_pins.contains(pin)));
        pins.into_iter().map(Question::Digest).collect()
    }

    pub(crate) fn learn(&mut self, answer: Answer) {
        match answer {
            Answer::Digest { pin, exists: true } => {
                self.remote_pins.insert(pin.clone());
                self.retry_pulling(&pin);
            }
            Answer::Digest { pin, exists: false } => {
                self.remote_pins.remove(&pin);
            }
            Answer::Tag { image, digest: Some(digest) } => self.record_tag(&image, &digest),
            Answer::Tag { image, digest: None } => self.remove(&image.address()),
            Answer::ImagesOf { org, images } => {
                let present: HashSet<Address> = images.iter().map(|(image, _)| image.address()).collect();
                let known = self.store.addresses(&Collection { kind: Kind::Image, org: Some(org), gvc: None });
                for gone in known.iter().filter(|address| !present.contains(address)) {
                    self.remove(gone);
                }
                for (image, digest) in images {
                    self.record_tag(&image, &digest);
                }
            }
        }
    }

    /// The first pinned image of a workload that the registry lacks.
    pub(super) fn missing_image(&self, address: &Address, workload: &Value) -> Option<Obstacle> {
        let containers = items(at(workload, "spec.containers"));
        let mut pins = containers.iter().filter_map(|container| Pin::of(text(&container["image"]), &address.org));
        pins.find(|pin| !self.registry.has(pin) && !self.remote_pins.contains(pin)).map(Obstacle::MissingImage)
    }

    fn record_push(&mut self, Pushed { pin, tag }: Pushed) {
        if let Some(tag) = tag {
            self.record_tag(&ImageReference { repository: pin.repository.clone(), tag }, &pin.digest);
        }
        self.retry_pulling(&pin);
    }

    fn record_tag(&mut self, image: &ImageReference, digest: &str) {
        let address = image.address();
        let previous = self.store.get(&address).map_or_else(|| json!({}), |stored| stored.object.clone());
        if previous["digest"] == digest {
            return;
        }
        // Neither step refuses the names in a reference, which were checked when it was parsed.
        let Ok(mut resource) = self.ensure_org(&address.org).and_then(|()| self.prepare(&address, previous)) else {
            return;
        };
        set(&mut resource.object, "repository", image.repository.name.as_str());
        set(&mut resource.object, "tag", image.tag.as_str());
        set(&mut resource.object, "digest", digest);
        self.commit(&address, resource);
    }
}

/// Searches at every depth, since an image may be in a workload, a patch or a command.
fn collect_pins(value: &Value, org: &str, pins: &mut HashSet<Pin>) {
    pins.extend(Pin::of(text(value).trim(), org));
    for child in items(value).iter().chain(fields(value).map(|(_, child)| child)) {
        collect_pins(child, org, pins);
    }
}
