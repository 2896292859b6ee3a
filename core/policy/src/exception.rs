//! A guardrail's `exceptions`: resources that may fail it, for a stated reason and until a stated time.

use std::time::UNIX_EPOCH;

use aileron_manifest::settings_file::{At, Mistake};
use serde::{Deserialize, Serialize};

use crate::selector::Scope;

const LONGEST_REASON: usize = 200;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Exception {
    /// The resources that it leaves to the guardrail.
    pub others: Scope,
    reason: String,
    /// As it is written.
    expires: String,
    pub expires_ms: u64,
}

/// The milliseconds since 1970 of a time in UTC, or of the start of a day.
pub fn expiry(text: &str) -> Option<u64> {
    let time = if text.contains('T') { text.to_owned() } else { format!("{text}T00:00:00Z") };
    humantime::parse_rfc3339(&time).ok()?.duration_since(UNIX_EPOCH).ok()?.as_millis().try_into().ok()
}

impl Exception {
    pub fn read(at: &At) -> Result<Exception, Mistake> {
        at.only(&["match", "reason", "expires"])?;
        let others = Scope::all_but(&at.required("match")?)?;
        let (reason, expires) = (at.required("reason")?, at.required("expires")?);
        if reason.text()?.chars().count() > LONGEST_REASON {
            return Err(reason.mistake(format_args!("use at most {LONGEST_REASON} characters")));
        }
        let expected = "expected a date such as 2030-01-31, or a time such as 2030-01-31T12:00:00Z";
        Ok(Exception {
            others,
            reason: reason.text()?.split_whitespace().collect::<Vec<_>>().join(" "),
            expires: expires.text()?.to_owned(),
            expires_ms: expiry(expires.text()?).ok_or_else(|| expires.mistake(expected))?,
        })
    }

    pub fn holds_at(&self, now: Option<u64>) -> bool {
        now.is_some_and(|now| now < self.expires_ms)
    }

    /// For the end of a finding that it covers, or once did.
    pub fn note(&self, now: Option<u64>) -> String {
        let Exception { reason, expires, .. } = self;
        if self.holds_at(now) {
            format!(" (excepted until {expires}: {reason})")
        } else {
            format!(" (its exception expired at {expires})")
        }
    }
}
