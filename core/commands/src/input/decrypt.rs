//! Files to trees, decrypted if SOPS has encrypted them. The plain text stays in memory.

use std::cell::Cell;
use std::collections::HashSet;
use std::rc::Rc;

use aileron_environment::tree::Tree;
use aileron_environment::variables::may_have_placeholders;
use aileron_environment::writer::{self, SourceMap};
use aileron_manifest::read::file::{self, File, Keep};
use aileron_model::document::{self, DocumentError, Node, Position};
use aileron_model::sops::has_ciphertext;
use aileron_protocol::command::{DecryptTask, FileRole};
use aileron_protocol::{Host, HostError, Origin, Problem, Severity, Source};
use aileron_sops::{Revealed, SopsError};

use super::{Input, InputFile};
use crate::error::CommandError;

/// What a file holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Manifests,
    /// A chart's values, or variables.
    Values,
}

/// What to do about an encrypted file that no age identity opens.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WithoutKey {
    /// Ask the user's `sops`, if it has other keys, and otherwise fail.
    Fail,
    StandIn,
}

/// One file's documents.
#[derive(Default)]
pub(super) struct Parsed {
    pub trees: Vec<Tree>,
    pub is_encrypted: bool,
    /// What is to be masked of it.
    pub sensitive: Vec<String>,
}

/// With advice, where a placeholder is the likely cause.
pub(crate) fn syntax_error(name: &str, bytes: &[u8], error: DocumentError) -> Problem {
    let text = document::decode(bytes).unwrap_or_default();
    let line = text.lines().nth((error.position.line as usize).saturating_sub(1)).unwrap_or_default();
    let advice = if may_have_placeholders(line) { "; inside `{ }` or `[ ]`, put `${{ }}` in quotes" } else { "" };
    Origin::new(name, error.position).report(Severity::Error, format_args!("{error}{advice}"))
}

pub(super) async fn parse(
    host: &Host,
    source: &Source,
    content: Content,
    without_key: WithoutKey,
) -> Result<Parsed, Problem> {
    let unreadable = |error| syntax_error(&source.name, &source.bytes, error);
    let text = document::decode(&source.bytes).map_err(unreadable)?;
    let nodes_in = |text: &str| {
        let mut nodes = Vec::new();
        document::read_text(text, |node| nodes.push(node)).into_iter().next().map_or(Ok(nodes), Err)
    };
    let mut nodes = nodes_in(&text).map_err(unreadable)?;
    let (is_encrypted, mut revealed, mut stand_ins) = (aileron_sops::is_encrypted(&nodes), Vec::new(), Vec::new());
    if is_encrypted {
        nodes = nodes_in(&aileron_sops::protect_merges(&text)).map_err(unreadable)?;
        match reveal(host, source, &mut nodes, without_key).await? {
            Some(values) => revealed = values,
            None => stand_ins = aileron_sops::stand_in(&mut nodes),
        }
        stand_ins.sort();
    }
    if content == Content::Manifests {
        for node in std::mem::take(&mut nodes) {
            file::unpack(node, &mut |manifest| nodes.push(manifest));
        }
    }
    let name: Rc<str> = source.name.as_str().into();
    let trees: Vec<Tree> = nodes.iter().map(|node| Tree::of(node, &name, &stand_ins)).collect();
    if content == Content::Manifests && is_encrypted {
        let known: HashSet<(u32, u32)> =
            trees.iter().flat_map(needs_no_marking).map(|at| (at.line, at.column)).collect();
        revealed.retain(|value| !known.contains(&(value.position.line, value.position.column)));
    }
    Ok(Parsed { trees, is_encrypted, sensitive: revealed.into_iter().map(|value| value.text).collect() })
}

/// SOPS encrypts every value by default. What says which resource it is cannot be hidden, and what is secret in a
/// secret is known anyway.
fn needs_no_marking(manifest: &Tree) -> Vec<Position> {
    if manifest.kind().is_some_and(|kind| kind.has_secret_data) {
        return manifest.scalars().into_iter().map(|scalar| scalar.place.position).collect();
    }
    let identity = ["apiVersion", "kind", "org", "gvc"].map(|key| manifest.get(key));
    identity.into_iter().chain([manifest.name()]).flatten().map(|scalar| scalar.place.position).collect()
}

/// `None` if there is no key, and stand-ins will do.
async fn reveal(
    host: &Host,
    source: &Source,
    nodes: &mut Vec<Node>,
    without_key: WithoutKey,
) -> Result<Option<Vec<Revealed>>, Problem> {
    let at = |position, cause: String| Origin::new(&source.name, position).report(Severity::Error, cause);
    let refused = |error: SopsError| at(error.position, error.to_string());
    let failed = |HostError(cause)| at(Position::START, format!("cannot decrypt this file: {cause}"));
    let envelope = aileron_sops::envelope(nodes).map_err(refused)?;
    if let Some(key) = host.open_key(envelope.age.clone()).await.map_err(failed)? {
        return aileron_sops::decrypt(nodes, &key).map(Some).map_err(refused);
    }
    if without_key == WithoutKey::StandIn {
        return Ok(None);
    }
    if !envelope.has_other_keys {
        let recipients = aileron_manifest::wording::first_few(&envelope.recipients);
        let cause = format!(
            "it is encrypted with SOPS for {recipients}; put a key that fits in SOPS_AGE_KEY or SOPS_AGE_KEY_FILE"
        );
        return Err(failed(HostError(cause)));
    }
    let (printed, mut plaintext) = (host.run_sops(source.clone()).await.map_err(failed)?, Vec::new());
    let text = document::decode(&printed).unwrap_or_default();
    if !document::read_text(&text, |node| plaintext.push(node)).is_empty() {
        return Err(failed(HostError("what `sops` printed is not YAML or JSON".to_owned())));
    }
    aileron_sops::graft(nodes, &plaintext).map(Some).map_err(refused)
}

/// A chart's file of values as it is to be rendered with, and what was encrypted in it.
pub(crate) async fn values(
    host: &Host,
    DecryptTask { file, needs_key }: DecryptTask,
) -> Result<(Source, Vec<String>), CommandError> {
    let mut nodes = Vec::new();
    // The renderer has the last word on what is YAML.
    if document::read(&file.bytes, |node| nodes.push(node)).is_err() || !aileron_sops::is_encrypted(&nodes) {
        return Ok((file, Vec::new()));
    }
    let without_key = if needs_key { WithoutKey::Fail } else { WithoutKey::StandIn };
    let Parsed { trees, sensitive, .. } = parse(host, &file, Content::Values, without_key).await?;
    Ok((Source { bytes: writer::write(&trees).0.into(), ..file }, sensitive))
}

impl InputFile {
    /// Manifests that were written anew, in the place of the file of this name.
    pub(super) fn composed(name: &str, trees: &[Tree], project: Option<u32>, index: u32) -> InputFile {
        InputFile::written(name, writer::write(trees), project, index)
    }

    /// The same, from their text.
    pub(super) fn written(
        name: &str,
        (text, source_map): (String, SourceMap),
        project: Option<u32>,
        index: u32,
    ) -> InputFile {
        // Under its own name, a place that has been traced would be traced again.
        let source = Source { name: format!("{name} (composed)"), bytes: text.into() };
        let (role, documents) = (FileRole::Stream, Cell::default());
        InputFile {
            source,
            role,
            is_policy: false,
            index,
            project,
            chart: None,
            documents,
            source_map: Some(source_map),
        }
    }
}

impl Input<'_> {
    pub(super) async fn parse_file(&mut self, source: &Source, content: Content) -> Result<Parsed, Problem> {
        let without_key = if self.allows_missing() { WithoutKey::StandIn } else { WithoutKey::Fail };
        let mut parsed = parse(self.host, source, content, without_key).await?;
        self.sensitive.append(&mut parsed.sensitive);
        self.has_decrypted |= parsed.is_encrypted;
        if content == Content::Manifests {
            for hidden in parsed.trees.extract_if(.., |tree| tree.is_unidentified()) {
                self.has_unread = true;
                let note = "its kind or name is encrypted, so it is checked only with the key";
                _ = self.tell(&[hidden.place.origin().report(Severity::Skipped, note)]);
            }
        }
        Ok(parsed)
    }

    /// For files that are in no environment.
    pub(super) async fn decrypt_files(&mut self) -> Result<(), CommandError> {
        for at in 0..self.files.len() {
            let InputFile { source, project, index, role, .. } = &self.files[at];
            // Another tool's object may be encrypted for that tool to decrypt, and is skipped as it is.
            let is_ours = || File::read(source, &self.defaults, Keep::Resources).problems.iter().any(Problem::is_error);
            if !document::may_hold(&source.bytes, "sops")
                || !document::decode(&source.bytes).is_ok_and(|text| has_ciphertext(&text))
                || !is_ours()
            {
                continue;
            }
            let (source, project, index, role) = (source.clone(), *project, *index, *role);
            match self.parse_file(&source, Content::Manifests).await {
                Ok(parsed) if parsed.is_encrypted => {
                    self.files[at] =
                        InputFile { role, ..InputFile::composed(&source.name, &parsed.trees, project, index) };
                }
                Ok(_) => {}
                Err(problem) => return Err(CommandError::Problems(vec![problem])),
            }
        }
        Ok(())
    }
}
