//! What is checked with a file, and the fixes.

use std::collections::BTreeSet;

use aileron_model::document::Position;
use aileron_protocol::command::{self, EnvironmentChoice, FileRole, InputFile, LintTask};
use aileron_protocol::editor::{CheckReport, EditorAnswer, Question};
use aileron_protocol::report::Finding;
use aileron_protocol::{Completion, Effect, Output, Source, Task};

use crate::{ACCESS, Folder, ROOT, WEB};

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
        ("drone.yml", "kind: pipeline\nname: a\n---\nkind: secret\nname: b\nget: {path: c}\n"),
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
fn an_error_that_stops_the_check_is_shown_in_whoevers_file_it_is() {
    let blueprint = include_str!("../../../../examples/postgres-service/blueprint.yaml");
    let instance = include_str!("../../../../examples/postgres-service/orders.yaml");
    let namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: n, annotations: {aileron.cpln.io/gvc: [1]}}}";
    for others in [&[("blueprint.yaml", blueprint), ("theirs.yaml", instance)][..], &[("theirs.yaml", namespace)]] {
        let findings = Folder::of(&[&[("ours.yaml", MISTAKEN)], others].concat()).findings();
        assert!(findings.iter().any(|finding| finding.contains(" theirs.yaml:")), "{findings:?}");
    }
}

#[test]
fn a_source_outside_its_project_is_checked_as_that_projects() {
    let (project, web) = (ENVIRONMENTS.replace("manifests", "../common"), WEB.replace("web:1", "${{ vars.image }}"));
    let folder =
        Folder::of(&[("common/web.yaml", &web), ("common/access.yaml", ACCESS), ("app/aileron.yaml", &project)]);
    assert_eq!((folder.findings(), folder.check().environments), (vec![], vec!["staging".to_owned()]));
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

/// `FILE:LINE:COLUMN MESSAGE` of what `lint` finds in the same files, with nothing remembered.
fn linted(folder: &Folder, has_environments: bool) -> Vec<String> {
    let source = |name: &str| Source { name: name.to_owned(), bytes: folder.text(name).into() };
    let below = |start: &str| {
        let names = folder.files.keys().map(|path| &path[ROOT.len()..]).filter(|name| name.starts_with(start));
        Vec::from_iter(names.map(|name| (name[start.len()..].trim_start_matches('/').to_owned(), source(name))))
    };
    let mut input = command::Input { projects: vec![source("aileron.yaml")], expands: true, ..Default::default() };
    if has_environments {
        input.environment = Some(EnvironmentChoice { name: None, vars: Vec::new(), secret_prefix: String::new() });
    } else {
        let file = |(_, source)| InputFile { source, role: FileRole::File, project: Some(0), is_policy: false };
        input.files = below("manifests").into_iter().map(file).collect();
    }
    let (mut job, mut completions) =
        (aileron_commands::start(Task::Lint(LintTask { input, fix: false, instances: 1 })), Vec::new());
    loop {
        let (step, end) = job.step(0, completions, false);
        if let Some(Ok(Output::Lint(report))) = end {
            let line = |each: Finding| format!("{}:{} {}", each.origin, each.origin.position.column, each.message);
            return report.findings.into_iter().map(line).collect();
        }
        assert!(end.is_none(), "{end:?}");
        let perform = |(id, effect)| match effect {
            Effect::ReadFiles(path) | Effect::ReadManifests(path) => {
                (id, Completion::Files((below(&path), Vec::new())))
            }
            other => (id, folder.perform(other)),
        };
        completions = step.effects.into_iter().map(perform).collect();
    }
}

#[test]
fn after_any_edits_the_findings_are_those_of_a_lint_that_remembers_nothing() {
    let many = (0..600).map(|n| format!("---\nkind: identity\nname: i{n}\ndescription: {}\n", "x".repeat(200)));
    let (many, web) = (many.collect::<String>(), WEB.replace("web:1", "'${{ vars.image }}'"));
    let overlay = "kind: workload\nname: web\nspec: {type: cron}\n";
    let files = [
        ("manifests/web.yaml", &*web),
        ("manifests/access.yaml", ACCESS),
        ("manifests/many.yaml", &many),
        ("live/web.yaml", overlay),
    ];
    let with_overlay = format!("{ENVIRONMENTS}  live: {{org: acme, gvc: shop, overlays: [live]}}\n");
    let settings = [
        "exclude: [live]",
        "exclude: [live]\nlint: {rules: {security: error}}",
        &with_overlay,
        &with_overlay.replace("'web:1'", "'Not An Image'"),
        &with_overlay.replace("acme", "dev"),
    ];
    let (mut folder, mut random, mut seen) = (Folder::of(&files), fastrand::Rng::with_seed(22), BTreeSet::new());
    for round in 0..120 {
        let (name, text) = random.choice(files).unwrap();
        let at = text[..random.usize(..text.len())].rfind('\n').map_or(0, |end| end + 1);
        let line = random.choice(["name: again\n", "tags: [\n", "novel: 1\n", "gvc: other\n", "\n"]).unwrap();
        match round % 6 {
            0 => folder.write("aileron.yaml", settings[round / 6 % settings.len()]),
            1 | 2 => folder.write(name, &format!("{}{line}{}", &text[..at], &text[at..])),
            _ => folder.write(name, text),
        }
        let report = folder.check();
        let findings = report.diagnostics.iter().filter(|each| each.rule.is_some()).map(|each| {
            let Position { line, column } = each.location.span.start;
            format!("{}:{line}:{column} {}", &each.location.file[ROOT.len()..], each.message)
        });
        let findings: Vec<String> = findings.collect();
        assert_eq!(findings, linted(&folder, !report.environments.is_empty()), "round {round}");
        seen.insert(findings);
    }
    assert!(seen.len() > 20, "{seen:?}");
}
