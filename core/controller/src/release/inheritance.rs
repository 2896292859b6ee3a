//! What an owner's annotations mean for its members. They must be on the members themselves, since Kubernetes deletes
//! those without asking when it deletes in the foreground, or deletes a namespace.

use aileron_manifest::digest::digest_of;
use aileron_manifest::tags;
use aileron_model::Object;
use aileron_model::kind::Kind;
use serde_json::json;

use crate::client;
use crate::context::ReconcileContext;
use crate::meta::ObjectMeta;
use crate::status::Report;

impl ReconcileContext<'_> {
    /// For a member of this kind.
    pub fn inheritance(&self, kind: &str) -> Object {
        let is_passed_on = |key: &str| {
            tags::MODES.contains(&key)
                || tags::RESOURCE_POLICIES.contains(&key)
                || key == tags::REGENERATE && kind == "Release"
        };
        let mut marks = self.meta().annotations.as_object().cloned().unwrap_or_default();
        marks.retain(|key, _| is_passed_on(key));
        if Kind::named(kind).is_some_and(|kind| kind.stores_data) {
            let deletes_data = self.object["spec"]["deleteVolumeSets"] == true;
            let (key, value) = if deletes_data { (tags::DELETE_DATA, "true") } else { (tags::RESOURCE_POLICY, "keep") };
            marks.insert(key.to_owned(), value.into());
        }
        marks
    }

    /// It does not wait for a chart to render, and holds while the owner is paused or being deleted.
    pub async fn propagate_annotations(&mut self) -> Result<(), Report> {
        let members = self.inventory();
        let digest = digest_of(
            members.iter().map(|member| json!([member.kind, member.name, self.inheritance(&member.kind)])).collect(),
        );
        if self.status["inheritance"] != digest {
            for (member, address, live) in self.owned(members).await? {
                let (uid, annotations) = (ObjectMeta::of(&live).uid, self.inheritance(&member.kind));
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
