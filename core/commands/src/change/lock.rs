//! One writer at a time for a release.
//!
//! The lock is a resource that only one run can create, and that its holder renews. It is a secret in the org, and an
//! identity in each of the release's GVCs, since a token that is kept to one GVC can neither create nor see a secret.
//! A run takes all of those that it may, so any two runs that could write the same resources meet at one of them.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::pin::pin;

use aileron_manifest::digest::digest;
use aileron_manifest::release_names::lock_name;
use aileron_manifest::resource::identity;
use aileron_manifest::tags;
use aileron_model::Object;
use aileron_model::kind::Kind;
use aileron_model::link::ResourceId;
use aileron_protocol::api::{Method, Request};
use aileron_protocol::report::Notice;
use aileron_reconcile::reconcile::{Api, BatchError, Failure, retag};
use futures_util::future::{Either, join_all, select};
use serde_json::{Value, json};

use super::error::{Result, RunError};

/// Which run has it. The value starts with the version of the lock's format.
const RUN: &str = "aileron.cpln.io/lock";
const HOLDER: &str = "aileron.cpln.io/lock-holder";
/// By the holder's clock, in milliseconds since 1970.
const RENEWED: &str = "aileron.cpln.io/lock-renewed";

/// A lock that is seen not to be renewed for this long is a dead run's. That takes no agreement between clocks.
const LEASE_MS: u64 = 30_000;
/// The holder stops this much earlier, for the sake of its requests that are still on their way.
const MARGIN_MS: u64 = 5000;
const RENEW_MS: u64 = 5000;
/// A lock whose own time is this old needs no watching: no two clocks are that far apart.
const STALE_MS: u64 = 10 * 60_000;
const POLL_MS: u64 = 500;

pub(super) struct Lock<'a> {
    api: Api<'a>,
    release: &'a str,
    holder: &'a str,
    run: String,
    held: Vec<ResourceId>,
    /// When the last renewal was begun, which is no later than when anyone saw it.
    renewed_at: Cell<u64>,
    /// Each part as its last renewal left it, which saves a read under a rate limit.
    renewed: RefCell<HashMap<ResourceId, Object>>,
}

enum Acquisition {
    Taken,
    /// The token may not create it, or its GVC does not exist.
    Unavailable,
    Busy,
}

impl<'a> Lock<'a> {
    /// Waits until `deadline` for the lock of a release that has these resources, and is recorded in `org`.
    pub async fn acquire(
        api: Api<'a>,
        release: &'a str,
        holder: &'a str,
        seed: &[u8],
        places: Vec<ResourceId>,
        deadline: u64,
    ) -> Result<Lock<'a>> {
        let run = format!("v1/{}", digest(&format!("lock {seed:?}")));
        // A renewal that queued behind the run's own requests would come too late.
        let api = Api { is_urgent: true, ..api };
        let (held, renewed) = Default::default();
        let mut lock = Lock { api, release, holder, run, held, renewed_at: Cell::new(api.host.now()), renewed };
        match lock.take_all(&places, deadline).await {
            Ok(()) => Ok(lock),
            Err(error) => {
                lock.release().await;
                Err(error)
            }
        }
    }

    /// The resources that make up the lock of a release that is recorded in `org` and has `members`, in the order in
    /// which every run takes them.
    pub fn places<'r>(release: &str, org: &str, members: impl Iterator<Item = &'r ResourceId>) -> Vec<ResourceId> {
        let mut places = BTreeSet::from([(None, org)]);
        places.extend(members.flat_map(|id| [(None, id.org.as_str()), (id.gvc.as_deref(), &id.org)]));
        let place = |(gvc, org): (Option<&str>, &str)| {
            let kind = Kind::named(if gvc.is_some() { "identity" } else { "secret" })?;
            Some(ResourceId { kind, org: org.to_owned(), gvc: gvc.map(str::to_owned), name: lock_name(release) })
        };
        places.into_iter().filter_map(place).collect()
    }

    /// Whether the token may create secrets, as the release's records are.
    pub fn is_org_wide(&self) -> bool {
        self.held.iter().any(|id| id.gvc.is_none())
    }

    async fn take_all(&mut self, places: &[ResourceId], deadline: u64) -> Result<()> {
        let (mut next, mut dead) = (0, None);
        while let Some(place) = places.get(next) {
            match self.take(place, dead.as_ref()).await.map_err(|failure| self.failed(failure))? {
                Acquisition::Taken => self.held.push(place.clone()),
                Acquisition::Unavailable => {}
                Acquisition::Busy => {
                    // Nothing is renewed while this run waits.
                    self.release().await;
                    (self.held, next) = (Vec::new(), 0);
                    dead = self.wait_until_free(place, deadline).await?.or(dead);
                    self.renewed_at.set(self.api.host.now());
                    continue;
                }
            }
            next += 1;
        }
        if self.held.is_empty() {
            return Err(RunError::Unlockable(self.release.to_owned()));
        }
        let is_due = self.api.host.now() > self.renewed_at.get() + RENEW_MS;
        if is_due && !self.renew().await.map_err(|failure| self.failed(failure))? {
            return Err(self.lost());
        }
        Ok(())
    }

    /// `dead` is a run whose lock has run out in another place, and so in all.
    async fn take(&self, place: &ResourceId, dead: Option<&Value>) -> Result<Acquisition, Failure> {
        let mut body = identity(place);
        let description = format!("Aileron holds this while it changes release {}", self.release);
        body.extend([("description".to_owned(), description.into()), ("tags".to_owned(), self.tags())]);
        if place.kind.has_secret_data {
            body.extend([("type".to_owned(), "opaque".into()), ("data".to_owned(), json!({"payload": "lock"}))]);
        }
        let answer = self.api.send(Request::new(Method::Post, place.collection_path(), Some(body.into()))).await?;
        let is_over_quota = answer.status == 429 && answer.message().to_lowercase().contains("quota");
        match answer.status {
            409 => {
                // It may be our own: the reply was lost, or this run has just taken a dead one's.
                let is_free = |live: &Object| self.is_ours(live) || dead.is_some() && tags::get(live, RUN) == dead;
                let Some(live) = self.read(place).await?.filter(is_free) else { return Ok(Acquisition::Busy) };
                // Whoever has been watching it must see that its lease starts now.
                match self.api.send(retag(place, &live, self.tags())).await? {
                    answer if answer.status == 409 || answer.is_not_found() => Ok(Acquisition::Busy),
                    answer => answer.accepted().map(|_| Acquisition::Taken),
                }
            }
            403 => Ok(Acquisition::Unavailable),
            _ if place.gvc.is_some() && (answer.is_not_found() || is_over_quota) => Ok(Acquisition::Unavailable),
            _ => answer.accepted().map(|_| Acquisition::Taken),
        }
    }

    /// Until another run's lock is gone, or has run out and is this run's. In that case it gives the other run.
    async fn wait_until_free(&self, place: &ResourceId, deadline: u64) -> Result<Option<Value>> {
        let (mut last, mut unchanged_since) = (None, self.api.host.now());
        loop {
            let asked_at = self.api.host.now();
            let live = self.read(place).await.map_err(|failure| self.failed(failure))?;
            let Some(live) = live.filter(|live| !self.is_ours(live)) else { break };
            if last.as_ref() != Some(&live) {
                (last, unchanged_since) = (Some(live.clone()), self.api.host.now());
            }
            let renewed = tags::get(&live, RENEWED).and_then(|time| tags::as_text(time).parse::<u64>().ok());
            let is_dead = asked_at >= unchanged_since + LEASE_MS
                || renewed.is_some_and(|time| time.saturating_add(STALE_MS) < asked_at);
            let holder = tags::get(&live, HOLDER).map_or("an unknown run".to_owned(), tags::as_text);
            if is_dead {
                let answer = self.api.send(retag(place, &live, self.tags())).await;
                let answer = answer.map_err(|failure| self.failed(failure))?;
                if answer.status != 409 && !answer.is_not_found() {
                    answer.accepted().map_err(|failure| self.failed(failure))?;
                    self.api.host.tell(Notice::Warning(format!("took over the lock of {holder}, which had run out")));
                    return Ok(tags::get(&live, RUN).cloned());
                }
                return Ok(None);
            }
            if self.api.host.now() >= deadline {
                return Err(RunError::Locked { release: self.release.to_owned(), holder });
            }
            let waiting = (format!("release {}", self.release), format!("it is locked by {holder}"));
            self.api.host.tell(Notice::Waiting(waiting));
            self.api.host.pause(POLL_MS).await;
            if self.api.host.is_interrupted() {
                return Err(RunError::Interrupted);
            }
        }
        // A lock that can be neither created nor read must not be tried for ever.
        if self.api.host.now() >= deadline.saturating_add(LEASE_MS) {
            return Err(RunError::Locked { release: self.release.to_owned(), holder: "another run".to_owned() });
        }
        Ok(None)
    }

    /// Does `work` for as long as the lock is held, and drops it the moment that it is not.
    pub async fn guard<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let running_out = pin!(self.api.host.until(|| self.renewed_at.get() + LEASE_MS - MARGIN_MS));
        let renewing = pin!(async {
            loop {
                let due = (self.renewed_at.get() + RENEW_MS).max(self.api.host.now() + POLL_MS);
                self.api.host.until(|| due).await;
                // A renewal that fails is tried again, until the lock runs out.
                if self.renew().await == Ok(false) {
                    break;
                }
            }
        });
        // `select` polls its first future first, so the work never goes on past the end of the lease.
        match select(select(running_out, renewing), pin!(work)).await {
            Either::Left(_) => Err(self.lost()),
            Either::Right((result, _)) => result,
        }
    }

    /// For before what cannot be undone. Someone may have removed the lock by hand since it was last renewed.
    pub async fn confirm(&self) -> Result<()> {
        for (place, live) in self.held.iter().zip(join_all(self.held.iter().map(|place| self.read(place))).await) {
            if !self.holds(place, live.map_err(|failure| self.failed(failure))?.as_ref()) {
                return Err(self.lost());
            }
        }
        Ok(())
    }

    /// Whether the lock is still this run's.
    async fn renew(&self) -> Result<bool, Failure> {
        let begun_at = self.api.host.now();
        let results = join_all(self.held.iter().map(|place| self.renew_part(place))).await;
        if results.contains(&Ok(false)) {
            return Ok(false);
        }
        results.into_iter().collect::<Result<Vec<bool>, Failure>>()?;
        self.renewed_at.set(begun_at);
        Ok(true)
    }

    async fn renew_part(&self, place: &ResourceId) -> Result<bool, Failure> {
        let last = self.renewed.borrow_mut().remove(place);
        if let Some(last) = last
            && self.write_renewal(place, &last).await.is_ok()
        {
            return Ok(true);
        }
        match self.read(place).await? {
            Some(live) if self.is_ours(&live) => self.write_renewal(place, &live).await.map(|()| true),
            live => Ok(self.holds(place, live.as_ref())),
        }
    }

    /// The API refuses it if the part is no longer `live`.
    async fn write_renewal(&self, place: &ResourceId, live: &Object) -> Result<(), Failure> {
        let stored = self.api.send(retag(place, live, self.tags())).await?.accepted()?;
        let has_precondition = |stored: &Object| stored.contains_key("id") && stored.contains_key("version");
        self.renewed.borrow_mut().extend(stored.filter(has_precondition).map(|stored| (place.clone(), stored)));
        Ok(())
    }

    /// A part may be gone because the run has deleted its GVC.
    fn holds(&self, place: &ResourceId, live: Option<&Object>) -> bool {
        live.map_or(place.gvc.is_some() && self.is_org_wide(), |live| self.is_ours(live))
    }

    /// A delete takes no precondition, so only a lock that nobody may take over yet is deleted, and only once. One
    /// that is left runs out.
    pub async fn release(&self) {
        let release_one = async |place: &ResourceId| {
            let is_ours = self.read(place).await.is_ok_and(|live| live.is_some_and(|live| self.is_ours(&live)));
            if is_ours && self.api.host.now() < self.renewed_at.get() + LEASE_MS - MARGIN_MS {
                let delete = Request::new(Method::Delete, place.path(), None);
                self.api.host.send(Request { is_repeatable: false, ..delete }).await;
            }
        };
        let running_out = self.api.host.until(|| self.renewed_at.get() + LEASE_MS - MARGIN_MS);
        select(pin!(running_out), pin!(join_all(self.held.iter().map(release_one)))).await;
    }

    async fn read(&self, place: &ResourceId) -> Result<Option<Object>, Failure> {
        self.api.get(place.path()).await
    }

    fn is_ours(&self, live: &Object) -> bool {
        tags::get(live, RUN).is_some_and(|run| *run == self.run)
    }

    fn tags(&self) -> Value {
        json!({RUN: self.run, HOLDER: self.holder, RENEWED: self.api.host.now().to_string()})
    }

    fn failed(&self, failure: Failure) -> RunError {
        BatchError { doing: format!("lock release {}", self.release), failure }.into()
    }

    fn lost(&self) -> RunError {
        RunError::LockLost(self.release.to_owned())
    }
}
