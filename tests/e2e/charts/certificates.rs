//! The keys and certificates that charts make: OpenSSL verifies them, and a live one is never replaced.

use std::path::Path;

use aileron_tests::{World, binary, helm_template, program, run};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::{chart, template};
use crate::NO_WRITES;

const DEPLOYS: [&str; 2] = ["apply c", "release upgrade -i shop c"];

/// The authority's key goes nowhere, as in most charts. These keys are quicker to make than the default ones.
const AUTHORITY_AND_LEAF: &str = r#"
{{- $ca := genCAWithKey "ca" 30 (genPrivateKey "ecdsa") }}
{{- $leaf := genSignedCertWithKey "db" nil (list "db.local") 30 $ca (genPrivateKey "ecdsa") }}"#;

fn write_secret(world: &World, start: &str, data: &[(&str, &str)]) {
    let entries: String = data.iter().map(|(key, value)| format!("  {key}: {{{{ {value} | quote }}}}\n")).collect();
    let text = format!("{start}\nkind: secret\nname: tls\ntype: dictionary\ndata:\n{entries}");
    chart(world, "c", "", &[("templates/tls.yaml", &text)]);
}

fn openssl(world: &World, program: &Path, arguments: &str) -> String {
    run(world.command(program).args(arguments.split(' ')), "").exits(0).stdout
}

/// Writes each key of the secret's data into a file of that name.
fn write_files(world: &World, secret: &Value) {
    for (name, text) in secret["data"].as_object().unwrap() {
        world.write(name, text.as_str().unwrap());
    }
}

/// What a certificate says, without its random numbers and its times.
fn described(world: &World, program: &Path, name: &str) -> Vec<String> {
    let text = openssl(world, program, &format!("x509 -in {name} -noout -text"));
    let is_random = |line: &str| line.trim().chars().all(|c| c.is_ascii_hexdigit() || c == ':') || line.contains("GMT");
    text.lines().filter(|line| !is_random(line)).map(str::to_owned).collect()
}

#[test]
fn certificates_verify_and_say_what_helms_say() {
    let (Some(helm), Some(ssl)) = (program("helm"), program("openssl")) else { return };
    let world = World::default();
    openssl(
        &world,
        &ssl,
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-384 -nodes \
         -subj /O=Shop/CN=root -keyout own.key -out own.crt",
    );
    let start = r#"
{{- $ca := genCA "Our CA" 365 }}{{ $names := list "a.example.com" "*.b.example.com" }}
{{- $rsa := genSignedCert "a_b" (list "10.0.0.1" "::1") $names 30 $ca }}
{{- $own := buildCustomCert (b64enc .Values.crt) (b64enc .Values.key) }}
{{- $ec := genSignedCertWithKey "" nil $names 20000 $own (genPrivateKey "ecdsa") }}
{{- $ed := genSelfSignedCertWithKey "é" nil nil 2 (genPrivateKey "ed25519") }}"#;
    let data = [
        ("ca.crt", "$ca.Cert"),
        ("ca.key", "$ca.Key"),
        ("rsa.crt", "$rsa.Cert"),
        ("rsa.key", "$rsa.Key"),
        ("ec.crt", "$ec.Cert"),
        ("ec.key", "$ec.Key"),
        ("ed.crt", "$ed.Cert"),
        ("ed.key", "$ed.Key"),
        ("again.key", "(genCAWithKey `a` 1 .Values.key).Key"),
    ];
    write_secret(&world, start, &data);
    let flags = ["c", "--set-file", "crt=own.crt", "--set-file", "key=own.key"];
    let [ours, theirs] = [template(&world, &flags), helm_template(&world, &helm, &flags)].map(|ran| {
        let secret: Value = serde_yaml::from_str(&ran.exits(0).stdout).unwrap();
        write_files(&world, &secret);
        let mut said = vec![secret["data"]["again.key"].to_string()];
        for (name, authority, days) in [("ca", "ca", 365), ("rsa", "ca", 30), ("ec", "own", 20_000), ("ed", "ed", 2)] {
            openssl(&world, &ssl, &format!("verify -check_ss_sig -CAfile {authority}.crt {name}.crt"));
            let public = openssl(&world, &ssl, &format!("pkey -in {name}.key -pubout"));
            assert_eq!(openssl(&world, &ssl, &format!("x509 -in {name}.crt -noout -pubkey")), public);
            openssl(&world, &ssl, &format!("pkey -in {name}.key -check -noout"));
            for (seconds, code) in [(days * 86_400 - 600, 0), (days * 86_400 + 600, 1)] {
                let arguments = format!("x509 -in {name}.crt -noout -checkend {seconds}");
                run(world.command(&ssl).args(arguments.split(' ')), "").exits(code);
            }
            said.extend(described(&world, &ssl, &format!("{name}.crt")));
            said.extend(secret["data"][format!("{name}.key")].as_str().unwrap().lines().next().map(str::to_owned));
        }
        said
    });
    assert_eq!(ours, theirs);
}

#[test]
fn the_largest_keys_are_sound() {
    let Some(ssl) = program("openssl") else { return };
    for (algorithm, size) in [("rsa", "4096 bit"), ("dsa", "2048 bit")] {
        let world = World::default();
        write_secret(&world, "", &[("key", &format!("genPrivateKey `{algorithm}`"))]);
        write_files(&world, &serde_yaml::from_str(&template(&world, &["c"]).exits(0).stdout).unwrap());
        assert!(openssl(&world, &ssl, "pkey -in key -check -text -noout").contains(size));
    }
}

#[test]
fn a_live_key_or_certificate_is_kept_however_it_is_written() {
    let forms = [
        ["$ca.Cert", "$leaf.Cert", "$leaf.Key"],
        ["b64enc $ca.Cert", "b64enc $leaf.Cert", "b64enc $leaf.Key"],
        ["trim $ca.Cert", "b64enc $leaf.Cert", "$leaf.Key"],
        ["$ca.Cert", "print $leaf.Cert $ca.Cert $leaf.Key", "sha256sum $leaf.Key"],
        ["toJson (dict `ca` $ca.Cert)", "toYaml (dict `tls` $leaf)", "b64enc (print $leaf.Key $leaf.Cert)"],
        ["(genCA `rsa` 1).Cert", "`fixed`", "genPrivateKey `ed25519`"],
    ];
    for (deploy, [a, b, c]) in DEPLOYS.into_iter().flat_map(|deploy| forms.map(|form| (deploy, form))) {
        let world = World::default();
        write_secret(&world, AUTHORITY_AND_LEAF, &[("a", a), ("b", b), ("c", c)]);
        world.aileron(deploy, "").exits(0);
        let first = world.stored("secret/tls")["data"].clone();
        // Another draw now comes first, and the clock would give other dates.
        let later = AUTHORITY_AND_LEAF.replace(" 30 ", " 31 ");
        write_secret(&world, &format!("{{{{ $_ := uuidv4 }}}}{later}"), &[("a", a), ("b", b), ("c", c)]);
        world.take_writes();
        world.aileron(deploy, "").exits(0);
        assert_eq!(world.take_resource_writes(), NO_WRITES, "{deploy}: {a}, {b}, {c}");

        world.aileron(&format!("{deploy} --regenerate"), "").exits(0);
        assert_ne!(world.stored("secret/tls")["data"]["c"], first["c"]);
    }
}

#[test]
fn a_pair_that_someone_put_in_its_place_is_kept() {
    let Some(ssl) = program("openssl") else { return };
    let world = World::default();
    write_secret(&world, AUTHORITY_AND_LEAF, &[("crt", "$leaf.Cert"), ("key", "b64enc $leaf.Key")]);
    world.aileron("apply c", "").exits(0);
    let both = openssl(&world, &ssl, "req -x509 -newkey ed25519 -nodes -subj /CN=db -keyout -");
    let (key, certificate) = both.split_at(both.find("-----BEGIN CERT").unwrap());
    let data = json!({"crt": certificate.repeat(2), "key": BASE64_STANDARD.encode(key)});
    world.console("PATCH", "secret/tls", json!({"data": data}));
    world.aileron("apply c", "").exits(0);
    assert_eq!(world.stored("secret/tls")["data"], data);
}

#[test]
fn what_is_new_belongs_with_what_is_live_or_nothing_is_written() {
    let Some(ssl) = program("openssl") else { return };
    let all = [("ca.crt", "$ca.Cert"), ("ca.key", "$ca.Key"), ("db.crt", "$leaf.Cert"), ("db.key", "$leaf.Key")];
    // Which are live, which are wanted next, and whether the new ones can be made to fit.
    let steps: [(&[usize], &[usize], bool); 5] = [
        (&[0, 1], &[0, 1, 2, 3], true),
        (&[3], &[0, 2, 3], true),
        (&[0], &[0, 2, 3], false),
        (&[2], &[2, 3], false),
        (&[2, 3], &[0, 2, 3], false),
    ];
    for (before, after, can_fit) in steps {
        let world = World::default();
        let apply = |chosen: &[usize]| {
            write_secret(&world, AUTHORITY_AND_LEAF, &Vec::from_iter(chosen.iter().map(|index| all[*index])));
            world.aileron("apply c", "")
        };
        apply(before).exits(0);
        let live = world.stored("secret/tls")["data"].clone();
        let ran = apply(after);
        let secret = world.stored("secret/tls");
        if !can_fit {
            assert!(ran.code != 0 && ran.stderr.contains("--regenerate"), "{before:?}: {}", ran.stderr);
            assert!(ran.stderr.contains("would not belong with the live one"), "{before:?}: {}", ran.stderr);
            assert_eq!(secret["data"], live);
            continue;
        }
        ran.exits(0);
        assert!(before.iter().all(|index| secret["data"][all[*index].0] == live[all[*index].0]));
        write_files(&world, &secret);
        openssl(&world, &ssl, "verify -CAfile ca.crt db.crt");
        assert_eq!(
            openssl(&world, &ssl, "x509 -in db.crt -noout -pubkey"),
            openssl(&world, &ssl, "pkey -in db.key -pubout")
        );
    }
}

#[test]
fn a_printed_key_follows_from_the_seed_and_is_marked() {
    let world = World::default();
    write_secret(&world, AUTHORITY_AND_LEAF, &[("crt", "$leaf.Cert"), ("key", "$leaf.Key")]);
    let [first, again, other] = ["one", "one", "two"].map(|seed| {
        let mut command = world.command(binary("aileron"));
        let ran = run(command.env("AILERON_SEED", seed.repeat(12)).args(["render", "c", "--to", "cpln"]), "");
        serde_yaml::from_str::<Value>(&ran.exits(0).stdout).unwrap()
    });
    assert_eq!(first["data"]["key"], again["data"]["key"]);
    assert_ne!(first["data"]["key"], other["data"]["key"]);

    world.aileron("apply -f -", &first.to_string()).exits(0);
    world.aileron("apply -f -", &other.to_string()).exits(0);
    assert_eq!(world.stored("secret/tls")["data"], first["data"]);
}

#[test]
fn an_authority_that_two_secrets_share_is_kept_when_it_is_printed_again_later() {
    let world = World::default();
    let secret = |name: &str, chain: &str| {
        let data = format!("data:\n  crt: {{{{ quote $leaf.Cert }}}}\n  chain: {{{{ {chain} | quote }}}}");
        format!("\n---\nkind: secret\nname: {name}\ntype: dictionary\n{data}")
    };
    let text = [AUTHORITY_AND_LEAF, &secret("a", "$ca.Cert"), &secret("b", "b64enc $ca.Cert")].concat();
    chart(&world, "c", "", &[("templates/tls.yaml", &text)]);
    let print = |seed: &str| {
        let mut command = world.command(binary("aileron"));
        run(command.env("AILERON_SEED", seed.repeat(12)).args(["render", "c", "--to", "cpln"]), "").exits(0).stdout
    };
    let first = print("one");
    world.aileron("apply -f -", &first).exits(0);
    world.take_writes();
    std::thread::sleep(std::time::Duration::from_secs(1));
    let later = print("one");
    assert_ne!(later, first);
    world.aileron("apply -f -", &later).exits(0);
    // Without this word, the certificate may be one that its owner has renewed.
    let given = later.replace(r#","redated":true"#, "").replace(r#",\"redated\":true"#, "");
    world.aileron("apply -f -", &given).exits(1).says("would replace the live one");
    world.aileron("apply -f -", &print("two")).exits(1).says("would replace the live one");
    assert_eq!(world.take_writes(), NO_WRITES);
}
