//! A ProviderConfig's status, and the finalizer that holds it while it is in use.

use aileron_manifest::crd_kinds::AILERON_API_VERSION;
use aileron_protocol::api::Request;
use aileron_protocol::operator::Credentials;

use crate::client::{self, Address};
use crate::context::{Ending, ReconcileContext};
use crate::finalizer::FINALIZER;
use crate::requeue;
use crate::status::{Report, State, invalid, stalled, waiting};
use crate::tenancy::check;
use crate::tenancy::grants::Provider;

impl ReconcileContext<'_> {
    pub async fn provider_config(&mut self) -> Result<Ending, Report> {
        let (config, is_in_use, is_terminating) =
            (&self.task.config, self.task.is_in_use, self.meta().is_terminating());
        let is_main = config.shard.is_empty();
        // Each shard knows only of its own objects, and so has a finalizer of its own.
        let finalizer =
            if is_main { FINALIZER.to_owned() } else { format!("aileron.cpln.io/used-by-{}", config.shard) };
        if !is_terminating {
            self.set_finalizer(&finalizer, is_in_use || is_main).await?;
        } else if !is_in_use {
            return self.release_finalizer(&finalizer).await;
        }
        if !is_main {
            return Ok(Ending::NoStatus(Some(requeue::RETRY_MS)));
        }
        if is_terminating {
            return Err(waiting("InUse", "it is deleted once no object uses it"));
        }
        let Provider { login, grant } = Provider::read(&self.object).map_err(invalid)?;
        if let Some(mistake) = check::mistake_in(&self.object) {
            return Err(invalid(format_args!("{mistake}. The rest of what it grants holds")));
        }
        let all = Address::new(AILERON_API_VERSION, &self.task.plural, "", "");
        if let Some(overlap) = check::overlap(&self.object, &client::list(self.host, &all, client::CACHED).await?) {
            self.notes.push(Report::new(State::Ready, "Overlapping", overlap));
        }
        if !config.is_namespaced {
            return Err(stalled("Unused", "the operator's tenancy is `cluster`, so this restricts nothing"));
        }
        if !self.task.has_token {
            return Err(match login.credentials {
                Credentials::Secret(name) => Report::token_missing(&name, ""),
                Credentials::File(path) => {
                    waiting("TokenMissing", format!("the operator's credentials folder has no token in {path}"))
                }
            });
        }
        let answer = self.send_as(&login.account, Request::get(format!("/org/{}", grant.org))).await;
        let answer = answer.map_err(|failure| Report::of_failure(&failure))?;
        // A token that is kept to a few GVCs may not view its org, and is good all the same.
        if answer.status != 403 {
            answer.accepted().map_err(|failure| Report::of_failure(&failure))?;
        }
        Ok(Ending::Report(Report::new(State::Ready, "CredentialsWork", "the API accepts its token")))
    }
}
