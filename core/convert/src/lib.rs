//! Docker Compose and Kubernetes manifests to Control Plane resources.
//!
//! ```text
//!                          ┌─compose────┐
//! files ──source──▶ Tree ──┤            ├──▶ App ──platform──▶ manifests ──output──▶ text
//!                          └─kubernetes─┘
//! ```
//!
//! The two readers say what the app is. `platform` then makes it work there: names, addresses, secrets, ports and
//! firewalls are decided once, for both.
//!
//! The readers see their input only through a `Field`, which remembers what was looked at. Whatever is left at the end
//! is reported, so forgetting a field cannot drop it in silence.
//!
//! Nothing here reads a file. A call that needs one ends with [`Outcome::Wants`], and the host calls again with it.

mod app;
mod compose;
mod job;
mod known;
mod kubernetes;
mod output;
mod platform;
mod report;
mod source;

pub use compose::COMPOSE_NAMES;
pub use job::{Conversion, Entry, File, Finding, Job, Outcome, SecretFile, Template, Wants};
pub use output::is_encrypted;
use report::Report;
pub use report::rules;
use source::{Files, Input, Tree};

/// The same job always has the same outcome.
pub fn convert(job: &Job) -> Outcome {
    let (files, report) = (Files::new(job), Report::default());
    let conversion = try_convert(job, &files, &report);
    match (files.into_wants(), conversion) {
        (Some(wants), _) => Outcome::Wants(wants),
        (None, Some(conversion)) => Outcome::Done(conversion),
        (None, None) => Outcome::Refused(report.refusals()),
    }
}

/// `None` if a file is wanted, or the input is refused.
fn try_convert(job: &Job, files: &Files, report: &Report) -> Option<Conversion> {
    let can_go_on = || (!files.has_wants() && !report.is_refused()).then_some(());
    let (documents, project) = match Input::find(job, files, report)? {
        Input::Compose(paths) => {
            let (document, project) = compose::load(paths, job, files, report)?;
            (vec![document], Some(project))
        }
        Input::Kubernetes(documents) => (documents, None),
    };
    can_go_on()?;
    let tree = Tree::new(documents, report);
    let app = match &project {
        Some(project) => compose::read(tree.roots().next()?, project, files),
        None => kubernetes::read(&tree, job, files),
    };
    can_go_on()?;
    let deployment = platform::adapt(app, job, report);
    tree.report_unread();
    can_go_on()?;
    output::write(deployment, job, report)
}
