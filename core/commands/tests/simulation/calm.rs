//! The end of a history: the faults stop, and all that can be done must get done. Safe must not mean stuck.

use aileron_protocol::report::{Outcome, Status};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::chart::{LINKS, SECRET, Values, WEB, manifest_in, password_in};
use crate::cluster::{Cluster, holder_of};
use crate::command::{CommandLine, Run, Verb, describe};
use crate::history::History;
use crate::kube::is_terminating;
use crate::oracle::{Promise, Violation, is_as_wanted};
use crate::reconcile::{actor, is_released, is_synced};
use crate::world::World;

const MOST_STEPS: usize = 20_000;
const MOST_ROUNDS: usize = 20;
/// Longer than an object waits for what needs its resource.
const ROUND_MS: u64 = 11_000;

pub fn settle(history: &mut History) -> Result<(), Violation> {
    while !history.runs.is_empty() {
        drain(history)?;
    }
    history.world.stop_faults();
    history.world.trace(|| "calm".to_owned());
    settle_clusters(history)?;
    for cluster in &history.clusters {
        cluster.entries.keys().try_for_each(|path| check_object(path, cluster, &mut history.world))?;
    }
    if history.has_commands() && history.world.one_in(4) {
        deploy_for_good(history)?;
    }
    Ok(())
}

fn drain(history: &mut History) -> Result<(), Violation> {
    for _ in 0..MOST_STEPS {
        if !history.step(0)? {
            return Ok(());
        }
    }
    Promise::Converges.broken("the work never ends".to_owned())
}

/// Looks at every object until that changes nothing. An administrator releases what the brake holds.
fn settle_clusters(history: &mut History) -> Result<(), Violation> {
    let state = |history: &History| (history.world.oracle.write_count(), history.clusters.each_ref().map(statuses));
    for _ in 0..MOST_ROUNDS {
        history.world.now += ROUND_MS;
        let before = state(history);
        for cluster in &mut history.clusters {
            let held = cluster
                .entries
                .iter()
                .filter(|(path, entry)| entry.summary.is_held && !is_released(cluster.objects_at(path)[0]));
            for path in held.map(|(path, _)| path.clone()).collect::<Vec<_>>() {
                let (object, release) =
                    (cluster.kube.objects[&path].clone(), json!({"aileron.cpln.io/release-delete": "true"}));
                cluster.kube.annotate(&path, object, &release, "administrator", history.world.now);
                history.tally.braked += 1;
            }
            cluster.watch();
            cluster.queue_all();
        }
        drain(history)?;
        let is_any_going =
            history.clusters.iter().flat_map(|cluster| cluster.kube.objects.values()).any(is_terminating);
        if state(history) == before && !is_any_going {
            return Ok(());
        }
    }
    Promise::Converges.broken(format!("the clusters do not go quiet: {:?}", state(history)))
}

fn statuses(cluster: &Cluster) -> Vec<(String, String)> {
    cluster.entries.keys().map(|path| (path.clone(), reason(path, cluster).to_owned())).collect()
}

fn reason<'a>(path: &str, cluster: &'a Cluster) -> &'a str {
    let holder = cluster.kube.objects.get(&holder_of(path)).unwrap_or(&Value::Null);
    holder["status"]["conditions"][0]["reason"].as_str().unwrap_or_default()
}

/// The other objects in its namespace.
fn neighbours<'a>(path: &'a str, cluster: &'a Cluster) -> impl Iterator<Item = &'a String> {
    let namespace = |path: &str| cluster.objects_at(path)[0]["metadata"]["namespace"].clone();
    cluster.entries.keys().filter(move |other| *other != path && namespace(other) == namespace(path))
}

fn is_release_stalled(member: &str, cluster: &Cluster) -> bool {
    let mut releases = neighbours(member, cluster).filter(|other| other.contains("/releases/"));
    releases.all(|release| ["Redrawn", "Conflict"].contains(&reason(release, cluster)))
}

/// It is synced, or something that only a person can settle is in its way.
fn check_object(path: &str, cluster: &Cluster, world: &mut World) -> Result<(), Violation> {
    let (actor, object) = (actor(path, cluster, world), cluster.objects_at(path)[0]);
    let live = |link: &str| world.server.resources.get(link);
    let password = |link: &str| password_in(live(link)?);
    let is_right = match (&cluster.entries[path].summary.link, reason(path, cluster)) {
        (Some(link), "Synced") => is_synced(live(link), object) && !actor.is_stranger_to(&json!(live(link))),
        (Some(link), "Conflict") => {
            let claimants = cluster.entries.values().filter(|entry| entry.summary.link.as_ref() == Some(link));
            claimants.count() > 1 || live(link).is_some_and(|live| actor.is_stranger_to(live))
        }
        (Some(link), "WaitingForGvc") => world.server.lacks_gvc_of(link),
        // A Release follows what is live, unless that has two passwords.
        (Some(_), "Redrawn") if object["metadata"]["ownerReferences"].is_array() => is_release_stalled(path, cluster),
        (Some(link), "Redrawn") => password(link).is_some_and(|live| password_in(&manifest_in(object)) != Some(live)),
        (Some(_), _) => false,
        (None, "Synced") => {
            let values = Values::deserialize(&object["spec"]["values"]).unwrap();
            let password = values.manifests("").iter().find_map(|(link, _)| password(link)).unwrap_or_default();
            values.manifests(password).iter().all(|(link, manifest)| is_as_wanted(live(link), manifest))
        }
        (None, "Redrawn") => password(SECRET) != password(WEB),
        (None, "Conflict") => true,
        // A Release waits for a member, which is checked itself.
        (None, _) => neighbours(path, cluster).any(|other| reason(other, cluster) != "Synced"),
    };
    if is_right {
        return Ok(());
    }
    let promise = if reason(path, cluster) == "Synced" { Promise::SuccessIsTrue } else { Promise::Converges };
    promise.broken(format!("{} ends as {}", actor.name, cluster.kube.objects[&holder_of(path)]))
}

/// Whatever the runs before it left behind, the way on that a refusal names works, and a second run writes nothing.
fn deploy_for_good(history: &mut History) -> Result<(), Violation> {
    let (world, mut values) = (&mut history.world, history.values.clone());
    values.included[0] = true;
    let mut line = CommandLine {
        verb: history.verb,
        release: Some("shop"),
        values,
        prune: true,
        take_over: true,
        regenerate: false,
        delete_volume_sets: false,
    };
    let mut outcome = finish(line.clone(), world)?;
    // The two refusals come in either order.
    for _ in 0..2 {
        let (told, password) = (describe(&outcome), |link| password_in(world.server.resources.get(link)?));
        if told.contains("run `uninstall` again") || told.contains("uninstall shop") {
            finish(CommandLine { verb: Verb::Uninstall, ..line.clone() }, world)?;
        } else if told.contains("--regenerate") && password(SECRET) != password(WEB) {
            line.regenerate = true;
        } else {
            break;
        }
        outcome = finish(line.clone(), world)?;
    }
    if outcome.status != Status::Succeeded {
        return Promise::Converges.broken(format!("the last run failed: {}", describe(&outcome)));
    }
    (line.take_over, line.regenerate) = (false, false);
    let before = world.server.resources.clone();
    let outcome = finish(line, world)?;
    let is_written = |link: &&str| before.get(*link) != world.server.resources.get(*link);
    match LINKS.into_iter().find(is_written) {
        None if outcome.status == Status::Succeeded => Ok(()),
        written => Promise::Converges.broken(format!("the same run again wrote {written:?}: {}", describe(&outcome))),
    }
}

fn finish(line: CommandLine, world: &mut World) -> Result<Outcome, Violation> {
    let mut run = Run::start(line, world);
    loop {
        world.now = if run.due() > world.now { run.due() + 4000 } else { world.now };
        if let Some(outcome) = run.advance(world)? {
            return Ok(outcome);
        }
    }
}
