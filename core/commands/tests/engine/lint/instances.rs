use aileron_commands::start;
use aileron_protocol::command::{Input, LintTask, Share};
use aileron_protocol::{Completion, Effect, Output, Task};

use crate::driver::{drive, file, no_effect};

/// Each file has the rules' examples from one on. Together they are large enough for four instances.
fn input(starts: &[usize]) -> Input {
    let examples: Vec<&str> = aileron_lint::all_rules().map(|rule| rule.example.mistaken()).collect();
    let padding = format!("# {}\n", "x".repeat(1000)).repeat(1100 / starts.len());
    let text = |start: usize| padding.clone() + &examples[start..].join("\n---\n");
    let files = starts.iter().map(|start| file(&format!("{start}.yaml"), text(*start)));
    Input { files: files.collect(), rules: vec!["security=warning".to_owned()], ..Input::default() }
}

#[test]
fn the_report_is_the_same_however_many_instances_there_are_and_if_one_fails() {
    let (four, one) = (&[0, 40, 80, 120][..], &[0][..]);
    for (files, instances, others, failing) in
        [(four, 2, 1, None), (four, 8, 3, None), (four, 3, 2, Some(0)), (one, 4, 1, None), (one, 2, 1, Some(0))]
    {
        let lint = |instances| start(Task::Lint(LintTask { input: input(files), fix: false, instances }));
        let alone = drive(lint(1), 0, no_effect);
        assert!(matches!(&alone.0, Ok(Output::Lint(report)) if report.findings.len() > 100));
        let mut shares = Vec::new();
        let shared = drive(lint(instances), 0, |effect| match effect {
            Effect::StartChecks(started) => {
                shares = started;
                Completion::Started
            }
            Effect::FinishChecks => {
                let check =
                    |(index, share): (usize, &Share)| match drive(start(Task::CheckFiles(share.clone())), 0, no_effect)
                    {
                        (Ok(Output::CheckedFiles(files)), _) if failing != Some(index) => files,
                        _ => Vec::new(),
                    };
                let files: Vec<_> = shares.iter().enumerate().map(check).collect();
                assert_eq!(files.iter().filter(|files| files.is_empty()).count(), failing.iter().count());
                Completion::CheckedFiles(files)
            }
            other => no_effect(other),
        });
        assert_eq!(shares.len(), others);
        assert!(shared == alone, "{instances} instances");
    }
}
