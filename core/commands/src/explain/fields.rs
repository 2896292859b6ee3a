//! A field, from its schema.

use aileron_lint::nearest;
use aileron_model::kind::{KINDS, Kind};
use aileron_model::path::{FieldPath, Step};
use aileron_model::schema::{Bounds, Condition, Field, Format, Shape};

use super::{ExplainError, wrap};

/// `None` if the topic starts with no kind and no kind's field.
pub(super) fn explain(topic: &str) -> Option<Result<String, ExplainError>> {
    let [FieldPath(steps)] = <[_; 1]>::try_from(FieldPath::parse_list(topic).ok()?).ok()?;
    // Which item of a list is meant makes no difference, so a finding's path can be pasted.
    let names: Vec<&str> =
        steps.iter().filter_map(|step| if let Step::Field(name) = step { Some(&**name) } else { None }).collect();
    let (first, rest) = names.split_first()?;
    if let Some(kind) = Kind::named(first) {
        return Some(describe(kind, rest));
    }
    let mut kinds: Vec<&Kind> = KINDS.iter().filter(|kind| kind.schema().known(first).is_some()).collect();
    kinds.sort_by_key(|kind| !kind.has_deployments);
    let attempts: Vec<_> = kinds.into_iter().map(|kind| describe(kind, &names)).collect();
    let found = attempts.iter().position(Result::is_ok).unwrap_or_default();
    attempts.into_iter().nth(found)
}

fn describe(kind: &Kind, names: &[&str]) -> Result<String, ExplainError> {
    let (mut field, mut path) = (kind.schema(), kind.name.to_owned());
    for name in names {
        let children = children(field);
        // A finding's path does not name the variant, and quotes an odd item of a list as it does a field.
        let in_variant =
            children.iter().filter(|_| matches!(field.shape, Shape::Variants { .. })).flat_map(Field::fields);
        let is_item = field.key.is_some() && !name.chars().all(char::is_alphanumeric);
        field = match children.iter().chain(in_variant).find(|child| child.name == *name) {
            Some(child) => child,
            None if is_item || matches!(field.shape, Shape::Map(_)) => continue,
            None => {
                let meant = nearest(name, children.iter().map(|child| child.name));
                let help = match meant {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None => format!("see `aileron explain {path}`"),
                };
                return Err(ExplainError::UnknownField { within: path, name: (*name).to_owned(), help });
            }
        };
        path = format!("{path}.{name}");
    }
    let mut text = format!("{path}  {}\n", type_of(field));
    for paragraph in [field.description.to_owned(), facts(field).join(" ")].iter().filter(|text| !text.is_empty()) {
        text.extend(["\n", &wrap(paragraph, 0)]);
    }
    let listed: Vec<&Field> = children(field).iter().filter(|child| field.server || !child.server).collect();
    if !listed.is_empty() {
        text.push_str(if matches!(field.shape, Shape::Variants { .. }) { "\nShapes:\n" } else { "\nFields:\n" });
    }
    for child in listed {
        let required = if child.required { ", required" } else { "" };
        text.push_str(&format!("  {}  {}{required}\n{}", child.name, type_of(child), wrap(child.description, 6)));
    }
    Ok(text)
}

/// What a list or map holds, or else the field itself.
fn innermost(field: &Field) -> &Field {
    match &field.shape {
        Shape::List(item) | Shape::Map(item) => innermost(item),
        _ => field,
    }
}

fn children(field: &Field) -> &[Field] {
    match &innermost(field).shape {
        Shape::Object(fields) | Shape::Variants { variants: fields, .. } => fields,
        _ => &[],
    }
}

/// Such as `list of text`.
pub fn type_of(field: &Field) -> String {
    match &field.shape {
        Shape::Any => "anything".to_owned(),
        Shape::Text(Format::Plain) => "text".to_owned(),
        Shape::Text(Format::Cpu) => "amount of CPU".to_owned(),
        Shape::Text(Format::Memory) => "amount of memory".to_owned(),
        Shape::Text(Format::Image) => "image".to_owned(),
        Shape::Text(Format::Name(kind)) => format!("name of a {kind}"),
        Shape::Text(Format::Link(kinds)) if kinds.is_empty() => "link".to_owned(),
        Shape::Text(Format::Link(kinds)) => format!("link to {}", kinds.join(" or ")),
        Shape::Int => "whole number".to_owned(),
        Shape::Number => "number".to_owned(),
        Shape::Bool => "true or false".to_owned(),
        Shape::Scalar => "text, number or boolean".to_owned(),
        Shape::Object(_) => "object".to_owned(),
        Shape::List(item) => format!("list of {}", type_of(item)),
        Shape::Map(item) => format!("map of {}", type_of(item)),
        Shape::Variants { by, .. } => format!("depends on {by}"),
    }
}

/// Its limits and its default, a sentence each.
pub fn facts(field: &Field) -> Vec<String> {
    let value = innermost(field);
    let limit = |label: &str, bounds: Bounds| (bounds != Bounds::default()).then(|| format!("{label}: {bounds}."));
    let flag = |is_set: bool, text: &str| is_set.then(|| text.to_owned());
    let when = |start: &str, conditions: &[Condition], joint: &str| {
        let words: Vec<String> = conditions.iter().map(Condition::to_string).collect();
        (!words.is_empty()).then(|| format!("{start} when {}.", words.join(joint)))
    };
    let facts = [
        flag(field.required, "Required."),
        when("Required", &field.required_when, ", or when "),
        when("Allowed only", &field.only_when, " and "),
        flag(value.one, "It has exactly one of its fields."),
        flag(field.unique, "No item may repeat."),
        value.form.as_ref().map(|form| format!("Form: {}.", form.help)),
        field.key_form.as_ref().map(|form| format!("Keys: {}.", form.help)),
        (!value.allowed.is_empty()).then(|| format!("One of: {}.", value.allowed.join(", "))),
        limit("Range", value.range),
        limit("Length", value.length),
        limit("Items", field.count),
        value.pattern.map(|pattern| format!("Pattern: {pattern}")),
        flag(field.unverified, "It is not confirmed that the platform enforces this."),
        field.default.as_ref().map(|default| format!("Default: {default}.")),
        field.usually.as_ref().map(|default| format!("Usual default: {default}.")),
        flag(field.immutable, "It cannot change once the resource exists."),
        flag(field.server, "The platform sets it."),
        flag(field.sensitive, "It is secret."),
        flag(field.deprecated, "It is deprecated."),
    ];
    facts.into_iter().flatten().collect()
}
