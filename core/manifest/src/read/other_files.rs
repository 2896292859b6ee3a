//! What a file in a folder is. One with any sign of a manifest is read, and its mistakes are errors: leaving it out
//! would have its resources pruned.

use aileron_lint::edit_distance;
use aileron_model::document::{self, Cause, Content, Node};
use aileron_model::kind::{KINDS, Kind};
use aileron_protocol::Source;
use aileron_protocol::command::FileContent;

use super::file::unpack;

/// The first part and the ending of names that nobody gives a manifest, such as `tsconfig.build.json`.
const NAMES: [(&str, &str); 13] = [
    ("composer", "json"),
    ("devcontainer", "json"),
    ("docker-compose", "yaml"),
    ("docker-compose", "yml"),
    ("jsconfig", "json"),
    ("mkdocs", "yml"),
    ("npm-shrinkwrap", "json"),
    ("package", "json"),
    ("package-lock", "json"),
    ("pnpm-lock", "yaml"),
    ("pnpm-workspace", "yaml"),
    ("pubspec", "yaml"),
    ("tsconfig", "json"),
];
/// Keys at the top of other tools' files.
const THEIR_KEYS: [&str; 15] = [
    "AWSTemplateFormatVersion",
    "addons",
    "asyncapi",
    "buildpacks",
    "compilerOptions",
    "dependencies",
    "devDependencies",
    "lockfileVersion",
    "openapi",
    "runs",
    "scripts",
    "services",
    "short_name",
    "start_url",
    "swagger",
];
/// Keys at the top of a manifest that has lost its `kind`, or of Terraform's JSON.
const OUR_KEYS: [&str; 5] = ["spec", "gvc", "apiVersion", "format_version", "terraform_version"];

/// What to do with a file that was found in a folder, and not named.
pub fn identify(Source { name, bytes }: &Source) -> FileContent {
    let name = name.rsplit(['/', '\\']).next().unwrap_or(name);
    // A chart stands for manifests. The search spares parsing nearly every manifest twice.
    if name == "Chart.yaml" || bytes.split(|byte| *byte == b'\n').any(|line| line.starts_with(b"kind:")) {
        return FileContent::Manifests;
    }
    let Ok(text) = document::decode(bytes) else { return FileContent::Manifests };
    let has_their_name = name.split('.').next().zip(name.rsplit('.').next()).is_some_and(|ends| NAMES.contains(&ends));
    let (mut is_ours, mut has_their_key, mut count) = (false, false, 0);
    let errors = document::read_text(&text, |document| {
        // A plain text is what a failed command leaves.
        is_ours |= document.text().is_some() || document.entry("kind").is_some();
        unpack(document, &mut |node| {
            // An empty map says nothing of whose it is.
            count += usize::from(has_their_name || node.content != Content::Map(Vec::new()));
            let is_theirs = THEIR_KEYS.iter().any(|key| node.entry(key).is_some());
            is_ours |= names_a_kind(&node) || OUR_KEYS.iter().any(|key| node.entry(key).is_some());
            is_ours |= !is_theirs && !has_their_name && has_our_fields(&node);
            // An editor may have been told a manifest's schema too.
            has_their_key |= is_theirs || node.entry("$schema").is_some();
        });
    });
    let has_only_their_tags = errors.iter().all(|error| error.cause == Cause::UnknownTag);
    if !errors.is_empty() {
        is_ours |= !has_their_name && !has_only_their_tags || text.lines().any(mentions_our_key);
    }
    if is_ours || errors.is_empty() && count == 0 {
        FileContent::Manifests
    } else if has_their_name || has_their_key {
        FileContent::OtherTool
    } else {
        FileContent::Unknown
    }
}

/// However the key or the kind is spelt.
fn names_a_kind(node: &Node) -> bool {
    let is_kind = |text: &str| KINDS.iter().any(|kind| aileron_lint::nearest(text, [kind.name]).is_some());
    node.entries().iter().any(|entry| match edit_distance(entry.key.trim(), "kind", 2) {
        Some(0) => true,
        Some(_) => entry.value.text().is_some_and(is_kind),
        None => false,
    })
}

/// With a name, and mostly the fields of one kind.
fn has_our_fields(node: &Node) -> bool {
    let is_field = |kind: &Kind, key: &str| kind.schema().known(key).is_some_and(|field| !field.server);
    let count = |kind: &Kind| node.entries().iter().filter(|entry| is_field(kind, &entry.key)).count();
    node.entry("name").is_some() && KINDS.iter().any(|kind| 2 * count(kind) > node.entries().len())
}

/// For text that does not parse.
fn mentions_our_key(line: &str) -> bool {
    let key = line.split(':').next().unwrap_or_default().trim_matches([' ', '\t', '-', '{', '[', '"', '\'']);
    OUR_KEYS.contains(&key) || edit_distance(key, "kind", 1).is_some()
}
