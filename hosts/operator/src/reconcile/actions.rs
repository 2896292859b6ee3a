//! Carries out a reconcile's plan in the cluster.

use std::sync::Arc;
use std::time::Duration;

use aileron_runtime::wit::operator::{self, Action, Role};
use kube::api::{DynamicObject, ObjectMeta};
use serde_json::Value;

use super::Reconcile;
use crate::children;
use crate::cluster::has_finalizer;
use crate::error::{Error, unless_gone};
use crate::lock::lock;
use crate::operator::Source;
use crate::store::{Slot, Stored, version};

/// How often to try to save a value that will never be returned again, a second apart.
const SAVE_TRIES: u32 = 30;

/// How often to look for the watch to bring an edit that a write ran into.
const CATCH_UP_TRIES: u32 = 20;

impl Reconcile<'_> {
    pub(super) async fn carry_out(&self, actions: Vec<Action>) -> Result<(), Error> {
        let mut children = Ok(());
        for action in actions {
            match action {
                Action::Children(wanted) => children = self.sync_children(wanted).await,
                Action::Save(secret) => self.save(&serde_json::from_str(&secret)?).await?,
                Action::Event(event) => self.publish(event).await,
                Action::ApplySecretStatus(object) => self.apply_secret_status(&serde_json::from_str(&object)?).await?,
                Action::Status(status) => self.set_status(serde_json::from_str(&status)?).await?,
                Action::Edit(patch) => {
                    self.operator.cluster.edit(&self.key.path(Slot::Object), &serde_json::from_str(&patch)?).await?
                }
                Action::FindStaleReaders(change) => {
                    lock(&self.org.changed_secrets).insert(self.key.clone(), change);
                    self.org.secrets_changed.notify_one();
                }
                Action::RemoveFinalizer => self.remove_finalizer().await?,
                Action::DeleteSecretStatus => self.delete_secret_status().await?,
            }
        }
        children
    }

    /// The same object, if it has changed since we read or wrote it.
    pub(super) fn newer(&self, slot: Slot) -> Option<Arc<Stored>> {
        let ours = &self.get(slot)?.meta;
        let cached = self.operator.store().get(self.key)?.objects.get(slot)?.clone();
        (cached.meta.uid == ours.uid && version(&cached.meta) > version(ours)).then_some(cached)
    }

    /// Takes in the reply to a write. An object that is gone leaves the cache, whatever the watch has said so far.
    fn written(&self, slot: Slot, reply: Result<DynamicObject, Error>) -> Result<(), Error> {
        if let (Err(error), Some(gone)) = (&reply, self.get(slot))
            && error.has_code(404)
        {
            self.operator.forget(self.key, slot, gone.meta.uid.as_deref());
        }
        let stored = Stored::new(reply?, &self.key.collection(slot));
        self.objects().set(slot, Some(stored.clone()));
        self.operator.remember(self.key, slot, stored, Source::Reply);
        Ok(())
    }

    pub(super) async fn set_finalizer(&self, slot: Slot, wanted: bool) -> Result<(), Error> {
        let Some(stored) = self.get(slot).filter(|stored| has_finalizer(&stored.meta) != wanted) else {
            return Ok(());
        };
        let reply = self.operator.cluster.set_finalizer(&self.key.path(slot), &stored.meta, wanted).await;
        self.written(slot, reply)
    }

    async fn set_status(&self, status: Value) -> Result<(), Error> {
        let slot = if self.key.kind.role == Role::SecretStatus { Slot::SecretStatus } else { Slot::Object };
        let Some(holder) = self.get(slot) else { return Ok(()) };
        let (cluster, collection) = (&self.operator.cluster, self.key.collection(slot));
        let reply = cluster.set_status(&collection, &holder.meta, status.clone()).await;
        if !reply.as_ref().is_err_and(Error::is_conflict) {
            return self.written(slot, reply);
        }
        // An edit came in between. The status still records what was created, so it goes onto the edited object.
        for _ in 0..CATCH_UP_TRIES {
            if let Some(edited) = self.newer(slot) {
                match cluster.set_status(&collection, &edited.meta, status.clone()).await {
                    Err(error) if error.is_conflict() => {}
                    reply => return self.written(slot, reply).and(Err(Error::Changed)),
                }
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        Err(Error::Changed)
    }

    async fn apply_secret_status(&self, object: &Value) -> Result<(), Error> {
        let reply = self.operator.cluster.apply(&self.key.path(Slot::SecretStatus), object).await;
        self.written(Slot::SecretStatus, reply)
    }

    async fn remove_finalizer(&self) -> Result<(), Error> {
        match self.get(Slot::Object) {
            Some(_) => unless_gone(self.set_finalizer(Slot::Object, false).await).map(drop),
            None => self.operator.cluster.release_unseen_secret(&self.key.namespace, &self.key.name).await,
        }
    }

    async fn delete_secret_status(&self) -> Result<(), Error> {
        unless_gone(self.set_finalizer(Slot::SecretStatus, false).await)?;
        let Some(uid) = self.get(Slot::SecretStatus).and_then(|stored| stored.meta.uid.clone()) else { return Ok(()) };
        self.operator.cluster.delete(&self.key.path(Slot::SecretStatus), &uid).await?;
        self.operator.forget(self.key, Slot::SecretStatus, Some(&uid));
        Ok(())
    }

    async fn sync_children(&self, wanted: Vec<operator::Child>) -> Result<(), Error> {
        let Some(object) = self.get(Slot::Object) else { return Ok(()) };
        children::sync(self.operator, self.key, object.meta.uid.as_deref().unwrap_or_default(), wanted).await
    }

    async fn save(&self, secret: &Value) -> Result<(), Error> {
        let mut tries = 1;
        loop {
            match self.operator.cluster.create_secret(&self.key.namespace, secret, false).await {
                Err(_) if tries < SAVE_TRIES => tokio::time::sleep(Duration::from_secs(1)).await,
                result => return result,
            }
            tries += 1;
        }
    }

    async fn publish(&self, event: operator::Event) {
        let (key, uid) = (self.key, self.get(Slot::Object).and_then(|object| object.meta.uid.clone()));
        let (namespace, name) = (Some(key.namespace.to_string()), Some(key.name.to_string()));
        let about = ObjectMeta { namespace, name, uid, ..ObjectMeta::default() };
        self.operator.publish(&key.kind.kind, &key.collection(Slot::Object), &about, event).await;
    }
}
