//! Flags and variables. The upstream operator's keep their names and meaning.

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

use aileron_client::DEFAULT_SOCKET;
use aileron_runtime::wit::operator::{CrdKind, OperatorConfig, Role};
use clap::builder::BoolishValueParser;
use clap::{Arg, ArgAction, Args, CommandFactory, FromArgMatches, Parser, Subcommand, value_parser};
use url::Url;

use crate::delete_limit::DeleteLimit;
use crate::error::Error;

const DEFAULT_API: &str = "https://api.cpln.io/";

/// Keep Control Plane resources as the objects in a Kubernetes cluster say.
#[derive(Parser)]
#[command(name = "aileron-operator", version, max_term_width = 100, args_conflicts_with_subcommands = true)]
#[command(args_override_self = true)]
pub struct Cli {
    #[command(flatten)]
    pub settings: Settings,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Remove the operator's finalizers, touching nothing in Control Plane. Stop the operator first
    Release(Release),
}

#[derive(Args)]
pub struct Release {
    /// Only these kinds
    #[arg(long, value_delimiter = ',')]
    pub kinds: Vec<String>,
    /// Only this namespace
    #[arg(short, long)]
    pub namespace: Option<String>,
    /// Only list what would be released
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(Args, Clone)]
pub struct Settings {
    /// The Control Plane API
    #[arg(long, env = "CPLN_API_URL", default_value = DEFAULT_API, value_parser = |text: &str| url(text, "http"))]
    pub api_url: Url,
    /// The status socket. The default one is only dialled beside the default API
    #[arg(long, env = "CPLN_WORKLOAD_STATUS_URL", default_value = DEFAULT_SOCKET)]
    #[arg(value_parser = |text: &str| url(text, "ws"))]
    workload_status_url: Url,
    /// Seconds between looks for drift
    #[arg(long, env = "RECONCILE_INTERVAL_SECONDS", default_value_t = 30)]
    #[arg(value_parser = value_parser!(u32).range(1..=86_400))]
    interval_seconds: u32,
    /// Only reconcile these kinds; `secret` is labelled Secrets
    #[arg(long, env = "MANAGE_KINDS", value_delimiter = ',')]
    pub manage_kinds: Vec<String>,
    /// With false, only serve the probes, metrics and webhook
    #[arg(long, env = "CONTROLLER_ENABLED", default_value_t = true, action = ArgAction::Set)]
    #[arg(value_parser = BoolishValueParser::new())]
    pub controller_enabled: bool,
    /// This cluster's name in owner tags [default: the uid of the namespace kube-system]
    #[arg(long, env = "AILERON_CLUSTER_ID", value_parser = cluster_id)]
    pub cluster_id: Option<String>,
    /// Manage resources that exist already and have no owner
    #[arg(long, env = "AILERON_ADOPT", default_value_t = true, action = ArgAction::Set)]
    #[arg(value_parser = BoolishValueParser::new())]
    pub adopt: bool,
    /// With `namespaced`, a namespace gets only what a ProviderConfig grants it
    #[arg(long, env = "AILERON_TENANCY", default_value = "cluster", value_parser = ["cluster", "namespaced"])]
    tenancy: String,
    /// The folder in which a ProviderConfig's `credentials.file` is looked for
    #[arg(long, env = "AILERON_CREDENTIALS_DIR", default_value = "/credentials", value_name = "FOLDER")]
    pub credentials_dir: PathBuf,
    /// The default management mode: full, observe, create-only or paused
    #[arg(long, env = "AILERON_MANAGEMENT", default_value = "full", value_name = "MODE")]
    management: String,
    /// The default drift mode: correct, report or pull
    #[arg(long, env = "AILERON_DRIFT", default_value = "correct", value_name = "MODE")]
    drift: String,
    /// Hold remote deletes past so many in a time, such as 20/10m, until someone releases them
    #[arg(long, env = "AILERON_DELETE_LIMIT", value_name = "N/DURATION")]
    pub delete_limit: Option<DeleteLimit>,
    /// Where Releases may get charts: catalog, configMap, or an address and all below it
    #[arg(long, env = "AILERON_CHART_SOURCES", default_value = "catalog,configMap", value_delimiter = ',')]
    chart_sources: Vec<String>,
    /// The API groups in which Blueprints may define kinds
    #[arg(long, env = "AILERON_BLUEPRINT_GROUPS", value_delimiter = ',')]
    blueprint_groups: Vec<String>,
    /// Every shard, as JSON: [{"name": …, "namespaces": […], "labels": {…}}]
    #[arg(long, env = "AILERON_SHARDS", default_value = "[]", value_name = "JSON")]
    shards: String,
    /// The shard that this process is [default: the main one, which has all other namespaces]
    #[arg(long, env = "AILERON_SHARD", value_name = "NAME")]
    pub shard: Option<String>,
    /// How many objects of one org to reconcile at once
    #[arg(long, env = "AILERON_CONCURRENCY", default_value_t = 8, value_parser = value_parser!(u16).range(1..=256))]
    pub concurrency: u16,
    /// Set a lint rule, a group or `all` to error, warning or off
    #[arg(long, env = "AILERON_RULES", value_name = "NAME=LEVEL", value_delimiter = ',')]
    rule: Vec<String>,
    /// The folder in which a Plugin's `source.path` is looked for
    #[arg(long, env = "AILERON_PLUGIN_DIR", default_value = "/plugins", value_name = "FOLDER")]
    pub plugin_dir: PathBuf,
    /// Where to serve the validating webhook; 0 for nowhere
    #[arg(long, default_value = "0", value_name = "ADDRESS", value_parser = address)]
    pub webhook_bind_address: Address,
    /// A folder with the webhook's tls.crt and tls.key [default: make a certificate, and renew it]
    #[arg(long, value_name = "FOLDER")]
    pub webhook_cert_dir: Option<PathBuf>,
    /// How long a certificate that the operator makes is valid. It is renewed when a third of that is left
    #[arg(long, default_value = "90d", value_name = "DURATION", value_parser = lifetime)]
    pub webhook_cert_lifetime: Duration,
    /// Where to serve /metrics; 0 for nowhere
    #[arg(long, default_value = ":8080", value_name = "ADDRESS", value_parser = address)]
    pub metrics_bind_address: Address,
    /// Where to serve /healthz and /readyz; 0 for nowhere
    #[arg(long, default_value = ":8081", value_name = "ADDRESS", value_parser = address)]
    pub health_probe_bind_address: Address,
    /// Only reconcile while holding the Lease aileron-operator
    #[arg(long, default_value_t = false, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(action = ArgAction::Set, value_parser = BoolishValueParser::new())]
    pub leader_elect: bool,
    /// How long a leader that has stopped renewing is waited for
    #[arg(long, default_value_t = 15, value_parser = value_parser!(u16).range(2..))]
    pub lease_seconds: u16,
    /// The namespace of the Lease, of the webhook's Service and Secret, and of plugins' ConfigMaps
    #[arg(long, env = "POD_NAMESPACE", default_value = "controlplane")]
    pub lease_namespace: String,
    /// This replica's name in the Lease and in events
    #[arg(long, env = "POD_NAME", default_value = "aileron-operator")]
    pub replica_name: String,
    /// The least level to log: error, warn, info or debug
    #[arg(long, env = "AILERON_LOG", default_value = "info")]
    pub log: tracing::Level,
}

pub type Address = Option<SocketAddr>;

impl Cli {
    /// As upstream, a variable that is empty counts as unset.
    pub fn from_process() -> Cli {
        let is_empty = |arg: &Arg| arg.get_env().and_then(std::env::var_os).is_some_and(|value| value.is_empty());
        let command = Cli::command().mut_args(|arg| if is_empty(&arg) { arg.env(None) } else { arg });
        Cli::from_arg_matches(&command.get_matches()).unwrap_or_else(|error| error.exit())
    }
}

impl Settings {
    pub fn interval(&self) -> Duration {
        Duration::from_secs(self.interval_seconds.into())
    }

    pub fn config(&self) -> OperatorConfig {
        OperatorConfig {
            is_namespaced: self.tenancy == "namespaced",
            management: self.management.clone(),
            drift: self.drift.clone(),
            rules: self.rule.clone(),
            shards: self.shards.clone(),
            shard: self.shard.clone().unwrap_or_default(),
            namespace: self.lease_namespace.clone(),
            chart_sources: self.chart_sources.clone(),
            blueprint_groups: self.blueprint_groups.clone(),
            interval_ms: self.interval_seconds * 1000,
        }
    }

    /// A token for some other API must not be sent to Control Plane's own socket.
    pub fn socket_url(&self) -> Option<&Url> {
        let is_foreign = self.workload_status_url.as_str() == DEFAULT_SOCKET && self.api_url.as_str() != DEFAULT_API;
        (!is_foreign).then_some(&self.workload_status_url)
    }
}

/// The kinds that can hold a finalizer, narrowed to those named, if any are. A mistyped name is an error.
pub fn chosen_kinds(all: &[CrdKind], names: &[String]) -> Result<Vec<CrdKind>, Error> {
    let names: Vec<&str> = names.iter().map(|name| name.trim()).filter(|name| !name.is_empty()).collect();
    let is_named = |kind: &CrdKind, name: &str| kind.kind.eq_ignore_ascii_case(name) || kind.plural == name;
    let candidates = all.iter().filter(|kind| matches!(kind.role, Role::Managed | Role::SecretStatus));
    if let Some(unknown) = names.iter().find(|name| !all.iter().any(|kind| is_named(kind, name))) {
        let known: Vec<&str> = candidates.map(|kind| kind.kind.as_str()).collect();
        return Err(Error::UnknownKind((*unknown).to_owned(), known.join(", ")));
    }
    Ok(candidates.filter(|kind| names.is_empty() || names.iter().any(|name| is_named(kind, name))).cloned().collect())
}

fn url(text: &str, scheme: &str) -> Result<Url, String> {
    let parsed = Url::parse(text).ok();
    let fits = |url: &Url| url.scheme().trim_end_matches('s') == scheme.trim_end_matches('s');
    parsed.filter(fits).ok_or_else(|| format!("expected a URL that starts with {scheme}:// or {scheme}s://"))
}

fn address(text: &str) -> Result<Address, String> {
    if text.is_empty() || text == "0" {
        return Ok(None);
    }
    let full = if text.starts_with(':') { format!("[::]{text}") } else { text.to_owned() };
    full.to_socket_addrs().map(|mut found| found.next()).map_err(|_| "expected HOST:PORT, :PORT or 0".to_owned())
}

fn lifetime(text: &str) -> Result<Duration, &'static str> {
    let is_sensible = |duration: &Duration| (10..=3650 * 86_400).contains(&duration.as_secs());
    humantime::parse_duration(text).ok().filter(is_sensible).ok_or("expected a time from 10s to 3650d")
}

fn cluster_id(text: &str) -> Result<String, &'static str> {
    let is_valid =
        (1..=63).contains(&text.len()) && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    if is_valid { Ok(text.to_owned()) } else { Err("use 1 to 63 letters, digits, `-`, `_` and `.`") }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(arguments: &str) -> Settings {
        Cli::try_parse_from(format!("aileron-operator {arguments}").split_whitespace()).unwrap().settings
    }

    #[test]
    fn the_default_socket_is_only_for_the_default_api() {
        let socket =
            |api, socket| settings(&format!("--api-url={api} --workload-status-url={socket}")).socket_url().is_some();
        assert!(socket("https://api.cpln.io", DEFAULT_SOCKET));
        assert!(!socket("http://127.0.0.1:1", DEFAULT_SOCKET));
        assert!(socket("http://127.0.0.1:1", "ws://127.0.0.1:1/register"));
    }

    #[test]
    fn upstreams_flags_are_read_as_go_spells_them() {
        let parsed = settings("--leader-elect --metrics-bind-address=0 --health-probe-bind-address :9");
        assert_eq!((parsed.leader_elect, parsed.metrics_bind_address), (true, None));
        assert_eq!(parsed.health_probe_bind_address, "[::]:9".parse().ok());
        assert!(!settings("--leader-elect=false").leader_elect);
    }
}
