//! Standard output and error. Colour is dropped unless they are terminals, and `NO_COLOR` holds. Nothing but
//! [`print_verbatim`] and [`say_verbatim`] can print a CI workflow command.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use aileron_runtime::wit::{Origin, Position, Problem, Severity};
use anstream::AutoStream;
use anstyle::{AnsiColor, Style};

use crate::error::Error;
use crate::workflow::defuse;

pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const RED: Style = AnsiColor::Red.on_default();
pub const FAINT: Style = Style::new().dimmed();

/// Prints a result that has colours.
pub fn print_styled(text: &str) -> Result<(), Error> {
    write_result(anstream::stdout(), &defuse(text))
}

/// Prints a result. Data keeps its value.
pub fn print(text: &str) -> Result<(), Error> {
    write_result(io::stdout(), &defuse(text))
}

/// Prints a result byte for byte.
pub fn print_verbatim(text: &str) -> Result<(), Error> {
    write_result(io::stdout(), text)
}

/// Prints containers' lines as a result. It fails once nobody reads them.
pub fn print_logs(lines: &[String]) -> io::Result<()> {
    let text: String = lines.iter().map(|line| log_line(line) + "\n").collect();
    io::stdout().write_all(defuse(&text).as_bytes())
}

/// Without its colours, which would show as escapes.
pub fn log_line(line: &str) -> String {
    printable(&anstream::adapter::strip_str(line).to_string()).into_owned()
}

/// A reader that has seen enough, such as `head`, is no failure.
fn write_result(mut out: impl Write, text: &str) -> Result<(), Error> {
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::Write(error)),
        _ => Ok(()),
    }
}

/// One line on standard error. If that is closed, there is nobody to tell.
pub fn say(line: impl Display) {
    _ = writeln!(anstream::stderr(), "{}", defuse(&line.to_string()));
}

/// Writes on standard error, byte for byte.
pub fn say_verbatim(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}

/// Whether the user says yes, which is the default. `None` where there is nobody to ask.
pub fn ask(question: impl Display) -> Option<bool> {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return None;
    }
    _ = write!(io::stderr(), "{} [Y/n] ", printable(&question.to_string()));
    let answer = io::stdin().lines().next()?.ok()?;
    Some(["", "y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
}

pub fn error(message: impl Display) {
    labelled(RED, "error", message);
}

/// Later lines are indented, so that none can pass for a message of its own.
pub fn error_in_lines(message: &str) {
    let mut lines = message.lines();
    error(lines.next().unwrap_or_default());
    for line in lines {
        say(format_args!("       {}", printable(line)));
    }
}

pub fn warning(message: impl Display) {
    labelled(YELLOW, "warning", message);
}

pub fn labelled(colour: Style, label: &str, message: impl Display) {
    labelled_lines(colour, label, [message.to_string()]);
}

/// In one write, since there may be thousands.
pub fn labelled_lines(colour: Style, label: &str, messages: impl IntoIterator<Item = String>) {
    let (style, mut buffer) = (colour.bold(), AutoStream::new(Vec::new(), AutoStream::choice(&io::stderr())));
    for message in messages {
        _ = writeln!(buffer, "{}", defuse(&format!("{style}{label}:{style:#} {}", printable(&message))));
    }
    _ = io::stderr().write_all(&buffer.into_inner());
}

pub fn problems(problems: &[Problem]) {
    for Problem { severity, origin: Origin { file, position, .. }, message } in problems {
        let (colour, label) = match severity {
            Severity::Error => (RED, "error"),
            Severity::Warning => (YELLOW, "warning"),
            Severity::Audit => (FAINT, "audit"),
            Severity::Skipped => (FAINT, "skipped"),
        };
        match *position {
            Position { line: 0, .. } => labelled(colour, label, message),
            Position { line, column } => labelled(colour, label, format_args!("{file}:{line}:{column}: {message}")),
        }
    }
}

/// Text from a file or a server, made unable to move the cursor, reverse the line or start a new one.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe =
        |c: char| c.is_control() && c != '\t' || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_unsafe) {
        return text.into();
    }
    text.chars().map(|c| if is_unsafe(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}
