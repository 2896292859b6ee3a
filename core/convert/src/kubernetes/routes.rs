//! What Ingresses and HTTPRoutes share: their backends and their hosts.

use super::access::{self, Access};
use super::{Cluster, Key};
use crate::app::{Backend, Exposure, Port, Protocol, Route, Site};
use crate::known;
use crate::report::Rule;
use crate::source::Field;

/// On a Service, these have its Ingress check a login or an address.
const GUARDS: [&str; 2] = ["cloud.google.com/backend-config", "beta.cloud.google.com/backend-config"];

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
        let annotations = self.objects.find("Service", service)?.at.get("metadata.annotations");
        let is_guarded = GUARDS.iter().any(|key| access::report_guard(key, annotations.entry(key)));
        found.filter(|_| !is_guarded).map(|(workload, port)| Backend { workload, port, weight: 100 })
    }

    fn keep_private(&mut self, route: &Route) {
        self.private.extend(route.backends.iter().map(|backend| backend.workload));
    }

    /// Opens the route's workloads, and serves it at the host. With no host, only their own URLs do.
    pub(super) fn publish(&mut self, host: Option<Field<'a>>, route: Route<'a>, access: &Access<'a>) {
        let ranges = match access {
            Access::Public(ranges) => ranges,
            Access::Private => return self.keep_private(&route),
            Access::Guarded => return self.guarded.extend(route.backends.iter().map(|backend| backend.workload)),
        };
        let (name, host) =
            (host.and_then(Field::word).unwrap_or_default().to_ascii_lowercase(), host.filter(|host| host.is_filled()));
        if let Some(at) = host.filter(|_| known::is_private_name(&name)) {
            self.keep_private(&route);
            return at.warn(
                Rule::NotPublic,
                format!("{name} is no name on the internet, so its routes are left out"),
                "use a domain that you own",
            );
        }
        for &Backend { workload, port, .. } in &route.backends {
            self.open_at_root.extend(route.path.is_root().then_some(workload));
            let workload = &mut self.app.workloads[workload];
            workload.listen(Port { at: route.at, number: port, protocol: Protocol::Http });
            workload.exposures.push(Exposure {
                at: route.at,
                port,
                published: None,
                ranges: ranges.clone(),
                is_routed: true,
            });
        }
        match host {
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

/// A public workload serves every path, so one open route would open its guarded and its private ones too. A
/// route for `/` has opened the private ones already.
pub fn close_guarded(cluster: &mut Cluster) {
    for index in cluster.guarded.iter().chain(cluster.private.difference(&cluster.open_at_root)) {
        cluster.app.workloads[*index].exposures.retain(|exposure| {
            if exposure.is_routed {
                let message = "this route is left out, since it would open what another route guards or keeps private";
                exposure.at.error(
                    Rule::NotPublic,
                    message,
                    "guard those in the app, and remove their route from the input",
                );
            }
            !exposure.is_routed
        });
    }
}
