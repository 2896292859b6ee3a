//! Every `sh` block of the manual, word for word. A `bash` block needs something that no test has.

use aileron_sandbox::Options;
use aileron_tests::{Cluster, World, binary, program, repository, run};

/// These have tests of their own, with an operator.
const ELSEWHERE: [&str; 3] = ["backup.md", "migration.md", "self-service.md"];
/// What the pages take their reader to have.
const BELONGINGS: &str = r#"cp -r "$0"/examples "$0"/charts "$0"/plugins "$0"/integrations .
mkdir policy; cp plugins/guardrails/container-limits.yaml policy
printf '#!/bin/sh\naileron apply examples/shop/gvc.yaml\n' > deploy.sh; chmod +x deploy.sh; echo token > key.txt"#;

pub fn blocks(page: &str) -> Vec<String> {
    let text = std::fs::read_to_string(repository(page)).unwrap();
    text.split("```sh\n").skip(1).filter_map(|block| block.split("```").next()).map(str::to_owned).collect()
}

fn pages() -> Vec<String> {
    let names = std::fs::read_dir(repository("docs")).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    let docs = names
        .filter(|name| name.ends_with(".md") && !ELSEWHERE.contains(&name.as_str()))
        .map(|name| format!("docs/{name}"));
    docs.chain(["README.md".to_owned()]).collect()
}

fn follow(page: &str, script: &str, cluster: &Cluster) {
    let world = World::named("demo", "shop", Options::default());
    run(world.command("sh").args(["-ec", BELONGINGS]).arg(repository("")), "").exits(0);
    match page {
        "docs/export.md" => world.aileron("apply examples/shop", ""),
        _ => run(world.command("cp").args(["-r", "examples/shop", "manifests"]), ""),
    }
    .exits(0);
    if page == "README.md" {
        // The sandbox starts with the GVC, and a release adopts only what matches.
        world.aileron("apply manifests/gvc.yaml", "").exits(0);
    }
    let mut shell = world.command("bash");
    let programs = format!("{}:{}", binary("aileron").parent().unwrap().display(), std::env::var("PATH").unwrap());
    shell
        .args(["-euo", "pipefail", "-c", script])
        .env("PATH", programs)
        .envs([("IMAGE", "example.com/op:1"), ("PASSWORD", "p")]);
    shell.env("KUBECONFIG", cluster.path("admin.kubeconfig"));
    let ran = run(&mut shell, "");
    assert_eq!(ran.code, 0, "{page}: {}\n{}", ran.stdout, ran.stderr);
}

#[test]
fn every_page_works_as_written() {
    let Some((cluster, _)) = Cluster::start().zip(program("dot")) else { return };
    cluster.kubectl("create namespace argocd", "");
    cluster.kubectl("create configmap argocd-cm -n argocd", "");
    cluster.kubectl("create deployment argocd-repo-server -n argocd --image=argocd", "");
    let volumes = r#"{"spec":{"template":{"spec":{"volumes":[{"name":"var-files"},{"name":"plugins"}]}}}}"#;
    cluster.kubectl(&format!("patch deployment.apps argocd-repo-server -n argocd -p {volumes}"), "");
    // The operator's page installs the CRDs that others use. The page on plugins builds one, which a test there does.
    let (first, rest): (Vec<_>, Vec<_>) =
        pages().into_iter().filter(|it| it != "docs/plugins.md").partition(|it| it == "docs/operator.md");
    for page in first.iter().chain(&rest) {
        let script: String = blocks(page).iter().map(|block| format!("(\n{block})\n")).collect();
        // Several pages have a database of the same name.
        follow(page, &(script + "kubectl delete cpln --all"), &cluster);
    }
}

#[test]
fn every_link_between_pages_leads_somewhere() {
    let others = ["CHANGELOG.md", "CONTRIBUTING.md"].map(str::to_owned);
    for page in pages().into_iter().chain(ELSEWHERE.map(|name| format!("docs/{name}"))).chain(others) {
        let path = repository(&page);
        for link in
            std::fs::read_to_string(&path).unwrap().split("](").skip(1).filter_map(|rest| rest.split(')').next())
        {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let slug = |line: &str| {
                line.trim_start_matches(['#', ' ']).to_lowercase().replace(['`', ',', ':', '\''], "").replace(' ', "-")
            };
            let has_heading = || {
                std::fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && slug(line) == heading)
            };
            assert!(
                link.starts_with("http") || target.exists() && (heading.is_empty() || has_heading()),
                "{page}: {link}"
            );
        }
    }
}
