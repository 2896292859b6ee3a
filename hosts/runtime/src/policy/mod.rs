//! Plugins and guardrails, loaded and run. Which of them to call, and what their answers mean, is the engine's to say.
//!
//! ```text
//! Definition ──Loader──▶ Loaded ──▶ Policies ────set──────▶ engine
//!                │                      ▲                     │
//!      file, registry, cache            └────────calls────────┘
//! ```

mod guardrails;
mod load;
mod plugin;

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::sandbox::{self, Stop};
use crate::wit;
use crate::wit::policy::{Answer, Call, Capabilities, Definition, Hook, LoadedPolicy, PolicySet, State};
use guardrails::Guardrail;
pub use load::{LoadError, Loader, Nearby, PluginSource, read_code};
use plugin::Plugin;
pub use plugin::{Code, Description};

/// How many plugins can run at once. One more waits its turn.
pub const MOST_PLUGIN_CALLS: usize = sandbox::MOST_AT_ONCE;
/// After so many overruns in one batch, a policy is not called again: thousands would take hours.
const MOST_OVERRUNS: usize = 3;

/// What came of loading one definition.
pub struct Loaded {
    /// Such as `plugin/team-tags`.
    pub rule: String,
    outline: String,
    content: Content,
}

enum Content {
    Loading,
    Broken(Vec<wit::Problem>),
    /// With the fields that it reads and the schemas lack.
    Guardrail(Guardrail, Vec<wit::Problem>),
    Plugin(Box<Plugin>),
}

/// The policies in force.
#[derive(Clone, Default)]
pub struct Policies(pub Vec<Arc<Loaded>>);

/// What one call gave.
pub struct Answered {
    /// One for each policy that was called.
    pub answers: Vec<Answer>,
    /// The policy's rule, and the end of what it printed, if anything.
    pub log: Option<(String, String)>,
}

impl Loaded {
    /// Stands in until [`Loader::load`] is done.
    pub fn loading(definition: &Definition) -> Loaded {
        Loaded::new(definition, Content::Loading)
    }

    fn new(definition: &Definition, content: Content) -> Loaded {
        Loaded { rule: definition.rule.clone(), outline: definition.outline.clone(), content }
    }

    /// What is wrong with it. Each message starts with the field at fault.
    ///
    /// A guardrail whose only problems are unknown fields is ready all the same. Commands and the webhook refuse
    /// it, but one that a cluster has already stays in force.
    pub fn problems(&self) -> &[wit::Problem] {
        match &self.content {
            Content::Broken(problems) | Content::Guardrail(_, problems) => problems,
            Content::Loading | Content::Plugin(_) => &[],
        }
    }

    /// As the engine knows it.
    pub fn state(&self) -> State {
        match &self.content {
            Content::Loading => State::Loading,
            Content::Broken(problems) => {
                State::Broken(problems.iter().map(|problem| problem.message.as_str()).collect::<Vec<_>>().join("; "))
            }
            Content::Guardrail(..) => {
                State::Ready(Capabilities { code: String::new(), transforms: false, checks: true })
            }
            Content::Plugin(plugin) => {
                let Plugin { code, description: Description { transforms, checks, .. }, .. } = &**plugin;
                State::Ready(Capabilities { code: code.digest.clone(), transforms: *transforms, checks: *checks })
            }
        }
    }
}

impl Policies {
    /// As the engine knows them.
    pub fn set(&self) -> PolicySet {
        let describe = |loaded: &Arc<Loaded>| LoadedPolicy { outline: loaded.outline.clone(), state: loaded.state() };
        PolicySet { policies: self.0.iter().map(describe).collect(), now: Some(crate::now()), ..Default::default() }
    }

    /// Makes the calls, on all cores.
    pub fn answer_all(&self, calls: &[Call]) -> Vec<Answered> {
        let (next, overruns) = (AtomicUsize::new(0), Vec::from_iter(self.0.iter().map(|_| AtomicUsize::new(0))));
        let work = || {
            let take = || Some(next.fetch_add(1, Relaxed)).and_then(|index| Some((index, calls.get(index)?)));
            std::iter::from_fn(take).map(|(index, call)| (index, self.run(call, &overruns))).collect::<Vec<_>>()
        };
        let threads = std::thread::available_parallelism().map_or(1, NonZero::get).min(sandbox::MOST_AT_ONCE);
        let answered: BTreeMap<_, _> = std::thread::scope(|scope| {
            // A thread that cannot start leaves its share to the others.
            let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
            let helpers: Vec<_> = (1..threads.min(calls.len())).filter_map(spawn).collect();
            let mut done = BTreeMap::from_iter(work());
            for helper in helpers {
                done.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            done
        });
        answered.into_values().collect()
    }

    /// Makes one call, on this thread.
    pub fn answer(&self, call: &Call) -> Answered {
        self.run(call, &[])
    }

    fn run(&self, call: &Call, overruns: &[AtomicUsize]) -> Answered {
        let respond = |index: u32, run: &mut dyn FnMut(&Content) -> Result<Answer, Stop>| {
            let overruns = overruns.get(index as usize);
            let outcome = match self.0.get(index as usize) {
                _ if overruns.is_some_and(|count| count.load(Relaxed) >= MOST_OVERRUNS) => Err(Stop::GivenUp),
                Some(loaded) => run(&loaded.content),
                None => Err(Stop::Misuse),
            };
            if let (Err(Stop::Time(_) | Stop::Steps(_)), Some(count)) = (&outcome, overruns) {
                count.fetch_add(1, Relaxed);
            }
            outcome.unwrap_or_else(|stop| Answer::Failed(stop.to_string()))
        };
        let mut answered = Answered { answers: Vec::new(), log: None };
        match &call.hook {
            Hook::Transform(index) | Hook::Check(index) => {
                let mut log = String::new();
                answered.answers.push(respond(*index, &mut |content| match content {
                    Content::Plugin(plugin) => plugin.run(call, &mut log),
                    _ => Err(Stop::Misuse),
                }));
                answered.log =
                    self.0.get(*index as usize).filter(|_| !log.is_empty()).map(|policy| (policy.rule.clone(), log));
            }
            Hook::Guardrails((indices, ignored)) => {
                let mut activation = guardrails::CelActivation::new(call, ignored);
                let mut evaluate = |content: &Content| match content {
                    Content::Guardrail(guardrail, _) => activation.evaluate(guardrail),
                    _ => Err(Stop::Misuse),
                };
                answered.answers.extend(indices.iter().map(|index| respond(*index, &mut evaluate)));
            }
        }
        answered
    }
}
