//! What stops a file from being read as resources. The engine's reader finds these.

pub mod invalid_resource;
pub mod invalid_syntax;

use crate::rule::Group;

pub const GROUP: Group = Group { name: "reading", rules: &[&invalid_resource::RULE, &invalid_syntax::RULE] };
