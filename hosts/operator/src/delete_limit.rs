//! Counts remote deletes, so that a mistake that deletes many objects takes few resources with it.

use std::collections::HashMap;
use std::str::FromStr;
use std::time::{Duration, Instant};

use aileron_runtime::wit::operator::DeleteCount;
use tokio::sync::{Mutex, MutexGuard};

use crate::store::Key;

/// `20/10m`.
#[derive(Clone, Copy, Debug)]
pub struct DeleteLimit {
    pub most: u32,
    window: Duration,
}

/// The engine decides; this only counts.
pub struct DeleteLimiter {
    window: Duration,
    recent: Mutex<HashMap<Key, Instant>>,
}

/// The recent deletes. While someone holds them no other delete is counted, so no two can both take the last place.
pub struct Recent<'a>(MutexGuard<'a, HashMap<Key, Instant>>);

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
        recent.retain(|_, at| at.elapsed() < self.window);
        Recent(recent)
    }
}

impl Recent<'_> {
    pub fn count(&self, key: &Key, is_any_held: bool) -> DeleteCount {
        DeleteCount { recent: self.0.len() as u32, is_counted: self.0.contains_key(key), is_any_held }
    }

    /// An object counts once, however often its delete is tried.
    pub fn add(mut self, key: &Key) {
        self.0.insert(key.clone(), Instant::now());
    }
}
