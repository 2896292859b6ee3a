//! The API without its transport. Time passes only through [`Api::advance`], so tests need not wait.

mod actions;
mod built_ins;
mod cloud_access;
mod delete;
mod images;
mod ip_sets;
mod jobs;
mod list;
mod logging;
mod obstacle;
mod patch;
mod query;
mod rollouts;
mod route;
mod secret_access;
#[cfg(test)]
mod tests;
mod timers;
mod write;

use std::collections::{BTreeMap, HashSet};
use std::time::{Instant, SystemTime};

use axum::http::{Method, StatusCode};
use serde_json::{Value, json};

use self::jobs::Jobs;
pub(crate) use self::list::empty_page;
use self::obstacle::Obstacle;
use self::route::Route;
pub(crate) use self::route::decode;
use self::timers::Timers;
use crate::address::Address;
use crate::guess::Alternative;
use crate::image::Pin;
use crate::json::set;
use crate::kind::Kind;
use crate::logs::Logs;
use crate::refusal::{Refusal, require};
use crate::registry::Registry;
use crate::store::{Resource, Store};
use crate::{Error, Options, status, update};

/// The services that `/discovery` lists but that are not simulated. A client that looks for one stays on loopback.
const SERVICES: [&str; 8] =
    ["audit", "billing", "billing-ng", "console", "hub", "k8s-crd-exporter", "metrics", "terraform-exporter"];

pub(crate) struct Request<'a> {
    pub method: &'a Method,
    pub path: &'a str,
    pub query: &'a str,
    pub body: &'a [u8],
}

pub(crate) struct Reply {
    pub status: StatusCode,
    pub location: Option<String>,
    pub body: Option<Value>,
}

pub(crate) struct Api {
    options: Options,
    url: String,
    store: Store,
    timers: Timers,
    jobs: Jobs,
    logs: Logs,
    registry: Registry,
    /// What a real registry had when it was last asked.
    remote_pins: HashSet<Pin>,
    now: Instant,
    /// An instant, and the time of day that it was.
    time_of_day: (Instant, SystemTime),
    /// Workloads whose deployments changed, until the status socket takes them.
    changed_workloads: Vec<Address>,
    /// Workloads whose incoming version cannot start.
    stalled: BTreeMap<Address, Obstacle>,
}

impl Request<'_> {
    pub(crate) fn is_dry_run(&self) -> bool {
        self.parameter("dryRun") == Some("true")
    }

    fn parameter(&self, name: &str) -> Option<&str> {
        self.query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    }

    pub(crate) fn decoded_parameter(&self, name: &str) -> Result<Option<String>, Refusal> {
        let invalid = || Refusal::Invalid(format!("\"{name}\" is not percent-encoded correctly"));
        self.parameter(name).map(|text| decode(&text.replace('+', " ")).ok_or_else(invalid)).transpose()
    }

    fn object(&self) -> Result<Value, Refusal> {
        let body: Value = serde_json::from_slice(self.body)
            .map_err(|error| Refusal::Invalid(format!("the body is not valid JSON: {error}")))?;
        require(body.is_object(), || "the body must be a JSON object".to_owned())?;
        Ok(body)
    }
}

impl Reply {
    fn ok(body: Value) -> Self {
        Self { body: Some(body), ..Self::empty(StatusCode::OK) }
    }

    fn empty(status: StatusCode) -> Self {
        Self { status, location: None, body: None }
    }
}

impl From<Refusal> for Reply {
    fn from(refusal: Refusal) -> Self {
        Self { body: Some(refusal.body()), ..Self::empty(refusal.status()) }
    }
}

impl Api {
    pub(crate) fn new(options: Options, url: String, now: Instant) -> Result<Self, Error> {
        if options.page_size == 0 {
            return Err(Error::EmptyPages);
        }
        update::check(&options)?;
        let (org, gvcs, images) = (options.org.clone(), options.gvcs.clone(), options.images.clone());
        let mut api = Self {
            options,
            url,
            store: Store::default(),
            timers: Timers::default(),
            jobs: Jobs::default(),
            logs: Logs::default(),
            registry: Registry::default(),
            remote_pins: HashSet::new(),
            now,
            time_of_day: (now, SystemTime::now()),
            changed_workloads: vec![],
            stalled: BTreeMap::new(),
        };
        api.ensure_org(&org).map_err(|_| Error::InvalidName(org.clone()))?;
        for gvc in gvcs {
            api.put(&Address::in_org(Kind::Gvc, &org, &gvc), json!({}), false).map_err(|_| Error::InvalidName(gvc))?;
        }
        for image in &images {
            api.add_image(image)?;
        }
        Ok(api)
    }

    pub(crate) fn handle(&mut self, request: &Request) -> Reply {
        self.dispatch(request).unwrap_or_else(Reply::from)
    }

    pub(crate) fn stored(&self, link: &str) -> Option<Value> {
        let Route::Item(address) = Route::parse(link)? else { return None };
        self.revealed(&address).ok()
    }

    pub(crate) fn links(&self) -> Vec<String> {
        let made_by_clients = self
            .store
            .all()
            .filter(|(address, resource)| !matches!(address.kind, Kind::Org | Kind::Image) && !resource.is_built_in());
        let mut links: Vec<_> = made_by_clients.map(|(address, _)| address.to_string()).collect();
        links.sort();
        links
    }

    pub(crate) fn take_changed_workloads(&mut self) -> Vec<Address> {
        std::mem::take(&mut self.changed_workloads)
    }

    fn dispatch(&mut self, request: &Request) -> Result<Reply, Refusal> {
        let route = Route::parse(request.path).ok_or_else(|| Refusal::NotFound(request.path.to_owned()))?;
        if let Some((org, gvc)) = route.scope() {
            self.ensure_org(org)?;
            if let Some(gvc) = gvc {
                self.find(&Address::in_org(Kind::Gvc, org, gvc))?;
            }
        }
        let dry_run = request.is_dry_run() && !self.options.chose(Alternative::StoreDryRun);
        match (request.method, route) {
            (&Method::GET, Route::Discovery) => Ok(Reply::ok(self.discovery())),
            (&Method::GET, Route::Collection(collection)) => self.list(&collection, request),
            (&Method::GET | &Method::POST, Route::Query(collection)) => self.query(&collection, request),
            (&Method::POST, Route::Collection(collection)) if !collection.spans_gvcs() => {
                let (address, body) = self.named_in(&collection, request.object()?)?;
                self.post(&address, body, dry_run)
            }
            (&Method::PUT, Route::Collection(collection)) if !collection.spans_gvcs() => {
                let (address, body) = self.named_in(&collection, request.object()?)?;
                self.put(&address, body, dry_run)
            }
            (&Method::GET, Route::Item(address)) => self.view(&address).map(Reply::ok),
            (&Method::PUT, Route::Item(address)) => self.put(&address, request.object()?, dry_run),
            (&Method::PATCH, Route::Item(address)) => self.patch(&address, request.object()?, dry_run),
            (&Method::DELETE, Route::Item(address)) => self.delete(&address, dry_run),
            (&Method::GET, Route::Reveal(address)) => self.revealed(&address).map(Reply::ok),
            (&Method::GET, Route::Deployments(address, location)) => self.deployments(&address, location.as_deref()),
            (&Method::GET, Route::Commands(address, None)) => self.commands(&address, request),
            (&Method::GET, Route::Commands(address, Some(id))) => self.command(&address, &id),
            (&Method::POST, Route::Commands(address, None)) => self.post_command(&address, &request.object()?, dry_run),
            (&Method::GET, Route::Logs { org }) => self.query_logs(&org, request),
            (&Method::POST, Route::AddKey(address)) => self.add_key(&address, &request.object()?, dry_run),
            (&Method::POST, Route::Invite(users)) => self.invite(&users, &request.object()?, dry_run),
            (method, _) => Err(Refusal::NotAllowed(format!("{method} is not allowed on {}", request.path))),
        }
    }

    fn find(&self, address: &Address) -> Result<&Resource, Refusal> {
        match self.store.get(address) {
            Some(resource) => Ok(resource),
            None if self.options.chose(Alternative::ForbidMissing) => {
                Err(Refusal::Forbidden(format!("access to {address}")))
            }
            None => Err(Refusal::NotFound(address.to_string())),
        }
    }

    /// The stored object that a long link names.
    fn linked(&self, link: &str) -> Option<(Address, &Value)> {
        let Route::Item(address) = Route::parse(link)? else { return None };
        let resource = self.store.get(&address)?;
        Some((address, &resource.object))
    }

    fn view(&self, address: &Address) -> Result<Value, Refusal> {
        Ok(status::view(&self.store, address, self.find(address)?))
    }

    fn revealed(&self, address: &Address) -> Result<Value, Refusal> {
        Ok(self.find(address)?.with_secret_data(self.view(address)?))
    }

    fn service_url(&self, service: &str) -> String {
        format!("{}/-not-simulated/{service}", self.url)
    }

    fn discovery(&self) -> Value {
        let mut endpoints: Value = SERVICES.into_iter().map(|service| (service, self.service_url(service))).collect();
        let registry = self.options.registry.map_or_else(|| self.url.clone(), |real| real.to_string());
        set(&mut endpoints, "logs", self.url.as_str());
        // Control Plane has the org in the host's name, which a loopback address cannot.
        set(&mut endpoints, "registry", format!("{registry}/{{org}}"));
        json!({ "endpoints": endpoints, "firebase": { "apiKey": "sandbox", "projectId": "sandbox" } })
    }
}
