//! The record of requests. It holds no bodies and no tokens.

use std::collections::VecDeque;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;
use serde_json::json;

use crate::Error;

const ENTRIES_IN_MEMORY: usize = 100_000;

/// One completed request.
#[derive(Clone, Debug, Eq, PartialEq, Serialize)]
pub struct LoggedRequest {
    /// The HTTP method, in capitals.
    pub method: String,
    /// The path, without its query.
    pub path: String,
    /// Whether the query had `dryRun=true`.
    pub dry_run: bool,
    /// The status of the reply, even if the reply was then lost.
    pub status: u16,
}

impl LoggedRequest {
    /// Whether the request asked for a change, successfully or not. Dry runs and queries do not.
    pub fn is_write(&self) -> bool {
        matches!(self.method.as_str(), "PUT" | "POST" | "PATCH" | "DELETE")
            && !self.dry_run
            && !self.path.ends_with("/-query")
    }
}

pub(crate) struct RequestLog {
    entries: VecDeque<LoggedRequest>,
    file: Option<File>,
}

impl RequestLog {
    pub(super) fn open(path: Option<PathBuf>) -> Result<Self, Error> {
        let open = |path: PathBuf| {
            File::options().create(true).append(true).open(&path).map_err(|source| Error::RequestLog { path, source })
        };
        Ok(Self { entries: VecDeque::new(), file: path.map(open).transpose()? })
    }

    pub(super) fn record(&mut self, request: LoggedRequest) {
        // One unbuffered write, so that a script finds the whole line as soon as it has the reply.
        if let Some(file) = &mut self.file
            && let Err(error) = file.write_all(format!("{}\n", json!(request)).as_bytes())
        {
            eprintln!("warning: the sandbox stopped writing its request log: {error}");
            self.file = None;
        }
        if self.entries.len() == ENTRIES_IN_MEMORY {
            self.entries.pop_front();
        }
        self.entries.push_back(request);
    }

    pub(crate) fn entries(&self) -> Vec<LoggedRequest> {
        self.entries.iter().cloned().collect()
    }

    pub(crate) fn clear(&mut self) {
        self.entries.clear();
    }
}
