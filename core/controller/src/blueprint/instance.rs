//! An instance of a Blueprint, which owns one Release.

use aileron_manifest::crd_kinds::AILERON_API_VERSION;

use super::Blueprint;
use super::edit::is_accepted;
use crate::client::{self, Address};
use crate::context::{Ending, ReconcileContext};
use crate::finalizer::FINALIZER;
use crate::status::{Report, invalid, waiting};

impl ReconcileContext<'_> {
    pub(crate) async fn instance(&mut self) -> Result<Ending, Report> {
        if self.meta().is_terminating() {
            self.finalize_members().await?;
            return self.release_finalizer(FINALIZER).await;
        }
        let name = self.task.blueprint.as_deref().unwrap_or_default();
        let blueprint = client::get(self.host, &Address::new(AILERON_API_VERSION, "blueprints", "", name)).await?;
        let blueprint = blueprint.ok_or_else(|| waiting("WaitingForInput", "its Blueprint is gone"))?;
        let blueprint = Blueprint::read(&blueprint).map_err(|cause| invalid(format_args!("its Blueprint: {cause}")))?;
        let definition = self.address().own_definition();
        if !client::get(self.host, &definition).await?.is_some_and(|live| is_accepted(&blueprint, &live)) {
            let message = format!("the last edit of the Blueprint {name} is not accepted; see its status");
            return Err(waiting("WaitingForInput", message));
        }
        let release =
            blueprint.release_for(&self.object["metadata"], &self.object["spec"], &self.task.config.namespace);
        let release = release.map_err(invalid)?;
        self.set_finalizer(FINALIZER, true).await?;
        if let Some(secret) = release["spec"]["connection"].get("secret") {
            self.status["connectionSecret"] = secret.clone();
        }
        self.apply_members(vec![(release, None)]).await.map(Ending::Report)
    }
}
