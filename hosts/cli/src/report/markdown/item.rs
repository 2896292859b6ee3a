//! One resource or job in the report, in the parts that can be left out.

use aileron_runtime::wit::report::{Action, Entry};

use super::syntax::{code, diff_block, folded, short_code};
use crate::report::condensed::is_routine;
use crate::report::wording::{RunMode, explanation, verb};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Deletions,
    Restarts,
    Failures,
    Jobs,
    Other,
}

impl Section {
    /// In the order of the report.
    pub const ALL: [Section; 5] =
        [Section::Deletions, Section::Restarts, Section::Failures, Section::Jobs, Section::Other];

    pub fn title(self) -> &'static str {
        match self {
            Section::Deletions => "Deletions",
            Section::Restarts => "Restarts",
            Section::Failures => "Failures",
            Section::Jobs => "Jobs that run before anything is changed",
            Section::Other => "Other resources",
        }
    }

    fn of(entry: &Entry) -> Section {
        match entry.action {
            Action::Delete => Section::Deletions,
            // One failure may skip hundreds, which would bury it.
            Action::Skipped => Section::Other,
            _ if !entry.succeeded => Section::Failures,
            _ if entry.restarts => Section::Restarts,
            _ => Section::Other,
        }
    }
}

/// Each part is whole paragraphs, or empty.
pub struct Item {
    pub section: Section,
    /// Nothing is said of it but that it is new or unchanged.
    pub is_routine: bool,
    /// What happens to it and why, with its URLs and notes.
    pub head: String,
    /// Stands in for `head`, and is of a bounded length.
    pub short_head: String,
    /// What an update changes.
    pub diff: String,
    /// What a new resource has, and what plugins changed.
    pub fields: String,
}

impl Item {
    pub fn of_entry(entry: &Entry, mode: RunMode) -> Item {
        let line = |code: fn(&str) -> String| {
            let explanation = explanation(entry).map(|text| format!(": {}", code(&text))).unwrap_or_default();
            format!("\n{} **{}**{explanation}\n", code(&entry.id.title), verb(entry, mode))
        };
        let mut head = line(code);
        head.extend(entry.urls.iter().map(|url| format!("\n{}\n", code(url))));
        head.extend(entry.warnings.iter().map(|warning| format!("\n> {}\n", code(warning))));
        let (mut diff, mut fields) = (String::new(), String::new());
        match entry.action {
            _ if entry.changes.is_empty() => {}
            Action::Update => diff = diff_block(&entry.changes),
            Action::Create => fields = folded("Fields", &entry.changes),
            _ => {}
        }
        // A Plugin's name has only letters, digits, `-` and `.`.
        for transform in &entry.transforms {
            fields += &folded(&format!("Plugin {}", transform.plugin), &transform.changes);
        }
        let (section, is_routine) = (Section::of(entry), is_routine(entry));
        Item { section, is_routine, head, short_head: line(short_code), diff, fields }
    }

    pub fn of_job(job: &str) -> Item {
        let [head, short_head] = [code(job), short_code(job)].map(|job| format!("\n{job}\n"));
        Item { section: Section::Jobs, is_routine: false, head, short_head, diff: String::new(), fields: String::new() }
    }

    pub fn text(&self) -> String {
        format!("{}{}{}", self.head, self.diff, self.fields)
    }

    pub fn size(&self) -> usize {
        self.head.len() + self.diff.len() + self.fields.len()
    }
}
