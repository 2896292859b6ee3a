//! The clock and the randomness that a host hands in.

use std::cell::{Cell, RefCell};

use sha2::{Digest, Sha256};

pub struct World {
    /// Nanoseconds since 1970.
    now: u64,
    seed: Vec<u8>,
    /// Has taken in the seed and the template's name.
    stream: RefCell<Sha256>,
    draws: Cell<u64>,
    clock_is_used: Cell<bool>,
    randomness_is_used: Cell<bool>,
}

impl World {
    pub fn new(now: u64, seed: &[u8]) -> World {
        let (stream, [clock_is_used, randomness_is_used]) = (Sha256::new_with_prefix(seed).into(), Default::default());
        World { now, seed: seed.to_vec(), stream, draws: Cell::new(0), clock_is_used, randomness_is_used }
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
        (u128::from_le_bytes(std::array::from_fn(|index| hash[index])) % u128::from(end.max(1))) as u64
    }
}
