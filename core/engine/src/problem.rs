//! What is reported about input files.

use std::fmt::Display;

use aileron_model::document::Position;
use serde::{Deserialize, Serialize};

/// A place in an input file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    /// The file, as the user named it.
    pub file: String,
    /// The place in it.
    pub position: Position,
}

/// How much a problem matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// Nothing may be printed or written.
    Error,
    /// Work goes on, but may not do what was meant.
    Warning,
    /// A guardrail that only audits does not hold. It fails nothing.
    Audit,
    /// A document that is not a Control Plane resource was left out.
    Skipped,
}

/// One thing to tell the user about their input. It never quotes a secret's value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// How much it matters.
    pub severity: Severity,
    /// Where it is.
    pub origin: Origin,
    /// The cause and, where there is one, the remedy.
    pub message: String,
}

impl Origin {
    pub(crate) fn new(file: &str, position: Position) -> Origin {
        Origin { file: file.to_owned(), position }
    }

    pub(crate) fn report(&self, severity: Severity, message: impl Display) -> Problem {
        Problem { severity, origin: self.clone(), message: message.to_string() }
    }
}

impl Display for Origin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.file, self.position.line)
    }
}

/// The first few of `names`, and how many more there are, for a message.
pub(crate) fn first_few(names: &[impl Display]) -> String {
    const MOST_NAMED: usize = 5;
    let named = names.iter().take(MOST_NAMED).map(ToString::to_string).collect::<Vec<_>>().join(", ");
    match names.len().saturating_sub(MOST_NAMED) {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_long_list_is_cut_to_five_and_counted() {
        assert_eq!(super::first_few(&[1, 2, 3, 4, 5]), "1, 2, 3, 4, 5");
        assert_eq!(super::first_few(&[1, 2, 3, 4, 5, 6, 7]), "1, 2, 3, 4, 5 and 2 more");
    }
}
