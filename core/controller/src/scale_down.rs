//! The edits that a denied workload may still have: suspending it, and scaling it down.

use aileron_manifest::resource::{Resource, object_at};
use aileron_model::Object;
use aileron_model::kind::Kind;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// How much of a workload runs: by its `defaultOptions`, and then by each of its `localOptions`. A record stores it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scale(Vec<Options>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Options {
    #[serde(skip_serializing_if = "Value::is_null")]
    suspend: Value,
    #[serde(skip_serializing_if = "Value::is_null")]
    min: Value,
    #[serde(skip_serializing_if = "Value::is_null")]
    max: Value,
}

const COUNTS: [&str; 2] = ["minScale", "maxScale"];

impl Scale {
    /// The scale, and the resource without it.
    pub fn split(resource: &Resource) -> (Scale, Resource) {
        let (mut rest, mut all) = (resource.clone(), Vec::new());
        each_options(&mut rest, |options| {
            let suspend = options.shift_remove("suspend").unwrap_or_default();
            let mut take = |key| options.get_mut("autoscaling")?.as_object_mut()?.shift_remove(key);
            let [min, max] = COUNTS.map(|key| take(key).unwrap_or_default());
            all.push(Options { suspend, min, max });
        });
        (Scale(all), rest)
    }

    /// The resource with this scale in place of its own.
    pub fn laid_over(&self, resource: &Resource) -> Resource {
        let (mut whole, mut all) = (Scale::split(resource).1, self.0.iter());
        each_options(&mut whole, |options| {
            let Some(Options { suspend, min, max }) = all.next() else { return };
            options.extend((!suspend.is_null()).then(|| ("suspend".to_owned(), suspend.clone())));
            for (key, count) in COUNTS.into_iter().zip([min, max]).filter(|(_, count)| !count.is_null()) {
                object_at(options, "autoscaling").map(|autoscaling| autoscaling.insert(key.to_owned(), count.clone()));
            }
        });
        whole
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether nothing runs under it that did not under `before`.
    pub fn is_within(&self, before: &Scale, kind: &Kind) -> bool {
        let count = |written: &Value, key: &str| {
            let keys = ["spec", "defaultOptions", "autoscaling", key];
            let default = || keys.into_iter().try_fold(kind.schema(), |field, key| field.known(key))?.default.as_ref();
            if written.is_null() { default()?.as_f64() } else { written.as_f64() }
        };
        let is_no_more =
            |now: &Value, before: &Value, key| count(now, key).zip(count(before, key)).is_some_and(|(a, b)| a <= b);
        let is_within = |(now, before): (&Options, &Options)| {
            (now.suspend == true || before.suspend != true)
                && is_no_more(&now.min, &before.min, COUNTS[0])
                && is_no_more(&now.max, &before.max, COUNTS[1])
        };
        !self.is_empty() && self.0.len() == before.0.len() && self.0.iter().zip(&before.0).all(is_within)
    }
}

/// Maps that `visit` leaves empty are removed, so that it makes no difference whether they were written.
fn each_options(resource: &mut Resource, mut visit: impl FnMut(&mut Object)) {
    let spec = resource.fields.get_mut("spec").and_then(Value::as_object_mut);
    let Some(spec) = spec.filter(|_| resource.id.kind.has_deployments) else { return };
    let drop_if_empty = |parent: &mut Object, key: &str| {
        if parent.get(key).and_then(Value::as_object).is_some_and(Object::is_empty) {
            parent.shift_remove(key);
        }
    };
    let mut visit = |options: &mut Object| {
        visit(options);
        drop_if_empty(options, "autoscaling");
    };
    object_at(spec, "defaultOptions").map(&mut visit);
    drop_if_empty(spec, "defaultOptions");
    let local = spec.get_mut("localOptions").and_then(Value::as_array_mut).into_iter().flatten();
    local.filter_map(Value::as_object_mut).for_each(visit);
}

/// Whether each denial was there before, as often.
pub(crate) fn adds_no_denial(before: &[String], now: &[String]) -> bool {
    let count = |all: &[String], denial: &String| all.iter().filter(|other| *other == denial).count();
    now.iter().all(|denial| count(now, denial) <= count(before, denial))
}
