//! An app as an environment.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use aileron_protocol::Problem;
use serde_json::Value;

use super::config::{App, Grant};
use super::error::Error;
use super::folder::{Folder, text_of};
use super::notes::{Note, Notes};
use super::secrets;
use super::substitute::{self, DOLLAR, IDENTITY, IMAGE, IMAGE_NAME, LOCATION, SECRETS_POLICY, SHARED_SECRET};
use super::template::{Document, Template};
use crate::blank;
use crate::placeholder::{self, GVC, SUFFIX};
use crate::project::{SOME_LOCATION, SOME_ORG};

/// The tag of the default image. No build gives it, so a deploy that forgets `--var` fails where any real tag would
/// put old code over new.
pub const NO_TAG: &str = "not-built-yet";

pub struct Environment<'a> {
    pub app: &'a App,
    pub name: String,
    pub templates: Vec<Template>,
    /// All that templates may use. Only those that they do use are written.
    pub vars: BTreeMap<String, String>,
    /// Links to what it creates if missing, and never changes.
    pub shared: Vec<String>,
    pub before: Option<Value>,
}

impl<'a> Environment<'a> {
    pub fn of(app: &'a App, name: String, folder: &Folder, notes: &mut Notes) -> Result<Environment<'a>, Problem> {
        let mut vars = BTreeMap::from([
            (IMAGE.to_owned(), format!("//image/{GVC}:{NO_TAG}")),
            (IMAGE_NAME.to_owned(), format!("{GVC}:{NO_TAG}")),
            (LOCATION.to_owned(), app.location.as_deref().unwrap_or(SOME_LOCATION).to_owned()),
            (SECRETS_POLICY.to_owned(), app.secret.policy.clone()),
            (DOLLAR.to_owned(), "$".to_owned()),
        ]);
        let of_grant = |grant: &Grant| (secrets::variable(grant), grant.secret.clone());
        vars.extend(app.grants.iter().chain([&app.secret]).map(of_grant));

        let templates = templates_of(app, folder, notes)?;
        for template in &templates {
            if let Some((name, position)) = template.variables().into_iter().find(|(name, _)| !vars.contains_key(*name))
            {
                let grant = name.trim_start_matches(SHARED_SECRET).to_owned();
                return Err(Error::NoGrant { app: app.name.clone(), grant }.at(&template.file, position));
            }
        }
        Ok(Environment { app, name, templates, vars, shared: Vec::new(), before: None })
    }

    pub fn org(&self) -> &str {
        self.app.org.as_deref().unwrap_or(SOME_ORG)
    }

    pub fn gvc(&self) -> String {
        if self.app.is_prefix { format!("{}-{SUFFIX}", self.app.name) } else { self.app.name.clone() }
    }

    /// `text` as this environment has it. Only what differs between a pattern's instances stays a placeholder.
    pub fn resolve(&self, text: &str) -> String {
        let text = placeholder::fill(text, |name| self.vars.get(name.strip_prefix("vars.")?).cloned());
        placeholder::fill(&text, |name| match name {
            "env.org" => Some(self.org().to_owned()),
            "env.gvc" => Some(self.gvc()),
            _ => None,
        })
    }

    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        self.templates.iter().flat_map(|template| &template.documents)
    }

    pub fn find(&self, kind: &str, name: &str) -> Option<&Document> {
        let name = self.resolve(name);
        self.documents().find(|document| document.kind.name == kind && self.resolve(&document.name) == name)
    }

    /// Whether any key or value holds `part`.
    pub fn mentions(&self, part: &str) -> bool {
        let part = self.resolve(part);
        self.templates.iter().flat_map(Template::texts).any(|(text, _)| self.resolve(text).contains(&part))
    }

    pub fn used_variables(&self) -> BTreeSet<&str> {
        self.templates.iter().flat_map(Template::variables).map(|(name, _)| name).collect()
    }

    /// Adds a manifest that no template has.
    pub fn add(&mut self, stem: &str, text: &str) -> Result<(), Problem> {
        let mut template = Template::new(stem, &self.app.origin.file, text)?;
        for document in &mut template.documents {
            document.origin = self.app.origin.clone();
        }
        self.templates.push(template);
        Ok(())
    }

    /// Adds the GVC and the identity if the templates lack them, and refuses what a deploy would.
    pub fn complete(&mut self, notes: &mut Notes) -> Result<(), Problem> {
        let is_other_gvc = |document: &&Document| document.kind.cascades && self.resolve(&document.name) != self.gvc();
        if let Some(document) = self.documents().find(is_other_gvc) {
            return Err(document.report(Error::OtherGvc(self.app.name.clone())));
        }
        if self.find("gvc", GVC).is_none() {
            notes.add(Note::NoGvc, &self.name);
            self.add("gvc", blank::GVC)?;
        }
        if self.find("identity", IDENTITY).is_none() && self.mentions(IDENTITY) {
            self.add("identity", &format!("kind: identity\nname: {IDENTITY}\n"))?;
        }
        let mut seen = HashMap::new();
        for document in self.documents() {
            if let Some(first) = seen.insert((document.kind.name, self.resolve(&document.name)), &document.origin) {
                return Err(
                    document.report(Error::DefinedTwice { app: self.app.name.clone(), first: first.to_string() })
                );
            }
        }
        Ok(())
    }
}

fn templates_of(app: &App, folder: &Folder, notes: &mut Notes) -> Result<Vec<Template>, Problem> {
    let listed = app.templates.clone().unwrap_or_else(|| {
        notes.add(Note::GuessedTemplates, &app.name);
        let of_gvc = ["app", "gvc"].into_iter().find(|name| folder.template(name).is_some());
        let workloads = app.additional_workloads.iter().chain(&app.app_workloads).map(String::as_str);
        let present = of_gvc.into_iter().chain(workloads).filter(|name| folder.template(name).is_some());
        present.map(|name| (name.to_owned(), app.origin.position)).collect()
    });
    let mut templates: Vec<Template> = Vec::new();
    for (name, position) in listed {
        let Some(source) = folder.template(&name) else {
            return Err(Error::NoTemplate(name).at(&app.origin.file, position));
        };
        if templates.iter().all(|template| template.stem != name) {
            templates.push(Template::new(&name, &source.name, &substitute::placeholders(&text_of(source)?))?);
        }
        notes.used_templates.insert(name);
    }
    Ok(templates)
}
