//! The Gateway API's HTTPRoutes.

use super::Cluster;
use super::access::{self, Access};
use super::objects::Object;
use crate::app::{Backend, Path, Route};
use crate::report::{Rule, Severity};
use crate::source::{Field, Unsupported};

pub fn read(cluster: &mut Cluster) {
    for object in cluster.objects.of_kind("HTTPRoute") {
        let spec = object.at.get("spec");
        let mut hosts: Vec<Field> = spec.get("hostnames").items().filter(|host| host.text().is_some()).collect();
        let routes: Vec<Route> = spec.get("rules").items().flat_map(|rule| routes(rule, object, cluster)).collect();
        let mut parents: Vec<_> =
            spec.get("parentRefs").items().filter_map(|parent| gateway(parent, object, cluster)).collect();
        parents.sort_by_key(|(access, _)| matches!(access, Access::Private));
        let Some((access, listed)) = parents.into_iter().next() else {
            let message = "no public Gateway serves it, so it is left out";
            object.at.warn(Rule::NotPublic, message, "to serve it, write a domain with these routes");
            continue;
        };
        if hosts.is_empty() {
            hosts = listed;
        }
        let hosts = if hosts.is_empty() { vec![None] } else { hosts.into_iter().map(Some).collect() };
        for host in hosts {
            for route in routes.iter().take_while(|route| route.at.may_copy(size_of::<Route>() * 16)) {
                cluster.publish(host, route.clone(), &access);
            }
        }
    }
}

/// Whom a Gateway lets in, and its listeners' hosts. A route of a Service is a mesh's.
fn gateway<'a>(
    parent: Field<'a>,
    route: Object<'a>,
    cluster: &Cluster<'a, '_>,
) -> Option<(Access<'a>, Vec<Field<'a>>)> {
    parent.no_effect("group port");
    let [kind, namespace, section] = ["kind", "namespace", "sectionName"].map(|key| parent.get(key).word());
    let name = parent.required("name").filter(|_| kind.is_none_or(|kind| kind == "Gateway"))?;
    let Some(gateway) = cluster.objects.find("Gateway", (namespace.unwrap_or(route.namespace), name)) else {
        let message = format!("the Gateway {name} is not in the input, so only its name shows whether it is public");
        parent.warn(Rule::MissingObject, message, "add its manifest");
        return (!access::is_private(name)).then(|| (Access::Public(Vec::new()), Vec::new()));
    };
    let infrastructure = gateway.at.get("spec.infrastructure");
    let access = match access::read(gateway.at.get("metadata"), gateway.at.get("spec.gatewayClassName")) {
        Access::Public(ranges) if ranges.is_empty() => access::read(infrastructure, infrastructure.get("class")),
        other => other,
    };
    let listeners = gateway
        .at
        .get("spec.listeners")
        .items()
        .filter(|listener| section.is_none() || listener.get("name").text() == section);
    let hosts = listeners.map(|listener| listener.get("hostname")).filter(|host| host.exists()).collect();
    Some((access, hosts))
}

fn routes<'a>(rule: Field<'a>, object: Object<'a>, cluster: &mut Cluster<'a, '_>) -> Vec<Route<'a>> {
    rule.no_effect("name");
    rule.leave_out(&[Unsupported::warning(
        "timeouts retry sessionPersistence",
        "the workload's settings hold",
        "set its `timeoutSeconds`",
    )]);
    let mut replacement = None;
    let of_backends = rule.get("backendRefs").items().flat_map(|backend| backend.get("filters").items());
    for filter in rule.get("filters").items().chain(of_backends) {
        let kind = filter.required("type").unwrap_or_default();
        let prefix = filter.get("urlRewrite.path.replacePrefixMatch");
        if prefix.exists() {
            filter.no_effect("urlRewrite.path.type");
            filter.leave_out(&[Unsupported::warning(
                "urlRewrite.hostname",
                "the workload sees the domain's name",
                "set the route's `headers`",
            )]);
            replacement = prefix.text().map(|prefix| if prefix.is_empty() { "/" } else { prefix });
        } else if kind.ends_with("HeaderModifier") || kind == "RequestMirror" || kind == "CORS" {
            let help = "set `headers` or `mirror` on the domain's route, or `cors` on its port";
            filter.reject(Rule::Unsupported, Severity::Warning, format!("the filter {kind} is left out"), help);
        } else if filter.get("requestRedirect").keys().all(|key| ["scheme", "statusCode", "port"].contains(&key))
            && kind == "RequestRedirect"
        {
            rule.reject(
                Rule::Unsupported,
                Severity::Warning,
                "the redirect is left out: the domain serves HTTPS only",
                "check that plain HTTP is sent there",
            );
            return Vec::new();
        } else {
            // It may be what checks a login.
            let behind = backends(rule, object, cluster);
            cluster.guarded.extend(
                behind
                    .iter()
                    .map(|backend| backend.workload)
                    .filter(|_| kind != "RequestRedirect" && kind != "URLRewrite"),
            );
            let message = format!("the filter {kind} is not carried over, so its whole rule is left out");
            rule.reject(
                Rule::Unsupported,
                Severity::Error,
                message,
                "do its work in the app, and add the route to the domain",
            );
            return Vec::new();
        }
    }
    let backends = backends(rule, object, cluster);
    let mut paths: Vec<_> = rule.get("matches").items().filter_map(|at| Some((at, path(at)?))).collect();
    if !rule.get("matches").is_filled() {
        paths.push((rule, Path::root()));
    }
    paths.retain(|_| !backends.is_empty());
    paths.into_iter().map(|(at, path)| Route { at, path, replacement, backends: backends.clone() }).collect()
}

fn path(at: Field) -> Option<Path> {
    if ["headers", "queryParams", "method"].into_iter().any(|key| at.get(key).is_filled()) {
        at.reject(
            Rule::Unsupported,
            Severity::Error,
            "a route matches by path only, so this match is left out",
            "tell the requests apart in the app",
        );
        return None;
    }
    let text = at.get("path.value").word().unwrap_or("/").to_owned();
    Some(match at.get("path.type").choice(&["Exact", "PathPrefix", "RegularExpression"]) {
        Some("Exact") => Path::Exact(text),
        Some("RegularExpression") => Path::Regex(text),
        _ => Path::Prefix(text),
    })
}

/// With their weights as percentages, the largest first.
fn backends<'a>(rule: Field<'a>, object: Object<'a>, cluster: &Cluster<'a, '_>) -> Vec<Backend> {
    let read = |at: Field<'a>| {
        at.no_effect("group");
        at.leave_out(&[Unsupported::error("kind=Service", "a route leads to a workload only", "serve it from one")]);
        let (weight, namespace) =
            (at.get("weight").number().unwrap_or(1), at.get("namespace").word().unwrap_or(object.namespace));
        Some(Backend { weight, ..cluster.backend(at, (namespace, at.required("name")?), at.get("port"))? })
    };
    let mut backends: Vec<Backend> =
        rule.get("backendRefs").items().filter_map(read).filter(|backend| backend.weight > 0).collect();
    backends.sort_by_key(|backend| std::cmp::Reverse(backend.weight));
    let total: u64 = backends.iter().map(|backend| u64::from(backend.weight)).sum();
    for backend in &mut backends {
        backend.weight = (u64::from(backend.weight) * 100 / total) as u32;
    }
    backends
}
