//! Resources that were read, through the policies.

use super::Reading;
use crate::policy::{BlindSpots, Call, Cause, Edit, Screening};
use crate::problem::Problem;
use crate::redact::Secrets;

/// Resources as they are to be sent.
#[derive(Debug, Default)]
pub struct Transformed {
    /// With the plugins' changes made.
    pub reading: Reading,
    /// What the policies object to. Nothing may be printed or written if one is an error.
    pub objections: Vec<Problem>,
    /// For each resource, what each plugin changed, if that was asked for.
    pub edits: Vec<Vec<Edit>>,
}

impl Reading {
    /// The error is the calls whose answers are needed first.
    pub fn screen(mut self, screening: &Screening, with_edits: bool) -> Result<Transformed, Vec<Call>> {
        let (mut calls, mut blind_spots) = (Vec::new(), BlindSpots::default());
        let (mut objections, mut edits) = (Vec::new(), Vec::new());
        // A plugin may replace a secret value, and its edit then has the written one.
        let mut secrets = if with_edits { Secrets::of(&self.resources) } else { Secrets::default() };
        for (slot, resource) in self.resources.iter_mut().enumerate() {
            blind_spots.note(screening, resource);
            match screening.screen(slot, resource) {
                Ok(mut screened) => {
                    edits.extend(with_edits.then(|| screened.edits(resource)));
                    objections.extend(screened.objections.iter().map(|objection| {
                        let about = if objection.cause == Cause::Verdict {
                            format!("{}: ", resource.id)
                        } else {
                            String::new()
                        };
                        resource.origin.report(objection.severity(), about + &objection.line())
                    }));
                    if let Some(last) = screened.stages.pop() {
                        resource.fields = last.fields;
                    }
                }
                Err(mut needed) => calls.append(&mut needed),
            }
        }
        if !calls.is_empty() || !objections.is_empty() || with_edits {
            self.resources.iter().for_each(|resource| secrets.add(&resource.id, &resource.fields));
            edits
                .iter_mut()
                .flatten()
                .flat_map(|edit| &mut edit.changes)
                .for_each(|change| secrets.mask_change(change));
            secrets.mask_problems(&mut objections);
            calls.iter_mut().for_each(|call| call.mind(|text| secrets.recur_in(text)));
        }
        self.problems.extend(blind_spots.warnings());
        if calls.is_empty() { Ok(Transformed { reading: self, objections, edits }) } else { Err(calls) }
    }
}
