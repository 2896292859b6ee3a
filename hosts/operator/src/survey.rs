//! The jobs that list a whole org: what needs a resource that is to be deleted, and who reads a secret that changed.

use std::sync::Arc;

use aileron_runtime::wit::api::Reply;
use aileron_runtime::wit::operator::Event;
use aileron_runtime::wit::{Completion, Effect, Output, Task};
use aileron_runtime::{Host, output};
use tokio::runtime::Handle;

use crate::error::{Error, unexpected};
use crate::lock::lock;
use crate::operator::Operator;
use crate::org::Org;
use crate::store::{Key, Slot};

struct Lister(Arc<Operator>, Arc<Org>);

/// On a thread and in an instance of its own, so that it holds up no edit, and gives its memory back.
pub async fn run(operator: &Arc<Operator>, org: &Arc<Org>, task: Task) -> Result<Output, Error> {
    let (lister, runtime) = (Lister(operator.clone(), org.clone()), Handle::current());
    let job = move || runtime.block_on(lister.0.engine.fork().run(task, &lister));
    tokio::task::spawn_blocking(job).await.map_err(|error| Error::Threads(error.into()))?
}

/// One list serves all the secrets that have changed since the last, which was at least an interval ago.
pub async fn report_stale_readers(operator: Arc<Operator>, org: Arc<Org>) {
    loop {
        org.secrets_changed.notified().await;
        let (keys, changes): (Vec<Key>, Vec<String>) =
            std::mem::take(&mut *lock(&org.changed_secrets)).into_iter().unzip();
        if keys.is_empty() {
            continue;
        }
        match stale_readers(&operator, &org, &keys, changes).await {
            Ok(events) => {
                for (key, event) in keys.iter().zip(events) {
                    let secret = operator.store().get(key).and_then(|entry| entry.objects.get(Slot::Object).cloned());
                    let Some((secret, event)) = secret.zip(event) else { continue };
                    operator.publish(&key.kind.kind, &key.collection(Slot::Object), &secret.meta, event).await;
                }
            }
            Err(error) => tracing::warn!(org = org.name, "cannot find the readers of changed secrets: {error}"),
        }
        tokio::time::sleep(operator.settings.interval()).await;
    }
}

async fn stale_readers(
    operator: &Arc<Operator>,
    org: &Arc<Org>,
    keys: &[Key],
    changes: Vec<String>,
) -> Result<Vec<Option<Event>>, Error> {
    let managed_readers = |key| {
        let store = operator.store();
        let link = store.get(key).and_then(|entry| entry.summary.link.as_deref());
        link.into_iter().flat_map(|link| store.readers(link)).filter_map(|reader| reader.summary.link.clone()).collect()
    };
    let task = Task::FindStaleReaders(changes.into_iter().zip(keys.iter().map(managed_readers)).collect());
    Ok(output!(Events, run(operator, org, task).await?))
}

impl Host for Lister {
    type Error = Error;

    async fn perform(&self, effect: Effect) -> Result<Completion, Error> {
        let (Lister(operator, org), Effect::Api(request)) = (self, effect) else { return Err(unexpected()) };
        org.wait_out_backoff().await;
        Ok(Completion::Reply(match org.current_login() {
            Some(login) => operator.send(org, &login, request).await,
            None => Reply::Unanswered("there is no token".to_owned()),
        }))
    }
}
