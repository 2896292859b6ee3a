//! The top of the engine: the CLI's commands, and the ways in.
//!
//! [`start`] makes a job of a task, and [`query`] answers what needs nothing from the host. [`offline`] has
//! the commands that editors use. A command that reads manifests
//! begins with an `input::Input`, which renders the charts, parses each file once and calls the policies.
//!
//! | To find | Read |
//! |---|---|
//! | The order of plan, lock, write, wait, prune and record | `change/steps.rs` |
//! | What a deploy adds to those: its jobs, a saved plan and going back | `change/jobs.rs`, `saved.rs` and `recovery.rs` |
//! | How an environment's files become the input | `input/environment.rs` |
//! | What is pruned | `change/prune.rs`, which asks [`aileron_reconcile::retention`] what is still needed |
//! | How a finding gets its line | `lint/locate.rs`, and then `Input::trace` in `input/chart.rs` for a template's |
//! | How Terraform plans and Releases become manifests | `input/expand.rs` |
//! | What an export selects, and what it leaves out | `export/selection.rs` and `export/withhold.rs` |
//! | What Argo CD, kustomize and Helm are given | `gitops/assemble.rs` |

mod cache;
mod change;
mod environments;
mod error;
mod exclude;
mod explain;
pub mod export;
pub mod exports;
mod gitops;
mod graph;
mod init;
mod input;
mod json_schema;
mod lint;
mod lookups;
pub mod offline;
mod parameters;
mod project;
mod project_file;
pub mod query;
mod render;
mod status;
mod test;
mod workload;

use aileron_controller as controller;
use aileron_protocol::{Host, Job, Output, Task};

use crate::error::CommandError;
pub use crate::input::terraform::{Converted, from_terraform};

/// How many requests may be under way, for the commands that have no flag for it.
const CONCURRENCY: u32 = 32;

/// Nothing happens until the job's first step.
pub fn start(task: Task) -> Job<'static> {
    Job::new(async |host| run(host, task).await.map_err(|error| error.ending(host)))
}

/// The commands are boxed, so that the operator's many jobs are not each as large as the largest.
async fn run(host: &Host, task: Task) -> Result<Output, CommandError> {
    Ok(match task {
        Task::Render(task) => Box::pin(render::run(host, task)).await?,
        Task::Graph(task) => Output::Text(Box::pin(graph::run(host, task)).await?),
        Task::Gitops(task) => Output::Text(Box::pin(gitops::run(host, task)).await?),
        Task::Lint(task) => Output::Lint(Box::pin(lint::run(host, task, None)).await?),
        Task::CheckShares(input) => {
            Box::pin(lint::check_shares(host, input)).await.map(|()| Output::Succeeded(true))?
        }
        Task::Test(suite) => Output::Cases(Box::pin(test::run(host, suite)).await?),
        Task::Change(task) => Output::Outcome(Box::pin(change::run(host, task)).await?),
        Task::History(task) => Output::Revisions(Box::pin(change::history(host, task)).await?),
        Task::Environments(task) => Output::Environments(Box::pin(environments::list(host, task)).await?),
        Task::RunningImages(from) => Output::Text(Box::pin(environments::running_images(host, from)).await?),
        Task::Status(task) => Output::Workloads(Box::pin(status::run(host, task)).await?),
        Task::Logs(task) => Output::Succeeded(Box::pin(workload::logs(host, task)).await?),
        Task::Run(task) => Output::Succeeded(Box::pin(workload::run(host, task)).await?),
        Task::Init(task) => Output::Files(Box::pin(init::run(host, task)).await?),
        Task::Decrypt(task) => Output::Decrypted(Box::pin(input::decrypt::values(host, task)).await?),
        Task::Export(task) => Output::Files(Box::pin(export::run(host, task)).await?),
        Task::Doctor(task) => Output::Checks(Box::pin(aileron_doctor::run(host, task)).await),
        Task::EvaluatePolicies(object) => Output::Answers(controller::evaluate_policies(host, object).await?),
        Task::Reconcile(task) => Output::Plan(controller::reconcile(host, task).await?),
        Task::ReconcileOwnKind(task) => Output::OwnKind(controller::reconcile_own_kind(host, task).await?),
        Task::FindDependents(task) => Output::Dependents(controller::find_dependents(host, task).await?),
        Task::FindStaleReaders(changes) => Output::Events(controller::find_stale_readers(host, changes).await?),
        Task::Admit((review, config)) => Output::Admission(controller::admit(host, &review, config).await?),
        Task::AdmitPolicy((review, providers)) => {
            Output::Admission(controller::admit_policy(host, &review, &providers).await?)
        }
        Task::Editor(_) => return Err(CommandError::OtherBuild),
        Task::PolicyStatus(task) => Output::Status(controller::policy_status(host, task)?),
    })
}
