//! What works, but is unwise in production. These are off until settings give the group a level.

mod broad_cloud_access;
mod broad_policy;
mod open_firewall;
mod plain_credential;
mod unpinned_image;

use crate::rule::Group;

pub const GROUP: Group = Group {
    name: "security",
    rules: &[
        &broad_cloud_access::RULE,
        &broad_policy::RULE,
        &open_firewall::RULE,
        &plain_credential::RULE,
        &unpinned_image::RULE,
    ],
};
