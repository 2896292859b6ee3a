//! Secrets, policies and domains belong to the org, so two environments in one org could write the same one.

use std::collections::HashSet;
use std::rc::Rc;

use aileron_manifest::read::Reading;
use aileron_manifest::read::file::{File, Keep};
use aileron_manifest::resource::Resource;
use aileron_model::Object;
use aileron_model::link::ResourceId;
use aileron_protocol::command::{self, EnvironmentChoice};
use aileron_protocol::report::Notice;
use aileron_protocol::{Problem, Severity};

use super::{Context, Input, Need};
use crate::cache::digest;
use crate::error::CommandError;
use crate::project::Project;

impl Input<'_> {
    /// Fails if another environment would write one of this one's resources. What only another has counts as existing.
    pub(super) async fn check_neighbours(&mut self, mut resources: Vec<Resource>) -> Result<(), CommandError> {
        let (Some(own), Some(project)) = (self.environment.clone(), self.projects.first()) else { return Ok(()) };
        let definition = Project::environments_in(project)?;
        resources.retain(|resource| !own.shares(&resource.id));
        let mut problems: Vec<Problem> = Vec::new();
        for neighbour in definition.neighbours(&own.target) {
            let declared = &definition.environments[neighbour.index];
            let theirs = self.written_by(&neighbour.name).await.inspect_err(|_| {
                let note = format!(
                    "{} is in the same org, so its sources are read too, to see that the two write nothing alike",
                    declared.name.text
                );
                self.host.tell(Notice::Info(note));
            })?;
            let other = if neighbour.index == own.target.index {
                format!("any other {}", declared.name.text)
            } else {
                declared.name.text.clone()
            };
            for resource in resources.extract_if(.., |resource| theirs.contains(&resource.id)) {
                let cause = format!(
                    "{} and {other} would both write {} in org {}. {}",
                    own.target.name,
                    resource.id,
                    neighbour.org,
                    advice(&resource.id)
                );
                problems.push(resource.origin.report(Severity::Error, cause));
            }
            if !declared.is_pattern() {
                let org_wide = theirs.iter().filter(|id| id.gvc.is_none());
                self.external.extend(
                    org_wide
                        .map(|id| format!("//{}/{}", id.kind.name, id.name))
                        .filter(|link| !link.starts_with("//org/")),
                );
            }
        }
        // Where the GVC is the same, so is all that is in it.
        if let Some(same_gvc) = problems.iter().position(|problem| problem.message.ends_with(OWN_GVC)) {
            problems = vec![problems.swap_remove(same_gvc)];
        }
        self.trace(problems.iter_mut().map(|problem| &mut problem.origin));
        if problems.is_empty() { Ok(()) } else { Err(CommandError::Problems(problems)) }
    }

    /// Without their fields. `None` if any file has an error.
    pub(super) fn sound_resources(&self) -> Option<Vec<Resource>> {
        let Reading { resources, problems, .. } = Reading::of(self.identities());
        (!problems.iter().any(Problem::is_error)).then_some(resources)
    }

    /// Each file, with its resources' names and places but not their fields.
    fn identities(&self) -> impl Iterator<Item = File> {
        let placing = self.placing_digest();
        self.files.iter().map(move |file| {
            let read = || {
                let mut read = self.parse_one(file, Keep::Resources);
                for member in &mut read.members {
                    member.resource.fields = Object::new();
                }
                read
            };
            let Some(cache) = &self.cache else { return read() };
            let key = digest((placing, &file.source.name, &file.source.bytes));
            cache
                .identities
                .get(key)
                .unwrap_or_else(|| cache.identities.insert(key, Rc::new(read())))
                .without_documents()
        })
    }

    /// It needs none of the other environment's keys or secrets.
    async fn written_by(&self, name: &str) -> Result<HashSet<ResourceId>, CommandError> {
        let secret_prefix = self.secret_prefix.clone();
        let given = command::Input {
            environment: Some(EnvironmentChoice { name: Some(name.to_owned()), vars: Vec::new(), secret_prefix }),
            projects: self.projects.clone(),
            seed: [&self.seed, name.as_bytes()].concat(),
            ..command::Input::default()
        };
        let context = Context { is_warned: true, is_neighbour: true, cache: self.cache.clone(), ..Context::default() };
        let neighbour = Box::pin(Input::open_in(self.host, given, Need::Nothing, &context)).await?;
        let ids = neighbour.identities().flat_map(|file| file.members).map(|member| member.resource.id);
        Ok(ids.filter(|id| neighbour.environment.as_ref().is_none_or(|theirs| !theirs.shares(id))).collect())
    }
}

const OWN_GVC: &str = "Give each environment a `gvc` of its own, such as \"NAME-${{ env.name }}\"";

fn advice(id: &ResourceId) -> String {
    if id.kind.cascades || id.gvc.is_some() {
        return OWN_GVC.to_owned();
    }
    let share = format!("or to share it, list //{}/{} under `shared` in all of them but one", id.kind.name, id.name);
    format!("To name it apart, put ${{{{ env.name }}}} in its name, or in its chart's `name`; {share}")
}
