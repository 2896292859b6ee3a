//! Why a cpflow folder cannot be carried over.

use aileron_model::document::{Cause, DocumentError, Position};
use aileron_protocol::{Origin, Problem, Severity};

/// No message quotes a template's value, which may be a secret.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no controlplane.yml; give the folder that holds it, which is usually .controlplane")]
    NoConfig,
    #[error(transparent)]
    Unreadable(Cause),
    #[error("`apps` must be a map with at least one app")]
    NoApps,
    #[error("`{key}` must be {expected}")]
    WrongType { key: String, expected: &'static str },
    #[error("`{0}` is missing")]
    Missing(&'static str),
    #[error("{0} must be lower-case letters, digits and `-`, start with a letter, and have at most 64 characters")]
    BadName(String),
    #[error("there is no templates/{}.yml; add it, or take it off this list", .0.escape_debug())]
    NoTemplate(String),
    #[error("a template's document needs a `name`, and a `kind` that Control Plane has")]
    NotAResource,
    #[error("the app {app} has no entry `{grant}` in `shared_secret_grants`")]
    NoGrant { app: String, grant: String },
    #[error("the app {0} is given this secret twice; keep one")]
    SecretTwice(String),
    #[error("the app {app} has this resource twice, first at {first}; keep one")]
    DefinedTwice { app: String, first: String },
    #[error("this is not the GVC of the app {0}, and an environment has only one; name it {{{{APP_NAME}}}}")]
    OtherGvc(String),
}

impl Error {
    pub fn at(self, file: &str, position: Position) -> Problem {
        Origin::new(file, position).report(Severity::Error, self)
    }
}

pub fn unreadable(file: &str, error: DocumentError) -> Problem {
    Error::Unreadable(error.cause).at(file, error.position)
}
