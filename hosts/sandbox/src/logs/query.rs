//! Loki's `query_range`.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::selector::Selector;
use super::{Entry, Logs, Stream};
use crate::api::Request;
use crate::refusal::{Refusal, require};
use crate::stamp::unix_nanoseconds;

const DEFAULT_LIMIT: usize = 100;
const LARGEST_LIMIT: usize = 5000;
/// How far back a query without a start looks.
const DEFAULT_SPAN: Duration = Duration::from_secs(3600);
const SELECTOR: &str = "label matchers in braces, with no filter after them";
const TIME: &str = "in nanoseconds or RFC 3339";

pub(crate) struct Query {
    selector: Selector,
    period: Range<u128>,
    limit: usize,
    is_forward: bool,
}

impl Query {
    /// `now` is in nanoseconds since 1970.
    pub(crate) fn parse(request: &Request, now: u128) -> Result<Self, Refusal> {
        let selector = parameter(request, "query", SELECTOR, Selector::parse)?;
        let selector = selector.ok_or_else(|| Refusal::Invalid("\"query\" is required".to_owned()))?;
        let end = parameter(request, "end", TIME, time)?;
        let start = parameter(request, "start", TIME, time)?;
        let start = start.unwrap_or_else(|| end.unwrap_or(now).min(now).saturating_sub(DEFAULT_SPAN.as_nanos()));
        let end = end.unwrap_or(u128::MAX);
        require(start <= end, || "\"end\" must not be before \"start\"".to_owned())?;
        let limit = parameter(request, "limit", &format!("from 1 to {LARGEST_LIMIT}"), |text| {
            text.parse().ok().filter(|limit| (1..=LARGEST_LIMIT).contains(limit))
        })?;
        let is_forward = parameter(request, "direction", "forward or backward", is_forward)?.unwrap_or(false);
        Ok(Self { selector, period: start..end, limit: limit.unwrap_or(DEFAULT_LIMIT), is_forward })
    }
}

impl Logs {
    /// Lines younger than `delay` have not arrived yet.
    pub(crate) fn answer(&self, org: &str, query: &Query, now: Instant, delay: Duration) -> Value {
        let matching = self.entries.iter().filter(|entry| {
            entry.stream.org == org
                && query.period.contains(&entry.time)
                && now.saturating_duration_since(entry.logged) >= delay
                && query.selector.selects(&entry.stream)
        });
        let entries: Vec<&Entry> = if query.is_forward {
            matching.take(query.limit).collect()
        } else {
            matching.rev().take(query.limit).collect()
        };
        let mut streams: BTreeMap<&Stream, Vec<Value>> = BTreeMap::new();
        for entry in entries {
            streams.entry(&entry.stream).or_default().push(json!([entry.time.to_string(), entry.line]));
        }
        let result: Value =
            streams.iter().map(|(labels, values)| json!({ "stream": labels, "values": values })).collect();
        json!({ "status": "success", "data": { "resultType": "streams", "result": result } })
    }
}

fn parameter<T>(
    request: &Request,
    name: &str,
    expected: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>, Refusal> {
    let Some(text) = request.decoded_parameter(name)? else { return Ok(None) };
    parse(&text).map(Some).ok_or_else(|| Refusal::Invalid(format!("\"{name}\" must be {expected}")))
}

fn is_forward(direction: &str) -> Option<bool> {
    match direction.to_lowercase().as_str() {
        "forward" => Some(true),
        "backward" => Some(false),
        _ => None,
    }
}

fn time(text: &str) -> Option<u128> {
    if let Ok(number) = text.parse::<u64>() {
        // Loki takes a short number as seconds.
        return Some(if text.len() <= 10 { Duration::from_secs(number).as_nanos() } else { number.into() });
    }
    let utc = |text: &str| humantime::parse_rfc3339(text).ok().map(unix_nanoseconds);
    if text.ends_with('Z') {
        return utc(text);
    }
    let (local, zone) = text.split_at(text.rfind(['+', '-'])?);
    let (hours, minutes) = zone.get(1..)?.split_once(':')?;
    let minutes = u64::from(hours.parse::<u8>().ok()?) * 60 + u64::from(minutes.parse::<u8>().ok()?);
    let (local, offset) = (utc(&format!("{local}Z"))?, Duration::from_secs(minutes * 60).as_nanos());
    if zone.starts_with('+') { local.checked_sub(offset) } else { local.checked_add(offset) }
}
