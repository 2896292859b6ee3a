//! Watches, feeding the caches of objects, children and tokens.

use std::collections::HashSet;
use std::sync::Arc;

use aileron_client::Token;
use aileron_runtime::wit::operator::{CrdKind, Role};
use futures_util::StreamExt;
use k8s_openapi::ByteString;
use kube::ResourceExt;
use kube::api::DynamicObject;
use kube::runtime::WatchStreamExt;
use kube::runtime::watcher::{self, Event};
use serde::Deserialize;
use tokio::sync::oneshot;

use crate::cluster::{Collection, TOKEN_NAMESPACE};
use crate::error::describe_watch_error;
use crate::operator::{Operator, Source};
use crate::store::{Key, Slot, Stored};

/// Every kind is listed at once, and a page is held as trees, which take many times the memory of text.
const PAGE_SIZE: u32 = 100;

/// What one watch feeds.
enum Feed {
    Objects(Arc<CrdKind>, Slot),
    Children(Arc<CrdKind>),
    Tokens,
}

/// Starts every watch, and returns when each has listed what there is.
pub async fn start(operator: &Arc<Operator>, managed: &[CrdKind]) {
    let mut feeds = vec![Feed::Tokens];
    for kind in &operator.kinds {
        match kind.role {
            Role::Child => feeds.push(Feed::Children(kind.clone())),
            _ if !managed.contains(kind) => {}
            Role::SecretStatus => {
                feeds.extend([Slot::Object, Slot::SecretStatus].map(|slot| Feed::Objects(kind.clone(), slot)))
            }
            _ => feeds.push(Feed::Objects(kind.clone(), Slot::Object)),
        }
    }
    let spawn = |feed: Feed| {
        let (listed, when_listed) = oneshot::channel();
        tokio::spawn(feed.follow(operator.clone(), listed));
        when_listed
    };
    futures_util::future::join_all(feeds.into_iter().map(spawn)).await;
}

impl Feed {
    fn collection(&self) -> Collection {
        match self {
            Feed::Objects(kind, Slot::Object) => Collection::written_by_users(kind),
            Feed::Objects(kind, Slot::SecretStatus) | Feed::Children(kind) => Collection::custom(kind),
            Feed::Tokens => Collection::secrets(),
        }
    }

    async fn follow(self, operator: Arc<Operator>, listed: oneshot::Sender<()>) {
        let collection = self.collection();
        let is_tokens = matches!(self, Feed::Tokens);
        let outside_tokens = format!("metadata.namespace!={TOKEN_NAMESPACE}");
        let config = watcher::Config {
            label_selector: collection.selector().map(str::to_owned),
            field_selector: (collection.selector().is_some() && !is_tokens).then_some(outside_tokens),
            page_size: Some(PAGE_SIZE),
            ..watcher::Config::default()
        };
        let api = operator.cluster.api(&collection, is_tokens.then_some(TOKEN_NAMESPACE));
        let watch = || watcher::watcher(api.clone(), config.clone()).default_backoff().boxed();
        let (mut events, mut relist) = (watch(), operator.relist.subscribe());
        let (mut listed, mut names) = (Some(listed), HashSet::new());
        loop {
            let event = tokio::select! {
                Some(event) = events.next() => event,
                _ = relist.changed() => {
                    events = watch();
                    continue;
                }
            };
            match event {
                Ok(Event::Init) => names.clear(),
                Ok(Event::InitApply(object)) => {
                    names.insert([
                        object.namespace().unwrap_or_default(),
                        object.metadata.name.clone().unwrap_or_default(),
                    ]);
                    self.apply(&operator, object, Source::List);
                }
                Ok(Event::InitDone) => {
                    self.keep_only(&operator, &std::mem::take(&mut names));
                    listed.take().map(|listed| listed.send(()));
                }
                Ok(Event::Apply(object)) => self.apply(&operator, object, Source::Watch),
                Ok(Event::Delete(object)) => self.delete(&operator, &object),
                Err(error) => {
                    tracing::warn!(kind = collection.0.plural, "cannot watch: {}", describe_watch_error(error))
                }
            }
        }
    }

    fn apply(&self, operator: &Arc<Operator>, object: DynamicObject, source: Source) {
        match self {
            Feed::Objects(kind, slot) => {
                let key = Key::new(kind, &object.metadata);
                operator.remember(&key, *slot, Stored::new(object, &self.collection()), source);
            }
            Feed::Children(_)
                if operator.namespaces.of(object.metadata.namespace.as_deref().unwrap_or_default()).is_elsewhere => {}
            Feed::Children(kind) => operator.children().remember(kind, &object),
            Feed::Tokens => set_token(operator, object.metadata.name.as_deref().unwrap_or_default(), token_in(&object)),
        }
    }

    fn delete(&self, operator: &Arc<Operator>, DynamicObject { metadata, .. }: &DynamicObject) {
        match self {
            Feed::Objects(kind, slot) => operator.forget(&Key::new(kind, metadata), *slot, metadata.uid.as_deref()),
            Feed::Children(kind) => operator.children().forget(&Key::new(kind, metadata)),
            Feed::Tokens => set_token(operator, metadata.name.as_deref().unwrap_or_default(), None),
        }
    }

    /// After a fresh list, drops from the cache what went while the watch was broken.
    fn keep_only(&self, operator: &Arc<Operator>, listed: &HashSet<[String; 2]>) {
        let is_gone = |namespace: &str, name: &str| !listed.contains(&[namespace.to_owned(), name.to_owned()]);
        match self {
            Feed::Objects(kind, slot) => {
                let store = operator.store();
                let gone = store.entries().filter(|(key, _)| key.kind == *kind && is_gone(&key.namespace, &key.name));
                let gone: Vec<_> =
                    gone.filter_map(|(key, entry)| Some((key.clone(), entry.objects.get(*slot)?.clone()))).collect();
                drop(store);
                for (key, stored) in gone {
                    operator.forget(&key, *slot, stored.meta.uid.as_deref());
                }
            }
            Feed::Children(kind) => {
                let mut children = operator.children();
                for key in children.of_kind(kind) {
                    if is_gone(&key.namespace, &key.name) {
                        children.forget(&key);
                    }
                }
            }
            Feed::Tokens => {
                for org in operator.orgs() {
                    if !org.name.contains('/') && is_gone(TOKEN_NAMESPACE, &org.name) {
                        set_token(operator, &org.name, None);
                    }
                }
            }
        }
    }
}

fn token_in(secret: &DynamicObject) -> Option<Token> {
    let ByteString(bytes) = ByteString::deserialize(&secret.data["data"]["token"]).ok()?;
    Token::new(str::from_utf8(&bytes).ok()?).ok()
}

fn set_token(operator: &Arc<Operator>, org: &str, token: Option<Token>) {
    operator.set_token(org, token, &operator.settings.api_url);
}
