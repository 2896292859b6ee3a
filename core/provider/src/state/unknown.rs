//! What a plan does not know yet. A link to a resource that it creates is unknown to it, but not to us.

use std::collections::HashMap;

use aileron_model::kind::Scope;
use serde_json::Value;

use super::{changes, entries, items, marks, text};
use crate::table::{Line, Shape, table_for};

struct Resolver<'a> {
    /// The short link of each instance, by its address.
    links: &'a HashMap<String, String>,
    /// The address of the instance's module, with a dot at its end.
    module: &'a str,
    unresolved: &'a mut Vec<String>,
    /// What stays unknown is altered, to make a copy.
    alters: bool,
}

/// Fills in those links. Gives what is still unknown, and a copy of each instance in which that is altered.
pub(super) fn resolve(plan: &Value, instances: &mut [Value]) -> (Vec<String>, Vec<Value>) {
    let links = instances.iter().filter_map(|instance| Some((text(&instance["address"]).to_owned(), link(instance)?)));
    let (links, mut unresolved) = (links.collect(), Vec::new());
    let (changes, mut copies) = (changes(plan), instances.to_vec());
    for (instance, altered) in instances.iter_mut().zip(&mut copies) {
        let address = text(&instance["address"]).to_owned();
        let Some(change) = changes.get(address.as_str()) else { continue };
        let Some(table) = table_for(text(&instance["type"])) else { continue };
        let module = change["module_address"].as_str().map(|address| format!("{address}.")).unwrap_or_default();
        let written = configuration(plan, &module, instance);
        let marks = &change["change"]["after_unknown"];
        for (instance, unresolved, alters) in [(instance, &mut unresolved, false), (altered, &mut Vec::new(), true)] {
            let mut resolver = Resolver { links: &links, module: &module, unresolved, alters };
            resolver.group(&table.lines, &mut instance["values"], marks, written, &address);
        }
    }
    (unresolved, copies)
}

fn link(instance: &Value) -> Option<String> {
    let (kind, name) = (table_for(text(&instance["type"]))?.kind, instance["values"]["name"].as_str()?);
    Some(match instance["values"]["gvc"].as_str() {
        Some(gvc) if kind.scope == Scope::Gvc => format!("//gvc/{gvc}/{}/{name}", kind.name),
        _ => format!("//{}/{name}", kind.name),
    })
}

/// The expressions of an instance's resource block.
fn configuration<'a>(plan: &'a Value, module: &str, instance: &Value) -> &'a Value {
    let names = module.split("module.").skip(1).filter_map(|call| call.split(['.', '[']).next());
    let module =
        names.fold(&plan["configuration"]["root_module"], |module, name| &module["module_calls"][name]["module"]);
    let is_own = |resource: &&Value| ["mode", "type", "name"].iter().all(|key| resource[key] == instance[key]);
    items(&module["resources"]).iter().find(is_own).map_or(&Value::Null, |resource| &resource["expressions"])
}

fn is_unknown(mark: &Value) -> bool {
    match mark {
        Value::Array(marks) => marks.iter().any(is_unknown),
        Value::Object(marks) => marks.values().any(is_unknown),
        mark => mark == true,
    }
}

impl Resolver<'_> {
    fn group(&mut self, lines: &[Line], values: &mut Value, marks: &Value, written: &Value, at: &str) {
        let Some(values) = values.as_object_mut() else { return };
        for line in lines.iter().filter(|line| line.path.is_some() && is_unknown(&marks[line.name])) {
            let (marks, expression, at) = (&marks[line.name], &written[line.name], format!("{at}.{}", line.name));
            let value = values.entry(line.name).or_insert(Value::Null);
            // A block of a set that depends on an unknown value may be unknown as a whole.
            let has_whole_blocks = marks.is_array() && !items(marks).contains(&Value::Bool(true));
            match (line.shape, value) {
                (Shape::Block | Shape::Blocks, Value::Array(blocks)) if has_whole_blocks => {
                    for (index, block) in blocks.iter_mut().enumerate() {
                        let source = source_of(block, items(expression));
                        self.group(&line.lines, block, &marks[index], source, &format!("{at}[{index}]"));
                    }
                }
                (_, value) => {
                    // With no expression the provider computes it, but a `dynamic` block has none either.
                    let is_computable = match line.shape {
                        Shape::Block | Shape::Blocks => false,
                        Shape::Object | Shape::Objects | Shape::ObjectMap => true,
                        _ => marks == true && !line.options.has("secret"),
                    };
                    let is_set = !is_computable || expression.get("references").is_some() || written.is_null();
                    if !self.fill(line, value, marks, expression) && is_set {
                        self.unresolved.push(at);
                        if self.alters {
                            marks::alter_unknown(value, line.shape, marks);
                        }
                    }
                }
            }
        }
    }

    /// Only where each unknown value has exactly one `self_link` to come from.
    fn fill(&self, line: &Line, value: &mut Value, marks: &Value, expression: &Value) -> bool {
        if !["link", "name", "ref"].iter().any(|option| line.options.has(option)) {
            return false;
        }
        let mut links = Vec::new();
        for reference in items(&expression["references"]) {
            let Some(target) = text(reference).strip_suffix(".self_link") else { continue };
            let Some(link) = self.links.get(&format!("{}{target}", self.module)) else { return false };
            links.push(link.as_str());
        }
        links.retain(|link| !items(value).iter().any(|known| text(known).ends_with(&link[1..])));
        let wanted = items(marks).iter().filter(|mark| **mark == true).count();
        match (line.shape, &links[..]) {
            (Shape::String, [link]) => *value = (*link).into(),
            (Shape::Strings, [_, ..]) if links.len() == wanted => {
                *value = items(value).iter().filter_map(Value::as_str).chain(links).collect()
            }
            _ => return false,
        }
        true
    }
}

/// Which block of the configuration a planned one came from. A set's order is not the written one, so it goes by
/// constants.
fn source_of<'a>(block: &Value, written: &'a [Value]) -> &'a Value {
    let is_same = |constant: &Value, planned: &Value| match (constant, planned) {
        (Value::Array(a), Value::Array(b)) => {
            a.iter().all(|item| b.contains(item)) && b.iter().all(|item| a.contains(item))
        }
        _ => constant == planned,
    };
    let fits = |source: &&Value| {
        entries(source).all(|(key, expression)| {
            expression.get("constant_value").is_none_or(|constant| is_same(constant, &block[key]))
        })
    };
    match (written, &written.iter().filter(fits).collect::<Vec<_>>()[..]) {
        ([only], _) | (_, &[only]) => only,
        _ => &Value::Null,
    }
}
