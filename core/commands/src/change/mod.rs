//! `plan`, `apply`, `delete` and the `release` commands.
//!
//! `steps` has the steps in their order: plan, lock, write, wait, prune and record. The host only sends requests,
//! renders charts and stores outputs, so a simulation can run two commands against each other with no host at all.

mod absence;
mod consequences;
mod cpln_values;
mod desired;
mod entry;
mod error;
mod lock;
mod outcome;
mod prune;
mod readers;
mod references;
mod schedule;
mod steps;
mod wait;

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};

use aileron_manifest::owner::Owner;
use aileron_manifest::read::Gaps;
use aileron_manifest::read::file::Keep;
use aileron_manifest::redact::Secrets;
use aileron_manifest::resource::Resource;
use aileron_model::link::ResourceId;
use aileron_protocol::command::{ChangeTask, HistoryTask, Intent, Options};
use aileron_protocol::report::{Outcome, Revision};
use aileron_protocol::{Host, Setting};
use aileron_reconcile::generated::ObservedField;
use aileron_reconcile::reconcile::{Adoption, Api, Goal, Task};
use aileron_reconcile::release::{self, Draft, ReleaseHistory};
use aileron_reconcile::rotation::Rotation;

use crate::error::CommandError;
use crate::input::{Input, Need, Read, Rendering};
use crate::lookups::Lookups;
use crate::{CONCURRENCY, lint};
use entry::Entry;

pub(crate) async fn run(host: &Host, mut task: ChangeTask) -> Result<Outcome, CommandError> {
    let (gvc, given) = (task.input.gvc.clone(), std::mem::take(&mut task.input));
    let mut input = match task.intent {
        Intent::Apply | Intent::Delete => Input::open(host, given, Need::OrgAndGvc).await?,
        _ => Input::unrendered(host, given, Need::OrgAndGvc)?,
    };
    let (mut read, lookups) = (Read::default(), Lookups::new(Api::new(host, task.options.concurrency)));
    match task.intent {
        Intent::Apply if input.is_partial && !task.options.preview => return Err(CommandError::PartialPlan),
        Intent::Apply => {
            read = input.read(Keep::Documents, task.options.shows_transforms).await?;
            lint::require_pass(&mut input, std::mem::take(&mut read.parsed), &lookups).await?;
        }
        // A mistake in a manifest is no reason to keep its resource.
        Intent::Delete => read = input.read(Keep::Resources, false).await?,
        _ => input.let_charts_override_gvc(),
    }
    let transforms = entry::transforms(&mut read, &input.sensitive);
    let run = Run::new(&input, read, task, gvc, lookups);
    let result = run.run(&mut input).await;
    run.into_outcome(result, transforms)
}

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
}

/// The parts of the [`Outcome`] that are known so far. Nothing in it is masked yet.
#[derive(Default)]
struct Progress {
    entries: Option<Vec<Entry>>,
    is_plan: bool,
    revision: Option<u32>,
    notes: String,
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
    history: Option<ReleaseHistory>,
    observed: HashMap<ResourceId, Vec<ObservedField>>,
    /// The links whose `keep` the release may lift; `None` is all.
    own_keeps: Option<HashSet<String>>,
}

impl<'a> Run<'a> {
    fn new(input: &Input<'a>, read: Read, task: ChangeTask, gvc: Option<Setting>, lookups: Lookups<'a>) -> Run<'a> {
        let ChangeTask { intent, release, options, holder, .. } = task;
        let Read { resources, gaps, .. } = read;
        let (mut secrets, mut org) = (Secrets::default(), input.defaults.org.clone().map(|org| org.value));
        for text in &input.sensitive {
            secrets.add_text(text);
        }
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
        }
    }

    /// Whether the command is given its resources, and so can do without the release's history.
    fn is_by_name(&self) -> bool {
        matches!(self.intent, Intent::Apply | Intent::Delete)
    }

    fn task(&self, change: &Change, resource: &Resource, goal: Goal, preview: bool) -> Task {
        let (task, link) = (Task::new(resource.clone(), goal), resource.id.path());
        Task {
            preview,
            owner: change.owner.clone(),
            take_over: self.options.take_over,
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
