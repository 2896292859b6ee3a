//! Counts remote deletes, so that a mistake that deletes many objects takes few resources with it.

use std::collections::HashMap;
use std::str::FromStr;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::operator::lock;
use crate::store::Key;

/// `20/10m`.
#[derive(Clone, Copy, Debug)]
pub struct DeleteLimit {
    most: usize,
    window: Duration,
}

pub struct Brake {
    limit: Option<DeleteLimit>,
    recent: Mutex<HashMap<Key, Instant>>,
}

impl FromStr for DeleteLimit {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<DeleteLimit, &'static str> {
        let read = |(most, window): (&str, &str)| {
            Some(DeleteLimit { most: most.parse().ok()?, window: humantime::parse_duration(window).ok()? })
        };
        text.split_once('/').and_then(read).ok_or("expected a count and a time, such as 20/10m")
    }
}

impl Brake {
    pub fn new(limit: Option<DeleteLimit>) -> Brake {
        Brake { limit, recent: Mutex::default() }
    }

    /// Whether this object's resource may be deleted, which then counts once however often it is tried. While any is
    /// held, all are: time alone releases nothing.
    pub fn admit(&self, key: &Key, is_any_held: impl FnOnce() -> bool) -> bool {
        let Some(DeleteLimit { most, window }) = self.limit else { return true };
        let (is_any_held, mut recent) = (is_any_held(), lock(&self.recent));
        recent.retain(|_, at| at.elapsed() < window);
        let is_admitted = recent.contains_key(key) || recent.len() < most && !is_any_held;
        recent.extend(is_admitted.then(|| (key.clone(), Instant::now())));
        is_admitted
    }
}
