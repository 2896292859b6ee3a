//! What Ingresses and HTTPRoutes share: their backends and their hosts.

use super::{Cluster, Key};
use crate::app::{Backend, Exposure, Port, Protocol, Route, Site};
use crate::report::Rule;
use crate::source::Field;

/// Nobody can own a name under these.
const PRIVATE_ENDINGS: [&str; 6] = [".internal", ".local", ".localhost", ".lan", ".test", ".home.arpa"];

impl<'a> Cluster<'a, '_> {
    pub(super) fn backend(&self, at: Field<'a>, service: Key<'a>, port: Field<'a>) -> Option<Backend> {
        port.text();
        let found = self.services.get(&service).and_then(|service| Some((service.workload, service.target(port)?)));
        if found.is_none() {
            let message = format!(
                "the input has no workload behind this port of the Service {}, so the route is left out",
                service.1
            );
            at.error(Rule::MissingObject, message, "add the Service and its workload");
        }
        found.map(|(workload, port)| Backend { workload, port, weight: 100 })
    }

    /// Opens the route's workloads to `ranges`, and serves it at the host. With no host, only their own URLs do.
    pub(super) fn publish(&mut self, host: Option<Field<'a>>, route: Route<'a>, ranges: &[&'a str]) {
        let name = host.and_then(Field::word).unwrap_or_default().to_ascii_lowercase();
        if let Some(at) = host.filter(|_| {
            !name.is_empty() && !name.contains('.') || PRIVATE_ENDINGS.iter().any(|ending| name.ends_with(ending))
        }) {
            let message =
                format!("{name} is no name on the internet, so its routes are left out, and nothing is made public");
            return at.warn(Rule::NotPublic, message, "use a domain that you own");
        }
        for &Backend { workload, port, .. } in &route.backends {
            let workload = &mut self.app.workloads[workload];
            workload.listen(Port { at: route.at, number: port, protocol: Protocol::Http });
            workload.exposures.push(Exposure { at: route.at, port, ranges: ranges.to_vec(), is_routed: true });
        }
        match host.filter(|_| !name.is_empty()) {
            Some(at) => {
                let (name, takes_subdomains) =
                    name.strip_prefix("*.").map_or((name.as_str(), false), |rest| (rest, true));
                let site =
                    self.app.sites.entry(name.to_owned()).or_insert(Site { at, takes_subdomains, routes: Vec::new() });
                if site.takes_subdomains != takes_subdomains {
                    let message =
                        format!("{name} and its subdomains become one domain, so each gets the other's routes too");
                    at.warn(Rule::Adjusted, message, "tell the routes apart with `hostPrefix`");
                }
                site.takes_subdomains |= takes_subdomains;
                site.routes.push(route);
            }
            None if route.path.is_root() && route.backends.len() == 1 => {}
            None => {
                let message =
                    "a route needs a domain, and this has no host, so its workload answers only at its own URL";
                route.at.error(Rule::Unsupported, message, "give it a host that you own");
            }
        }
    }
}
