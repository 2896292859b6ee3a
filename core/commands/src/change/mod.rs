//! `plan`, `apply`, `delete` and the `release` commands.
//!
//! `sequence` has the steps in their order: plan, lock, write, wait, prune and record. The host only sends requests,
//! renders charts and stores outputs, so a simulation can run two commands against each other with no host at all.

mod desired;
mod error;
mod handover;
mod lock;
mod prune;
mod report;
mod schedule;
mod sequence;

use aileron_manifest::read::file::Keep;
use aileron_protocol::Host;
use aileron_protocol::command::{ChangeTask, HistoryTask, Intent};
use aileron_protocol::report::{Outcome, Revision};
use aileron_reconcile::reconcile::Api;
use aileron_reconcile::release::{self, ReleaseHistory};

use crate::error::CommandError;
use crate::input::{Input, Need, Read};
use crate::lint;
use sequence::Run;

/// For the commands that have no flag for it.
pub const CONCURRENCY: u32 = 32;

pub async fn run(host: &Host, task: ChangeTask) -> Result<Outcome, CommandError> {
    let ChangeTask { input, intent, release, options, holder } = task;
    let gvc = input.gvc.clone();
    let (mut input, mut read) = match intent {
        Intent::Apply | Intent::Delete => (Input::open(host, input, Need::OrgAndGvc).await?, Read::default()),
        _ => (Input::unrendered(host, input, Need::OrgAndGvc)?, Read::default()),
    };
    match intent {
        Intent::Apply if input.is_partial && !options.preview => return Err(CommandError::PartialPlan),
        Intent::Apply => {
            read = input.read(Keep::Documents, options.shows_transforms).await?;
            lint::require_pass(&mut input, std::mem::take(&mut read.parsed))?;
        }
        // A mistake in a manifest is no reason to keep its resource.
        Intent::Delete => read = input.read(Keep::Resources, false).await?,
        _ => input.soften_gvc_for_charts(),
    }
    let transforms = report::transforms(&mut read, &input.sensitive);
    let run = Run::new(&input, read, intent, release, gvc, options, holder);
    let result = run.carry_out(&mut input).await;
    run.conclude(result, transforms)
}

pub async fn history(host: &Host, HistoryTask { org, release }: HistoryTask) -> Result<Vec<Revision>, CommandError> {
    let api = Api::new(host, CONCURRENCY);
    Ok(match release {
        Some(name) => ReleaseHistory::open(api, &org, &name).await?.history()?,
        None => release::list(api, &org).await?,
    })
}
