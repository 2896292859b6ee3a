//! `aileron lint`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use aileron_runtime::output;
use aileron_runtime::wit::Task;
use aileron_runtime::wit::command::LintTask;
use tempfile::TempPath;

use crate::args::{Input, Lint};
use crate::error::Error;
use crate::findings::{Findings, text};
use crate::session::Session;
use crate::{checkers, terminal};

pub fn run(args: Lint) -> Result<ExitCode, Error> {
    let session = Session::open(&Input { is_only_checked: true, ..args.input }, args.context, Some(args.policy))?;
    let paths: Vec<PathBuf> = session.files.manifests.iter().map(|file| file.path.clone()).collect();
    let (input, console) = session.into_input(args.rules)?;
    let report =
        output!(Lint, console.run(Task::Lint(LintTask { input, fix: args.fix, instances: checkers::count() }))?);
    // Every new file is written before any takes its place, so that a failure leaves all as they were.
    let mut staged = Vec::new();
    for fixed in &report.fixed {
        let Some(path) = paths.get(fixed.index as usize) else { continue };
        staged.push(stage(path, &fixed.bytes).map_err(|cause| Error::Fix { path: path.clone(), cause })?);
    }
    for (new, path) in staged {
        new.persist(&path).map_err(|error| Error::Fix { path, cause: error.error })?;
    }
    let findings = Findings { all: &report.findings, files: &report.files, strict: args.strict };
    findings.print(args.output)?;
    terminal::say(text::summary(&report));
    Ok(if findings.all.iter().any(|finding| findings.fails(finding)) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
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
