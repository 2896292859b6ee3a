//! Which of several objects in one cluster owns the resource that they all name.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

/// One object's standing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Claim {
    pub taking_over: bool,
    pub holds: bool,
    pub taken_over_at: Option<u64>,
    pub created: String,
    /// `NAMESPACE/NAME`.
    pub object: String,
    /// It cannot manage the resource until it is edited, though it still keeps that from being deleted.
    pub stalled: bool,
    pub terminating: bool,
    /// It only observes, or was never granted the resource, and so has no say.
    pub bystander: bool,
}

impl Claim {
    /// The rival that has the better claim, if any: one taking over, then the holder, then the oldest that
    /// is not stalled.
    pub fn beaten_by<'a>(&self, rivals: &'a [Claim]) -> Option<&'a Claim> {
        rivals
            .iter()
            .filter(|rival| !rival.bystander)
            .max_by_key(|rival| rival.rank())
            .filter(|best| best.rank() > self.rank())
    }

    fn rank(&self) -> impl Ord {
        let taken_over_at = self.taken_over_at.filter(|_| self.holds);
        (self.taking_over, self.holds, taken_over_at, !self.stalled, Reverse((&self.created, &self.object)))
    }
}
