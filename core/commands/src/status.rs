//! `aileron status`: what each workload runs, whether it is up, and whether it is still as it was deployed.

use aileron_deploy::observation::{Observation, observe};
use aileron_deploy::runner::{is_runner, spec};
use aileron_manifest::health::{self, Health as Judged};
use aileron_manifest::json::{list, text};
use aileron_manifest::redact::Secrets;
use aileron_manifest::wording::first_few;
use aileron_model::link::ResourceId;
use aileron_protocol::command::{self, ChangeTask, Intent, Options, StatusTask};
use aileron_protocol::report::{Action, Entry, Health, Identity, LocationStatus, Notice, Outcome, WorkloadStatus};
use aileron_protocol::{Host, Origin, Severity};
use aileron_reconcile::reconcile::{Api, BatchError, Failure};
use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::Value;

use crate::change;
use crate::environments::visible_history;
use crate::error::CommandError;

/// A workload, and how it differs from what it is meant to be, if that is known.
type Subject = (ResourceId, Option<Vec<String>>);

pub(crate) async fn run(
    host: &Host,
    StatusTask { input, release, concurrency }: StatusTask,
) -> Result<Vec<WorkloadStatus>, CommandError> {
    let api = Api::new(host, concurrency);
    let (subjects, secrets) = if input.files.is_empty() {
        deployed(api, &input, release.as_deref()).await?
    } else {
        // Whoever owns a resource, the question is only whether it matches.
        let options = Options { preview: true, take_over: release.is_none(), concurrency, ..Options::default() };
        let task = ChangeTask { input, intent: Intent::Apply, release, options, holder: String::new() };
        (compared(host, change::run(host, task).await?)?, Secrets::default())
    };
    let read = async |(id, drift): Subject| {
        let failed = |failure| BatchError { doing: format!("read {id}"), failure };
        status(api, &id, drift, &secrets).await.map_err(failed)
    };
    let mut all: Vec<WorkloadStatus> =
        stream::iter(subjects).map(read).buffered(concurrency.max(1) as usize).try_collect().await?;
    all.sort_by(|one, other| one.id.link.cmp(&other.id.link));
    Ok(all)
}

/// The workloads of the release's revision that is live or, failing that, all that are in the GVC.
async fn deployed(
    api: Api<'_>,
    input: &command::Input,
    release: Option<&str>,
) -> Result<(Vec<Subject>, Secrets), CommandError> {
    let [org, gvc] = [&input.org, &input.gvc].map(|setting| setting.as_ref().map_or("", |setting| &setting.value));
    let history = match release {
        Some(release) => visible_history(api, org, release).await?,
        None => None,
    };
    let mut secrets = Secrets::default();
    match (release, history) {
        (Some(release), Some(history)) => {
            history.add_secrets(&mut secrets);
            let Some(number) = history.deployed_number() else {
                let last = history
                    .last_row()
                    .map(|last| format!("; its last revision is {}: {}", last.status, last.description));
                let cause = format!("release {release} is not deployed{}", last.unwrap_or_default());
                api.host.tell(Notice::Problems(vec![Origin::default().report(Severity::Error, secrets.mask(&cause))]));
                return Err(CommandError::Rejected);
            };
            let outcome =
                change::compare_with_revision(api.host, (org, release), (history, number), api.concurrency).await?;
            return Ok((compared(api.host, outcome)?, secrets));
        }
        (Some(release), None) => {
            let note = format!(
                "the token may not reveal the history of release {release}, so this is all of its GVC, with no drift"
            );
            api.host.tell(Notice::Warning(note));
        }
        (None, _) => {}
    }
    let holder = ResourceId::from_long_link(&format!("/org/{org}/gvc/{gvc}")).filter(|_| !org.is_empty());
    let holder = holder
        .ok_or(CommandError::Refused("name an environment with --env, manifests, or an org and a GVC".to_owned()))?;
    let failed = |failure| BatchError { doing: format!("list the workloads of {holder}"), failure };
    let listed = api.list(format!("{}/workload", holder.path())).await.map_err(failed)?;
    let ids = listed.iter().filter_map(|live| {
        ResourceId::from_long_link(&format!("/org/{org}/gvc/{gvc}/workload/{}", text(&live["name"])))
    });
    let subjects: Vec<Subject> = ids.filter(|id| !is_runner(&id.name)).map(|id| (id, None)).collect();
    // An empty table would pass for a healthy one.
    if subjects.is_empty() {
        Err(CommandError::Refused(format!("{holder} has no workload")))
    } else {
        Ok((subjects, secrets))
    }
}

/// The workloads in a plan. It tells of the other resources that differ.
fn compared(host: &Host, outcome: Outcome) -> Result<Vec<Subject>, CommandError> {
    let Some(entries) = outcome.entries else { return Err(CommandError::Refused(outcome.error.unwrap_or_default())) };
    let mut subjects = Vec::new();
    for entry in entries {
        let (drift, title) = (drift(&entry), &entry.id.title);
        match (ResourceId::from_long_link(&entry.id.link).filter(|id| id.kind.has_deployments), &drift) {
            (Some(id), _) => subjects.push((id, drift.clone())),
            (None, _) if entry.action == Action::Create => {
                host.tell(Notice::Warning(format!("{title} does not exist")))
            }
            (None, Some(fields)) if !fields.is_empty() => {
                host.tell(Notice::Warning(format!("{title} has drifted: {}", first_few(fields))))
            }
            (None, _) => {}
        }
        if entry.action == Action::Failed {
            host.tell(Notice::Warning(format!("cannot compare {title}: {}", entry.message.unwrap_or_default())));
        }
    }
    Ok(subjects)
}

fn drift(entry: &Entry) -> Option<Vec<String>> {
    let paths = entry.changes.iter().map(|change| change.path.clone());
    // The marks of an owner are no part of what a manifest says.
    let paths = paths.filter(|path| !aileron_manifest::owner::MARKS.iter().any(|mark| path.contains(mark)));
    matches!(entry.action, Action::Update | Action::Unchanged).then(|| paths.collect())
}

async fn status(
    api: Api<'_>,
    id: &ResourceId,
    drift: Option<Vec<String>>,
    secrets: &Secrets,
) -> Result<WorkloadStatus, Failure> {
    let Some(live) = api.get(id.path()).await? else {
        let (images, locations, urls, reason) =
            (Vec::new(), Vec::new(), Vec::new(), Some("it does not exist".to_owned()));
        return Ok(WorkloadStatus {
            id: Identity::from(id),
            images,
            health: Health::Missing,
            is_healthy: false,
            reason,
            locations,
            urls,
            drift,
        });
    };
    let Observation { health, restarts, deployments } = observe(api, id, &live).await?;
    let (verdict, reason) = judged(health);
    let mask = |reason: Option<String>| reason.map(|reason| secrets.mask(&reason));
    let location = |deployment: &Value| {
        let (name, (health, reason)) =
            (text(&deployment["name"]), judged(health::health(id, &live, std::slice::from_ref(deployment))));
        let reason = reason.map(|reason| reason.trim_start_matches(&format!("{name}: ")).to_owned());
        LocationStatus { name: name.to_owned(), health, reason: mask(reason) }
    };
    Ok(WorkloadStatus {
        id: Identity::from(id),
        images: list(&spec(&live)["containers"])
            .iter()
            .map(|container| secrets.mask(text(&container["image"])))
            .collect(),
        health: verdict,
        is_healthy: matches!(verdict, Health::Ready | Health::Suspended),
        reason: mask(reason.or(restarts)),
        locations: deployments.iter().map(location).collect(),
        urls: health::public_urls(&live),
        drift,
    })
}

fn judged(health: Judged) -> (Health, Option<String>) {
    match health {
        Judged::Ready => (Health::Ready, None),
        Judged::Suspended => (Health::Suspended, None),
        Judged::NotReady(reason) => (Health::NotReady, Some(reason)),
        Judged::Failing(reason) => (Health::Failing, Some(reason)),
    }
}
