//! Judges every write to the API. It shares no code with the core.
//!
//! A delete takes no precondition, so nobody can heed what changed after they looked. A delete is therefore judged by
//! the shields that were in place for the whole of its command or reconcile. Every other write is judged exactly.

use std::collections::{BTreeMap, BTreeSet};

use aileron_manifest::tags::{MOUNTED_WITH, OWNER, RESOURCE_POLICY};
use serde_json::Value;

use crate::chart::{DATABASE, POLICY, SECRET, VOLUME_SET, password_in};
use crate::server::{SERVER_FIELDS, Server, UNKNOWN_DEFAULT, Write};

/// What must hold in every history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Promise {
    NeededStays,
    KeptStays,
    DataStays,
    ForeignIsUntouched,
    PasswordStays,
    OneWriter,
    SuccessIsTrue,
    DeleteLimit,
    /// Once the faults stop, all that can be done is done, and then nothing is written.
    Converges,
}

#[derive(Debug)]
pub struct Violation {
    pub promise: Promise,
    pub detail: String,
}

impl Promise {
    pub fn broken<T>(self, detail: String) -> Result<T, Violation> {
        Err(Violation { promise: self, detail })
    }
}

/// One command or one reconcile, and what its user has allowed it.
#[derive(Clone, Debug, Default)]
pub struct Actor {
    pub name: String,
    /// From [`Oracle::tick`]. No other actor has the same.
    pub began: u64,
    /// What the owner tags of its own resources start with.
    pub owner: Option<String>,
    /// The name of the release, if it is a command of one.
    pub release: Option<String>,
    pub takes_over: bool,
    pub sets_password: bool,
    pub deletes_data: bool,
    /// The user has named what it deletes, which may therefore be nobody's.
    pub deletes_by_name: bool,
}

/// A reason not to delete a resource.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Shield {
    NeededBy(String),
    Kept,
    Owner(String),
    Nobodys,
}

struct Past {
    tick: u64,
    link: String,
    /// When its actor began.
    by: u64,
    release: Option<String>,
}

#[derive(Default)]
pub struct Oracle {
    last_tick: u64,
    /// By link, with the tick since which each has been in place.
    shields: BTreeMap<(String, Shield), u64>,
    /// The ids of the volume sets whose workload Aileron has deleted.
    unmounted: BTreeSet<String>,
    writes: Vec<Past>,
    pub deletes: usize,
}

pub fn is_lock(link: &str) -> bool {
    link.contains("/aileron-lock-")
}

pub fn is_bookkeeping(link: &str) -> bool {
    is_lock(link) || link.contains("/cpln-helm-release-")
}

pub fn is_kept(resource: &Value) -> bool {
    resource["tags"][RESOURCE_POLICY] == "keep"
}

impl Actor {
    pub fn owns(&self, resource: &Value) -> bool {
        resource["tags"][OWNER].as_str().is_some_and(|tag| self.has_tag(tag))
    }

    pub fn is_stranger_to(&self, resource: &Value) -> bool {
        resource["tags"][OWNER].is_string() && !self.owns(resource)
    }

    fn has_tag(&self, tag: &str) -> bool {
        self.owner.as_ref().is_some_and(|own| tag.starts_with(own))
    }
}

impl Oracle {
    pub fn tick(&mut self) -> u64 {
        self.last_tick += 1;
        self.last_tick
    }

    /// Other than of locks.
    pub fn write_count(&self) -> usize {
        self.writes.len()
    }

    /// Takes in the server's journal. With no actor it is the console's, which may do anything.
    pub fn judge(&mut self, server: &mut Server, actor: Option<&Actor>) -> Result<(), Violation> {
        let mut has_changed = false;
        for (index, write) in std::mem::take(&mut server.journal).into_iter().enumerate() {
            if is_lock(&write.link) {
                continue;
            }
            let is_resource = !is_bookkeeping(&write.link);
            // What goes with a GVC is judged as a need for the GVC.
            if let Some(actor) = actor.filter(|_| index == 0) {
                self.check_turn(actor, &write.link)?;
                match &write {
                    Write { link, before: Some(before), after: Some(after) } if is_resource => {
                        check_update(actor, link, before, after)?;
                    }
                    Write { link, after: None, .. } if is_resource => self.check_delete(actor, link, server)?,
                    _ => {}
                }
            }
            let (tick, release) = (self.tick(), actor.and_then(|actor| actor.release.clone()));
            self.writes.push(Past { tick, link: write.link, by: actor.map_or(0, |actor| actor.began), release });
            has_changed |= is_resource;
        }
        if has_changed {
            let since =
                |shield| self.shields.get(&shield).map_or((shield.clone(), self.last_tick), |tick| (shield, *tick));
            self.shields = self.current_shields(server).into_iter().map(since).collect();
        }
        Ok(())
    }

    /// Once another run of its release has written, a run that wrote before that has had its turn.
    fn check_turn(&self, actor: &Actor, link: &str) -> Result<(), Violation> {
        let of_release = self.writes.iter().filter(|write| write.release.is_some() && write.release == actor.release);
        if of_release.skip_while(|write| write.by != actor.began).any(|write| write.by != actor.began) {
            return Promise::OneWriter.broken(format!("{} wrote {link} after another run's turn began", actor.name));
        }
        Ok(())
    }

    fn check_delete(&mut self, actor: &Actor, link: &str, server: &Server) -> Result<(), Violation> {
        self.deletes += 1;
        if link == VOLUME_SET && !actor.deletes_data {
            return Promise::DataStays.broken(format!("{} deleted {link}", actor.name));
        }
        for ((shielded, shield), _) in self.shields.iter().filter(|(_, since)| **since < actor.began) {
            let promise = match shield {
                Shield::NeededBy(needer) if needer == DATABASE && link == DATABASE && shielded == VOLUME_SET => {
                    self.unmounted.extend(server.resources.get(VOLUME_SET).map(|stored| stored["id"].to_string()));
                    continue;
                }
                _ if shielded != link => continue,
                Shield::NeededBy(_) => Promise::NeededStays,
                Shield::Kept => Promise::KeptStays,
                Shield::Owner(tag) if actor.has_tag(tag) || actor.takes_over && actor.deletes_by_name => continue,
                Shield::Nobodys if actor.takes_over || actor.deletes_by_name => continue,
                Shield::Owner(_) | Shield::Nobodys => Promise::ForeignIsUntouched,
            };
            return promise.broken(format!("{} deleted {link} in spite of {shield:?}", actor.name));
        }
        Ok(())
    }

    fn current_shields(&self, server: &Server) -> Vec<(String, Shield)> {
        let resources: Vec<_> = server.resources.iter().filter(|(link, _)| !is_bookkeeping(link)).collect();
        let mut shields = Vec::new();
        for (link, resource) in &resources {
            let owner = resource["tags"][OWNER].as_str().map_or(Shield::Nobodys, |tag| Shield::Owner(tag.to_owned()));
            shields.push((link.to_string(), owner));
            if is_kept(resource) {
                shields.push((link.to_string(), Shield::Kept));
            }
            let is_needed = |other: &str| match (link.as_str(), other) {
                (DATABASE, POLICY) => true,
                (VOLUME_SET, SECRET) => {
                    server.resources.contains_key(DATABASE) || self.unmounted.contains(&resource["id"].to_string())
                }
                // A policy only grants: it needs its principals only if it is kept itself.
                (POLICY, _) => other == SECRET,
                _ => link.starts_with(&format!("{other}/")) || names(&resource["spec"], other),
            };
            let needed = resources.iter().filter(|(other, _)| is_needed(other));
            shields.extend(needed.map(|(other, _)| (other.to_string(), Shield::NeededBy(link.to_string()))));
        }
        shields
    }

    /// Whether someone else has written `link` at a time when `actor` could do nothing about it. Another run of its
    /// release is no excuse for what that run did before this one's turn.
    pub fn is_disturbed(&self, actor: &Actor, link: &str) -> bool {
        let turn = self.writes.iter().find(|write| write.by == actor.began).map_or(actor.began, |write| write.tick);
        self.writes.iter().filter(|write| write.link == link && write.by != actor.began).any(|write| {
            let is_rival = write.release.is_some() && write.release == actor.release;
            write.tick > if is_rival { turn } else { actor.began }
        })
    }
}

fn check_update(actor: &Actor, link: &str, before: &Value, after: &Value) -> Result<(), Violation> {
    let name = &actor.name;
    if password_in(before) != password_in(after) && !actor.sets_password {
        return Promise::PasswordStays.broken(format!("{name} changed the password in {link}"));
    }
    if !actor.is_stranger_to(before) {
        return Ok(());
    }
    if is_kept(before) && !is_kept(after) {
        return Promise::KeptStays.broken(format!("{name} lifted another owner's `keep` from {link}"));
    }
    let without_notes = |resource: &Value| {
        let mut resource = resource.clone();
        resource["version"].take();
        resource["tags"].as_object_mut().unwrap().retain(|key, _| !key.starts_with(MOUNTED_WITH));
        resource
    };
    if !actor.takes_over && without_notes(before) != without_notes(after) {
        return Promise::ForeignIsUntouched.broken(format!("{name} wrote {link}, of {}", before["tags"][OWNER]));
    }
    Ok(())
}

/// Whether any text in `value` is this link, or a `cpln://` reference to it.
fn names(value: &Value, link: &str) -> bool {
    match value {
        Value::Object(fields) => fields.values().any(|child| names(child, link)),
        Value::Array(items) => items.iter().any(|child| names(child, link)),
        Value::String(text) => match text.strip_prefix("cpln:/") {
            Some(reference) => link.ends_with(reference.split('.').next().unwrap()),
            None => text == link,
        },
        _ => false,
    }
}

/// Whether the live resource has the manifest's fields and no others.
pub fn is_as_wanted(live: Option<&Value>, manifest: &Value) -> bool {
    let Some(live) = live else { return false };
    // Tagging a workload restarts it, so one that was adopted as it is gets no `keep`. Nobody's is never pruned.
    let is_adopted = live["kind"] == "workload" && live["tags"][OWNER].is_null();
    essence(live) == essence(manifest) && (is_kept(live) || is_adopted || !is_kept(manifest))
}

/// Without what the server adds, and without the tags of Aileron and `cpln`, which all have a slash.
fn essence(resource: &Value) -> Value {
    let mut fields = resource.as_object().unwrap().clone();
    fields.retain(|key, value| !SERVER_FIELDS.contains(&key.as_str()) && *value != resource["name"]);
    let mut tags = resource["tags"].as_object().cloned().unwrap_or_default();
    tags.retain(|key, _| !key.contains('/'));
    fields.insert("tags".to_owned(), tags.into());
    if let Some(Value::Object(spec)) = fields.get_mut("spec") {
        spec.shift_remove(UNKNOWN_DEFAULT);
    }
    fields.into()
}
