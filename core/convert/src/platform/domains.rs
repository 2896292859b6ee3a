//! Sites as domains.

use std::cmp::Reverse;

use foldhash::HashSet;
use serde_json::{Value, json};

use super::Manifest;
use super::container::set;
use super::names::Names;
use crate::app::{App, Backend, Path, Route};
use crate::report::Rule;

pub fn write<'a>(app: &App<'a>, names: &Names) -> Vec<Manifest<'a>> {
    let exposures = app
        .workloads
        .iter()
        .zip(0..)
        .flat_map(|(workload, index)| workload.exposures.iter().map(move |exposure| (index, exposure)));
    let open: HashSet<(usize, u16)> =
        exposures.filter(|(_, exposure)| exposure.is_routed).map(|(index, exposure)| (index, exposure.port)).collect();
    let mut manifests = Vec::new();
    for (host, site) in &app.sites {
        // Why a port is closed is reported already.
        let is_open =
            |route: &&Route| route.backends.iter().all(|backend| open.contains(&(backend.workload, backend.port)));
        let (mut routes, mut seen): (Vec<&Route>, _) =
            (site.routes.iter().filter(is_open).collect(), HashSet::default());
        routes.retain(|route| {
            let is_first = seen.insert(&route.path);
            if !is_first {
                route.at.warn(
                    Rule::Skipped,
                    format!("{host} has a route for this path already, so this one is left out"),
                    "remove one",
                );
            }
            is_first
        });
        // The platform takes the first route that matches, and Kubernetes the most exact.
        routes.sort_by_key(|route| match &route.path {
            Path::Exact(_) => (0, Reverse(0)),
            Path::Regex(text) => (1, Reverse(text.len())),
            Path::Prefix(text) => (2, Reverse(text.len())),
        });
        if routes.is_empty() {
            continue;
        }
        let mut spec =
            json!({"dnsMode": "cname", "certChallengeType": if site.takes_subdomains { "dns01" } else { "http01" }});
        if site.takes_subdomains {
            spec["acceptAllSubdomains"] = true.into();
            let message = format!("the wildcard becomes the domain {host}, which takes its own name and all below it");
            site.at.warn(Rule::Adjusted, message, "give the GVC a dedicated load balancer");
        }
        let routes: Value = routes.into_iter().map(|route| write_route(route, names)).collect();
        spec["ports"] = json!([{"number": 443, "protocol": "http2", "routes": routes}]);
        site.at.warn(
            Rule::Public,
            format!("{host} is served over HTTPS once its DNS leads to the platform"),
            "prove that you own it, and set its CNAME",
        );
        manifests.push(Manifest::new("domain", host, json!({"spec": spec}), site.at));
    }
    manifests
}

fn write_route(route: &Route, names: &Names) -> Value {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_~/".contains(c);
    let escaped = |text: &str| {
        String::from_iter(
            text.chars()
                .flat_map(|c| (c.is_ascii_punctuation() && !is_plain(c)).then_some('\\').into_iter().chain([c])),
        )
    };
    let mut written = match &route.path {
        Path::Prefix(text) if text.chars().all(|c| is_plain(c) || c == '.') => json!({"prefix": text}),
        Path::Prefix(text) => json!({"regex": format!("^{}.*$", escaped(text))}),
        Path::Exact(text) => json!({"regex": format!("^{}$", escaped(text))}),
        Path::Regex(text) => json!({"regex": text}),
    };
    set(&mut written, "replacePrefix", json!(route.replacement));
    if let Some((Backend { workload, port, .. }, others)) = route.backends.split_first() {
        (written["workloadLink"], written["port"]) = (names.link(*workload).into(), (*port).into());
        let canary = |Backend { workload, port, weight }: &Backend| {
            let link = names.link(*workload);
            json!({"workloadLink": link, "port": port, "weight": weight})
        };
        set(&mut written, "canaries", others.iter().map(canary).collect());
    }
    written
}
