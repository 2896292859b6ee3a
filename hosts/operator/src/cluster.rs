//! The Kubernetes API, as far as the operator uses it.

use std::time::Duration;

use aileron_client::{parse_proxy, proxy_for};
use aileron_runtime::wit::api;
use aileron_runtime::wit::operator::{CrdKind, Role};
use axum::http::{Method, Request, Uri, header};
use k8s_openapi::api::core::v1::{ConfigMap, Namespace, Secret};
use kube::api::{Api, ApiResource, DynamicObject, GroupVersionKind, ObjectMeta};
use kube::config::{Config, KubeConfigOptions, Kubeconfig, KubeconfigError};
use serde_json::{Value, json};

use crate::error::{Error, unless_gone};

pub const NAME: &str = "aileron-operator";
pub const FINALIZER: &str = "cpln.io/sync-protection";
/// The only Secrets that are watched.
pub const SECRET_SELECTOR: &str = "app.kubernetes.io/managed-by=cpln-operator";
pub const TOKEN_NAMESPACE: &str = "controlplane";
const TIMEOUT: Duration = Duration::from_secs(30);

/// All the objects of one Kubernetes kind.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Collection(pub ApiResource);

impl Collection {
    pub fn custom(kind: &CrdKind) -> Collection {
        let gvk = GroupVersionKind::gvk("cpln.io", "v1", &kind.kind);
        Collection(ApiResource::from_gvk_with_plural(&gvk, &kind.plural))
    }

    pub fn secrets() -> Collection {
        Collection(ApiResource::erase::<Secret>(&()))
    }

    pub fn namespaces() -> Collection {
        Collection(ApiResource::erase::<Namespace>(&()))
    }

    pub fn config_maps() -> Collection {
        Collection(ApiResource::erase::<ConfigMap>(&()))
    }

    /// One of Aileron's own kinds.
    pub fn own(kind: &str) -> Collection {
        Collection(ApiResource::from_gvk(&GroupVersionKind::gvk("aileron.cpln.io", "v1alpha1", kind)))
    }

    pub fn policies() -> [Collection; 2] {
        ["Guardrail", "Plugin"].map(Collection::own)
    }

    /// The objects that users write for a kind.
    pub fn written_by_users(kind: &CrdKind) -> Collection {
        if kind.role == Role::SecretStatus { Collection::secrets() } else { Collection::custom(kind) }
    }

    pub fn selector(&self) -> Option<&'static str> {
        self.0.group.is_empty().then_some(SECRET_SELECTOR)
    }

    fn list_path(&self, namespace: &str) -> String {
        let root = if self.0.group.is_empty() { "api" } else { "apis" };
        let scope = if namespace.is_empty() { String::new() } else { format!("/namespaces/{namespace}") };
        format!("/{root}/{}{scope}/{}", self.0.api_version, self.0.plural)
    }

    pub fn path(&self, namespace: &str, name: &str) -> String {
        format!("{}/{name}", self.list_path(namespace))
    }
}

#[derive(Clone)]
pub struct Cluster {
    pub client: kube::Client,
}

impl Cluster {
    /// From KUBECONFIG, or from the pod's service account.
    pub async fn connect() -> Result<Cluster, Error> {
        let mut config = match Config::from_kubeconfig(&KubeConfigOptions::default()).await {
            // Over these `infer` would turn to the pod's own cluster, which is not the one that was meant.
            Err(KubeconfigError::ParseNoProxy(_)) => {
                Err(no_cluster("with a kubeconfig, NO_PROXY must have no empty entry, and `*` only by itself"))
            }
            Err(error @ KubeconfigError::ParseProxyUrl(_)) => Err(no_cluster(error)),
            _ => Config::infer().await.map_err(no_cluster),
        }?;
        config.proxy_url = proxy_of(&config.cluster_url)?;
        Ok(Cluster { client: config.try_into().map_err(no_cluster)? })
    }

    pub fn api(&self, collection: &Collection, namespace: Option<&str>) -> Api<DynamicObject> {
        match namespace {
            Some(namespace) => Api::namespaced_with(self.client.clone(), namespace, &collection.0),
            None => Api::all_with(self.client.clone(), &collection.0),
        }
    }

    /// It lives as long as the cluster does.
    pub async fn id(&self) -> Result<String, Error> {
        let namespace = self.metadata(Method::GET, "/api/v1/namespaces/kube-system", None).await;
        Ok(namespace.map_err(|error| Error::NoClusterId(Box::new(error)))?.metadata.uid.unwrap_or_default())
    }

    /// Asks the server, since a cache could be behind at just the wrong moment.
    pub async fn is_definition_terminating(&self, kind: &CrdKind) -> Result<bool, Error> {
        let path = format!("/apis/apiextensions.k8s.io/v1/customresourcedefinitions/{}.cpln.io", kind.plural);
        let definition = unless_gone(self.metadata(Method::GET, &path, None).await)?;
        Ok(definition.is_none_or(|definition| definition.metadata.deletion_timestamp.is_some()))
    }

    /// Adds or removes our finalizer, unless the object has changed since it was read.
    pub async fn set_finalizer(&self, path: &str, meta: &ObjectMeta, wanted: bool) -> Result<DynamicObject, Error> {
        let others = meta.finalizers.iter().flatten().map(String::as_str).filter(|name| *name != FINALIZER);
        let finalizers: Vec<&str> = others.chain(wanted.then_some(FINALIZER)).collect();
        let patch = json!({"metadata": {"resourceVersion": meta.resource_version, "finalizers": finalizers}});
        self.send(Method::PATCH, path, Some(("merge-patch+json", &patch)), "application/json").await
    }

    /// The same for a Secret that has lost its label, which therefore is not read.
    pub async fn release_unseen_secret(&self, namespace: &str, name: &str) -> Result<(), Error> {
        let patch = json!({"metadata": {"$deleteFromPrimitiveList/finalizers": [FINALIZER]}});
        let (path, body) = (Collection::secrets().path(namespace, name), ("strategic-merge-patch+json", &patch));
        unless_gone(self.metadata(Method::PATCH, &path, Some(body)).await).map(drop)
    }

    /// Creates an object that is wholly ours, or brings it up to date.
    pub async fn apply(&self, path: &str, object: &Value) -> Result<DynamicObject, Error> {
        let path = format!("{path}?force=true");
        self.send(Method::PATCH, &path, Some(("apply-patch+yaml", object)), "application/json").await
    }

    /// Replaces the status, unless the object has changed since it was read.
    pub async fn set_status(&self, of: &Collection, meta: &ObjectMeta, status: Value) -> Result<DynamicObject, Error> {
        let [namespace, name] = [&meta.namespace, &meta.name].map(|text| text.as_deref().unwrap_or_default());
        // A PUT of the status alone would erase who owns the other fields, which server-side apply needs to prune them.
        let patch = json!([
            {"op": "replace", "path": "/metadata/resourceVersion", "value": meta.resource_version},
            {"op": "add", "path": "/status", "value": status},
        ]);
        let path = format!("{}/status", of.path(namespace, name));
        self.send(Method::PATCH, &path, Some(("json-patch+json", &patch)), "application/json").await
    }

    pub async fn create_secret(&self, namespace: &str, secret: &Value, dry_run: bool) -> Result<(), Error> {
        let path = Collection::secrets().list_path(namespace) + if dry_run { "?dryRun=All" } else { "" };
        self.metadata(Method::POST, &path, Some(("json", secret))).await.map(drop)
    }

    /// Deletes this very object, and not a later one of its name.
    pub async fn delete(&self, path: &str, uid: &str) -> Result<(), Error> {
        let options = json!({"preconditions": {"uid": uid}});
        let reply = self.send::<Value>(Method::DELETE, path, Some(("json", &options)), "application/json").await;
        unless_gone(reply).map(drop)
    }

    /// A request that the engine made. Whatever goes wrong is a reply too, for the engine to judge.
    pub async fn call(&self, api::Request { method, path, body, .. }: api::Request) -> api::Reply {
        let body: Option<Value> = body.and_then(|json| serde_json::from_str(&json).ok());
        let format = match method {
            api::Method::Patch if path.contains("force=true") => "apply-patch+yaml",
            api::Method::Patch => "merge-patch+json",
            _ => "json",
        };
        let (method, body) = (aileron_runtime::http_method(method), body.as_ref().map(|body| (format, body)));
        let (status, body) = match self.send::<Value>(method, &path, body, "application/json").await {
            Ok(body) => (200, body),
            Err(Error::Refused { code, message }) => (code, json!({"message": message})),
            Err(error) => return api::Reply::Unanswered(error.to_string()),
        };
        api::Reply::Answered(api::Response { status, body: body.to_string().into(), location: None })
    }

    pub async fn edit(&self, path: &str, json_patch: &Value) -> Result<(), Error> {
        self.metadata(Method::PATCH, path, Some(("json-patch+json", json_patch))).await.map(drop)
    }

    /// A request whose reply holds the object's metadata alone.
    async fn metadata(&self, method: Method, path: &str, body: Option<(&str, &Value)>) -> Result<DynamicObject, Error> {
        self.send(method, path, body, "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1").await
    }

    async fn send<T: serde::de::DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        body: Option<(&str, &Value)>,
        accept: &str,
    ) -> Result<T, Error> {
        let uri = format!("{path}{}fieldManager={NAME}", if path.contains('?') { '&' } else { '?' });
        let (format, bytes) = body.map_or(("json", Vec::new()), |(format, body)| (format, body.to_string().into()));
        let request = Request::builder().method(method).uri(uri).header(header::ACCEPT, accept);
        let request = request.header(header::CONTENT_TYPE, format!("application/{format}")).body(bytes);
        let request = request.map_err(|error| Error::Unreachable(error.to_string()))?;
        in_time(self.client.request(request)).await
    }
}

/// kube's own choice would ignore the variables in a pod, proxy loopback, and let NO_PROXY overrule a kubeconfig. Its
/// error for a scheme that it lacks has the proxy's password, so it is given no such proxy.
fn proxy_of(server: &Uri) -> Result<Option<Uri>, Error> {
    let unusable = || no_cluster("the kubeconfig's proxy-url must be the URL of an http or https proxy");
    let proxy = match proxy_in_kubeconfig(server) {
        Some(own) => Some(parse_proxy(&own).ok_or_else(unusable)?),
        None => proxy_for(&server.to_string().parse().map_err(no_cluster)?).map_err(no_cluster)?,
    };
    proxy.map(|url| url.as_str().parse().map_err(no_cluster)).transpose()
}

/// That of the current context, if it is where `server` came from.
fn proxy_in_kubeconfig(server: &Uri) -> Option<String> {
    let Kubeconfig { clusters, contexts, current_context, .. } = Kubeconfig::read().ok()?;
    let context = contexts.into_iter().find(|named| Some(&named.name) == current_context.as_ref())?.context?;
    let cluster = clusters.into_iter().find(|named| named.name == context.cluster)?.cluster?;
    let is_in_use = cluster.server?.parse::<Uri>().is_ok_and(|written| written == *server);
    cluster.proxy_url.filter(|url| is_in_use && !url.is_empty())
}

fn no_cluster(cause: impl ToString) -> Error {
    Error::NoCluster(cause.to_string())
}

pub fn has_finalizer(meta: &ObjectMeta) -> bool {
    meta.finalizers.iter().flatten().any(|finalizer| finalizer == FINALIZER)
}

/// kube sets no time limit of its own, for the sake of watches.
pub async fn in_time<T>(request: impl Future<Output = kube::Result<T>>) -> Result<T, Error> {
    Ok(tokio::time::timeout(TIMEOUT, request).await.map_err(|_| Error::Unreachable("timed out".to_owned()))??)
}
