//! Policies, groups and identities, and limits on an org.

mod built_in_policy;
mod duplicate_permission;
mod group_member;
mod missing_aws_role;
mod network_resource;
mod policy_scope;
mod policy_target_kind;
mod quota_exceeded;
mod too_many_tags;
mod unknown_permission;

use crate::rule::Group;
pub use unknown_permission::permissions_on;

pub const GROUP: Group = Group {
    name: "access",
    rules: &[
        &built_in_policy::RULE,
        &duplicate_permission::RULE,
        &group_member::RULE,
        &missing_aws_role::RULE,
        &network_resource::RULE,
        &policy_scope::RULE,
        &policy_target_kind::RULE,
        &quota_exceeded::RULE,
        &too_many_tags::RULE,
        &unknown_permission::RULE,
    ],
};
