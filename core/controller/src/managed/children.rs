//! The read-only objects that show a workload's deployments and a volume set's volumes, as a tree under their parent.

use aileron_manifest::digest::digest_of;
use aileron_manifest::json::{list, text};
use aileron_manifest::translate::names::legal;
use aileron_model::Object;
use aileron_protocol::operator::Child;
use serde_json::{Value, json};

use super::object::ManagedObject;
use crate::upstream;

/// Parents come before their children. A child's name is its own, a dot, and its parent's, as upstream has it.
struct Tree<'a> {
    root: &'a str,
    org: &'a str,
    children: Vec<Child>,
}

pub(crate) fn of_workload(managed: &ManagedObject, org: &str, deployments: &[Value]) -> Vec<Child> {
    let mut tree = Tree::under(managed, org);
    let ready_or_pending = |item: &Value| if item["ready"] == true { "Ready" } else { "Pending" };
    for deployment in deployments {
        let versions = list(&deployment["status"]["versions"]);
        let phase = match versions.iter().filter(|version| version["ready"] == true).count() {
            0 if deployment["status"]["ready"] != true => "Unhealthy",
            ready if ready < versions.len() => "Pending",
            _ => "Ready",
        };
        let Some(parent) = tree.add("deployment", text(&deployment["name"]), None, deployment, phase) else { continue };
        let versions = versions.iter().map(|version| {
            let name =
                version["name"].as_str().map_or_else(|| format!("version-{}", version["workload"]), str::to_owned);
            ("deploymentversion", name, version, ready_or_pending(version))
        });
        let runs = list(&deployment["status"]["jobExecutions"]).iter().map(|run| {
            let has_failed = matches!(text(&run["status"]), "failed" | "invalid" | "removed");
            ("jobexecutionstatus", text(&run["name"]).to_owned(), run, if has_failed { "Pending" } else { "Ready" })
        });
        for (kind, name, item, phase) in versions.chain(runs) {
            let Some(holder) = tree.add(kind, &name, Some(parent), item, phase) else { continue };
            for (name, container) in item["containers"].as_object().into_iter().flatten() {
                tree.add("containerstatus", name, Some(holder), container, ready_or_pending(container));
            }
        }
    }
    tree.children
}

pub(crate) fn of_volume_set(managed: &ManagedObject, org: &str, status: &Value) -> Vec<Child> {
    let mut tree = Tree::under(managed, org);
    for location in list(&status["locations"]) {
        let Some(parent) = tree.add("volumesetstatuslocation", text(&location["name"]), None, location, "Ready") else {
            continue;
        };
        for volume in list(&location["volumes"]) {
            let phase = match text(&volume["lifecycle"]) {
                "bound" => "Ready",
                "unused" => "Suspended",
                _ => "Pending",
            };
            tree.add("persistentvolumestatus", &format!("volume-{}", volume["index"]), Some(parent), volume, phase);
        }
    }
    tree.children
}

impl<'a> Tree<'a> {
    fn under(managed: &'a ManagedObject, org: &'a str) -> Tree<'a> {
        Tree { root: managed.meta().name, org, children: Vec::new() }
    }

    /// The new child's index, or `None` if its name is taken.
    fn add(&mut self, kind: &str, name: &str, parent: Option<usize>, item: &Value, phase: &str) -> Option<usize> {
        let name = format!("{name}.{}", parent.map_or(self.root, |index| &self.children[index].name));
        let name = legal(&name, &name);
        if self.children.iter().any(|child| child.kind == kind && child.name == name) {
            return None;
        }
        let mut fields = item.as_object().cloned().unwrap_or_default();
        let mut status = match fields.shift_remove("status") {
            Some(Value::Object(status)) => status,
            // A run's status is a word.
            word => Object::from_iter(word.map(|word| ("status".to_owned(), word))),
        };
        status.shift_remove("internal");
        fields.retain(|key, _| !matches!(key.as_str(), "apiVersion" | "kind" | "metadata" | "lastModified" | "links"));
        fields.insert("org".to_owned(), self.org.into());

        let message = text(status.get("message").or(fields.get("message")).unwrap_or(&Value::Null)).to_owned();
        let is_ready = if matches!(phase, "Ready" | "Suspended") { "True" } else { "False" };
        let (fields, mut status) = (Value::from(fields), Value::from(status));
        status["phase"] = phase.into();
        status["conditions"] = json!([{"type": "Ready", "status": is_ready, "reason": phase, "message": message}]);
        status[upstream::STATUS_KEY] = upstream::child_status_fields(&message);
        let digest = digest_of(json!([fields, status]));
        status["aileron"] = json!({"formatVersion": 1, "digest": digest});
        let (fields, status, parent) = (fields.to_string(), status.to_string(), parent.map(|index| index as u32));
        self.children.push(Child { kind: kind.to_owned(), name, parent, fields, status, digest });
        Some(self.children.len() - 1)
    }
}
