//! What the user should know of a project that came from cpflow. Each thing is said once, however many apps it is
//! true of.

use std::collections::{BTreeMap, BTreeSet};

use super::environment::{Environment, NO_TAG};
use super::folder::Folder;
use super::secrets::FAKE_VALUE;
use super::substitute::{IMAGE, IMAGE_NAME, LOCATION};
use crate::placeholder::var;
use crate::project::{SOME_LOCATION, SOME_ORG};

/// In the order in which they are printed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Note {
    NoOrg,
    NoLocation,
    GuessedTemplates,
    NoGvc,
    UnusedTemplates,
    Replaced,
    FakeValues,
    PlainSecrets,
    NamedApart,
    Subdomains,
    Shared,
    NoJobWorkload,
    JobOnEachDeploy,
    ScriptCopied,
    ScriptInImage,
    DeployOrder,
    Hooks,
    OtherKeys,
    NoExpiry,
    Upstream,
    OwnImage,
    ImageName,
}

impl Note {
    fn text(self, list: &str) -> String {
        match self {
            Note::NoOrg => format!("There is no cpln_org for {list}. Replace {SOME_ORG} in aileron.yaml."),
            Note::NoLocation => format!("There is no default_location for {list}, so `location` is {SOME_LOCATION}."),
            Note::GuessedTemplates => {
                format!("There is no setup_app_templates for {list}, so templates were chosen by the workloads' names.")
            }
            Note::NoGvc => format!("No template defines the GVC of {list}, so gvc.yaml has a bare one."),
            Note::UnusedTemplates => format!("No app uses these templates, so they were left out: {list}."),
            Note::Replaced => format!("app-secrets.yaml or a shared-secret file takes the place of {list}."),
            Note::FakeValues => format!(
                "A deploy never changes these secrets: {list}. It creates one that is missing, with {FAKE_VALUE} for \
                 each key. Set the real values in the org."
            ),
            Note::PlainSecrets => format!(
                "The values of secrets were copied from {list}. Replace real ones with ${{{{ secrets.NAME }}}}, or \
                 encrypt them with SOPS."
            ),
            Note::NamedApart => format!(
                "Environments in one org would collide on {list}. The first fixed environment in each org keeps the \
                 name, and the others add their own to it."
            ),
            Note::Subdomains => format!("Other environments in the org get a subdomain of {list}. Set up its DNS."),
            Note::Shared => format!("Environments in one org share {list}."),
            Note::NoJobWorkload => {
                format!("release_script was left out of {list}, since no template defines its one_off_workload.")
            }
            Note::JobOnEachDeploy => format!("release_script is now deploy.before, and precedes deploys of {list}."),
            Note::ScriptCopied => format!("The text of {list} is in aileron.yaml. Edit it there from now on."),
            Note::ScriptInImage => format!("{list} must run as a file, so keep it in the image's .controlplane/."),
            Note::DeployOrder => {
                format!("deploy_order was left out of {list}. A workload's rollout does not wait for another's.")
            }
            Note::Hooks => format!("hooks were left out of {list}. Run them with `aileron run`, or in deploy.before."),
            Note::OtherKeys => format!("These keys have no counterpart, and were left out: {list}."),
            Note::NoExpiry => format!("Give `expires` to {list}, or its apps and their volume sets stay."),
            Note::Upstream => format!("In the place of `upstream`, run {list}."),
            Note::OwnImage => format!("These app_workloads do not use {}, so --var misses them: {list}.", var(IMAGE)),
            Note::ImageName => format!("{list} has the image's NAME:TAG outside a link. Give --var {IMAGE_NAME} too."),
        }
    }
}

#[derive(Default)]
pub struct Notes {
    subjects: BTreeMap<Note, BTreeSet<String>>,
    pub used_templates: BTreeSet<String>,
}

impl Notes {
    pub fn add(&mut self, note: Note, subject: &str) {
        self.subjects.entry(note).or_default().insert(subject.replace(char::is_control, " "));
    }

    pub fn finish(mut self, environments: &[Environment], folder: &Folder) -> Vec<String> {
        for name in folder.template_names() {
            if !self.used_templates.contains(name) {
                self.add(Note::UnusedTemplates, name);
            }
        }
        for environment in environments {
            self.add_settings(environment, environments);
            self.add_templates(environment);
        }
        let sentence = |(note, subjects): (Note, BTreeSet<String>)| note.text(&Vec::from_iter(subjects).join(", "));
        let mut notes: Vec<String> = self.subjects.into_iter().map(sentence).collect();
        notes.extend(next_steps(environments));
        notes
    }

    fn add_settings(&mut self, environment: &Environment, all: &[Environment]) {
        let Environment { app, name, .. } = environment;
        if app.org.is_none() {
            self.add(Note::NoOrg, name);
        }
        if app.location.is_none() && environment.used_variables().contains(LOCATION) {
            self.add(Note::NoLocation, name);
        }
        if app.is_prefix && app.stale_days.is_none() {
            self.add(Note::NoExpiry, name);
        }
        for key in &app.other_keys {
            match key.as_str() {
                "deploy_order" => self.add(Note::DeployOrder, name),
                "hooks" => self.add(Note::Hooks, name),
                "stale_app_image_deployed_days" => self.add(Note::OtherKeys, &format!("{key} of {name}")),
                _ => self.add(Note::OtherKeys, key),
            }
        }
        match all.iter().find(|other| Some(&other.app.name) == app.upstream.as_ref()) {
            Some(upstream) => self.add(Note::Upstream, &format!("`aileron promote {} {name}`", upstream.name)),
            None if app.upstream.is_some() => self.add(Note::OtherKeys, "upstream"),
            None => {}
        }
    }

    fn add_templates(&mut self, environment: &Environment) {
        for template in &environment.templates {
            let is_users = template.file != environment.app.origin.file;
            if is_users && template.documents.iter().any(|document| document.kind.has_secret_data) {
                self.add(Note::PlainSecrets, &template.file);
            }
            if template.variables().iter().any(|(name, _)| *name == IMAGE_NAME) {
                self.add(Note::ImageName, &template.file);
            }
        }
        for name in &environment.app.app_workloads {
            let Some(workload) = environment.find("workload", name) else { continue };
            let mut images = workload.containers().iter().filter_map(|container| container.get("image")?.text());
            if !images.any(|image| image == var(IMAGE)) {
                self.add(Note::OwnImage, name);
            }
        }
    }
}

fn next_steps(environments: &[Environment]) -> Vec<String> {
    let staging = environments.iter().find(|environment| environment.name == "staging");
    let Some(first) = staging.or(environments.first()) else { return Vec::new() };
    let (mut steps, mut command) = (Vec::new(), format!("aileron plan --env {}", first.name.replace('*', "1")));
    if first.used_variables().contains(IMAGE) {
        steps.push(format!(
            "The default image has the tag {NO_TAG}, so that a deploy can never bring back old code. Give each deploy \
             --var {IMAGE}=//image/NAME:TAG."
        ));
        command += &format!(" --var {IMAGE}=//image/NAME:TAG");
    }
    steps.push(format!(
        "Next, run `{command}`. A live resource that differs from its template is refused. Copy what was changed by \
         hand into the manifests before you use --take-over."
    ));
    steps
}
