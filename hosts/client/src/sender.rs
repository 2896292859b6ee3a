//! One request to one server: paced, sent and retried.

use std::sync::{Mutex, MutexGuard, PoisonError};

use reqwest::{Method, RequestBuilder, header};
use tokio::sync::Notify;
use tokio::time::{Instant, sleep};
use url::Url;

use crate::pace::Pace;
use crate::retry::{Availability, Failures, Trouble, parse_retry_after};
use crate::{Error, Response, Retry};

const LARGEST_REPLY_MIB: usize = 64;

/// How one request is sent.
#[derive(Clone, Copy, Debug, Default)]
pub struct Handling {
    /// It is sent again only after a 429, since it would do harm if it took effect twice, or late.
    pub is_once: bool,
    /// Under a rate limit it goes ahead of the others.
    pub is_urgent: bool,
}

pub(crate) struct Sender {
    retry: Retry,
    pace: Pace,
    availability: Mutex<Availability>,
    has_warning: Notify,
}

impl Sender {
    pub fn new(retry: Retry) -> Sender {
        Sender { retry, pace: Pace::default(), availability: Mutex::default(), has_warning: Notify::new() }
    }

    pub async fn send(
        &self,
        method: &Method,
        url: &Url,
        request: impl Fn() -> RequestBuilder,
        handling: Handling,
    ) -> Result<Response, Error> {
        let (mut pauses, mut failures, mut refusals) = (self.retry.pauses(), Failures::default(), Failures::default());
        loop {
            self.availability().refusal().map_or(Ok(()), Err)?;
            self.pace.turn(handling.is_urgent).await;
            self.availability().refusal().map_or(Ok(()), Err)?;
            let sent_at = Instant::now();
            let result = exchange(url, request()).await;
            let asked = result.as_ref().ok().and_then(|response| response.retry_after).unwrap_or_default();
            match Trouble::of(&result, sent_at.elapsed()) {
                None => {
                    self.pace.note_accepted();
                    self.availability().note_working(method);
                    return result;
                }
                Some(Trouble::RateLimit) if self.judge(|api| api.outlasts_limit(&self.retry, asked, &mut refusals)) => {
                    self.pace.note_refused(sent_at, asked);
                }
                Some(Trouble::RateLimit) => return result,
                Some(trouble) => {
                    let cause = match &result {
                        Ok(response) => format!("the API answered {}", response.status),
                        Err(error) => error.to_string(),
                    };
                    let is_worth_it =
                        self.judge(|api| api.outlasts(&self.retry, method, trouble, &cause, &mut failures));
                    if !is_worth_it || handling.is_once || asked > self.retry.outage.unwrap_or(self.retry.rate_limit) {
                        return result;
                    }
                    // Adding the backoff keeps concurrent requests from all coming back in the same instant.
                    sleep(asked + pauses.next().unwrap_or_default()).await;
                }
            }
        }
    }

    /// The next reason for a delay.
    pub async fn warning(&self) -> String {
        loop {
            self.has_warning.notified().await;
            if let Some(warning) = self.availability().warning.take() {
                return warning;
            }
        }
    }

    fn judge(&self, decide: impl FnOnce(&mut Availability) -> bool) -> bool {
        let mut availability = self.availability();
        let is_retried = decide(&mut availability);
        if availability.warning.is_some() {
            self.has_warning.notify_one();
        }
        is_retried
    }

    fn availability(&self) -> MutexGuard<'_, Availability> {
        self.availability.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

async fn exchange(url: &Url, request: reqwest::RequestBuilder) -> Result<Response, Error> {
    let mut response = request.send().await.map_err(|error| Error::transport(url, &error))?;
    let retry_after =
        response.headers().get(header::RETRY_AFTER).and_then(|value| parse_retry_after(value.to_str().ok()?));
    let location = response.headers().get(header::LOCATION).and_then(|value| value.to_str().ok()).map(str::to_owned);
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|error| Error::transport(url, &error))? {
        body.extend_from_slice(&chunk);
        if body.len() > LARGEST_REPLY_MIB << 20 {
            return Err(Error::TooLarge(LARGEST_REPLY_MIB));
        }
    }
    Ok(Response { status: response.status().as_u16(), body, location, retry_after })
}
