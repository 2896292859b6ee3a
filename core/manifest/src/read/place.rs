//! Which org and GVC each resource of a file belongs to.

use std::collections::BTreeSet;

use aileron_model::kind::Scope;
use aileron_model::link::{ResourceId, UNSTATED_GVC, is_addressable};
use aileron_protocol::{Origin, Setting};
use serde::{Deserialize, Serialize};

use super::namespaces::{Home, Namespaces};
use crate::resource::Resource;
use crate::translate::error::{Located, ReadError};
use crate::translate::{Draft, Written};

/// What fills in the org and GVC that a manifest leaves out.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct Defaults {
    pub org: Option<Setting>,
    pub gvc: Option<Setting>,
    /// The resources are only to be checked, or printed in the `cpln` form, which names no org.
    pub org_optional: bool,
    /// The resources are only to be checked, so the `cpln` form may leave its GVC to the command that applies it.
    pub gvc_optional: bool,
}

/// The defaults, and the Namespaces that go before those of them that are not flags.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Placing<'a> {
    pub defaults: &'a Defaults,
    pub namespaces: Option<&'a Namespaces>,
}

impl<'a> From<&'a Defaults> for Placing<'a> {
    fn from(defaults: &'a Defaults) -> Placing<'a> {
        Placing { defaults, namespaces: None }
    }
}

/// What some documents say of GVCs.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct GvcUse {
    defined: BTreeSet<String>,
    /// One names a GVC other than the default.
    names_other: bool,
    /// One leaves its GVC to the file.
    names_none: bool,
}

impl GvcUse {
    pub(super) fn of(drafts: &[Draft], defaults: &Defaults) -> GvcUse {
        GvcUse {
            defined: drafts.iter().filter(|draft| draft.kind.cascades).map(|gvc| gvc.name.text.clone()).collect(),
            names_other: defaults.gvc.as_ref().is_some_and(|default| other_gvc(drafts, default).is_some()),
            names_none: drafts.iter().any(|draft| draft.kind.scope == Scope::Gvc && draft.gvc.is_none()),
        }
    }

    /// The GVC that they define, if they define just one.
    pub(super) fn sole(&self) -> Option<&str> {
        self.defined.first().filter(|_| self.defined.len() == 1).map(String::as_str)
    }

    /// Takes in more documents of the same file.
    pub fn merge(&mut self, more: GvcUse) {
        self.defined.extend(more.defined);
        self.names_other |= more.names_other;
        self.names_none |= more.names_none;
    }

    /// For a whole file: whether its excerpts, read with this guess, put each resource where the whole would.
    pub fn confirms(&self, sole_gvc: Option<&str>) -> bool {
        !self.names_none || self.sole() == sole_gvc && (sole_gvc.is_some() || !self.names_other)
    }
}

fn other_gvc<'a>(drafts: &'a [Draft], default: &Setting) -> Option<&'a Written> {
    drafts.iter().filter_map(|draft| draft.gvc.as_ref()).find(|inline| inline.text != default.value)
}

/// Each resource, with what keeps it from being placed. Such a one is only good for finding its other mistakes.
/// `sole_gvc` is the one that their file defines.
pub(super) fn place(
    drafts: Vec<Draft>,
    Placing { defaults, namespaces }: Placing,
    sole_gvc: Option<&str>,
    file: &str,
) -> Vec<(Resource, Option<Located>)> {
    let implied = ImpliedGvc::of(&drafts, defaults.gvc.as_ref(), sole_gvc);
    let place_one = |mut draft: Draft| {
        if let Some(home) = draft.kubernetes.as_ref().and_then(|object| namespaces?.home_of(object)) {
            fill_from(home, &mut draft, defaults);
        }
        let mut first_error = None;
        let mut or = |fallback: &str, result: Result<String, Located>| {
            result.unwrap_or_else(|error| {
                first_error.get_or_insert(error);
                fallback.to_owned()
            })
        };
        let org = or("", org_of(&draft, defaults));
        let gvc = (draft.kind.scope == Scope::Gvc).then(|| or(UNSTATED_GVC, gvc_of(&draft, defaults, &implied)));
        let name = or(&draft.name.text, usable("name", draft.name.clone()));
        let (id, origin) = (ResourceId { kind: draft.kind, org, gvc, name }, Origin::new(file, draft.position));
        (Resource { id, fields: draft.fields, kubernetes: draft.kubernetes, origin }, first_error)
    };
    drafts.into_iter().map(place_one).collect()
}

/// What the object leaves out and no flag gives.
fn fill_from(home: &Home, draft: &mut Draft, defaults: &Defaults) {
    let position = draft.position;
    let unless_flagged = |value: &Option<String>, default: &Option<Setting>| {
        let is_flagged = default.as_ref().is_some_and(|default| default.from_flag);
        value.clone().filter(|_| !is_flagged).map(|text| Written { text, position })
    };
    // An org is in no other.
    if draft.org.is_none() && draft.kind.scope != Scope::Platform {
        draft.org = unless_flagged(&home.org, &defaults.org);
    }
    if draft.gvc.is_none() {
        draft.gvc = unless_flagged(&home.gvc, &defaults.gvc);
    }
}

/// The GVC of the resources in a file that name none.
///
/// In `cpln`, an inline `gvc` sticks to the resources after it, and some charts rely on that. Following the GVC that
/// the file defines gives those charts the same result, without depending on the order of documents.
enum ImpliedGvc {
    Known(String),
    Ambiguous { default: String, inline: Written },
    Unknown,
}

impl ImpliedGvc {
    fn of(drafts: &[Draft], default: Option<&Setting>, sole_gvc: Option<&str>) -> ImpliedGvc {
        match (default, sole_gvc) {
            (Some(flag), _) if flag.from_flag => ImpliedGvc::Known(flag.value.clone()),
            (_, Some(only)) => ImpliedGvc::Known(only.to_owned()),
            (Some(default), _) => match other_gvc(drafts, default) {
                Some(inline) => ImpliedGvc::Ambiguous { default: default.value.clone(), inline: inline.clone() },
                None => ImpliedGvc::Known(default.value.clone()),
            },
            (None, _) => ImpliedGvc::Unknown,
        }
    }
}

fn org_of(draft: &Draft, defaults: &Defaults) -> Result<String, Located> {
    let written = match (draft.kind.scope, &draft.org) {
        (Scope::Platform, Some(org)) if org.text != draft.name.text => {
            return Err(ReadError::OrgInOrg { name: draft.name.text.clone(), org: org.text.clone() }.at(org.position));
        }
        (Scope::Platform, _) => Some(&draft.name),
        (_, org) => org.as_ref(),
    };
    match (written, &defaults.org) {
        (Some(written), default) => unless_contradicted("org", written, default.as_ref(), draft),
        (None, Some(default)) => usable("org", Written { text: default.value.clone(), position: draft.position }),
        (None, None) if defaults.org_optional && draft.kubernetes.is_none() => Ok(String::new()),
        (None, None) => Err(ReadError::NoOrg { subject: draft.subject() }.at(draft.position)),
    }
}

fn gvc_of(draft: &Draft, defaults: &Defaults, implied: &ImpliedGvc) -> Result<String, Located> {
    let position = draft.position;
    match (&draft.gvc, implied) {
        (Some(written), _) => unless_contradicted("gvc", written, defaults.gvc.as_ref(), draft),
        (None, ImpliedGvc::Known(gvc)) => usable("gvc", Written { text: gvc.clone(), position }),
        (None, ImpliedGvc::Unknown) if defaults.gvc_optional && draft.kubernetes.is_none() => Ok(UNSTATED_GVC.into()),
        (None, ImpliedGvc::Unknown) => Err(ReadError::NoGvc { subject: draft.subject() }.at(position)),
        (None, ImpliedGvc::Ambiguous { default, inline }) => {
            let (default, line, inline) = (default.clone(), inline.position.line, inline.text.clone());
            Err(ReadError::AmbiguousGvc { subject: draft.subject(), default, inline, line }.at(position))
        }
    }
}

fn unless_contradicted(
    what: &'static str,
    written: &Written,
    default: Option<&Setting>,
    draft: &Draft,
) -> Result<String, Located> {
    if let Some(flag) = default.filter(|default| default.from_flag && default.value != written.text) {
        let (subject, flag) = (draft.subject(), flag.value.clone());
        return Err(ReadError::FlagClash { subject, what, written: written.text.clone(), flag }.at(written.position));
    }
    usable(what, written.clone())
}

fn usable(what: &'static str, Written { text, position }: Written) -> Result<String, Located> {
    if is_addressable(&text) { Ok(text) } else { Err(ReadError::BadName { what, name: text }.at(position)) }
}
