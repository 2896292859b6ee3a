//! The secrets whose data cpflow leaves to people, and the policies that let an app reveal them.
//!
//! cpflow adds every app's identity to one policy. A manifest holds all of a policy's bindings, so here each
//! environment has a policy of its own, and cpflow's is left alone.

use std::collections::{BTreeSet, HashSet};

use aileron_model::{Object, yaml};
use aileron_protocol::Problem;
use serde_json::json;

use super::config::Grant;
use super::environment::Environment;
use super::error::Error;
use super::notes::{Note, Notes};
use super::substitute::{IDENTITY, SECRETS, SHARED_SECRET};
use super::template::Template;
use crate::names;
use crate::placeholder::{GVC, var};

pub const FAKE_VALUE: &str = "FAKE-REPLACE-ME";

const SECRET_COMMENT: &str = "\
# This secret is `shared` in aileron.yaml: a deploy creates it if it is missing, and never changes it.
# Put the real values in the org, not in this file.
";

pub fn variable(grant: &Grant) -> String {
    if grant.name.is_empty() { SECRETS.to_owned() } else { format!("{SHARED_SECRET}{}", grant.name) }
}

/// What follows the GVC's name in those of our policies. No policy of cpflow's or of a template has it.
pub fn policy_ending(environments: &[Environment]) -> String {
    let mut theirs = Vec::new();
    for environment in environments {
        theirs.extend(grants(environment).map(|grant| grant.policy.as_str()));
        let policies = environment.documents().filter(|document| document.kind.name == "policy");
        theirs.extend(policies.map(|document| document.name.as_str()));
    }
    let (mut ending, mut number) = ("-reveal".to_owned(), 1);
    while theirs.iter().any(|name| name.contains(&ending)) {
        number += 1;
        ending = format!("-reveal{number}");
    }
    ending
}

fn grants<'a>(environment: &Environment<'a>) -> impl Iterator<Item = &'a Grant> + use<'a> {
    std::iter::once(&environment.app.secret).chain(&environment.app.grants)
}

/// Gives the environment each of its secrets and a policy for it, in the place of any that templates define.
pub fn provide(environment: &mut Environment, policy_ending: &str, notes: &mut Notes) -> Result<(), Problem> {
    let (app, mut secrets, mut variables) = (environment.app, HashSet::new(), HashSet::new());
    let skips_own = app.skips_secret && !environment.mentions(&app.secret.secret);
    for grant in grants(environment).skip(usize::from(skips_own)) {
        if !secrets.insert(&grant.secret) || !variables.insert(&grant.name) {
            return Err(Error::SecretTwice(app.name.clone()).at(&app.origin.file, app.origin.position));
        }
        remove(environment, "secret", &grant.secret, notes)?;
        remove(environment, "policy", &grant.policy, notes)?;
        let text = manifests(grant, &keys_read(environment, &grant.secret), policy_ending);
        environment.add(&variable(grant), &text)?;
        environment.shared.push(format!("//secret/{}", grant.secret));
        notes.add(Note::FakeValues, &grant.secret);
    }
    Ok(())
}

fn remove(environment: &mut Environment, kind: &str, name: &str, notes: &mut Notes) -> Result<(), Problem> {
    let mut templates = std::mem::take(&mut environment.templates);
    for template in &mut templates {
        let count = template.documents.len();
        template.remove(|document| document.kind.name == kind && environment.resolve(&document.name) == name)?;
        if template.documents.len() < count {
            notes.add(Note::Replaced, &format!("the {kind} in {}", template.file));
        }
    }
    templates.retain(|template| !template.documents.is_empty());
    environment.templates = templates;
    Ok(())
}

fn keys_read(environment: &Environment, secret: &str) -> BTreeSet<String> {
    let start = format!("cpln://secret/{secret}.");
    let texts = environment.templates.iter().flat_map(Template::texts);
    texts.filter_map(|(text, _)| environment.resolve(text).strip_prefix(&start).map(str::to_owned)).collect()
}

fn manifests(grant: &Grant, keys: &BTreeSet<String>, policy_ending: &str) -> String {
    let name = var(&variable(grant));
    let data: Object = keys.iter().map(|key| (key.clone(), FAKE_VALUE.into())).collect();
    let secret = json!({"kind": "secret", "name": name, "type": "dictionary", "data": data});
    let of_grant: String = names::words(&grant.name).iter().flat_map(|word| ["-", word]).collect();
    let policy = json!({
        "kind": "policy",
        "name": format!("{GVC}{policy_ending}{of_grant}"),
        "targetKind": "secret",
        "targetLinks": [format!("//secret/{name}")],
        "bindings": [{"permissions": ["reveal"], "principalLinks": [format!("//gvc/{GVC}/identity/{IDENTITY}")]}],
    });
    [SECRET_COMMENT, &yaml::to_string(&secret), "---\n", &yaml::to_string(&policy)].concat()
}
