//! Maps and lists that are laid out by indentation.

use crate::properties::join;
use crate::tree::{Chain, Id, Shape};
use crate::{Error, ErrorKind, Parser, Position};

/// What a node comes after.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Root,
    /// A key and its `:`.
    Value,
    /// A `-`.
    Item,
    /// A `?`, or the `:` that starts a line after it.
    Explicit,
}

impl Parser<'_> {
    /// Reads a node of the block whose indentation is `parent`. If there is none, an empty one stands at `absent`.
    pub(crate) fn block_node(&mut self, parent: isize, place: Place, absent: Position) -> Result<Id, Error> {
        // Properties that end their line belong to the whole node. Others may belong to its first key.
        let mut above = None;
        let node = loop {
            self.cursor.skip_to_token();
            if self.cursor.starts_line() && self.cursor.indent() <= parent {
                break self.unindented_node(parent, place, absent)?;
            }
            let (column, start) = (self.cursor.column(), self.cursor.position());
            let is_after_dash = matches!(place, Place::Item | Place::Explicit);
            let is_block_place = self.cursor.starts_line() || is_after_dash || place == Place::Root && !self.is_helm();
            let refusal = if is_block_place {
                self.cursor.follows_tab().then_some(ErrorKind::Tab)
            } else {
                Some(ErrorKind::MisplacedBlock)
            };
            if self.cursor.is_at_indicator(b'-') || self.cursor.is_at_indicator(b'?') {
                break match refusal {
                    Some(kind) => return Err(kind.at(start)),
                    None if self.cursor.peek() == b'-' => self.block_list(parent)?,
                    None => self.block_map(column, start, None)?,
                };
            }
            if refusal.is_none()
                && let Some(key) = self.word_key()?
            {
                break self.block_map(column, start, Some(key))?;
            }
            let own = self.properties(false)?;
            if own.is_some() && self.cursor.is_at_comment_or_line_end() {
                above = join(above, own)?;
                continue;
            }
            let is_block_scalar = matches!(self.cursor.peek(), b'|' | b'>');
            let node =
                if is_block_scalar { self.block_scalar(parent)? } else { self.inline_node(parent, own.is_some())? };
            if is_block_scalar || !self.is_at_colon(node) {
                above = join(above, own)?;
                break node;
            }
            match refusal {
                _ if self.cursor.line() != start.line => return Err(self.misplaced_colon(node)),
                Some(ErrorKind::Tab) => return Err(ErrorKind::Tab.at(start)),
                // To cpln, an anchor or tag before a key lets a map start anywhere.
                Some(_) if own.is_none() || self.is_helm() => return Err(self.error(ErrorKind::MisplacedColon)),
                _ => self.attach(own, node)?,
            }
            break self.block_map(column, start, Some(node))?;
        };
        self.attach(above, node)?;
        Ok(node)
    }

    /// The next line is not inside the parent. It may still hold a list under a key, or a block scalar's header.
    fn unindented_node(&mut self, parent: isize, place: Place, absent: Position) -> Result<Id, Error> {
        if self.cursor.indent() == parent && !self.cursor.follows_tab() {
            if place != Place::Item && self.cursor.is_at_indicator(b'-') {
                return self.block_list(parent);
            }
            if matches!(self.cursor.peek(), b'|' | b'>') {
                return self.block_scalar(parent);
            }
        }
        self.add_empty(absent)
    }

    /// A node that could be a key. After properties, it may be left out.
    #[inline]
    fn inline_node(&mut self, parent: isize, has_properties: bool) -> Result<Id, Error> {
        if self.cursor.is_at_indicator(b':') && has_properties {
            let here = self.cursor.position();
            return self.add_empty(here);
        }
        self.flow_content(Some(parent))
    }

    /// Whether a `:` follows on the line where the node ends.
    #[inline]
    fn is_at_colon(&mut self, node: Id) -> bool {
        self.cursor.skip_blanks();
        self.cursor.is_at_indicator(b':') && self.cursor.line() == self.tree.slot(node).end.line
    }

    fn block_list(&mut self, parent: isize) -> Result<Id, Error> {
        let (column, mut start, mut items) = (self.cursor.column(), self.cursor.position(), Chain::default());
        self.descend(start)?;
        loop {
            self.cursor.advance(1);
            let after_dash = self.cursor.position();
            let item = self.block_node(column, Place::Item, after_dash)?;
            self.tree.append(&mut items, item);
            if !self.block_continues(column, item)? {
                break;
            }
            if !self.cursor.is_at_indicator(b'-') {
                if column == parent {
                    break;
                }
                return Err(self.error(ErrorKind::MissingDash));
            }
        }
        if column == parent {
            // Its dashes are in the margin, so it starts with its first item.
            start = self.tree.slot(items.first).start;
        }
        self.end_block(Shape::List(items), start, items.last)
    }

    /// If `first_key` has been read, the cursor is at its `:`.
    fn block_map(&mut self, column: isize, start: Position, mut first_key: Option<Id>) -> Result<Id, Error> {
        let mut children = Chain::default();
        self.descend(start)?;
        loop {
            let (key, value) = match first_key.take() {
                Some(key) => (key, self.block_value(column)?),
                None if self.cursor.is_at_indicator(b'?') => self.explicit_entry(column)?,
                None => (self.block_key(column)?, self.block_value(column)?),
            };
            self.tree.append(&mut children, key);
            self.tree.append(&mut children, value);
            if !self.block_continues(column, value)? {
                return self.end_block(Shape::Map(children), start, value);
            }
        }
    }

    fn block_key(&mut self, column: isize) -> Result<Id, Error> {
        if let Some(key) = self.word_key()? {
            return Ok(key);
        }
        let start = self.cursor.position();
        if self.cursor.is_at_indicator(b'-') {
            return Err(ErrorKind::ItemAmongKeys.at(start));
        }
        let properties = self.properties(false)?;
        if properties.is_some() && self.cursor.is_at_comment_or_line_end() {
            return Err(ErrorKind::MissingColon.at(start));
        }
        let key = self.inline_node(column, properties.is_some())?;
        if !self.is_at_colon(key) || self.cursor.line() != start.line {
            return Err(ErrorKind::MissingColon.at(start));
        }
        self.attach(properties, key)?;
        Ok(key)
    }

    /// Reads on from the `:` after a key.
    #[inline]
    fn block_value(&mut self, column: isize) -> Result<Id, Error> {
        let colon = self.cursor.position();
        self.cursor.advance(1);
        self.cursor.skip_blanks();
        // Most values are scalars on the line of their key, for which there is little to decide.
        let node = match self.cursor.peek() {
            quote @ (b'"' | b'\'') => self.quoted(quote)?,
            first if first.is_ascii_alphanumeric() || first == b'/' => self.plain(Some(column))?,
            _ => return self.block_node(column, Place::Value, colon),
        };
        if self.is_at_colon(node) { Err(self.misplaced_colon(node)) } else { Ok(node) }
    }

    fn explicit_entry(&mut self, column: isize) -> Result<(Id, Id), Error> {
        let key = self.after_indicator(column)?;
        if self.block_continues(column, key)? && self.cursor.is_at_indicator(b':') {
            return Ok((key, self.after_indicator(column)?));
        }
        let end = self.tree.slot(key).end;
        Ok((key, self.add_empty(end)?))
    }

    fn after_indicator(&mut self, column: isize) -> Result<Id, Error> {
        let indicator = self.cursor.position();
        self.cursor.advance(1);
        self.block_node(column, Place::Explicit, indicator)
    }

    /// Moves on from a block's `last` node, and tells whether the next line is at the block's own indentation.
    #[inline]
    fn block_continues(&mut self, column: isize, last: Id) -> Result<bool, Error> {
        self.cursor.skip_to_token();
        if self.cursor.is_past_document() || self.cursor.peek() == b'%' && self.starts_next_document() {
            return Ok(false);
        }
        if !self.cursor.starts_line() || self.cursor.indent() > column || self.cursor.follows_tab() {
            return Err(self.stray_text(last));
        }
        Ok(self.cursor.indent() == column)
    }

    /// To Helm, a directive needs no `...` before it.
    #[cold]
    fn starts_next_document(&self) -> bool {
        let is_directive = ["%YAML ", "%TAG "].iter().any(|name| self.cursor.rest().starts_with(name));
        is_directive && self.is_helm() && self.cursor.column() == 0
    }

    fn end_block(&mut self, shape: Shape, start: Position, last: Id) -> Result<Id, Error> {
        self.depth -= 1;
        let end = self.tree.slot(last).end;
        self.add(shape, start, end)
    }

    /// The error for a token that cannot follow `last`.
    #[cold]
    pub(crate) fn stray_text(&mut self, last: Id) -> Error {
        if !self.cursor.starts_line() {
            return self.runaway_quote(last).unwrap_or_else(|| self.error(ErrorKind::TextAfterValue));
        }
        self.error(if self.cursor.follows_tab() { ErrorKind::Tab } else { ErrorKind::Indentation })
    }

    #[cold]
    fn misplaced_colon(&mut self, node: Id) -> Error {
        self.runaway_quote(node).unwrap_or_else(|| self.error(ErrorKind::MisplacedColon))
    }

    /// A quote that was left open runs on to the next one, so that the trouble shows lines after its cause.
    pub(crate) fn runaway_quote(&mut self, last: Id) -> Option<Error> {
        let slot = self.tree.slot(last);
        let is_runaway = matches!(slot.shape, Shape::Quoted(_)) && slot.start.line < slot.end.line;
        is_runaway.then_some(ErrorKind::RunawayQuote.at(slot.start))
    }
}
