//! An edit of a Blueprint takes effect only once every instance is known to fit it.
//!
//! The CRD records the terms that were last accepted, in the same write as their schema. Instances compare that record
//! with their Blueprint, so it does not matter which of them is reconciled first.

use std::collections::BTreeMap;

use aileron_manifest::digest::digest_of;
use aileron_manifest::tags;
use aileron_protocol::api::Request;
use aileron_protocol::operator::ServedKind;
use aileron_reconcile::reconcile::Failure;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Blueprint;
use super::instance_schema::{Cause, Misfit, misfits, with_defaults};
use crate::client;
use crate::context::ReconcileContext;
use crate::crds::own_kinds::{has_same_versions, of_instances};
use crate::meta::ObjectMeta;
use crate::status::{Report, State, stalled};

/// On a CRD, its [`Terms`] as JSON.
pub(crate) const ACCEPTED: &str = "aileron.cpln.io/accepted";
const PAGE_SIZE: usize = 500;

/// The parts of a Blueprint that an instance must fit.
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Terms {
    /// A digest, since the API server does not store a schema as it was written.
    schema: String,
    /// For each mapped field that has choices, the values that it may have.
    choices: BTreeMap<String, Vec<String>>,
}

impl Terms {
    pub fn of(blueprint: &Blueprint) -> Terms {
        let mut choices: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for mapping in &blueprint.mappings {
            let Some(own) = &mapping.choices else { continue };
            let common = choices.entry(mapping.from.clone()).or_insert_with(|| own.keys().cloned().collect());
            common.retain(|choice| own.contains_key(choice));
            common.sort();
        }
        Terms { schema: digest_of(blueprint.schema.clone()), choices }
    }

    fn recorded_on(definition: &Value) -> Option<Terms> {
        serde_json::from_str(ObjectMeta::of(definition).annotations[ACCEPTED].as_str()?).ok()
    }

    fn missing_choices(&self, spec: &Value) -> Vec<Misfit> {
        let mut found = Vec::new();
        for (field, choices) in &self.choices {
            let given = field.split('.').try_fold(spec, |value, key| value.get(key));
            if given.is_some_and(|given| !choices.contains(&tags::as_text(given))) {
                found.push(Misfit { path: format!("spec.{field}"), cause: Cause::NoChoice });
            }
        }
        found
    }
}

/// Whether instances may be rendered from the Blueprint, given its live CRD. On a CRD that has no record yet, the
/// schema tells.
pub(crate) fn is_accepted(blueprint: &Blueprint, definition: &Value) -> bool {
    match Terms::recorded_on(definition) {
        Some(terms) => terms == Terms::of(blueprint),
        None => has_same_versions(definition, &of_instances(&blueprint.served(), &blueprint.schema)),
    }
}

impl ReconcileContext<'_> {
    /// Stalls if an instance would fit the Blueprint less well than it fits the live CRD. What was wrong before does
    /// not count, or one tenant's mistake would stop every edit.
    pub async fn refuse_harmful_edit(&self, blueprint: &Blueprint, definition: &Value) -> Result<(), Report> {
        let old_schema = &definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"];
        let (served, terms, old_terms) = (blueprint.served(), Terms::of(blueprint), Terms::recorded_on(definition));
        let mut cursor = String::new();
        loop {
            let instances;
            (instances, cursor) = self.page_of_instances(&served, &cursor).await?;
            for instance in &instances {
                let spec = instance.get("spec").cloned().unwrap_or(json!({}));
                let (mut before, mut after) = (misfits(&spec, old_schema), misfits(&spec, &blueprint.schema));
                before.extend(old_terms.as_ref().unwrap_or(&terms).missing_choices(&spec));
                after.extend(terms.missing_choices(&with_defaults(spec, &blueprint.schema)));
                after.retain(|misfit| !before.contains(misfit));
                // Of a renamed field, the old name says more than the new.
                if let Some(misfit) = after.iter().min_by_key(|misfit| misfit.cause != Cause::Dropped) {
                    return Err(refusal(&served.kind, instance, misfit));
                }
            }
            if cursor.is_empty() {
                return Ok(());
            }
        }
    }

    /// With the cursor of the next page. Anything but a list is a failure, and never the absence of instances.
    async fn page_of_instances(&self, served: &ServedKind, cursor: &str) -> Result<(Vec<Value>, String), Report> {
        let ServedKind { group, version, kind, plural } = served;
        let failed = |failure: Failure| {
            let message = format!("the edit waits until every {kind} can be listed and checked: {failure}");
            Report::new(State::Failed { stalled: false }, "ClusterError", message)
        };
        let path = format!("/apis/{group}/{version}/{plural}?limit={PAGE_SIZE}&continue={cursor}");
        let answer = client::send(self.host, Request::get(path)).await.map_err(failed)?;
        let next = answer.body.as_ref().and_then(|page| page.get("metadata")?["continue"].as_str());
        let next = next.unwrap_or_default().to_owned();
        Ok((answer.items().map_err(failed)?, next))
    }
}

fn refusal(kind: &str, instance: &Value, Misfit { path, cause }: &Misfit) -> Report {
    let (harm, way_on) = match cause {
        Cause::Dropped => {
            (format!("lose `{path}`"), "keep the field, as optional and with no default, until no instance has it")
        }
        Cause::Missing => (
            format!("lack the required `{path}`"),
            "give the field a default, or leave it optional until every instance has it",
        ),
        Cause::Fails("type") => (format!("have the wrong type in `{path}`"), "add a field of another name instead"),
        Cause::Fails(keyword) => (format!("fail the `{keyword}` of `{path}`"), "change the instance first"),
        Cause::NoChoice => (format!("have a `{path}` that is not among the `choices`"), "change the instance first"),
    };
    let instance = ObjectMeta::of(instance).key();
    let message = format!("the edit is refused, since {kind} {instance} would {harm}; undo the edit, or {way_on}");
    stalled("Incompatible", message)
}
