//! Secrets, policies and domains belong to the org, so two environments in one org could write the same one.

use std::collections::HashSet;

use aileron_manifest::read::file::Keep;
use aileron_manifest::resource::Resource;
use aileron_model::link::ResourceId;
use aileron_protocol::command::{self, EnvironmentChoice};
use aileron_protocol::{Origin, Problem, Severity};

use super::{Context, Input, Need};
use crate::error::CommandError;
use crate::project::Project;

impl Input<'_> {
    /// Fails if another environment would write one of this one's resources. What only another has counts as existing.
    pub(super) async fn check_neighbours(&mut self) -> Result<(), CommandError> {
        let (Some(own), Some(project)) = (self.environment.clone(), self.projects.first()) else { return Ok(()) };
        let definition = Project::environments_in(project)?;
        let neighbours = definition.neighbours(&own.target);
        let mut resources = if neighbours.is_empty() { Vec::new() } else { self.written() };
        let mut problems: Vec<Problem> = Vec::new();
        for neighbour in neighbours {
            let declared = &definition.environments[neighbour.index];
            let theirs = match self.written_by(&neighbour.name).await {
                Ok(theirs) => theirs,
                Err(error) => {
                    let first = if let CommandError::Problems(all) = &error { all.first() } else { None };
                    let cause = first.map_or(error.to_string(), |first| format!("{}: {}", first.origin, first.message));
                    let note =
                        format!("cannot tell whether {} writes any of the same resources: {cause}", declared.name.text);
                    self.tell(&[Origin::default().report(Severity::Warning, note)])?;
                    continue;
                }
            };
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

    /// Without those that it only shares.
    fn written(&self) -> Vec<Resource> {
        let members = self.parse(Keep::Resources).flat_map(|file| file.members).filter(|member| member.is_sound);
        let is_shared = |resource: &Resource| self.environment.as_ref().is_some_and(|own| own.shares(&resource.id));
        members.map(|member| member.resource).filter(|resource| !is_shared(resource)).collect()
    }

    /// It needs none of the other environment's keys or secrets.
    async fn written_by(&self, name: &str) -> Result<HashSet<ResourceId>, CommandError> {
        let given = command::Input {
            environment: Some(EnvironmentChoice { name: Some(name.to_owned()), vars: Vec::new() }),
            projects: self.projects.clone(),
            seed: [&self.seed, name.as_bytes()].concat(),
            ..command::Input::default()
        };
        let context = Context { is_warned: true, is_neighbour: true, ..Context::default() };
        let neighbour = Box::pin(Input::open_in(self.host, given, Need::Nothing, &context)).await?;
        Ok(neighbour.written().into_iter().map(|resource| resource.id).collect())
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
