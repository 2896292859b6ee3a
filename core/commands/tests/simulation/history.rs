//! One history: a few things that people do, with the hosts' steps shuffled between them, and then calm.

use aileron_protocol::report::{Outcome, Status};

use crate::blindfold::Blindfold;
use crate::chart::Values;
use crate::cluster::Cluster;
use crate::command::{CommandLine, Run, Verb};
use crate::oracle::Violation;
use crate::world::World;
use crate::{calm, git};

const STEP_MS: u64 = 20;
/// A timer fires up to this late, so that outwaiting a lease takes few steps.
const LATENESS_MS: u64 = 4000;
/// Longer than the lease of a release's lock.
const LONG_STALL_MS: u64 = 50_000;

/// Who deploys the chart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cast {
    /// Runs of the CLI, up to three at a time.
    Commands,
    /// The same, with a token that is limited to the GVC, and so can keep no history.
    OneGvc,
    /// Two clusters, from printed manifests.
    Manifests,
    /// Two clusters, from Releases or printed manifests.
    Releases,
    /// The CLI, and clusters from printed manifests.
    Mixed,
}

/// What has happened, to show that the histories are not idle.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub writes: usize,
    pub deletes: usize,
    pub successes: usize,
    pub lost_locks: usize,
    pub rebuilds: usize,
    pub braked: usize,
}

pub struct History {
    pub world: World,
    pub runs: Vec<Run>,
    pub clusters: [Cluster; 2],
    pub tally: Tally,
    /// The last commit.
    pub values: Values,
    /// The regenerate annotation, which stays in Git once it is there.
    regeneration: Option<u64>,
    cast: Cast,
    /// How the release is usually deployed.
    pub verb: Verb,
}

impl Cast {
    /// A Release takes many times the work of the others.
    pub fn of(seed: u64) -> Cast {
        match seed % 20 {
            0..9 => Cast::Commands,
            9..11 => Cast::OneGvc,
            11..16 => Cast::Manifests,
            16..19 => Cast::Mixed,
            _ => Cast::Releases,
        }
    }
}

pub fn play(seed: u64, cast: Cast, blindfold: Option<Blindfold>, is_traced: bool) -> Result<Tally, Violation> {
    let mut world = World::new(seed, blindfold, is_traced);
    world.server.is_token_limited = cast == Cast::OneGvc;
    let values = Values::random(&mut world.rng);
    let verb = if cast != Cast::OneGvc && world.one_in(3) { Verb::Upgrade } else { Verb::Apply };
    if !values.included[0] || cast == Cast::OneGvc {
        world.create_gvc()?;
    }
    let clusters = ["east", "west"].map(Cluster::new);
    let mut history =
        History { world, runs: Vec::new(), clusters, tally: Tally::default(), values, regeneration: None, cast, verb };
    for event in 0..history.world.rng.u8(3..7) {
        history.happen(event == 0)?;
        let most = if event == 0 || history.world.rng.bool() { 150 } else { 20 };
        for _ in 0..history.world.rng.u32(..most) {
            if !history.step(LONG_STALL_MS)? {
                break;
            }
        }
    }
    calm::settle(&mut history)?;
    let oracle = &history.world.oracle;
    Ok(Tally { writes: oracle.write_count(), deletes: oracle.deletes, ..history.tally })
}

impl History {
    pub fn has_commands(&self) -> bool {
        matches!(self.cast, Cast::Commands | Cast::OneGvc | Cast::Mixed)
    }

    fn happen(&mut self, is_first: bool) -> Result<(), Violation> {
        if !is_first {
            if self.world.one_in(4) {
                self.world.use_console()?;
            }
            self.values = self.values.edited(&mut self.world.rng);
        }
        if self.has_commands() && (self.cast != Cast::Mixed || self.world.rng.bool()) {
            self.upset_a_run();
            self.start_a_run(is_first);
        } else {
            self.change_a_cluster(is_first);
        }
        Ok(())
    }

    fn upset_a_run(&mut self) {
        if self.runs.is_empty() {
            return;
        }
        match self.world.rng.u8(..8) {
            kind if kind == 0 || self.runs.len() > 2 => {
                self.world.trace(|| "the oldest run dies".to_owned());
                self.runs.remove(0);
            }
            1 => self.runs[0].is_interrupted = true,
            2 | 3 => self.runs[0].stall(LONG_STALL_MS, &self.world),
            4 => self.runs[0].stall(self.world.rng.u64(5000..35_000), &self.world),
            _ => {}
        }
    }

    fn start_a_run(&mut self, is_first: bool) {
        let world = &mut self.world;
        let (verb, release) = match world.rng.u8(..24) {
            _ if is_first => (self.verb, Some("shop")),
            0 | 1 => (Verb::Delete, Some("shop")),
            2 => (Verb::Delete, None),
            3 => (Verb::Apply, None),
            4 => (Verb::Apply, Some("blog")),
            5 | 6 => (Verb::Uninstall, Some("shop")),
            7 | 10 => (Verb::Rollback, Some("shop")),
            8 => (Verb::Plan, Some("shop")),
            9 => (Verb::Apply, Some("shop")),
            _ => (self.verb, Some("shop")),
        };
        let is_by_name = matches!(verb, Verb::Apply | Verb::Plan);
        let line = CommandLine {
            verb,
            release,
            values: if verb == Verb::Delete { Values::random(&mut world.rng) } else { self.values.clone() },
            prune: release.is_some() && verb != Verb::Delete && !(is_by_name && world.one_in(6)),
            take_over: world.one_in(8),
            regenerate: !matches!(verb, Verb::Delete | Verb::Uninstall) && world.one_in(10),
            delete_volume_sets: world.one_in(4),
        };
        self.runs.push(Run::start(line, world));
    }

    fn change_a_cluster(&mut self, is_first: bool) {
        let world = &mut self.world;
        if !is_first && world.one_in(12) {
            self.regeneration = Some(world.now);
            self.clusters.iter_mut().for_each(|cluster| cluster.regeneration = self.regeneration);
        }
        let cluster = &mut self.clusters[usize::from(!is_first && world.one_in(4))];
        let namespace = if !is_first && world.one_in(6) { "b" } else { "a" };
        let change = if is_first { u8::MAX } else { world.rng.u8(..10) };
        match change {
            0 | 1 => {
                world.trace(|| format!("{} is rebuilt", cluster.id));
                *cluster = Cluster::new(cluster.id);
                self.tally.rebuilds += 1;
            }
            2 => {
                world.trace(|| format!("the operator of {} crashes", cluster.id));
                cluster.crash();
            }
            _ => {}
        }
        let (takes_over, deletes_data) = (world.one_in(8), world.one_in(4));
        let values = Values { regeneration: self.regeneration, takes_over, deletes_data, ..self.values.clone() };
        let objects = match change {
            3..6 => Vec::new(),
            _ if self.cast == Cast::Releases && !world.one_in(8) => vec![git::release(&values, namespace)],
            // The seed is sometimes another, which makes every draw a new one.
            _ => git::printed(&values, namespace, &[u8::from(world.one_in(3))], world),
        };
        world.trace(|| format!("{} {namespace} gets {} objects of {values:?}", cluster.id, objects.len()));
        git::sync(cluster, namespace, &objects, world.now);
    }

    /// Lets one host take one step. It is `false` if none has anything to do within `patience_ms`.
    pub fn step(&mut self, patience_ms: u64) -> Result<bool, Violation> {
        let world = &mut self.world;
        let of_runs = self.runs.iter().map(|run| Some(run.due()));
        // A cluster always has a timer, so only what is soon counts.
        let of_clusters =
            self.clusters.iter().map(|cluster| cluster.due().filter(|due| *due <= world.now + patience_ms.min(1000)));
        let dues: Vec<Option<u64>> = of_runs.chain(of_clusters).collect();
        let Some(first) = dues.iter().flatten().min().copied() else { return Ok(false) };
        world.now = if first > world.now { first + world.rng.u64(..LATENESS_MS) } else { world.now + STEP_MS };
        let ready: Vec<usize> = (0..dues.len()).filter(|at| dues[*at].is_some_and(|due| due <= world.now)).collect();
        let at = world.rng.choice(ready).unwrap();
        if at >= self.runs.len() {
            self.clusters[at - self.runs.len()].advance(world)?;
        } else if let Some(outcome) = self.runs[at].advance(world)? {
            self.runs.remove(at);
            self.count(&outcome);
        }
        Ok(true)
    }

    fn count(&mut self, outcome: &Outcome) {
        self.tally.successes += usize::from(outcome.status == Status::Succeeded);
        self.tally.lost_locks +=
            usize::from(outcome.error.as_ref().is_some_and(|error| error.contains("lost the lock")));
    }
}
