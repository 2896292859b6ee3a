//! Maps and lists in brackets. Indentation means nothing inside them.

use crate::properties::join;
use crate::tree::{Chain, Id, Shape};
use crate::{Error, ErrorKind, Parser, Position};

pub fn is_bracket_or_comma(byte: u8) -> bool {
    matches!(byte, b',' | b'[' | b']' | b'{' | b'}')
}

impl Parser<'_> {
    /// Reads anything but a block. `parent` is the indentation of the block that it is in, unless it is in brackets.
    #[inline]
    pub(crate) fn flow_content(&mut self, parent: Option<isize>) -> Result<Id, Error> {
        match self.cursor.peek() {
            b'[' => self.flow_collection(b']'),
            b'{' => self.flow_collection(b'}'),
            quote @ (b'"' | b'\'') => self.quoted(quote),
            b'*' => self.alias(),
            b',' | b']' | b'}' | b'|' | b'>' | b'%' | b'@' | b'`' => Err(self.error(ErrorKind::ReservedCharacter)),
            first @ (b'-' | b'?' | b':') if self.cursor.is_at_indicator(first) => {
                Err(self.error(if first == b':' { ErrorKind::MisplacedColon } else { ErrorKind::MisplacedBlock }))
            }
            _ => self.plain(parent),
        }
    }

    fn flow_collection(&mut self, closer: u8) -> Result<Id, Error> {
        let (start, mut children) = (self.cursor.position(), Chain::default());
        self.descend(start)?;
        self.cursor.advance(1);
        while self.next_in_brackets(start)? != closer {
            let last = self.flow_entry(start, closer == b'}', &mut children)?;
            match self.next_in_brackets(start)? {
                b',' => self.cursor.advance(1),
                next if next == closer => {}
                _ => return Err(self.runaway_quote(last).unwrap_or_else(|| self.error(ErrorKind::MissingComma))),
            }
        }
        self.cursor.advance(1);
        self.depth -= 1;
        let end = self.cursor.position();
        self.add(if closer == b'}' { Shape::Map(children) } else { Shape::List(children) }, start, end)
    }

    /// Adds an item, or a key and its value, and gives the last node that it read.
    fn flow_entry(&mut self, bracket: Position, is_map: bool, children: &mut Chain) -> Result<Id, Error> {
        let start = self.cursor.position();
        if self.cursor.peek() == b',' {
            return Err(ErrorKind::MissingValue.at(start));
        }
        let is_explicit = self.cursor.is_at_indicator(b'?') || self.cursor.peek() == b'?' && self.is_helm();
        self.cursor.advance(usize::from(is_explicit));
        let key = self.flow_node(bracket, start)?;
        let may_be_key = is_map || is_explicit;
        let value = if self.next_in_brackets(bracket)? == b':' && (may_be_key || self.cursor.line() == start.line) {
            let colon = self.cursor.position();
            self.cursor.advance(1);
            self.flow_node(bracket, colon)?
        } else if may_be_key {
            let end = self.tree.slot(key).end;
            self.add_empty(end)?
        } else {
            self.tree.append(children, key);
            return Ok(key);
        };
        if is_map {
            self.tree.append(children, key);
            self.tree.append(children, value);
        } else {
            // In a list, a key and its value are a map of their own.
            let mut pair = Chain::default();
            self.tree.append(&mut pair, key);
            self.tree.append(&mut pair, value);
            let end = self.tree.slot(value).end;
            let map = self.add(Shape::Map(pair), start, end)?;
            self.tree.append(children, map);
        }
        Ok(value)
    }

    /// If there is no node, an empty one stands at `absent`.
    fn flow_node(&mut self, bracket: Position, absent: Position) -> Result<Id, Error> {
        let mut properties = None;
        while matches!(self.next_in_brackets(bracket)?, b'&' | b'!') {
            properties = join(properties, self.properties(true)?)?;
        }
        let is_absent = match self.cursor.peek() {
            b',' | b']' | b'}' => true,
            b':' => self.colon_ends_plain(self.cursor.offset(), true) || self.is_helm() && properties.is_some(),
            _ => false,
        };
        let node = if is_absent { self.add_empty(absent)? } else { self.flow_content(None)? };
        self.attach(properties, node)?;
        Ok(node)
    }

    /// Moves to the next token, and gives its first byte.
    fn next_in_brackets(&mut self, bracket: Position) -> Result<u8, Error> {
        self.cursor.skip_to_token();
        if self.cursor.is_past_document() {
            Err(ErrorKind::UnclosedBracket.at(bracket))
        } else {
            Ok(self.cursor.peek())
        }
    }
}
