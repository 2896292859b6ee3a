//! The engine's functions on releases, each carried through its requests.

use aileron_client::Client;

use crate::transport::send_all;
use crate::{Engine, EngineError, wit};

/// Why a release cannot be worked on.
#[derive(Debug, thiserror::Error)]
pub enum ReleaseError {
    /// The engine failed.
    #[error(transparent)]
    Engine(#[from] EngineError),
    /// It decided against it.
    #[error("{0}")]
    Refused(String),
}

/// The engine and the API, talking about releases.
pub struct Conversation<'a> {
    /// Decides.
    pub engine: &'a Engine,
    /// Sends.
    pub client: &'a Client,
    /// How many requests may be under way.
    pub concurrency: usize,
}

type Exports = wit::exports::aileron::engine::release::Guest;
type Store = wasmtime::Store<crate::engine::MemoryCap>;
type Returned<T> = wasmtime::Result<Result<Result<T, wit::Halt>, String>>;

impl Conversation<'_> {
    /// The last revision of each release.
    pub async fn list(&self, org: &str) -> Result<Vec<wit::Revision>, ReleaseError> {
        self.hold(|exports, store, replies| exports.call_list_releases(store, org, replies)).await
    }

    /// A release's ledger, for the functions below.
    pub async fn open(&self, org: &str, name: &str) -> Result<String, ReleaseError> {
        self.hold(|exports, store, replies| exports.call_open(store, org, name, replies)).await
    }

    /// Its revisions, oldest first.
    pub async fn history(&self, ledger: &String) -> Result<Vec<wit::Revision>, ReleaseError> {
        self.hold(|exports, store, _| exports.call_history(store, ledger)).await
    }

    /// What its next rendering starts from. `install` and `upgrade` say which of them may happen.
    pub async fn basis(
        &self,
        ledger: &String,
        install: bool,
        upgrade: bool,
        gvc: Option<&wit::Setting>,
    ) -> Result<wit::Basis, ReleaseError> {
        self.hold(|exports, store, _| exports.call_basis_of(store, ledger, install, upgrade, gvc)).await
    }

    /// The manifests that a rollback applies.
    pub async fn recall(&self, ledger: &String, revision: Option<u32>) -> Result<wit::Source, ReleaseError> {
        self.hold(|exports, store, _| exports.call_recall(store, ledger, revision)).await
    }

    /// Its next revision. Nothing is written.
    pub async fn propose(&self, ledger: &String, proposal: &wit::Proposal) -> Result<wit::Draft, ReleaseError> {
        self.hold(|exports, store, replies| exports.call_propose(store, ledger, proposal, replies)).await
    }

    /// Records how far a draft has come, and gives its number.
    pub async fn commit(&self, draft: &wit::Draft, milestone: &wit::Milestone) -> Result<u32, ReleaseError> {
        self.hold(|exports, store, replies| exports.call_commit(store, &draft.entry, milestone, replies)).await
    }

    async fn hold<T>(
        &self,
        ask: impl Fn(&Exports, &mut Store, &[wit::Reply]) -> Returned<T>,
    ) -> Result<T, ReleaseError> {
        let mut replies = Vec::new();
        loop {
            match self.engine.call(|exports, store| ask(exports.aileron_engine_release(), store, &replies))? {
                Ok(result) => return Ok(result),
                Err(wit::Halt::Failed(reason)) => return Err(ReleaseError::Refused(reason)),
                Err(wit::Halt::Send(requests)) => {
                    replies.extend(send_all(self.client, requests, self.concurrency).await)
                }
            }
        }
    }
}
