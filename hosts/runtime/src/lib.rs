//! Runs the embedded engine, and carries out what it decides.
//!
//! [`Engine`] is the component in its sandbox. [`run`] carries out a command: it asks the engine what to send,
//! sends it, and knows nothing of what any kind means. [`policy`] loads plugins and
//! guardrails, and runs them when the engine asks. [`chart`] is the renderer of charts.

mod cache;
pub mod chart;
mod clock;
mod config;
mod conversation;
mod embedded;
mod engine;
mod exports;
mod job;
mod json_schema;
mod platform;
pub mod policy;
mod sandbox;
mod signal;
mod transport;

pub use cache::Cache;
pub use conversation::{Conversation, ConversationError};
pub use engine::{Engine, EngineError, Limits};
pub use exports::Screened;
pub use job::{Host, run};
pub use signal::stop_signal;
pub use transport::{http_method, send};

/// The types that cross into and out of the engine, from `wit/engine`.
#[allow(missing_docs)]
pub mod wit {
    wasmtime::component::bindgen!({ path: "../../wit/engine", world: "engine", additional_derives: [PartialEq] });

    pub use exports::aileron::engine::api::{Answer, Halt, Method, Reply, Request};
    pub use exports::aileron::engine::exporting::{Converted, File, Gathered, Output, Selection, Target, Written};
    pub use exports::aileron::engine::generated::{Drawing, Pin, RenderedChart};
    pub use exports::aileron::engine::gitops::{Assembly, Parameters, Project, Reader};
    pub use exports::aileron::engine::lint::{Checked, Finding, Fixed, Input, Job, SchemaOptions, Snippet};
    pub use exports::aileron::engine::manifests::{
        Change, Defaults, Edit, Form, Gaps, Identity, Language, Origin, Problem, Reading, Rendering, Resource, Setting,
        Severity, Side, Source, Syntax,
    };
    pub use exports::aileron::engine::operate::{
        Action, Admission, Child, CrdKind, Event, Move, Plan, Reviewed, Role, Sighting, Situation, Subject, Summary,
    };
    pub use exports::aileron::engine::platform::{
        ChartSource, Credentials, Errand, Expansion, House, Login, Order, Precinct, RemoteChart, Rendered, ServedKind,
        Visit,
    };
    pub use exports::aileron::engine::policy::{
        Body, CaseOutcome, ConfigMapFile, Definition, Placed, Plugin, PolicyFiles, Storage, Validation,
    };
    pub use exports::aileron::engine::release::Revision;
    pub use exports::aileron::engine::run;
    pub use exports::aileron::engine::screening::{
        Call, Calls, Context, Hook, Ignored, Readiness, Remark, Response, Screening, Standing, State,
    };

    /// No policies.
    impl Default for Screening {
        fn default() -> Screening {
            let (policies, imposed, answers, namespace, expects_namespaces) = Default::default();
            Screening { policies, imposed, answers, namespace, expects_namespaces }
        }
    }

    /// No flags.
    impl Default for run::Options {
        fn default() -> run::Options {
            let (preview, take_over, wait, prune, deletes_data, regenerates, lists_unmanaged) = Default::default();
            let (description, most_revisions, concurrency, timeout_ms) = Default::default();
            run::Options {
                preview,
                take_over,
                wait,
                prune,
                deletes_data,
                regenerates,
                lists_unmanaged,
                description,
                most_revisions,
                concurrency,
                timeout_ms,
            }
        }
    }

    /// None is set.
    impl Default for Parameters {
        fn default() -> Parameters {
            let (org, gvc, namespace, release_name, paths, policy, values_files, values, set) = Default::default();
            Parameters { org, gvc, namespace, release_name, paths, policy, values_files, values, set }
        }
    }
}
