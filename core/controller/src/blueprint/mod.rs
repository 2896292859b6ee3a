//! A Blueprint: the kind that it defines, its revisions, and their rollout to its instances.
//!
//! ```text
//! edit ──every instance fits──▶ revision ──batch by batch──▶ instance ──▶ Release
//! ```

mod definition;
mod edit;
mod instance;
mod instance_schema;
mod renames;
pub(crate) mod revision;
mod rollout;
pub(crate) mod spec;

use aileron_manifest::json::{list, text};
use aileron_protocol::operator::ServedKind;
use serde::Deserialize;
use serde_json::{Value, json};

use self::definition::instances_of;
pub(crate) use self::definition::served_by;
use self::revision::Revision;
use self::rollout::{Instance, Rollout};
use self::spec::Blueprint;
use crate::client;
use crate::context::{Ending, ReconcileContext};
use crate::crds::own_kinds::is_established;
use crate::finalizer::FINALIZER;
use crate::release::spec::Chart;
use crate::status::{Report, State, WAITING_FOR_INPUT, event, invalid, stalled, waiting};

/// How many revisions that no instance uses are kept, to go back to.
const HISTORY: usize = 10;

/// The kind of a Blueprint's instances, and the namespace and name of those whose turn it is to move.
pub(crate) fn batch_of(blueprint: &Value) -> Option<(String, Vec<(String, String)>)> {
    let batch = Rollout::read(&blueprint["status"])?.batch;
    let places = batch.iter().filter_map(|key| key.split_once('/')).map(|(a, b)| (a.to_owned(), b.to_owned()));
    Some((text(&blueprint["spec"]["kind"]).to_owned(), places.collect()))
}

impl ReconcileContext<'_> {
    pub async fn blueprint(&mut self) -> Result<Ending, Report> {
        if !self.task.config.shard.is_empty() {
            return Ok(Ending::NoStatus(None));
        }
        let blueprint = match Blueprint::read_kind(&self.object) {
            Ok(blueprint) if self.task.config.blueprint_groups.contains(&blueprint.group) => blueprint,
            // Its CRD and instances stay as they are.
            _ if self.meta().is_terminating() => return self.release_finalizer(FINALIZER).await,
            Ok(Blueprint { group, .. }) => {
                let groups = self.task.config.blueprint_groups.join(", ");
                return Err(stalled("Forbidden", format!("{group} is not among `blueprints.groups`: [{groups}]")));
            }
            Err(cause) => return Err(invalid(cause)),
        };
        let address = instances_of(&blueprint.served()).own_definition();
        let live = client::get(self.host, &address).await?;
        let served = live.as_ref().and_then(served_by).filter(|(maker, _)| maker == self.meta().name);
        let instances = match (&served, &live) {
            (Some((_, served)), Some(live)) if is_established(live) => {
                self.label(&address, live).await?;
                client::list_all(self.host, &instances_of(served)).await?
            }
            _ => Vec::new(),
        };
        let states: Vec<Instance> = instances.iter().map(Instance::of).collect();
        self.count(&states);
        if self.meta().is_terminating() {
            if let Some(((_, served), live)) = served.zip(live) {
                self.retire(&served, &live, instances.len()).await?;
            }
            return self.release_finalizer(FINALIZER).await;
        }
        Blueprint::read(&self.object).map_err(invalid)?;
        if live.is_some() && served.is_none() {
            let message = format!("the CustomResourceDefinition {} is not this Blueprint's", address.name);
            return Err(stalled("Conflict", message));
        }
        self.set_finalizer(FINALIZER, true).await?;
        let accepted = self.accept(&blueprint, live, &instances).await;
        // Going back by name must work whatever is wrong with the edit.
        if let (Err(_), Some(_), Some(latest)) =
            (&accepted, &blueprint.rollout.revision, self.status["latestRevision"].as_str().map(str::to_owned))
        {
            self.roll_out(&blueprint, &latest, &states).await?;
        }
        let (live, latest) = accepted?;
        let unfinished = self.roll_out(&blueprint, &latest, &states).await?;
        if !is_established(&live) {
            return Err(waiting("Progressing", format!("{} is not established yet", address.name)));
        }
        let served = || Report::new(State::Ready, "Served", format!("{} is served", address.name));
        Ok(Ending::Report(unfinished.unwrap_or_else(served)))
    }

    /// Makes a revision of the Blueprint as it is, and serves its schema. Gives the CRD and the revision's id.
    async fn accept(
        &mut self,
        blueprint: &Blueprint,
        live: Option<Value>,
        instances: &[Value],
    ) -> Result<(Value, String), Report> {
        let (served, mut archive) = (blueprint.served(), None);
        let chart = Chart::deserialize(&blueprint.chart).map_err(invalid)?;
        if let Some(input) = chart.input(&self.task.config.namespace).map_err(invalid)? {
            let holder = client::get(self.host, &input.address).await?;
            archive = Some(input.take_from(holder.as_ref()).map_err(|cause| waiting(WAITING_FOR_INPUT, cause))?);
        }
        let (revision, last) = (Revision::of(&self.object, archive), self.status["latestRevision"].as_str());
        let is_new = last != Some(&revision.id);
        if let Some(live) = live.as_ref().filter(|_| is_new) {
            let earlier = match last {
                Some(id) => self.load_revision(&served, id).await?,
                None => None,
            };
            let goes_back = list(&self.status["revisions"]).iter().any(|entry| entry["name"] == revision.id);
            edit::refuse_if_harmful(blueprint, last.zip(earlier.as_ref()), live, instances, goes_back)?;
        }
        // First, since the API server may refuse the schema.
        let live = self.serve(blueprint, live).await?;
        self.store_revision(&served, &revision).await?;
        if is_new {
            let mut revisions = list(&self.status["revisions"]).to_vec();
            revisions.retain(|entry| entry["name"] != revision.id);
            revisions.insert(0, json!({"name": revision.id}));
            (self.status["revisions"], self.status["latestRevision"]) = (revisions.into(), revision.id.as_str().into());
            self.events.push(event(false, "Revised", format!("its latest revision is {}", revision.id)));
        }
        Ok((live, revision.id))
    }

    /// Gives why the rollout is not over, if it is not.
    async fn roll_out(
        &mut self,
        blueprint: &Blueprint,
        latest: &str,
        instances: &[Instance<'_>],
    ) -> Result<Option<Report>, Report> {
        let (served, target) = (blueprint.served(), blueprint.rollout.revision.as_deref().unwrap_or(latest));
        self.count(instances);
        if target != latest && self.load_revision(&served, target).await?.is_none() {
            return Err(invalid(format_args!("spec.rollout.revision: {target:?} is not among `status.revisions`")));
        }
        let mut rollout = Rollout::read(&self.status).unwrap_or_else(|| Rollout::first(target, instances));
        let unfinished = rollout.advance(target, &blueprint.rollout, instances, self.now);
        self.status["rollout"] = json!(rollout);

        let is_unused = |entry: &&Value| {
            let name = text(&entry["name"]);
            entry["instances"] == 0
                && ![latest, target, &rollout.stable].contains(&name)
                && !instances.iter().any(|instance| instance.pin == Some(name))
        };
        let mut revisions = list(&self.status["revisions"]).to_vec();
        for old in list(&self.status["revisions"]).iter().filter(is_unused).skip(HISTORY) {
            if self.delete_revision(&served, text(&old["name"])).await? {
                revisions.retain(|entry| entry != old);
            }
        }
        self.status["revisions"] = revisions.into();
        self.count(instances);
        Ok(unfinished)
    }

    /// Writes the instances by revision and readiness into the status.
    fn count(&mut self, instances: &[Instance]) {
        let mut names: Vec<&str> = list(&self.status["revisions"]).iter().map(|entry| text(&entry["name"])).collect();
        for used in instances.iter().filter_map(|instance| instance.revision) {
            if !names.contains(&used) {
                names.push(used);
            }
        }
        let on = |name: &str| Vec::from_iter(instances.iter().filter(|instance| instance.revision == Some(name)));
        let ready = |all: Vec<&Instance>| all.iter().filter(|instance| instance.ready_since.is_some()).count();
        let entry = |name: &str| {
            let pinned = on(name).iter().filter(|instance| instance.pin.is_some()).count();
            json!({"name": name, "instances": on(name).len(), "ready": ready(on(name)), "pinned": pinned})
        };
        self.status["revisions"] = names.into_iter().map(entry).collect();
        self.status["instances"] = instances.len().into();
        self.status["readyInstances"] = ready(instances.iter().collect()).into();
        self.status["updatedInstances"] = on(text(&self.status["rollout"]["revision"])).len().into();
    }

    /// Deletes its CRD and revisions once it has no instance, unless it is kept.
    async fn retire(&self, served: &ServedKind, live: &Value, instances: usize) -> Result<(), Report> {
        if self.is_kept()? || instances > 0 && self.is_definition_terminating().await? {
            return Ok(());
        }
        if instances > 0 {
            // Before Kubernetes 1.30 this is refused, and a new instance only stalls.
            _ = self.close(served, live).await;
            return Err(waiting("InUse", format!("it is deleted once there is no {}", served.kind)));
        }
        for entry in list(&self.status["revisions"]) {
            self.delete_revision(served, text(&entry["name"])).await?;
        }
        client::delete(self.host, &instances_of(served).own_definition(), live).await
    }
}
