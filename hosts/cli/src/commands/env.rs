//! `aileron env`. It goes by the orgs' records, so it reads no environment's sources.

use std::path::Path;
use std::process::ExitCode;

use aileron_client::Settings;
use aileron_runtime::output;
use aileron_runtime::wit::Task;
use aileron_runtime::wit::command::{EnvironmentsTask, Intent, Options, Retirement};
use aileron_runtime::wit::report::{DeployedEnvironment, Outcome, Status};
use serde_json::json;

use super::change::{Change, conclude};
use crate::args::{Context, EnvCommand, Format, Listing, Removal, Rules};
use crate::console::{Api, Console};
use crate::environment::Environment;
use crate::error::Error;
use crate::files::Files;
use crate::report::{self, Heading, RunMode};
use crate::session::{self, Session};
use crate::{table, terminal};

const COLUMNS: &[&str] = &["name", "org", "gvc", "revision", "status", "updated", "expires"];

/// An environment that is deployed, and how to reach it.
struct Found {
    deployed: DeployedEnvironment,
    settings: Settings,
    may_expire: bool,
}

pub fn run(command: EnvCommand) -> Result<ExitCode, Error> {
    match command {
        EnvCommand::List(listing) => list(listing),
        EnvCommand::History { env, listing: Listing { output, context } } => {
            let environment = Environment::find(&env)?;
            super::release::history(Some(environment.declared.release.clone()), environment.connect(context)?, output)
        }
        EnvCommand::Delete { env, delete_volume_sets, take_over, removal } => {
            delete(env, &removal, Options { deletes_data: delete_volume_sets, take_over, ..Options::default() })
        }
        EnvCommand::Expire(removal) => expire(&removal),
    }
}

/// One org that cannot be read does not hide the others.
fn list(Listing { output, context }: Listing) -> Result<ExitCode, Error> {
    let (declared, mut rows) = (Environment::all()?, Vec::new());
    let (found, is_whole) = search(&declared, &context, |_| true)?;
    for Found { deployed: DeployedEnvironment { name, last, expires_at, is_expired }, settings, may_expire } in &found {
        rows.push(json!({
            "name": name, "org": org_of(settings), "gvc": last.gvc, "release": last.name, "revision": last.number, "status": last.status,
            "updated": last.updated, "expires": expires_at.as_ref().filter(|_| *may_expire), "expired": *is_expired && *may_expire,
        }));
    }
    let is_missing = |name: &String| !name.ends_with('*') && found.iter().all(|other| other.deployed.name != *name);
    for own in declared.iter().map(|own| &own.declared).filter(|own| is_missing(&own.name)) {
        let status = if is_whole { "not deployed" } else { "unknown" };
        rows.push(json!({"name": own.name, "org": own.org, "gvc": own.gvc, "release": own.release, "status": status, "expired": false}));
    }
    table::print(rows, output, COLUMNS)?;
    Ok(if is_whole { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn delete(name: String, removal: &Removal, options: Options) -> Result<ExitCode, Error> {
    let context = removal.remote.context.clone();
    let (settings, release, may_expire) = if Environment::all()?.is_empty() {
        let mut found = search(&[], &context, |_| true)?.0;
        found.retain(|own| own.deployed.name == name);
        match (found.pop(), found.is_empty()) {
            (Some(Found { deployed, settings, may_expire }), true) => (settings, deployed.last.name, may_expire),
            (Some(_), false) => return Err(Error::AmbiguousEnvironment(name)),
            (None, _) => {
                return Err(Error::Refused(format!(
                    "there is no aileron.yaml here, and the org has no environment {name}"
                )));
            }
        }
    } else {
        let environment = Environment::find(&name)?;
        (environment.connect(context)?, environment.declared.release, environment.declared.expires)
    };
    let outcome =
        retire(Retirement { name: name.clone(), may_expire, is_expiry: false }, release, settings, removal, options)?;
    if outcome.status == Status::Succeeded && outcome.entries.is_none() {
        terminal::say(format_args!("Environment {name} is not deployed."));
    }
    print(std::slice::from_ref(&outcome), removal, Some(name))?;
    Ok(conclude(&outcome))
}

/// One that cannot be deleted does not keep the others.
fn expire(removal: &Removal) -> Result<ExitCode, Error> {
    let (found, mut is_whole) = search(&Environment::all()?, &removal.remote.context, |own| own.declared.expires)?;
    let mut outcomes = Vec::new();
    for Found { deployed, settings, may_expire } in
        found.into_iter().filter(|own| own.deployed.is_expired && own.may_expire)
    {
        terminal::say(format_args!(
            "Environment {} expired at {}.",
            deployed.name,
            deployed.expires_at.unwrap_or_default()
        ));
        let retirement = Retirement { name: deployed.name, may_expire, is_expiry: true };
        match retire(retirement, deployed.last.name, settings, removal, Options::default()) {
            Ok(outcome) => {
                is_whole &= conclude(&outcome) == ExitCode::SUCCESS;
                outcomes.push(outcome);
            }
            Err(error) => {
                terminal::error(error);
                is_whole = false;
            }
        }
    }
    print(&outcomes, removal, None)?;
    Ok(if is_whole { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn retire(
    retirement: Retirement,
    release: String,
    settings: Settings,
    removal: &Removal,
    options: Options,
) -> Result<Outcome, Error> {
    let (input, console) = Session::over(Files::default(), settings.clone(), None)?.into_input(Rules::default())?;
    let (intent, options) = (Intent::Retire(retirement), Options { preview: removal.dry_run, ..options });
    Change { intent, release: Some(release), options, pace: removal.remote.pace, settings, outputs: Default::default() }
        .run(input, console)
}

/// One report for all, so that JSON is one array.
fn print(outcomes: &[Outcome], removal: &Removal, environment: Option<String>) -> Result<(), Error> {
    let entries: Vec<_> = outcomes.iter().flat_map(|outcome| outcome.entries.clone().unwrap_or_default()).collect();
    if entries.is_empty() && removal.output == Format::Text && environment.is_some() {
        return Ok(());
    }
    let is_plan = removal.dry_run || !outcomes.is_empty() && outcomes.iter().all(|outcome| outcome.is_plan);
    let mode = if is_plan { RunMode::Plan } else { RunMode::Apply };
    report::print(&entries, removal.output, mode, &Heading { environment, ..Heading::default() })
}

/// The deployed environments in the orgs of those that are `wanted`, or outside a project, in the default org. Also
/// gives whether every org could be read.
fn search(
    declared: &[Environment],
    context: &Context,
    wanted: impl Fn(&Environment) -> bool,
) -> Result<(Vec<Found>, bool), Error> {
    if declared.is_empty() {
        let settings = session::settings(context.clone(), Path::new("-"))?;
        let found = |deployed| Found { deployed, settings: settings.clone(), may_expire: true };
        return Ok((deployed_in(&settings, None)?.into_iter().map(found).collect(), true));
    }
    let (mut all, mut searched, mut is_whole) = (Vec::new(), Vec::new(), true);
    for own in
        declared.iter().filter(|own| wanted(own) && context.org.as_ref().is_none_or(|org| *org == own.declared.org))
    {
        if searched.contains(&&own.declared.org) {
            continue;
        }
        let read = own
            .connect(context.clone())
            .and_then(|settings| Ok((deployed_in(&settings, Some(&own.declared.project))?, settings)));
        let Ok((deployed, settings)) =
            read.inspect_err(|error| terminal::error(format_args!("org {}: {error}", own.declared.org)))
        else {
            is_whole = false;
            continue;
        };
        searched.push(&own.declared.org);
        for deployed in deployed {
            // One that the project no longer declares, or declares in another org, is listed and left alone.
            let now = Environment::find(&deployed.name).ok().filter(|now| now.declared.org == own.declared.org);
            let settings = now.as_ref().and_then(|now| now.connect(context.clone()).ok()).unwrap_or(settings.clone());
            all.push(Found { deployed, settings, may_expire: now.is_some_and(|now| now.declared.expires) });
        }
    }
    Ok((all, is_whole))
}

fn deployed_in(settings: &Settings, project: Option<&String>) -> Result<Vec<DeployedEnvironment>, Error> {
    let console = Console { api: Api::for_reading(settings.clone())?, ..Console::default() };
    let task = EnvironmentsTask { org: org_of(settings), project: project.cloned() };
    Ok(output!(Environments, console.run(Task::Environments(task))?))
}

fn org_of(settings: &Settings) -> String {
    settings.org.as_ref().map(|org| org.value.clone()).unwrap_or_default()
}
