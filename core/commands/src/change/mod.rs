//! `plan`, `apply`, `delete` and the `release` commands.
//!
//! `steps` has the steps in their order: plan, lock, write, wait, prune and record. The host only sends requests,
//! renders charts and stores outputs, so a simulation can run two commands against each other with no host at all.

mod absence;
mod consequences;
mod cpln_values;
mod desired;
mod early;
mod entry;
mod error;
mod jobs;
mod lock;
mod outcome;
mod prune;
mod readers;
mod recovery;
mod references;
mod saved;
mod schedule;
mod start;
mod steps;
mod wait;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap, HashSet};

use aileron_deploy::promotion::Transfer;
use aileron_manifest::modes::Management;
use aileron_manifest::owner::Owner;
use aileron_manifest::read::Gaps;
use aileron_manifest::redact::Secrets;
use aileron_manifest::resource::Resource;
use aileron_model::link::ResourceId;
use aileron_protocol::command::{ChangeTask, HistoryTask, Intent, Options};
use aileron_protocol::report::Revision;
use aileron_protocol::{Host, Setting};
use aileron_reconcile::generated::ObservedField;
use aileron_reconcile::reconcile::{Adoption, Api, Goal, Task};
use aileron_reconcile::release::{self, Draft, ReleaseHistory};
use aileron_reconcile::rotation::Rotation;

use crate::CONCURRENCY;
use crate::error::CommandError;
use crate::input::{Environment, Input, Read, Rendering};
use crate::lookups::Lookups;
use entry::Entry;
use saved::Saved;
pub(crate) use start::{compare_with_revision, run};

pub(crate) async fn history(
    host: &Host,
    HistoryTask { org, release }: HistoryTask,
) -> Result<Vec<Revision>, CommandError> {
    let api = Api::new(host, CONCURRENCY);
    Ok(match release {
        Some(name) => ReleaseHistory::open(api, &org, &name).await?.rows()?,
        None => release::list(api, &org).await?,
    })
}

/// One command, and what it has found so far.
struct Run<'a> {
    host: &'a Host,
    api: Api<'a>,
    intent: Intent,
    /// What `apply` and `delete` are given, as it was first read and rendered.
    resources: Vec<Resource>,
    gaps: Gaps,
    charts: Vec<Rendering>,
    options: Options,
    gvc: Option<Setting>,
    seed: Vec<u8>,
    /// All that is secret in its input, and in what it has read.
    secrets: RefCell<Secrets>,
    lookups: Lookups<'a>,
    /// Of the secrets that it has read or written.
    rotations: RefCell<HashMap<ResourceId, Rotation>>,
    /// The workloads that a list has just shown not to exist.
    unlisted: RefCell<HashSet<ResourceId>>,
    release: Option<String>,
    /// Where the release is recorded.
    org: String,
    holder: String,
    /// It is filled as the work goes, so that a command that ends early still tells what it did.
    progress: RefCell<Progress>,
    has_written: Cell<bool>,
    /// If an environment is being deployed.
    environment: Option<Environment>,
    /// The images that a promotion has to copy.
    transfers: Vec<Transfer>,
    saved: Option<Saved>,
    /// The release is uninstalled only if its time is up.
    is_expiry: bool,
    /// If it is the way back from a deploy that failed: what that one created, which is all that it may delete.
    recovery: Option<HashSet<ResourceId>>,
    /// In a plan, the objects that own the resources of its Releases and instances. Those are the operator's to change.
    members: HashMap<ResourceId, String>,
    /// What was written did not all come up.
    has_failed_rollout: Cell<bool>,
}

/// The parts of the [`Outcome`] that are known so far. Nothing in it is masked yet.
#[derive(Default)]
struct Progress {
    entries: Option<Vec<Entry>>,
    is_plan: bool,
    revision: Option<u32>,
    notes: String,
    jobs: Vec<String>,
    saved_plan: Option<String>,
}

/// What one reading of the release's history leads to.
struct Change {
    /// What is to be there.
    resources: Vec<Resource>,
    /// The secrets that each workload reads.
    reads: HashMap<ResourceId, Vec<ResourceId>>,
    owner: Option<Owner>,
    /// `None` where nothing is recorded.
    draft: Option<Draft>,
    /// The name of a file of values that has nothing in it.
    empty_values: Option<String>,
    /// `KIND/NAME` of what its charts have under a hook that Helm does not know.
    left_out: BTreeSet<String>,
    history: Option<ReleaseHistory>,
    observed: HashMap<ResourceId, Vec<ObservedField>>,
    /// The links whose `keep` the release may lift; `None` is all.
    own_keeps: Option<HashSet<String>>,
    /// Those among `resources` that are only created if they are missing, and belong to nobody.
    shared: HashSet<ResourceId>,
}

impl<'a> Run<'a> {
    fn new(input: &Input<'a>, read: Read, task: ChangeTask, gvc: Option<Setting>, lookups: Lookups<'a>) -> Run<'a> {
        let ChangeTask { intent, release, options, holder, .. } = task;
        let Read { resources, gaps, .. } = read;
        let (mut secrets, mut org) = (input.secrets(), input.defaults.org.clone().map(|org| org.value));
        for resource in &resources {
            secrets.add(&resource.id, &resource.fields);
        }
        if matches!(intent, Intent::Apply | Intent::Delete) {
            let orgs = || resources.iter().map(|resource| &resource.id.org);
            org = org.filter(|org| orgs().any(|used| used == org)).or(orgs().min().cloned());
        }
        Run {
            host: input.host,
            api: Api::new(input.host, options.concurrency),
            intent,
            resources,
            gaps,
            charts: input.renderings(),
            members: if options.preview && release.is_none() { input.members() } else { HashMap::new() },
            options,
            gvc,
            seed: input.seed.clone(),
            secrets: secrets.into(),
            lookups,
            rotations: RefCell::default(),
            unlisted: RefCell::default(),
            release,
            org: org.unwrap_or_default(),
            holder,
            progress: RefCell::default(),
            has_written: false.into(),
            environment: input.environment.clone(),
            transfers: Vec::new(),
            saved: None,
            is_expiry: false,
            recovery: None,
            has_failed_rollout: false.into(),
        }
    }

    /// Whether the command is given its resources, and so can do without the release's history.
    fn is_by_name(&self) -> bool {
        matches!(self.intent, Intent::Apply | Intent::Delete)
    }

    /// Whether it writes nothing unless a whole plan has no failure.
    fn plans_first(&self) -> bool {
        !self.is_by_name() || self.environment.is_some() || self.saved.as_ref().is_some_and(Saved::is_followed)
    }

    fn task(&self, change: &Change, resource: &Resource, goal: Goal, preview: bool) -> Task {
        let (task, link) = (Task::new(resource.clone(), goal), resource.id.path());
        if change.shared.contains(&resource.id) && task.management == Management::Full {
            return Task { preview, management: Management::CreateOnly, ..task };
        }
        Task {
            preview,
            owner: change.owner.clone(),
            take_over: self.options.take_over,
            on_behalf_of: self.members.get(&resource.id).cloned(),
            adoption: Adoption::IfEqual,
            lifts_keep: change.own_keeps.as_ref().is_none_or(|links| links.contains(&link)),
            recorded_id: change.draft.as_ref().and_then(|draft| draft.recorded_ids.get(&link)).cloned(),
            deletes_data: task.deletes_data || self.options.deletes_data,
            regenerates: self.options.regenerates,
            observed: change.observed.get(&resource.id).cloned().unwrap_or_default(),
            ..task
        }
    }
}
