//! What keeps a workload's version, or a job, from starting.

use std::fmt;

use serde_json::Value;

use super::Api;
use crate::address::Address;
use crate::image::Pin;

#[derive(PartialEq)]
pub(super) enum Obstacle {
    MissingImage(Pin),
    MissingSecret { secret: Address },
    NoIdentity { secret: Address },
    MissingIdentity { secret: Address, identity: String },
    NotGranted { secret: Address, identity: String },
}

impl Api {
    /// `workload` is the stored object, or a job's copy of it.
    pub(super) fn obstacle(&self, address: &Address, workload: &Value) -> Option<Obstacle> {
        self.missing_image(address, workload).or_else(|| self.unreadable_secret(address, workload))
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MissingImage(Pin { repository, digest }) => {
                write!(out, "The image cannot be pulled: the registry does not have {repository}@{digest}")
            }
            Self::MissingSecret { secret } => write!(out, "The secret {} does not exist", secret.name),
            Self::NoIdentity { secret } => {
                write!(out, "The workload has no identity with which to reveal the secret {}", secret.name)
            }
            Self::MissingIdentity { secret, identity } => {
                write!(out, "The identity {identity} does not exist, so it cannot reveal the secret {}", secret.name)
            }
            Self::NotGranted { secret, identity } => {
                write!(out, "No policy lets the identity {identity} reveal the secret {}", secret.name)
            }
        }
    }
}
