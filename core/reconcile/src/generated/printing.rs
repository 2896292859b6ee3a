//! The renderings that a host makes of a chart that it only prints: the chart and its decoy, which show where each
//! draw goes, and both again with the draws pinned to those places.

use super::{Pin, Rendering, draws_names, generated_fields, marks};
use aileron_manifest::resource::Resource;

/// How to render the chart next.
#[derive(Debug)]
pub struct Drawing {
    /// For each draw.
    pub pins: Vec<Option<Pin>>,
    /// Whether as a decoy.
    pub is_decoy: bool,
}

/// Why a chart is not printed.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Unprintable {
    #[error(
        "the chart generates {0}, so each run would replace it. Give it in the chart's values, or set AILERON_SEED to a \
         lasting secret, such as one from `openssl rand -hex 32`"
    )]
    NoSeed(String),
    #[error("{}; give its passwords in its values", super::Redrawn::Unchecked)]
    Unchecked,
}

/// The rendering to add next, if any. One is `None` if the chart did not render, or could not be read. What is printed
/// is the last that was no decoy. `seed` is the same on every run.
pub fn next(renderings: &[Option<Rendering>], seed: Option<&[u8]>) -> Result<Option<Drawing>, Unprintable> {
    let (real, decoy) = match renderings {
        // Reading it tells what is wrong with it.
        [] | [None] => return Ok(None),
        [Some(first)] => return Ok((!first.draws.is_empty()).then(|| Drawing { pins: Vec::new(), is_decoy: true })),
        [Some(real), Some(decoy), rest @ ..] if rest.iter().all(Option::is_some) => (real, decoy),
        _ => return Err(Unprintable::Unchecked),
    };
    let generated = match generated_fields(real, decoy).first() {
        Some(field) => format!("`{}` of {}", field.path, field.id),
        None if draws_names(real, decoy) => "a resource's name".to_owned(),
        None => return Ok(None),
    };
    let seed = seed.ok_or(Unprintable::NoSeed(generated))?;
    Ok((renderings.len() < 4)
        .then(|| Drawing { pins: marks::pins(real, decoy, seed), is_decoy: renderings.len() == 3 }))
}

/// Tags the generated values in `resources`, given all the renderings that [`next`] asked for.
pub fn mark(resources: &mut [Resource], renderings: &[Option<Rendering>]) {
    if let [.., Some(real), Some(decoy)] = renderings {
        marks::mark(resources, real, decoy);
    }
}
