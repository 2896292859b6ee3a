//! `aileron doctor`. `setup` only reads. `probes` asks the API its open questions, on resources that `lab` makes and
//! removes.
//!
//! The report is made to be shared. It holds our own words, status codes and the names of fields, and never a name or a
//! message from the org.

mod lab;
mod probes;
mod setup;

use aileron_protocol::Host;
use aileron_protocol::command::DoctorTask;
use aileron_protocol::report::{Check, CheckResult, Notice};
use aileron_reconcile::reconcile::Failure;

use lab::Lab;

/// The checks in their order.
pub async fn run(host: &Host, task: DoctorTask) -> Vec<Check> {
    let mut checks = setup::check(host, &task).await;
    if !task.probes {
        return checks;
    }
    if checks.iter().any(|check| check.result == CheckResult::Failed) {
        checks.push(check("probes", CheckResult::Skipped, "nothing was created, since a check above failed"));
        return checks;
    }
    let lab = Lab::new(host, &task.org, &task.seed);
    host.tell(Notice::Warning(lab.announcement()));
    checks.extend(probes::run(&lab).await);
    checks.push(lab.clean_up().await);
    checks
}

fn check(name: &str, result: CheckResult, detail: impl Into<String>) -> Check {
    Check { name: name.to_owned(), result, answer: None, assumed: None, detail: detail.into() }
}

/// Without the server's own words, which may name the org or its people.
fn cause(failure: &Failure) -> String {
    match failure {
        Failure::Refused { status: 403, .. } => "the token may not do this (403)".to_owned(),
        Failure::Refused { status, .. } => format!("the API answered {status}"),
        Failure::Unreachable(_) => "no reply came".to_owned(),
        other => other.to_string(),
    }
}
