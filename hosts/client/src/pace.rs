//! The one rate limit that all of a client's requests share.
//!
//! The API does not publish its limit. So there is none here until the first 429. Each 429 then lowers the rate, and
//! each other reply raises it: slowly at first, to stay near the limit, and faster the longer none has been refused.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::{Instant, sleep_until};

/// In requests a second.
const SLOWEST: f64 = 1.0;
/// At this rate the limit is lifted.
const FASTEST: f64 = 5000.0;
const DECREASE: f64 = 0.85;
/// What a reply adds to the rate, for each second since the last 429.
const INCREASE: f64 = 0.05;
/// Nothing but 429s for this long means that a window was used up, and not that the rate was far too high.
const CLOSED_WINDOW: Duration = Duration::from_secs(2);
/// A timer that fires late must not lower the rate.
const CATCH_UP: Duration = Duration::from_millis(10);

#[derive(Default)]
pub(crate) struct Pace {
    /// Requests wait here in the order in which they came.
    queue: tokio::sync::Mutex<()>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    limit: Option<Limit>,
    /// When each reply of the last second came that was no 429.
    accepted: VecDeque<Instant>,
}

#[derive(Clone, Copy)]
struct Limit {
    rate: f64,
    next: Instant,
    lowered_at: Instant,
    /// When an unbroken run of 429s began, and the rate after the first.
    refusals: Option<(Instant, f64)>,
}

impl Pace {
    /// Until a request may be sent. An urgent one goes ahead of those that are waiting.
    pub async fn turn(&self, is_urgent: bool) {
        if self.state().limit.is_none() {
            return;
        }
        let _place = if is_urgent { None } else { Some(self.queue.lock().await) };
        while let Some(next) = self.take_turn() {
            // Just before the head of the queue wakes.
            sleep_until(if is_urgent { next } else { next + Duration::from_millis(1) }).await;
        }
    }

    /// Or gives the time of the next.
    fn take_turn(&self) -> Option<Instant> {
        let (mut state, now) = (self.state(), Instant::now());
        let limit = state.limit.as_mut()?;
        if now < limit.next {
            return Some(limit.next);
        }
        let start = if now - limit.next < CATCH_UP { limit.next } else { now };
        limit.next = start + Duration::from_secs_f64(1.0 / limit.rate);
        None
    }

    pub fn note_accepted(&self) {
        let (mut state, now) = (self.state(), Instant::now());
        state.forget_old(now);
        state.accepted.push_back(now);
        if let Some(limit) = &mut state.limit {
            if let Some((_, rate)) = limit.refusals.take().filter(|(since, _)| now - *since > CLOSED_WINDOW) {
                limit.rate = rate;
            }
            limit.rate += INCREASE * (now - limit.lowered_at).as_secs_f64();
        }
        state.limit.take_if(|limit| limit.rate >= FASTEST);
    }

    /// A request that was sent at `sent_at` got a 429, which asks every request to wait for `pause`.
    pub fn note_refused(&self, sent_at: Instant, pause: Duration) {
        let (mut state, now) = (self.state(), Instant::now());
        state.forget_old(now);
        let measured = state.accepted.len() as f64;
        let limit = state.limit.get_or_insert(Limit { rate: FASTEST, next: now, lowered_at: sent_at, refusals: None });
        // Those that were under way when the rate was lowered say nothing of the new rate.
        if sent_at >= limit.lowered_at {
            // The first refusals come before the replies to the burst that caused them, so little is measured yet.
            let rate = limit.rate.min(measured.max(10.0) * 2.0);
            (limit.rate, limit.lowered_at) = ((rate * DECREASE).max(SLOWEST), now);
            limit.refusals.get_or_insert((now, limit.rate));
        }
        limit.next = limit.next.max(now + pause.max(Duration::from_secs_f64(1.0 / limit.rate)));
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn forget_old(&mut self, now: Instant) {
        while self.accepted.pop_front_if(|time| now - *time > Duration::from_secs(1)).is_some() {}
    }
}

#[cfg(test)]
mod tests {
    use std::cell::{Cell, RefCell};

    use futures_util::future::join_all;

    use super::*;

    const REQUESTS: usize = 800;

    /// The simulated seconds that 32 workers take, and how many requests were refused. `admits` is given the time.
    async fn run(admits: impl FnMut(f64) -> bool) -> (f64, usize) {
        let (pace, start, admits, refused) = (Pace::default(), Instant::now(), RefCell::new(admits), Cell::new(0));
        let worker = async |_| {
            let mut left = REQUESTS / 32;
            while left > 0 {
                pace.turn(false).await;
                let (sent_at, is_admitted) = (Instant::now(), admits.borrow_mut()(start.elapsed().as_secs_f64()));
                tokio::time::sleep(Duration::from_millis(50)).await;
                if is_admitted {
                    pace.note_accepted();
                    left -= 1;
                } else {
                    pace.note_refused(sent_at, Duration::ZERO);
                    refused.set(refused.get() + 1);
                }
            }
        };
        join_all((0..32).map(worker)).await;
        (start.elapsed().as_secs_f64(), refused.get())
    }

    #[tokio::test(start_paused = true)]
    async fn a_token_bucket_is_used_nearly_in_full_with_few_refusals() {
        for (rate, burst) in [(5.0, 5.0), (10.0, 10.0), (20.0, 20.0), (5.0, 100.0), (20.0, 2.0), (2.0, 2.0)] {
            let (mut tokens, mut last) = (burst, 0.0);
            let (seconds, refused) = run(|now| {
                (tokens, last) = (f64::min(burst, tokens + rate * (now - last)), now);
                let is_admitted = tokens >= 1.0;
                tokens -= f64::from(is_admitted);
                is_admitted
            })
            .await;
            let least = (REQUESTS as f64 - burst) / rate;
            assert!(seconds < least * 1.15 && refused < REQUESTS / 4, "{rate}, {burst}: {seconds} s, {refused}");
        }
    }

    #[tokio::test(start_paused = true)]
    async fn so_is_a_count_in_each_window() {
        for (most, length) in [(5, 1.0), (10, 1.0), (20, 1.0), (100, 10.0), (200, 60.0)] {
            let (mut window, mut count) = (0, 0);
            let (seconds, _) = run(|now| {
                if (now / length) as u32 > window {
                    (window, count) = ((now / length) as u32, 0);
                }
                count += 1;
                count <= most
            })
            .await;
            assert!(seconds < (REQUESTS / most) as f64 * length * 1.3, "{most} in {length} s: {seconds} s");
        }
    }

    #[tokio::test(start_paused = true)]
    async fn without_a_refusal_nothing_waits_and_one_refusal_is_soon_forgotten() {
        assert!(run(|_| true).await.0 < 1.3);
        let mut is_first = true;
        assert!(run(|_| !std::mem::take(&mut is_first)).await.0 < 12.0);
    }

    #[tokio::test(start_paused = true)]
    async fn an_urgent_request_passes_the_queue() {
        let (pace, start) = (Pace::default(), Instant::now());
        pace.note_refused(start, Duration::from_secs(1));
        let wait = async |is_urgent| {
            pace.turn(is_urgent).await;
            start.elapsed()
        };
        let waits = join_all((0..100).map(|index| wait(index == 99))).await;
        assert!(waits[99] < Duration::from_millis(1200) && waits[98] > Duration::from_secs(5), "{waits:?}");
    }
}
