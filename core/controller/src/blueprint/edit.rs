//! An edit of a Blueprint becomes a revision only once every instance is known to fit it.

use serde_json::{Value, json};

use super::instance_schema::{Cause, Misfit, misfits, with_defaults, without_new_defaults};
use super::spec::{Blueprint, RELEASE_NAME};
use crate::meta::ObjectMeta;
use crate::status::{Report, stalled};

/// Stalls if an instance would fit the Blueprint less well than it fits the live CRD and the last revision. What was
/// wrong before does not count, or one tenant's mistake would stop every edit. With `goes_back`, nor does a field that only
/// has the default that the edit being undone gave it.
pub(crate) fn refuse_if_harmful(
    blueprint: &Blueprint,
    last: Option<(&str, &Blueprint)>,
    definition: &Value,
    instances: &[Value],
    goes_back: bool,
) -> Result<(), Report> {
    let old_schema = &definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"];
    let (schema, kind) = (blueprint.served_schema(), blueprint.served().kind);
    let forgotten =
        last.and_then(|(id, last)| Some((id, blueprint.renames.forgotten(&last.renames, &blueprint.schema)?)));
    let last = last.map(|(_, last)| last);
    for instance in instances {
        let (meta, mut spec) = (ObjectMeta::of(instance), instance.get("spec").cloned().unwrap_or(json!({})));
        if goes_back {
            without_new_defaults(&mut spec, old_schema, &schema);
        }
        let refusal = |harm: String, way_on: &str| {
            let about = format!("the edit is refused, since {kind} {} would {harm}", meta.key());
            stalled("Incompatible", format_args!("{about}; undo the edit, or {way_on}"))
        };
        let (mut before, mut after) = (misfits(&spec, old_schema), misfits(&spec, &schema));
        before.extend(unusable(last.unwrap_or(blueprint), &spec));
        after.extend(unusable(blueprint, &spec));
        after.retain(|misfit| !before.contains(misfit));
        // Of a renamed field, the old name says more than the new.
        if let Some(misfit) = after.iter().min_by_key(|misfit| misfit.cause != Cause::Dropped) {
            return Err(refusal(misfit.to_string(), way_on(&misfit.cause)));
        }
        if let Some((_, field)) =
            forgotten.filter(|(id, _)| instance["status"]["revision"].as_str().is_some_and(|own| own != *id))
        {
            let harm = format!("be on an earlier revision with no way to find `spec.{field}` there");
            return Err(refusal(harm, "keep the entry in `renames` until every instance is on the latest"));
        }
        let name = instance["status"]["aileron"]["releaseName"].as_str();
        let name = name.or(instance["status"].get("resources").map(|_| meta.name)).map(str::to_owned);
        let keeps_name = |blueprint: &Blueprint| blueprint.release_name(&meta).ok() == name;
        if let Some(name) = name.as_ref().filter(|_| !keeps_name(blueprint) && last.is_none_or(keeps_name)) {
            let way_on = format!("annotate the instance with `{RELEASE_NAME}: {name}`");
            return Err(refusal("have its resources renamed".to_owned(), &way_on));
        }
    }
    Ok(())
}

/// What the API server would let pass, and the Blueprint could not use.
fn unusable(blueprint: &Blueprint, spec: &Value) -> Vec<Misfit> {
    let complete = with_defaults(blueprint.renames.to_new_names(spec.clone()), &blueprint.schema);
    let mut found = blueprint.missing_choices(&complete);
    found.extend(blueprint.renames.shadowed(spec));
    found
}

fn way_on(cause: &Cause) -> &'static str {
    match cause {
        Cause::Dropped => {
            "list it under `renames` if it has a new name, and otherwise keep it until no instance has it"
        }
        Cause::Missing => "give the field a default, or leave it optional until every instance has it",
        Cause::Fails("type") => "add a field of another name instead",
        Cause::Shadowed => "remove one of its two names from the instance first",
        Cause::Fails(_) | Cause::NoChoice => "change the instance first",
    }
}
