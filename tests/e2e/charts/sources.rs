//! Archives, repositories and registries, as the real Helm fills them.

use std::process::Command;

use aileron_tests::{Registry, World, binary, program, run};

use super::servers::{Server, files};
use super::{chart, template};

/// Three versions of `db`, packaged in `repo`.
pub fn packaged() -> Option<(World, impl Fn(&World, &str))> {
    let (helm, world) = (program("helm")?, World::default());
    let helm = move |world: &World, words: &str| drop(run(world.command(&helm).args(words.split(' ')), "").exits(0));
    for version in ["1.2.0", "1.10.0+b1", "2.0.0-rc.1"] {
        chart(&world, "db", &format!("version: {version}"), &[("templates/a.yaml", "version: {{ .Chart.Version }}")]);
        helm(&world, "package db -d repo");
    }
    std::fs::remove_dir_all(world.folder().join("db")).unwrap();
    Some((world, helm))
}

pub fn depends_on(world: &World, repository: &str, range: &str) {
    chart(world, "app", &format!("dependencies: [{{name: db, version: '{range}', repository: '{repository}'}}]"), &[]);
}

#[test]
fn a_repository_gives_the_newest_in_a_range_and_the_cache_an_exact_version() {
    let Some((world, helm)) = packaged() else { return };
    helm(&world, "repo index repo");
    let server = Server::start(None, files(world.folder().join("repo")));
    let (url, requests) = (server.url.clone(), || server.shown());
    template(&world, &["repo/db-1.2.0.tgz"]).exits(0).says("version: 1.2.0");
    template(&world, &["db", "--repo", &url]).exits(0).says("version: 1.10.0+b1");
    template(&world, &["db", "--repo", &url, "--version", "3"]).exits(2).says("the newest are 2.0.0-rc.1, 1.10.0+b1");
    template(&world, &[&format!("{url}/db-2.0.0-rc.1.tgz")]).exits(0).says("version: 2.0.0-rc.1");
    requests();

    depends_on(&world, &url, "~1.2");
    template(&world, &["app"]).exits(0).says("version: 1.2.0");
    assert_eq!(requests(), ["/index.yaml", "/db-1.2.0.tgz"]);
    depends_on(&world, &url, "^1");
    world.write("app/Chart.lock", format!("dependencies: [{{name: db, version: 1.2.0, repository: '{url}'}}]"));
    template(&world, &["app"]).exits(0).says("version: 1.2.0");
    assert_eq!(requests(), [""; 0]);

    world.write("repo/db-1.2.0.tgz", std::fs::read(world.folder().join("repo/db-2.0.0-rc.1.tgz")).unwrap());
    template(&world, &["app", "--dependency-update"])
        .exits(2)
        .says("app/Chart.yaml: the dependency db:")
        .says("digest");
    requests();
    let secret = url.replace("//", "//u:canary@") + "/absent";
    assert!(!template(&world, &["db", "--repo", &secret]).exits(2).says("404").stderr.contains("canary"));
    template(&world, &["db", "--repo", &url, "--username", "u", "--password", "p%41@"]).exits(0);
    assert_eq!(requests(), ["/absent/index.yaml Basic dTpjYW5hcnk=", "/index.yaml Basic dTpwJTQxQA=="]);
}

#[test]
fn a_registry_stands_in_for_the_catalog() {
    let (Some((world, helm)), Some(registry)) = (packaged(), Registry::start()) else { return };
    let address = format!("oci://{}/charts", registry.address);
    template(&world, &[&format!("{address}/db")]).exits(2).says("docker login");
    registry.log_in(&world);
    for version in ["1.2.0", "1.10.0+b1", "2.0.0-rc.1"] {
        helm(
            &world,
            &format!("push repo/db-{version}.tgz {address} --plain-http --registry-config .docker/config.json"),
        );
    }
    template(&world, &[&format!("{address}/db")]).exits(0).says("version: 1.10.0+b1");
    template(&world, &[&format!("{address}/db:2.0.0-rc.1")]).exits(0).says("version: 2.0.0-rc.1");
    template(&world, &[&format!("{address}/absent"), "--version", "1.0.0"]).exits(2).says("the registry has no");
    let with_catalog =
        |words: &str| run(world.command(binary("aileron")).env("AILERON_CATALOG", &address).args(words.split(' ')), "");
    with_catalog("template rel catalog/db --version 1.2.0").exits(0).says("version: 1.2.0");
    drop(registry);
    depends_on(&world, "oci://ghcr.io/controlplane-com/templates", "1.2.0");
    with_catalog("template rel app").exits(0).says("version: 1.2.0");
}

#[test]
fn folders_serve_as_a_catalog_and_as_dependencies() {
    let world = World::default();
    for version in ["1.9.0", "1.10.0"] {
        world.write(&format!("checkout/db/versions/{version}/Chart.yaml"), format!("{{name: db, version: {version}}}"));
        world.write(
            &format!("checkout/db/versions/{version}/templates/a.yaml"),
            "{kind: gvc, name: 'v{{ .Chart.Version }}'}",
        );
    }
    run(world.command(binary("aileron")).env("AILERON_CATALOG", "checkout").args(["render", "catalog/db"]), "")
        .exits(0)
        .says("v1.10.0");
    depends_on(&world, "file://../checkout/db/versions/1.9.0", "1.x");
    template(&world, &["app"]).exits(0).says("v1.9.0");
    chart(&world, "db", "dependencies: [{name: db, version: 1.0.0, repository: 'file://.'}]", &[]);
    template(&world, &["db"]).exits(2).says("depend on itself");
}

#[test]
fn an_archive_reaches_nothing_outside_itself() {
    let Some(tar) = program("tar") else { return };
    let world = World::default();
    chart(&world, "c", "", &[("templates/a.yaml", "a: '{{ .Files.Get \"link\" }}{{ .Files.Get \"../outside\" }}'")]);
    world.write("outside", "canary");
    let pack = |words: &str| {
        run(Command::new(&tar).current_dir(world.folder()).args(["-czPf", "c.tgz"]).args(words.split(' ')), "").exits(0)
    };
    pack("c");
    template(&world, &["c.tgz"]).exits(0).says("a: ''");
    pack("c c/../outside");
    template(&world, &["c.tgz"]).exits(2).says("outside the chart's folder");
    std::os::unix::fs::symlink("../outside", world.folder().join("c/link")).unwrap();
    pack("c");
    template(&world, &["c.tgz"]).exits(2).says("is a link");
    world.write("c.tgz", "rubbish");
    template(&world, &["c.tgz"]).exits(2).says("c.tgz: it is not a whole .tgz");
}
