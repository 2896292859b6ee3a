//! Ingresses, in `v1` and in the versions before it.

use super::objects::Object;
use super::{Cluster, annotations};
use crate::app::{Backend, Path, Route};
use crate::report::{Rule, Severity};
use crate::source::{Field, Unsupported};

pub fn read(cluster: &mut Cluster) {
    for object in cluster.objects.of_kind("Ingress") {
        read_one(object, cluster);
    }
}

fn read_one<'a>(object: Object<'a>, cluster: &mut Cluster<'a, '_>) {
    let (metadata, spec) = (object.at.get("metadata"), object.at.get("spec"));
    let ranges = annotations::public_ranges(metadata, spec.get("ingressClassName"));
    for (key, field) in metadata.get("annotations").entries() {
        if key.ends_with("/rewrite-target") || key.ends_with("/canary") || key.ends_with("/ssl-passthrough") {
            let message = format!("{key} is left out, so the workload gets other requests than before");
            field.reject(
                Rule::Unsupported,
                Severity::Error,
                message,
                "set `replacePrefix` or `canaries` on the domain's route",
            );
        }
    }
    for tls in spec.get("tls").items() {
        tls.no_effect("hosts secretName");
        let help = "to use your own, name a `tls` secret in the port's `tls.serverCertificate`";
        tls.warn(Rule::Adjusted, "the platform issues the domain's certificate", help);
    }
    let fallback = spec.get("defaultBackend").or(spec.get("backend"));
    let fallback_backend = backend(fallback, object, cluster);
    let fallback_route = || {
        fallback_backend.map(|backend| Route {
            at: fallback,
            path: Path::root(),
            replacement: None,
            backends: vec![backend],
        })
    };
    let mut routes: Vec<_> = fallback_route().map(|route| (None, route)).into_iter().collect();
    for rule in spec.get("rules").items() {
        let (host, mut has_root) = (rule.get("host"), false);
        host.text();
        for at in rule.get("http.paths").items() {
            let path = path(at);
            has_root |= path.is_root();
            let backends = Vec::from_iter(backend(at.get("backend"), object, cluster));
            routes
                .extend((!backends.is_empty()).then(|| (Some(host), Route { at, path, replacement: None, backends })));
        }
        routes.extend(fallback_route().filter(|_| !has_root).map(|route| (Some(host), route)));
    }
    let Some(ranges) = ranges else { return };
    for (host, route) in routes {
        cluster.publish(host, route, &ranges);
    }
}

fn path(at: Field) -> Path {
    let text = at.get("path").word().unwrap_or("/");
    match at.get("pathType").choice(&["Exact", "Prefix", "ImplementationSpecific"]) {
        Some("Exact") => Path::Exact(text.to_owned()),
        _ if text.ends_with("/*") => Path::Prefix(text.trim_end_matches('*').to_owned()),
        // To nginx it is a pattern for the start of a path.
        Some("ImplementationSpecific") | None if text.contains(['(', '[', '*', '$', '+', '|']) => {
            Path::Regex(format!("(?:{text}).*"))
        }
        _ => Path::Prefix(text.to_owned()),
    }
}

fn backend<'a>(at: Field<'a>, object: Object<'a>, cluster: &Cluster<'a, '_>) -> Option<Backend> {
    at.leave_out(&[Unsupported::error("resource", "a route leads to a workload only", "serve it from one")]);
    let name = at.get("service.name").or(at.get("serviceName")).word()?;
    let port = at.get("service.port.number").or(at.get("service.port.name")).or(at.get("servicePort"));
    cluster.backend(at, (object.namespace, name), port)
}
