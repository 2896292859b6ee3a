//! `match` and `exclude`.

use aileron_manifest::settings_file::{At, Mistake, help_with};
use aileron_manifest::tags;
use aileron_model::Object;
use aileron_model::kind::{self, KINDS, Kind};
use aileron_model::link::ResourceId;
use aileron_model::path::FieldPath;
use aileron_protocol::policy::Context;
use serde::{Deserialize, Serialize};

use crate::unknown;

/// The resources that a policy is about. By default, all.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Scope {
    matches: Selector,
    excludes: Option<Selector>,
}

/// Every list that is not empty must have a pattern that fits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Selector {
    kinds: Vec<String>,
    names: Vec<String>,
    /// Orgs, GVCs and namespaces, as in [`places_of`].
    places: [Vec<String>; 3],
    tags: Vec<(String, Vec<String>)>,
}

impl Scope {
    pub fn read(spec: &At) -> Result<Scope, Mistake> {
        let read = |key| spec.get(key).map(|selector| Selector::read(&selector)).transpose();
        let excludes = read("exclude")?.filter(|selector| *selector != Selector::default());
        Ok(Scope { matches: read("match")?.unwrap_or_default(), excludes })
    }

    /// All that this selector does not pick. An empty one would leave nothing.
    pub fn all_but(at: &At) -> Result<Scope, Mistake> {
        let selector = Selector::read(at)?;
        if selector == Selector::default() {
            return Err(at.mistake("it is empty; say which resources it is for"));
        }
        Ok(Scope { matches: Selector::default(), excludes: Some(selector) })
    }

    /// Whether the resource is in scope, for some value of its `unknown` fields.
    pub fn holds(&self, id: &ResourceId, context: &Context, fields: &Object, unknown: &[FieldPath]) -> bool {
        let selects = |selector: &Selector, if_unknown: bool| {
            let [orgs, gvcs, namespaces] = &selector.places;
            let [org, gvc, namespace] = places_of(context);
            let is_gvc_unknown = !gvcs.is_empty() && unknown::covers(unknown, &["gvc"]);
            let is_in_gvc = if is_gvc_unknown { if_unknown } else { any_fits(gvcs, gvc) };
            let is_tagged = |(key, patterns): &(String, Vec<String>)| {
                if unknown::covers(unknown, &["tags", key]) { if_unknown } else { has_tag(fields, key, patterns) }
            };
            let is_in_place = any_fits(orgs, org) && is_in_gvc && any_fits(namespaces, namespace);
            selector.fits(id) && is_in_place && selector.tags.iter().all(is_tagged)
        };
        selects(&self.matches, true) && !self.excludes.as_ref().is_some_and(|excludes| selects(excludes, false))
    }

    /// The same whatever its tags are, since a transform may change those.
    pub fn may_hold(&self, id: &ResourceId, context: &Context) -> bool {
        let selects = |selector: &Selector| selector.fits(id) && selector.missed_places(context).next().is_none();
        let excludes = self.excludes.as_ref().filter(|excludes| excludes.tags.is_empty());
        selects(&self.matches) && !excludes.is_some_and(selects)
    }

    /// The kinds that a resource in scope may be of.
    pub fn kinds(&self) -> impl Iterator<Item = &'static Kind> {
        let is_by_kind =
            |selector: &&Selector| **selector == Selector { kinds: selector.kinds.clone(), ..Selector::default() };
        let excludes = self.excludes.as_ref().filter(is_by_kind);
        let [_, gvcs, _] = &self.matches.places;
        KINDS.iter().filter(move |kind| {
            any_fits(&self.matches.kinds, Some(kind.name))
                && (gvcs.is_empty() || is_in_gvcs(kind))
                && !excludes.is_some_and(|excludes| any_fits(&excludes.kinds, Some(kind.name)))
        })
    }

    /// The index of a place that is `unknown`, where that alone keeps the resource from matching.
    pub fn missing_place(&self, id: &ResourceId, context: &Context, unknown: [bool; 3]) -> Option<usize> {
        let could_match = self.matches.fits(id) && self.matches.missed_places(context).all(|index| unknown[index]);
        if could_match { self.matches.missed_places(context).next() } else { None }
    }
}

impl Selector {
    fn read(at: &At) -> Result<Selector, Mistake> {
        at.only(&["kinds", "names", "orgs", "gvcs", "namespaces", "tags"])?;
        // Leaving a field of `exclude` empty would widen it to all that the other fields name.
        let is_empty = |value: &At| value.node.is_null() || value.entries().is_ok_and(|entries| entries.is_empty());
        if let Some((_, empty)) = at.entries()?.into_iter().find(|(_, value)| is_empty(value)) {
            return Err(empty.mistake("it is empty; give it a value, or remove it"));
        }
        let patterns = |key| at.get(key).map_or(Ok(Vec::new()), |list| list.some_items()?.iter().map(name).collect());
        let kinds = at.get("kinds").map_or(Ok(Vec::new()), |kinds| kinds.some_items())?;
        let tag = |(key, values): (&str, At)| {
            let values = if values.node.text().is_some() { vec![values] } else { values.some_items()? };
            let texts = values.iter().map(|value| value.text().map(str::to_owned));
            Ok((key.to_owned(), texts.collect::<Result<_, Mistake>>()?))
        };
        let tags = at.get("tags").map_or(Ok(Vec::new()), |tags| tags.entries())?;
        let selector = Selector {
            kinds: kinds.iter().map(kind).collect::<Result<_, _>>()?,
            names: patterns("names")?,
            places: [patterns("orgs")?, patterns("gvcs")?, patterns("namespaces")?],
            tags: tags.into_iter().map(tag).collect::<Result<_, Mistake>>()?,
        };
        let is_in_gvcs = |name: &String| Kind::named(name).is_none_or(is_in_gvcs);
        match at.get("gvcs").filter(|_| !selector.kinds.is_empty() && !selector.kinds.iter().any(is_in_gvcs)) {
            Some(gvcs) => Err(gvcs.mistake("none of these kinds is in a GVC, so this would match nothing")),
            None => Ok(selector),
        }
    }

    fn fits(&self, id: &ResourceId) -> bool {
        any_fits(&self.kinds, Some(id.kind.name)) && any_fits(&self.names, Some(&id.name))
    }

    /// The indices of the places that do not fit.
    fn missed_places(&self, context: &Context) -> impl Iterator<Item = usize> {
        (0..self.places.len()).filter(|&index| !any_fits(&self.places[index], places_of(context)[index]))
    }
}

fn is_in_gvcs(kind: &Kind) -> bool {
    kind.cascades || kind.scope == kind::Scope::Gvc
}

fn has_tag(fields: &Object, key: &str, patterns: &[String]) -> bool {
    any_fits(patterns, tags::get(fields, key).map(tags::as_text).as_deref())
}

fn name(at: &At) -> Result<String, Mistake> {
    if at.text()?.contains(|c: char| c.is_whitespace() || "/,".contains(c)) {
        return Err(at.mistake("expected one name, and not a link or several"));
    }
    at.text().map(str::to_owned)
}

fn kind(at: &At) -> Result<String, Mistake> {
    let text = at.text()?;
    match Kind::named(text) {
        Some(kind) => Ok(kind.name.to_owned()),
        None if text == "*" => Ok(text.to_owned()),
        None => {
            let known: Vec<&str> = KINDS.iter().map(|kind| kind.name).collect();
            Err(at.mistake(format_args!("unknown kind {text:?}; {}", help_with(text, &known))))
        }
    }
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

/// Whether some text [`fits`] both patterns.
pub fn can_both_fit(one: &str, other: &str) -> bool {
    let ends = |pattern| Some((str::split_once(pattern, '*')?.0, str::rsplit_once(pattern, '*')?.1));
    match (ends(one), ends(other)) {
        (None, _) => fits(other, one),
        (_, None) => fits(one, other),
        // Each one's stars can take in the other's middle.
        (Some((start, end)), Some((other_start, other_end))) => {
            (start.starts_with(other_start) || other_start.starts_with(start))
                && (end.ends_with(other_end) || other_end.ends_with(end))
        }
    }
}

fn places_of(context: &Context) -> [Option<&str>; 3] {
    [&context.org, &context.gvc, &context.namespace].map(Option::as_deref)
}

#[cfg(test)]
mod tests {
    #[test]
    fn two_patterns_meet_exactly_when_some_text_fits_both() {
        let words = |letters: &str, longest| {
            let mut all = vec![String::new()];
            for length in 0..longest {
                let shorter: Vec<_> = all.iter().filter(|word| word.len() == length).cloned().collect();
                all.extend(shorter.iter().flat_map(|word| letters.chars().map(move |last| format!("{word}{last}"))));
            }
            all
        };
        let (patterns, texts) = (words("ab*", 3), words("ab", 6));
        for (one, other) in patterns.iter().flat_map(|one| patterns.iter().map(move |other| (one, other))) {
            let meet = texts.iter().any(|text| super::fits(one, text) && super::fits(other, text));
            assert_eq!(super::can_both_fit(one, other), meet, "{one} and {other}");
        }
    }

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
