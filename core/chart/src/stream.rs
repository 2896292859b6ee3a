//! Documents to what `helm template` prints, byte for byte.

use crate::error::ChartError;
use crate::glob;
use crate::manifest::{self, Document, Role};
use crate::package::File;

const SOURCE: &str = "# Source: ";

/// Where one document of the stream came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// The template's file.
    pub file: String,
    /// The line of the stream on which the document's `---` stands.
    pub first_line: u32,
    /// For that line and each after it, the template's.
    pub lines: Vec<u32>,
}

#[derive(Default)]
pub struct Stream {
    pub text: String,
    pub sources: Vec<Source>,
    /// How many `text` has.
    lines: u32,
}

impl Stream {
    /// The hooks are last among `documents`. Blank lines are trimmed from the end of what comes before them.
    pub fn of(documents: &[Document]) -> Result<Stream, ChartError> {
        let (others, hooks) =
            documents.split_at(documents.partition_point(|each| !matches!(each.role, Role::Hook { .. })));
        let mut stream = Stream::default();
        for document in others {
            stream.add(document)?;
        }
        let blank = stream.text.split_off(stream.text.trim_end().len());
        stream.text.push('\n');
        stream.lines = stream.lines + 1 - count_lines(&blank);
        for document in hooks {
            stream.add(document)?;
        }
        Ok(stream)
    }

    fn add(&mut self, document: &Document) -> Result<(), ChartError> {
        // The two lines of the header count as the document's first.
        let lines = document.lines.first().map_or(Vec::new(), |&first| [&[first, first], document.lines].concat());
        self.append(&with_header(document), document.file, lines)
    }

    fn append(&mut self, text: &str, file: &str, lines: Vec<u32>) -> Result<(), ChartError> {
        self.text += text;
        if self.text.len() > crate::MAX_OUTPUT_BYTES {
            return Err(ChartError::in_file(file, crate::output_too_large()));
        }
        self.sources.push(Source { file: file.to_owned(), first_line: self.lines + 1, lines });
        self.lines += count_lines(text);
        Ok(())
    }

    /// `--show-only`: for each pattern in turn, the documents of the templates that it matches. There must be some.
    pub fn only(self, patterns: &[String]) -> Result<Stream, ChartError> {
        if patterns.is_empty() {
            return Ok(self);
        }
        let (documents, mut shown) = (manifest::split(&self.text), Stream::default());
        for text in patterns {
            let no_match = || ChartError::in_file("--show-only", format!("no template {text} renders a document"));
            let pattern = glob::compile(text, glob::Dialect::Shell).ok_or_else(no_match)?;
            let before = shown.sources.len();
            for &(lines_before, document) in &documents {
                if template_of(document).is_some_and(|path| pattern.is_match(path)) {
                    let (file, lines) =
                        self.lines_of(lines_before as u32, count_lines(document) + 2).unwrap_or_default();
                    shown.append(&format!("---\n{document}\n"), file, lines)?;
                }
            }
            if shown.sources.len() == before {
                return Err(no_match());
            }
        }
        Ok(shown)
    }

    /// The template behind these lines of the stream, and its own lines.
    fn lines_of(&self, first: u32, count: u32) -> Option<(&str, Vec<u32>)> {
        let source = self.sources[..self.sources.partition_point(|source| source.first_line <= first)].last()?;
        let lines = source.lines.iter().skip((first - source.first_line) as usize).take(count as usize);
        Some((&source.file, lines.copied().collect()))
    }
}

/// `--output-dir`: each document with its file, which is below the release's name if that is given.
pub fn files(documents: &[Document], release: Option<&str>) -> Vec<File> {
    let folder = release.map_or(String::new(), |name| format!("{name}/"));
    let file = |document: &Document| File { path: folder.clone() + document.name, bytes: with_header(document).into() };
    documents.iter().map(file).collect()
}

fn with_header(document: &Document) -> String {
    ["---\n", SOURCE, &document.name.replace(char::is_control, "?"), "\n", document.text, "\n"].concat()
}

/// The path in a document's header, without the chart's name.
fn template_of(document: &str) -> Option<&str> {
    document.split_once(SOURCE)?.1.split_once('/')?.1.split('\n').next()
}

fn count_lines(text: &str) -> u32 {
    text.bytes().filter(|byte| *byte == b'\n').count() as u32
}
