//! Constructors for the generated types.

use std::fmt::{self, Display};

use aileron_model::document::Position;
use aileron_model::link::ResourceId;
use serde_json::{Value, json};

use crate::api::{Method, Request, Response};
use crate::chart::{ChartRef, EarlierValues, RenderRequest, RenderedChart};
use crate::command::{Input, Options, Parameters};
use crate::operator::{ObservedState, OperatorConfig, Summary};
use crate::policy::PolicySet;
use crate::report::Identity;
use crate::{Origin, Problem, Severity};

/// The generator derives a trait for every type or for none, and a variant has no default.
macro_rules! impl_default {
    ($($name:ident { $($field:ident)* })*) => {$(
        impl Default for $name {
            fn default() -> $name {
                $name { $($field: Default::default()),* }
            }
        }
    )*};
}

impl_default! {
    Origin { file position }
    PolicySet { policies imposed namespace now }
    EarlierValues { values files assignments texts }
    RenderedChart { text templates left_out draws uses_clock notes metadata chart_values values value_files scope }
    RenderRequest { chart gvc earlier is_trial seed pins is_decoy now }
    Input {
        environment files other_files projects org gvc policies rules external expands seed lasting_seed sensitive
    }
    Parameters { org gvc namespace release_name environment vars paths policy values_files values set }
    Options {
        preview take_over wait prune deletes_data regenerates lists_unmanaged shows_transforms description
        most_revisions concurrency timeout_ms waits_on_progress skips_jobs promotion saved_plan
    }
    OperatorConfig {
        is_namespaced management drift rules shards shard namespace chart_sources blueprint_groups interval_ms
    }
    Summary {
        org link claim synced needs settled collection interest policy violations is_unchecked interval_ms is_held
        leaving admits_secrets rotation is_rotating reads rotations
    }
    ObservedState {
        interval_ms namespace adopt delete_limit has_token rotations rotated definition_terminating has_neighbour rivals
        pending seen nudged is_unheard outage memory
    }
}

/// The input's first file.
impl Default for ChartRef {
    fn default() -> ChartRef {
        ChartRef::Input(0)
    }
}

impl Origin {
    /// This place in this file.
    pub fn new(file: &str, position: Position) -> Origin {
        Origin { file: file.to_owned(), position }
    }

    /// A problem at this place.
    pub fn report(&self, severity: Severity, message: impl Display) -> Problem {
        Problem { severity, origin: self.clone(), message: message.to_string() }
    }
}

impl Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.position.line)
    }
}

impl Problem {
    /// Whether nothing may be printed or written.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl Response {
    /// One with no `Location`.
    pub fn new(status: u16, body: Vec<u8>) -> Response {
        Response { status, body, location: None }
    }
}

impl From<&ResourceId> for Identity {
    fn from(id: &ResourceId) -> Identity {
        let (link, title, ResourceId { kind, org, gvc, name }) = (id.path(), id.to_string(), id.clone());
        Identity { kind: kind.name.to_owned(), org, gvc, name, link, title }
    }
}

impl Request {
    /// One that may be repeated.
    pub fn new(method: Method, path: String, body: Option<Value>) -> Request {
        let body = body.map(|body| body.to_string());
        Request {
            method,
            service: None,
            path,
            body,
            paged: false,
            returns_once: false,
            is_repeatable: true,
            is_urgent: false,
        }
    }

    /// A plain read.
    pub fn get(path: String) -> Request {
        Request::new(Method::Get, path, None)
    }

    /// A read with a secret's data.
    pub fn reveal(id: &ResourceId) -> Request {
        Request::get(if id.kind.has_secret_data { format!("{}/-reveal", id.path()) } else { id.path() })
    }

    /// Every page of a collection.
    pub fn list(collection: String) -> Request {
        Request { paged: true, ..Request::get(collection) }
    }

    /// What meets all the terms. With none, it is a second opinion on a list that came back empty.
    pub fn query(collection: &str, terms: Vec<Value>) -> Request {
        let query = json!({"spec": {"match": "all", "terms": terms}});
        Request { paged: true, ..Request::new(Method::Post, format!("{collection}/-query"), Some(query)) }
    }
}
