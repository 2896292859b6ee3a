//! A document in one array, so that parsing allocates nothing for each value.

use crate::{Position, Tag};

pub type Id = u32;

/// Room for this many nodes is made at once, if the text could need it.
const USUAL_NODES: usize = 4096;
const USUAL_BYTES_PER_NODE: usize = 8;

pub struct Tree<'a> {
    source: &'a str,
    /// The scalars that are not written as they read: those with escapes, or of several lines.
    pub decoded: String,
    slots: Vec<Slot>,
}

pub struct Slot {
    pub shape: Shape,
    pub start: Position,
    pub end: Position,
    pub tag: Option<Tag>,
    pub has_anchor: bool,
    /// The next child of its parent. A map's children are its keys and values in turn.
    next: Id,
}

#[derive(Clone, Copy)]
pub enum Shape {
    Plain(Text),
    Quoted(Text),
    List(Chain),
    Map(Chain),
    Alias(Id),
}

/// The ends of a range of bytes.
#[derive(Clone, Copy)]
pub enum Text {
    Source(u32, u32),
    Decoded(u32, u32),
}

/// The children of a map or list.
#[derive(Clone, Copy, Default)]
pub struct Chain {
    pub first: Id,
    pub last: Id,
    len: u32,
}

impl<'a> Tree<'a> {
    pub fn new(source: &'a str) -> Tree<'a> {
        let slots = Vec::with_capacity(USUAL_NODES.min(source.len() / USUAL_BYTES_PER_NODE));
        Tree { source, decoded: String::new(), slots }
    }

    pub fn clear(&mut self) {
        self.decoded.clear();
        self.slots.clear();
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn add(&mut self, shape: Shape, start: Position, end: Position) -> Id {
        self.slots.push(Slot { shape, start, end, tag: None, has_anchor: false, next: 0 });
        self.slots.len() as Id - 1
    }

    pub fn slot(&mut self, id: Id) -> &mut Slot {
        &mut self.slots[id as usize]
    }

    pub fn append(&mut self, chain: &mut Chain, id: Id) {
        if chain.len == 0 {
            chain.first = id;
        } else {
            self.slot(chain.last).next = id;
        }
        (chain.last, chain.len) = (id, chain.len + 1);
    }

    /// What has been decoded since there were `start` bytes.
    pub fn decoded_since(&self, start: usize) -> Text {
        Text::Decoded(start as u32, self.decoded.len() as u32)
    }

    #[inline]
    pub fn node(&self, id: Id) -> Node<'_> {
        Node { tree: self, slot: &self.slots[id as usize] }
    }

    #[inline]
    fn text(&self, text: Text) -> &str {
        match text {
            Text::Source(start, end) => &self.source[start as usize..end as usize],
            Text::Decoded(start, end) => &self.decoded[start as usize..end as usize],
        }
    }
}

/// A key or a value.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree<'a>,
    slot: &'a Slot,
}

/// What a node is.
pub enum Content<'a> {
    /// A scalar without quotes. It is empty where a value is left out.
    Plain(&'a str),
    /// A quoted or block scalar.
    Quoted(&'a str),
    /// A list.
    List(Items<'a>),
    /// A map, in the order written. A key may repeat.
    Map(Entries<'a>),
    /// The node that an alias stands for. It does not contain the alias, and is not one itself.
    Alias(Node<'a>),
}

impl<'a> Node<'a> {
    /// What it is.
    #[inline]
    pub fn content(self) -> Content<'a> {
        let items = |chain: Chain| Items { tree: self.tree, next: chain.first, len: chain.len };
        match self.slot.shape {
            Shape::Plain(text) => Content::Plain(self.tree.text(text)),
            Shape::Quoted(text) => Content::Quoted(self.tree.text(text)),
            Shape::List(chain) => Content::List(items(chain)),
            Shape::Map(chain) => Content::Map(Entries(items(chain))),
            Shape::Alias(id) => Content::Alias(self.tree.node(id)),
        }
    }

    /// Where it starts, or its tag or anchor does.
    pub fn start(self) -> Position {
        self.slot.start
    }

    /// Just past it. A block scalar ends where the text of the line after it starts.
    pub fn end(self) -> Position {
        self.slot.end
    }

    /// Its tag.
    pub fn tag(self) -> Option<Tag> {
        self.slot.tag
    }

    /// Whether aliases may stand for it.
    pub fn has_anchor(self) -> bool {
        self.slot.has_anchor
    }
}

/// The items of a list.
pub struct Items<'a> {
    tree: &'a Tree<'a>,
    next: Id,
    len: u32,
}

impl<'a> Iterator for Items<'a> {
    type Item = Node<'a>;

    #[inline]
    fn next(&mut self) -> Option<Node<'a>> {
        self.len = self.len.checked_sub(1)?;
        let node = self.tree.node(self.next);
        self.next = node.slot.next;
        Some(node)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len as usize, Some(self.len as usize))
    }
}

impl ExactSizeIterator for Items<'_> {}

/// The keys of a map, each with its value.
pub struct Entries<'a>(Items<'a>);

impl<'a> Iterator for Entries<'a> {
    type Item = (Node<'a>, Node<'a>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        Some((self.0.next()?, self.0.next()?))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len() / 2, Some(self.0.len() / 2))
    }
}

impl ExactSizeIterator for Entries<'_> {}
