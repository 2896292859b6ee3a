//! `plan --out` and `apply --plan`. [`aileron_deploy::saved_plan`] has the file.

use std::collections::{BTreeMap, HashSet};

use aileron_deploy::saved_plan::{self, KeySource, PlanError, SavedPlan, Stamp, Step};
use aileron_manifest::json::sorted_text;
use aileron_manifest::read::file::Keep;
use aileron_manifest::redact::{self, Secrets};
use aileron_model::link::ResourceId;
use aileron_protocol::Host;
use aileron_protocol::api::Request;
use aileron_protocol::command::{self, ChangeTask, PlanFile};
use aileron_protocol::report::Action;
use aileron_reconcile::reconcile::Answer;
use aileron_reconcile::release::ReleaseHistory;
use serde_json::Value;

use super::entry::Entry;
use super::error::Result;
use super::{Change, Run};
use crate::input::{Context, Input, Need};

/// A plan that is being saved, or followed.
#[derive(Clone)]
pub(super) struct Saved {
    plan: SavedPlan,
    is_followed: bool,
    credential: String,
}

impl Saved {
    /// A plan that is followed gives the task its variables, and its charts their time.
    pub fn open(host: &Host, task: &mut ChangeTask, context: &mut Context) -> Result<Option<Saved>, PlanError> {
        let Some(command::SavedPlan { file, credential }) = task.options.saved_plan.take() else { return Ok(None) };
        let (plan, is_followed) = match file {
            PlanFile::Save(command) => {
                let command = serde_json::from_str(&command).unwrap_or_default();
                (SavedPlan { promotion: task.options.promotion.clone(), ..SavedPlan::new(host.now(), command) }, false)
            }
            PlanFile::Follow(file) => (SavedPlan::read(&file.name, &file.bytes)?, true),
        };
        if let Some(choice) = &mut task.input.environment {
            let is_given = |name: &str| choice.vars.iter().any(|given| given.split('=').next() == Some(name));
            if let Some(missing) = plan.withheld_vars.iter().find(|name| !is_given(name)) {
                return Err(PlanError::Withheld(missing.clone()));
            }
            choice.vars.splice(..0, plan.vars.iter().map(|(name, value)| format!("{name}={value}")));
        }
        (context.now, task.options.promotion) = (Some(plan.made_at), plan.promotion.clone());
        Ok(Some(Saved { plan, is_followed, credential }))
    }

    pub fn is_followed(&self) -> bool {
        self.is_followed
    }

    /// Takes the input's digests, or checks them. It is read anew with a fixed seed, so that a chart's random values
    /// are the same each time. Nothing of this reading is ever written.
    pub async fn read_input(
        &mut self,
        host: &Host,
        given: command::Input,
        context: &Context,
        history: Option<&ReleaseHistory>,
    ) -> Result<()> {
        let vars = given.environment.as_ref().map(|choice| choice.vars.clone()).unwrap_or_default();
        let (given, context) =
            (command::Input { seed: vec![0; 32], ..given }, Context { is_warned: true, ..context.clone() });
        let mut input = Input::open_in(host, given, Need::OrgAndGvc, &context).await?;
        let resources = input.read(Keep::Resources, false).await?.resources;
        let key = self.key(history, input.lasting_seed.clone())?;

        let (mut secrets, mut secret_texts) = (input.secrets(), input.sensitive.clone());
        let mut things = Vec::new();
        for resource in &resources {
            let found = redact::find(resource.id.kind, &resource.fields);
            let is_secret = !found.is_empty() || resource.id.kind.has_secret_data;
            secret_texts.extend(found.iter().map(|secret| secret.text.clone()));
            secrets.extend(found);
            let text = format!("{} {}", resource.id.path(), sorted_text(resource.fields.clone().into()));
            things.push((format!("{} in org {}", resource.id, resource.id.org), text, is_secret));
        }
        if let Some(environment) = &input.environment {
            let (job, record) = (&environment.before, &environment.record);
            let job =
                job.as_ref().map(|job| (job.workload.path(), &job.container, &job.command, &job.args, job.timeout_ms));
            things.push((
                "the environment's settings".to_owned(),
                serde_json::json!([job, record.expires_ms, record.shared]).to_string(),
                false,
            ));
        }
        // A chart may hash or reshape a secret past recognition, so beside one, every digest is keyed.
        let may_hide = input.charts().next().is_some() && !secret_texts.is_empty();
        // A secret that was filled in may be anywhere, and too short to search for.
        let holds_secret = |text: &str| !input.sensitive.is_empty() || secrets.are_in("", text);
        let digest = |(title, text, is_secret): (String, String, bool)| {
            let is_keyed = is_secret || may_hide || holds_secret(&text);
            (title, saved_plan::digest(&text, is_keyed.then_some(&key)))
        };
        // The same goes for a variable that goes into a chart, unless a plan shows it anyway.
        let is_hidden = |value: &str| {
            let value = escaped(value);
            let is_shown = || things.iter().any(|(_, text, is_secret)| !is_secret && text.contains(&value));
            may_hide && input.charts().any(|(_, chart)| chart.values.contains(&value)) && !is_shown()
        };
        let vars: Vec<(&str, &str)> = vars.iter().filter_map(|assignment| assignment.split_once('=')).collect();
        let (withheld, shown): (Vec<_>, Vec<_>) = vars
            .into_iter()
            .partition(|(name, value)| may_be_secret(name, value, &secrets, &secret_texts) || is_hidden(value));
        let digests = things.into_iter().map(digest).collect();
        if self.is_followed {
            self.check_revision(history)?;
            return Ok(self.plan.check_input(&digests)?);
        }
        (self.plan.input, self.plan.revision) = (digests, history.map(last_revision));
        self.plan.withheld_vars = withheld.into_iter().map(|(name, _)| name.to_owned()).collect();
        self.plan.vars = shown.into_iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        Ok(())
    }

    /// The release's seed is best, since every token that may deploy can read it.
    fn key(&mut self, history: Option<&ReleaseHistory>, seed: Option<Vec<u8>>) -> Result<Vec<u8>, PlanError> {
        let of_release = history.and_then(ReleaseHistory::seed);
        if !self.is_followed {
            self.plan.key = match (&of_release, &seed) {
                (Some(_), _) => KeySource::Release,
                (None, Some(_)) => KeySource::Seed,
                (None, None) => KeySource::Token,
            };
        }
        match self.plan.key {
            KeySource::Release => of_release.ok_or(PlanError::Revised),
            KeySource::Seed => seed.ok_or(PlanError::NoSeed),
            KeySource::Token => Ok(self.credential.clone().into()),
        }
    }

    fn check_revision(&self, history: Option<&ReleaseHistory>) -> Result<(), PlanError> {
        match (self.plan.revision, history.map(last_revision)) {
            (Some(then), Some(now)) if then != now => Err(PlanError::Revised),
            _ => Ok(()),
        }
    }

    /// Fails if a plan is followed, and this is another.
    pub fn check(&self, change: &Change, plan: &[Entry]) -> Result<(), PlanError> {
        if !self.is_followed {
            return Ok(());
        }
        self.plan.check_steps(&steps(plan))?;
        self.check_revision(change.history.as_ref())
    }

    /// The text to save, unless a plan is followed.
    pub fn file(&self, plan: &[Entry]) -> Option<String> {
        (!self.is_followed).then(|| SavedPlan { steps: steps(plan), ..self.plan.clone() }.text())
    }

    /// Whether this is a delete that was not reviewed. The version may differ, since the run itself writes notes.
    pub fn forbids(&self, entry: &Entry) -> bool {
        let id = |stamp: &Option<Stamp>| stamp.as_ref().map(|stamp| stamp.id.clone());
        let is_reviewed = |step: &Step| step.action == word(Action::Delete) && id(&step.live) == id(&entry.stamp);
        self.is_followed
            && entry.action == Action::Delete
            && !self.plan.steps.get(&entry.id.path()).is_some_and(is_reviewed)
    }
}

impl Run<'_> {
    /// Time has passed since `plan`, in waiting for the lock or for a job. Fails unless it still holds, apart from
    /// what the run has done itself.
    pub(super) async fn confirm_saved(
        &self,
        change: &Change,
        plan: &[Entry],
        own_work: &HashSet<&ResourceId>,
    ) -> Result<()> {
        if !self.saved.as_ref().is_some_and(Saved::is_followed) {
            return Ok(());
        }
        let now = steps(&self.write(change, true).await);
        let (going, others): (Vec<&Entry>, _) =
            plan.iter().filter(|entry| !own_work.contains(&entry.id)).partition(|entry| entry.action == Action::Delete);
        let requests = going.iter().map(|entry| Request::get(entry.id.path())).collect();
        let lives = self.api.send_all("check the plan", requests, Answer::resource).await?;
        let edited = going.into_iter().zip(lives).filter(|(entry, live)| live.as_ref().map(Stamp::of) != entry.stamp);
        let others =
            others.into_iter().filter(|entry| now.get(&entry.id.path()).is_some_and(|now| *now != step(entry)));
        Ok(saved_plan::stale(others.chain(edited.map(|(entry, _)| entry)).map(|entry| entry.id.to_string()).collect())?)
    }
}

fn steps(plan: &[Entry]) -> BTreeMap<String, Step> {
    plan.iter().filter(|entry| entry.action != Action::Unmanaged).map(|entry| (entry.id.path(), step(entry))).collect()
}

fn step(entry: &Entry) -> Step {
    let live = entry.stamp.clone().filter(|_| matches!(entry.action, Action::Update | Action::Delete));
    Step { title: entry.id.to_string(), action: word(entry.action).to_owned(), live }
}

fn word(action: Action) -> &'static str {
    match action {
        Action::Create => "create",
        Action::Update => "update",
        Action::Delete => "delete",
        Action::Failed | Action::Skipped => "fail",
        Action::Unchanged | Action::Absent | Action::Kept | Action::Unmanaged => "keep",
    }
}

fn last_revision(history: &ReleaseHistory) -> u32 {
    history.last_row().map_or(0, |last| last.number)
}

/// As it stands inside a JSON string.
fn escaped(text: &str) -> String {
    let quoted = Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

fn may_be_secret(name: &str, value: &str, secrets: &Secrets, secret_texts: &[String]) -> bool {
    /// A shorter value is in some secret by chance.
    const SHORTEST_PART: usize = 4;
    let is_in = |text: &String| text == value || value.len() >= SHORTEST_PART && text.contains(value);
    secrets.are_in(name, value) || secret_texts.iter().any(is_in)
}
