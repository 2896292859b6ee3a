//! What is checked with a file, and the fixes.

use aileron_protocol::editor::{CheckReport, EditorAnswer, Question};

use crate::{ACCESS, Folder, WEB};

pub const ENVIRONMENTS: &str = "name: shop
sources: [manifests]
vars: {image: 'web:1'}
environments:
  staging: {org: dev, gvc: shop}
";
const MISTAKEN: &str = "kind: identity\nname: Wrong\ngvc: g\n";

impl Folder {
    pub fn check(&self) -> CheckReport {
        let EditorAnswer::Report(report) = self.ask(Question::Check) else { panic!() };
        report
    }

    /// `RULE FILE:LINE TEXT`.
    pub fn findings(&self) -> Vec<String> {
        let all = self.check().diagnostics.into_iter();
        all.map(|each| format!("{} {}", each.rule.as_ref().unwrap_or(&each.message), self.show(&each.location)))
            .collect()
    }
}

#[test]
fn links_are_followed_through_all_of_the_open_folder() {
    let mut folder = Folder::of(&[("apps/web.yaml", WEB), ("shared/access.yaml", ACCESS)]);
    assert_eq!(folder.findings(), [""; 0]);
    folder.write("shared/access.yaml", &ACCESS.replace("  password", "  passwort"));
    assert_eq!(folder.findings(), ["missing-secret-key apps/web.yaml:11 'cpln://secret/db.password'"]);
}

#[test]
fn other_tools_files_get_no_word_whether_they_are_broken_or_beside_ours() {
    let others = [
        ("ci.yml", "kind: pipeline\nname: default\nsteps: [\n"),
        ("compose.yaml", "services:\n  web: {image: x\n"),
        ("deployment.yaml", "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n name: x\n  oops: 1\n"),
        ("secret.yaml", "apiVersion: v1\nkind: Secret\nmetadata: {name: x}\nstringData: {a: b}\n"),
        ("kyverno.yaml", "apiVersion: kyverno.io/v1\nkind: Policy\nmetadata: {name: x}\n"),
        ("chart/Chart.yaml", "name: x\n"),
        ("chart/templates/a.yaml", "kind: {{ .Values.kind }}\n"),
        ("empty.yaml", ""),
    ];
    let mut folder = Folder::of(&[&others[..], &[("ours.yaml", MISTAKEN)]].concat());
    for (name, _) in others {
        folder.open = name.to_owned();
        assert_eq!((folder.check().files, folder.findings()), Default::default(), "{name}");
    }
    folder.open = "ours.yaml".to_owned();
    assert_eq!(folder.findings(), ["invalid-format ours.yaml:2 Wrong"]);
}

#[test]
fn in_a_project_what_lint_would_fail_on_is_shown_unless_it_is_excluded() {
    let odd = "kind: pipeline\nname: x\n";
    let mut folder =
        Folder::of(&[("a.yaml", odd), ("fixtures/b.yaml", MISTAKEN), ("aileron.yaml", "exclude: [fixtures]")]);
    assert_eq!(folder.findings(), ["invalid-resource a.yaml:1 pipeline"]);
    folder.open = "fixtures/b.yaml".to_owned();
    assert_eq!(folder.findings(), [""; 0]);
}

#[test]
fn projects_with_a_place_of_their_own_are_checked_apart_and_the_others_together() {
    let twice = "kind: identity\nname: web\ngvc: shop\n";
    let mut folder = Folder::of(&[
        ("team/web.yaml", WEB),
        ("team/aileron.yaml", "lint: {rules: {unpinned-image: error}}"),
        ("aileron.yaml", "org: acme"),
        ("access.yaml", ACCESS),
        ("other/aileron.yaml", "org: acme\ngvc: shop"),
        ("other/twice.yaml", twice),
    ]);
    assert_eq!((folder.findings(), folder.check().resources), (vec![], 4));
    folder.open = "other/twice.yaml".to_owned();
    assert_eq!((folder.findings(), folder.check().resources), (vec![], 1));
}

#[test]
fn a_mistake_in_the_settings_is_shown_at_its_place() {
    let folder = Folder::of(&[("web.yaml", WEB), ("aileron.yaml", "lint:\n  rules: {no-such-rule: off}\n")]);
    let findings = folder.findings();
    assert!(findings.iter().any(|finding| finding.ends_with("aileron.yaml:2 no-such-rule")), "{findings:?}");
    assert!(findings.iter().any(|finding| finding.ends_with("everywhere")), "{findings:?}");
}

#[test]
fn each_fix_mends_its_own_finding_in_plain_files_and_in_an_environments() {
    let mended = WEB.replace("      env:", "      ports: [{number: 80, protocol: http}]\n      env:");
    for (right, wrong, is_certain) in [
        ("protocol: http", "protocol: HTTP", true),
        ("number: 80", "number: \"80\"", true),
        ("identityLink", "identity_link", true),
        ("identityLink", "identityLnk", false),
        ("type: standard", "type: standart", false),
        ("db.password", "db.pasword", false),
        ("//identity/web", "//identity/webb", false),
    ] {
        for project in ["gvc: shop", ENVIRONMENTS] {
            let image = if project == ENVIRONMENTS { "${{ vars.image }}" } else { "web:1" };
            let mended = format!("# é😀\r\n{}", mended.replace("web:1", image).replace('\n', "\r\n"));
            let text = mended.replace(right, wrong);
            let mut folder = Folder::of(&[
                ("manifests/web.yaml", &text),
                ("manifests/access.yaml", ACCESS),
                ("aileron.yaml", project),
            ]);
            let fixes: Vec<_> = folder.check().diagnostics.into_iter().filter_map(|each| each.fix).collect();
            assert_eq!(Vec::from_iter(fixes.iter().map(|fix| fix.is_certain)), [is_certain], "{wrong} under {project}");
            folder.apply(&fixes[0].edits);
            assert_eq!(folder.text("manifests/web.yaml"), mended);
        }
    }
}

#[test]
fn a_fix_for_a_secret_value_does_not_repeat_it() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\n  labels: {app.kubernetes.io/managed-by: cpln-operator}\n  \
                  annotations: {cpln.io/org: o}\ntype: dictionary\nstringData: {pin: 73915528}\n";
    let workload = WEB.replace("type: standard", "type: CANARY-HUNTER2");
    let report = Folder::of(&[("secret.yaml", secret), ("web.yaml", &workload), ("access.yaml", ACCESS)]).check();
    assert!(!report.diagnostics.is_empty() && !format!("{report:?}").contains("73915528"), "{report:?}");
}

#[test]
fn what_is_remembered_changes_no_answer() {
    let many: String =
        (0..1500).map(|n| format!("---\nkind: identity\nname: i{n}\ndescription: {}\n", "x".repeat(40))).collect();
    let files = [("manifests/web.yaml", WEB), ("manifests/access.yaml", ACCESS), ("manifests/many.yaml", &many)];
    let settings = ["gvc: shop", "gvc: other", "lint: {rules: {security: error}}", ENVIRONMENTS];
    let (mut folder, mut random, mut counts) = (Folder::of(&files), fastrand::Rng::with_seed(22), Vec::new());
    for round in 0..60 {
        let (name, text) = random.choice(files).unwrap();
        let at = random.usize(..text.len());
        match round % 4 {
            0 => folder.write("aileron.yaml", random.choice(settings).unwrap()),
            1 => folder.write(name, text),
            _ => folder.write(
                name,
                &format!("{}{}{}", &text[..at], random.choice(["X", "\n", "[", ": "]).unwrap(), &text[at..]),
            ),
        }
        let report = folder.check();
        assert_eq!(report, Folder { editor: Default::default(), ..folder.clone() }.check(), "round {round}");
        counts.push(report.diagnostics.len());
    }
    counts.dedup();
    assert!(counts.len() > 10, "{counts:?}");
}
