//! Reads by indentation, and takes what is unfinished to end with its line or its block.

use aileron_model::document::MAX_DEPTH;

use super::{Entry, Node, Style, Token};

/// The column of what a value is in. A document is in nothing.
type Indent = Option<usize>;

#[derive(Clone, Copy)]
pub(super) struct Scanner<'a> {
    text: &'a str,
    at: usize,
    line_start: usize,
    depth: usize,
}

/// What stands before a value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum After {
    Key,
    /// A dash, or nothing. A map or a list may start on the same line.
    Other,
}

/// What ends a scalar with no quotes, besides a comment and the end of its line.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stop {
    Nothing,
    Colon,
    ColonOrBracket,
}

fn is_break(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

fn is_blank(byte: Option<u8>) -> bool {
    byte.is_none_or(|byte| byte.is_ascii_whitespace())
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Scanner<'a> {
        Scanner { text, at: 0, line_start: 0, depth: 0 }
    }

    pub fn documents(mut self) -> Vec<Node<'a>> {
        let mut documents = Vec::new();
        loop {
            self.skip();
            match self.peek(0) {
                None => return documents,
                Some(_) if self.is_at_end() => self.at += "---".len(),
                Some(b'%') if self.column() == 0 => self.at = self.line_end(),
                Some(_) => documents.push(self.value(None, After::Other)),
            }
        }
    }

    fn peek(&self, ahead: usize) -> Option<u8> {
        self.text.as_bytes().get(self.at + ahead).copied()
    }

    fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    fn column(&self) -> usize {
        self.at - self.line_start
    }

    fn line_end(&self) -> usize {
        self.at + memchr::memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest().len())
    }

    fn is_at(&self, sign: u8) -> bool {
        self.peek(0) == Some(sign) && is_blank(self.peek(1))
    }

    /// Of the document.
    fn is_at_end(&self) -> bool {
        let is_marker = || matches!(self.rest().get(..3), Some(b"---" | b"...")) && is_blank(self.peek(3));
        self.peek(0).is_none() || self.column() == 0 && is_marker()
    }

    /// Whether the next thing is outside what is at this column.
    fn has_left(&self, parent: Indent) -> bool {
        self.is_at_end() || Some(self.column()) <= parent
    }

    fn is_at_key(mut self) -> bool {
        self.scalar(None, Stop::Colon);
        self.is_at(b':')
    }

    fn skip_spaces(&mut self) {
        while matches!(self.peek(0), Some(b' ' | b'\t')) {
            self.at += 1;
        }
    }

    fn next_line(&mut self) {
        self.at = self.text.len().min(self.line_end() + 1);
        self.line_start = self.at;
    }

    /// White space, comments, and the lines that a template's action starts.
    fn skip(&mut self) {
        let mut is_line_start = self.column() == 0;
        loop {
            self.skip_spaces();
            match self.rest() {
                [b'\n' | b'\r' | b'#', ..] => {}
                [b'{', b'{' | b'%', ..] if is_line_start => {}
                _ => return,
            }
            self.next_line();
            is_line_start = true;
        }
    }

    /// Tags and an anchor. Gives whether there was an anchor.
    fn skip_properties(&mut self) -> bool {
        let mut has_anchor = false;
        while let Some(sign @ (b'&' | b'!')) = self.peek(0) {
            has_anchor |= sign == b'&';
            while !is_blank(self.peek(0)) {
                self.at += 1;
            }
            self.skip_spaces();
        }
        has_anchor
    }

    fn token(&self, start: usize, end: usize, style: Style) -> Token<'a> {
        Token { text: self.text.get(start..end).unwrap_or_default(), start, style, has_anchor: false }
    }

    /// What nests too deep is one scalar, so that the stack has a limit.
    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Node<'a>) -> Node<'a> {
        if self.depth >= MAX_DEPTH {
            let start = self.at;
            self.at = self.line_end();
            return Node::Scalar(self.token(start, self.at, Style::Plain));
        }
        self.depth += 1;
        let node = read(self);
        self.depth -= 1;
        node
    }

    fn value(&mut self, parent: Indent, after: After) -> Node<'a> {
        let (first_line, mut has_anchor) = (self.line_start, false);
        let column = loop {
            self.skip();
            // A key's list may be indented no further than the key.
            let is_own_list = after == After::Key && Some(self.column()) == parent && self.is_at(b'-');
            if self.is_at_end() || self.has_left(parent) && !is_own_list {
                return Node::Empty;
            }
            let column = self.column();
            has_anchor |= self.skip_properties();
            if self.peek(0).is_some_and(|byte| !is_break(byte) && byte != b'#') {
                break column;
            }
        };
        let may_nest = after == After::Other || self.line_start != first_line;
        match self.rest() {
            [b'-', ..] if may_nest && self.is_at(b'-') => return self.nested(|scanner| scanner.list(column)),
            [b'|' | b'>', ..] => return Node::Scalar(Token { has_anchor, ..self.block_scalar(parent) }),
            [b'{', b'{', ..] => {}
            [b'[' | b'{', ..] => return self.nested(|scanner| scanner.flow(parent)),
            _ => {}
        }
        let token = self.scalar(parent, if may_nest { Stop::Colon } else { Stop::Nothing });
        let mut ahead = *self;
        ahead.skip();
        let is_before_key = || !ahead.is_at_end() && ahead.column() == column && ahead.is_at_key();
        if may_nest && (self.is_at(b':') || is_before_key()) {
            return self.nested(|scanner| scanner.map(column, token));
        }
        Node::Scalar(Token { has_anchor, ..self.continued(token, parent) })
    }

    fn list(&mut self, column: usize) -> Node<'a> {
        let mut items = Vec::new();
        loop {
            // Without a dash it is indented wrongly, and is kept as an item of its own.
            self.at += usize::from(self.is_at(b'-'));
            items.push(self.value(Some(column), After::Other));
            self.skip();
            let is_next = self.column() == column && self.is_at(b'-');
            if self.is_at_end() || self.column() <= column && !is_next {
                return Node::List(items);
            }
        }
    }

    fn map(&mut self, column: usize, first_key: Token<'a>) -> Node<'a> {
        let mut entries = vec![self.entry(column, first_key)];
        loop {
            self.skip();
            if self.is_at_end() || self.column() < column {
                return Node::Map(entries);
            }
            if self.column() > column || self.is_at(b'-') || matches!(self.peek(0), Some(b'[' | b'{')) {
                let key = self.token(self.at, self.at, Style::Plain);
                entries.push(Entry { key, has_colon: true, value: self.value(column.checked_sub(1), After::Other) });
            } else {
                self.skip_properties();
                let key = self.scalar(Some(column), Stop::Colon);
                entries.push(self.entry(column, key));
            }
        }
    }

    fn entry(&mut self, column: usize, key: Token<'a>) -> Entry<'a> {
        let has_colon = self.is_at(b':');
        self.at += usize::from(has_colon);
        Entry { key, has_colon, value: if has_colon { self.value(Some(column), After::Key) } else { Node::Empty } }
    }

    /// It ends at its closing bracket or, if that is missing, where its parent's next key or item starts.
    fn flow(&mut self, parent: Indent) -> Node<'a> {
        let (is_map, mut entries, mut items) = (self.peek(0) == Some(b'{'), Vec::new(), Vec::new());
        self.at += 1;
        while self.is_still_in_flow(parent) {
            if let Some(sign @ (b',' | b']' | b'}')) = self.peek(0) {
                self.at += 1;
                if sign == b',' { continue } else { break }
            }
            let (start, first) = (self.at, self.flow_value(parent));
            let has_colon = self.peek(0) == Some(b':');
            self.at += usize::from(has_colon);
            if !is_map && !has_colon {
                items.push(first);
                continue;
            }
            let value = if has_colon && self.is_still_in_flow(parent) { self.flow_value(parent) } else { Node::Empty };
            let pair = match first {
                Node::Scalar(key) => Entry { key, has_colon, value },
                other => Entry {
                    key: self.token(start, start, Style::InFlow),
                    has_colon,
                    value: Node::List(vec![other, value]),
                },
            };
            if is_map { entries.push(pair) } else { items.push(Node::Map(vec![pair])) }
        }
        if is_map { Node::Map(entries) } else { Node::List(items) }
    }

    fn is_still_in_flow(&mut self, parent: Indent) -> bool {
        self.skip();
        let is_word = || self.peek(0).is_some_and(|byte| byte.is_ascii_alphabetic());
        let goes_on = || self.text[self.at..self.line_end()].contains([',', ']', '}']);
        let is_block = || self.is_at(b'-') || is_word() && (self.is_at_key() || !goes_on());
        !(self.is_at_end() || self.has_left(parent) && is_block())
    }

    fn flow_value(&mut self, parent: Indent) -> Node<'a> {
        let has_anchor = self.skip_properties();
        match self.rest() {
            [] | [b',' | b']' | b'}', ..] => Node::Empty,
            [b'[', ..] => self.nested(|scanner| scanner.flow(parent)),
            [b'{', ..] if self.peek(1) != Some(b'{') => self.nested(|scanner| scanner.flow(parent)),
            _ => Node::Scalar(Token { has_anchor, ..self.scalar(parent, Stop::ColonOrBracket) }),
        }
    }

    /// Leaves the scanner at what follows it on the line.
    fn scalar(&mut self, parent: Indent, stop: Stop) -> Token<'a> {
        let token = match self.peek(0) {
            Some(quote @ (b'"' | b'\'')) => self.quoted(quote, parent),
            _ => self.plain(stop),
        };
        self.skip_spaces();
        token
    }

    fn plain(&mut self, stop: Stop) -> Token<'a> {
        let (start, mut end, mut open_actions) = (self.at, self.at, 0usize);
        while let Some(byte) = self.peek(0).filter(|byte| !is_break(*byte)) {
            // Nothing ends within a template's `{{ }}`, or a placeholder's.
            match (byte, self.peek(1)) {
                (b'{', Some(b'{')) => (open_actions, self.at) = (open_actions + 1, self.at + 1),
                (b'}', Some(b'}')) if open_actions > 0 => (open_actions, self.at) = (open_actions - 1, self.at + 1),
                _ if open_actions > 0 => {}
                (b'#', _) if self.at > end => break,
                (b':', next) if stop != Stop::Nothing && is_blank(next) => break,
                (b':', Some(b',' | b']' | b'}')) | (b',' | b']' | b'}', _) if stop == Stop::ColonOrBracket => break,
                _ => {}
            }
            self.at += 1;
            if !byte.is_ascii_whitespace() {
                end = self.at;
            }
        }
        self.token(start, end, if stop == Stop::ColonOrBracket { Style::InFlow } else { Style::Plain })
    }

    /// One that is not closed within its block ends with its line.
    fn quoted(&mut self, quote: u8, parent: Indent) -> Token<'a> {
        self.at += 1;
        let (start, mut ahead) = (self.at, *self);
        loop {
            match ahead.rest() {
                [b'\\', next, ..] if quote == b'"' && !is_break(*next) => ahead.at += 2,
                [b'\'', b'\'', ..] if quote == b'\'' => ahead.at += 2,
                [byte, ..] if *byte == quote => {
                    *self = Scanner { at: ahead.at + 1, ..ahead };
                    return self.token(start, ahead.at, Style::Quoted);
                }
                [b'\n' | b'\r', ..] => {
                    ahead.next_line();
                    ahead.skip_spaces();
                    if !ahead.peek(0).is_some_and(is_break) && ahead.has_left(parent) {
                        break;
                    }
                }
                [_, ..] => ahead.at += 1,
                [] => break,
            }
        }
        self.at = self.line_end();
        self.token(start, self.at, Style::Quoted)
    }

    /// With the later lines of a scalar that has no quotes.
    fn continued(&mut self, mut token: Token<'a>, parent: Indent) -> Token<'a> {
        while token.style == Style::Plain {
            let mut ahead = *self;
            ahead.skip();
            if ahead.has_left(parent) || ahead.is_at_key() {
                break;
            }
            token = self.token(token.start, ahead.plain(Stop::Nothing).range().end, Style::Plain);
            *self = ahead;
        }
        token
    }

    fn block_scalar(&mut self, parent: Indent) -> Token<'a> {
        self.at = self.line_end();
        let (mut ahead, mut start) = (*self, None);
        while ahead.peek(0).is_some() {
            ahead.next_line();
            ahead.skip_spaces();
            if ahead.peek(0).is_some_and(is_break) {
                continue;
            }
            if ahead.has_left(parent) {
                break;
            }
            start.get_or_insert(ahead.at);
            ahead.at = ahead.line_end();
            *self = ahead;
        }
        self.token(start.unwrap_or(self.at), self.at, Style::Block)
    }
}
