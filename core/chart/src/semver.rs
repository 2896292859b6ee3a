//! Versions and ranges as Helm reads them, which is more leniently than Cargo or npm do.

use std::cmp::Ordering;
use std::fmt;

const OPERATORS: [&str; 11] = ["!=", ">=", "=>", "<=", "=<", "~>", "=", ">", "<", "~", "^"];

#[derive(Clone, Debug)]
pub struct Version {
    pub numbers: [u64; 3],
    pub prerelease: String,
    pub metadata: String,
    pub original: String,
}

/// Alternatives, each of bounds that must all hold.
#[derive(Debug)]
pub struct Range(Vec<Vec<Bound>>);

#[derive(Debug)]
struct Bound {
    operator: &'static str,
    version: Version,
    /// How many of its numbers are written, and are not wildcards.
    stated: usize,
}

impl Version {
    /// A leading `v`, and missing numbers, are allowed.
    pub fn parse(text: &str) -> Option<Version> {
        Version::with_wildcards(text, &[]).map(|(version, _)| version)
    }

    fn with_wildcards(text: &str, wildcards: &[&str]) -> Option<(Version, usize)> {
        fn cut(text: &str, mark: char) -> Option<(&str, &str)> {
            let is_label = |it: &str| !it.is_empty() && it.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
            text.split_once(mark).map_or(Some((text, "")), |it| it.1.split('.').all(is_label).then_some(it))
        }
        let (rest, metadata) = cut(text.strip_prefix('v').unwrap_or(text), '+')?;
        let (rest, prerelease) = cut(rest, '-')?;
        let (parts, mut numbers): (Vec<&str>, _) = (rest.split('.').collect(), [0; 3]);
        let stated = parts.iter().position(|part| wildcards.contains(part)).unwrap_or(parts.len());
        for (index, part) in parts[..stated].iter().enumerate() {
            *numbers.get_mut(index)? = part.parse().ok()?;
        }
        Some((
            Version { numbers, prerelease: prerelease.into(), metadata: metadata.into(), original: text.into() },
            stated,
        ))
    }

    pub fn compare(&self, other: &Version) -> Ordering {
        fn rank(version: &Version) -> impl Ord {
            let labels: Vec<_> =
                version.prerelease.split('.').map(|label| label.parse::<u64>().map_err(|_| label)).collect();
            (version.numbers, version.prerelease.is_empty(), labels)
        }
        rank(self).cmp(&rank(other))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.numbers;
        write!(f, "{major}.{minor}.{patch}")?;
        let mut extras = [('-', &self.prerelease), ('+', &self.metadata)].into_iter().filter(|(_, it)| !it.is_empty());
        extras.try_for_each(|(mark, text)| write!(f, "{mark}{text}"))
    }
}

impl Range {
    pub fn parse(text: &str) -> Option<Range> {
        text.split("||").map(bounds).collect::<Option<_>>().map(Range)
    }

    /// A prerelease only fits where the range names one.
    pub fn holds(&self, version: &Version) -> bool {
        self.0.iter().any(|bounds| {
            let admits = version.prerelease.is_empty() || bounds.iter().any(|it| !it.version.prerelease.is_empty());
            admits && bounds.iter().all(|bound| bound.holds(version))
        })
    }

    /// Whether it is one whole version.
    pub fn is_exact(text: &str) -> bool {
        Version::with_wildcards(text, &[]).is_some_and(|(_, stated)| stated == 3)
    }
}

/// Whether `version` is in `range`. Neither need be well formed.
pub fn fits(range: &str, version: &str) -> bool {
    Range::parse(range).zip(Version::parse(version)).is_some_and(|(range, version)| range.holds(&version))
}

fn bounds(text: &str) -> Option<Vec<Bound>> {
    let mut words = text.split([' ', ',', '\t']).filter(|word| !word.is_empty()).peekable();
    let mut bounds = Vec::new();
    let mut add = |operator, text| {
        let (version, stated) = Version::with_wildcards(text, &["x", "X", "*"])?;
        bounds.push(Bound { operator, version, stated });
        Some(())
    };
    while let Some(word) = words.next() {
        let operator = OPERATORS.into_iter().find(|operator| word.starts_with(operator)).unwrap_or_default();
        let version = if word == operator { words.next()? } else { &word[operator.len()..] };
        match words.next_if_eq(&"-") {
            Some(_) => add(">=", version).and(add("<=", words.next()?))?,
            None => add(operator, version)?,
        }
    }
    (!bounds.is_empty()).then_some(bounds)
}

impl Bound {
    fn holds(&self, version: &Version) -> bool {
        let (order, ours) = (version.compare(&self.version), self.version.numbers);
        let shares = |count: usize| version.numbers[..count] == ours[..count];
        // Against all that the wildcards stand for.
        let loose = if self.stated < 3 && shares(self.stated) { Ordering::Equal } else { order };
        match self.operator {
            "!=" => loose.is_ne(),
            ">" => loose.is_gt(),
            "<" => order.is_lt(),
            ">=" | "=>" => order.is_ge(),
            "<=" | "=<" => loose.is_le(),
            "~" | "~>" => order.is_ge() && (self.stated == 3 && ours == [0; 3] || shares(self.stated.min(2))),
            "^" => order.is_ge() && shares(ours.iter().position(|it| *it > 0).map_or(3, |at| at + 1).min(self.stated)),
            _ => loose.is_eq() && order.is_ge(),
        }
    }
}
