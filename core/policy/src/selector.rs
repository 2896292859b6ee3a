//! `match` and `exclude`.

use aileron_model::Object;
use aileron_model::kind::{self, KINDS, Kind};
use aileron_model::link::ResourceId;
use serde::{Deserialize, Serialize};

use super::unknown::Unknown;
use aileron_manifest::settings_file::{At, Mistake, help_with};
use aileron_manifest::tags;
use aileron_protocol::policy::Context;

/// The resources that a policy is about. By default, all.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Scope {
    matches: Selector,
    excludes: Option<Selector>,
}

/// Every list that is not empty must have a pattern that fits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Selector {
    kinds: Vec<String>,
    names: Vec<String>,
    /// Orgs, GVCs and namespaces, as in [`Context::places`].
    places: [Vec<String>; 3],
    tags: Vec<(String, Vec<String>)>,
}

impl Scope {
    pub fn read(spec: &At) -> Result<Scope, Mistake> {
        let read = |key| spec.get(key).map(|it| Selector::read(&it)).transpose();
        let excludes = read("exclude")?.filter(|selector| *selector != Selector::default());
        Ok(Scope { matches: read("match")?.unwrap_or_default(), excludes })
    }

    pub fn holds(&self, id: &ResourceId, context: &Context, fields: &Object) -> bool {
        let selects = |it: &Selector| it.fits(id) && it.is_in(context) && it.is_tagged(fields);
        selects(&self.matches) && !self.excludes.as_ref().is_some_and(selects)
    }

    /// The same whatever its tags are, since a transform may change those.
    pub fn may_hold(&self, id: &ResourceId, context: &Context) -> bool {
        let selects = |it: &Selector| it.fits(id) && it.is_in(context);
        selects(&self.matches) && !self.excludes.as_ref().is_some_and(|it| it.tags.is_empty() && selects(it))
    }

    /// Whether it holds for some value of what is `unknown`.
    pub fn could_hold(&self, id: &ResourceId, context: &Context, fields: &Object, unknown: &Unknown) -> bool {
        let selects = |selector: &Selector, if_unknown: bool| {
            let mut places = selector.places.iter().zip(places_of(context)).zip([false, unknown.has_gvc(), false]);
            let is_in =
                places.all(
                    |((patterns, place), is_unknown)| {
                        if is_unknown && !patterns.is_empty() { if_unknown } else { any_fits(patterns, place) }
                    },
                );
            let is_tagged = selector
                .tags
                .iter()
                .all(|(key, patterns)| if unknown.has_tag(key) { if_unknown } else { has_tag(fields, key, patterns) });
            selector.fits(id) && is_in && is_tagged
        };
        selects(&self.matches, true) && !self.excludes.as_ref().is_some_and(|excludes| selects(excludes, false))
    }

    /// The index of a place that is `unknown`, where that alone keeps the resource from matching.
    pub fn hangs_on(&self, id: &ResourceId, context: &Context, unknown: [bool; 3]) -> Option<usize> {
        let places = self.matches.places.iter().zip(places_of(context)).enumerate();
        let misses: Vec<usize> = places.filter(|(_, (wanted, it))| !any_fits(wanted, *it)).map(|it| it.0).collect();
        misses.first().copied().filter(|_| self.matches.fits(id) && misses.iter().all(|index| unknown[*index]))
    }
}

impl Selector {
    fn read(at: &At) -> Result<Selector, Mistake> {
        at.only(&["kinds", "names", "orgs", "gvcs", "namespaces", "tags"])?;
        // Leaving a field of `exclude` empty would widen it to all that the other fields name.
        let is_empty = |it: &At| it.node.is_null() || it.entries().is_ok_and(|entries| entries.is_empty());
        if let Some((_, empty)) = at.entries()?.into_iter().find(|(_, it)| is_empty(it)) {
            return Err(empty.mistake("it is empty; give it a value, or remove it"));
        }
        let texts = |list: At| {
            list.some_items()?.iter().map(|it| it.text().map(str::to_owned)).collect::<Result<Vec<_>, Mistake>>()
        };
        let patterns = |key| at.get(key).map_or(Ok(Vec::new()), |list| list.some_items()?.iter().map(name).collect());
        let kinds = at.get("kinds").map_or(Ok(Vec::new()), |kinds| kinds.some_items())?;
        let tag = |(key, values): (&str, At)| match values.node.text() {
            Some(_) => Ok::<_, Mistake>((key.to_owned(), vec![values.text()?.to_owned()])),
            None => Ok((key.to_owned(), texts(values)?)),
        };
        let tags = at.get("tags").map_or(Ok(Vec::new()), |tags| tags.entries())?;
        let selector = Selector {
            kinds: kinds.iter().map(kind).collect::<Result<_, _>>()?,
            names: patterns("names")?,
            places: [patterns("orgs")?, patterns("gvcs")?, patterns("namespaces")?],
            tags: tags.into_iter().map(tag).collect::<Result<_, _>>()?,
        };
        let is_in_gvcs = |name: &String| Kind::named(name).is_none_or(|it| it.cascades || it.scope == kind::Scope::Gvc);
        match at.get("gvcs").filter(|_| !selector.kinds.is_empty() && !selector.kinds.iter().any(is_in_gvcs)) {
            Some(gvcs) => Err(gvcs.mistake("none of these kinds is in a GVC, so this would match nothing")),
            None => Ok(selector),
        }
    }

    fn fits(&self, id: &ResourceId) -> bool {
        any_fits(&self.kinds, Some(id.kind.name)) && any_fits(&self.names, Some(&id.name))
    }

    fn is_in(&self, context: &Context) -> bool {
        self.places.iter().zip(places_of(context)).all(|(patterns, place)| any_fits(patterns, place))
    }

    fn is_tagged(&self, fields: &Object) -> bool {
        self.tags.iter().all(|(key, patterns)| has_tag(fields, key, patterns))
    }
}

fn has_tag(fields: &Object, key: &str, patterns: &[String]) -> bool {
    any_fits(patterns, tags::get(fields, key).map(tags::as_text).as_deref())
}

fn name(at: &At) -> Result<String, Mistake> {
    let plain = Some(at.text()?).filter(|text| !text.contains(|c: char| c.is_whitespace() || "/,".contains(c)));
    plain.map(str::to_owned).ok_or_else(|| at.mistake("expected one name, and not a link or several"))
}

fn kind(at: &At) -> Result<String, Mistake> {
    let text = at.text()?;
    let name = Kind::named(text).map(|kind| kind.name).or(Some(text).filter(|text| *text == "*"));
    name.map(str::to_owned).ok_or_else(|| {
        let known: Vec<&str> = KINDS.iter().map(|kind| kind.name).collect();
        at.mistake(format_args!("unknown kind {text:?}; {}", help_with(text, &known)))
    })
}

fn any_fits(patterns: &[String], text: Option<&str>) -> bool {
    patterns.is_empty() || text.is_some_and(|text| patterns.iter().any(|pattern| fits(pattern, text)))
}

/// `*` stands for any run of characters.
pub fn fits(pattern: &str, text: &str) -> bool {
    let Some((first, pattern)) = pattern.split_once('*') else { return pattern == text };
    let (middle, last) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let between = text.strip_prefix(first).and_then(|text| text.strip_suffix(last));
    between.and_then(|text| middle.split('*').try_fold(text, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
}

fn places_of(context: &Context) -> [Option<&str>; 3] {
    [&context.org, &context.gvc, &context.namespace].map(Option::as_deref)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_star_is_any_run_and_nothing_else_is_special() {
        for (pattern, text) in [("*", ""), ("prod-*", "prod-"), ("*-eu", "a-eu"), ("a*b*c", "abbc"), ("a**", "a")] {
            assert!(super::fits(pattern, text), "{pattern}");
        }
        for (pattern, text) in [("prod", "prod-a"), ("a*a", "a"), ("a*b*c", "acb"), ("a?", "ab"), ("*b*b*", "b")] {
            assert!(!super::fits(pattern, text), "{pattern}");
        }
    }
}
