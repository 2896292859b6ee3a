//! How an object is doing, as its status says and metrics count it.

use std::collections::HashSet;
use std::sync::{LazyLock, Mutex};

use serde_json::Value;

use crate::lock::lock;

/// Anything may have written a status, and each standing makes series of its own.
const MOST: usize = 200;
const OTHER: &str = "_other";

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Standing {
    pub is_ready: bool,
    pub phase: String,
    pub reason: String,
}

impl Standing {
    /// Objects share them, since there are few.
    pub fn of(status: &Value) -> &'static Standing {
        static KNOWN: LazyLock<Mutex<HashSet<&'static Standing>>> = LazyLock::new(Mutex::default);
        let mut conditions = status["conditions"].as_array().into_iter().flatten();
        let ready = conditions.find(|condition| condition["type"] == "Ready").unwrap_or(&Value::Null);
        let (mut known, is_ready) = (lock(&KNOWN), ready["status"] == "True");
        let phase = ["Ready", "Suspended", "Unhealthy"].into_iter().find(|phase| status["phase"] == *phase);
        let reason = ready["reason"].as_str().unwrap_or("Progressing");
        let mut standing =
            Standing { is_ready, phase: phase.unwrap_or("Pending").to_owned(), reason: reason.to_owned() };
        let is_word = reason.len() <= 40 && reason.chars().all(|letter| letter.is_ascii_alphabetic());
        if !is_word || known.len() >= MOST && !known.contains(&standing) {
            standing.reason = OTHER.to_owned();
        }
        let shared = known.get(&standing).copied().unwrap_or_else(|| Box::leak(Box::new(standing)));
        known.insert(shared);
        shared
    }
}
