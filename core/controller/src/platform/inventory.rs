//! An object and the objects that it owns: a Release and its resources, or an instance and its Release.

use aileron_model::Object;
use aileron_model::kind::Kind;
use aileron_model::link::ResourceId;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::cluster::{self, Address};
use super::{Ending, ReconcileContext, stalled, waiting};
use crate::operate::FINALIZER;
use crate::operate::status::{Report, State, ready_condition};
use aileron_manifest::digest::digest_of;
use aileron_manifest::json::{list, text};
use aileron_manifest::read::read_object;
use aileron_manifest::resource::Resource;
use aileron_manifest::tags;
use aileron_manifest::translate::{API_VERSION, names};
use aileron_manifest::wording::first_few;

/// `KIND/NAME` of the owner. It outlasts the owner reference, so that a new owner of that name can take the object on.
pub const MEMBER_OF: &str = "members.aileron.cpln.io/owner";
/// Of all that was applied. It shows that a field was removed, which the fields that remain cannot.
const APPLIED: &str = "members.aileron.cpln.io/digest";

/// One entry of `status.resources`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct InventoryEntry {
    pub kind: String,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    link: Option<String>,
    #[serde(default)]
    ready: bool,
}

pub(super) fn is_kept(object: &Value) -> bool {
    tags::RESOURCE_POLICIES.iter().any(|key| object["metadata"]["annotations"][key] == "keep")
}

/// A `keep` with a slip in it must neither pass for one nor be ignored.
pub(super) fn check_directives(object: &Value) -> Result<(), Report> {
    let marks = Object::from_iter([("tags".to_owned(), object["metadata"]["annotations"].clone())]);
    tags::is_kept(&marks)
        .and_then(|_| tags::refuse_unknown_directives(&marks))
        .map_err(|error| stalled("Invalid", error))
}

impl InventoryEntry {
    fn is(&self, other: &InventoryEntry) -> bool {
        (&self.kind, &self.name) == (&other.kind, &other.name)
    }

    fn address(&self, namespace: &str) -> Option<Address> {
        let (api_version, plural) = match self.kind.as_str() {
            "Secret" => ("v1", "secrets"),
            "Release" => (aileron_manifest::crd_kinds::AILERON_API_VERSION, "releases"),
            kind => (API_VERSION, Kind::named(kind)?.crd_plural),
        };
        names::is_object_name(&self.name).then(|| Address::new(api_version, plural, namespace, &self.name))
    }
}

impl ReconcileContext<'_> {
    pub(super) fn inventory(&self) -> Vec<InventoryEntry> {
        list(&self.status["resources"]).iter().filter_map(|it| InventoryEntry::deserialize(it).ok()).collect()
    }

    /// Makes these its members, and deletes the others once these are all ready.
    pub(super) async fn provide_for(&mut self, wanted: Vec<(Value, Option<String>)>) -> Result<Report, Report> {
        let (mut members, mut writes, mut objects) = (Vec::new(), Vec::new(), Vec::new());
        for (object, link) in wanted {
            let (kind, name) = (text(&object["kind"]).to_owned(), text(&object["metadata"]["name"]).to_owned());
            let member = InventoryEntry { kind, name, link, ready: false };
            let address = member
                .address(self.namespace())
                .ok_or_else(|| stalled("Invalid", format_args!("{:?} cannot name an object", member.name)))?;
            let (object, live) = (self.marked(object), cluster::get(self.host, &address).await?);
            if let Some(live) = &live {
                self.claim(live, &member)?;
            }
            writes.extend(live.as_ref().is_none_or(|live| !cluster::satisfies(live, &object)).then_some((
                members.len(),
                address,
                object,
            )));
            objects.push(live.unwrap_or_default());
            members.push(member);
        }
        // If admission refuses one, none is changed.
        for (_, address, object) in &writes {
            cluster::apply(self.host, address, object, true).await?;
        }
        let (earlier, is_wanted) =
            (self.inventory(), |old: &InventoryEntry| members.iter().any(|member| member.is(old)));
        let leavers: Vec<InventoryEntry> = earlier.iter().filter(|old| !is_wanted(old)).cloned().collect();
        // The status names an object before it exists, so that no crash can lose track of one.
        if !members.iter().all(|member| earlier.iter().any(|old| old.is(member))) {
            self.status["resources"] = json!([&members[..], &leavers].concat());
            self.report(&Report::new(
                State::Waiting { after_ms: None },
                "Progressing",
                "its objects are being created",
            ))
            .await?;
        }
        for (index, address, object) in &writes {
            objects[*index] = cluster::apply(self.host, address, object, false).await?;
        }

        let mut reports = Vec::new();
        for (member, object) in members.iter_mut().zip(objects) {
            let trouble = self.trouble_of(member, object).await?;
            member.ready = trouble.is_none();
            reports.extend(trouble);
        }
        let leavers = if reports.is_empty() { self.prune(leavers).await? } else { leavers };
        reports.extend((!leavers.is_empty()).then(|| deleting(&leavers)));
        self.status["resources"] = json!([members, leavers].concat());
        let worst = reports.into_iter().min_by_key(|report| !report.is_trouble());
        Ok(worst.unwrap_or_else(|| Report::new(State::Ready, "Synced", "every resource is ready")))
    }

    fn title(&self) -> String {
        format!("{}/{}", text(&self.object["kind"]), self.name())
    }

    fn marked(&self, mut object: Value) -> Value {
        object["metadata"]["ownerReferences"] = json!([cluster::owner_reference(&self.object)]);
        for (key, value) in self.inheritance(text(&object["kind"])) {
            object["metadata"]["annotations"][key] = value;
        }
        object["metadata"]["annotations"][MEMBER_OF] = self.title().into();
        object["metadata"]["annotations"][APPLIED] = digest_of(object.clone()).into();
        object
    }

    fn claim(&self, live: &Value, InventoryEntry { kind, name, .. }: &InventoryEntry) -> Result<(), Report> {
        let metadata = &live["metadata"];
        let was_left_for_us =
            list(&metadata["ownerReferences"]).is_empty() && metadata["annotations"][MEMBER_OF] == self.title();
        if metadata["deletionTimestamp"].is_string() {
            Err(waiting("Progressing", format!("{kind} {name} is being deleted, and is created again after that")))
        } else if cluster::is_controlled_by(live, &self.object) || was_left_for_us {
            Ok(())
        } else {
            Err(stalled("Conflict", format_args!("{kind} {name} exists, and is not {}'s", self.title())))
        }
    }

    /// Why a member is not ready.
    async fn trouble_of(&self, member: &InventoryEntry, object: Value) -> Result<Option<Report>, Report> {
        let version = object["metadata"]["resourceVersion"].as_str().and_then(|it| it.parse::<u64>().ok());
        let (holder, is_current) = match member.kind.as_str() {
            "Secret" if member.link.is_none() => return Ok(None),
            "Secret" => {
                let secret_status = self.secret_status_of(member).await?;
                let is_current = secret_status["status"]["operator"]["lastProcessedGeneration"].as_u64() >= version;
                (secret_status, is_current)
            }
            _ => (object.clone(), object["status"]["observedGeneration"] == object["metadata"]["generation"]),
        };
        let (status, about) = (&holder["status"], |words: &str| format!("{} {}: {words}", member.kind, member.name));
        let ready = ready_condition(status);
        let is_stalled = list(&status["conditions"]).iter().any(|it| it["type"] == "Stalled");
        let (state, reason) = match () {
            () if !is_current => {
                return Ok(Some(Report::new(
                    State::Waiting { after_ms: None },
                    "Progressing",
                    about("it is not reconciled yet"),
                )));
            }
            () if ready["status"] == "True" => return Ok(None),
            () if is_stalled => (State::Blocked { stalled: true }, "ResourceStalled"),
            () if status["phase"] == "Unhealthy" => (State::Unhealthy, "Unhealthy"),
            () => (State::Waiting { after_ms: None }, "Progressing"),
        };
        Ok(Some(Report::new(state, reason, about(text(&ready["message"])))))
    }

    /// Those of `members` that exist and are its own, each with its object.
    pub(super) async fn own(
        &self,
        members: Vec<InventoryEntry>,
    ) -> Result<Vec<(InventoryEntry, Address, Value)>, Report> {
        let mut found = Vec::new();
        for member in members {
            let Some(address) = member.address(self.namespace()) else { continue };
            let live =
                cluster::get(self.host, &address).await?.filter(|live| cluster::is_controlled_by(live, &self.object));
            found.extend(live.map(|live| (member, address, live)));
        }
        Ok(found)
    }

    /// What its own object for this resource says, if that has synced and has not found another generated value live.
    pub(super) async fn synced_member(&self, id: &ResourceId) -> Result<Option<Resource>, Report> {
        let named = self.inventory().into_iter().filter(|member| member.link == Some(id.path())).collect();
        let Some((member, _, object)) = self.own(named).await?.pop() else { return Ok(None) };
        let holder = if member.kind == "Secret" { self.secret_status_of(&member).await? } else { object.clone() };
        let resource = read_object(object.to_string().as_bytes(), &self.namespace_config.defaults(Some(id))).ok();
        let is_outdated = ready_condition(&holder["status"])["reason"] == "Redrawn";
        Ok(resource.filter(|_| holder["status"]["aileron"]["id"].is_string() && !is_outdated))
    }

    async fn secret_status_of(&self, secret: &InventoryEntry) -> Result<Value, Report> {
        let address = Address::new(API_VERSION, "secrets", self.namespace(), &secret.name);
        Ok(cluster::get(self.host, &address).await?.unwrap_or_default())
    }

    /// Deletes them, and gives those that were still there.
    async fn prune(&self, members: Vec<InventoryEntry>) -> Result<Vec<InventoryEntry>, Report> {
        let mut left = Vec::new();
        for (member, address, live) in self.own(members).await? {
            if !live["metadata"]["deletionTimestamp"].is_string() {
                cluster::delete(self.host, &address, &live).await?;
            }
            left.push(member);
        }
        Ok(left)
    }

    /// Deletes its members and waits for them or, where nobody asked for that, lets them live on. It is `true` if
    /// they are gone.
    pub(super) async fn part_with_members(&self) -> Result<bool, Report> {
        let definition = self.address().own_definition();
        // Removing a CRD, as people do to upgrade, deletes every object of its kind. That is no wish to delete data.
        let is_kind_going = cluster::get(self.host, &definition)
            .await?
            .is_none_or(|it| it["metadata"]["deletionTimestamp"].is_string());
        let is_orphaning = list(&self.object["metadata"]["finalizers"]).iter().any(|it| it == "orphan");
        if is_kind_going || is_orphaning || is_kept(&self.object) {
            for (_, address, live) in self.own(self.inventory()).await? {
                cluster::patch_metadata(self.host, &address, &live, json!({"ownerReferences": null})).await?;
            }
            return Ok(false);
        }
        match self.prune(self.inventory()).await? {
            left if left.is_empty() => Ok(true),
            left => Err(deleting(&left)),
        }
    }

    pub(super) async fn depart(&mut self) -> Result<Ending, Report> {
        self.set_finalizer(FINALIZER, false).await.map(|()| Ending::Silence(None))
    }
}

fn deleting(members: &[InventoryEntry]) -> Report {
    let names: Vec<String> = members.iter().map(|it| format!("{} {}", it.kind, it.name)).collect();
    Report::new(State::Waiting { after_ms: None }, "Deleting", format!("waiting for {} to go", first_few(&names)))
}
