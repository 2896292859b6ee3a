//! The values of a release that `cpln helm` changed last. It records `--set-string` as if it were `--set`, and
//! `--set-json` not at all. What the chart rendered to then shows what was meant.

use std::collections::{BTreeMap, BTreeSet};

use aileron_manifest::tags;
use aileron_protocol::chart::{EarlierValues, RenderRequest};
use aileron_reconcile::generated::texts;
use serde_json::Value;

use super::error::{Result, RunError};
use crate::input::{Input, Rendering};

/// By link and path.
type Texts = BTreeMap<(String, String), String>;

/// `request.earlier`, with each value of the type that gives `deployed`, which came from this version of the chart.
pub(super) async fn values_of_cpln(
    input: &mut Input<'_>,
    request: &RenderRequest,
    version: &str,
    deployed: &str,
) -> Result<EarlierValues> {
    let mut trial = async |earlier: &EarlierValues, is_decoy| {
        let request = RenderRequest { earlier: earlier.clone(), is_trial: true, is_decoy, ..request.clone() };
        input.render(0, request).await.ok()
    };
    let mut best = request.earlier.clone();
    let mut rendering = trial(&best, false).await;
    for assignment in request.earlier.assignments.iter().filter(|text| may_be_text(text)) {
        let mut other = best.clone();
        other.assignments.retain(|kept| kept != assignment);
        other.texts.push(assignment.clone());
        let Some(as_text) = trial(&other, false).await else { continue };
        let (then, flipped) = (texts_of(deployed, &as_text), texts_of(&as_text.chart.text, &as_text));
        let is_better = match &rendering {
            None => true,
            Some(typed) => {
                let typed = texts_of(&typed.chart.text, typed);
                let disputed = differences(&typed, &flipped);
                let score = |texts: &Texts| disputed.iter().filter(|at| texts.get(at) == then.get(at)).count();
                if !disputed.is_empty() && score(&typed) == score(&flipped) {
                    let key = assignment.split('=').next().unwrap_or_default();
                    return Err(RunError::ValuesLost(format!("whether `{key}` was given as text")));
                }
                score(&flipped) > score(&typed)
            }
        };
        if is_better {
            (best, rendering) = (other, Some(as_text));
        }
    }
    // Another version of the chart may differ for reasons of its own.
    let is_comparable = |rendering: &Rendering| {
        let metadata: Value = serde_json::from_str(&rendering.chart.metadata).unwrap_or_default();
        tags::as_text(&metadata["version"]) == version && !rendering.chart.uses_clock
    };
    if let Some(rendering) = rendering.filter(is_comparable) {
        let now = texts_of(&rendering.chart.text, &rendering);
        let decoy = if rendering.chart.draws.is_empty() { None } else { trial(&best, true).await };
        let drawn = decoy.map(|decoy| differences(&now, &texts_of(&decoy.chart.text, &decoy))).unwrap_or_default();
        if !differences(&now, &texts_of(deployed, &rendering)).is_subset(&drawn) {
            return Err(RunError::ValuesLost("every value, such as those of --set-json".to_owned()));
        }
    }
    Ok(best)
}

/// Whether `--set` makes something else of it than `--set-string` does.
fn may_be_text(assignment: &str) -> bool {
    let is_typed = |value: &str| {
        ["true", "false", "null"].iter().any(|word| value.eq_ignore_ascii_case(word)) || value.parse::<i64>().is_ok()
    };
    assignment.split(['=', ',', '{', '}']).skip(1).any(is_typed)
}

fn texts_of(text: &str, like: &Rendering) -> Texts {
    let mut rendering = Rendering { defaults: like.defaults.clone(), ..Rendering::default() };
    rendering.chart.text = text.to_owned();
    let mut all = Texts::new();
    for resource in rendering.read().unwrap_or_default().resources {
        let link = resource.id.path();
        all.extend(texts(&resource.id, &resource.fields).into_iter().map(|(path, text)| ((link.clone(), path), text)));
        all.insert((link, String::new()), String::new());
    }
    all
}

fn differences(a: &Texts, b: &Texts) -> BTreeSet<(String, String)> {
    a.keys().chain(b.keys()).filter(|at| a.get(at) != b.get(at)).cloned().collect()
}
