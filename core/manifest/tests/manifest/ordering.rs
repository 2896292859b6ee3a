use aileron_manifest::order::{Direction, prerequisites};

use crate::resources;

/// Each resource that waits, as `name<prerequisite,prerequisite`.
fn waits(text: &str, direction: Direction) -> Vec<String> {
    let resources = resources(text);
    let name = |index: usize| resources[index].id.name.as_str();
    let mut lines = Vec::new();
    for (index, before) in prerequisites(&resources, direction).into_iter().enumerate() {
        if !before.is_empty() {
            lines.push(format!("{}<{}", name(index), before.into_iter().map(name).collect::<Vec<_>>().join(",")));
        }
    }
    lines
}

const APP: &str = "
- kind: workload
  name: w
  spec:
    identityLink: //identity/i
    containers: [{env: [{value: 'cpln://secret/s.key'}], volumes: [{uri: 'cpln://volumeset/v'}]}]
- {kind: policy, name: p, targetLinks: [//secret/s], bindings: [{principalLinks: [//gvc/g/identity/i]}]}
- {kind: identity, name: i}
- {kind: volumeset, name: v}
- {kind: secret, name: s}
- {kind: gvc, name: g}";

#[test]
fn a_workload_waits_for_all_that_it_needs_to_start() {
    assert_eq!(waits(APP, Direction::Write), ["w<p,i,v,s,g", "p<i,s", "i<g", "v<g"]);
}

#[test]
fn deleting_runs_the_other_way() {
    assert_eq!(waits(APP, Direction::Delete), ["p<w", "i<w,p", "v<w", "s<w,p", "g<w,i,v"]);
}

#[test]
fn an_ip_set_is_written_after_its_workload_and_deleted_after_it_too() {
    let cycle = "- {kind: ipset, name: ips, spec: {link: //gvc/g/workload/w}}
- {kind: workload, name: w, spec: {loadBalancer: {direct: {ipSet: //ipset/ips}}}}";
    assert_eq!(waits(cycle, Direction::Write), ["ips<w"]);
    assert_eq!(waits(cycle, Direction::Delete), ["ips<w"]);
}

#[test]
fn a_gvc_that_names_its_own_workload_still_comes_first_and_goes_last() {
    let cycle = "[{kind: workload, name: w}, {kind: gvc, name: g, spec: {aliasWorkloadLink: //gvc/g/workload/w}}]";
    assert_eq!(waits(cycle, Direction::Write), ["w<g"]);
    assert_eq!(waits(cycle, Direction::Delete), ["g<w"]);
}

#[test]
fn references_decide_where_the_order_of_kinds_would_not() {
    let text = "- {kind: policy, name: p, targetLinks: [//gvc/g/workload/w]}
- {kind: domain, name: a.example.com}
- {kind: domain, name: example.com}
- {kind: agent, name: other, aNewLink: //domain/example.com}
- {kind: workload, name: w, spec: {firewallConfig: {internal: {inboundAllowWorkload: [//gvc/g/workload/client]}}}}
- {kind: workload, name: client}";
    assert_eq!(waits(text, Direction::Write), ["p<w", "a.example.com<example.com", "other<example.com"]);
}
