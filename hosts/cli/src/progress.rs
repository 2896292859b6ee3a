//! Progress on standard error: a bar on a terminal, and in a log one line for each new reason to wait.

use std::collections::HashMap;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::terminal::{self, printable};

#[derive(Default)]
pub struct Progress {
    /// It is cleared when it is dropped.
    bar: Option<ProgressBar>,
    last_reasons: HashMap<String, String>,
    /// Of the resources that have been read, where the end is not known.
    tally: Option<ProgressBar>,
}

impl Progress {
    /// Counts what is read, until there is something else to say.
    pub fn with_tally() -> Progress {
        let style = ProgressStyle::with_template("{spinner} read {pos} resources");
        let spinner = ProgressBar::new_spinner().with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
        Progress { tally: Some(spinner.with_finish(ProgressFinish::AndClear)), ..Progress::default() }
    }

    /// In a log, the tally has a line for each thousand.
    pub fn read(&self, count: usize) {
        let Some(tally) = &self.tally else { return };
        let before = tally.position();
        tally.inc(count as u64);
        if tally.is_hidden() && tally.position() / 1000 > before / 1000 {
            terminal::say(format_args!("read {} resources", tally.position()));
        }
    }

    pub fn begin(&mut self, activity: String, total: u32) {
        *self = Progress::default();
        let style = ProgressStyle::with_template("{prefix} [{bar:30}] {pos}/{len} {wide_msg}");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
        let bar = ProgressBar::new(total.into()).with_style(style).with_prefix(activity);
        let bar = bar.with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() && total > 0 {
            bar.enable_steady_tick(Duration::from_millis(200));
            self.bar = Some(bar);
        }
    }

    pub fn waiting(&mut self, title: &str, reason: &str) {
        let line = printable(&format!("waiting for {title}: {reason}")).into_owned();
        let last = self.last_reasons.insert(title.to_owned(), reason.to_owned());
        match &self.bar {
            Some(bar) => bar.set_message(line),
            None if last.as_deref() != Some(reason) => terminal::say(line),
            None => {}
        }
    }

    pub fn finished(&mut self, title: &str) {
        let Some(bar) = &self.bar else { return };
        bar.set_message(printable(title).into_owned());
        bar.inc(1);
        self.bar.take_if(|bar| Some(bar.position()) >= bar.length());
    }

    /// Prints something without the bar getting in its way.
    pub fn aside(&mut self, print: impl FnOnce()) {
        self.tally = None;
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}
