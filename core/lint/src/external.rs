//! Resources that exist although no manifest at hand defines them.

use aileron_model::kind::{Kind, Scope};
use aileron_model::link::ResourceId;

/// A link in which `*` stands for any part of a name. Without a GVC or an org, it holds in each.
#[derive(Clone, Debug)]
pub(crate) struct External {
    org: String,
    gvc: String,
    kind: &'static Kind,
    name: String,
}

impl External {
    pub fn parse(link: &str) -> Option<External> {
        let (org, rest) = match link.strip_prefix("//") {
            Some(rest) => ("*", rest),
            None => link.strip_prefix("/org/")?.split_once('/')?,
        };
        let (gvc, kind, name) = match rest.split('/').collect::<Vec<_>>()[..] {
            [kind, name] => ("*", Kind::named(kind)?, name),
            ["gvc", gvc, kind, name] => (gvc, Kind::named(kind).filter(|kind| kind.scope == Scope::Gvc)?, name),
            _ => return None,
        };
        let external = External { org: org.to_owned(), gvc: gvc.to_owned(), kind, name: name.to_owned() };
        (![org, gvc, name].contains(&"")).then_some(external)
    }

    pub fn covers(&self, id: &ResourceId) -> bool {
        self.kind == id.kind
            && matches(&self.name, &id.name)
            && (id.org.is_empty() || matches(&self.org, &id.org))
            && id.stated_gvc().is_none_or(|gvc| matches(&self.gvc, gvc))
    }
}

/// Whether `text` fits a pattern in which `*` stands for anything.
fn matches(pattern: &str, text: &str) -> bool {
    let Some((prefix, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, suffix) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = text.strip_prefix(prefix).and_then(|text| text.strip_suffix(suffix));
    inner.is_some_and(|inner| middle.split('*').try_fold(inner, |rest, part| Some(rest.split_once(part)?.1)).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_covers_what_it_names_and_no_more() {
        let id = ResourceId::from_long_link("/org/o/gvc/prod/identity/db-main").unwrap();
        let covers = |link| External::parse(link).unwrap().covers(&id);
        for link in ["//identity/db-main", "//gvc/prod/identity/*", "/org/o/gvc/p*/identity/d*-*n"] {
            assert!(covers(link), "{link}");
        }
        for link in ["//identity/db", "//gvc/dev/identity/*", "/org/p/identity/*", "//secret/*", "//identity/db-m*main"]
        {
            assert!(!covers(link), "{link}");
        }
        assert!(
            ["db", "//secrets/db", "//gvc/g/secret/db", "//secret/"].iter().all(|link| External::parse(link).is_none())
        );
    }
}
