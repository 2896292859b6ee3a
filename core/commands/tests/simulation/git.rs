//! What a GitOps tool puts into a namespace: the chart's printed objects, or one Release of it.

use aileron_manifest::render::{Form, Syntax, render};
use aileron_manifest::tags::REGENERATE;
use aileron_reconcile::generated::Rendering;
use aileron_reconcile::generated::printing::{self, Drawing};
use serde_json::{Value, json};

use crate::blindfold::Blindfold;
use crate::chart::{self, Values};
use crate::cluster::Cluster;
use crate::kube::{is_terminating, path_of};
use crate::world::World;

/// As `aileron render --to crd` prints them, with this `AILERON_SEED`.
pub fn printed(values: &Values, namespace: &str, seed: &[u8], world: &World) -> Vec<Value> {
    let seed = [seed, namespace.as_bytes()].concat();
    let (mut renderings, mut resources) = (Vec::new(), Vec::new());
    let mut next = Some(Drawing { pins: Vec::new(), is_decoy: false });
    while let Some(Drawing { pins, is_decoy }) = next {
        let (text, draws) = values.render(&seed, &pins, is_decoy);
        let rendering = Rendering { resources: chart::read(text), draws };
        if !is_decoy {
            resources.clone_from(&rendering.resources);
        }
        renderings.push(Some(rendering));
        next = printing::next(&renderings, Some(&seed)).unwrap();
    }
    if !world.is_blind_to(Blindfold::Marks) {
        printing::mark(&mut resources, &renderings);
    }
    let form = Form::Crd { namespace: Some(namespace.to_owned()) };
    serde_json::from_str(&render(&resources, &form, Syntax::Json).text).unwrap()
}

pub fn release(values: &Values, namespace: &str) -> Value {
    let annotations: Value = values.regeneration.iter().map(|number| (REGENERATE, number.to_string())).collect();
    json!({
        "apiVersion": "aileron.cpln.io/v1alpha1",
        "kind": "Release",
        "metadata": {"name": "shop", "namespace": namespace, "annotations": annotations},
        "spec": {
            "chart": {"catalog": "shop", "version": "1.0.0"},
            "gvc": "prod",
            "values": Values { regeneration: None, ..values.clone() },
            "deleteVolumeSets": values.deletes_data,
        },
    })
}

/// Applies these objects, and prunes the others that it has applied to the namespace.
pub fn sync(cluster: &mut Cluster, namespace: &str, objects: &[Value], now: u64) {
    let wanted: Vec<String> = objects.iter().map(path_of).collect();
    let is_pruned = |(path, object): &(&String, &Value)| {
        let metadata = &object["metadata"];
        metadata["namespace"] == namespace && metadata["ownerReferences"].is_null() && !wanted.contains(path)
    };
    let pruned: Vec<String> = cluster.kube.objects.iter().filter(is_pruned).map(|(path, _)| path.clone()).collect();
    for (object, path) in objects.iter().zip(&wanted) {
        if !cluster.kube.objects.get(path).is_some_and(is_terminating) {
            cluster.kube.apply(object, "git", now);
        }
    }
    for path in pruned {
        cluster.kube.delete(&path, now);
    }
    cluster.watch();
}
