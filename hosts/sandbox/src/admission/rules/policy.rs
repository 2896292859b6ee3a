//! A policy's target and bindings.

use super::check::Check::*;
use super::check::{ANY, Table};
use super::forms::trimmed;

const TARGET_KINDS: &str = "accessreport agent auditctx certificategenerator cloudaccount command dbcluster deployment \
    domain event group gvc identity image imagesummary ipset location memcachecluster mk8s org permissions policy \
    policymembership quota resource resourcepolicy sandboximage secret serviceaccount spicedbcluster task tenant user \
    volumeset workload";

pub(super) const FIELDS: Table = &[
    ("targetKind", &[OneOf(TARGET_KINDS)]),
    ("target", &[OneOf("all")]),
    ("targetLinks.* bindings.*.permissions.*", &[Respell(trimmed), Text(ANY)]),
    ("targetLinks", &[Count(0, 200), Sort(""), Dedupe("")]),
    ("targetQuery.spec.match", &[OneOf("all any none")]),
    ("bindings", &[Count(0, 50)]),
    ("bindings.*.permissions", &[Required, Sort(""), Dedupe("")]),
    ("bindings.*.principalLinks.*", &[Link("user serviceaccount group identity")]),
    ("bindings.*.principalLinks", &[Required, Count(1, 200), Sort(""), Dedupe("")]),
];
