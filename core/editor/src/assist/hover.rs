//! What a field means, or what a name leads to.

use aileron_commands::offline::{facts, type_of};
use aileron_model::schema::Field;
use aileron_protocol::editor::Explanation;

use super::index::{Index, Mention};
use super::mention::Meaning;
use crate::document::Site;

const MOST_LISTED: usize = 20;

pub(super) fn explanation(index: &Index, offset: usize) -> Option<Explanation> {
    let reference = index.at(offset).filter(|mention| !mention.is_definition);
    let mut of_field = None;
    for member in index.own_members().filter(|member| member.document.kind.is_some()) {
        member.document.walk(&mut |site| {
            if site.token.touches(offset) && !site.token.text.is_empty() {
                let span = index.text(member).span(site.token.range());
                of_field = field(&site).map(|(title, paragraphs)| Explanation { span, title, paragraphs });
            }
        });
    }
    let Some(mut of_name) = reference.and_then(|mention| name(index, mention)) else { return of_field };
    of_name.paragraphs.extend(of_field.and_then(|field| field.paragraphs.into_iter().next()));
    Some(of_name)
}

/// Its meaning, and then its limits and its default.
pub(super) fn about(field: &Field) -> Vec<String> {
    [field.description.to_owned(), facts(field).join(" ")].into_iter().filter(|text| !text.is_empty()).collect()
}

/// The innermost that the schema names. The keys of a map are the user's, and are not repeated.
fn field(site: &Site) -> Option<(String, Vec<String>)> {
    let is_known = |field: &Field| !std::ptr::eq(field, Field::any());
    if !site.way.iter().all(|step| is_known(step.field)) {
        return None;
    }
    let named: Vec<_> =
        site.way.iter().filter(|step| step.map_field.fields().iter().any(|field| field.name == step.key)).collect();
    let last = named.last()?;
    let path: Vec<&str> = named.iter().map(|step| step.key).collect();
    let mut paragraphs = about(last.field);
    // A variant says only what sets it apart.
    let declared = last.map_field.known(last.key).filter(|declared| !std::ptr::eq(*declared, last.field));
    paragraphs.splice(..0, declared.map(|declared| declared.description.to_owned()));
    Some((format!("{}: {}", path.join("."), type_of(last.field)), paragraphs))
}

/// Only what is defined is named: any other text may be a value.
fn name(index: &Index, reference: &Mention) -> Option<Explanation> {
    let definitions: Vec<&Mention> = index.same_as(reference).filter(|mention| mention.is_definition).collect();
    let first = definitions.first()?;
    let places: Vec<String> = definitions.iter().take(MOST_LISTED).map(|mention| index.place(mention)).collect();
    let mut paragraphs = vec![format!("Defined at {}.", places.join(", "))];
    let title = match first.name.meaning {
        Meaning::Resource(target) => {
            let keys: Vec<&str> = first.member.document.secret_keys().take(MOST_LISTED).map(|key| key.text).collect();
            paragraphs.extend((!keys.is_empty()).then(|| format!("Keys: {}.", keys.join(", "))));
            format!("{} {}", target.kind.name, target.name)
        }
        Meaning::SecretKey(target, key) => format!("key {key} of secret {}", target.name),
        Meaning::Variable(name) => format!("variable {name}"),
    };
    Some(Explanation { span: index.location(reference).span, title, paragraphs })
}
