//! The lines that workloads and jobs have logged.

mod query;
mod selector;

use std::collections::VecDeque;
use std::time::Instant;

use serde::Serialize;

pub(crate) use self::query::Query;

/// The most bytes that lines take, roughly. Beyond it, the oldest are dropped.
const CAPACITY: usize = 32 << 20;
/// What a line takes besides its text, with labels of the usual length.
const OVERHEAD: usize = 512;
const LONGEST_LINE: usize = 64 << 10;

/// Where a line comes from. All but the org are its labels.
#[derive(Clone, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub(crate) struct Stream {
    #[serde(skip)]
    pub org: String,
    pub gvc: String,
    pub workload: String,
    pub location: String,
    pub replica: String,
    pub container: String,
}

struct Entry {
    stream: Stream,
    /// Nanoseconds since 1970.
    time: u128,
    logged: Instant,
    line: String,
}

#[derive(Default)]
pub(crate) struct Logs {
    /// Oldest first.
    entries: VecDeque<Entry>,
    size: usize,
}

impl Stream {
    /// A label that it lacks is empty, as in Loki.
    fn label(&self, name: &str) -> &str {
        match name {
            "gvc" => &self.gvc,
            "workload" => &self.workload,
            "location" => &self.location,
            "replica" => &self.replica,
            "container" => &self.container,
            _ => "",
        }
    }
}

impl Logs {
    pub(crate) fn add(&mut self, stream: &Stream, line: &str, time: u128, logged: Instant) {
        // No two lines share a time, so a client that pages by time misses none.
        let time = self.entries.back().map_or(time, |last| time.max(last.time + 1));
        let line = line[..line.floor_char_boundary(LONGEST_LINE)].to_owned();
        self.size += OVERHEAD + line.len();
        self.entries.push_back(Entry { stream: stream.clone(), time, logged, line });
        while self.size > CAPACITY
            && let Some(oldest) = self.entries.pop_front()
        {
            self.size -= OVERHEAD + oldest.line.len();
        }
    }
}
