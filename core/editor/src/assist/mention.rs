//! The names in a scalar: of resources in links and hosts, of a secret's keys, and of variables.

use std::ops::Range;

use aileron_lint::INTERNAL_DOMAIN;
use aileron_model::kind::{Kind, Scope};
use aileron_model::schema::{Field, Format, Shape};

use crate::outline::Token;

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning<'a> {
    Resource(Target<'a>),
    SecretKey(Target<'a>, &'a str),
    Variable(&'a str),
}

/// A resource. An org or a GVC that is not known can be any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Target<'a> {
    pub kind: &'static Kind,
    pub home: Home<'a>,
    pub name: &'a str,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Home<'a> {
    pub org: Option<&'a str>,
    pub gvc: Option<&'a str>,
}

/// One name.
#[derive(Clone)]
pub(super) struct Name<'a> {
    pub meaning: Meaning<'a>,
    pub token: Token<'a>,
    /// Where a cursor means it, unless it is in another name. In a link, that is all of the link.
    pub reach: Range<usize>,
    /// It is all of its scalar.
    pub is_whole: bool,
}

impl Home<'_> {
    pub fn may_be(&self, other: &Home) -> bool {
        let may_be = |one: Option<&str>, other: Option<&str>| {
            one.zip(other).is_none_or(|(one, other)| one == other || one.contains("{{") || other.contains("{{"))
        };
        may_be(self.org, other.org) && may_be(self.gvc, other.gvc)
    }
}

impl<'a> Target<'a> {
    pub fn new(kind: &'static Kind, home: Home<'a>, name: &'a str) -> Target<'a> {
        Target { kind, name, home: Home { gvc: home.gvc.filter(|_| kind.scope == Scope::Gvc), ..home } }
    }

    /// Within a placeholder, spaces mean nothing.
    pub fn may_be(&self, other: &Target) -> bool {
        let letters = |name: &'a str| name.bytes().filter(|byte| *byte != b' ');
        let has_same_name = || letters(self.name).eq(other.name.bytes().filter(|byte| *byte != b' '));
        self.kind == other.kind && has_same_name() && self.home.may_be(&other.home)
    }
}

impl Meaning<'_> {
    pub fn may_be(&self, other: &Meaning) -> bool {
        match (self, other) {
            (Meaning::Resource(one), Meaning::Resource(other)) => one.may_be(other),
            (Meaning::SecretKey(one, key), Meaning::SecretKey(other, other_key)) => {
                key == other_key && one.may_be(other)
            }
            (Meaning::Variable(one), Meaning::Variable(other)) => one == other,
            _ => false,
        }
    }
}

impl<'a> Name<'a> {
    pub fn whole(meaning: Meaning<'a>, token: Token<'a>) -> Name<'a> {
        Name { meaning, token, reach: token.range(), is_whole: true }
    }

    fn within(meaning: Meaning<'a>, scalar: Token<'a>, part: &'a str) -> Name<'a> {
        Name { is_whole: false, ..Name::whole(meaning, scalar.part(part)) }
    }
}

/// The names in a scalar that fills `field`, in a resource that is at `home`.
pub(super) fn names_in<'a>(scalar: Token<'a>, field: &Field, home: Home<'a>) -> Vec<Name<'a>> {
    let mut names = Vec::new();
    match &field.shape {
        Shape::Text(Format::Name(kind)) => names.extend(bare(kind, scalar, home)),
        Shape::Text(Format::Link(_)) | Shape::Any => _ = link(scalar, home, &mut names),
        _ if field.uri && scalar.text.starts_with("cpln://") => _ = link(scalar, home, &mut names),
        _ => {}
    }
    for (end, _) in scalar.text.match_indices(INTERNAL_DOMAIN) {
        host(scalar, &scalar.text[..end], home, &mut names);
    }
    for (_, inside) in placeholders(scalar.text) {
        let variable = inside.trim().strip_prefix("vars.");
        names.extend(variable.map(|name| Name::within(Meaning::Variable(name), scalar, name)));
    }
    names
}

/// A scalar that is the name of a resource of this kind.
pub(super) fn bare<'a>(kind: &str, scalar: Token<'a>, home: Home<'a>) -> Option<Name<'a>> {
    Some(Name::whole(Meaning::Resource(Target::new(Kind::named(kind)?, home, scalar.text)), scalar))
}

/// Each `${{ }}`, and what is in it.
pub(super) fn placeholders(text: &str) -> Vec<(Range<usize>, &str)> {
    let (mut found, mut from) = (Vec::new(), 0);
    while let Some(start) = text[from..].find("${{").map(|start| from + start)
        && let Some((inside, _)) = text[start + "${{".len()..].split_once("}}")
    {
        from = start + "${{}}".len() + inside.len();
        if !text[..start].ends_with('$') {
            found.push((start..from, inside));
        }
    }
    found
}

/// The parts between dots. A placeholder has a dot of its own.
fn labels(text: &str) -> Vec<&str> {
    let (placeholders, mut labels, mut start) = (placeholders(text), Vec::new(), 0);
    for (dot, _) in text.match_indices('.') {
        let next = placeholders.partition_point(|(range, _)| range.end <= dot);
        if placeholders.get(next).is_none_or(|(range, _)| !range.contains(&dot)) {
            labels.push(&text[start..dot]);
            start = dot + 1;
        }
    }
    labels.push(&text[start..]);
    labels
}

fn link<'a>(scalar: Token<'a>, mut home: Home<'a>, names: &mut Vec<Name<'a>>) -> Option<()> {
    let uri = scalar.text.strip_prefix("cpln:");
    let text = uri.unwrap_or(scalar.text);
    let path = match text.strip_prefix("//") {
        Some(path) => path,
        None => {
            let (org, path) = text.strip_prefix("/org/")?.split_once('/')?;
            home.org = Some(org);
            path
        }
    };
    let (kind, name) = match path.split('/').take(5).collect::<Vec<_>>()[..] {
        ["gvc", gvc, kind, name, ..] => {
            let target = Target::new(Kind::named("gvc")?, home, gvc);
            names.push(Name::within(Meaning::Resource(target), scalar, gvc));
            home.gvc = Some(gvc);
            (kind, name)
        }
        [kind, name, ..] => (kind, name),
        _ => return None,
    };
    let own = if uri.is_some() { labels(name).into_iter().next()? } else { name };
    let target = Target::new(Kind::named(kind)?, home, own);
    names.push(Name { reach: scalar.range(), ..Name::within(Meaning::Resource(target), scalar, own) });
    let key = name[own.len()..].strip_prefix('.').filter(|_| target.kind.has_secret_data)?;
    names.push(Name::within(Meaning::SecretKey(target, key), scalar, key));
    Some(())
}

/// `WORKLOAD.GVC`, or one of its replicas, at the end of `before`.
fn host<'a>(scalar: Token<'a>, before: &'a str, home: Home<'a>, names: &mut Vec<Name<'a>>) -> Option<()> {
    const LONGEST_HOST: usize = 400;
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(LONGEST_HOST))..];
    let placeholders = placeholders(near);
    let is_in_host = |(at, c): &(usize, char)| {
        c.is_ascii_alphanumeric() || "-.".contains(*c) || placeholders.iter().any(|(range, _)| range.contains(at))
    };
    let (start, _) = near.char_indices().rev().take_while(is_in_host).last()?;
    let (workload, gvc) = match labels(&near[start..])[..] {
        [_, workload, _, gvc] | [.., workload, gvc] => (workload, gvc),
        _ => return None,
    };
    for (kind, name) in [("workload", workload), ("gvc", gvc)] {
        let target = Target::new(Kind::named(kind)?, Home { gvc: Some(gvc), ..home }, name);
        names.push(Name::within(Meaning::Resource(target), scalar, name));
    }
    Some(())
}
