//! A ProviderConfig's status, and the finalizer that holds it while it is in use.

use super::cluster::Interrupt;
use super::{Credentials, Ending, Provider, Visit, stalled, waiting};
use crate::operate::FINALIZER;
use crate::operate::status::{Report, State};
use aileron_protocol::api::{Method, Request};
use aileron_reconcile::reconcile::Stop;

impl Visit<'_> {
    pub(super) fn provider(&mut self) -> Result<Ending, Interrupt> {
        let (house, is_in_use, is_terminating) = (&self.context.house, self.context.is_in_use, self.is_terminating());
        // Each shard knows only of its own objects, and so has a finalizer of its own.
        let finalizer =
            if house.is_main() { FINALIZER.to_owned() } else { format!("aileron.cpln.io/used-by-{}", house.shard) };
        match is_terminating {
            true if is_in_use => {}
            true => return self.set_finalizer(&finalizer, false).map(|()| Ending::Silence(None)),
            false => self.set_finalizer(&finalizer, is_in_use || house.is_main())?,
        }
        if !house.is_main() {
            return Ok(Ending::Silence(Some(1000)));
        }
        if is_terminating {
            return Err(waiting("InUse", "it is deleted once no object uses it"));
        }
        let Provider { credentials, grant, .. } =
            Provider::read(&self.object).map_err(|cause| stalled("Invalid", cause))?;
        if !house.is_namespaced {
            return Err(stalled("Unused", "the operator's tenancy is `cluster`, so this restricts nothing"));
        }
        if !self.context.has_token {
            return Err(match credentials {
                Credentials::Secret(name) => Interrupt::Report(Report::token_missing(&name, "")),
                Credentials::File(path) => {
                    waiting("TokenMissing", format!("the operator's credentials folder has no token in {path}"))
                }
            });
        }
        self.account = Some(grant.account());
        let refusal = match self.api.send(Request::new(Method::Get, format!("/org/{}", grant.org), None)) {
            Err(Stop::Send(request)) => return Err(Interrupt::Send(request)),
            Err(Stop::Fail(failure)) => Some(failure),
            // A token that is kept to a few GVCs may not view its org, and is good all the same.
            Ok(answer) if answer.status == 403 => None,
            Ok(answer) => answer.accepted().err(),
        };
        let works = Report::new(State::Ready, "CredentialsWork", "the API accepts its token");
        Ok(Ending::Report(refusal.map_or(works, |failure| Report::of_failure(&failure))))
    }
}
