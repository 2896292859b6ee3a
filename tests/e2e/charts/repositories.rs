//! The repositories of `helm repo add`: their names, logins and certificates.

use aileron_tests::argocd::sidecar;
use aileron_tests::{World, binary, run};

use super::chart;
use super::servers::{Server, files, tls, with_header, write_certificates};
use super::sources::{depends_on, packaged};

const FLAGS: &str = "--username u --password canary --ca-file ca.crt --cert-file client.crt --key-file client.key";
const CREDENTIALS: &str = "certificate Basic dTpjYW5hcnk=";

/// The world's `repo` over TLS.
fn serve(world: &World) -> Server {
    Server::start(tls(world, "server"), files(world.folder().join("repo")))
}

#[test]
fn a_name_or_its_url_brings_what_helm_has_stored() {
    let Some((world, helm)) = packaged() else { return };
    write_certificates(&world);
    helm(&world, "repo index repo");
    let server = serve(&world);
    world.aileron("template mine/db", "").exits(2).says("mine/db: there is no such chart").says("helm repo add");
    helm(&world, &format!("repo add mine {} {FLAGS}", server.url));
    helm(&world, &format!("repo add catalog {} {FLAGS}", server.url));
    server.take();
    let fetches = |words: &str, version: &str| {
        world
            .aileron(&format!("template {words} --dependency-update"), "")
            .exits(0)
            .says(&format!("version: {version}"));
        let shown = server.shown();
        assert!(!shown.is_empty() && shown.iter().all(|line| line.ends_with(CREDENTIALS)), "{words}: {shown:?}");
    };
    fetches("mine/db", "1.10.0+b1");
    fetches("mine/db --devel", "2.0.0-rc.1");
    fetches("mine/db --devel --version 1.2.0", "1.2.0");
    fetches(&format!("db --repo {}/", server.url), "1.10.0+b1");
    fetches(&format!("{}/db-1.2.0.tgz", server.url), "1.2.0");
    for repository in ["@mine", "alias:mine", &server.url] {
        depends_on(&world, repository, "~1.2");
        fetches("app", "1.2.0");
    }

    for (login, basic) in [("v:other", "djpvdGhlcg=="), (":other", "Om90aGVy")] {
        let url = server.url.replace("://", &format!("://{login}@"));
        world.aileron(&format!("template db --repo {url} --dependency-update"), "").exits(0);
        assert_eq!(server.shown()[0], format!("/index.yaml certificate Basic {basic}"));
    }

    // Helm's lock has the URL where the chart has the name.
    depends_on(&world, "@mine", "~1.2");
    helm(&world, "dependency update app");
    std::fs::remove_dir_all(world.folder().join("app/charts")).unwrap();
    depends_on(&world, "@mine", "^1");
    fetches("app", "1.2.0");
    std::fs::remove_file(world.folder().join("app/Chart.lock")).unwrap();

    world.aileron("template app --repository-config absent", "").exits(2).says("there is no repository \"mine\"");
    world.write("broken.yaml", "repositories:\n- password: *canary");
    let refused = world.aileron("template app --repository-config broken.yaml", "").exits(2).says("broken.yaml:2:");
    assert!(!refused.stderr.contains("canary"));
    world.write("checkout/db/versions/7.0.0/Chart.yaml", "{name: db, version: 7.0.0}");
    let mut command = world.command(binary("aileron"));
    run(command.env("AILERON_CATALOG", "checkout").args(["template", "catalog/db"]), "").exits(0);
    chart(&world, "mine/db", "", &[("templates/a.yaml", "is: local")]);
    world.aileron("template mine/db --repository-config broken.yaml", "").exits(0).says("is: local");

    // In Argo CD the files are the administrator's.
    chart(&world, "repo/app", "dependencies: [{name: db, version: 1.2.0, repository: '@mine'}]", &[]);
    let config = world.folder().join(".config/helm").display().to_string();
    sidecar(&world, "/generate", "app", &[("HELM_CONFIG_HOME", &config)]).exits(2).says("are not known here");
    assert_eq!(server.shown(), [""; 0]);
}

#[test]
fn a_named_chart_is_a_path_of_other_commands_and_a_release_stays_on_its_version() {
    let Some((world, helm)) = packaged() else { return };
    for version in ["1.0.0", "2.0.0"] {
        let template = ("templates/a.yaml", "{kind: identity, name: a, description: 'v{{ .Chart.Version }}'}");
        chart(&world, "web", &format!("version: {version}"), &[template]);
        helm(&world, "package web -d repo");
    }
    helm(&world, "repo index repo");
    helm(&world, &format!("repo add mine {}", Server::start(None, files(world.folder().join("repo"))).url));
    world.aileron("render mine/web", "").exits(0).says("v2.0.0");
    world.aileron("render other/web", "").exits(2).says("other/web: No such file");
    world.aileron("release install web mine/web --version 1.0.0", "").exits(0);
    world.aileron("release upgrade web mine/web", "").exits(0).says("stays on web 1.0.0");
    world.write(
        "aileron.yaml",
        "{name: p, sources: [{chart: mine/web, version: 1.0.0}], environments: {e: {org: o, gvc: g}}}",
    );
    world.aileron("render --env e", "").exits(0).says("v1.0.0");
}

#[test]
fn credentials_leave_their_server_only_for_what_its_index_names_and_only_if_asked() {
    let Some((world, helm)) = packaged() else { return };
    write_certificates(&world);
    let (store, index) = (serve(&world), serve(&world));
    let target = store.url.clone();
    let moved = Server::start(tls(&world, "server"), move |asked| {
        with_header(302, &format!("location: {target}{}", asked.path))
    });
    let template = |words: &str| world.aileron(&format!("template {words} {FLAGS} --dependency-update"), "").exits(0);
    helm(&world, &format!("repo index repo --url {}", store.url));

    template(&format!("db --version 1.2.0 --repo {}", index.url));
    assert_eq!(
        (index.shown(), store.shown()),
        (vec![format!("/index.yaml {CREDENTIALS}")], vec!["/db-1.2.0.tgz".into()])
    );
    template(&format!("db --version 1.2.0 --repo {} --pass-credentials", index.url));
    assert_eq!(store.shown(), [format!("/db-1.2.0.tgz {CREDENTIALS}")]);
    template(&format!("{}/db-1.2.0.tgz --pass-credentials", moved.url));
    assert_eq!(store.shown(), ["/db-1.2.0.tgz"]);

    // A chart names the server of its dependency, which the flags were not given for.
    depends_on(&world, &store.url, "1.2.0");
    run(world.command("tar").args(["-czf", "repo/app.tgz", "app"]), "").exits(0);
    template(&format!("{}/app.tgz --pass-credentials", index.url)).says("version: 1.2.0");
    assert_eq!(store.shown(), ["/index.yaml", "/db-1.2.0.tgz"]);
    template("app");
    assert_eq!(store.shown(), ["/index.yaml certificate", "/db-1.2.0.tgz certificate"]);
}

#[test]
fn a_server_may_be_its_own_authority_and_what_was_not_verified_is_cached_apart() {
    let Some((world, helm)) = packaged() else { return };
    write_certificates(&world);
    helm(&world, "repo index repo");
    let server = Server::start(tls(&world, "own"), files(world.folder().join("repo")));
    let template =
        |url: &str, flags: &str| world.aileron(&format!("template db --version 1.2.0 --repo {url} {flags}"), "");
    template(&server.url, "--insecure-skip-tls-verify").exits(0);
    template(&server.url, "--ca-file ca.crt").exits(2).says("certificate");
    template(&server.url.replace("127.0.0.1", "localhost"), "--ca-file own.crt").exits(2).says("not valid for name");
    helm(&world, &format!("template db --repo {} --ca-file own.crt", server.url));
    template(&server.url, "--ca-file own.crt").exits(0);
}
