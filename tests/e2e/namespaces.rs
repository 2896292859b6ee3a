//! A Namespace in the input gives its objects an org and a GVC, as it would in a cluster.

use aileron_tests::argocd::documents;
use aileron_tests::{World, binary, run};

fn namespace(name: &str, org: &str, gvc: &str) -> String {
    let annotations = format!("{{aileron.cpln.io/org: {org}, aileron.cpln.io/gvc: {gvc}}}");
    format!("---\n{{apiVersion: v1, kind: Namespace, metadata: {{name: {name}, annotations: {annotations}}}}}\n")
}

fn object(kind: &str, metadata: &str, rest: &str) -> String {
    format!("---\n{{apiVersion: cpln.io/v1, kind: {kind}, metadata: {{name: {metadata}}}, {rest}}}\n")
}

/// `ORG/GVC` of each custom resource.
#[track_caller]
fn places(world: &World, arguments: &str, input: &str) -> Vec<String> {
    let objects = documents(&world.aileron(&format!("render --to=crd {arguments}"), input).exits(0).stdout);
    objects.iter().map(|object| format!("{}/{}", object["org"], object["gvc"]).replace('"', "")).collect()
}

#[test]
fn it_comes_after_the_object_and_the_flags_and_before_all_else() {
    let world = World::default();
    world.write("ns.yaml", namespace("shop", "acme", "web") + &namespace("half", "''", "web"));
    let identity = object("identity", "a, namespace: shop", "");
    for (flags, input, expected) in [
        ("", identity.clone(), &["acme/web"][..]),
        ("--org=flag", identity.clone(), &["flag/web"]),
        ("--gvc=flag", identity.clone(), &["acme/flag"]),
        ("", object("identity", "a, namespace: shop", "org: own, gvc: own"), &["own/own"]),
        ("", identity.clone() + "---\n{kind: gvc, name: sole}", &["acme/web", "o/null"]),
        ("", identity + "---\n{kind: identity, name: b}", &["acme/web", "o/g"]),
        ("", object("identity", "a", ""), &["o/g"]),
        ("-n shop", object("identity", "a", ""), &["acme/web"]),
        ("-n shop", object("identity", "a, namespace: other", ""), &["o/g"]),
        ("-n half", object("identity", "a", ""), &["o/web"]),
        ("-n shop", object("org", "other", ""), &["other/null"]),
        ("-n shop", "{kind: identity, name: a}".to_owned(), &["o/g"]),
    ] {
        assert_eq!(places(&world, &format!("- ns.yaml {flags}"), &input), expected, "{flags} {input}");
    }
    let secret = "{apiVersion: v1, kind: Secret, stringData: {a: b},
        metadata: {name: s, labels: {app.kubernetes.io/managed-by: cpln-operator}}}";
    world.aileron("render --to=crd -n shop - ns.yaml", secret).exits(0).says("cpln.io/org: acme");

    world.write("chart/Chart.yaml", "{name: c, version: 1.0.0}");
    world.write("chart/templates/a.yaml", namespace("shop", "acme", "web") + &object("identity", "a", ""));
    assert_eq!(places(&world, "chart -n shop", ""), ["acme/web"]);
    assert_eq!(places(&world, "chart -n shop --gvc=flag", ""), ["acme/flag"]);
}

#[test]
fn every_command_reads_it_and_none_says_that_it_is_skipped() {
    let world = World::default();
    world.write("a.yaml", object("identity", "web, namespace: shop", "") + &namespace("shop", "o", "g"));
    let bare = |words: &str| {
        run(world.command(binary("aileron")).env_remove("CPLN_ORG").env_remove("CPLN_GVC").args(words.split(' ')), "")
    };
    for (command, exists) in
        [("lint", false), ("render", false), ("graph", false), ("plan", false), ("apply", true), ("delete", false)]
    {
        let ran = bare(&format!("{command} a.yaml")).exits(0);
        assert!(!ran.stderr.contains("Namespace"), "{ran:?}");
        assert_eq!(world.stored("gvc/g/identity/web").is_object(), exists, "{command}");
    }
    world.aileron("lint -", &namespace("shop", "o", "g")).exits(0);
    world.aileron("lint -", "{apiVersion: v1, kind: Namespace, metadata: {name: n}}").exits(0).says("Namespace n");
}

#[test]
fn one_that_is_unclear_is_an_error() {
    let world = World::default();
    let identity = object("identity", "a, namespace: shop", "");
    world.write("a.yaml", namespace("shop", "o", "g") + &identity);
    world.aileron("render a.yaml -", &namespace("shop", "o", "g")).exits(0);
    for other in [namespace("shop", "o", "other"), "\n{apiVersion: v1, kind: Namespace, metadata: {name: shop}}".into()]
    {
        world.aileron("render a.yaml -", &other).exits(2).says("<stdin>:2:1").says("from that at a.yaml:2;");
        world.aileron("lint a.yaml -", &other).exits(1).says("from that at a.yaml:2;");
    }
    for (gvc, words) in [
        ("[a]", "`aileron.cpln.io/gvc` must be text"),
        ("../a", "cannot be used"),
        ("'ENC[AES256_GCM,data:c2VjcmV0,iv:aXY+/w==,tag:dGFn,type:str]'", "crypt"),
    ] {
        world.aileron("render -", &(namespace("shop", "o", gvc) + &identity)).exits(2).says(words);
    }
}
