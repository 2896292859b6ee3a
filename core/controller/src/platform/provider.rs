//! A ProviderConfig's status, and the finalizer that holds it while it is in use.

use super::{Ending, Provider, ReconcileContext, stalled, waiting};
use crate::operate::FINALIZER;
use crate::operate::status::{Report, State};
use aileron_protocol::api::Request;
use aileron_protocol::operator::Credentials;

impl ReconcileContext<'_> {
    pub(super) async fn provider(&mut self) -> Result<Ending, Report> {
        let (config, is_in_use, is_terminating) = (&self.task.config, self.task.is_in_use, self.is_terminating());
        let is_main = config.shard.is_empty();
        // Each shard knows only of its own objects, and so has a finalizer of its own.
        let finalizer =
            if is_main { FINALIZER.to_owned() } else { format!("aileron.cpln.io/used-by-{}", config.shard) };
        if !is_terminating {
            self.set_finalizer(&finalizer, is_in_use || is_main).await?;
        } else if !is_in_use {
            self.set_finalizer(&finalizer, false).await?;
            return Ok(Ending::Silence(None));
        }
        if !is_main {
            return Ok(Ending::Silence(Some(1000)));
        }
        if is_terminating {
            return Err(waiting("InUse", "it is deleted once no object uses it"));
        }
        let Provider { login, grant } = Provider::read(&self.object).map_err(|cause| stalled("Invalid", cause))?;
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
        let refusal = match self.send_as(&login.account, Request::get(format!("/org/{}", grant.org))).await {
            Err(failure) => Some(failure),
            // A token that is kept to a few GVCs may not view its org, and is good all the same.
            Ok(answer) if answer.status == 403 => None,
            Ok(answer) => answer.accepted().err(),
        };
        let works = Report::new(State::Ready, "CredentialsWork", "the API accepts its token");
        Ok(Ending::Report(refusal.map_or(works, |failure| Report::of_failure(&failure))))
    }
}
