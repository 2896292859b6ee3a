//! The throwaway resources that probes work on. Nothing else is ever written.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;

use aileron_manifest::digest::digest_of;
use aileron_manifest::tags;
use aileron_model::Object;
use aileron_model::kind::{Kind, Scope};
use aileron_model::link::ResourceId;
use aileron_protocol::Host;
use aileron_protocol::api::{Method, Request};
use aileron_protocol::report::{Check, CheckResult, Notice};
use aileron_reconcile::reconcile::{Answer, Api, Failure};
use serde_json::{Value, json};

use crate::check;

const CLEAN_UP_MS: u64 = 120_000;
const POLL_MS: u64 = 500;

pub type Result<T> = std::result::Result<T, Failure>;

pub struct Lab<'a> {
    pub api: Api<'a>,
    pub org: &'a str,
    /// What every name starts with. It is random, so no resource of the user's has it.
    pub prefix: String,
    count: Cell<u32>,
    gvc: RefCell<Option<String>>,
    /// In the order of their making. Each is noted before its request, whose reply may be lost.
    made: RefCell<Vec<ResourceId>>,
    /// Those that the token has been able to read.
    seen: RefCell<HashSet<ResourceId>>,
}

/// One of the lab's resources.
pub struct Specimen<'a> {
    api: Api<'a>,
    pub id: ResourceId,
    /// What it was created from.
    pub body: Value,
}

impl<'a> Lab<'a> {
    pub fn new(host: &'a Host, org: &'a str, seed: &[u8]) -> Lab<'a> {
        let prefix = format!("aileron-probe-{:.10}", digest_of(json!(seed)));
        let (api, (count, gvc, made, seen)) = (Api { is_interruptible: true, ..Api::new(host, 1) }, Default::default());
        Lab { api, org, prefix, count, gvc, made, seen }
    }

    pub fn announcement(&self) -> String {
        format!(
            "this creates, changes and then deletes resources named {}-*. No container runs. They are three GVCs with no \
             location, suspended workloads, identities, empty volume sets, groups with no member, policies that grant \
             nothing, secrets with made-up values, and a service account with no permission",
            self.prefix
        )
    }

    /// A kind that lives in a GVC goes in the lab's, which has no location.
    pub async fn make(&self, kind: &str, fields: Value) -> Result<Specimen<'a>> {
        let is_in_gvc = Kind::named(kind).is_some_and(|kind| kind.scope == Scope::Gvc);
        let gvc = if is_in_gvc { Some(self.gvc().await?) } else { None };
        self.make_named(kind, gvc, self.new_name(), fields).await
    }

    /// The name of the lab's GVC.
    pub async fn gvc(&self) -> Result<String> {
        if let Some(name) = self.gvc.borrow().clone() {
            return Ok(name);
        }
        let gvc = self.make_named("gvc", None, self.new_name(), json!({"spec": {}})).await?;
        Ok(self.gvc.borrow_mut().insert(gvc.id.name).clone())
    }

    pub fn new_name(&self) -> String {
        format!("{}-{}", self.prefix, self.count.replace(self.count.get() + 1))
    }

    /// `gvc` must be one of the lab's, unless `name` is.
    pub async fn make_named(
        &self,
        kind: &str,
        gvc: Option<String>,
        name: String,
        mut body: Value,
    ) -> Result<Specimen<'a>> {
        (body["kind"], body["name"]) = (kind.into(), name.as_str().into());
        let id =
            ResourceId { kind: Kind::named(kind).ok_or(Failure::NotCreatable)?, org: self.org.to_owned(), gvc, name };
        self.made.borrow_mut().push(id.clone());
        let answer = self.api.send(Request::new(Method::Post, id.collection_path(), Some(body.clone()))).await?;
        if (400..500).contains(&answer.status) && answer.status != 409 {
            self.made.borrow_mut().pop();
        }
        // A conflict is with our own first try.
        if answer.status != 409 {
            answer.accepted()?;
        }
        self.api.get(id.path()).await?.ok_or(Failure::Vanished)?;
        self.seen.borrow_mut().insert(id.clone());
        Ok(Specimen { api: self.api, id, body })
    }

    /// Also after an interrupt.
    pub async fn clean_up(&self) -> Check {
        let (api, mut left) = (Api::new(self.api.host, 1), self.made.take());
        let (count, deadline) = (left.len(), api.host.now() + CLEAN_UP_MS);
        left.reverse();
        let mut stuck = Vec::new();
        while !left.is_empty() && api.host.now() < deadline {
            for id in std::mem::take(&mut left) {
                let was_seen = self.seen.borrow().contains(&id);
                match remove(api, &id, was_seen).await {
                    Ok(true) => {}
                    Err(Failure::Refused { status: 401 | 403, .. }) => stuck.push(id),
                    _ => left.push(id),
                }
            }
            if !left.is_empty() {
                api.host
                    .tell(Notice::Waiting(("the clean-up".to_owned(), "some resources are still there".to_owned())));
                let due = api.host.now() + POLL_MS;
                api.host.until(|| due).await;
            }
        }
        let names: Vec<String> = stuck.iter().chain(&left).map(ToString::to_string).collect();
        if names.is_empty() {
            return check("clean-up", CheckResult::Ok, format!("all {count} resources are gone"));
        }
        check("clean-up", CheckResult::Failed, format!("delete these by hand: {}", names.join(", ")))
    }
}

/// One try. Whether it is gone.
async fn remove(api: Api<'_>, id: &ResourceId, was_seen: bool) -> Result<bool> {
    let answer = api.send(Request::get(id.path())).await?;
    if answer.is_not_found() {
        return Ok(true);
    }
    // A server may say 403 of what is not there, but also of what the token may create and not view.
    let is_hidden = answer.status == 403;
    if !is_hidden && answer.resource()?.is_some_and(|live| tags::is_protected(&live)) {
        api.send(Request::new(Method::Patch, id.path(), Some(json!({"tags": {"cpln/protected": null}})))).await?;
    }
    let answer = api.send(Request::new(Method::Delete, id.path(), None)).await?;
    if is_hidden && (answer.is_not_found() || was_seen && answer.status == 403) {
        return Ok(true);
    }
    // An earlier deletion may have ended between the two requests.
    if !is_hidden && answer.status == 403 && api.send(Request::get(id.path())).await?.status == 403 {
        return Ok(true);
    }
    answer.accepted().map(|_| false)
}

impl Specimen<'_> {
    /// With a secret's data.
    pub async fn read(&self) -> Result<Value> {
        let live: Option<Object> = self.api.send(Request::reveal(&self.id)).await?.resource()?;
        live.map(Value::from).ok_or(Failure::Vanished)
    }

    /// To its path with `suffix` added.
    pub async fn send(&self, method: Method, suffix: &str, body: Option<Value>) -> Result<Answer> {
        self.api.send(Request::new(method, self.id.path() + suffix, body)).await
    }

    /// A PUT of its first body, after `edit`.
    pub async fn put(&self, edit: impl FnOnce(&mut Value)) -> Result<Answer> {
        let mut body = self.body.clone();
        edit(&mut body);
        self.send(Method::Put, "", Some(body)).await
    }

    pub async fn patch(&self, patch: Value) -> Result<Answer> {
        self.send(Method::Patch, "", Some(patch)).await
    }

    pub async fn delete(&self) -> Result<Answer> {
        self.send(Method::Delete, "", None).await
    }
}
