//! The language server under typing, beside running `lint` again, and what the playground downloads.

use std::process::Command;
use std::time::{Duration, Instant};

use aileron_tests::{LanguageServer, World, binary, policy, repository};
use serde_json::json;

use crate::{timed, verdict};

const APPS: usize = 125;
const MOST_LATENCY: Duration = Duration::from_millis(50);
const KEYSTROKES: usize = 500;
const EDITS: usize = 10_000;
/// After the first tenth of the edits.
const MOST_GROWTH: f64 = 1.05;

/// Four resources. The keystrokes go on its second line, so that it is broken for most of them.
const APP: &str = "kind: workload

name: app-N
spec:
  type: standard
  identityLink: //identity/app-N
  containers:
    - name: main
      image: registry.example.com/app-N:1.4
      cpu: 250m
      memory: 512Mi
      ports:
        - {number: 8080, protocol: http}
      env:
        - {name: PASSWORD, value: 'cpln://secret/app-N.password'}
        - {name: PEER, value: 'http://app-0.g.cpln.local:8080'}
        - {name: LOG_LEVEL, value: info}
      readinessProbe:
        httpGet: {path: /up, port: 8080}
  defaultOptions:
    autoscaling: {metric: cpu, target: 80, minScale: 2, maxScale: 4}
  firewallConfig:
    internal: {inboundAllowType: same-org}
---
{kind: identity, name: app-N}
---
kind: secret
name: app-N
type: dictionary
data: {username: app, password: the-password-of-N}
---
kind: policy
name: app-N
targetKind: secret
targetLinks: [//secret/app-N]
bindings:
  - permissions: [reveal]
    principalLinks: [//gvc/g/identity/app-N]
---
";
const TYPED: &str = "tags: {team: 'payments'}";
const GUARDED: &str = "policy: [policy]\n";
const ENVIRONMENTS: &str = "name: shop
sources: [manifests]
environments:
  development: {org: a, gvc: g}
  staging: {org: b, gvc: g}
  production: {org: c, gvc: g}
";
const OPEN: &str = "manifests/0.yaml";

struct Typist {
    server: LanguageServer,
    column: usize,
    count: usize,
}

impl Typist {
    /// Types the line, with a comment that makes each text new, and then starts again. Gives the time to diagnostics.
    fn press(&mut self) -> Duration {
        self.count += 1;
        self.column = self.column % TYPED.len() + 1;
        let range = json!({"start": {"line": 1, "character": 0}, "end": {"line": 1, "character": 200}});
        let started = Instant::now();
        let version = self
            .server
            .change(OPEN, json!({"range": range, "text": format!("{} # {}", &TYPED[..self.column], self.count)}));
        self.server.await_version(OPEN, version);
        self.server.transcript.clear();
        started.elapsed()
    }

    fn mebibytes(&self) -> f64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.server.process.0.id())).unwrap();
        let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
        resident.trim_end_matches("kB").trim().parse::<f64>().unwrap() / 1024.0
    }
}

fn typist(world: &World, settings: &str, files: usize) -> Typist {
    let apps: Vec<String> = (0..APPS).map(|number| APP.replace("-N", &format!("-{number}"))).collect();
    let texts: Vec<String> = apps.chunks(APPS / files).map(<[String]>::concat).collect();
    for (number, text) in texts.iter().enumerate() {
        world.write(&format!("manifests/{number}.yaml"), text);
    }
    world.write("aileron.yaml", settings);
    let pinned = "match: {kinds: [workload]}, validations: [{expression: \"object.spec.containers.all(c, c.image.contains(':'))\"}]";
    world.write("policy/pinned.yaml", policy("Guardrail", "pinned", pinned));
    let mut server = LanguageServer::start(world);
    server.open(OPEN, &texts[0]);
    assert_eq!(server.rules(), [""; 0]);
    Typist { server, column: 0, count: 0 }
}

pub fn language_server() -> bool {
    println!("lsp, {} resources, from a keystroke to its diagnostics, {KEYSTROKES} times", 4 * APPS);
    let mut is_met = true;
    for (layout, settings, files) in [
        ("a file for each app", "", APPS),
        ("with a guardrail", GUARDED, APPS),
        ("with three environments", ENVIRONMENTS, APPS),
        ("all in one file", "", 1),
    ] {
        let world = World::default();
        let mut typist = typist(&world, settings, files);
        let mut times: Vec<Duration> = (0..KEYSTROKES).map(|_| typist.press()).collect();
        times.sort();
        let mut lint = world.command(binary("aileron"));
        lint.arg("lint").args((settings != ENVIRONMENTS).then_some("manifests"));
        let whole = (0..5).map(|_| timed(&mut lint)).min().unwrap();
        let (median, p95) = (times[KEYSTROKES / 2], times[KEYSTROKES * 95 / 100]);
        println!("  {layout}: {median:.1?} at the median, {p95:.1?} at p95; `aileron lint` takes {whole:.1?}");
        is_met &= p95 <= MOST_LATENCY;
    }
    let world = World::default();
    let mut typist = typist(&world, GUARDED, APPS);
    let [early, late] = [EDITS / 10, EDITS - EDITS / 10].map(|edits| {
        for _ in 0..edits {
            typist.press();
        }
        typist.mebibytes()
    });
    verdict(is_met, format!("{MOST_LATENCY:?} at p95 in each"))
        & verdict(
            late <= early * MOST_GROWTH,
            format!("memory is flat: {early:.1} MiB after {} edits, {late:.1} MiB after {EDITS}", EDITS / 10),
        )
}

pub fn playground() -> bool {
    println!("playground");
    let built = binary("aileron").with_file_name("");
    Command::new(repository("scripts/web")).arg("bench").arg(built).status().unwrap().success()
}
