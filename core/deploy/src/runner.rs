//! The temporary resources that a job runs in.
//!
//! The platform runs jobs only in cron workloads. A runner is a suspended one, made from another workload's manifest.
//! It has the GVC's variables written into it, and reads copies of the secrets that are about to change, so the job
//! gets the new configuration while everything that is running keeps the old.

use std::collections::HashMap;

use aileron_manifest::digest::digest;
use aileron_manifest::json::{list, text};
use aileron_manifest::resource::Resource;
use aileron_manifest::wording::first_few;
use aileron_model::Object;
use aileron_model::link::ResourceId;
use aileron_reconcile::rotation::secrets_read;
use serde_json::{Value, json};

/// What the name of a deploy's runner ends with.
pub const OF_DEPLOY: &str = "-aileron-job";
/// And that of `aileron run`.
pub const OF_RUN: &str = "-aileron-run";
const LONGEST_WORKLOAD_NAME: usize = 49;
const DEFAULT_TIMEOUT_MS: u64 = 3_600_000;
const LONGEST_TIMEOUT_S: u64 = 86_400;
/// The rest of a container is for serving.
const CONTAINER_KEYS: [&str; 12] = [
    "name",
    "image",
    "command",
    "args",
    "workingDir",
    "env",
    "envFrom",
    "inheritEnv",
    "cpu",
    "memory",
    "gpu",
    "volumes",
];
const SECRET_URI: &str = "cpln://secret/";

/// One run of a workload's container.
#[derive(Clone, Debug)]
pub struct Job {
    /// The workload whose image and configuration it has.
    pub workload: ResourceId,
    /// It may be left out if there is one, or one of the workload's name.
    pub container: Option<String>,
    /// In the place of the image's entrypoint.
    pub command: Vec<String>,
    /// After that. With neither, a cron workload runs as it is.
    pub args: Vec<String>,
    /// If it is not the default one.
    pub timeout_ms: Option<u64>,
}

/// Why a workload cannot run a job.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum RunnerError {
    #[error("the job names {0}, which is not among the sources")]
    NoWorkload(String),
    #[error("{workload} has no container `{name}`; it has {known}")]
    NoContainer { workload: String, name: String, known: String },
    #[error("{0} has several containers; name the one for the job with `container`: {1}")]
    SeveralContainers(String, String),
    #[error("{0} is not a cron workload, so its job needs a `command` or `args`")]
    NoCommand(String),
    #[error(
        "{0} mounts a volume set, which a job beside it cannot; take a workload that reaches the data over the network"
    )]
    MountsVolumeSet(String),
}

/// What a job needs to exist while it runs.
#[derive(Debug)]
pub struct Runner {
    /// The cron workload.
    pub workload: Resource,
    /// Copies of secrets, and then a policy that reveals them.
    pub supports: Vec<Resource>,
    /// For the command that starts it.
    pub overrides: Vec<Value>,
    /// After this long the platform stops it.
    pub timeout_ms: u64,
    /// It lacks a volume set that its model has.
    pub lacks_volume_set: bool,
}

/// Whether a workload's manifest is of the type `cron`.
pub fn is_cron(fields: &Object) -> bool {
    spec(fields)["type"] == "cron"
}

/// The name of the workload that a runner of this name was made from, unless that was cut short.
pub fn model_of(name: &str) -> Option<&str> {
    name.strip_suffix(OF_DEPLOY).or(name.strip_suffix(OF_RUN))
}

/// Whether a workload is one of ours, by its name.
pub fn is_runner(name: &str) -> bool {
    model_of(name).is_some()
}

/// A workload's `spec`, or null.
pub fn spec(fields: &Object) -> &Value {
    fields.get("spec").unwrap_or(&Value::Null)
}

impl Job {
    /// With the workload's own command.
    pub fn new(workload: ResourceId) -> Job {
        Job { workload, container: None, command: Vec::new(), args: Vec::new(), timeout_ms: None }
    }

    /// Whether it has a command line of its own.
    pub fn has_command(&self) -> bool {
        !self.command.is_empty() || !self.args.is_empty()
    }

    /// In a few words, for a plan.
    pub fn title(&self) -> String {
        if !self.has_command() {
            return self.workload.name.clone();
        }
        let words = self.command.iter().chain(&self.args);
        let words: Vec<&str> = words.map(|word| if word.trim().contains('\n') { "(a script)" } else { word }).collect();
        format!("{}: {}", self.workload.name, words.join(" "))
    }

    fn containers(&self, model: &Value) -> Result<Vec<Value>, RunnerError> {
        let (all, workload) = (list(&model["containers"]), self.workload.to_string());
        if !self.has_command() {
            return if model["type"] == "cron" { Ok(all.to_vec()) } else { Err(RunnerError::NoCommand(workload)) };
        }
        let known = first_few(&all.iter().map(|container| text(&container["name"])).collect::<Vec<_>>());
        let named = |name: &str| all.iter().find(|container| container["name"] == name);
        let chosen = match (&self.container, all) {
            (Some(name), _) => named(name).ok_or(RunnerError::NoContainer { workload, name: name.clone(), known })?,
            (None, [only]) => only,
            (None, _) => named(&self.workload.name).ok_or(RunnerError::SeveralContainers(workload, known))?,
        };
        Ok(vec![chosen.clone()])
    }
}

impl Runner {
    /// All that is temporary, in the order to write it.
    pub fn resources(&self) -> impl DoubleEndedIterator<Item = &Resource> {
        self.supports.iter().chain([&self.workload])
    }

    /// `model` is the workload's manifest, and `gvc` that of its GVC. `suffix` is [`OF_DEPLOY`] or [`OF_RUN`].
    pub fn new(job: &Job, model: &Object, gvc: Option<&Object>, suffix: &str) -> Result<Runner, RunnerError> {
        let (model, mut lacks_volume_set, mut overrides) = (spec(model), false, Vec::new());
        let mut containers = job.containers(model)?;
        for container in containers.iter_mut().filter_map(Value::as_object_mut) {
            container.retain(|key, value| CONTAINER_KEYS.contains(&key.as_str()) && !value.is_null());
            if let Some(gvc) = gvc {
                inherit(container, spec(gvc));
            }
            if let (true, Some(Value::Array(volumes))) = (model["type"] == "stateful", container.get_mut("volumes")) {
                let is_volume_set = |volume: &mut Value| text(&volume["uri"]).starts_with("cpln://volumeset/");
                lacks_volume_set |= volumes.extract_if(.., is_volume_set).count() > 0;
            }
            if job.has_command() {
                container.retain(|key, _| key != "command" && key != "args");
                overrides.push(command_line(job, container));
            }
        }
        let own_timeout = model["job"]["activeDeadlineSeconds"].as_u64().filter(|_| !job.has_command());
        let seconds = job.timeout_ms.map(|ms| ms / 1000).or(own_timeout).unwrap_or(DEFAULT_TIMEOUT_MS / 1000);
        let seconds = seconds.clamp(1, LONGEST_TIMEOUT_S);
        let mut own = json!({
            "type": "cron",
            "containers": containers,
            "defaultOptions": {"suspend": true, "capacityAI": false},
            "job": {"schedule": "0 0 1 1 *", "concurrencyPolicy": "Allow", "restartPolicy": "Never", "activeDeadlineSeconds": seconds},
        });
        for key in ["identityLink", "securityOptions"].into_iter().filter(|key| !model[key].is_null()) {
            own[key] = model[key].clone();
        }
        let external = model["firewallConfig"]["external"].as_object().into_iter().flatten();
        for (key, value) in external.filter(|(key, _)| key.starts_with("outbound")) {
            own["firewallConfig"]["external"][key] = value.clone();
        }
        let id = ResourceId { name: fitted(&job.workload.name, suffix), ..job.workload.clone() };
        let description = format!("Aileron runs jobs of {} in this, and then deletes it", job.workload.name);
        let fields = Object::from_iter([("description".to_owned(), description.into()), ("spec".to_owned(), own)]);
        let workload = Resource::new(id, fields);
        Ok(Runner { workload, supports: Vec::new(), overrides, timeout_ms: seconds * 1000, lacks_volume_set })
    }

    /// The same for a deploy, whose job must not succeed on an empty folder in the place of its data.
    pub fn of_deploy(job: &Job, model: &Object, gvc: Option<&Object>) -> Result<Runner, RunnerError> {
        let runner = Runner::new(job, model, gvc, OF_DEPLOY)?;
        if runner.lacks_volume_set { Err(RunnerError::MountsVolumeSet(job.workload.to_string())) } else { Ok(runner) }
    }

    /// The secrets that it reads.
    pub fn secrets(&self) -> Vec<ResourceId> {
        secrets_read(&self.workload.id, &self.workload.fields, None)
    }

    /// The identity that it runs as.
    pub fn identity(&self) -> Option<ResourceId> {
        self.workload.id.resolve(text(&spec(&self.workload.fields)["identityLink"]))
    }

    /// Has it read copies of these secrets, and lets its identity reveal all that it reads.
    pub fn isolate(&mut self, changing: &[&Resource]) {
        // Secrets and policies are org-wide, and each review app has a runner of the same name.
        let suffix = format!("-job-{}", &digest(&self.workload.id.path())[..8]);
        let mut copies = HashMap::new();
        for secret in changing {
            let mut fields = secret.fields.clone();
            fields.retain(|key, _| key == "type" || key == "data");
            let id = ResourceId { name: fitted(&secret.id.name, &suffix), ..secret.id.clone() };
            copies.insert(secret.id.name.as_str(), id.name.clone());
            self.supports.push(Resource::new(id, fields));
        }
        let containers = self.workload.fields.get_mut("spec").and_then(|spec| spec.get_mut("containers"));
        for container in containers.and_then(Value::as_array_mut).into_iter().flatten() {
            redirect(container, &copies);
        }
        let targets: Vec<String> = self.secrets().iter().map(ResourceId::path).collect();
        let id = self.workload.id.resolve_name("policy", &fitted(&self.workload.id.name, &suffix));
        if let (Some(id), Some(identity), false) = (id, self.identity(), targets.is_empty()) {
            let bindings = json!([{"permissions": ["reveal"], "principalLinks": [identity.path()]}]);
            let fields = [("targetKind", "secret".into()), ("targetLinks", targets.into()), ("bindings", bindings)];
            self.supports
                .push(Resource::new(id, fields.map(|(key, value)| (key.to_owned(), value)).into_iter().collect()));
        }
    }
}

fn command_line(job: &Job, container: &Object) -> Value {
    let args: Vec<&String> = job.command.iter().skip(1).chain(&job.args).collect();
    let mut line = json!({"name": container.get("name")});
    if let Some(program) = job.command.first() {
        line["command"] = program.as_str().into();
    }
    if !args.is_empty() {
        line["args"] = json!(args);
    }
    line
}

/// The container's own variables win.
fn inherit(container: &mut Object, gvc: &Value) {
    if container.shift_remove("inheritEnv").is_none_or(|inherits| inherits != true) {
        return;
    }
    for key in ["env", "envFrom"] {
        let own = container.get(key).map_or(&[][..], list);
        let is_hidden = |shared: &Value| key == "env" && own.iter().any(|variable| variable["name"] == shared["name"]);
        let all: Vec<Value> = list(&gvc[key]).iter().filter(|shared| !is_hidden(shared)).chain(own).cloned().collect();
        if !all.is_empty() {
            container.insert(key.to_owned(), all.into());
        }
    }
}

fn redirect(container: &mut Value, copies: &HashMap<&str, String>) {
    for (key, pointer, start) in
        [("env", "/value", SECRET_URI), ("volumes", "/uri", SECRET_URI), ("envFrom", "/secretRef/name", "")]
    {
        let items = container.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten();
        for reference in items.filter_map(|item| item.pointer_mut(pointer)) {
            let Some(rest) = text(reference).strip_prefix(start) else { continue };
            let (name, key) = rest.split_at(rest.find('.').unwrap_or(rest.len()));
            if let Some(copy) = copies.get(name) {
                *reference = format!("{start}{copy}{key}").into();
            }
        }
    }
}

/// Two long names that start alike stay apart.
fn fitted(name: &str, suffix: &str) -> String {
    if name.len() + suffix.len() <= LONGEST_WORKLOAD_NAME {
        return format!("{name}{suffix}");
    }
    let hash = &digest(name)[..6];
    let start: String = name.chars().take(LONGEST_WORKLOAD_NAME - suffix.len() - hash.len()).collect();
    format!("{start}{hash}{suffix}")
}
