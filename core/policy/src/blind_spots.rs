//! A policy that is passed over in silence would give another verdict where more is known.

use std::collections::BTreeSet;

use crate::{Policy, PolicyEvaluation};
use aileron_manifest::resource::Resource;
use aileron_protocol::policy::Context;
use aileron_protocol::{Origin, Problem, Severity};

/// Policies that may have been passed over because a command was not told where a resource goes.
#[derive(Default)]
pub struct BlindSpots(BTreeSet<(String, usize)>);

impl BlindSpots {
    pub fn note(&mut self, screening: &PolicyEvaluation, resource: &Resource) {
        let id = &resource.id;
        // A manifest in `cpln` form is applied without a namespace, but kubectl gives every object one.
        let unknown = |context: &Context| {
            let has_no_namespace =
                (resource.kubernetes.is_some() || screening.expects_namespaces) && context.namespace.is_none();
            [context.org.is_none(), id.gvc.is_some() && context.gvc.is_none(), has_no_namespace]
        };
        let context = std::cell::LazyCell::new(|| screening.context(resource));
        for Policy { outline, .. } in screening.policies.iter().filter(|_| unknown(&context).contains(&true)) {
            let place = outline.scope.hangs_on(id, &context, unknown(&context));
            self.0.extend(place.map(|place| (outline.title(), place)));
        }
    }

    pub fn warnings(self) -> impl Iterator<Item = Problem> {
        self.0.into_iter().map(|(title, place)| {
            let (what, flag) = [("org", "org"), ("GVC", "gvc"), ("namespace", "namespace")][place];
            let message = format!("{title} matches by {what}, so it passed over resources with none; give --{flag}");
            Origin::default().report(Severity::Warning, message)
        })
    }
}
