use aileron_manifest::order::{Direction, ReadyQueue, needs, prerequisites};

use crate::resources;

/// Each resource that waits, as `name<prerequisite,prerequisite`.
fn waits(text: &str, direction: Direction) -> Vec<String> {
    let resources = resources(text);
    let name = |index: usize| resources[index].id.name.as_str();
    let mut lines = Vec::new();
    let order = prerequisites(&resources, direction);
    for index in 0..resources.len() {
        let in_joins = order.joins_before(index).flat_map(|join| order.joins()[join].clone());
        let before: Vec<usize> = order.resources_before(index).chain(in_joins).collect();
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

/// Apps of one identity. Every third policy also targets a workload, which makes a cycle.
fn apps(count: usize) -> String {
    let app = |n: usize| {
        let target = if n.is_multiple_of(3) { "//gvc/g/workload/w0" } else { "//secret/s" };
        format!(
            "- {{kind: workload, name: w{n}, spec: {{identityLink: //identity/i}}}}
- {{kind: policy, name: p{n}, targetLinks: [{target}], bindings: [{{principalLinks: [//gvc/g/identity/i]}}]}}\n"
        )
    };
    (0..count).map(app).collect()
}

#[test]
fn workloads_that_share_an_identity_wait_for_all_its_policies_through_linear_edges() {
    for count in [2, 8, 9, 200] {
        let resources = resources(&apps(count));
        let edges = needs(&resources).pairs().count();
        assert!(edges <= 9 * count, "{edges} edges for {count} apps");
        for (direction, first_kind) in [(Direction::Write, "policy"), (Direction::Delete, "workload")] {
            let order = prerequisites(&resources, direction);
            let done = ReadyQueue::new(&order, |_| 0).into_order();
            assert_eq!(done.len(), 2 * count);
            assert!(done[..count].iter().all(|index| resources[*index].id.kind.name == first_kind));
            let (last, mut search) = (done[count - 1], order.search());
            assert!(done[count..].iter().all(|index| search.find(*index, |earlier| earlier == last) == Some(last)));
        }
    }
}

#[test]
fn a_part_of_an_order_waits_only_within_itself() {
    let order = prerequisites(&resources(&apps(20)), Direction::Write);
    assert_eq!(ReadyQueue::new(&order.among(&[0, 2, 5]), |_| 0).into_order(), [2, 0, 1]);
    assert_eq!(ReadyQueue::new(&order.among(&[0, 2]), |_| 0).into_order(), [0, 1]);
}
