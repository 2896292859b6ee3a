use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{check, job, lint, marked};

const CANARY: &str = "Zq7x";

/// Each has a mistake on the line of a secret, or in the secret itself.
const LEAKY: [&str; 22] = [
    "{kind: secret, name: Bad, type: opaque, data: {payload: Zq7x!, encoding: base64}, colour: Zq7x}",
    "kind: secret\nname: s\ntype: opaque\ndata:\n  payload: Zq7x\n  encoding: Zq7x\n",
    "kind: secret\nname: s\ntype: opaque\ndata: Zq7x\n",
    "kind: secret\nname: s\ntype: opaque\ndta: {payload: Zq7x}\n",
    "kind: secret\nname: s\ntype: docker\ndata: |\n  {\"Zq7x\": 1}\n",
    "kind: secret\nname: s\ntype: aws\ndata: {accessKey: Zq7x, secretKey: Zq7x, roleArn: Zq7x}\n",
    "kind: secret\nname: s\ntype: dictionary\ndata:\n  a: [Zq7x]\n  Zq7x Zq7x: b\n",
    "kind: secret\nname: s\ntype: userpass\ndata: {username: u, password: ab,Zq7x}\n",
    "kind: secret\nname: s\ntype: opaque\ndata:\n  payload: Zq7x: Zq7x\n",
    "kind: secret\nname: s\ntype: opaque\ndata:\n  payload: 'Zq7x\n---\nkind: agent\nname: a\n",
    "[{kind: secret, name: s, type: opaque, data: {payload: Zq7x}}, {kind: agent, name: A}, {apiVersion: v1, kind: Secret, data: {a: Zq7x}}]",
    "{apiVersion: v1, kind: Secret, metadata: {name: B, labels: {app.kubernetes.io/managed-by: cpln-operator}, annotations: {cpln.io/org: o, last: Zq7x}}, type: tls, stringData: {cert: Zq7x}}",
    "{kind: gvc, name: G, spec: {env: [{name: CPLN_PASSWORD, value: Zq7x}, {name: 1B, valeu: Zq7x}, {value: 'a://u:Zq7x@h'}]}}",
    "{kind: workload, name: w, spec: {containers: [{name: C, args: [--password, Zq7x], cpu: 1m}]}}",
    "kind: gvc\nname: g\nspec:\n  env:\n  - PASSWORD=Zq7x\n  - Zq7x\n  - name: PASSWORD=Zq7x\n  - {PASSWORD=Zq7x: 1}",
    "kind: gvc\nname: g\nspec:\n  env: Zq7x",
    "kind: gvc\nname: g\nspec:\n  env:\n  - name: A\n    valu: Zq7x: x",
    "kind: workload\nname: w\nspec:\n  containers:\n  - args:\n    - a\n    - \"u:Zq7x\" x",
    "{kind: gvc, name: g, spec: {pullSecretLinks: ['https://u:Zq7x@h']}}",
    "{kind: workload, name: w, spec: {containers: [{volumes: [{uri: 'postgres://u:Zq7x@h/x'}]}]}}",
    "{kind: workload, name: w, spec: {firewallConfig: {external: {outboundAllowHostname: ['https://u:Zq7x@h']}}}}",
    "{kind: secret, name: s, type: dictionary, data: {a: b,Zq7x, c: d,Zq7x}}",
];

fn everything_said(text: &str) -> String {
    let checked = check(job(text, "security=warning")).unwrap();
    format!("{:?} {:?}", checked.findings, checked.problems)
}

#[test]
fn no_finding_shows_a_secret() {
    for text in LEAKY {
        let said = everything_said(text);
        assert!(said.contains("Finding") && !said.contains(CANARY), "{text}\n{said}");
    }
}

#[test]
fn a_snippet_stops_short_of_its_secret_neighbours() {
    let text = "{kind: gvc, name: g, spec: {env: [{name: A, value: one}, {name: CPLN_B, value: two}]}}";
    assert_eq!(marked(&lint(text).findings[0]), "… }, {name: «CPLN_B», value: …");
}

#[test]
fn a_broken_line_is_shown_where_nothing_looks_secret() {
    assert_eq!(marked(&lint("kind: agent\nname: a: b\n").findings[0]), "name: a«:» b");
}

proptest! {
    #![proptest_config(Config { cases: crate::cases(3000), rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    /// One slip of the hand.
    #[test]
    fn a_slip_near_a_secret_neither_crashes_nor_shows_it(
        example in 0..6usize,
        at in any::<prop::sample::Index>(),
        slip in prop::sample::select(vec!["", " ", "\n", "\t", "'", "\"", "[", "]", "{", "}", "&", "*", "é", "\r", "- ", "#"]),
    ) {
        let mut text = LEAKY[example].to_owned();
        let at = at.index(text.len());
        text.replace_range(at..at + usize::from(slip.is_empty()), slip);
        let said = everything_said(&text);
        prop_assert!(!said.contains(CANARY), "{text}\n{said}");
    }
}
