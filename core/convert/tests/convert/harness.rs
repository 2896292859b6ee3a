use aileron_convert::{Conversion, Entry, Finding, Job, Outcome};
use serde::Deserialize;
use serde_json::Value;

pub const COMPOSE: &str = include_str!("../../../../tests/convert/compose/compose.yaml");
pub const KUBERNETES: &str = include_str!("../../../../tests/convert/kubernetes.yaml");
/// What `COMPOSE` names.
pub const BESIDE_COMPOSE: [(&str, &str); 4] = [
    ("nginx.conf", include_str!("../../../../tests/convert/compose/nginx.conf")),
    ("api.env", include_str!("../../../../tests/convert/compose/api.env")),
    ("signing-key.txt", include_str!("../../../../tests/convert/compose/signing-key.txt")),
    ("Dockerfile", include_str!("../../../../tests/convert/compose/Dockerfile")),
];

pub struct Converted {
    pub manifests: Vec<Value>,
    pub findings: Vec<Finding>,
    /// The text of all that may be committed.
    pub committed: String,
}

/// A project in the GVC `g`, from `in.yaml`.
pub fn job() -> Job {
    let (paths, working_folder) = (vec!["in.yaml".to_owned()], "/home/app".to_owned());
    Job { paths, working_folder, org: Some("o".into()), gvc: Some("g".into()), is_project: true, ..Job::default() }
}

pub fn run(mut job: Job, input: &str, others: &[(&str, &str)]) -> Result<Converted, Vec<Finding>> {
    let entry = |path: &str| match others.iter().chain(&[("in.yaml", input)]).find(|(name, _)| *name == path) {
        Some((_, text)) => Entry::File(text.as_bytes().to_vec()),
        None if others.iter().any(|(name, _)| name.starts_with(&format!("{path}/"))) => Entry::Folder,
        None => Entry::Missing,
    };
    loop {
        match aileron_convert::convert(&job) {
            Outcome::Wants(wants) => job.entries.extend(wants.entries.iter().map(|path| (path.clone(), entry(path)))),
            Outcome::Refused(findings) => return Err(findings),
            Outcome::Done(Conversion { findings, files, secrets, .. }) => {
                let committed: String =
                    files.iter().filter(|file| file.path != "aileron.yaml").map(|file| &*file.text).collect();
                let all = committed.clone() + &secrets.map(|secrets| secrets.file.text).unwrap_or_default();
                return Ok(Converted { manifests: documents(&all), findings, committed });
            }
        }
    }
}

pub fn documents(text: &str) -> Vec<Value> {
    let all = serde_yaml::Deserializer::from_str(text).map(|document| Value::deserialize(document).unwrap());
    all.filter(|document| !document.is_null()).collect()
}

#[track_caller]
pub fn convert(input: &str) -> Converted {
    convert_with(input, &[])
}

/// Whatever a test is about, its output must pass lint and have no field that nothing read.
#[track_caller]
pub fn convert_with(input: &str, others: &[(&str, &str)]) -> Converted {
    let converted = run(job(), input, others).unwrap();
    assert_eq!([converted.rule("invalid-output"), converted.rule("unknown-field")].concat(), [""; 0]);
    converted
}

/// As `FILE:LINE: MESSAGE`.
#[track_caller]
pub fn refusal(input: &str, others: &[(&str, &str)]) -> String {
    let findings = run(job(), input, others).err().unwrap();
    format!("{}:{}: {}", findings[0].file, findings[0].line, findings[0].message)
}

/// A compose file with the one service `app`.
pub fn service(fields: &str) -> String {
    format!("services:\n  app: {{image: 'app:1', {fields}}}\n")
}

/// Its pods have the label `app: NAME`, and one container.
pub fn deployment(name: &str, container: &str, pod: &str) -> String {
    let spec = format!("containers: [{{name: main, image: 'app:1', {container}}}], {pod}");
    object(
        "apps/v1",
        "Deployment",
        name,
        &format!("spec: {{template: {{metadata: {{labels: {{app: {name}}}}}, spec: {{{spec}}}}}}}"),
    )
}

/// A Service of the Deployment `app`.
pub fn service_of(name: &str, app: &str, spec: &str) -> String {
    object("v1", "Service", name, &format!("spec: {{selector: {{app: {app}}}, {spec}}}"))
}

/// More metadata may follow its name.
pub fn object(version: &str, kind: &str, name: &str, rest: &str) -> String {
    format!("---\n{{apiVersion: {version}, kind: {kind}, metadata: {{name: {name}}}, {rest}}}\n")
}

impl Converted {
    #[track_caller]
    pub fn get(&self, kind: &str, name: &str) -> &Value {
        let found = self.manifests.iter().find(|manifest| manifest["kind"] == kind && manifest["name"] == name);
        found.unwrap_or_else(|| panic!("no {kind} {name} among {:?}", self.names(kind)))
    }

    pub fn names(&self, kind: &str) -> Vec<&str> {
        let of_kind = self.manifests.iter().filter(|manifest| manifest["kind"] == kind);
        of_kind.map(|manifest| manifest["name"].as_str().unwrap()).collect()
    }

    #[track_caller]
    pub fn spec(&self, workload: &str) -> &Value {
        &self.get("workload", workload)["spec"]
    }

    #[track_caller]
    pub fn container(&self, workload: &str) -> &Value {
        &self.spec(workload)["containers"][0]
    }

    /// As it is written.
    #[track_caller]
    pub fn variable(&self, workload: &str, name: &str) -> &str {
        let variable =
            self.container(workload)["env"].as_array().unwrap().iter().find(|variable| variable["name"] == name);
        variable.unwrap()["value"].as_str().unwrap()
    }

    /// What the program gets, by Kubernetes' rules: secrets are read, and `$(NAME)` sees the variables before it.
    pub fn environment(&self, workload: &str) -> Vec<(String, String)> {
        let mut environment = Vec::new();
        for variable in self.container(workload)["env"].as_array().into_iter().flatten() {
            let (name, text) = (variable["name"].as_str().unwrap(), variable["value"].as_str().unwrap());
            let value = match text.strip_prefix("cpln://secret/").and_then(|rest| rest.split_once('.')) {
                Some((secret, key)) => self.get("secret", secret)["data"][key].as_str().unwrap().to_owned(),
                None => expand(text, &environment),
            };
            environment.push((name.to_owned(), value));
        }
        environment
    }

    #[track_caller]
    pub fn value(&self, workload: &str, name: &str) -> String {
        self.environment(workload).into_iter().find(|(own, _)| own == name).unwrap().1
    }

    /// What the program gets.
    pub fn args(&self, workload: &str) -> Vec<String> {
        let args = self.container(workload)["args"].as_array().unwrap();
        args.iter().map(|arg| expand(arg.as_str().unwrap(), &self.environment(workload))).collect()
    }

    pub fn inbound(&self, workload: &str) -> &Value {
        &self.spec(workload)["firewallConfig"]["external"]["inboundAllowCIDR"]
    }

    /// The messages of one rule.
    pub fn rule(&self, name: &str) -> Vec<&str> {
        let of_rule = self.findings.iter().filter(|finding| finding.rule == format!("convert/{name}"));
        of_rule.map(|finding| finding.message.as_str()).collect()
    }

    /// Each as its rule and its path.
    pub fn errors(&self) -> Vec<String> {
        let errors = self.findings.iter().filter(|finding| finding.is_error);
        errors.map(|finding| format!("{} {}", finding.rule.trim_start_matches("convert/"), finding.path)).collect()
    }
}

fn expand(mut rest: &str, environment: &[(String, String)]) -> String {
    let mut expanded = String::new();
    while let Some((before, after)) = rest.split_once('$') {
        let reference = after.strip_prefix('(').and_then(|inner| inner.split_once(')'));
        let value;
        (value, rest) = match reference {
            Some((name, tail)) => {
                let found = environment.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str());
                (found.unwrap_or(&rest[before.len()..rest.len() - tail.len()]), tail)
            }
            None => ("$", after.strip_prefix('$').unwrap_or(after)),
        };
        expanded.extend([before, value]);
    }
    expanded + rest
}
