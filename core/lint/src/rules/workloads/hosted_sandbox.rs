use crate::prelude::*;
use crate::rules::workload_parts::path_segments;

const PORTS: [f64; 5] = [7681.0, 8443.0, 8888.0, 49983.0, 49984.0];

pub static RULE: Rule = Rule {
    name: "hosted-sandbox",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "A workload with `spec.sandbox` takes what the platform sets up for it.",
    reason: "The platform keeps some ports and variables for its own programs, and mounts the home volume itself. The \
             vendor's validator refuses a clash, but the field is newer than its clients.",
    example: Example {
        wrong: "
kind: workload
name: desk
spec:
  type: stateful
  containers: [{name: dev, image: 'desk:1'}]
  sandbox: {appPort: 8443}
",
        change: ("8443", "3000"),
    },
    check: Check::Resource(check),
};

fn check(workload: &Manifest, report: &mut Report) {
    let sandbox = workload.get("spec.sandbox");
    if !sandbox.is_object() {
        return;
    }
    let (least, most) = (sandbox.get("scaling.minWorkers"), sandbox.get("scaling.maxWorkers"));
    if least.number().zip(most.number_or(10.0)).is_some_and(|(least, most)| least > most) {
        report.add(least, "`minWorkers` is above `maxWorkers`", "lower it, or raise `maxWorkers`");
    }
    check_ports(workload, sandbox, report);
    for (index, container) in workload.containers().enumerate() {
        check_variables(container, index == 0, sandbox, report);
    }
    let Some(first) = workload.containers().next() else { return };
    if is_worker(sandbox) && first.get("image").is("build.cpln.io/public/sandbox-base:v1") {
        let help = "use `build.cpln.io/public/agentbox-base:v1`, or one built on it";
        report.add(first.get("image"), "this image cannot run a worker", help);
    }
    let home = format!("cpln://volumeset/{}-state", workload.id.name);
    for volume in first.get("volumes").items().filter(|volume| volume.get("uri").is(&home)) {
        if !matches!(path_segments(volume.get("path")).as_deref(), Some(["home", "devuser"])) {
            report.add(volume.get("path"), "the home volume belongs at `/home/devuser`", "remove this mount");
        }
    }
}

fn is_worker(sandbox: Cursor) -> bool {
    sandbox.get("type").is("worker")
}

fn check_ports(workload: &Manifest, sandbox: Cursor, report: &mut Report) {
    let first = workload.containers().next().unwrap_or_default();
    if first.get("port").exists() {
        report.add(first.get("port"), "a sandbox's first container cannot have `port`", "use `ports`").on_key();
    }
    // The platform lists this one itself, so a workload that was read back has it.
    let own = if is_worker(sandbox) { 49983.0 } else { 8888.0 };
    let listed = first.get("ports").items().find(|port| {
        port.get("number").number() == Some(own) && port.get("protocol").text().is_none_or(|name| name == "http")
    });
    for port in workload.ports().chain([sandbox.get("appPort")]) {
        let is_own = listed.is_some_and(|listed| listed.get("number").is_same(port));
        if !is_own && port.number().is_some_and(|number| PORTS.contains(&number)) {
            report.add(port, format!("port {port} is reserved in a sandbox"), "use another port");
        }
    }
}

fn check_variables(container: Cursor, is_first: bool, sandbox: Cursor, report: &mut Report) {
    let setting = |keys, default: &str| sandbox.get(keys).spelling().unwrap_or_else(|| default.to_owned());
    for variable in container.get("env").items() {
        let (name, value) = (variable.get("name"), variable.get("value"));
        let is_as_derived = match name.text() {
            Some("APP_PORT") => value.is(&setting("appPort", "8080")),
            Some("DEVBOXD_MAX_SESSIONS") => is_worker(sandbox) && value.is(&setting("scaling.maxSessions", "20")),
            Some("DEVBOXD_TOKEN") => is_worker(sandbox) && value.text() == sandbox.get("token").text(),
            Some("CODE_SERVER_PASSWORD") => true,
            _ => continue,
        };
        if !is_first || !is_as_derived {
            report.add(
                name,
                format!("the variable {name} is reserved in a sandbox"),
                "remove it, and use `spec.sandbox`",
            );
        }
    }
}
