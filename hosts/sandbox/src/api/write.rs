//! POST, PUT and PATCH.

use axum::http::StatusCode;
use serde_json::{Value, json};

use super::{Api, Reply, patch};
use crate::address::{Address, Collection};
use crate::admission::{admit, lengthen_links};
use crate::guess::Alternative;
use crate::json::{items, set, take, visit};
use crate::kind::Kind;
use crate::refusal::{Refusal, require};
use crate::store::Resource;
use crate::{Options, stamp, status, update};

impl Api {
    /// The address that a body written to a collection names.
    pub(super) fn named_in(&mut self, collection: &Collection, body: Value) -> Result<(Address, Value), Refusal> {
        let name = body["name"].as_str().ok_or_else(|| Refusal::Invalid("\"name\" is required".to_owned()))?;
        let address = collection.item(name);
        self.ensure_org(&address.org)?;
        Ok((address, body))
    }

    pub(super) fn post(&mut self, address: &Address, body: Value, dry_run: bool) -> Result<Reply, Refusal> {
        check_creatable(address, &body)?;
        if self.store.get(address).is_some() && !self.options.chose(Alternative::PostOverwrites) {
            return Err(Refusal::Conflict(format!("{address} already exists")));
        }
        self.put(address, body, dry_run)
    }

    pub(super) fn put(&mut self, address: &Address, mut body: Value, dry_run: bool) -> Result<Reply, Refusal> {
        let previous = self.store.get(address);
        match previous {
            Some(previous) => check_writable(address, previous, &body, &self.options)?,
            None => check_creatable(address, &body)?,
        }
        if let Some(previous) = previous {
            if update::merges(&self.options, address.kind) {
                update::merge(&mut body, &previous.with_secret_data(previous.object.clone()));
            } else if self.options.merge_tags {
                update::merge(&mut body, &json!({ "tags": previous.object["tags"] }));
            }
        }
        let is_new = previous.is_none();
        let resource = self.prepare(address, body)?;
        if dry_run {
            return Ok(self.preview(address, &resource));
        }
        self.commit(address, resource);
        let mut reply = Reply::empty(StatusCode::OK);
        if is_new {
            reply = Reply { location: Some(address.to_string()), ..Reply::empty(StatusCode::CREATED) };
        }
        if is_new && address.kind == Kind::Agent {
            reply.body = Some(self.agent_with_bootstrap_config(address)?);
        } else if self.options.chose(Alternative::PutReturnsObject) {
            reply.body = Some(self.view(address)?);
        }
        Ok(reply)
    }

    pub(super) fn patch(&mut self, address: &Address, mut changes: Value, dry_run: bool) -> Result<Reply, Refusal> {
        let previous = self.find(address)?;
        check_writable(address, previous, &changes, &self.options)?;
        // Stored links are long, and a directive that names one by its short form must still find it.
        lengthen_links(address, &mut changes, &self.options);
        let mut body = previous.with_secret_data(previous.object.clone());
        patch::apply(&mut body, &changes, &self.options)?;

        let resource = self.prepare(address, body)?;
        if dry_run {
            return Ok(self.preview(address, &resource));
        }
        self.commit(address, resource);
        self.view(address).map(Reply::ok)
    }

    /// The resource that writing `body` would store.
    pub(super) fn prepare(&self, address: &Address, body: Value) -> Result<Resource, Refusal> {
        let previous = self.store.get(address);
        let remaining_keys = body["keys"].clone();
        let mut object = admit(address, body, previous.map(|stored| &stored.object), &self.options)?;
        if address.kind == Kind::ServiceAccount && !self.options.chose(Alternative::KeepAccountKeys) {
            revoke_other_keys(&mut object, items(&remaining_keys));
        }
        let secret_data = if address.kind == Kind::Secret { take(&mut object, "data") } else { None };
        let rollout = previous.map(|stored| stored.rollout.clone()).unwrap_or_default();
        Ok(Resource { object, secret_data, rollout, departing: false })
    }

    pub(super) fn commit(&mut self, address: &Address, mut resource: Resource) {
        if self.is_skipped(address, &resource) {
            return;
        }
        match address.kind {
            Kind::Workload => {
                resource.rollout.begin(&resource.object, self.store.gvc_of(address));
                self.changed_workloads.push(address.clone());
            }
            Kind::Gvc => {
                let locations = status::locations(&resource.object);
                if self.store.get(address).is_some_and(|old| status::locations(&old.object) != locations) {
                    self.changed_workloads.extend(self.store.addresses(&address.children(Kind::Workload)));
                }
            }
            _ => {}
        }
        let bound = self.bound_ip_set(address);
        let is_new = self.store.get(address).is_none();
        self.store.insert(address.clone(), resource);
        self.unbind_if_released(bound);
        match address.kind {
            Kind::Workload => self.start(address),
            Kind::Identity => self.begin_cloud_access(address),
            Kind::CloudAccount if is_new => self.retry_cloud_access(address),
            _ => {}
        }
        self.retry_stalled(address);
    }

    /// Whether a write changes nothing, where that does not make a new version.
    fn is_skipped(&self, address: &Address, resource: &Resource) -> bool {
        if !self.options.chose(Alternative::BumpOnChange) {
            return false;
        }
        let Some(stored) = self.store.get(address) else { return false };
        let mut object = resource.object.clone();
        for field in ["version", "lastModified"] {
            set(&mut object, field, stored.object[field].clone());
        }
        object == stored.object && resource.secret_data == stored.secret_data
    }

    fn preview(&self, address: &Address, resource: &Resource) -> Reply {
        let resource = self.store.get(address).filter(|_| self.is_skipped(address, resource)).unwrap_or(resource);
        let mut object = status::view(&self.store, address, resource);
        // Clients of the real API cannot count on a dry run and a GET to agree on this field.
        take(&mut object, "gvc");
        Reply::ok(object)
    }

    fn agent_with_bootstrap_config(&self, address: &Address) -> Result<Value, Refusal> {
        let mut agent = self.view(address)?;
        let config = json!({
            "registrationToken": stamp::random_word(64),
            "agentId": agent["id"],
            "agentLink": address.to_string(),
            "hubEndpoint": self.service_url("hub"),
            "protocolVersion": "v2",
        });
        visit(&mut agent, "status", &mut |status| set(status, "bootstrapConfig", config.clone()));
        Ok(agent)
    }
}

fn check_creatable(address: &Address, body: &Value) -> Result<(), Refusal> {
    if address.kind.traits().creation.admits(body) {
        return Ok(());
    }
    Err(Refusal::NotAllowed(format!("{address} cannot be created through this API")))
}

fn check_writable(address: &Address, previous: &Resource, body: &Value, options: &Options) -> Result<(), Refusal> {
    if previous.departing {
        return Err(Refusal::Conflict(format!("{address} is being deleted")));
    }
    require(address.kind != Kind::Policy || !previous.is_built_in(), || {
        format!("{address} is built in and cannot be changed")
    })?;
    let version = &body["version"];
    if version.is_null() || options.chose(Alternative::IgnoreStaleVersion) {
        return Ok(());
    }
    require(version.is_u64(), || "\"version\" must be a whole number".to_owned())?;
    if *version != previous.version() {
        return Err(Refusal::Conflict(format!("{address} is at version {}, not {version}", previous.version())));
    }
    if !body["id"].is_null() && body["id"] != previous.object["id"] {
        return Err(Refusal::Conflict(format!("{address} has another id than the one given")));
    }
    Ok(())
}

/// A write can take keys from a service account, but only `-addKey` can give it one.
fn revoke_other_keys(account: &mut Value, remaining: &[Value]) {
    if let Some(keys) = account.get_mut("keys").and_then(Value::as_array_mut) {
        keys.retain(|key| remaining.iter().any(|kept| kept["name"] == key["name"]));
    }
}
