//! What a file in a folder is. One with any sign of a manifest is read, and its mistakes are errors: leaving it out
//! would have its resources pruned.

use aileron_lint::edit_distance;
use aileron_model::document::{self, Cause, Content, Node};
use aileron_model::kind::{KINDS, Kind};
use aileron_protocol::Source;
use aileron_protocol::command::FileContent;

use super::file::unpack;

/// Nobody gives a manifest one of these names. Each may go on after a dot, as `tsconfig.build.json` does.
const STEMS: [&str; 20] = [
    "angular",
    "biome",
    "composer",
    "deno",
    "devcontainer",
    "docker-compose",
    "jsconfig",
    "lerna",
    "mkdocs",
    "npm-shrinkwrap",
    "nx",
    "package",
    "package-lock",
    "pnpm-lock",
    "pnpm-workspace",
    "pubspec",
    "renovate",
    "tsconfig",
    "turbo",
    "vercel",
];
/// Keys at the top of other tools' files.
const THEIR_KEYS: [&str; 11] = [
    "$schema",
    "AWSTemplateFormatVersion",
    "asyncapi",
    "compilerOptions",
    "dependencies",
    "devDependencies",
    "lockfileVersion",
    "openapi",
    "scripts",
    "services",
    "swagger",
];
/// Keys at the top of a manifest that has lost its `kind`, or of Terraform's JSON.
const OUR_KEYS: [&str; 5] = ["spec", "gvc", "apiVersion", "format_version", "terraform_version"];

/// What to do with a file that was found in a folder, and not named.
pub fn identify(Source { name, bytes }: &Source) -> FileContent {
    let Ok(text) = document::decode(bytes) else { return FileContent::Manifests };
    let name = name.rsplit(['/', '\\']).next().unwrap_or(name);
    // A chart stands for manifests. The search spares parsing nearly every manifest twice.
    if name == "Chart.yaml" || text.lines().any(|line| line.starts_with("kind:")) {
        return FileContent::Manifests;
    }
    let has_their_name = STEMS.contains(&name.split('.').next().unwrap_or_default());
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
            has_their_key |= is_theirs;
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
