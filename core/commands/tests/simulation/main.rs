//! Seeded histories in which the real core deploys one chart, from the CLI and from clusters, to a model of the API.
//!
//! ```text
//! history ──▶ command ────────────────────────────────────┐
//!         └─▶ git ──▶ cluster ──▶ reconcile ──────────────┼──▶ world (faults) ──▶ server ──▶ oracle
//!                     (kube)  └─▶ release ────────────────┘
//! ```
//!
//! `AILERON_HISTORIES` sets how many there are, and `AILERON_FIRST_HISTORY` the first seed. `AILERON_HISTORY=SEED`
//! plays one, and prints all that happens in it.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod blindfold;
mod calm;
mod chart;
mod cluster;
mod command;
#[allow(dead_code)]
#[path = "../driver/mod.rs"]
mod driver;
mod git;
mod history;
mod kube;
mod oracle;
mod reconcile;
mod release;
mod server;
mod world;

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use blindfold::Blindfold;
use history::{Cast, Tally, play};
use oracle::{Promise, Violation};

/// Unoptimised, a history takes about five times as long.
const HISTORIES: u64 = if cfg!(debug_assertions) { 40 } else { 2000 };
/// The most histories that it may take to notice that a safeguard is gone.
const MOST_SEEDS: u64 = 5000;

fn number_from(variable: &str) -> Option<u64> {
    std::env::var(variable).ok().map(|text| text.parse().unwrap())
}

#[test]
fn every_history_keeps_every_promise() {
    if let Some(seed) = number_from("AILERON_HISTORY") {
        play(seed, Cast::of(seed), None, true).unwrap();
        return;
    }
    let (first, count) =
        (number_from("AILERON_FIRST_HISTORY").unwrap_or(0), number_from("AILERON_HISTORIES").unwrap_or(HISTORIES));
    let (next, tallies) = (AtomicU64::new(first), Mutex::new(Vec::new()));
    let work = || {
        for seed in
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|seed| *seed < first + count)
        {
            match play(seed, Cast::of(seed), None, false) {
                Ok(tally) => tallies.lock().unwrap().push(tally),
                Err(Violation { promise, detail }) => println!("AILERON_HISTORY={seed}: {promise:?}: {detail}"),
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(work);
        }
    });
    let tallies = tallies.into_inner().unwrap();
    assert_eq!(count - tallies.len() as u64, 0, "so many of {count} histories fail");

    let sum = |of: fn(&Tally) -> usize| tallies.iter().map(of).sum::<usize>() as u64;
    let (writes, deletes, successes) =
        (sum(|tally| tally.writes), sum(|tally| tally.deletes), sum(|tally| tally.successes));
    let (lost_locks, rebuilds, braked) =
        (sum(|tally| tally.lost_locks), sum(|tally| tally.rebuilds), sum(|tally| tally.braked));
    println!(
        "{count} histories: {writes} writes, {deletes} deletes, {successes} commands that succeeded, {lost_locks} that \
         lost their lock, {rebuilds} rebuilt clusters, {braked} deletes held by the brake"
    );
    // A core that refused everything would break no promise.
    assert!(deletes >= count / 4 && successes >= count / 4);
}

/// A test for each safeguard: with it taken out, some history must break the promise that it is there for. The search
/// starts at the seed that last did, only to save time.
macro_rules! safeguards {
    ($($name:ident: $cast:ident, $blindfold:ident, $promise:ident, $seed:literal;)*) => {
        mod fails_without {
            use super::*;
            $(#[test]
            fn $name() {
                find_violation(Cast::$cast, Blindfold::$blindfold, Promise::$promise, $seed);
            })*
        }
    };
}

fn find_violation(cast: Cast, blindfold: Blindfold, promise: Promise, first: u64) {
    let breaks_it =
        |seed: &u64| play(*seed, cast, Some(blindfold), false).is_err_and(|violation| violation.promise == promise);
    let seed = (first..first + MOST_SEEDS).find(breaks_it).unwrap_or_else(|| panic!("no history breaks {promise:?}"));
    // Otherwise it is not the safeguard that makes the difference.
    if play(seed, cast, None, false).is_err() {
        play(seed, cast, None, true).unwrap();
    }
    println!("{blindfold:?} in {cast:?} is noticed in history {seed}");
}

safeguards! {
    the_lock: Commands, Lock, OneWriter, 23;
    the_lock_in_a_gvc: OneGvc, Lock, OneWriter, 317;
    the_lease: Commands, Lease, OneWriter, 220;
    the_search_for_dependents: Commands, Needs, NeededStays, 46;
    the_search_for_dependents_in_a_cluster: Manifests, Needs, NeededStays, 1;
    a_second_opinion_on_empty_lists: Commands, SecondOpinion, NeededStays, 158;
    the_notes_on_a_volume_set: Manifests, MountNotes, NeededStays, 29;
    keep: Commands, Keep, KeptStays, 54;
    keep_in_a_cluster: Manifests, Keep, KeptStays, 247;
    owner_tags: Commands, Owners, ForeignIsUntouched, 13;
    owner_tags_in_a_cluster: Manifests, Owners, ForeignIsUntouched, 2;
    rivals_in_a_cluster: Manifests, Rivals, NeededStays, 86;
    the_flag_for_data: Commands, DataFlag, DataStays, 19;
    keeping_drawn_values: Commands, Draws, PasswordStays, 0;
    keeping_a_releases_drawn_values: Releases, Draws, PasswordStays, 0;
    the_marks_on_drawn_values: Manifests, Marks, PasswordStays, 0;
    seeing_that_a_put_merges: Commands, ReadBack, SuccessIsTrue, 8;
    telling_a_gateway_from_the_api: Commands, Gateway, SuccessIsTrue, 2129;
    the_brake: Manifests, Brake, DeleteLimit, 38;
}
