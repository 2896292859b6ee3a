//! IPv6 and proxies. Names in `.test` mean something only to the test's own proxy, which leads them to loopback.

use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use aileron_sandbox::Options;
use aileron_tests::{Operator, World, binary, eventually, run};
use base64::prelude::{BASE64_STANDARD, Engine};
use rustls::ServerConfig;
use rustls::crypto::aws_lc_rs;
use rustls::pki_types::PrivateKeyDer;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt, copy_bidirectional};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;

use super::{SPEC, Stage, object};

const LOGIN: &str = "user:canary%40proxy";

/// Where a connection is passed on to. The sandbox has no TLS of its own.
#[derive(Clone)]
struct Target {
    address: SocketAddr,
    tls: Option<TlsAcceptor>,
}

impl Target {
    fn api_server(stage: &Stage) -> Target {
        let server = kubeconfig(stage)["clusters"][0]["cluster"]["server"].take();
        Target { address: server.as_str().unwrap().trim_start_matches("https://").parse().unwrap(), tls: None }
    }

    /// With the variable that has its certificate trusted.
    fn sandbox(world: &World) -> (Target, String) {
        let made = rcgen::generate_simple_self_signed(["api.test", "socket.test", "::1"].map(String::from)).unwrap();
        world.write("trusted.pem", made.cert.pem());
        let key = PrivateKeyDer::Pkcs8(made.signing_key.serialize_der().into());
        let config = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into());
        let config = config.with_safe_default_protocol_versions().unwrap();
        let config = config.with_no_client_auth().with_single_cert(vec![made.cert.der().clone()], key);
        let address = world.sandbox.url().trim_start_matches("http://").parse().unwrap();
        let trust = format!("SSL_CERT_FILE={}", world.folder().join("trusted.pem").display());
        (Target { address, tls: Some(Arc::new(config.unwrap()).into()) }, trust)
    }

    async fn relay(self, mut client: TcpStream) -> io::Result<()> {
        let mut server = TcpStream::connect(self.address).await?;
        match self.tls {
            Some(tls) => copy_bidirectional(&mut tls.accept(client).await?, &mut server).await.map(drop),
            None => copy_bidirectional(&mut client, &mut server).await.map(drop),
        }
    }
}

/// For as long as the world lasts.
fn serve<F>(world: &World, address: &str, handle: impl Fn(TcpStream) -> F + Send + 'static) -> SocketAddr
where
    F: Future<Output = io::Result<()>> + Send + 'static,
{
    world.block_on(async {
        let listener = TcpListener::bind(address).await.unwrap();
        let address = listener.local_addr().unwrap();
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                tokio::spawn(handle(client));
            }
        });
        address
    })
}

struct Proxy {
    address: SocketAddr,
    asked: Arc<Mutex<Vec<String>>>,
}

impl Proxy {
    fn start(world: &World, routes: Vec<(&'static str, Target)>) -> Proxy {
        let asked = Arc::<Mutex<Vec<String>>>::default();
        let log = asked.clone();
        let address = serve(world, "127.0.0.1:0", move |mut client| {
            let (routes, log) = (routes.clone(), log.clone());
            async move {
                let mut head = String::new();
                while !head.ends_with("\r\n\r\n") {
                    head.push(client.read_u8().await?.into());
                }
                let wanted = head.split(' ').nth(1).unwrap_or_default();
                log.lock().unwrap().push(wanted.to_owned());
                let is_known = head.contains(&BASE64_STANDARD.encode("user:canary@proxy"));
                let Some((_, target)) = routes.into_iter().find(|(name, _)| is_known && *name == wanted) else {
                    return client.write_all(b"HTTP/1.1 407 Who\r\n\r\n").await;
                };
                client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?;
                target.relay(client).await
            }
        });
        Proxy { address, asked }
    }

    fn url(&self) -> String {
        format!("http://{LOGIN}@{}", self.address)
    }

    fn asked(&self) -> Vec<String> {
        let mut asked = self.asked.lock().unwrap().clone();
        asked.sort();
        asked.dedup();
        asked
    }
}

fn kubeconfig(stage: &Stage) -> Value {
    serde_json::from_slice(&std::fs::read(stage.cluster.operator_kubeconfig()).unwrap()).unwrap()
}

/// The variable for a kubeconfig with these fields in its cluster.
fn kubeconfig_with(stage: &Stage, fields: Value) -> String {
    let mut config = kubeconfig(stage);
    config["clusters"][0]["cluster"].as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    stage.world.write("kubeconfig", config.to_string());
    format!("KUBECONFIG={}", stage.world.folder().join("kubeconfig").display())
}

fn flags_for_sandbox(world: &World, api: &str, socket: &str) -> String {
    let socket = world.sandbox.status_socket_url().replace(&world.sandbox.url().replace("http", "ws"), socket);
    format!("--api-url={api} --workload-status-url={socket}")
}

/// With polls an hour apart, only the socket can tell of the drift.
fn syncs_and_hears(stage: &Stage, flags: &str) -> Operator {
    let operator = stage.start(&format!("--interval-seconds=3600 {flags}"));
    stage.apply(&object("workload", "w", &format!("description: ours, {SPEC}")));
    stage.expect("workload w", "Synced");
    eventually("the socket is open", || stage.world.sandbox.open_sockets() == 1);
    eventually("the drift is corrected", || {
        stage.world.console("PATCH", "gvc/g/workload/w", json!({"description": "console"}));
        std::thread::sleep(std::time::Duration::from_secs(1));
        stage.world.stored("gvc/g/workload/w")["description"] == "ours"
    });
    operator
}

#[test]
fn kubernetes_the_api_and_the_socket_go_through_the_proxy_whose_login_is_not_logged() {
    let Some(stage) = Stage::new() else { return };
    let (sandbox, trust) = Target::sandbox(&stage.world);
    let routes = vec![
        ("kube.test:443", Target::api_server(&stage)),
        ("api.test:443", sandbox.clone()),
        ("socket.test:443", sandbox),
    ];
    let proxy = Proxy::start(&stage.world, routes);
    let config = kubeconfig_with(&stage, json!({"server": "https://kube.test", "tls-server-name": "kubernetes"}));
    let servers = flags_for_sandbox(&stage.world, "https://api.test", "wss://socket.test");
    let variables = format!("{config} {trust} https_proxy={} NO_PROXY=.other.test,192.0.2.0/24", proxy.url());
    let operator = syncs_and_hears(&stage, &format!("{servers} {variables}"));
    assert_eq!(proxy.asked(), ["api.test:443", "kube.test:443", "socket.test:443"]);
    assert!(!operator.log().contains("canary"));
}

#[test]
fn loopback_is_never_proxied_over_ipv6_either() {
    let options = Options { listen: "[::1]:0".parse().unwrap(), ..Options::default() };
    let Some(stage) = Stage::with(options) else { return };
    let proxy = Proxy::start(&stage.world, Vec::new());
    let api_server = Target::api_server(&stage);
    let front = serve(&stage.world, "[::1]:0", move |client| api_server.clone().relay(client));
    // Its certificate is not for this address.
    let cluster =
        json!({"server": format!("https://{front}"), "certificate-authority": null, "insecure-skip-tls-verify": true});
    let config = kubeconfig_with(&stage, cluster);
    syncs_and_hears(&stage, &format!("{config} HTTPS_PROXY={0} HTTP_PROXY={0}", proxy.url()));
    assert_eq!(proxy.asked(), [""; 0]);
}

#[test]
fn the_api_and_the_socket_can_have_tls_at_an_ipv6_address() {
    let Some(stage) = Stage::new() else { return };
    let (sandbox, trust) = Target::sandbox(&stage.world);
    let front = serve(&stage.world, "[::1]:0", move |client| sandbox.clone().relay(client));
    let servers = flags_for_sandbox(&stage.world, &format!("https://{front}"), &format!("wss://{front}"));
    syncs_and_hears(&stage, &format!("{servers} {trust}"));
}

#[test]
fn a_kubeconfigs_own_proxy_wins() {
    let Some(stage) = Stage::new() else { return };
    let own = Proxy::start(&stage.world, vec![("kube.test:443", Target::api_server(&stage))]);
    let other = Proxy::start(&stage.world, Vec::new());
    let cluster = json!({"server": "https://kube.test", "tls-server-name": "kubernetes", "proxy-url": own.url()});
    stage.start(&format!("{} HTTPS_PROXY={} NO_PROXY=*", kubeconfig_with(&stage, cluster), other.url()));
    assert_eq!((own.asked(), other.asked()), (vec!["kube.test:443".to_owned()], Vec::new()));
}

#[test]
fn a_proxy_that_refuses_or_cannot_be_used_is_an_error_without_its_login() {
    let world = World::default();
    let refusing = Proxy::start(&world, Vec::new());
    let socks = refusing.url().replace("http", "socks5");
    for (own, variable, exempt, words) in [
        ("", socks.as_str(), "", "HTTPS_PROXY must be the URL of an http or https proxy"),
        (&socks, "", "", "proxy-url must be the URL of an http or https proxy"),
        ("", "http://user:canary@[", "", "failed to parse proxy url"),
        ("", &refusing.url(), "a.test,,b.test", "NO_PROXY must"),
        ("", &refusing.url(), "", "no usable reply from Kubernetes"),
    ] {
        let config = json!({"current-context": "c", "contexts": [{"name": "c", "context": {"cluster": "c"}}],
            "clusters": [{"name": "c", "cluster": {"server": "https://kube.test", "proxy-url": own}}]});
        world.write("kubeconfig", config.to_string());
        let mut command = world.command(binary("aileron-operator"));
        command.args(["release", "--dry-run"]).env("KUBECONFIG", "kubeconfig").env("HTTPS_PROXY", variable);
        command.env("NO_PROXY", exempt);
        command
            .env("CPLN_API_URL", world.sandbox.url())
            .env("CPLN_WORKLOAD_STATUS_URL", world.sandbox.status_socket_url());
        let ran = run(&mut command, "").exits(2).says(words);
        assert!(!ran.stderr.contains("canary"), "{ran:?}");
    }
}

#[test]
fn a_bare_port_is_served_over_ipv6_and_ipv4() {
    let Some(stage) = Stage::new() else { return };
    let operator = stage.start("--health-probe-bind-address=:0");
    for host in ["[::1]", "127.0.0.1"] {
        assert_eq!(stage.world.fetch(&(operator.url("probes").replace("[::]", host) + "/healthz")).0, 200);
    }
    let taken = operator.url("probes").replace("http://[::]", "--health-probe-bind-address=");
    assert_eq!(Operator::spawn(&stage.cluster, &stage.world, &taken).exit_code(), Some(2));
}
