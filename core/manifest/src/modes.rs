//! How much of a resource is managed, as its annotations, its namespace's or the operator's defaults say.

use aileron_model::Object;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::tags::{self, DirectiveError};

/// Which writes may be made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Management {
    /// All.
    #[default]
    Full,
    /// None. The resource is only read.
    Observe,
    /// It is created if it is missing, and never changed or deleted.
    CreateOnly,
    /// None, and it is not read either.
    Paused,
}

/// What becomes of a change that something else made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs)]
pub enum Drift {
    #[default]
    Correct,
    Report,
    /// It is written into the object.
    Pull,
}

/// `None` leaves a mode to the level above.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Modes {
    management: Option<Management>,
    drift: Option<Drift>,
    pub adopt: Option<bool>,
    pub interval_ms: Option<u32>,
    /// A change in any has the resource compared afresh.
    triggers: Vec<String>,
    bypasses_delete_limit: Option<bool>,
    deletes_data: Option<bool>,
}

impl Modes {
    /// From annotations or tags.
    pub fn read(marks: &Value) -> Result<Modes, DirectiveError> {
        let flag = |key| parse(marks, key, "`true` or `false`", |text| text.parse().ok());
        let management = |text: &str| Management::deserialize(Value::from(text)).ok();
        let drift = |text: &str| Drift::deserialize(Value::from(text)).ok();
        let trigger = |text: &str| (text.len() <= 64).then(|| vec![text.to_owned()]);
        Ok(Modes {
            management: parse(marks, tags::MANAGEMENT, "`full`, `observe`, `create-only` or `paused`", management)?,
            drift: parse(marks, tags::DRIFT, "`correct`, `report` or `pull`", drift)?,
            adopt: flag(tags::ADOPT)?,
            interval_ms: parse(marks, tags::INTERVAL, "a time from 1s to 24h", interval_ms)?,
            triggers: parse(marks, tags::RECONCILE_NOW, "up to 64 characters", trigger)?.unwrap_or_default(),
            bypasses_delete_limit: flag(tags::RELEASE_DELETE)?,
            deletes_data: flag(tags::DELETE_DATA)?,
        })
    }

    /// From a resource's tags.
    pub fn of(fields: &Object) -> Result<Modes, DirectiveError> {
        Modes::read(fields.get("tags").unwrap_or(&Value::Null))
    }

    /// These, with those of the level above where these say nothing.
    pub fn over(self, above: &Modes) -> Modes {
        Modes {
            management: self.management.or(above.management),
            drift: self.drift.or(above.drift),
            adopt: self.adopt.or(above.adopt),
            interval_ms: self.interval_ms.or(above.interval_ms),
            triggers: [&self.triggers[..], &above.triggers].concat(),
            bypasses_delete_limit: self.bypasses_delete_limit.or(above.bypasses_delete_limit),
            deletes_data: self.deletes_data.or(above.deletes_data),
        }
    }

    /// Which writes may be made.
    pub fn management(&self) -> Management {
        self.management.unwrap_or_default()
    }

    /// What becomes of drift.
    pub fn drift(&self) -> Drift {
        self.drift.unwrap_or_default()
    }

    /// Whether a delete goes past the operator's delete limit.
    pub fn bypasses_delete_limit(&self) -> bool {
        self.bypasses_delete_limit == Some(true)
    }

    /// Whether a delete may destroy stored data.
    pub fn deletes_data(&self) -> bool {
        self.deletes_data == Some(true)
    }

    /// Those under which a comparison was made, for the record. The defaults give none.
    pub fn summary(&self) -> Option<String> {
        let mut words = Vec::new();
        if self.management() != Management::Full {
            words.push(self.management().word());
        }
        if self.drift() != Drift::Correct {
            words.push(tags::as_text(&serde_json::json!(self.drift())));
        }
        words.extend_from_slice(&self.triggers);
        (!words.is_empty()).then(|| words.join(","))
    }
}

impl Management {
    /// As the annotation spells it.
    pub fn word(self) -> String {
        tags::as_text(&serde_json::json!(self))
    }
}

fn parse<T>(
    marks: &Value,
    key: &'static str,
    expected: &'static str,
    read: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>, DirectiveError> {
    let Some(value) = marks.get(key).filter(|value| !value.is_null()) else { return Ok(None) };
    let refuse = || DirectiveError::BadValue { key, value: value.to_string(), expected };
    read(&tags::as_text(value)).map(Some).ok_or_else(refuse)
}

fn interval_ms(text: &str) -> Option<u32> {
    let time = humantime::parse_duration(text).ok()?;
    (1..=86_400).contains(&time.as_secs()).then_some(time.as_millis() as u32)
}
