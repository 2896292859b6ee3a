//! An upgrade stays on the chart's installed version, unless `--version` names another.

use aileron_chart_loader::{Options, Reference};
use aileron_client::Settings;
use aileron_runtime::output;
use aileron_runtime::wit::Task;
use aileron_runtime::wit::command::HistoryTask;
use aileron_runtime::wit::report::Revision;

use crate::args::{ChartFlags, Context, Input};
use crate::console::{Api, Console};
use crate::error::Error;
use crate::{charts, session, terminal};

/// Sets `--version` if the input is one chart, and its release has that chart installed. The history has no versions
/// for an input of several paths.
pub fn keep_in_input(mut input: Input, context: &Context) -> Result<Input, Error> {
    let paths: Vec<_> = input.paths.iter().chain(&input.file).collect();
    if let ([path], Some(release)) = (&paths[..], &input.release)
        && charts::is_named_by(path, &input.chart)?
    {
        let chart = path.to_string_lossy();
        let settings = session::settings(context.clone(), &charts::anchor(&chart))?;
        keep(&mut input.chart, &chart, release, &settings)?;
    }
    Ok(input)
}

/// Sets `--version` if it is not given, `chart` has versions to choose from, and `release` has that chart installed.
pub fn keep(flags: &mut ChartFlags, chart: &str, release: &str, settings: &Settings) -> Result<(), Error> {
    // An empty one is usually an unset variable, which is no wish for the newest.
    if flags.version.as_ref().is_some_and(|version| !version.is_empty()) {
        return Ok(());
    }
    let reference = Reference { chart: chart.to_owned(), repository: flags.repo.clone(), ..Reference::default() };
    let Some(name) = reference.name_among_versions(&Options::from_environment()) else { return Ok(()) };
    let revisions = history(release, settings)
        .map_err(|cause| Error::InstalledVersion { release: release.to_owned(), cause: Box::new(cause) })?;
    if let Some(Revision { version, .. }) = installed(&revisions).filter(|revision| revision.chart == name) {
        let note = format!("Release {release} stays on {name} {version}; --version latest takes the newest.");
        terminal::say(terminal::printable(&note));
        flags.version = Some(version.clone());
    }
    Ok(())
}

/// Empty if there is no such release.
fn history(release: &str, settings: &Settings) -> Result<Vec<Revision>, Error> {
    let org = settings.org.as_ref().ok_or(Error::NoOrg)?.value.clone();
    // The task has no other way to tell of it. Were the words to change, an install would stop, and nothing upgrade.
    let missing = format!("there is no release {release} in org {org}");
    let console = Console { api: Api::for_reading(settings.clone())?, ..Console::default() };
    match console.run(Task::History(HistoryTask { org, release: Some(release.to_owned()) })) {
        Err(Error::Refused(cause)) if cause == missing => Ok(Vec::new()),
        result => Ok(output!(Revisions, result?)),
    }
}

/// With none deployed, the last: an install that failed, or an uninstall that kept data, has left what that version made.
fn installed(revisions: &[Revision]) -> Option<&Revision> {
    revisions.iter().rfind(|revision| revision.status == "deployed").or(revisions.last())
}
