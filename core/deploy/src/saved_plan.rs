//! The file that `plan --out` writes, and what makes it stale.
//!
//! It holds no manifest. `apply --plan` reads the input and plans again, and goes on only if both are as the file says.
//! Each resource is known by a digest. If it has anything secret in it, the digest is keyed with a secret that the
//! file does not hold, so that no guess can be tested against it.

use std::collections::{BTreeMap, BTreeSet};

use aileron_manifest::wording::first_few;
use aileron_model::Object;
use data_encoding::HEXLOWER;
use hmac::{Hmac, Mac};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

const KIND: &str = "aileron-plan";
const VERSION: u32 = 1;
const KEYED: &str = "hmac-sha256:";

/// A stored format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SavedPlan {
    /// What tells it from any other JSON.
    pub kind: String,
    /// Of the format.
    pub version: u32,
    /// What charts took for now, in milliseconds since 1970.
    pub made_at: u64,
    /// What the host needs to read the same input again.
    pub command: Value,
    /// Those of `--var` that are not secret.
    pub vars: BTreeMap<String, String>,
    /// The names of the others, which must be given again.
    pub withheld_vars: Vec<String>,
    /// What the environment that is promoted from was running, as JSON.
    pub promotion: Option<String>,
    /// The release's last revision, if it could be read.
    pub revision: Option<u32>,
    /// What keys the digests.
    pub key: KeySource,
    /// A digest for each thing in the input, by its title.
    pub input: BTreeMap<String, String>,
    /// By link.
    pub steps: BTreeMap<String, Step>,
}

/// A secret that both the plan and the apply have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum KeySource {
    /// The random seed in the release's record.
    Release,
    /// `AILERON_SEED`.
    Seed,
    /// The token.
    #[default]
    Token,
}

/// What is to happen to one resource.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Step {
    pub title: String,
    pub action: String,
    /// Only of one that is to be updated or deleted.
    pub live: Option<Stamp>,
}

/// Which state of a live resource was seen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Stamp {
    pub id: Value,
    pub version: Value,
}

/// Why a saved plan is not carried out.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum PlanError {
    #[error("{0}: this is not a plan that `aileron plan --out` wrote")]
    Unreadable(String),
    #[error("{0}: this plan is from a later version of Aileron; upgrade this one, or plan again")]
    TooNew(String),
    #[error("the plan does not hold --var {0}, since it may be secret; give it again")]
    Withheld(String),
    #[error("the plan was made with AILERON_SEED set, and its secret values can only be checked with the same")]
    NoSeed,
    #[error("the release has had another revision since the plan was made; plan again")]
    Revised,
    #[error("the input has changed since the plan was made: {changed}. Plan again{hint}")]
    Input { changed: String, hint: &'static str },
    #[error("{0} changed since the plan was made; plan again")]
    Live(String),
}

impl Stamp {
    /// That of a live resource.
    pub fn of(live: &Object) -> Stamp {
        let [id, version] = ["id", "version"].map(|key| live.get(key).cloned().unwrap_or_default());
        Stamp { id, version }
    }
}

/// With a key, if the text has anything secret in it.
pub fn digest(text: &str, key: Option<&[u8]>) -> String {
    let Some(key) = key else { return format!("sha256:{}", HEXLOWER.encode(&Sha256::digest(text))) };
    // HMAC takes a key of any length.
    let mac = Hmac::<Sha256>::new_from_slice(key).map(|mac| mac.chain_update(KIND).chain_update(text).finalize());
    format!("{KEYED}{}", mac.map(|mac| HEXLOWER.encode(&mac.into_bytes())).unwrap_or_default())
}

impl SavedPlan {
    /// With nothing in it yet.
    pub fn new(made_at: u64, command: Value) -> SavedPlan {
        SavedPlan { kind: KIND.to_owned(), version: VERSION, made_at, command, ..SavedPlan::default() }
    }

    /// `name` is the file's.
    pub fn read(name: &str, bytes: &[u8]) -> Result<SavedPlan, PlanError> {
        let text = aileron_model::document::decode(bytes).unwrap_or_default();
        let file: Value = serde_json::from_str(&text).unwrap_or_default();
        if file["kind"] == KIND && file["version"].as_u64() > Some(VERSION.into()) {
            return Err(PlanError::TooNew(name.to_owned()));
        }
        let plan = SavedPlan::deserialize(&file).ok().filter(|plan| plan.kind == KIND && plan.version == VERSION);
        plan.ok_or_else(|| PlanError::Unreadable(name.to_owned()))
    }

    /// The file.
    pub fn text(&self) -> String {
        format!("{:#}\n", serde_json::json!(self))
    }

    /// Fails unless these are the digests that it has.
    pub fn check_input(&self, now: &BTreeMap<String, String>) -> Result<(), PlanError> {
        let changed = differing(&self.input, now);
        if changed.is_empty() {
            return Ok(());
        }
        let is_keyed = |digest: Option<&String>| digest.is_some_and(|digest| digest.starts_with(KEYED));
        let may_be_the_key = changed.iter().all(|title| is_keyed(self.input.get(*title)) && is_keyed(now.get(*title)));
        let hint = match self.key {
            KeySource::Token if may_be_the_key => {
                ". If this is not the token that made the plan, use that one, or set the same AILERON_SEED for both commands"
            }
            KeySource::Seed if may_be_the_key => ", unless it is AILERON_SEED that differs",
            _ => "",
        };
        Err(PlanError::Input { changed: first_few(&changed), hint })
    }

    /// Fails unless these are the steps that it has.
    pub fn check_steps(&self, now: &BTreeMap<String, Step>) -> Result<(), PlanError> {
        let title = |link: &String| Some(now.get(link).or(self.steps.get(link))?.title.clone());
        stale(differing(&self.steps, now).into_iter().filter_map(title).collect())
    }
}

/// Fails if there is any title.
pub fn stale(titles: Vec<String>) -> Result<(), PlanError> {
    if titles.is_empty() { Ok(()) } else { Err(PlanError::Live(first_few(&titles))) }
}

fn differing<'a, T: PartialEq>(then: &'a BTreeMap<String, T>, now: &'a BTreeMap<String, T>) -> Vec<&'a String> {
    let keys: BTreeSet<&String> = then.keys().chain(now.keys()).collect();
    keys.into_iter().filter(|key| then.get(*key) != now.get(*key)).collect()
}
