//! Finds the Namespaces among the files, which give their objects an org and a GVC as they would in a cluster.

use std::collections::BTreeMap;

use aileron_manifest::read::Placing;
use aileron_manifest::read::namespaces::{self, Declared, Home, Namespaces};
use aileron_protocol::Severity;

use super::Input;
use crate::error::CommandError;

impl Input<'_> {
    /// What the files are read with.
    pub fn placing(&self) -> Placing<'_> {
        Placing { defaults: &self.defaults, namespaces: Some(&self.namespaces) }
    }

    /// It differs whenever that does.
    pub fn placing_digest(&self) -> u64 {
        crate::cache::digest(format!("{:?}", (&self.defaults, &self.namespaces)))
    }

    pub fn find_namespaces(&mut self) -> Result<(), CommandError> {
        if !self.files.iter().any(|file| namespaces::may_give_home(&file.source)) {
            return Ok(());
        }
        let (mut all, mut problems) = (Vec::new(), Vec::new());
        for found in self.files.iter().flat_map(|file| namespaces::declared_in(&file.source)) {
            match found {
                Ok(declared) => all.push(declared),
                Err(problem) => problems.push(problem),
            }
        }
        let annotated = all.iter().filter(|declared| declared.home != Home::default());
        self.used_namespaces = annotated.map(|declared| declared.origin.clone()).collect();
        let origins = all.iter_mut().map(|declared| &mut declared.origin);
        self.trace(origins.chain(problems.iter_mut().map(|problem| &mut problem.origin)));

        let mut by_name = BTreeMap::new();
        for declared @ Declared { name, home, origin } in &all {
            let first = *by_name.entry(name).or_insert(declared);
            if first.home != *home {
                let cause = format!(
                    "the Namespace {name} differs in its org or GVC from that at {}; leave one out",
                    first.origin
                );
                problems.push(origin.report(Severity::Error, cause));
            }
        }
        if !problems.is_empty() {
            self.secrets().mask_problems(&mut problems);
            return Err(CommandError::Problems(problems));
        }
        // A chart or an Application later makes a mere default of the flag, which must still go first.
        let flag = self.defaults.gvc.as_ref().filter(|gvc| gvc.from_flag).map(|gvc| &gvc.value);
        let entry = |Declared { name, home, .. }| {
            (name, Home { gvc: home.gvc.map(|own| flag.cloned().unwrap_or(own)), ..home })
        };
        let homes = all.into_iter().map(entry).collect();
        self.namespaces = Namespaces { homes, implied: self.policies.namespace.clone() };
        Ok(())
    }
}
