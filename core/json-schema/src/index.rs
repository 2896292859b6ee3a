//! Checking a schema itself, and finding where its references lead.

use std::collections::{HashMap, HashSet};

use aileron_regex::Regex;
use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};

use crate::keywords::{Draft, Shape, Step, shape};
use crate::{Path, SchemaError, entries, uri};

/// Where Helm takes a schema to be, so that it may refer to itself by that name.
const ADDRESS: &str = "file:///values.schema.json";
static ANYTHING: Value = Value::Bool(true);

/// Tells one value of a document from an equal one elsewhere in it.
pub type Identity = *const Value;

/// A schema, and the index of the resource that it is in.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub schema: &'a Value,
    pub resource: usize,
}

#[derive(Clone, Copy)]
pub enum Target<'a> {
    Part(Part<'a>),
    /// The value must itself be a schema.
    Metaschema(Draft),
}

/// The whole schema, or a part of it that has an address of its own.
pub struct Resource<'a> {
    address: String,
    pub root: &'a Value,
    pub draft: Draft,
    anchors: HashMap<&'a str, &'a Value>,
    pub dynamic_anchors: HashMap<&'a str, &'a Value>,
}

#[derive(Default)]
pub struct Index<'a> {
    pub resources: Vec<Resource<'a>>,
    by_address: HashMap<String, usize>,
    by_root: HashMap<Identity, usize>,
    /// The schemas that have been checked.
    known: HashSet<Identity>,
    /// By the value of `$ref` and its kin.
    pub targets: HashMap<Identity, Target<'a>>,
    pub patterns: HashMap<&'a str, Regex>,
    /// It has `unevaluatedProperties` or `unevaluatedItems`.
    pub needs_evaluated: bool,
    /// Where a reference leads may depend on the way that led to it.
    pub is_dynamic: bool,
}

impl<'a> Index<'a> {
    pub fn of(schema: &'a Value) -> Result<Index<'a>, SchemaError> {
        let mut index = Index::unlinked(schema, Draft::V2020)?;
        index.link()?;
        Ok(index)
    }

    /// `draft` holds unless the schema names another.
    pub fn unlinked(schema: &'a Value, draft: Draft) -> Result<Index<'a>, SchemaError> {
        let (mut index, draft) = (Index::default(), draft_of(schema, draft)?);
        let address = id_of(schema, draft).map_or(ADDRESS.to_owned(), |id| uri::resolve(ADDRESS, id));
        index.add_resource(address, schema, draft)?;
        index.by_address.entry(ADDRESS.to_owned()).or_insert(0);
        index.add(Part { schema, resource: 0 }, Path::Root)?;
        Ok(index)
    }

    /// `schema` stands in `parent`.
    pub fn part(&self, parent: Part<'a>, schema: &'a Value) -> Part<'a> {
        let own = if self.resources.len() > 1 { self.by_root.get(&Identity::from(schema)) } else { None };
        Part { schema, resource: own.copied().unwrap_or(parent.resource) }
    }

    /// The keywords of a part that count. Before 2019, `$ref` silences the others.
    pub fn keywords(&self, part: Part<'a>) -> impl Iterator<Item = (&'a str, Shape, &'a Value)> + use<'a> {
        let draft = self.resources[part.resource].draft;
        let is_only_ref = draft < Draft::V2019 && part.schema.get("$ref").is_some();
        let counted = entries(part.schema).filter(move |(keyword, _)| !is_only_ref || *keyword == "$ref");
        counted.filter_map(move |(keyword, value)| Some((keyword.as_str(), shape(draft, keyword)?, value)))
    }

    fn add_resource(&mut self, address: String, root: &'a Value, draft: Draft) -> Result<usize, SchemaError> {
        let index = self.resources.len();
        if self.by_address.insert(address.clone(), index).is_some() {
            return Err(SchemaError::Duplicate(address));
        }
        self.by_root.insert(root, index);
        self.resources.push(Resource {
            address,
            root,
            draft,
            anchors: HashMap::new(),
            dynamic_anchors: HashMap::new(),
        });
        Ok(index)
    }

    /// Checks a part and all within it, and notes their names and patterns.
    fn add(&mut self, Part { schema, mut resource }: Part<'a>, path: Path) -> Result<(), SchemaError> {
        let malformed = |path: Path, wanted| SchemaError::Malformed { place: format!("#{}", path.joined('/')), wanted };
        let mut draft = self.resources[resource].draft;
        let keywords = match schema {
            _ if !self.known.insert(schema) => return Ok(()),
            Value::Bool(_) if draft > Draft::V4 => return Ok(()),
            Value::Object(keywords) => keywords,
            _ => return Err(malformed(path, "a schema")),
        };
        let own_draft = draft_of(schema, draft).unwrap_or(draft);
        if let Some(id) = id_of(schema, own_draft).filter(|_| !self.by_root.contains_key(&Identity::from(schema))) {
            draft = draft_of(schema, draft)?;
            resource = self.add_resource(uri::resolve(&self.resources[resource].address, id), schema, draft)?;
        }
        for (keyword, value) in keywords {
            let Some(shape) = shape(draft, keyword) else { continue };
            let path = Path::Key(&path, keyword);
            if let Some(wanted) = shape.unmet(value, draft).or_else(|| lacks_bound(keyword, keywords, draft)) {
                return Err(malformed(path, wanted));
            }
            self.note(Part { schema, resource }, keyword, value, path)?;
            for (step, schema) in shape.schemas(value) {
                let path = match step {
                    None => path,
                    Some(Step::Key(key)) => Path::Key(&path, key),
                    Some(Step::Item(index)) => Path::Item(&path, index),
                };
                self.add(Part { schema, resource }, path)?;
            }
        }
        Ok(())
    }

    fn note(&mut self, part: Part<'a>, keyword: &str, value: &'a Value, path: Path) -> Result<(), SchemaError> {
        let (resource, text) = (&mut self.resources[part.resource], value.as_str().unwrap_or_default());
        let anchor = match keyword {
            "pattern" => return self.add_pattern(text, path),
            "patternProperties" => return entries(value).try_for_each(|(pattern, _)| self.add_pattern(pattern, path)),
            "id" | "$id" if part.schema.get("$ref").is_none() => uri::split_fragment(text).1,
            "$anchor" | "$dynamicAnchor" => text,
            _ => "",
        };
        self.needs_evaluated |= keyword.starts_with("unevaluated");
        self.is_dynamic |= ["$dynamicRef", "$recursiveRef"].contains(&keyword);
        if anchor.is_empty() || anchor.starts_with('/') {
            return Ok(());
        }
        if keyword == "$dynamicAnchor" {
            resource.dynamic_anchors.insert(anchor, part.schema);
        }
        match resource.anchors.insert(anchor, part.schema) {
            Some(other) if !std::ptr::eq(other, part.schema) => Err(SchemaError::Duplicate(anchor.to_owned())),
            _ => Ok(()),
        }
    }

    fn add_pattern(&mut self, pattern: &'a str, path: Path) -> Result<(), SchemaError> {
        if !self.patterns.contains_key(pattern) {
            let refusal = |cause| SchemaError::Pattern { place: format!("#{}", path.joined('/')), cause };
            self.patterns.insert(pattern, Regex::new(pattern).map_err(|error| refusal(error.to_string()))?);
        }
        Ok(())
    }

    /// As in Helm, a reference need not lead anywhere if it is in a part that can never apply.
    fn link(&mut self) -> Result<(), SchemaError> {
        let (mut pending, mut seen) = (vec![Part { schema: self.resources[0].root, resource: 0 }], HashSet::new());
        let mut entered = HashSet::new();
        while let Some(part) = pending.pop() {
            if !seen.insert(Identity::from(part.schema)) {
                continue;
            }
            if entered.insert(part.resource) {
                let resource = &self.resources[part.resource];
                let mut anchors = Vec::from_iter(&resource.dynamic_anchors);
                anchors.sort_by_key(|(name, _)| *name);
                pending.extend(anchors.into_iter().map(|(_, schema)| Part { schema, ..part }));
                pending.push(Part { schema: resource.root, ..part });
            }
            for (keyword, shape, value) in self.keywords(part) {
                match keyword {
                    "definitions" | "$defs" | "contentSchema" => {}
                    "then" | "else" if part.schema.get("if").is_none_or(|test| *test == (keyword == "else")) => {}
                    "additionalItems" if !part.schema["items"].is_array() => {}
                    "$recursiveRef" | "$dynamicRef" | "$ref" => {
                        let target = self.find(value.as_str().unwrap_or_default(), part.resource)?;
                        self.targets.insert(value, target);
                        if let Target::Part(target) = target {
                            pending.push(target);
                        }
                    }
                    _ => pending.extend(shape.schemas(value).into_iter().map(|(_, schema)| self.part(part, schema))),
                }
            }
        }
        Ok(())
    }

    fn find(&mut self, reference: &str, from: usize) -> Result<Target<'a>, SchemaError> {
        let (address, fragment) = uri::split_fragment(reference);
        let address = uri::resolve(&self.resources[from].address, address);
        let Some(&resource) = self.by_address.get(&address) else {
            return match Draft::named(&address).filter(|_| fragment.is_empty()) {
                Some(draft) => Ok(Target::Metaschema(draft)),
                // Helm lets a URN that it does not know stand for any value.
                None if address.starts_with("urn:") => Ok(Target::Part(Part { schema: &ANYTHING, resource: from })),
                None => Err(SchemaError::Outside(reference.to_owned())),
            };
        };
        let dangling = || SchemaError::Dangling(reference.to_owned());
        let fragment = percent_decode_str(fragment).decode_utf8_lossy();
        if !fragment.is_empty() && !fragment.starts_with('/') {
            let schema = self.resources[resource].anchors.get(&*fragment).ok_or_else(dangling)?;
            return Ok(Target::Part(Part { schema, resource }));
        }
        let mut part = Part { schema: self.resources[resource].root, resource };
        for step in fragment.split('/').skip(1) {
            part = self.part(part, part.schema.pointer(&format!("/{step}")).ok_or_else(dangling)?);
        }
        // It may be under a key that is no keyword, and so be unchecked yet.
        self.add(part, fragment.strip_prefix('/').map_or(Path::Root, |keys| Path::Key(&Path::Root, keys)))?;
        Ok(Target::Part(self.part(part, part.schema)))
    }
}

fn draft_of(schema: &Value, otherwise: Draft) -> Result<Draft, SchemaError> {
    match schema["$schema"].as_str() {
        Some(address) => Draft::named(address).ok_or_else(|| SchemaError::UnknownDraft(address.to_owned())),
        None => Ok(otherwise),
    }
}

/// The address that a schema gives itself.
fn id_of(schema: &Value, draft: Draft) -> Option<&str> {
    let id = schema[if draft == Draft::V4 { "id" } else { "$id" }].as_str()?;
    let is_silenced = draft < Draft::V2019 && schema.get("$ref").is_some();
    Some(uri::split_fragment(id).0).filter(|address| !address.is_empty() && !is_silenced)
}

/// In draft 4, `exclusiveMinimum` only says how `minimum` is meant.
fn lacks_bound(keyword: &str, keywords: &Map<String, Value>, draft: Draft) -> Option<&'static str> {
    let bound = keyword.strip_prefix("exclusive").filter(|_| draft == Draft::V4)?.to_lowercase();
    (!keywords.contains_key(&bound)).then_some("beside the bound that it is about")
}
