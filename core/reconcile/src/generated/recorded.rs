//! Generated values in a release's records. A rollback has no chart to render, and keeps the live ones by these.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use aileron_manifest::redact;
use aileron_manifest::resource::Resource;
use aileron_model::link::ResourceId;
use serde::{Deserialize, Serialize};

use super::pattern::{Hole, Pattern};
use super::{Field, Live, Redrawn, Settled, edits, live_texts, recognise, record_observed, texts, unread};

/// A shorter word could be anything.
const SHORTEST_GUESS: usize = 8;

/// A generated field of a revision. It is a stored format, under the record's version.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Place {
    pub(super) link: String,
    pub(super) path: String,
    /// Its generated parts, in order. There are none if they cannot be told from the rest.
    pub parts: Vec<String>,
}

impl Place {
    pub(super) fn of(field: &Field, kept: &BTreeMap<Hole, String>) -> Place {
        let parts = field.holes().map(|hole| kept.get(hole).unwrap_or(&hole.text).clone()).collect();
        Place { link: field.id.path(), path: field.path.clone(), parts }
    }

    pub(super) fn holes_in(&self, text: &str) -> Option<Vec<Range<usize>>> {
        let mut holes: Vec<Range<usize>> = Vec::new();
        for part in &self.parts {
            let from = holes.last().map_or(0, |hole| hole.end);
            let start = from + text[from..].find(part)?;
            holes.push(start..start + part.len());
        }
        Some(holes)
    }
}

/// The places of one resource stand together.
pub(super) fn by_link(places: &[Place]) -> HashMap<&String, &[Place]> {
    places.chunk_by(|a, b| a.link == b.link).map(|of_one| (&of_one[0].link, of_one)).collect()
}

/// For a revision that does not say what was generated, as those of `cpln helm` do not: each secret word that looks
/// random and is not in `values`, wherever it recurs.
pub(crate) fn guess(resources: &[Resource], values: &str) -> Vec<Place> {
    let all: Vec<_> = resources.iter().map(|resource| (resource, texts(&resource.id, &resource.fields))).collect();
    let found: Vec<_> =
        resources.iter().flat_map(|resource| redact::find(resource.id.kind, &resource.fields)).collect();
    // These are decoded, where the data is base64.
    let data = all.iter().filter(|(resource, _)| resource.id.kind.has_secret_data).flat_map(|(_, texts)| texts);
    let secret = data.filter(|(path, _)| path.starts_with("data")).map(|(_, text)| text);
    let secret = secret.chain(found.iter().map(|secret| &secret.text)).flat_map(|text| words(text));
    let drawn: HashSet<&str> = secret.filter(|word| looks_random(word) && !values.contains(word)).collect();
    let mut places = Vec::new();
    for (resource, texts) in &all {
        for (path, text) in texts {
            let parts: Vec<String> = words(text).filter(|word| drawn.contains(word)).map(str::to_owned).collect();
            if !parts.is_empty() {
                places.push(Place { link: resource.id.path(), path: path.clone(), parts });
            }
        }
    }
    places
}

/// A text with none of these marks is one word, whatever else it has.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_mark = |c: char| c.is_whitespace() || c == texts::ITEM_END || ":@;,\"'".contains(c);
    let has_marks = text.contains(is_mark);
    text.split(move |c| is_mark(c) || has_marks && "=&?".contains(c))
}

/// It often changes between digits, small letters and capitals, or is all digits.
fn looks_random(word: &str) -> bool {
    let classes: Vec<_> =
        word.chars().filter(char::is_ascii_alphanumeric).map(|c| (c.is_ascii_digit(), c.is_uppercase())).collect();
    let changes = classes.windows(2).filter(|pair| pair[0] != pair[1]).count();
    classes.len() >= SHORTEST_GUESS && (changes >= 3 || word.bytes().all(|byte| byte.is_ascii_digit()))
}

/// What keeps restored resources from replacing a live value.
pub async fn settle<E: From<Redrawn>>(
    resources: &[Resource],
    places: &[Place],
    read_live: impl AsyncFnOnce(Vec<ResourceId>) -> Result<Live, E>,
) -> Result<Settled, E> {
    let (by_link, mut fields) = (by_link(places), Vec::new());
    for (index, Resource { id, fields: own, .. }) in resources.iter().enumerate() {
        let Some(places) = by_link.get(&id.path()) else { continue };
        let all = texts(id, own);
        for (place, text) in places.iter().filter_map(|place| Some((place, all.get(&place.path)?.clone()))) {
            let pattern = place.holes_in(&text).and_then(|holes| Pattern::with_holes(&text, &holes));
            fields.push(Field { id: id.clone(), index, path: place.path.clone(), pattern, text });
        }
    }
    let live = read_live(unread(&fields, &Live::new())).await?;
    let (lives, mut observed) = (live_texts(&fields, &live), HashMap::new());
    record_observed(&mut observed, &fields, &lives);
    let kept = recognise(&fields, &lives)?;
    let edits = edits(&fields, &lives, &kept, true)?;
    let places = fields.iter().map(|field| Place::of(field, &kept)).collect();
    Ok(Settled { edits, observed, values: kept.into_values().collect(), places })
}
