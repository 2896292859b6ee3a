//! The paths that only one kind has.

use serde_json::{Value, json};

use super::{Api, Reply};
use crate::address::{Address, Collection};
use crate::json::{items, set, text};
use crate::refusal::{Refusal, require};
use crate::{stamp, status};

impl Api {
    pub(super) fn deployments(&self, workload: &Address, location: Option<&str>) -> Result<Reply, Refusal> {
        let mut all = status::deployments(self.store.gvc_of(workload), workload, self.find(workload)?);
        for deployment in &mut all {
            self.jobs.add_executions(workload, deployment);
        }
        let path = format!("{workload}/deployment");
        let Some(location) = location else {
            let links = json!([{ "rel": "self", "href": path }]);
            return Ok(Reply::ok(json!({ "kind": "list", "itemKind": "deployment", "items": all, "links": links })));
        };
        let found = all.into_iter().find(|deployment| deployment["name"] == location);
        found.map(Reply::ok).ok_or_else(|| Refusal::NotFound(format!("{path}/{location}")))
    }

    /// The key itself is in this reply and is stored nowhere.
    pub(super) fn add_key(&mut self, address: &Address, body: &Value, dry_run: bool) -> Result<Reply, Refusal> {
        let mut account = self.prepare(address, self.find(address)?.object.clone())?;
        require(body["description"].is_string(), || "\"description\" is required".to_owned())?;
        let name = stamp::random_word(16);
        let mut key = json!({ "name": name, "description": body["description"], "created": stamp::timestamp() });
        if !dry_run {
            let keys: Value = items(&account.object["keys"]).iter().chain([&key]).cloned().collect();
            set(&mut account.object, "keys", keys);
            self.commit(address, account);
        }
        set(&mut key, "key", format!("{name}.{}", stamp::random_word(64)));
        Ok(Reply::ok(key))
    }

    /// Everyone who is invited joins at once, which is the only way for a user to exist here.
    pub(super) fn invite(&mut self, users: &Collection, body: &Value, dry_run: bool) -> Result<Reply, Refusal> {
        let emails = items(&body["emails"]);
        let is_email = |email: &Value| text(email).contains('@') && !text(email).contains(['/', '%', '?', '#']);
        require(!emails.is_empty() && emails.iter().all(is_email), || {
            "\"emails\" must be a list of email addresses".to_owned()
        })?;
        for address in emails.iter().map(|email| users.item(text(email))) {
            if !dry_run && self.store.get(&address).is_none() {
                self.commit(&address, self.prepare(&address, json!({}))?);
            }
        }
        let invitations: Value = emails.iter().map(|email| json!({ "email": email })).collect();
        Ok(Reply::ok(json!({ "invitations": invitations, "errors": [] })))
    }
}
