//! From a live org to manifests.

pub(crate) mod tidy;
