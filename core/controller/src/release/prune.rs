//! Deleting the objects that a Release or an instance owns, or letting them live on.

use serde_json::json;

use super::inventory::{InventoryEntry, deleting};
use crate::client;
use crate::context::ReconcileContext;
use crate::meta::ObjectMeta;
use crate::status::Report;

impl ReconcileContext<'_> {
    /// Deletes them, and gives those that were still there.
    pub async fn prune(&self, members: Vec<InventoryEntry>) -> Result<Vec<InventoryEntry>, Report> {
        let mut left = Vec::new();
        for (member, address, live) in self.owned(members).await? {
            if !ObjectMeta::of(&live).is_terminating() {
                client::delete(self.host, &address, &live).await?;
            }
            left.push(member);
        }
        Ok(left)
    }

    /// Deletes its members and waits for them or, where nobody asked for that, lets them live on. It is `true` if
    /// they are gone.
    pub async fn finalize_members(&self) -> Result<bool, Report> {
        if self.is_definition_terminating().await? || self.meta().has_finalizer("orphan") || self.is_kept()? {
            for (_, address, live) in self.owned(self.inventory()).await? {
                client::patch(self.host, &address, &live, json!({"metadata": {"ownerReferences": null}})).await?;
            }
            return Ok(false);
        }
        match self.prune(self.inventory()).await? {
            left if left.is_empty() => Ok(true),
            left => Err(deleting(&left)),
        }
    }
}
