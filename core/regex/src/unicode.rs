//! What needs Unicode's tables. They are reached through pointers, so that a program which never asks for them links
//! none.

use regex_syntax::ast::{self, Ast, ClassUnicodeKind, ClassUnicodeOpKind, Position, Span};
use regex_syntax::hir::translate::Translator;
use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};

/// No later character has a case, and folding visits each one that it is given.
const LAST_CASED: char = '\u{1e943}';
/// Any other script's name of four letters is an ISO code, which Go does not take.
const SHORT_SCRIPTS: [&str; 9] = ["ahom", "cham", "kawi", "lisu", "miao", "modi", "newa", "thai", "toto"];

pub struct Tables {
    /// The class that `\p` names.
    pub class: fn(&str) -> Option<ClassUnicode>,
    add_other_cases: fn(&mut ClassUnicode),
}

pub static FULL: Tables = Tables { class: named_class, add_other_cases: ClassUnicode::case_fold_simple };
pub static NONE: Tables = Tables { class: |_| None, add_other_cases: add_upper_and_lower };

impl Tables {
    pub fn fold(&self, class: &mut ClassUnicode) {
        let mut cased = ClassUnicode::new([ClassUnicodeRange::new('A', LAST_CASED)]);
        cased.intersect(class);
        (self.add_other_cases)(&mut cased);
        class.union(&cased);
    }
}

fn add_upper_and_lower(class: &mut ClassUnicode) {
    let mut others = Vec::new();
    for c in class.iter().flat_map(|range| range.start()..=range.end()) {
        let (upper, lower) = (c.to_uppercase(), c.to_lowercase());
        if upper.len() == 1 && lower.len() == 1 {
            others.extend(upper.chain(lower).filter(|other| *other != c).map(alone));
        }
    }
    class.union(&ClassUnicode::new(others));
}

fn alone(c: char) -> ClassUnicodeRange {
    ClassUnicodeRange::new(c, c)
}

/// A general category or a script. Case, spaces, `-` and `_` do not count in its name.
fn named_class(name: &str) -> Option<ClassUnicode> {
    let name = name.replace(['_', '-', ' '], "").to_ascii_lowercase();
    // The library would pass over these.
    if name.starts_with("is") || !name.is_ascii() {
        return None;
    }
    if name == "cs" || name == "surrogate" {
        return Some(ClassUnicode::empty());
    }
    let may_be_script = name.len() != 4 || SHORT_SCRIPTS.contains(&name.as_str());
    property("gc", &name).or_else(|| property("sc", &name).filter(|_| may_be_script))
}

/// The library's tables can be reached only by translating a class.
fn property(name: &str, value: &str) -> Option<ClassUnicode> {
    let kind = ClassUnicodeKind::NamedValue { op: ClassUnicodeOpKind::Equal, name: name.into(), value: value.into() };
    let class = ast::ClassUnicode { span: Span::splat(Position::new(0, 1, 1)), negated: false, kind };
    match Translator::new().translate("", &Ast::class_unicode(class)).ok()?.into_kind() {
        HirKind::Class(Class::Unicode(class)) => Some(class),
        HirKind::Literal(only) => Some(ClassUnicode::new(str::from_utf8(&only.0).ok()?.chars().map(alone))),
        _ => None,
    }
}
