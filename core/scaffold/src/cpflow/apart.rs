//! Keeping environments of one org from writing the same resource.
//!
//! The first fixed environment keeps the name, so that it can adopt what is live. A pattern never does, since its
//! instances would collide with each other.

use std::collections::{BTreeMap, HashSet};

use aileron_model::kind::Scope;
use aileron_protocol::Problem;

use super::environment::Environment;
use super::notes::{Note, Notes};
use super::template::{Document, Template};
use crate::names::{self, Names, is_name_char};
use crate::placeholder::{ENVIRONMENT, ORG, SUFFIX, splice, var};

/// Each environment needs its own of these. A copy of any other kind, such as a cloud account or an agent, would need
/// setting up outside the org, so it is shared.
const OWN_KINDS: [&str; 5] = ["secret", "policy", "domain", "ipset", "group"];
/// The room that a name leaves for what `*` matches.
const SUFFIX_ROOM: usize = 12;

/// A kind, and a name as templates spell it.
type Spelling = (&'static str, String);

pub fn name_apart(environments: &mut [Environment], notes: &mut Notes) -> Result<(), Problem> {
    let losers = losers(environments);
    let mut variables = Names::besides(environments.iter().flat_map(|each| each.vars.keys()).map(String::as_str));
    let mut stems = Names::default();
    for ((kind, name), losers) in losers {
        if !OWN_KINDS.contains(&kind) {
            for index in losers {
                let link = format!("//{kind}/{}", environments[index].resolve(&name));
                notes.add(Note::Shared, &link);
                environments[index].shared.push(link);
            }
            continue;
        }
        let variable = variables.take(&names::variable(&format!("{kind} {name}")), '_');
        let longest_name = losers.iter().map(|index| room_for_name(&environments[*index])).max().unwrap_or_default();
        let room = names::LONGEST.saturating_sub(longest_name + 1);
        let mut shortened = None;
        for (index, environment) in environments.iter_mut().enumerate() {
            if environment.find(kind, &name).is_none() {
                continue;
            }
            let present = environment.resolve(&name);
            let own = if !losers.contains(&index) {
                present.clone()
            } else if kind == "domain" {
                notes.add(Note::Subdomains, &present);
                format!("{ENVIRONMENT}.{present}")
            } else {
                notes.add(Note::NamedApart, &format!("{kind} {present}"));
                let mut shorten = || stems.take(&names::legal(&present, room.saturating_sub(3)), '-');
                let stem = if present.len() > room { shortened.get_or_insert_with(&mut shorten) } else { &present };
                format!("{stem}-{ENVIRONMENT}")
            };
            environment.vars.insert(variable.clone(), own);
            let rename = Rename { kind, spellings: [&name, &present], org: environment.org(), to: var(&variable) };
            let renamed = environment.templates.iter().map(|template| rename.apply(template));
            environment.templates = renamed.collect::<Result<_, _>>()?;
        }
    }
    Ok(())
}

fn room_for_name(environment: &Environment) -> usize {
    environment.name.len() + if environment.app.is_prefix { SUFFIX_ROOM } else { 0 }
}

/// For each name that would collide, the environments that must give it up.
fn losers(environments: &[Environment]) -> BTreeMap<Spelling, Vec<usize>> {
    let (mut losers, mut taken) = (BTreeMap::<Spelling, Vec<usize>>::new(), HashSet::new());
    for (index, environment) in environments.iter().enumerate() {
        let is_org_wide = |document: &&Document| document.kind.scope != Scope::Gvc && !document.kind.cascades;
        for Document { kind, name, .. } in environment.documents().filter(is_org_wide) {
            let resolved = environment.resolve(name);
            if resolved.contains(SUFFIX) || environment.shared.contains(&format!("//{}/{resolved}", kind.name)) {
                continue;
            }
            if environment.app.is_prefix || !taken.insert((environment.org(), kind.name, resolved)) {
                losers.entry((kind.name, name.clone())).or_default().push(index);
            }
        }
    }
    losers
}

struct Rename<'a> {
    kind: &'a str,
    /// As the template has it, and as this environment fills it.
    spellings: [&'a str; 2],
    org: &'a str,
    to: String,
}

impl Rename<'_> {
    /// Changes the resource's name, and every link and `cpln://` reference to it.
    fn apply(&self, template: &Template) -> Result<Template, Problem> {
        let (kind, text) = (self.kind, &template.text);
        let bare = template.bare_names(kind).into_iter().filter(|(name, _)| self.spellings.contains(name));
        let mut edits: Vec<_> = bare.map(|(_, range)| (range, self.to.clone())).collect();

        // After a secret's name, a dot starts the key.
        let goes_on = |c: char| is_name_char(c) || c == '$' || c == '.' && kind == "domain";
        for start in [format!("//{kind}/"), format!("/org/{ORG}/{kind}/"), format!("/org/{}/{kind}/", self.org)] {
            for name in self.spellings {
                for (at, link) in text.match_indices(&format!("{start}{name}")) {
                    if !text[at + link.len()..].starts_with(goes_on) {
                        edits.push((at + start.len()..at + link.len(), self.to.clone()));
                    }
                }
            }
        }
        template.with_text(&splice(text, edits, str::to_owned))
    }
}
