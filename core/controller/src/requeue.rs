//! When an object that does not change is reconciled again, in milliseconds.

use crate::status::{Report, State};

pub(crate) const SECRET_STATUS_REPLACED_MS: u32 = 100;
pub(crate) const UNKNOWN_NAMESPACE_MS: u32 = 200;
pub(crate) const SHORTEST_WAIT_MS: u32 = 500;
pub(crate) const RETRY_MS: u32 = 1000;
const MOST_DOUBLINGS: u64 = 12;

/// For a managed resource that has been found waiting `polls` times in a row, or has failed `retries` times. One that
/// is settled needs none, since the host polls its org.
pub(crate) fn with_backoff(state: State, polls: u32, retries: u64, interval_ms: u32) -> Option<u32> {
    let backoff = |step: u64, longest: u32| Some((RETRY_MS << step.min(MOST_DOUBLINGS)).min(longest));
    match state {
        State::Ready | State::Suspended | State::Paused | State::Unknown | State::Blocked { .. } => None,
        State::Waiting { after_ms: Some(after_ms) } => Some(after_ms),
        State::Waiting { after_ms: None } | State::Obstructed | State::Unhealthy => backoff(polls.into(), interval_ms),
        State::Contested => Some(interval_ms),
        State::Failed { stalled } => backoff(retries, longest_pause(stalled, interval_ms)),
    }
}

/// Sending a refused request every interval would only use up the rate limit.
fn longest_pause(is_stalled: bool, interval_ms: u32) -> u32 {
    if is_stalled { interval_ms.saturating_mul(10) } else { interval_ms }
}

/// From this many retries on the pause grows no more, so counting on would only rewrite the status each time.
pub(crate) fn most_retries(state: State, interval_ms: u32) -> u64 {
    let longest = longest_pause(state == State::Failed { stalled: true }, interval_ms);
    (1..MOST_DOUBLINGS).find(|step| RETRY_MS << step >= longest).unwrap_or(MOST_DOUBLINGS)
}

/// For Aileron's own kinds, which count no tries: the longer one has been waiting, the less often it looks.
pub(crate) fn by_age(report: &Report, waited_seconds: u64, interval_ms: u32) -> u32 {
    let waited_ms = waited_seconds.min(86_400) as u32 * 1000;
    match report.state {
        State::Ready | State::Suspended | State::Unknown => interval_ms,
        State::Waiting { after_ms: Some(after_ms) } => after_ms,
        _ => (waited_ms / 5).max(SHORTEST_WAIT_MS).min(interval_ms),
    }
}
