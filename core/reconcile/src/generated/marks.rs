//! Generated values in manifests that are printed for something else to apply.
//!
//! Such a host sees nothing live. So it draws each value from a stable seed and the place that the value goes to, which
//! no edit to a template changes, and marks that place. Whatever writes the manifest then keeps what is live there.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use aileron_manifest::resource::{Resource, object_at};
use aileron_manifest::tags::{self, DirectiveError, GENERATED, REGENERATE};
use aileron_model::Object;
use aileron_model::link::ResourceId;
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::pattern::{Hole, Pattern};
use super::pem::{is_certificate, is_reissue};
use super::recorded::{self, Place};
use super::{Field, Pin, Redrawn, Rendering, edits, generated_fields, recognise, texts};
use crate::failure::Failure;

const VERSION: u32 = 1;

/// The value of the tag. It is a stored format.
#[derive(Serialize, Deserialize)]
struct Marks {
    version: u32,
    fields: BTreeMap<String, Mark>,
}

#[derive(Serialize, Deserialize)]
struct Mark {
    /// The start and end of each generated part, in bytes. There are none if they cannot be told from the rest.
    at: Vec<(usize, usize)>,
    /// Another resource may have the same value, or one derived from it, and would not follow if this kept a live one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    shared: bool,
    /// It is shared, and has a certificate that the seed gives with other dates on every run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    redated: bool,
}

/// For each draw, a seed that depends only on `seed` and on the first place that it goes to.
pub(crate) fn pins(real: &Rendering, decoy: &Rendering, seed: &[u8]) -> Vec<Option<Pin>> {
    let mut fields = generated_fields(real, decoy);
    // A secret's key is the likeliest to stay, and a URL that holds it to come and go.
    let is_part = |field: &Field| field.holes().all(|hole| hole.text != field.text);
    fields.sort_by_cached_key(|field| {
        (!field.id.kind.has_secret_data, is_part(field), field.id.path(), field.path.clone())
    });
    let mut pins = vec![None; real.draws.len()];
    for field in &fields {
        for (number, draw) in field.holes().enumerate().filter_map(|(number, hole)| Some((number, hole.draw?))) {
            let regenerated = tags::get(&real.resources[field.index].fields, REGENERATE);
            let place = json!([field.id.path(), field.path, number, regenerated]).to_string();
            pins[draw].get_or_insert_with(|| {
                Pin::Seed(Sha256::new_with_prefix(seed).chain_update(place).finalize().to_vec())
            });
        }
    }
    pins
}

/// Tags those of `resources` that hold a generated value of this rendering. Plugins may have changed them since.
pub fn mark(resources: &mut [Resource], real: &Rendering, decoy: &Rendering) {
    let fields = generated_fields(real, decoy);
    let mut holders: HashMap<_, HashSet<&ResourceId>> = HashMap::new();
    for (hole, id) in fields.iter().flat_map(|field| field.holes().map(|hole| (hole, &field.id))) {
        holders.entry(hole).or_default().insert(id);
    }
    // Nothing shows which draw a derived value comes from.
    let has_derived =
        fields.iter().any(|field| field.pattern.is_none() || field.holes().any(|hole| hole.draw.is_none()));
    let may_be_related = has_derived && fields.len() > 1;
    let by_id: HashMap<_, _> = fields.chunk_by(|a, b| a.id == b.id).map(|of_one| (&of_one[0].id, of_one)).collect();
    for resource in resources {
        let Some(own) = by_id.get(&resource.id) else { continue };
        let (now, mut marks) = (texts(&resource.id, &resource.fields), BTreeMap::new());
        for field in *own {
            let Some(text) = now.get(&field.path) else { continue };
            let shared = may_be_related || field.holes().any(|hole| holders[hole].len() > 1);
            let redated = shared && field.holes().any(|hole| is_certificate(&hole.text));
            marks.insert(field.path.clone(), Mark { at: places(field, text).unwrap_or_default(), shared, redated });
        }
        write(resource, marks, "");
    }
}

/// Tags a Release's resources, whose values were settled already. Something else may create one before its object
/// syncs. The object then stalls until the Release has taken in the live value, so every mark counts as shared.
pub fn mark_settled(resources: &mut [Resource], places: &[Place], regeneration: &str) {
    let by_link = recorded::by_link(places);
    for resource in resources {
        let Some(places) = by_link.get(&resource.id.path()) else { continue };
        let now = texts(&resource.id, &resource.fields);
        let mark = |place: &Place| {
            let holes = place.holes_in(now.get(&place.path)?)?;
            Some((
                place.path.clone(),
                Mark { at: holes.iter().map(|hole| (hole.start, hole.end)).collect(), shared: true, redated: false },
            ))
        };
        write(resource, places.iter().filter_map(mark).collect(), regeneration);
    }
}

fn write(resource: &mut Resource, fields: BTreeMap<String, Mark>, regeneration: &str) {
    if fields.is_empty() {
        return;
    }
    let Some(own) = object_at(&mut resource.fields, "tags") else { return };
    own.insert(GENERATED.to_owned(), json!(Marks { version: VERSION, fields }).to_string().into());
    if !regeneration.is_empty() {
        own.insert(REGENERATE.to_owned(), regeneration.into());
    }
}

/// Tags what another tool may have drawn, in a chart that we never saw. A value that was given looks the same, so the
/// live one can be neither kept nor replaced in silence: as a shared mark, a difference stops the write.
pub fn mark_suspected(resources: &mut [Resource]) {
    let is_marked = |resource: &&Resource| tags::get(&resource.fields, GENERATED).is_some();
    let marked: HashSet<String> = resources.iter().filter(is_marked).map(|resource| resource.id.path()).collect();
    let mut places = recorded::guess(resources, "");
    places.retain(|place| !marked.contains(&place.link));
    mark_settled(resources, &places, "");
}

fn places(field: &Field, text: &str) -> Option<Vec<(usize, usize)>> {
    let pattern = field.pattern.as_ref()?;
    let place = |(hole, found): (&Hole, Option<&str>)| {
        let start = found.filter(|found| *found == hole.text)?.as_ptr().addr() - text.as_ptr().addr();
        Some((start, start + hole.text.len()))
    };
    pattern.holes().zip(pattern.recognise(text)).map(place).collect()
}

/// The marks of a manifest, if it has any.
fn read(fields: &Object) -> Result<Option<Marks>, DirectiveError> {
    let Some(tag) = tags::get(fields, GENERATED) else { return Ok(None) };
    let marks = tag.as_str().and_then(|text| serde_json::from_str::<Marks>(text).ok());
    let expected = "as this version of Aileron prints it";
    let refuse = || DirectiveError::BadValue { key: GENERATED, value: tag.to_string(), expected };
    marks.filter(|marks| marks.version == VERSION).map(Some).ok_or_else(refuse)
}

/// Gives the marked parts of `body` their live values.
pub(crate) fn keep_marked(id: &ResourceId, body: &mut Object, live: &Object) -> Result<(), Failure> {
    let Some(marks) = read(body)? else { return Ok(()) };
    let (wanted, live) = (texts(id, body), texts(id, live));
    let (mut fields, mut lives) = (Vec::new(), Vec::new());
    for (path, mark) in &marks.fields {
        let Some(text) = wanted.get(path) else { continue };
        let holes: Vec<Range<usize>> = mark.at.iter().map(|(start, end)| *start..*end).collect();
        let pattern = Pattern::with_holes(text, &holes);
        fields.push(Field { id: id.clone(), index: 0, path: path.clone(), text: text.clone(), pattern });
        lives.push(live.get(path).filter(|text| !text.is_empty()).cloned());
    }
    let refuse = |redrawn| match redrawn {
        Redrawn::Field { path, .. } | Redrawn::Renamed { path, .. } | Redrawn::Unrelated { path, .. } => {
            Failure::Redrawn(path)
        }
        Redrawn::Unchecked => Failure::Redrawn(String::new()),
    };
    let kept = recognise(&fields, &lives).map_err(refuse)?;
    for (field, text) in edits(&fields, &lives, &kept, false).map_err(refuse)? {
        let Mark { shared, redated, .. } = marks.fields[&field.path];
        let is_as_good =
            |hole: &Hole| kept.get(hole).is_some_and(|live| *live == hole.text || is_reissue(live, &hole.text));
        let must_follow = shared && !(redated && field.holes().all(is_as_good));
        if must_follow || !texts::replace(id, body, &field.path, &field.text, &text) {
            return Err(Failure::Redrawn(field.path));
        }
    }
    Ok(())
}
