//! The CLI's part of a saved plan: the arguments that read the same input again.
//!
//! It has no endpoint, no token and no `--set`, so the file can neither redirect a token nor hold a password.

use std::io::Write;
use std::path::{Path, PathBuf};

use aileron_client::{Credentials, Settings};
use aileron_runtime::wit::{Source, command};
use serde::{Deserialize, Serialize};

use crate::commands::change::Request;
use crate::error::Error;
use crate::{input, terminal};

pub enum PlanFile {
    Save(PathBuf),
    Follow(Source),
}

/// A stored format, under the file's version.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Recipe {
    env: Option<String>,
    from: Option<String>,
    paths: Vec<PathBuf>,
    org: Option<String>,
    gvc: Option<String>,
    release: Option<String>,
    release_name: Option<String>,
    values: Vec<PathBuf>,
    version: Option<String>,
    repo: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    devel: bool,
    skip_schema_validation: bool,
    prune: bool,
    prune_volume_sets: bool,
    take_over: bool,
    regenerate: bool,
    skip_jobs: bool,
    policy: Vec<PathBuf>,
    namespace: Option<String>,
    rules: Vec<String>,
    external: Vec<String>,
}

/// Empty unless a plan is to be saved.
pub fn recipe(request: &Request) -> Result<Recipe, Error> {
    let Request { input, ownership, remote, options, checks, from, plan_file: Some(PlanFile::Save(path)), .. } =
        request
    else {
        return Ok(Recipe::default());
    };
    if path.is_file() && input::whole(path).is_ok_and(|file| !file.bytes.is_empty() && recipe_in(&file).is_none()) {
        return Err(Error::PlanOverOtherFile(path.clone()));
    }
    let (paths, (rules, policy)) = ([&input.paths[..], &input.file].concat(), checks.clone().unwrap_or_default());
    let may_hold_password = |url: &str| url.starts_with("http") && url.contains(['@', '?']);
    if paths.iter().filter_map(|path| path.to_str()).chain(input.chart.repo.as_deref()).any(may_hold_password) {
        return Err(Error::PasswordInPlan);
    }
    Ok(Recipe {
        env: input.env.clone(),
        from: from.clone(),
        paths,
        org: remote.context.org.clone(),
        gvc: remote.context.gvc.clone(),
        release: ownership.release.clone(),
        release_name: input.release_name.clone(),
        values: input.chart.values.values.clone(),
        version: input.chart.version.clone(),
        repo: input.chart.repo.clone(),
        devel: input.chart.devel,
        skip_schema_validation: input.chart.skip_schema_validation,
        prune: options.prune,
        prune_volume_sets: options.deletes_data,
        take_over: ownership.take_over,
        regenerate: options.regenerates,
        skip_jobs: options.skips_jobs,
        policy: policy.policy,
        namespace: policy.namespace,
        rules: rules.rule,
        external: rules.external,
    })
}

/// Gives the request the arguments of the plan in this file.
pub fn restore(path: &Path, request: &mut Request) -> Result<(), Error> {
    let file = input::whole(path)?;
    let recipe = recipe_in(&file).ok_or_else(|| Error::NotAPlan(path.to_owned()))?;
    let Request { input, ownership, remote, options, checks, from, plan_file, .. } = request;
    (input.env, input.paths, input.release_name, *from) = (recipe.env, recipe.paths, recipe.release_name, recipe.from);
    (input.chart.values.values, input.chart.version, input.chart.repo) = (recipe.values, recipe.version, recipe.repo);
    input.chart.devel |= recipe.devel;
    input.chart.skip_schema_validation |= recipe.skip_schema_validation;
    remote.context.org = remote.context.org.take().or(recipe.org);
    remote.context.gvc = remote.context.gvc.take().or(recipe.gvc);
    (ownership.release, ownership.take_over) = (recipe.release, recipe.take_over);
    (options.prune, options.deletes_data) = (recipe.prune, recipe.prune_volume_sets);
    (options.regenerates, options.skips_jobs) = (recipe.regenerate, recipe.skip_jobs);
    if let Some((rules, policy)) = checks {
        rules.rule.splice(..0, recipe.rules);
        rules.external.extend(recipe.external);
        policy.policy.extend(recipe.policy);
        policy.namespace = policy.namespace.take().or(recipe.namespace);
    }
    *plan_file = Some(PlanFile::Follow(file));
    Ok(())
}

fn recipe_in(file: &Source) -> Option<Recipe> {
    let saved: serde_json::Value =
        serde_json::from_str(String::from_utf8_lossy(&file.bytes).trim_start_matches('\u{feff}')).ok()?;
    Recipe::deserialize(&saved["command"]).ok().filter(|recipe| recipe.env.is_some() || !recipe.paths.is_empty())
}

impl PlanFile {
    pub fn for_engine(&self, recipe: Recipe, settings: &Settings) -> Result<command::SavedPlan, Error> {
        // A login's own token changes every hour.
        let (Credentials::Fixed(token) | Credentials::Login { refresh: token, .. }) =
            settings.connection()?.credentials;
        let file = match self {
            PlanFile::Save(_) => {
                command::PlanFile::Save(serde_json::to_string(&recipe).map_err(|error| Error::Write(error.into()))?)
            }
            PlanFile::Follow(file) => command::PlanFile::Follow(file.clone()),
        };
        Ok(command::SavedPlan { file, credential: token.expose().to_owned() })
    }
}

pub fn save(path: &Path, text: &str) -> Result<(), Error> {
    let written = std::fs::File::create(path).and_then(|mut file| file.write_all(text.as_bytes()));
    written.map_err(|cause| Error::Create { path: path.to_owned(), cause })?;
    terminal::say(format_args!("Saved the plan. To carry it out: aileron apply --plan {}", path.display()));
    Ok(())
}
