//! Findings and problems at their places in the user's files, each with the edit that mends it.

use std::collections::BTreeMap;

use aileron_model::document::{Position, decode};
use aileron_protocol::editor::{Diagnostic, Location, QuickFix, Span};
use aileron_protocol::report::{Finding, Remedy};
use aileron_protocol::{Origin, Problem, Severity};
use foldhash::HashSet;

use crate::error::EditorError;
use crate::outline::{Style, Token};
use crate::text::Text;
use crate::workspace::{Files, Scope, path};

pub(crate) fn of_error(files: &Files, error: EditorError) -> Vec<Diagnostic> {
    let problem = match error {
        EditorError::Diagnosed(diagnostics) => return diagnostics,
        EditorError::Problem(problem) => problem,
        other => Origin::default().report(Severity::Error, other),
    };
    let mut all = [(of_problem(problem), None)];
    mark_tokens(files, &mut all);
    all.into_iter().map(|(diagnostic, _)| diagnostic).collect()
}

pub(crate) fn of_problem(Problem { severity, origin: Origin { file, position }, message }: Problem) -> Diagnostic {
    let location = at(file, position);
    Diagnostic { location, severity, rule: None, message, help: None, resource: None, path: String::new(), fix: None }
}

fn of_finding(finding: Finding) -> (Diagnostic, Option<Remedy>) {
    let Finding { rule, severity, message, help, origin, end_column, resource, path, remedy, .. } = finding;
    let mut diagnostic = of_problem(Problem { severity, origin, message });
    diagnostic.location.span.end.column = end_column;
    (Diagnostic { rule: Some(rule), help, resource, path, ..diagnostic }, remedy)
}

/// What a command told, without what was skipped.
pub(crate) async fn of_command(
    scope: &Scope<'_>,
    findings: Vec<Finding>,
    mut problems: Vec<Problem>,
) -> Vec<Diagnostic> {
    // Each environment tells of the same ones.
    let mut seen = HashSet::default();
    problems.retain(|Problem { severity, origin, message }| {
        *severity != Severity::Skipped && seen.insert((origin.to_string(), message.clone()))
    });
    let problems = problems.into_iter().map(|problem| (of_problem(problem), None));
    let mut all: Vec<_> = findings.into_iter().map(of_finding).chain(problems).collect();
    for (diagnostic, remedy) in &mut all {
        if !place(scope, diagnostic).await {
            *remedy = None;
        }
    }
    mark_tokens(scope.files, &mut all);
    all.into_iter().map(|(diagnostic, _)| diagnostic).collect()
}

/// Gives it a whole path, or none if it is in no file here. The result is whether it is still where it was found.
async fn place(scope: &Scope<'_>, Diagnostic { location, message, .. }: &mut Diagnostic) -> bool {
    let path_of = async |name: &str| Some(scope.files.read(&path::resolve(&scope.root, name)).await.ok()?.name.clone());
    *message = scope.without_root(message);
    if let Some(path) = path_of(&location.file).await {
        location.file = path;
        return true;
    }
    let Location { file: name, span } = std::mem::replace(location, at(String::new(), Position::default()));
    if let Some((file, position, cause)) = starts_with_place(message).filter(|_| name.is_empty()) {
        if let Some(path) = path_of(file).await {
            (*location, *message) = (at(path, position), cause.to_owned());
        }
    } else if let Some((file, line)) = release_in(&name)
        && let Some(path) = path_of(file).await
    {
        *location = at(path, Position { line, column: 1 });
    } else if !name.is_empty() {
        *message = format!("{}:{}: {message}", scope.without_root(&name), span.start.line);
    }
    false
}

/// The message of a chart that does not render is `FILE:LINE:COLUMN: CAUSE`.
fn starts_with_place(message: &str) -> Option<(&str, Position, &str)> {
    let (place, cause) = message.split_once(": ")?;
    let [column, line, file] = Vec::from_iter(place.rsplitn(3, ':'))[..] else { return None };
    Some((file, Position { line: line.parse().ok()?, column: column.parse().ok()? }, cause))
}

/// What a Release renders is named `FILE (TITLE at line LINE)`.
fn release_in(name: &str) -> Option<(&str, u32)> {
    let (start, line) = name.strip_suffix(')')?.rsplit_once(" at line ")?;
    Some((start.rsplit_once(" (")?.0, line.parse().ok()?))
}

fn at(file: String, position: Position) -> Location {
    Location { file, span: Span { start: position, end: position } }
}

/// Gives each the extent of what it points at, and its fix. What lint read may have been written anew, so only the file
/// itself can tell either.
fn mark_tokens(files: &Files, all: &mut [(Diagnostic, Option<Remedy>)]) {
    let mut by_file: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for each in all {
        by_file.entry(each.0.location.file.clone()).or_default().push(each);
    }
    for (source, in_file) in by_file.into_iter().filter_map(|(path, in_file)| Some((files.known(&path)?, in_file))) {
        let content = decode(&source.bytes).unwrap_or_default();
        let (text, mut tokens) = (Text::new(&source.name, &content), BTreeMap::new());
        // SOPS signs all of a file.
        let is_encrypted = aileron_model::sops::has_ciphertext(&content);
        for node in &text.nodes {
            node.each_token(&mut |token| {
                _ = tokens.insert(token.start - usize::from(token.style == Style::Quoted), token)
            });
        }
        for (diagnostic, remedy) in in_file {
            let start = text.offset(diagnostic.location.span.start);
            let Some((&start, token)) = start.and_then(|start| tokens.get_key_value(&start)) else { continue };
            if token.text.is_empty() || token.text.contains(['\n', '\r']) {
                continue;
            }
            let end = content.len().min(token.range().end + (token.start - start));
            diagnostic.location.span = text.span(start..end);
            let is_editable = !is_encrypted && !token.text.contains("{{");
            diagnostic.fix = remedy.take().filter(|_| is_editable).and_then(|remedy| fix(&text, *token, &remedy));
        }
    }
}

/// No edit repeats the value, which may be secret.
fn fix(text: &Text, token: Token, remedy: &Remedy) -> Option<QuickFix> {
    let (start, end, is_quoted) = (token.start, token.range().end, token.style == Style::Quoted);
    let (title, edits) = match remedy {
        Remedy::Respell((from, to)) | Remedy::Guess((from, to)) => {
            let kept = token.text.strip_suffix(from.as_str())?.len();
            (format!("Change to `{to}`"), vec![text.edit(start + kept..end, to)])
        }
        Remedy::Quote if !is_quoted => {
            ("Put the value in quotes".to_owned(), vec![text.edit(start..start, "\""), text.edit(end..end, "\"")])
        }
        Remedy::Unquote if is_quoted => {
            ("Remove the quotes".to_owned(), vec![text.edit(start - 1..start, ""), text.edit(end..end + 1, "")])
        }
        _ => return None,
    };
    Some(QuickFix { title, edits, is_certain: !matches!(remedy, Remedy::Guess(_)) })
}
