//! Which values stay out of an export or a program.

use std::collections::HashSet;

use aileron_manifest::redact::{self, MASK, Reason, Secrets, label_of_entry, label_of_item};
use aileron_manifest::resource::Resource;
use aileron_model::Object;
use aileron_model::path::{FieldPath, Step};
use aileron_model::schema::{Field, Format, Shape};
use serde_json::Value;

use super::{Output, random};

/// The secrets of all that is written.
pub(super) struct Withholder {
    all: Secrets,
    /// Only these count in a link or a name, which a weak password may equal by chance.
    marked: Secrets,
    /// Where the live secrets were not read, the texts that look as if they held one.
    suspects: HashSet<String>,
}

impl Withholder {
    pub fn new(resources: &[Resource], output: &Output) -> Withholder {
        let (mut all, mut marked, mut suspects) = (Secrets::default(), Secrets::default(), HashSet::new());
        for resource in resources {
            let found = redact::find(resource.id.kind, &resource.fields);
            for secret in found.iter().filter(|secret| secret.reason == Reason::Marked) {
                marked.add_text(&secret.text);
            }
            all.extend(found);
            if output.is_live && !output.reveal {
                random::collect(&resource.fields, false, &mut suspects);
            }
        }
        Withholder { all, marked, suspects }
    }

    /// For a text or a number.
    fn is_secret(&self, value: &Value, field: &Field, label: &str) -> bool {
        let Some(text) = spelling(value) else { return false };
        let is_name = matches!(field.shape, Shape::Text(Format::Link(_) | Format::Name(_) | Format::Image))
            || field.name == "name"
            || field.allowed.contains(&text.as_str())
            || text.starts_with("cpln://");
        if is_name {
            self.marked.are_in(label, &text)
        } else {
            self.suspects.contains(&text) || self.all.are_in(label, &text)
        }
    }

    /// Adds each text that holds a secret, outside the fields that are secret as a whole.
    pub fn collect(&self, value: &Value, field: &Field, label: &str, texts: &mut HashSet<String>) {
        match value {
            _ if field.sensitive => {}
            Value::Object(entries) => {
                for (key, child) in entries {
                    self.collect(child, field.child(key, entries), label_of_entry(key, entries, field), texts);
                }
            }
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.collect(item, field.item(), label_of_item(index, items), texts);
                }
            }
            _ if self.is_secret(value, field, label) => texts.extend(spelling(value)),
            _ => {}
        }
    }

    /// Takes every secret out, and gives the fields that must be left as they are live for those to survive.
    pub fn strip(&self, fields: &mut Object, schema: &Field) -> Vec<String> {
        let mut withheld = Vec::new();
        self.strip_object(fields, schema, &mut FieldPath::default(), &mut withheld);
        withheld
    }

    fn strip_object(&self, object: &mut Object, schema: &Field, at: &mut FieldPath, withheld: &mut Vec<String>) {
        let siblings = object.clone();
        object.retain(|key, value| {
            let field = schema.child(key, &siblings);
            at.0.push(Step::Field(key.clone()));
            let stays = self.strip_value(value, field, label_of_entry(key, &siblings, schema), at, withheld);
            if !stays {
                withheld.push(at.to_string());
            }
            at.0.pop();
            // Lint would refuse the manifest without it.
            let may_be_required =
                field.required || schema.one || !field.required_when.is_empty() || !field.only_when.is_empty();
            if !stays && may_be_required && !field.sensitive && value.is_string() {
                *value = MASK.into();
                return true;
            }
            // An ignored field must be known, or else be in the manifest.
            if !stays && schema.known(key).is_none() {
                *value = Value::Null;
                return true;
            }
            stays
        });
    }

    /// Whether any of it may stay.
    fn strip_value(
        &self,
        value: &mut Value,
        field: &Field,
        label: &str,
        at: &mut FieldPath,
        withheld: &mut Vec<String>,
    ) -> bool {
        match value {
            _ if field.sensitive => false,
            Value::Object(inner) => {
                self.strip_object(inner, field, at, withheld);
                true
            }
            Value::Array(items) if items.iter().all(Value::is_object) => {
                self.strip_items(items, field, at, withheld);
                true
            }
            // The arguments that would be left are another command.
            Value::Array(_) => {
                let mut texts = HashSet::new();
                self.collect(value, field, label, &mut texts);
                texts.is_empty()
            }
            _ => !self.is_secret(value, field, label),
        }
    }

    fn strip_items(&self, items: &mut [Value], list: &Field, at: &mut FieldPath, withheld: &mut Vec<String>) {
        let (first, mut keys, mut has_keys) = (withheld.len(), HashSet::new(), true);
        for item in items {
            let key = list.key_of(item);
            at.0.push(Step::Item(key.clone().unwrap_or_default()));
            self.strip_value(item, list.item(), "", at, withheld);
            at.0.pop();
            has_keys &= key == list.key_of(item) && key.is_some_and(|key| keys.insert(key));
        }
        // By its position, a password would pass to another host as soon as the list is edited.
        if !has_keys && withheld.len() > first {
            withheld.splice(first.., [at.to_string()]);
        }
    }
}

fn spelling(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned).or_else(|| Some(value.as_number()?.to_string()))
}
