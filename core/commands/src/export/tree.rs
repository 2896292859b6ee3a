//! Exported resources as manifests, in one file or in one each.

use aileron_manifest::render::{self, Form};
use aileron_manifest::resource::{Resource, object_at};
use aileron_manifest::tags;
use aileron_model::yaml;
use aileron_protocol::{Origin, Problem, Severity};

use super::withhold::Withholder;
use super::{File, Output};

/// As `NAME.yaml`, these would be taken for some tool's own file.
const TAKEN_NAMES: [&str; 3] = ["aileron", "chart", "kustomization"];

pub(super) fn files(mut resources: Vec<Resource>, form: &Form, output: &Output) -> (Vec<File>, Vec<Problem>) {
    let (mut problems, mut unread, mut are_private) = (Vec::new(), 0, Vec::new());
    let withholder = Withholder::new(&resources, output);
    for Resource { id, fields, .. } in &mut resources {
        let mut public = fields.clone();
        let hidden = withholder.strip(&mut public, id.kind.schema());
        are_private.push(output.reveal && !hidden.is_empty());
        if !output.reveal {
            unread += usize::from(id.kind.has_secret_data || !hidden.is_empty());
            *fields = public;
        }
        let marks = [
            (output.keep, tags::RESOURCE_POLICY, "keep".to_owned()),
            (!output.reveal && !hidden.is_empty(), tags::IGNORE_FIELDS, hidden.join(", ")),
            // The operator manages no Secret that has no data.
            (!output.reveal && id.kind.has_secret_data && *form != Form::Cpln, tags::MANAGEMENT, "observe".to_owned()),
        ];
        for (applies, key, value) in marks {
            if applies && let Some(own) = object_at(fields, "tags") {
                own.insert(key.to_owned(), value.into());
            }
        }
    }
    if unread > 0 {
        let message = format!(
            "the secret values of {unread} of these are left out, and stay as they are live; --reveal exports them"
        );
        problems.push(Origin::default().report(Severity::Warning, message));
    }
    let documents = render::documents(&resources, form, &mut problems);
    let file = |((resource, document), is_private)| File {
        path: path_of(resource),
        text: yaml::to_string(document),
        is_private,
    };
    let files = if output.is_folder {
        resources.iter().zip(&documents).zip(are_private).map(file).collect()
    } else {
        vec![File { path: String::new(), text: yaml::documents(&documents), is_private: output.reveal }]
    };
    (files, problems)
}

/// `secret/db.yaml`, `gvc/shop/gvc.yaml`, `gvc/shop/workload/web.yaml`. A link's parts are safe as a path's.
fn path_of(Resource { id, .. }: &Resource) -> String {
    let link = id.path();
    match link.splitn(4, '/').nth(3) {
        None => "org.yaml".to_owned(),
        Some(path) if id.kind.cascades => format!("{path}/gvc.yaml"),
        Some(path) if TAKEN_NAMES.contains(&id.name.to_lowercase().as_str()) => format!("{path}.yml"),
        Some(path) => format!("{path}.yaml"),
    }
}
