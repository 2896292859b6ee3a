//! The engine's functions on releases and exports, each carried through its requests.

use aileron_client::Client;

use crate::transport::send_all;
use crate::{Engine, EngineError, wit};

/// Why there is no result.
#[derive(Debug, thiserror::Error)]
pub enum ConversationError {
    /// The engine failed.
    #[error(transparent)]
    Engine(#[from] EngineError),
    /// It decided against it.
    #[error("{0}")]
    Refused(String),
}

/// The engine and the API, talking.
pub struct Conversation<'a> {
    /// Decides.
    pub engine: &'a Engine,
    /// Sends.
    pub client: &'a Client,
    /// How many requests may be under way.
    pub concurrency: usize,
}

type Store = wasmtime::Store<crate::engine::MemoryCap>;
type Returned<T> = wasmtime::Result<Result<Result<T, wit::Halt>, String>>;

impl Conversation<'_> {
    /// The last revision of each release.
    pub async fn list(&self, org: &str) -> Result<Vec<wit::Revision>, ConversationError> {
        self.hold(|exports, store, replies| exports.aileron_engine_release().call_list_releases(store, org, replies))
            .await
    }

    /// A release's revisions, oldest first.
    pub async fn history(&self, org: &str, name: &str) -> Result<Vec<wit::Revision>, ConversationError> {
        self.hold(|exports, store, replies| exports.aileron_engine_release().call_history(store, org, name, replies))
            .await
    }

    /// The live resources that an export selects. `on_read` hears of each page's length.
    pub async fn gather(
        &self,
        selection: &wit::Selection,
        on_read: &dyn Fn(usize),
    ) -> Result<wit::Gathered, ConversationError> {
        self.follow(on_read, |exports, store, replies| {
            exports.aileron_engine_exporting().call_gather(store, selection, replies)
        })
        .await
    }

    async fn hold<T>(
        &self,
        ask: impl Fn(&wit::Engine, &mut Store, &[wit::Reply]) -> Returned<T>,
    ) -> Result<T, ConversationError> {
        self.follow(&|_| {}, ask).await
    }

    async fn follow<T>(
        &self,
        on_read: &dyn Fn(usize),
        ask: impl Fn(&wit::Engine, &mut Store, &[wit::Reply]) -> Returned<T>,
    ) -> Result<T, ConversationError> {
        let mut replies = Vec::new();
        loop {
            match self.engine.call(|exports, store| ask(exports, store, &replies))? {
                Ok(result) => return Ok(result),
                Err(wit::Halt::Failed(reason)) => return Err(ConversationError::Refused(reason)),
                Err(wit::Halt::Send(requests)) => {
                    replies.extend(send_all(self.client, requests, self.concurrency, on_read).await)
                }
            }
        }
    }
}
