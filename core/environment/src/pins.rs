//! Promoted images, which stand in the place of those that the files give.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::tree::{Tree, Value};

/// One container's promoted image. It is a stored format, under the version of an environment's record.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Pin {
    pub workload: String,
    pub container: String,
    pub image: String,
    /// What the files gave when it was promoted. Once they give another image, that one wins.
    pub over: String,
}

/// Pins, by the name of their workload.
pub type Pins = HashMap<String, Vec<Pin>>;

/// Keeps their order within each workload.
pub fn by_workload<'p>(pins: impl IntoIterator<Item = &'p Pin>) -> Pins {
    let mut all = Pins::new();
    for pin in pins {
        all.entry(pin.workload.clone()).or_default().push(pin.clone());
    }
    all
}

/// Puts in the pins that still hold, and gives those. An image that `--var` gives wins, unless the pins `are_new`.
pub fn apply(pins: &Pins, are_new: bool, manifest: &mut Tree) -> Vec<Pin> {
    let mut used = Vec::new();
    let own = manifest.name().and_then(|name| pins.get(name.text()?));
    let Some(pins) = own.filter(|_| manifest.kind().is_some_and(|kind| kind.has_deployments)) else { return used };
    let containers = manifest.get_mut("spec").and_then(|spec| spec.get_mut("containers"));
    let Some(Tree { value: Value::List(containers), .. }) = containers else { return used };
    for container in containers {
        let holds = |pin: &&Pin| {
            container.text_at("name") == Some(&pin.container) && container.text_at("image") == Some(&pin.over)
        };
        if let Some(pin) = pins.iter().find(holds)
            && let Some(image) = container.get_mut("image").filter(|image| are_new || !image.place.is_given)
        {
            (image.value, image.place.is_stand_in) = (Value::Quoted(pin.image.clone()), false);
            used.push(pin.clone());
        }
    }
    used
}
