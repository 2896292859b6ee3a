//! What can go wrong outside the engine. No message quotes an object, which may be a Secret.

use std::io;
use std::net::SocketAddr;

use aileron_runtime::wit::JobError;
use kube::runtime::watcher;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no cluster to connect to: set KUBECONFIG, or run in a pod ({0})")]
    NoCluster(String),
    #[error("Kubernetes answered {code}: {message}")]
    Refused { code: u16, message: String },
    #[error("no usable reply from Kubernetes: {0}")]
    Unreachable(String),
    #[error("the cluster's id cannot be read from the namespace kube-system; set AILERON_CLUSTER_ID ({0})")]
    NoClusterId(Box<Error>),
    #[error("`{0}` is not a kind; the kinds are {1}")]
    UnknownKind(String, String),
    #[error("cannot listen on {address}: {cause}")]
    Listen { address: SocketAddr, cause: io::Error },
    #[error("cannot start threads: {0}")]
    Threads(io::Error),
    #[error("{0}")]
    Settings(String),
    /// A job has no output.
    #[error("{0}")]
    Job(String),
    #[error(transparent)]
    Chart(#[from] aileron_chart_loader::TemplateError),
    #[error("the webhook's certificate cannot be made or used: {0}")]
    Certificate(String),
    #[error("the object changed in the meantime")]
    Changed,
    #[error("the lease could not be renewed, and another replica may be leading")]
    LeaseLost,
    #[error("{0} objects could not be released")]
    NotReleased(usize),
    #[error(transparent)]
    Engine(#[from] aileron_runtime::EngineError),
}

impl Error {
    /// Someone else wrote first, which is no fault.
    pub fn is_conflict(&self) -> bool {
        self.has_code(409) || matches!(self, Error::Changed)
    }

    pub fn has_code(&self, wanted: u16) -> bool {
        matches!(self, Error::Refused { code, .. } if *code == wanted)
    }
}

impl From<JobError> for Error {
    fn from(error: JobError) -> Error {
        Error::Job(if let JobError::Other(cause) = error { cause } else { format!("{error:?}") })
    }
}

impl From<kube::Error> for Error {
    fn from(error: kube::Error) -> Error {
        match error {
            kube::Error::Api(status) => Error::Refused { code: status.code, message: status.message },
            kube::Error::SerdeError(error) => error.into(),
            other => Error::Unreachable(other.to_string()),
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(_: serde_json::Error) -> Error {
        Error::Unreachable("it is not the JSON expected".to_owned())
    }
}

/// What is gone needs nothing more done to it.
pub fn unless_gone<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(error) if error.has_code(404) => Ok(None),
        other => other.map(Some),
    }
}

/// For an effect that no job of its task asks for.
pub fn unexpected() -> Error {
    aileron_runtime::EngineError::Bug("a job asked for what its host does not do".to_owned()).into()
}

pub fn is_missing_definition(error: &watcher::Error) -> bool {
    matches!(error, watcher::Error::InitialListFailed(kube::Error::Api(status)) if status.code == 404)
}

pub fn describe_watch_error(error: watcher::Error) -> String {
    use watcher::Error::{InitialListFailed, WatchFailed, WatchStartFailed};
    match error {
        InitialListFailed(cause) | WatchStartFailed(cause) | WatchFailed(cause) => match Error::from(cause) {
            error if error.has_code(404) => "its CRD is not installed; `aileron crds` prints them".to_owned(),
            error => error.to_string(),
        },
        other => other.to_string(),
    }
}
