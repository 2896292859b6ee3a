//! The guesses about the real API that `--guess` can turn the other way.

use std::str::FromStr;

/// The answer that the sandbox does not give unless it is told to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Alternative {
    BumpOnChange,
    IgnoreStaleVersion,
    PostOverwrites,
    PutReturnsObject,
    StoreDryRun,
    MatchExactly,
    IgnoreRetain,
    RefuseUnnamedPatch,
    ChangeSecretType,
    ChangeTargetKind,
    NoSecretTags,
    ImageAsWritten,
    StatefulCapacityAi,
    DeleteProtected,
    KeepFullGvc,
    DeleteMounted,
    KeepAccountKeys,
    ForbidMissing,
    NoListHealth,
}

/// The name, the default value, the other value, and what that one chooses.
const GUESSES: [(&str, &str, &str, Alternative); 19] = [
    ("version-bump", "always", "on-change", Alternative::BumpOnChange),
    ("stale-version", "refused", "ignored", Alternative::IgnoreStaleVersion),
    ("post-existing", "refused", "overwrites", Alternative::PostOverwrites),
    ("put-reply", "empty", "object", Alternative::PutReturnsObject),
    ("dry-run", "honoured", "stored", Alternative::StoreDryRun),
    ("query-match", "substring", "exact", Alternative::MatchExactly),
    ("retain", "named", "ignored", Alternative::IgnoreRetain),
    ("patch-unnamed", "matched", "refused", Alternative::RefuseUnnamedPatch),
    ("secret-type", "fixed", "changeable", Alternative::ChangeSecretType),
    ("policy-target-kind", "fixed", "changeable", Alternative::ChangeTargetKind),
    ("secret-tags", "added", "none", Alternative::NoSecretTags),
    ("image-link", "long", "as-written", Alternative::ImageAsWritten),
    ("capacity-ai-stateful", "off", "on", Alternative::StatefulCapacityAi),
    ("protected-delete", "refused", "allowed", Alternative::DeleteProtected),
    ("gvc-delete", "cascades", "refused", Alternative::KeepFullGvc),
    ("mounted-delete", "refused", "allowed", Alternative::DeleteMounted),
    ("account-keys", "named", "kept", Alternative::KeepAccountKeys),
    ("missing-status", "404", "403", Alternative::ForbidMissing),
    ("list-health", "shown", "absent", Alternative::NoListHealth),
];

/// An answer to one open question about the real API, written `NAME=VALUE`.
#[derive(Clone, Debug)]
pub struct Guess {
    pub(crate) alternative: Alternative,
    pub(crate) chosen: bool,
}

/// Why a text is not a [`Guess`].
#[derive(Debug, thiserror::Error)]
pub enum GuessError {
    /// No guess has this name.
    #[error("unknown guess '{0}'; expected one of {choices}", choices = choices())]
    UnknownName(String),
    /// The value is missing, or is neither of the two.
    #[error("expected {name}={default} or {name}={other}")]
    UnknownValue {
        /// The name of the guess.
        name: &'static str,
        /// Its default value.
        default: &'static str,
        /// Its other value.
        other: &'static str,
    },
}

impl FromStr for Guess {
    type Err = GuessError;

    fn from_str(text: &str) -> Result<Self, GuessError> {
        let (given, value) = text.split_once('=').unwrap_or((text, ""));
        let Some((name, default, other, alternative)) = GUESSES.into_iter().find(|(name, ..)| *name == given) else {
            return Err(GuessError::UnknownName(given.to_owned()));
        };
        if value != default && value != other {
            return Err(GuessError::UnknownValue { name, default, other });
        }
        Ok(Self { alternative, chosen: value == other })
    }
}

fn choices() -> String {
    GUESSES.map(|(name, default, other, _)| format!("{name}={default}|{other}")).join(", ")
}
