//! Reports of random entries, read as a Markdown parser would.

use aileron_runtime::wit::report::{Action, Entry, FieldChange, Identity};
use aileron_runtime::wit::{Origin, Position};
use fastrand::Rng;
use serde_json::Value;

use super::{Heading, MOST_BYTES, RunMode, report};

/// Each random text has it, so it must never be found outside code.
const MARK: &str = "@user";
const PIECES: [&str; 10] = ["`", "```", "\n", "\n```\n", "</details>", "<details>", "é🦀", "\x1b", "word ", "# "];

fn text(rng: &mut Rng, most_pieces: usize) -> String {
    let count = if rng.u8(..50) == 0 { rng.usize(..=most_pieces) } else { rng.usize(..8) };
    (0..count).map(|_| PIECES[rng.usize(..PIECES.len())]).chain([MARK]).collect()
}

fn plain(action: Action, name: &str) -> Entry {
    let (kind, org, title) = ("secret".to_owned(), "o".to_owned(), format!("secret {name}"));
    Entry {
        id: Identity { kind, org, gvc: None, name: name.to_owned(), link: String::new(), title },
        origin: Origin { file: String::new(), position: Position { line: 0, column: 0 } },
        action,
        succeeded: !matches!(action, Action::Failed | Action::Skipped),
        changes: Vec::new(),
        message: None,
        warnings: Vec::new(),
        readiness: None,
        urls: Vec::new(),
        restarts: false,
        transforms: Vec::new(),
        logs: Vec::new(),
    }
}

fn change(text: &str) -> FieldChange {
    FieldChange {
        path: "description".to_owned(),
        before: None,
        after: Some(Value::from(text).to_string()),
        sensitive: false,
    }
}

fn random(rng: &mut Rng, number: usize, size: usize) -> Entry {
    let actions = [Action::Create, Action::Update, Action::Delete, Action::Kept, Action::Failed, Action::Skipped];
    let mut entry = plain(actions[rng.usize(..actions.len())], &format!("n{number}."));
    entry.id.org = text(rng, size);
    entry.restarts = entry.action == Action::Update && rng.bool();
    entry.changes = (0..rng.usize(..4)).map(|_| change(&text(rng, size))).collect();
    entry.warnings = (0..rng.usize(..3)).map(|_| text(rng, size)).collect();
    entry.message = rng.bool().then(|| text(rng, size));
    entry
}

/// The lines outside fences, without their code spans. It fails if a fence or a span is left open.
fn prose(markdown: &str) -> Vec<String> {
    let ticks = |text: &str| text.len() - text.trim_start_matches('`').len();
    let (mut lines, mut fence) = (Vec::new(), 0);
    for line in markdown.lines() {
        if fence > 0 {
            if ticks(line.trim()) >= fence && line.trim().trim_matches('`').is_empty() {
                fence = 0;
            }
        } else if ticks(line) >= 3 && !line[ticks(line)..].contains('`') {
            fence = ticks(line);
        } else {
            let (mut outside, mut rest, mut span) = (String::new(), line, 0);
            while let Some(start) = rest.find('`') {
                let run = ticks(&rest[start..]);
                if span == 0 {
                    outside += &rest[..start];
                    span = run;
                } else if span == run {
                    span = 0;
                }
                rest = &rest[start + run..];
            }
            assert_eq!(span, 0, "{line}");
            lines.push(outside + rest);
        }
    }
    assert_eq!(fence, 0);
    lines
}

#[test]
fn any_report_fits_is_well_formed_and_loses_deletions_last() {
    let mut shortened = 0;
    for seed in 0..120 {
        let rng = &mut Rng::with_seed(seed);
        let (count, size) = [(10, 10), (20, 40_000), (200, 100), (600, 2000), (5000, 10)][seed as usize % 5];
        let entries: Vec<Entry> = (0..rng.usize(..count)).map(|number| random(rng, number, size)).collect();
        let jobs = (0..rng.usize(..3)).map(|_| text(rng, size)).collect();
        let heading = Heading { environment: Some(text(rng, size)), jobs, ..Heading::default() };
        let markdown = report(&entries, RunMode::Plan, &heading);
        assert!(markdown.len() <= MOST_BYTES, "seed {seed}: {} bytes", markdown.len());

        let prose = prose(&markdown);
        let starting = |start: &str| prose.iter().filter(|line| line.starts_with(start)).count();
        assert!(!prose.iter().any(|line| line.contains(MARK)), "seed {seed}");
        assert_eq!(starting("<details>"), starting("</details>"), "seed {seed}");

        let (listed, deletions) = (starting(" **"), starting(" **to delete**"));
        let is_shortened = starting("**Left out") == 1;
        assert!(listed == entries.len() || is_shortened, "seed {seed}");
        let all_deletions = entries.iter().filter(|entry| entry.action == Action::Delete).count();
        assert!(deletions == all_deletions || deletions == listed, "seed {seed}");
        let mut verbs = prose.iter().filter(|line| line.starts_with(" **"));
        assert!(verbs.by_ref().take(deletions).all(|line| line.starts_with(" **to delete**")), "seed {seed}");
        shortened += usize::from(is_shortened);
    }
    assert!((30..100).contains(&shortened), "{shortened}");
}

#[test]
fn one_huge_diff_costs_no_other_its_own() {
    let update = |name, text: &str| Entry { changes: vec![change(text)], ..plain(Action::Update, name) };
    let entries = [update("small", "kept"), update("huge", &"x".repeat(MOST_BYTES))];
    let markdown = report(&entries, RunMode::Plan, &Heading::default());
    assert!(markdown.contains("\"kept\"") && markdown.contains("`secret huge` **to update**"), "{markdown}");
    assert!(markdown.contains("the diffs of 1 entry."), "{markdown}");
}

#[test]
fn the_environment_and_its_jobs_are_named() {
    let (environment, jobs) = (Some("staging".to_owned()), vec!["web: echo `date` @all".to_owned()]);
    let heading = Heading { environment, jobs, ..Heading::default() };
    let entries = [plain(Action::Create, "new"), plain(Action::Delete, "old")];
    let expected = "### Aileron plan: 1 to create, 1 to delete

Environment `staging`, in org `o`.

#### Deletions (1)

`secret old` **to delete**

#### Jobs that run before anything is changed (1)

`` web: echo `date` @all ``

#### Other resources (1)

`secret new` **to create**
";
    assert_eq!(report(&entries, RunMode::Plan, &heading), expected);
    let text = crate::report::text::report(&entries, RunMode::Plan, &heading);
    assert!(text.lines().next().is_some_and(|line| line.ends_with("changed: web: echo `date` @all")), "{text}");
}
