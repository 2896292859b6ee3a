//! Failures on demand.

use std::str::FromStr;
use std::time::Duration;

use axum::http::{Method, StatusCode};

use crate::api::{Request, empty_page};

/// Which requests to disturb and how, written as comma-separated `key=value` pairs.
///
/// `method`, `path` (a substring), `dry-run`, `times` and `rate` choose the requests. `status` (with `retry-after` and
/// `message`), `delay` and `effect` say what happens to them.
#[derive(Clone, Debug, Default)]
pub struct Fault {
    method: Option<Method>,
    path: Option<String>,
    dry_run: Option<bool>,
    /// How many more times it strikes.
    times: Option<u64>,
    rate: Option<f64>,
    delay: Option<Duration>,
    effect: Effect,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Effect {
    #[default]
    Answer,
    /// Answer with an error and do nothing.
    Refuse { status: StatusCode, message: String, retry_after: Option<u64> },
    /// Do the request, then close the connection.
    LoseReply,
    /// Answer a list or a query with no items. Other requests do not match.
    EmptyList,
    /// Answer as a proxy that wants a login does, and do nothing.
    WebPage,
    /// Answer as a gateway that cannot find the API does, and do nothing.
    Gateway404,
}

/// Why a text is not a [`Fault`].
#[derive(Debug, thiserror::Error)]
pub enum FaultError {
    /// A part has no equals sign.
    #[error("expected key=value, found '{0}'")]
    Syntax(String),
    /// A key is not one of a fault's.
    #[error("unknown key '{0}'; use method, path, dry-run, times, rate, status, retry-after, message, delay or effect")]
    UnknownKey(String),
    /// A value does not suit its key.
    #[error("in '{pair}', expected {expected}")]
    Value {
        /// The key and the value as written.
        pair: String,
        /// What the key takes.
        expected: &'static str,
    },
    /// Nothing would happen.
    #[error("a fault needs a status, a delay or an effect")]
    NoEffect,
    /// A reply's details were given without a reply.
    #[error("retry-after and message need a status")]
    NoStatus,
    /// There would be two replies.
    #[error("status and effect exclude each other")]
    StatusAndEffect,
}

impl FromStr for Fault {
    type Err = FaultError;

    fn from_str(spec: &str) -> Result<Self, FaultError> {
        let mut fault = Fault::default();
        let (mut status, mut message, mut retry_after) = (None, None, None);
        for pair in spec.split(',').map(str::trim) {
            let (key, value) = pair.split_once('=').ok_or_else(|| FaultError::Syntax(pair.to_owned()))?;
            let bad = |expected| FaultError::Value { pair: pair.to_owned(), expected };
            match key {
                "method" => fault.method = Some(value.to_uppercase().parse().map_err(|_| bad("an HTTP method"))?),
                "path" => fault.path = Some(value.to_owned()),
                "dry-run" => fault.dry_run = Some(value.parse().map_err(|_| bad("true or false"))?),
                "times" => fault.times = Some(value.parse().map_err(|_| bad("a whole number"))?),
                "rate" => {
                    let rate = value.parse().ok().filter(|rate| (0.0..=1.0).contains(rate));
                    fault.rate = Some(rate.ok_or_else(|| bad("a number from 0 to 1"))?);
                }
                "status" => {
                    let code = value.parse::<StatusCode>().ok().filter(|code| (400..600).contains(&code.as_u16()));
                    status = Some(code.ok_or_else(|| bad("a status from 400 to 599"))?);
                }
                "retry-after" => retry_after = Some(value.parse().map_err(|_| bad("whole seconds"))?),
                "message" => message = Some(value.to_owned()),
                "delay" => fault.delay = Some(humantime::parse_duration(value).map_err(|_| bad("a time such as 2s"))?),
                "effect" if value == "lose-reply" => fault.effect = Effect::LoseReply,
                "effect" if value == "empty-list" => fault.effect = Effect::EmptyList,
                "effect" if value == "web-page" => fault.effect = Effect::WebPage,
                "effect" if value == "gateway-404" => fault.effect = Effect::Gateway404,
                "effect" => return Err(bad("lose-reply, empty-list, web-page or gateway-404")),
                _ => return Err(FaultError::UnknownKey(key.to_owned())),
            }
        }
        match status {
            Some(_) if fault.effect != Effect::Answer => Err(FaultError::StatusAndEffect),
            Some(status) => {
                let message = message.unwrap_or_else(|| "a fault injected by the sandbox".to_owned());
                Ok(Fault { effect: Effect::Refuse { status, message, retry_after }, ..fault })
            }
            None if message.is_some() || retry_after.is_some() => Err(FaultError::NoStatus),
            None if fault.effect == Effect::Answer && fault.delay.is_none() => Err(FaultError::NoEffect),
            None => Ok(fault),
        }
    }
}

impl Fault {
    fn matches(&self, request: &Request) -> bool {
        self.times != Some(0)
            && self.method.as_ref().is_none_or(|method| method == request.method)
            && self.path.as_ref().is_none_or(|part| request.path.contains(part))
            && self.dry_run.is_none_or(|dry_run| dry_run == request.is_dry_run())
            && (self.effect != Effect::EmptyList || empty_page(request).is_some())
    }
}

pub(crate) struct Faults {
    faults: Vec<Fault>,
    dice: fastrand::Rng,
    pub strikes: usize,
}

impl Faults {
    pub(super) fn new(faults: Vec<Fault>, seed: u64) -> Self {
        Self { faults, dice: fastrand::Rng::with_seed(seed), strikes: 0 }
    }

    pub(crate) fn add(&mut self, fault: Fault) {
        self.faults.push(fault);
    }

    pub(crate) fn clear(&mut self) {
        self.faults.clear();
    }

    /// The delay and the effect of the first fault that strikes this request.
    pub(super) fn strike(&mut self, request: &Request) -> Option<(Duration, Effect)> {
        let mut matching = self.faults.iter_mut().filter(|fault| fault.matches(request));
        let fault = matching.find(|fault| fault.rate.is_none_or(|rate| self.dice.f64() < rate))?;
        fault.times = fault.times.map(|times| times.saturating_sub(1));
        self.strikes += 1;
        Some((fault.delay.unwrap_or_default(), fault.effect.clone()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn strikes(spec: &str, seed: u64, query: &str) -> Vec<bool> {
        let mut faults = Faults::new(vec![spec.parse().unwrap()], seed);
        let request = Request { method: &Method::PUT, path: "/org/demo/secret/s", query, body: b"" };
        (0..1000).map(|_| faults.strike(&request).is_some()).collect()
    }

    #[test]
    fn faults_strike_only_what_they_match() {
        let count = |spec, query| strikes(spec, 0, query).into_iter().filter(|struck| *struck).count();
        assert_eq!(count("method=put,path=/secret,times=2,status=503", ""), 2);
        assert_eq!(count("method=GET,status=503", ""), 0);
        assert_eq!(count("path=/gvc,status=503", ""), 0);
        assert_eq!(count("dry-run=false,delay=1s", "dryRun=true"), 0);
        assert_eq!(count("dry-run=true,delay=1s", "dryRun=true"), 1000);
        assert!((60..140).contains(&count("rate=0.1,status=500", "")));
    }

    #[test]
    fn the_seed_decides_which_requests_a_rate_strikes() {
        assert_eq!(strikes("rate=0.5,status=500", 1, ""), strikes("rate=0.5,status=500", 1, ""));
        assert_ne!(strikes("rate=0.5,status=500", 1, ""), strikes("rate=0.5,status=500", 2, ""));
    }

    #[test]
    fn senseless_specs_are_refused() {
        let specs = ["", "method=PUT", "status=200", "rate=2,status=500", "colour=red", "message=x,delay=1s"];
        for spec in
            specs.into_iter().chain(["effect=boom", "status=500,effect=lose-reply", "status=500,effect=web-page"])
        {
            assert!(spec.parse::<Fault>().is_err(), "{spec}");
        }
    }
}
