//! An instance of a Blueprint, which is on one revision and owns one Release.

use aileron_manifest::crd_kinds::AILERON_API_VERSION;
use aileron_manifest::digest::digest_of;
use aileron_manifest::json::text;
use aileron_manifest::translate::names;
use aileron_protocol::operator::ServedKind;
use serde_json::{Value, json};

use super::instance_schema::{restrict, shape, with_defaults};
use super::rollout::Rollout;
use super::spec::{Blueprint, PIN, RELEASE_NAME};
use crate::client::{self, Address};
use crate::context::{Ending, ReconcileContext};
use crate::finalizer::FINALIZER;
use crate::meta::{MEMBER_OF, ObjectMeta, title};
use crate::requeue;
use crate::status::{Report, WAITING_FOR_INPUT, event, invalid, ready_condition, stalled, waiting};

const FORMAT_VERSION: u32 = 1;
/// On a Release whose resources were made without the labels as tags, a digest of what it then asked for. A new tag
/// restarts a workload, so they wait for the next change.
const UNTAGGED: &str = "members.aileron.cpln.io/untagged";

/// What the Blueprint says to its instances.
struct Orders {
    served: ServedKind,
    rollout: Rollout,
    latest: Blueprint,
}

impl ReconcileContext<'_> {
    pub(crate) async fn instance(&mut self) -> Result<Ending, Report> {
        let name = self.task.blueprint.as_deref().unwrap_or_default();
        let blueprint = client::get(self.host, &Address::new(AILERON_API_VERSION, "blueprints", "", name)).await?;
        let keeps_data = blueprint.as_ref().is_some_and(|blueprint| blueprint["spec"]["deleteVolumeSets"] != true);
        if keeps_data && (self.meta().is_terminating() || self.status["aileron"]["deletesData"] != false) {
            self.protect_data().await?;
        }
        if self.meta().is_terminating() {
            self.finalize_members().await?;
            return self.release_finalizer(FINALIZER).await;
        }
        let blueprint = blueprint.ok_or_else(|| waiting(WAITING_FOR_INPUT, format!("its Blueprint {name} is gone")))?;
        if ObjectMeta::of(&blueprint).is_terminating() && !self.meta().has_finalizer(FINALIZER) {
            return Err(stalled("BlueprintDeleting", format!("the Blueprint {name} takes no new instance")));
        }
        let (status, ready) = (&blueprint["status"], ready_condition(&blueprint["status"]));
        let lack = waiting(WAITING_FOR_INPUT, format!("its Blueprint {name}: {}", text(&ready["message"])));
        let Some(rollout) = Rollout::read(status) else {
            let is_coming = ready["status"] != "False";
            return if is_coming { Ok(Ending::NoStatus(Some(requeue::RETRY_MS))) } else { Err(lack) };
        };
        let written =
            Blueprint::read_kind(&blueprint).map_err(|cause| invalid(format_args!("its Blueprint: {cause}")))?;
        let served = written.served();
        let latest = self.require_revision(&served, text(&status["latestRevision"])).await?;
        let report = self.follow(&Orders { served, rollout, latest }, keeps_data).await?;
        // Going back by name needs no input, and waits for instances to be ready.
        let is_lacking = ready["reason"] == WAITING_FOR_INPUT && written.rollout.revision.is_none();
        Ok(Ending::Report(if report.is_settled() && is_lacking { lack } else { report }))
    }

    /// This waits for no rollout, and for nothing else that may be wrong.
    async fn protect_data(&self) -> Result<(), Report> {
        for (_, address, release) in self.owned(self.inventory()).await? {
            if release["spec"]["deleteVolumeSets"] == true {
                client::patch(self.host, &address, &release, json!({"spec": {"deleteVolumeSets": false}})).await?;
            }
        }
        Ok(())
    }

    /// `keeps_data` is what the Blueprint says now, whatever the revision does.
    async fn follow(&mut self, orders: &Orders, keeps_data: bool) -> Result<Report, Report> {
        let name = orders.latest.release_name(&self.meta()).map_err(invalid)?;
        let (object_name, live) = self.find_release(&name).await?;
        let live_meta = ObjectMeta::of(&live);
        let first_name = live["spec"]["releaseName"].as_str().or(live["metadata"]["name"].as_str());
        if let Some(first) =
            self.status["aileron"]["releaseName"].as_str().or(first_name).filter(|first| *first != name)
        {
            let cause = format!("its resources are named after {first}; annotate it with `{RELEASE_NAME}: {first}`");
            return Err(stalled("Moved", cause));
        }
        // Its Release tells where it was, if it has come back without its status.
        let current = self.status["revision"].as_str().or(live_meta.labels[PIN].as_str()).map(str::to_owned);
        if let Some(current) = &current {
            self.status["revision"] = current.as_str().into();
        }
        let written = self.written_spec();
        let (id, revision, spec) = self.choose_revision(orders, current.as_deref(), &written).await?;
        let is_final = id == orders.rollout.stable && revision == orders.latest;
        if is_final {
            self.settle_defaults(&written, &revision).await?;
        }
        let fields = shape(if is_final { &self.object["spec"] } else { &written });

        let mut release =
            revision.release_for(&self.meta(), &name, &spec, &self.task.config.namespace).map_err(invalid)?;
        release["metadata"]["labels"][PIN] = id.as_str().into();
        if object_name != name {
            (release["metadata"]["name"], release["spec"]["releaseName"]) = (object_name.into(), name.as_str().into());
        }
        let asked = digest_of(release["spec"].clone());
        if !live.is_null() && live_meta.labels[PIN].is_null() || live_meta.annotations[UNTAGGED] == asked {
            release["spec"].as_object_mut().map(|spec| spec.shift_remove("tags"));
            release["metadata"]["annotations"][UNTAGGED] = asked.into();
        }
        let deletes_data = revision.delete_volume_sets && !keeps_data;
        release["spec"]["deleteVolumeSets"] = deletes_data.into();

        self.set_finalizer(FINALIZER, true).await?;
        if let Some(secret) = release["spec"]["connection"].get("secret") {
            self.status["connectionSecret"] = secret.clone();
        }
        self.status["revision"] = id.as_str().into();
        self.status["aileron"] = json!({
            "formatVersion": FORMAT_VERSION,
            "releaseName": name,
            "generation": self.meta().generation,
            "fields": fields,
            "deletesData": deletes_data || live["spec"]["deleteVolumeSets"] == true,
        });
        if let Some(before) = current.filter(|before| *before != id) {
            // Before its Release changes, so that a crash cannot leave the old readiness to vouch for the new revision.
            self.report(&waiting("Progressing", format!("it is moving to revision {id}"))).await?;
            self.events.push(event(false, "Revised", format!("moved from revision {before} to {id}")));
        }
        self.apply_members(vec![(release, None)]).await.map(|applied| applied.report)
    }

    /// With the instance's `spec` as that revision takes it.
    async fn choose_revision(
        &self,
        orders: &Orders,
        current: Option<&str>,
        written: &Value,
    ) -> Result<(String, Blueprint, Value), Report> {
        let Orders { served, rollout, latest } = orders;
        let (meta, pin) = (self.meta(), self.meta().annotations[PIN].as_str());
        let candidates = match (pin, current) {
            (Some(pin), _) => vec![pin],
            _ if rollout.batch.contains(&meta.key()) => vec![&*rollout.revision],
            (_, Some(current)) => vec![current],
            (None, None) => vec![&*rollout.stable, &rollout.revision],
        };
        let mut refusal = invalid("it has no revision");
        for id in candidates {
            let revision = self.require_revision(served, id).await?;
            let misfit = match revision.convert(written, latest) {
                Ok(spec) => return Ok((id.to_owned(), revision, spec)),
                Err(misfit) => format!("under revision {id} it would {misfit}, so its resources stay as they are"),
            };
            refusal = match pin {
                None if id != rollout.revision => {
                    let message = format!("{misfit} until its turn; `{PIN}: {}` moves it now", rollout.revision);
                    waiting("WaitingForRollout", message)
                }
                _ => invalid(misfit),
            };
        }
        Err(refusal)
    }

    /// The API server gives a new default to every instance at once, and keeps it when the edit is undone. So until
    /// the instance itself is edited, only the fields that it had count, and its revision gives the rest.
    fn written_spec(&self) -> Value {
        let (mut spec, record) = (self.object["spec"].clone(), &self.status["aileron"]);
        if record["generation"].as_u64() == self.meta().generation {
            restrict(&mut spec, &record["fields"]);
        }
        spec
    }

    /// Once there is no going back, the revision's defaults are the instance's own. One that was undone is taken out,
    /// or the instance's next edit would bring it to life.
    async fn settle_defaults(&mut self, written: &Value, revision: &Blueprint) -> Result<(), Report> {
        let wanted = with_defaults(written.clone(), &revision.served_schema());
        if let Some(patch) = client::correction(&self.object["spec"], &wanted) {
            self.object = client::patch(self.host, &self.address(), &self.object, json!({"spec": patch})).await?;
        }
        Ok(())
    }

    /// The name of its Release's object, and that object or null. It is `name`, unless that is another's.
    async fn find_release(&self, name: &str) -> Result<(String, Value), Report> {
        let namespace = self.meta().namespace;
        let get = async |name: &str| {
            client::get(self.host, &Address::new(AILERON_API_VERSION, "releases", namespace, name)).await
        };
        let is_own = |release: &Value| ObjectMeta::of(release).is_member_of(&self.object);
        if let Some(entry) = self.inventory().into_iter().find(|entry| names::is_object_name(&entry.name))
            && let live = get(&entry.name).await?
            && live.as_ref().is_none_or(is_own)
        {
            return Ok((entry.name, live.unwrap_or_default()));
        }
        let qualified = format!("{name}.{}", text(&self.object["kind"]).to_lowercase());
        let mut free = Vec::new();
        for candidate in [name.to_owned(), names::legal(&qualified, &qualified)] {
            match get(&candidate).await? {
                Some(live) if is_own(&live) => return Ok((candidate, live)),
                Some(_) => {}
                // A seed outlives its Release, and must go back to the same instance whichever comes first.
                None => {
                    match self.seed_of(&candidate).await?.map(|seed| seed["metadata"]["annotations"][MEMBER_OF].clone())
                    {
                        Some(owner) if owner == title(&self.object) => free.insert(0, candidate),
                        None | Some(Value::Null) => free.push(candidate),
                        Some(_) => {}
                    }
                }
            }
        }
        Ok((free.into_iter().next().unwrap_or(name.to_owned()), Value::Null))
    }
}
