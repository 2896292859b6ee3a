//! A generated value never replaces a live one.
//!
//! A chart that draws random values is rendered twice, the second time as a decoy in which every draw differs. That
//! shows which parts of which fields are generated. The live resources say what stands in those parts now, and the
//! chart is rendered again with its draws pinned to that, so that all that it derives from them follows.
//!
//! ```text
//! rendering + decoy ──▶ Field: "postgres://app:" Hole "@db" ──live text──▶ pins ──▶ rendering + decoy ──▶ …
//! ```
//!
//! A part that is no draw itself, such as a digest of one, is then replaced in the resources. What cannot be
//! recognised stops the action. Hosts that only print manifests see nothing live, and use [`printing`].

pub mod marks;
mod pattern;
mod pem;
pub mod printing;
pub mod recorded;
mod texts;

use std::collections::{BTreeMap, HashMap};

use aileron_manifest::resource::Resource;
use aileron_model::Object;
use aileron_model::link::ResourceId;
use aileron_protocol::chart::Pin;

use crate::failure::Failure;
use crate::secret_digests;
use pattern::{Draws, Hole, Pattern};
pub use texts::texts;

/// A name that is recognised leads to another resource, and that to its password. No chart goes much deeper.
const MOST_ROUNDS: usize = 5;

/// A rendered chart, read.
#[derive(Clone, Debug, Default)]
pub struct Rendering {
    /// Its resources.
    pub resources: Vec<Resource>,
    /// What each call of a random function gave.
    pub draws: Vec<String>,
}

/// Each resource that was asked for, as it is live and with a secret's data, or `None` if there is none.
pub type Live = HashMap<ResourceId, Option<Object>>;

/// A rendering, and the same with other random values.
#[derive(Debug)]
pub struct Pair {
    /// The one to use.
    pub real: Rendering,
    /// Every draw that is not pinned differs in it.
    pub decoy: Rendering,
}

/// Why the live values cannot be kept. It names no value.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Redrawn {
    #[error("a generated value would replace the live one in `{path}` of {resource}")]
    Field { resource: String, path: String },
    #[error("a generated value would replace the live one in `{path}` of {resource}, under another name")]
    Renamed { resource: String, path: String },
    #[error("a new key or certificate would not belong with the live one in `{path}` of {resource}")]
    Unrelated { resource: String, path: String },
    #[error(
        "the chart does not render with other random values, so it cannot be told which of its values are generated"
    )]
    Unchecked,
}

/// What was live in a generated field when its value was settled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ObservedField {
    path: String,
    live: Option<String>,
}

/// What is left to do once the draws are pinned.
#[derive(Debug, Default)]
pub struct Settled {
    /// Each field's text as it was rendered, and as it is to be.
    edits: Vec<(Field, String)>,
    /// For each resource that has generated fields.
    pub observed: HashMap<ResourceId, Vec<ObservedField>>,
    /// The generated parts, which are as secret as any password.
    pub values: Vec<String>,
    /// For the release's record.
    pub places: Vec<recorded::Place>,
}

/// A field that depends on a draw.
#[derive(Clone, Debug)]
struct Field {
    id: ResourceId,
    /// Of the resource in its rendering.
    index: usize,
    path: String,
    text: String,
    /// `None` if its generated parts cannot be told from the rest.
    pattern: Option<Pattern>,
}

impl Field {
    fn redrawn(&self) -> Redrawn {
        Redrawn::Field { resource: self.id.to_string(), path: self.path.clone() }
    }

    fn holes(&self) -> impl Iterator<Item = &Hole> {
        self.pattern.iter().flat_map(Pattern::holes)
    }
}

fn generated_fields(real: &Rendering, decoy: &Rendering) -> Vec<Field> {
    let (draws, mut fields) = (Draws::new(&real.draws, &decoy.draws), Vec::new());
    // A name may be drawn too.
    let by_id: HashMap<_, _> = decoy.resources.iter().map(|resource| (&resource.id, resource)).collect();
    for (index, resource) in real.resources.iter().enumerate() {
        let twin = by_id.get(&resource.id).copied().or(decoy.resources.get(index));
        let others = twin.map(|twin| texts(&twin.id, &twin.fields)).unwrap_or_default();
        for (path, text) in texts(&resource.id, &resource.fields) {
            let other = others.get(&path);
            if other != Some(&text) {
                let pattern = other.and_then(|other| Pattern::between(&text, other, &draws));
                fields.push(Field { id: resource.id.clone(), index, path, text, pattern });
            }
        }
    }
    fields
}

/// Whether the rendering names a resource by a draw.
pub fn draws_names(real: &Rendering, decoy: &Rendering) -> bool {
    !real.resources.iter().map(|resource| &resource.id).eq(decoy.resources.iter().map(|resource| &resource.id))
}

/// Renders a chart again until that replaces no live value. `first` has no pins. `render` takes the pins and whether it
/// is a decoy, and gives `None` if the chart does not render, or cannot be read, with those.
pub async fn settle<E: From<Redrawn>>(
    first: Rendering,
    mut render: impl AsyncFnMut(Vec<Option<Pin>>, bool) -> Option<Rendering>,
    mut read_live: impl AsyncFnMut(Vec<ResourceId>) -> Result<Live, E>,
) -> Result<(Pair, Settled), E> {
    let (mut pins, mut pinned_fields, mut live) = (Vec::<Option<Pin>>::new(), Vec::<Field>::new(), Live::new());
    let (mut observed, mut first_fields, mut places) = (HashMap::new(), Vec::new(), BTreeMap::new());
    for round in 0..MOST_ROUNDS {
        let real = if round == 0 { Some(first.clone()) } else { render(pins.clone(), false).await };
        let real = real.ok_or_else(|| blame_for_failure(&pinned_fields))?;
        let decoy = render(pins.clone(), true).await.ok_or_else(|| blame(&pinned_fields))?;
        let fields = generated_fields(&real, &decoy);
        if round == 0 {
            first_fields.clone_from(&fields);
        } else if !is_only_pins_changed(&real, &first, &first_fields, &pinned_fields, &pins) {
            return Err(blame(&pinned_fields).into());
        }
        let ids = unread(&fields, &live);
        if !ids.is_empty() {
            live.extend(read_live(ids).await?);
        }
        let lives = live_texts(&fields, &live);
        record_observed(&mut observed, &fields, &lives);

        let kept = recognise(&fields, &lives)?;
        // Once its draw is pinned, a field no longer differs from the decoy's.
        for field in &fields {
            places.entry((field.id.path(), field.path.clone())).or_insert_with(|| recorded::Place::of(field, &kept));
        }
        let is_pinned = |draw: usize| pins.get(draw).is_some_and(Option::is_some);
        let new_pins: Vec<(usize, &Hole, &String)> = kept
            .iter()
            .filter_map(|(hole, value)| Some((hole.draw.filter(|draw| !is_pinned(*draw))?, hole, value)))
            .collect();
        if new_pins.iter().all(|(_, hole, value)| hole.text == **value) {
            refuse_renamed(&real, &fields, &lives, &live)?;
            let mut values: Vec<String> = real.draws.iter().chain(kept.values()).cloned().collect();
            values.extend(fields.iter().flat_map(Field::holes).map(|hole| hole.text.clone()));
            let places = places.into_values().collect();
            let edits = edits(&fields, &lives, &kept, true)?;
            return Ok((Pair { real, decoy }, Settled { edits, observed, values, places }));
        }
        pins.resize(pins.len().max(real.draws.len()), None);
        for (draw, _, value) in new_pins {
            pins[draw] = Some(Pin::Value(value.clone()));
        }
        pinned_fields = fields.into_iter().filter(|field| field.holes().any(|hole| kept.contains_key(hole))).collect();
    }
    Err(blame(&pinned_fields).into())
}

/// A new value under one key, while another key goes whose live value is as long, is a password with a new name.
fn refuse_renamed(real: &Rendering, fields: &[Field], lives: &[Option<String>], live: &Live) -> Result<(), Redrawn> {
    let mut lives = lives.iter();
    for of_one in fields.chunk_by(|a, b| a.id == b.id) {
        let Field { id, index, .. } = &of_one[0];
        let new: Vec<&Field> =
            of_one.iter().zip(&mut lives).filter(|(_, live)| live.is_none()).map(|(field, _)| field).collect();
        let Some(Some(live)) = live.get(id).filter(|_| !new.is_empty()) else { continue };
        let wanted = texts(id, &real.resources[*index].fields);
        for (path, text) in texts(id, live).into_iter().filter(|(path, _)| !wanted.contains_key(path)) {
            let is_replacement = |field: &&Field| field.text.len() == text.len() && is_beside(&field.path, &path);
            if new.iter().any(is_replacement) && !wanted.values().any(|other| other.contains(&text)) {
                return Err(Redrawn::Renamed { resource: id.to_string(), path });
            }
        }
    }
    Ok(())
}

/// Whether both are keys of a secret's data, or both values of variables.
fn is_beside(one: &str, other: &str) -> bool {
    let is_variable = |path: &str| path.contains(".env[") && path.ends_with(".value");
    one.starts_with("data") && other.starts_with("data") || is_variable(one) && is_variable(other)
}

fn unread(fields: &[Field], live: &Live) -> Vec<ResourceId> {
    let mut ids: Vec<ResourceId> =
        fields.iter().map(|field| &field.id).filter(|id| !live.contains_key(id)).cloned().collect();
    ids.dedup();
    ids
}

fn record_observed(observed: &mut HashMap<ResourceId, Vec<ObservedField>>, fields: &[Field], lives: &[Option<String>]) {
    for (field, live) in fields.iter().zip(lives) {
        observed
            .entry(field.id.clone())
            .or_default()
            .push(ObservedField { path: field.path.clone(), live: live.clone() });
    }
}

fn blame(fields: &[Field]) -> Redrawn {
    fields.first().map_or(Redrawn::Unchecked, Field::redrawn)
}

/// The renderer refuses to print a new key or certificate that does not go with those that are pinned.
fn blame_for_failure(pinned: &[Field]) -> Redrawn {
    match pinned.iter().find(|field| field.holes().any(|hole| pem::is_block(&hole.text))) {
        Some(Field { id, path, .. }) => Redrawn::Unrelated { resource: id.to_string(), path: path.clone() },
        None => blame(pinned),
    }
}

/// Whether pinning changed the generated fields and nothing else. A live value is text, and may well be one that a
/// template without quotes turns into other YAML.
fn is_only_pins_changed(
    real: &Rendering,
    first: &Rendering,
    generated: &[Field],
    pinned: &[Field],
    pins: &[Option<Pin>],
) -> bool {
    let all_texts = |rendering: &Rendering| {
        Vec::from_iter(rendering.resources.iter().map(|resource| texts(&resource.id, &resource.fields)))
    };
    let (now, mut before) = (all_texts(real), all_texts(first));
    if now.len() != before.len() || now.iter().zip(&before).any(|(now, before)| now.len() != before.len()) {
        return false;
    }
    for field in generated {
        before[field.index].remove(&field.path);
    }
    let holds_its_pins = |field: &Field| {
        let draws =
            field.holes().filter_map(|hole| hole.draw).filter(|draw| pins.get(*draw).is_some_and(Option::is_some));
        let text = now[field.index].get(&field.path);
        draws.into_iter().all(|draw| text.zip(real.draws.get(draw)).is_some_and(|(text, value)| text.contains(value)))
    };
    let is_unchanged = |(now, before): (&BTreeMap<_, _>, &BTreeMap<_, _>)| {
        before.iter().all(|(path, text)| now.get(path) == Some(text))
    };
    now.iter().zip(&before).all(is_unchanged) && pinned.iter().all(holds_its_pins)
}

/// For each field, the live text if that is a value to keep.
fn live_texts(fields: &[Field], live: &Live) -> Vec<Option<String>> {
    let mut lives = Vec::new();
    for of_one in fields.chunk_by(|a, b| a.id == b.id) {
        let id = &of_one[0].id;
        let all = live.get(id).and_then(Option::as_ref).map(|live| texts(id, live)).unwrap_or_default();
        lives.extend(of_one.iter().map(|field| all.get(&field.path).filter(|text| !text.is_empty()).cloned()));
    }
    lives
}

/// The live value of each generated part that can be recognised. One part cannot stand for two values.
fn recognise(fields: &[Field], lives: &[Option<String>]) -> Result<BTreeMap<Hole, String>, Redrawn> {
    let mut kept = BTreeMap::new();
    for (field, live) in fields.iter().zip(lives) {
        let (Some(pattern), Some(live)) = (&field.pattern, live) else { continue };
        for (hole, value) in pattern.holes().zip(pattern.recognise(live)) {
            let Some(value) = value else { continue };
            if kept.insert(hole.clone(), value.to_owned()).is_some_and(|other| other != value) {
                return Err(field.redrawn());
            }
        }
    }
    Ok(kept)
}

/// Puts the live values into the parts that could not be pinned. `are_derived` says that those are not draws themselves.
fn edits(
    fields: &[Field],
    lives: &[Option<String>],
    kept: &BTreeMap<Hole, String>,
    are_derived: bool,
) -> Result<Vec<(Field, String)>, Redrawn> {
    let (mut edits, mut has_new_value) = (Vec::new(), false);
    for (field, live) in fields.iter().zip(lives) {
        let text = field.pattern.as_ref().map_or(field.text.clone(), |pattern| pattern.fill(|hole| kept.get(hole)));
        let is_whole = field.pattern.is_some() && field.holes().all(|hole| kept.contains_key(hole));
        // With a stored seed, a part that was not recognised may have drawn what is live in another.
        let blank = String::new();
        let known =
            field.pattern.as_ref().map_or(text.clone(), |pattern| pattern.fill(|hole| kept.get(hole).or(Some(&blank))));
        if !is_whole && live.as_ref().is_some_and(|live| *live != text && pattern::loses_a_word(live, &known)) {
            return Err(field.redrawn());
        }
        has_new_value |= !is_whole && live.as_ref() != Some(&text);
        if text != field.text {
            edits.push((field.clone(), text));
        }
    }
    // The new value may come from the same draw as one that was kept, and the two would no longer agree.
    match edits.first() {
        Some((field, _)) if has_new_value && are_derived => Err(field.redrawn()),
        _ => Ok(edits),
    }
}

impl Settled {
    /// The fields whose live values are put in the place of others, in words.
    pub fn kept(&self) -> Vec<String> {
        self.edits.iter().map(|(field, _)| format!("`{}` of {}", field.path, field.id)).collect()
    }

    /// Puts the live values into the resources that were read from the rendering, after any plugins.
    pub fn apply(&self, resources: &mut [Resource]) -> Result<(), Redrawn> {
        let mut by_id: HashMap<_, _> =
            resources.iter_mut().map(|resource| (&resource.id, &mut resource.fields)).collect();
        for (field, text) in &self.edits {
            let Some(fields) = by_id.get_mut(&field.id) else { return Err(field.redrawn()) };
            if !texts::replace(&field.id, fields, &field.path, &field.text, text) {
                return Err(field.redrawn());
            }
        }
        if !self.edits.is_empty() {
            secret_digests::restamp(resources);
        }
        Ok(())
    }
}

/// Refuses a write over a generated field that someone has filled since its value was settled.
pub(crate) fn confirm(
    observed: &[ObservedField],
    id: &ResourceId,
    body: &Object,
    live: &Object,
) -> Result<(), Failure> {
    if observed.is_empty() {
        return Ok(());
    }
    let (wanted, now) = (texts(id, body), texts(id, live));
    for ObservedField { path, live: then } in observed {
        let now = now.get(path).filter(|text| !text.is_empty());
        if now.is_some() && now != then.as_ref() && now != wanted.get(path) {
            return Err(Failure::Redrawn(path.clone()));
        }
    }
    Ok(())
}
