//! Adding and releasing finalizers. Each controller decides when.

use aileron_protocol::operator::Action;
use serde_json::json;

use crate::client;
use crate::context::{Ending, ReconcileContext};
use crate::meta::ObjectMeta;
use crate::status::{Report, event};

/// Holds an object until what it manages is dealt with. It is the upstream operator's too.
pub(crate) const FINALIZER: &str = "cpln.io/sync-protection";

/// For a managed resource's object, which only the host writes to.
pub(crate) fn release_actions(has_secret_status: bool) -> Vec<Action> {
    if has_secret_status {
        vec![Action::RemoveFinalizer, Action::DeleteSecretStatus]
    } else {
        vec![Action::RemoveFinalizer]
    }
}

impl ReconcileContext<'_> {
    pub async fn set_finalizer(&mut self, name: &str, is_wanted: bool) -> Result<(), Report> {
        if self.meta().has_finalizer(name) != is_wanted {
            let mut finalizers = self.meta().finalizers.to_vec();
            finalizers.retain(|finalizer| finalizer != name);
            if is_wanted {
                finalizers.push(name.into());
            }
            let patch = json!({"metadata": {"finalizers": finalizers}});
            self.object = client::patch(self.host, &self.address(), &self.object, patch).await?;
        }
        Ok(())
    }

    pub async fn release_finalizer(&mut self, name: &str) -> Result<Ending, Report> {
        if self.meta().has_finalizer(name) {
            self.set_finalizer(name, false).await?;
            self.events.push(event(false, "Released", "the operator has let it go".to_owned()));
        }
        Ok(Ending::NoStatus(None))
    }

    /// Removing a CRD, as people do to upgrade, deletes every object of its kind. That is no wish to delete data.
    pub async fn is_definition_terminating(&self) -> Result<bool, Report> {
        let definition = client::get(self.host, &self.address().own_definition()).await?;
        Ok(definition.is_none_or(|definition| ObjectMeta::of(&definition).is_terminating()))
    }
}
