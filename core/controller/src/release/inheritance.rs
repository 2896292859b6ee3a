//! What an owner's annotations mean for its members. They must be on the members themselves, since Kubernetes deletes
//! those without asking when it deletes in the foreground, or deletes a namespace.

use aileron_manifest::crd_kinds::AILERON_API_VERSION;
use aileron_manifest::digest::digest_of;
use aileron_manifest::json::text;
use aileron_manifest::tags;
use aileron_model::Object;
use aileron_model::kind::Kind;
use aileron_protocol::Host;
use serde_json::{Value, json};

use super::inventory::{inventory_of, member_address};
use crate::blueprint;
use crate::client::{self, Address};
use crate::context::ReconcileContext;
use crate::meta::{MEMBER_OF, ObjectMeta, title};
use crate::status::Report;

/// For a member of this kind.
pub(super) fn inheritance(owner: &Value, kind: &str) -> Object {
    let is_passed_on = |key: &str| {
        tags::MODES.contains(&key)
            || tags::RESOURCE_POLICIES.contains(&key)
            || key == tags::REGENERATE && kind == "Release"
    };
    let mut marks = ObjectMeta::of(owner).annotations.as_object().cloned().unwrap_or_default();
    marks.retain(|key, _| is_passed_on(key));
    if Kind::named(kind).is_some_and(|kind| kind.stores_data) {
        let (key, value) =
            if deletes_data(owner) { (tags::DELETE_DATA, "true") } else { (tags::RESOURCE_POLICY, "keep") };
        marks.insert(key.to_owned(), value.into());
    }
    marks
}

fn deletes_data(owner: &Value) -> bool {
    owner["spec"]["deleteVolumeSets"] == true
}

/// What `status.inheritance` is once every member has its annotations.
fn digest(owner: &Value) -> String {
    let members = inventory_of(&owner["status"]);
    digest_of(
        members.iter().map(|member| json!([member.kind, member.name, inheritance(owner, &member.kind)])).collect(),
    )
}

impl ReconcileContext<'_> {
    /// It does not wait for a chart to render, and holds while the owner is paused or being deleted.
    pub async fn propagate_annotations(&mut self) -> Result<(), Report> {
        let digest = digest(&self.object);
        if self.status["inheritance"] != digest {
            for (member, address, live) in self.owned(self.inventory()).await? {
                let (uid, annotations) = (ObjectMeta::of(&live).uid, inheritance(&self.object, &member.kind));
                let metadata = json!({"name": member.name, "uid": uid, "annotations": annotations});
                let marks = json!({"apiVersion": live["apiVersion"], "kind": live["kind"], "metadata": metadata});
                // A field manager of their own lets these come and go by themselves.
                client::apply(self.host, &address, &marks, "&fieldManager=aileron-owner").await?;
            }
            self.status["inheritance"] = digest.into();
        }
        Ok(())
    }
}

/// The owner, if any, that has something to say which has yet to reach this copy of a Release's member. Kubernetes may
/// delete a member first, as when both `keep` and the delete come while the operator is down.
pub(crate) async fn awaited_owner(host: &Host, member: &Value) -> Result<Option<String>, Report> {
    let meta = ObjectMeta::of(member);
    let is_release = |owner: &&Value| owner["apiVersion"] == AILERON_API_VERSION && owner["kind"] == "Release";
    let Some(owner) = meta.owner_references.iter().find(is_release) else { return Ok(None) };
    let own_release = Address::new(AILERON_API_VERSION, "releases", meta.namespace, text(&owner["name"]));
    let is_behind = |owner: &Value| owner["status"]["inheritance"] != digest(owner);

    // From the top down, as the annotations go, so that none passes unseen between two reads.
    let mut release = client::get(host, &own_release).await?;
    if let Some(first_read) = &release
        && let Some(address) = address_of_instance(host, first_read).await?
    {
        if let Some(instance) = client::get(host, &address).await?
            && (is_behind(&instance) || deletes_data(first_read) && blueprint_keeps_data(host, &address).await?)
        {
            return Ok(Some(title(&instance)));
        }
        release = client::get(host, &own_release).await?;
    }
    let Some(address) = member_address(text(&member["kind"]), meta.namespace, meta.name) else { return Ok(None) };
    let is_late = release.as_ref().is_some_and(is_behind)
        || client::get(host, &address)
            .await?
            .is_none_or(|now| ObjectMeta::of(&now).resource_version != meta.resource_version);
    Ok(is_late.then(|| text(&meta.annotations[MEMBER_OF]).to_owned()))
}

/// That of the instance that a Release was made for.
async fn address_of_instance(host: &Host, release: &Value) -> Result<Option<Address>, Report> {
    let meta = ObjectMeta::of(release);
    let Some(owner) = meta.owner_references.iter().find(|_| meta.annotations.get(MEMBER_OF).is_some()) else {
        return Ok(None);
    };
    let [api_version, kind, name] = ["apiVersion", "kind", "name"].map(|key| text(&owner[key]));
    let plural = client::plural_of(host, api_version, kind).await?;
    Ok(plural.map(|plural| Address::new(api_version, &plural, meta.namespace, name)))
}

async fn blueprint_keeps_data(host: &Host, instance: &Address) -> Result<bool, Report> {
    let definition = client::get(host, &instance.own_definition()).await?;
    let Some((name, _)) = definition.as_ref().and_then(blueprint::served_by) else { return Ok(false) };
    let blueprint = client::get(host, &Address::new(AILERON_API_VERSION, "blueprints", "", &name)).await?;
    Ok(blueprint.is_some_and(|blueprint| !deletes_data(&blueprint)))
}
