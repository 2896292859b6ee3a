//! An identity's access to a cloud, which is set up after the write and can fail then.

use serde_json::{Value, json};

use super::Api;
use super::timers::Event;
use crate::address::{Address, Collection};
use crate::json::{fill, take, text};
use crate::kind::Kind;

/// The API's model has no status for `ngs`.
const PROVIDERS: [&str; 3] = ["aws", "gcp", "azure"];
/// A block that contains this cannot be set up.
const FAILING_TEXT: &str = "sandbox-fail";

impl Api {
    pub(super) fn begin_cloud_access(&mut self, address: &Address) {
        if let Some(status) = self.store.get_mut(address).and_then(|identity| identity.object.get_mut("status")) {
            for provider in PROVIDERS {
                take(status, provider);
            }
        }
        self.schedule(address, Event::ReportCloudAccess, self.options.ready_after);
    }

    /// Tries again for the identities that were waiting for a cloud account.
    pub(super) fn retry_cloud_access(&mut self, account: &Address) {
        let link = account.to_string();
        let identities = Collection { kind: Kind::Identity, org: Some(account.org.clone()), gvc: None };
        for address in self.store.addresses(&identities) {
            let identity = self.store.get(&address).map_or(&Value::Null, |identity| &identity.object);
            if PROVIDERS.iter().any(|provider| identity[provider]["cloudAccountLink"] == link) {
                self.begin_cloud_access(&address);
            }
        }
    }

    pub(super) fn report_cloud_access(&mut self, address: &Address) {
        let Some(identity) = self.store.get(address) else { return };
        let given = PROVIDERS.into_iter().filter(|provider| !identity.object[provider].is_null());
        let outcomes: Value = given.map(|provider| (provider, self.outcome(&identity.object[provider]))).collect();
        if let Some(identity) = self.store.get_mut(address) {
            fill(&mut identity.object, "status", &outcomes);
        }
    }

    fn outcome(&self, block: &Value) -> Value {
        let account = text(&block["cloudAccountLink"]);
        if self.linked(account).is_none() {
            return json!({ "usable": false, "lastError": format!("The cloud account {account} does not exist") });
        }
        if block.to_string().contains(FAILING_TEXT) {
            return json!({ "usable": false, "lastError": "The cloud provider refused the binding" });
        }
        json!({ "usable": true })
    }
}
