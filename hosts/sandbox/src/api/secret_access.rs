//! Whether a workload can read the secrets that it names.

use std::collections::{BTreeSet, HashSet};

use serde_json::Value;

use super::Api;
use super::obstacle::Obstacle;
use super::query::Query;
use crate::address::{Address, Collection};
use crate::json::{at, items, text};
use crate::kind::Kind;

/// `reveal`, and the permissions that imply it.
const REVEALING: [&str; 3] = ["reveal", "edit", "manage"];

impl Api {
    pub(super) fn unreadable_secret(&self, address: &Address, workload: &Value) -> Option<Obstacle> {
        let identity = text(at(workload, "spec.identityLink")).to_owned();
        let policies = Collection { kind: Kind::Policy, org: Some(address.org.clone()), gvc: None };
        for name in secret_names(workload, self.store.gvc_of(address)) {
            let secret = Address::in_org(Kind::Secret, &address.org, name);
            if self.store.get(&secret).is_none() {
                return Some(Obstacle::MissingSecret { secret });
            }
            if identity.is_empty() {
                return Some(Obstacle::NoIdentity { secret });
            }
            if self.linked(&identity).is_none() {
                return Some(Obstacle::MissingIdentity { secret, identity });
            }
            if !self.store.members(&policies, None).any(|(_, policy)| self.grants(&policy.object, &identity, &secret)) {
                return Some(Obstacle::NotGranted { secret, identity });
            }
        }
        None
    }

    /// The data of the secrets that a workload names, by name.
    pub(super) fn secrets_of(&self, address: &Address, workload: &Value) -> Value {
        let data = |name| self.store.get(&Address::in_org(Kind::Secret, &address.org, name))?.secret_data.clone();
        let names = secret_names(workload, self.store.gvc_of(address));
        names.into_iter().filter_map(|name| Some((name, data(name)?))).collect()
    }

    /// A cheap test that spares most writes a search of every policy for every stalled workload.
    pub(super) fn may_remove(&self, written: &Address, workload: &Address, obstacle: &Obstacle) -> bool {
        match (written.kind, obstacle) {
            _ if written.org != workload.org => false,
            (Kind::Gvc, _) => workload.gvc.as_ref() == Some(&written.name),
            (Kind::Secret, Obstacle::MissingSecret { secret } | Obstacle::NotGranted { secret, .. }) => {
                written == secret
            }
            (Kind::Identity, Obstacle::MissingIdentity { identity, .. }) => *identity == written.to_string(),
            (Kind::Group, Obstacle::NotGranted { identity, .. }) => self.includes(&written.to_string(), identity),
            (Kind::Policy, Obstacle::NotGranted { secret, identity }) => {
                self.store.get(written).is_some_and(|policy| self.grants(&policy.object, identity, secret))
            }
            _ => false,
        }
    }

    fn grants(&self, policy: &Value, identity: &str, secret: &Address) -> bool {
        let reveals = |binding: &Value| {
            items(&binding["permissions"]).iter().any(|permission| REVEALING.contains(&text(permission)))
                && items(&binding["principalLinks"]).iter().any(|principal| self.includes(text(principal), identity))
        };
        policy["targetKind"] == "secret"
            && items(&policy["bindings"]).iter().any(reveals)
            && self.covers(policy, secret)
    }

    /// Whether a principal is the identity, or a group with it as a member.
    fn includes(&self, principal: &str, identity: &str) -> bool {
        if principal == identity {
            return true;
        }
        let group = if principal.contains("/group/") { self.linked(principal) } else { None };
        group.is_some_and(|(_, group)| items(&group["memberLinks"]).iter().any(|member| member == identity))
    }

    fn covers(&self, policy: &Value, secret: &Address) -> bool {
        if policy["target"] == "all" || items(&policy["targetLinks"]).contains(&secret.to_string().into()) {
            return true;
        }
        let query = &policy["targetQuery"];
        let Some(secret) = self.store.get(secret) else { return false };
        !query.is_null() && Query::parse(query, &self.options).is_ok_and(|query| query.selects(&secret.object))
    }
}

fn secret_names<'a>(workload: &'a Value, gvc: &'a Value) -> BTreeSet<&'a str> {
    let mut names = BTreeSet::new();
    for container in items(at(workload, "spec.containers")) {
        let mut own_variables = HashSet::new();
        for variable in items(&container["env"]) {
            own_variables.insert(text(&variable["name"]));
            names.extend(secret_name(&variable["value"]));
        }
        for variable in items(at(gvc, "spec.env")) {
            if container["inheritEnv"] == true && !own_variables.contains(text(&variable["name"])) {
                names.extend(secret_name(&variable["value"]));
            }
        }
        for volume in items(&container["volumes"]) {
            names.extend(secret_name(&volume["uri"]));
        }
        for source in items(&container["envFrom"]) {
            names.extend(at(source, "secretRef.name").as_str());
        }
    }
    names
}

/// The name in `cpln://secret/NAME.KEY`.
fn secret_name(reference: &Value) -> Option<&str> {
    text(reference).strip_prefix("cpln://secret/")?.split(['.', '/', '?']).next()
}
