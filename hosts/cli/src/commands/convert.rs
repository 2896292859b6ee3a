//! `aileron convert`.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use aileron_runtime::convert::wit;
use aileron_runtime::wit::report::{File, Finding};
use aileron_runtime::wit::{Origin, Position, Severity};

use crate::args::{ChartFlags, Convert, FindingFormat, Form};
use crate::charts::{self, Chart};
use crate::engine::converter;
use crate::error::Error;
use crate::findings::{Findings, text};
use crate::{folder, input, project, session, terminal};

pub fn run(args: Convert) -> Result<ExitCode, Error> {
    if let Some(existing) = args.out_dir.as_deref().map(project::in_folder).transpose()?.flatten() {
        return Err(Error::Exists(existing));
    }
    let (out_dir, format) = (args.out_dir.clone(), args.output.unwrap_or(FindingFormat::Text));
    let tell = |findings: Vec<wit::Finding>, inputs: &[String]| {
        let findings: Vec<Finding> = findings.into_iter().map(lower).collect();
        let files =
            BTreeSet::from_iter(inputs.iter().chain(findings.iter().map(|finding| &finding.origin.file)).cloned());
        let report = Findings { all: &findings, files: &Vec::from_iter(files), strict: false };
        match (format, &out_dir) {
            (FindingFormat::Text, _) => text::tell_briefly(&findings),
            (_, Some(_)) => report.print(format)?,
            (_, None) => report.print_to_stderr(format)?,
        }
        Ok::<_, Error>(findings)
    };
    let wit::Conversion { findings, inputs, files, secrets, mut notes } = match finish(job(args)?)? {
        Ok(conversion) => conversion,
        Err(refusals) => return tell(refusals, &[]).and(Err(Error::Reported)),
    };
    let mut files: Vec<File> = files.into_iter().map(public).collect();
    if let Some((secrets, folder)) = secrets.zip(out_dir.as_deref()) {
        notes.push(protect(secrets, folder, &mut files)?);
    }
    super::export::write(&files, out_dir.as_deref())?;

    let findings = tell(findings, &inputs)?;
    let is_broken = findings.iter().any(|finding| finding.severity == Severity::Error);
    // Standard error may be one document for a program.
    if matches!(format, FindingFormat::Text) || out_dir.is_some() {
        terminal::say(format_args!("Converted, with {}.", text::tally(&findings).to_lowercase()));
        if let Some(folder) = &out_dir {
            super::export::tell_written(files.len(), folder);
            notes.push(format!(
                "Next, {}run `aileron plan manifests` there.",
                if is_broken { "mend the errors, and " } else { "" }
            ));
        }
        for note in notes {
            terminal::say(terminal::printable(&note));
        }
    }
    Ok(if is_broken { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// With the named files read, since one may be a pipe, and the charts rendered.
fn job(args: Convert) -> Result<wit::Job, Error> {
    let Convert {
        paths,
        file,
        to,
        out_dir,
        name,
        namespace,
        env_file,
        compose_profile,
        release_name,
        chart,
        context,
        ..
    } = args;
    let settings = session::settings(context, Path::new("-"))?;
    let here = std::env::current_dir().map_err(|cause| Error::Read { path: ".".into(), cause })?;
    let variables =
        std::env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
    let mut job = wit::Job {
        working_folder: here.display().to_string(),
        variables: variables.collect(),
        env_files: env_file,
        profiles: compose_profile,
        name,
        org: settings.org.map(|org| org.value),
        gvc: settings.gvc.map(|gvc| gvc.value),
        is_crd: to == Some(Form::Crd),
        namespace,
        is_project: out_dir.is_some(),
        ..wit::Job::default()
    };
    for path in paths.iter().chain(&file) {
        let (name, entry) = if charts::is_named_by(path, &chart)? {
            render(path, &chart, release_name.clone(), &mut job)?
        } else if folder::is_folder(path)? {
            (path.display().to_string(), wit::Entry::Folder)
        } else {
            input::source(path).map(|source| (source.name, wit::Entry::File(source.bytes)))?
        };
        job.paths.push(name.clone());
        job.entries.push((name, entry));
    }
    if job.templates.len() != 1 && (chart != ChartFlags::default() || release_name.is_some()) {
        return Err(Error::NotOneChart(job.templates.len()));
    }
    Ok(job)
}

fn render(
    path: &Path,
    flags: &ChartFlags,
    name: Option<String>,
    job: &mut wit::Job,
) -> Result<(String, wit::Entry), Error> {
    let chart_job = aileron_chart_loader::wit::Job {
        name,
        namespace: job.namespace.clone(),
        now: aileron_chart_loader::now(),
        seed: aileron_chart_loader::new_seed()?,
        ..Default::default()
    };
    let rendered = Chart::open(&path.to_string_lossy(), flags, chart_job, true)?.render()?;
    charts::tell_left_out(&rendered);
    // A chart's URL may hold a password, and its lines are shown at their templates anyway.
    let name = format!("chart {}", job.templates.len() + 1);
    let templates = rendered.sources.into_iter().map(|source| wit::Template {
        file: source.file,
        first_line: source.first_line,
        lines: source.lines,
    });
    job.templates.push((name.clone(), templates.collect()));
    Ok((name, wit::Entry::File(rendered.text.into_bytes())))
}

/// Looks up what the converter wants, until it converts or refuses.
fn finish(mut job: wit::Job) -> Result<Result<wit::Conversion, Vec<wit::Finding>>, Error> {
    loop {
        let wants = match converter()?.convert(&job)? {
            wit::Outcome::Wants(wants) => wants,
            wit::Outcome::Done(conversion) => return Ok(Ok(conversion)),
            wit::Outcome::Refused(findings) => return Ok(Err(findings)),
        };
        job.entries.extend(wants.entries.into_iter().map(|path| (path.clone(), entry(Path::new(&path)))));
        for wanted in wants.listings {
            let paths = folder::files_at(Path::new(&wanted))?.iter().map(|path| path.display().to_string()).collect();
            job.listings.push((wanted, paths));
        }
    }
}

fn entry(path: &Path) -> wit::Entry {
    match path.metadata() {
        Ok(found) if found.is_dir() => wit::Entry::Folder,
        Ok(found) if found.is_file() => match input::source(&Path::new(".").join(path)) {
            Ok(source) => wit::Entry::File(source.bytes),
            Err(Error::Read { cause, .. }) => wit::Entry::Unreadable(cause.to_string()),
            Err(other) => wit::Entry::Unreadable(other.to_string()),
        },
        // Reading a pipe or a device could wait for ever.
        Ok(_) => wit::Entry::Unreadable("it is not a regular file".to_owned()),
        Err(error) if error.kind() == ErrorKind::NotFound => wit::Entry::Missing,
        Err(error) => wit::Entry::Unreadable(error.to_string()),
    }
}

/// Adds the secrets' file, encrypted or else ignored, and gives a note that says which.
fn protect(
    wit::SecretFile { file, ignore_file }: wit::SecretFile,
    folder: &Path,
    files: &mut Vec<File>,
) -> Result<String, Error> {
    let path: PathBuf = folder.join(&file.path);
    let Some(text) = aileron_keys::encrypt(&path, &file.text)? else {
        let note =
            format!("The secret values are in {}, which Git ignores. Encrypt it with SOPS to commit it.", file.path);
        files.extend([public(ignore_file), File { is_private: true, ..public(file) }]);
        return Ok(note);
    };
    if !converter()?.is_encrypted(&text)? {
        return Err(Error::PartlyEncrypted(path));
    }
    let note = format!("The secret values are in {}, encrypted as .sops.yaml says.", file.path);
    files.push(File { text, ..public(file) });
    Ok(note)
}

fn public(wit::File { path, text }: wit::File) -> File {
    File { path, text, is_private: false }
}

/// No line of the input is shown, since it may hold a password.
fn lower(finding: wit::Finding) -> Finding {
    let wit::Finding { rule, summary, is_error, message, help, file, line, column, subject, path } = finding;
    Finding {
        rule,
        summary,
        severity: if is_error { Severity::Error } else { Severity::Warning },
        message,
        help: Some(help).filter(|help| !help.is_empty()),
        origin: Origin { file, position: Position { line, column } },
        end_column: column,
        resource: subject,
        path,
        snippet: None,
        fixable: false,
        remedy: None,
    }
}
