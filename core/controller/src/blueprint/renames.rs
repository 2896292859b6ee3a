//! Fields of an instance that have had another name.
//!
//! The CRD keeps each old name beside the new one. So the API server prunes nothing, no instance is rewritten, and no
//! conversion webhook has to be up for one to be read or deleted.

use aileron_manifest::json::list;
use aileron_model::Object;
use serde::Deserialize;
use serde_json::{Value, json};

use super::instance_schema::{Cause, Misfit, field_at, value_at};

#[derive(Debug, Default, PartialEq, Deserialize)]
pub(crate) struct Renames(Vec<Rename>);

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Rename {
    from: String,
    to: String,
}

/// The keys that lead to a field's object, and its own key.
fn split(path: &str) -> (Vec<&str>, &str) {
    let mut keys: Vec<&str> = path.split('.').collect();
    let last = keys.pop().unwrap_or_default();
    (keys, last)
}

/// Where both are set, `to` stays.
fn rename(spec: &mut Value, from: &str, to: &str) {
    let ((parents, old), (_, new)) = (split(from), split(to));
    let parent = parents.into_iter().try_fold(spec, |value, key| value.get_mut(key)).and_then(Value::as_object_mut);
    if let Some(parent) = parent
        && let Some(value) = parent.shift_remove(old)
    {
        parent.entry(new).or_insert(value);
    }
}

impl Renames {
    pub fn check(&self, schema: &Value) -> Result<(), String> {
        for (index, Rename { from, to }) in self.0.iter().enumerate() {
            let cause = if field_at(schema, to).is_none() {
                format!("the schema has no field `{to}`; `to` is the name that the field has now")
            } else if field_at(schema, from).is_some() {
                format!("the schema still has `{from}`; remove it there")
            } else if split(from).0 != split(to).0 || split(from).1.is_empty() {
                format!("`{from}` and `{to}` must be fields of the same object")
            } else if self.0[..index].iter().any(|earlier| earlier.from == *from) {
                format!("`{from}` is renamed twice")
            } else {
                continue;
            };
            return Err(format!("spec.renames[{index}]: {cause}"));
        }
        Ok(())
    }

    /// Inner fields come first, since a path has the new names of the objects around its field.
    fn innermost_first(&self) -> Vec<&Rename> {
        let mut all: Vec<&Rename> = self.0.iter().collect();
        all.sort_by_key(|rename| std::cmp::Reverse(rename.to.matches('.').count()));
        all
    }

    pub fn with_old_names(&self, mut schema: Value) -> Value {
        for Rename { from, to } in self.innermost_first() {
            let ((parents, old), (_, new)) = (split(from), split(to));
            let parent = parents.iter().try_fold(&mut schema, |schema, key| schema.get_mut("properties")?.get_mut(key));
            if let Some(Value::Object(parent)) = parent {
                let names = self.0.iter().filter(|other| other.to == *to).map(|other| split(&other.from).1);
                add_old_name(parent, old, new, names.chain([new]).collect());
            }
        }
        schema
    }

    pub fn to_new_names(&self, mut spec: Value) -> Value {
        for depth in 0..self.innermost_first().first().map_or(0, |deepest| deepest.to.split('.').count()) {
            for Rename { from, to } in self.0.iter().filter(|rename| rename.to.matches('.').count() == depth) {
                rename(&mut spec, from, to);
            }
        }
        spec
    }

    /// From the new names to those that an earlier schema has.
    pub fn to_names_of(&self, schema: &Value, mut spec: Value) -> Value {
        let now = self.to_new_schema(schema.clone());
        for Rename { from, to } in self.innermost_first() {
            let ((parents, old), (_, new)) = (split(from), split(to));
            let parent = parents.iter().try_fold(&now, |schema, key| schema["properties"].get(key));
            if parent.is_some_and(|parent| parent["properties"][new][WAS] == old) {
                rename(&mut spec, to, from);
            }
        }
        spec
    }

    /// An earlier schema's fields under their new names, each with its old one in [`WAS`].
    fn to_new_schema(&self, mut schema: Value) -> Value {
        for Rename { from, to } in self.innermost_first().into_iter().rev() {
            let ((parents, old), (_, new)) = (split(from), split(to));
            let parent = parents.iter().try_fold(&mut schema, |schema, key| schema.get_mut("properties")?.get_mut(key));
            if let Some(Value::Object(fields)) = parent.and_then(|parent| parent.get_mut("properties"))
                && !fields.contains_key(new)
                && let Some(Value::Object(mut field)) = fields.shift_remove(old)
            {
                field.insert(WAS.to_owned(), old.into());
                fields.insert(new.to_owned(), field.into());
            }
        }
        schema
    }

    /// A field of `schema` whose old name these have forgotten, though `earlier` knew it.
    pub fn forgotten<'a>(&self, earlier: &'a Renames, schema: &Value) -> Option<&'a str> {
        let is_forgotten = |rename: &&Rename| !self.0.contains(rename) && field_at(schema, &rename.to).is_some();
        earlier.0.iter().find(is_forgotten).map(|rename| &*rename.to)
    }

    /// The old names whose values are passed over, because the new name has another.
    pub fn shadowed(&self, spec: &Value) -> Vec<Misfit> {
        let differs = |Rename { from, to }: &&Rename| {
            value_at(spec, from).zip(value_at(spec, to)).is_some_and(|(old, new)| old != new)
        };
        let misfit = |rename: &Rename| Misfit { path: format!("spec.{}", rename.from), cause: Cause::Shadowed };
        self.0.iter().filter(differs).map(misfit).collect()
    }
}

const WAS: &str = "was";

/// `names` are all that the field goes by.
fn add_old_name(parent: &mut Object, old: &str, new: &str, names: Vec<&str>) {
    let Some(Value::Object(fields)) = parent.get_mut("properties") else { return };
    let Some(Value::Object(field)) = fields.get_mut(new) else { return };
    // The API server would set the default beside the old name, and so hide that one's value.
    let has_default = field.shift_remove("default").is_some();
    let mut copy = field.clone();
    copy.insert("description".to_owned(), format!("The old name of `{new}`, which wins if both are set.").into());
    fields.insert(old.to_owned(), copy.into());

    let mut required = parent.get("required").map(list).unwrap_or_default().to_vec();
    let Some(index) = required.iter().position(|key| key == new) else { return };
    required.remove(index);
    if required.is_empty() {
        parent.shift_remove("required");
    } else {
        parent.insert("required".to_owned(), required.into());
    }
    if !has_default && let Value::Array(rules) = parent.entry("allOf").or_insert(json!([])) {
        rules.push(json!({"anyOf": Vec::from_iter(names.into_iter().rev().map(|name| json!({"required": [name]})))}));
    }
}
