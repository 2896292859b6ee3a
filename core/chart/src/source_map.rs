//! Which line of a template each line of its output came from.

use bstr::ByteSlice;

/// Where a piece of output starts, and the line of its template.
pub struct Span {
    pub offset: usize,
    pub line: u32,
    /// It is the template's own text, so its lines follow the template's.
    pub is_verbatim: bool,
}

/// For each line of `output`, the template's line that its first word came from.
pub fn source_lines(output: &[u8], spans: &[Span]) -> Vec<u32> {
    let starts: Vec<usize> = std::iter::once(0).chain(output.find_iter("\n").map(|at| at + 1)).collect();
    let source_line = |(index, start): (usize, &usize)| {
        let word = start + output[*start..].iter().take_while(|byte| **byte == b' ').count();
        let Some(span) = spans[..spans.partition_point(|span| span.offset <= word)].last() else { return 1 };
        if !span.is_verbatim {
            return span.line;
        }
        span.line + (index + 1).saturating_sub(starts.partition_point(|start| *start <= span.offset)) as u32
    };
    starts.iter().enumerate().map(source_line).collect()
}
