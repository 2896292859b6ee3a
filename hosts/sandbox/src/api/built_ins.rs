//! What every org starts with.

use serde_json::{Value, json};

use super::Api;
use crate::address::Address;
use crate::json::set;
use crate::kind::Kind;
use crate::refusal::Refusal;

/// Provider, region, city, country and continent.
const LOCATIONS: [[&str; 5]; 6] = [
    ["aws", "eu-central-1", "Frankfurt", "Germany", "Europe"],
    ["aws", "us-east-1", "Ashburn", "USA", "North America"],
    ["aws", "us-east-2", "Columbus", "USA", "North America"],
    ["aws", "us-west-2", "Boardman", "USA", "North America"],
    ["azure", "eastus2", "Boydton", "USA", "North America"],
    ["gcp", "us-east1", "Moncks Corner", "USA", "North America"],
];

/// Each group, and the permission that its policies give it.
const GROUPS: [(&str, &str); 2] = [("superusers", "manage"), ("viewers", "view")];
const KINDS_WITH_POLICIES: [Kind; 4] = [Kind::Gvc, Kind::Org, Kind::Secret, Kind::Workload];

impl Api {
    pub(super) fn ensure_org(&mut self, org: &str) -> Result<(), Refusal> {
        let address = Address::of_org(org);
        if self.store.get(&address).is_some() {
            return Ok(());
        }
        self.commit(&address, self.prepare(&address, json!({ "spec": {} }))?);
        for (kind, name, body) in built_ins() {
            let address = Address::in_org(kind, org, &name);
            let mut resource = self.prepare(&address, body)?;
            set(&mut resource.object, "origin", "builtin");
            self.commit(&address, resource);
        }
        Ok(())
    }
}

fn built_ins() -> Vec<(Kind, String, Value)> {
    let mut all = vec![(Kind::AuditContext, "cpln".to_owned(), json!({}))];
    for [provider, region, city, country, continent] in LOCATIONS {
        let tags = json!({ "cpln/city": city, "cpln/country": country, "cpln/continent": continent });
        let body = json!({ "tags": tags, "provider": provider, "region": region, "spec": { "enabled": true } });
        all.push((Kind::Location, format!("{provider}-{region}"), body));
    }
    for (group, permission) in GROUPS {
        all.push((Kind::Group, group.to_owned(), json!({ "memberLinks": [] })));
        for target in KINDS_WITH_POLICIES.map(Kind::name) {
            let binding = json!({ "permissions": [permission], "principalLinks": [format!("//group/{group}")] });
            let body = json!({ "targetKind": target, "target": "all", "bindings": [binding] });
            all.push((Kind::Policy, format!("{group}-{target}"), body));
        }
    }
    all
}
