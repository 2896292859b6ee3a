//! What Argo CD does with the files in `integrations/argocd`.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;
use serde_json::Value;

use crate::process::program_among;
use crate::{Ran, World, binary, repository, run};

/// Gives a script the libraries that Argo CD opens by default, and no other. `LUA` is what defines `obj` and `script`.
const HARNESS: &str = "LUA
local env = {obj = obj, table = table}
for _, name in ipairs({'assert', 'error', 'ipairs', 'next', 'pairs', 'pcall', 'select', 'tonumber', 'tostring', 'type', 'unpack'}) do
  env[name] = _G[name]
end
getmetatable('').__index = nil
local health = setfenv(assert(loadstring(script)), env)()
io.write(health.status, ': ', health.message)";

pub fn documents(yaml: &str) -> Vec<Value> {
    serde_yaml::Deserializer::from_str(yaml)
        .map(|document| Value::deserialize(document).unwrap())
        .filter(|document| !document.is_null())
        .collect()
}

/// The one document of a file in `integrations`.
pub fn shipped(path: &str) -> Value {
    documents(&std::fs::read_to_string(repository("integrations").join(path)).unwrap()).remove(0)
}

/// PATH, with our binaries first.
pub fn path_with_binaries() -> std::ffi::OsString {
    let (ours, others) = (binary("aileron").parent().unwrap().to_owned(), std::env::var_os("PATH").unwrap());
    std::env::join_paths([ours].into_iter().chain(std::env::split_paths(&others))).unwrap()
}

/// A command of `plugin.yaml`, such as `/generate`, run with no shell in this folder of the world's `repo`. It has no
/// home, no token and no endpoint.
pub fn sidecar(world: &World, command: &str, folder: &str, variables: &[(&str, &str)]) -> Ran {
    let words: Vec<String> =
        Vec::deserialize(&shipped("argocd/plugin.yaml")["spec"].pointer(command).unwrap()["command"]).unwrap();
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).current_dir(world.folder().join("repo").join(folder)).env_clear();
    command.env("PATH", path_with_binaries()).env("HOME", "/dev/null").env("ARGOCD_APP_SOURCE_PATH", folder);
    command.env("ARGOCD_APP_NAME", "team_app").env("ARGOCD_APP_NAMESPACE", "default");
    run(command.envs(variables.iter().copied()), "")
}

/// The version of Lua that Argo CD implements.
pub fn lua() -> Option<PathBuf> {
    program_among(&["lua5.1", "lua"], "-v", "Lua 5.1")
}

/// `STATUS: MESSAGE`, or `None` for a kind with no check.
pub fn health(lua: &Path, object: &Value) -> Option<String> {
    health_under(lua, &shipped("argocd/health.yaml"), object)
}

/// The same with the checks of this ConfigMap.
pub fn health_under(lua: &Path, settings: &Value, object: &Value) -> Option<String> {
    let (group, _) = object["apiVersion"].as_str()?.split_once('/')?;
    let key = format!("resource.customizations.health.{group}_{}", object["kind"].as_str()?);
    let script = settings["data"].get(key)?.clone();
    let program = HARNESS.replace("LUA", &format!("local obj, script = {}, {}", literal(object), literal(&script)));
    Some(run(Command::new(lua).arg("-"), &program).exits(0).stdout)
}

fn literal(value: &Value) -> String {
    match value {
        Value::Null => "nil".to_owned(),
        Value::String(text) => format!("'{}'", text.bytes().map(|byte| format!("\\{byte:03}")).collect::<String>()),
        Value::Array(items) => format!("{{{}}}", items.iter().map(literal).collect::<Vec<_>>().join(",")),
        Value::Object(entries) => {
            let entry = |(key, value): (&String, _)| format!("[{}]={},", literal(&key.as_str().into()), literal(value));
            format!("{{{}}}", entries.iter().map(entry).collect::<String>())
        }
        other => other.to_string(),
    }
}
