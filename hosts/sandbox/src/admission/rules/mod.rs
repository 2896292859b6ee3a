//! What the API's validators demand of the common fields, and how they respell them.
//!
//! Each kind has a table of fields, which is checked as written, and may have relations between fields, which are
//! checked once defaults are filled in. A field that no table names is accepted as it is.

mod check;
mod container;
mod domain;
mod forms;
mod gvc;
mod identity;
mod policy;
mod quantity;
mod schedule;
mod secret;
mod volume_set;
mod workload;

use serde_json::Value;

use self::check::Check::{Blank, Holds, Respell, Rewrite};
use self::check::{Table, apply};
use crate::address::Address;
use crate::json::{fields, text};
use crate::kind::Kind;
use crate::refusal::Refusal;

const EVERY_KIND: Table = &[
    ("description", &[Respell(forms::trimmed), Blank(250)]),
    (
        "tags",
        &[
            Rewrite(tidy_tags),
            Holds(|tags| fields(tags).count() <= 50, "must have at most 50 keys"),
            Holds(|tags| tags.get("").is_none(), "must not have an empty key"),
        ],
    ),
    (
        "tags.cpln/logMetadata",
        &[Holds(|value| forms::length(text(value)) <= 63, "length must be at most 63 characters")],
    ),
];

/// `object` must already have long links.
pub(super) fn check_fields(address: &Address, object: &mut Value) -> Result<(), Refusal> {
    apply(EVERY_KIND, address, object)?;
    let table = match address.kind {
        Kind::Domain => domain::FIELDS,
        Kind::Gvc => gvc::FIELDS,
        Kind::Identity => identity::FIELDS,
        Kind::Policy => policy::FIELDS,
        Kind::Secret => secret::table(text(&object["type"])),
        Kind::VolumeSet => volume_set::FIELDS,
        Kind::Workload => workload::FIELDS,
        _ => &[],
    };
    apply(table, address, object)
}

/// `object` must have passed [`check_fields`], and have its defaults.
pub(super) fn check_relations(address: &Address, object: &Value) -> Result<(), Refusal> {
    match address.kind {
        Kind::Domain => domain::check_relations(object),
        Kind::Identity => identity::check_relations(object),
        Kind::VolumeSet => volume_set::check_relations(&object["spec"]),
        Kind::Workload => workload::check_relations(address, object),
        _ => Ok(()),
    }
}

fn tidy_tags(tags: &mut Value) {
    let Some(tags) = tags.as_object_mut() else { return };
    tags.retain(|_, value| !value.is_null());
    for value in tags.values_mut() {
        if value.is_boolean() {
            *value = value.to_string().into();
        }
    }
}
