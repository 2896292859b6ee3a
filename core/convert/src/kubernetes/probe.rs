//! A container's probes and hooks.

use aileron_model::Object;
use serde_json::json;

use super::selector::Pod;
use crate::app::{Check, Container, Port, Probe, Protocol, Text};
use crate::report::Rule;
use crate::source::{Field, Unsupported};

pub fn read<'a>(at: Field<'a>, pod: &Pod<'a>, container: &mut Container<'a>) {
    let [mut readiness, mut liveness, startup] =
        ["readinessProbe", "livenessProbe", "startupProbe"].map(|key| probe(at.get(key), pod, container));
    if let Some(startup) = startup {
        let allowed = startup.delay.saturating_add(startup.period.saturating_mul(startup.failures));
        let message = match &mut liveness {
            Some(liveness) => {
                liveness.delay = liveness.delay.max(allowed);
                format!(
                    "there are no startup probes, so the liveness probe waits for the {allowed} s that this allowed"
                )
            }
            None => "there are no startup probes, so a container that never starts is not restarted".to_owned(),
        };
        startup.at.warn(Rule::Adjusted, message, "check `initialDelaySeconds` of its probes");
        readiness = readiness.or(Some(startup));
    }
    container.probes.extend(readiness.map(|probe| ("readinessProbe", probe)));
    container.probes.extend(liveness.map(|probe| ("livenessProbe", probe)));

    for name in ["postStart", "preStop"] {
        let hook = at.get("lifecycle").get(name);
        hook.leave_out(&[Unsupported::warning(
            "httpGet tcpSocket",
            "a hook can only run a command",
            "run `curl` in its place",
        )]);
        if let Some(seconds) = hook.get("sleep.seconds").number::<u32>() {
            container.hooks.push((name, vec![Text::literal(hook, "sleep"), Text::literal(hook, seconds.to_string())]));
        } else if hook.get("exec").exists() {
            container.hooks.push((name, command(hook.get("exec"))));
        }
    }
}

fn command(exec: Field) -> Vec<Text> {
    Text::words(exec.get("command"))
}

/// With Kubernetes' defaults, since the platform's differ.
fn probe<'a>(at: Field<'a>, pod: &Pod<'a>, container: &mut Container<'a>) -> Option<Probe<'a>> {
    at.leave_out(&[Unsupported::warning(
        "terminationGracePeriodSeconds",
        "the workload's grace period holds",
        "set it in `rolloutOptions`",
    )]);
    let amount = |key, usual| at.get(key).number().filter(|amount| *amount > 0).unwrap_or(usual);
    let (delay, period, timeout) =
        (amount("initialDelaySeconds", 0), amount("periodSeconds", 10), amount("timeoutSeconds", 1));
    let (successes, failures) = (amount("successThreshold", 1), amount("failureThreshold", 3));
    let check = match ["exec", "httpGet", "tcpSocket", "grpc"].into_iter().find(|kind| at.get(kind).exists()) {
        Some("exec") => Check::Exec(command(at.get("exec"))),
        Some(kind) => port_check(kind, at.get(kind), pod, container)?,
        None => {
            if at.is_filled() {
                at.refuse("a probe has `exec`, `httpGet`, `tcpSocket` or `grpc`");
            }
            return None;
        }
    };
    Some(Probe { at, check, delay, period, timeout, successes, failures })
}

fn port_check<'a>(
    kind: &'static str,
    at: Field<'a>,
    pod: &Pod<'a>,
    container: &mut Container<'a>,
) -> Option<Check<'a>> {
    at.leave_out(&[Unsupported::warning(
        "host service",
        "the probe checks the container as a whole",
        "check that this is enough",
    )]);
    let (mut fields, mut protocol) = (Object::new(), if kind == "grpc" { Protocol::Grpc } else { Protocol::Unknown });
    if kind == "httpGet" {
        let (path, scheme) = (at.get("path").word().unwrap_or("/"), at.get("scheme").choice(&["HTTP", "HTTPS"]));
        fields.insert("path".to_owned(), format!("/{}", path.strip_prefix('/').unwrap_or(path)).into());
        protocol = if scheme == Some("HTTPS") { Protocol::Tcp } else { Protocol::Http };
        fields.extend((protocol == Protocol::Tcp).then(|| ("scheme".to_owned(), "HTTPS".into())));
        let header = |header: Field| json!({"name": header.required("name"), "value": header.get("value").text()});
        let headers: Vec<_> = at.get("httpHeaders").items().map(header).collect();
        fields.extend((!headers.is_empty()).then(|| ("httpHeaders".to_owned(), headers.into())));
    }
    at.required("port")?;
    let port = at.get("port").parsed("a port's number, or the name of one of the container's", |text| {
        text.parse().ok().or_else(|| pod.named_ports.get(text).copied())
    })?;
    container.listen(Port { at, number: port, protocol });
    Some(Check::Port { kind, port, fields })
}
