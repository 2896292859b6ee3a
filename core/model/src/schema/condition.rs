//! When a field is required, or allowed at all.

use std::fmt;

/// Holds when all of its tests do. It is written as tests with `&` between them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition(pub Vec<Test>);

/// `a|b` holds if one of these fields is there, and `a:x|y` if `a` has one of these values. `!` before it negates it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Test {
    /// It holds when the rest does not.
    pub negated: bool,
    /// Keys with dots between them, from the enclosing object or, after a `/`, from the top of the resource.
    pub paths: Vec<&'static str>,
    /// Empty if any value will do.
    pub values: Vec<&'static str>,
}

impl Condition {
    pub(super) fn parse(text: &'static str) -> Option<Condition> {
        text.split('&').map(Test::parse).collect::<Option<_>>().map(Condition)
    }
}

impl Test {
    fn parse(text: &'static str) -> Option<Test> {
        let plain = text.strip_prefix('!').unwrap_or(text);
        let (paths, values) = plain.split_once(':').unwrap_or((plain, ""));
        let (paths, values): (Vec<_>, Vec<_>) = (paths.split('|').collect(), values.split_terminator('|').collect());
        let is_sound = !paths.contains(&"") && (values.is_empty() || paths.len() == 1);
        is_sound.then_some(Test { negated: plain.len() < text.len(), paths, values })
    }
}

/// Words that follow "when", such as "`type` is `vm` and `image` is not set".
impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Test::to_string).collect::<Vec<_>>().join(" and "))
    }
}

impl fmt::Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let paths: Vec<&str> = self.paths.iter().map(|path| path.trim_start_matches('/')).collect();
        let not = if self.negated { "not " } else { "" };
        if !self.values.is_empty() {
            write!(f, "`{}` is {not}`{}`", paths.concat(), self.values.join("` or `"))
        } else if self.negated && paths.len() > 1 {
            write!(f, "none of `{}` is set", paths.join("`, `"))
        } else {
            write!(f, "`{}` is {not}set", paths.join("` or `"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_condition_reads_as_words() {
        for (written, words) in [
            ("/spec.type:vm|cron&!image", "`spec.type` is `vm` or `cron` and `image` is not set"),
            ("a|b&!c:x", "`a` or `b` is set and `c` is not `x`"),
            ("!a|b", "none of `a`, `b` is set"),
        ] {
            assert_eq!(Condition::parse(written).unwrap().to_string(), words);
        }
        assert_eq!(["a&", "!", "a|b:x"].map(Condition::parse), [None, None, None]);
    }
}
