//! A plugin's code, and calls to it. Each call gets a new instance, so none can leave anything for the next.

use std::sync::Arc;
use std::time::Duration;

use wasmtime::Store;
use wasmtime::component::Component;

use super::load::LoadError;
use crate::sandbox::wasi;
use crate::sandbox::{Guest, Limits, Sandbox, Stop};
use crate::wit;
use v1::exports::aileron::plugin::hooks;

/// A later version of the world gets bindings of its own beside these, chosen by the name of its export.
mod v1 {
    wasmtime::component::bindgen!({ path: "../../wit/plugin/v1", world: "plugin" });
}

const HOOKS: &str = "aileron:plugin/hooks@";
/// How much more than it was given a plugin may return, in bytes.
const MOST_GROWTH: usize = 1 << 20;
/// For describing a plugin that no Plugin gives limits to.
const GENEROUS: Limits = Limits { time: Duration::from_secs(30), memory: 2 << 30 };
/// How much of the end of a failed call's log goes into the message.
const LOG_LINES_QUOTED: usize = 3;

/// What a plugin says of itself.
#[derive(Clone, Debug)]
pub struct Description {
    /// Its own name, which need not be a Plugin's.
    pub name: String,
    /// Its version.
    pub version: String,
    /// What it does.
    pub summary: String,
    /// The JSON Schema of its `params`.
    pub params_schema: serde_json::Value,
    /// It has a transform.
    pub transforms: bool,
    /// It has a check.
    pub checks: bool,
}

/// A component that is a plugin, compiled and linked.
#[derive(Clone)]
pub struct Code {
    /// Of the component, as `sha256:HEX`.
    pub digest: String,
    /// The version of the plugin world that it was built for.
    pub world: String,
    linked: v1::PluginPre<Guest>,
    sandbox: Arc<Sandbox>,
}

/// Code with a Plugin's settings.
pub(super) struct Plugin {
    pub code: Code,
    pub description: Description,
    pub params: String,
    pub limits: Limits,
}

impl Code {
    pub(super) fn link(sandbox: Arc<Sandbox>, component: &Component, digest: String) -> Result<Code, LoadError> {
        let shape = component.component_type();
        let world = shape.exports(&sandbox.engine).find_map(|(name, _)| name.strip_prefix(HOOKS).map(str::to_owned));
        let world = world.ok_or(LoadError::NoHooks)?;
        if !world.starts_with("1.") {
            return Err(LoadError::OtherWorld(world));
        }
        let linked = wasi::linker(component).and_then(|linker| v1::PluginPre::new(linker.instantiate_pre(component)?));
        Ok(Code { digest, world, linked: linked.map_err(LoadError::unfit)?, sandbox })
    }

    /// Asks it what it is.
    pub fn describe(&self) -> Result<Description, LoadError> {
        self.describe_within(GENEROUS)
    }

    pub(super) fn describe_within(&self, limits: Limits) -> Result<Description, LoadError> {
        let described = self.call(limits, Some(&mut String::new()), |hooks, store| Ok(Ok(hooks.call_describe(store)?)));
        let hooks::Description { name, version, summary, params_schema, transforms, checks } =
            described.map_err(|stop| LoadError::Describe(stop.to_string()))?;
        if !transforms && !checks {
            return Err(LoadError::Idle);
        }
        let params_schema =
            serde_json::from_str(&params_schema).map_err(|error| LoadError::Schema(error.to_string()))?;
        Ok(Description { name, version, summary, params_schema, transforms, checks })
    }

    /// Without `log`, what it prints is dropped.
    fn call<T>(
        &self,
        limits: Limits,
        log: Option<&mut String>,
        hook: impl FnOnce(&hooks::Guest, &mut Store<Guest>) -> wasmtime::Result<Result<T, String>>,
    ) -> Result<T, Stop> {
        let _turn = self.sandbox.wait_for_turn();
        let mut store = self.sandbox.store(limits);
        let returned =
            self.linked.instantiate(&mut store).and_then(|plugin| hook(plugin.aileron_plugin_hooks(), &mut store));
        let world = &mut store.data_mut().world;
        let printed = log.map_or("", |log| {
            *log = world.take_log();
            log
        });
        let mut stop = match returned {
            Ok(Ok(answer)) => return Ok(answer),
            Ok(Err(message)) => Stop::Refused(message),
            Err(error) => Stop::of(&error, limits),
        };
        let is_own_doing = matches!(stop, Stop::Refused(_) | Stop::Crash(_) | Stop::Exit);
        let lines: Vec<&str> = printed.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        if matches!(stop, Stop::Crash(_) | Stop::Exit) && !lines.is_empty() {
            let last = lines[lines.len().saturating_sub(LOG_LINES_QUOTED)..].join(" ");
            stop = Stop::Explained(Box::new(stop), format!("it last printed: {last}"));
        }
        if is_own_doing && world.looked_for_files {
            stop = Stop::Explained(Box::new(stop), "it looked for files, and plugins have none".to_owned());
        }
        Err(stop)
    }
}

impl Plugin {
    pub fn run(&self, call: &wit::policy::Call, log: &mut String) -> Result<wit::policy::Answer, Stop> {
        let wit::policy::Context { org, gvc, namespace } = call.context.clone();
        let context = hooks::Context { org, gvc, namespace };
        let request = hooks::Request { manifest: call.manifest.clone(), context, params: self.params.clone() };
        let lift = |hooks::Finding { severity, message, path }| wit::policy::PolicyMessage {
            is_warning: severity == hooks::Severity::Warning,
            message,
            path,
        };
        let response = self.code.call(self.limits, Some(log).filter(|_| !call.is_secret), |hooks, store| {
            Ok(match call.hook {
                wit::policy::Hook::Transform(_) => (hooks.call_transform(store, &request)?).map(|changed| {
                    changed.map_or(wit::policy::Answer::Messages(Vec::new()), wit::policy::Answer::Changed)
                }),
                _ => (hooks.call_check(store, &request)?)
                    .map(|findings| wit::policy::Answer::Messages(findings.into_iter().map(lift).collect())),
            })
        });
        let most = call.manifest.len() + MOST_GROWTH;
        let size = match &response {
            Ok(wit::policy::Answer::Changed(text) | wit::policy::Answer::Failed(text)) => text.len(),
            Ok(wit::policy::Answer::Messages(all)) => {
                all.iter().map(|message| size_of_val(message) + message.message.len() + message.path.len()).sum()
            }
            Err(stop) => stop.to_string().len(),
        };
        if size > most { Err(Stop::Output(most)) } else { response }
    }
}
