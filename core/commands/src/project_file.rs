//! Which file is a project's. One that was meant to be is never passed over, since its policy would go with it.

use aileron_lint::{edit_distance, nearest};
use aileron_model::document::{self, Content};

/// The version of the format that this build reads. A file that states none has it.
pub(crate) const VERSION: &str = "1";
/// Besides those for environments, most of which any tool's file may have.
pub(crate) const KEYS: [&str; 7] = ["version", "org", "gvc", "exclude", "lint", "policy", "argocd"];

const STEM: &str = "aileron";
pub(crate) const NAME: &str = "aileron.yaml";
/// What may follow the stem, besides slips of `yaml`. A backup's or a sample's ending is not among them.
const OTHER_ENDINGS: [&str; 6] = ["json", "toml", "txt", "conf", "config", "cfg"];

/// What a file is to the project of its folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Its name rules it out, whatever it holds.
    Unrelated,
    /// It has a similar name, but holds something else, such as a manifest.
    SimilarName,
    /// It is read as the project's file.
    Settings,
    /// It holds settings, under a name that is not read.
    Misnamed,
}

impl Role {
    pub(crate) fn of(path: &str, bytes: &[u8]) -> Role {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        if name == NAME {
            return Role::Settings;
        }
        let name = name.trim().to_ascii_lowercase();
        if !is_near_miss(&name) {
            return Role::Unrelated;
        }
        let is_read = name == NAME || name == "aileron.yml";
        match (FileContent::of(bytes), is_read) {
            // Under the other names, unknown keys are more likely some other tool's.
            (FileContent::Settings | FileContent::Unknown, true) => Role::Settings,
            (FileContent::Settings, false) => Role::Misnamed,
            _ => Role::SimilarName,
        }
    }
}

fn is_near_miss(name: &str) -> bool {
    // Editors' backups and locks, and the metadata that macOS puts beside a file.
    if name.contains(['~', '#']) || name.starts_with("._") {
        return false;
    }
    let mut parts = name.split('.').filter(|part| !part.is_empty());
    let stem = parts.next().unwrap_or_default();
    // `aileron-ci` and `aileron2` are other names on purpose.
    let is_variant = stem.strip_prefix(STEM).is_some_and(|rest| rest.trim().starts_with(|c: char| !c.is_alphabetic()));
    let is_ending = |part: &str| edit_distance(part, "yaml", 1).is_some() || OTHER_ENDINGS.contains(&part);
    if !name.contains('.') {
        // `aileron` alone is the program.
        return edit_distance(name, NAME, 2).is_some();
    }
    !is_variant && edit_distance(stem, STEM, 2).is_some() && parts.all(is_ending)
}

/// What a file's content looks like.
enum FileContent {
    Nothing,
    Manifests,
    Settings,
    Unknown,
}

impl FileContent {
    fn of(bytes: &[u8]) -> FileContent {
        // Reading it will say what is wrong.
        let Ok(text) = document::decode(bytes) else { return FileContent::Settings };
        let (mut keys, mut is_empty, mut is_broken) = (Vec::new(), true, false);
        let errors = document::read_text(&text, |node| {
            is_empty = false;
            is_broken |= node.text().is_some();
            if matches!(node.content, Content::List(_)) {
                keys.push("kind".to_owned());
            }
            // Many tools' files have a version.
            let telling =
                node.entries().iter().filter(|entry| entry.key != "version" || entry.value.text() == Some(VERSION));
            keys.extend(telling.map(|entry| entry.key.clone()));
        });
        if is_broken || !errors.is_empty() {
            is_empty = false;
            keys.extend(text.lines().filter_map(first_word));
        }
        if is_empty {
            FileContent::Nothing
        } else if keys.iter().any(|key| key == "kind") {
            FileContent::Manifests
        } else if keys.iter().any(|key| nearest(key, KEYS.into_iter().chain(["environments"])).is_some()) {
            FileContent::Settings
        } else {
            FileContent::Unknown
        }
    }
}

/// What stands for a line's key where the text is not YAML.
fn first_word(line: &str) -> Option<String> {
    let line = line.trim_start_matches([' ', '\t', '{', '[', '"']);
    line.split(|c: char| !c.is_alphabetic()).next().map(str::to_owned)
}
