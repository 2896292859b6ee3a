//! Why a task failed.

/// Why a task failed. No message holds a secret's value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Failure {
    #[error("{0}")]
    Unreachable(String),
    #[error("the API answered {status}: {message}")]
    Refused { status: u16, message: String },
    #[error("the reply is not what the API sends; is the endpoint the API's?")]
    Garbled,
    #[error("the endpoint has no org `{0}`; check --endpoint and --org")]
    NoOrg(String),
    #[error("its GVC `{0}` does not exist")]
    NoGvc(String),
    #[error("it does not exist, and the API cannot create this kind")]
    NotCreatable,
    #[error("it has no data")]
    NoData,
    #[error("it was created, but its {0} is returned only once and was not saved; delete it and apply it again")]
    OutputLost(&'static str),
    #[error("it no longer exists")]
    Vanished,
    #[error("{0} cannot change once the resource exists; nothing is deleted to be recreated")]
    Immutable(String),
    #[error("it belongs to {0}")]
    OtherOwner(String),
    #[error("it exists already, and adopting is turned off")]
    Unowned,
    #[error("it exists already, differs, and belongs to no release")]
    Differs,
    #[error("its first sync would unset {0}")]
    WouldUnset(String),
    #[error("the server keeps {0}, which the manifest does not have")]
    NotRemoved(String),
    #[error("a generated value would replace the live one in `{0}`")]
    Redrawn(String),
    #[error("deleting it would also delete {0}")]
    Occupied(String),
    #[error("something else keeps changing it: {0}")]
    Contended(String),
    #[error("{0}")]
    Directive(String),
    #[error("interrupted")]
    Interrupted,
    #[error("not created, because a value that is returned only once could not be saved: {0}")]
    Unsavable(String),
    #[error("the brake on deletes holds it")]
    DeleteLimit,
}

impl Failure {
    /// Passes the server's own words through `clean`.
    pub(crate) fn with_server_text(mut self, clean: impl Fn(&str) -> String) -> Failure {
        if let Failure::Refused { message, .. } | Failure::Contended(message) = &mut self {
            *message = clean(message);
        }
        self
    }
}

impl From<aileron_manifest::tags::DirectiveError> for Failure {
    fn from(error: aileron_manifest::tags::DirectiveError) -> Failure {
        Failure::Directive(error.to_string())
    }
}
