//! An object and the objects that it owns: a Release and its resources, or an instance and its Release.

use aileron_manifest::crd_kinds::AILERON_API_VERSION;
use aileron_manifest::digest::digest_of;
use aileron_manifest::json::{list, text};
use aileron_manifest::read::read_object;
use aileron_manifest::resource::Resource;
use aileron_manifest::translate::{API_VERSION, names};
use aileron_manifest::wording::first_few;
use aileron_model::kind::Kind;
use aileron_model::link::ResourceId;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::cache::fingerprint;
use super::inheritance::inheritance;
use crate::blueprint::spec::RELEASE_NAME;
use crate::client::{self, Address, Age};
use crate::context::ReconcileContext;
use crate::meta::{MEMBER_OF, ObjectMeta, title};
use crate::status::{Report, event, invalid, ready_condition, stalled, waiting};

/// Of all that was applied. It shows that a field was removed, which the fields that remain cannot.
const APPLIED: &str = "members.aileron.cpln.io/digest";

/// One entry of `status.resources`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct InventoryEntry {
    pub kind: String,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
    #[serde(default)]
    pub ready: bool,
}

/// What came of applying members.
pub(crate) struct Applied {
    pub report: Report,
    /// Of their objects, once nothing is left to prune.
    pub fingerprint: Option<String>,
}

impl InventoryEntry {
    fn is(&self, other: &InventoryEntry) -> bool {
        (&self.kind, &self.name) == (&other.kind, &other.name)
    }

    fn address(&self, namespace: &str) -> Option<Address> {
        member_address(&self.kind, namespace, &self.name)
    }
}

pub(super) fn inventory_of(status: &Value) -> Vec<InventoryEntry> {
    list(&status["resources"]).iter().filter_map(|entry| InventoryEntry::deserialize(entry).ok()).collect()
}

pub(super) fn member_address(kind: &str, namespace: &str, name: &str) -> Option<Address> {
    let (api_version, plural) = match kind {
        "Secret" => ("v1", "secrets"),
        "Release" => (AILERON_API_VERSION, "releases"),
        kind => (API_VERSION, Kind::named(kind)?.crd_plural),
    };
    names::is_object_name(name).then(|| Address::new(api_version, plural, namespace, name))
}

impl ReconcileContext<'_> {
    pub fn inventory(&self) -> Vec<InventoryEntry> {
        inventory_of(&self.status)
    }

    /// Makes these its members, and deletes the others once these are all ready.
    pub async fn apply_members(&mut self, wanted: Vec<(Value, Option<String>)>) -> Result<Applied, Report> {
        let namespace = self.meta().namespace;
        let (mut members, mut writes, mut objects) = (Vec::new(), Vec::new(), Vec::new());
        for (object, link) in wanted {
            let (kind, name) = (text(&object["kind"]).to_owned(), ObjectMeta::of(&object).name.to_owned());
            let member = InventoryEntry { kind, name, link, ready: false };
            let Some(address) = member.address(namespace) else {
                return Err(invalid(format_args!("{:?} cannot name an object", member.name)));
            };
            let (object, live) = (self.marked(object), client::get(self.host, &address).await?);
            if let Some(live) = &live {
                self.claim(live, &member)?;
            }
            if live.as_ref().is_none_or(|live| !client::satisfies(live, &object) || additions(live, &object).is_some())
            {
                writes.push((members.len(), address, object));
            }
            objects.push(live.unwrap_or_default());
            members.push(member);
        }
        // If admission refuses one, none is changed.
        for (_, address, object) in &writes {
            client::apply(self.host, address, object, "&dryRun=All").await?;
        }
        let earlier = self.inventory();
        let mut stale = earlier.clone();
        stale.retain(|old| !members.iter().any(|member| member.is(old)));
        // The status names an object before it exists, so that no crash can lose track of one.
        if !members.iter().all(|member| earlier.iter().any(|old| old.is(member))) {
            self.status["resources"] = json!([&members[..], &stale].concat());
            self.report(&waiting("Progressing", "its objects are being created")).await?;
        }
        for (index, address, object) in &writes {
            let is_edited =
                ObjectMeta::of(&objects[*index]).annotations[APPLIED] == ObjectMeta::of(object).annotations[APPLIED];
            objects[*index] = client::apply(self.host, address, object, "").await?;
            // Applying leaves the fields that someone else has added.
            if let Some(removal) = additions(&objects[*index], object) {
                objects[*index] = client::patch(self.host, address, &objects[*index], removal).await?;
            }
            if is_edited {
                let InventoryEntry { kind, name, .. } = &members[*index];
                self.events.push(event(false, "DriftCorrected", format!("undid an edit of {kind} {name}")));
            }
        }

        let mut report = self.readiness(&mut members, &objects).await?.report;
        let stale = if report.is_settled() { self.prune(stale).await? } else { stale };
        if report.is_settled() && !stale.is_empty() {
            report = deleting(&stale);
        }
        let fingerprint = stale.is_empty().then(|| fingerprint(objects.iter()));
        self.status["resources"] = json!([members, stale].concat());
        Ok(Applied { report, fingerprint })
    }

    fn marked(&self, mut object: Value) -> Value {
        object["metadata"]["ownerReferences"] = json!([client::owner_reference(&self.object)]);
        for (key, value) in inheritance(&self.object, text(&object["kind"])) {
            object["metadata"]["annotations"][key] = value;
        }
        object["metadata"]["annotations"][MEMBER_OF] = title(&self.object).into();
        object["metadata"]["annotations"][APPLIED] = digest_of(object.clone()).into();
        object
    }

    fn claim(&self, live: &Value, InventoryEntry { kind, name, .. }: &InventoryEntry) -> Result<(), Report> {
        let meta = ObjectMeta::of(live);
        if meta.is_terminating() {
            Err(waiting("Progressing", format!("{kind} {name} is being deleted, and is created again after that")))
        } else if meta.is_member_of(&self.object) {
            Ok(())
        } else {
            let mut cause = format!("{kind} {name} exists, and is not {}'s", title(&self.object));
            if self.meta().annotations.get(MEMBER_OF).is_some() {
                cause += &format!("; create the instance again with the annotation `{RELEASE_NAME}: ANOTHER-NAME`");
            }
            Err(stalled("Conflict", cause))
        }
    }

    /// Those of `members` that exist and are its own, each with its object.
    pub async fn owned(&self, members: Vec<InventoryEntry>) -> Result<Vec<(InventoryEntry, Address, Value)>, Report> {
        self.owned_as_of(members, Age::Latest).await
    }

    pub(super) async fn owned_as_of(
        &self,
        members: Vec<InventoryEntry>,
        age: Age,
    ) -> Result<Vec<(InventoryEntry, Address, Value)>, Report> {
        let mut found = Vec::new();
        for member in members {
            let Some(address) = member.address(self.meta().namespace) else { continue };
            if let Some(live) = client::read(self.host, &address, age).await?
                && ObjectMeta::of(&live).is_owned_by(&self.meta())
            {
                found.push((member, address, live));
            }
        }
        Ok(found)
    }

    /// What its own object for this resource says, if that has synced and has not found another generated value live.
    pub async fn synced_member(&self, id: &ResourceId) -> Result<Option<Resource>, Report> {
        let named = self.inventory().into_iter().filter(|member| member.link == Some(id.path())).collect();
        let Some((member, _, object)) = self.owned(named).await?.pop() else { return Ok(None) };
        let holder =
            if member.kind == "Secret" { self.secret_status_of(&member, Age::Latest).await? } else { object.clone() };
        let resource = read_object(object.to_string().as_bytes(), &self.namespace_config.defaults(Some(id))).ok();
        let is_outdated = ready_condition(&holder["status"])["reason"] == "Redrawn";
        Ok(resource.filter(|_| holder["status"]["aileron"]["id"].is_string() && !is_outdated))
    }

    pub(super) async fn secret_status_of(&self, secret: &InventoryEntry, age: Age) -> Result<Value, Report> {
        let address = Address::new(API_VERSION, "secrets", self.meta().namespace, &secret.name);
        Ok(client::read(self.host, &address, age).await?.unwrap_or_default())
    }
}

/// A merge patch that removes what `live` has beyond `wanted`, if anything. Its metadata is for people and tools to add
/// to, and a Secret's type has a default.
fn additions(live: &Value, wanted: &Value) -> Option<Value> {
    let mut patch = client::correction(live, wanted)?;
    patch.retain(|key, _| {
        !["metadata", "status"].contains(&key.as_str()) && (live["kind"] != "Secret" || key == "data")
    });
    (!patch.is_empty()).then(|| patch.into())
}

pub(crate) fn deleting(members: &[InventoryEntry]) -> Report {
    let names: Vec<String> = members.iter().map(|member| format!("{} {}", member.kind, member.name)).collect();
    waiting("Deleting", format!("waiting for {} to go", first_few(&names)))
}
