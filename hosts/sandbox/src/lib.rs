//! A simulator of the Control Plane API that listens on loopback. It keeps resources in memory and runs no containers.
//!
//! ```text
//! server      HTTP, tokens, the rate limit, latency, faults, the request log and the status socket
//!   api       routes and verbs, as a synchronous function of a request and the time
//!     admission   what a written object must satisfy, and how the server rewrites it
//!     update      whether a PUT merges or replaces
//!     store       resources, indexes and timers
//!     status      what workloads and volume sets report
//!     logs        what workloads and jobs have logged, and Loki's way to query it
//!     registry    an OCI registry in memory, or a client of a real one
//! ```
//!
//! The crate shares nothing with Aileron's engine, so that a mistake in one is not repeated in the other.

mod address;
mod admission;
mod api;
mod extra_default;
mod guess;
mod image;
mod json;
mod kind;
mod logs;
mod options;
mod refusal;
mod registry;
mod server;
mod stamp;
mod status;
mod store;
mod update;

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;
use tokio::net::TcpListener;
use tokio::sync::watch;

pub use extra_default::{ExtraDefault, ExtraDefaultError};
pub use guess::{Guess, GuessError};
pub use image::{ImageReference, ImageReferenceError};
pub use options::Options;
pub use registry::remote::{RegistryUrl, RegistryUrlError};
pub use server::access::{GvcToken, GvcTokenError, OrgToken, OrgTokenError};
pub use server::fault::{Fault, FaultError};
pub use server::request_log::LoggedRequest;
use server::{Shared, lock};

/// Why a sandbox did not start, or did not take an image or a log line.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Other machines could reach the address.
    #[error("{0} is not a loopback address; the sandbox listens only on one such as 127.0.0.1:0")]
    NotLoopback(SocketAddr),
    /// No list could ever advance.
    #[error("the page size must be at least 1")]
    EmptyPages,
    /// The API would refuse the name of the org or of a GVC.
    #[error("'{0}' is not a valid name for an org or a GVC")]
    InvalidName(String),
    /// A kind to merge or replace is not one of the API's.
    #[error("unknown kind '{0}'; --merge and --replace take a kind such as identity, or *")]
    UnknownKind(String),
    /// The options contradict each other.
    #[error("'{0}' is given to both --merge and --replace")]
    MergedAndReplaced(String),
    /// An image's reference is not valid.
    #[error(transparent)]
    InvalidImage(#[from] ImageReferenceError),
    /// The sandbox never writes to a real registry.
    #[error("the sandbox adds images only to its own registry; with --registry, push them yourself")]
    ImageForRealRegistry,
    /// A line was to be logged for something else than a workload.
    #[error("'{0}' is not a link such as /org/ORG/gvc/GVC/workload/NAME")]
    NotAWorkload(String),
    /// The address could not be bound.
    #[error("cannot listen on {address}")]
    Listen {
        /// The address asked for.
        address: SocketAddr,
        /// What the system said.
        source: io::Error,
    },
    /// The request log could not be opened.
    #[error("cannot open the request log {}", path.display())]
    RequestLog {
        /// The file asked for.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
}

/// A running simulator. Dropping it closes its listener and its connections.
pub struct Sandbox {
    address: SocketAddr,
    shared: Arc<Shared>,
    /// Every task of the server ends when this channel closes.
    _running: watch::Sender<()>,
}

impl Sandbox {
    /// Starts serving on the current Tokio runtime. Connections are accepted as soon as this returns.
    pub async fn start(options: Options) -> Result<Sandbox, Error> {
        if !options.listen.ip().is_loopback() {
            return Err(Error::NotLoopback(options.listen));
        }
        let cannot_listen = |source| Error::Listen { address: options.listen, source };
        let listener = TcpListener::bind(options.listen).await.map_err(cannot_listen)?;
        let address = listener.local_addr().map_err(cannot_listen)?;
        let (running, stop) = watch::channel(());
        let shared = Arc::new(Shared::new(options, format!("http://{address}"), stop)?);
        server::spawn(listener, &shared);
        Ok(Sandbox { address, shared, _running: running })
    }

    /// The base URL of the API, without a trailing slash.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// The URL of the WebSocket that announces changes to deployments.
    pub fn status_socket_url(&self) -> String {
        format!("ws://{}{}", self.address, server::STATUS_SOCKET_PATH)
    }

    /// The latest 100,000 requests, in order of completion. Each is here before its reply is sent.
    pub fn requests(&self) -> Vec<LoggedRequest> {
        lock(&self.shared.log).entries()
    }

    /// Empties the log in memory. The log file keeps its lines.
    pub fn clear_requests(&self) {
        lock(&self.shared.log).clear();
    }

    /// Adds a fault after the existing ones. A request suffers only the first that strikes.
    pub fn add_fault(&self, fault: Fault) {
        lock(&self.shared.faults).add(fault);
    }

    /// How many requests have met a fault, with those that one is still delaying.
    pub fn strikes(&self) -> usize {
        lock(&self.shared.faults).strikes
    }

    /// Removes every fault, those from the options included.
    pub fn clear_faults(&self) {
        lock(&self.shared.faults).clear();
    }

    /// Changes the token that may do anything; `None` accepts any. Open status sockets stay open.
    pub fn set_token(&self, token: Option<String>) {
        lock(&self.shared.tokens).unlimited = token;
    }

    /// What a GET of a long link would return, with a secret's data. It is neither logged nor delayed.
    pub fn stored(&self, link: &str) -> Option<Value> {
        self.shared.with_api(|api| api.stored(link))
    }

    /// The sorted long links of everything stored, except images, orgs and what orgs start with.
    pub fn links(&self) -> Vec<String> {
        self.shared.with_api(|api| api.links())
    }

    /// Every job ever started, oldest first, as `{link, id, location, stage, container, secrets}`.
    ///
    /// `link` is the workload's, and `container` its first one, with the overrides. `secrets` has the data of each
    /// secret that the job names, as it was when the job started.
    pub fn jobs(&self) -> Vec<Value> {
        self.shared.with_api(|api| api.job_records())
    }

    /// Logs a line for the workload at a long link.
    pub fn log(&self, link: &str, line: &str) -> Result<(), Error> {
        self.shared.with_api(|api| api.log_for(link, line))
    }

    /// Puts a tiny image in the built-in registry as `ORG/NAME:TAG`, and returns its digest.
    pub fn add_image(&self, reference: &str) -> Result<String, Error> {
        let image = reference.parse()?;
        self.shared.with_api(|api| api.add_image(&image))
    }

    /// How many status sockets are connected.
    pub fn open_sockets(&self) -> usize {
        lock(&self.shared.watchers).count()
    }
}
