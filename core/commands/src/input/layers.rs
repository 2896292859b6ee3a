//! What an environment lays over each of its manifests, whether that is from a file or from a chart.

use std::collections::HashSet;
use std::rc::Rc;

use aileron_environment::overlay::{self, Key, Overlays};
use aileron_environment::pins::{self, Pin, Pins};
use aileron_environment::tree::Tree;
use aileron_environment::writer::{self, SourceMap};
use aileron_manifest::read::file::documents;
use aileron_protocol::{Problem, Source};

use crate::error::CommandError;

#[derive(Default)]
pub(super) struct Layers {
    pub overlays: Overlays,
    pub pins: Pins,
    /// A promotion has just made them.
    pub are_pins_new: bool,
    /// The manifests that it has seen.
    pub seen: HashSet<Key>,
    /// The pins that still hold, in the order met. A chart that is rendered again repeats its own.
    held: Vec<Pin>,
}

impl Layers {
    /// Gives whether anything has changed.
    pub fn lay_over(&mut self, manifests: &mut Vec<Tree>) -> Result<bool, Problem> {
        self.seen.extend(manifests.iter().filter_map(overlay::key));
        Ok(self.overlays.apply(manifests)? | self.pin(manifests))
    }

    /// The same, with the pins alone.
    pub fn pin(&mut self, manifests: &mut [Tree]) -> bool {
        let before = self.held.len();
        self.held
            .extend(manifests.iter_mut().flat_map(|manifest| pins::apply(&self.pins, self.are_pins_new, manifest)));
        self.held.len() > before
    }

    /// The pins that still hold, each once.
    pub fn held(&self) -> Vec<Pin> {
        let mut seen = HashSet::new();
        self.held.iter().filter(|pin| seen.insert(*pin)).cloned().collect()
    }

    /// Changes a rendered chart's text, if there is anything to lay over it.
    pub fn lay_over_chart(&mut self, name: &str, text: &mut String) -> Result<Option<SourceMap>, CommandError> {
        if self.overlays.is_empty() && self.pins.is_empty() {
            return Ok(None);
        }
        let (nodes, syntax_errors) = documents(&Source { name: String::new(), bytes: text.clone().into() });
        let name: Rc<str> = name.into();
        let mut manifests = nodes.iter().map(|node| Tree::of(node, &name, &[])).collect();
        // Reading the input tells of a syntax error, at its template's line.
        if !syntax_errors.is_empty()
            || !self.lay_over(&mut manifests).map_err(|problem| CommandError::Problems(vec![problem]))?
        {
            return Ok(None);
        }
        let (written, source_map) = writer::write(&manifests);
        *text = written;
        Ok(Some(source_map))
    }
}
