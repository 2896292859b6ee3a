//! `aileron test`, for one file of cases.

use aileron_policy::PolicyEvaluation;
use aileron_policy::cases::Suite;
use aileron_protocol::report::CaseOutcome;
use aileron_protocol::{Host, Source};

use crate::error::CommandError;

pub(crate) async fn run(host: &Host, file: Source) -> Result<Vec<CaseOutcome>, CommandError> {
    let suite = Suite::read(&file)?;
    let mut policies = PolicyEvaluation::new(host.load_policies(suite.policy.clone()).await?)?;
    Ok(policies.settle(host, |policies| suite.run(policies)).await?)
}
