//! Compiles a tree for the engines.

use regex_automata::nfa::thompson::backtrack::BoundedBacktracker;
use regex_automata::nfa::thompson::pikevm::PikeVM;
use regex_automata::nfa::thompson::{Compiler, Config};
use regex_syntax::hir::{Capture, Class, ClassBytes, ClassBytesRange, ClassUnicode, Hir, HirKind, Repetition};

use crate::tree::{Kind, Tree};

/// The backtracker clears up to this many bytes for each match.
const VISITED_BYTES: usize = 16 << 10;

/// What the text may hold. For ASCII a class is one state, which is far quicker to compile than its UTF-8 forms.
#[derive(Clone, Copy, PartialEq)]
pub enum Alphabet {
    Ascii,
    Unicode,
}

#[derive(Clone, Debug)]
pub struct Program {
    /// The faster, for a text that is short enough.
    pub backtracker: BoundedBacktracker,
    pub pike: PikeVM,
}

impl Program {
    /// The parser's limits are far below those at which the engines refuse.
    pub fn compile(tree: &Tree, alphabet: Alphabet) -> Option<Program> {
        let nfa = Compiler::new().configure(Config::new().utf8(false)).build_from_hir(&lower(tree, alphabet)).ok()?;
        let config = BoundedBacktracker::config().visited_capacity(VISITED_BYTES);
        let backtracker = BoundedBacktracker::builder().configure(config).build_from_nfa(nfa.clone()).ok()?;
        Some(Program { backtracker, pike: PikeVM::new_from_nfa(nfa).ok()? })
    }
}

fn lower(tree: &Tree, alphabet: Alphabet) -> Hir {
    match &tree.kind {
        Kind::Char(c) => Hir::literal(c.encode_utf8(&mut [0; 4]).as_bytes()),
        Kind::Class(class) => lower_class(class, alphabet),
        Kind::Look(look) => Hir::look(*look),
        Kind::Group(index, child) => {
            Hir::capture(Capture { index: *index, name: None, sub: Box::new(lower(child, alphabet)) })
        }
        Kind::Repeat(repeat, child) => {
            let sub = Box::new(lower(child, alphabet));
            Hir::repetition(Repetition { min: repeat.min, max: repeat.max, greedy: repeat.is_greedy, sub })
        }
        Kind::Sequence(items) => Hir::concat(items.iter().map(|item| lower(item, alphabet)).collect()),
        Kind::Choice(branches) => choice(branches.iter().map(|branch| lower(branch, alphabet)).collect()),
    }
}

fn lower_class(class: &ClassUnicode, alphabet: Alphabet) -> Hir {
    if alphabet == Alphabet::Unicode {
        return Hir::class(Class::Unicode(class.clone()));
    }
    let ascii = class.iter().take_while(|range| range.start().is_ascii());
    let ranges = ascii.map(|range| ClassBytesRange::new(range.start() as u8, range.end().min('\x7f') as u8));
    Hir::class(Class::Bytes(ClassBytes::new(ranges)))
}

fn choice(mut branches: Vec<Hir>) -> Hir {
    // The library would turn `.*?b|.*?a` into `.*?(?:b|a)`, which prefers another match. A branch that shares nothing
    // with the others stops that.
    if branches.iter().all(|branch| matches!(branch.kind(), HirKind::Concat(_))) {
        branches.push(Hir::fail());
    }
    Hir::alternation(branches)
}
