//! The CustomResourceDefinition that a Blueprint keeps for its kind.

use aileron_manifest::json::{list, text};
use aileron_protocol::operator::ServedKind;
use serde_json::{Value, json};

use super::spec::Blueprint;
use crate::client::{self, Address};
use crate::context::ReconcileContext;
use crate::crds::own_kinds::{has_same_versions, of_instances};
use crate::meta::ObjectMeta;
use crate::status::Report;

/// On a CRD, the name of the Blueprint that it was made for. As a label it has no value, and lets the host find it.
const MADE_FOR: &str = "aileron.cpln.io/blueprint";

/// For a CRD that was made for a Blueprint, the name of that, and the kind. It is served even if the Blueprint is gone.
pub(crate) fn served_by(definition: &Value) -> Option<(String, ServedKind)> {
    let (blueprint, spec) = (ObjectMeta::of(definition).annotations[MADE_FOR].as_str()?, &definition["spec"]);
    let stored = list(&spec["versions"]).iter().find(|version| version["storage"] == true)?;
    let parts = [&spec["group"], &stored["name"], &spec["names"]["kind"], &spec["names"]["plural"]];
    let [group, version, kind, plural] = parts.map(|part| text(part).to_owned());
    Some((blueprint.to_owned(), ServedKind { group, version, kind, plural }))
}

pub(crate) fn instances_of(ServedKind { group, version, plural, .. }: &ServedKind) -> Address {
    Address::new(&format!("{group}/{version}"), plural, "", "")
}

impl ReconcileContext<'_> {
    /// A version that has been served stays, and so does the stored one: objects and owner references name them.
    pub async fn serve(&self, blueprint: &Blueprint, live: Option<Value>) -> Result<Value, Report> {
        let served = live.as_ref().and_then(served_by).map_or(blueprint.served(), |(_, served)| served);
        let earlier = live.iter().flat_map(|live| list(&live["spec"]["versions"]));
        let mut versions: Vec<String> = earlier.map(|version| text(&version["name"]).to_owned()).collect();
        for version in blueprint.versions() {
            if !versions.contains(&version) {
                versions.push(version);
            }
        }
        let definition = self.marked_as_own(of_instances(&served, &versions, &blueprint.served_schema()));
        match live.filter(|live| client::satisfies(live, &definition) && has_same_versions(live, &definition)) {
            Some(live) => Ok(live),
            None => client::apply(self.host, &instances_of(&served).own_definition(), &definition, "").await,
        }
    }

    /// Its instances have a controller only once it has the label, and that must not wait for a sound Blueprint.
    pub async fn label(&self, address: &Address, live: &Value) -> Result<(), Report> {
        if ObjectMeta::of(live).labels.get(MADE_FOR).is_none() {
            client::patch(self.host, address, live, json!({"metadata": {"labels": {MADE_FOR: ""}}})).await?;
        }
        Ok(())
    }

    /// Has the API server refuse new instances.
    pub async fn close(&self, served: &ServedKind, live: &Value) -> Result<(), Report> {
        let message = format!("the Blueprint {} is being deleted, and takes no new instance", self.meta().name);
        let rules = json!([{"rule": "oldSelf.hasValue()", "optionalOldSelf": true, "message": message}]);
        let mut definition = self.marked_as_own(of_instances(served, &[], &Value::Null));
        let mut versions = list(&live["spec"]["versions"]).to_vec();
        for version in &mut versions {
            version["schema"]["openAPIV3Schema"]["x-kubernetes-validations"] = rules.clone();
        }
        definition["spec"]["versions"] = versions.into();
        if !client::satisfies(live, &definition) {
            client::apply(self.host, &instances_of(served).own_definition(), &definition, "").await?;
        }
        Ok(())
    }

    fn marked_as_own(&self, mut definition: Value) -> Value {
        definition["metadata"]["annotations"][MADE_FOR] = self.meta().name.into();
        definition["metadata"]["labels"][MADE_FOR] = "".into();
        definition
    }
}
