//! Changing a name wherever it is written. Unless all of those places are certain, none is changed.

use aileron_lint::{Level, Settings};
use aileron_manifest::resource::{Resource, lint_alone};
use aileron_model::link::ResourceId;
use aileron_model::{Object, sops, yaml};
use aileron_protocol::editor::{Location, Renaming};
use foldhash::HashSet;

use super::index::{Index, Mention};
use super::mention::{Meaning, Target, placeholders};
use crate::document::is_secret_key;
use crate::outline::{Node, Style};
use crate::workspace::path;

/// Why nothing is renamed.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RenameError {
    #[error("there is no name of a resource, a secret's key or a variable here")]
    NoName,
    #[error("none of these files defines it, so it cannot be renamed from here")]
    NotDefined,
    #[error("a chart's templates work out their names, so some places could be missed")]
    InChart,
    #[error("only the keys of a dictionary secret can be renamed")]
    FixedKey,
    #[error("the name at {0} may mean more than one resource; say which GVC or org it is in")]
    Ambiguous(String),
    #[error("the name at {0} has an anchor, so other values may be the same one; write it out in each first")]
    Anchored(String),
    #[error("{0} is encrypted with SOPS, and an edit would break its signature; rename it there with `sops edit` too")]
    Encrypted(String),
    #[error(
        "the name at {0} is put together from variables or escapes, so a rename could miss a use; write it out first"
    )]
    Computed(String),
    #[error("that name is taken, at {0}")]
    Taken(String),
    #[error("that name will not do: {0}")]
    Unfit(String),
}

pub(super) fn prepare(index: &Index, offset: Option<usize>) -> Result<Location, RenameError> {
    let at = offset.and_then(|offset| index.at(offset)).ok_or(RenameError::NoName)?;
    places(index, at)?;
    Ok(index.location(at))
}

pub(super) fn rename(index: &Index, offset: Option<usize>, new: &str) -> Result<Renaming, RenameError> {
    let at = offset.and_then(|offset| index.at(offset)).ok_or(RenameError::NoName)?;
    let (meaning, places) = places(index, at)?;
    let renamed = match meaning {
        Meaning::Resource(target) => Meaning::Resource(Target { name: new, ..target }),
        Meaning::SecretKey(target, _) => Meaning::SecretKey(target, new),
        Meaning::Variable(_) => Meaning::Variable(new),
    };
    check(&renamed)?;
    if let Some(other) =
        index.definitions().find(|other| other.name.meaning.may_be(&renamed) && !renamed.may_be(&meaning))
    {
        return Err(RenameError::Taken(index.place(other)));
    }
    let mut edits = Vec::new();
    for mention in places {
        let token = mention.name.token;
        if token.style == Style::InFlow && new.contains("{{") {
            return Err(RenameError::Unfit(format!("put the value at {} in quotes first", index.place(mention))));
        }
        // A name such as `no` would stop being text.
        let needs_quotes =
            mention.name.is_whole && token.style != Style::Quoted && !new.contains("{{") && !yaml::suits_plain(new);
        let text = if needs_quotes { format!("\"{new}\"") } else { new.to_owned() };
        edits.push(index.text(&mention.member).edit(token.range(), &text));
    }
    Ok(Renaming { edits, warning: warning(&meaning) })
}

/// What the name stands for, and all the places that have it.
fn places<'i, 'a>(
    index: &'i Index<'a>,
    at: &'i Mention<'a>,
) -> Result<(Meaning<'a>, Vec<&'i Mention<'a>>), RenameError> {
    if index.setting.is_chart {
        return Err(RenameError::InChart);
    }
    let first = index.same_as(at).find(|mention| mention.is_definition);
    let definition = if at.is_definition { at } else { first.ok_or(RenameError::NotDefined)? };
    let meaning = definition.name.meaning;
    let places: Vec<&Mention> = index.same_as(definition).collect();
    let is_dictionary = |mention: &&Mention| {
        let written = mention.member.document.node.text("type");
        !mention.is_definition || written.is_none_or(|written| ["dictionary", "Opaque"].contains(&written))
    };
    if matches!(meaning, Meaning::SecretKey(..)) && !places.iter().all(is_dictionary) {
        return Err(RenameError::FixedKey);
    }
    let is_namesake =
        |other: &&Mention| other.name.token.text == definition.name.token.text && !other.name.meaning.may_be(&meaning);
    let namesakes: Vec<&Mention> = index.definitions().filter(is_namesake).collect();
    let is_encrypted: Vec<bool> = index.texts.iter().map(|text| sops::has_ciphertext(text.text)).collect();
    for mention in &places {
        let is_other = mention.is_definition && !mention.name.meaning.may_be(&at.name.meaning);
        if is_other || namesakes.iter().any(|other| other.name.meaning.may_be(&mention.name.meaning)) {
            return Err(RenameError::Ambiguous(index.place(mention)));
        }
        if mention.name.is_whole && mention.name.token.has_anchor {
            return Err(RenameError::Anchored(index.place(mention)));
        }
        if is_encrypted[mention.member.file] {
            return Err(RenameError::Encrypted(index.place(mention)));
        }
    }
    if let Some(vague) = places.iter().find(|mention| mention.is_definition && !is_one(&places, mention)) {
        return Err(RenameError::Ambiguous(index.place(vague)));
    }
    refuse_hidden_uses(index, definition)?;
    Ok((meaning, places))
}

/// Those that do not spell the name.
fn refuse_hidden_uses<'a>(index: &Index<'a>, definition: &Mention<'a>) -> Result<(), RenameError> {
    let (name, place) = (definition.name.token.text, || index.place(definition));
    let target = match definition.name.meaning {
        Meaning::Resource(target) | Meaning::SecretKey(target, _) => target,
        Meaning::Variable(_) => return Ok(()),
    };
    if placeholders(name).first().is_some_and(|(range, _)| range.len() == name.len()) {
        return Err(RenameError::Computed(place()));
    }
    if let Some(text) = index.texts.iter().find(|text| text.text.contains(&format!("\\/{}", target.name))) {
        return Err(RenameError::Computed(path::shown(&index.setting.root, text.path)));
    }
    let is_key = matches!(definition.name.meaning, Meaning::SecretKey(..));
    let mut secrets = index.members.iter().filter(|member| is_key && member.document.kind == Some(target.kind));
    let has_alias = |data: &Node| data.has("<<") || data.token().is_some_and(|token| token.text.starts_with('*'));
    if secrets.any(|member| ["data", "stringData"].iter().any(|key| has_alias(member.document.node.at(&[key])))) {
        return Err(RenameError::Anchored(place()));
    }
    let defined: HashSet<&str> = index.definitions().map(|mention| mention.name.token.text).collect();
    for mention in index.mentions.iter().filter(|mention| !defined.contains(mention.name.token.text)) {
        if let Meaning::Resource(other) = mention.name.meaning
            && !other.may_be(&target)
            && (Target { name: target.name, ..other }).may_be(&target)
            && may_be_filled_alike(other.name, target.name)
        {
            return Err(RenameError::Computed(index.place(mention)));
        }
    }
    Ok(())
}

/// Whether two names could be the same once their placeholders are filled in.
fn may_be_filled_alike(one: &str, other: &str) -> bool {
    fn ends(name: &str) -> Option<(&str, &str)> {
        let all = placeholders(name);
        Some((&name[..all.first()?.0.start], &name[all.last()?.0.end..]))
    }
    match (ends(one), ends(other)) {
        (Some((start, end)), None) => other.starts_with(start) && other.ends_with(end),
        (None, Some(_)) => may_be_filled_alike(other, one),
        (Some((start, end)), Some((other_start, other_end))) => {
            (start.starts_with(other_start) || other_start.starts_with(start))
                && (end.ends_with(other_end) || other_end.ends_with(end))
        }
        (None, None) => false,
    }
}

/// Whether all the definitions that this one may be are the same resource, as those of an overlay are.
fn is_one(places: &[&Mention], definition: &Mention) -> bool {
    places.iter().filter(|other| other.is_definition).all(|other| other.name.meaning.may_be(&definition.name.meaning))
}

fn check(meaning: &Meaning) -> Result<(), RenameError> {
    let unfit = |help: &str| Err(RenameError::Unfit(help.to_owned()));
    let Target { kind, name, .. } = match meaning {
        Meaning::Resource(target) => *target,
        Meaning::SecretKey(_, key) if !is_secret_key(key) => return unfit("use letters, digits, `-`, `_` and `.`"),
        Meaning::Variable(name) if !is_secret_key(name) || name.contains('.') => {
            return unfit("use letters, digits, `-` and `_`");
        }
        _ => return Ok(()),
    };
    let mut filled = name.to_owned();
    for (range, _) in placeholders(name).into_iter().rev().filter(|(_, inside)| is_secret_key(inside.trim_matches(' ')))
    {
        filled.replace_range(range, "x");
    }
    if !is_secret_key(&filled) {
        return unfit("use lower-case letters, digits and `-`");
    }
    let id = ResourceId { kind, org: String::new(), gvc: None, name: filled };
    let findings = lint_alone(&Resource::new(id, Object::new()), &Settings::default());
    match findings.iter().find(|finding| finding.level == Level::Error && finding.path.to_string() == "name") {
        Some(finding) => unfit(&format!("{}; {}", finding.message, finding.help)),
        None => Ok(()),
    }
}

/// The platform renames nothing.
fn warning(meaning: &Meaning) -> Option<String> {
    let Meaning::Resource(Target { kind, .. }) = meaning else { return None };
    let consequence = match kind {
        _ if kind.stores_data => "It starts empty, and the data stays in the old one.",
        _ if kind.cascades => "All in it is made anew too, and the data stays in the old one.",
        _ if kind.has_deployments => "It has a new address. Only links and hosts under .cpln.local were changed.",
        _ => return None,
    };
    Some(format!("If this {} is deployed, the next apply makes a second one. {consequence}", kind.name))
}
