//! The CLI's host: it carries out the effects of one [`Job`], one at a time and in any order.

use std::io::Read;

use aileron_manifest::tags::HELM_RESOURCE_POLICY;
use aileron_protocol::api::Method;
use aileron_protocol::command::{ChangeTask, Deployment, Input, Intent, Options};
use aileron_protocol::report::{Action, Entry, Outcome, Status};
use aileron_protocol::{Completion, Effect, Job, Output, Step, Task};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::blindfold::Blindfold;
use crate::chart::{LINKS, Values, is_in_gvc, password_in, with_password};
use crate::driver::{self, body_of, file, minimal_input};
use crate::oracle::{Actor, Promise, Violation, is_as_wanted, is_kept};
use crate::world::World;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verb {
    Apply,
    Plan,
    Delete,
    Upgrade,
    Rollback,
    Uninstall,
}

/// What the user types.
#[derive(Clone, Debug)]
pub struct CommandLine {
    pub verb: Verb,
    pub release: Option<&'static str>,
    pub values: Values,
    pub prune: bool,
    pub take_over: bool,
    pub regenerate: bool,
    pub delete_volume_sets: bool,
}

pub struct Run {
    job: Job<'static>,
    line: CommandLine,
    actor: Actor,
    effects: Vec<(u32, Effect)>,
    completions: Vec<(u32, Completion)>,
    wake_at: Option<u64>,
    stalled_until: u64,
    /// How far its clock is behind.
    lag: u64,
    pub is_interrupted: bool,
    /// What the revision that a rollback restores holds, by link.
    recalled: Vec<(String, Value)>,
}

impl Run {
    pub fn start(mut line: CommandLine, world: &mut World) -> Run {
        if world.server.is_token_limited {
            line.values.limit_to_gvc();
        }
        let began = world.oracle.tick();
        let actor = Actor {
            name: format!("run {began}"),
            began,
            owner: line.release.map(|name| format!("v1/release/{name}")),
            release: line.release.map(str::to_owned),
            takes_over: line.take_over,
            sets_password: line.regenerate,
            deletes_data: line.delete_volume_sets,
            deletes_by_name: line.verb == Verb::Delete,
        };
        world.trace(|| format!("{}: {line:?}", actor.name));
        let intent = match line.verb {
            Verb::Apply | Verb::Plan => Intent::Apply,
            Verb::Delete => Intent::Delete,
            Verb::Upgrade => Intent::Deploy(Deployment { install: true, upgrade: true, reuses_values: false }),
            Verb::Rollback => Intent::Rollback(None),
            Verb::Uninstall => Intent::Uninstall,
        };
        let options = Options {
            preview: line.verb == Verb::Plan,
            take_over: line.take_over,
            prune: line.prune,
            deletes_data: line.delete_volume_sets || world.is_blind_to(Blindfold::DataFlag),
            regenerates: line.regenerate,
            most_revisions: 3,
            concurrency: world.rng.u32(1..5),
            timeout_ms: 60_000,
            ..Options::default()
        };
        let (release, holder, seed) = (actor.release.clone(), actor.name.clone(), world.fresh_seed());
        let files = match line.verb {
            Verb::Uninstall => Vec::new(),
            Verb::Rollback => vec![file("", "")],
            _ => vec![driver::chart()],
        };
        let input = Input { seed, ..minimal_input(files, "prod") };
        let job = aileron_commands::start(Task::Change(ChangeTask { input, intent, release, options, holder }));
        let (effects, completions, stalled_until, lag, is_interrupted, recalled) = Default::default();
        Run { job, line, actor, effects, completions, wake_at: Some(0), stalled_until, lag, is_interrupted, recalled }
    }

    /// As a laptop that is shut does.
    pub fn stall(&mut self, milliseconds: u64, world: &World) {
        world.trace(|| format!("{} stalls for {milliseconds} ms", self.actor.name));
        self.stalled_until = self.stalled_until.max(world.now) + milliseconds;
        if world.is_blind_to(Blindfold::Lease) {
            self.lag += milliseconds;
        }
    }

    /// When it next has something to do.
    pub fn due(&self) -> u64 {
        let is_busy = !self.effects.is_empty() || !self.completions.is_empty();
        let wake_at = if is_busy { 0 } else { self.wake_at.expect("the job waits for nothing") + self.lag };
        wake_at.max(self.stalled_until)
    }

    /// One step of the job, and one of its effects. Gives how it ended, if it has.
    pub fn advance(&mut self, world: &mut World) -> Result<Option<Outcome>, Violation> {
        let (Step { effects, cancelled, wake_at, notices, .. }, end) =
            self.job.step(world.now - self.lag, std::mem::take(&mut self.completions), self.is_interrupted);
        if let Some(end) = end {
            let Ok(Output::Outcome(outcome)) = end else { panic!("{end:?}: {notices:?}") };
            world.trace(|| format!("{}: {}", self.actor.name, describe(&outcome)));
            if outcome.status == Status::Succeeded && self.line.verb != Verb::Plan {
                self.check_success(&outcome, world)?;
            }
            return Ok(Some(outcome));
        }
        self.wake_at = wake_at;
        self.effects.extend(effects);
        self.effects.retain(|(id, _)| !cancelled.contains(id));
        if !self.effects.is_empty() {
            let (id, effect) = self.effects.remove(world.rng.usize(..self.effects.len()));
            let completion = self.perform(effect, world)?;
            self.completions.push((id, completion));
        }
        Ok(None)
    }

    fn perform(&mut self, effect: Effect, world: &mut World) -> Result<Completion, Violation> {
        Ok(match effect {
            Effect::Api(request) => {
                if self.line.verb == Verb::Rollback && request.method == Method::Post {
                    self.note_restored(&body_of(&request), world);
                }
                let before = world.oracle.write_count();
                let reply = world.send(&self.actor, &request)?;
                if self.line.verb == Verb::Plan && world.oracle.write_count() > before {
                    return Promise::SuccessIsTrue.broken(format!("{} is a plan, and wrote", self.actor.name));
                }
                Completion::Reply(reply)
            }
            Effect::Render(request) => {
                Completion::Rendered(self.line.values.render(&request, !world.is_blind_to(Blindfold::Draws)))
            }
            other => unreachable!("nothing here asks for {other:?}"),
        })
    }

    /// The record that a rollback creates names the revision that it restores.
    fn note_restored(&mut self, created: &Value, world: &World) {
        let Some(record) = unpacked(created) else { return };
        let number = record["info"]["description"].as_str().unwrap().strip_prefix("Rollback to ").unwrap();
        let (stem, _) = created["name"].as_str().unwrap().rsplit_once("-v").unwrap();
        // A run that is blind to the lock may have deleted it by now.
        let restored = world.server.resources.get(&format!("/org/o/secret/{stem}-v{number}")).and_then(unpacked);
        self.recalled.clear();
        for listed in restored.unwrap_or(record)["info"]["resources"].as_array().unwrap() {
            let mut manifest = listed["template"].clone();
            if let Some(Value::Object(tags)) = manifest.get_mut("tags") {
                // It is only there for `cpln helm`.
                tags.shift_remove(HELM_RESOURCE_POLICY);
            }
            self.recalled.push((listed["link"].as_str().unwrap().to_owned(), manifest));
        }
    }

    /// What is live is the input, and all that should have gone is gone or is said to be kept.
    fn check_success(&self, outcome: &Outcome, world: &World) -> Result<(), Violation> {
        let live = |link: &str| world.server.resources.get(link);
        let is_undisturbed = |link: &&str| !world.oracle.is_disturbed(&self.actor, link);
        let named: Vec<(String, Value)> = match self.line.verb {
            Verb::Uninstall => Vec::new(),
            Verb::Rollback => self.recalled.clone(),
            _ => self
                .line
                .values
                .manifests("drawn")
                .into_iter()
                .map(|(link, manifest)| (link.to_owned(), manifest))
                .collect(),
        };
        // Whichever password is live, resources that share one in the input share it there too.
        let password = |manifest: &Value| {
            let sharing = named.iter().filter(|(_, other)| password_in(other) == password_in(manifest));
            sharing.map(|(link, _)| link.as_str()).filter(is_undisturbed).find_map(|link| password_in(live(link)?))
        };
        for link in LINKS.into_iter().filter(is_undisturbed) {
            let mut entries = outcome.entries.iter().flatten();
            let action = entries.find(|entry| entry.id.link == link).map(|entry| entry.action);
            let is_true = match (named.iter().find(|(named, _)| named == link), live(link)) {
                (Some((_, manifest)), live) if self.line.verb != Verb::Delete => {
                    is_as_wanted(live, &with_password(manifest, password(manifest)))
                }
                (_, None) => true,
                _ if world.server.is_token_limited && !is_in_gvc(link) => true,
                // A workload that has left the input and is not pruned is still redeployed for its secret.
                (None, Some(live)) if action == Some(Action::Update) => {
                    !self.line.prune
                        && self.actor.owns(live)
                        && !live["tags"]["aileron.cpln.io/deployed-with"].is_null()
                }
                (_, Some(_)) if action.is_some() => action == Some(Action::Kept),
                (Some(_), Some(_)) => false,
                // What was kept when it left the release is told of once, and is then forgotten.
                (None, Some(live)) => !self.line.prune || !self.actor.owns(live) || is_kept(live),
            };
            if !is_true {
                let (name, live) = (&self.actor.name, json!(live(link)));
                return Promise::SuccessIsTrue
                    .broken(format!("{name} succeeded with {action:?}, but {link} is {live}"));
            }
        }
        Ok(())
    }
}

/// The revision in a secret, if that is a release's record.
fn unpacked(secret: &Value) -> Option<Value> {
    let (packed, mut json) = (BASE64_STANDARD.decode(secret["data"]["payload"].as_str()?).ok()?, String::new());
    flate2::read::GzDecoder::new(&packed[..]).read_to_string(&mut json).ok()?;
    json.parse().ok()
}

pub fn describe(outcome: &Outcome) -> String {
    let entry = |entry: &Entry| {
        format!("{} {:?} {}", entry.id.title, entry.action, entry.message.as_deref().unwrap_or_default())
    };
    let entries: Vec<String> = outcome.entries.iter().flatten().map(entry).collect();
    format!("{:?} {} {entries:?}", outcome.status, outcome.error.as_deref().unwrap_or_default())
}
