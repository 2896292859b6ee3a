//! Why a pattern is refused.

/// A pattern that is not valid. It prints as Go's error does, and so quotes the pattern. Where that may be a secret,
/// print only `kind`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("error parsing regexp: {kind}: `{part}`")]
pub struct Error {
    /// What is wrong.
    pub kind: ErrorKind,
    /// The part of the pattern that is at fault.
    pub part: String,
}

/// What is wrong with a pattern, in Go's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ErrorKind {
    /// A range that runs backwards, or a class with an unknown name.
    #[error("invalid character class range")]
    InvalidRange,
    /// An unknown escape, or a back-reference.
    #[error("invalid escape sequence")]
    InvalidEscape,
    /// A malformed name of a group, or a look-behind.
    #[error("invalid named capture")]
    InvalidName,
    /// An unknown flag, or a look-ahead.
    #[error("invalid or unsupported Perl syntax")]
    InvalidFlags,
    /// As in `a**`.
    #[error("invalid nested repetition operator")]
    RepeatedRepeat,
    /// Counts that run backwards, or come to over 1,000.
    #[error("invalid repeat count")]
    InvalidCount,
    /// The pattern is not UTF-8.
    #[error("invalid UTF-8")]
    InvalidUtf8,
    /// A `[` is not closed.
    #[error("missing closing ]")]
    UnclosedClass,
    /// A `(` is not closed.
    #[error("missing closing )")]
    UnclosedGroup,
    /// A `)` closes nothing.
    #[error("unexpected )")]
    UnopenedGroup,
    /// As in `*a`.
    #[error("missing argument to repetition operator")]
    NothingToRepeat,
    /// The pattern ends in `\`.
    #[error("trailing backslash at end of expression")]
    TrailingBackslash,
    /// Over 1,000 levels.
    #[error("expression nests too deeply")]
    TooDeep,
    /// Matching would take too much memory.
    #[error("expression too large")]
    TooLarge,
}

impl ErrorKind {
    pub(crate) fn at(self, part: &str) -> Error {
        Error { kind: self, part: part.to_owned() }
    }
}
