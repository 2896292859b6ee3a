//! The clock and the randomness that a host hands in.

use std::cell::{Cell, RefCell};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest, Sha256};

use crate::pki::{Seed, pem};

/// Shorter texts may well be equal by chance.
const MIN_UNIQUE_LENGTH: usize = 8;
/// A decoy's key has its seed this many times, which is as long as any true key.
const DECOY_SEEDS: usize = 75;

/// What one draw is to give, in place of what the seed would.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pin {
    /// This text, such as the password that is live.
    Value(String),
    /// What this seed of its own gives, wherever the draw stands in the chart.
    Seed(Vec<u8>),
}

/// Where a key or a certificate comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// A draw that is pinned to a value.
    Live,
    /// Any other draw.
    New,
    /// The chart, or its values.
    Given,
}

/// What template functions read the time and random numbers from, and the record of what they took.
#[derive(Default)]
pub struct RenderContext<'a> {
    /// Nanoseconds since 1970.
    now: u64,
    seed: &'a [u8],
    /// Has taken in the seed and the template's name.
    stream: RefCell<Sha256>,
    /// How many numbers the stream has given.
    counter: Cell<u64>,
    /// By the draw's place in `draws`.
    pins: &'a [Option<Pin>],
    /// Every random number is the next one up, so that whatever depends on one differs from the true rendering.
    is_decoy: bool,
    /// What each call of a random function gave.
    pub draws: RefCell<Vec<String>>,
    /// Each key and certificate that was drawn, without its last newline.
    origins: RefCell<Vec<(String, Origin)>>,
    /// Those that must not be printed.
    withheld: RefCell<Vec<String>>,
    pub uses_clock: Cell<bool>,
    pub uses_randomness: Cell<bool>,
}

impl<'a> RenderContext<'a> {
    pub fn new(now: u64, seed: &'a [u8], pins: &'a [Option<Pin>], is_decoy: bool) -> Self {
        RenderContext { now, seed, pins, is_decoy, stream: Sha256::new_with_prefix(seed).into(), ..Self::default() }
    }

    /// One call of a random function. `keep` turns a pinned value into the result: a salted hash only keeps its salt.
    pub fn draw(&self, generate: impl Fn() -> String, keep: impl FnOnce(&str) -> Option<String>) -> String {
        // It is made even if it is pinned, so that later draws keep their place in the stream.
        let fresh = generate();
        let index = self.draws.borrow().len();
        let text = match self.pins.get(index).and_then(Option::as_ref) {
            // A new draw may stand where one that is pinned stood when it drew its value.
            None if self.repeats_a_pin(&fresh) => {
                let fork = self.stream.borrow().clone().chain_update(&fresh);
                self.with_stream(fork, generate)
            }
            None => fresh,
            Some(Pin::Value(value)) => keep(value).unwrap_or_else(|| value.clone()),
            Some(Pin::Seed(seed)) => self.with_stream(Sha256::new_with_prefix(seed), generate),
        };
        self.draws.borrow_mut().push(text.clone());
        text
    }

    /// One key or certificate. It counts as two draws, itself and its base 64, so that a live field in either form pins
    /// it. A key takes long to make, so none is made where it is pinned, and a decoy's only looks like one.
    pub fn draw_pem(&self, label: &str, generate: impl Fn(&Seed) -> Result<String, String>) -> Result<String, String> {
        let random_seed = || -> Seed { std::array::from_fn(|_| self.random_below(256) as u8) };
        let (mut seed, index) = (random_seed(), self.draws.borrow().len());
        let pin = |offset: usize| self.pins.get(index + offset).and_then(Option::as_ref);
        let live = match (pin(0), pin(1)) {
            (Some(Pin::Value(text)), _) => Some(format!("{}\n", text.trim_end())),
            (_, Some(Pin::Value(encoded))) => {
                let text = BASE64_STANDARD.decode(encoded).ok().and_then(|bytes| String::from_utf8(bytes).ok());
                Some(text.ok_or("the live value is not text in base64")?)
            }
            (Some(Pin::Seed(own)), _) | (_, Some(Pin::Seed(own))) => {
                seed = self.with_stream(Sha256::new_with_prefix(own), random_seed);
                None
            }
            (None, None) => None,
        };
        let origin = if live.is_some() { Origin::Live } else { Origin::New };
        let text = match live {
            Some(text) => text,
            None if self.is_decoy => pem::encode(label, &seed.repeat(DECOY_SEEDS)),
            None => match generate(&seed)? {
                // A new draw may stand where one that is pinned stood when it drew its value.
                text if self.pinned_values().any(|pinned| pem::is_within(&text, pinned)) => {
                    generate(&Sha256::digest(seed).into())?
                }
                text => text,
            },
        };
        self.draws.borrow_mut().extend([text.trim_end().to_owned(), BASE64_STANDARD.encode(&text)]);
        self.origins.borrow_mut().push((text.trim_end().to_owned(), origin));
        Ok(text)
    }

    pub fn origin(&self, pem: &str) -> Origin {
        self.origins.borrow().iter().find(|(text, _)| text == pem.trim()).map_or(Origin::Given, |(_, origin)| *origin)
    }

    pub fn withhold(&self, pem: &str) {
        self.withheld.borrow_mut().push(pem.to_owned());
    }

    pub fn has_withheld(&self, output: &str) -> bool {
        self.withheld.borrow().iter().any(|text| pem::is_within(text, output))
    }

    fn pinned_values(&self) -> impl Iterator<Item = &str> {
        self.pins.iter().filter_map(|pin| if let Some(Pin::Value(value)) = pin { Some(value.as_str()) } else { None })
    }

    /// Whether one starts within the other, as two draws from the same stretch of a stream do.
    fn repeats_a_pin(&self, fresh: &str) -> bool {
        let starts_in = |a: &str, b: &str| a.get(..MIN_UNIQUE_LENGTH).is_some_and(|start| b.contains(start));
        self.pinned_values().any(|pinned| starts_in(fresh, pinned) || starts_in(pinned, fresh))
    }

    /// Leaves the template's own stream where it is.
    fn with_stream<T>(&self, other: Sha256, generate: impl Fn() -> T) -> T {
        let (stream, counter) = (self.stream.replace(other), self.counter.replace(0));
        let drawn = generate();
        self.stream.replace(stream);
        self.counter.set(counter);
        drawn
    }

    /// Each file draws from a stream of its own, so that a stored seed gives it the same password whatever other
    /// files do. Releases rely on that: what a seed and a name give must never change.
    pub fn start_template(&self, name: &str) {
        self.stream.replace(Sha256::new_with_prefix(self.seed).chain_update(name));
        self.counter.set(0);
    }

    pub fn now(&self) -> i128 {
        self.uses_clock.set(true);
        self.now.into()
    }

    /// Fit for passwords if the seed is: each is a hash of the stream and a counter, far wider than `end`.
    pub fn random_below(&self, end: u64) -> u64 {
        self.uses_randomness.set(true);
        let counter = self.counter.replace(self.counter.get() + 1);
        let hash = self.stream.borrow().clone().chain_update(counter.to_le_bytes()).finalize();
        let (wide, end) = (u128::from_le_bytes(std::array::from_fn(|index| hash[index])), u128::from(end.max(1)));
        ((wide % end + u128::from(self.is_decoy)) % end) as u64
    }
}
