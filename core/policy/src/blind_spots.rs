//! A policy that is passed over in silence would give another verdict where more is known.

use std::collections::BTreeSet;

use aileron_manifest::resource::Resource;
use aileron_protocol::{Origin, Problem, Severity};

use crate::{Policy, PolicyEvaluation};

/// Policies that may have been passed over because a command was not told where a resource goes.
#[derive(Default)]
pub struct BlindSpots(BTreeSet<(String, usize)>);

impl BlindSpots {
    /// Notes those that the resource may have missed.
    pub fn note(&mut self, evaluation: &PolicyEvaluation, resource: &Resource) {
        if evaluation.policies.is_empty() {
            return;
        }
        let (id, context) = (&resource.id, evaluation.context(resource));
        // A manifest in `cpln` form is applied without a namespace, but kubectl gives every object one.
        let lacks_namespace =
            context.namespace.is_none() && (resource.kubernetes.is_some() || evaluation.expects_namespaces);
        let unknown = [context.org.is_none(), id.gvc.is_some() && context.gvc.is_none(), lacks_namespace];
        for Policy { outline, .. } in evaluation.policies.iter().filter(|_| unknown.contains(&true)) {
            if let Some(place) = outline.scope.missing_place(id, &context, unknown) {
                self.0.insert((outline.title(), place));
            }
        }
    }

    /// One for each policy and flag.
    pub fn warnings(self) -> impl Iterator<Item = Problem> {
        self.0.into_iter().map(|(title, place)| {
            let (what, flag) = [("org", "org"), ("GVC", "gvc"), ("namespace", "namespace")][place];
            let message = format!("{title} matches by {what}, so it passed over resources with none; give --{flag}");
            Origin::default().report(Severity::Warning, message)
        })
    }
}
