//! One org's connection to the status socket, which says when a workload's deployments change.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use aileron_client::{Token, open_socket};
use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::client::generate_key;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
use tokio_tungstenite::tungstenite::protocol::Role;
use tokio_tungstenite::tungstenite::{self, Message};
use url::Url;

use crate::operator::Operator;
use crate::org::Org;
use crate::store::Key;

const PATIENCE: Duration = Duration::from_secs(30);
/// Workloads come in bursts, and each change sends the whole list.
const REGISTER_DELAY: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error("it does not answer")]
    Silent,
    #[error("it was closed")]
    Closed,
    #[error("{0}")]
    Handshake(#[from] aileron_client::Error),
    #[error("{0}")]
    Socket(#[from] tungstenite::Error),
}

/// Each interest, with its object.
type Interests = Vec<(Value, Key)>;

pub async fn run(operator: Arc<Operator>, org: Arc<Org>) {
    let Some(url) = operator.settings.socket_url() else { return };
    operator.wait_for_start().await;
    let (mut logins, mut pause) = (org.login.subscribe(), Duration::from_secs(1));
    loop {
        let login = logins.borrow_and_update().clone();
        let connection = async {
            // A ProviderConfig's token for another API must not come here.
            if let Some(login) = login
                && login.endpoint == operator.settings.api_url
                && !interests(&operator, &org).is_empty()
            {
                return listen(&operator, &org, url, &login.token).await;
            }
            org.interests_changed.notified().await;
            Ok(())
        };
        let started = Instant::now();
        // A new token gets a new connection.
        let ended = tokio::select! { ended = connection => ended, _ = logins.changed() => Ok(()) };
        org.socket_up.store(false, Ordering::Relaxed);
        if let Err(error) = ended {
            tracing::warn!(org = org.name, "the status socket is down, so health is polled: {error}");
            pause =
                if started.elapsed() > LONGEST_PAUSE { Duration::from_secs(1) } else { (pause * 2).min(LONGEST_PAUSE) };
            _ = timeout(pause.mul_f64(0.5 + fastrand::f64() / 2.0), logins.changed()).await;
        }
    }
}

/// Returns when no workload is left to hear of.
async fn listen(operator: &Operator, org: &Org, url: &Url, token: &Token) -> Result<(), Error> {
    let key = generate_key();
    let accept = derive_accept_key(key.as_bytes());
    let connection = timeout(PATIENCE, open_socket(url, token, &key, &accept)).await.map_err(|_| Error::Silent)??;
    let mut socket = WebSocketStream::from_raw_socket(connection, Role::Client, None).await;
    org.socket_up.store(true, Ordering::Relaxed);

    let (mut registered, mut is_stale) = (Interests::new(), true);
    let (mut ping_at, mut is_answered) = (Instant::now() + PATIENCE, true);
    loop {
        if std::mem::take(&mut is_stale) {
            registered = interests(operator, org);
            if registered.is_empty() {
                return Ok(());
            }
            let list: Vec<&Value> = registered.iter().map(|(interest, _)| interest).collect();
            let message = Message::text(json!({"token": token.expose(), "interests": list}).to_string());
            timeout(PATIENCE, socket.send(message)).await.map_err(|_| Error::Silent)??;
        }
        tokio::select! {
            () = org.interests_changed.notified() => {
                sleep(REGISTER_DELAY).await;
                is_stale = true;
            }
            () = sleep_until(ping_at) => {
                if !std::mem::take(&mut is_answered) {
                    return Err(Error::Silent);
                }
                ping_at += PATIENCE;
                timeout(PATIENCE, socket.send(Message::Ping(Vec::new().into()))).await.map_err(|_| Error::Silent)??;
            }
            message = socket.next() => {
                is_answered = true;
                match message.ok_or(Error::Closed)?? {
                    Message::Text(text) => hear(operator, org, &registered, text.as_bytes()),
                    Message::Binary(bytes) => hear(operator, org, &registered, &bytes),
                    Message::Close(_) => return Err(Error::Closed),
                    _ => {}
                }
            }
        }
    }
}

fn interests(operator: &Operator, org: &Org) -> Interests {
    let store = operator.store();
    let own = store.entries().filter(|(_, entry)| entry.summary.org == org.name);
    own.filter_map(|(key, entry)| Some((serde_json::from_str(entry.summary.interest.as_ref()?).ok()?, key.clone())))
        .collect()
}

/// The format of messages is unverified, so one is taken to be about each workload whose org, GVC and name are all
/// among its words. One that names none is left to the poll.
fn hear(operator: &Operator, org: &Org, registered: &Interests, message: &[u8]) {
    let text = String::from_utf8_lossy(message);
    let words: HashSet<&str> = text.split(|c: char| !c.is_alphanumeric() && c != '-').collect();
    let is_named = |interest: &Value| {
        let mut fields = interest.as_object().into_iter().flatten();
        fields.all(|(_, name)| name.as_str().is_some_and(|name| words.contains(name)))
    };
    let named: Vec<&Key> = registered.iter().filter(|(interest, _)| is_named(interest)).map(|(_, key)| key).collect();
    if named.is_empty() {
        org.unclear_news.notify_one();
    }
    let store = operator.store();
    for entry in named.into_iter().filter_map(|key| store.get(key)) {
        entry.wake(|wake| (wake.forced, wake.nudged, wake.seen) = (true, true, None));
    }
}
