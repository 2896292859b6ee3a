//! The policies in force. Each is loaded again only when it, or its code, has changed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use aileron_runtime::Cache;
use aileron_runtime::policy::{Loaded, Loader, Nearby, Policies};
use aileron_runtime::wit::Problem;
use aileron_runtime::wit::policy::{Answer, Body, Call, ConfigMapFile, Definition, PolicyFiles, PolicySet, Storage};

pub struct LoadedPolicies {
    loader: Loader,
    in_force: Policies,
    /// Those of every open project.
    known: Vec<(Origin, Arc<Loaded>)>,
}

/// All that a policy is loaded from.
#[derive(PartialEq)]
struct Origin {
    file: PathBuf,
    definition: Definition,
    code: Option<Arc<[u8]>>,
    config_maps: Vec<ConfigMapFile>,
}

impl Default for LoadedPolicies {
    fn default() -> LoadedPolicies {
        LoadedPolicies { loader: Loader::new(Cache::of_plugins()), in_force: Policies::default(), known: Vec::new() }
    }
}

impl LoadedPolicies {
    /// `saved` gives a file as it is on disk.
    pub fn enforce(
        &mut self,
        PolicyFiles { definitions, config_maps, .. }: PolicyFiles,
        paths: &[String],
        saved: impl Fn(&Path) -> Option<Arc<[u8]>>,
    ) -> (PolicySet, Vec<Vec<Problem>>) {
        let is_of_these = |(origin, _): &mut (Origin, _)| paths.iter().any(|path| origin.file == Path::new(path));
        let earlier: Vec<_> = self.known.extract_if(.., is_of_these).collect();
        self.in_force.0.clear();
        for definition in definitions {
            let file = paths.get(definition.file as usize).map(PathBuf::from).unwrap_or_default();
            let (code, config_maps) = match &definition.body {
                Body::Plugin(plugin) if plugin.storage == Storage::Path => {
                    (saved(&file.with_file_name(&plugin.code.text)), Vec::new())
                }
                Body::Plugin(_) => (None, config_maps.clone()),
                _ => Default::default(),
            };
            let origin = Origin { file, definition, code, config_maps };
            let loaded = match earlier.iter().find(|(known, _)| *known == origin) {
                Some((_, loaded)) => loaded.clone(),
                None => {
                    let nearby = Nearby { file: &origin.file, config_maps: &origin.config_maps, admit: |_| Ok(()) };
                    Arc::new(self.loader.load(&origin.definition, &nearby))
                }
            };
            self.in_force.0.push(loaded.clone());
            self.known.push((origin, loaded));
        }
        self.loader.forget_code();
        (self.in_force.set(), self.in_force.0.iter().map(|loaded| loaded.problems().to_vec()).collect())
    }

    /// What a plugin prints is dropped.
    pub fn call(&self, calls: &[Call]) -> Vec<Vec<Answer>> {
        self.in_force.answer_all(calls).into_iter().map(|answered| answered.answers).collect()
    }
}
