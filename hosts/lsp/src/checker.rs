//! Checks the open documents whenever they or the disk change, and publishes what differs from last time.

use std::collections::{BTreeMap, HashMap};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use aileron_runtime::wit::editor::{self, EditorAnswer, Location, Question, Span};
use aileron_runtime::wit::{Position, Severity};
use gen_lsp_types::{Code, Diagnostic, DiagnosticSeverity, PublishDiagnosticsParams};
use lsp_server::{Message, Notification, Request};
use serde_json::json;
use url::Url;

use crate::actions;
use crate::buffers::Buffers;
use crate::host::{Asker, Snapshot};
use crate::server::respond;

/// How often the disk is looked at while nobody types.
const IDLE: Duration = Duration::from_secs(2);
/// Looking at the disk may take one part in so many of the time, which matters only in a very large folder.
const DISK_SHARE: u32 = 20;

pub enum Event {
    /// With the path that was edited, if one was. Otherwise a file may have been saved.
    Changed(Buffers, Option<String>),
    /// It is answered once the diagnostics are those of the text that it is about.
    CodeAction(Request),
}

pub struct Checker<S> {
    asker: Asker,
    send: S,
    buffers: Buffers,
    /// By path.
    found: BTreeMap<String, Vec<editor::Diagnostic>>,
    published: HashMap<Url, (Option<i32>, Vec<Diagnostic>)>,
    next_refresh: Instant,
}

impl<S: Fn(Message)> Checker<S> {
    pub fn new(asker: Asker, send: S) -> Checker<S> {
        let (buffers, found, published) = Default::default();
        Checker { asker, send, buffers, found, published, next_refresh: Instant::now() }
    }

    /// Edits that arrive during a check are taken together.
    pub fn run(mut self, events: &Receiver<Event>) {
        let mut seen_changes = 0;
        loop {
            let first = match events.recv_timeout(IDLE) {
                Err(RecvTimeoutError::Disconnected) => return,
                first => first.ok(),
            };
            let (mut is_due, mut edited, mut request) = (false, None, None);
            for event in first.into_iter().chain(events.try_iter()) {
                match event {
                    Event::Changed(buffers, path) => {
                        if path.is_none() {
                            self.next_refresh = Instant::now();
                            self.asker.charts.borrow_mut().forget_failures();
                        }
                        (self.buffers, edited, is_due) = (buffers, path.or(edited), true);
                    }
                    Event::CodeAction(asked) => {
                        request = Some(asked);
                        break;
                    }
                }
            }
            let changes = self.refresh();
            if is_due || changes != seen_changes {
                self.check(edited);
                seen_changes = changes;
            }
            if let Some(Request { id, params, .. }) = request {
                (self.send)(respond(id, actions::at(&self.asker.at(&self.buffers), &self.found, params)));
            }
        }
    }

    /// Gives how often the disk has changed.
    fn refresh(&mut self) -> u64 {
        let (mut disk, start) = (self.asker.disk(), Instant::now());
        if start >= self.next_refresh {
            disk.refresh();
            self.next_refresh = start + start.elapsed() * DISK_SHARE;
        }
        disk.changes
    }

    /// The edited file goes first, so that no other project keeps it waiting.
    fn check(&mut self, edited: Option<String>) {
        let (snapshot, mut found) = (self.asker.at(&self.buffers), BTreeMap::new());
        let mut earlier = std::mem::take(&mut self.published);
        let open = &self.buffers.by_path;
        for path in edited.iter().filter(|path| open.contains_key(*path)).chain(open.keys()) {
            if found.contains_key(path) {
                continue;
            }
            for (file, diagnostics) in report(&snapshot, path) {
                let Some(uri) = self.buffers.uri_of(&file).filter(|_| !found.contains_key(&file)) else { continue };
                let shown = diagnostics.iter().map(|diagnostic| for_client(&snapshot, &file, diagnostic));
                let now = (open.get(&file).map(|buffer| buffer.version), shown.collect());
                if earlier.remove(&uri).unwrap_or_default() != now {
                    (self.send)(publish(uri.clone(), now.clone()));
                }
                self.published.insert(uri, now);
                found.insert(file, diagnostics);
            }
        }
        for (uri, _) in earlier.into_iter().filter(|(_, (_, diagnostics))| !diagnostics.is_empty()) {
            (self.send)(publish(uri, Default::default()));
        }
        self.found = found;
        if open.is_empty() {
            self.asker.disk().clear();
        }
    }
}

fn publish(uri: Url, (version, diagnostics): (Option<i32>, Vec<Diagnostic>)) -> Message {
    let params = PublishDiagnosticsParams { uri, version, diagnostics };
    Notification::new("textDocument/publishDiagnostics".to_owned(), params).into()
}

/// The diagnostics of each file that is checked with this one, if it has any or is open.
fn report(snapshot: &Snapshot, path: &str) -> BTreeMap<String, Vec<editor::Diagnostic>> {
    let (files, diagnostics) = match snapshot.ask(path, Question::Check) {
        Ok(EditorAnswer::Report(report)) => (report.files, report.diagnostics),
        Ok(_) => Default::default(),
        Err(error) => (vec![path.to_owned()], vec![failure(format!("this file is not checked: {error}"))]),
    };
    let open =
        files.iter().map(|file| snapshot.real_path(file)).filter(|file| snapshot.buffers.by_path.contains_key(file));
    let mut by_file: BTreeMap<String, Vec<_>> = open.map(|file| (file, Vec::new())).collect();
    let (general, placed): (Vec<_>, Vec<_>) =
        diagnostics.into_iter().partition(|diagnostic| diagnostic.location.file.is_empty());
    for diagnostic in placed {
        by_file.entry(snapshot.real_path(&diagnostic.location.file)).or_default().push(diagnostic);
    }
    let is_error = |diagnostic: &editor::Diagnostic| diagnostic.severity == Severity::Error;
    for (_, own) in by_file.iter_mut().filter(|(file, _)| snapshot.buffers.by_path.contains_key(*file)) {
        // Beside an error of its own, a file needs no warning that there is one.
        let has_error = own.iter().any(is_error);
        own.extend(general.iter().filter(|diagnostic| is_error(diagnostic) || !has_error).cloned());
    }
    by_file
}

fn failure(message: String) -> editor::Diagnostic {
    let start = Position { line: 1, column: 1 };
    let location = Location { file: String::new(), span: Span { start, end: start } };
    let (rule, help, resource, path, fix) = Default::default();
    editor::Diagnostic { location, severity: Severity::Error, message, rule, help, resource, path, fix }
}

/// `data` has the rest of what `lint -o json` gives.
pub fn for_client(snapshot: &Snapshot, file: &str, diagnostic: &editor::Diagnostic) -> Diagnostic {
    let editor::Diagnostic { location, severity, rule, message, help, resource, path, .. } = diagnostic;
    let severity = match severity {
        Severity::Error => DiagnosticSeverity::Error,
        Severity::Warning => DiagnosticSeverity::Warning,
        Severity::Audit | Severity::Skipped => DiagnosticSeverity::Information,
    };
    Diagnostic {
        range: snapshot.text(file).range(&location.span),
        severity: Some(severity),
        code: rule.clone().map(Code::String),
        source: Some("aileron".to_owned()),
        message: help.as_ref().map_or(message.clone(), |help| format!("{message}\nhelp: {help}")).into(),
        data: Some(json!({"resource": resource, "path": path})),
        ..Diagnostic::default()
    }
}
