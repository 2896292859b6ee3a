//! Why a file cannot be decrypted.

use aileron_model::document::Position;

/// Why a file cannot be decrypted, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct SopsError {
    /// Where.
    pub position: Position,
    /// Why.
    pub cause: Cause,
}

/// Why a file cannot be decrypted. No message quotes a value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Cause {
    #[error("this document is not encrypted with SOPS; keep plain and encrypted documents in separate files")]
    NotEncrypted,
    #[error("this document was encrypted apart from the first; SOPS files cannot be joined, so keep them separate")]
    Joined,
    #[error("`sops.{0}` is missing or damaged; restore the file from version control")]
    Metadata(&'static str),
    #[error("`sops` has more than one setting that chooses what is encrypted")]
    SeveralSelectors,
    #[error("`sops.{0}` is not a regular expression that Aileron can read; Unicode classes are not supported")]
    Pattern(&'static str),
    #[error("the data key is not 32 bytes long")]
    KeyLength,
    #[error("this value should be encrypted, but is not; restore the file, and change it with `sops edit`")]
    NotCiphertext,
    #[error("this value was changed or moved after it was encrypted; restore the file, and change it with `sops edit`")]
    Altered,
    #[error("this value is not of the type that its ciphertext names")]
    WrongType,
    #[error("this value is not UTF-8 text; encode it as base64 before encrypting it")]
    NotText,
    #[error("the MAC cannot be decrypted: `sops.mac` or `sops.lastmodified` was changed, or the key is another file's")]
    MacAltered,
    #[error(
        "the MAC does not match: a value was changed, added, removed or reordered after the file was encrypted; \
         restore the file, and change it with `sops edit`"
    )]
    MacMismatch,
    #[error("`<<` merges a map or a list of maps")]
    BadMerge,
    #[error("what `sops` decrypted does not have the shape of the file here")]
    OtherShape,
}

impl Cause {
    pub(crate) fn at(self, position: Position) -> SopsError {
        SopsError { position, cause: self }
    }
}
