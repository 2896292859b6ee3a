use aileron_protocol::{Problem, Source};
use aileron_scaffold::{Scaffold, from_cpflow};
use serde_json::json;

use crate::filled::{Filled, assert_apart, has_note, project, text};

const CONFIG: &str = "\
aliases:
  base: &base
    cpln_org: acme-dev
    default_location: aws-eu-central-1
    setup_app_templates: [gvc, db, web]
    one_off_workload: web
    release_script: release.sh
    stale_app_image_deployed_days: 3
apps:
  pr-shop:
    <<: *base
    match_if_app_name_starts_with: yes
    hooks: {post_creation: bin/seed}
  shop-staging:
    <<: *base
    image_retention_days: 9
  shop-production:
    <<: *base
    cpln_org: acme
    upstream: shop-staging
    setup_app_templates: [gvc, db, web, site]
    shared_secret_grants:
      - {name: mail_key, secret_name: mail, policy_name: mail-policy}
";
const GVC: &str = "\
# The whole app.
kind: gvc
name: APP_GVC
spec:
  staticPlacement: {locationLinks: [{{APP_LOCATION_LINK}}]}
  env:
    - {name: SIGNING, value: cpln://secret/{{APP_SECRETS}}.SIGNING}
    - name: TEXT   # as it was
      value: '${{ literal }} ${{APP_NAME}} MY_APP_ORG'
---
kind: secret
name: {{APP_SECRETS}}
type: dictionary
data: {SIGNING: from-the-template}
---
kind: policy
name: {{APP_SECRETS_POLICY}}
targetKind: secret
";
const DB: &str = "\
kind: secret
name: \"db\"
type: dictionary
data: {password: for-tests}
---
{kind: secret, name: db-backup, type: dictionary, data: {bucket: b}}
---
kind: policy
name: &name db
description: *name
targetKind: secret
targetLinks: &links [//secret/db, /org/{{APP_ORG}}/secret/db-backup]
bindings:
  - permissions: [reveal]
    principalLinks:
      - {{APP_IDENTITY_LINK}}
";
const WEB: &str = "\
kind: workload
name: web
spec:
  type: standard
  identityLink: {{APP_IDENTITY_LINK}}
  containers:
    - name: proxy
      image: nginx:1
    - name: web
      image: /org/APP_ORG/image/APP_IMAGE
      env:
        - name: DB
          value: cpln://secret/db.password
";
const SITE: &str = "kind: identity\nname: site\ndescription: cpln://secret/{{SHARED_SECRET_MAIL_KEY}}.key\n";
const SCRIPT: &str = "#!/bin/bash -e\necho '${{ a }}'\nbin/migrate\n";

pub const FILES: [(&str, &str); 7] = [
    ("controlplane.yml", CONFIG),
    ("templates/gvc.yml", GVC),
    ("templates/db.yml", DB),
    ("templates/web.yml", WEB),
    ("templates/site.yml", SITE),
    ("templates/spare.yml", "not: [read"),
    ("release.sh", SCRIPT),
];

pub fn sources(edit: impl Fn(&str) -> String) -> Vec<Source> {
    FILES.map(|(name, text)| Source { name: format!("app/.controlplane/{name}"), bytes: edit(text).into() }).into()
}

fn with(edits: &[(&str, &str)]) -> Result<Scaffold, Problem> {
    let edit = |text: &str| edits.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new));
    from_cpflow(&sources(edit), None)
}

#[test]
fn apps_become_environments() {
    let scaffold = with(&[]).unwrap();
    let project = project(&scaffold);
    let environments = &project["environments"];
    assert_eq!(project["name"], "shop");
    assert_eq!(environments["review-*"]["gvc"], "pr-shop-${{ env.suffix }}");
    assert_eq!(environments["review-*"]["expires"], "3d");
    assert_eq!(environments["staging"].get("expires"), None);
    assert_eq!(environments["production"]["org"], "acme");
    assert_eq!(environments["production"]["sources"], json!(["only-production/"]));
    assert_apart(&scaffold, &["staging", "production", "review-1", "review-2"]);
    for words in ["left out: spare.", "hooks", "image_retention_days", "`aileron promote staging production`"] {
        assert!(has_note(&scaffold, words), "{words} in {:#?}", scaffold.notes);
    }
}

#[test]
fn templates_keep_their_comments_and_their_text() {
    let scaffold = with(&[]).unwrap();
    let gvc = text(&scaffold, "manifests/gvc.yaml");
    assert!(
        gvc.starts_with("# The whole app.\nkind: gvc\nname: ${{ env.gvc }}\n") && gvc.contains("TEXT   # as it was")
    );
    let staging = Filled::of(&scaffold, "staging", &[]);
    let spec = &staging.get("gvc", "shop-staging")["spec"];
    assert_eq!(spec["env"][1]["value"], "${{ literal }} $shop-staging MY_APP_ORG");
    assert_eq!(spec["staticPlacement"]["locationLinks"], json!(["//location/aws-eu-central-1"]));
    assert_eq!(staging.get("workload", "web")["spec"]["containers"][1]["image"], "//image/shop-staging:not-built-yet");
}

#[test]
fn the_first_fixed_environment_of_an_org_keeps_its_names() {
    let scaffold = with(&[("  shop-production:", "  shop-demo: *base\n  shop-production:")]).unwrap();
    for (name, ending) in [("staging", ""), ("production", ""), ("demo", "-demo"), ("review-5", "-review-5")] {
        let filled = Filled::of(&scaffold, name, &[]);
        let links = filled.get("policy", &format!("db{ending}"))["targetLinks"].clone();
        assert_eq!(links[0], format!("//secret/db{ending}"));
        assert!(links[1].as_str().unwrap().ends_with(&format!("/secret/db-backup{ending}")));
        let variable = &filled.get("workload", "web")["spec"]["containers"][1]["env"][0];
        assert_eq!(variable["value"], format!("cpln://secret/db{ending}.password"));
    }
}

#[test]
fn domains_and_long_names_are_named_apart_and_agents_are_shared() {
    let long = "x".repeat(64);
    let more =
        format!("kind: domain\nname: example.com\n---\nkind: agent\nname: vpn\n---\nkind: group\nname: {long}\n---\n");
    let scaffold = with(&[("kind: workload\n", &format!("{more}kind: workload\n"))]).unwrap();
    assert_apart(&scaffold, &["staging", "production", "review-1", "review-123456789"]);
    let review = Filled::of(&scaffold, "review-1", &[]);
    assert_eq!((review.names("domain"), review.names("agent")), (vec!["review-1.example.com"], vec!["vpn"]));
}

#[test]
fn the_apps_secret_is_shared_and_each_environment_has_its_own_policy() {
    let scaffold = with(&[]).unwrap();
    assert!(!format!("{scaffold:?}").contains("from-the-template"));
    assert_eq!(project(&scaffold)["environments"]["review-*"]["shared"], json!(["//secret/pr-shop-secrets"]));
    let review = Filled::of(&scaffold, "review-5", &[]);
    assert_eq!(review.get("secret", "pr-shop-secrets")["data"], json!({"SIGNING": "FAKE-REPLACE-ME"}));
    assert_eq!(review.names("policy"), ["db-review-5", "pr-shop-5-reveal"]);
    assert_eq!(review.names("identity"), ["pr-shop-5-identity"]);
    let binding = &review.get("policy", "pr-shop-5-reveal")["bindings"][0];
    assert_eq!(binding["principalLinks"], json!(["//gvc/pr-shop-5/identity/pr-shop-5-identity"]));
    let production = Filled::of(&scaffold, "production", &[]);
    assert_eq!(production.get("policy", "shop-production-reveal-mail-key")["targetLinks"], json!(["//secret/mail"]));

    let clashing = with(&[("    image_retention_days: 9", "    secrets_policy_name: shop-staging-reveal")]).unwrap();
    assert_eq!(Filled::of(&clashing, "staging", &[]).names("policy"), ["db", "shop-staging-reveal2"]);
}

#[test]
fn the_release_script_runs_as_it_did() {
    let before = |edits: &[(&str, &str)]| project(&with(edits).unwrap())["deploy"]["before"].clone();
    let args = ["bash", "-e", "-c", &SCRIPT.replace("${{", "$${{")];
    assert_eq!(before(&[]), json!({"workload": "web", "container": "web", "args": args}));
    assert_eq!(before(&[("release.sh", "rake db:migrate")])["args"], json!(["bash", "-c", "rake db:migrate"]));
    for edit in [("/bin/bash -e", "/usr/bin/env ruby"), ("bin/migrate", "cd $(dirname $0)")] {
        assert_eq!(before(&[edit])["args"], json!(["bash", "-c", "'.controlplane/release.sh'"]));
    }
    let project = project(&with(&[("    image_retention_days: 9", "    release_script:")]).unwrap());
    assert!(project["deploy"].is_null() && project["environments"]["staging"]["deploy"].is_null());
    assert_eq!(project["environments"]["production"]["deploy"]["before"]["workload"], "web");
}

#[test]
fn files_from_windows_give_the_same_project() {
    let mut files = sources(|text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
    for file in &mut files {
        file.name = file.name.replace('/', "\\");
    }
    assert_eq!(format!("{:?}", from_cpflow(&files, None).unwrap().files), format!("{:?}", with(&[]).unwrap().files));
}

#[test]
fn an_app_with_no_settings_still_deploys() {
    let config = Source { name: "controlplane.yaml".to_owned(), bytes: "apps: {blog: {}}".into() };
    let scaffold = from_cpflow(&[config], Some("My Blog")).unwrap();
    assert_eq!(project(&scaffold)["name"], "my-blog");
    assert_eq!(Filled::of(&scaffold, "main", &[]).names("gvc"), ["blog"]);
    assert!(has_note(&scaffold, "no cpln_org"));
}

#[test]
fn bad_input_is_refused_at_its_line() {
    for (old, new, place, words) in [
        ("apps:", "other:", "controlplane.yml:1", "`apps` must be"),
        ("  shop-staging:", "  Shop Staging:", "controlplane.yml:14", "an app's name"),
        ("cpln_org: acme\n", "cpln_org: [acme]\n", "controlplane.yml:19", "`cpln_org` must be"),
        ("days: 3", "days: soon", "controlplane.yml:8", "whole number"),
        ("web, site]", "web, sight]", "controlplane.yml:21", "no templates/sight.yml"),
        (", policy_name: mail-policy", "", "controlplane.yml:23", "`policy_name` is missing"),
        ("name: mail_key", "name: post", "templates/site.yml:3", "no entry `mail_key`"),
        ("nginx:1", "{{NGINX}}", "templates/web.yml:8", "template"),
        ("kind: workload", "kind: deployment", "templates/web.yml:1", "`kind`"),
        ("name: APP_GVC", "name: other", "templates/gvc.yml:3", "not the GVC"),
        ("name: db-backup", "name: db", "templates/db.yml:6", "twice"),
    ] {
        let problem = with(&[(old, new)]).unwrap_err();
        assert_eq!(problem.origin.to_string(), format!("app/.controlplane/{place}"), "{}", problem.message);
        assert!(problem.message.contains(words), "{}", problem.message);
    }
    assert!(from_cpflow(&[], None).unwrap_err().message.contains("no controlplane.yml"));
}
