//! One org: its token, and its own share of work and backoff, so that a hung org delays no other.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use aileron_client::{Client, Credentials, Options, Retry, SettingsError, Token};
use tokio::sync::{AcquireError, MutexGuard, Notify, Semaphore, SemaphorePermit, watch};
use tokio::time::Instant;
use url::Url;

use crate::lock::lock;
use crate::store::Key;

/// Enough that two different resources seldom wait for one another.
const LINK_LOCKS: usize = 251;
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// After so many failures in a row it is an outage, and no mishap.
pub const OUTAGE: u32 = 2;

pub struct Org {
    pub name: String,
    pub login: watch::Sender<Option<Arc<Login>>>,
    pub socket_up: AtomicBool,
    pub interests_changed: Notify,
    /// The socket spoke, but not of any workload that we could make out.
    pub unclear_news: Notify,
    /// When the org was last listed for deletes, and by link what was found to be needed.
    pub dependents: tokio::sync::Mutex<Option<(Instant, HashMap<String, String>)>>,
    /// Those whose readers are yet to be looked for, each with what the engine has said of its change.
    pub changed_secrets: Mutex<HashMap<Key, String>>,
    pub secrets_changed: Notify,
    slots: Semaphore,
    /// Half of the slots. Routine work needs one of these first, so an edit never queues behind much of it.
    routine_slots: Semaphore,
    link_locks: (RandomState, Vec<tokio::sync::Mutex<()>>),
    backoff: Mutex<Option<Backoff>>,
    /// How many requests in a row have had no reply, a rate limit or a server error.
    failures: AtomicU32,
}

pub struct Login {
    pub token: Token,
    pub endpoint: Url,
    pub client: Client,
}

#[derive(Clone, Copy)]
struct Backoff {
    pause: Duration,
    until: Instant,
}

/// The right to reconcile one object.
pub struct Permit<'a>(#[allow(dead_code)] [Option<Result<SemaphorePermit<'a>, AcquireError>>; 2]);

impl Org {
    pub fn new(name: &str, concurrency: usize) -> Org {
        Org {
            name: name.to_owned(),
            login: watch::Sender::new(None),
            socket_up: AtomicBool::new(false),
            interests_changed: Notify::new(),
            unclear_news: Notify::new(),
            dependents: tokio::sync::Mutex::default(),
            changed_secrets: Mutex::default(),
            secrets_changed: Notify::new(),
            slots: Semaphore::new(concurrency),
            routine_slots: Semaphore::new(concurrency.div_ceil(2)),
            link_locks: (RandomState::new(), (0..LINK_LOCKS).map(|_| tokio::sync::Mutex::default()).collect()),
            backoff: Mutex::default(),
            failures: AtomicU32::new(0),
        }
    }

    pub fn current_login(&self) -> Option<Arc<Login>> {
        self.login.borrow().clone()
    }

    /// Whether that changed anything.
    pub fn set_token(&self, token: Option<Token>, endpoint: &Url) -> Result<bool, SettingsError> {
        if self.current_login().as_ref().map(|login| (&login.token, &login.endpoint))
            == token.as_ref().zip(Some(endpoint))
        {
            return Ok(false);
        }
        // Few retries here: an object that fails gives up its slot, and comes back with its own backoff.
        let retry = Retry { times: 1, rate_limit: Duration::from_secs(10), outage: None, ..Retry::default() };
        let log_in = |token: Token| {
            let (credentials, timeout) = (Credentials::Fixed(token.clone()), Options::DEFAULT_TIMEOUT);
            let options = Options { endpoint: endpoint.clone(), credentials, insecure: false, timeout, retry };
            Client::new(options).map(|client| Arc::new(Login { token, endpoint: endpoint.clone(), client }))
        };
        self.login.send_replace(token.map(log_in).transpose()?);
        Ok(true)
    }

    pub async fn admit(&self, urgent: bool) -> Permit<'_> {
        let routine = if urgent { None } else { Some(self.routine_slots.acquire().await) };
        Permit([routine, Some(self.slots.acquire().await)])
    }

    /// Keeps two objects that name one resource from working on it at once.
    pub async fn lock_link(&self, link: &str) -> MutexGuard<'_, ()> {
        let (hasher, locks) = &self.link_locks;
        locks[hasher.hash_one(link) as usize % LINK_LOCKS].lock().await
    }

    pub fn is_api_up(&self) -> bool {
        self.failures.load(Ordering::Relaxed) < OUTAGE
    }

    /// Waits while the whole org is backing off.
    pub async fn wait_out_backoff(&self) {
        let backoff = *lock(&self.backoff);
        if let Some(Backoff { until, .. }) = backoff {
            tokio::time::sleep_until(until).await;
        }
    }

    /// Notes a reply's status, or that there was none. A rate limit or silence is about the org, where any other
    /// failure may be about one resource.
    pub fn note_reply(&self, status: Option<u16>) {
        if matches!(status, None | Some(429 | 500..)) {
            self.failures.fetch_add(1, Ordering::Relaxed);
        } else {
            self.failures.store(0, Ordering::Relaxed);
        }
        let (mut backoff, now) = (lock(&self.backoff), Instant::now());
        *backoff = match (*backoff, status) {
            (Some(current), _) if now < current.until => Some(current),
            (last, None | Some(429)) => {
                let pause = last.map_or(Duration::from_millis(500), |last| (last.pause * 2).min(LONGEST_PAUSE));
                Some(Backoff { pause, until: now + pause.mul_f64(1.0 + fastrand::f64() / 4.0) })
            }
            _ => None,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The org's pause after these replies, each of which comes when the last pause is over.
    fn pause_after(replies: &[Option<u16>]) -> Option<u128> {
        let org = Org::new("o", 1);
        for reply in replies {
            if let Some(backoff) = &mut *lock(&org.backoff) {
                backoff.until = Instant::now();
            }
            org.note_reply(*reply);
        }
        lock(&org.backoff).map(|backoff| backoff.pause.as_millis())
    }

    #[test]
    fn a_rate_limit_or_silence_pauses_the_org_for_longer_each_time() {
        assert_eq!(pause_after(&[Some(429), None, Some(429)]), Some(2000));
        assert_eq!(pause_after(&[None; 20]), Some(30_000));
        assert_eq!(pause_after(&[Some(429), Some(200)]), None);
        assert_eq!(pause_after(&[Some(500)]), None);
    }
}
