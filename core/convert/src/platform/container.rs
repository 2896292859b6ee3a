//! One container of a workload's manifest.

use aileron_scaffold::names::{LONGEST, legal};
use foldhash::HashMap;
use serde_json::{Value, json};

use super::names::{self, Allocator};
use super::secrets::Secrets;
use super::{Manifest, clamp, resources};
use crate::app::{Check, Container, Mount, Probe, Protocol, Text, Variable, Volume};

/// What the containers of one workload share.
pub struct Writer<'w, 'a> {
    pub secrets: &'w Secrets,
    pub volume_sets: &'w [Manifest<'a>],
    pub is_stateful: bool,
    pub names: Allocator,
    pub scratch_names: Allocator,
    pub scratch: HashMap<String, String>,
}

impl Writer<'_, '_> {
    pub fn write(&mut self, container: &Container) -> Value {
        let mut written = json!({"name": names::container(&container.name, &mut self.names), "image": container.image});
        let (program, own_args) = container.command.split_first().unzip();
        let args = texts(own_args.into_iter().flatten().chain(&container.args));
        let env = container.variables.iter().map(|(name, variable)| {
            let value = match variable {
                Variable::Text(Text { text, .. }) | Variable::Reference(text) => text.clone(),
                Variable::Stored(store, key) => self.secrets.uri(*store, Some(key)),
            };
            json!({"name": name, "value": value})
        });
        set(&mut written, "command", json!(program.map(|program| &program.text)));
        set(&mut written, "args", args);
        set(&mut written, "workingDir", json!(container.working_folder));
        resources::write(container, self.is_stateful, &mut written);
        set(&mut written, "env", env.collect());
        let ports =
            container.ports.values().map(|port| json!({"number": port.number, "protocol": protocol(port.protocol)}));
        set(&mut written, "ports", ports.collect());
        for (key, probe) in &container.probes {
            written[key] = write_probe(probe);
        }
        for (key, command) in &container.hooks {
            written["lifecycle"][key] = json!({"exec": {"command": texts(command)}});
        }
        set(&mut written, "metrics", json!(container.metrics.map(|(port, path)| json!({"port": port, "path": path}))));
        set(&mut written, "volumes", container.mounts.iter().map(|mount| self.volume(mount)).collect());
        written
    }

    fn volume(&mut self, Mount { path, source, .. }: &Mount) -> Value {
        let uri = match source {
            Volume::Disk(disk) => format!("cpln://volumeset/{}", self.volume_sets[*disk].name),
            Volume::Store(store, key) => self.secrets.uri(*store, key.as_deref()),
            Volume::Scratch(name) => {
                let take = || self.scratch_names.take(&legal(name, LONGEST - 1), LONGEST - 1);
                format!("scratch://{}", self.scratch.entry(name.clone()).or_insert_with(take))
            }
        };
        json!({"uri": uri, "path": path})
    }
}

/// Unless it is null or empty.
pub fn set(object: &mut Value, key: &str, value: Value) {
    if !value.is_null() && value != json!([]) && value != json!({}) {
        object[key] = value;
    }
}

fn texts<'t, 'a: 't>(words: impl IntoIterator<Item = &'t Text<'a>>) -> Value {
    words.into_iter().map(|word| word.text.as_str()).collect()
}

/// TCP carries whatever is not known.
fn protocol(protocol: Protocol) -> &'static str {
    match protocol {
        Protocol::Http => "http",
        Protocol::Http2 => "http2",
        Protocol::Grpc => "grpc",
        Protocol::Tcp | Protocol::Unknown => "tcp",
    }
}

fn write_probe(probe: &Probe) -> Value {
    let mut written = match &probe.check {
        Check::Exec(command) => json!({"exec": {"command": texts(command)}}),
        Check::Port { kind, port, fields } => {
            let mut check = Value::from(fields.clone());
            check["port"] = (*port).into();
            json!({*kind: check})
        }
    };
    for (key, amount, least, most) in [
        ("initialDelaySeconds", probe.delay, 0, 600),
        ("periodSeconds", probe.period, 1, 600),
        ("timeoutSeconds", probe.timeout, 1, 600),
        ("successThreshold", probe.successes, 1, 20),
        ("failureThreshold", probe.failures, 1, 20),
    ] {
        written[key] = clamp(probe.at, key, amount, least, most).into();
    }
    written
}
