//! Progress on standard error: a bar on a terminal, and in a log one line for each new reason to wait.

use std::cell::RefCell;
use std::collections::HashMap;
use std::time::Duration;

use aileron_runtime::{Observer, Report, wit};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::terminal::{self, printable};

pub struct Progress {
    bar: ProgressBar,
    last_reasons: RefCell<HashMap<String, String>>,
}

impl Progress {
    pub fn new(activity: &'static str, total: usize) -> Progress {
        let style = ProgressStyle::with_template("{prefix} [{bar:30}] {pos}/{len} {wide_msg}");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
        let bar = ProgressBar::new(total as u64).with_style(style).with_prefix(activity);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        Progress { bar, last_reasons: RefCell::default() }
    }
}

impl Observer for Progress {
    fn waiting(&self, id: &wit::Identity, reason: &str) {
        let line = printable(&format!("waiting for {}: {reason}", id.title)).into_owned();
        let last = self.last_reasons.borrow_mut().insert(id.link.clone(), reason.to_owned());
        if !self.bar.is_hidden() {
            self.bar.set_message(line);
        } else if last.as_deref() != Some(reason) {
            terminal::say(line);
        }
    }

    fn finished(&self, report: &Report) {
        self.bar.set_message(printable(&report.id.title).into_owned());
        self.bar.inc(1);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// A count with no known end. In a log, it has a line for each thousand.
pub struct Tally(ProgressBar);

impl Tally {
    pub fn new() -> Tally {
        let style = ProgressStyle::with_template("{spinner} read {pos} resources");
        Tally(
            ProgressBar::new_spinner()
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
                .with_finish(ProgressFinish::AndClear),
        )
    }

    pub fn add(&self, count: usize) {
        let before = self.0.position();
        self.0.inc(count as u64);
        if self.0.is_hidden() && self.0.position() / 1000 > before / 1000 {
            terminal::say(format_args!("read {} resources", self.0.position()));
        }
    }
}
