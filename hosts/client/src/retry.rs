//! When to send a request again.

use std::time::{Duration, SystemTime};

use backon::{BackoffBuilder, ExponentialBuilder};

use crate::{Error, Response};

/// How requests are retried after a network error, a 429 or a 5xx.
#[derive(Clone, Copy, Debug)]
pub struct Retry {
    /// How many times. The default is 5.
    pub times: usize,
    /// The first pause. Each is twice the last, plus up to as much again in jitter. The default is 250 ms.
    pub first_pause: Duration,
    /// The longest `Retry-After` worth waiting for. The default is 2 minutes.
    pub longest_pause: Duration,
}

impl Default for Retry {
    fn default() -> Retry {
        Retry { times: 5, first_pause: Duration::from_millis(250), longest_pause: Duration::from_secs(120) }
    }
}

impl Retry {
    /// The pause before each retry in turn.
    pub(crate) fn pauses(&self) -> impl Iterator<Item = Duration> + use<> {
        ExponentialBuilder::new().with_min_delay(self.first_pause).with_max_times(self.times).with_jitter().build()
    }

    /// How long to wait before sending again, if that could help.
    pub(crate) fn pause_after(&self, result: &Result<Response, Error>, backoff: Duration) -> Option<Duration> {
        match result {
            Err(Error::Transport { .. }) => Some(backoff),
            Ok(response) if is_transient(response) => match response.retry_after {
                Some(asked) if asked > self.longest_pause => None,
                // Adding the backoff keeps concurrent requests from all coming back in the same instant.
                asked => Some(asked.unwrap_or_default() + backoff),
            },
            _ => None,
        }
    }
}

fn is_transient(response: &Response) -> bool {
    match response.status {
        // The API also answers 429 when a quota is used up, which waiting does not cure.
        429 => !String::from_utf8_lossy(&response.body).to_lowercase().contains("quota"),
        status => status >= 500,
    }
}

/// A `Retry-After` header: seconds, or a date.
pub(crate) fn parse_retry_after(header: &str) -> Option<Duration> {
    let until = |date: SystemTime| date.duration_since(SystemTime::now()).unwrap_or_default();
    header.trim().parse().map(Duration::from_secs).ok().or_else(|| httpdate::parse_http_date(header).ok().map(until))
}
