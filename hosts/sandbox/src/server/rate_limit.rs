//! A token bucket over all API requests.

use std::time::Instant;

pub(super) struct RateLimit {
    /// Both the tokens gained in a second and the size of the bucket.
    rate: f64,
    tokens: f64,
    filled: Instant,
}

impl RateLimit {
    pub(super) fn new(per_second: u32, now: Instant) -> Self {
        Self { rate: per_second.into(), tokens: per_second.into(), filled: now }
    }

    /// Takes a token, if there is one.
    pub(super) fn admits(&mut self, now: Instant) -> bool {
        let gained = now.saturating_duration_since(self.filled).as_secs_f64() * self.rate;
        self.tokens = (self.tokens + gained).min(self.rate);
        self.filled = now;
        if self.tokens < 1.0 {
            return false;
        }
        self.tokens -= 1.0;
        true
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_bucket_refills_up_to_its_size_and_refusals_cost_nothing() {
        let start = Instant::now();
        let mut limit = RateLimit::new(4, start);
        let admitted = [0, 125, 250, 750, 60_000]
            .map(|milliseconds| (0..20).filter(|_| limit.admits(start + Duration::from_millis(milliseconds))).count());
        assert_eq!(admitted, [4, 0, 1, 2, 4]);
    }
}
