//! A parsed pattern. Each node carries the measures that the limits apply to.

use regex_syntax::hir::{ClassUnicode, Look};

#[derive(Clone, Debug)]
pub struct Tree {
    pub kind: Kind,
    pub height: u32,
    /// About how many states it compiles to.
    pub size: usize,
    /// The greatest product of nested counts.
    pub copies: u32,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Char(char),
    Class(ClassUnicode),
    Look(Look),
    Group(u32, Box<Tree>),
    Repeat(Repeat, Box<Tree>),
    Sequence(Vec<Tree>),
    Choice(Vec<Tree>),
}

#[derive(Clone, Copy, Debug)]
pub struct Repeat {
    pub min: u32,
    pub max: Option<u32>,
    pub is_greedy: bool,
}

impl Tree {
    pub fn new(kind: Kind) -> Tree {
        let (mut height, mut size, mut copies) = (1, 1_usize, 1);
        let children = match &kind {
            Kind::Char(_) | Kind::Class(_) | Kind::Look(_) => &[],
            Kind::Group(_, child) | Kind::Repeat(_, child) => std::slice::from_ref(&**child),
            Kind::Sequence(children) | Kind::Choice(children) => &children[..],
        };
        for child in children {
            height = height.max(child.height + 1);
            size = size.saturating_add(child.size);
            copies = copies.max(child.copies);
        }
        match &kind {
            Kind::Class(class) => size += class.ranges().len() / 2,
            Kind::Repeat(Repeat { max: Some(0), .. }, _) => copies = 1,
            Kind::Repeat(repeat, child) => {
                let count = repeat.max.unwrap_or(repeat.min).max(1);
                copies = copies.saturating_mul(count);
                size = child.size.saturating_mul(count as usize).saturating_add(1);
            }
            _ => {}
        }
        Tree { kind, height, size, copies }
    }

    /// A sequence or a choice of several parts, or the only part itself.
    pub fn joined(parts: Vec<Tree>, join: fn(Vec<Tree>) -> Kind) -> Tree {
        match <[Tree; 1]>::try_from(parts) {
            Ok([only]) => only,
            Err(parts) => Tree::new(join(parts)),
        }
    }
}
