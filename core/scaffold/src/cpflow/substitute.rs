//! cpflow's placeholders as ours.

use crate::placeholder::{GVC, ORG, escape, splice, var};

pub const IMAGE: &str = "image";
/// `NAME:TAG`, for the rare template that has it outside a link.
pub const IMAGE_NAME: &str = "image_name";
pub const LOCATION: &str = "location";
pub const SECRETS: &str = "app_secrets";
pub const SECRETS_POLICY: &str = "app_secrets_policy";
/// What the variable of each of `shared_secret_grants` starts with.
pub const SHARED_SECRET: &str = "shared_secret_";
/// Holds a `$` that stands just before a placeholder, and would otherwise escape it.
pub const DOLLAR: &str = "dollar";
pub const IDENTITY: &str = "${{ env.gvc }}-identity";

/// Like cpflow, it knows nothing of YAML, so comments change too. Every line stays where it was.
pub fn placeholders(text: &str) -> String {
    let (mut edits, mut at) = (Vec::new(), 0);
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    while let Some(gap) = text[at..].find(is_in_word) {
        let start = at + gap;
        at = text[start..].find(|c| !is_in_word(c)).map_or(text.len(), |length| start + length);
        let word = &text[start..at];
        let found = match (text[..start].ends_with("{{"), text[at..].starts_with("}}")) {
            (true, true) => braced(word).map(|ours| (start - 2..at + 2, ours)),
            (false, false) => bare(word).map(|ours| (start..at, ours)),
            _ => None,
        };
        match found {
            Some((range, ours)) if text[..range.start].ends_with('$') && ours.starts_with('$') => {
                let dollars = range.start - text[..range.start].trim_end_matches('$').len();
                edits.push((range.start - dollars..range.end, var(DOLLAR).repeat(dollars) + &ours));
            }
            other => edits.extend(other),
        }
    }
    // However the image's link is spelt, one variable holds all of it.
    let name = var(IMAGE_NAME);
    splice(text, edits, escape)
        .replace(&format!("/org/{ORG}/image/{name}"), &var(IMAGE))
        .replace(&format!("{ORG}.registry.cpln.io/{name}"), &var(IMAGE))
        .replace(&format!("//image/{name}"), &var(IMAGE))
}

fn braced(word: &str) -> Option<String> {
    Some(match word {
        "APP_ORG" => ORG.to_owned(),
        "APP_NAME" => GVC.to_owned(),
        "APP_LOCATION" => var(LOCATION),
        "APP_LOCATION_LINK" => format!("//location/{}", var(LOCATION)),
        "APP_IMAGE" => var(IMAGE_NAME),
        "APP_IMAGE_LINK" => var(IMAGE),
        "APP_IDENTITY" => IDENTITY.to_owned(),
        "APP_IDENTITY_LINK" => format!("//gvc/{GVC}/identity/{IDENTITY}"),
        "APP_SECRETS" => var(SECRETS),
        "APP_SECRETS_POLICY" => var(SECRETS_POLICY),
        _ => var(&format!("{SHARED_SECRET}{}", word.strip_prefix("SHARED_SECRET_")?.to_ascii_lowercase())),
    })
}

/// The forms of early versions.
fn bare(word: &str) -> Option<String> {
    match word {
        "APP_GVC" => braced("APP_NAME"),
        "APP_ORG" | "APP_LOCATION" | "APP_IMAGE" => braced(word),
        _ => None,
    }
}
