//! The metrics that are read off the leader's caches at each scrape.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use kube::ResourceExt;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;

use super::by_namespace::{ByNamespace, Labels};
use crate::operator::Operator;
use crate::standing::Standing;

/// By kind, namespace and standing.
type Census = HashMap<(Arc<str>, Arc<str>, &'static Standing), u64>;

pub fn register(registry: &mut Registry, operator: &Operator) {
    let mut census = count_resources(registry, operator);
    count_own_kinds(registry, operator, &mut census);
    let (mut census, mut objects) = (Vec::from_iter(census), ByNamespace::default());
    // Where not every namespace can be named, those in trouble are.
    census.sort_by(|((_, a, of_a), _), ((_, b, of_b), _)| (of_a.is_ready, a).cmp(&(of_b.is_ready, b)));
    for ((kind, namespace, Standing { is_ready, phase, reason }), count) in census {
        let labels = [("kind", &*kind), ("ready", &is_ready.to_string()), ("phase", phase), ("reason", reason)];
        objects.add(&namespace, labels, count);
    }
    registry.register("objects", "Objects, by how they are doing", objects.gauges());

    let [apis, sockets] = [(); 2].map(|()| Family::<Labels, Gauge>::default());
    for org in operator.orgs().iter().filter(|org| org.current_login().is_some()) {
        let labels = vec![("org", org.name.clone())];
        apis.get_or_create(&labels).set(org.is_api_up().into());
        sockets.get_or_create(&labels).set(org.socket_up.load(Ordering::Relaxed).into());
    }
    registry.register("api_up", "0 while the API keeps failing for an org", apis);
    registry.register("status_socket_up", "1 while an org's status socket is connected", sockets);
}

fn count_resources(registry: &mut Registry, operator: &Operator) -> Census {
    let (mut violations, mut held, mut census) = (ByNamespace::default(), ByNamespace::default(), HashMap::new());
    let store = operator.store();
    for (key, entry) in store.entries() {
        let Some(standing) = entry.objects.standing() else { continue };
        *census.entry((&key.kind.kind, &key.namespace, standing)).or_default() += 1;
        for found in &entry.summary.violations {
            violations.add(&key.namespace, [("policy", &found.rule), ("action", &found.action)], 1);
        }
        if entry.summary.is_held {
            held.add(&key.namespace, [], 1);
        }
    }
    registry.register("policy_violations", "Objects that a policy has findings on", violations.gauges());
    registry.register("held_deletes", "Deletes that the delete limit holds", held.gauges());
    let own = |((kind, namespace, standing), count): ((&String, &Arc<str>, _), _)| {
        ((kind.as_str().into(), namespace.clone(), standing), count)
    };
    census.into_iter().map(own).collect()
}

fn count_own_kinds(registry: &mut Registry, operator: &Operator, census: &mut Census) {
    let [instances, halted] = [(); 2].map(|()| Family::<Labels, Gauge>::default());
    for (kind, object) in operator.own_objects.all().into_iter().chain(operator.policies.objects()) {
        let (namespace, status) = (object.namespace(), &object.data["status"]);
        // Each is counted by the one process that reports on it.
        let is_elsewhere = |namespace: &String| operator.namespaces.of(namespace).is_elsewhere;
        if namespace.as_ref().map_or(operator.settings.shard.is_some(), is_elsewhere) {
            continue;
        }
        for revision in status["revisions"].as_array().into_iter().flatten().filter(|_| namespace.is_none()) {
            let [all, ready] = ["instances", "ready"].map(|key| revision[key].as_i64().unwrap_or_default());
            for (is_ready, count) in [(true, ready), (false, all - ready)].into_iter().filter(|(_, count)| *count > 0) {
                let name = revision["name"].as_str().unwrap_or_default().to_owned();
                let labels =
                    vec![("blueprint", object.name_any()), ("revision", name), ("ready", is_ready.to_string())];
                instances.get_or_create(&labels).set(count);
            }
        }
        let standing = Standing::of(status);
        if namespace.is_none() && standing.reason == "RolloutHalted" {
            halted.get_or_create(&vec![("blueprint", object.name_any())]).set(1);
        }
        *census.entry((kind.into(), namespace.unwrap_or_default().into(), standing)).or_default() += 1;
    }
    registry.register("blueprint_instances", "A Blueprint's instances, by revision", instances);
    registry.register("rollout_halted", "1 while a Blueprint's rollout has stopped", halted);
}
