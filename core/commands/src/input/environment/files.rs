//! Reading the files that an environment names, and filling in their placeholders.

use std::collections::BTreeSet;

use aileron_environment::definition::Written;
use aileron_environment::tree::Tree;
use aileron_environment::variables::secret_names;
use aileron_manifest::read::file;
use aileron_model::document::{self, Position};
use aileron_model::schema::Field;
use aileron_protocol::command::OtherFile;
use aileron_protocol::{HostError, Listing, Origin, Problem, Severity, Source};

use super::Composition;
use crate::error::CommandError;
use crate::input::Input;
use crate::input::decrypt::{Content, Parsed};

impl Input<'_> {
    /// A file's documents with their placeholders filled in, and whether they then differ from its text.
    pub(super) async fn filled(
        &mut self,
        all: &mut Composition<'_>,
        source: &Source,
        content: Content,
    ) -> Result<(Vec<Tree>, bool), CommandError> {
        let Parsed { mut trees, is_encrypted: mut has_changed, .. } = self.parse_file(source, content).await?;
        self.read_secrets(all, &trees).await?;
        all.variables
            .texts
            .insert(source.name.as_str().into(), document::decode(&source.bytes).unwrap_or_default().into_owned());
        for tree in &mut trees {
            let field = if content == Content::Manifests { tree.schema() } else { Field::any() };
            has_changed |= all.variables.fill(tree, field);
        }
        Ok((trees, has_changed))
    }

    pub(super) async fn text(
        &self,
        all: &mut Composition<'_>,
        Written { text, place }: &Written,
    ) -> Result<String, HostError> {
        let tree = Tree { place: place.clone(), value: aileron_environment::tree::Value::Quoted(text.clone()) };
        self.read_secrets(all, &[tree]).await?;
        Ok(all.variables.fill_text(text, place))
    }

    /// Only the variables that a file names are read.
    pub(super) async fn read_secrets(&self, all: &mut Composition<'_>, trees: &[Tree]) -> Result<(), HostError> {
        let mut names = BTreeSet::new();
        for tree in trees {
            secret_names(tree, &mut names);
        }
        let names: Vec<String> = names.into_iter().filter(|name| all.asked.insert(name.clone())).collect();
        if !names.is_empty() {
            let values = self
                .host
                .read_variables(names.iter().map(|name| format!("{}{name}", all.variables.secret_prefix)).collect())
                .await?;
            all.variables
                .secrets
                .extend(names.into_iter().zip(values).filter_map(|(name, value)| Some((name, value?))));
        }
        Ok(())
    }

    /// An overlay's, or files of values.
    pub(super) async fn files_at(&self, all: &Composition<'_>, path: &Written) -> Result<Vec<Source>, Problem> {
        Ok(own(self.host.read_files(path.text.clone()).await, all, path)?.0)
    }

    /// Those of a source.
    pub(super) async fn manifests_at(&mut self, all: &Composition<'_>, path: &Written) -> Result<Vec<Source>, Problem> {
        let (manifests, others) = own(self.host.read_manifests(path.text.clone()).await, all, path)?;
        self.other_files.extend(others);
        Ok(manifests)
    }
}

/// In a folder, what the project names for some other use is left out: production's overlay may be in there.
fn own(
    listing: Result<Listing, HostError>,
    all: &Composition<'_>,
    path: &Written,
) -> Result<(Vec<Source>, Vec<OtherFile>), Problem> {
    let (files, others) = listing.map_err(|HostError(cause)| path.place.error(cause))?;
    let folder = segments(&path.text);
    let mut inside: Vec<Vec<&str>> = all.definition.paths().into_iter().map(segments).collect();
    inside.retain(|other| other.len() > folder.len() && other.starts_with(&folder));
    let is_its_own = |below: &str| !inside.iter().any(|other| segments(below).starts_with(&other[folder.len()..]));
    Ok((
        files.into_iter().filter(|(below, _)| is_its_own(below)).map(|(_, source)| source).collect(),
        others.into_iter().filter(|(below, _)| is_its_own(below)).map(|(_, other)| other).collect(),
    ))
}

fn segments(path: &str) -> Vec<&str> {
    path.split(['/', '\\']).filter(|segment| !["", "."].contains(segment)).collect()
}

/// Production would otherwise get the base's values, or a chart's default password, in silence.
pub(super) fn not_empty(source: &Source) -> Result<&Source, Problem> {
    if !file::is_empty(&source.bytes) {
        return Ok(source);
    }
    let cause = "the file is empty, as a failed step would leave it; remove it, or put a comment in it";
    Err(Origin::new(&source.name, Position::START).report(Severity::Error, cause))
}
