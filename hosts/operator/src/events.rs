//! Publishes the engine's events on their objects, and logs and counts them.

use aileron_runtime::wit::operator;
use k8s_openapi::api::core::v1::ObjectReference;
use kube::api::ObjectMeta;
use kube::runtime::events::{Event, EventType, Recorder, Reporter};

use crate::cluster::{Collection, NAME, in_time};
use crate::operator::Operator;

pub fn recorder(client: &kube::Client, replica: &str) -> Recorder {
    Recorder::new(client.clone(), Reporter { controller: NAME.to_owned(), instance: Some(replica.to_owned()) })
}

/// `KIND NAMESPACE/NAME`, or `KIND NAME` for what is in no namespace.
pub fn title(kind: &str, meta: &ObjectMeta) -> String {
    let name = meta.name.as_deref().unwrap_or_default();
    meta.namespace.as_ref().map_or_else(|| format!("{kind} {name}"), |namespace| format!("{kind} {namespace}/{name}"))
}

impl Operator {
    /// `kind` is what logs and metrics call it. The log line comes first: a namespace that is being deleted takes no
    /// events.
    pub async fn publish(&self, kind: &str, Collection(of): &Collection, about: &ObjectMeta, event: operator::Event) {
        let operator::Event { warning, reason, message, is_drift } = event;
        let (object, namespace) = (title(kind, about), about.namespace.as_deref());
        if warning {
            tracing::warn!(object, namespace, reason, "{message}");
        } else {
            tracing::info!(object, namespace, reason, "{message}");
        }
        if is_drift {
            self.metrics.drifted(kind, namespace.unwrap_or_default(), &reason);
        }
        let about = ObjectReference {
            api_version: Some(of.api_version.clone()),
            kind: Some(of.kind.clone()),
            namespace: about.namespace.clone(),
            name: about.name.clone(),
            uid: about.uid.clone(),
            ..ObjectReference::default()
        };
        let type_ = if warning { EventType::Warning } else { EventType::Normal };
        let note = Some(message[..message.floor_char_boundary(1024)].to_owned());
        let event = Event { type_, reason, note, action: "Reconcile".to_owned(), secondary: None };
        // A recorder holds each event for minutes, to count repeats. A normal one seldom repeats, and a first sync has
        // one for every object.
        let recorder =
            if warning { self.warnings.clone() } else { recorder(&self.cluster.client, &self.settings.replica_name) };
        if let Err(error) = in_time(recorder.publish(&event, &about)).await {
            tracing::debug!(object, "an event was not published: {error}");
        }
    }
}
