//! Answers from the operator's own caches the reads that need not be the latest.

use aileron_runtime::wit::api::{Reply, Request, Response};
use aileron_runtime::wit::operator::Role;

use crate::operator::Operator;
use crate::store::{Key, Slot};

/// `None` leaves it to the API server, which alone can say that there is no such object.
pub fn answer(operator: &Operator, request: &Request) -> Option<Reply> {
    let parts: Vec<&str> = request.path.strip_suffix("?resourceVersion=0")?.split('/').collect();
    let json = match parts[..] {
        ["", "api", "v1", "namespaces", namespace, "configmaps", name]
            if namespace == operator.settings.lease_namespace =>
        {
            serde_json::to_string(&*operator.policies.config_maps.get(name)?).ok()?
        }
        ["", "api", "v1", "namespaces", namespace, plural, name] => {
            stored(operator, [namespace, plural, name], Slot::Object)?
        }
        ["", "apis", "cpln.io", "v1", "namespaces", namespace, plural, name] => {
            let is_status = operator.kinds.iter().any(|kind| kind.plural == plural && kind.role == Role::SecretStatus);
            stored(operator, [namespace, plural, name], if is_status { Slot::SecretStatus } else { Slot::Object })?
        }
        ["", "apis", "aileron.cpln.io", _, "providerconfigs"] => {
            format!(r#"{{"items": [{}]}}"#, operator.namespaces.providers().join(","))
        }
        _ => return None,
    };
    Some(Reply::Answered(Response { status: 200, body: json.into(), location: None }))
}

fn stored(operator: &Operator, [namespace, plural, name]: [&str; 3], slot: Slot) -> Option<String> {
    let kind = operator.kinds.iter().find(|kind| kind.plural == plural)?.clone();
    let key = Key { kind, namespace: namespace.into(), name: name.into() };
    Some(operator.store().get(&key)?.objects.get(slot)?.json.to_string())
}
