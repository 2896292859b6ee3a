//! The requests of the operator's service account, from the API server's audit log.

use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::path::PathBuf;
use std::time::SystemTime;

use serde_json::{Value, json};

pub fn policy() -> Value {
    json!({"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "omitStages": ["RequestReceived"],
        "rules": [{"level": "Metadata", "users": ["system:serviceaccount:controlplane:aileron-operator"]}]})
}

pub struct AuditLog {
    path: PathBuf,
    /// How much has been read, or was there before.
    offset: u64,
    /// A request is logged when it ends, so an earlier test's watches may come after the offset.
    since: String,
    requests: Vec<String>,
}

impl AuditLog {
    pub fn from_now(path: PathBuf) -> AuditLog {
        let offset = path.metadata().map_or(0, |metadata| metadata.len());
        let since = humantime::format_rfc3339_micros(SystemTime::now()).to_string();
        AuditLog { path, offset, since, requests: Vec::new() }
    }

    /// Each as `VERB URI CODE`.
    pub fn requests(&mut self) -> &[String] {
        let Ok(mut file) = File::open(&self.path) else { return &self.requests };
        file.seek(SeekFrom::Start(self.offset)).unwrap();
        let (mut reader, mut line) = (BufReader::new(file), Vec::new());
        // The last line may be half written.
        while reader.read_until(b'\n', &mut line).unwrap() > 0 && line.ends_with(b"\n") {
            self.offset += line.len() as u64;
            if let Ok(event) = serde_json::from_slice::<Value>(&line) {
                let [received, verb, uri] =
                    ["requestReceivedTimestamp", "verb", "requestURI"].map(|key| event[key].as_str().unwrap());
                if *received >= *self.since {
                    self.requests.push(format!("{verb} {uri} {}", event["responseStatus"]["code"]));
                }
            }
            line.clear();
        }
        &self.requests
    }
}
