//! Argo CD's annotations: sync waves from the references between resources, and guards against pruning.
//!
//! A wave waits until the one before is healthy, so whatever may need each other shares one: the members of a cycle,
//! and all workloads, which call one another by names that no link shows. Waves start at 0, where other objects are,
//! since one of those may be what makes a secret.

use std::collections::HashSet;

use aileron_manifest::crd_kinds::AILERON_API_VERSION;
use aileron_manifest::modes::{Management, Modes};
use aileron_manifest::order::Needs;
use aileron_manifest::resource::{Resource, object_at};
use aileron_manifest::{health, order, tags};
use aileron_model::Object;
use aileron_protocol::{Problem, Severity};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use serde_json::Value;

const PREFIX: &str = "argocd.argoproj.io/";
const WAVE: &str = "argocd.argoproj.io/sync-wave";
const OPTIONS: &str = "argocd.argoproj.io/sync-options";
const GUARDS: [&str; 2] = ["Prune=", "Delete="];

#[derive(Default)]
pub(super) struct Marks {
    /// The annotations for each.
    pub of_resources: Vec<Object>,
    /// A Release needs its GVC, and holds workloads.
    pub release_wave: i64,
}

/// The `cpln` form has only tags to say annotations in, and those are taken out.
pub(super) fn marks(resources: &mut [Resource], problems: &mut Vec<Problem>) -> Marks {
    let mut marks: Vec<Object> = resources.iter_mut().map(take_marks).collect();
    let chosen = |(resource, marks): (&Resource, &Object)| {
        let number = marks.get(WAVE)?.as_str()?.trim().parse::<i32>().map(i64::from);
        let cause = format!("`{WAVE}` of {} is not a whole number", resource.id);
        number.map_err(|_| problems.push(resource.origin.report(Severity::Error, cause))).ok()
    };
    let chosen: Vec<Option<i64>> = resources.iter().zip(&marks).map(chosen).collect();
    let needs = order::needs(resources);
    let mut waves = waves(resources, &needs, &chosen);
    end_at_suspended(resources, &chosen, &mut waves, problems);
    let with_releases = resources
        .iter()
        .zip(&waves)
        .filter(|(resource, _)| resource.id.kind.cascades || resource.id.kind.has_deployments);
    let release_wave = with_releases.map(|(_, wave)| *wave).max().unwrap_or_default();
    // A join stands for its member with the latest wave.
    let mut stands_for: Vec<usize> = (0..needs.node_count()).collect();
    for (join, member) in needs.pairs().filter(|(from, _)| *from >= resources.len()) {
        if waves.get(stands_for[join]).is_none_or(|latest| *latest < waves[member]) {
            stands_for[join] = member;
        }
    }
    let pairs = needs.pairs().filter(|(from, _)| *from < resources.len()).map(|(from, to)| (from, stands_for[to]));
    for (from, to) in pairs.filter(|(from, to)| waves[*from] < waves[*to]) {
        let cause = format!(
            "{} has an earlier wave than {}, which it needs, so a sync may wait for ever",
            resources[from].id, resources[to].id
        );
        problems.push(resources[from].origin.report(Severity::Warning, cause));
    }

    let must_survive =
        |resource: &Resource| resource.id.kind.stores_data || tags::is_kept(&resource.fields) == Ok(true);
    // A GVC cannot go while it holds anything, so pruning it would never end.
    let holders: HashSet<_> = resources
        .iter()
        .filter(|resource| must_survive(resource))
        .filter_map(|resource| resource.id.parent())
        .collect();
    for ((resource, marks), wave) in resources.iter().zip(&mut marks).zip(waves) {
        marks.insert(WAVE.to_owned(), wave.to_string().into());
        if must_survive(resource) || holders.contains(&resource.id) {
            let options = guarded(marks.get(OPTIONS).and_then(Value::as_str).unwrap_or_default());
            marks.insert(OPTIONS.to_owned(), options.into());
        }
    }
    Marks { of_resources: marks, release_wave }
}

/// An object that passes through, with a wave if it is a Release that has none.
pub(super) fn placed(mut object: Value, release_wave: i64) -> Value {
    let is_release = object["apiVersion"] == AILERON_API_VERSION && object["kind"] == "Release";
    let metadata = object.get_mut("metadata").and_then(Value::as_object_mut).filter(|_| is_release && release_wave > 0);
    if let Some(annotations) = metadata.and_then(|metadata| object_at(metadata, "annotations")) {
        annotations.entry(WAVE).or_insert(release_wave.to_string().into());
    }
    object
}

/// Argo CD never starts the wave after one with a suspended resource. Within a wave, the operator keeps the order.
fn end_at_suspended(resources: &[Resource], chosen: &[Option<i64>], waves: &mut [i64], problems: &mut Vec<Problem>) {
    let is_suspended = |resource: &Resource| {
        let is_suspended_in =
            || resource.fields.get("spec").is_some_and(|spec| health::is_suspended_in(&resource.id, spec, ""));
        resource.id.kind.has_deployments && is_suspended_in()
            || Modes::of(&resource.fields).is_ok_and(|modes| modes.management() == Management::Paused)
    };
    let suspended = resources.iter().zip(waves.iter().copied()).filter(|(resource, _)| is_suspended(resource));
    let Some((suspended, last)) = suspended.min_by_key(|(_, wave)| *wave) else { return };
    for ((resource, chosen), wave) in resources.iter().zip(chosen).zip(waves).filter(|(_, wave)| **wave > last) {
        match chosen {
            None => *wave = last,
            Some(_) => {
                let cause = format!(
                    "{} has a later wave than {}, which is suspended, so a sync may wait for ever",
                    resource.id, suspended.id
                );
                problems.push(resource.origin.report(Severity::Warning, cause));
            }
        }
    }
}

fn take_marks(resource: &mut Resource) -> Object {
    let mut marks = Object::new();
    if let Some(Value::Object(own)) = resource.fields.get_mut("tags") {
        (marks, *own) = std::mem::take(own).into_iter().partition(|(key, _)| key.starts_with(PREFIX));
    }
    marks.retain(|_, value| !value.is_null());
    for value in marks.values_mut().filter(|value| !value.is_string()) {
        *value = value.to_string().into();
    }
    let annotations = resource.kubernetes.iter().flat_map(|meta| &meta.annotations);
    marks.extend(
        annotations.filter(|(key, _)| key.starts_with(PREFIX)).map(|(key, value)| (key.clone(), value.clone())),
    );
    marks
}

/// The user's own options stay, such as `Prune=confirm`.
fn guarded(options: &str) -> String {
    let mut all: Vec<String> = options.split(',').map(str::trim).map(str::to_owned).collect();
    all.retain(|option| !option.is_empty());
    for guard in GUARDS {
        if !all.iter().any(|option| option.starts_with(guard)) {
            all.push(format!("{guard}false"));
        }
    }
    all.join(",")
}

/// `chosen` are the user's own, which the others make room for.
fn waves(resources: &[Resource], needs: &Needs, chosen: &[Option<i64>]) -> Vec<i64> {
    let mut graph = DiGraph::<(), ()>::new();
    let nodes: Vec<NodeIndex> = (0..needs.node_count()).map(|_| graph.add_node(())).collect();
    graph.extend_with_edges(needs.pairs().map(|(from, to)| (nodes[from], nodes[to])));
    let mut workloads =
        (0..resources.len()).filter(|&index| resources[index].id.kind.has_deployments && chosen[index].is_none());
    if let Some(hub) = workloads.next() {
        graph.extend_with_edges(workloads.flat_map(|index| [(nodes[hub], nodes[index]), (nodes[index], nodes[hub])]));
    }
    // What is needed comes first.
    let groups = kosaraju_scc(&graph);
    let mut group_of = vec![0; nodes.len()];
    for (group, members) in groups.iter().enumerate() {
        for member in members {
            group_of[member.index()] = group;
        }
    }
    let needed_by =
        |group: usize| groups[group].iter().flat_map(|member| graph.neighbors(*member)).map(NodeIndex::index);
    let is_join = |node: &NodeIndex| node.index() >= resources.len();
    let chosen = |node: &NodeIndex| chosen.get(node.index()).copied().flatten();

    let mut latest = vec![i64::MAX; groups.len()];
    for group in (0..groups.len()).rev() {
        latest[group] = groups[group].iter().filter_map(chosen).fold(latest[group], i64::min);
        // A join takes no wave of its own.
        let step = i64::from(!groups[group].iter().all(is_join));
        for needed in needed_by(group).filter(|&index| group_of[index] != group) {
            latest[group_of[needed]] = latest[group_of[needed]].min(latest[group].saturating_sub(step));
        }
    }
    let mut waves = vec![0; nodes.len()];
    for (group, members) in groups.iter().enumerate() {
        let floor = needed_by(group).filter(|&index| group_of[index] != group).map(|index| waves[index]).max();
        let wave = floor.map_or(0, |floor: i64| (floor + 1).max(0)).min(latest[group]).max(floor.unwrap_or(i64::MIN));
        for member in members {
            waves[member.index()] = chosen(member).unwrap_or(wave);
        }
        for join in members.iter().filter(|member| is_join(member)) {
            waves[join.index()] = graph.neighbors(*join).map(|member| waves[member.index()]).max().unwrap_or(wave);
        }
    }
    waves.truncate(resources.len());
    waves
}
