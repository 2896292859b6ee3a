//! A GVC's spec.

use super::check::Check::*;
use super::check::{ANY, Table};
use super::container::ENV;
use super::forms::is_host;

pub(super) const FIELDS: Table = &[
    ("spec.staticPlacement.locationLinks.*", &[Link("location")]),
    ("spec.pullSecretLinks.* spec.keda.secrets.*", &[Link("secret")]),
    ("spec.staticPlacement.locationLinks spec.pullSecretLinks spec.keda.secrets", &[Sort(""), Dedupe("")]),
    ("spec.staticPlacement.locationOptions.*", &[Fields(LOCATION_OPTIONS)]),
    ("spec.staticPlacement.locationOptions", &[Dedupe("locationLink")]),
    ("spec.domain", &[Form(is_host, "a domain name")]),
    ("spec.endpointNamingFormat", &[OneOf("default legacy org")]),
    ("spec.aliasWorkloadLink", &[Link("workload")]),
    ("spec.env", &[Fields(ENV)]),
    ("spec.loadBalancer.dedicated spec.loadBalancer.multiZone.enabled spec.keda.enabled", &[Boolean]),
    ("spec.loadBalancer.trustedProxies", &[Integer(0, 2)]),
    ("spec.loadBalancer.ipSet", &[Link("ipset")]),
    ("spec.keda.identityLink", &[Link("identity")]),
];

const LOCATION_OPTIONS: Table = &[
    ("locationLink", &[Required, Link("location")]),
    ("routingTier latencyToleranceMs", &[Integer(0, ANY)]),
    ("latencyOffsetMs", &[Integer(i32::MIN, ANY)]),
];
