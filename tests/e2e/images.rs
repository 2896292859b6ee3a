//! Copying images, between real registries.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::{Duration, Instant};

use aileron_registry::{Image, RegistryError, copy_image, image_digest};
use aileron_tests::{Registry, World};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

const LOGIN: (&str, &str) = ("pusher", "canary-password");
/// The types of an index, a manifest, a configuration and a layer.
type Format = [&'static str; 4];
const OCI: Format = [
    "application/vnd.oci.image.index.v1+json",
    "application/vnd.oci.image.manifest.v1+json",
    "application/vnd.oci.image.config.v1+json",
    "application/vnd.oci.image.layer.v1.tar+gzip",
];
const DOCKER: Format = [
    "application/vnd.docker.distribution.manifest.list.v2+json",
    "application/vnd.docker.distribution.manifest.v2+json",
    "application/vnd.docker.container.image.v1+json",
    "application/vnd.docker.image.rootfs.diff.tar.gzip",
];

/// Fills the repository `app` by plain HTTP, so that the code under test has no part in it.
struct Source {
    registry: Registry,
    world: World,
}

impl Source {
    fn start() -> Option<Source> {
        Some(Source { registry: Registry::start()?, world: World::default() })
    }

    /// Gives the reply's `Location`.
    fn send(&self, method: &str, url: &str, media_type: &str, body: &[u8]) -> String {
        let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        let request = client.request(method.parse().unwrap(), url).basic_auth(LOGIN.0, Some(LOGIN.1));
        let request = request.header("content-type", media_type).body(body.to_vec());
        let reply = self.world.block_on(async { request.send().await }).unwrap().error_for_status().unwrap();
        reply.headers()["location"].to_str().unwrap().to_owned()
    }

    fn blob(&self, media_type: &str, bytes: &[u8]) -> Value {
        let upload = self.send("POST", &format!("http://{}/v2/app/blobs/uploads/", self.registry.address), "", b"");
        self.send("PUT", &format!("{upload}&digest={}", sha256(bytes)), "application/octet-stream", bytes);
        json!({"mediaType": media_type, "digest": sha256(bytes), "size": bytes.len()})
    }

    fn manifest(&self, media_type: &str, mut manifest: Value) -> Value {
        (manifest["schemaVersion"], manifest["mediaType"]) = (2.into(), media_type.into());
        // Spaced as no serialiser would, so that a copy which is not byte for byte has another digest.
        let text = format!("  {manifest:#}\n\n");
        let digest = sha256(text.as_bytes());
        let url = format!("http://{}/v2/app/manifests/{digest}", self.registry.address);
        self.send("PUT", &url, media_type, text.as_bytes());
        json!({"mediaType": media_type, "digest": digest, "size": text.len()})
    }

    fn image(&self, [_, manifest, config, layer]: Format, architecture: &str, layers: &[&[u8]]) -> Value {
        let platform = json!({"architecture": architecture, "os": "linux"});
        let layers: Vec<Value> = layers.iter().map(|bytes| self.blob(layer, bytes)).collect();
        let config = self.blob(config, platform.to_string().as_bytes());
        let mut descriptor = self.manifest(manifest, json!({"config": config, "layers": layers}));
        descriptor["platform"] = platform;
        descriptor
    }

    fn pinned(&self, descriptor: &Value) -> Image {
        at(&self.registry.address, &format!("app@{}", descriptor["digest"].as_str().unwrap()))
    }
}

/// Gives its digest.
pub fn push_image(registry: &Registry, repository: &str, tag: &str) -> String {
    let source = Source::start().unwrap();
    let image = source.image(OCI, "amd64", &[tag.as_bytes()]);
    copy_image(&source.pinned(&image), &at(&registry.address, &format!("{repository}:{tag}"))).unwrap();
    image["digest"].as_str().unwrap().to_owned()
}

fn sha256(bytes: &[u8]) -> String {
    format!("sha256:{:x}", Sha256::digest(bytes))
}

fn at(address: &str, name: &str) -> Image {
    Image { reference: format!("{address}/{name}"), login: Some((LOGIN.0.to_owned(), LOGIN.1.to_owned())) }
}

#[test]
fn a_copy_has_the_same_digest_and_every_platform() {
    let Some((source, target)) = Source::start().zip(Registry::start()) else { return };
    let large: Vec<u8> = (0..6 << 20).map(|index: u32| (index % 251) as u8).collect();
    for (name, format) in [("oci", OCI), ("docker", DOCKER)] {
        let platforms = ["amd64", "arm64"].map(|cpu| source.image(format, cpu, &[&large, b"", cpu.as_bytes()]));
        let index = source.manifest(format[0], json!({"manifests": platforms}));
        for (tag, descriptor) in [("one", &platforms[0]), ("all", &index)] {
            let to = at(&target.address, &format!("team/{name}:{tag}"));
            copy_image(&source.pinned(descriptor), &to).unwrap();
            assert_eq!(image_digest(&to).unwrap(), descriptor["digest"]);
        }
        let child = at(&target.address, &format!("team/{name}@{}", platforms[1]["digest"].as_str().unwrap()));
        assert_eq!(image_digest(&child).unwrap(), platforms[1]["digest"]);
    }
    assert!(std::fs::read(target.blob(&sha256(&large))).unwrap() == large);
}

#[test]
fn a_damaged_blob_leaves_the_tag_alone_and_one_that_is_there_is_not_fetched() {
    let Some((source, target)) = Source::start().zip(Registry::start()) else { return };
    let [old, new] = [b"old", b"new"].map(|own| source.image(OCI, "amd64", &[b"base", own]));
    let to = at(&target.address, "app:1");
    copy_image(&source.pinned(&old), &to).unwrap();

    std::fs::write(source.registry.blob(&sha256(b"base")), "BASE").unwrap();
    for damaged in ["NEW", "ne", "newer"] {
        std::fs::write(source.registry.blob(&sha256(b"new")), damaged).unwrap();
        let copied = copy_image(&source.pinned(&new), &to);
        assert!(
            copied.is_err() && (damaged != "NEW" || matches!(copied, Err(RegistryError::WrongDigest))),
            "{copied:?}"
        );
        assert_eq!(image_digest(&to).unwrap(), old["digest"]);
    }
    std::fs::write(source.registry.blob(&sha256(b"new")), "new").unwrap();
    copy_image(&source.pinned(&new), &to).unwrap();
    assert_eq!(image_digest(&to).unwrap(), new["digest"]);
}

#[test]
fn each_side_has_its_own_login_on_one_host_and_mistakes_are_named() {
    let Some(source) = Source::start() else { return };
    let address = &source.registry.address;
    let (from, to) = (source.pinned(&source.image(OCI, "amd64", &[b"layer"])), at(address, "other:1"));
    let wrong = |image: &Image| Image { login: Some(("pusher".to_owned(), "canary".to_owned())), ..image.clone() };
    for (from, to, words) in [
        (&wrong(&from), &to, "refused the login"),
        (&from, &wrong(&to), "refused the login"),
        (&at(address, &format!("app@{}", sha256(b"absent"))), &to, "the registry has no"),
        (&at(address, "app:1"), &to, "has no digest"),
        (&from, &at(address, "other"), "needs a tag"),
        (&from, &from, "needs a tag"),
    ] {
        let message = copy_image(from, to).unwrap_err().to_string();
        assert!(message.contains(words) && !message.contains("canary"), "{message}");
    }
    assert!(matches!(image_digest(&to), Err(RegistryError::NotFound(_))));
    copy_image(&from, &to).unwrap();
    assert!(from.reference.ends_with(&image_digest(&to).unwrap()));
}

/// Passes connections on to `address`, and its replies back at 10 kB a second.
fn slow_link(address: String) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let own = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let mut server = TcpStream::connect(&address).unwrap();
            let (mut requests, mut onward) = (client.try_clone().unwrap(), server.try_clone().unwrap());
            std::thread::spawn(move || std::io::copy(&mut requests, &mut onward));
            std::thread::spawn(move || {
                let mut buffer = [0; 1000];
                while let Ok(count @ 1..) = server.read(&mut buffer)
                    && client.write_all(&buffer[..count]).is_ok()
                {
                    std::thread::sleep(Duration::from_millis(100));
                }
            });
        }
    });
    own
}

#[test]
fn a_blob_may_take_longer_than_the_limit_on_silence() {
    let Some(source) = Source::start() else { return };
    let (image, address) = (source.image(OCI, "amd64", &[&vec![7; 320_000]]), &source.registry.address);
    let from = at(&slow_link(address.clone()), &format!("app@{}", image["digest"].as_str().unwrap()));
    let started = Instant::now();
    copy_image(&from, &at(address, "other:1")).unwrap();
    assert!(started.elapsed() > Duration::from_secs(31));
}
