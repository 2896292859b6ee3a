//! `aileron catalog` on each form of the catalog, and the version that an upgrade takes from it.

use aileron_tests::{Ran, Registry, World, binary, program, run};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::servers::{Server, files};

const VALUES: &str = "# How many.\nreplicas:   1  # at least\n";
const CHARTS: [(&str, &str); 4] =
    [("postgres", "1.9.0"), ("postgres", "1.10.0+b1"), ("postgres", "2.0.0-rc.1"), ("own", "0.1.0-beta")];

fn publish(world: &World, name: &str, version: &str) {
    let folder = format!("checkout/{name}/versions/{version}");
    let about = format!("description: About {version}, appVersion: '18'");
    world.write(
        &format!("{folder}/Chart.yaml"),
        format!("{{apiVersion: v2, name: {name}, version: {version}, {about}}}"),
    );
    world.write(&format!("{folder}/values.yaml"), format!("{VALUES}# {version}\n"));
    world.write(
        &format!("{folder}/templates/a.yaml"),
        "{kind: identity, name: db, description: '{{ .Chart.Version }}'}",
    );
}

fn with_checkout() -> World {
    let world = World::default();
    for (name, version) in CHARTS {
        publish(&world, name, version);
    }
    world.write("checkout/briefings/README.md", "");
    world
}

/// The same charts as archives in `repo`, and the real Helm.
fn packaged() -> Option<(World, impl Fn(&World, &str))> {
    let (helm, world) = (program("helm")?, with_checkout());
    let helm = move |world: &World, words: &str| drop(run(world.command(&helm).args(words.split(' ')), "").exits(0));
    for (name, version) in CHARTS {
        helm(&world, &format!("package checkout/{name}/versions/{version} -d repo"));
    }
    Some((world, helm))
}

fn with_catalog(world: &World, catalog: &str, words: &str) -> Ran {
    run(world.command(binary("aileron")).env("AILERON_CATALOG", catalog).args(words.split(' ')), "")
}

fn has_the_charts(world: &World, catalog: &str) {
    let aileron = |words: &str| with_catalog(world, catalog, &format!("catalog {words}"));
    let listed = aileron("list").exits(0);
    let table = "NAME      VERSION     DESCRIPTION
own       0.1.0-beta  About 0.1.0-beta
postgres  1.10.0+b1   About 1.10.0+b1
";
    assert_eq!((&*listed.stdout, &*listed.stderr), (table, ""));
    assert_eq!(aileron("list -o json").exits(0).json()[1]["appVersion"], "18");

    let about = "# postgres 1.10.0+b1\n# About 1.10.0+b1\n# Versions: 2.0.0-rc.1, 1.10.0+b1, 1.9.0\n";
    assert_eq!(aileron("show postgres").exits(0).stdout, format!("{about}\n{VALUES}# 1.10.0+b1\n"));
    let expected = json!({
        "name": "postgres", "version": "1.9.0", "appVersion": "18", "description": "About 1.9.0",
        "versions": ["2.0.0-rc.1", "1.10.0+b1", "1.9.0"], "values": format!("{VALUES}# 1.9.0\n"),
    });
    assert_eq!(aileron("show catalog/postgres --version ~1.9 -o json").exits(0).json(), expected);
    aileron("show own --version latest").exits(0).says("# own 0.1.0-beta");
    aileron("show postgres --version 3").exits(2).says("the newest are 2.0.0-rc.1");
    for typed in ["postgresql", "Postgres"] {
        aileron(&format!("show {typed}")).exits(2).says("did you mean `postgres`?");
    }
    aileron("show ../x").exits(2).says("`aileron catalog list`");
}

#[test]
fn a_checkout_is_listed_and_shown() {
    let world = with_checkout();
    has_the_charts(&world, "checkout");
    with_catalog(&world, "absent", "catalog list").exits(2).says("absent: No such file");
}

#[test]
fn a_repository_is_listed_and_shown() {
    let Some((world, helm)) = packaged() else { return };
    helm(&world, "repo index repo");
    let url = Server::start(None, files(world.folder().join("repo"))).url;
    has_the_charts(&world, &url);

    world.aileron(&format!("release install db postgres --repo {url} --version 1.9.0"), "").exits(0);
    world.aileron(&format!("release upgrade db postgres --repo {url}"), "").exits(0).says("is up to date");
}

#[test]
fn a_registry_is_listed_and_shown() {
    let (Some((world, helm)), Some(registry)) = (packaged(), Registry::start()) else { return };
    let address = format!("oci://{}/charts", registry.address);
    with_catalog(&world, &address, "catalog list").exits(2).says("docker login");
    registry.log_in(&world);
    let flags = "--plain-http --registry-config .docker/config.json";
    for (name, version) in CHARTS {
        helm(&world, &format!("push repo/{name}-{version}.tgz {address} {flags}"));
    }
    helm(&world, &format!("push repo/own-0.1.0-beta.tgz {address}/deeper {flags}"));
    has_the_charts(&world, &address);

    world.aileron(&format!("release install db {address}/postgres --version 1.9.0"), "").exits(0);
    world.aileron(&format!("release upgrade db {address}/postgres"), "").exits(0).says("is up to date");
    world.aileron(&format!("release upgrade db {address}/postgres:2.0.0-rc.1"), "").exits(0).says("1 updated");
}

#[test]
fn a_registry_that_lists_nothing_is_asked_for_the_known_names() {
    let world = World::default();
    let config = json!({"name": "redis", "version": "3.5.1", "description": "A\ncache"}).to_string();
    let digest = format!("sha256:{:x}", Sha256::digest(&config));
    let blob = |media_type| json!({"mediaType": media_type, "digest": digest, "size": config.len()});
    let manifest = json!({"schemaVersion": 2, "config": blob("application/vnd.cncf.helm.config.v1+json"),
        "layers": [blob("application/vnd.cncf.helm.chart.content.v1.tar+gzip")]});
    for (path, content) in [
        ("tags/list", json!({"name": "redis", "tags": ["3.5.1"]}).to_string()),
        ("manifests/3.5.1", manifest.to_string()),
        (&format!("blobs/{digest}"), config.clone()),
    ] {
        world.write(&format!("registry/v2/redis/{path}"), content);
    }
    let address = Server::start(None, files(world.folder().join("registry"))).url.replace("http", "oci");
    let listed = with_catalog(&world, &address, "catalog list").exits(0).says("does not list its charts");
    assert_eq!(listed.stdout, "NAME   VERSION  DESCRIPTION\nredis  3.5.1    A cache\n");
    with_catalog(&world, &address, "catalog show reddis").exits(2).says("did you mean `redis`?");
}

#[test]
fn an_upgrade_stays_on_the_installed_version_until_told() {
    let world = with_checkout();
    let aileron = |words: &str| with_catalog(&world, "checkout", words);
    let version = || world.stored("gvc/g/identity/db")["description"].clone();
    aileron("release install db catalog/postgres --version 1.9.0").exits(0);
    // An upgrade that failed has installed nothing.
    world.fault("method=PATCH,path=/identity/db,dry-run=false,status=400,times=1");
    aileron("release upgrade db catalog/postgres --version 2.0.0-rc.1").exits(1);
    for command in
        ["release upgrade db", "release upgrade -i db", "plan --exit-code --release db", "apply --release db"]
    {
        aileron(&format!("{command} catalog/postgres")).exits(0).says("Release db stays on postgres 1.9.0");
        assert_eq!(version(), "1.9.0");
    }
    aileron("release upgrade db catalog/postgres --version=").exits(0).says("stays on postgres 1.9.0");
    aileron("plan catalog/postgres").says("1.10.0+b1");
    aileron("release upgrade db catalog/postgres --version latest").exits(0);
    assert_eq!(version(), "1.10.0+b1");

    std::fs::remove_dir_all(world.folder().join("checkout/postgres/versions/1.10.0+b1")).unwrap();
    aileron("release upgrade db catalog/postgres").exits(2).says("no version fits");
}

#[test]
fn a_new_release_takes_the_newest_and_a_failed_lookup_nothing() {
    for command in ["release upgrade -i db catalog/postgres", "apply catalog/postgres --release db"] {
        let world = with_checkout();
        let aileron = || with_catalog(&world, "checkout", command);
        assert!(!aileron().exits(0).stderr.contains("stays on"));
        publish(&world, "postgres", "1.11.0");
        world.fault("path=/secret/-query,status=403,times=1");
        aileron().exits(2).says("name one with --version");
        aileron().exits(0).says("stays on postgres 1.10.0+b1");
        assert_eq!(world.stored("gvc/g/identity/db")["description"], "1.10.0+b1");
    }
}
