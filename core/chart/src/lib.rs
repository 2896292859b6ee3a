//! Helm charts to text, with no I/O: Go templates as Helm 4 runs them, and Jinja beside them.
//!
//! ```text
//! Package ──chart──▶ Chart ──values──▶ enabled charts, and their values
//!              │                              │
//!           Wanted                       go, jinja ──manifest──▶ Rendered
//! ```
//!
//! What a chart depends on but does not hold is [`Wanted`]: the host fetches it, and asks again.

mod archive;
mod chart;
mod credentials;
mod glob;
mod go;
mod ignore;
mod jinja;
mod json;
mod manifest;
mod metadata;
mod render;
pub mod repository;
mod semver;
mod toml;
mod values;
mod world;
mod yaml;

use std::fmt;

pub use chart::{Content, File, Package, Wanted};
pub use ignore::kept_paths;
pub use manifest::Source;
pub use render::{Job, Outcome, Provenance, Rendered, SchemaCheck, defaults, render};
pub use values::{Assignment, Flag};
pub use world::Pin;

/// How deep templates may include one another.
pub const DEEPEST_INCLUDE: usize = 250;
/// The most bytes that a chart, or any part of it, may render to.
pub const LONGEST_OUTPUT: usize = 32 << 20;
/// Of an endless chain of includes, only both ends are shown.
const FRAMES_SHOWN: usize = 8;

/// Every function that Go templates can call.
pub fn function_names() -> impl Iterator<Item = &'static str> {
    go::functions::names()
}

/// Why a chart does not render.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChartError {
    /// What is wrong.
    pub cause: String,
    /// Where, and then each place from which that was included.
    pub frames: Vec<Frame>,
}

/// A place in a file. Line and column start at 1, and are 0 if they are not known.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Frame {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

impl ChartError {
    fn new(cause: impl Into<String>) -> ChartError {
        ChartError { cause: cause.into(), frames: Vec::new() }
    }

    fn in_file(file: &str, cause: impl Into<String>) -> ChartError {
        ChartError::new(cause).through(Frame { file: file.to_owned(), line: 0, column: 0 })
    }

    fn through(mut self, frame: Frame) -> ChartError {
        if self.frames.len() == FRAMES_SHOWN {
            self.frames.remove(FRAMES_SHOWN / 2);
        }
        self.frames.push(frame);
        self
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        [self.line, self.column].iter().take_while(|it| **it > 0).try_for_each(|number| write!(f, ":{number}"))
    }
}

impl fmt::Display for ChartError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.frames.iter().take(1).try_for_each(|frame| write!(f, "{frame}: "))?;
        f.write_str(&self.cause)?;
        self.frames.iter().skip(1).try_for_each(|frame| write!(f, "\n  included from {frame}"))
    }
}

impl std::error::Error for ChartError {}

fn too_much_output() -> String {
    format!("the output is larger than {} MiB", LONGEST_OUTPUT >> 20)
}

/// Where a piece of output starts, and the line of its template.
struct Mark {
    offset: usize,
    line: u32,
    /// It is the template's own text, so its lines follow the template's.
    is_verbatim: bool,
}

impl Mark {
    /// For each line of `out`, the template's line that its first word came from.
    fn lines(out: &str, marks: &[Mark]) -> Vec<u32> {
        let starts: Vec<usize> = std::iter::once(0).chain(out.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let line_of = |(index, start): (usize, &usize)| {
            let word = out.len() - out[*start..].trim_start_matches(' ').len();
            let mark = marks[..marks.partition_point(|mark| mark.offset <= word)].last();
            let passed = |mark: &Mark| (index + 1).saturating_sub(starts.partition_point(|it| *it <= mark.offset));
            mark.map_or(1, |mark| mark.line + if mark.is_verbatim { passed(mark) as u32 } else { 0 })
        };
        starts.iter().enumerate().map(line_of).collect()
    }
}
