//! Why a document is not a usable resource.

use aileron_model::document::Position;
use aileron_model::kind::KINDS;
use aileron_model::path::FieldPath;
use aileron_model::sops;
use aileron_model::typing::AmbiguousNumber;
use aileron_protocol::{Origin, Problem, Severity};

use crate::crd_kinds::AILERON_API_VERSION;
use crate::tags::DirectiveError;

/// A cause, with its place in the file being read.
#[derive(Debug)]
pub struct Located(pub Position, pub ReadError);

/// Why a document gives no resource.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum ReadError {
    /// No mistake: it is not meant as a Control Plane resource.
    #[error("{0}")]
    Skipped(String),
    #[error("expected a resource: a map with a `kind`")]
    NotAResource,
    #[error("`{0}` is missing")]
    Missing(&'static str),
    #[error("`{0}` must be {1}")]
    WrongType(&'static str, &'static str),
    #[error("unknown kind `{0}`; the kinds are {kinds}", kinds = kind_names())]
    UnknownKind(String),
    #[error("unknown apiVersion `{0}`; Control Plane resources are `cpln.io/v1`")]
    UnknownVersion(String),
    #[error("this is not spelt as a {0} is; write `apiVersion: {AILERON_API_VERSION}` and `kind: {0}`")]
    Misspelt(&'static str),
    #[error("`metadata` belongs to a Kubernetes object, but `apiVersion` is missing")]
    MetadataWithoutVersion,
    #[error("`name` is `{field}`, but `metadata` names the resource `{metadata}`; remove one, or make them agree")]
    TwoNames { field: String, metadata: String },
    #[error("`{0}` belongs {1}")]
    Misplaced(String, &'static str),
    #[error(
        "a Secret has no field `{0}`; its org, description and tags go in annotations, and an encrypted \
         one must be decrypted first"
    )]
    UnknownSecretField(String),
    #[error("this key of a secret has no value; if it is part of a value, quote that value")]
    StraySecretKey,
    #[error("`{0}` is both an annotation and a tag, with different values; remove one")]
    TwoDirectives(String),
    #[error("the {what} {name:?} cannot be used: it is empty, starts with `.` or `-`, or holds `/` or a control code")]
    BadName { what: &'static str, name: String },
    #[error("{subject} has no org: set `org` or, on a Secret, the annotation `cpln.io/org`; or pass --org or CPLN_ORG")]
    NoOrg { subject: String },
    #[error("{subject} has no GVC: set `gvc`, or pass --gvc or CPLN_GVC")]
    NoGvc { subject: String },
    #[error("{subject} is in {what} `{written}`, but --{what} says `{flag}`; drop the flag or change the manifest")]
    FlagClash { subject: String, what: &'static str, written: String, flag: String },
    #[error(
        "{subject} has no `gvc`, and it is ambiguous which is meant: the default is `{default}`, but line {line} of \
         this file says `{inline}`; set `gvc` on it"
    )]
    AmbiguousGvc { subject: String, default: String, inline: String, line: u32 },
    #[error("org `{name}` cannot be in another org, `{org}`")]
    OrgInOrg { name: String, org: String },
    #[error("the value of key `{0}` is not base64; put plain text under `stringData`")]
    NotBase64(String),
    #[error(
        "the value of key `{0}` is binary, and Control Plane secrets hold text; an opaque secret's `payload` may be \
         binary"
    )]
    BinarySecret(String),
    #[error("{0} must hold {1}")]
    BadJson(String, &'static str),
    #[error("a Secret of type `{secret_type}` has exactly one key, `{key}`")]
    NotSingleValue { secret_type: String, key: &'static str },
    #[error("the keys `{0}` and `{1}` both become `{1}`; remove one")]
    KeyClash(&'static str, &'static str),
    #[error(
        "Kubernetes Secrets of type `{0}` have no Control Plane counterpart; use Opaque, or a Control Plane type such \
         as `keypair`"
    )]
    UnsupportedSecretType(String),
    #[error("`{0}` {refusal}", refusal = sops::REFUSAL)]
    Encrypted(FieldPath),
    #[error(transparent)]
    Number(AmbiguousNumber),
    #[error(transparent)]
    Directive(DirectiveError),
}

impl ReadError {
    pub(crate) fn at(self, position: Position) -> Located {
        Located(position, self)
    }
}

impl Located {
    pub(crate) fn in_file(self, file: &str) -> Problem {
        Origin::new(file, self.0).report(Severity::Error, self.1)
    }
}

impl From<AmbiguousNumber> for Located {
    fn from(error: AmbiguousNumber) -> Located {
        Located(error.0, ReadError::Number(error))
    }
}

fn kind_names() -> String {
    let mut names: Vec<&str> = KINDS.iter().map(|kind| kind.name).collect();
    names.sort_unstable();
    names.join(", ")
}
