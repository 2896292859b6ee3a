//! How much of a resource is managed, as its annotations, its namespace's or the operator's defaults say.

use aileron_model::Object;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::tags::{
    self, ADOPT, DELETE_DATA, DRIFT, DirectiveError, INTERVAL, MANAGEMENT, RECONCILE_NOW, RELEASE_DELETE,
};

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
pub enum Drift {
    #[default]
    Correct,
    Report,
    /// It is written into the object.
    Pull,
}

/// `None` leaves a mode to the level above.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Modes {
    management: Option<Management>,
    drift: Option<Drift>,
    pub adopt: Option<bool>,
    pub interval_ms: Option<u32>,
    /// A change in any has the resource compared afresh.
    triggers: Vec<String>,
    passes_brake: Option<bool>,
    deletes_data: Option<bool>,
}

impl Modes {
    /// From annotations or tags.
    pub fn read(marks: &Value) -> Result<Modes, DirectiveError> {
        let word = |text: &str| Value::from(text);
        let interval =
            |text: &str| humantime::parse_duration(text).ok().filter(|it| (1..=86_400).contains(&it.as_secs()));
        Ok(Modes {
            management: parse(marks, MANAGEMENT, "`full`, `observe`, `create-only` or `paused`", |it| {
                Management::deserialize(word(it)).ok()
            })?,
            drift: parse(marks, DRIFT, "`correct`, `report` or `pull`", |it| Drift::deserialize(word(it)).ok())?,
            adopt: parse(marks, ADOPT, "`true` or `false`", |it| it.parse().ok())?,
            interval_ms: parse(marks, INTERVAL, "a time from 1s to 24h", interval)?.map(|it| it.as_millis() as u32),
            triggers: Vec::from_iter(parse(marks, RECONCILE_NOW, "up to 64 characters", |it| {
                (it.len() <= 64).then(|| it.to_owned())
            })?),
            passes_brake: parse(marks, RELEASE_DELETE, "`true` or `false`", |it| it.parse().ok())?,
            deletes_data: parse(marks, DELETE_DATA, "`true` or `false`", |it| it.parse().ok())?,
        })
    }

    pub fn of(fields: &Object) -> Result<Modes, DirectiveError> {
        Modes::read(fields.get("tags").unwrap_or(&Value::Null))
    }

    pub fn over(self, above: &Modes) -> Modes {
        Modes {
            management: self.management.or(above.management),
            drift: self.drift.or(above.drift),
            adopt: self.adopt.or(above.adopt),
            interval_ms: self.interval_ms.or(above.interval_ms),
            triggers: [&self.triggers[..], &above.triggers].concat(),
            passes_brake: self.passes_brake.or(above.passes_brake),
            deletes_data: self.deletes_data.or(above.deletes_data),
        }
    }

    pub fn management(&self) -> Management {
        self.management.unwrap_or_default()
    }

    pub fn drift(&self) -> Drift {
        self.drift.unwrap_or_default()
    }

    pub fn passes_brake(&self) -> bool {
        self.passes_brake == Some(true)
    }

    pub fn deletes_data(&self) -> bool {
        self.deletes_data == Some(true)
    }

    /// Those under which a comparison was made, for the record. The defaults give none.
    pub fn summary(&self) -> Option<String> {
        let management = (self.management() != Management::Full).then(|| self.management().word());
        let drift = (self.drift() != Drift::Correct).then(|| tags::as_text(&serde_json::json!(self.drift())));
        let words: Vec<String> = management.into_iter().chain(drift).chain(self.triggers.clone()).collect();
        (!words.is_empty()).then(|| words.join(","))
    }
}

impl Management {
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
    let refuse = |value: &Value| DirectiveError::BadValue { key, value: value.to_string(), expected };
    marks.get(key).filter(|it| !it.is_null()).map(|it| read(&tags::as_text(it)).ok_or_else(|| refuse(it))).transpose()
}
