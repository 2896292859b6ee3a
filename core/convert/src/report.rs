//! Findings, and the files that they point into.

use std::cell::{Cell, RefCell};

use aileron_model::document::Position;
use foldhash::fast::FixedState;
use indexmap::IndexSet;

use crate::{Finding, Template};

/// The most text that `extends`, variables and shared settings may add up to, in bytes.
const MOST_COPIED: usize = 128 << 20;

/// The help for a setting that is left out and has no stand-in.
pub const DO_WITHOUT: &str = "check that the app does without";

macro_rules! rules {
    ($($rule:ident $name:literal $summary:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Rule { $($rule),* }

        const RULES: &[(&str, &str)] = &[$((concat!("convert/", $name), $summary)),*];
    };
}

rules! {
    InvalidInput "invalid-input" "The input cannot be read, so nothing is written."
    InvalidOutput "invalid-output" "The platform would refuse a value that was carried over."
    UnknownField "unknown-field" "The converter does not know a field."
    Unsupported "unsupported" "The platform has nothing like a field or an object."
    Skipped "skipped" "A file, a service or an object is not part of the app."
    InitContainer "init-container" "An init container does not run."
    DirectoryMount "directory-mount" "A folder of the host is not mounted."
    FileMount "file-mount" "A mounted file is copied into a secret."
    EmptyVolume "empty-volume" "A volume set starts without the volume's data."
    MissingObject "missing-object" "The input refers to something that it does not hold."
    UnsetVariable "unset-variable" "An interpolated variable is not set."
    BuildImage "build-image" "An image must be built and pushed."
    ManualJob "manual-job" "A job runs only when it is started."
    RewrittenAddress "rewritten-address" "An address now names a workload."
    UncheckedAddress "unchecked-address" "An address could not be found or rewritten."
    MovedSecret "moved-secret" "A value has moved into a secret."
    Public "public" "The internet can reach a workload."
    NotPublic "not-public" "A published port is closed to the internet."
    Renamed "renamed" "A name has changed."
    Adjusted "adjusted" "A value was changed or added, to suit the platform."
}

/// The name and the summary of every rule.
pub fn rules() -> &'static [(&'static str, &'static str)] {
    RULES
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The app differs, and should work.
    Warning,
    /// It is broken, or loses data.
    Error,
}

/// A place in one of the report's files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: FileId,
    pub position: Position,
}

/// The default is no file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileId(Option<u32>);

impl FileId {
    pub fn start(self) -> Place {
        Place { file: self, position: Position::START }
    }
}

/// What a finding is about.
#[derive(Default)]
pub struct Location {
    pub place: Place,
    pub subject: Option<String>,
    pub path: String,
}

impl From<Place> for Location {
    fn from(place: Place) -> Location {
        Location { place, ..Location::default() }
    }
}

struct Source {
    name: String,
    /// The folder that its relative paths start from.
    base: String,
    templates: Vec<Template>,
}

#[derive(Default)]
pub struct Report {
    sources: RefCell<Vec<Source>>,
    findings: RefCell<Vec<(Rule, Finding)>>,
    is_refused: Cell<bool>,
    copied: Cell<usize>,
}

impl Report {
    pub fn add_file(&self, name: &str, base: &str, templates: &[Template]) -> FileId {
        let mut sources = self.sources.borrow_mut();
        sources.push(Source { name: name.to_owned(), base: base.to_owned(), templates: templates.to_vec() });
        FileId(Some(sources.len() as u32 - 1))
    }

    pub fn base(&self, file: FileId) -> String {
        file.0.and_then(|index| Some(self.sources.borrow().get(index as usize)?.base.clone())).unwrap_or_default()
    }

    pub fn add(&self, at: impl Into<Location>, rule: Rule, severity: Severity, message: String, help: String) {
        let Location { place, subject, path } = at.into();
        let (file, Position { line, column }) = self.trace(place);
        let (name, summary) = RULES[rule as usize];
        let (name, summary, is_error) = (name.to_owned(), summary.to_owned(), severity == Severity::Error);
        let finding = Finding { rule: name, summary, is_error, message, help, file, line, column, subject, path };
        self.findings.borrow_mut().push((rule, finding));
    }

    /// Nothing will be written.
    pub fn refuse(&self, at: impl Into<Location>, cause: impl ToString) {
        self.is_refused.set(true);
        self.add(at, Rule::InvalidInput, Severity::Error, cause.to_string(), String::new());
    }

    pub fn is_refused(&self) -> bool {
        self.is_refused.get()
    }

    /// Counts a copy of part of the input, and says whether it may be made.
    pub fn may_copy(&self, at: Place, bytes: usize) -> bool {
        let before = self.copied.replace(self.copied.get().saturating_add(bytes));
        if before <= MOST_COPIED && self.copied.get() > MOST_COPIED {
            self.refuse(at, format!("what is shared and repeated expands to more than {} MiB", MOST_COPIED >> 20));
        }
        self.copied.get() <= MOST_COPIED
    }

    pub fn refusals(&self) -> Vec<Finding> {
        self.findings.borrow_mut().retain(|(rule, _)| *rule == Rule::InvalidInput);
        self.take_findings()
    }

    /// By file and line, each once.
    pub fn take_findings(&self) -> Vec<Finding> {
        let distinct: IndexSet<Finding, FixedState> =
            self.findings.take().into_iter().map(|(_, finding)| finding).collect();
        let mut findings = Vec::from_iter(distinct);
        findings.sort_by(|a, b| (&a.file, a.line, a.column).cmp(&(&b.file, b.line, b.column)));
        findings
    }

    pub fn inputs(&self) -> Vec<String> {
        let mut names = Vec::new();
        for source in self.sources.borrow().iter() {
            names.extend(source.templates.iter().map(|template| template.file.clone()));
            names.extend(source.templates.is_empty().then(|| source.name.clone()));
        }
        names.sort();
        names.dedup();
        names
    }

    /// A line of a rendered chart is shown at its template.
    fn trace(&self, Place { file, position }: Place) -> (String, Position) {
        let sources = self.sources.borrow();
        let Some(source) = file.0.and_then(|index| sources.get(index as usize)) else { return Default::default() };
        let earlier = source.templates.partition_point(|template| template.first_line <= position.line);
        let Some(template) = source.templates[..earlier].last() else { return (source.name.clone(), position) };
        let line = template.lines.get((position.line - template.first_line) as usize).copied().unwrap_or(1);
        (template.file.clone(), Position { line: line.max(1), column: 1 })
    }
}
