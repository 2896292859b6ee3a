//! What the platform accepts and then breaks on, as the vendor measured it.

use crate::rule::Group;

pub const GROUP: Group = Group { name: "runtime", rules: &[] };
