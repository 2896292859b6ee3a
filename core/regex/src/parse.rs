//! Reads a pattern's groups, choices and repeats. It does not recurse, so any depth can be refused.

use std::mem;

use regex_syntax::hir::Look;

use crate::class::{self, Mode};
use crate::error::{Error, ErrorKind};
use crate::tree::{Kind, Repeat, Tree};
use crate::unicode::Tables;

const MAX_COUNT: u32 = 1000;
const MAX_HEIGHT: u32 = 1000;
/// Go's limit on the instructions of a program.
const MAX_SIZE: usize = (128 << 20) / 40;
/// Matching keeps the place of every group for every state.
const MAX_SIZE_TIMES_GROUPS: usize = 16 << 20;

#[derive(Clone, Copy, Default)]
struct Flags {
    ignores_case: bool,
    is_multiline: bool,
    dot_takes_newline: bool,
    is_lazy: bool,
}

/// A group that is being read, or the whole pattern.
#[derive(Default)]
struct Level {
    number: Option<u32>,
    flags: Flags,
    branches: Vec<Tree>,
    items: Vec<Tree>,
}

impl Level {
    fn end_branch(&mut self) {
        self.branches.push(Tree::joined(mem::take(&mut self.items), Kind::Sequence));
    }

    fn finish(mut self) -> Tree {
        self.end_branch();
        let tree = Tree::joined(self.branches, Kind::Choice);
        match self.number {
            Some(number) => Tree::new(Kind::Group(number, Box::new(tree))),
            None => tree,
        }
    }
}

struct Parser<'a> {
    pattern: &'a str,
    rest: &'a str,
    tables: &'static Tables,
    level: Level,
    outer: Vec<Level>,
    names: Vec<Option<String>>,
    /// The sizes of all characters and classes so far, which bounds the memory of the tree itself.
    size: usize,
    last_posix_end: Option<usize>,
}

/// The tree, and the name of each group.
pub fn parse(pattern: &str, tables: &'static Tables) -> Result<(Tree, Vec<Option<String>>), Error> {
    let mut parser = Parser {
        pattern,
        rest: pattern,
        tables,
        level: Level::default(),
        outer: Vec::new(),
        names: vec![None],
        size: 0,
        last_posix_end: pattern.rmatch_indices(":]").next().map(|(at, _)| pattern.len() - at),
    };
    while !parser.rest.is_empty() {
        parser.step()?;
    }
    if !parser.outer.is_empty() {
        return Err(ErrorKind::UnclosedGroup.at(pattern));
    }
    let tree = within_limits(parser.level.finish(), pattern)?;
    if tree.size.saturating_mul(parser.names.len()) > MAX_SIZE_TIMES_GROUPS {
        return Err(ErrorKind::TooLarge.at(pattern));
    }
    Ok((tree, parser.names))
}

fn within_limits(tree: Tree, pattern: &str) -> Result<Tree, Error> {
    if tree.size > MAX_SIZE {
        return Err(ErrorKind::TooLarge.at(pattern));
    }
    if tree.height > MAX_HEIGHT {
        return Err(ErrorKind::TooDeep.at(pattern));
    }
    Ok(tree)
}

/// The text from `start` up to `rest`, which is an end of it.
pub fn between<'a>(start: &'a str, rest: &str) -> &'a str {
    &start[..start.len() - rest.len()]
}

/// Takes the first character off.
pub fn take(rest: &mut &str) -> Option<char> {
    let mut chars = rest.chars();
    let first = chars.next();
    *rest = chars.as_str();
    first
}

/// Takes `prefix` off, if it is there.
pub fn eat(rest: &mut &str, prefix: &str) -> bool {
    let after = rest.strip_prefix(prefix);
    *rest = after.unwrap_or(rest);
    after.is_some()
}

impl Parser<'_> {
    fn step(&mut self) -> Result<(), Error> {
        let (start, flags, mode) = (self.rest, self.level.flags, self.mode());
        if let Some(repeat) = self.operator()? {
            return self.repeat(repeat, start);
        }
        let kind = match take(&mut self.rest) {
            Some('(') => return self.open(start),
            Some(')') => return self.close(),
            Some('\\') => return self.escape(start),
            Some('|') | None => {
                self.level.end_branch();
                return Ok(());
            }
            Some('[') => Kind::Class(class::bracketed(start, &mut self.rest, mode, self.last_posix_end)?),
            Some('.') => Kind::Class(class::dot(flags.dot_takes_newline)),
            Some('^') => Kind::Look(if flags.is_multiline { Look::StartLF } else { Look::Start }),
            Some('$') => Kind::Look(if flags.is_multiline { Look::EndLF } else { Look::End }),
            Some(c) => class::single(c.into(), mode),
        };
        self.push(kind)
    }

    fn mode(&self) -> Mode {
        Mode { ignores_case: self.level.flags.ignores_case, tables: self.tables }
    }

    fn push(&mut self, kind: Kind) -> Result<(), Error> {
        let tree = Tree::new(kind);
        self.size += tree.size;
        if self.size > MAX_SIZE {
            return Err(ErrorKind::TooLarge.at(self.pattern));
        }
        self.level.items.push(tree);
        Ok(())
    }

    fn escape(&mut self, start: &str) -> Result<(), Error> {
        let mode = self.mode();
        if eat(&mut self.rest, "Q") {
            let (quoted, rest) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
            self.rest = rest;
            return quoted.chars().try_for_each(|c| self.push(class::single(c.into(), mode)));
        }
        for (name, look) in [("A", Look::Start), ("z", Look::End), ("b", Look::WordAscii), ("B", Look::WordAsciiNegate)]
        {
            if eat(&mut self.rest, name) {
                return self.push(Kind::Look(look));
            }
        }
        let kind = match class::escaped_class(start, &mut self.rest, mode)? {
            Some(class) => Kind::Class(class),
            None => class::single(class::escaped_char(start, &mut self.rest)?, mode),
        };
        self.push(kind)
    }

    /// Takes a `*`, `+`, `?` or counts in braces, with the `?` that may follow.
    fn operator(&mut self) -> Result<Option<Repeat>, Error> {
        let mut rest = self.rest;
        let (min, max) = match take(&mut rest) {
            Some('*') => (0, None),
            Some('+') => (1, None),
            Some('?') => (0, Some(1)),
            Some('{') if let Some(counts) = counts(&mut rest) => counts,
            _ => return Ok(None),
        };
        if !(min..=MAX_COUNT).contains(&max.unwrap_or(min)) {
            return Err(ErrorKind::InvalidCount.at(between(self.rest, rest)));
        }
        let is_greedy = eat(&mut rest, "?") == self.level.flags.is_lazy;
        self.rest = rest;
        Ok(Some(Repeat { min, max, is_greedy }))
    }

    fn repeat(&mut self, repeat: Repeat, start: &str) -> Result<(), Error> {
        let operator = between(start, self.rest);
        let item = self.level.items.pop().ok_or_else(|| ErrorKind::NothingToRepeat.at(operator))?;
        let tree = within_limits(Tree::new(Kind::Repeat(repeat, Box::new(item))), self.pattern)?;
        if tree.copies > MAX_COUNT {
            return Err(ErrorKind::InvalidCount.at(operator));
        }
        self.level.items.push(tree);
        match self.operator()? {
            Some(_) => Err(ErrorKind::RepeatedRepeat.at(between(start, self.rest))),
            None => Ok(()),
        }
    }

    fn open(&mut self, start: &str) -> Result<(), Error> {
        let mut name = None;
        if eat(&mut self.rest, "?") {
            let named = self.rest.strip_prefix("P<").or(self.rest.strip_prefix('<')).filter(|rest| !rest.is_empty());
            let Some(named) = named else { return self.flags(start) };
            let (word, rest) = named.split_once('>').ok_or_else(|| ErrorKind::InvalidName.at(start))?;
            if word.is_empty() || !word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
                return Err(ErrorKind::InvalidName.at(between(start, rest)));
            }
            (name, self.rest) = (Some(word.to_owned()), rest);
        }
        self.enter(u32::try_from(self.names.len()).ok(), self.level.flags);
        self.names.push(name);
        Ok(())
    }

    /// Reads on from `(?`, to the `)` of a change of flags or the `:` of a group.
    fn flags(&mut self, start: &str) -> Result<(), Error> {
        let (mut flags, mut value) = (self.level.flags, true);
        loop {
            let can_end = !between(start, self.rest).ends_with('-');
            match take(&mut self.rest) {
                Some('i') => flags.ignores_case = value,
                Some('m') => flags.is_multiline = value,
                Some('s') => flags.dot_takes_newline = value,
                Some('U') => flags.is_lazy = value,
                Some('-') if value => value = false,
                Some(':') if can_end => break self.enter(None, flags),
                Some(')') if can_end => break self.level.flags = flags,
                _ => return Err(ErrorKind::InvalidFlags.at(between(start, self.rest))),
            }
        }
        Ok(())
    }

    fn enter(&mut self, number: Option<u32>, flags: Flags) {
        self.outer.push(mem::replace(&mut self.level, Level { number, flags, ..Level::default() }));
    }

    fn close(&mut self) -> Result<(), Error> {
        let outer = self.outer.pop().ok_or_else(|| ErrorKind::UnopenedGroup.at(self.pattern))?;
        let group = mem::replace(&mut self.level, outer).finish();
        self.level.items.push(within_limits(group, self.pattern)?);
        Ok(())
    }
}

/// What follows a `{`. If it is not `n}`, `n,}` or `n,m}`, the brace is an ordinary character.
fn counts(rest: &mut &str) -> Option<(u32, Option<u32>)> {
    let min = count(rest)?;
    if eat(rest, ",}") {
        return Some((min, None));
    }
    let max = if eat(rest, ",") { count(rest)? } else { min };
    eat(rest, "}").then_some((min, Some(max)))
}

fn count(rest: &mut &str) -> Option<u32> {
    let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    *rest = after;
    let is_number = digits == "0" || !(digits.is_empty() || digits.starts_with('0'));
    is_number.then(|| digits.parse().unwrap_or(u32::MAX))
}
