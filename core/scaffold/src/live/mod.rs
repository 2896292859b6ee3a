//! A project from a live GVC, whose first deploy changes nothing.

mod credentials;
mod rewrite;

use aileron_manifest::resource::Resource;
use aileron_model::{Object, yaml};
use serde_json::json;

use crate::names::{self, Names};
use crate::placeholder::escape;
use crate::project::{MANIFESTS, Project};
use crate::{Scaffold, file};
use rewrite::Rewriter;

/// One environment, `production`. `resources` are the GVC and its contents, as an export reads them. No secret among
/// them is written.
pub fn from_live(name: Option<&str>, org: &str, gvc: &str, resources: Vec<Resource>) -> Scaffold {
    let name = names::project(name.unwrap_or(gvc));
    let mut rewriter = Rewriter::new(&name, org, gvc, &resources);
    let (mut files, mut stems) = (Vec::new(), Names::of_files());
    for resource in resources.iter().filter(|resource| !resource.id.kind.has_secret_data) {
        let id = &resource.id;
        let stem = if id.kind.cascades { id.kind.name.to_owned() } else { format!("{}-{}", id.kind.name, id.name) };
        let stem = stems.take(&names::legal(&stem, 2 * names::LONGEST), '-');
        files.push(file(format!("{MANIFESTS}{stem}.yaml"), yaml::to_string(&rewriter.manifest(resource))));
    }

    let notes = notes(&rewriter);
    let production = json!({"org": escape(org), "gvc": escape(gvc)});
    let project = Project {
        name,
        sources: vec![MANIFESTS.to_owned()],
        vars: rewriter.images,
        environments: Object::from_iter([("production".to_owned(), production)]),
        external: rewriter.external.into_iter().collect(),
        ..Project::default()
    };
    files.insert(0, project.file());
    Scaffold { files, notes }
}

fn notes(rewriter: &Rewriter) -> Vec<String> {
    let mut notes = vec![
        "Secrets, policies and domains belong to the org, and stay as they are. What the manifests link to is listed \
         under lint.external."
            .to_owned(),
    ];
    for credential in &rewriter.credentials.found {
        notes.push(format!(
            "A credential in {} was not written. Set the variable {} to its live value before you plan or deploy.",
            credential.place, credential.variable
        ));
    }
    notes
        .push("Credentials are known by their names and shapes. Read the manifests before you commit them.".to_owned());
    if !rewriter.images.is_empty() {
        notes.push(
            "`vars` has the images that run now. If something else deploys newer ones, update it or give --var."
                .to_owned(),
        );
    }
    notes.push("Next, run `aileron plan --env production`. It should show no change.".to_owned());
    notes
}
