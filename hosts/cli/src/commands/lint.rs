//! `aileron lint`, and the same check before `plan` and `apply`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use aileron_runtime::wit;
use tempfile::TempPath;

use crate::args::{Lint, Rules};
use crate::error::Error;
use crate::findings::{Findings, is_error, is_from_policy, text};
use crate::session::{Need, Session};
use crate::terminal;

pub fn run(args: Lint) -> Result<ExitCode, Error> {
    let mut session = Session::open(&args.input, args.context, Need::Nothing, Some(args.policy))?;
    if let Some(stream) = session.files.manifests.iter().find(|file| args.fix && !file.is_regular()) {
        return Err(Error::FixOfStream(stream.source.name.clone()));
    }
    let fixed = if args.fix { session.fix(&args.rules)? } else { Vec::new() };
    let checked = wit::Checked { fixed, ..session.check(&args.rules)? };
    session.tell(&checked.skipped)?;
    if checked.resources == 0 && checked.findings.is_empty() && checked.skipped.is_empty() {
        return Err(Error::NoResources);
    }
    // Every new file is written before any takes its place, so that a failure leaves all as they were.
    let mut staged = Vec::new();
    for fixed in &checked.fixed {
        let Some(path) = session.files.manifests.get(fixed.input as usize).map(|file| &file.path) else { continue };
        staged.push(stage(path, &fixed.bytes).map_err(|cause| Error::Fix { path: path.clone(), cause })?);
    }
    for (new, path) in staged {
        new.persist(&path).map_err(|error| Error::Fix { path, cause: error.error })?;
    }
    let findings = Findings { all: &checked.findings, files: session.files.names(), strict: args.strict };
    findings.print(args.output)?;
    terminal::say(text::summary(&checked));
    Ok(if findings.all.iter().any(|finding| findings.fails(finding)) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// Tells of every finding, and whether work may go on.
pub fn passes(session: &mut Session, rules: &Rules) -> Result<bool, Error> {
    let (errors, warnings): (Vec<_>, Vec<_>) = session.check(rules)?.findings.into_iter().partition(is_error);
    session.is_warned = true;
    warnings.iter().for_each(|warning| terminal::warning(text::in_brief(warning)));
    errors.iter().for_each(|error| terminal::say(text::in_full(error).strip_suffix('\n').unwrap_or_default()));
    if errors.iter().any(is_from_policy) {
        terminal::error("policy does not allow this, so nothing was sent");
    } else if let Some(first) = errors.first() {
        let way_out = format!("If the platform has changed and a rule is wrong, pass --rule {}=off", first.rule);
        terminal::error(format_args!("lint found errors, so nothing was sent. {way_out}"));
    }
    Ok(errors.is_empty())
}

/// A file with these bytes, beside the one that it is to replace, and the real path of that one.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<(TempPath, PathBuf)> {
    let real = path.canonicalize()?;
    let metadata = fs::metadata(&real)?;
    if metadata.permissions().readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let mut new = tempfile::NamedTempFile::new_in(real.parent().unwrap_or(&real))?;
    new.write_all(bytes)?;
    new.as_file().set_permissions(metadata.permissions())?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may, and only root would otherwise take the file from its owner.
        _ = fchown(new.as_file(), Some(metadata.uid()), Some(metadata.gid()));
    }
    new.as_file().sync_all()?;
    Ok((new.into_temp_path(), real))
}
