//! The clock and the randomness that a host hands in.

use std::cell::{Cell, RefCell};

use sha2::{Digest, Sha256};

/// Shorter texts may well be equal by chance.
const SHORTEST_UNIQUE: usize = 8;

/// What one draw is to give, in place of what the seed would.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pin {
    /// This text, such as the password that is live.
    Value(String),
    /// What this seed of its own gives, wherever the draw stands in the chart.
    Seed(Vec<u8>),
}

pub struct World {
    /// Nanoseconds since 1970.
    now: u64,
    seed: Vec<u8>,
    /// Has taken in the seed and the template's name.
    stream: RefCell<Sha256>,
    draws: Cell<u64>,
    /// By the draw's place in `drawn`.
    pins: Vec<Option<Pin>>,
    /// What each call of a random function gave.
    drawn: RefCell<Vec<String>>,
    /// Every random number is the next one up, so that whatever depends on one differs from the true rendering.
    is_decoy: bool,
    clock_is_used: Cell<bool>,
    randomness_is_used: Cell<bool>,
}

impl World {
    pub fn new(now: u64, seed: &[u8], pins: Vec<Option<Pin>>, is_decoy: bool) -> World {
        let (draws, drawn, clock_is_used, randomness_is_used) = Default::default();
        let stream = Sha256::new_with_prefix(seed).into();
        World { now, seed: seed.to_vec(), stream, draws, pins, drawn, is_decoy, clock_is_used, randomness_is_used }
    }

    /// One call of a random function. `keep` turns a pinned value into the result: a salted hash only keeps its salt.
    pub fn draw(
        &self,
        make: impl Fn() -> Result<String, String>,
        keep: impl FnOnce(&str) -> Option<String>,
    ) -> Result<String, String> {
        // It is made even if it is pinned, so that later draws keep their place in the stream.
        let fresh = make()?;
        let index = self.drawn.borrow().len();
        let text = match self.pins.get(index).and_then(Option::as_ref) {
            // A new draw may stand where one that is pinned stood when it drew its value.
            None if self.repeats_a_pin(&fresh) => {
                let fork = self.stream.borrow().clone().chain_update(&fresh);
                self.drawing_from(fork, &make)?
            }
            None => fresh,
            Some(Pin::Value(value)) => keep(value).unwrap_or_else(|| value.clone()),
            Some(Pin::Seed(seed)) => self.drawing_from(Sha256::new_with_prefix(seed), &make)?,
        };
        self.drawn.borrow_mut().push(text.clone());
        Ok(text)
    }

    /// Whether one starts within the other, as two draws from the same stretch of a stream do.
    fn repeats_a_pin(&self, fresh: &str) -> bool {
        let starts_in = |a: &str, b: &str| a.get(..SHORTEST_UNIQUE).is_some_and(|start| b.contains(start));
        let is_repeated =
            |pin: &Pin| matches!(pin, Pin::Value(kept) if starts_in(fresh, kept) || starts_in(kept, fresh));
        self.pins.iter().flatten().any(is_repeated)
    }

    /// Leaves the template's own stream where it is.
    fn drawing_from<T>(&self, other: Sha256, make: impl Fn() -> T) -> T {
        let (stream, draws) = (self.stream.replace(other), self.draws.replace(0));
        let made = make();
        self.stream.replace(stream);
        self.draws.set(draws);
        made
    }

    pub fn take_drawn(&self) -> Vec<String> {
        self.drawn.take()
    }

    /// Each file draws from a stream of its own, so that a stored seed gives it the same password whatever other
    /// files do. Releases rely on that: what a seed and a name give must never change.
    pub fn enter(&self, template: &str) {
        self.stream.replace(Sha256::new_with_prefix(&self.seed).chain_update(template));
        self.draws.set(0);
    }

    pub fn clock_is_used(&self) -> bool {
        self.clock_is_used.get()
    }

    pub fn randomness_is_used(&self) -> bool {
        self.randomness_is_used.get()
    }

    pub fn now(&self) -> i128 {
        self.clock_is_used.set(true);
        self.now.into()
    }

    /// Fit for passwords if the seed is: each is a hash of the stream and a counter, far wider than `end`.
    pub fn below(&self, end: u64) -> u64 {
        self.randomness_is_used.set(true);
        let draw = self.draws.replace(self.draws.get() + 1);
        let hash = self.stream.borrow().clone().chain_update(draw.to_le_bytes()).finalize();
        let (wide, end) = (u128::from_le_bytes(std::array::from_fn(|index| hash[index])), u128::from(end.max(1)));
        ((wide % end + u128::from(self.is_decoy)) % end) as u64
    }
}
