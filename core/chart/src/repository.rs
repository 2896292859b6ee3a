//! Choosing a chart's version in a repository.

use crate::metadata::{items, text};
pub use crate::semver::is_exact;
use crate::semver::{Range, Version};
use crate::{ChartError, Summary, table};

/// One version in an `index.yaml`.
#[derive(Debug, PartialEq, Eq)]
pub struct Listing {
    /// Its version.
    pub version: String,
    /// Of its archive. It may be relative to the index.
    pub url: String,
    /// The archive's SHA-256, or nothing.
    pub digest: String,
}

/// The index of the highest of `versions` in `range`. No range means any but a prerelease.
pub fn pick(versions: &[String], range: &str) -> Result<usize, ChartError> {
    let parsed = Range::parse(if range.is_empty() { "*" } else { range });
    let parsed = parsed.ok_or_else(|| ChartError::new(format!("{range:?} is not a version or a range of them")))?;
    let mut known: Vec<_> = (0..).zip(versions).filter_map(|(at, text)| Some((at, Version::parse(text)?))).collect();
    if known.is_empty() {
        return Err(ChartError::new("there is no such chart"));
    }
    known.sort_by(|a, b| b.1.compare(&a.1));
    let exact = known.iter().find(|(_, version)| version.original == range);
    if let Some((index, _)) = exact.or(known.iter().find(|(_, version)| parsed.matches(version))) {
        return Ok(*index);
    }
    let newest: Vec<&str> = known.iter().take(5).map(|(_, version)| version.original.as_str()).collect();
    Err(ChartError::new(format!("no version fits {range:?}; the newest are {}", newest.join(", "))))
}

/// Those of `versions` that are versions, from the highest down.
pub fn newest_first(versions: &[String]) -> Vec<String> {
    let mut known: Vec<Version> = versions.iter().filter_map(|text| Version::parse(text)).collect();
    known.sort_by(|a, b| b.compare(a));
    known.into_iter().map(|version| version.original).collect()
}

/// Each chart in a repository's `index.yaml`: its newest version, and all of them. The newest is a prerelease only if
/// all are.
pub fn charts_in(index: &[u8]) -> Result<Vec<(Summary, Vec<String>)>, ChartError> {
    let index = serde_json::Value::from(table::read_first("index.yaml", index)?);
    let mut charts = Vec::new();
    for (name, listings) in index["entries"].as_object().into_iter().flatten() {
        let listings = items(listings);
        let versions: Vec<String> = listings.iter().map(|listing| text(&listing["version"])).collect();
        let sorted = newest_first(&versions);
        let Some(highest) = sorted.first() else { continue };
        let newest = pick(&versions, "").or_else(|_| pick(&versions, highest))?;
        charts.push((Summary { name: name.clone(), ..Summary::read(&listings[newest]) }, sorted));
    }
    Ok(charts)
}

/// The version of a chart that `range` picks in a repository's `index.yaml`.
pub fn find(index: &[u8], name: &str, range: &str) -> Result<Listing, ChartError> {
    let index = serde_json::Value::from(table::read_first("index.yaml", index)?);
    let listings = items(&index["entries"][name]);
    let versions: Vec<String> = listings.iter().map(|listing| text(&listing["version"])).collect();
    let chosen = &listings[pick(&versions, range)?];
    Ok(Listing { version: text(&chosen["version"]), url: text(&chosen["urls"][0]), digest: text(&chosen["digest"]) })
}
