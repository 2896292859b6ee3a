//! Registries as Helm uses them: its logins, TLS with client certificates, tokens, and lists in pages.

use std::os::unix::fs::PermissionsExt;

use aileron_tests::{Ran, Registry, World, binary, run};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::servers::{Asked, Reply, Server, tls, with_header, write_certificates};
use super::sources::{depends_on, packaged};
use super::template;

const LOGIN: &str = "-u pusher -p canary-password";
const TLS: &str = "--ca-file ca.crt --cert-file client.crt --key-file client.key";

/// Whatever comes of it, no password is shown.
fn aileron(world: &World, words: &str, variables: &[(&str, &str)]) -> Ran {
    let ran = run(world.command(binary("aileron")).args(words.split_whitespace()).envs(variables.to_vec()), "");
    assert!(!format!("{ran:?}").contains("canary"), "{ran:?}");
    ran
}

#[test]
fn helms_login_is_found_wherever_helm_keeps_it_and_dockers_after_it() {
    let (Some((world, helm)), Some(registry)) = (packaged(), Registry::start()) else { return };
    let address = &registry.address;
    let pull = |flags: &str, variables: &[(&str, &str)]| {
        aileron(&world, &format!("template oci://{address}/db --dependency-update {flags}"), variables)
    };
    pull("", &[]).exits(2).says("helm registry login");
    helm(
        &world,
        &format!("registry login {address} {LOGIN} --plain-http --registry-config .config/helm/registry/config.json"),
    );
    helm(&world, &format!("push repo/db-1.2.0.tgz oci://{address} --plain-http"));
    let wrong = json!({"auths": {address: {"username": "pusher", "password": "canary"}}}).to_string();
    world.write(".docker/config.json", &wrong);
    pull("", &[]).exits(0).says("version: 1.2.0");
    aileron(&world, "catalog list", &[("AILERON_CATALOG", &format!("oci://{address}"))]).exits(0).says("1.2.0");

    std::fs::rename(world.folder().join(".config"), world.folder().join("x")).unwrap();
    pull("", &[]).exits(2).says("refused access");
    for variable in [
        ("XDG_CONFIG_HOME", "x"),
        ("HELM_CONFIG_HOME", "x/helm"),
        ("HELM_REGISTRY_CONFIG", "x/helm/registry/config.json"),
    ] {
        pull("", &[variable]).exits(0);
    }
    pull("--registry-config x/helm/registry/config.json", &[("HELM_REGISTRY_CONFIG", "absent")]).exits(0);
    pull("--username pusher", &[("AILERON_REPO_PASSWORD", "canary-password")]).exits(0);
    pull("--username pusher --password canary", &[("HELM_CONFIG_HOME", "x/helm")]).exits(2).says("refused the login");

    world.write("helper.json", json!({"credHelpers": {address: "mine"}}).to_string());
    pull("--registry-config helper.json", &[]).exits(2).says("helper.json: its credential helper cannot be run");
    let helper = "#!/bin/sh\nread -r _\necho '{\"Username\": \"pusher\", \"Secret\": \"canary-password\"}'\n";
    world.write("bin/docker-credential-mine", helper);
    std::fs::set_permissions(world.folder().join("bin/docker-credential-mine"), PermissionsExt::from_mode(0o755))
        .unwrap();
    pull("--registry-config helper.json", &[("PATH", "bin")]).exits(0);

    registry.log_in(&world);
    world.write("other.json", wrong.replace(address, "other.example"));
    pull("--registry-config other.json", &[]).exits(0);
    world.write("broken.json", "{canary");
    pull("--registry-config broken.json", &[]).exits(2).says("broken.json: it is not a file of logins");
}

#[test]
fn a_registry_with_its_own_authority_is_shown_the_client_certificate() {
    let Some((world, helm)) = packaged() else { return };
    write_certificates(&world);
    let [certificate, key, ca] = ["server.crt", "server.key", "ca.crt"].map(|name| world.folder().join(name));
    let tls = json!({"certificate": certificate, "key": key, "clientcas": [ca]});
    let Some(registry) = Registry::with_tls(tls) else { return };
    let address = format!("oci://{}/charts", registry.address);
    helm(&world, &format!("registry login {} {LOGIN} {TLS}", registry.address));
    for version in ["1.2.0", "2.0.0-rc.1"] {
        helm(&world, &format!("push repo/db-{version}.tgz {address} {TLS}"));
    }
    let pull = |flags: &str| aileron(&world, &format!("template {address}/db {flags}"), &[]);
    pull(TLS).exits(0).says("version: 1.2.0");
    pull(&format!("{TLS} --devel")).exits(0).says("version: 2.0.0-rc.1");
    pull(&TLS.replace("--ca-file ca.crt", "--insecure-skip-tls-verify")).exits(0);
    for (from, to, cause) in [
        ("--ca-file ca.crt", "", "certificate"),
        ("ca.crt", "own.crt", "UnknownIssuer"),
        ("--cert-file client.crt --key-file client.key", "", &registry.address),
        ("ca.crt", "absent.crt", "absent.crt: No such file"),
        ("ca.crt", "client.key", "client.key: it has no certificate in PEM"),
        ("client.key", "client.crt", "client.crt: it has no unencrypted key in PEM"),
        ("client.key", "server.key", "server.key: it is not the key of client.crt"),
        ("--ca-file", "--plain-http --ca-file", "400"),
    ] {
        pull(&TLS.replace(from, to)).exits(2).says(cause);
    }
    depends_on(&world, &address, "^1");
    aileron(&world, &format!("template app {TLS}"), &[]).exits(0).says("version: 1.2.0");
}

/// What a registry answers for the manifest and blobs of the world's `db` at 1.10.0+b1.
fn content(world: &World) -> impl Fn(&Asked) -> Reply + Send + use<> {
    const MANIFEST: &str = "application/vnd.oci.image.manifest.v1+json";
    let digest = |bytes: &[u8]| format!("sha256:{:x}", Sha256::digest(bytes));
    let archive = std::fs::read(world.folder().join("repo/db-1.10.0+b1.tgz")).unwrap();
    let config = json!({"apiVersion": "v2", "name": "db", "version": "1.10.0+b1"}).to_string().into_bytes();
    let part = |kind: &str, bytes: &[u8]| {
        let media_type = format!("application/vnd.cncf.helm.{kind}");
        json!({"mediaType": media_type, "digest": digest(bytes), "size": bytes.len()})
    };
    let manifest = json!({"schemaVersion": 2, "mediaType": MANIFEST, "config": part("config.v1+json", &config),
        "layers": [part("chart.content.v1.tar+gzip", &archive)]});
    let parts = [manifest.to_string().into_bytes(), config, archive];
    move |asked| {
        let by_tag = Some(&parts[0]).filter(|_| asked.path.ends_with("/manifests/1.10.0_b1"));
        match by_tag.or(parts.iter().find(|bytes| asked.path.ends_with(&digest(bytes)))) {
            Some(bytes) => (
                200,
                format!("content-type: {MANIFEST}\r\ndocker-content-digest: {}\r\n", digest(bytes)),
                bytes.clone(),
            ),
            None => (404, String::new(), Vec::new()),
        }
    }
}

fn page(key: &str, items: &[&str], next: Option<&str>) -> Reply {
    let link = next.map_or(String::new(), |next| format!("link: <{next}>; rel=\"next\"\r\n"));
    (200, link, json!({key: items}).to_string().into())
}

#[test]
fn lists_follow_the_link_header_with_a_token_from_the_registrys_service() {
    let Some((world, helm)) = packaged() else { return };
    let service = Server::start(None, |asked| match &*asked.authorization {
        "Basic dTpjYW5hcnk=" => (200, String::new(), br#"{"access_token": "canary-token"}"#.into()),
        _ => (401, String::new(), b"canary".into()),
    });
    let challenge = format!("www-authenticate: Bearer realm=\"{}/token\",service=\"a b\"", service.url);
    let content = content(&world);
    let registry = Server::start(None, move |asked| match &*asked.path {
        _ if asked.authorization != "Bearer canary-token" => with_header(401, &challenge),
        "/v2/db/tags/list" => page("tags", &["1.2.0"], Some("/v2/db/tags/list?t=a%3D")),
        "/v2/db/tags/list?t=a%3D" => page("tags", &[], Some("?t=b")),
        "/v2/db/tags/list?t=b" => page("tags", &["1.10.0_b1", "1.3.0"], None),
        "/v2/_catalog" => page("repositories", &["team/other"], Some("/v2/_catalog?t=a")),
        "/v2/_catalog?t=a" => page("repositories", &["db"], None),
        "/v2/endless/tags/list" => page("tags", &["1.0.0"], Some("/v2/endless/tags/list")),
        "/v2/cut/tags/list" => page("tags", &["1.0.0"], Some("/v2/cut/tags/list?t=a")),
        path if path.contains('?') => (405, String::new(), br#"{"errors": [{"message": "canary"}]}"#.into()),
        _ => content(asked),
    });
    let address = format!("oci://{}", registry.address());
    aileron(&world, &format!("template {address}/db"), &[]).exits(2).says("refused access");
    world.write(
        ".config/helm/registry/config.json",
        json!({"auths": {registry.address(): {"auth": "dTpjYW5hcnk="}}}).to_string(),
    );
    helm(&world, &format!("pull {address}/db --plain-http"));
    assert!(world.folder().join("db-1.10.0+b1.tgz").exists());

    service.take();
    aileron(&world, &format!("template {address}/db"), &[]).exits(0).says("version: 1.10.0+b1");
    assert_eq!(service.take()[0].path, "/token?service=a+b&scope=repository%3Adb%3Apull");
    let listed = aileron(&world, "catalog list", &[("AILERON_CATALOG", &address)]).exits(0).says("1.10.0+b1");
    assert_eq!(listed.stderr, "");
    aileron(&world, &format!("template {address}/endless"), &[]).exits(2).says("its list of tags does not end");
    aileron(&world, &format!("template {address}/cut"), &[]).exits(2).says("405");
}

#[test]
fn no_link_or_redirect_takes_a_credential_to_another_server() {
    let Some((world, _)) = packaged() else { return };
    write_certificates(&world);
    let plain = Server::start(None, |_| page("tags", &[], None));
    let service = Server::start(tls(&world, "server"), |_| (200, String::new(), br#"{"token": "t"}"#.into()));
    let (content, challenge) = (content(&world), format!("www-authenticate: Bearer realm=\"{}\"", service.url));
    let other = Server::start(tls(&world, "server"), move |asked| match &*asked.path {
        "/tags" => page("tags", &["1.10.0_b1"], None),
        "/challenge" => with_header(401, &challenge),
        _ => content(asked),
    });
    let (other_url, plain_url) = (other.url.clone(), plain.url.clone());
    let registry = Server::start(tls(&world, "server"), move |asked| match &*asked.path {
        _ if asked.authorization.is_empty() => with_header(401, "www-authenticate: Basic realm=\"r\""),
        "/v2/db/tags/list" => page("tags", &["1.2.0"], Some(&format!("{other_url}/tags"))),
        "/v2/linked/tags/list" => page("tags", &[], Some(&format!("{other_url}/challenge"))),
        "/v2/moved/tags/list" => with_header(307, &format!("location: {other_url}/challenge")),
        "/v2/plain/tags/list" => page("tags", &[], Some(&plain_url)),
        path => with_header(307, &format!("location: {other_url}{path}")),
    });
    let pull = |name: &str| {
        let words = format!("oci://{}/{name} {TLS} --username u --password p --pass-credentials", registry.address());
        template(&world, &Vec::from_iter(words.split(' ')))
    };
    pull("db").exits(0).says("version: 1.10.0+b1");
    pull("linked").exits(2).says("refused");
    pull("moved").exits(2).says("refused");
    pull("plain").exits(2).says("without TLS");
    assert!(registry.take().iter().all(|asked| asked.has_certificate));
    let elsewhere = other.take();
    assert!(
        elsewhere.len() == 5 && elsewhere.iter().all(|asked| !asked.has_certificate && asked.authorization.is_empty())
    );
    assert_eq!((plain.take().len(), service.take().len()), (0, 0));
}
