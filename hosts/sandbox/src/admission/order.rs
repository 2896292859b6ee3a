//! The lists that the server returns in another order or spelling than it was given.

use std::cmp::Reverse;

use serde_json::Value;

use crate::json::{text, visit};
use crate::kind::Kind;

type Rewrite = fn(&mut Vec<Value>);

const REWRITES: [(Kind, &str, Rewrite); 7] = [
    (Kind::Domain, "spec.ports.*.cors.allowHeaders", |headers| lowercase(headers)),
    (Kind::Domain, "spec.ports.*.cors.exposeHeaders", |headers| lowercase(headers)),
    (Kind::Domain, "spec.ports.*.routes", |routes| longest_prefix_first(routes)),
    (Kind::Gvc, "spec.staticPlacement.locationLinks", |links| sort(links)),
    (Kind::Policy, "bindings.*.permissions", |permissions| sort(permissions)),
    (Kind::Workload, "spec.containers.*.env", |env| env.sort_by(|a, b| text(&a["name"]).cmp(text(&b["name"])))),
    (Kind::Workload, "spec.firewallConfig.external.inboundAllowCIDR", |ranges| {
        sort(ranges);
        ranges.dedup();
    }),
];

pub(super) fn apply(kind: Kind, object: &mut Value) {
    for (_, path, rewrite) in REWRITES.iter().filter(|(own, ..)| *own == kind) {
        visit(object, path, &mut |list| {
            if let Some(items) = list.as_array_mut() {
                rewrite(items);
            }
        });
    }
}

fn sort(texts: &mut [Value]) {
    texts.sort_by(|a, b| text(a).cmp(text(b)));
}

fn lowercase(texts: &mut [Value]) {
    for value in texts {
        if let Value::String(text) = value {
            text.make_ascii_lowercase();
        }
    }
}

/// Which route wins depends on their order once one is a regex, so such a list stays as it is.
fn longest_prefix_first(routes: &mut [Value]) {
    if routes.iter().all(|route| route["regex"].is_null()) {
        routes.sort_by_key(|route| Reverse(text(&route["prefix"]).len()));
    }
}
