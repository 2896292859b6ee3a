//! A sandbox and an empty folder, with commands that can reach nothing else.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

use aileron_sandbox::{Options, Sandbox};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::runtime::{Builder, Runtime};

use crate::{Ran, binary, run};

const LOCK_PREFIX: &str = "/aileron-lock-";
const RECORD_PREFIX: &str = "/cpln-helm-release-";

pub struct World {
    pub sandbox: Sandbox,
    /// The default org and GVC. The GVC exists from the start.
    pub(crate) org: String,
    pub(crate) gvc: String,
    folder: TempDir,
    runtime: Runtime,
}

impl Default for World {
    fn default() -> World {
        World::with(Options::default())
    }
}

impl World {
    /// With org `o` and GVC `g`.
    pub fn with(options: Options) -> World {
        World::named("o", "g", options)
    }

    pub fn named(org: &str, gvc: &str, options: Options) -> World {
        let (org, gvc) = (org.to_owned(), gvc.to_owned());
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let options = Options { org: org.clone(), gvcs: vec![gvc.clone()], ..options };
        let sandbox = runtime.block_on(Sandbox::start(options)).unwrap();
        World { sandbox, org, gvc, folder: tempfile::tempdir().unwrap(), runtime }
    }

    /// The working folder and the home of every command.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.folder().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    /// No variable is inherited but PATH, and every default that points at a real host is overridden.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().current_dir(self.folder()).envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command.env("HOME", self.folder()).env("CPLN_HOME", self.folder().join(".cpln"));
        command.env("CPLN_ENDPOINT", self.sandbox.url()).env("CPLN_TOKEN", "a-token-for-the-sandbox");
        command.env("CPLN_ORG", &self.org).env("CPLN_GVC", &self.gvc);
        command.env("CPLN_SKIP_UPDATE_CHECK", "1").env("SKIP_K8S_CONVERTER_LOGGING", "true");
        command
    }

    /// Runs `aileron` with these words as arguments, and this standard input.
    pub fn aileron(&self, arguments: &str, input: &str) -> Ran {
        run(self.command(binary("aileron")).args(arguments.split_whitespace()), input)
    }

    /// The writes since the last call, as `METHOD path`, with the org left out.
    pub fn take_writes(&self) -> Vec<String> {
        let writes = self.sandbox.requests().into_iter().filter(|request| request.is_write());
        self.sandbox.clear_requests();
        writes
            .map(|write| format!("{} {}", write.method, write.path.replace(&format!("/org/{}/", self.org), "")))
            .collect()
    }

    /// The same without a release's lock and records. A POST does not show what it creates, so this leaves out every
    /// creation of a secret or an identity, which is what those are.
    pub fn take_resource_writes(&self) -> Vec<String> {
        let mut writes = self.take_writes();
        writes.retain(|write| !write.contains(LOCK_PREFIX) && !write.contains(RECORD_PREFIX));
        writes.retain(|write| write != "POST secret" && !(write.starts_with("POST ") && write.ends_with("/identity")));
        writes
    }

    /// The paths below the org of every part of a release's lock.
    pub fn locks(&self) -> Vec<String> {
        let (links, org) = (self.sandbox.links(), format!("/org/{}/", self.org));
        links.iter().filter(|link| link.contains(LOCK_PREFIX)).map(|link| link.replace(&org, "")).collect()
    }

    /// Makes the locks that killed runs have left look as they would much later.
    #[track_caller]
    pub fn age_locks(&self) {
        let locks = self.locks();
        assert!(!locks.is_empty(), "there is no lock");
        for lock in locks {
            self.console("PATCH", &lock, json!({"tags": {"aileron.cpln.io/lock-renewed": "1000"}}));
        }
    }

    /// What the sandbox holds at a path below the org, or null.
    pub fn stored(&self, path: &str) -> Value {
        self.sandbox.stored(&format!("/org/{}/{path}", self.org)).unwrap_or_default()
    }

    pub fn fault(&self, spec: &str) {
        self.sandbox.add_fault(spec.parse().unwrap());
    }

    /// Adds the fault, calls `trigger`, and waits until a request has met it.
    pub fn await_fault(&self, spec: &str, trigger: impl FnOnce()) {
        let before = self.sandbox.strikes();
        self.fault(spec);
        trigger();
        crate::eventually(&format!("a request meets {spec}"), || self.sandbox.strikes() > before);
    }

    /// A plain GET on loopback, as the status and the body.
    pub fn fetch(&self, url: &str) -> (u16, String) {
        self.runtime.block_on(async {
            let response = loopback_client().get(url).send().await.unwrap();
            (response.status().as_u16(), response.text().await.unwrap())
        })
    }

    /// Calls the API as someone in the console would.
    #[track_caller]
    pub fn console(&self, method: &str, path: &str, body: Value) {
        self.try_console(method, path, body).unwrap();
    }

    pub fn try_console(&self, method: &str, path: &str, body: Value) -> reqwest::Result<()> {
        let url = format!("{}/org/{}/{path}", self.sandbox.url(), self.org).trim_end_matches('/').to_owned();
        let request = loopback_client().request(method.parse().unwrap(), url).bearer_auth("console").json(&body);
        self.block_on(async { request.send().await?.error_for_status().map(drop) })
    }

    pub fn block_on<T>(&self, work: impl Future<Output = T>) -> T {
        self.runtime.block_on(work)
    }
}

fn loopback_client() -> reqwest::Client {
    reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap()
}
