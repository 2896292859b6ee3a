//! A throwaway Kubernetes control plane on loopback, with no nodes.

use std::fs;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::process::Daemon;
use crate::{Ran, eventually, program, repository, run};

const ADMIN_TOKEN: &str = "admin";
const OPERATOR_USER: &str = "system:serviceaccount:controlplane:aileron-operator";

pub struct Cluster {
    /// Newest first, which is the order to end them in.
    daemons: Vec<(String, Daemon)>,
    url: String,
    client: reqwest::Client,
    folder: TempDir,
}

impl Cluster {
    /// etcd and the API server. `None` if a program is missing.
    pub fn start() -> Option<Cluster> {
        // With aggregator routing, a webhook's Service is looked up among endpoints, and its cluster IP is not dialled.
        Cluster::start_with("--enable-aggregator-routing=true")
    }

    fn start_with(flag: &str) -> Option<Cluster> {
        for name in ["etcd", "kube-apiserver", "kube-controller-manager", "kubectl", "helm", "openssl"] {
            program(name)?;
        }
        let ports = [(); 3].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [client, peer, api] = ports.map(|listener| listener.local_addr().unwrap().port());
        let (client, peer) = (format!("http://127.0.0.1:{client}"), format!("http://127.0.0.1:{peer}"));
        let mut cluster = Cluster {
            daemons: Vec::new(),
            url: format!("https://127.0.0.1:{api}"),
            // Its certificate is not made yet, and it is a process that we start.
            client: reqwest::Client::builder().no_proxy().tls_danger_accept_invalid_certs(true).build().unwrap(),
            folder: tempfile::tempdir().unwrap(),
        };

        let audit = json!({"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "omitStages": ["RequestReceived"],
            "rules": [{"level": "Metadata", "users": [OPERATOR_USER]}]});
        fs::write(cluster.path("audit.json"), audit.to_string()).unwrap();
        fs::write(cluster.path("tokens.csv"), format!("{ADMIN_TOKEN},admin,admin,system:masters\n")).unwrap();
        cluster.write_kubeconfig("admin", ADMIN_TOKEN);
        cluster.run("openssl ecparam -name prime256v1 -genkey -noout -out signing.key", "").exits(0);
        cluster.spawn(&format!(
            "etcd --data-dir=etcd --listen-client-urls={client} --advertise-client-urls={client} \
             --listen-peer-urls={peer} --initial-advertise-peer-urls={peer} --initial-cluster=default={peer}"
        ));
        cluster.spawn(&format!(
            "kube-apiserver --etcd-servers={client} --bind-address=127.0.0.1 --advertise-address=127.0.0.1 \
             --secure-port={api} --cert-dir=certs --endpoint-reconciler-type=none {flag} \
             --token-auth-file=tokens.csv --authorization-mode=RBAC --service-account-issuer={} \
             --service-account-key-file=signing.key --service-account-signing-key-file=signing.key \
             --audit-policy-file=audit.json --audit-log-path=audit.log --audit-log-maxsize=4000",
            cluster.url
        ));
        cluster.wait_until_ready();
        Some(cluster)
    }

    fn wait_until_ready(&self) {
        eventually("the API server is ready", || self.run("kubectl get --raw /readyz", "").code == 0);
    }

    /// Not with `kubectl wait`, which fails on a CRD that is too new to have conditions.
    pub fn wait_for_crds(&self) {
        let is_established = |crd: &Value| true_conditions(crd).contains(&"Established");
        eventually("every CRD is established", || self.list("crd").iter().all(is_established));
    }

    /// With no warning to its clients.
    pub fn restart_api_server(&mut self) {
        let index = self.daemons.iter().position(|(words, _)| words.starts_with("kube-apiserver")).unwrap();
        let (words, daemon) = self.daemons.remove(index);
        drop(daemon);
        self.spawn(&words);
        self.wait_until_ready();
    }

    /// As its admin, where starting kubectl would take too long. A PATCH is an apply. Gives whether it succeeded.
    pub async fn call(&self, method: &str, path: &str, body: &Value) -> bool {
        let format = if method == "PATCH" { "application/apply-patch+yaml" } else { "application/json" };
        let request =
            self.client.request(method.parse().unwrap(), format!("{}{path}", self.url)).bearer_auth(ADMIN_TOKEN);
        let Ok(response) = request.header("content-type", format).body(body.to_string()).send().await else {
            return false;
        };
        response.status().is_success() && response.bytes().await.is_ok()
    }

    /// Installs the operator's chart as the docs say, and starts collecting garbage and namespaces.
    pub fn with_chart() -> Option<Cluster> {
        Some(Cluster::start()?.install(""))
    }

    /// The same with these values, and with the webhook's Service leading to this machine.
    pub fn with_webhook_on_loopback(values: &str) -> Option<Cluster> {
        // Nothing is written that would call the webhook until its Service has lost its cluster IP.
        let cluster = Cluster::start_with("")?.install(values);
        cluster.kubectl("delete service aileron-operator-webhook -n controlplane", "");
        cluster.kubectl(
            "create service externalname aileron-operator-webhook -n controlplane --external-name=localhost",
            "",
        );
        // Until an operator listens, on a port that is ours and answers no webhook: the API server's own.
        cluster.route_webhook_to(cluster.url.rsplit(':').next().unwrap());
        Some(cluster)
    }

    fn install(self, values: &str) -> Cluster {
        let mut cluster = self;
        let mut helm =
            cluster.command(&format!("helm install aileron-operator -n controlplane --create-namespace {values}"));
        run(helm.arg(repository("charts/aileron-operator")), "").exits(0);
        cluster.wait_for_crds();
        // After the CRDs, which it would otherwise take half a minute to notice.
        cluster.spawn(
            "kube-controller-manager --kubeconfig=admin.kubeconfig --secure-port=0 --leader-elect=false \
             --controllers=garbage-collector-controller,namespace-controller",
        );
        cluster
    }

    /// Has the API server call the webhook on this port.
    pub fn route_webhook_to(&self, port: &str) {
        let port: u16 = port.parse().unwrap();
        let set = |index| json!({"op": "replace", "path": format!("/webhooks/{index}/clientConfig/service/port"), "value": port});
        self.kubectl(
            &format!(
                "patch validatingwebhookconfiguration aileron-operator --type=json -p {}",
                json!([set(0), set(1), set(2)])
            ),
            "",
        );
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// These words as a command that sees this cluster, as its admin, and no other.
    pub fn command(&self, words: &str) -> Command {
        let mut words = words.split_whitespace();
        let mut command = Command::new(words.next().unwrap());
        command.args(words).current_dir(self.folder.path()).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        command.env("HOME", self.folder.path()).env("TMPDIR", self.folder.path());
        command.env("KUBECONFIG", self.path("admin.kubeconfig"));
        command
    }

    pub fn run(&self, words: &str, input: &str) -> Ran {
        run(&mut self.command(words), input)
    }

    #[track_caller]
    pub fn kubectl(&self, arguments: &str, input: &str) -> Ran {
        self.run(&format!("kubectl {arguments}"), input).exits(0)
    }

    /// What `kubectl get` gives for these arguments, or null if it is not found.
    #[track_caller]
    pub fn get(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.kubectl(&format!("get {arguments} --ignore-not-found -o json"), "").stdout)
            .unwrap_or_default()
    }

    /// The items of a list.
    #[track_caller]
    pub fn list(&self, arguments: &str) -> Vec<Value> {
        self.get(arguments)["items"].as_array().cloned().unwrap_or_default()
    }

    /// A kubeconfig for the chart's service account.
    pub fn operator_kubeconfig(&self) -> PathBuf {
        self.write_kubeconfig(
            "operator",
            self.kubectl("create token aileron-operator -n controlplane", "").stdout.trim(),
        )
    }

    /// Each request of that account so far, as `VERB URI CODE`.
    pub fn operator_requests(&self) -> Vec<String> {
        let log = fs::read_to_string(self.path("audit.log")).unwrap_or_default();
        let events = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        events
            .map(|it| format!("{} {} {}", text(&it["verb"]), text(&it["requestURI"]), it["responseStatus"]["code"]))
            .collect()
    }

    /// How many of those were writes, besides the renewals of a Lease.
    pub fn operator_writes(&self) -> usize {
        let is_read = |request: &&String| ["get ", "list ", "watch "].iter().any(|verb| request.starts_with(verb));
        self.operator_requests().iter().filter(|request| !is_read(request) && !request.contains("/leases")).count()
    }

    fn write_kubeconfig(&self, user: &str, token: &str) -> PathBuf {
        let config = json!({"apiVersion": "v1", "kind": "Config", "current-context": "test",
            "clusters": [{"name": "test", "cluster": {"server": self.url, "certificate-authority": self.path("certs/apiserver.crt")}}],
            "users": [{"name": "test", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}]});
        let path = self.path(&format!("{user}.kubeconfig"));
        fs::write(&path, config.to_string()).unwrap();
        path
    }

    fn spawn(&mut self, words: &str) {
        let mut command = self.command(words);
        let log = self.path(&format!("{}.log", Path::new(command.get_program()).display()));
        self.daemons.insert(0, (words.to_owned(), Daemon::start(&mut command, &log)));
    }
}

/// The types of the conditions that are true.
pub fn true_conditions(object: &Value) -> Vec<&str> {
    let conditions = object["status"]["conditions"].as_array().into_iter().flatten();
    conditions.filter(|it| it["status"] == "True").filter_map(|it| it["type"].as_str()).collect()
}
