//! A whole `plan`, `apply`, `delete` or `release` command: plan, lock, write, wait, prune and record.
//!
//! ```text
//! host:  job = Job::new(command)
//!        loop { step = job.step(now, what has completed); start step.effects; wait for one, or for step.wake_at }
//! ```
//!
//! The host sends requests, renders charts and stores outputs. Order, concurrency, waiting and the release's lock are
//! all decided here, so a simulation can run two commands against each other with no host at all.

mod error;
mod handover;
mod input;
mod io;
mod lock;
mod removal;
mod report;
mod schedule;
mod sequence;

use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};

use aileron_model::link::ResourceId;
use serde_json::Value;

use crate::generated;
use crate::read::{Defaults, Gaps, Setting, Source};
use crate::reconcile::{Reply, Request};
use crate::release::Earlier;
use crate::resource::Resource;
use io::Io;
pub use report::{Action, Entry, Readiness};

/// What the user asks for.
#[derive(Debug)]
pub struct Command {
    /// What is to happen.
    pub intent: Intent,
    /// The release that acts, if one does.
    pub release: Option<String>,
    /// The default org.
    pub org: Option<String>,
    /// The default GVC.
    pub gvc: Option<Setting>,
    /// The flags.
    pub options: Options,
    /// Who is running it, for those who find its lock.
    pub holder: String,
    /// Fresh, secret, random bytes.
    pub seed: Vec<u8>,
}

/// The flags of a command.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Only say what would be done.
    pub preview: bool,
    /// Act on what is another owner's.
    pub take_over: bool,
    /// Wait until workloads are up.
    pub wait: bool,
    /// Delete what has left the release.
    pub prune: bool,
    /// Delete what stores data, too.
    pub deletes_data: bool,
    /// Let generated values replace live ones.
    pub regenerates: bool,
    /// List what is live in the resources' GVCs, and is not among them.
    pub lists_unmanaged: bool,
    /// For the release's history.
    pub description: Option<String>,
    /// How many revisions to keep; 0 is all.
    pub most_revisions: usize,
    /// How many resources may have a request under way.
    pub concurrency: usize,
    /// How long to wait for one resource, or for the lock, in milliseconds.
    pub timeout_ms: u64,
}

/// What is to happen.
#[derive(Debug)]
pub enum Intent {
    /// `apply` and `plan`.
    Apply(Input),
    /// `delete`.
    Delete(Input),
    /// `release install` and `upgrade`, of the host's only chart.
    Deploy {
        /// The release need not exist.
        install: bool,
        /// It may.
        upgrade: bool,
        /// The new values are laid over its last ones.
        reuses_values: bool,
    },
    /// To this revision, or the one before.
    Rollback(Option<u32>),
    /// `release uninstall`.
    Uninstall,
}

/// Files that the host has read, and that lint and the policies have passed.
#[derive(Debug, Default)]
pub struct Input {
    /// Their resources.
    pub resources: Vec<Resource>,
    /// From reading them.
    pub gaps: Gaps,
    /// The charts among them, as they were rendered for that.
    pub charts: Vec<Rendering>,
    /// There is one chart, and nothing else.
    pub is_one_chart: bool,
    /// Texts in them that are secret, though no resource says so.
    pub sensitive: Vec<String>,
}

/// How to render one of the host's charts again.
#[derive(Clone, Debug, Default)]
pub struct RenderRequest {
    /// Which.
    pub chart: usize,
    /// The GVC, if it is not the default one.
    pub gvc: Option<String>,
    /// What the user's values are laid over.
    pub earlier: Earlier,
    /// Without the user's values, and only to be compared.
    pub is_trial: bool,
    /// What it draws from.
    pub seed: Vec<u8>,
    /// For each draw, what it is to give instead.
    pub pins: Vec<Option<generated::Pin>>,
    /// Every draw that is not pinned to a value is to differ.
    pub is_decoy: bool,
}

/// A rendered chart.
#[derive(Clone, Debug, Default)]
pub struct Rendering {
    /// Its documents.
    pub text: String,
    /// What they are read with.
    pub defaults: Defaults,
    /// What each call of a random function gave.
    pub draws: Vec<String>,
    /// Another rendering may differ, even with the same seed.
    pub uses_clock: bool,
    /// `NOTES.txt`.
    pub notes: String,
    /// `Chart.yaml`, as JSON.
    pub metadata: String,
    /// The chart's own values, as JSON.
    pub chart_values: String,
    /// The user's, as JSON.
    pub values: String,
    /// The user's files of values.
    pub value_files: Vec<Source>,
}

/// Something for the host to do.
#[derive(Debug)]
pub enum Effect {
    /// Send this to the API.
    Send(Request),
    /// Make sure that an output can be stored.
    PrepareOutput,
    /// Store a secret value that the API returns only once.
    StoreOutput(ResourceId, Value),
    /// Render a chart.
    Render(Box<RenderRequest>),
    /// Read this file or else the input, with each chart as it was last rendered other than as a trial or a decoy,
    /// through lint and the policies.
    Admit(Option<Source>),
}

/// What came of an effect.
#[derive(Debug)]
pub enum Completion {
    /// Of [`Effect::Send`].
    Reply(Reply),
    /// Where an output is stored.
    Stored(String),
    /// Of [`Effect::Render`].
    Rendered(Box<Rendering>),
    /// Of [`Effect::Admit`].
    Admitted(Vec<Resource>),
    /// Why not. The host tells the user itself why a chart does not render, or is not admitted.
    Failed(String),
}

/// Something for the host to show.
#[derive(Debug)]
pub enum Notice {
    /// Work on this many resources starts.
    Stage(&'static str, usize),
    /// Something, by its title, is not there yet, for this reason.
    Waiting(String, String),
    /// A resource, by its title, is done with.
    Finished(String),
    /// What a release command is about to do.
    Plan(Vec<Entry>),
    /// Work goes on, but the user should know this.
    Warning(String),
}

/// What the host does next.
#[derive(Debug)]
pub struct Step {
    /// To start, all at once. Each is to come back with its number.
    pub effects: Vec<(u32, Effect)>,
    /// To drop, so that they are not sent again.
    pub cancelled: Vec<u32>,
    /// To show.
    pub notices: Vec<Notice>,
    /// Call again by this time. From then on no request may be sent, or sent again, until that call: the release's
    /// lock may have run out.
    pub wake_at: Option<u64>,
    /// The command is over.
    pub outcome: Option<Outcome>,
}

/// How a command ended. It holds no secret value.
#[derive(Debug, Default)]
pub struct Outcome {
    /// What became of each resource, unless it did not get that far.
    pub entries: Option<Vec<Entry>>,
    /// They say what would happen, and nothing was written.
    pub is_plan: bool,
    /// What went wrong besides.
    pub error: Option<String>,
    /// The upshot.
    pub status: Status,
    /// The revision that was recorded, if one was.
    pub revision: Option<u32>,
    /// The chart's notes.
    pub notes: String,
}

/// The upshot of a command.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    /// What is live is what was asked for, apart from what the entries say is kept.
    Succeeded,
    /// It is not.
    #[default]
    Failed,
    /// Nothing was tried.
    CouldNotRun,
    /// The host knows why: a chart did not render, or was not admitted.
    Refused,
}

/// A command under way.
pub struct Job {
    io: Rc<Io>,
    sequence: Option<Pin<Box<dyn Future<Output = Outcome>>>>,
}

struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Job {
    /// Nothing happens until the first step.
    pub fn new(command: Command) -> Job {
        let io = Rc::new(Io::default());
        Job { sequence: Some(Box::pin(sequence::run(io.clone(), command))), io }
    }

    /// `now` is in milliseconds since 1970. After an interrupt no more work is started, and requests that are under
    /// way get a few seconds.
    pub fn step(&mut self, now: u64, completions: Vec<(u32, Completion)>, is_interrupted: bool) -> Step {
        self.io.advance(now, completions, is_interrupted);
        let (woken, mut outcome) = (Arc::new(Woken(AtomicBool::new(true))), None);
        let waker = Waker::from(woken.clone());
        while let Some(sequence) = self.sequence.as_mut().filter(|_| woken.0.swap(false, Ordering::Relaxed)) {
            if let Poll::Ready(ended) = sequence.as_mut().poll(&mut Context::from_waker(&waker)) {
                (self.sequence, outcome) = (None, Some(ended));
            }
        }
        Step { outcome, ..self.io.drain() }
    }
}
