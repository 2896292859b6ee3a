//! An error, and the places that led to it.

use std::fmt;

/// Of an endless chain of includes, only both ends are shown.
const MAX_FRAMES: usize = 8;

/// Why a chart does not render.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChartError {
    /// What is wrong.
    pub cause: String,
    /// Where, and then each place from which that was included.
    pub(crate) frames: Vec<Frame>,
}

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    pub file: String,
    pub at: Position,
}

/// Both start at 1, and are 0 if they are not known. Columns count characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// Where a text is malformed, and how. Whoever knows the text's file makes a [`ChartError`] of it.
pub type SyntaxError = (Position, String);

pub fn error_at(file: &str, at: Position, cause: impl Into<String>) -> ChartError {
    ChartError::new(cause).at(file, at)
}

impl ChartError {
    pub(crate) fn new(cause: impl Into<String>) -> ChartError {
        ChartError { cause: cause.into(), frames: Vec::new() }
    }

    pub(crate) fn in_file(file: &str, cause: impl Into<String>) -> ChartError {
        error_at(file, Position::default(), cause)
    }

    /// Adds the next frame outwards.
    pub(crate) fn at(mut self, file: &str, at: Position) -> ChartError {
        if self.frames.len() == MAX_FRAMES {
            self.frames.remove(MAX_FRAMES / 2);
        }
        self.frames.push(Frame { file: file.to_owned(), at });
        self
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.at.line, self.at.column) {
            (0, _) => f.write_str(&self.file),
            (line, 0) => write!(f, "{}:{line}", self.file),
            (line, column) => write!(f, "{}:{line}:{column}", self.file),
        }
    }
}

impl fmt::Display for ChartError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((innermost, callers)) = self.frames.split_first() else { return f.write_str(&self.cause) };
        write!(f, "{innermost}: {}", self.cause)?;
        for caller in callers {
            write!(f, "\n  included from {caller}")?;
        }
        Ok(())
    }
}

impl std::error::Error for ChartError {}
