//! Managed Kubernetes clusters: what their schema cannot say.

mod invalid_node_pool;
mod withdrawn_cluster_value;

use crate::rule::Group;

pub const GROUP: Group = Group { name: "clusters", rules: &[&invalid_node_pool::RULE, &withdrawn_cluster_value::RULE] };
