//! Anchors, aliases and tags.

use crate::flow::is_bracket_or_comma;
use crate::tree::{Id, Shape};
use crate::{Error, ErrorKind, Parser, Position};

const STANDARD_PREFIX: &str = "tag:yaml.org,2002:";

/// A tag. Those of the standard have its names: `Str` is `!!str`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Tag {
    /// A `!` alone, which makes a scalar text.
    NonSpecific,
    Str,
    Int,
    Float,
    Bool,
    Null,
    Binary,
    Timestamp,
    Merge,
    Seq,
    Omap,
    Pairs,
    Map,
    Set,
    /// Docker Compose's `!reset`.
    Reset,
    /// Docker Compose's `!override`.
    Override,
    /// Any other that the standard does not define.
    Other,
}

impl Tag {
    fn named(prefix: &str, suffix: &str) -> Tag {
        // A `%TAG` may declare a long prefix, which is not to be copied for each use.
        if prefix.len() > 2 * STANDARD_PREFIX.len() {
            return Tag::Other;
        }
        match [prefix, suffix].concat().strip_prefix(STANDARD_PREFIX) {
            Some("str") => Tag::Str,
            Some("int") => Tag::Int,
            Some("float") => Tag::Float,
            Some("bool") => Tag::Bool,
            Some("null") => Tag::Null,
            Some("binary") => Tag::Binary,
            Some("timestamp") => Tag::Timestamp,
            Some("merge") => Tag::Merge,
            Some("seq") => Tag::Seq,
            Some("omap") => Tag::Omap,
            Some("pairs") => Tag::Pairs,
            Some("map") => Tag::Map,
            Some("set") => Tag::Set,
            _ => Tag::Other,
        }
    }
}

/// What is written before a node.
#[derive(Clone, Copy)]
pub struct Properties {
    /// Its place in the parser's `anchored`.
    anchor: Option<u32>,
    tag: Option<Tag>,
    start: Position,
    end: Position,
}

/// Both, where `later` was written after `earlier`.
#[inline]
pub fn join(earlier: Option<Properties>, later: Option<Properties>) -> Result<Option<Properties>, Error> {
    let (Some(earlier), Some(later)) = (earlier, later) else { return Ok(earlier.or(later)) };
    if earlier.anchor.and(later.anchor).is_some() || earlier.tag.and(later.tag).is_some() {
        return Err(ErrorKind::RepeatedProperty.at(later.start));
    }
    let (anchor, tag) = (earlier.anchor.or(later.anchor), earlier.tag.or(later.tag));
    Ok(Some(Properties { anchor, tag, start: earlier.start, end: later.end }))
}

impl<'a> Parser<'a> {
    /// Reads any anchor and tag on this line, and the blanks after them.
    #[inline]
    pub(crate) fn properties(&mut self, is_in_brackets: bool) -> Result<Option<Properties>, Error> {
        let mut properties = None;
        while matches!(self.cursor.peek(), b'&' | b'!') {
            properties = join(properties, Some(self.property(is_in_brackets)?))?;
            self.cursor.skip_blanks();
        }
        Ok(properties)
    }

    #[cold]
    fn property(&mut self, is_in_brackets: bool) -> Result<Properties, Error> {
        let (start, mut anchor, mut tag) = (self.cursor.position(), None, None);
        if self.cursor.peek() == b'!' {
            tag = Some(self.tag(is_in_brackets).ok_or(ErrorKind::Tag.at(start))?);
        } else {
            let (name, index) = (self.anchor_name()?, self.anchored.len() as u32);
            self.anchors.insert(name, index);
            self.anchored.push(None);
            anchor = Some(index);
        }
        Ok(Properties { anchor, tag, start, end: self.cursor.position() })
    }

    /// Gives a complete node its properties.
    #[inline]
    pub(crate) fn attach(&mut self, properties: Option<Properties>, node: Id) -> Result<(), Error> {
        let Some(Properties { anchor, tag, start, end }) = properties else { return Ok(()) };
        let slot = self.tree.slot(node);
        if let Shape::Alias(_) = slot.shape {
            return Err(ErrorKind::RepeatedProperty.at(slot.start));
        }
        (slot.tag, slot.has_anchor, slot.start, slot.end) = (tag, anchor.is_some(), start, slot.end.max(end));
        if let Some(index) = anchor {
            self.anchored[index as usize] = Some(node);
        }
        Ok(())
    }

    pub(crate) fn alias(&mut self) -> Result<Id, Error> {
        let (start, name) = (self.cursor.position(), self.anchor_name()?);
        let index = *self.anchors.get(name).ok_or(ErrorKind::UnknownAnchor.at(start))?;
        let node = self.anchored[index as usize].ok_or(ErrorKind::RecursiveAlias.at(start))?;
        let end = self.cursor.position();
        self.add(Shape::Alias(node), start, end)
    }

    /// Reads on from a `&` or `*`. Helm's names are narrower, so that to it `*a: 1` has an alias for a key.
    fn anchor_name(&mut self) -> Result<&'a str, Error> {
        let (start, is_helm) = (self.cursor.position(), self.is_helm());
        let is_in_word = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
        let name = self.take_word(|byte| if is_helm { is_in_word(byte) } else { !is_bracket_or_comma(byte) });
        let is_ended = self.cursor.ends_word(self.cursor.offset()) || b"?:,]}".contains(&self.cursor.peek());
        if name.is_empty() || is_helm && !is_ended { Err(ErrorKind::AnchorName.at(start)) } else { Ok(name) }
    }

    /// Reads on from a `!`.
    fn tag(&mut self, is_in_brackets: bool) -> Option<Tag> {
        let is_in_uri = |byte: u8| byte.is_ascii_alphanumeric() || b"-_;/?:@&=+$,.!~*'()[]%".contains(&byte);
        if self.cursor.rest().starts_with("!<") {
            self.cursor.advance(1);
            let name = self.take_word(is_in_uri);
            let is_closed = !name.is_empty() && self.cursor.peek() == b'>';
            self.cursor.advance(usize::from(is_closed));
            return is_closed.then(|| if name == "!" { Tag::NonSpecific } else { Tag::named("", name) });
        }
        let may_end_early = is_in_brackets && !self.is_helm();
        let word = self.take_word(|byte| is_in_uri(byte) && !(may_end_early && is_bracket_or_comma(byte)));
        if !(self.cursor.ends_word(self.cursor.offset()) || may_end_early && b",]}".contains(&self.cursor.peek())) {
            return None;
        }
        let name_length = word.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte)).count();
        let (handle, suffix) = match word[name_length..].strip_prefix('!') {
            Some("") => return None,
            Some(suffix) => (["!", &word[..=name_length]].concat(), suffix),
            None if word.is_empty() => return Some(Tag::NonSpecific),
            None => ("!".to_owned(), word),
        };
        match (self.tag_prefixes.get(handle.as_str()), handle.as_str()) {
            (Some(prefix), _) => Some(Tag::named(prefix, suffix)),
            (None, "!!") => Some(Tag::named(STANDARD_PREFIX, suffix)),
            (None, "!") if suffix == "reset" => Some(Tag::Reset),
            (None, "!") if suffix == "override" => Some(Tag::Override),
            (None, "!") => Some(Tag::Other),
            _ => None,
        }
    }

    /// Passes one character, and takes those after it up to white space or one that is not allowed.
    fn take_word(&mut self, is_allowed: impl Fn(u8) -> bool) -> &'a str {
        self.cursor.advance(1);
        let from = self.cursor.offset();
        while !self.cursor.ends_word(self.cursor.offset()) && is_allowed(self.cursor.peek()) {
            self.cursor.advance(1);
        }
        &self.cursor.text()[from..self.cursor.offset()]
    }
}
