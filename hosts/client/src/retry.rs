//! When to send a request again, and when the API counts as down.

use std::collections::HashMap;
use std::time::{Duration, SystemTime};

use backon::{BackoffBuilder, ExponentialBuilder};
use reqwest::Method;
use tokio::time::Instant;

use crate::{Error, Response};

const LONGEST_BACKOFF: Duration = Duration::from_secs(4);
/// After giving up on an API that is slow to fail, requests fail unsent for this long.
const REST: Duration = Duration::from_secs(30);
/// While other requests get through, one may be refused this often, however long that takes.
const MOST_REFUSALS: usize = 10;
/// A shorter outage is not worth a word.
const NOTEWORTHY: Duration = Duration::from_secs(1);

/// How requests are retried after a network error, a 429 or a 5xx.
#[derive(Clone, Copy, Debug)]
pub struct Retry {
    /// How many times a request is retried that fails by itself. The default is 5.
    pub times: usize,
    /// The first pause. Each is twice the last, plus up to as much again in jitter. The default is 250 ms.
    pub first_pause: Duration,
    /// How long the API may answer nothing but 429. The default is 3 minutes, a little longer than `cpln` waits.
    pub rate_limit: Duration,
    /// How long to wait for an API that has stopped working, after which no request is retried. The default is 1
    /// minute. With `None`, each request has only its own retries.
    pub outage: Option<Duration>,
}

impl Default for Retry {
    fn default() -> Retry {
        let (rate_limit, outage) = (Duration::from_secs(180), Some(Duration::from_secs(60)));
        Retry { times: 5, first_pause: Duration::from_millis(250), rate_limit, outage }
    }
}

impl Retry {
    /// The pause before each retry in turn, without end.
    pub(crate) fn pauses(&self) -> impl Iterator<Item = Duration> + use<> {
        let backoff = ExponentialBuilder::new().with_min_delay(self.first_pause).with_max_delay(LONGEST_BACKOFF);
        backoff.without_max_times().with_jitter().build()
    }
}

/// A failure that waiting may cure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trouble {
    RateLimit,
    /// It timed out, here or at a gateway.
    Silence,
    /// No connection, or a gateway's error.
    Unavailable,
    /// Any other 5xx.
    ServerError,
}

impl Trouble {
    pub fn of(result: &Result<Response, Error>, took: Duration) -> Option<Trouble> {
        match result {
            Err(Error::Transport { is_timeout: true, .. }) => Some(Trouble::Silence),
            Err(Error::Transport { .. }) | Ok(Response { status: 502..=504, .. }) => {
                Some(if took >= NOTEWORTHY { Trouble::Silence } else { Trouble::Unavailable })
            }
            // The API also answers 429 when a quota is used up, which waiting does not cure.
            Ok(Response { status: 429, body, .. }) => {
                (!String::from_utf8_lossy(body).to_lowercase().contains("quota")).then_some(Trouble::RateLimit)
            }
            Ok(Response { status: 500.., .. }) => Some(Trouble::ServerError),
            _ => None,
        }
    }
}

/// One request's failures of one sort.
#[derive(Default)]
pub(crate) struct Failures {
    count: usize,
    first_at: Option<Instant>,
}

impl Failures {
    /// Counts one more, and gives the time of the first.
    fn add(&mut self) -> Instant {
        self.count += 1;
        *self.first_at.get_or_insert_with(Instant::now)
    }
}

/// What all requests have found of the API. It tells one request's failure from an outage.
#[derive(Default)]
pub(crate) struct Availability {
    worked_at: Option<Instant>,
    /// By method, since reads may work while writes do not.
    failing_since: HashMap<Method, Instant>,
    limited_since: Option<Instant>,
    /// A request has used up its retries, and none has ever worked.
    is_absent: bool,
    resting: Option<(Instant, Error)>,
    has_told_of_limit: bool,
    has_told_of_outage: bool,
    /// What the user should hear next.
    pub warning: Option<String>,
}

impl Availability {
    /// Why a request is not even sent.
    pub fn refusal(&self) -> Option<Error> {
        self.resting.clone().filter(|(until, _)| Instant::now() < *until).map(|(_, error)| error)
    }

    pub fn note_working(&mut self, method: &Method) {
        (self.worked_at, self.limited_since, self.is_absent) = (Some(Instant::now()), None, false);
        self.failing_since.remove(method);
    }

    /// Notes a 429 that asks for this pause. Whether to send the request again.
    pub fn outlasts_limit(&mut self, retry: &Retry, pause: Duration, own: &mut Failures) -> bool {
        let limited_for = self.limited_since.get_or_insert_with(Instant::now).elapsed();
        let is_singled_out = own.add().elapsed() >= retry.rate_limit && own.count > MOST_REFUSALS;
        if is_singled_out || limited_for.saturating_add(pause) >= retry.rate_limit {
            if retry.outage.is_some() && limited_for >= retry.rate_limit {
                self.rest(Error::RateLimited(limited_for.as_secs()));
            } else if retry.outage.is_some() && !is_singled_out {
                self.warning =
                    Some(format!("the API asks for a pause of {} seconds, which is too long", pause.as_secs()));
                self.rest(Error::LongPause(pause.as_secs()));
            }
            return false;
        }
        if !std::mem::replace(&mut self.has_told_of_limit, true) {
            self.warning = Some("the API limits the rate of requests, so they are slowed down".to_owned());
        }
        true
    }

    /// Notes any other trouble, which `cause` puts in words. Whether to send the request again.
    pub fn outlasts(
        &mut self,
        retry: &Retry,
        method: &Method,
        trouble: Trouble,
        cause: &str,
        own: &mut Failures,
    ) -> bool {
        let now = Instant::now();
        let (since, first_at) = (self.failing_since(method, now), own.add());
        let Some(patience) = retry.outage else { return own.count <= retry.times };
        if now - since >= patience || self.is_absent {
            if trouble == Trouble::Silence {
                self.rest(Error::Outage((now - since).as_secs()));
            }
            return false;
        }
        // An endpoint that has never worked is more likely mistyped than down.
        let is_outage = trouble != Trouble::ServerError && self.worked_at.is_some() && since <= first_at;
        if (now - since >= NOTEWORTHY || trouble == Trouble::Silence) && !self.has_told_of_outage {
            self.has_told_of_outage = true;
            let limit = if is_outage { format!(" for up to {} seconds", patience.as_secs()) } else { String::new() };
            self.warning = Some(format!("{cause}; trying again{limit}"));
        }
        self.is_absent = own.count > retry.times && self.worked_at.is_none();
        own.count <= retry.times || is_outage
    }

    /// While nothing works, all methods share one outage.
    fn failing_since(&mut self, method: &Method, now: Instant) -> Instant {
        let unbroken = self.failing_since.values().filter(|since| Some(**since) > self.worked_at).min().copied();
        *self.failing_since.entry(method.clone()).or_insert(unbroken.unwrap_or(now))
    }

    fn rest(&mut self, error: Error) {
        self.resting = Some((Instant::now() + REST, error));
    }
}

/// A `Retry-After` header: seconds, or a date.
pub(crate) fn parse_retry_after(header: &str) -> Option<Duration> {
    let until = |date: SystemTime| date.duration_since(SystemTime::now()).unwrap_or_default();
    header.trim().parse().map(Duration::from_secs).ok().or_else(|| httpdate::parse_http_date(header).ok().map(until))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn only_an_outage_that_is_slow_to_fail_stops_all_requests() {
        for (seconds, is_stopped) in [(0, false), (15, true)] {
            let (mut api, mut own, retry) = (Availability::default(), Failures::default(), Retry::default());
            let reply = Ok(Response { status: 504, body: Vec::new(), location: None, retry_after: None });
            let trouble = Trouble::of(&reply, Duration::from_secs(seconds)).unwrap();
            api.note_working(&Method::GET);
            let start = Instant::now();
            loop {
                tokio::time::sleep(Duration::from_secs(seconds + 1)).await;
                if !api.outlasts(&retry, &Method::GET, trouble, "", &mut own) {
                    break;
                }
            }
            assert!((60..=80).contains(&start.elapsed().as_secs()));
            assert_eq!(api.refusal().is_some(), is_stopped);
        }
    }
}
