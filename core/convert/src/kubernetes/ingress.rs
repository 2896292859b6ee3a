//! Ingresses, in `v1` and in the versions before it.

use super::objects::Object;
use super::{Cluster, access};
use crate::app::{Backend, Path, Port, Protocol, Route};
use crate::report::{Rule, Severity};
use crate::source::{Field, Unsupported};

/// How nginx's users strip a prefix: this follows it, and the target is `/$2`.
const REST_OF_PATH: &str = "(/|$)(.*)";

/// With its host.
type Hosted<'a> = (Option<Field<'a>>, Route<'a>);

pub fn read(cluster: &mut Cluster) {
    let mut fallbacks = Vec::new();
    for object in cluster.objects.of_kind("Ingress") {
        if annotation(object, "/canary").text() == Some("true") {
            let message = "a canary Ingress is left out, so the main one gets all its requests";
            object.at.reject(Rule::Unsupported, Severity::Error, message, "set `canaries` on the domain's route");
            continue;
        }
        let access = access::read(object.at.get("metadata"), object.at.get("spec.ingressClassName"));
        let (routes, own_fallbacks) = routes(object, cluster);
        set_protocol(object, routes.iter().chain(&own_fallbacks), cluster);
        for (host, route) in routes {
            cluster.publish(host, route, &access);
        }
        fallbacks.push((own_fallbacks, access));
    }
    // Any Ingress's own route for `/` goes before these.
    for (routes, access) in fallbacks {
        for (host, route) in routes {
            cluster.publish(host, route, &access);
        }
    }
}

/// Controllers differ only in the prefixes of these.
fn annotation<'a>(object: Object<'a>, ending: &str) -> Field<'a> {
    let annotations = object.at.get("metadata.annotations");
    annotations.entry(annotations.keys().find(|key| key.ends_with(ending)).unwrap_or(ending))
}

/// Those of its rules, and those of its default backend.
fn routes<'a>(object: Object<'a>, cluster: &Cluster<'a, '_>) -> (Vec<Hosted<'a>>, Vec<Hosted<'a>>) {
    let spec = object.at.get("spec");
    for tls in spec.get("tls").items() {
        tls.no_effect("hosts secretName");
        let help = "to use your own, name a `tls` secret in the port's `tls.serverCertificate`";
        tls.warn(Rule::Adjusted, "the platform issues the domain's certificate", help);
    }
    let route_to = |at: Field<'a>, target, path| {
        Some(Route { at, path, replacement: None, backends: vec![backend(target, object, cluster)?] })
    };
    let (target, uses_patterns) =
        (annotation(object, "/rewrite-target"), annotation(object, "/use-regex").text() == Some("true"));
    let default = spec.get("defaultBackend").or(spec.get("backend"));
    let fallback = route_to(default, default, Path::root());
    let (mut routes, mut fallbacks) = (Vec::new(), Vec::from_iter(fallback.clone().map(|route| (None, route))));
    for rule in spec.get("rules").items() {
        let (host, mut has_root) = (rule.get("host"), false);
        host.text();
        for at in rule.get("http.paths").items() {
            let (path, replacement) = path(at, target, uses_patterns);
            has_root |= path.is_root();
            routes.extend(
                route_to(at, at.get("backend"), path).map(|route| (Some(host), Route { replacement, ..route })),
            );
        }
        fallbacks.extend(fallback.clone().filter(|_| !has_root).map(|route| (Some(host), route)));
    }
    (routes, fallbacks)
}

/// With what replaces its prefix. `target` is the `rewrite-target`.
fn path<'a>(at: Field<'a>, target: Field<'a>, uses_patterns: bool) -> (Path, Option<&'a str>) {
    let text = at.get("path").word().unwrap_or("/");
    let kind = at.get("pathType").choice(&["Exact", "Prefix", "ImplementationSpecific"]);
    match (target.word(), text.strip_suffix(REST_OF_PATH)) {
        (Some("/$2"), Some(prefix)) => return (Path::Prefix(format!("{prefix}/")), Some("/")),
        (Some("/$1"), _) if ["/(.*)", "/?(.*)"].contains(&text) => return (Path::root(), None),
        (Some(target), _) if target != text => {
            let message = "`rewrite-target` is left out, so the workload gets this path as the client wrote it";
            at.error(Rule::Unsupported, message, "set `replacePrefix` on the domain's route");
        }
        _ => {}
    }
    let may_be_pattern = kind != Some("Prefix") || uses_patterns || target.exists();
    let path = match kind {
        Some("Exact") => Path::Exact(text.to_owned()),
        _ if text.ends_with("/*") => Path::Prefix(text.trim_end_matches('*').to_owned()),
        // To nginx it is a pattern for the start of a path.
        _ if may_be_pattern && text.contains(['(', '[', '*', '$', '+', '|']) => Path::Regex(format!("(?:{text}).*")),
        _ => Path::Prefix(text.to_owned()),
    };
    (path, None)
}

fn backend<'a>(at: Field<'a>, object: Object<'a>, cluster: &Cluster<'a, '_>) -> Option<Backend> {
    at.leave_out(&[Unsupported::error("resource", "a route leads to a workload only", "serve it from one")]);
    let name = at.get("service.name").or(at.get("serviceName")).word()?;
    let port = at.get("service.port.number").or(at.get("service.port.name")).or(at.get("servicePort"));
    cluster.backend(at, (object.namespace, name), port)
}

fn set_protocol<'r, 'a: 'r>(
    object: Object<'a>,
    routes: impl Iterator<Item = &'r Hosted<'a>>,
    cluster: &mut Cluster<'a, '_>,
) {
    let passes_tls = annotation(object, "/ssl-passthrough").text() == Some("true");
    let protocol = match annotation(object, "/backend-protocol").text().unwrap_or("HTTP").to_ascii_uppercase().as_str()
    {
        "HTTP" if !passes_tls => return,
        "GRPC" => Protocol::Grpc,
        _ => Protocol::Tcp,
    };
    for (_, Route { at, backends, .. }) in routes {
        for backend in backends {
            cluster.app.workloads[backend.workload].listen(Port { at: *at, number: backend.port, protocol });
        }
    }
}
