//! Which plugin changed which field, and where in the manifest to point for a field that it may not have.

use aileron_lint::Finding;
use aileron_manifest::change::Change;
use aileron_manifest::diff::diff;
use aileron_manifest::resource::Resource;
use aileron_manifest::route::route_to;
use aileron_model::Object;
use aileron_model::schema::Field;

use crate::{Evaluated, Stage};

/// What one transform changed.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    /// The Plugin's name.
    pub plugin: String,
    /// The fields, with secret values hidden.
    pub changes: Vec<Change>,
}

/// How a resource came to differ from its manifest.
#[allow(missing_docs)]
#[derive(Clone)]
pub struct Trail {
    pub written: Object,
    pub edits: Vec<Edit>,
}

impl Evaluated {
    /// What each plugin changed, starting from the manifest.
    pub fn edits(&self, written: &Resource) -> Vec<Edit> {
        let befores = std::iter::once(&written.fields).chain(self.stages.iter().map(|stage| &stage.fields));
        let edit = |(before, Stage { plugin, fields, .. }): (_, &Stage)| Edit {
            plugin: plugin.clone(),
            changes: diff(before, fields, &written.id),
        };
        befores.zip(&self.stages).map(edit).collect()
    }

    /// Gives `resource` the fields that are to be sent. `None` if it has those already.
    pub fn apply_to(&mut self, resource: &mut Resource) -> Option<Trail> {
        let edits = self.edits(resource);
        Some(Trail { written: std::mem::replace(&mut resource.fields, self.stages.pop()?.fields), edits })
    }
}

impl Trail {
    /// Makes findings on what is sent into ones on what is written, which name the plugin if the field is its work.
    pub fn explain(&self, findings: &mut [Finding], schema: &Field) {
        for finding in findings {
            let (route, is_written) = route_to(&finding.path, &self.written, schema);
            let is_about = |change: &Change| {
                let (changed, found) = (&change.path.0, &finding.path.0);
                found.starts_with(changed) || !is_written && changed.starts_with(found)
            };
            if let Some(edit) = self.edits.iter().rev().find(|edit| edit.changes.iter().any(is_about)) {
                finding.message += &format!(" (from plugin {})", edit.plugin);
                finding.fix = None;
            }
            finding.route = route;
        }
    }
}
