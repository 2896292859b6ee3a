//! The project's files. What all environments have in common is written once.

use std::collections::BTreeMap;

use aileron_model::Object;
use aileron_protocol::report::File;
use serde_json::{Value, json};

use super::environment::Environment;
use super::template::Template;
use crate::file;
use crate::names::{self, Names};
use crate::project::{MANIFESTS, Project};

pub fn files(name: String, environments: &[Environment]) -> Vec<File> {
    let mut project = Project { name, ..Project::default() };
    let mut sources = vec![Vec::new(); environments.len()];
    let (mut files, mut folders) = (Vec::new(), Names::default());
    for (users, templates) in by_users(environments) {
        let folder = if users.len() == environments.len() {
            project.sources.push(MANIFESTS.to_owned());
            MANIFESTS.to_owned()
        } else {
            let users_names: Vec<&str> = users.iter().map(|index| environments[*index].name.as_str()).collect();
            let wanted = names::legal(&format!("only {}", users_names.join(" ")), names::LONGEST);
            let folder = folders.take(&wanted, '-') + "/";
            for index in users {
                sources[index].push(folder.clone());
            }
            folder
        };
        let mut stems = Names::of_files();
        for template in templates {
            let stem = stems.take(&names::legal(&template.stem, names::LONGEST), '-');
            files.push(file(format!("{folder}{stem}.yaml"), template.text.clone()));
        }
    }

    let vars: Vec<Object> = environments.iter().map(used_vars).collect();
    project.vars = vars.first().cloned().unwrap_or_default();
    project.vars.retain(|name, value| vars.iter().all(|own| own.get(name) == Some(value)));
    let before = environments.first().and_then(|first| first.before.clone());
    project.before = before.filter(|job| environments.iter().all(|other| other.before.as_ref() == Some(job)));
    for ((environment, sources), vars) in environments.iter().zip(sources).zip(vars) {
        let settings = settings(environment, sources, vars, &project);
        project.environments.insert(environment.name.clone(), settings);
    }
    files.sort_by(|one, other| one.path.cmp(&other.path));
    files.insert(0, project.file());
    files
}

/// The distinct manifests, grouped by the environments that have them.
fn by_users<'a>(environments: &'a [Environment]) -> BTreeMap<Vec<usize>, Vec<&'a Template>> {
    let mut distinct = BTreeMap::new();
    for (index, environment) in environments.iter().enumerate() {
        for template in environment.templates.iter().filter(|template| !template.documents.is_empty()) {
            distinct.entry((&template.stem, &template.text)).or_insert((template, Vec::new())).1.push(index);
        }
    }
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (template, users) in distinct.into_values() {
        groups.entry(users).or_default().push(template);
    }
    groups
}

fn used_vars(environment: &Environment) -> Object {
    let used = environment.used_variables();
    let vars = environment.vars.iter().filter(|(name, _)| used.contains(name.as_str()));
    vars.map(|(name, value)| (name.clone(), value.as_str().into())).collect()
}

/// What the environment has beyond the project's.
fn settings(environment: &Environment, sources: Vec<String>, mut vars: Object, project: &Project) -> Value {
    let mut settings = json!({"org": environment.org(), "gvc": environment.gvc()});
    if let Some(days) = environment.app.stale_days {
        settings["expires"] = format!("{days}d").into();
    }
    if !sources.is_empty() {
        settings["sources"] = sources.into();
    }
    vars.retain(|name, _| !project.vars.contains_key(name));
    if !vars.is_empty() {
        settings["vars"] = vars.into();
    }
    if !environment.shared.is_empty() {
        settings["shared"] = environment.shared.clone().into();
    }
    if project.before.is_none() && environment.before.is_some() {
        settings["deploy"] = json!({"before": environment.before});
    }
    settings
}
