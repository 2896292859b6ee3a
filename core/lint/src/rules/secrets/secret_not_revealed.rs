use std::collections::HashSet;

use aileron_model::link::ResourceId;

use crate::prelude::*;
use crate::set::may_be_same;

const REVEALING: [&str; 3] = ["reveal", "edit", "manage"];

pub static RULE: Rule = Rule {
    name: "secret-not-revealed",
    level: Level::Warning,
    kinds: &["workload"],
    summary: "No policy lets a workload's identity reveal a secret that the workload reads.",
    reason: "The deployment waits until one does. `edit` and `manage` imply `reveal`; `view` and `use` do not. A \
             secret in the GVC's `env` counts where a container inherits it. A policy with a `targetQuery` is taken to \
             cover the secret, and an identity that is not among the manifests to have its policy elsewhere.",
    example: Example {
        wrong: "
kind: identity
name: api
gvc: prod
---
kind: policy
name: api
targetKind: secret
targetLinks: [//secret/api]
bindings: [{permissions: [view], principalLinks: [//gvc/prod/identity/api]}]
---
kind: workload
name: api
gvc: prod
spec:
  type: standard
  identityLink: //identity/api
  containers:
    - {name: api, image: 'api:1', env: [{name: KEY, value: 'cpln://secret/api.payload'}]}
",
        change: ("[view]", "[reveal]"),
    },
    check: Check::Set(check),
};

fn check(workload: &Manifest, set: &Set, report: &mut Report) {
    let link = workload.get("spec.identityLink");
    let mut own = super::secrets_read(workload).map(|read| (read.at, &read.target));
    let mut inherited = inherited_secrets(workload, set).into_iter();
    if !link.is_filled() {
        if let (None, Some((at, secret))) = (own.next(), inherited.next()) {
            let message = format!("the workload inherits {secret} from its GVC, but has no identity to read it with");
            report.add(at, message, "set `spec.identityLink`, and give that identity `reveal` on the secret");
        }
        return;
    }
    let Some(identity) = set.target(workload, link, "identity") else { return };
    let mut seen = HashSet::new();
    for (at, secret) in own.chain(inherited).filter(|(_, secret)| seen.insert(*secret)) {
        if let Some((message, help)) = missing_link(identity.id, secret, set) {
            report.add(at, message, help);
        }
    }
}

/// The secrets in the GVC's variables that a container takes over, each with that container's `inheritEnv`.
fn inherited_secrets<'s, 'a>(workload: &Manifest<'a>, set: &Set<'s, '_>) -> Vec<(Cursor<'a>, &'s ResourceId)> {
    let Some(gvc) = set.gvc_of(workload.id) else { return Vec::new() };
    let mut secrets = Vec::new();
    for container in workload.containers().filter(|container| container.get("inheritEnv").is_true()) {
        let own: HashSet<_> = container.get("env").items().map(|variable| variable.get("name").text()).collect();
        for variable in gvc.variables().filter(|variable| !own.contains(&variable.get("name").text())) {
            if let Some(uri) = super::secret_uris(gvc).find(|uri| uri.at.is_same(variable.get("value"))) {
                secrets.push((container.get("inheritEnv"), &uri.target));
            }
        }
    }
    secrets
}

/// What is wrong with the policy that comes closest, and how to mend it. `None` if one reveals the secret.
fn missing_link(identity: &ResourceId, secret: &ResourceId, set: &Set) -> Option<(String, String)> {
    let names = |policy: &Manifest, links: Cursor, id| {
        links.items().any(|link| policy.resolve(link).is_some_and(|linked| may_be_same(&linked, id)))
    };
    let covers = |policy: &Manifest| {
        policy.get("target").is("all")
            || policy.get("targetQuery").exists()
            || names(policy, policy.get("targetLinks"), secret)
    };
    let binds = |policy: &Manifest, binding: Cursor| names(policy, binding.get("principalLinks"), identity);
    let reveals = |policy: &Manifest| {
        let mut ours = policy.get("bindings").items().filter(|binding| binds(policy, *binding));
        ours.any(|binding| binding.get("permissions").items().any(|permission| permission.is_one_of(&REVEALING)))
    };
    let policies_of = |id| set.secret_policies(id);
    // Many workloads may share an identity, or a secret, so the shorter of the two lists decides how long this takes.
    let covering = || {
        let interleaved = policies_of(identity).zip(policies_of(secret)).flat_map(|(one, other)| [one, other]);
        interleaved.chain(set.broad_policies(identity)).filter(|policy| covers(policy))
    };
    if covering().any(reveals) {
        return None;
    }
    let principal = format!("//gvc/{}/identity/{}", identity.stated_gvc().unwrap_or("GVC"), identity.name);
    let is_bound = |policy: &&Manifest| policy.get("bindings").items().any(|binding| binds(policy, binding));
    Some(if let Some(policy) = covering().find(is_bound) {
        (
            format!("{} does not give {identity} `reveal` on {secret}", policy.id),
            "add `reveal` to its binding".to_owned(),
        )
    } else if let Some(policy) = policies_of(identity).find(|policy| reveals(policy)) {
        let help = format!("add `//secret/{}` to its `targetLinks`", secret.name);
        (format!("{} lets {identity} reveal secrets, but not {secret}", policy.id), help)
    } else if let Some(policy) = policies_of(secret).next() {
        (format!("{} covers {secret}, but not for {identity}", policy.id), format!("give `{principal}` `reveal` in it"))
    } else {
        let help = format!("add a policy with `targetKind: secret` that gives `{principal}` `reveal` on it");
        (format!("no policy lets {identity} reveal {secret}"), help)
    })
}
