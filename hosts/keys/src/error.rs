//! Why a key cannot be had.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::ExitStatus;

/// Where age keys come from. It names a variable and never its value, since a key may be in the wrong one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Source {
    #[error("SOPS_AGE_KEY")]
    Variable,
    #[error("the file that SOPS_AGE_KEY_FILE names")]
    NamedFile,
    #[error("{}", .0.display())]
    DefaultFile(PathBuf),
    #[error("the output of SOPS_AGE_KEY_CMD")]
    Command,
}

/// Why a file's key or plaintext cannot be had. No message quotes a key.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum KeyError {
    #[error("cannot read {0}: {1}")]
    Unreadable(Source, ErrorKind),
    #[error("line {1} of {0} is not an age key, which starts with `AGE-SECRET-KEY-` and ends in a checksum")]
    NotAKey(Source, usize),
    /// [`run_sops`](crate::run_sops) may still succeed, since `sops` can ask for the passphrase.
    #[error("{0} is protected by a passphrase; set SOPS_AGE_KEY_CMD to a command that decrypts it, such as `age -d`")]
    Passphrase(Source),
    #[error("SOPS_AGE_KEY_CMD is not a command; check its quotes")]
    CommandSyntax,
    #[error("cannot start the command in SOPS_AGE_KEY_CMD: {0}")]
    CommandNotStarted(ErrorKind),
    #[error("the command in SOPS_AGE_KEY_CMD failed ({0}); run it by hand to see why")]
    CommandFailed(ExitStatus),
    #[error("`sops.age` is damaged; restore the file from version control")]
    DamagedStanza,
    #[error("{name} needs `sops` to decrypt it, and that is not on PATH; install it")]
    SopsMissing { name: String },
    #[error("cannot run `sops` to decrypt {name}: {kind}")]
    SopsNotRun { name: String, kind: ErrorKind },
    #[error("`sops` cannot decrypt {name} ({status}): {message}")]
    SopsFailed { name: String, status: ExitStatus, message: String },
    #[error("{} asks for encryption, and `sops` cannot be run ({kind}); install it", rules.display())]
    CannotEncrypt { rules: PathBuf, kind: ErrorKind },
    #[error("`sops` cannot encrypt as {} says, so nothing was written: {message}", rules.display())]
    NotEncrypted { rules: PathBuf, message: String },
}
