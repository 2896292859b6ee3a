//! The repositories that a user has added, and choosing a chart's version in one.

use crate::metadata::{items, text};
pub use crate::semver::is_exact;
use crate::semver::{Range, Version};
use crate::{ChartError, File, Summary, table};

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

/// One that `helm repo add` has stored. What it does not have is empty.
#[allow(missing_docs)]
pub struct Repository {
    pub name: String,
    pub url: String,
    pub username: String,
    pub password: String,
    pub ca_file: String,
    pub cert_file: String,
    pub key_file: String,
    pub skips_verifying: bool,
    pub passes_credentials: bool,
}

/// Those in Helm's `repositories.yaml`.
pub fn added(file: &File) -> Result<Vec<Repository>, ChartError> {
    // The parser's own words may quote a password.
    let hide = |error| ChartError { cause: "it is not a list of repositories in YAML".to_owned(), ..error };
    let content = serde_json::Value::from(table::read_first(&file.path, &file.bytes).map_err(hide)?);
    let read = |entry: &serde_json::Value| {
        let [name, url, username, password, ca_file, cert_file, key_file] =
            ["name", "url", "username", "password", "caFile", "certFile", "keyFile"].map(|key| text(&entry[key]));
        let [skips_verifying, passes_credentials] =
            ["insecure_skip_tls_verify", "pass_credentials_all"].map(|key| entry[key] == true);
        Repository { name, url, username, password, ca_file, cert_file, key_file, skips_verifying, passes_credentials }
    };
    Ok(items(&content["repositories"]).iter().map(read).collect())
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
