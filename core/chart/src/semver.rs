//! Versions and ranges as Helm reads them, which is more leniently than Cargo or npm do.

use std::cmp::Ordering;
use std::fmt;

const OPERATORS: [&str; 11] = ["!=", ">=", "=>", "<=", "=<", "~>", "=", ">", "<", "~", "^"];

#[derive(Clone, Debug, Default)]
pub struct Version {
    pub numbers: [u64; 3],
    pub prerelease: String,
    pub metadata: String,
    pub original: String,
}

/// Alternatives, each of comparators that must all hold.
#[derive(Debug)]
pub struct Range(Vec<Vec<Comparator>>);

#[derive(Debug)]
struct Comparator {
    operator: &'static str,
    version: Version,
    /// How many of its numbers are written, and are not wildcards.
    precision: usize,
}

impl Version {
    /// A leading `v`, and missing numbers, are allowed.
    pub fn parse(text: &str) -> Option<Version> {
        Version::with_wildcards(text, &[]).map(|(version, _)| version)
    }

    fn with_wildcards(text: &str, wildcards: &[&str]) -> Option<(Version, usize)> {
        fn cut(text: &str, mark: char) -> Option<(&str, &str)> {
            let is_label = |id: &str| !id.is_empty() && id.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'-');
            let Some((before, labels)) = text.split_once(mark) else { return Some((text, "")) };
            labels.split('.').all(is_label).then_some((before, labels))
        }
        let (rest, metadata) = cut(text.strip_prefix('v').unwrap_or(text), '+')?;
        let (rest, prerelease) = cut(rest, '-')?;
        let is_padded = |label: &str| label.len() > 1 && label.starts_with('0') && is_number(label);
        let is_part = |part: &str| is_number(part) || wildcards.contains(&part);
        if prerelease.split('.').any(is_padded) || !rest.split('.').all(is_part) || rest.split('.').count() > 3 {
            return None;
        }
        let (parts, mut numbers): (Vec<&str>, _) = (rest.split('.').collect(), [0; 3]);
        let precision = parts.iter().position(|part| wildcards.contains(part)).unwrap_or(parts.len());
        for (index, part) in parts[..precision].iter().enumerate() {
            *numbers.get_mut(index)? = part.parse().ok()?;
        }
        let (prerelease, metadata) = (prerelease.to_owned(), metadata.to_owned());
        Some((Version { numbers, prerelease, metadata, original: text.to_owned() }, precision))
    }

    /// The next release at one of the three places. A prerelease's next patch is its own release.
    pub fn incremented(&self, place: usize) -> Option<Version> {
        let mut numbers = self.numbers;
        numbers[place] = numbers[place].checked_add((place < 2 || self.prerelease.is_empty()).into())?;
        numbers[place + 1..].fill(0);
        Version { numbers, ..self.clone() }.with_labels("", "")
    }

    /// `None` if they are malformed.
    pub fn with_labels(&self, prerelease: &str, metadata: &str) -> Option<Version> {
        let changed = Version { prerelease: prerelease.to_owned(), metadata: metadata.to_owned(), ..self.clone() };
        let prefix = if self.original.starts_with('v') { "v" } else { "" };
        Version::parse(&format!("{prefix}{changed}")).filter(|version| version.prerelease == prerelease)
    }

    pub fn compare(&self, other: &Version) -> Ordering {
        fn rank(version: &Version) -> impl Ord {
            let labels = version.prerelease.split('.').map(|label| label.parse::<u64>().map_err(|_| label));
            (version.numbers, version.prerelease.is_empty(), labels.collect::<Vec<_>>())
        }
        rank(self).cmp(&rank(other))
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.numbers;
        let dash = if self.prerelease.is_empty() { "" } else { "-" };
        let plus = if self.metadata.is_empty() { "" } else { "+" };
        write!(f, "{major}.{minor}.{patch}{dash}{}{plus}{}", self.prerelease, self.metadata)
    }
}

impl Range {
    pub fn parse(text: &str) -> Option<Range> {
        text.split("||").map(parse_comparators).collect::<Option<_>>().map(Range)
    }

    /// A prerelease only fits where the range names one.
    pub fn matches(&self, version: &Version) -> bool {
        self.0.iter().any(|comparators| {
            let names_prerelease = comparators.iter().any(|comparator| !comparator.version.prerelease.is_empty());
            (version.prerelease.is_empty() || names_prerelease) && comparators.iter().all(|each| each.matches(version))
        })
    }
}

/// Whether a range is one whole version, so that no list of them is needed.
pub fn is_exact(range: &str) -> bool {
    Version::with_wildcards(range, &[]).is_some_and(|(_, precision)| precision == 3)
}

/// Whether `version` is in `range`. Neither need be well formed.
pub fn satisfies(version: &str, range: &str) -> bool {
    Range::parse(range).zip(Version::parse(version)).is_some_and(|(range, version)| range.matches(&version))
}

fn parse_comparators(text: &str) -> Option<Vec<Comparator>> {
    let mut comparators = Vec::new();
    let mut add = |operator, text| {
        let (version, precision) = Version::with_wildcards(text, &["x", "X", "*"])?;
        comparators.push(Comparator { operator, version, precision });
        Some(())
    };
    for part in text.split(',') {
        let (mut words, mut follows_comparator) = (part.split_ascii_whitespace().peekable(), false);
        words.peek()?;
        while let Some(word) = words.next() {
            let operator = OPERATORS.into_iter().find(|operator| word.starts_with(operator)).unwrap_or_default();
            let version = if word == operator { words.next()? } else { &word[operator.len()..] };
            let is_span = words.next_if_eq(&"-").is_some();
            if !is_span {
                add(operator, version)?;
            } else if operator.is_empty() && !follows_comparator {
                add(">=", version).and(add("<=", words.next()?))?;
            } else {
                // Helm needs a comma between a comparator and a span such as `1.0 - 1.2`.
                return None;
            }
            follows_comparator = !is_span;
        }
    }
    Some(comparators)
}

impl Comparator {
    fn matches(&self, version: &Version) -> bool {
        let (order, ours) = (version.compare(&self.version), self.version.numbers);
        let shares = |count: usize| version.numbers[..count] == ours[..count];
        let up_to_nonzero = ours.iter().position(|number| *number > 0).map_or(3, |at| at + 1);
        // Against all that the wildcards stand for.
        let loose = if self.precision < 3 && shares(self.precision) { Ordering::Equal } else { order };
        match self.operator {
            // Helm reads a lone wildcard after these as zeros.
            "!=" if self.precision == 0 => order.is_ne(),
            ">" if self.precision == 0 => order.is_gt(),
            "<=" | "=<" if self.precision == 0 => shares(2),
            "^" if self.precision == 0 => order.is_ge() && shares(3),
            "!=" if self.precision == 2 => loose.is_ne() || version.prerelease != self.version.prerelease,
            "!=" => loose.is_ne(),
            ">" => loose.is_gt(),
            "<" => order.is_lt(),
            ">=" | "=>" => order.is_ge(),
            "<=" | "=<" => loose.is_le(),
            "~" | "~>" => order.is_ge() && (self.precision == 3 && ours == [0; 3] || shares(self.precision.min(2))),
            "^" => order.is_ge() && shares(up_to_nonzero.min(self.precision)),
            _ => loose.is_eq() && order.is_ge(),
        }
    }
}
