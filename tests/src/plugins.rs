//! Plugins for tests, and a real registry to keep them in.

use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::process::{Daemon, program_among};
use crate::{World, binary, eventually, repository, run};

/// The user `pusher` with the password `canary-password`: in bcrypt for the registry, and in base64 for Docker.
const PASSWORD_HASH: &str = "$2b$04$hetMdhvvuupJae4jhBN3PukjK.qvVBRnbCn.QYNuRQ/S02uXgyYTO";
const LOGIN: &str = "cHVzaGVyOmNhbmFyeS1wYXNzd29yZA==";

/// A Guardrail or Plugin, as a YAML document.
pub fn policy(kind: &str, name: &str, spec: &str) -> String {
    format!(
        "---\n{{apiVersion: aileron.cpln.io/v1alpha1, kind: {kind}, metadata: {{name: {name}}}, spec: {{{spec}}}}}\n"
    )
}

/// `aileron plugin build` in this folder. It inherits the toolchain's variables, and reaches no registry.
pub fn building(folder: &Path, cache: &Path) -> Command {
    let mut command = Command::new(binary("aileron"));
    command.args(["plugin", "build"]).current_dir(folder).env("AILERON_CACHE", cache);
    command.env("CARGO_NET_OFFLINE", "true").env("CARGO_TARGET_DIR", binary("aileron").with_file_name("plugins"));
    // Cargo's defaults. The workspace's release profile would spend over a minute optimising procedural macros.
    for (setting, value) in [("OPT_LEVEL", "0"), ("CODEGEN_UNITS", "256"), ("STRIP", "false")] {
        command.env(format!("CARGO_PROFILE_RELEASE_BUILD_OVERRIDE_{setting}"), value);
    }
    command
}

/// The plugin that does what a resource's description says, built once.
pub fn unruly() -> &'static Path {
    static BUILT: LazyLock<PathBuf> = LazyLock::new(|| {
        let (file, cache) = (binary("aileron").with_file_name("unruly.wasm"), tempfile::tempdir().unwrap());
        run(building(&repository("tests/unruly-plugin"), cache.path()).arg("-o").arg(&file), "").exits(0);
        file
    });
    &BUILT
}

/// The Distribution registry on loopback. It needs a login.
pub struct Registry {
    _daemon: Daemon,
    /// `HOST:PORT`.
    pub address: String,
    folder: TempDir,
}

impl Registry {
    pub fn start() -> Option<Registry> {
        Registry::with_tls(json!({}))
    }

    /// With these settings under `http.tls`.
    pub fn with_tls(tls: Value) -> Option<Registry> {
        let program = program_among(&["docker-registry", "registry"], "--version", "/distribution")?;
        let folder = tempfile::tempdir().unwrap();
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
        let config = json!({"version": "0.1", "http": {"addr": address, "tls": tls},
            "storage": {"filesystem": {"rootdirectory": folder.path()}},
            "auth": {"htpasswd": {"realm": "test", "path": "passwords"}}});
        std::fs::write(folder.path().join("config.yml"), config.to_string()).unwrap();
        // The second is the user of Control Plane's registries.
        std::fs::write(folder.path().join("passwords"), format!("pusher:{PASSWORD_HASH}\n<token>:{PASSWORD_HASH}\n"))
            .unwrap();
        let mut command = Command::new(program);
        command.args(["serve", "config.yml"]).env_clear().current_dir(folder.path());
        // Version 3 exports traces unless it is told not to.
        command.env("OTEL_TRACES_EXPORTER", "none");
        let daemon = Daemon::start(&mut command, &folder.path().join("log"));
        eventually("the registry listens", || TcpStream::connect(&address).is_ok());
        Some(Registry { _daemon: daemon, address, folder })
    }

    /// Stores credentials as `docker login` does.
    pub fn log_in(&self, world: &World) {
        world.write(".docker/config.json", json!({"auths": {&self.address: {"auth": LOGIN}}}).to_string());
    }

    /// The file that holds what has this digest.
    pub fn blob(&self, digest: &str) -> PathBuf {
        let hex = digest.trim_start_matches("sha256:");
        self.folder.path().join(format!("docker/registry/v2/blobs/sha256/{}/{hex}/data", &hex[..2]))
    }
}
