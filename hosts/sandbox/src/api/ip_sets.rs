//! An IP set is bound while it and a workload or a GVC link to each other, and takes a while to unbind.

use serde_json::Value;

use super::Api;
use super::timers::Event;
use crate::address::Address;
use crate::json::{at, text};
use crate::kind::Kind;
use crate::refusal::{Refusal, require};

impl Api {
    /// The IP set of the binding that has this resource at either end.
    pub(super) fn bound_ip_set(&self, address: &Address) -> Option<Address> {
        let link = partner(address.kind, &self.store.get(address)?.object)?;
        let (other, object) = self.linked(link)?;
        if partner(other.kind, object)? != address.to_string() {
            return None;
        }
        [address.clone(), other].into_iter().find(|end| end.kind == Kind::IpSet)
    }

    /// Takes what [`Self::bound_ip_set`] gave before a change.
    pub(super) fn unbind_if_released(&mut self, bound: Option<Address>) {
        if let Some(ip_set) = bound
            && self.bound_ip_set(&ip_set).is_none()
        {
            self.schedule(&ip_set, Event::Unbind, self.options.delete_after);
        }
    }

    pub(super) fn check_unbound(&self, ip_set: &Address) -> Result<(), Refusal> {
        require(self.bound_ip_set(ip_set).is_none() && !self.timers.is_set(ip_set), || {
            format!("{ip_set} has bound addresses and cannot be deleted")
        })
    }
}

fn partner(kind: Kind, object: &Value) -> Option<&str> {
    let path = match kind {
        Kind::Gvc => "spec.loadBalancer.ipSet",
        Kind::IpSet => "spec.link",
        Kind::Workload => "spec.loadBalancer.direct.ipSet",
        _ => return None,
    };
    Some(text(at(object, path)))
}
