//! Why a text is not YAML.

use crate::Position;

/// Why a text is not YAML, and where.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind}")]
pub struct Error {
    /// Where.
    pub position: Position,
    /// Why.
    pub kind: ErrorKind,
}

/// Why a text is not YAML. No message quotes the text, which may be a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum ErrorKind {
    #[error("this line is not indented like the keys or items before it")]
    Indentation,
    #[error("this line is indented with a tab; use spaces")]
    Tab,
    #[error("this is a no-break space, which YAML does not take for a space; retype it")]
    NoBreakSpace,
    #[error("expected a key, then `:` and a space")]
    MissingColon,
    #[error("a map cannot start here; check the indentation, or quote the value if this `:` is part of it")]
    MisplacedColon,
    #[error("a list or map cannot start here; start it on a new line, or quote the value")]
    MisplacedBlock,
    #[error("expected a key, not an item of a list")]
    ItemAmongKeys,
    #[error("expected `-` and the next item of the list")]
    MissingDash,
    #[error("there is more text after the end of the value")]
    TextAfterValue,
    #[error("a value cannot start with this character; quote the value")]
    ReservedCharacter,
    #[error("a value is missing")]
    MissingValue,
    #[error("expected `,` or the closing bracket")]
    MissingComma,
    #[error("this bracket is not closed")]
    UnclosedBracket,
    #[error("this quote is not closed")]
    UnclosedQuote,
    #[error("this quote is not closed on its line, and the next quote does not end a value")]
    RunawayQuote,
    #[error("unknown or malformed escape; double the backslash, or use single quotes")]
    Escape,
    #[error("this escape is not a character, or is half of a surrogate pair")]
    EscapedCode,
    #[error("the text of a `|` or `>` block starts on the next line")]
    BlockHeader,
    #[error("malformed anchor or alias; quote the value if it starts with `&` or `*`")]
    AnchorName,
    #[error("this alias has no anchor before it; quote the value if it starts with `*`")]
    UnknownAnchor,
    #[error("this alias is inside the value that it stands for")]
    RecursiveAlias,
    #[error("a value may have one anchor and one tag, and an alias neither")]
    RepeatedProperty,
    #[error("malformed tag; quote the value if it starts with `!`")]
    Tag,
    #[error("a `%` directive is malformed, or no `---` follows it")]
    Directive,
    #[error("values are nested too deep")]
    TooDeep,
    #[error("the document has too many values")]
    TooManyNodes,
}

impl ErrorKind {
    pub(crate) fn at(self, position: Position) -> Error {
        Error { position, kind: self }
    }
}

impl Error {
    /// Text pasted from a web page looks right, and fails on the line of the odd space or the next. `text` is what was
    /// parsed, from `start` on.
    pub(crate) fn or_no_break_space(self, text: &str, start: Position) -> Error {
        if matches!(self.kind, ErrorKind::TooDeep | ErrorKind::TooManyNodes | ErrorKind::RecursiveAlias) {
            return self;
        }
        for (text, line) in text.lines().zip(start.line..=self.position.line) {
            if line + 1 >= self.position.line
                && let Some((before, _)) = text.split_once('\u{a0}')
            {
                let column = before.chars().count() as u32 + if line == start.line { start.column } else { 1 };
                return ErrorKind::NoBreakSpace.at(Position { line, column });
            }
        }
        self
    }
}
