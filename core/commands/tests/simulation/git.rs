//! What a GitOps tool puts into a namespace: the chart's printed objects, or one Release of it.

use aileron_commands::start;
use aileron_manifest::tags::{GENERATED, REGENERATE};
use aileron_protocol::command::{RenderTask, Syntax, Target};
use aileron_protocol::{Completion, Effect, Output, Task};
use serde_json::{Value, json};

use crate::blindfold::Blindfold;
use crate::chart::Values;
use crate::cluster::Cluster;
use crate::driver::{self, drive, minimal_input};
use crate::kube::{is_terminating, path_of};
use crate::world::World;

/// As `aileron render --to crd` prints them, with this `AILERON_SEED`.
pub fn printed(values: &Values, namespace: &str, seed: &[u8], world: &World) -> Vec<Value> {
    let mut input = minimal_input(vec![driver::chart()], "prod");
    (input.lasting_seed, input.policies.namespace) = (Some(seed.to_vec()), Some(namespace.to_owned()));
    let task = RenderTask { input, target: Target::Crd, syntax: Syntax::Json, is_folder: false };
    let (end, _) = drive(start(Task::Render(task)), world.now, |effect| match effect {
        Effect::Render(request) => Completion::Rendered(values.render(&request, true)),
        other => driver::no_effect(other),
    });
    let Ok(Output::Text(text)) = end else { panic!("{end:?}") };
    let mut objects: Vec<Value> = serde_json::from_str(&text).unwrap();
    if world.is_blind_to(Blindfold::Marks) {
        for object in &mut objects {
            for pointer in ["/metadata/annotations", "/tags"] {
                if let Some(Value::Object(marks)) = object.pointer_mut(pointer) {
                    marks.shift_remove(GENERATED);
                }
            }
        }
    }
    objects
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
