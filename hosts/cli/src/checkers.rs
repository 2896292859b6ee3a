//! The other instances of the engine that check files for `lint`, each on a thread.

use std::thread::{self, JoinHandle};

use aileron_runtime::wit::command::Share;
use aileron_runtime::wit::report::CheckedFile;
use aileron_runtime::wit::{Output, Task};

use crate::console::Console;
use crate::engine::engine;

/// With more, the work across resources takes most of the time, and each only adds memory.
const MOST: usize = 8;

/// Those that are at work. One that could not start is `None`.
#[derive(Default)]
pub struct Checkers(Vec<Option<JoinHandle<Option<Vec<CheckedFile>>>>>);

/// How many instances to use, with the first.
pub fn count() -> u32 {
    thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST) as u32)
}

impl Checkers {
    pub fn start(shares: Vec<Share>) -> Checkers {
        let check = |share| match Console::default().run_on(&engine().ok()?.fork(), Task::CheckFiles(share)) {
            Ok(Output::CheckedFiles(files)) => Some(files),
            _ => None,
        };
        Checkers(shares.into_iter().map(|share| thread::Builder::new().spawn(move || check(share)).ok()).collect())
    }

    /// One that failed gives no files, and the first instance then checks its share.
    pub fn finish(self) -> Vec<Vec<CheckedFile>> {
        self.0.into_iter().map(|thread| thread.and_then(|thread| thread.join().ok()?).unwrap_or_default()).collect()
    }
}
