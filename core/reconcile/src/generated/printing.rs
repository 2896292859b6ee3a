//! The renderings that a host makes of a chart that it only prints: the chart and its decoy, which show where each
//! draw goes, and both again with the draws pinned to those places.

use super::{Pair, Pin, Rendering, draws_names, generated_fields, marks};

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

/// Makes the renderings after `first`, and gives the last two, for [`marks::mark`]. `render` is as for
/// [`super::settle`], and `seed` is the same on every run.
pub async fn draw(
    first: Rendering,
    seed: Option<&[u8]>,
    mut render: impl AsyncFnMut(Vec<Option<Pin>>, bool) -> Option<Rendering>,
) -> Result<Pair, Unprintable> {
    let decoy = render(Vec::new(), true).await.ok_or(Unprintable::Unchecked)?;
    let generated = match generated_fields(&first, &decoy).first() {
        Some(field) => format!("`{}` of {}", field.path, field.id),
        None if draws_names(&first, &decoy) => "a resource's name".to_owned(),
        None => return Ok(Pair { real: first, decoy }),
    };
    let pins = marks::pins(&first, &decoy, seed.ok_or(Unprintable::NoSeed(generated))?);
    let real = render(pins.clone(), false).await.ok_or(Unprintable::Unchecked)?;
    let decoy = render(pins, true).await.ok_or(Unprintable::Unchecked)?;
    Ok(Pair { real, decoy })
}
