//! Between the plugin world and the SDK's traits. Only the macros use it, so it may change.

use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use crate::{Check, Context, Finding, Resource, Result, Transform};
pub use bindings::exports::aileron::plugin::hooks;

#[allow(unsafe_code, missing_docs, clippy::all, clippy::unwrap_used)]
pub mod bindings {
    wit_bindgen::generate!({
        path: "../../wit/plugin/v1",
        world: "plugin",
        pub_export_macro: true,
        export_macro_name: "export_world",
    });
}

pub type Answer<T> = std::result::Result<T, String>;
type TransformHook<P> = Option<fn(&P, &mut Resource, &Context) -> Result>;
type CheckHook<P> = Option<fn(&P, &Resource, &Context) -> Result<Vec<Finding>>>;

/// Finds the traits that `P` implements: an inherent constant wins over [`Absent`]'s wherever its bound is met.
pub struct Implemented<P>(PhantomData<P>);

impl<P: Transform> Implemented<P> {
    pub const TRANSFORM: TransformHook<P> = Some(P::transform);
}

impl<P: Check> Implemented<P> {
    pub const CHECK: CheckHook<P> = Some(P::check);
}

pub trait Absent<P> {
    const TRANSFORM: TransformHook<P> = None;
    const CHECK: CheckHook<P> = None;
}

impl<P> Absent<P> for Implemented<P> {}

pub fn log(line: &str) {
    // Outside wasm this is a unit test, with no host.
    if cfg!(target_arch = "wasm32") { bindings::aileron::plugin::host::log(line) } else { eprintln!("{line}") }
}

pub fn describe<P: JsonSchema>(
    package: [&str; 3],
    transform: TransformHook<P>,
    check: CheckHook<P>,
) -> hooks::Description {
    let [name, version, summary] = package.map(str::to_owned);
    let params_schema = schemars::schema_for!(P).as_value().to_string();
    hooks::Description {
        name,
        version,
        summary,
        params_schema,
        transforms: transform.is_some(),
        checks: check.is_some(),
    }
}

pub fn transform<P: DeserializeOwned>(request: hooks::Request, hook: TransformHook<P>) -> Answer<Option<String>> {
    let Some(hook) = hook else { return Ok(None) };
    let (plugin, mut resource, context) = begin(&request)?;
    hook(&plugin, &mut resource, &context).map_err(|error| error.to_string())?;
    let manifest = serde_json::to_string(&*resource).map_err(|error| error.to_string())?;
    Ok((manifest != request.manifest).then_some(manifest))
}

pub fn check<P: DeserializeOwned>(request: hooks::Request, hook: CheckHook<P>) -> Answer<Vec<hooks::Finding>> {
    let Some(hook) = hook else { return Ok(Vec::new()) };
    let (plugin, resource, context) = begin(&request)?;
    let lower = |Finding { is_error, message, path }| {
        let severity = if is_error { hooks::Severity::Error } else { hooks::Severity::Warning };
        hooks::Finding { severity, message, path }
    };
    Ok(hook(&plugin, &resource, &context).map_err(|error| error.to_string())?.into_iter().map(lower).collect())
}

fn begin<P: DeserializeOwned>(request: &hooks::Request) -> Answer<(P, Resource, Context)> {
    // Without WASI, a panic's message would go nowhere.
    std::panic::set_hook(Box::new(|panic| log(&panic.to_string().replace('\n', " "))));
    let plugin =
        serde_json::from_str(&request.params).map_err(|error| format!("its params cannot be read: {error}"))?;
    let manifest: serde_json::Value = serde_json::from_str(&request.manifest).map_err(|error| error.to_string())?;
    let hooks::Context { org, gvc, namespace } = request.context.clone();
    Ok((plugin, manifest.into(), Context { org, gvc, namespace }))
}
