//! Laying partial manifests over whole ones: maps merge, lists merge by their key, and null removes.

use std::collections::{BTreeMap, HashMap, HashSet};

use aileron_model::schema::Field;
use aileron_protocol::Problem;

use crate::tree::{Entry, Tree, Value};

/// As in kustomize, for what null cannot say.
const PATCH: &str = "$patch";
/// An overlay says with these which resource it is for, in whichever form.
const IDENTITY: [&str; 3] = ["apiVersion", "kind", "name"];

/// An environment's overlays, in their order.
#[derive(Clone, Debug, Default)]
pub struct Overlays(BTreeMap<Key, Vec<Tree>>);

/// A manifest's kind and name.
pub type Key = (String, String);

#[derive(PartialEq, Eq)]
enum Patch {
    Merge,
    Replace,
    Delete,
}

/// `None` if it lacks either.
pub fn key(manifest: &Tree) -> Option<Key> {
    let kind = manifest.kind().map(|kind| kind.name).or(manifest.text_at("kind"))?;
    Some((kind.to_owned(), manifest.name()?.text()?.to_owned()))
}

impl Overlays {
    /// It goes over those that were added before.
    pub fn add(&mut self, key: Key, overlay: Tree) {
        self.0.entry(key).or_default().push(overlay);
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Gives whether any overlay was for one of the manifests.
    pub fn apply(&self, manifests: &mut Vec<Tree>) -> Result<bool, Problem> {
        let mut has_match = false;
        for manifest in std::mem::take(manifests) {
            let overlays = key(&manifest).and_then(|key| self.0.get(&key)).map_or(&[][..], Vec::as_slice);
            has_match |= !overlays.is_empty();
            let mut merged = Some(manifest);
            for overlay in overlays {
                merged = merge_manifest(merged, overlay)?;
            }
            manifests.extend(merged);
        }
        Ok(has_match)
    }

    /// The manifests of the overlays that are for none of these, in the order written.
    pub fn new_manifests(&self, existing: &HashSet<Key>) -> Result<Vec<Tree>, Problem> {
        let mut manifests = Vec::new();
        let mut new: Vec<(&Key, &Vec<Tree>)> = self.0.iter().filter(|(key, _)| !existing.contains(*key)).collect();
        new.sort_by_key(|(_, overlays)| overlays.first().map(|first| (&first.place.file, first.place.position)));
        for ((kind, name), overlays) in new {
            let mut merged = None;
            for overlay in overlays {
                if merged.is_none() && overlay.get(PATCH).is_some() {
                    return Err(overlay
                        .place
                        .error(format_args!("the sources have no {kind} {name} for this `$patch`")));
                }
                merged = merge_manifest(merged, overlay)?;
            }
            manifests.extend(merged);
        }
        Ok(manifests)
    }
}

fn merge_manifest(base: Option<Tree>, overlay: &Tree) -> Result<Option<Tree>, Problem> {
    let (mut partial, field) = (overlay.clone(), overlay.schema());
    if let (Some(base), Value::Map(entries), Patch::Merge) = (&base, &mut partial.value, patch(overlay)?) {
        let is_same_form = base.get("apiVersion").is_some() == overlay.get("apiVersion").is_some();
        // One form has a secret's data in base64, and the other does not.
        if !is_same_form && overlay.kind().is_some_and(|kind| kind.has_secret_data) {
            return Err(overlay.place.error("write this secret in the same form as the one that it is laid over"));
        }
        if !is_same_form && overlay.get("metadata").is_some_and(|metadata| metadata.entries().len() > 1) {
            return Err(overlay.place.error("the manifest that this is laid over has no `metadata`; use its form"));
        }
        entries.retain(|entry| !IDENTITY.contains(&entry.key.as_str()) && (is_same_form || entry.key != "metadata"));
    }
    merge(base, &partial, field)
}

fn patch(overlay: &Tree) -> Result<Patch, Problem> {
    let Some(patch) = overlay.get(PATCH) else { return Ok(Patch::Merge) };
    match patch.text() {
        Some("delete") => Ok(Patch::Delete),
        Some("replace") => Ok(Patch::Replace),
        _ => Err(patch.place.error("`$patch` is `delete` or `replace`")),
    }
}

/// `None` if the overlay removes it.
fn merge(base: Option<Tree>, overlay: &Tree, field: &Field) -> Result<Option<Tree>, Problem> {
    let how = patch(overlay)?;
    if overlay.is_null() || how == Patch::Delete {
        return Ok(None);
    }
    let (place, own) = base.filter(|_| how == Patch::Merge).map(|base| (base.place, base.value)).unzip();
    let value = match (own, &overlay.value) {
        (Some(Value::Map(own)), Value::Map(entries)) => Value::Map(merge_maps(own, entries, field)?),
        (Some(Value::List(own)), Value::List(items)) if field.key.is_some() && !items.is_empty() => {
            Value::List(merge_lists(own, items, field)?)
        }
        (_, new) => {
            // What is new may remove what a base does not have, which leaves nothing behind.
            let value = match new {
                Value::Map(entries) => Value::Map(merge_maps(Vec::new(), entries, field)?),
                Value::List(items) if field.key.is_some() => Value::List(merge_lists(Vec::new(), items, field)?),
                other => other.clone(),
            };
            return Ok(Some(Tree { place: overlay.place.clone(), value }));
        }
    };
    Ok(Some(Tree { place: place.unwrap_or_default(), value }))
}

fn merge_maps(base: Vec<Entry>, overlay: &[Entry], field: &Field) -> Result<Vec<Entry>, Problem> {
    let index_of: HashMap<String, usize> = base.iter().map(|entry| entry.key.clone()).zip(0..).collect();
    let mut merged: Vec<Option<Entry>> = base.into_iter().map(Some).collect();
    for entry in overlay.iter().filter(|entry| entry.key != PATCH) {
        let index = index_of.get(&entry.key).copied();
        let (place, own) = index.and_then(|index| merged[index].take()).map(|own| (own.place, own.tree)).unzip();
        let place = place.filter(|_| entry.tree.text().is_none()).unwrap_or(entry.place.clone());
        let tree = merge(own, &entry.tree, field.known(&entry.key).unwrap_or(Field::any()))?;
        put(&mut merged, index, tree.map(|tree| Entry { key: entry.key.clone(), place, tree }));
    }
    Ok(merged.into_iter().flatten().collect())
}

fn merge_lists(base: Vec<Tree>, overlay: &[Tree], field: &Field) -> Result<Vec<Tree>, Problem> {
    let name = field.key.unwrap_or_default();
    // `//location/x` and `/org/o/location/x` are one key.
    let key_of = |item: &Tree| {
        let text = item.text_at(name)?;
        Some(
            text.strip_prefix("/org/")
                .and_then(|rest| rest.split_once('/'))
                .map_or(text.to_owned(), |(_, rest)| format!("//{rest}")),
        )
    };
    let mut index_of: HashMap<String, usize> =
        base.iter().enumerate().filter_map(|(index, item)| Some((key_of(item)?, index))).collect();
    let mut merged: Vec<Option<Tree>> = base.into_iter().map(Some).collect();
    for item in overlay {
        let missing = || item.place.error(format_args!("this list is merged by `{name}`, so each item needs one"));
        let key = key_of(item).ok_or_else(missing)?;
        let index = index_of.get(&key).copied();
        index_of.entry(key).or_insert(merged.len());
        let own = index.and_then(|index| merged[index].take());
        let unsets_variable = item.entries().iter().any(|entry| entry.key == "value" && entry.tree.is_null());
        if own.is_none() && (unsets_variable || patch(item)? == Patch::Delete) {
            return Err(item
                .place
                .error(format_args!("the list that this is laid over has no item of this `{name}` to remove")));
        }
        put(&mut merged, index, if unsets_variable { None } else { merge(own, item, field.item())? });
    }
    Ok(merged.into_iter().flatten().collect())
}

fn put<T>(slots: &mut Vec<Option<T>>, index: Option<usize>, value: Option<T>) {
    match index {
        Some(index) => slots[index] = value,
        None => slots.push(value),
    }
}
