use aileron_commands::start;
use aileron_protocol::command::{Input, LintTask, Share};
use aileron_protocol::report::{CheckedShare, Notice};
use aileron_protocol::{Completion, Effect, JobError, Output, Setting, Task};

use crate::driver::{drive, file, no_effect};

type Ended = (Result<Output, JobError>, Vec<Notice>);

fn check_elsewhere(input: &Input, mut shares: Vec<Share>) -> Vec<CheckedShare> {
    let mut checked = Vec::new();
    let (ended, _) = drive(start(Task::CheckShares(input.clone())), 0, |effect| match effect {
        Effect::NextShare(last) => {
            checked.extend(last);
            Completion::Share(shares.pop())
        }
        other => no_effect(other),
    });
    assert!(ended.is_ok());
    checked
}

/// The others take random times, and lose one share in `lost`. Gives how many they were handed too.
fn lint(input: &Input, instances: u32, lost: usize) -> (Ended, usize) {
    let (mut theirs, mut queue, mut handed) = (Input::default(), Vec::new(), 0);
    let mut random = fastrand::Rng::with_seed(instances.into());
    let task = Task::Lint(LintTask { input: input.clone(), fix: false, instances });
    let ended = drive(start(task), 0, |effect| {
        let done = match effect {
            Effect::StartCheckers((input, count)) => {
                assert!((1..instances).contains(&count));
                theirs = input;
                return Completion::Started;
            }
            Effect::QueueShares(shares) => {
                handed += shares.len();
                queue.extend(shares.into_iter().filter(|share| share.number as usize % lost != lost - 1));
                random.usize(..=queue.len())
            }
            Effect::FinishCheckers => queue.len(),
            other => return no_effect(other),
        };
        Completion::CheckedShares(check_elsewhere(&theirs, queue.drain(..done).collect()))
    });
    (ended, handed)
}

fn padded(documents: &[&str], lines: usize) -> String {
    let padding = format!("# {}\n", "x".repeat(1000)).repeat(lines);
    documents.iter().map(|document| format!("{document}\n{padding}")).collect::<Vec<_>>().join("---\n")
}

fn examples() -> Vec<&'static str> {
    aileron_lint::all_rules().map(|rule| rule.example.mistaken()).collect()
}

#[test]
fn the_report_is_the_same_however_many_instances_there_are_and_if_one_fails() {
    let examples = examples();
    let files = examples.chunks(8).enumerate().map(|(at, some)| file(&format!("{at}.yaml"), padded(some, 4)));
    let input = Input { files: files.collect(), rules: vec!["security=warning".to_owned()], ..Input::default() };
    let (alone, _) = lint(&input, 1, usize::MAX);
    assert!(matches!(&alone.0, Ok(Output::Lint(report)) if report.findings.len() > 100));
    for (instances, lost) in [(2, usize::MAX), (8, usize::MAX), (3, 3), (2, 1)] {
        let (shared, handed) = lint(&input, instances, lost);
        assert!(handed > 0 && shared == alone, "{instances} instances");
    }
}

#[test]
fn every_instance_knows_the_namespaces_of_the_whole_input() {
    let identity = |at| format!("{{apiVersion: cpln.io/v1, kind: identity, metadata: {{name: i{at}}}, org: o, x: 1}}");
    let namespace =
        "{apiVersion: v1, kind: Namespace, metadata: {name: shop, annotations: {aileron.cpln.io/gvc: web}}}";
    let documents: Vec<String> = (0..100).map(identity).chain([namespace.to_owned()]).collect();
    // A file that starts like JSON is not cut.
    let text = format!("# top\n{}", padded(&Vec::from_iter(documents.iter().map(String::as_str)), 8));
    // With a default, an instance that lacked the Namespace would find no error, and be believed.
    let gvc = Some(Setting { value: "default".into(), from_flag: false });
    let mut input = Input { files: vec![file("a.yaml", text)], gvc, ..Input::default() };
    input.policies.namespace = Some("shop".to_owned());
    let ((alone, _), (shared, handed)) = (lint(&input, 1, usize::MAX), lint(&input, 3, usize::MAX));
    assert!(handed > 0 && shared == alone);
    assert!(format!("{alone:?}").contains("web/i99") && !format!("{alone:?}").contains("Namespace shop"));
}

/// A file in UTF-16 is never cut.
#[test]
fn a_large_file_gives_in_excerpts_what_it_gives_whole() {
    let (needs_gvc, in_other) = ("{kind: identity, name: a, x: 1}", "{kind: identity, name: b, gvc: other}");
    let (gvc, odd_gvc) = ("kind: gvc\nname: one", "{kind: 'gvc', name: two}");
    let link = "kind: workload\nname: w\nspec: {identityLink: //identity/a, containers: [{name: c, image: i}]}";
    let aliased = format!("kind: group\nname: g\ndescription: &a {}\ntags: {{a: *a, b: *a}}", "x".repeat(40_000));
    let skipped = "{apiVersion: v1, kind: ConfigMap, metadata: {name: m}}";
    let broken = ["kind: group\nname: [", "kind: group\nname: a\nname: b", "{kind: nothing, name: a}"];
    let pool = [&[needs_gvc, in_other, gvc, odd_gvc, link, &aliased, skipped][..], &broken].concat();
    let mut random = fastrand::Rng::with_seed(1);
    let mut cases: Vec<Vec<&str>> =
        (0..40).map(|_| pool.iter().copied().filter(|_| random.u8(..5) < 2).collect()).collect();
    cases.extend((0..40).map(|_| pool[..7].iter().copied().filter(|_| random.bool()).collect()));
    cases.push(examples().into_iter().filter(|example| example.starts_with("kind: workload")).collect());
    let mut shared = 0;
    for mut documents in cases.into_iter().filter(|documents| !documents.is_empty()) {
        random.shuffle(&mut documents);
        let ending = *random.choice(&["\n", "\r\n"]).unwrap();
        let text = format!("# top\n{}", padded(&documents, 500 / documents.len())).replace('\n', ending);
        let gvc = random.bool().then(|| Setting { value: "default".into(), from_flag: random.u8(..4) == 0 });
        let input = |bytes: Vec<u8>| Input { files: vec![file("a.yaml", bytes)], gvc: gvc.clone(), ..Input::default() };
        let wide = "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
        let (whole, _) = lint(&input(wide), 1, usize::MAX);
        let mark = if random.bool() { "\u{feff}" } else { "" };
        let (cut, handed) = lint(&input([mark, &text].concat().into()), 2, usize::MAX);
        assert!(
            cut == whole,
            "{gvc:?} {:?}",
            documents.iter().map(|text| &text[..20.min(text.len())]).collect::<Vec<_>>()
        );
        shared += handed;
    }
    assert!(shared > 0);
}

#[test]
fn a_field_that_terraform_does_not_know_yet_is_not_judged_across_resources() {
    let rules = |tags: &str| {
        let text = format!("{{kind: workload, name: w, tags: {{{tags}}}, spec: {{identityLink: //identity/a}}}}");
        let ((Ok(Output::Lint(report)), _), _) =
            lint(&Input { files: vec![file("a.yaml", text)], ..Input::default() }, 1, 1)
        else {
            panic!()
        };
        report.findings.iter().filter(|finding| finding.rule == "unresolved-link").count()
    };
    assert_eq!([rules(""), rules("aileron.cpln.io/unknown-fields: spec.identityLink")], [1, 0]);
}
