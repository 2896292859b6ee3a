//! A Kubernetes control plane on loopback, with no nodes, that one test has to itself.

mod audit;
mod pool;
mod server;

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Mutex;

use serde_json::{Value, json};
use tempfile::TempDir;

use self::audit::AuditLog;
use self::pool::Snapshot;
use self::server::{ADMIN_TOKEN, Server, send};
use crate::{Ran, eventually, program, repository, run};

/// With this, a webhook's Service is looked up among endpoints, and its cluster IP is not dialled.
const AGGREGATOR_ROUTING: &str = "--enable-aggregator-routing=true";
/// No test needs its data to survive a power cut, and all have more memory to spare than time.
const QUICK: &[(&str, &str)] = &[("ETCD_UNSAFE_NO_FSYNC", "true"), ("GOGC", "300")];

pub struct Cluster {
    /// `None` only once it has gone back to the pool.
    server: Option<Server>,
    /// What it is reset to for the next test, if it belongs to the pool.
    snapshot: Option<Snapshot>,
    audit: Mutex<AuditLog>,
    /// The test's own files, and kubectl's and Helm's caches.
    folder: TempDir,
}

/// Where the API server keeps the objects of a kind.
struct Resource {
    group_version: String,
    plural: String,
    is_namespaced: bool,
}

impl Cluster {
    /// A new etcd and API server. `None` if a program is missing.
    pub fn start() -> Option<Cluster> {
        Cluster::start_with(AGGREGATOR_ROUTING, QUICK)
    }

    /// With the operator's chart installed as the docs say, and with garbage and namespaces collected.
    /// An earlier test may have used it, but has left nothing.
    pub fn with_chart() -> Option<Cluster> {
        if let Some((server, snapshot)) = pool::take() {
            return Some(Cluster::on(server, Some(snapshot)));
        }
        let mut cluster = Cluster::start()?.install("");
        cluster.snapshot = Some(Snapshot::of(cluster.server()));
        Some(cluster)
    }

    /// The same, but new and with the programs' own settings, as users run them.
    pub fn for_benchmark() -> Option<Cluster> {
        Some(Cluster::start_with(AGGREGATOR_ROUTING, &[])?.install(""))
    }

    /// A new one with these values for the chart, and with the webhook's Service leading to this machine.
    pub fn with_webhook_on_loopback(values: &str) -> Option<Cluster> {
        // A webhook that is slow on a busy machine would let everything in.
        let patient = "--set webhook.timeoutSeconds=30";
        // Nothing is written that would call the webhook until its Service has lost its cluster IP.
        let cluster = Cluster::start_with("", QUICK)?.install(&format!("{patient} {values}"));
        cluster.kubectl("delete service aileron-operator-webhook -n controlplane", "");
        cluster.kubectl(
            "create service externalname aileron-operator-webhook -n controlplane --external-name=localhost",
            "",
        );
        // Until an operator listens, on a port that is ours and answers no webhook: the API server's own.
        cluster.route_webhook_to(cluster.server().url.rsplit(':').next().unwrap());
        Some(cluster)
    }

    fn start_with(flag: &str, variables: &'static [(&str, &str)]) -> Option<Cluster> {
        for name in ["etcd", "kube-apiserver", "kube-controller-manager", "kubectl", "helm", "openssl"] {
            program(name)?;
        }
        Some(Cluster::on(Server::start(flag, variables), None))
    }

    fn on(server: Server, snapshot: Option<Snapshot>) -> Cluster {
        let audit = Mutex::new(AuditLog::from_now(server.path("audit.log")));
        let cluster = Cluster { server: Some(server), snapshot, audit, folder: tempfile::tempdir().unwrap() };
        cluster.write_kubeconfig("admin", ADMIN_TOKEN);
        cluster
    }

    /// Those of etcd and of Kubernetes' own programs.
    pub fn pids(&self) -> Vec<u32> {
        self.server().pids()
    }

    fn server(&self) -> &Server {
        self.server.as_ref().unwrap()
    }

    fn install(mut self, values: &str) -> Cluster {
        let mut helm =
            self.command(&format!("helm install aileron-operator -n controlplane --create-namespace {values}"));
        run(helm.arg(repository("charts/aileron-operator")), "").exits(0);
        self.wait_for_crds();
        // Helm has cached the kinds from before the CRDs, and kubectl would look for categories among those.
        _ = fs::remove_dir_all(self.path(".kube"));
        // After the CRDs, which it would otherwise take half a minute to notice.
        self.server.as_mut().unwrap().spawn(
            "kube-controller-manager --kubeconfig=admin.kubeconfig --secure-port=0 --leader-elect=false \
             --controllers=garbage-collector-controller,namespace-controller",
        );
        self
    }

    /// Not with `kubectl wait`, which fails on a CRD that is too new to have conditions.
    pub fn wait_for_crds(&self) {
        const DISCOVERY: &str = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList";
        eventually("every CRD is established, and kubectl can discover it", || {
            let crds = self.items("/apis/apiextensions.k8s.io/v1/customresourcedefinitions");
            let groups = send(self.server().request("GET", "/apis").header("accept", DISCOVERY)).1.to_string();
            let is_listed = |crd: &Value| groups.contains(&format!(r#""resource":{}"#, crd["spec"]["names"]["plural"]));
            crds.iter().all(|crd| true_conditions(crd).contains(&"Established") && is_listed(crd))
        });
    }

    /// With no warning to its clients. No other test gets the cluster after that.
    pub fn restart_api_server(&mut self) {
        self.snapshot = None;
        self.server.as_mut().unwrap().restart_api_server();
        // While it starts, it forbids what it has yet to read the roles for.
        self.audit = Mutex::new(AuditLog::from_now(self.server().path("audit.log")));
    }

    /// As its admin, where starting kubectl would take too long. A PATCH is an apply. Gives whether it succeeded.
    pub async fn call(&self, method: &str, path: &str, body: &Value) -> bool {
        let format = if method == "PATCH" { "application/apply-patch+yaml" } else { "application/json" };
        let request = self.server().request(method, path);
        let Ok(response) = request.header("content-type", format).body(body.to_string()).send().await else {
            return false;
        };
        response.status().is_success() && response.bytes().await.is_ok()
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
        self.server().command(words, self.folder.path())
    }

    pub fn run(&self, words: &str, input: &str) -> Ran {
        run(&mut self.command(words), input)
    }

    #[track_caller]
    pub fn kubectl(&self, arguments: &str, input: &str) -> Ran {
        self.run(&format!("kubectl {arguments}"), input).exits(0)
    }

    /// What `kubectl get` gives for these arguments, or null if it is not found.
    ///
    /// Tests poll with this, and kubectl is slow to start. So once it has shown which kind a word means, single objects
    /// of that kind are read without it.
    #[track_caller]
    pub fn get(&self, arguments: &str) -> Value {
        let (kind, name, namespace) = match arguments.split_whitespace().collect::<Vec<_>>()[..] {
            [kind, name] if !name.starts_with('-') => (kind, name, "default"),
            [kind, name, "-n", namespace] if !name.starts_with('-') => (kind, name, namespace),
            _ => return self.get_with_kubectl(arguments),
        };
        if let Some(object) = self.get_directly(kind, name, namespace) {
            return object;
        }
        let object = self.get_with_kubectl(arguments);
        if let Some(resource) = self.resource_of(&object) {
            self.server().resources.lock().unwrap().insert(kind.to_owned(), resource);
        }
        object
    }

    #[track_caller]
    fn get_with_kubectl(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.kubectl(&format!("get {arguments} --ignore-not-found -o json"), "").stdout)
            .unwrap_or_default()
    }

    /// `None` if the kind is not known yet, or the answer is neither the object nor that there is none.
    fn get_directly(&self, kind: &str, name: &str, namespace: &str) -> Option<Value> {
        let resources = self.server().resources.lock().unwrap();
        let Resource { group_version, plural, is_namespaced } = resources.get(kind)?;
        let scope = if *is_namespaced { format!("/namespaces/{namespace}") } else { String::new() };
        match send(self.server().request("GET", &format!("{group_version}{scope}/{plural}/{name}"))) {
            (200, mut object) => {
                // kubectl hides them.
                object["metadata"].as_object_mut()?.shift_remove("managedFields");
                Some(object)
            }
            (404, status) if status["details"]["name"] == name => Some(Value::Null),
            _ => None,
        }
    }

    fn resource_of(&self, object: &Value) -> Option<Resource> {
        let version = object["apiVersion"].as_str()?;
        let group_version = format!("/{}/{version}", if version == "v1" { "api" } else { "apis" });
        let (_, discovery) = send(self.server().request("GET", &group_version));
        let is_subresource = |entry: &Value| entry["name"].to_string().contains('/');
        let entries = discovery["resources"].as_array()?;
        let entry = entries.iter().find(|entry| entry["kind"] == object["kind"] && !is_subresource(entry))?;
        let plural = entry["name"].as_str()?.to_owned();
        Some(Resource { group_version, plural, is_namespaced: entry["namespaced"] == true })
    }

    /// The items of a list.
    #[track_caller]
    pub fn list(&self, arguments: &str) -> Vec<Value> {
        self.get(arguments)["items"].as_array().cloned().unwrap_or_default()
    }

    /// The same by the list's path, without kubectl.
    #[track_caller]
    pub fn items(&self, path: &str) -> Vec<Value> {
        let (status, mut list) = send(self.server().request("GET", path));
        assert_eq!(status, 200, "{path}: {list}");
        std::mem::take(list["items"].as_array_mut().unwrap())
    }

    /// A kubeconfig for the chart's service account.
    pub fn operator_kubeconfig(&self) -> PathBuf {
        let path = "/api/v1/namespaces/controlplane/serviceaccounts/aileron-operator/token";
        let (status, reply) = send(self.server().request("POST", path).json(&json!({"spec": {}})));
        assert_eq!(status, 201, "{reply}");
        self.write_kubeconfig("operator", reply["status"]["token"].as_str().unwrap())
    }

    /// Each request of that account in this test so far, as `VERB URI CODE`.
    pub fn operator_requests(&self) -> Vec<String> {
        self.audit.lock().unwrap().requests().to_vec()
    }

    /// How many of those were writes, besides the renewals of a Lease.
    pub fn operator_writes(&self) -> usize {
        let is_read = |request: &&String| ["get ", "list ", "watch "].iter().any(|verb| request.starts_with(verb));
        self.operator_requests().iter().filter(|request| !is_read(request) && !request.contains("/leases")).count()
    }

    /// By renaming, since an operator that has just been spawned may be reading the last one.
    fn write_kubeconfig(&self, user: &str, token: &str) -> PathBuf {
        let (draft, path) = (self.path("draft.kubeconfig"), self.path(&format!("{user}.kubeconfig")));
        fs::write(&draft, self.server().kubeconfig(token)).unwrap();
        fs::rename(draft, &path).unwrap();
        path
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        // A test that has failed may have left a process behind that still writes.
        if let (Some(server), Some(snapshot)) = (self.server.take(), self.snapshot.take())
            && !std::thread::panicking()
        {
            pool::give_back(server, snapshot);
        }
    }
}

/// The types of the conditions that are true.
pub fn true_conditions(object: &Value) -> Vec<&str> {
    let conditions = object["status"]["conditions"].as_array().into_iter().flatten();
    let holding = conditions.filter(|condition| condition["status"] == "True");
    holding.filter_map(|condition| condition["type"].as_str()).collect()
}
