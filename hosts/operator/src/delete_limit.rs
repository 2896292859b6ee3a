//! Counts remote deletes, so that a mistake that deletes many objects takes few resources with it.

use std::collections::HashMap;
use std::str::FromStr;
use std::time::{Duration, Instant};

use aileron_runtime::wit::operator::DeleteCount;
use tokio::sync::{Mutex, MutexGuard};

/// `20/10m`.
#[derive(Clone, Copy, Debug)]
pub struct DeleteLimit {
    pub most: u32,
    window: Duration,
}

/// When each object's was sent, and for which tenant. They go by uid, since a name can be used again.
type Deletes = HashMap<String, (Instant, Option<String>)>;

/// The engine decides; this only counts.
pub struct DeleteLimiter {
    window: Duration,
    recent: Mutex<Deletes>,
}

/// The recent deletes. While someone holds them no other delete is counted, so no two can both take the last place.
pub struct Recent<'a>(MutexGuard<'a, Deletes>);

impl FromStr for DeleteLimit {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<DeleteLimit, &'static str> {
        let read = |(most, window): (&str, &str)| {
            let most = most.parse::<u64>().ok()?.try_into().unwrap_or(u32::MAX);
            Some(DeleteLimit { most, window: humantime::parse_duration(window).ok()? })
        };
        text.split_once('/').and_then(read).ok_or("expected a count and a time, such as 20/10m")
    }
}

impl DeleteLimiter {
    pub fn new(limit: Option<DeleteLimit>) -> DeleteLimiter {
        DeleteLimiter { window: limit.map(|limit| limit.window).unwrap_or_default(), recent: Mutex::default() }
    }

    pub async fn recent(&self) -> Recent<'_> {
        let mut recent = self.recent.lock().await;
        recent.retain(|_, (at, _)| at.elapsed() < self.window);
        Recent(recent)
    }
}

impl Recent<'_> {
    pub fn count(&self, uid: &str, tenant: Option<&str>, is_any_held: bool) -> DeleteCount {
        let recent = self.0.values().filter(|(_, by)| by.as_deref() == tenant).count() as u32;
        DeleteCount { recent, is_counted: self.0.contains_key(uid), is_any_held }
    }

    /// An object counts once, however often its delete is tried.
    pub fn add(mut self, uid: &str, tenant: Option<&str>) {
        self.0.insert(uid.to_owned(), (Instant::now(), tenant.map(str::to_owned)));
    }
}
