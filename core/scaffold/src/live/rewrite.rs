//! Live resources as manifests with placeholders, which give the same resources once filled.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use aileron_manifest::redact::{label_of_entry, label_of_item};
use aileron_manifest::resource::Resource;
use aileron_model::Object;
use aileron_model::link::ResourceId;
use aileron_model::schema::{Field, Format, Shape};
use serde_json::Value;

use super::credentials::Credentials;
use crate::names::{self, Names, is_name_char};
use crate::placeholder::{self, GVC, ORG, escape, splice};

/// The platform or a build makes these, so no manifest is expected to.
const UNDECLARED_KINDS: [&str; 3] = ["location", "image", "org"];

pub struct Rewriter<'a> {
    org: &'a str,
    gvc: &'a str,
    written: HashSet<&'a ResourceId>,
    variables: Names,
    /// The variables that hold images of the org's registry.
    pub images: Object,
    pub credentials: Credentials,
    /// Links to what is not written.
    pub external: BTreeSet<String>,
}

impl<'a> Rewriter<'a> {
    pub fn new(project: &str, org: &'a str, gvc: &'a str, resources: &'a [Resource]) -> Rewriter<'a> {
        let ids = resources.iter().map(|resource| &resource.id);
        let (secrets, written): (HashSet<_>, HashSet<_>) = ids.partition(|id| id.kind.has_secret_data);
        Rewriter {
            org,
            gvc,
            written,
            variables: Names::default(),
            images: Object::new(),
            credentials: Credentials::of(project, resources),
            external: secrets.into_iter().filter_map(|id| external_link(id, org)).collect(),
        }
    }

    pub fn manifest(&mut self, Resource { id, fields, .. }: &Resource) -> Value {
        let name = if id.kind.cascades && id.name == self.gvc { GVC.to_owned() } else { escape(&id.name) };
        let mut manifest = Object::from_iter([("kind".into(), id.kind.name.into()), ("name".into(), name.into())]);
        manifest.extend(self.object(fields, id.kind.schema(), id));
        manifest.into()
    }

    fn object(&mut self, entries: &Object, field: &Field, id: &ResourceId) -> Object {
        let mut object = Object::new();
        for (key, value) in entries {
            let label = label_of_entry(key, entries, field);
            object.insert(escape(key), self.value(value, inner(field, field.child(key, entries)), label, id));
        }
        object
    }

    fn value(&mut self, value: &Value, field: &Field, label: &str, id: &ResourceId) -> Value {
        match value {
            Value::Object(entries) => self.object(entries, field, id).into(),
            Value::Array(items) => {
                let item = inner(field, field.item());
                let numbered = items.iter().enumerate();
                numbered.map(|(index, value)| self.value(value, item, label_of_item(index, items), id)).collect()
            }
            Value::String(text) => self.text(text, field, label, id).into(),
            Value::Number(number) if !label.is_empty() || field.sensitive => {
                let edits = self.credentials.replace(&number.to_string(), field, label, id);
                if edits.is_empty() { value.clone() } else { splice(&number.to_string(), edits, escape).into() }
            }
            _ => value.clone(),
        }
    }

    fn text(&mut self, text: &str, field: &Field, label: &str, id: &ResourceId) -> String {
        let mut edits = self.credentials.replace(text, field, label, id);
        if edits.is_empty()
            && let Some(target) = id.resolve(text).filter(|target| !self.written.contains(target))
        {
            self.external.extend(external_link(&target, self.org));
        }
        let mut places = self.places(text);
        places.retain(|(place, _)| {
            edits.iter().all(|(secret, _)| place.end <= secret.start || secret.end <= place.start)
        });
        edits.append(&mut places);
        let rewritten = splice(text, edits, escape);
        match self.own_repository(text) {
            Some(repository) if matches!(field.shape, Shape::Text(Format::Image)) => self.image(repository, rewritten),
            _ => rewritten,
        }
    }

    /// Where the org's or the GVC's name is part of a link or a host. The same word elsewhere may mean anything.
    fn places(&self, text: &str) -> Vec<(Range<usize>, String)> {
        let in_org = format!("/org/{}/gvc/", self.org);
        let forms = [
            ("/org/", self.org, "", ORG),
            ("", self.org, ".registry.cpln.io", ORG),
            ("//gvc/", self.gvc, "", GVC),
            (in_org.as_str(), self.gvc, "", GVC),
            (".", self.gvc, ".cpln.local", GVC),
        ];
        let mut places = Vec::new();
        for (before, name, after, placeholder) in forms.into_iter().filter(|(_, name, ..)| !name.is_empty()) {
            for (at, _) in text.match_indices(&[before, name, after].concat()) {
                let range = at + before.len()..at + before.len() + name.len();
                let goes_on = text[..range.start].ends_with(|c| is_name_char(c) || c == '$')
                    || text[range.end..].starts_with(is_name_char);
                // In a URL, `/org/NAME` is some other site's path.
                let is_in_path = before.starts_with('/') && text[..at].ends_with(is_name_char);
                if !goes_on && !is_in_path {
                    places.push((range, placeholder.to_owned()));
                }
            }
        }
        places
    }

    fn own_repository<'t>(&self, image: &'t str) -> Option<&'t str> {
        let org = self.org;
        let starts = ["//image/".to_owned(), format!("/org/{org}/image/"), format!("{org}.registry.cpln.io/")];
        starts.iter().find_map(|start| image.strip_prefix(start.as_str()))?.split([':', '@']).next()
    }

    /// Workloads that run one image share its variable. The first is `image`, which is what pipelines set.
    fn image(&mut self, repository: &str, image: String) -> String {
        if let Some((variable, _)) = self.images.iter().find(|(_, known)| **known == image) {
            return placeholder::var(variable);
        }
        let wanted = if self.images.is_empty() { "image".to_owned() } else { format!("image {repository}") };
        let variable = self.variables.take(&names::variable(&wanted), '_');
        self.images.insert(variable.clone(), image.into());
        placeholder::var(&variable)
    }
}

/// All that is inside a secret field is secret, so that field goes on standing for it.
fn inner<'f>(parent: &'f Field, child: &'f Field) -> &'f Field {
    if parent.sensitive { parent } else { child }
}

fn external_link(id: &ResourceId, org: &str) -> Option<String> {
    if UNDECLARED_KINDS.contains(&id.kind.name) {
        return None;
    }
    let path = id.path();
    Some(path.strip_prefix(&format!("/org/{org}/")).map_or(path.clone(), |rest| format!("//{rest}")))
}
