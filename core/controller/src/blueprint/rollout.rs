//! Moving instances to a revision, one batch at a time.
//!
//! The Blueprint's status names the batch, and each instance in it moves itself. All else is worked out afresh from
//! the instances, so a new leader carries on where the last one stopped.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Not;

use aileron_manifest::json::text;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::revision;
use super::spec::PIN;
use crate::meta::{ObjectMeta, seconds};
use crate::requeue;
use crate::status::{Report, State, ready_condition, stalled, timestamp};

const FORMAT_VERSION: u32 = 1;

/// `spec.rollout`.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Strategy {
    /// The one to move to, if not the latest.
    pub revision: Option<String>,
    /// A count, or a percentage of the instances.
    batch_size: Value,
    min_ready_seconds: u64,
    progress_deadline_seconds: u64,
}

/// `status.rollout`. It is a stored format.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Rollout {
    format_version: u32,
    /// The one that instances move to.
    pub revision: String,
    /// The last one that all of them reached. New instances get it.
    pub stable: String,
    /// The one before that.
    #[serde(skip_serializing_if = "String::is_empty")]
    previous: String,
    /// `NAMESPACE/NAME` of those whose turn it is.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub batch: BTreeSet<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    batch_started: Option<String>,
    /// Those that were not ready before their turn, which is no fault of the revision's, and how they were.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    excused: BTreeMap<String, Phase>,
    #[serde(skip_serializing_if = "Not::not")]
    halted: bool,
}

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Phase {
    Pending,
    Unhealthy,
}

/// What a rollout needs to know of an instance.
pub(crate) struct Instance<'a> {
    key: String,
    /// `None` until it has been reconciled.
    pub revision: Option<&'a str>,
    pub pin: Option<&'a str>,
    /// It is paused or being deleted.
    is_away: bool,
    pub ready_since: Option<u64>,
    /// When its readiness last changed, or `None` if it has an edit that has yet to be seen.
    changed_at: Option<u64>,
    /// Unless it is ready.
    phase: Phase,
    message: &'a str,
}

impl Default for Strategy {
    fn default() -> Strategy {
        Strategy { revision: None, batch_size: "10%".into(), min_ready_seconds: 30, progress_deadline_seconds: 900 }
    }
}

impl Strategy {
    pub fn check(&self) -> Result<(), String> {
        let mistake = "spec.rollout.batchSize must be a count from 1, or a percentage from 1% to 100%";
        self.batch_size(1).map(drop).ok_or(mistake.to_owned())
    }

    fn batch_size(&self, instances: usize) -> Option<usize> {
        let Some(text) = self.batch_size.as_str() else {
            return self
                .batch_size
                .as_u64()
                .filter(|count| *count > 0)
                .map(|count| count.min(instances as u64) as usize);
        };
        let percent: usize = text.strip_suffix('%')?.parse().ok().filter(|percent| (1..=100).contains(percent))?;
        Some((instances * percent).div_ceil(100))
    }
}

impl<'a> Instance<'a> {
    pub fn of(object: &'a Value) -> Instance<'a> {
        let (meta, status) = (ObjectMeta::of(object), &object["status"]);
        let (ready, is_current) = (ready_condition(status), status["observedGeneration"].as_u64() == meta.generation);
        let changed_at = seconds(text(&ready["lastTransitionTime"])).filter(|_| is_current);
        Instance {
            key: meta.key(),
            revision: status["revision"].as_str().filter(|id| revision::is_id(id)),
            pin: meta.annotations[PIN].as_str(),
            is_away: meta.is_terminating() || ready["reason"] == "Paused",
            ready_since: changed_at.filter(|_| ready["status"] == "True"),
            changed_at,
            phase: if status["phase"] == "Unhealthy" { Phase::Unhealthy } else { Phase::Pending },
            message: text(&ready["message"]),
        }
    }
}

impl Rollout {
    pub fn read(blueprint_status: &Value) -> Option<Rollout> {
        Rollout::deserialize(&blueprint_status["rollout"])
            .ok()
            .filter(|rollout| rollout.format_version == FORMAT_VERSION)
    }

    /// For a Blueprint that has no status yet. Its instances may be older than it is.
    pub fn first(revision: &str, instances: &[Instance]) -> Rollout {
        let mut used: Vec<&str> = instances.iter().filter_map(|instance| instance.revision).collect();
        used.sort_unstable();
        let commonest = used.chunk_by(|a, b| a == b).max_by_key(|same| same.len()).map_or(revision, |same| same[0]);
        Rollout { format_version: FORMAT_VERSION, stable: commonest.to_owned(), ..Rollout::default() }
    }

    /// Starts the next batch if it is time. Gives why the Blueprint is not ready, if it is not.
    pub fn advance(&mut self, target: &str, strategy: &Strategy, all: &[Instance], now: u64) -> Option<Report> {
        let movable = |instance: &&Instance| instance.revision.is_some() && instance.pin.is_none() && !instance.is_away;
        let instances: Vec<&Instance> = all.iter().filter(movable).collect();
        if self.revision != target {
            self.turn_to(target, &instances, now);
        }
        let behind: Vec<&Instance> = instances.iter().copied().filter(|one| !self.has_moved(one)).collect();
        let moved = format!(
            "revision {target} has reached {} of {} instances",
            instances.len() - behind.len(),
            instances.len()
        );
        let rolling = Report::new(State::Waiting { after_ms: Some(requeue::RETRY_MS) }, "RollingOut", &moved);
        let has_lasted = |since: u64| now.saturating_sub(since) >= strategy.min_ready_seconds;
        let is_proven = all.iter().any(|one| self.has_moved(one) && one.ready_since.is_some_and(has_lasted));
        match self.hindrance(strategy, &instances, is_proven, now) {
            Some(Hindrance::NotYet) => return Some(rolling),
            Some(Hindrance::Failed(cause)) => return Some(self.halt(&moved, &cause)),
            // Saving the instances that it broke must not offer up the next.
            None if self.halted && !is_proven && !behind.is_empty() => {
                return Some(self.halt(&moved, "no instance is ready on it; pin one to it to try again"));
            }
            None => self.halted = false,
        }
        // An instance that cannot move keeps its turn, for when it is mended.
        self.batch = behind.iter().filter_map(|one| self.batch.get(&one.key)).cloned().collect();
        let mut waiting: Vec<&Instance> = behind.into_iter().filter(|one| !self.batch.contains(&one.key)).collect();
        if waiting.is_empty() {
            self.excused.retain(|key, _| self.batch.contains(key));
            if self.stable != target && (is_proven || all.is_empty()) {
                self.previous = std::mem::replace(&mut self.stable, target.to_owned());
            }
            return None;
        }
        // Only those that are ready can show what the revision does.
        waiting.sort_by_key(|one| (one.ready_since.is_none(), &one.key));
        let (size, goes_back) = (strategy.batch_size(instances.len()).unwrap_or(1), target == self.previous);
        for (index, one) in waiting.into_iter().enumerate() {
            // What broke after its rollout had ended must not wait for all the others.
            if index < size || goes_back && one.phase == Phase::Unhealthy {
                self.batch.insert(one.key.clone());
                match one.ready_since {
                    Some(_) => self.excused.remove(&one.key),
                    None => self.excused.insert(one.key.clone(), one.phase),
                };
            }
        }
        self.batch_started = Some(timestamp(now));
        Some(rolling)
    }

    fn has_moved(&self, instance: &Instance) -> bool {
        instance.revision == Some(&self.revision)
    }

    fn is_excused(&self, instance: &Instance) -> bool {
        self.excused.get(&instance.key).is_some_and(|before| instance.phase <= *before)
    }

    fn halt(&mut self, moved: &str, cause: &str) -> Report {
        self.halted = true;
        stalled(
            "RolloutHalted",
            format_args!("{moved}, and goes no further unless the edit is undone or mended: {cause}"),
        )
    }

    /// What an unfinished rollout has broken is the first batch. So one bad edit after another breaks no more.
    fn turn_to(&mut self, target: &str, instances: &[&Instance], now: u64) {
        let is_harmed = |one: &&&Instance| {
            one.ready_since.is_none()
                && one.revision != Some(&self.stable)
                && !self.is_excused(one)
                && (self.batch.contains(&one.key) || self.has_moved(one) && one.phase == Phase::Unhealthy)
        };
        self.batch = instances.iter().filter(is_harmed).map(|one| one.key.clone()).collect();
        (self.revision, self.batch_started, self.halted) = (target.to_owned(), Some(timestamp(now)), false);
    }

    /// Without proof of the revision, the excuses may be hiding that it is broken too.
    fn hindrance(&self, strategy: &Strategy, instances: &[&Instance], is_proven: bool, now: u64) -> Option<Hindrance> {
        let age = now.saturating_sub(self.batch_started.as_deref().and_then(seconds).unwrap_or(now));
        let (deadline, mut hindrance) = (strategy.progress_deadline_seconds, None);
        for one in instances {
            let Instance { key, message, .. } = one;
            if !(self.batch.contains(key) || self.has_moved(one) && self.revision != self.stable) {
                continue;
            }
            // One that has come up gets the whole time again for an edit of its own, but not over and over.
            let is_given_time = self.has_moved(one)
                && one.changed_at.is_none_or(|time| now.saturating_sub(time) <= deadline)
                && age / 2 <= deadline.saturating_add(strategy.min_ready_seconds);
            match one.ready_since.filter(|_| self.has_moved(one)) {
                Some(since) if now.saturating_sub(since) >= strategy.min_ready_seconds => {}
                None if is_proven && self.is_excused(one) => {
                    if self.batch.contains(key) && age < strategy.min_ready_seconds {
                        hindrance = Some(Hindrance::NotYet);
                    }
                }
                None if one.phase == Phase::Unhealthy && self.has_moved(one) => {
                    return Some(Hindrance::Failed(format!("{key} is unhealthy: {message}")));
                }
                None if age > deadline && !is_given_time => {
                    return Some(Hindrance::Failed(format!("{key} is not ready on it after {deadline} s: {message}")));
                }
                _ => hindrance = Some(Hindrance::NotYet),
            }
        }
        hindrance
    }
}

enum Hindrance {
    NotYet,
    Failed(String),
}
