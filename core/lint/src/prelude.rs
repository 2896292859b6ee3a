//! What rules are written with. Each rule's file imports all of it.

pub(crate) use crate::cursor::{Cursor, Quoted, duplicates};
pub(crate) use crate::manifest::Manifest;
pub(crate) use crate::report::{Fix, Report};
pub(crate) use crate::rule::{Check, Example, Level, Rule};
pub(crate) use crate::set::Set;
pub(crate) use crate::walk::{Selector, Visit};
