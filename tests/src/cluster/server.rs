//! The processes of a control plane on loopback, and plain HTTP to them.

use std::collections::HashMap;
use std::fs;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex};

use reqwest::{Client, RequestBuilder};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::runtime::{Builder, Runtime};

use super::{Resource, audit};
use crate::process::{Daemon, Watchdog};
use crate::{eventually, run};

pub const ADMIN_TOKEN: &str = "admin";

pub struct Server {
    /// Newest first, which is the order to end them in.
    daemons: Vec<(String, Daemon)>,
    watchdog: Watchdog,
    variables: &'static [(&'static str, &'static str)],
    pub url: String,
    etcd_url: String,
    client: Client,
    /// What kubectl has taken each of its words for a kind to mean.
    pub(super) resources: Mutex<HashMap<String, Resource>>,
    folder: TempDir,
}

impl Server {
    /// etcd and the API server, which gets `flag`. Every process gets the variables.
    pub fn start(flag: &str, variables: &'static [(&str, &str)]) -> Server {
        let ports = [(); 3].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [client, peer, api] = ports.map(|listener| listener.local_addr().unwrap().port());
        let (client, peer) = (format!("http://127.0.0.1:{client}"), format!("http://127.0.0.1:{peer}"));
        let folder = tempfile::tempdir().unwrap();
        let mut server = Server {
            daemons: Vec::new(),
            watchdog: Watchdog::start(folder.path()),
            variables,
            url: format!("https://127.0.0.1:{api}"),
            etcd_url: client.clone(),
            // Its certificate is not made yet, and it is a process that we start.
            client: Client::builder().no_proxy().tls_danger_accept_invalid_certs(true).build().unwrap(),
            resources: Mutex::default(),
            folder,
        };

        fs::write(server.path("audit.json"), audit::policy().to_string()).unwrap();
        fs::write(server.path("tokens.csv"), format!("{ADMIN_TOKEN},admin,admin,system:masters\n")).unwrap();
        fs::write(server.path("admin.kubeconfig"), server.kubeconfig(ADMIN_TOKEN)).unwrap();
        let make_key = "openssl ecparam -name prime256v1 -genkey -noout -out signing.key";
        run(&mut server.command(make_key, server.folder.path()), "").exits(0);
        server.spawn(&format!(
            "etcd --data-dir=etcd --listen-client-urls={client} --advertise-client-urls={client} \
             --listen-peer-urls={peer} --initial-advertise-peer-urls={peer} --initial-cluster=default={peer}"
        ));
        server.spawn(&format!(
            "kube-apiserver --etcd-servers={client} --bind-address=127.0.0.1 --advertise-address=127.0.0.1 \
             --secure-port={api} --cert-dir=certs --endpoint-reconciler-type=none {flag} \
             --token-auth-file=tokens.csv --authorization-mode=RBAC --service-account-issuer={} \
             --service-account-key-file=signing.key --service-account-signing-key-file=signing.key \
             --audit-policy-file=audit.json --audit-log-path=audit.log --audit-log-maxsize=4000",
            server.url
        ));
        server.wait_until_ready();
        server
    }

    fn wait_until_ready(&self) {
        eventually("the API server is ready", || send(self.request("GET", "/readyz")).0 == 200);
    }

    pub fn restart_api_server(&mut self) {
        let index = self.daemons.iter().position(|(words, _)| words.starts_with("kube-apiserver")).unwrap();
        let (words, daemon) = self.daemons.remove(index);
        drop(daemon);
        self.spawn(&words);
        self.wait_until_ready();
    }

    pub fn pids(&self) -> Vec<u32> {
        self.daemons.iter().map(|(_, daemon)| daemon.0.id()).collect()
    }

    pub fn is_running(&mut self) -> bool {
        self.daemons.iter_mut().all(|(_, daemon)| daemon.0.try_wait().unwrap().is_none())
    }

    pub fn spawn(&mut self, words: &str) {
        let mut command = self.command(words, self.folder.path());
        let log = self.path(&format!("{}.log", Path::new(command.get_program()).display()));
        self.watchdog.watch(&mut command);
        self.daemons.insert(0, (words.to_owned(), Daemon::start(&mut command, &log)));
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// With `home` as its working folder too, and the `admin.kubeconfig` that is there.
    pub fn command(&self, words: &str, home: &Path) -> Command {
        let mut words = words.split_whitespace();
        let mut command = Command::new(words.next().unwrap());
        command.args(words).current_dir(home).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        command.env("HOME", home).env("TMPDIR", home).env("KUBECONFIG", home.join("admin.kubeconfig"));
        command.envs(self.variables.iter().copied());
        command
    }

    pub fn kubeconfig(&self, token: &str) -> String {
        let cluster = json!({"server": self.url, "certificate-authority": self.path("certs/apiserver.crt")});
        let config = json!({"apiVersion": "v1", "kind": "Config", "current-context": "test",
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}]});
        config.to_string()
    }

    /// To the API server, as its admin.
    pub fn request(&self, method: &str, path: &str) -> RequestBuilder {
        self.client.request(method.parse().unwrap(), format!("{}{path}", self.url)).bearer_auth(ADMIN_TOKEN)
    }

    /// Calls etcd's key-value service, through its JSON gateway.
    #[track_caller]
    pub fn etcd(&self, method: &str, body: &Value) -> Value {
        let (status, reply) = send(self.client.post(format!("{}/v3/kv/{method}", self.etcd_url)).json(body));
        assert_eq!(status, 200, "etcd refused {method}: {reply}");
        reply
    }
}

/// The status, which is 0 if there is no answer, and the body, which is null if it is not JSON.
pub fn send(request: RequestBuilder) -> (u16, Value) {
    // Connections live on it, so it must outlast the test that opened them.
    static RUNTIME: LazyLock<Runtime> =
        LazyLock::new(|| Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap());
    RUNTIME.block_on(async {
        let Ok(response) = request.send().await else { return (0, Value::Null) };
        (response.status().as_u16(), response.json().await.unwrap_or_default())
    })
}
