//! Applying a schema to a value, and its parts to the value's parts.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::Value;

use crate::index::{Identity, Index, Part, Target};
use crate::keywords::Draft;
use crate::{Mistake, Path, SchemaError, assertions, entries, items, uri};

const MAX_DEPTH: usize = 400;
/// Of the list of alternatives in one message, in characters.
const LONGEST_CAUSE: usize = 500;

pub fn mistakes(index: &Index, value: &Value) -> Result<Vec<Mistake>, SchemaError> {
    let mut validator = Validator { index, scope: Vec::new(), followed: HashMap::new() };
    let root = Part { schema: index.resources[0].root, resource: 0 };
    Ok(distinct(validator.apply(root, value, &Path::Root)?.mistakes))
}

struct Validator<'a> {
    index: &'a Index<'a>,
    /// The resource of each part that is being applied, from the outermost.
    scope: Vec<usize>,
    /// What the target of a reference gave for a value, so that many ways to one part cost no more than one. It is
    /// `None` while that is being found.
    followed: HashMap<(Identity, Identity), Option<Verdict>>,
}

#[derive(Clone, Default)]
struct Verdict {
    mistakes: Vec<Mistake>,
    /// The indexes of the entries or items that a keyword has dealt with.
    evaluated: BTreeSet<usize>,
}

/// One part being applied to one value.
struct Visit<'a, 'v> {
    part: Part<'a>,
    value: &'v Value,
    path: &'v Path<'v>,
    verdict: Verdict,
}

impl Visit<'_, '_> {
    fn report(&mut self, cause: impl Into<Option<String>>) {
        let mistake = cause.into().map(|cause| Mistake { field: self.path.joined('.'), cause });
        self.verdict.mistakes.extend(mistake);
    }

    fn include(&mut self, other: Verdict) {
        self.verdict.mistakes.extend(other.mistakes);
        self.verdict.evaluated.extend(other.evaluated);
    }
}

impl<'a> Validator<'a> {
    fn apply(&mut self, part: Part<'a>, value: &Value, path: &Path) -> Result<Verdict, SchemaError> {
        if self.scope.len() == MAX_DEPTH {
            return Err(SchemaError::TooDeep(MAX_DEPTH));
        }
        let mut visit = Visit { part, value, path, verdict: Verdict::default() };
        if part.schema == false {
            visit.report("is not allowed".to_owned());
        }
        self.scope.push(part.resource);
        let mut unevaluated = None;
        for (keyword, _, wanted) in self.index.keywords(part) {
            match (keyword, value) {
                ("$ref" | "$dynamicRef" | "$recursiveRef", _) => self.follow(&mut visit, keyword, wanted)?,
                ("allOf" | "anyOf" | "oneOf" | "not" | "if", _) => self.combine(&mut visit, keyword, wanted)?,
                ("unevaluatedProperties", Value::Object(_)) | ("unevaluatedItems", Value::Array(_)) => {
                    unevaluated = Some(wanted);
                }
                ("dependencies" | "dependentRequired" | "dependentSchemas", _) => self.depend(&mut visit, wanted)?,
                ("propertyNames", _) => self.check_keys(&mut visit, wanted)?,
                ("contains", Value::Array(_)) => self.count_matches(&mut visit, wanted)?,
                ("properties" | "patternProperties" | "additionalProperties", Value::Object(_))
                | ("prefixItems" | "items" | "additionalItems", Value::Array(_)) => {
                    let index = self.index;
                    let choose = |at, key: &str| schemas_for(index, part, keyword, wanted, at, key);
                    self.apply_within(&mut visit, keyword == "additionalProperties", choose)?;
                }
                _ => visit.report(assertions::cause(self.index, part, keyword, wanted, value)),
            }
        }
        if let Some(schema) = unevaluated {
            let evaluated = visit.verdict.evaluated.clone();
            self.apply_within(&mut visit, false, |at, _| Vec::from_iter((!evaluated.contains(&at)).then_some(schema)))?;
        }
        self.scope.pop();
        Ok(visit.verdict)
    }

    /// Another schema on the same value.
    fn beside(&mut self, visit: &Visit<'a, '_>, schema: &'a Value) -> Result<Verdict, SchemaError> {
        self.apply(self.index.part(visit.part, schema), visit.value, visit.path)
    }

    /// `choose` gives the schemas for an entry or item, by its index and key. With `lists_keys`, those that are not
    /// allowed at all share one message.
    fn apply_within(
        &mut self,
        visit: &mut Visit<'a, '_>,
        lists_keys: bool,
        choose: impl Fn(usize, &str) -> Vec<&'a Value>,
    ) -> Result<(), SchemaError> {
        let (value, parent, mut refused) = (visit.value, visit.path, Vec::new());
        let keyed = entries(value).map(|(key, child)| (Some(key.as_str()), child));
        for (at, (key, child)) in keyed.chain(items(value).iter().map(|child| (None, child))).enumerate() {
            let path = key.map_or(Path::Item(parent, at), |key| Path::Key(parent, key));
            for schema in choose(at, key.unwrap_or_default()) {
                if lists_keys && schema == false {
                    refused.extend(key.map(|key| format!("'{key}'")));
                } else {
                    visit
                        .verdict
                        .mistakes
                        .extend(self.apply(self.index.part(visit.part, schema), child, &path)?.mistakes);
                }
                visit.verdict.evaluated.extend(self.index.needs_evaluated.then_some(at));
            }
        }
        if !refused.is_empty() {
            visit.report(format!("additionalProperties {} not allowed", refused.join(", ")));
        }
        Ok(())
    }

    fn combine(&mut self, visit: &mut Visit<'a, '_>, keyword: &str, wanted: &'a Value) -> Result<(), SchemaError> {
        match keyword {
            "not" if self.beside(visit, wanted)?.mistakes.is_empty() => {
                visit.report("is what the schema rules out with `not`".to_owned());
            }
            "if" => {
                let condition = self.beside(visit, wanted)?;
                let holds = condition.mistakes.is_empty();
                if holds {
                    visit.include(condition);
                }
                if let Some(branch) = visit.part.schema.get(if holds { "then" } else { "else" }) {
                    visit.include(self.beside(visit, branch)?);
                }
            }
            "allOf" => {
                for schema in items(wanted) {
                    visit.include(self.beside(visit, schema)?);
                }
            }
            "anyOf" | "oneOf" => self.choose(visit, keyword == "oneOf", items(wanted))?,
            _ => {}
        }
        Ok(())
    }

    fn choose(&mut self, visit: &mut Visit<'a, '_>, is_one: bool, schemas: &'a [Value]) -> Result<(), SchemaError> {
        let (mut met, mut mistakes) = (0, Vec::new());
        for schema in schemas {
            let verdict = self.beside(visit, schema)?;
            if verdict.mistakes.is_empty() {
                met += 1;
                visit.include(verdict);
            } else {
                mistakes.extend(verdict.mistakes);
            }
            if met > usize::from(is_one) && (is_one || !self.index.needs_evaluated) {
                break;
            }
        }
        if met == 0 {
            let own = visit.path.joined('.');
            let describe = |Mistake { field, cause }| match field.strip_prefix(&own) {
                Some("") | None => cause,
                Some(below) => format!("{below}: {cause}"),
            };
            let causes = Vec::from_iter(distinct(mistakes).into_iter().map(describe)).join(", or ");
            visit.report(String::from_iter(causes.chars().take(LONGEST_CAUSE)));
        } else if met > 1 && is_one {
            visit.report("meets more than one of the schemas in `oneOf`".to_owned());
        }
        Ok(())
    }

    fn depend(&mut self, visit: &mut Visit<'a, '_>, wanted: &'a Value) -> Result<(), SchemaError> {
        let value = visit.value;
        for (key, needed) in entries(wanted).filter(|(key, _)| value.get(key).is_some()) {
            if needed.is_array() {
                visit.report(assertions::missing(needed, value).map(|cause| format!("{cause}, which '{key}' needs")));
            } else {
                visit.include(self.beside(visit, needed)?);
            }
        }
        Ok(())
    }

    fn check_keys(&mut self, visit: &mut Visit<'a, '_>, schema: &'a Value) -> Result<(), SchemaError> {
        for (key, _) in entries(visit.value) {
            // A key is no value of the document, so nothing may be remembered of it.
            let mut validator = Validator { index: self.index, scope: self.scope.clone(), followed: HashMap::new() };
            let verdict = validator.apply(self.index.part(visit.part, schema), &key.as_str().into(), visit.path)?;
            if !verdict.mistakes.is_empty() {
                visit.report(format!("'{key}' is not allowed as a key"));
            }
        }
        Ok(())
    }

    fn count_matches(&mut self, visit: &mut Visit<'a, '_>, schema: &'a Value) -> Result<(), SchemaError> {
        let (part, mut matches) = (self.index.part(visit.part, schema), Vec::new());
        for (at, item) in items(visit.value).iter().enumerate() {
            if self.apply(part, item, &Path::Item(visit.path, at))?.mistakes.is_empty() {
                matches.push(at);
            }
        }
        let draft = self.index.resources[visit.part.resource].draft;
        for (keyword, default) in [("minContains", Value::from(1)), ("maxContains", Value::Null)] {
            let bound = visit.part.schema.get(keyword).filter(|_| draft >= Draft::V2019).unwrap_or(&default);
            visit.report(assertions::count(keyword, bound, matches.len(), "items that meet `contains`"));
        }
        if draft == Draft::V2020 {
            visit.verdict.evaluated.extend(matches);
        }
        Ok(())
    }

    fn follow(&mut self, visit: &mut Visit<'a, '_>, keyword: &str, reference: &'a Value) -> Result<(), SchemaError> {
        let text = reference.as_str().unwrap_or_default();
        let target = match self.index.targets.get(&Identity::from(reference)) {
            Some(Target::Part(target)) => self.outermost(keyword, text, *target).unwrap_or(*target),
            Some(Target::Metaschema(draft)) => {
                visit.report(Index::unlinked(visit.value, *draft).err().map(|_| "is not a JSON Schema".to_owned()));
                return Ok(());
            }
            None => return Err(SchemaError::Dangling(text.to_owned())),
        };
        let key = (Identity::from(target.schema), Identity::from(visit.value));
        let verdict = match self.followed.insert(key, None) {
            Some(None) => return Err(SchemaError::Cycle(text.to_owned())),
            Some(Some(known)) if !self.index.is_dynamic => known,
            _ => {
                let verdict = self.apply(target, visit.value, visit.path)?;
                Verdict { mistakes: distinct(verdict.mistakes), ..verdict }
            }
        };
        self.followed.insert(key, Some(verdict.clone()));
        visit.include(verdict);
        Ok(())
    }

    /// If a dynamic reference leads to a dynamic anchor, the first resource on the way here that has it too wins.
    fn outermost(&self, keyword: &str, reference: &str, target: Part<'a>) -> Option<Part<'a>> {
        let anchored = |resource: usize| {
            let found = &self.index.resources[resource];
            let schema = match keyword {
                "$dynamicRef" => *found.dynamic_anchors.get(uri::split_fragment(reference).1)?,
                "$recursiveRef" if found.root["$recursiveAnchor"] == true => found.root,
                _ => return None,
            };
            Some(Part { schema, resource })
        };
        anchored(target.resource).filter(|anchor| std::ptr::eq(anchor.schema, target.schema))?;
        self.scope.iter().copied().find_map(anchored)
    }
}

/// What a keyword of a part that holds `wanted` asks of the entry with this key, or the item with this index.
fn schemas_for<'a>(
    index: &Index,
    Part { schema, resource }: Part<'a>,
    keyword: &str,
    wanted: &'a Value,
    at: usize,
    key: &str,
) -> Vec<&'a Value> {
    let by_pattern = || {
        let is_match = |pattern: &str| index.patterns.get(pattern).is_some_and(|regex| regex.is_match(key.as_bytes()));
        entries(&schema["patternProperties"]).filter(move |(pattern, _)| is_match(pattern)).map(|(_, schema)| schema)
    };
    Vec::from_iter(match keyword {
        "patternProperties" => return by_pattern().collect(),
        "properties" => wanted.get(key),
        "additionalProperties" => {
            Some(wanted).filter(|_| schema["properties"].get(key).is_none() && by_pattern().next().is_none())
        }
        "additionalItems" => Some(wanted).filter(|_| schema["items"].as_array().is_some_and(|first| at >= first.len())),
        _ if wanted.is_array() => wanted.get(at),
        _ => Some(wanted)
            .filter(|_| index.resources[resource].draft < Draft::V2020 || at >= items(&schema["prefixItems"]).len()),
    })
}

fn distinct(mut mistakes: Vec<Mistake>) -> Vec<Mistake> {
    let mut seen = HashSet::new();
    mistakes.retain(|mistake| seen.insert(mistake.clone()));
    mistakes
}
