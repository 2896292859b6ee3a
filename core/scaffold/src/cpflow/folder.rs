//! Finding files in cpflow's folder.

use std::collections::BTreeMap;

use aileron_model::document;
use aileron_protocol::{Origin, Problem, Severity, Source};

use super::error::{Error, unreadable};

const CONFIG_NAMES: [&str; 2] = ["controlplane.yml", "controlplane.yaml"];

pub struct Folder<'a> {
    pub config: &'a Source,
    /// By their paths from the folder, with `/` on every system.
    files: BTreeMap<String, &'a Source>,
}

impl<'a> Folder<'a> {
    /// The root is the folder of the outermost `controlplane.yml`.
    pub fn find(sources: &'a [Source]) -> Result<Folder<'a>, Problem> {
        let configs = sources.iter().filter_map(|source| {
            let name = source.name.rsplit(['/', '\\']).next().filter(|name| CONFIG_NAMES.contains(name))?;
            Some((source.name.strip_suffix(name)?, source))
        });
        let Some((root, config)) = configs.min_by_key(|(_, source)| source.name.len()) else {
            return Err(Origin::default().report(Severity::Error, Error::NoConfig));
        };
        let inside = |source: &'a Source| Some((source.name.strip_prefix(root)?.replace('\\', "/"), source));
        Ok(Folder { config, files: sources.iter().filter_map(inside).collect() })
    }

    pub fn file(&self, path: &str) -> Option<&'a Source> {
        self.files.get(path).copied()
    }

    pub fn template(&self, name: &str) -> Option<&'a Source> {
        self.file(&format!("templates/{name}.yml")).or_else(|| self.file(&format!("templates/{name}.yaml")))
    }

    pub fn template_names(&self) -> impl Iterator<Item = &str> {
        let paths = self.files.keys().filter_map(|path| path.strip_prefix("templates/"));
        paths.filter_map(|path| path.strip_suffix(".yml").or(path.strip_suffix(".yaml")))
    }
}

/// With no byte order mark, and with Unix line ends.
pub fn text_of(source: &Source) -> Result<String, Problem> {
    let text = document::decode(&source.bytes).map_err(|error| unreadable(&source.name, error))?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}
