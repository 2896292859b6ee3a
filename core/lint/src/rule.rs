//! What a rule is made of.

use crate::manifest::Manifest;
use crate::report::Report;
use crate::set::Set;
use crate::walk::{Selector, Visit};

/// How much a rule's findings matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// The rule is not run.
    Off,
    /// The platform accepts it and may not do what was meant, or nothing confirms that it refuses.
    Warning,
    /// The platform refuses it, so nothing is written.
    Error,
}

impl Level {
    /// As settings spell it.
    pub fn name(self) -> &'static str {
        match self {
            Level::Off => "off",
            Level::Warning => "warning",
            Level::Error => "error",
        }
    }
}

/// One mistake that can be recognised.
#[derive(Debug)]
pub struct Rule {
    /// As settings, suppressions and findings spell it.
    pub name: &'static str,
    /// Unless settings say otherwise.
    pub level: Level,
    /// The kinds that it is about; all if empty.
    pub kinds: &'static [&'static str],
    /// What it finds, in one sentence.
    pub summary: &'static str,
    /// Why that matters, and where the rule stops.
    pub reason: &'static str,
    /// Tests prove that the rule fires on it, and not once it is corrected.
    pub example: Example,
    pub(crate) check: Check,
}

/// A mistake, and the smallest change that mends it.
#[derive(Debug)]
pub struct Example {
    pub(crate) wrong: &'static str,
    /// Text that occurs in `wrong` once, and its replacement.
    pub(crate) change: (&'static str, &'static str),
}

/// What a rule needs to see.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Check {
    /// Nothing: the reader reports it, and it cannot be turned off.
    Reading,
    /// Each value of a sort, beside its schema.
    Field(Selector, fn(&Visit, &mut Report)),
    Resource(fn(&Manifest, &mut Report)),
    Set(fn(&Manifest, &Set, &mut Report)),
}

/// The rules on one subject.
pub struct Group {
    /// As settings spell it.
    pub name: &'static str,
    /// Its rules.
    pub rules: &'static [&'static Rule],
}

impl Rule {
    /// Whether it looks at other resources, which the operator does not.
    pub fn needs_others(&self) -> bool {
        matches!(self.check, Check::Set(_))
    }

    /// Whether its level can be changed.
    pub fn is_optional(&self) -> bool {
        !matches!(self.check, Check::Reading)
    }
}

impl Example {
    /// The manifests with the mistake.
    pub fn mistaken(&self) -> &'static str {
        self.wrong.trim_start_matches('\n')
    }

    /// The manifests without it.
    pub fn corrected(&self) -> String {
        self.mistaken().replacen(self.change.0, self.change.1, 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rule_on_fields_has_a_bit() {
        assert!(crate::all_rules().filter(|rule| matches!(rule.check, Check::Field(..))).count() <= u64::BITS as usize);
    }
}
